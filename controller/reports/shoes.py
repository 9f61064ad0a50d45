"""Where each card of a shoe went, and the breaks in which the table may have missed some."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.cards import UNSEEN, Run
from controller.game.coup import Status
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Cause
from controller.game.misdeals.words import HAPPENED
from controller.journal.entry import iso_time
from controller.journal.gaps import gap_among
from controller.journal.period import Period
from controller.journal.search import backwards, having, span_of
from controller.journal.store import Journal
from controller.journal.walk import Passage

RECENT_DUTIES = 200  # a house records packs if one of its last so many changes of dealer or pack names one
_DEAF = (inp.Started, inp.Disconnected, inp.Frozen, inp.Gap, inp.Recovered)


class Break(NamedTuple):
    time: str
    shoe: int
    coup: int  # the one that was open, or next
    cause: Cause
    why: str  # the cause, in words


class ShoeCount(NamedTuple):
    """`dealt`, `burned`, `surplus` and `left` add up to the decks."""

    shoe: int
    decks: int
    pack: str
    dealt: int
    burned: int
    surplus: int
    left: int
    cut_card: int | None  # how many cards were out when it showed
    complete: bool
    doubts: list[str]  # why it is not complete
    ended: bool
    too_often: dict[str, int]  # these two stay empty until the shoe has ended
    burned_cards: list[str]


def records_packs(journal: Journal) -> bool:
    duties = islice(backwards(journal, having(ev.DutySet), span_of(journal).stop), RECENT_DUTIES)
    events = (event for entry in duties for event in entry.caused())
    return any(isinstance(event, ev.DutySet) and (event.pack or event.next_pack) for event in events)


def count_of(journal: Journal, story: list[Passage]) -> ShoeCount:
    state = story[-1].after
    shoe, out = state.shoe, state.all_out
    coups = [coup for coup in (*state.coups, state.coup) if coup.shoe == shoe.number]
    surplus = sum(coup.surplus + len(coup.strays) for coup in coups)
    dealt = sum(coup.run.size for coup in coups) - surplus
    burns = out
    for coup in reversed(coups):
        burns = burns.with_last(coup.run, "")
    played = span_of(journal, shoe.number)
    doubts = {
        "Its opening burn was not seen.": shoe.partial,
        "Cards may have left the shoe unheard.": any(map(_may_have_missed_cards, story)),
        "A coup still waits for a ruling.": any(coup.status is Status.HELD for coup in coups),
        "The journal has lost part of it.": gap_among(journal, played.start, played.stop),
    }
    ended = shoe.number < journal.shoes()[-1]
    seen = Counter(card for card in _cards(out) if card != UNSEEN)
    return ShoeCount(
        shoe=shoe.number,
        decks=shoe.decks,
        pack=", ".join(dict.fromkeys(coup.pack for coup in coups if coup.pack)) or state.pack,
        dealt=dealt,
        burned=out.size - dealt - surplus,
        surplus=surplus,
        left=state.cards_left,
        cut_card=None if shoe.last_coup is None else shoe.cut_at,
        complete=not any(doubts.values()),
        doubts=[words for words, holds in doubts.items() if holds],
        ended=ended,
        too_often={card: times for card, times in seen.items() if ended and times > shoe.decks},
        burned_cards=_cards(burns) if ended else [],
    )


def _cards(run: Run) -> list[str]:
    return [run[at : at + 2] for at in range(0, len(run), 2)]


def _may_have_missed_cards(passage: Passage) -> bool:
    before = passage.before
    if passage.over or not before.cards_out or before.shoe_is_over or before.by_hand:
        return False
    return isinstance(passage.entry.happened(), _DEAF) or any(map(_tells_of_unheard_cards, passage.events))


def _tells_of_unheard_cards(event: ev.Event) -> bool:
    if isinstance(event, ev.Misdeal | ev.Escalated):
        return event.finding.kind is Kind.LOST_FRAMES and event.finding.cause is not Cause.STAKES
    return event == ev.PlaceLost(Cause.NO_FIRST_CARD)


def breaks_in(story: list[Passage], period: Period) -> Iterator[Break]:
    for entry, events, _, after, over in story:
        for event in events if period.has(entry.time) and not over else ():
            if type(event) is ev.PlaceLost and event.cause is not Cause.OPENING_BURN:
                why = HAPPENED[event.cause].replace("{cards}", "the")
                yield Break(iso_time(entry.time), after.shoe.number, after.coup.number, event.cause, why)
