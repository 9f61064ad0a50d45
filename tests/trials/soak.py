"""The game against the simulated dealer's own record: `python -m tests.trials.soak [COUPS]`.

The dealer's bytes go through the real listener, codec and recorder. His pauses run a pretend clock, which fires
the game's timers. A supervisor rules on whatever waits, so that the rulings are checked against the truth too.
"""

import sys
from collections import Counter, defaultdict
from itertools import cycle, product
from multiprocessing import Pool
from tempfile import TemporaryDirectory

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.coup import Status
from controller.game.misdeals.catalogue import Kind
from controller.game.play.attention import on_felt
from controller.game.view.show import lamps
from controller.settings.config import Config
from drivers.simulated import wires
from drivers.simulated.deal import Ending, Mistake
from drivers.simulated.dealer import EVERYDAY, Dealer
from drivers.simulated.likeness import house_of
from tests.rigs.journal import Journalled
from tests.rigs.wired import Wired, config_for

READERS = {name: (name, False) for name in wires.READERS} | {"text with hands": ("text", True)}
OWN_TABLEAU = {
    "player_draws": [0, 1, 2, 3, 4],
    "banker_draws": [0, 1, 2, 3, 4, 5, 6],
    "banker_draws_against": {str(total): list(range(total, 10)) for total in range(8)},
}
HOUSES = {
    "usual": {},
    "own tableau": {"rules": {"decks": 8, "burn": 3, "tableau": OWN_TABLEAU}, "coup": {"close": "button"}},
    "burns each coup": {"rules": {"burn_each_coup": 1}, "remedies": {"overdraw": "burn-value"}},
    "no burn": {"rules": {"decks": 2, "burn": 0}},
    "timer": {"coup": {"close": "timer"}},
    "keeps a surplus": {"rules": {"burn_marked": False}, "remedies": {"overdraw": "next-coup"}},
}
FAILURES = ("missed", "false alarm", "wrong winner lit", "wrong winner settled", "wrong ending")
FAULT_RATE = 0.3
RARE = 0.05  # of the mistakes: those that use up a shoe
CHUNK = 1000


