"""One coup, told in full from its stored entries. Whatever is still secret is left out, in the frames too."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.baccarat.judge import place_names
from controller.game.cards import UNSEEN, Card
from controller.game.coup import Status
from controller.game.doubt import Cause
from controller.game.misdeals.catalogue import Remedy
from controller.game.play.by_hand import WORDS
from controller.game.play.coup import Coup
from controller.game.play.reasons import reason
from controller.game.play.state import State
from controller.journal.entry import Entry, iso_time
from controller.journal.records import record_of, stamped
from controller.journal.search import first_with
from controller.journal.store import Journal
from controller.journal.walk import passages
from controller.problem import Problem
from controller.reports.wagers import wager_names

Story = dict[str, Any]

_AFTERMATH = (inp.ShoeResult, inp.Standby, inp.ShoeError, inp.StrayDrawn, inp.StrayShown)


class NoSuchCoup(Problem):
    pass


class _Moment(NamedTuple):
    """An entry that concerns the coup, and the coup on either side of it."""

    entry: Entry
    happened: inp.Input
    events: list[ev.Event]
    before: Coup
    after: Coup
    unplayed: bool  # it came from the reader while the cards were dealt by hand


class _Past(NamedTuple):
    table: str
    coup: Coup
    moments: list[_Moment]
    following: Coup | None  # the next coup of its shoe
    shoe_over: bool
    played_on: bool  # a coup of a later shoe has closed; until then the change of shoe may have been none


def story(journal: Journal, shoe: int, coup: int) -> Story:
    """Ready for JSON. Raises `NoSuchCoup`."""
    past = _recall(journal, shoe, coup)
    told, result = past.coup, past.coup.result
    secret_from = _secret_from(past)
    records = [
        stamped(record, past.table, moment.entry)
        for moment in past.moments
        for record in map(record_of, moment.events)
        if record and (record["shoe"], record["coup"]) == (shoe, coup)
    ]
    return {
        "table": past.table,
        "shoe": shoe,
        "coup": coup,
        **told.summary()._asdict(),
        "player_total": result.player_total if result else None,
        "banker_total": result.banker_total if result else None,
        "revision": told.revision,
        "free_hand": told.free,
        "source": told.source,
        "rules": told.rules.fingerprint,
        "wager_names": wager_names(told.rules.pays),
        "standard_tableau": told.rules.tableau.standard,
        "face_down": told.secret,
        "dealer": told.dealer,
        "pack": told.pack,
        "waits_for": told.holds,
        "message": told.message if told.holds else "",
        "clock_synced": all(moment.entry.synced for moment in past.moments),
        "cards": list(_cards(past, secret_from)),
        "last_rule": "" if told.secret or not told.draws else reason(told.rules.tableau, told.cards),
        "records": records,
        "bets": [bet._asdict() for bet in told.bets],
        "payouts": [payout._asdict() for payout in told.payouts],
        "decimals": told.rules.limits.decimals,
        "currency": told.rules.limits.currency,
        "frames": [_frame(moment, past, secret_from) for moment in past.moments],
    }


def _recall(journal: Journal, shoe: int, number: int) -> _Past:
    state, over, moments = State(), False, []
    coup: Coup | None = None
    for passage in passages(journal, shoe):
        entry, events, earlier, state, over = passage
        before, coup = coup, state.find(shoe, number)
        if coup and _concerns(coup, entry, events, earlier):
            happened = entry.happened()
            unplayed = earlier.by_hand and isinstance(happened, inp.Reading)
            moments.append(_Moment(entry, happened, events, before or coup, coup, unplayed))
    if not state.shoe.number:
        last = "".join(f" The last is shoe {entry.opens}." for entry in journal.last_openings(1))
        raise NoSuchCoup(f"There is no shoe {shoe}.{last}")
    if coup is None:
        begun = state.coup.number - (state.coup.status is Status.NEXT)
        last = f"Its last is coup {begun}." if begun else "None has begun in it."
        raise NoSuchCoup(f"Shoe {shoe} has no coup {number}. {last}")
    following = journal.opening(shoe + 1) if over else None
    played_on = bool(following and first_with(journal, ev.Closed, after=following.seq))
    return _Past(state.table, coup, moments, state.find(shoe, number + 1), over, played_on)


def _names(event: ev.Event, coup: Coup) -> bool:
    return (getattr(event, "shoe", None), getattr(event, "coup", None)) == (coup.shoe, coup.number)


def _concerns(coup: Coup, entry: Entry, events: Sequence[ev.Event], earlier: State) -> bool:
    """An entry belongs to each coup that it names, or else to the one on the felt when it came."""
    if named := [event for event in events if hasattr(event, "coup")]:
        return any(_names(event, coup) for event in named)
    if earlier.latest and (earlier.doubted(Cause.REST) or isinstance(entry.happened(), _AFTERMATH)):
        return earlier.latest.number == coup.number
    return (earlier.coup.number if earlier.shoe.number else 1) == coup.number and not coup.closed


def _secret_from(past: _Past) -> int | None:
    """Counting in the order out of the shoe, the first card that may not be told yet."""
    coup, following = past.coup, past.following
    if coup.secret:
        return 0
    if not coup.closed:
        return len(coup.layout.sides)
    carried = following is not None and following.carried
    told_to_keep = not coup.concealed and coup.surplus_remedy in (Remedy.NEXT_COUP, Remedy.FREE_HAND)
    turned_up = (following is not None and following.closed and not following.secret) or past.played_on
    if (carried or told_to_keep) and not turned_up:  # as it was dealt, whatever has been ruled since
        return min(len(m.after.layout.sides) for m in past.moments if m.after.closed or m.after.surplus)
    if past.shoe_over or following is None or following.closed:
        return None
    if coup.status is Status.HELD and coup.layout.complete:
        return len(coup.layout.sides)
    return None


def _cards(past: _Past, secret_from: int | None) -> Iterator[Story]:
    coup = past.coup
    sides = coup.layout.sides[:4] if coup.secret else coup.layout.sides
    passed_on = past.following.cards[:1] if past.following and past.following.carried else []
    out = [*coup.cards, *coup.strays, *passed_on]
    for index, card in enumerate(out):
        counted = index < len(sides) and not coup.secret
        hidden = secret_from is not None and index >= secret_from and not counted
        side = sides[index] if index < len(sides) else None
        surplus = not side and not coup.secret and (coup.layout.complete or index >= len(coup.draws))
        said = coup.draws[index].side if index < len(coup.draws) else None
        notes = [_fate(past, index == len(out) - 1)] if surplus else list(_rulings_on(past, index, hidden))
        if index == 0 and coup.carried:
            notes.insert(0, "It was the last coup's surplus card.")
        if said and side and said is not side:
            notes.insert(0, f"It was put on {said.title()}.")
        why = not coup.secret or index < 4
        yield {
            "card": UNSEEN if hidden else card or UNSEEN,
            "withheld": hidden,
            "place": place_names(sides)[index] if side else None,
            "surplus": surplus,
            "rule": reason(coup.rules.tableau, coup.cards[:index]) if why else "",
            "note": " ".join(notes),
            **_when(_drawn_at(past, index)),
        }


def _drawn_at(past: _Past, index: int) -> Entry | None:
    for moment in past.moments:
        if len(moment.after.draws) + len(moment.after.strays) > index:
            return moment.entry
    return None


def _rulings_on(past: _Past, index: int, hidden: bool) -> Iterator[str]:
    for _, ruling, _, before, after, _ in past.moments:
        old, new = (coup.cards[index] if index < len(coup.draws) else None for coup in (before, after))
        if isinstance(ruling, inp.Ruling) and old != new:
            yield (
                f"Corrected from {old} by {ruling.by}."
                if old and not (hidden or before.veiled)
                else f"Given by {ruling.by}."
            )


def _fate(past: _Past, last: bool) -> str:
    if last and past.following and past.following.carried:
        return f"Surplus: kept to open coup {past.following.number}."
    return "Surplus: it counts for neither hand."


def _frame(moment: _Moment, past: _Past, secret_from: int | None) -> Story:
    coup, happened, raw = past.coup, moment.happened, moment.entry.raw
    hidden = moment.unplayed or _may_be_a_burn(moment, past) or _is_secret(moment, coup, secret_from)
    graver = [e.what or e.message for e in moment.events if isinstance(e, ev.Escalated) and _names(e, coup)]
    return {
        "seq": moment.entry.seq,
        **_when(moment.entry),
        "what": ". ".join(
            [
                "Burned card" if _burns(moment) else _describe(happened, hidden),
                *graver,
                *["Not played"] * moment.unplayed,
            ]
        ),
        "withheld": hidden and bool(raw),
        "raw": "" if hidden else raw.hex(" ").upper(),
    }


def _burns(moment: _Moment) -> bool:
    outside = isinstance(moment.happened, inp.StrayShown) and not moment.after.strays
    return outside or any(isinstance(event, ev.Burned) for event in moment.events)


def _may_be_a_burn(moment: _Moment, past: _Past) -> bool:
    """A line that could not be read may be a garbled burn, and so may a veiled coup's card that did not count."""
    if not isinstance(moment.happened, inp.CardRead):
        return False
    if moment.happened.card is None:
        return moment.entry.raw.strip()[-1:] != b"?"
    return any(each.after.veiled for each in past.moments) and moment.happened.card not in past.coup.cards


