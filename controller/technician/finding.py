"""What one check has found."""

from functools import partial
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "warn", "FAIL"]
    subject: str
    words: str  # for anything but "ok", they end with the fix
    paste: str = ""  # TOML, printed after all the findings

    def __str__(self) -> str:
        return f"{self.verdict:<4}  {self.subject:<8} {self.words}"


ok = partial(Finding, "ok")
warn = partial(Finding, "warn")
fail = partial(Finding, "FAIL")
