"""A reader's output in a file: raw bytes, a hex dump, a terminal program's log or text, told apart by content."""

import re
from collections import deque
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice

from controller.game.inputs import Burn, CardRead, Connected, End, Gap, Heard, Input
from controller.problem import Problem
from controller.settings.reader import Reader
from drivers.readers.codec import BUILT_IN, EndsOnSilence, codec_for, has_card
from drivers.readers.line import legible
from drivers.readers.lines import LONGEST_LINE
from drivers.readers.recording.dump import Dump
from drivers.readers.recording.reasons import (
    NO_HEADER,
    SAVED_AS_TEXT,
    frames_seen_in,
    hex_within,
    parity_of,
    why_no_message,
    why_unknown,
)
from drivers.readers.recording.saved import CHUNK, Saved, quoted
from drivers.readers.recording.terminal import Log, Piece, is_prose, unescaped
from drivers.readers.recording.typed import Typed, Unread
from drivers.readers.repeats import Repeats

SNIFFED = 1 << 20  # bytes in which a first frame is looked for
SNIFFED_LINES = 20_000
TOP_LINES = 200  # by which a file's kind is told, and what is wrong with it
LONGEST_TAG = 10  # bytes: a longer row of hex is a dump's, and no tag's code
LONGEST_FOOTER = 100  # lines
TAGS_IN_RANGE = 6  # with no times to go by, a tag among the last so many is the same card again
RAW = Piece(0, "")


class Format(StrEnum):
    RAW = "raw"
    HEX = "hex"
    TEXT = "text"
    SHEET = "sheet"


