"""What one check has found."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "warn", "FAIL"]
    subject: str
    words: str  # for anything but "ok", they end with the fix
    paste: str = ""  # TOML, printed after all the findings

    def __str__(self) -> str:
        return f"{self.verdict:<4}  {self.subject:<8} {self.words}"


def ok(subject: str, words: str) -> Finding:
    return Finding("ok", subject, words)


def warn(subject: str, words: str) -> Finding:
    return Finding("warn", subject, words)


def fail(subject: str, words: str) -> Finding:
    return Finding("FAIL", subject, words)
