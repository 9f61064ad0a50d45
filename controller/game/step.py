"""The game's one entry: a state and an input give events, and the state that they lead to."""

from typing import assert_never

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.baccarat.judge import result_of
from controller.game.cards import Winner
from controller.game.coup import Verdict
from controller.game.misdeals.finding import Cause
from controller.game.play import burns, by_hand, concealed_draws, shoe, stakes, timers
from controller.game.play.breaks import lose
from controller.game.play.clearing import READER_AWAY, table_clear
from controller.game.play.closing import close
from controller.game.play.open_draws import card_read
from controller.game.play.state import State
from controller.game.play.turn import Turn
from controller.game.rules import Close, Rules
from controller.game.rulings.actions import rule, turn_key
from controller.game.trust import Signal
from controller.game.values import replace


def step(state: State, happened: inp.Input) -> tuple[State, list[ev.Event]]:
    """Raises `Refused` for a command that makes no sense now. The first input is `Started`."""
    turn = Turn(state)
    if not isinstance(happened, inp.Reading):
        _act(turn, happened)
        if turn.state.by_hand:
            by_hand.forget_kept_card(turn)
    elif not state.by_hand:
        _read(turn, happened)
    elif isinstance(happened, inp.CardRead | inp.Drawn | inp.StrayKept | inp.Burn | inp.NewShoe | inp.Gap):
        turn.signal(Signal.CARD)
    return turn.finish()


def likely_closes(state: State) -> list[inp.Input]:
    """The inputs that may now give the coup its result. The daemon judges them before they come."""
    coup = state.coup
    result = result_of(coup.rules.tableau, coup.cards)
    if result is None:
        return []
    if coup.awaits_verdict:
        verdict = Verdict(result.winner, result.player_pair, result.banker_pair)
        return [inp.ShoeResult(verdict), inp.ShoeResult(replace(verdict, on_six=True))]
    if coup.rules.close is Close.CALL:
        return [inp.Pressed(inp.Button(result.winner)), inp.End(result.winner)]
    return [inp.Pressed(inp.Button.RESULT), inp.End()]


def _read(turn: Turn, reading: inp.Reading) -> None:
    if isinstance(reading, inp.ConcealedReading):
        concealed_draws.heard(turn, reading)
        return
    match reading:
        case inp.CardRead():
            card_read(turn, reading)
        case inp.End():
            if reading.called or turn.coup.rules.close in (Close.READER, Close.RULES):
                close(turn, reading.called)
        case inp.Burn():
            burns.burn(turn, reading)
        case inp.NewShoe():
            shoe.new_shoe(turn, Cause.SHOE_RESTART if reading.restart else Cause.NEW_SHOE)
        case inp.Cut():
            shoe.cut(turn)
        case inp.Gap():
            lose(turn, Cause.GAP)
        case inp.Clear():
            _clear(turn)
        case inp.Remark():
            turn.emit(ev.Remarked(reading.text))
        case inp.Unknown():
            pass
        case _:
            assert_never(reading)


def _act(turn: Turn, happened: inp.Command | inp.Pressed | inp.FromTheDaemon) -> None:
    match happened:
        case inp.Started():
            _started(turn, happened)
        case inp.Connected():
            turn.emit(ev.Linked(True, happened.numbered))
            if not (happened.recent and turn.state.following):
                lose(turn, Cause.OUTAGE)
        case inp.Disconnected():
            _cut_off(turn, Cause.OUTAGE)
        case inp.Frozen():
            lose(turn, Cause.FREEZE)
            turn.signal(Signal.CARD)  # cards that waited are out of order with the presses, and find no place
        case inp.Recovered():
            if happened.dropped:
                lose(turn, Cause.GAP)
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
        case inp.SetLimits():
            stakes.set_limits(turn, happened)
        case inp.Duty():
            _duty(turn, happened)
        case inp.Commission():
            turn.emit(ev.Commissioned(happened.by, passed=not happened.failures))
        case _:
            assert_never(happened)


