"""Cards that a dealer types. They go the same way as a reader's."""

from controller.game import events as ev
from controller.game.cards import Side, parse_card
from controller.game.coup import Draw, Status
from controller.game.doubt import Cause
from controller.game.inputs import Burn, CardRead
from controller.game.misdeals.catalogue import Kind
from controller.game.play.burns import burn
from controller.game.play.checking import check_cards
from controller.game.play.closing import signal_close
from controller.game.play.doubts import AT_ONCE, answer, close_between_coups, doubt_place
from controller.game.play.flagging import hold
from controller.game.play.gaps import doubt_stakes
from controller.game.play.open_draws import card_read
from controller.game.play.reasons import cards_and_rule
from controller.game.play.shoe import cut, expect_burn, new_shoe
from controller.game.play.turn import Refused, Turn

UNDO = "UNDO"
WORDS = ("END", "CUT", "SHOE", UNDO)
_LABELS = {"P": Side.PLAYER, "B": Side.BANKER}


def tidy_word(text: str) -> str | None:
    """The word that a person means by "10h", "p:Q♣" or "end"."""
    label, colon, face = text.strip().upper().rpartition(":")
    if not colon and face in WORDS:
        return face
    card = "?" if face == "?" else parse_card(face)
    known = label in (*_LABELS, "BURN", "P1", "P2", "P3", "B1", "B2", "B3") if colon else True
    return f"{label}{colon}{card}" if card and known else None


def typed(turn: Turn, word: str) -> None:
    if not turn.state.by_hand:
        coup = turn.coup
        raise Refused(
            "The table is following its reader, so nothing was dealt. To deal by hand, a supervisor rules "
            f"`by-hand {coup.shoe} {coup.number}`."
        )
    label, _, face = word.rpartition(":")
    match word:
        case "END":
            if turn.coup.status is Status.OPEN and turn.coup.draws:
                signal_close(turn)
            elif turn.coup.status is Status.NEXT:
                close_between_coups(turn)
        case "CUT":
            cut(turn)
        case "SHOE":
            new_shoe(turn, "The shoe was changed")
        case "UNDO":
            _take_back(turn)
        case _ if label == "BURN":
            burn(turn, Burn(parse_card(face)))
        case _:
            _card(turn, CardRead(parse_card(face), _LABELS.get(label[:1])))


def _card(turn: Turn, read: CardRead) -> None:
    if turn.state.doubted(Cause.KEPT):  # the felt does not tell him that the table has dropped that card
        hold(turn, turn.coup, Kind.LOST_FRAMES, AT_ONCE[Cause.KEPT], cause=Cause.KEPT)
    answer(turn, *(cause for cause in Cause if cause is not Cause.DEAF))
    overdrawn_before = Kind.OVERDRAW in turn.coup.flags
    card_read(turn, read)
    coup = turn.coup
    if overdrawn_before and coup.surplus:
        hold(turn, coup, Kind.OVERDRAW, "A card too many was typed a second time.", cards_and_rule(coup))


def _take_back(turn: Turn) -> None:
    """The coup stays open, so its stakes stay locked, and whatever the card caused stays on record."""
    coup = turn.coup
    if turn.state.shoe.burned and not coup.draws:
        raise Refused("A burn cannot be taken back. If that card was no burn, call the supervisor.")
    if not coup.just_typed:
        raise Refused(
            "Only the card that was typed last can be taken back, before the close. Call the supervisor."
        )
    turn.emit(ev.TakenBack(coup.shoe, coup.number, coup.dealer or turn.state.dealer))


def take_over(turn: Turn, no_reader: bool = False) -> None:
    """The cards that the reader has given stand, as far as their values are known. The dealer types the rest."""
    coup = turn.coup
    if coup.verdict:
        check_cards(turn, coup)
        coup = turn.coup
    if coup.status is Status.NEXT and not turn.state.connected:
        turn.emit(ev.Dimmed())
        doubt_stakes(turn)
    if turn.state.burns_unmarked and turn.state.shoe.burn_owed:
        turn.emit(ev.BurnOwed(0))  # a typed burn says that it is one
    if any(draw.number for draw in coup.draws):
        known = coup.cards.index(None) if None in coup.cards else len(coup.draws)
        turn.emit(ev.Edited(coup.shoe, coup.number, tuple(map(Draw, coup.cards[:known])), coup.holds))
    answer(turn, Cause.REST, Cause.STALL, Cause.KEYED, Cause.BURN, Cause.MID_BURN, Cause.GAP)
    turn.emit(ev.Handed(True, no_reader))


def hand_back(turn: Turn) -> None:
    turn.emit(ev.Handed(False))
    if not turn.state.connected:
        turn.emit(ev.Dimmed())
    doubt_place(turn, Cause.TAIL)
    expect_burn(turn)
