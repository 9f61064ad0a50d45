"""The life of a shoe: its start, the count of cards out, the cut card and its end."""

from controller.game import events as ev
from controller.game.cards import UNSEEN, Card
from controller.game.coup import Status
from controller.game.doubt import Cause
from controller.game.inputs import Salvaged
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.unshuffled import suspicion
from controller.game.play.closing import abandon
from controller.game.play.doubts import doubt_place
from controller.game.play.flagging import flag, hold
from controller.game.play.reasons import cards_of
from controller.game.play.state import State
from controller.game.play.turn import Turn

CARRIED_HOLDS = 32  # older holds stay in the journal and can be ruled on, but leave the lamp
MOST_COUPS = 250  # twice what eight decks can deal: only a faulty reader gets there
STAKES_IN_DOUBT = "The stakes may belong to a coup that was never heard."


def new_shoe(turn: Turn, why: str = "The shoe restarted", restart: bool = False) -> None:
    """A shoe is announced, by the reader or by a person."""
    abandon(turn, why)
    state = turn.state
    if restart and state.coup.bets and state.doubted(Cause.UNHEARD):
        what = "The shoe restarted after an outage."
        hold(turn, state.coup, Kind.LOST_FRAMES, what, STAKES_IN_DOUBT, cause=Cause.STAKES)
    used = state.cards_out > 0 or state.coup.number > 1
    if restart and used and not state.rules.restart_opens_shoe and state.shoe.last_coup is None:
        turn.emit(ev.Restarted())
        return
    if state.coup.carried:  # it may be no more than the reader starting again
        doubt_place(turn, Cause.KEPT)
    if used:
        _open_shoe(turn)
    turn.emit(ev.ShoeAnnounced())
    burn_broken_off = state.shoe.burn_owed and state.shoe.burned
    if burn_broken_off or (state.burns_between_coups and state.doubted(Cause.INTERRUPTED)):
        doubt_place(turn, Cause.BURN)
    expect_burn(turn)


def expect_burn(turn: Turn) -> None:
    """By the rules and the source now in force: how many of the next cards are burns that will not say so."""
    state = turn.state
    if state.coup.status is Status.NEXT and (owed := _burns_owed(state)) != state.shoe.burn_owed:
        turn.emit(ev.BurnOwed(owed))


def _burns_owed(state: State) -> int:
    shoe, first_coup = state.shoe, state.coup.number == 1
    due = state.rules.burn_each_coup if first_coup and not shoe.announced else state.burn_due
    if first_coup and not state.cards_out:
        if not state.burns_unmarked:
            return 0
        return 1 if due is None else due  # the first card will say how many more
    if not state.burns_unmarked:
        return shoe.burn_owed  # a ruling or a remedy asked for these
    return max(shoe.burn_owed, (due or 0) - shoe.burned)


def change_shoe(turn: Turn, why: str) -> None:
    """A person announces a shoe, and the reader does not know."""
    unfinished = turn.coup.awaits_verdict or turn.state.doubted(Cause.REST)
    new_shoe(turn, why)
    if unfinished:
        doubt_place(turn, Cause.REST)
    if turn.state.doubted(Cause.STALL) and turn.state.burns_unmarked:  # its burn may have been read first
        doubt_place(turn, Cause.BURN)


def _open_shoe(turn: Turn) -> None:
    """Recovery starts at this entry, so whatever outlives a shoe is in it."""
    state = turn.state
    turn.emit(
        ev.ShoeOpened(
            shoe=state.shoe.number + 1,
            table=state.table,
            rules=state.rules,
            connected=state.connected,
            dealer=state.dealer,
            pack=state.next_pack or ("" if state.pack_used else state.pack),
            bets=state.coup.bets,
            waiting=tuple(coup.kept() for coup in state.waiting[-CARRIED_HOLDS:]),
            previous=state.shoe.out.replace(UNSEEN, ""),
            buzzing=state.buzzing,
        )
    )
    if state.by_hand:
        turn.emit(ev.Handed(True, state.no_reader))
    for doubt in state.doubts:
        if doubt.cause is not Cause.GAP:  # its notice stays behind, and TAIL does the rest
            turn.emit(ev.Doubted(doubt.cause, doubt.heard))
    may_have_been_dealt = state.coup.carried or (state.shoe.burned and state.doubted(Cause.BURN))
    if may_have_been_dealt and state.coup.bets:
        what = "The stakes were placed on a coup that may have begun in the last shoe."
        hold(turn, turn.coup, Kind.LOST_FRAMES, what, cause=Cause.STAKES)
    for doubt in state.coup.doubts:
        if doubt.kind:
            what = STAKES_IN_DOUBT if doubt.cause is Cause.STAKES else "Nobody has ruled on that yet."
            hold(
                turn,
                turn.coup,
                doubt.kind,
                "The table was held before the shoe was changed.",
                what,
                cause=doubt.cause,
            )


def open_after_salvage(turn: Turn, salvaged: Salvaged) -> None:
    """A coup that was open is not voided: its result may have been shown, and lost with the journal's end."""
    waiting = tuple(coup.kept() for coup in turn.state.waiting[-CARRIED_HOLDS:])
    turn.emit(ev.ShoeOpened(salvaged.shoe, salvaged.table, salvaged.rules, waiting=waiting))
    expect_burn(turn)


def make_room(turn: Turn) -> None:
    """Before a card is counted: once every card is out, the next must be from a shoe that nobody announced."""
    if turn.coup.status is Status.OPEN:
        if turn.state.cards_left > -2:  # let a surplus card be judged first
            return
        abandon(turn, "The cards ran out")
    elif turn.state.cards_left > 0 and turn.coup.number <= MOST_COUPS:
        return
    if turn.coup.carried:
        doubt_place(turn, Cause.KEPT)
    elif turn.state.shoe.burn_owed or turn.state.burns_unmarked:
        doubt_place(turn, Cause.BURN)
    _open_shoe(turn)


def note_tag(turn: Turn, tag: str, index: int | None = None) -> None:
    if tag in turn.state.shoe.tags:
        if any((doubt.cause, doubt.card) == (Cause.COPY, index) for doubt in turn.coup.doubts):
            return  # one card has one record
        what = "That very card has been out of this shoe already."
        flag(turn, turn.coup, Kind.IMPOSSIBLE_CARD, what, cards_of(turn.coup), cause=Cause.TAG, card=index)
    elif tag:
        turn.emit(ev.Tagged(tag))


def count_in(turn: Turn, card: Card, index: int | None = None) -> None:
    """Checks a card just seen against the others out of this shoe. `index` is its draw, if it is one."""
    state = turn.state
    coup, shoe = state.coup, state.shoe
    out, decks = state.all_out, shoe.decks
    if out.count(card) > decks:
        counts = index is not None and index < len(coup.layout.sides)
        named = card if counts and not coup.secret else "copy of a card"
        holds = "one deck holds" if decks == 1 else f"{decks} decks hold"
        flag(
            turn,
            coup,
            Kind.IMPOSSIBLE_CARD,
            f"One more {named} is out than {holds}.",
            cards_of(coup),
            cause=Cause.COPY,
            card=index,
        )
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
