"""What the table heard during a coup, entry by entry. While its shoe is in play, no entry may give away a card."""

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.cards import Card
from controller.game.misdeals.words import what
from controller.game.play.by_hand import WORDS
from controller.game.play.coup import Coup
from controller.reports.story.recall import Moment, Past, Story, names, when


def frame(moment: Moment, past: Past, secret_from: int | None) -> Story:
    coup, happened, raw = past.coup, moment.happened, moment.entry.raw
    secret = moment.unplayed or _may_be_a_burn(moment, past) or _is_secret(moment, coup, secret_from)
    hidden = secret and not past.played_on
    told = "Burned card" if _burns(moment) and hidden else _describe(happened, hidden)
    graver = [what(e.finding) for e in moment.events if isinstance(e, ev.Escalated) and names(e, coup)]
    return {
        "seq": moment.entry.seq,
        **when(moment.entry),
        "what": ". ".join(
            each.removesuffix(".") for each in [told, *graver, *["Not played"] * moment.unplayed]
        ),
        "withheld": hidden and bool(raw),
        "raw": "" if hidden else raw.hex(" ").upper(),
    }


def _burns(moment: Moment) -> bool:
    outside = isinstance(moment.happened, inp.StrayShown) and not moment.after.strays
    return outside or any(isinstance(event, ev.Burned) for event in moment.events)


def _may_be_a_burn(moment: Moment, past: Past) -> bool:
    """A line that could not be read may be a garbled burn, and so may a veiled coup's card that did not count."""
    if not isinstance(moment.happened, inp.CardRead):
        return False
    if moment.happened.card is None:
        return moment.entry.raw.strip()[-1:] != b"?"
    return any(each.after.veiled for each in past.moments) and moment.happened.card not in past.coup.cards


def _is_secret(moment: Moment, coup: Coup, secret_from: int | None) -> bool:
    if _burns(moment) or b"BURN" in moment.entry.raw.upper():  # a garbled burn is still a burn
        return True
    opens_another = any(isinstance(e, ev.Opened) and not names(e, coup) for e in moment.events)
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
            typed = "(withheld)" if hidden and word not in WORDS else word
            typed = "the last card taken back" if word == "UNDO" else typed
            return f"Typed by {by}: {typed}" if by else f"Typed: {typed}"
        case inp.End(called):
            return f"Close, calling {called.title()}" if called else "Close"
        case inp.Shown(side, number, card):
            return f"{side.title()}'s card {number} shown: {face(card)}"
        case inp.Burn(card):
            return f"Burned card: {face(card)}"
        case inp.StrayShown(card):
            return f"Extra card disclosed: {face(card)}"
        case inp.ShoeResult(verdict):
            return f"Shoe's result: {'(withheld)' if hidden else verdict.winner or 'unknown'}"
        case inp.ShoeError(trouble, raised):
            return f"Shoe's error {'raised' if raised else 'cleared'}: {trouble}"
        case inp.Pressed(button):
            return f"Button: {button.replace('_', ' ')}"
    return _PLAIN.get(type(happened), type(happened).__name__).format(happened)


_PLAIN: dict[type, str] = {
    inp.Remark: "{0.text}",
    inp.Elapsed: "Timer: {0.timer}",
    inp.Ruling: "Ruling: {0.action}",
    inp.Disconnected: "Reader lost: {0.reason}",
    inp.Clear: "Table clear",
    inp.SetLimits: "Limits changed",
    inp.Standby: "Standby",
    inp.StrayDrawn: "Extra card drawn",
    inp.StrayKept: "Extra card kept as the first card",
    inp.Quit: "Coup abandoned by the shoe",
    inp.Frozen: "Controller frozen",
    inp.NewShoe: "New shoe",
    inp.Cut: "Cut card",
    inp.Gap: "Frames missing",
    inp.Unknown: "Unknown frame",
    inp.Started: "Controller started",
    inp.Connected: "Reader connected",
    inp.Recovered: "Journal writable again",
    inp.Salvaged: "Journal recovered",
    inp.Stake: "Stakes",
    inp.Duty: "Dealer or pack recorded",
    inp.Commission: "Table commissioned",
}
