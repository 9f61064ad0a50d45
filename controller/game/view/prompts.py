"""The dealer's next step, in words that fit two lines of 16."""

from controller.game.cards import Winner
from controller.game.coup import Status
from controller.game.misdeals.catalogue import CATALOGUE, Kind
from controller.game.play.attention import alert, owed
from controller.game.play.coup import Coup
from controller.game.play.state import State
from controller.game.rules import Close
from controller.game.view.picture import Fault, Phase


def prompt(state: State, coup: Coup, phase: Phase, fault: Fault | None) -> str:
    """`coup` is the one on the felt. The gravest matter comes first."""
    if fault is Fault.JOURNAL:
        return "Log fault. Stop dealing"
    if coup.result:
        won = "Tie" if coup.result.winner is Winner.TIE else f"{coup.result.winner.title()} wins"
        return f"{won}. {_after_result(state, coup)}".strip()
    if fault:
        return "Reader fault. Stop dealing"
    misdeal = alert(state)
    if misdeal and misdeal.coup.holds and (coup.holds or phase is Phase.WAITING):
        held = misdeal.coup  # as on every display, the one that the key switch would rule on
        return f"{'Void' if held.status is Status.VOID else 'Hold'} coup {held.number}. Call supervisor"
    if state.shoe.unshuffled:
        return "Not shuffled? Call supervisor"
    if phase is Phase.VOID:
        return f"Coup {coup.number} void. {_after_void(state)}"
    if phase is Phase.BURN and not _shoe_is_over(state):
        return "Burn a card"
    if phase in (Phase.WAITING, Phase.BURN):
        return _before_coup(state, coup)
    return _in_coup(state, coup)


def _shoe_is_over(state: State) -> bool:
    last = state.shoe.last_coup
    return state.cards_left <= 0 or (last is not None and state.coup.number > last)


def _before_coup(state: State, coup: Coup) -> str:
    if _shoe_is_over(state):
        return "Change the shoe"
    if (state.by_hand or state.rules.burn_each_coup) and state.awaits_burn:
        return "Burn a card"
    if coup.number == state.shoe.last_coup:
        return f"Deal coup {coup.number}. Last coup"
    return f"Deal coup {coup.number}"


def _in_coup(state: State, coup: Coup) -> str:
    if coup.alert and (coup.overdrawn or Kind.OVERDRAW in coup.flags):
        return "Extra card. Draw no more"
    if side := owed(state):
        return f"Closed early. Card to {side.title()}" if coup.closed_at else f"Card to {side.title()}"
    if coup.flags and (notice := CATALOGUE[coup.flags[-1]].prompt):
        return notice
    if coup.secret or not coup.layout.complete:
        return "Closed early. Deal the card" if coup.closed_at == len(coup.draws) else "Finish the coup"
    by_timer = coup.rules.close is Close.TIMER and not state.by_hand
    return "No more cards" if by_timer else "No more cards. Press result"


def _after_result(state: State, coup: Coup) -> str:
    if state.shoe.unshuffled:
        return "Call supervisor"
    if state.coup.carried:
        return "Keep extra card"
    if state.shoe.burn_owed and not _shoe_is_over(state):
        return "Burn a card"
    if coup.alert and Kind.OVERDRAW in coup.flags and (coup.surplus_remedy or coup.overdrawn):
        return "Keep extra card" if None in coup.strays else "Burn extra card"
    if coup.free:
        return "Free hand"
    if _shoe_is_over(state):
        return "Change the shoe"
    if state.burning:
        return "Burn a card"
    return "Last coup next" if state.shoe.last_coup else ""


def _after_void(state: State) -> str:
    if _shoe_is_over(state):
        return "Change the shoe"
    ruled_burn = state.shoe.burn_owed and state.shoe.burn_ruled == state.coup.number
    return "Burn a card" if ruled_burn else "Return stakes"
