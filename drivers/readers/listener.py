"""Everything between a port's bytes and the table's inputs. It has no I/O and no clock: it is told the time."""

from controller.game.inputs import Burn, CardRead, Connected, Disconnected, Gap, Heard
from controller.settings.reader import Reader
from drivers.readers.codec import Answers, Codec, Copies, Doubts, EndsOnSilence, Locks, Polls
from drivers.readers.lock import ShoeLock
from drivers.readers.repeats import Repeats

PATIENCE_SECONDS = 3.0  # for bytes to make a message
COPY_SECONDS = 1.0  # a frame's copies come within milliseconds
MOST_NOISE = 3  # garbled messages in a row; more are one fault, however long they go on


class Listener:
    """Times are in seconds, on any clock that does not go back. Send `outgoing` after every other call."""

    def __init__(self, settings: Reader, codec: Codec) -> None:
        self._codec = codec
        self._repeats = Repeats(0 if codec.numbered else settings.double_scan_seconds, settings.unique)
        self._lock = ShoeLock(codec) if settings.lock_on_hold and isinstance(codec, Locks) else None
        self._ender = codec if settings.idle_seconds and isinstance(codec, EndsOnSilence) else None
        self._doubter = codec if isinstance(codec, Doubts) else None
        self._answerer = codec if isinstance(codec, Answers) else None
        self._poller = codec if isinstance(codec, Polls) else None
        self._copier = codec if isinstance(codec, Copies) else None
        self._idle_seconds = settings.idle_seconds
        # Only if codes differ in length can two that run together be read as a third.
        self._may_join = bool(self._ender) and len(set(map(len, settings.codes))) > 1
        self.needs_arrival_times = bool(settings.idle_seconds or settings.double_scan_seconds)
        # How often to look at an idle port, so that `read` can be told how late its bytes may be.
        glances = (self._repeats.glance_seconds, self._may_join and self._idle_seconds / 2)
        self.glance_seconds = min(filter(None, glances), default=None)
        self._late = False
        self._last_frame = b""
        self._was_open = self._baffled = False
        self._idle_at: float | None = None
        self._baffled_at: float | None = None
        self._poll_at: float | None = None
        self._copies_until = 0.0
        self._noise = 0  # garbled messages since the last that made sense

    @property
    def due(self) -> float | None:
        """When it next wants `silent`."""
        lock_due = self._lock.due if self._lock else None
        times = (self._idle_at, self._baffled_at, self._poll_at, self._repeats.due, lock_due)
        return min([at for at in times if at is not None], default=None)

    @property
    def mid_message(self) -> bool:
        """It holds bytes that only silence will end."""
        return self._idle_at is not None

    def opened(self, now: float, last_frame: bytes) -> list[Heard]:
        """`last_frame` is the journal's, and counts only the first time."""
        if not self._was_open:
            self._last_frame = last_frame
        recent = not self._baffled
        self._was_open, self._baffled, self._noise = True, False, 0
        self._idle_at = self._baffled_at = None
        self._poll_at = now if self._poller else None
        self._codec.resume(self._last_frame)
        self._copies_until = now + COPY_SECONDS
        self._repeats.broken(now)
        if self._lock:
            self._lock.forget()
        return [(Connected(self._codec.numbered, recent), b"")]

    def read(self, data: bytes, now: float, late: float = 0.0) -> list[Heard]:
        """The bytes were in hand by `now`, and may have waited at the port for `late` seconds."""
        if self._copier and now > self._copies_until:
            self._copier.copies_are_over()
        self._repeats.arrived(now - late, now)
        unseen_pause = self._idle_at is not None and (self._late or now >= self._idle_at)
        self._late = unseen_pause or late >= self._idle_seconds
        self._idle_at = now + self._idle_seconds if self._ender else None
        heard = self._pass_on(self._codec.feed(data), now)
        return heard + self._lock.heard(heard) if self._lock else heard

    def silent(self, now: float) -> list[Heard]:
        """Nothing was waiting at `now`."""
        self._repeats.silent(now)
        ended: list[Heard] = []
        if self._ender and self._idle_at is not None and now >= self._idle_at:
            self._idle_at, ended = None, self._ender.silence(self._may_join and self._late)
        heard = self._pass_on(ended, now)
        return heard + self._lock.silent(now) if self._lock else heard

    def lock(self, locked: bool) -> None:
        if self._lock:
            self._lock.want(locked)

    def outgoing(self, now: float) -> bytes:
        """What to send to the reader, once."""
        data = self._answerer.answer() if self._answerer else b""
        if self._poller and self._poll_at is not None and now >= self._poll_at:
            self._poll_at = now + self._poller.poll_seconds
            data += self._poller.poll()
        return data + self._lock.outgoing(now) if self._lock else data

    def _pass_on(self, messages: list[Heard], now: float) -> list[Heard]:
        if messages:
            self._copies_until = now + COPY_SECONDS
        heard = [each for message in self._repeats.sift(messages) for each in self._taken(message)]
        if self._baffled or not self._doubter or not (cause := self._doubter.doubt()):
            self._baffled_at = None
        elif self._baffled_at is None:
            self._baffled_at = now + PATIENCE_SECONDS
        elif now >= self._baffled_at:
            heard.append(self._give_up(cause))
        return heard

    def _taken(self, message: Heard) -> list[Heard]:
        reading, raw = message
        self._last_frame = raw or self._last_frame
        if _makes_sense(message):
            back = [(Connected(self._codec.numbered, recent=False), b"")] if self._baffled else []
            self._baffled, self._baffled_at, self._noise = False, None, 0
            return [*back, message]
        if isinstance(reading, CardRead) and reading.garbled:
            self._noise += 1
            if self._baffled:
                return []
            if self._noise > MOST_NOISE:
                return [self._give_up(self._doubter.doubt() if self._doubter else "")]
        return [message]

    def _give_up(self, cause: str) -> Heard:
        self._baffled, self._baffled_at = True, None
        return Disconnected(f"The reader cannot be understood. {cause}".strip()), b""


def _makes_sense(heard: Heard) -> bool:
    reading = heard[0]
    return reading.card is not None if isinstance(reading, (CardRead, Burn)) else not isinstance(reading, Gap)
