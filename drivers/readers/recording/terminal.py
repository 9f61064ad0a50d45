"""What a terminal program adds to a reader's output: banners, timestamps, direction marks and escapes."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from drivers.readers.recording.saved import AS_SAVED

BLANK = " \t\r\n\ufeff\x1a"
DAY = 86_400  # seconds

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = rf"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?
    (?:\d{{1,4}}[-/.](?:\d\d?|{_MONTH})[-/.]\d{{1,4}}|{_MONTH}\ \ ?\d\d?|\d\d?\ {_MONTH}\ \d{{4}}|\d{{8}}
    |\d{{4}}年\d\d?月\d\d?日)"""
_STAMP = re.compile(
    rf"""(?:\d{{1,7}}[\ \t,;]+(?=\d\d:\d\d:\d\d|\d{{4}}-\d\d-))?  # a row's number, or days since the log began
    ["\[(<]?(?:tio\ )?(?:{_DATE}(?:T|[\ _,;\t-]{{1,3}}))?
    (?P<hours>[012]?\d):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d)(?:[.,](?P<part>\d{{3,9}}|\d\d?(?!\w))|:(?P<ms>\d{{3}}))?
    (?!:?[0-9a-f]{{2}}:|:[0-9a-f]{{2}}$|\d)                  # or it is hex, between colons
    (?:\ ?[ap]m\b)?(?:Z|\ ?[+-]\d\d:?\d\d|\ UTC)?(?:\ \d{{4}}(?=]))?["\])>]?
    |\[\ *(?P<bracketed>\d{{1,15}}\.\d+)(?:\ +\d+\.\d+)?\ ?s?]  # seconds since the log began
    |\[[012]\d:[0-5]\d]
    |(?P<bare>\d{{1,15}}\.\d{{3,9}})(?=[\s,;:])""",
    re.IGNORECASE | re.VERBOSE,
)


def _in_either_encoding(*words: str) -> str:
    """Programs for a Chinese Windows save in GBK."""
    forms = (form for word in words for form in (word, word.encode("gbk").decode(errors=AS_SAVED)))
    return "|".join(forms)


_RECEIVED = rf"rxd?|recv|rcvd?|received?|read|in|{_in_either_encoding('收←◆', '接收', '收')}"
_SENT = rf"txd?|sen[dt]|transmit(?:ted)?|writ(?:e|ten)|out|{_in_either_encoding('发→◇', '发送', '发')}"
_DIRECTION = rf"(?:(?P<sent>{_SENT})|{_RECEIVED})"
_ARROW = r"(?:[-=]{1,2}>|<[-=]{1,2}|>{1,3}|<{1,3}|[←→«»])"
_MARK = re.compile(
    rf"""(?:\[?COM\d+]?[\ :]+)?["\[(<]?(?:\#\ (?=\w+\ (?:hex|ascii)))?{_DIRECTION}
    (?:\ (?:hex|ascii)\b.*[<>]$|\ data\ \(.*\)$              # a heading: the data is on the next lines
    |(?:\ ?[\[(]\ *\d+(?:\ bytes?)?[\])]|\ \d+\ bytes?)?
     (?:["\])>:,;：]|←◆|→◇|(?<=[◆◇\udcf3\udcf4])|(?<=[rt]x)(?=\s)|(?=\ ?{_ARROW}|\s+[0-9a-f]{{2}}(?!\S)))
     (?:\s*(?:[-:]|{_ARROW})(?=\s|$))?)
    |{_ARROW}(?=\s|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTER_STAMP = re.compile(
    r"""[\s,;]*(?:[-:|](?=\s|$)\s*)?
    (?:\[?(?:INFO|DEBUG|TRACE|COM\d+|/dev/[\w/.-]+)]?[\s:,;|-]+  # a logger's level, or the port
    |[\w.-]+\ [\w.-]+\[\d+]:\ )*                                # the system log's host and program""",
    re.VERBOSE,
)
_BYTE_COUNT = re.compile(r" [(\[]\d+ bytes?[)\]]$")
_SOCAT = re.compile(r"[<>] (\d{4}/\d\d/\d\d [\d:.]{8,20})  length=\d+ from=\d+ to=\d+ *$")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_BYTES_LITERAL = re.compile(r"""b(['"])(.*)\1""")

