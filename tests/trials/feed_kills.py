"""`python -m tests.trials.feed_kills [KILLS [SEED]]`: kill -9 the manual's consumer in play, and the daemon and board.

The consumer must end with every event once, in order. The simulated dealer says what was dealt.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from random import Random
from threading import Event, Thread

from controller.journal.store import Journal
from drivers.simulated.dealer import Dealer
from tests.rigs.feed import DIRECT, TOKEN, consumed, free_port, from_the_manual
from tests.rigs.processes import SHOECTL, Process, Rig, until

LONGEST_LIFE = 0.15  # seconds, from its start or from its first event
LONGEST_LEAD = 60  # entries


def _lead(rig):
    """How many entries the consumer is behind."""
    (read,) = consumed(rig.folder, "ifnull(max(id + 0), 0)") or [0]
    with Journal.read(rig.journal) as journal:
        return journal.head().seq - read


def _deal(rig, seed, dealt, done):
    dealer = Dealer("angel-eye", seed, rate=0.05, mistakes=["overdraw"])
    while not done.is_set():
        if _lead(rig) > LONGEST_LEAD:  # so that it is killed both while it catches up and while it follows
            time.sleep(0.05)
            continue
        deal = dealer.deal()
        dealt.append((list(deal.truth.player), list(deal.truth.banker), deal.truth.winner))
        for message in deal.messages:
            rig.pty.write(message.data)
            time.sleep(0.01)


def run(folder, kills=1000, seed=1, every=25):
    """After `every` kills of the consumer comes one of the daemon, and between those one of the board."""
    folder, random, port, tally, dealt, done = Path(folder), Random(seed), free_port(), Counter(), [], Event()
    (folder / "tokens").write_text(TOKEN)
    (folder / "consumer.py").write_text(from_the_manual("A consumer"))

    def consumer():
        command = [sys.executable, "consumer.py", f"http://127.0.0.1:{port}/api/feed"]
        return subprocess.Popen(command, cwd=folder, env=DIRECT, stdout=subprocess.PIPE, stderr=log)

    with ExitStack() as stack:
        log = stack.enter_context((folder / "consumer.log").open("w"))
        more = f'[board]\nlisten = "127.0.0.1:{port}"\nfeed_tokens = "tokens"'
        rig = stack.enter_context(Rig(folder, "angel-eye", more))
        board = stack.enter_context(Process(folder / "board.log", *SHOECTL, "board", "--config", rig.config))
        dealing = Thread(target=_deal, args=(rig, seed, dealt, done))
        dealing.start()
        stack.callback(dealing.join)
        stack.callback(done.set)
        for life in range(1, kills + 1):
            with consumer() as process:
                try:
                    if life % (every // 2) == 0 or random.random() < 0.7:
                        assert process.stdout.readline(), (folder / "consumer.log").read_text()
                        tally["of them in mid-stream"] += 1
                    if life % every == 0:
                        rig.kill()
                        rig.start(wait=False, traced=False)
                        tally["daemon"] += 1
                    elif life % every == every // 2:
                        board.kill()
                        board.start()
                        tally["board"] += 1
                    time.sleep(random.uniform(0, LONGEST_LIFE))
                    assert process.poll() is None, (folder / "consumer.log").read_text()
                finally:
                    process.kill()
            tally["consumer"] += 1
        rig.wait(lambda status: status["health"]["reader"] == "connected")
        done.set()
        dealing.join()
        rig.stop()
        whole = [json.loads(line) for line in rig.cli("events").stdout.splitlines()]
        with consumer() as process:
            Thread(target=process.stdout.read, daemon=True).start()
            try:
                until(lambda: sum(consumed(folder, "count(*)")) >= len(whole), 120)
            finally:
                process.kill()
        got, exported = consumed(folder), rig.export("coup")

    assert got == whole and len({event["id"] for event in got}) == len(got)
    results = [event for event in got if event["type"] == "coup"]
    assert [{name: event[name] for name in exported[0]} for event in results] == exported
    truths = iter(dealt)
    assert all((each["player"], each["banker"], each["winner"]) in truths for each in results)
    return dict(tally, events=len(got), dealt=len(dealt), results=len(results))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(run(scratch, *map(int, sys.argv[1:])))
