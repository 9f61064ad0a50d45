"""`python -m tests.benchmarks.event_feed [--journal FILE]`: how soon, how idle, and how quick to resume the feed is.

FILE is a long journal, from `python -m tests.trials.big_journal FILE 600000`.
"""

import argparse
import json
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

from controller.journal.feed.cursor import Cursor
from controller.journal.store import Journal
from drivers.simulated.dealer import Dealer
from tests.rigs.board import ANY_PORT, running_board
from tests.rigs.feed import TOKEN
from tests.rigs.journal import Journalled
from tests.rigs.processes import SHOECTL, Rig, shoectl
from tests.rigs.visitor import Visitor
from tests.trials.big_journal import build

QUIET = 0.03  # seconds before each timed write, so that every program is asleep, as it is at a table
IDLE = 10


def _processor_seconds(process):
    return (
        sum(int(f.read_text().split()[0]) for f in Path(f"/proc/{process.pid}/task").glob("*/schedstat"))
        / 1e9
    )


def _cards():
    dealer = Dealer("text", 11)
    while True:
        yield from (message.data for message in dealer.deal().messages if message.data)


def follow(folder, way, samples):
    (folder / "tokens").write_text(TOKEN)
    with ExitStack() as stack:
        rig = stack.enter_context(Rig(folder, more=f'{ANY_PORT}feed_tokens = "tokens"'))
        if way == "/api/feed":
            process, url = stack.enter_context(running_board(rig.config))
            stream = Visitor(url).open("GET", way, authorization=f"Bearer {TOKEN}")
        else:
            command = [*SHOECTL, "events", "--follow", "--config", rig.config]
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(process.kill)
            stream = process.stdout
        events = (json.loads(line[line.index(b"{") :]) for line in iter(stream.readline, b"") if b"{" in line)
        next(events)
        times = []
        for data in _cards():
            time.sleep(QUIET)
            start = time.monotonic()
            rig.send(data)
            if len(card := data.decode().strip()) == 2:
                next(event for event in events if event.get("card") == card)
                times.append((time.monotonic() - start) * 1000)
            if len(times) == samples:
                break
        before = _processor_seconds(process)
        time.sleep(IDLE)
        idle = (_processor_seconds(process) - before) / IDLE
    print(
        f"{way}: a card's last byte to its event, median {median(times):.1f} ms, "
        f"99th percentile {quantiles(times, n=100)[98]:.1f} ms (goal 20); idle, {idle:.2%} of a core"
    )


def resume(what, path):
    """From the last event of a whole shoe, which is the most that is ever read to find a place."""
    with Journal.read(path) as journal:
        shoes = journal.shoes()
    cursor, events = Cursor(path, shoe=str(shoes[-2:][0])), []
    while cursor.behind:
        events += cursor.read()
    last = [event for event in events if event["shoe"] == shoes[-2:][0]][-1]["id"]
    finding, whole = [], []
    for _ in range(7):
        start = time.monotonic()
        Cursor(path, last)
        finding.append(time.monotonic() - start)
        shoectl("events", "--journal", path, "--after", events[-1]["id"], check=True)
        whole.append(time.monotonic() - start - finding[-1])
    print(
        f"{what}: `events --after` its last event takes {median(whole) * 1000:.0f} ms; "
        f"finding the end of a shoe, {median(finding) * 1000:.0f} ms"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--journal", type=Path)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--folder", help="on the disk that the journal would be on")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
        for way in ("events --follow", "/api/feed") if given.samples else ():
            follow(Path(tempfile.mkdtemp(dir=scratch)), way, given.samples)
        with Journalled(Path(scratch, "empty.db")):
            build(Path(scratch, "short.db"), 100)
        resume("No coups", Path(scratch, "empty.db"))
        resume("100 coups", Path(scratch, "short.db"))
        if given.journal:
            resume(given.journal.name, given.journal)