_BANNER = re.compile(
    r"^(?:[-=~*_+]{3}|--$|Script (?:started|done)|tio v\d|Press ctrl|Terminating|Thanks for using)"
    r"|^(?:Q-[RT]X|RTS|DTR|CTS|DSR|BRK) |^<empty>$"
    r"|\b(?:(?:dis|re)?connected|opened|closed|log(?:ging)? (?:started|stopped|ended))\b",
    re.IGNORECASE,
)
_BREAK = re.compile(r"connected|opened|closed|PuTTY log|Miniterm on|started", re.IGNORECASE)
_CARD = re.compile(r"(?<![\w.:/-])(?:[PB]\d?:|Card:)?(?:10|[2-9ATJQK])[SHDC♠♥♦♣](?!\w)")
_MESSAGE = re.compile(  # a failure to read, part of a Bee-Tek's, or a row of hex
    r"\bnot? ?read\b|\bread (?:error|fail)|\[Game|\[Manual Burn|<Alarm:|(?:\b[0-9A-F]{2}[ ,]+){2}[0-9A-F]{2}(?![\w:])",
    re.IGNORECASE,
)
_ABOUT_CARDS = re.compile(r"\b(?:spade|heart|diamond|club)s?\b|\bUID\b", re.IGNORECASE)

_CONTROLS = (
    "NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC"
)
_NAMED = {name: code for code, name in enumerate(_CONTROLS.split()) if name != "FF"} | {"TAB": 9}
_ESCAPE = re.compile(
    rf"""[<\[{{](?:(?P<name>{"|".join(_NAMED)})|(?:0x)?(?P<hex>[0-9A-Fa-f]{{2}}))[>\]}}]
    |\\x(?P<slashed>[0-9A-Fa-f]{{2}})|\\(?P<letter>[rnt])|(?P<picture>[\u2400-\u241f])
    |(?P<meta>M-)?\^(?P<caret>[?-_])|M-(?P<high>[\ -~])""",
    re.VERBOSE,
)


class Piece(NamedTuple):
    """A line of a log, less what the program added."""

    line: int
    text: str
    seconds: float | None = None  # of the last timestamp, if it is finer than a second
    headed: bool = False  # a timestamp or a mark opens it, and may have cut a message in two
    after_break: bool = False  # the program says that the port was closed or opened before it
    spaced: str = ""  # the text with the spaces round it, which a cut message needs


