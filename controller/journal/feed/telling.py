"""From journal entries to events, with no I/O.

The table shows its state only after a whole entry, so the feed does the same. A coup's cards always come from its own
`hands()`, which hides the secret ones, and never from a stored event. Nothing looks at a later entry.
"""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import asdict

from controller.game import events as ev
from controller.game.cards import UNSEEN
from controller.game.misdeals.words import messages
from controller.game.play.coup import Coup
from controller.game.play.state import State
from controller.journal.entry import Entry, iso_time, making_sense
from controller.journal.feed import kinds
from controller.journal.feed.kinds import Body, FeedEvent
from controller.journal.records import record_of, summary_record
from controller.journal.walk import Walk

_IN_AN_ID = ("type", "shoe", "coup", "card", "player", "banker")


def tell(walk: Walk, entry: Entry) -> list[FeedEvent]:
    """Takes the walk through the entry."""
    with making_sense(entry):
        steps = [Step(before, event, walk.state) for before, event in walk.through(walk.read(entry))]
        bodies = [body for part in _by_shoe(steps) if part for body in Telling(part).with_rounds()]
    table, time = walk.state.table, iso_time(entry.time)
    events, alike = [], Counter[str]()
    for body in bodies:
        # Not the entry's hash, whose other ingredients are few enough that a card could be found by trying each.
        told = " ".join(str(body.get(name)) for name in _IN_AN_ID)
        alike[told] += 1
        tag = sha256(f"{table} {entry.time} {entry.boot} {entry.uptime} {told} {alike[told]}".encode())
        envelope = kinds.Envelope(
            id=f"{entry.seq}-{tag.hexdigest()[:16]}",
            type=body["type"],
            table=table,
            time=time,
            clock_synced=bool(entry.synced),
            seq=entry.seq,
        )
        events.append({**envelope, **body})
    return events


class Step(NamedTuple):
    before: State
    event: ev.Event
    after: State


def _by_shoe(steps: list[Step]) -> Iterator[list[Step]]:
    """All about the old shoe comes first, so that the rest is the same for a reader who begins at the new one."""
    part: list[Step] = []
    for at, (before, event, after) in enumerate(steps):
        if type(event) is ev.ShoeOpened:
            causes = [Step(before, e, before) for _, e, _ in steps[at:] if type(e) is ev.Ruled]
            yield part + causes if before.shoe.number else []
            part = [Step(after, event, after)]
        elif type(event) is not ev.Ruled or not part or type(part[0].event) is not ev.ShoeOpened:
            part.append(Step(before, event, after))
    yield part


class Shown(NamedTuple):
    """One draw, as far as it may be told."""

    card: str = UNSEEN
    place: str | None = None

    def agrees_with(self, later: "Shown") -> bool:
        return self.card in (UNSEEN, later.card) and self.place in (None, later.place)


def _shown(coup: Coup) -> list[Shown]:
    """In their order out of the shoe. A draw that is in neither hand has no value and no place."""
    placed = [
        Shown(card, f"{side}{number}")
        for number, cards in enumerate(zip_longest(*coup.hands()), 1)
        for side, card in zip("PB", cards, strict=True)
        if card
    ]
    return placed + [Shown()] * (len(coup.draws) - len(placed))


