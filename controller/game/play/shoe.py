"""The life of a shoe: its start, the burn, the count of cards out, the cut card and its end."""

from controller.game import events as ev
from controller.game.cards import UNSEEN, Card, burn_value
from controller.game.coup import Status
from controller.game.inputs import Burn
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.unshuffled import suspicion
from controller.game.play.closing import abandon
from controller.game.play.flagging import escalate, flag
from controller.game.play.reasons import cards_of
from controller.game.play.state import State
from controller.game.play.turn import Turn

CARRIED_HOLDS = 32  # older holds stay in the journal and can be ruled on, but leave the lamp


def new_shoe(turn: Turn, cause: str = "The shoe restarted") -> None:
    """A shoe is announced, by the reader or by a person."""
    abandon(turn, cause)
    state = turn.state
    if state.cards_out or state.coup.number > 1:
        _open_shoe(turn)
    turn.emit(ev.ShoeAnnounced())
    expect_opening_burn(turn)


def expect_opening_burn(turn: Turn) -> None:
    """At a shoe's start, by the rules now in force: how many of the next cards are burns that will not say so."""
    state = turn.state
    if state.shoe.announced and not state.cards_out and state.coup.number == 1:
        owed = 0 if state.rules.burn_marked else 1 if state.rules.burn is None else state.rules.burn
        if owed != state.shoe.burn_owed:
            turn.emit(ev.BurnOwed(owed))


def change_shoe(turn: Turn, cause: str) -> None:
    """A person announces a shoe, and the reader does not know."""
    unfinished = turn.coup.awaits_verdict
    new_shoe(turn, cause)
    if unfinished:
        turn.emit(ev.Skipping())


def _open_shoe(turn: Turn) -> None:
    state = turn.state
    turn.emit(
        ev.ShoeOpened(
            shoe=state.shoe.number + 1,
            table=state.table,
            rules=state.rules,
            connected=state.connected,
            dealer=state.dealer,
            pack="" if state.pack_used else state.pack,
            bets=state.coup.bets,
            waiting=tuple(coup.kept() for coup in state.waiting[-CARRIED_HOLDS:]),
            previous=state.shoe.out.replace(UNSEEN, ""),
            buzzing=state.buzzing,
        )
    )


def make_room(turn: Turn) -> None:
    """Before a card is counted: once every card is out, the next must be from a shoe that nobody announced."""
    if turn.state.cards_left > 0:
        return
    if turn.coup.status is Status.OPEN:
        if turn.state.cards_left > -2:  # let a surplus card be judged first
            return
        abandon(turn, "The cards ran out")
    _open_shoe(turn)


def open_coup(turn: Turn, concealed: bool = False) -> None:
    coup, shoe = turn.coup, turn.state.shoe
    if coup.number == 1:
        _check_burn(turn, concealed)
    turn.emit(ev.Opened(coup.shoe, coup.number, concealed))
    if shoe.last_coup is not None and coup.number > shoe.last_coup:
        what = f"The cut card made coup {shoe.last_coup} the last of this shoe."
        notice = coup.rules.remedies[Kind.PAST_CUT] is Remedy.NOTICE
        flag(turn, turn.coup, Kind.PAST_CUT, what, then="Finish it, then change the shoe." if notice else "")
    if shoe.unshuffled:
        escalate(turn, turn.coup, Kind.UNSHUFFLED, "It is dealt from a shoe that looks unshuffled.")


def burn(turn: Turn, burned: Burn) -> None:
    if burned.indicator:
        new_shoe(turn, "A new shoe's burn began")
    make_room(turn)
    state = turn.state
    first_of_shoe = state.shoe.announced and not state.cards_out
    turns_up = first_of_shoe and state.shoe.burn_owed and state.rules.burn is None
    turn.emit(ev.Burned(burned.card))
    if state.coup.status is Status.OPEN:
        _burned_in_mid_coup(turn)
    if burned.card:
        count_in(turn, burned.card, counts=False)
    if turns_up and burned.card:
        turn.emit(ev.BurnOwed(burn_value(burned.card)))
    elif turns_up:
        what = "The card that sets the burn was not read, so burned cards may be taken for this coup's."
        flag(turn, turn.coup, Kind.UNREADABLE, what)


def _burned_in_mid_coup(turn: Turn) -> None:
    coup = turn.coup
    if Kind.LOST_FRAMES in coup.flags or Kind.OVERDRAW in coup.flags:
        return  # a new shoe's burn whose start was lost, or the surplus card on its way out
    if coup.layout.complete:
        what = "A card was burned before the close."
        flag(turn, coup, Kind.OVERDRAW, what, cards_of(coup), remedy=Remedy.BURN)
    else:
        what = "A card was burned in mid-coup, so later cards are out of their order."
        flag(turn, coup, Kind.OVERDRAW, what, cards_of(coup), remedy=Remedy.HOLD)


def burn_due(state: State) -> int | None:
    """How many cards the opening burn should take in all, if that can be known."""
    if state.rules.burn is not None:
        return state.rules.burn
    first = state.shoe.out.first
    return 1 + burn_value(first) if first else None


def _check_burn(turn: Turn, concealed: bool) -> None:
    shoe = turn.state.shoe
    burned, due = shoe.out.size, burn_due(turn.state)
    # Unannounced, a lone burn is routine; and a concealing shoe marks its burn's start, so that was missed.
    whole_burn_seen = burned > 0 if shoe.announced else burned > 1 and not concealed
    if whole_burn_seen and due is not None and burned != due and Kind.LOST_FRAMES not in turn.coup.flags:
        amount = "Too many" if burned > due else "Too few"
        flag(turn, turn.coup, Kind.BURN_COUNT, f"{amount} cards were burned: {burned}, where {due} were due.")


def count_in(turn: Turn, card: Card, counts: bool) -> None:
    """Checks a card just seen against the others out of this shoe. Only one that `counts` in a hand is named."""
    state = turn.state
    coup, shoe = state.coup, state.shoe
    out, decks = state.all_out, coup.rules.decks
    if out.count(card) > decks:
        named = card if counts and not coup.secret else "copy of a card"
        holds = "one deck holds" if decks == 1 else f"{decks} decks hold"
        flag(turn, coup, Kind.IMPOSSIBLE_CARD, f"One more {named} is out than {holds}.", cards_of(coup))
    if not shoe.unshuffled and (what := suspicion(out, state.recent, shoe.cleared_at)):
        only_noted = coup.rules.remedies[Kind.UNSHUFFLED] is Remedy.NOTICE
        if not (only_noted and _flagged_in_this_shoe(state, Kind.UNSHUFFLED)):
            flag(turn, turn.coup, Kind.UNSHUFFLED, what)


def _flagged_in_this_shoe(state: State, kind: Kind) -> bool:
    return any(kind in coup.flags for coup in (*state.coups, state.coup) if coup.shoe == state.shoe.number)


def cut(turn: Turn) -> None:
    """The coup is finished and one more is dealt; but before its first card, it is itself the last."""
    coup = turn.coup
    if turn.state.shoe.last_coup is None:
        turn.emit(ev.CutShown(coup.number + 1 if coup.draws else coup.number))
