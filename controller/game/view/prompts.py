"""The dealer's next step, in words that fit two lines of 16."""

from controller.game.cards import Winner
from controller.game.coup import Betting, Status
from controller.game.misdeals.catalogue import CATALOGUE, Kind
from controller.game.misdeals.finding import Cause
from controller.game.play.attention import alert, owed
from controller.game.play.coup import Coup
from controller.game.play.state import State
from controller.game.rules import Close
from controller.game.trust import Trust
from controller.game.view.picture import Fault, Phase

_BETTING = {Betting.OPEN: "Bets are open", Betting.CLOSED: "No more bets"}


def prompt(state: State, coup: Coup, phase: Phase, fault: Fault | None) -> str:
    """`coup` is the one on the felt. The gravest matter comes first."""
    if fault is Fault.JOURNAL:
        return "Log fault. Stop dealing"
    if coup.result:
        won = "Tie" if coup.result.winner is Winner.TIE else f"{coup.result.winner.title()} wins"
        return f"{won}. {_after_result(state, coup)}".strip()
    if fault:
        return "Reader fault. Stop dealing"
    if state.burn_is_ruled:
        return "Burn a card"
    misdeal = alert(state)
    if misdeal and misdeal.coup.holds and (coup.holds or (phase is Phase.WAITING and state.following)):
        held = misdeal.coup  # as on every display, the one that the key switch would rule on
        word = "Void" if held.status is Status.VOID else "Hold"
        which = f" coup {held.number}" if held.shoe == state.shoe.number else ", old shoe"
        return f"{word}{which}. Call supervisor"
    if state.shoe.unshuffled:
        return "Not shuffled? Call supervisor"
    if not state.following:
        return _while_lost(state, coup)
    if phase is Phase.VOID:
        return f"Coup {coup.number} void. {_after_void(state)}"
    if phase is Phase.BURN and not state.shoe_is_over:
        return "Burn a card"
    if phase in (Phase.WAITING, Phase.BURN):
        return _before_coup(state, coup)
    return _in_coup(state, coup)


def _while_lost(state: State, coup: Coup) -> str:
    if state.trust is Trust.BURNING:
        return "Burn, then press Table clear"
    if coup.status is Status.VOID:
        return f"Coup {coup.number} void. {'Change the shoe' if state.shoe_is_over else 'Table clear?'}"
    if state.coup.carried or state.lost_by is Cause.KEPT_CARD:
        return "Burn extra card. Table clear?"
    return "Lost my place. Table clear?"


def _before_coup(state: State, coup: Coup) -> str:
    if state.shoe_is_over:
        return "Change the shoe"
    if coup.dropped:
        return f"Burn extra card. Deal coup {coup.number}"
    if (state.by_hand or state.rules.burn_each_coup) and state.awaits_burn:
        return "Burn a card"
    if coup.betting:
        return _BETTING[coup.betting]
    if coup.number == state.shoe.last_coup:
        return f"Deal coup {coup.number}. Last coup"
    return f"Deal coup {coup.number}. Free hand" if coup.free else f"Deal coup {coup.number}"


def _in_coup(state: State, coup: Coup) -> str:
    if coup.alert and (coup.overdrawn or Kind.OVERDRAW in coup.flags):
        return "Extra card. Draw no more"
    if (untyped := coup.to_type - len(coup.draws)) > 0:
        return f"First type {untyped} from the felt"
    if side := owed(state):
        return f"Closed early. Card to {side.title()}" if coup.closed_at else f"Card to {side.title()}"
    if coup.flags and (notice := CATALOGUE[coup.flags[-1]].prompt):
        return notice
    if coup.secret or not coup.layout.complete:
        return "Closed early. Deal the card" if coup.closed_at == len(coup.draws) else "Finish the coup"
    if state.awaits_call:
        return "No more cards. Call the winner"
    return "No more cards" if coup.rules.close is Close.TIMER else "No more cards. Press result"


def _after_result(state: State, coup: Coup) -> str:
    if state.burn_is_ruled:
        return "Burn a card"
    if state.shoe.unshuffled or state.waiting:
        return "Call supervisor"
    if state.coup.carried:
        return "Keep extra card"
    if state.shoe.burn_owed and not state.shoe_is_over:
        return "Burn a card"
    if coup.alert and Kind.OVERDRAW in coup.flags and (coup.surplus_remedy or coup.overdrawn):
        return "Keep extra card" if None in coup.strays else "Burn extra card"
    if coup.free:
        return "Free hand"
    if state.shoe_is_over:
        return "Change the shoe"
    if state.burning:
        return "Burn a card"
    if state.coup.betting:
        return _BETTING[state.coup.betting]
    if state.coup.free:
        return "Free hand next"
    return "Last coup next" if state.shoe.last_coup else ""


def _after_void(state: State) -> str:
    if state.shoe_is_over:
        return "Change the shoe"
    return "Burn a card" if state.shoe.burn_owed else "Return stakes"