class Recording:
    def __init__(self, saved: Saved, reader: Reader, protocol: str | None, form: Format | None) -> None:
        self._saved, self._reader = saved, reader
        self._notes: dict[str, str] = {}
        log = Log(reader.codes)
        top = islice(log.pieces(self._lines(strict=False)), TOP_LINES)
        self._top = [Piece(piece.line, piece.text[:CHUNK], headed=piece.headed) for piece in top]
        self._all_sent = log.has_sent and not self._top
        protocol = protocol or (None if reader.protocol in BUILT_IN or reader.by_hand else reader.protocol)
        if protocol in (None, *BUILT_IN):
            protocol, form = self._sniff(protocol, form)
        self._form, self._reader = form or Format.RAW, reader.model_copy(update={"protocol": protocol})
        self.numbered = codec_for(self._reader).numbered

    @property
    def notes(self) -> list[str]:
        """What a person should know of how it was read."""
        return list(self._notes.values())

    def survey(self) -> bool:
        """Refuses a bad file before any of it is judged. Says whether its reader closes coups itself."""
        if self.numbered:  # any bytes will do, so only a dump can be at fault past the first frame
            deque(self._bytes(self._form) if self._form is Format.HEX else (), maxlen=0)
            found = closes = next(self.readings(), None) is not None
            head = self._head(self._form)[:CHUNK]
            frames = sum(not isinstance(reading, Gap) for reading, _ in codec_for(self._reader).feed(head))
            if frames < frames_seen_in(head) / 2:  # those with no card in them survive
                raise Problem(f"{self._saved.name} {SAVED_AS_TEXT}")
        else:
            kinds = {type(reading) for reading in self.readings()}
            found, closes = bool(kinds & {CardRead, Burn}), End in kinds
            if found and not self._is_typed and not any(map(has_card, self.readings())):
                raise self._unreadable("holds no card that can be read. Give its reader's --config.")
            if found and CardRead not in kinds and self._reader.protocol == "bee-tek":
                self._notes["burns"] = (
                    "Every card was drawn in burn mode. If this table deals in that mode, give --config, with "
                    "reader.burn_mode_deals = true."
                )
        if not found:
            raise self._unreadable("holds no frame and no card. Check that it is the right file.")
        return closes

    def readings(self) -> Iterator[Input]:
        window = 0 if self.numbered else self._reader.double_scan_seconds
        repeats, begun = Repeats(window, self._reader.unique), False
        recent: deque[Input] = deque(maxlen=TAGS_IN_RANGE)
        for piece, heard in self._typed() if self._is_typed else self._decoded():
            if piece.after_break and begun and not self.numbered:  # numbered frames show their own gaps
                yield Connected(numbered=False, recent=False)
            begun |= bool(heard)
            if window and piece.seconds is not None:
                repeats.silent(piece.seconds)
                repeats.arrived(piece.seconds, piece.seconds)
                yield from (reading for reading, _ in repeats.sift(heard))
            elif window:
                yield from (reading for reading, _ in heard if self._is_new(reading, recent))
            else:
                yield from (reading for reading, _ in heard)

    def _is_new(self, reading: Input, recent: deque[Input]) -> bool:
        untimed = "It has no fine timestamps for reader.double_scan_seconds, so"
        if not isinstance(reading, CardRead | Burn):
            return True
        if reading.tag and reading in recent:
            self._notes["tags"] = f"{untimed} a tag that soon came again was taken as one card."
            return False
        if recent and reading == recent[-1]:
            self._notes["twins"] = f"{untimed} two equal scans in a row were taken as two cards."
        recent.append(reading)
        return True

    # What it is

    @property
    def _is_typed(self) -> bool:
        with_parity = self._form is Format.RAW and self._reader.framing != "8N1"
        return self._reader.protocol == "text" and self._form is not Format.HEX and not with_parity

    def _sniff(self, protocol: str | None, form: Format | None) -> tuple[str, Format]:
        # A log's stamps, or a dump's column of text, leave some whole messages among the raw bytes.
        dump = Dump()
        logged = any(piece.headed or len(dump.row(piece.text) or b"") > 3 for piece in self._top)
        forms = (Format.HEX, Format.TEXT, Format.RAW) if logged else (Format.RAW, Format.HEX, Format.TEXT)
        for tried in [form] if form else forms:
            head = self._head(tried)
            for framed in BUILT_IN:
                if framed != "text" and protocol in (None, framed) and self._speaks(framed, head):
                    return framed, form or self._clearest(framed, tried)
        if protocol not in (None, "text"):
            if form in (Format.RAW, Format.HEX):
                return protocol, form
            fix = "Leave out --protocol and --format to read it as text."
            raise self._unreadable(f"holds no {protocol} frame. {fix}")
        typed = Typed(self._reader)
        if form or all(typed.knows(piece.text) or is_prose(piece.text) for piece in self._top):
            return "text", form or Format.TEXT
        if self._speaks("text", self._head(Format.HEX, pauses=True)):
            return "text", Format.HEX
        return "text", Format.RAW if self._speaks("text", self._saved.head) else Format.TEXT

    def _clearest(self, protocol: str, form: Format) -> Format:
        """Among a Bee-Tek's raw bytes, a banner or a title would be an unread card."""
        in_text = protocol == "bee-tek" and form is Format.RAW and self._reader.framing == "8N1"
        return Format.TEXT if in_text and self._speaks(protocol, self._head(Format.TEXT)) else form

    def _speaks(self, protocol: str, data: bytes) -> bool:
        if not data:
            return False
        codec = BUILT_IN[protocol](self._reader)
        heard = (each for at in range(0, len(data), 4096) for each, _ in codec.feed(data[at : at + 4096]))
        return any(codec.numbered or has_card(reading) for reading in heard)

    def _head(self, form: Format, pauses: bool = False) -> bytes:
        """With `pauses`, a line end stands for each timestamp, if the reader sends none."""
        head = bytearray()
        for piece, data in self._bytes(form, strict=False):
            head += b"\n" * bool(pauses and piece.headed and self._reader.idle_seconds) + data
            if len(head) >= SNIFFED:
                break
        return bytes(head)

    def _unreadable(self, otherwise: str) -> Problem:
        return self._trouble() or Problem(f"{self._saved.name} {otherwise}")

    def _trouble(self) -> Problem | None:
        """What is wrong with the file as a whole, if anything plainly is."""
        texts = [piece.text for piece in self._top]
        dump, unworded = Dump(), [text for text in texts if not is_prose(text)]
        rows = [row for text in unworded if (row := dump.row(text))]
        in_hex = bytes.fromhex(" ".join(map(hex_within, texts)))
        if self._all_sent:
            why: str | None = (
                "has only lines marked as sent (TX), and none from the reader. Log what is received."
            )
        elif len(rows) > 0.9 * len(unworded) and max(map(len, rows)) > LONGEST_TAG:
            no_card = "is hex, but its bytes make no frame and no card. Give its reader's --config."
            why = why_no_message(b"".join(rows)[:CHUNK]) or no_card
        elif any(self._speaks(each, in_hex) for each in BUILT_IN):
            line = next((text for text in texts if hex_within(text) not in ("", text)), texts[0])
            beside = quoted(line.replace(hex_within(line), "...", 1))
            why = f"has its reader's bytes in hex, but also {beside}, which is no known stamp or mark. Remove that."
        else:
            why = parity_of(self._saved.head) or why_no_message(b"".join(map(unescaped, texts))[:CHUNK])
        return Problem(f"{self._saved.name} {why}") if why else None

    # What it holds

    def _lines(self, strict: bool) -> Iterator[tuple[int, str]]:
        return islice(self._saved.lines(strict), None if strict else SNIFFED_LINES)

    def _pieces(self, strict: bool = True) -> Iterator[Piece]:
        return Log(self._reader.codes).pieces(self._lines(strict))

    def _bytes(self, form: Format, strict: bool = True) -> Iterator[tuple[Piece, bytes]]:
        if form is Format.RAW:
            yield from ((RAW, chunk) for chunk in self._saved.chunks())
            return
        dump = Dump()
        pieces = self._pieces(strict)
        if strict and form is Format.TEXT and self._reader.protocol == "bee-tek":
            pieces = self._between_titles(pieces)
        for piece in pieces:
            if (data := dump.row(piece.text) if form is Format.HEX else unescaped(piece.spaced)) is not None:
                yield piece, data
            elif strict and is_prose(piece.text):
                self._left_out(piece)
            elif strict:
                fix = "Give two digits a byte, or start the line with # to make it a comment."
                fix = "It stands for rows that were left out: dump with -v." if piece.text == "*" else fix
                raise self._saved.problem(piece.line, f"{quoted(piece.text)} is not hex. {fix}")

    def _between_titles(self, pieces: Iterator[Piece]) -> Iterator[Piece]:
        """Less comments, titles and footers. Prose between two messages may be part of one, or stand for a card."""
        begun, prose = False, deque[Piece](maxlen=LONGEST_FOOTER)
        for piece in pieces:
            if piece.text.startswith("# "):
                yield piece._replace(spaced="")
            elif re.search(r"[<>\[]", piece.text) and not is_prose(piece.text):
                yield from (*prose, piece)
                begun = True
                prose.clear()
            elif begun:
                prose.append(piece)
            else:
                self._left_out(piece)
        if prose:
            self._left_out(prose[0])

    def _decoded(self) -> Iterator[tuple[Piece, list[Heard]]]:
        codec, idle, last = codec_for(self._reader), self._reader.idle_seconds, RAW
        for piece, data in self._bytes(self._form):
            paused = idle and piece.seconds is not None and piece.seconds - (last.seconds or 0) >= idle
            if paused and isinstance(codec, EndsOnSilence):
                yield last._replace(after_break=False), codec.silence()
            if piece.after_break and not codec.numbered:
                codec.resume(b"")
            yield (last := piece), codec.feed(data)
        if isinstance(codec, EndsOnSilence):
            yield last._replace(after_break=False), codec.silence()
        elif legible(self._head(self._form)[:CHUNK]):  # in binary, a line feed could be a card
            yield last._replace(after_break=False), codec.feed(b"\n")

    def _typed(self) -> Iterator[tuple[Piece, list[Heard]]]:
        try:
            for piece, heard in Typed(self._reader).lines(self._pieces()):
                if heard is None:
                    self._left_out(piece)
                yield piece, heard or []
        except Unread as unread:
            line, word = unread.piece.line, unread.word
            if word is None:
                raise self._trouble() or self._saved.too_long(line, LONGEST_LINE) from None
            fix = NO_HEADER if unread.may_be_header else why_unknown(word, unread.piece.text[:LONGEST_LINE])
            problem = self._saved.problem(line, f"{quoted(word)} is not a card or a known word. {fix}")
            raise self._trouble() or problem from None

    def _left_out(self, piece: Piece) -> None:
        words = f"Titles and remarks were left out. The first is line {piece.line}: {quoted(piece.text)}."
        self._notes.setdefault("prose", words)
