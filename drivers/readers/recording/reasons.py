"""Why a file cannot be read, from what it does hold."""

import re

from drivers.readers.codec import BUILT_IN
from drivers.readers.line import parity_in
from drivers.readers.recording.dump import Dump
from drivers.readers.recording.kind import Format, Start
from drivers.readers.recording.saved import quoted
from drivers.readers.recording.terminal import is_prose

LONGEST_TAG = 10  # bytes: a longer row of hex is a dump's, and no tag's code
AS_CSV = "Save it as CSV or plain text."
OTHER_FILES = (
    (rb"PK\x03\x04", f"a zip archive, or a workbook or document such as .xlsx. Unpack it. Or: {AS_CSV}"),
    (rb"\xd0\xcf\x11\xe0", f"an Excel or Word file. {AS_CSV}"),
    (rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd", "compressed. Unpack it first."),
    (
        rb"%PDF-|\x89PNG|\xff\xd8\xff[\xe0\xe1]|GIF8",
        "a PDF or a picture. Ask for the log or the sheet itself.",
    ),
    (rb"\{\\rtf|\s*<(?i:!doctype|html|\?xml)", f"rich text, HTML or XML. {AS_CSV}"),
    (rb"SQLite format 3", "a database. If it is a journal, read it with `shoectl log --journal`."),
    (rb'[\[\s]*\{\s*"\w+":', "JSON. To replay a journal's coups, use `shoectl export --format csv`."),
)
SAVED_AS_TEXT = (
    "holds Angel Eye frames that were saved as text, which lost their cards. "
    "Log it again in hex, or record it with `shoectl capture`."
)
UNKNOWN_BYTES = (
    "holds bytes that are neither text nor the frames of a known reader. If it is the right file, "
    "let `shoectl doctor` find the reader's settings, and record it again."
)

_NOT_TEXT = re.compile(r"(?![\t\r\n\x02\x03])[\x00-\x1f\ufffd]")
# The digit, type and checksum of an Angel Eye frame are printable, and it comes three times.
_FRAME_AS_TEXT = re.compile(rb"(\d[DIG][^0-9]{0,16}[0-9A-F]{2})[^0-9]{0,8}\1[^0-9]{0,8}\1")
_RUN_OF_HEX = re.compile(r"(?<![\w:.-])(?:[0-9A-Fa-f]{2} )+[0-9A-Fa-f]{2}(?![\w:.-])")


def other_file(head: bytes) -> str | None:
    """What a file is, if it is plainly no recording."""
    return next((what for start, what in OTHER_FILES if re.match(start, head)), None)


def frames_seen_in(data: bytes) -> int:
    """How many Angel Eye frames a person would see in it, whole or not."""
    return len(_FRAME_AS_TEXT.findall(data))


def trouble_with(start: Start) -> str | None:
    """What is wrong with the file as a whole, if anything plainly is."""
    if start.all_sent:
        return "has only lines marked as sent (TX), and none from the reader. Log what is received."
    dump, unworded = Dump(), [text for text in start.texts if not is_prose(text)]
    rows = [row for text in unworded if (row := dump.row(text))]
    if len(rows) > 0.9 * len(unworded) and max(map(len, rows)) > LONGEST_TAG:
        no_card = "is hex, but its bytes make no frame and no card. Give its reader's --config."
        return _why_no_message(start.data[Format.HEX]) or no_card
    in_hex = bytes.fromhex(" ".join(map(_hex_within, start.texts)))
    if any(start.speaks(protocol, in_hex) for protocol in BUILT_IN):
        line = next((text for text in start.texts if _hex_within(text) not in ("", text)), start.texts[0])
        beside = quoted(line.replace(_hex_within(line), "...", 1))
        return f"has its reader's bytes in hex, but also {beside}, which is not known. Remove that."
    return _parity_of(start.data[Format.RAW]) or _why_no_message(start.data[Format.TEXT])


def _hex_within(line: str) -> str:
    """Its longest run of bytes in hex, whatever else it holds."""
    return max(_RUN_OF_HEX.findall(line), key=len, default="")


def _parity_of(data: bytes) -> str | None:
    if len(data) > 5 and (framing := parity_in(data)):
        return f'is text with a parity bit. Give --config, with reader.framing = "{framing}".'
    return None


def _why_no_message(data: bytes) -> str | None:
    """The trouble with bytes that gave no message, unless they are ordinary text."""
    if frames_seen_in(data) > 1:
        return SAVED_AS_TEXT
    text = data.decode(errors="replace")
    is_binary = len(_NOT_TEXT.findall(text)) > len(text) / 4
    return _parity_of(data) or (UNKNOWN_BYTES if is_binary else None)
