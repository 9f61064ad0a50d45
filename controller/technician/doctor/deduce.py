"""From a few cards' bytes to the `[reader]` settings that read them. No I/O."""

import glob
import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from controller.game.inputs import Burn, End, Input
from controller.settings.codes import WORDS
from controller.settings.reader import Reader
from drivers.readers.codec import BUILT_IN, codec_for, has_card
from drivers.readers.line import PARITIES, legible, without_parity
from drivers.readers.lines import Lines
from drivers.readers.text import LABEL, UNREADABLE, Text

FRAMINGS = ("8N1", *PARITIES)
CARDS = 3  # different ones: enough to tell a code from what surrounds it
MOST_SCANS = 8  # a coup and its close; more would tell nothing new
IDLE_SECONDS = 0.1
REPEAT_SECONDS, DOUBLE_SCAN_SECONDS = 0.3, 0.5  # no hand scans a card again within the first
LONGEST_PREFIX = 16

_LABEL = re.compile(r"[^:=]*[g-zG-Z][^:=]*[:=]")
NO_READ = re.compile(r"(?i)\W*(not?\W?read|nr|no\W?code|.*(error|fail).*)\W*")
_BARE_CODE = re.compile(r"\W?\w[\w :./-]{0,62}[\w?]\W?|\?")  # noise can be legible, but hardly like this
_RFID = re.compile(r"(?i)\b(n?uid|tag|rfid|epc|picc)\b")


class Chunk(NamedTuple):
    at: float  # seconds
    data: bytes


class Deduced(NamedTuple):
    keys: dict[str, Any]  # of `[reader]`
    sure: bool  # or more cards may change them
    done: bool = True  # or more cards may show a close
    has_card: bool = True  # or it is legible, but only a greeting or a failure to read
    closes: bool = False  # it was heard to close a coup, or always does
    marks_burns: bool = False
    unknown: str = ""  # a code that is no card
    line_end: str = ""  # in words


class _Line(NamedTuple):
    at: float
    text: str


def deduce(chunks: Sequence[Chunk], reader: Reader) -> Deduced | None:
    """None if the bytes are nonsense, as they are at the wrong speed."""
    data = b"".join(chunk.data for chunk in chunks)
    for protocol in dict.fromkeys([reader.protocol, *BUILT_IN]):
        if protocol not in ("text", "bee-tek", "hand") and any(
            each != UNREADABLE for each in _readings(data, reader, protocol=protocol)
        ):
            return Deduced({"protocol": protocol}, sure=True, closes=True, marks_burns=True)
    data = _without_strays(data)
    framings = [framing for framing in FRAMINGS if legible(without_parity(data, framing))]
    for framing in framings or FRAMINGS:
        heard = _readings(data, reader, protocol="bee-tek", framing=framing, burn_mode_deals=False)
        if cards := list(filter(has_card, heard)):
            burns = all(isinstance(each, Burn) for each in cards)
            keys = {
                "protocol": "bee-tek",
                "framing": framing,
                "burn_mode_deals": burns or reader.burn_mode_deals,
            }
            return Deduced(
                keys, sure=not burns or len(cards) > CARDS, marks_burns=not keys["burn_mode_deals"]
            )
    if not framings or not re.search(rb"\w", plain := without_parity(data, framings[0])):
        return None
    if re.fullmatch(rb"\W*(\w\W*)?", plain, re.DOTALL) and len(chunks) > 1:
        return None
    chunks = [Chunk(at, without_parity(_without_strays(data), framings[0])) for at, data in chunks]
    found = _text(chunks, reader)
    if found is None:
        return None
    # Some cards are the same with a parity bit as without.
    sure = found.sure and (len(framings) == 1 or found.done)
    return found._replace(keys=found.keys | {"framing": framings[0]}, sure=sure)


def _readings(data: bytes, reader: Reader, **keys: object) -> list[Input]:
    return [reading for reading, _ in codec_for(reader.model_copy(update=keys)).feed(data)]


def _without_strays(data: bytes) -> bytes:
    """What a line picks up as its driver wakes."""
    return re.sub(rb"\A[\xf0-\xff]{1,2}(?=\x02)|(?<=[\x03\r\n])[\xf0-\xff]{1,2}(?=\x02)|\0", b"", data)


