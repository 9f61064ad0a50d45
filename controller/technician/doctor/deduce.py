"""From a few cards' bytes to the `[reader]` settings that read them. No I/O."""

import re
from collections.abc import Sequence
from glob import escape
from itertools import pairwise
from math import inf
from os.path import commonprefix
from typing import NamedTuple

from controller.game.inputs import Burn, Input
from controller.settings.codes import WORDS
from controller.settings.reader import Reader
from drivers.readers.codec import codec_for, has_card
from drivers.readers.line import PARITIES, legible, without_parity
from drivers.readers.lines import Lines
from drivers.readers.text import LABEL, UNREADABLE, Text

FRAMINGS = ("8N1", *PARITIES)
ENDS = {"\x03": "ETX", "\r\n": "CR LF", "\r": "CR", "\n": "LF", "\t": "a tab"}
CARDS = 4  # different ones: enough to tell a code from what surrounds it
MOST_SCANS = 8  # more would tell nothing new
IDLE_SECONDS = 0.1
REPEAT_SECONDS, DOUBLE_SCAN_SECONDS = 0.3, 0.5  # no hand scans a card again within the first
LONGEST_PREFIX = 16

NO_READ = re.compile(r"(?i)\W*(not?\W?read|nr|no\W?code|.*(error|fail).*)\W*")
_HEADING = re.compile(r"[^:=]*[g-zG-Z][^:=]*[:=]")  # such as "Card UID:"
_BARE_CODE = re.compile(r"\W?\w[\w :./-]{0,62}[\w?]\W?|\?")  # noise can be legible, but hardly like this
_RFID = re.compile(r"(?i)\b(n?uid|tag|rfid|epc|picc)\b")


class Chunk(NamedTuple):
    at: float  # seconds
    data: bytes


class Deduced(NamedTuple):
    reader: Reader | None  # None if it was legible, but only a greeting or a failure to read
    sure: bool  # or more cards may change the settings
    unknown: str = ""  # a code that is no card
    line_end: str = ""  # in words


def deduce(chunks: Sequence[Chunk], reader: Reader) -> Deduced | None:
    """None if the bytes are nonsense, as they are at the wrong speed."""
    data = b"".join(chunk.data for chunk in chunks)
    for protocol in (reader.protocol, "angel-eye"):
        if protocol not in ("text", "bee-tek"):  # any other has frames, which noise does not imitate
            shoe = _speaking(protocol, reader)
            if any(each != UNREADABLE for each in _readings(data, shoe)):
                return Deduced(shoe, sure=True)
    data = _without_strays(data)
    framings = [framing for framing in FRAMINGS if legible(without_parity(data, framing))]
    for framing in framings or FRAMINGS:
        shoe = changed(_speaking("bee-tek", reader), framing=framing, burn_mode_deals=False)
        if cards := list(filter(has_card, _readings(data, shoe))):
            burns = all(isinstance(each, Burn) for each in cards)
            shoe = changed(shoe, burn_mode_deals=burns or reader.burn_mode_deals)
            return Deduced(shoe, sure=not burns or len(cards) >= CARDS)
    if not framings or len(re.findall(rb"\w", without_parity(data, framings[0]))) < 2:
        return None
    scanner = changed(reader, protocol="text", framing=framings[0], lock_on_hold=False)
    # Some cards are the same with a parity bit as without, so an unclear parity needs more of them.
    return _text(chunks, scanner, enough=CARDS if len(framings) == 1 else CARDS + 1)


def changed(reader: Reader, **keys: object) -> Reader:
    return reader.model_copy(update=keys)


def _speaking(protocol: str, reader: Reader) -> Reader:
    """Keys that only suited another protocol are dropped."""
    if protocol == reader.protocol:
        return reader
    return changed(Reader.model_validate({}), protocol=protocol, port=reader.port)


def _readings(data: bytes, reader: Reader) -> list[Input]:
    return [reading for reading, _ in codec_for(reader).feed(data)]


def _without_strays(data: bytes) -> bytes:
    """What a line picks up as its driver wakes."""
    return re.sub(rb"\A[\xf0-\xff]{1,2}(?=\x02)|(?<=[\x03\r\n])[\xf0-\xff]{1,2}(?=\x02)|\0", b"", data)


