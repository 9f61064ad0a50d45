"""What the game cannot know by itself: how long a silence was, what a person had seen, a coup of an earlier shoe."""

from dataclasses import replace

from controller.daemon.inbox import Arrival
from controller.game import events as ev
from controller.game.inputs import Action, Button, Connected, Gap, Input, Pressed, Ruling, Stake, Typed
from controller.game.misdeals.catalogue import Remedy
from controller.game.play.attention import attention
from controller.game.play.state import State
from controller.game.play.timers import BETTING_SECONDS
from controller.game.play.turn import Refused
from controller.journal import history
from controller.journal.entry import Entry, Stamp
from controller.journal.store import Journal
from controller.journal.walk import Passage, passages

RECENT_MS = BETTING_SECONDS * 1000
WAKING_MS = 250  # after a stall, whatever was waiting has been read by then


class Facts:
    def __init__(self) -> None:
        self._named: object = None  # what the displays offer to the key switch
        self._named_at = 0
        self._awake_at = 0
        self._coup_at_stall = (0, 0)

    def woke(self, state: State, now: Stamp) -> None:
        """After a stall. What comes now may have been sent at any time during it."""
        self._awake_at, self._coup_at_stall = now.uptime + WAKING_MS, (state.coup.shoe, state.coup.number)

    def shown(self, state: State, now: Stamp) -> None:
        if (named := _under_the_key(state)) != self._named:
            self._named, self._named_at = named, max(now.uptime, self._awake_at)

    def added(self, arrival: Arrival, state: State, frame: Entry | None, journal: Journal) -> Input:
        """A command comes first in its commit, so the journal is not behind `state`."""
        happened, stamp = arrival.happened, arrival.stamp
        match happened:
            case Connected():
                heard = frame or _first_connection(journal)
                idle = frame is not None and frame.events == "[]" and not happened.numbered  # so no close
                recent = heard is None or (happened.recent and not idle and _recent(heard, stamp))
                return replace(happened, recent=recent)
            case Gap():
                return Gap(long=frame is not None and not _recent(frame, stamp))
            case Pressed(Button.ACCEPT | Button.VOID) if self._named:
                return replace(
                    happened, unseen=_under_the_key(state) != self._named or stamp.uptime < self._named_at
                )
            case Stake(coup=None, shoe=None) if stamp.uptime < self._awake_at:
                shoe, coup = self._coup_at_stall
                return replace(happened, shoe=shoe, coup=coup)
            case Typed(seq=int(seq)) if _typed_since(journal, seq):
                raise Refused(
                    "The table has moved on since you looked, so nothing was dealt. Look at it again."
                )
            case Ruling():
                return _for_ruling(happened, state, journal)
        return happened


def _recent(heard: Entry, now: Stamp) -> bool:
    return heard.boot == now.boot and now.uptime - heard.uptime <= RECENT_MS


def _first_connection(journal: Journal) -> Entry | None:
    return next(iter(journal.select("""WHERE input LIKE '["Connected"%' ORDER BY seq LIMIT 1""")), None)


def _under_the_key(state: State) -> object:
    coup = next(iter(attention(state)), state.coup)
    return coup.shoe, coup.number, coup.status, coup.draws, coup.message, state.shoe.unshuffled


def _typed_since(journal: Journal, seq: int) -> bool:
    inputs = " OR ".join(f"""input LIKE '["{kind.__name__}"%'""" for kind in (Typed, Ruling, Pressed))
    return seq > _last_seq(journal) or bool(journal.select(f"WHERE seq > ? AND ({inputs}) LIMIT 1", seq))


def _last_seq(journal: Journal) -> int:
    head = journal.head()
    return head.seq if head else 0


def _for_ruling(ruling: Ruling, state: State, journal: Journal) -> Ruling:
    if (seq := ruling.seq) is not None and seq != _last_seq(journal):
        since = (each for each in passages(journal, ruling.shoe) if each.entry.seq > seq)
        if seq > _last_seq(journal) or any(_moves(each, ruling) for each in since):
            raise Refused(
                f"Shoe {ruling.shoe} coup {ruling.coup} has changed since you looked, so nothing was ruled. "
                "Look at it again."
            )
    if ruling.shoe >= state.shoe.number:
        return ruling
    past = history.coups_of(journal, ruling.shoe).get(ruling.coup)  # which checks that shoe's hashes
    at_hand = state.find(ruling.shoe, ruling.coup)
    return replace(ruling, past=past.kept() if past and past.closed and not at_hand else None)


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
