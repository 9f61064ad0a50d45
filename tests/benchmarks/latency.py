"""From the last byte of the closing frame's first copy to the lamp, beside the baseline, sample for sample."""

import os
import select
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median, quantiles

from drivers.readers.angel_eye import FRAME
from drivers.simulated.cable import Pty
from drivers.simulated.dealer import Dealer

HERE = Path(__file__).parent
QUIET = 0.03  # seconds before each timed write, so that both programs are asleep, as they are at a table


@contextmanager
def reporting(command):
    """Runs `command(descriptor)`, and gives a function that waits for the next time that it reports."""
    ours, theirs = os.pipe()
    process = subprocess.Popen(
        [sys.executable, *command(str(theirs))], pass_fds=[theirs], stderr=subprocess.DEVNULL
    )
    os.close(theirs)

    def lit_at():
        assert select.select([ours], [], [], 60)[0], "no lamp was lit"
        return int.from_bytes(os.read(ours, 8))

    try:
        yield process, lit_at
    finally:
        process.terminate()
        process.wait()
        os.close(ours)


class Race:
    """The daemon on `rig`'s config and pty, and the baseline beside it."""

    def __init__(self, rig, program=(HERE / "stopwatch.py",)):
        self.sent = {"baseline": [], "alone": [], "burst": []}  # when each timed write began
        self._program = program
        self._rig, self._stack, self._dealer = rig, ExitStack(), Dealer("angel-eye", seed=11)

    def __enter__(self):
        rig, enter = self._rig, self._stack.enter_context
        self._bare_pty = bare = enter(closing(Pty()))
        _, self._bare_lit = enter(
            reporting(lambda fd: [HERE / "baseline.py", bare.path, rig.folder / "bare.db", fd])
        )
        rig.process, self._lit = enter(reporting(lambda fd: [*self._program, fd, "run", "-c", rig.config]))
        self._bare_lit()
        rig.wait_view(fault=None)
        for _ in range(40):  # past the first checkpoint, as the baseline is
            for message in self._dealer.deal().messages:
                rig.send(message.data)
                time.sleep(0.001)
            self._lit()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _time(self, way, pty, data, lit):
        time.sleep(QUIET)
        self.sent[way].append(start := time.monotonic_ns())
        assert pty.write(data) == len(data)
        return (lit() - start) / 1e6

    def _coup(self):
        """Its bytes before the first draw, from there to the closing frame, that frame, and the rest."""
        data = self._dealer.deal().data
        frames = list(FRAME.finditer(data))
        first = next(frame for frame in frames if frame[0][2:4] == b"D\x81")
        close = next(frame for frame in frames if frame[0][2:3] == b"G")
        return data[: first.start()], data[first.start() : close.start()], close[0], data[close.end() :]

    def run(self, samples):
        """Median and 99th percentile, in ms, for each of "baseline", "alone" and "burst"."""
        times = {"baseline": [], "alone": [], "burst": []}
        for _ in range(samples):
            for way in ("alone", "burst"):
                before, cards, close, after = self._coup()
                self._rig.send(before + cards * (way == "alone"))
                times[way].append(self._time(way, self._rig.pty, cards * (way == "burst") + close, self._lit))
                self._rig.send(after)
            times["baseline"].append(self._time("baseline", self._bare_pty, close, self._bare_lit))
        return {way: (median(each), quantiles(each, n=100)[98]) for way, each in times.items()}
