"""Bytes written in hex, with or without offsets, brackets and a column of text beside them."""

import re

WIDEST_ROW = 400  # characters; a longer line has no column of text

_DRESSING = re.compile(r"""0[xX]|\\x|(?<=[0-9A-Fa-f]{2})[hH]\b|[\s,;:"'\[\]{}<>()$|\ufeff-]""")
_OFFSET = re.compile(r"(?:0x)?([0-9a-f]{4,10})h?(:?)\s+(?=([0-9a-f]+))", re.IGNORECASE)
_MORE_HEX = re.compile(r"(?:[0-9A-Fa-f]{2}){1,2} ")
_GAP = re.compile(r"\s+")
_NOT_ALPHANUMERIC = re.compile("[^0-9A-Za-z]")


class Dump:
    """One pass over a dump's rows. The first says whether they have offsets."""

    def __init__(self) -> None:
        self._offset_digits: int | None = None

    def row(self, text: str) -> bytes | None:
        """None if it is not hex."""
        offset = _OFFSET.match(text)
        digits = self._offset_digits
        if digits is None:
            digits = len(offset[1]) if offset and (offset[2] or _longer_than_a_group(offset)) else 0
        if digits and len(text) == digits and text.isalnum():
            return b""  # the length, on a line of its own
        swapped = False
        if offset and len(offset[1]) >= digits > 0:
            text = text[offset.end() :]
            swapped = digits == 7 and not offset[2] and len(offset[3]) == 4  # plain hexdump, and od -x
        data = _beside_text(text, digits > 0) if len(text) <= WIDEST_ROW else _plain(text)
        if data:
            self._offset_digits = digits
        if data and swapped:
            return b"".join(data[at : at + 2][::-1] for at in range(0, len(data), 2)).removesuffix(b"\0")
        return data


def _longer_than_a_group(offset: re.Match[str]) -> bool:
    return len(offset[1]) > len(offset[3]) and (len(offset[1]) % 2 == 1 or offset[1].endswith("0"))


def _plain(text: str) -> bytes | None:
    try:
        return bytes.fromhex(_DRESSING.sub(" ", text.partition("#")[0]))
    except ValueError:
        return None


def _beside_text(text: str, has_offset: bool) -> bytes | None:
    """A column of text may itself look like hex, so it is known by saying the same as the bytes before it."""
    whole = likely = _plain(text)
    if whole is not None and "  " not in text and "\t" not in text and "|" not in text:
        return whole
    for gap in _GAP.finditer(text):
        column = text[gap.end() :]
        apart = gap[0] != " " or column.startswith("|")
        if (whole is None or apart) and (data := _plain(text[: gap.start()])):
            if _NOT_ALPHANUMERIC.sub("", column) == _NOT_ALPHANUMERIC.sub("", data.decode("latin-1")):
                return data
            # In a Chinese code page, two bytes make one character, so the column may lack some letters.
            may_differ = has_offset or not column.isascii()
            if whole is None and apart and may_differ and not _MORE_HEX.match(column):
                likely = data
    return likely
