"""What the game cannot know by itself: how long a silence was, what a person had seen, a coup of an earlier shoe."""

from collections.abc import Iterable
from dataclasses import replace

from controller.daemon.inbox import Arrival
from controller.game import events as ev
from controller.game.inputs import Action, Button, Connected, Gap, Input, Pressed, Ruling, Stake, Typed
from controller.game.misdeals.catalogue import Remedy
from controller.game.play.attention import attention
from controller.game.play.state import State
from controller.game.play.timers import BETTING_SECONDS
from controller.game.play.turn import Refused
from controller.journal.entry import Entry, Stamp
from controller.journal.search import first_with
from controller.journal.store import Journal
from controller.journal.walk import Passage, passages, passages_since

RECENT_MS = BETTING_SECONDS * 1000
WAKING_MS = 250  # after a stall, whatever was waiting has been read by then
REMEMBERED = 64  # states that were shown; a ruling on an older one has its whole shoe read


class Facts:
    def __init__(self) -> None:
        self._shown: dict[int | None, State] = {}  # by the number of the entry, oldest first
        self._named: object = None  # what the displays offer to the key switch
        self._named_at = 0
        self._awake_at = self._stalled_for = 0
        self._coup_at_stall = (0, 0)

    def woke(self, state: State, now: Stamp, stalled_for: int) -> None:
        """After a stall. What comes now may have been sent at any time during it."""
        self._awake_at, self._coup_at_stall = now.uptime + WAKING_MS, (state.coup.shoe, state.coup.number)
        self._stalled_for = stalled_for

    def shown(self, state: State, seq: int, now: Stamp) -> None:
        self._shown[seq] = state
        if len(self._shown) > REMEMBERED:
            del self._shown[next(iter(self._shown))]
        if (named := _under_the_key(state)) != self._named:
            self._named, self._named_at = named, max(now.uptime, self._awake_at)

    def added(self, arrival: Arrival, state: State, frame: Entry | None, journal: Journal) -> Input:
        """A command comes first in its commit, so the journal is not behind `state`."""
        happened, stamp = arrival.happened, arrival.stamp
        match happened:
            case Connected():
                heard = frame or first_with(journal, Connected)
                idle = frame is not None and frame.events == "[]" and not happened.numbered  # so no close
                recent = heard is None or (happened.recent and not idle and _recent(heard, stamp))
                return replace(happened, recent=recent)
            case Gap():
                return Gap(long=frame is not None and not _recent(frame, stamp))
            case Pressed(Button.ACCEPT | Button.VOID) if self._named:
                return replace(
                    happened, unseen=_under_the_key(state) != self._named or stamp.uptime < self._named_at
                )
            case Pressed(Button.RESULT) if 0 < self._awake_at - stamp.uptime < 2 * WAKING_MS:
                return replace(happened, unseen=self._stalled_for > RECENT_MS)
            case Stake(coup=None, shoe=None) if stamp.uptime < self._awake_at:
                shoe, coup = self._coup_at_stall
                return replace(happened, shoe=shoe, coup=coup)
            case Typed(seq=int(seq)) if _typed_since(journal, seq):
                raise Refused(
                    "The table has moved on since you looked, so nothing was dealt. Look at it again."
                )
            case Ruling():
                return _for_ruling(happened, state, self._shown.get(happened.seq), journal)
        return happened


def _recent(heard: Entry, now: Stamp) -> bool:
    return heard.boot == now.boot and now.uptime - heard.uptime <= RECENT_MS


def _under_the_key(state: State) -> object:
    coup = next(iter(attention(state)), state.coup)
    return coup.shoe, coup.number, coup.status, coup.draws, coup.message, state.shoe.unshuffled


def _typed_since(journal: Journal, seq: int) -> bool:
    return seq > journal.last_seq() or bool(first_with(journal, Typed, Ruling, Pressed, after=seq))


def _for_ruling(ruling: Ruling, state: State, seen: State | None, journal: Journal) -> Ruling:
    """`seen`: the state that its maker saw, if that is remembered."""
    last = journal.last_seq()
    seq = last if ruling.seq is None else ruling.seq
    earlier = ruling.shoe < state.shoe.number
    walked: Iterable[Passage] = ()
    if seq < last and seen and seen.shoe.number == ruling.shoe == state.shoe.number:
        walked = passages_since(journal, seq, seen)
    elif seq < last or earlier:
        walked = passages(journal, ruling.shoe)  # which checks that shoe's hashes
    if seq > last:
        raise _changed(ruling)
    end = State()
    for passage in walked:
        if passage.entry.seq > seq and _moves(passage, ruling):
            raise _changed(ruling)
        end = passage.after
    if not earlier:
        return ruling
    past, at_hand = end.find(ruling.shoe, ruling.coup), state.find(ruling.shoe, ruling.coup)
    return replace(ruling, past=past.kept() if past and past.closed and not at_hand else None)


def _changed(ruling: Ruling) -> Refused:
    return Refused(
        f"Shoe {ruling.shoe} coup {ruling.coup} has changed since you looked, so nothing was ruled. "
        "Look at it again."
    )


def _moves(passage: Passage, ruling: Ruling) -> bool:
    """That entry gave the coup a card, a close, a hold or a ruling; or a stake, which a key-in would settle."""
    named = (ruling.shoe, ruling.coup)
    for event in passage.events:
        if isinstance(event, ev.Misdeal) and event.remedy is Remedy.NOTICE:
            continue
        if isinstance(event, ev.Misdeal | ev.Escalated | ev.Ruled) and (event.shoe, event.coup) == named:
            return True
    before, after = passage.before.find(*named), passage.after.find(*named)
    if before is None or after is None:
        return bool(after and after.draws)
    if (
        ruling.action in (Action.BURN, Action.NEW_SHOE)
        and passage.before.cards_out != passage.after.cards_out
    ):
        return True
    if ruling.action is Action.KEY_IN and before.bets != after.bets:
        return True
    facts = ("status", "draws", "strays", "closed_at", "verdict")
    return any(getattr(before, fact) != getattr(after, fact) for fact in facts)
