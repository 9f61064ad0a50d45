"""What kind of recording a file is, as told from its start."""

from enum import StrEnum
from itertools import islice

from controller.settings.reader import Reader
from drivers.readers.codec import BUILT_IN, has_card
from drivers.readers.recording.dump import Dump
from drivers.readers.recording.saved import CHUNK, Saved
from drivers.readers.recording.terminal import Log, is_prose, unescaped
from drivers.readers.recording.typed import Typed

TOP_LINES = 1000


class Format(StrEnum):
    RAW = "raw"
    HEX = "hex"
    TEXT = "text"
    SHEET = "sheet"


class Start:
    """The start of a file, read in each of the formats."""

    def __init__(self, saved: Saved, reader: Reader) -> None:
        self._saved, self._reader = saved, reader
        log, dump = Log(reader.codes), Dump()
        self._pieces = list(islice(log.pieces(saved.top), TOP_LINES))
        self.texts = [piece.text[:CHUNK] for piece in self._pieces]
        self.all_sent = log.has_sent and not self.texts
        self._rows = [dump.row(piece.text) or b"" for piece in self._pieces]
        self.data = {
            Format.RAW: saved.head,
            Format.HEX: b"".join(self._rows)[:CHUNK],
            Format.TEXT: b"".join(unescaped(piece.spaced[:CHUNK]) for piece in self._pieces),
        }

    def speaks(self, protocol: str, data: bytes) -> bool:
        codec = BUILT_IN[protocol](self._reader)
        return any(codec.numbered or has_card(reading) for reading, _ in codec.feed(data))

    def with_frames(self, protocols: list[str], form: Format | None) -> tuple[str, Format] | None:
        """The first of these protocols whose messages it holds, and their format."""
        for tried in [form] if form else self._likely_formats():
            for protocol in protocols:
                if self.speaks(protocol, self.data[tried]):
                    return protocol, tried
        return None

    def _likely_formats(self) -> list[Format]:
        """A log also holds some whole messages among its raw bytes, so raw is tried last unless it is binary."""
        is_log = any(piece.headed for piece in self._pieces) or any(len(row) > 3 for row in self._rows)
        is_binary = self._reader.framing != "8N1" or self.speaks("angel-eye", self._saved.head)
        formats = [Format.HEX, Format.TEXT]
        return [Format.RAW, *formats] if is_binary and not is_log else [*formats, Format.RAW]

    def format_of_text(self) -> Format:
        """The format, if it comes from a `text` reader."""
        typed = Typed(self._saved, self._reader)
        if all(typed.knows(text) or is_prose(text) for text in self.texts):
            return Format.TEXT
        # If the reader sends no line end, each timestamp stands for one.
        ends = [b"\n" if piece.headed and self._reader.idle_seconds else b"" for piece in self._pieces]
        if self.speaks("text", b"".join(end + row for end, row in zip(ends, self._rows, strict=True))):
            return Format.HEX
        return Format.RAW if self.speaks("text", self._saved.head) else Format.TEXT
