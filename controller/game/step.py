"""The game's one entry: a state and an input give events, and the state that they lead to."""

from typing import assert_never

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.coup import Status
from controller.game.play import concealed_draws, gaps, shoe, stakes, timers
from controller.game.play.closing import signal_close
from controller.game.play.open_draws import card_read
from controller.game.play.state import State
from controller.game.play.turn import Turn
from controller.game.rules import Close
from controller.game.rulings import actions as rulings


def step(state: State, happened: inp.Input) -> tuple[State, list[ev.Event]]:
    """Raises `Refused` for a ruling or a stake that makes no sense now. The first input is `Started`."""
    turn = Turn(state)
    if isinstance(happened, inp.ConcealedReading):
        concealed_draws.heard(turn, happened)
        return turn.state, turn.events
    match happened:
        case inp.CardRead():
            card_read(turn, happened)
        case inp.End():
            _close_by(turn, Close.READER, Close.RULES)
        case inp.Burn():
            shoe.burn(turn, happened)
        case inp.NewShoe():
            shoe.new_shoe(turn)
        case inp.Cut():
            shoe.cut(turn)
        case inp.Gap():
            gaps.gap(turn, happened)
        case inp.Remark():
            turn.emit(ev.Remarked(happened.text))
        case inp.Unknown():
            pass
        case inp.Started():
            _started(turn, happened)
        case inp.Connected():
            gaps.connected(turn, happened)
        case inp.Disconnected():
            turn.emit(ev.Linked(False))
        case inp.Recovered():
            if happened.dropped:
                gaps.out_of_touch(turn)
        case inp.Elapsed():
            timers.elapsed(turn, happened.timer)
        case inp.Pressed():
            _pressed(turn, happened.button)
        case inp.Ruling():
            rulings.rule(turn, happened)
        case inp.Stake():
            stakes.stake(turn, happened)
        case inp.Duty():
            dealer = state.dealer if happened.dealer is None else happened.dealer
            turn.emit(ev.DutySet(dealer, state.pack if happened.pack is None else happened.pack))
        case _:
            assert_never(happened)
    return turn.state, turn.events


def _started(turn: Turn, started: inp.Started) -> None:
    state = turn.state
    if state.shoe.number == 0:
        turn.emit(ev.ShoeOpened(1, started.table, started.rules))
        return
    turn.emit(ev.Linked(False))
    if (state.table, state.rules) != (started.table, started.rules):
        turn.emit(ev.Configured(started.table, started.rules))
        shoe.expect_opening_burn(turn)
    if state.buzzing:
        turn.emit(ev.Silenced())


def _close_by(turn: Turn, *ways: Close) -> None:
    coup = turn.coup
    if coup.status is not Status.OPEN or coup.rules.close not in ways:
        return
    if coup.awaits_verdict:
        turn.emit(ev.Remarked("The shoe has not given its result yet. Close the coup once it has."))
    else:
        signal_close(turn)


def _pressed(turn: Turn, button: inp.Button) -> None:
    match button:
        case inp.Button.RESULT:
            _close_by(turn, Close.BUTTON)
        case inp.Button.NEW_SHOE:
            shoe.change_shoe(turn, "The new-shoe button was pressed")
        case inp.Button.CUT_CARD:
            shoe.cut(turn)
        case inp.Button.SILENCE:
            if turn.state.buzzing:
                turn.emit(ev.Silenced())
        case inp.Button.ACCEPT:
            rulings.turn_key(turn, inp.Action.ACCEPT)
        case inp.Button.VOID:
            rulings.turn_key(turn, inp.Action.VOID)
        case _:
            assert_never(button)
