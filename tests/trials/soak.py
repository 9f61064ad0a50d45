"""The game against the simulated dealer's own record: `python -m tests.trials.soak [COUPS]`.

The dealer's bytes go through the real codec and recorder. His pauses run a pretend clock, which fires the game's
timers. A supervisor rules on whatever waits, so that the rulings are checked against the truth too.
"""

import sys
from collections import Counter, defaultdict
from multiprocessing import Pool
from tempfile import TemporaryDirectory

from controller.daemon.facts import RECENT_MS
from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.coup import Status
from controller.game.misdeals.catalogue import Kind
from controller.game.play.attention import on_felt
from controller.game.play.timers import waits
from controller.game.view.show import lamps
from drivers.simulated.dealer import EVERYDAY, Dealer, Ending, Mistake
from tests.rigs.journal import Journalled

READERS = {"angel-eye": ("angel-eye", False), "text": ("text", False), "text with hands": ("text", True)}
FAILURES = ("missed", "false alarm", "wrong winner lit", "wrong winner settled", "wrong ending")
FAULT_RATE = 0.3
RARE = 0.05  # of the mistakes: those that use up a shoe
CHUNK = 5000


class Soak(Journalled):
    def __init__(self, path, protocol):
        self.counts, self.timers = Counter(), {}
        self.kinds, self.endings = defaultdict(list), {}
        self.truths, self.on_felt = {}, None
        self.long_silence = set()
        super().__init__(path, protocol=protocol)

    def hear(self, heard):
        events, self.events = super().hear(heard).events, []
        for event in events:
            if isinstance(event, ev.Misdeal):
                self.kinds[event.shoe, event.coup].append(event.kind)
            elif isinstance(event, ev.Settled | ev.Held | ev.Voided):
                self.ended(event)
        lit = lamps(self.state)
        if winners := [name for name in ("player", "banker", "tie") if getattr(lit, name) == "on"]:
            coup = on_felt(self.state)
            right = (coup.shoe, coup.number) == self.on_felt[:2] and winners == [self.on_felt.winner]
            self.counts["wrong winner lit"] += not right
        self.timers = {
            timer: self.timers[timer] if self.timers.get(timer, (None,))[0] == wait else (wait, self.uptime)
            for timer, wait in waits(self.state).items()
        }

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
        truth = self.truths[deal.truth[:2]] = deal.truth
        for message in deal.messages:
            if message.button:
                self.put(inp.Pressed(inp.Button.CUT_CARD))
            for reading, raw in self.codec.feed(message.data):
                if isinstance(reading, inp.Gap):
                    if (
                        self.uptime - self.recorder.last_frame.uptime > RECENT_MS
                        and not self.state.coup.whole
                    ):
                        self.long_silence.add((self.state.coup.shoe, self.state.coup.number))
                elif isinstance(
                    reading, inp.CardRead | inp.Drawn | inp.Shown | inp.StrayKept | inp.ShoeResult
                ):
                    self.on_felt = truth
                self.hear([(reading, raw)])
            self.pause(message.pause)
        for coup in self.state.waiting:
            self.supervise(coup, self.truths[coup.shoe, coup.number])

    def pause(self, seconds):
        self.wait(round(seconds * 1000))
        for timer, (wait, since) in list(self.timers.items()):
            if self.uptime - since >= wait.seconds * 1000:
                self.put(inp.Elapsed(timer))

    def supervise(self, coup, truth):
        def rule(action, **fields):
            self.put(inp.Ruling(action, coup.shoe, coup.number, "S-104", "soak", **fields))
            self.counts["rulings"] += 1

        if coup.status is Status.VOID or coup.whole:
            rule(inp.Action.ACCEPT)
        elif truth.unread:
            rule(inp.Action.ENTER, card=truth.unread)
        else:
            rule(inp.Action.KEY_IN, player=truth.player, banker=truth.banker)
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
        for truth in truths[:count]:
            made = Counter({truth.mistake} - {None, Mistake.UNSHUFFLED})
            found = Counter(kind for kind in self.kinds[truth[:2]] if kind is not Kind.UNSHUFFLED)
            self.counts["missed"] += (made - found).total()
            self.counts["false alarm"] += (found - made).total()
            ending = self.endings.get(truth[:2])
            if (truth.ending, ending) == (Ending.SETTLED, Ending.HELD) and truth[:2] in self.long_silence:
                self.counts["held after a long silence"] += 1
            elif truth.ending:
                self.counts["wrong ending"] += ending is not truth.ending
            self.counts.update(["coups", *([truth.mistake, "mistakes"] if truth.mistake else [])])
        return self.counts


def soak(reader, seed, coups, rate, rare=RARE):
    protocol, labels = READERS[reader]
    possible = Dealer(protocol, labels=labels).can_make
    everyday = [mistake for mistake in possible if mistake in EVERYDAY]
    unusual = [mistake for mistake in possible if mistake not in EVERYDAY]
    mistakes = everyday * round(len(unusual) / len(everyday) * (1 - rare) / rare) + unusual
    dealer = Dealer(protocol, seed, labels=labels, rate=rate, mistakes=mistakes)
    with TemporaryDirectory() as folder, Soak(f"{folder}/journal.db", protocol) as table:
        for _ in range(coups + 1):  # some mistakes show only when the next coup begins
            table.play(dealer.deal())
    return table.audit(coups)


def main(coups=200_000):
    failed = 0
    with Pool() as pool:
        for title, rate in (("With faults", FAULT_RATE), ("Clean", 0)):
            starts = enumerate(range(0, coups, CHUNK))
            runs = [
                ([*READERS][n % 3], n + 1000 * (not rate), min(CHUNK, coups - at), rate) for n, at in starts
            ]
            counts = sum(pool.starmap(soak, runs), Counter())
            print(title)
            for name in (*sorted(counts.keys() - set(FAILURES)), *FAILURES):
                print(f"  {name:<26} {counts[name]:>7}", flush=True)
            failed += sum(counts[name] for name in FAILURES)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
