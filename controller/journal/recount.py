"""Working out each stored result, settlement and payout again, from its coup's stored cards, stakes and rules."""

from collections import defaultdict

from controller.game import events as ev
from controller.game.baccarat.judge import result_of
from controller.game.baccarat.settlement import pay, settle
from controller.game.play.state import State
from controller.journal.entry import Damaged, Entry
from controller.journal.walk import Walk


class Recount:
    """Folds the stored events, and works each result out again. It never asks whether a misdeal was one."""

    def __init__(self) -> None:
        self.openings: dict[int, int] = {}
        self.rulings: defaultdict[int, list[int]] = defaultdict(list)
        self.results = 0
        self._walk = Walk()
        self._lost = False

    def lose_track(self) -> None:
        """An entry is damaged or missing. Nothing more can be worked out until a shoe opens."""
        self._walk, self._lost = Walk(), True

    def take(self, entry: Entry) -> None:
        if self._lost and entry.opens is None:
            return
        events = entry.caused()
        opens = rules_on = None
        try:
            for state, event in self._walk.through(events):
                if type(event) is ev.Settled or type(event) is ev.Voided:
                    self.results += 1
                    if wrong := _wrong(state, event):
                        raise Damaged(f"entry {entry.seq} gives shoe {event.shoe} coup {event.coup} {wrong}")
                elif type(event) is ev.ShoeOpened:
                    if event.shoe != state.shoe.number + 1 and (state.shoe.number or entry.seq == 1):
                        raise Damaged(f"entry {entry.seq} opens shoe {event.shoe} out of turn")
                    opens = event.shoe
                    self.openings[opens] = entry.seq
                elif type(event) is ev.Ruled:
                    rules_on = event.shoe
                    self.rulings[rules_on].append(entry.seq)
        except (AssertionError, TypeError, ValueError, LookupError, AttributeError):
            raise Damaged(f"entry {entry.seq} makes no sense where it stands") from None
        self._lost = False
        if (opens, rules_on) != (entry.opens, entry.rules_on) or not self.openings:
            raise Damaged(f"entry {entry.seq} is filed under the wrong shoe")


def _wrong(state: State, event: ev.Settled | ev.Voided) -> str | None:
    coup = state.find(event.shoe, event.coup)
    if coup is None or not coup.closed or event.revision != coup.revision + 1:
        return "a result out of turn"
    if (event.dealer, event.pack) != (coup.dealer, coup.pack):
        return "another dealer or pack than it was dealt with"
    returns = {}
    if isinstance(event, ev.Settled):
        if event.result != result_of(coup.rules.tableau, coup.cards):
            return "a result that its cards do not"
        returns = settle(coup.rules.pays, event.result, coup.free)
        if (event.returns, event.free) != (returns, coup.free):
            return "a settlement that its pay table does not"
    if event.payouts != pay(coup.rules.pays, coup.bets, returns, coup.payouts):
        return "payouts that its stakes do not"
    return None
