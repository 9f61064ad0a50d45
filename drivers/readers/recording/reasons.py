"""Why a file cannot be read, from what it does hold."""

import re

from controller.game.cards import parse_card
from drivers.readers.line import parity_in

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
NO_HEADER = (
    "If this is a sheet, its header must name both hands, as player and banker or as P1 to B3. "
    "If it is cards in the order dealt, start a title with #."
)
SAVED_AS_TEXT = (
    "holds Angel Eye frames that were saved as text, which lost their cards. "
    "Log it again in hex, or record it with `shoectl capture`."
)

# The digit, type and checksum of an Angel Eye frame are printable, and it comes three times.
_FRAME_AS_TEXT = re.compile(rb"(\d[DIG][^0-9]{0,16}[0-9A-F]{2})[^0-9]{0,8}\1[^0-9]{0,8}\1")
_RUN_OF_HEX = re.compile(r"(?<![\w:.-])(?:[0-9A-Fa-f]{2} )+[0-9A-Fa-f]{2}(?![\w:.-])")


def other_file(head: bytes) -> str | None:
    """What a file is, if it is plainly no recording."""
    return next((what for start, what in OTHER_FILES if re.match(start, head)), None)


def frames_seen_in(data: bytes) -> int:
    """How many Angel Eye frames a person would see in it, whole or not."""
    return len(_FRAME_AS_TEXT.findall(data))


def hex_within(line: str) -> str:
    """Its longest run of bytes in hex, whatever else it holds."""
    return max(_RUN_OF_HEX.findall(line), key=len, default="")


def parity_of(data: bytes) -> str | None:
    if len(data) > 5 and (framing := parity_in(data)):
        return f'is text with a parity bit. Give --config, with reader.framing = "{framing}".'
    return None


def why_no_message(data: bytes) -> str | None:
    """The trouble with bytes that gave no message, unless they are ordinary text."""
    if frames_seen_in(data) > 1:
        return SAVED_AS_TEXT
    if parity := parity_of(data):
        return parity
    text = data.decode(errors="replace")
    if (
        sum(char == "\ufffd" or (char < " " and char not in "\t\r\n\x02\x03") for char in text)
        > len(text) / 4
    ):
        return (
            "holds bytes that are neither text nor the frames of a known reader. If it is the right file, "
            "let `shoectl doctor` find the reader's settings, and record it again."
        )
    return None


def why_unknown(word: str, line: str) -> str:
    """The fix for a word of a text file that is no card."""
    if re.fullmatch(r"(?:(?:10|\w)\w){2,}|.*END", word) and parse_card(
        word[:3] if word[:2] == "10" else word[:2]
    ):
        return "Its cards run together, as from a reader with no line end. Put a space between them."
    if re.search(r"(?i)\b(player|banker|[pb][123])\b(?!:)", line):
        return NO_HEADER
    if re.search(r"[\x02\x03]|\d{3}|UID|^[0-9A-Fa-f:-]{2,}$", word) or "UID" in line:
        return "If it is a reader's own code, give --config, with that reader's codes, prefix and suffix."
    return (
        "Write a card as AS or 10h, an unread one as ?, and a comment after #. "
        "A line that the reader itself adds belongs in reader.ignore."
    )
