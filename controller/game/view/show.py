"""From the state to what is shown."""

from functools import cache, lru_cache
from typing import cast

from controller.game.baccarat.judge import Result, result_of
from controller.game.baccarat.roads import Score
from controller.game.baccarat.settlement import side_wins
from controller.game.cards import UNSEEN, Card, Side, Winner, total
from controller.game.coup import Status, order_of_play
from controller.game.inputs import Action, Ruling
from controller.game.misdeals.catalogue import CATALOGUE, Kind, Remedy
from controller.game.misdeals.finding import Cause
from controller.game.misdeals.words import message, what
from controller.game.play.attention import alert, attention, on_felt, owed
from controller.game.play.coup import Coup
from controller.game.play.stakes import locked
from controller.game.play.state import State
from controller.game.play.turn import Refused, Turn
from controller.game.rulings.actions import rule
from controller.game.view.picture import Fault, Hold, Lamps, Light, Phase, Staff, View
from controller.game.view.prompts import prompt

_LIGHT = {False: Light.OFF, True: Light.ON}
_JOURNAL_FAULT = Lamps(misdeal=Light.BLINK)
_PHASES = {Status.OPEN: Phase.DEALING, Status.SETTLED: Phase.RESULT, Status.VOID: Phase.VOID}


def lamps(state: State, journal_fault: bool = False) -> Lamps:
    if journal_fault:
        return _JOURNAL_FAULT
    result = on_felt(state).result
    alarm = alert(state) is not None
    blinks = not state.live or not (state.following or alarm)
    return _lamps(result.winner if result else None, owed(state), alarm, state.buzzing, blinks)


@cache
def _lamps(winner: Winner | None, side: Side | None, alarm: bool, buzzing: bool, blinks: bool) -> Lamps:
    return Lamps(
        _LIGHT[winner is Winner.PLAYER],
        _LIGHT[winner is Winner.BANKER],
        _LIGHT[winner is Winner.TIE],
        _LIGHT[side is Side.PLAYER],
        _LIGHT[side is Side.BANKER],
        Light.BLINK if blinks else _LIGHT[alarm],
        _LIGHT[alarm and buzzing],
    )


def view(state: State, journal_fault: bool = False) -> View:
    coup = state.coup if journal_fault else on_felt(state)
    player, banker = coup.hands() if state.following else ((), ())
    reader_fault = None if state.live else Fault.READER
    fault = Fault.JOURNAL if journal_fault else reader_fault
    misdeal = alert(state)
    phase = _phase(state, coup)
    winner = coup.result.winner if coup.result else None
    side = None if journal_fault else owed(state)
    pays = state.coup.rules.pays  # those that are being bet on
    return View(
        table=state.table,
        shoe=coup.shoe,
        coup=coup.number,
        phase=phase,
        player=player,
        banker=banker,
        player_total=_total(player),
        banker_total=_total(banker),
        winner=winner,
        owed=side,
        free_hand=coup.free,
        last_coup=state.shoe.last_coup,
        misdeal=misdeal.kind if misdeal else None,
        misdeal_coup=misdeal.coup.number if misdeal else None,
        fault=fault,
        prompt=prompt(state, coup, phase, fault),
        lamps=lamps(state, journal_fault),
        scores=_scores(state),
        pays=pays,
        limits=state.rules.limits,
        next_coup=state.coup.number,
        next_free=state.coup.free,
        burn_due=state.awaits_burn,
        by_hand=state.by_hand,
        troubled=coup.alert and coup.result is None,
        side_wins=side_wins(pays, coup.result, coup.free) if coup.result and coup.rules.pays == pays else (),
        following=state.following,
        awaits_call=state.awaits_call,
        round=coup.round,
        next_round=state.coup.round,
        takes_stakes=not (journal_fault or state.coup.free or locked(state)),
        betting=state.coup.betting if state.coup.status is Status.NEXT else None,
        betting_seconds=state.coup.rules.betting_seconds,
        shoe_is_over=state.shoe_is_over,
    )


def _scores(state: State) -> tuple[Score, ...]:
    coups = [coup for coup in state.coups if coup.shoe == state.shoe.number]
    if coups and coups[0].after is not None:  # inserted coups are kept in front
        coups.sort(key=lambda coup: order_of_play(coup.number, coup.after))
    return tuple([_score(coup.number, coup.result) for coup in coups if coup.result])


@lru_cache(maxsize=256)  # every view has the whole shoe's
def _score(number: int, result: Result) -> Score:
    totals, pairs = (result.player_total, result.banker_total), (result.player_pair, result.banker_pair)
    return Score(number, result.winner, *totals, result.natural, *pairs)


