"""The doubts that wait for evidence: how each arises, what answers it, and when it holds a coup.

A shoe or an antenna that names each place answers every doubt about the table's place by itself. With any other
reader only the order of the cards says whose they are, and these are what is left to go by.
"""

from itertools import product

from controller.game import events as ev
from controller.game.baccarat.judge import LONGEST_COUP, SHORTEST_COUP, judge
from controller.game.cards import Card, Run
from controller.game.doubt import Cause, Doubt
from controller.game.misdeals.catalogue import Kind
from controller.game.play.coup import Coup
from controller.game.play.flagging import hold
from controller.game.play.state import State
from controller.game.play.turn import Turn

AT_ONCE = {
    Cause.BURN: "Burned cards may have been taken for this coup's, or its own for burns, so none is shown.",
    Cause.MID_BURN: "These cards came straight after a coup in doubt. They may be burns, so none is shown.",
    Cause.MID_DEAL: "The reader came back only just before this card, so the coup may have begun unseen.",
    Cause.GAP: "Messages were lost before this card, so the coup may have begun unseen.",
    Cause.INTERRUPTED: "The last coup was broken off, with no whole burn since. These cards may be its rest.",
    Cause.BEGUN: "This coup's first cards may have been taken for the last one's.",
    Cause.KEPT: "The dealer may have kept a card from the last coup to open this one.",
}
"""Nothing that the coup's own cards do can answer these."""

ONE_OF_EACH_VALUE = [Card(f"{rank}S") for rank in "TA23456789"]
MAY_BE_BURNS = (Cause.BURN, Cause.MID_BURN)
TWICE = "Its cards are an earlier coup's. The shoe's messages may have come twice."
TAIL = "Its first cards may be the last of another coup."


def doubt_place(turn: Turn, *causes: Cause) -> None:
    """A dealer who types the cards can see the felt. But the reader may take over again before he types one."""
    for cause in causes:
        if not turn.state.doubted(cause) and (
            not turn.state.by_hand or cause in (Cause.KEPT, Cause.INTERRUPTED)
        ):
            turn.emit(ev.Doubted(cause))


def answer(turn: Turn, *causes: Cause) -> None:
    if answered := tuple(doubt.cause for doubt in turn.state.doubts if doubt.cause in causes):
        turn.emit(ev.Answered(answered))


def suspect(turn: Turn, cause: Cause) -> None:
    if not turn.coup.doubted(cause):
        turn.emit(ev.Suspected(cause))


def hold_for_place(turn: Turn) -> None:
    """Before a reader's card that does not say which place it has."""
    coup = turn.coup
    if 0 < coup.closed_at == len(coup.draws) and (coup.doubted(Cause.UNCLOSED) or coup.doubted(Cause.STALL)):
        hold(
            turn,
            coup,
            Kind.UNDERDRAW,
            "A card came long after the early close. It may be the next coup's first.",
        )
    if len(coup.draws) >= SHORTEST_COUP or any(not draw.number for draw in coup.draws[coup.carried :]):
        return
    for doubt in coup.doubts:
        if doubt.cause in AT_ONCE and not doubt.kind:
            if doubt.cause in MAY_BE_BURNS:
                turn.emit(ev.Veiled())
            hold(turn, turn.coup, Kind.LOST_FRAMES, AT_ONCE[doubt.cause], cause=doubt.cause)


def close_between_coups(turn: Turn) -> None:
    """It may be the last one again. Or it ends a coup that was taken for burns, or had only its kept card."""
    state = turn.state
    if state.coup.carried:
        doubt_place(turn, Cause.KEPT)
        turn.emit(ev.Dimmed())
    elif state.shoe.burned and state.burns_unmarked:
        doubt_place(turn, Cause.BURN)
    if state.current and state.doubted(Cause.BEGUN):
        turn.emit(ev.Dimmed())


def weigh(turn: Turn) -> None:
    """At the close, each quiet doubt is answered by the coup's own cards, or becomes a hold."""
    for doubt in turn.coup.doubts:
        if not doubt.kind and (why := _unanswered(turn.state, doubt)):
            hold(turn, turn.coup, Kind.LOST_FRAMES, why, cause=doubt.cause)


def _unanswered(state: State, doubt: Doubt) -> str:
    coup = state.coup
    placed = all(draw.number for draw in coup.draws[:SHORTEST_COUP])
    match doubt.cause:
        case Cause.TAIL | Cause.SHORT if not placed and coup.doubted(Cause.STALL):
            return TAIL  # with no stall, the pace of the first four has answered it
        case Cause.ENDED if not placed and (not doubt.heard or _may_go_on_from(coup, doubt.heard)):
            return "These cards may be the rest of the last coup, which was ended before it was over."
        case Cause.KEYED if coup.whole and doubt.heard[-len(coup.draws) :] == tuple(coup.cards):
            return "These cards were keyed in for the last coup. It may be that coup again."
        case Cause.GAP if _came_before(state):
            return TWICE
        case Cause.ECHO if not coup.doubted(Cause.GAP) and _came_before(state):
            return TWICE  # the gap stayed behind, with the last coup or the last shoe
    return ""


