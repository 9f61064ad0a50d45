"""What the game cannot know by itself: how long a silence was, what a person had seen, a coup of an earlier shoe."""

from collections.abc import Iterable
from typing import get_args

from controller.daemon.inbox import Arrival
from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.inputs import Action, Button, Pressed, Ruling, Typed
from controller.game.misdeals.catalogue import Remedy
from controller.game.play.attention import attention
from controller.game.play.clearing import READER_AWAY
from controller.game.play.state import State
from controller.game.play.turn import Refused
from controller.game.trust import PAUSE_SECONDS
from controller.game.values import replace
from controller.journal.entry import Entry, Stamp
from controller.journal.search import first_with
from controller.journal.store import Journal
from controller.journal.walk import Passage, passages, passages_since

WAKING_MS = 500  # after a freeze, whatever was waiting has been read by then
REMEMBERED = 64  # states of this shoe that were shown; a ruling on an older one has its whole shoe read
CLEAR_IS_STALE = "Something has come since you looked, so Table clear was not given. Look at the felt again."
STAKE_HAS_WAITED = (
    "The controller stopped for a moment, so it cannot tell which coup that stake was for. It was not taken. "
    "Send it again with its round."
)

_LONG_AGO = Stamp(0, synced=False, boot=-1, uptime=0)
_STIRRING = {*get_args(inp.Reading), inp.Started, inp.Frozen, inp.Connected, inp.Disconnected, inp.Recovered}


class Circumstances:
    def __init__(self) -> None:
        self._shown: dict[int | None, State] = {}  # by the number of the entry, oldest first
        self._named: object = None  # what the displays offer to the key switch
        self._named_at = 0
        self._awake_at = 0
        self._stirred_at = self._stirred_by = 0  # the uptime and the entry of the last news of the felt
        self._deaf_since: Entry | Stamp | None = None  # the start of an outage that the game is not timing
        self._never_connected = True

    def last_ran(self, head: Entry, state: State) -> None:
        self._deaf_since = head if state.connected else _LONG_AGO
        self._never_connected = False

    def shown(self, state: State, seq: int, now: Stamp) -> None:
        if next(iter(self._shown.values()), state).shoe.number != state.shoe.number:
            self._shown.clear()
        self._shown[seq] = state
        if len(self._shown) > REMEMBERED:
            del self._shown[next(iter(self._shown))]
        if (named := _under_the_key(state)) != self._named:
            self._named, self._named_at = named, max(now.uptime, self._awake_at)

    def added(self, arrival: Arrival, state: State, seq: int, journal: Journal) -> inp.Input:
        """`seq` will be its entry. A command comes first in its commit, so the journal is not behind `state`."""
        happened, stamp = arrival.happened, arrival.stamp
        if type(happened) in _STIRRING:
            self._stirred_at, self._stirred_by = stamp.uptime, seq
        match happened:
            case inp.Frozen():
                self._awake_at = stamp.uptime + WAKING_MS
            case inp.Disconnected() if stamp.uptime < self._awake_at:
                self._deaf_since = _LONG_AGO  # it was lost in a freeze, so nobody knows when
            case inp.Connected():
                recent = self._is_no_break(happened, state, stamp)
                self._deaf_since, self._never_connected = None, False
                return replace(happened, recent=recent)
            case Pressed(Button.ACCEPT | Button.VOID) if self._named:
                return replace(
                    happened, unseen=_under_the_key(state) != self._named or stamp.uptime < self._named_at
                )
            case Pressed(Button.CLEAR) if self._stirred_since(stamp, happened.seq, seq):
                if arrival.reply:
                    raise Refused(CLEAR_IS_STALE)
                return replace(happened, unseen=True)
            case Pressed(Button.CLEAR) if arrival.reply and not state.live:
                raise Refused(READER_AWAY)
            case inp.Stake(coup=None, round="") if stamp.uptime < self._awake_at:
                raise Refused(STAKE_HAS_WAITED)
            case Typed(seq=int(seen)) if _typed_since(journal, seen):
                raise Refused(
                    "The table has moved on since you looked, so nothing was dealt. Look at it again."
                )
            case Ruling():
                if happened.table_clear and self._stirred_since(stamp, happened.seq, seq):
                    raise Refused(f"{CLEAR_IS_STALE} Nothing was ruled.")
                return _for_ruling(happened, state, self._shown.get(happened.seq), journal)
        return happened

    def _stirred_since(self, made: Stamp, seen: int | None, seq: int) -> bool:
        """Or something was waiting in the port when it was made."""
        unseen = seen is not None and not self._stirred_by <= seen < seq
        return unseen or made.uptime < max(self._stirred_at, self._awake_at)

    def _is_no_break(self, link: inp.Connected, state: State, now: Stamp) -> bool:
        since = self._deaf_since
        if since and (since.boot != now.boot or now.uptime - since.uptime >= PAUSE_SECONDS * 1000):
            return False
        return self._never_connected or (link.recent and link.numbered and state.numbered)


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
        if passage.entry.seq > seq and ruling.action is not Action.NOTE and _moves(passage, ruling):
            raise _changed(ruling)
        end = passage.after
    if ruling.action is Action.INSERT:
        _refuse_a_repeat(ruling, end if earlier else state)
    if not earlier:
        return ruling
    past, at_hand = end.find(ruling.shoe, ruling.coup), state.find(ruling.shoe, ruling.coup)
    inserted = sum(coup.shoe == ruling.shoe and coup.after is not None for coup in end.coups)
    return replace(
        ruling, past=past.as_past() if past and past.closed and not at_hand else None, inserted=inserted
    )


def _refuse_a_repeat(insert: Ruling, shoe: State) -> None:
    for coup in shoe.coups:
        added = coup.shoe == insert.shoe and coup.after is not None and coup.result
        if added and coup.hands() == (insert.player, insert.banker):
            raise Refused(f"{coup} was added with those cards already, so nothing was ruled.")


def _changed(ruling: Ruling) -> Refused:
    return Refused(
        f"Shoe {ruling.shoe} coup {ruling.coup} has changed since you looked, so nothing was ruled. "
        "Look at it again."
    )


def _moves(passage: Passage, ruling: Ruling) -> bool:
    """That entry gave the coup a card, a close, a hold or a ruling; or a stake, which a key-in would settle."""
    named = (ruling.shoe, ruling.coup)
    for event in passage.events:
        if isinstance(event, ev.Misdeal) and event.finding.remedy is Remedy.NOTICE:
            continue
        if isinstance(event, ev.Misdeal | ev.Escalated | ev.Ruled) and (event.shoe, event.coup) == named:
            return True
    if ruling.action is Action.INSERT:
        return any(isinstance(event, ev.Inserted) for event in passage.events)
    before, after = passage.before.find(*named), passage.after.find(*named)
    if before is None or after is None:
        return bool(after and after.draws)
    about_the_next_card = ruling.action in (Action.BURN, Action.NEW_SHOE) or not passage.after.following
    if about_the_next_card and not after.closed and passage.before.cards_out != passage.after.cards_out:
        return True
    if ruling.action is Action.KEY_IN and before.bets != after.bets:
        return True
    if not after.closed and isinstance(passage.entry.happened(), inp.Connected):
        return True  # a whole coup may have gone by while the reader was away
    facts = ("status", "draws", "strays", "closed_at", "verdict")
    return any(getattr(before, fact) != getattr(after, fact) for fact in facts)
