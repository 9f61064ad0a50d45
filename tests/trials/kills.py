"""`python -m tests.trials.kills [KILLS [SEED]]`: kill -9 a real daemon at random moments of play, over and over.

The pin trace says what the lamps showed, and the simulated dealer says what was dealt. Neither asks the journal.
"""

import multiprocessing
import os
import runpy
import sys
import tempfile
import time
from collections import Counter, deque
from contextlib import suppress
from pathlib import Path
from random import Random
from threading import Timer

from controller.daemon.client import Unreachable
from controller.game.events import Settled
from controller.journal.history import last_frame, resume
from controller.journal.store import Journal
from controller.journal.verify import Head, verify
from drivers.simulated.dealer import Dealer
from tests.rigs.processes import Rig, until

LONGEST_LIFE = 0.2  # seconds of play: a few coups, flat out
TRACED = Path(__file__).parents[1] / "rigs" / "traced.py"


def _daemon(folder):
    os.dup2(os.open(folder / "stderr", os.O_WRONLY | os.O_APPEND | os.O_CREAT), 2)
    sys.argv = ["shoectl", str(folder / "pins"), "run", "--config", str(folder / "table.toml")]
    runpy.run_path(TRACED)


class Forked:
    """`shoectl run`, forked from a process that has done its imports: they are most of the cost of a start."""

    def __init__(self, folder):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(
            ["controller.cli.main", "controller.cli.table.run", "tests.rigs.processes"]
        )
        self._process = context.Process(target=_daemon, args=(folder,))
        self._process.start()

    def poll(self):
        return self._process.exitcode

    def wait(self, seconds=30):
        self._process.join(seconds)
        return self.poll()

    def send_signal(self, number):
        os.kill(self._process.pid, number)


class Ordeal:
    def __init__(self, rig, seed):
        self.rig, self.random, self.dealer = rig, Random(seed), Dealer("angel-eye", seed)
        self.dealt, self.shown, self.unsent = [], set(), deque()
        self.heads, self.tally = [], Counter()

    def live_and_die(self):
        rig = self.rig
        if self.random.random() < 0.05:  # while it starts, or recovers from the last kill
            rig.process = Forked(rig.folder)
            time.sleep(self.random.uniform(0, 0.2))
            rig.kill()
            self.tally["more kills, while starting"] += 1
        rig.process = Forked(rig.folder)
        rig.wait(lambda status: status["health"]["reader"] == "connected")
        if relit := self._newly_lit():
            with Journal.read(rig.journal) as journal:
                assert set(relit) == {resume(journal).latest.result.winner}, "a restart lit another winner"
        killer = Timer(self.random.uniform(0, LONGEST_LIFE), rig.process.send_signal, [9])
        killer.start()
        while killer.is_alive():
            self._deal_on(killer)
        assert rig.process.wait() == -9, rig.stderr
        self._note_lamps()
        self.tally["kills"] += 1
        self.tally["kills in mid-coup"] += bool(self.unsent)
        with Journal.read(rig.journal) as journal:
            self.heads.append(Head((head := journal.head()).seq, head.hash))

    def _deal_on(self, killer):
        if not self.unsent:
            deal = self.dealer.deal()
            self.dealt.append(deal.truth)
            self.unsent += [message.data for message in deal.messages if message.data]
        frames = self.unsent.popleft()
        self.rig.pty.write(frames)
        time.sleep(self.random.uniform(0, 0.003))
        if not self.unsent:  # let the lamps catch up, so that each is put down to its own coup
            until(lambda: not killer.is_alive() or self._shown_after(frames))
            if not killer.is_alive():
                self.rig.process.wait()
            self._note_lamps()

    def _shown_after(self, frames):
        with Journal.read(self.rig.journal) as journal:
            last = last_frame(journal)
        with suppress(Unreachable):
            return last and last.raw in frames and self.rig.status()["health"]["seq"] >= last.seq
        return False

    def _newly_lit(self):
        lit = self.rig.winners_shown()
        (self.rig.folder / "pins").write_text("")
        return lit

    def _note_lamps(self):
        for winner in self._newly_lit():
            assert winner == self.dealt[-1].winner, f"the {winner} lamp lit for {self.dealt[-1]}"
            self.shown.add(len(self.dealt) - 1)

    def audit(self):
        with Journal.read(self.rig.journal) as journal:
            verify(journal, self.heads[-1])
            hashes = {entry.seq: entry.hash for entry in journal.entries()}
            settled = [e for entry in journal.entries() for e in entry.caused() if isinstance(e, Settled)]
        assert all(hashes[seq] == hashed for seq, hashed in self.heads), "an entry was replaced"
        assert len({(each.shoe, each.coup) for each in settled}) == len(settled), "a coup was settled twice"
        stored = Counter((each.result.player, each.result.banker, each.result.winner) for each in settled)
        dealt = [(truth.player, truth.banker, truth.winner) for truth in self.dealt]
        assert not stored - Counter(dealt), "a result was stored twice, or was never dealt"
        assert not Counter(dealt[at] for at in self.shown) - stored, "a result was shown and lost"
        return dict(self.tally, dealt=len(dealt), settled=len(settled), shown=len(self.shown))


def run(folder, kills=1000, seed=1, shown=0):
    """On a busy machine it goes on past `kills`, until that many results have been `shown`."""
    with Rig(folder, "angel-eye") as rig:
        rig.kill()
        ordeal = Ordeal(rig, seed)
        while ordeal.tally["kills"] < kills or len(ordeal.shown) < shown:
            ordeal.live_and_die()
        return ordeal.audit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(run(scratch, *map(int, sys.argv[1:])))
