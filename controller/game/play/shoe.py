"""The life of a shoe: its start, the count of cards out, the cut card and its end."""

from controller.game import events as ev
from controller.game.cards import UNSEEN, Card
from controller.game.coup import Betting, Status
from controller.game.inputs import Salvaged
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.finding import Cause, Details, Finding
from controller.game.misdeals.unshuffled import suspicion
from controller.game.past import PastCoup
from controller.game.play.breaks import heed, lose
from controller.game.play.closing import NOT_USED, break_off, end_held_coup
from controller.game.play.flagging import flag, hold, record
from controller.game.play.state import State
from controller.game.play.turn import Turn
from controller.game.trust import Signal
from controller.game.values import fields_of, replace

CARRIED_HOLDS = 32  # older holds stay in the journal and can be ruled on, but leave the lamp
MOST_COUPS = 250  # twice what eight decks can deal: only a faulty reader gets there


def new_shoe(turn: Turn, cause: Cause, alarm: Finding | None = None) -> None:
    """A shoe is announced, by the reader or by a person. `alarm` is the last shoe's, if it is to stay up."""
    break_off(turn, cause)
    state, restart = turn.state, cause is Cause.SHOE_RESTART
    may_hide_a_coup = restart or state.coup.betting is Betting.CLOSED  # a restart begins the numbers again
    if state.coup.carried or (may_hide_a_coup and state.coup.bets):
        lose(turn, cause)
    if state.coup.carried:
        turn.emit(ev.Remarked(NOT_USED))
    used = state.cards_out > 0 or state.coup.number > 1
    if restart and used and not state.rules.restart_opens_shoe and state.shoe.last_coup is None:
        turn.emit(ev.Restarted())
        return
    if used:
        just_told = [event for event in turn.events if type(event) is ev.Remarked]
        _open_shoe(turn, alarm)
        for remark in just_told:  # the dealer has yet to read it
            turn.emit(remark)
    turn.emit(ev.ShoeAnnounced())
    expect_opening_burn(turn)


def expect_opening_burn(turn: Turn) -> None:
    """One false press of the new-shoe button would put a count of its cards out, so a person says when it ends."""
    if turn.state.burns_unmarked and turn.state.rules.burn != 0:
        heed(turn, Signal.UNMARKED_BURN, Cause.OPENING_BURN)
    else:
        expect_burn(turn)


def expect_burn(turn: Turn) -> None:
    """By the rules and the source now in force: how many of the next cards are burns that will not say so."""
    state = turn.state
    if state.burns_between_coups and state.coup.status is Status.NEXT and not state.coup.carried:
        due = state.burn_due if state.shoe.burned else None  # before coup 1, that counts the opening burn too
        owed = (due or state.rules.burn_each_coup) - state.shoe.burned
        if owed > state.shoe.burn_owed:
            turn.emit(ev.BurnOwed(owed))


def _open_shoe(turn: Turn, alarm: Finding | None) -> None:
    """Recovery starts at this entry, so whatever outlives a shoe is in it."""
    state = turn.state
    opened = ev.ShoeOpened(
        state.shoe.number + 1,
        pack=state.next_pack or ("" if state.pack_used else state.pack),
        bets=state.coup.bets,
        waiting=_carried_holds(state),
        previous=state.shoe.out.replace(UNSEEN, ""),
        alarm=alarm,
        round=state.coup.round if state.coup.bets else "",
        **fields_of(ev.Lasting, state),
    )
    turn.emit(opened)
    for finding in state.coup.holding:
        record(turn, turn.coup, replace(finding, coup=1))


def _carried_holds(state: State) -> tuple[PastCoup, ...]:
    return tuple(coup.as_past() for coup in state.waiting[-CARRIED_HOLDS:])


def open_after_salvage(turn: Turn, salvaged: Salvaged) -> None:
    """An open coup, or stakes, wait for a supervisor. But if entries are lost, that coup may have been paid."""
    coup = turn.coup
    if salvaged.shoe_is_whole and (coup.begun or coup.bets):
        hold(turn, coup, Kind.LOST_FRAMES, Cause.RESTART)
        end_held_coup(turn, Cause.RESTART)
    dealer, waiting = turn.state.dealer if salvaged.shoe_is_whole else "", _carried_holds(turn.state)
    opened = ev.ShoeOpened(salvaged.shoe, table=salvaged.table, rules=salvaged.rules, mint=salvaged.mint)
    turn.emit(replace(opened, dealer=dealer, waiting=waiting))
    lose(turn, Cause.RESTART)


def make_room(turn: Turn) -> None:
    """Before a card is counted: once every card is out, the next must be from a shoe that nobody announced."""
    if turn.coup.status is Status.OPEN:
        if turn.state.cards_left > -2:  # let a surplus card be judged first
            return
        break_off(turn, Cause.NEW_SHOE)
    elif turn.state.cards_left > 0 and turn.coup.number <= MOST_COUPS:
        return
    if turn.coup.carried:
        lose(turn, Cause.KEPT_CARD)
    _open_shoe(turn, alarm=None)
    expect_opening_burn(turn)


def note_tag(turn: Turn, tag: str, index: int | None = None) -> None:
    if tag in turn.state.shoe.tags:
        counted = any((each.cause, each.draw) == (Cause.COPY, index) for each in turn.coup.holding)
        if not counted:  # one card has one record
            flag(turn, turn.coup, Kind.IMPOSSIBLE_CARD, Cause.TAG, draw=index)
    elif tag:
        turn.emit(ev.Tagged(tag))


def count_in(turn: Turn, card: Card, index: int | None = None) -> None:
    """Checks a card just seen against the others out of this shoe. `index` is its draw, if it is one."""
    state = turn.state
    coup, shoe, out = state.coup, state.shoe, state.all_out
    if out.count(card) > shoe.decks:
        facts: Details = {"cards": shoe.decks * 52}
        if index is not None and index < len(coup.layout.sides):  # or it is a burn, or surplus
            facts["card"] = card
        flag(turn, coup, Kind.IMPOSSIBLE_CARD, Cause.COPY, facts, draw=index)
    if not shoe.unshuffled and (cause := suspicion(out, state.recent, shoe.cleared_at)):
        only_noted = coup.rules.remedies[Kind.UNSHUFFLED] is Remedy.NOTICE
        if not (only_noted and _flagged_in_this_shoe(state, Kind.UNSHUFFLED)):
            flag(turn, turn.coup, Kind.UNSHUFFLED, cause)


def _flagged_in_this_shoe(state: State, kind: Kind) -> bool:
    return any(kind in coup.flags for coup in (*state.coups, state.coup) if coup.shoe == state.shoe.number)


def cut(turn: Turn) -> None:
    """The coup is finished and one more is dealt; but before its first card, it is itself the last."""
    coup = turn.coup
    if turn.state.shoe.last_coup is None:
        turn.emit(ev.CutShown(coup.number + 1 if coup.draws or coup.begun else coup.number))