def _text(chunks: Sequence[Chunk], reader: Reader) -> Deduced | None:
    suffix, lines, line_end = _lines(chunks, reader)
    keys: dict[str, Any] = {"protocol": "text"}
    keys["suffix"] = reader.suffix if reader.suffix.strip("\r\n") == suffix else suffix
    keys["idle_seconds"] = reader.idle_seconds or (0.0 if line_end else IDLE_SECONDS)
    lines = [line for line in lines if not Lines(reader).ignores(line.text)]
    if not line_end and not all(_BARE_CODE.fullmatch(line.text) for line in lines):
        return None
    scans, others = _sorted_out([line for line in lines if not NO_READ.fullmatch(line.text)], reader)
    if not scans:
        return Deduced(keys, sure=False, has_card=False)
    codes = list(dict.fromkeys(line.text for line in scans))
    keys["prefix"] = _prefix(codes, reader)
    keys["ignore"] = (*reader.ignore, *dict.fromkeys(map(_pattern, others)))
    again = _repeated(scans)
    repeats = len(set(again)) > len(codes) / 2
    keys["double_scan_seconds"] = reader.double_scan_seconds or (DOUBLE_SCAN_SECONDS if repeats else 0.0)

    text = Text(reader.model_copy(update=keys))
    meanings = {code: [reading for _, reading in text.words(code)] for code in codes}
    heard = [reading for readings in meanings.values() for reading in readings]
    unknown = next((code for code, readings in meanings.items() if not all(readings)), "")
    if unknown and not reader.codes:
        keys["unique"] = reader.unique or repeats or any(_RFID.search(line.text) for line in lines)
    closes = End() in heard or "END" in reader.codes.values()
    plenty = max(len(scans) - len(again), len(heard)) >= MOST_SCANS or len(scans) >= 10 * MOST_SCANS
    return Deduced(
        keys,
        sure=len(heard if not unknown else codes) >= CARDS or plenty,
        done=plenty or closes or (bool(unknown) and len(codes) > CARDS),
        closes=closes,
        marks_burns=any(isinstance(each, Burn) for each in heard),
        unknown=unknown.replace(keys["prefix"], "", 1).strip(),
        line_end=line_end or "no line end",
    )


def _repeated(scans: list[_Line]) -> list[str]:
    """Each scan that came too soon after its like. Tags in range together take turns."""
    last_at: dict[str, float] = {}
    again = []
    for at, code in scans:
        if at - last_at.get(code, float("-inf")) < REPEAT_SECONDS:
            again.append(code)
        last_at[code] = at
    return again


def _lines(chunks: Sequence[Chunk], reader: Reader) -> tuple[str, list[_Line], str]:
    """The suffix, the whole lines, and what ends them, in words."""
    whole = b"".join(chunk.data for chunk in chunks).decode()
    bursts: list[_Line] = []
    for before, chunk in pairwise([Chunk(float("-inf"), b""), *chunks]):
        earlier = bursts.pop().text if chunk.at - before.at < IDLE_SECONDS else ""
        bursts.append(_Line(chunk.at, earlier + chunk.data.decode()))
    newline = next((end for end in ("\r\n", "\r", "\n") if end in whole), "")
    suffix = next((end for end in (reader.suffix.strip("\r\n"), "\x03") if end and end in whole), "")
    if not suffix and not newline and len(last := {burst.text[-1:] for burst in bursts}) == 1:
        suffix = "".join(end for end in last if not end.isalnum() and end != " ")
    if not suffix and not newline:
        return "", bursts, ""
    lines, rest = [], ""
    for at, data in chunks:
        rest += data.decode()
        *ended, rest = re.split(r"[\r\n]", rest.replace(suffix, "\n") if suffix else rest)
        lines += [_Line(at, line.strip(" ")) for line in ended if line.strip()]
    names = {"\r\n": "CR LF", "\r": "CR", "\n": "LF", "\x03": "ETX", "\t": "a tab"}
    return suffix, lines, f"lines that end in {names.get(suffix or newline, ascii(suffix))}"


def _sorted_out(lines: list[_Line], reader: Reader) -> tuple[list[_Line], list[str]]:
    """The scans, and the other lines: a greeting, or what comes with each tag. Scans are the kind that varies most."""
    text = Text(reader)
    kinds: dict[str, set[str]] = {}
    kind_of = {}
    for _, line in lines:
        known = all(reading for _, reading in text.words(line.lstrip("\x02\x1b")))
        kind_of[line] = "" if known else _pattern(line)
        kinds.setdefault(kind_of[line], set()).add(line)
    scanned = max(kinds, key=lambda kind: (len(kinds[kind]), not kind, kind.endswith(":*")), default="")
    scans = [line for line in lines if kind_of[line.text] in (scanned, "")]
    return scans, [line.text for line in lines if kind_of[line.text] not in (scanned, "")]


def _pattern(line: str) -> str:
    """For every line of its kind. Empty for a bare code."""
    line = line.strip("\x02\x1b \t")
    if (label := _LABEL.match(line)) and not LABEL.fullmatch(label[0]):
        return glob.escape(label[0]) + "*"
    words = re.match(r"\D*", line)
    if words and re.search(r"(?i)[g-z]", words[0]) and re.search(r"[A-Za-z]{3}\W|[a-z]{4}", words[0]):
        return glob.escape(words[0].rstrip()) + ("" if words[0] == line else "*")
    return glob.escape(line) if not any(map(str.isalnum, line)) else ""


def _prefix(codes: list[str], reader: Reader) -> str:
    """What is before every code. A start that they merely share is kept, unless cards are left without it."""
    codes = [code for code in codes if code.upper() not in WORDS] or codes
    if reader.prefix and all(reader.prefix in code for code in codes):
        return reader.prefix
    alike = takewhile(lambda chars: len(set(chars)) == 1, zip(*codes, strict=False))
    shared = "".join(chars[0] for chars in alike)[:LONGEST_PREFIX]
    for size in range(len(shared) + 1):
        text = Text(reader.model_copy(update={"prefix": shared[:size]}))
        if all((words := text.words(code)) and all(reading for _, reading in words) for code in codes):
            return shared[:size]
    label = _LABEL.match(shared)
    if label and not LABEL.fullmatch(label[0].lstrip("\x02\x1b")):
        return label[0]
    return shared[: len(shared) - len(shared.lstrip("\x02\x1b"))]
