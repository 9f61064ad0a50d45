"""A reader's output in a file: raw bytes, a hex dump, a terminal program's log or text, told apart by content."""

import re
from collections import deque
from collections.abc import Iterator

from controller.game.inputs import Burn, CardRead, Connected, End, Gap, Heard, Input
from controller.problem import Problem
from controller.settings.reader import Reader
from drivers.readers.codec import BUILT_IN, EndsOnSilence, codec_for, has_card
from drivers.readers.line import legible
from drivers.readers.recording.dump import Dump
from drivers.readers.recording.kind import Format as Format
from drivers.readers.recording.kind import Start
from drivers.readers.recording.reasons import SAVED_AS_TEXT, frames_seen_in, trouble_with
from drivers.readers.recording.saved import Saved, quoted
from drivers.readers.recording.terminal import Log, Piece, is_prose, unescaped
from drivers.readers.recording.typed import Typed
from drivers.readers.repeats import Repeats

FRAMED = ["angel-eye", "bee-tek"]
LONGEST_FOOTER = 100  # lines
TAGS_IN_RANGE = 6  # with no times to go by, a tag among the last so many is the same card again
RAW = Piece(0, "")
UNTIMED = "It has no fine timestamps for reader.double_scan_seconds, so"
ALL_BURNED = (
    "Every card was drawn in burn mode. If this table deals in that mode, give --config, with "
    "reader.burn_mode_deals = true."
)


class Recording:
    def __init__(self, saved: Saved, reader: Reader, protocol: str | None, form: Format | None) -> None:
        self._saved, self._start = saved, Start(saved, reader)
        self._notes: dict[str, str] = {}
        is_plug_in = reader.protocol not in BUILT_IN and not reader.by_hand
        protocol, self._form = self._kind(protocol or (reader.protocol if is_plug_in else None), form)
        self._reader = reader.model_copy(update={"protocol": protocol})
        self.numbered = codec_for(self._reader).numbered
        with_parity = self._form is Format.RAW and reader.framing != "8N1"
        self._is_typed = protocol == "text" and self._form is not Format.HEX and not with_parity

    def _kind(self, protocol: str | None, form: Format | None) -> tuple[str, Format]:
        """Its protocol and format. The person may have given either."""
        if found := self._start.with_frames([each for each in FRAMED if protocol in (None, each)], form):
            return found
        if protocol in (None, "text"):
            return "text", form or self._start.format_of_text()
        if protocol in FRAMED and form not in (Format.RAW, Format.HEX):
            fix = "Leave out --protocol and --format to read it as text."
            raise self._unreadable(f"holds no {protocol} frame. {fix}")
        return protocol, form or Format.RAW

    @property
    def notes(self) -> list[str]:
        """What a person should know of how it was read."""
        return list(self._notes.values())

    def survey(self) -> bool:
        """Refuses a bad file before any of it is judged. Says whether its reader closes coups itself."""
        if self.numbered:  # any bytes will do, so only a dump can be at fault past the first frame
            deque(self._bytes() if self._form is Format.HEX else (), maxlen=0)
            found = closes = next(self.readings(), None) is not None
            head = self._start.data[self._form]
            frames = sum(not isinstance(reading, Gap) for reading, _ in codec_for(self._reader).feed(head))
            if frames < frames_seen_in(head) / 2:  # in a text log, only frames with no card are whole
                raise Problem(f"{self._saved.name} {SAVED_AS_TEXT}")
        else:
            kinds = {type(reading) for reading in self.readings()}
            found, closes = bool(kinds & {CardRead, Burn}), End in kinds
            if found and not self._is_typed and not any(map(has_card, self.readings())):
                raise self._unreadable("holds no card that can be read. Give its reader's --config.")
            if found and CardRead not in kinds and self._reader.protocol == "bee-tek":
                self._notes["burns"] = ALL_BURNED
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
        if not isinstance(reading, CardRead | Burn):
            return True
        if reading.tag and reading in recent:
            self._notes["tags"] = f"{UNTIMED} a tag that soon came again was taken as one card."
            return False
        if recent and reading == recent[-1]:
            self._notes["twins"] = f"{UNTIMED} two equal scans in a row were taken as two cards."
        recent.append(reading)
        return True

    def _unreadable(self, otherwise: str) -> Problem:
        return Problem(f"{self._saved.name} {trouble_with(self._start) or otherwise}")

    def _pieces(self) -> Iterator[Piece]:
        return Log(self._reader.codes).pieces(self._saved.lines())

    def _bytes(self) -> Iterator[tuple[Piece, bytes]]:
        if self._form is Format.RAW:
            return ((RAW, chunk) for chunk in self._saved.chunks())
        if self._form is Format.HEX:
            return self._from_hex()
        pieces = self._between_titles() if self._reader.protocol == "bee-tek" else self._pieces()
        return ((piece, unescaped(piece.spaced)) for piece in pieces)

    def _from_hex(self) -> Iterator[tuple[Piece, bytes]]:
        dump = Dump()
        for piece in self._pieces():
            if (data := dump.row(piece.text)) is not None:
                yield piece, data
            elif is_prose(piece.text):
                self._left_out(piece)
            else:
                fix = "Give two digits a byte, or start the line with # to make it a comment."
                fix = "It stands for rows that were left out: dump with -v." if piece.text == "*" else fix
                raise self._saved.problem(piece.line, f"{quoted(piece.text)} is not hex. {fix}")

    def _between_titles(self) -> Iterator[Piece]:
        """Leaves out comments, titles and footers. Words between two messages stay, since they may be a card."""
        begun, prose = False, deque[Piece](maxlen=LONGEST_FOOTER)
        for piece in self._pieces():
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
        for piece, data in self._bytes():
            paused = idle and piece.seconds is not None and piece.seconds - (last.seconds or 0) >= idle
            if paused and isinstance(codec, EndsOnSilence):
                yield last._replace(after_break=False), codec.silence()
            if piece.after_break and not codec.numbered:
                codec.resume(b"")
            yield (last := piece), codec.feed(data)
        if isinstance(codec, EndsOnSilence):
            yield last._replace(after_break=False), codec.silence()
        elif legible(self._start.data[self._form]):  # in binary, a line feed could be a card
            yield last._replace(after_break=False), codec.feed(b"\n")

    def _typed(self) -> Iterator[tuple[Piece, list[Heard]]]:
        try:
            for piece, heard in Typed(self._saved, self._reader).lines(self._pieces()):
                if heard is None:
                    self._left_out(piece)
                yield piece, heard or []
        except Problem as problem:
            trouble = trouble_with(self._start)
            raise Problem(f"{self._saved.name} {trouble}") if trouble else problem from None

    def _left_out(self, piece: Piece) -> None:
        words = f"Titles and remarks were left out. The first is line {piece.line}: {quoted(piece.text)}."
        self._notes.setdefault("prose", words)
