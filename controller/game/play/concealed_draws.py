"""A shoe that draws face down, then shows every card and gives its own result.

The order is checked as cards leave the shoe, and the third-card rules at the close. After lost frames a coup is
still certain if the frames that show its cards form one unbroken run: nothing can have been spliced into that.
"""

from typing import assert_never

from controller.game import events as ev
from controller.game.baccarat.judge import SHORTEST_COUP
from controller.game.cards import Side
from controller.game.coup import Draw, Status
from controller.game.inputs import (
    Burn,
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
    Trouble,
)
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.closing import abandon, close_and_decide, flag_short_shoe, signal_close
from controller.game.play.coup import Coup
from controller.game.play.flagging import flag, hold
from controller.game.play.reasons import cards_of
from controller.game.play.shoe import burn, count_in, make_room, open_coup
from controller.game.play.turn import Turn
from controller.game.rules import Close

PLACES = [(side, number) for number in (1, 2, 3) for side in Side]
FIRST = PLACES[0]
TURN: dict[tuple[Side | None, int], int] = {place: index for index, place in enumerate(PLACES)}


def heard(turn: Turn, reading: ConcealedReading) -> None:
    if turn.state.skipping and reading != Drawn(*FIRST) and not isinstance(reading, StrayKept):
        if isinstance(reading, ShoeResult):
            turn.emit(ev.Skipping(False))
        return
    match reading:
        case Drawn():
            _drawn(turn, (reading.side, reading.number))
        case Shown():
            _shown(turn, reading)
        case ShoeResult():
            _result(turn, reading)
        case Standby():
            _standby(turn)
        case ShoeError():
            _error(turn, reading)
        case StrayDrawn():
            make_room(turn)
            if turn.coup.status is Status.OPEN:
                turn.emit(ev.Strayed())
            else:
                burn(turn, Burn(None))
        case StrayShown():
            _disclosed(turn, reading)
        case StrayKept():
            _kept(turn)
        case Quit():
            abandon(turn, "The shoe was made to quit")
        case _:
            assert_never(reading)


def _index(coup: Coup, place: tuple[Side, int]) -> int | None:
    for index, draw in enumerate(coup.draws):
        if draw.place == place:
            return index
    return None


def _drawn(turn: Turn, place: tuple[Side, int]) -> None:
    coup = turn.coup
    if coup.draws:
        again = _index(coup, place) is not None
        late = any(coup.cards) and not coup.closed_at
        if (again or late) and (place == FIRST or Kind.LOST_FRAMES in coup.flags):
            abandon(turn, "A new coup began")
        elif again or late or coup.strays:
            hold(turn, coup, Kind.RESULT_MISMATCH, f"The shoe drew {_name(place)} out of turn.")
            if again:
                return
    make_room(turn)
    _add(turn, place)
    if len(turn.coup.draws) < SHORTEST_COUP and turn.state.cards_left <= 0:
        flag_short_shoe(turn)
        close_and_decide(turn)
        turn.emit(ev.Skipping())


def _add(turn: Turn, place: tuple[Side, int], drawn: bool = True) -> None:
    """Gives the coup a card at `place`, and any before it whose frames were lost."""
    if turn.coup.status is Status.NEXT:
        _open(turn, whole=drawn and place == FIRST)
    coup = turn.coup
    due = PLACES[len(coup.draws) : min(TURN[place], SHORTEST_COUP)]
    early = bool(coup.draws) and TURN[place] < TURN.get(coup.draws[-1].place, 0)
    if Kind.LOST_FRAMES in coup.flags and Kind.RESULT_MISMATCH not in coup.holds:
        if early:  # Player's third card, first heard of after Banker's
            draws = (*coup.draws[:-1], Draw(None, *place), coup.draws[-1])
            turn.emit(ev.Edited(coup.shoe, coup.number, draws, coup.holds))
            return
        for missed in due:
            turn.emit(ev.Dealt(None, *missed))
    elif due or early or not drawn:
        did = "drew" if drawn else "showed"
        hold(turn, coup, Kind.RESULT_MISMATCH, f"The shoe {did} {_name(place)} out of turn.")
    turn.emit(ev.Dealt(None, *place))


def _open(turn: Turn, whole: bool) -> None:
    state = turn.state
    joined = state.coup.wary or (state.coup.number == 1 and not state.shoe.announced)
    latest = state.latest
    after_gap = latest is not None and Kind.LOST_FRAMES in latest.flags and latest.verdict is None
    after_ruling = latest is not None and not latest.concealed  # keyed in or voided while the shoe was away
    open_coup(turn, concealed=True)
    if not whole and after_ruling:
        hold(
            turn,
            turn.coup,
            Kind.LOST_FRAMES,
            "This may be the rest of the last coup, which has been ruled on.",
        )
    elif not whole and (joined or after_gap) and Kind.LOST_FRAMES not in turn.coup.flags:
        flag(turn, turn.coup, Kind.LOST_FRAMES, "The start of this coup was not heard.")