def _total(hand: tuple[str, ...]) -> int | None:
    return total(cast("tuple[Card, ...]", hand)) if hand and UNSEEN not in hand else None


def _phase(state: State, coup: Coup) -> Phase:
    if coup.holds and coup.status is not Status.VOID:
        return Phase.HOLD
    if coup.status is Status.NEXT:
        return Phase.BURN if state.burning else Phase.WAITING
    return _PHASES[coup.status]


def staff(state: State) -> Staff:
    coup, held = state.coup, attention(state)
    first_hold = held[0].message if held else ""
    alarm = message(state.shoe.unshuffled) if state.shoe.unshuffled else ""
    messages = (first_hold, alarm, (state.latest or coup).message, coup.message, coup.remark)
    play_has_begun = coup.number > 1 or coup.status is Status.OPEN
    return Staff(
        message=" ".join(dict.fromkeys(filter(None, messages))),
        current_coup=coup.number,
        holds=tuple(_hold(state, each) for each in held),
        unshuffled=bool(state.shoe.unshuffled),
        partial=state.shoe.partial if play_has_begun else not state.shoe.announced,
        cards_out=state.cards_out,
        dealer=state.dealer,
        pack=state.pack,
        bets=coup.bets,
        payouts=state.coups[-1].payouts if coup.number > 1 else (),
        remarks=tuple(dict.fromkeys(m for m in messages if m and all(m != each.message for each in held))),
        no_reader=state.no_reader,
        next_pack=state.next_pack,
        can_take_back=state.by_hand and bool(coup.typed or (state.shoe.burns_typed and not coup.draws)),
        second_supervisor=state.rules.second_supervisor,
    )


def _hold(state: State, coup: Coup) -> Hold:
    settles = not coup.secret and coup.status is not Status.VOID
    voids = coup.status is Status.VOID or coup.rules.remedies[coup.holds[0]] is Remedy.VOID
    accepting = _accepting(state, coup)
    return Hold(
        coup.shoe,
        coup.number,
        coup.status,
        coup.revision,
        coup.holds,
        Remedy.VOID if voids else Remedy.HOLD,
        coup.message,
        *coup.hands(),
        messages=tuple(filter(None, map(what, coup.holding))),
        accepting=accepting,
        advice=_advice(coup, voids, can_accept=bool(accepting)),
        accepted=result_of(coup.rules.tableau, coup.cards) if settles else None,
        actions=_actions(coup, can_accept=bool(accepting)),
    )


def _advice(coup: Coup, voids: bool, can_accept: bool) -> str:
    if coup.status is Status.NEXT and coup.holds[0] is Kind.LOST_FRAMES:
        return "If no coup was dealt meanwhile, accept. If one was, key it in or void it."
    cannot_compare = coup.secret and coup.draws and not coup.concealed
    if not voids and (cannot_compare or not (can_accept or coup.unread)):
        return "Key in the cards that are on the table, or void the coup."
    return CATALOGUE[coup.holds[0]].supervisor


def _actions(coup: Coup, can_accept: bool) -> tuple[Action, ...]:
    has_cards = coup.status in (Status.OPEN, Status.HELD)
    possible = {
        Action.ACCEPT: can_accept,
        Action.ENTER: has_cards and bool(coup.unread) and not (coup.veiled and len(coup.draws) > 1),
        Action.CORRECT: has_cards and any(coup.cards) and not coup.veiled,
        Action.KEY_IN: True,
        Action.VOID: True,
    }
    return tuple(action for action in possible if possible[action])


def _accepting(state: State, coup: Coup) -> str:
    trial = Turn(state)
    try:
        rule(trial, Ruling(Action.ACCEPT, coup.shoe, coup.number, "", ""))
    except Refused:
        return ""
    after = trial.fresh(coup)
    if after.result and not coup.secret:
        winner = after.result.winner
        return f"The cards stand: {'a tie' if winner is Winner.TIE else f'{winner.title()} wins'}."
    if after.status is Status.VOID:
        return "The coup stays void."
    if coup.held_for(Cause.STAKES) and not after.closed:
        return f"The stakes stand on coup {coup.number}, and play goes on."
    if coup.held_for(Cause.UNPLACED) and not after.closed:
        return "Those cards were no coup. The hold is lifted."
    return (
        "The cards stand, and the coup is settled."
        if after.closed
        else "The hold is lifted, and play goes on."
    )
