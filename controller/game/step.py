"""The game's one entry: a state and an input give events, and the state that they lead to."""

from typing import assert_never

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.coup import Status
from controller.game.doubt import Cause
from controller.game.play import burns, by_hand, concealed_draws, gaps, shoe, stakes, timers
from controller.game.play.closing import signal_close
from controller.game.play.doubts import close_between_coups, doubt_place, suspect
from controller.game.play.open_draws import card_read
from controller.game.play.state import State
from controller.game.play.turn import Turn
from controller.game.rules import Close
from controller.game.rulings.actions import rule, turn_key


def step(state: State, happened: inp.Input) -> tuple[State, list[ev.Event]]:
    """Raises `Refused` for a command that makes no sense now. The first input is `Started`."""
    turn = Turn(state)
    if isinstance(happened, inp.Reading):
        if not state.by_hand:
            _read(turn, happened)
        elif isinstance(happened, inp.CardRead):
            gaps.unheeded(turn)
        return turn.state, turn.events
    match happened:
        case inp.Started():
            _started(turn, happened)
        case inp.Connected():
            gaps.connected(turn, happened)
        case inp.Disconnected():
            turn.emit(ev.Linked(False))
        case inp.Stalled():
            gaps.stalled(turn)
            timers.elapsed(turn, inp.Timer.PAID)  # the one wait that must not start again
        case inp.Recovered():
            if happened.dropped:
                gaps.out_of_touch(turn)
        case inp.Salvaged():
            shoe.open_after_salvage(turn, happened)
        case inp.Elapsed():
            timers.elapsed(turn, happened.timer)
        case inp.Pressed():
            _pressed(turn, happened)
        case inp.Typed():
            by_hand.typed(turn, happened.word)
        case inp.Ruling():
            rule(turn, happened)
        case inp.Stake():
            stakes.stake(turn, happened)
        case inp.Duty():
            _duty(turn, happened)
        case inp.Commission():
            turn.emit(ev.Commissioned(happened.by, passed=not happened.failures))
        case _:
            assert_never(happened)
    return turn.state, turn.events


def _read(turn: Turn, reading: inp.Reading) -> None:
    if isinstance(reading, inp.ConcealedReading):
        concealed_draws.heard(turn, reading)
        return
    match reading:
        case inp.CardRead():
            if reading.garbled and turn.state.doubted(Cause.STALL):
                gaps.out_of_touch(turn)  # it may be many messages, run together
            card_read(turn, reading)
        case inp.End():
            _close_by(turn, Close.READER, Close.RULES)
        case inp.Burn():
            burns.burn(turn, reading)
        case inp.NewShoe():
            shoe.new_shoe(turn, restart=reading.restart)
        case inp.Cut():
            shoe.cut(turn)
        case inp.Gap():
            gaps.gap(turn, reading)
        case inp.Remark():
            turn.emit(ev.Remarked(reading.text))
        case inp.Unknown():
            pass
        case _:
            assert_never(reading)


def _started(turn: Turn, started: inp.Started) -> None:
    state = turn.state
    if state.shoe.number == 0:
        turn.emit(ev.ShoeOpened(1, started.table, started.rules))
        shoe.expect_burn(turn)
    elif not started.no_reader:
        turn.emit(ev.Linked(False))
        if state.coup.status is Status.OPEN and state.coup.whole:
            suspect(turn, Cause.UNCLOSED)  # for how long is not known
    if state.coup.carried and state.coup.status is Status.NEXT:
        doubt_place(turn, Cause.KEPT)  # the new-shoe button may have been pressed meanwhile
    if started.no_reader and not state.no_reader:
        turn.emit(ev.Linked(True))
        by_hand.take_over(turn, no_reader=True)
    elif state.no_reader and not started.no_reader:
        by_hand.hand_back(turn)
    if (turn.state.table, turn.state.rules) != (started.table, started.rules):
        turn.emit(ev.Configured(started.table, started.rules))
        if state.burns_between_coups and state.latest and state.burn_due != turn.state.burn_due:
            turn.emit(ev.BurnOwed(0))
        shoe.expect_burn(turn)
    if state.buzzing:
        turn.emit(ev.Silenced())


def _duty(turn: Turn, duty: inp.Duty) -> None:
    """A pack that is recorded after the cut card is the next shoe's."""
    state = turn.state
    dealer = state.dealer if duty.dealer is None else duty.dealer
    if duty.pack is None:
        turn.emit(ev.DutySet(dealer, state.pack, state.next_pack))
    elif state.shoe.last_coup is not None and state.cards_out:
        turn.emit(ev.DutySet(dealer, state.pack, duty.pack))
    else:
        turn.emit(ev.DutySet(dealer, duty.pack))


def _close_by(turn: Turn, *ways: Close) -> None:
    state, coup = turn.state, turn.coup
    if coup.rules.close not in ways and not state.by_hand:
        return
    if coup.status is not Status.OPEN:
        close_between_coups(turn)
        if Close.BUTTON in ways and not (state.latest and state.latest.concealed):
            doubt_place(turn, Cause.TAIL)  # the press may have overtaken a card
    elif coup.awaits_verdict:
        turn.emit(ev.Remarked("The shoe has not given its result yet. Close the coup once it has."))
    elif coup.draws:
        late = coup.doubted(Cause.UNCLOSED) or coup.doubted(Cause.STALL)
        if late and Close.BUTTON in ways and not state.live:
            gaps.lose(turn, "The reader is away, and this close may be a later coup's.", certain=False)
        signal_close(turn)


def _pressed(turn: Turn, pressed: inp.Pressed) -> None:
    match pressed.button:
        case inp.Button.RESULT:
            if pressed.unseen and _closed_by_its_order(turn):
                gaps.lose(
                    turn, "The button was pressed in a long stall, perhaps before these cards.", certain=False
                )
            _close_by(turn, Close.BUTTON)
        case inp.Button.NEW_SHOE:
            shoe.change_shoe(turn, "The new-shoe button was pressed")
        case inp.Button.CUT_CARD:
            shoe.cut(turn)
        case inp.Button.SILENCE:
            if turn.state.buzzing:
                turn.emit(ev.Silenced())
        case inp.Button.ACCEPT:
            turn_key(turn, inp.Action.ACCEPT, pressed.unseen)
        case inp.Button.VOID:
            turn_key(turn, inp.Action.VOID, pressed.unseen)
        case _:
            assert_never(pressed.button)


def _closed_by_its_order(turn: Turn) -> bool:
    """Only its place among the cards says which of them a press would close."""
    coup = turn.coup
    by_button = coup.rules.close is Close.BUTTON and not turn.state.by_hand
    return by_button and coup.status is Status.OPEN and not any(draw.number for draw in coup.draws)
