"""Keeps a shoe locked or unlocked, as the table wants it."""

from controller.game.inputs import Heard, NewShoe, Remark
from drivers.readers.codec import Locks

ANSWER_SECONDS = 2.0
TRIES = 3


class ShoeLock:
    """One command is out at a time, since an answer does not say which command it is for."""

    def __init__(self, codec: Locks) -> None:
        self._codec = codec
        self._wanted: bool | None = None
        self._agreed: bool | None = None  # what the shoe last accepted
        self._asked: bool | None = None  # the command that awaits its answer
        self._tries = 0
        self._complained = False
        self.due: float | None = None

    def want(self, locked: bool) -> None:
        if locked != self._wanted:
            self._wanted, self._tries = locked, 0
            if self._asked is None:
                self.due = None

    def forget(self) -> None:
        """The line was broken or the shoe restarted, so its state is not known."""
        self._agreed = self._asked = self.due = None
        self._tries = 0

    def outgoing(self, now: float) -> bytes:
        may_ask = self._tries < TRIES and self.due is None
        if self._wanted is None or self._wanted == self._agreed or not may_ask:
            return b""
        self._asked, self._agreed, self.due = self._wanted, None, now + ANSWER_SECONDS
        self._tries += 1
        return self._codec.lock_command(self._wanted)

    def heard(self, messages: list[Heard]) -> list[Heard]:
        remarks = [remark for refusal in self._codec.lock_answers() for remark in self._answered(refusal)]
        if any(isinstance(reading, NewShoe) for reading, _ in messages):
            self.forget()
        return remarks

    def silent(self, now: float) -> list[Heard]:
        if self.due is None or now < self.due:
            return []
        self.due = None
        return self._answered("it gave no answer")

    def _answered(self, refusal: str) -> list[Heard]:
        asked, self._asked = self._asked, None
        if asked is None:
            return []
        verb = "lock" if asked else "unlock"
        if not refusal:
            complained, self._complained = self._complained, False
            self._agreed, self.due = asked, None
            return [(Remark(f"The shoe has now {verb}ed."), b"")] if complained else []
        if self._tries > 1:
            return []
        self._complained = True
        advice = "Draw no card until the ruling." if asked else "If it is locked, unlock it by hand."
        return [(Remark(f"The shoe did not {verb}: {refusal}. {advice}"), b"")]
