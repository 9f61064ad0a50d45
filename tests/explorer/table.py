"""The real game, as a finite machine. Each state is cut down to what can bear on later play, and gets a number."""

from typing import NamedTuple

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.cards import CALLS, Run, Side, Winner
from controller.game.coup import Betting, Status, Verdict
from controller.game.misdeals.catalogue import KEEP_THE_CARD, Kind, Remedy
from controller.game.misdeals.finding import Cause, Finding
from controller.game.play.coup import Coup
from controller.game.play.state import Shoe, State
from controller.game.play.timers import waits
from controller.game.play.turn import Refused
from controller.game.step import step
from controller.game.trust import Trust
from controller.game.values import replace
from controller.game.view.show import view

SIDES = {"P": Side.PLAYER, "B": Side.BANKER}
OWN_CAUSES = (
    Cause.UNPLACED,
    Cause.STAKES,
    Cause.CALL,
    Cause.UNREAD,
)  # play treats all others of a kind alike


class Outcome(NamedTuple):
    """What one word led to."""

    state: int
    settled: tuple | None = None  # Player's cards, Banker's, the winner, and whether a stake was paid
    closed: bool = False
    flagged: bool = False
    told_to_keep: bool = False


class Look(NamedTuple):
    """What the people at the table can see."""

    shown: tuple
    winner: Winner | None
    following: bool
    burning: bool
    by_hand: bool
    cards: tuple
    kept: bool
    begun: bool
    held: bool
    staked: bool
    bets_closed: bool


class Table:
    def __init__(self, rules, numbered):
        self._rules, self._numbered = rules, numbered
        self._states, self._numbers, self._heard, self.looks = [], {}, {}, []
        state, _ = step(State(), inp.Started("X", rules))
        self.start = self._number(step(state, inp.Connected(numbered))[0])

    def hear(self, number, word):
        if (outcome := self._heard.get((number, word))) is None:
            outcome = self._heard[number, word] = self._hear(self._states[number], word)
        return outcome

    def _hear(self, state, word):
        events = []
        try:
            for happened in self._inputs(state, word):
                state, caused = step(state, happened)
                events += caused
        except Refused:
            pass
        settled = next((event for event in events if type(event) is ev.Settled), None)
        findings = [event.finding for event in events if type(event) in (ev.Misdeal, ev.Escalated)]
        return Outcome(
            self._number(state),
            settled
            and (settled.result.player, settled.result.banker, settled.result.winner, bool(settled.payouts)),
            closed=ev.Closed() in events,
            flagged=bool(findings),
            told_to_keep=any(finding.remedy in KEEP_THE_CARD for finding in findings),
        )

    def _inputs(self, state, word):
        kind, _, rest = word.partition(" ")
        match kind, rest.split():
            case "wait", [seconds]:
                due = sorted((wait.seconds, timer) for timer, wait in waits(state).items())
                return [inp.Elapsed(timer) for after, timer in due if after <= int(seconds)]
            case "card", [card]:
                return [inp.CardRead(card)]
            case "antenna", [place, card]:
                return [inp.CardRead(card, SIDES[place[0]], int(place[1]))]
            case "drawn", [place, *card]:
                return [inp.Drawn(SIDES[place[0]], int(place[1]), *card)]
            case "shown", [place, card]:
                return [inp.Shown(SIDES[place[0]], int(place[1]), card)]
            case "result", [winner, *pairs]:
                return [inp.ShoeResult(Verdict(Winner(winner), "pp" in pairs, "bp" in pairs))]
            case "end", called:
                return [inp.End(*map(CALLS.get, called))]
            case "burn", [card, *first]:
                return [inp.Burn(card, indicator=bool(first))]
            case "press", [button]:
                return [inp.Pressed(inp.Button(button))]
            case "type", [typed]:
                return [inp.Typed(typed)]
            case "rule", [action]:
                return [inp.Ruling(inp.Action(action), 1, state.coup.number, "S", "the felt", seq=0)]
        return {
            "noise": [inp.CardRead(None, garbled=True)],
            "gap": [inp.Gap()],
            "shoe": [inp.NewShoe(restart=self._numbered)],
            "stray": [inp.StrayDrawn()],
            "kept": [inp.StrayKept()],
            "stake": [inp.Stake((Bet(1, "banker", 100),))],
            "unplug": [inp.Disconnected("")],
            "plug": [inp.Connected(self._numbered, recent=self._numbered)],
            "restart": [inp.Started("X", self._rules)],
            "freeze": [inp.Frozen()],
        }[word]

    def _number(self, state):
        state = _cut_down(state)
        key = (state.shoe, replace(state.coup, rules=None), state.connected, state.current, state.trust)
        key += tuple(replace(coup, rules=None) for coup in state.coups)
        if key not in self._numbers:
            self._numbers[key] = len(self._states)
            self._states.append(state)
            self.looks.append(_look(state))
        return self._numbers[key]


def _cut_down(state):
    """A closed coup is left to the supervisor. The shoe never runs out, and no count of cards is kept."""
    shoe, coup, number = state.shoe, state.coup, min(state.coup.number, 2)
    holding = {(each.kind, each.cause if each.cause in OWN_CAUSES else Cause.GAP) for each in coup.holding}
    coup = replace(
        coup,
        shoe=1,
        number=number,
        round="",
        flags=(Kind.OVERDRAW,) * (Kind.OVERDRAW in coup.flags),
        holding=tuple(Finding(number, kind, cause, Remedy.HOLD) for kind, cause in sorted(holding)),
        notice=None,
        alert=False,
        remark="",
        after_break=False,
        typed=0,
        to_type=0,
        dropped=False,
    )
    latest = state.latest if state.current else None
    last = Coup(1, 1, state.rules, status=Status.VOID)
    if latest and latest.result:
        last = replace(
            last, status=Status.SETTLED, result=latest.result, called=latest.called, verdict=latest.verdict
        )
    burned = min(shoe.burned, 2) if coup.status is Status.NEXT else 0
    return replace(
        state,
        shoe=Shoe(
            1, 8, Run("??" * burned), shoe.announced and number == 1, burn_owed=shoe.burn_owed, burned=burned
        ),
        coup=coup,
        coups=(last,) * (number - 1),
        waiting=(),
        recent=(),
        buzzing=False,
        current=bool(last.result),
        lost_by=Cause.GAP,  # so that no burn is counted
    )


def _look(state):
    shown, coup = view(state), state.coup
    return Look(
        shown.player + shown.banker,
        shown.winner,
        shown.following,
        state.trust is Trust.BURNING,
        state.by_hand,
        tuple(coup.cards),
        coup.carried and len(coup.draws) == 1,
        coup.begun,
        bool(coup.holding),
        bool(coup.bets),
        coup.betting is Betting.CLOSED,
    )