def _may_go_on_from(coup: Coup, heard: tuple[Card | None, ...]) -> bool:
    """With what was heard before them, its cards could make one whole coup too."""
    # If more than a coup was heard, where the last one began is not known.
    for start in [heard] if len(heard) <= SHORTEST_COUP else [heard[-1:], heard[-2:]]:
        cards = [*start, *coup.cards]
        if len(coup.draws) == SHORTEST_COUP and len(cards) == LONGEST_COUP + 1:
            cards.pop()  # an overdraw would make even three cards pass for a coup
        if coup.whole and len(cards) <= LONGEST_COUP:
            for guess in product(*([card] if card else ONE_OF_EACH_VALUE for card in cards)):
                layout = judge(coup.rules.tableau, guess)
                if layout.complete and len(layout.sides) == len(cards):
                    return True
    return False


def _came_before(state: State) -> bool:
    coup = state.coup
    in_a_recent_shoe = Run.of(coup.cards) in " ".join(state.recent)
    return coup.whole and (in_a_recent_shoe or any(earlier.cards == coup.cards for earlier in state.coups))


def after_ending(turn: Turn, coup: Coup, signalled: bool) -> None:
    """What a coup that has just closed leaves uncertain about the next. `signalled`: its own close ended it."""
    if coup.concealed:
        ended_well = signalled and coup.whole and not coup.awaits_verdict
        if coup.doubted(Cause.GAP) and not ended_well:
            doubt_place(turn, Cause.TAIL if coup.draws else Cause.SHORT)
        if coup.doubted(Cause.GAP):
            doubt_place(turn, Cause.ECHO)
        return
    may_be_short = bool(coup.draws) and (not coup.whole or coup.layout_in_doubt)
    surplus_may_be_the_next = coup.surplus > 0 and (bool(coup.holds) or not signalled)
    dealt = _surely_dealt(coup)
    late = bool(coup.doubts) and any(map(coup.doubted, (Cause.UNCLOSED, Cause.GAP, Cause.STALL)))
    if surplus_may_be_the_next:
        doubt_place(turn, Cause.TAIL)
        _dealer_may_go_on(turn, () if late or (coup.surplus > 1 and not signalled) else dealt)
    elif may_be_short and not signalled:
        doubt_place(turn, Cause.TAIL)
        _dealer_may_go_on(turn, dealt)
    elif may_be_short:
        doubt_place(turn, Cause.SHORT)
        if Kind.LOST_FRAMES in coup.holds:  # its last card may have been a coup's first
            _dealer_may_go_on(turn, ())
        elif len(dealt) < SHORTEST_COUP:
            _dealer_may_go_on(turn, () if len(dealt) + SHORTEST_COUP <= LONGEST_COUP else dealt)

    if late and coup.holds and _may_have_begun_another(coup):
        doubt_place(turn, Cause.BEGUN)
    if coup.carried and len(dealt) == 1 and not signalled:
        doubt_place(turn, Cause.KEPT)  # it may be in his hand still
    may_have_been_a_burn = coup.veiled or coup.layout_in_doubt or coup.doubted(Cause.NOISE)
    if turn.state.burns_unmarked and may_have_been_a_burn and not signalled:
        doubt_place(turn, Cause.MID_BURN)
    if turn.state.burns_between_coups and (may_be_short or surplus_may_be_the_next):
        doubt_place(turn, Cause.MID_BURN)


def _may_have_begun_another(coup: Coup) -> bool:
    """So few cards came after it seemed over that, if they began a coup, its rest could pass for a whole one."""
    counts = (coup.surplus, len(coup.draws) - coup.closed_at if coup.closed_at else 0)
    return any(0 < count <= LONGEST_COUP - SHORTEST_COUP for count in counts)


def _surely_dealt(coup: Coup) -> tuple[Card | None, ...]:
    """Its cards, less any that may have been noise or a second scan."""
    twins = {doubt.card for doubt in coup.doubts if doubt.cause is Cause.TWIN}
    noisy = coup.doubted(Cause.NOISE)
    return tuple(card for index, card in enumerate(coup.cards) if index not in twins and (card or not noisy))


def _dealer_may_go_on(turn: Turn, heard: tuple[Card | None, ...]) -> None:
    """With `heard`, cards that cannot be their rest will answer that. Without, only silence will."""
    if not turn.state.by_hand:
        turn.emit(ev.Doubted(Cause.ENDED, heard))