class Telling:
    """What one entry has to tell."""

    def __init__(self, steps: list[Step]) -> None:
        self._steps = steps
        self._states = [steps[0].before, *(step.after for step in steps)]
        self._touched: list[tuple[int, int]] = []

    def with_rounds(self) -> Iterator[FeedEvent]:
        for body in self._bodies():
            told: FeedEvent = {**body}
            if "coup" in told and not told.get("round"):
                told["round"] = self._ends(told["shoe"], told["coup"])[1].round
            yield told

    def _bodies(self) -> Iterator[Body]:
        for step in self._steps:
            for coup in _changed(step):
                if (named := (coup.shoe, coup.number)) not in self._touched:
                    self._touched.append(named)
                    yield from self._cards(*self._ends(*named))
            yield from self._of(step)
        held = {(step.event.shoe, step.event.coup) for step in self._steps if type(step.event) is ev.Held}
        for named in self._touched:
            old, new = self._ends(*named)
            if named not in held and Counter(new.holds) - Counter(old.holds):
                yield _hold(new)

    def _ends(self, shoe: int, number: int) -> tuple[Coup, Coup]:
        """A coup as the entry found it, and as it left it."""
        found = [coup for state in self._states if (coup := state.find(shoe, number))]
        return found[0], found[-1]

    def _cards(self, old: Coup, new: Coup) -> Iterator[Body]:
        shoe, coup = new.shoe, new.number
        was, now = _shown(old), _shown(new)
        for _, event, after in self._steps:
            if type(event) is ev.TakenBack and (event.shoe, event.coup) == (shoe, coup):
                while len(was) > len(after.coup.draws):
                    order, place = len(was), was.pop().place
                    yield kinds.TakenBackEvent(
                        type="taken_back", shoe=shoe, coup=coup, place=place, order=order
                    )
        stands = [each.agrees_with(later) for each, later in zip_longest(was, now, fillvalue=Shown())]
        if not all(stands) or 0 < old.revision < new.revision:
            yield kinds.CorrectionEvent(
                type="correction", shoe=shoe, coup=coup, round=new.round, **summary_record(new.summary())
            )
        # A kept card has had its event if it was drawn in the last coup, and not if it was taken for a burn.
        moved = any(type(s.event) is ev.Carried and s.after.coups is not s.before.coups for s in self._steps)
        for index, (card, place) in enumerate(now):
            order, carried = index + 1, new.carried and index == 0
            if index >= len(was) and not (carried and moved):
                yield kinds.CardEvent(
                    type="card", shoe=shoe, coup=coup, card=card, place=place, order=order, carried=carried
                )
            elif index >= len(was) or (stands[index] and was[index] != now[index]):
                yield kinds.RevealEvent(
                    type="reveal", shoe=shoe, coup=coup, card=card, place=place, order=order, carried=carried
                )

    def _of(self, step: Step) -> Iterator[Body]:
        before, event, after = step
        shoe, coup = after.coup.shoe, after.coup.number
        match event:
            case ev.ShoeOpened():
                yield kinds.ShoeEvent(type="shoe", shoe=shoe)
            case ev.Strayed():
                yield kinds.CardEvent(
                    type="card", shoe=shoe, coup=coup, card=UNSEEN, place=None, order=None, carried=False
                )
            case ev.Burned():
                yield kinds.MarkEvent(type="burn", shoe=shoe, coup=coup)
            case ev.CutShown():
                yield kinds.CutCardEvent(type="cut_card", shoe=shoe, last_coup=event.last_coup)
            case ev.Linked() if before.connected != after.connected and not self._states[-1].no_reader:
                yield kinds.MarkEvent(
                    type="reader_back" if after.connected else "reader_lost", shoe=shoe, coup=coup
                )
            case ev.Handed():
                yield kinds.MarkEvent(type="by_hand" if event.on else "by_reader", shoe=shoe, coup=coup)
            case ev.Configured() if before.rules != after.rules:
                yield kinds.RulesEvent(type="rules", shoe=shoe, rules=after.rules.fingerprint)
            case ev.BetsOpened():
                yield kinds.MarkEvent(type="bets_open", shoe=shoe, coup=coup)
            case ev.BetsClosed():
                yield kinds.MarkEvent(type="bets_closed", shoe=shoe, coup=coup)
            case ev.PlaceLost():
                yield kinds.MarkEvent(type="place_lost", shoe=shoe, coup=coup)
            case ev.Trusted() if after.following and not self._states[0].following:
                yield kinds.MarkEvent(type="place_found", shoe=shoe, coup=coup)
            case ev.DutySet(handover=ev.Handover(outgoing, shift, holds)):
                yield kinds.DealerEvent(
                    type="dealer", shoe=shoe, coup=coup, dealer=after.dealer, outgoing=outgoing,
                    coups=shift.coups, misdeals=shift.misdeals, holds=[asdict(held) for held in holds],
                )  # fmt: skip
            case ev.Held():
                yield _hold(self._ends(event.shoe, event.coup)[1])
            case ev.Ruled():
                yield _ruling(event, *self._ends(event.shoe, event.coup))
            case ev.Misdeal() | ev.Settled() | ev.Voided() if record := record_of(event, public=True):
                assert record["type"] == "coup" or record["type"] == "void" or record["type"] == "misdeal"
                yield record


def _changed(step: Step) -> list[Coup]:
    """The coups that a step has changed. One that it has only brought into being has nothing to tell yet."""
    before, _, after = step
    changed = [] if after.coup is before.coup else [before.coup]
    if after.coups is not before.coups:
        same = set(map(id, before.coups))
        changed += [coup for coup in after.coups if id(coup) not in same]
    return changed


def _hold(coup: Coup) -> kinds.HoldEvent:
    player, banker = map(list, coup.hands())
    return kinds.HoldEvent(
        type="hold", shoe=coup.shoe, coup=coup.number, status=coup.status, kinds=list(coup.holds),
        message=messages(coup.holding, public=True), player=player, banker=banker,
    )  # fmt: skip


def _ruling(event: ev.Ruled, old: Coup, new: Coup) -> kinds.RulingEvent:
    """A reason is left out: in some words or other it may name any card, a burned one too."""
    before, after = summary_record(old.summary()), summary_record(new.summary())
    if new.secret:
        before["player"], before["banker"] = after["player"], after["banker"]
    return kinds.RulingEvent(
        type="ruling", shoe=event.shoe, coup=event.coup, action=event.action, by=event.by,
        key_switch=event.key_switch, before=before, after=after, holds=list(new.holds),
        proof="key" if event.key_switch else event.proof, second=event.second,
    )  # fmt: skip
