"""Dealing by hand. The table guesses nothing: the dealer types each card of a coup, and marks each burn."""

from controller.game import events as ev
from controller.game.cards import CALLS, Side, parse_card
from controller.game.coup import Draw, Status
from controller.game.inputs import Burn, CardRead
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Cause
from controller.game.play.breaks import heed, lose
from controller.game.play.burns import burn
from controller.game.play.checking import check_cards
from controller.game.play.clearing import expect_first_card, table_clear
from controller.game.play.closing import close
from controller.game.play.flagging import hold
from controller.game.play.open_draws import deal
from controller.game.play.shoe import cut, expect_burn, expect_opening_burn, make_room, new_shoe
from controller.game.play.turn import Refused, Turn
from controller.game.trust import Signal

UNDO = "UNDO"
WORDS = ("END", "END:P", "END:B", "END:T", "CUT", "SHOE", "CLEAR", UNDO)
_LABELS = {"P": Side.PLAYER, "B": Side.BANKER}


def tidy_word(text: str) -> str | None:
    """The word that a person means by "10h", "p:Q♣" or "end"."""
    word = text.strip().upper()
    if word in WORDS:
        return word
    label, colon, face = word.rpartition(":")
    card = "?" if face == "?" else parse_card(face)
    known = label in (*_LABELS, "BURN", "P1", "P2", "P3", "B1", "B2", "B3") if colon else True
    return f"{label}{colon}{card}" if card and known else None


def typed(turn: Turn, word: str) -> None:
    if not turn.state.by_hand:
        coup = turn.coup
        raise Refused(
            "The cards come from the reader, so nothing was dealt. To deal by hand, a supervisor rules "
            f"`by-hand {coup.shoe} {coup.number}`."
        )
    label, _, face = word.rpartition(":")
    match word:
        case "CUT":
            cut(turn)
        case "SHOE":
            new_shoe(turn, Cause.NEW_SHOE, turn.state.shoe.unshuffled)
        case "CLEAR":
            table_clear(turn)
        case "UNDO":
            _take_back(turn)
        case _ if word.startswith("END"):
            close(turn, CALLS.get(face))
        case _ if label == "BURN":
            _burn(turn, Burn(parse_card(face)))
        case _:
            _card(turn, CardRead(parse_card(face), _LABELS.get(label[:1])))


def _card(turn: Turn, read: CardRead) -> None:
    make_room(turn)
    overdrawn_before = Kind.OVERDRAW in turn.coup.flags
    deal(turn, read)
    if overdrawn_before and turn.coup.surplus:
        hold(turn, turn.coup, Kind.OVERDRAW, Cause.SURPLUS_AGAIN)


def _burn(turn: Turn, burned: Burn) -> None:
    """A dealer who is told to burn the surplus card may type that. The card is counted already."""
    state = turn.state
    coup = state.coup if state.coup.draws else state.latest
    if coup and coup.surplus == 1 and coup.cards[-1] == burned.card and coup.alert and not state.shoe.burned:
        turn.emit(ev.SetAside(coup.shoe, coup.number))
    else:
        burn(turn, burned)


def _take_back(turn: Turn) -> None:
    """Back to the last close, one card at a time. Stakes stay locked, and what a card caused stays on record."""
    state, coup = turn.state, turn.coup
    if coup.typed:
        turn.emit(ev.TakenBack(coup.shoe, coup.number, coup.dealer or state.dealer))
    elif state.shoe.burns_typed and not coup.draws:
        turn.emit(ev.Unburned())
    else:
        raise Refused(
            "Only a card that was typed since the last close can be taken back. Call the supervisor."
        )


def take_over(turn: Turn, no_reader: bool = False) -> None:
    """The cards that the reader has given stand, as far as their values are known. The dealer types the rest."""
    if not (turn.state.connected or no_reader) or (turn.coup.bets and not turn.coup.begun):
        lose(turn, Cause.OUTAGE)  # a reader that has fallen silent may have missed the stakes' coup
    if turn.coup.verdict:
        check_cards(turn, turn.coup)
    coup = turn.coup
    draws = coup.draws
    if any(draw.number for draw in draws):
        known = coup.cards.index(None) if None in coup.cards else len(draws)
        draws = tuple(map(Draw, coup.cards[:known]))
    lifted = () if coup.held_for(Cause.UNPLACED) else coup.breaks  # the dealer sees what the table could not
    if lifted or draws != coup.draws:
        turn.emit(ev.Edited(coup.shoe, coup.number, draws, coup.holds, lifted))
    turn.emit(ev.Handed(True, no_reader, to_type=len(coup.draws) if draws != coup.draws else 0))
    turn.signal(Signal.BY_HAND)


def forget_kept_card(turn: Turn) -> None:
    """The table cannot see whether the dealer still has it. If he deals it, he types it like any other card."""
    coup = turn.coup
    if coup.carried and coup.draws and coup.status is Status.NEXT:
        turn.emit(ev.Forgotten())
        turn.emit(ev.Remarked("When you deal the kept card, type it again."))


def hand_back(turn: Turn) -> None:
    turn.emit(ev.Handed(False))
    heed(turn, Signal.BY_READER, Cause.HANDED_BACK)
    if not turn.state.connected or turn.coup.begun or turn.coup.carried:
        lose(turn, Cause.HANDED_BACK)
    expect_first_card(turn)
    if turn.coup.number == 1 and turn.state.following:
        expect_opening_burn(turn)
    else:
        expect_burn(turn)