def _shown(turn: Turn, shown: Shown) -> None:
    place = (shown.side, shown.number)
    index = _index(turn.coup, place)
    if turn.coup.torn:
        if index is not None and turn.coup.draws[index].card:
            abandon(turn, "A new coup began")
            index = None
        else:
            hold(turn, turn.coup, Kind.LOST_FRAMES, "Its cards may be from two coups.")
    if index is None:
        make_room(turn)
        _add(turn, place, drawn=False)
        index = _index(turn.coup, place)
        assert index is not None

    coup = turn.coup
    known = coup.draws[index].card
    if shown.card is None:
        if known is None:
            hold(turn, coup, Kind.UNREADABLE, f"The shoe could not read {_name(place)}.")
    elif known is None:
        turn.emit(ev.Revealed(index, shown.card))
        count_in(turn, shown.card, counts=index < len(turn.coup.layout.sides))
        if _players_third_was_missed(turn.coup):
            _add(turn, (Side.PLAYER, 3))
    elif known != shown.card:
        hold(turn, coup, Kind.RESULT_MISMATCH, f"The shoe has given two values for {_name(place)}.")


def _players_third_was_missed(coup: Coup) -> bool:
    banker_drew_fifth = len(coup.draws) == 5 and coup.draws[4].side is Side.BANKER
    return Kind.LOST_FRAMES in coup.flags and banker_drew_fifth and coup.layout.sides[4:] == (Side.PLAYER,)


def _result(turn: Turn, result: ShoeResult) -> None:
    if turn.coup.status is Status.NEXT:
        _result_alone(turn, result)
        return
    turn.emit(ev.Told(result.verdict))
    coup = turn.coup
    # After a tear, a result that differs from ours is more likely another coup's than the shoe's mistake.
    lost = Kind.LOST_FRAMES in coup.flags
    if lost and (coup.layout.owed or (coup.torn and (not coup.whole or coup.disagreement))):
        hold(turn, coup, Kind.LOST_FRAMES, "Part of the coup never arrived.", cards_of(coup))
    match coup.rules.close:
        case Close.READER | Close.RULES:
            signal_close(turn)
        case Close.TIMER if coup.layout.owed:
            signal_close(turn)


def _result_alone(turn: Turn, result: ShoeResult) -> None:
    coup = turn.coup
    if turn.state.latest and not coup.wary and Kind.LOST_FRAMES not in coup.flags:
        return  # the last coup's result, given again
    hold(turn, coup, Kind.LOST_FRAMES, "The shoe gave a result for cards that were not heard.")
    open_coup(turn, concealed=True)
    turn.emit(ev.Told(result.verdict))
    close_and_decide(turn)


def _standby(turn: Turn) -> None:
    """If only the shoe's result was lost, this stands in for it."""
    coup = turn.coup
    if coup.torn and coup.whole and not coup.holds:
        close_and_decide(turn)
        if coup.wary:
            turn.emit(ev.Dimmed())


def _error(turn: Turn, error: ShoeError) -> None:
    coup, latest = turn.coup, turn.state.latest
    if not error.raised:
        if coup.remark:
            turn.emit(ev.Remarked(""))
    elif error.trouble is Trouble.OVERDRAW and coup.status is Status.OPEN:
        turn.emit(
            ev.Overdrawn(f"Misdeal, coup {coup.number}: The shoe reports a card too many. Draw no more.")
        )
    elif error.trouble is Trouble.OVERDRAW and latest and not coup.flags:
        if Kind.OVERDRAW not in latest.flags:
            what, then = "A card was drawn after the close.", "" if latest.result else "Set that card aside."
            flag(turn, latest, Kind.OVERDRAW, what, cards_of(latest), remedy=Remedy.BURN, then=then)
    elif error.trouble is Trouble.UNREADABLE:
        hold(turn, coup, Kind.UNREADABLE, "A card left the shoe unread.")
    else:
        turn.emit(ev.Remarked(f"The shoe reports: {error.trouble}."))


def _kept(turn: Turn) -> None:
    abandon(turn, "A new coup began")
    turn.emit(ev.Carried(None))
    if turn.coup.rules.remedies[Kind.OVERDRAW] is Remedy.FREE_HAND:
        turn.emit(ev.Freed())
    open_coup(turn, concealed=True)


def _disclosed(turn: Turn, shown: StrayShown) -> None:
    if shown.card is None:
        return
    make_room(turn)
    if turn.coup.status is Status.OPEN and turn.coup.strays[-1:] != (None,):
        turn.emit(ev.Strayed())
    turn.emit(ev.Disclosed(shown.card))
    count_in(turn, shown.card, counts=False)


def _name(place: tuple[Side, int]) -> str:
    return f"{place[0].title()}'s {('first', 'second', 'third')[place[1] - 1]} card"
