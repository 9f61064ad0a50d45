"""A shoe that names each place and gives its own result. Most draw face down, and then show every card.

The order is checked as cards leave the shoe, and the third-card rules once the values are known.
After lost frames
a coup is still certain if the frames that show its cards form one unbroken run: nothing can be spliced into that.
"""

from typing import assert_never

from controller.game import events as ev
from controller.game.baccarat.judge import SHORTEST_COUP
from controller.game.cards import Card, Side
from controller.game.coup import PLACES, TURN, Draw, Place, Source, Status
from controller.game.doubt import Cause
from controller.game.inputs import (
    ConcealedReading,
    Drawn,
    Quit,
    ShoeError,
    ShoeResult,
    Shown,
    Standby,
    StrayDrawn,
    StrayKept,
    StrayShown,
)
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.checks import disagreement
from controller.game.play import strays
from controller.game.play.checking import check_cards
from controller.game.play.closing import abandon, close_and_decide, flag_short_shoe, interrupt, signal_close
from controller.game.play.coup import Coup
from controller.game.play.doubts import answer, doubt_place, suspect
from controller.game.play.flagging import flag, hold
from controller.game.play.gaps import doubt_stakes
from controller.game.play.opening import open_coup
from controller.game.play.reasons import cards_of
from controller.game.play.shoe import count_in, make_room
from controller.game.play.turn import Turn
from controller.game.rules import Close

FIRST = PLACES[0]
TWO_COUPS = "Its cards may be from two coups."


def heard(turn: Turn, reading: ConcealedReading) -> None:
    if turn.state.doubts and _is_the_rest(turn, reading):
        return
    match reading:
        case Drawn():
            _drawn(turn, (reading.side, reading.number), reading.card)
        case Shown():
            _shown(turn, reading)
        case ShoeResult():
            _result(turn, reading)
        case Standby():
            _standby(turn)
        case Quit():
            if turn.coup.awaits_verdict:
                interrupt(turn, "The shoe was made to quit")
        case ShoeError():
            strays.shoe_error(turn, reading)
        case StrayDrawn():
            strays.stray_drawn(turn)
        case StrayShown():
            strays.disclosed(turn, reading)
        case StrayKept():
            strays.kept(turn, reading.card)
        case _:
            assert_never(reading)


def _is_the_rest(turn: Turn, reading: ConcealedReading) -> bool:
    """Of a coup that was ended before the shoe had finished with it. If that was keyed in, the two must agree."""
    begins = isinstance(reading, StrayKept) or (
        isinstance(reading, Drawn) and (reading.side, reading.number) == FIRST
    )
    may_be_a_burn = isinstance(reading, StrayDrawn | StrayShown)
    if begins or may_be_a_burn or not turn.state.doubted(Cause.REST):
        return False
    latest = turn.state.latest
    if latest and (what := _contradiction(reading, latest)):
        answer(turn, Cause.REST)
        doubt_place(turn, Cause.GAP)
        hold(turn, turn.coup, Kind.LOST_FRAMES, what, cause=Cause.KEYED)
        return False
    if isinstance(reading, ShoeResult | Quit):
        answer(turn, Cause.REST, Cause.KEYED)
        if turn.state.doubted(Cause.UNHEARD):  # that may have been the next coup, with its first frame lost
            doubt_stakes(turn)
    elif isinstance(reading, Drawn) and latest and latest.result:
        turn.emit(ev.Dimmed())  # if frames were lost, the card is the next coup's
    return True


def _contradiction(reading: ConcealedReading, ended: Coup) -> str:
    if isinstance(reading, Drawn) and ended.index_of((reading.side, reading.number)) is not None:
        return f"The shoe has drawn for a place that coup {ended.number} had filled, so another has begun unheard."
    if not (keyed := ended.result if ended.source is Source.KEY_IN else None):
        return ""
    if isinstance(reading, Drawn | Shown) and reading.card:
        cards = keyed.player if reading.side is Side.PLAYER else keyed.banker
        differs = cards[reading.number - 1 : reading.number] != (reading.card,)
    else:
        differs = isinstance(reading, ShoeResult) and bool(disagreement(reading.verdict, keyed))
    return (
        differs
        * f"The shoe tells of other cards than were keyed in for coup {ended.number}. Check that coup too."
    )


def _drawn(turn: Turn, place: Place, card: Card | None) -> None:
    coup = turn.coup
    if coup.draws:
        again = coup.index_of(place) is not None
        late = not card and coup.shows_last and any(coup.cards) and not coup.closed_at
        if (again or late) and (place == FIRST or coup.doubted(Cause.GAP)):
            abandon(turn, "A new coup began")
        elif again or late or coup.strays:
            hold(turn, coup, Kind.RESULT_MISMATCH, f"The shoe drew {_name(place)} out of turn.")
            if again:
                return
        elif coup.open_draws and coup.doubted(Cause.SPLICE):
            hold(turn, coup, Kind.LOST_FRAMES, TWO_COUPS)
    make_room(turn)
    _add(turn, place, card)
    if turn.coup.open_draws:
        _judge_draw(turn, place, card)
    owed = turn.coup.layout.owed if turn.coup.open_draws else len(turn.coup.draws) < SHORTEST_COUP
    if owed and turn.state.cards_left <= 0:
        flag_short_shoe(turn)
        close_and_decide(turn)
        doubt_place(turn, Cause.REST)


def _judge_draw(turn: Turn, place: Place, card: Card | None) -> None:
    if card:
        check_cards(turn, turn.coup)
        count_in(turn, card, turn.coup.index_of(place))
    elif turn.coup.index_of(place) in turn.coup.unread:
        _unread(turn, place)


