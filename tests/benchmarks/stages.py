"""`python -m tests.benchmarks.stages`: where the time goes between a closing frame and its lamp.

It runs the latency benchmark on a daemon that reads the clock at the end of each stage, which adds a little to each.
"""

import argparse
import json
import runpy
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from controller.daemon import recorder
from controller.daemon.inbox import Inbox
from controller.journal.writer import Writer
from drivers.panel.lamps import LampBank
from drivers.readers.listener import Listener
from drivers.readers.ports import _SerialPort
from tests.benchmarks.latency import HERE, Race
from tests.rigs.processes import Rig

ENDS = {
    "waking": (_SerialPort, "wait"),
    "reading the port": (_SerialPort, "read"),
    "decoding": (Listener, "read"),
    "handing over to the loop": (Inbox, "take"),
    "judging": (recorder, "step"),
    "encoding and hashing": (recorder, "chained"),
    "committing": (Writer, "append"),
    "setting the lamps": (LampBank, "show"),
}


def timed_daemon(log):
    ended = {}

    def time_it(stage, owner, name):
        function = getattr(owner, name)

        def timed(*arguments, **options):
            result = function(*arguments, **options)
            if stage == "waking":
                ended.clear()
            ended.setdefault(stage, time.monotonic_ns())
            if stage == "setting the lamps" and "on" in arguments[1][:3] and len(ended) == len(ENDS):
                print(json.dumps(ended), file=log, flush=True)
            return result

        setattr(owner, name, timed)

    for stage, (owner, name) in ENDS.items():
        time_it(stage, owner, name)
    runpy.run_path(HERE / "stopwatch.py")


def profile(folder, samples):
    log, rig = folder / "stages", Rig(folder, "angel-eye")
    with Race(rig, ["-m", __spec__.name, "--daemon", log]) as race:
        times = race.run(samples)
    rig.pty.close()
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    lamps = [next(each for each in lines if each["waking"] > start) for start in race.sent["alone"]]
    for each, start in zip(lamps, race.sent["alone"], strict=True):
        each["sent"] = start
    for before, stage in pairwise(["sent", *ENDS]):
        print(f"{median(each[stage] - each[before] for each in lamps) / 1000:6.0f} µs  {stage}")
    print(", ".join(f"{way} {1000 * middle:.0f} µs" for way, (middle, _) in times.items()))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--daemon"]:
        with Path(sys.argv[2]).open("w") as stages:
            del sys.argv[1:3]
            timed_daemon(stages)
    else:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("--samples", type=int, default=200)
        with tempfile.TemporaryDirectory() as scratch:
            profile(Path(scratch), parser.parse_args().samples)
