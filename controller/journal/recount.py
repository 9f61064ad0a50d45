"""Working out each stored result, settlement and payout again. Its own entry has the cards and the stakes."""

from collections.abc import Sequence

from controller.game import events as ev
from controller.game.baccarat.judge import in_deal_order, result_of
from controller.game.baccarat.settlement import Bet, Payout, pay, settle
from controller.game.cards import Winner, total
from controller.game.inputs import Salvaged
from controller.game.past import PastCoup
from controller.game.rules import Rules
from controller.journal.entry import Damaged, Entry, making_sense

_COUNTED = {ev.Settled, ev.Voided, ev.ShoeOpened, ev.Configured, ev.Recalled, ev.Inserted, ev.Ruled}


class Recount:
    """It plays no game, and never asks whether a misdeal was one."""

    def __init__(self) -> None:
        self.results = 0
        self._shoe = 0
        self._rules: dict[str, Rules] = {}  # by fingerprint: all that this shoe's entries have given
        self._decided: dict[tuple[int, int], tuple[int, tuple[Payout, ...]]] = {}  # each coup's last revision
        self._lost = False

    def lose_track(self) -> None:
        """An entry is damaged or missing. Until a shoe opens, each entry is checked only by itself."""
        self._shoe, self._lost = 0, True

    def take(self, entry: Entry, events: Sequence[ev.Event]) -> None:
        if entry.opens and isinstance(entry.happened(), Salvaged):
            self.lose_track()  # a recovery may skip shoe numbers
        if self._lost and entry.opens is None:
            self._check_alone(entry, events)
            return
        opens = rules_on = None
        for event in events:
            if type(event) not in _COUNTED:  # most are one card
                continue
            match event:
                case ev.Settled() | ev.Voided() if self._shoe:
                    self._check(entry, event)
                case ev.ShoeOpened():
                    opens = self._open(entry, event)
                case ev.Configured():
                    self._rules[event.rules.fingerprint] = event.rules
                case ev.Recalled() | ev.Inserted():
                    self._recall(event.past)
                case ev.Ruled():
                    rules_on = event.shoe
        self._lost = False
        if (opens, rules_on) != (entry.opens, entry.rules_on) or not self._shoe:
            raise Damaged(f"entry {entry.seq} is filed under the wrong shoe")

    def _check_alone(self, entry: Entry, events: Sequence[ev.Event]) -> None:
        check_winners(entry, events)
        for event in events:
            if type(event) is ev.Settled and event.revision == 1 and (rules := self._rules.get(event.rules)):
                with making_sense(entry):
                    if fault := _wrong(event, rules, ()):
                        raise Damaged(f"entry {entry.seq} gives shoe {event.shoe} coup {event.coup} {fault}")

    def _open(self, entry: Entry, opened: ev.ShoeOpened) -> int:
        if opened.shoe != self._shoe + 1 and (self._shoe or entry.seq == 1):
            raise Damaged(f"entry {entry.seq} opens shoe {opened.shoe} out of turn")
        self._shoe, self._rules, self._decided = opened.shoe, {opened.rules.fingerprint: opened.rules}, {}
        for past in opened.waiting:
            self._recall(past)
        return opened.shoe

    def _recall(self, past: PastCoup) -> None:
        self._rules[past.rules.fingerprint] = past.rules
        self._decided[past.shoe, past.number] = past.revision, past.payouts

    def _check(self, entry: Entry, event: ev.Settled | ev.Voided) -> None:
        self.results += 1
        revision, paid = self._decided.get((event.shoe, event.coup), (0, ()))
        self._decided[event.shoe, event.coup] = event.revision, event.payouts
        named = isinstance(event, ev.Settled) and event.rules  # format 1 did not name them
        with making_sense(entry):
            faults = [
                _wrong(event, rules, paid)
                for rules in ([self._rules[named]] if named else self._rules.values())
            ]
        if event.revision != revision + 1:
            faults = ["a result out of turn"]
        if all(faults):
            raise Damaged(f"entry {entry.seq} gives shoe {event.shoe} coup {event.coup} {faults[0]}")


def check_winners(entry: Entry, events: Sequence[ev.Event]) -> None:
    """Under any rules, the cards must give the totals, and the totals the winner."""
    for result in (event.result for event in events if type(event) is ev.Settled):
        with making_sense(entry):
            player, banker = total(result.player), total(result.banker)
        winner = Winner.PLAYER if player > banker else Winner.BANKER if banker > player else Winner.TIE
        if (player, banker, winner) != (result.player_total, result.banker_total, result.winner):
            raise Damaged(f"entry {entry.seq} gives a result that its cards do not")


def _wrong(event: ev.Settled | ev.Voided, rules: Rules, paid: tuple[Payout, ...]) -> str | None:
    returns = {}
    if isinstance(event, ev.Settled):
        result = event.result
        if result != result_of(rules.tableau, in_deal_order(result.player, result.banker)):
            return "a result that its cards do not"
        returns = settle(rules.pays, result, event.free)
        if event.returns != returns:
            return "a settlement that its pay table does not"
    bets = [Bet(payout.box, payout.wager, payout.stake) for payout in paid or event.payouts]
    if event.payouts != pay(rules.pays, bets, returns, paid):
        return "payouts that its stakes do not"
    return None