def _started(turn: Turn, started: inp.Started) -> None:
    state = turn.state
    if state.shoe.number == 0:
        turn.emit(ev.ShoeOpened(1, table=started.table, rules=started.rules, mint=started.mint))
    elif started.mint:
        turn.emit(ev.Minted(started.mint))
        if not state.mint:  # the release that wrote formats 1 and 2 stored no trust
            lose(turn, Cause.RESTART)
    if not (started.no_reader and state.no_reader):
        _cut_off(turn, Cause.RESTART)
    if started.no_reader and not state.no_reader:
        turn.emit(ev.Linked(True))
        by_hand.take_over(turn, no_reader=True)
    elif state.no_reader and not started.no_reader:
        by_hand.hand_back(turn)
    rules = _with_set_limits(started.rules, state.rules)
    if (turn.state.table, turn.state.rules) != (started.table, rules):
        turn.emit(ev.Configured(started.table, rules))
    shoe.expect_burn(turn)
    if state.buzzing:
        turn.emit(ev.Silenced())


def _with_set_limits(configured: Rules, in_force: Rules) -> Rules:
    """Limits that were set at the table last until the config's own are changed."""
    if in_force.configured_limits != configured.limits:
        return configured
    return replace(configured, limits=in_force.limits, configured_limits=configured.limits)


def _cut_off(turn: Turn, cause: Cause) -> None:
    """A reader that numbers its frames will show by itself whether a short silence hid anything.

    But a restart of the shoe begins the numbers again, and could hide the coup that stakes were waiting for.
    """
    state = turn.state
    if state.connected:
        turn.emit(ev.Linked(False, state.numbered))
        if not state.numbered or (state.coup.bets and not state.coup.begun):
            lose(turn, cause)
        elif state.current and not state.by_hand:
            turn.emit(ev.Dimmed())  # the next coup may begin meanwhile


def _duty(turn: Turn, duty: inp.Duty) -> None:
    """A pack that is recorded after the cut card is the next shoe's."""
    state, handover = turn.state, None
    dealer = state.dealer if duty.dealer is None else duty.dealer
    if dealer != state.dealer:
        holds = [ev.CoupName(coup.shoe, coup.number) for coup in (*state.waiting, state.coup) if coup.holding]
        handover = ev.Handover(state.dealer, state.shift, tuple(holds))
    if duty.pack is None:
        pack, next_pack = state.pack, state.next_pack
    elif state.shoe.last_coup is not None and state.cards_out:
        pack, next_pack = state.pack, duty.pack
    else:
        pack, next_pack = duty.pack, ""
    turn.emit(ev.DutySet(dealer, pack, next_pack, handover))


def _clear(turn: Turn, unseen: bool = False) -> None:
    """A button cannot be refused, so the display says why nothing happened."""
    if not turn.state.live:
        turn.emit(ev.Remarked(READER_AWAY))
    elif unseen and not turn.state.following:
        turn.emit(ev.Remarked("The table changed as Table clear was pressed. Look, and press it again."))
    elif not unseen:
        table_clear(turn)


def _pressed(turn: Turn, pressed: inp.Pressed) -> None:
    state = turn.state
    match pressed.button:
        case inp.Button.PLAYER | inp.Button.BANKER | inp.Button.TIE:
            close(turn, Winner(pressed.button.value))
        case inp.Button.RESULT:
            way = state.coup.rules.close
            if way is Close.BUTTON or (state.by_hand and way is not Close.CALL):
                close(turn)
        case inp.Button.CLEAR:
            _clear(turn, pressed.unseen)
        case inp.Button.BETS_OPEN:
            stakes.open_bets(turn)
        case inp.Button.BETS_CLOSED:
            stakes.close_bets(turn)
        case inp.Button.NEW_SHOE:
            shoe.new_shoe(turn, Cause.NEW_SHOE, state.shoe.unshuffled)
        case inp.Button.CUT_CARD:
            shoe.cut(turn)
        case inp.Button.SILENCE:
            if state.buzzing:
                turn.emit(ev.Silenced())
        case inp.Button.ACCEPT:
            turn_key(turn, inp.Action.ACCEPT, pressed.unseen)
        case inp.Button.VOID:
            turn_key(turn, inp.Action.VOID, pressed.unseen)
        case _:
            assert_never(pressed.button)