def _is_secret(moment: _Moment, coup: Coup, secret_from: int | None) -> bool:
    if _burns(moment) or b"BURN" in moment.entry.raw.upper():  # a garbled burn is still a burn
        return True
    opens_another = any(isinstance(e, ev.Opened) and not _names(e, coup) for e in moment.events)
    if opens_another and isinstance(moment.happened, inp.Shown | inp.CardRead | inp.Drawn | inp.StrayKept):
        return True  # it ended this coup, but its card is the next one's
    if isinstance(moment.happened, inp.StrayDrawn) and moment.entry.raw[-4:-3] != b"\x80":
        return True  # the frame holds the value of a card that is face down
    if secret_from is None:
        return False
    match moment.happened:
        case inp.CardRead() | inp.Typed():
            return len(moment.after.draws) > secret_from or not any(moment.after.draws)
        case inp.Drawn(card=None) | inp.StrayKept(card=None):
            return False
        case inp.Shown(side, number) | inp.Drawn(side, number):
            return (side, number) not in [draw.place for draw in moment.after.draws[:secret_from]]
        case inp.StrayShown() | inp.StrayKept() | inp.Unknown() | inp.Ruling():
            return True
    return coup.secret and isinstance(moment.happened, inp.ShoeResult)


def _describe(happened: inp.Input, hidden: bool) -> str:
    def face(card: Card | None) -> str:
        return "(withheld)" if hidden else card or "unread"

    match happened:
        case inp.CardRead(card, side):
            return f"Card {face(card)}" + (f" to {side.title()}" if side else "")
        case inp.Drawn(side, number, card):
            return f"{side.title()}'s card {number} drawn" + (f": {face(card)}" if card else "")
        case inp.Typed(word, by):
            typed = (
                {"UNDO": "the last card taken back"}.get(word, word)
                if word in WORDS or not hidden
                else face(None)
            )
            return f"Typed{f' by {by}' if by else ''}: {typed}"
        case inp.Remark(text):
            return text
        case inp.Shown(side, number, card):
            return f"{side.title()}'s card {number} shown: {face(card)}"
        case inp.ShoeResult(verdict):
            return f"Shoe's result: {'(withheld)' if hidden else verdict.winner or 'unknown'}"
        case inp.ShoeError(trouble, raised):
            return f"Shoe's error {'raised' if raised else 'cleared'}: {trouble}"
        case inp.StrayShown(card):
            return f"Extra card disclosed: {face(card)}"
        case inp.Elapsed(timer):
            return f"Timer: {timer}"
        case inp.Pressed(button):
            return f"Button: {button.replace('_', ' ')}"
        case inp.Ruling():
            return f"Ruling: {happened.action}"
        case inp.Disconnected(why):
            return f"Reader lost: {why}"
    return _PLAIN.get(type(happened), type(happened).__name__)


_PLAIN: dict[type, str] = {
    inp.End: "Close",
    inp.Standby: "Standby",
    inp.StrayDrawn: "Extra card drawn",
    inp.StrayKept: "Extra card kept as the first card",
    inp.Quit: "Coup abandoned by the shoe",
    inp.Stalled: "Controller stalled",
    inp.NewShoe: "New shoe",
    inp.Cut: "Cut card",
    inp.Gap: "Frames missing",
    inp.Unknown: "Unknown frame",
    inp.Started: "Controller started",
    inp.Connected: "Reader connected",
    inp.Recovered: "Journal writable again",
    inp.Stake: "Stakes",
    inp.Duty: "Dealer or pack recorded",
}


def _when(entry: Entry | None) -> Story:
    return {"time": entry and iso_time(entry.time), "clock_synced": not entry or bool(entry.synced)}