def _unread(turn: Turn, place: Place) -> None:
    if Kind.UNREADABLE not in turn.coup.holds:
        hold(turn, turn.coup, Kind.UNREADABLE, f"The shoe could not read {_name(place)}.", cause=Cause.UNREAD)


def _add(turn: Turn, place: Place, card: Card | None = None, drawn: bool = True) -> None:
    """Gives the coup a card at `place`, and any before it whose frames were lost."""
    if turn.coup.status is Status.NEXT:
        _open(turn, whole=drawn and place == FIRST)
    coup = turn.coup
    due = PLACES[len(coup.draws) : min(TURN[place], SHORTEST_COUP)]
    early = bool(coup.draws) and TURN[place] < TURN.get(coup.draws[-1].place, 0)
    if coup.doubted(Cause.GAP) and Kind.RESULT_MISMATCH not in coup.holds:
        if early:  # Player's third card, first heard of after Banker's
            draws = (*coup.draws[:-1], Draw(card, *place), coup.draws[-1])
            turn.emit(ev.Edited(coup.shoe, coup.number, draws, coup.holds))
            return
        for missed in due:
            turn.emit(ev.Dealt(None, *missed))
    elif due or early or not drawn:
        did = "drew" if drawn else "showed"
        hold(turn, coup, Kind.RESULT_MISMATCH, f"The shoe {did} {_name(place)} out of turn.")
    turn.emit(ev.Dealt(card, *place))


def _open(turn: Turn, whole: bool) -> None:
    state = turn.state
    joined = state.doubted(Cause.TAIL) or (state.coup.number == 1 and not state.shoe.announced)
    after_ruling = state.latest is not None and not state.latest.concealed  # ended while the shoe was away
    open_coup(turn, concealed=True)
    if whole or not (joined or after_ruling):
        return
    suspect(turn, Cause.GAP)
    suspect(turn, Cause.KEPT)
    if after_ruling:
        hold(
            turn,
            turn.coup,
            Kind.LOST_FRAMES,
            "This may be the rest of the last coup, which has been ruled on.",
        )
    elif turn.coup.bets:
        what = "The start of this coup was not heard, so the stakes may have come after its first card."
        hold(turn, turn.coup, Kind.LOST_FRAMES, what, cause=Cause.STAKES)
    elif Kind.LOST_FRAMES not in turn.coup.flags:
        flag(turn, turn.coup, Kind.LOST_FRAMES, "The start of this coup was not heard.")


def _shown(turn: Turn, shown: Shown) -> None:
    place = (shown.side, shown.number)
    index = turn.coup.index_of(place)
    if turn.coup.doubted(Cause.SPLICE):
        if index is not None and turn.coup.draws[index].card:
            abandon(turn, "A new coup began")
            index = None
        else:
            hold(turn, turn.coup, Kind.LOST_FRAMES, TWO_COUPS)
    if index is None:
        make_room(turn)
        _add(turn, place, drawn=False)
        index = turn.coup.index_of(place)
        assert index is not None

    coup = turn.coup
    known = coup.draws[index].card
    if shown.card is None:
        if known is None:
            _unread(turn, place)
    elif known is None:
        turn.emit(ev.Revealed(index, shown.card))
        count_in(turn, shown.card, index)
        if _players_third_was_missed(turn.coup):
            _add(turn, (Side.PLAYER, 3))
    elif known != shown.card:
        hold(turn, coup, Kind.RESULT_MISMATCH, f"The shoe has given two values for {_name(place)}.")


def _players_third_was_missed(coup: Coup) -> bool:
    banker_drew_fifth = len(coup.draws) == 5 and coup.draws[4].side is Side.BANKER
    return coup.doubted(Cause.GAP) and banker_drew_fifth and coup.layout.sides[4:] == (Side.PLAYER,)


def _result(turn: Turn, result: ShoeResult) -> None:
    if turn.coup.status is Status.NEXT:
        _result_alone(turn, result)
        return
    turn.emit(ev.Told(result.verdict))
    coup = turn.coup
    # After a tear, a result that differs from ours is more likely another coup's than the shoe's mistake.
    lost, torn = coup.doubted(Cause.GAP), coup.doubted(Cause.SPLICE)
    if lost and (coup.layout.owed or (torn and (not coup.whole or coup.disagreement))):
        hold(turn, coup, Kind.LOST_FRAMES, "Part of the coup never arrived.", cards_of(coup))
    match coup.rules.close:
        case Close.READER | Close.RULES:
            signal_close(turn)
        case Close.TIMER if coup.layout.owed:
            signal_close(turn)


def _result_alone(turn: Turn, result: ShoeResult) -> None:
    if turn.state.latest and not (turn.state.doubted(Cause.TAIL) or turn.state.doubted(Cause.GAP)):
        return  # the last coup's result, given again
    make_room(turn)
    hold(turn, turn.coup, Kind.LOST_FRAMES, "The shoe gave a result for cards that were not heard.")
    open_coup(turn, concealed=True)
    turn.emit(ev.Told(result.verdict))
    close_and_decide(turn)


def _standby(turn: Turn) -> None:
    """If only the shoe's result was lost, this stands in for it."""
    coup = turn.coup
    if coup.doubted(Cause.SPLICE) and coup.whole and not coup.holds:
        close_and_decide(turn)


def _name(place: Place) -> str:
    return f"{place[0].title()}'s {('first', 'second', 'third')[place[1] - 1]} card"