class Log:
    """One pass over a file's lines. A plain file passes through unchanged."""

    def __init__(self, codes: Container[str] = ()) -> None:
        """A line that is one of the reader's `codes` is all the reader's, however much it looks like a time."""
        self._codes = codes
        self._now: float | None = None
        self._days, self._latest = 0, 0.0
        self.has_sent = False  # some line went to the reader, not from it

    def pieces(self, lines: Iterable[str]) -> Iterator[Piece]:
        headed = broken = under_sent = False
        for number, line in _tidied(lines):
            text, sent = line.strip(BLANK), under_sent
            if head := self._head(text):
                (text, sent), headed = head, True
                under_sent = sent and not text  # a mark with no data heads the lines below it
            if not text:
                continue
            if len(text) < 300 and _BANNER.search(text) and not (_from_a_reader(text) or self._known(text)):
                broken |= bool(_BREAK.search(text))
            elif sent:
                self.has_sent = True
            else:
                spaced = _spaced(line, text) if head else line
                if literal := _BYTES_LITERAL.fullmatch(text):  # as Python prints each read
                    text, spaced, headed = literal[2], literal[2], True
                yield Piece(number, text, self._now, headed, broken, spaced)
                headed = broken = False

    def _known(self, text: str) -> bool:
        return text.upper() in self._codes

    def _head(self, text: str) -> tuple[str, bool] | None:
        """If a timestamp or a mark opens the line: the rest of it, and whether that was sent."""
        stamp = _STAMP.match(text)
        rest = _AFTER_STAMP.sub("", text[stamp.end() :], count=1) if stamp else text
        mark = _MARK.match(rest)
        if not (stamp or mark) or self._known(text):
            return None
        if mark:
            rest = rest[mark.end() :].lstrip(" \t,;")
            if not stamp and (stamp := _STAMP.match(rest)):
                rest = rest[stamp.end() :].lstrip(" \t:")
        if stamp:
            self._now = self._seconds(stamp)
        return _BYTE_COUNT.sub("", rest), bool(mark and mark["sent"])

    def _seconds(self, stamp: re.Match[str]) -> float | None:
        """They never go back: a clock that does has passed midnight, or was started again."""
        if elapsed := stamp["bracketed"] or stamp["bare"]:
            seconds = float(elapsed)
        elif part := stamp["part"] or stamp["ms"]:
            minutes = 60 * int(stamp["hours"]) + int(stamp["minutes"])
            seconds = 60 * minutes + float(f"{stamp['seconds']}.{part}")
        else:
            return None
        if seconds < self._latest:
            self._days += 1 + int(self._latest // DAY)
        self._latest = seconds
        return seconds + DAY * self._days


def _tidied(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        line = (_COLOUR.sub("", line) if "\x1b" in line else line).rstrip("\r\n\x1a").lstrip("\ufeff")
        if "length=" in line and (socat := _SOCAT.search(line)):  # its heading follows on from the data
            yield number, line[: socat.start()]
            yield number, re.sub(r"\.000(?=\d{6}$)", ".", socat[1])  # 1.7.4 pads microseconds to nine digits
        else:
            yield number, line


def _spaced(line: str, text: str) -> str:
    """One space belongs to the mark before the text, but for SSCOM's, which has none. Any more are the reader's."""
    before, _, after = line.rpartition(text)
    spaces = len(before) - len(before.rstrip(" "))
    return " " * (spaces - (not before.rstrip(" ").endswith(("◆", "\udcf4")))) + text + after


def _from_a_reader(text: str) -> bool:
    return bool(_CARD.search(text) or _MESSAGE.search(text))


def is_prose(text: str) -> bool:
    """A title or a setting, which cannot be a card that was mistyped or a code that is not known."""
    words = re.findall(r"[^\W_]+", text[:300])
    wordy = any(
        word.isalpha() and len(word) > (3 if word.isascii() else 1) and word.lower().strip("abcdef")
        for word in words
    )
    several = len(words) > 1 or not text.isascii()
    return wordy and several and not (_from_a_reader(text) or _ABOUT_CARDS.search(text))


def unescaped(text: str) -> bytes:
    r"""The bytes that a program shows as `<CR>`, `[05]`, `\x05`, `^E` or a control picture."""
    return _ESCAPE.sub(_byte, text).encode(errors=AS_SAVED)


def _byte(escape: re.Match[str]) -> str:
    if escape["name"]:
        code = _NAMED[escape["name"]]
    elif digits := escape["hex"] or escape["slashed"]:
        code = int(digits, 16)
    elif escape["letter"]:
        code = {"r": 13, "n": 10, "t": 9}[escape["letter"]]
    elif escape["picture"]:
        code = ord(escape["picture"]) - 0x2400
    elif escape["caret"]:
        code = ord(escape["caret"]) ^ 0x40 | (0x80 if escape["meta"] else 0)
    else:
        code = ord(escape["high"]) | 0x80
    return bytes([code]).decode(errors=AS_SAVED)
