"""`python -m tests.benchmarks.stages`: where the time goes between a closing frame and its lamp.

It runs the latency benchmark on a daemon that reads the clock at the end of each stage, which adds a little to each.
"""

import argparse
import json
import runpy
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

from controller.daemon import recorder
from controller.daemon.inbox import Inbox
from controller.journal.writer import Writer
from drivers.panel.lamps import LampBank
from drivers.readers.listener import Listener
from drivers.readers.ports import _SerialPort
from tests.benchmarks.latency import HERE
from tests.benchmarks.tables import quiet_race, race_under_load

ENDS = {
    "waking": (_SerialPort, "wait"),
    "reading the port": (_SerialPort, "read"),
    "decoding": (Listener, "read"),
    "handing over to the loop": (Inbox, "take"),
    "judging and encoding": (recorder.Foresight, "judge"),
    "hashing": (recorder, "chained"),
    "committing": (Writer, "append"),
    "setting the lamps": (LampBank, "show"),
}


def timed_daemon(log):
    ends = []

    def time_it(stage, owner, name):
        function = getattr(owner, name)

        def timed(*arguments, **options):
            result = function(*arguments, **options)
            if stage == "waking":
                ends.clear()
            ends.append((stage, time.monotonic_ns()))
            if stage == "setting the lamps" and "on" in arguments[1][:3] and ends[0][0] == "waking":
                print(json.dumps(ends), file=log, flush=True)
            return result

        setattr(owner, name, timed)

    for stage, (owner, name) in ENDS.items():
        time_it(stage, owner, name)
    runpy.run_path(HERE / "stopwatch.py")


def spent(start, lamps):
    """µs in each stage, on the way to the first lamp after `start`. A burst passes through some many times."""
    ends, micros = next(ends for ends in lamps if ends[0][1] > start), Counter()
    for (_, before), (stage, end) in pairwise([("sent", start), *ends]):
        micros[stage] += (end - before) / 1000
    return micros


def profile(folder, samples, racing):
    log = folder / "stages"
    with racing(folder, program=["-m", __spec__.name, "--daemon", log]) as race:
        times = race.run(samples)
    lamps = [json.loads(line) for line in log.read_text().splitlines()]
    print(f"{'µs':20}", *ENDS, sep=" | ")
    for way in ("alone", "burst"):
        runs = sorted((spent(start, lamps) for start in race.sent[way]), key=Counter.total)
        for name, some, middle in (
            ("median", runs, median),
            ("slowest 2%", runs[-(samples // 50 or 1) :], mean),
        ):
            figures = (f"{middle(run[stage] for run in some):{len(stage)}.0f}" for stage in ENDS)
            print(f"{f'{way}, {name}':20}", *figures, sep=" | ")
    for way, (middle, slow) in times.items():
        print(f"{way}: median {1000 * middle:.0f} µs, 99th percentile {1000 * slow:.0f} µs")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--daemon"]:
        with Path(sys.argv[2]).open("w") as stages:
            del sys.argv[1:3]
            timed_daemon(stages)
    else:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("--samples", type=int, default=200)
        parser.add_argument("--load", action="store_true", help="as the benchmark's row under load")
        given = parser.parse_args()
        with tempfile.TemporaryDirectory() as scratch:
            profile(Path(scratch), given.samples, race_under_load if given.load else quiet_race)
