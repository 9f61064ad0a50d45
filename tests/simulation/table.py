"""One run: the felt, the people, the line and the machine, on one virtual clock."""

import heapq
from collections import Counter
from itertools import count

from tests.simulation import dealing, faults
from tests.simulation.dealer import Dealer
from tests.simulation.felt import Felt
from tests.simulation.house import TABLEAUS, changed, settings_for
from tests.simulation.line import Line
from tests.simulation.links import LINKS
from tests.simulation.machine import Machine
from tests.simulation.pad import Pad
from tests.simulation.screen import Screen
from tests.simulation.script import Fault, Round
from tests.simulation.stakes import Stakes
from tests.simulation.supervisors import Supervisor
from tests.simulation.wires import WIRES
from tests.simulation.witness import Breach, Witness

LAST_ROUNDS = 900  # numbers the clean rounds that end a run


class Table:
    def __init__(self, script, story=None):
        self.script, self.setup, self.story = script, script.setup, story
        self.now = 0
        self.totals = Counter()
        self._agenda, self._order, self._done, self._told = [], count(), False, None
        self.rules = settings_for(self.setup)
        self.felt = Felt(self.setup.decks, TABLEAUS[self.setup.game])
        self.wire = WIRES[self.setup.reader](LINKS[self.setup.link](self.felt))
        self.screen = Screen(self)
        self.stakes = Stakes(self)
        self.keyed_in = set()
        self.witness = Witness(self)
        self.machine = Machine(self)
        self.line = Line(self)
        self.pad = Pad(self)
        self.dealer = Dealer(self)
        kinds = self.setup.staff.split("+")
        self.supervisors = [Supervisor(self, f"S{n} ({kind})", kind) for n, kind in enumerate(kinds, 1)]

    def after(self, milliseconds, action):
        heapq.heappush(self._agenda, (self.now + milliseconds, next(self._order), action))

    def spawn(self, person):
        def resume():
            if (wait := next(person, None)) is not None:
                self.after(wait, resume)

        self.after(0, resume)

    def run(self):
        machine, agenda = self.machine, self._agenda
        try:
            machine.start()
            self.spawn(self._play())
            while not self._done:
                if machine.due < agenda[0][0]:
                    machine.idle(until=agenda[0][0])
                else:
                    self.now, _, action = heapq.heappop(agenda)
                    action()
        finally:
            machine.stop()
            machine.disk.discard()
            self.totals.update(coups=len(self.felt.coups), settled=len(self.witness.settled))
            self.totals.update(
                held=len(self.witness.held), misdeals=self.witness.misdeals, rulings=self.screen.rulings
            )

    def _play(self):
        """A round that follows a whole calm one must simply settle. Rounds are added until one has."""
        rounds, calm, checked = list(self.script.rounds), True, False
        for index in count():
            if index >= len(rounds):
                if checked:
                    break
                if index > len(self.script.rounds) + 40:
                    self.witness.gave_up("the table never comes to rest")
                rounds.append(Round(LAST_ROUNDS + index - len(self.script.rounds)))
            this = rounds[index]
            faulty = any(fault.kind not in faults.HABITS for fault in this.faults)
            if not faulty and not calm and (self.rules["rules"]["decks"] <= 2 or self.setup.link == "tags"):
                this = this._replace(
                    faults=(*this.faults, Fault("shoe"))
                )  # its count of cards would show as off
            self.tell(f"--- round {this.number}")
            at_rest, misdeals = not faulty and self._at_rest(), self.witness.misdeals
            hasty = any(fault.kind == "hasty" for fault in this.faults)
            # A hasty dealer deals into a coup that is still open, and gives no Table clear.
            view = self.screen.view
            barges_in = at_rest and hasty and (view.phase == "dealing" or not view.following)
            clear = at_rest and not (self.screen.holds or barges_in)
            coup = yield from dealing.play(self.dealer, this, patient=this.number >= LAST_ROUNDS)
            yield 3500
            if checked := calm and clear:
                self.witness.check_clean(coup, misdeals)
            calm = at_rest and (calm or not hasty) and not self.dealer.replugged
        self._done = True

    def _at_rest(self):
        return self.machine.calm and self.line.calm and not any(each.minded for each in self.supervisors)

    def befall(self, fault):
        if fault.kind in faults.LINE:
            self.line.befall(fault)
        elif fault.kind in faults.MACHINE:
            self.machine.befall(fault)
        elif fault.kind == "late-stake":
            self.stakes.place(named=fault.size)
        else:
            for supervisor in self.supervisors:
                supervisor.meddle(fault.kind.removeprefix("rule-"))

    def change_rules(self):
        self.rules = changed(self.rules)

    def call_supervisors(self):
        for supervisor in self.supervisors:
            supervisor.call()

    def tell(self, what):
        if self.story is not None:
            self.story.append(f"{self.now / 1000:7.2f}  {what}")

    def tell_screen(self, view, news):
        if self.story is None:
            return
        for record in news:
            if record["type"] not in ("opened", "staked", "typed", "feed"):
                about = [record.get(key) for key in ("winner", "action", "kind", "message", "reason")]
                self.tell(
                    f"    {record['type']} {record['shoe']}/{record['coup']}: {' '.join(filter(None, about))}"
                )
        lit = f", {view.winner} lit" if view.winner else ""
        shown = (
            f"{view.shoe}/{view.coup} {view.phase} [{' '.join(view.player)}] [{' '.join(view.banker)}]{lit}"
        )
        if (shown := f"    screen: {shown} {view.prompt!r}") != self._told:
            self._told = shown
            self.tell(shown)


def play(script, story=None):
    """The run's totals, and the breach that ended it, if one did. An exception in the product is one too."""
    table = Table(script, story)
    try:
        table.run()
    except Breach as breach:
        return table.totals, breach
    except Exception as error:
        breach = Breach(f"crash ({type(error).__name__})", str(error))
        breach.__cause__ = error
        return table.totals, breach
    return table.totals, None