def _text(chunks: Sequence[Chunk], reader: Reader, enough: int) -> Deduced | None:
    chunks = [Chunk(at, _without_strays(data)) for at, data in chunks]
    whole = without_parity(b"".join(chunk.data for chunk in chunks), reader.framing).decode(errors="replace")
    suffix = reader.suffix.strip("\r\n")
    end = next((end for end in (suffix, *ENDS) if end and end in whole), "")
    if end.strip("\r\n") != suffix:
        reader = changed(reader, suffix=end.strip("\r\n"))
    if not end:
        reader = changed(reader, idle_seconds=reader.idle_seconds or IDLE_SECONDS)
    timed = _lines(chunks, reader)
    if not end and not all(_BARE_CODE.fullmatch(line) for _, line in timed):
        return None
    codes, ignore = _sorted_out([line for _, line in timed if not NO_READ.fullmatch(line)], reader)
    if not codes:
        return Deduced(None, sure=False)
    scans = [(at, line) for at, line in timed if line in codes]
    reader = changed(reader, prefix=_prefix(codes, reader), ignore=(*reader.ignore, *ignore))
    repeats = len(_repeated(scans)) > len(codes) / 2
    if repeats:
        reader = changed(reader, double_scan_seconds=reader.double_scan_seconds or DOUBLE_SCAN_SECONDS)
    unknown = next((code for code in codes if not _is_known(code, reader)), "")
    if unknown and not reader.codes and (repeats or _RFID.search(whole)):
        reader = changed(reader, unique=True)
    sure = len(codes) >= enough or len(scans) >= MOST_SCANS * (10 if repeats else 1)
    line_end = f"lines that end in {ENDS.get(end, ascii(end))}" if end else "no line end"
    return Deduced(reader, sure, unknown.replace(reader.prefix, "", 1).strip(), line_end)


def _lines(chunks: Sequence[Chunk], reader: Reader) -> list[tuple[float, str]]:
    """Each whole line that the config does not ignore, and when it came."""
    splitter, timed = Lines(reader), []
    for (at, data), following in pairwise([*chunks, Chunk(inf, b"")]):
        ended = splitter.feed(data)
        if reader.idle_seconds and following.at - at >= reader.idle_seconds:
            ended += splitter.silence()
        timed += [(at, line.decode(errors="replace").strip(" ")) for line in ended]
    return [(at, line) for at, line in timed if line.strip() and not splitter.ignores(line)]


def _repeated(scans: list[tuple[float, str]]) -> set[str]:
    """The codes that came again too soon. Two tags that are in range together take turns."""
    last_at: dict[str, float] = {}
    again = set()
    for at, code in scans:
        if at - last_at.get(code, -inf) < REPEAT_SECONDS:
            again.add(code)
        last_at[code] = at
    return again


def _is_known(line: str, reader: Reader) -> bool:
    words = Text(reader).words(line)
    return bool(words) and all(reading for _, reading in words)


def _sorted_out(lines: list[str], reader: Reader) -> tuple[list[str], list[str]]:
    """The codes, and a pattern for each other kind of line, such as a greeting. Codes are the kind that varies most."""
    kinds: dict[str, list[str]] = {"": []}
    for line in dict.fromkeys(lines):
        kind = "" if _is_known(line.lstrip("\x02\x1b"), reader) else _pattern(line)
        kinds.setdefault(kind, []).append(line)
    scanned = max(kinds, key=lambda kind: (len(kinds[kind]), not kind, kind.endswith(":*")))
    codes = kinds.pop(scanned) + kinds.pop("", [])
    return codes, list(kinds)


def _pattern(line: str) -> str:
    """Matches every line of its kind. Empty for a bare code."""
    line = line.strip("\x02\x1b \t")
    if (heading := _HEADING.match(line)) and not LABEL.fullmatch(heading[0]):
        return escape(heading[0]) + "*"
    words = re.split(r"\d", line)[0]
    if re.search(r"(?i)[g-z]", words) and re.search(r"[A-Za-z]{3}\W|[a-z]{4}", words):
        return escape(words.rstrip()) + ("" if words == line else "*")
    return "" if any(map(str.isalnum, line)) else escape(line)


def _prefix(codes: list[str], reader: Reader) -> str:
    """What comes before every code. Digits that the codes only happen to share are no prefix."""
    codes = [code for code in codes if code.upper() not in WORDS] or codes
    if reader.prefix and all(reader.prefix in code for code in codes):
        return reader.prefix
    shared = commonprefix(codes)[:LONGEST_PREFIX]  # noqa: RUF071, since these are no paths
    for size in range(len(shared) + 1):
        if all(_is_known(code, changed(reader, prefix=shared[:size])) for code in codes):
            return shared[:size]
    heading = _HEADING.match(shared)
    if heading and not LABEL.fullmatch(heading[0].lstrip("\x02\x1b")):
        return heading[0]
    return shared.removesuffix(shared.lstrip("\x02\x1b"))