class Soak(Journalled):
    def __init__(self, path, config):
        self.counts = Counter()
        self.kinds, self.endings = defaultdict(list), {}
        self.truths, self.dealing, self.on_felt = {}, None, None
        super().__init__(path, config.game_rules(), config.reader.protocol)
        self.line = Wired(self, config.reader, self.wait)

    def hear(self, heard):
        for reading, _ in heard:
            if isinstance(reading, inp.CardRead) and self.state.takes_for_a_burn:
                continue  # like a marked burn, it leaves the last result on the felt
            if isinstance(reading, inp.CardRead | inp.Drawn | inp.Shown | inp.StrayKept | inp.ShoeResult):
                self.on_felt = self.dealing
        events, self.events = super().hear(heard).events, []
        for event in events:
            if isinstance(event, ev.Misdeal):
                self.kinds[event.shoe, event.coup].append(event.finding.kind)
            elif isinstance(event, ev.Settled | ev.Held | ev.Voided):
                self.ended(event)
        lit = lamps(self.state)
        if winners := [name for name in ("player", "banker", "tie") if getattr(lit, name) == "on"]:
            coup = on_felt(self.state)
            right = (coup.shoe, coup.number) == self.on_felt[:2] and winners == [self.on_felt.winner]
            self.counts["wrong winner lit"] += not right

    def ended(self, event):
        ending = {ev.Settled: Ending.SETTLED, ev.Held: Ending.HELD, ev.Voided: Ending.VOID}[type(event)]
        self.endings.setdefault((event.shoe, event.coup), ending)
        if ending is Ending.SETTLED:
            truth, result = self.truths[event.shoe, event.coup], event.result
            right = (result.player, result.banker, result.winner) == (
                truth.player,
                truth.banker,
                truth.winner,
            )
            self.counts["wrong winner settled"] += not right

    def play(self, deal):
        self.dealing = self.truths[deal.truth[:2]] = deal.truth
        if self.state.shoe.unshuffled and deal.truth.coup == 1:
            self.rule("clear", self.state.coup.shoe, self.state.coup.number)
        self.line.play(deal.messages)
        coup = self.state.coup
        # A timer closes no coup whose cards are in doubt, so the dealer waits for the ruling.
        stuck = coup.rules.close == "timer" and coup.holds and coup.begun and not self.codec.numbered
        if stuck:
            self.endings[coup.shoe, coup.number] = Ending.HELD
        for held in (*self.state.waiting, *[coup] * bool(stuck)):
            self.supervise(held, self.truths[held.shoe, held.number])

    def supervise(self, coup, truth):
        def rule(action, **fields):
            self.put(inp.Ruling(action, coup.shoe, coup.number, "S-104", "soak", **fields))
            self.counts["rulings"] += 1

        if coup.status is not Status.VOID and not truth.winner:
            rule(inp.Action.VOID)
        elif coup.status is Status.VOID or (coup.whole and not coup.veiled):
            rule(inp.Action.ACCEPT)
        elif truth.unread and coup.closed and coup.holds == (Kind.UNREADABLE,) and not coup.veiled:
            rule(inp.Action.ENTER, card=truth.unread)
        else:
            rule(inp.Action.KEY_IN, player=truth.player, banker=truth.banker, seq=self.seq)
        self.counts["wrong ending"] += bool(self.state.find(coup.shoe, coup.number).holds)

    def audit(self, count):
        """Compares the first `count` coups with the dealer's record."""
        truths = list(self.truths.values())
        # An unshuffled shoe is one mistake, made before its first coup and found a few coups later.
        unshuffled = Counter(truth.shoe for truth in truths if truth.mistake is Mistake.UNSHUFFLED)
        alarms = Counter(
            shoe for (shoe, _), kinds in self.kinds.items() for k in kinds if k is Kind.UNSHUFFLED
        )
        del unshuffled[truths[-1].shoe], alarms[truths[-1].shoe]
        self.counts["missed"] += (unshuffled - alarms).total()
        self.counts["false alarm"] += (alarms - unshuffled).total()
        self.counts["false alarm"] += len(self.kinds.keys() - self.truths.keys())
        for before, truth in zip([None, *truths], truths[:count], strict=False):
            made = Counter({truth.mistake} - {None, Mistake.UNSHUFFLED})
            found = Counter(kind for kind in self.kinds[truth[:2]] if kind is not Kind.UNSHUFFLED)
            ending = self.endings.get(truth[:2])
            if truth.shoe in unshuffled or (truth.mistake and self.state.rules.close == "timer"):
                del found[Kind.LOST_FRAMES], made[Kind.LOST_FRAMES]  # a repeat, or the wait for the ruling
            if before and before.mistake and not found:
                del made[Mistake.BURN_COUNT]  # after a break, some burns may have gone unheard
            self.counts["missed"] += (made - found).total()
            self.counts["false alarm"] += (found - made).total()
            if truth.ending:
                self.counts["wrong ending"] += ending is not truth.ending
            self.counts.update(["coups", *([truth.mistake, "mistakes"] if truth.mistake else [])])
        return self.counts


def dealer_for(reader, house="usual", **options):
    protocol, labels = READERS[reader]
    return Dealer(protocol, labels=labels, house=house_of(Config.model_validate(HOUSES[house])), **options)


def soak(reader, seed, coups, rate, house="usual", rare=RARE):
    dealer = dealer_for(reader, house)
    # A shoe's short coup is still open at the next burn, which is rightly a second misdeal.
    doubled = Mistake.UNDERDRAW if dealer.wire.referees and dealer.wire.house.burn_each_coup else None
    possible = [mistake for mistake in dealer.can_make if mistake is not doubled]
    everyday = [mistake for mistake in possible if mistake in EVERYDAY]
    unusual = [mistake for mistake in possible if mistake not in EVERYDAY]
    mistakes = everyday * round(len(unusual) / len(everyday) * (1 - rare) / rare) + unusual
    dealer = dealer_for(reader, house, seed=seed, rate=rate, mistakes=mistakes)
    config = config_for(dealer.wire, **HOUSES[house])
    with TemporaryDirectory() as folder, Soak(f"{folder}/journal.db", config) as table:
        for _ in range(coups + 1):  # some mistakes show only when the next coup begins
            table.play(dealer.deal())
    return table.audit(coups)


def main(coups=200_000):
    failed = 0
    with Pool() as pool:
        for title, rate in (("With faults", FAULT_RATE), ("Clean", 0)):
            starts = enumerate(zip(range(0, coups, CHUNK), cycle(product(HOUSES, READERS))))
            runs = [
                (reader, n + 1000 * (not rate), min(CHUNK, coups - at), rate, house)
                for n, (at, (house, reader)) in starts
            ]
            counts = sum(pool.starmap(soak, runs), Counter())
            print(title)
            for name in (*sorted(counts.keys() - set(FAILURES)), *FAILURES):
                print(f"  {name:<26} {counts[name]:>7}", flush=True)
            failed += sum(counts[name] for name in FAILURES)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
