"""`python -m tests.benchmarks.floor_load [--tables N] [--real N] [--seconds S]`: one pit under a whole floor.

The broker, the pit and Chromium are real processes, and so are the daemon and uplink of each `--real` table. Every
other table is a thread with its own MQTT connection. It replays, in time, what the real game, journal and outbox
made of a simulated dealer's play beforehand. A misdeal's delay ends at the frame that draws it. It starts when the
daemon read the card or, for a replayed table, when its status was due to be published.
"""

import argparse
import multiprocessing
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event

from playwright.sync_api import sync_playwright

from controller.floor.broker import Broker
from controller.floor.messages import HEARTBEAT_SECONDS, Topic
from controller.floor.mosquitto import OPEN_TO_ALL, Mosquitto
from controller.floor.play import moment
from controller.settings.floor import Floor
from drivers.simulated.dealer import Dealer
from drivers.simulated.shoe import SimulatedShoe
from tests.floor.test_page import open_pit
from tests.rigs.browser import QUIET
from tests.rigs.desk import Desk, journal_records, letters
from tests.rigs.floor import PitProcess, floor_section, uplink
from tests.rigs.processes import Rig

PACE = 10
MISTAKES = ("overdraw", "unreadable", "wrong_side")
WATCH = """() => {
  window.seen = {};
  const list = document.getElementById("misdeals");
  new MutationObserver(() => requestAnimationFrame(() => {
    for (const item of list.children) seen[item.dataset.key] ??= Date.now() / 1000;
  })).observe(list, { childList: true });
}"""


def dealer(seed, rate):
    return Dealer("text", seed, labels=True, rate=rate, mistakes=MISTAKES)


def script(folder, number, seconds, rate):
    """(seconds from the start, records, status) for each change at one table."""
    deals, steps = dealer(number, rate), []
    with Desk(folder / f"{number}.db", table=f"T{number:03}") as desk:
        start = desk.time

        def note():
            records = [letter.payload for letter in letters(desk.outbox)]
            steps.append(((desk.time - start) / 1000, records, desk.status()))

        note()
        desk.wait(Random(number).randrange(60_000 // PACE))
        while desk.time < start + seconds * 1000:
            held = desk.state.waiting
            for message in deals.deal().messages:
                before = desk.state.coup.status, desk.state.coup.flags
                desk.feed(message.data)
                if before != (desk.state.coup.status, desk.state.coup.flags):
                    note()
                desk.wait(round(message.pause * 1000 / PACE))
            for coup in held:
                desk.rule("void", coup.shoe, coup.number)
                note()
    return [step for step in steps if step[0] < seconds], start


def replay(url, scripts, start, stop):
    def table(steps, origin):
        name, pending = steps[0][2].table, list(steps)
        broker = Broker(Floor(broker=url), name, Event())

        def work():
            status, beat_at = steps[0][2], 0
            while not stop.value:
                now = time.time()
                due = start.value + pending[0][0] if pending and start.value else beat_at
                if now < min(due, beat_at):
                    broker.wait(min(due, beat_at) - now)
                    continue
                if pending and start.value and now >= due:
                    _, records, status = pending.pop(0)
                    for record in records:
                        broker.publish(Topic.RECORDS.of(name), record, qos=1)
                if now >= beat_at:
                    beat_at = now + HEARTBEAT_SECONDS
                clock = moment(origin + 1000 * (now - (start.value or now)))
                payload = status.model_copy(update={"time": clock}).model_dump_json()
                broker.publish(Topic.STATUS.of(name), payload, qos=0, retain=True)

        time.sleep(Random(name).uniform(0, HEARTBEAT_SECONDS))
        broker.keep_up([], lambda *message: None, work)

    with ThreadPoolExecutor(len(scripts)) as threads:
        list(threads.map(lambda each: table(*each), scripts))


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def report(what, found, seen):
    delays = sorted(seen.get(key, float("inf")) - at for key, at in found.items())
    if delays:
        p50, p99 = (delays[int(share * len(delays))] for share in (0.5, 0.99))
        late = f"{sum(delay > 1 for delay in delays)} over 1 s"
        print(
            f"{what}: {len(delays)} misdeals, p50 {p50:.2f} s, p99 {p99:.2f} s, most {delays[-1]:.2f} s, {late}"
        )


def run(folder, given):
    scripts = [
        script(folder, number + 1, given.seconds, given.rate) for number in range(given.tables - given.real)
    ]
    start, stop = multiprocessing.RawValue("d"), multiprocessing.RawValue("b")
    with ExitStack() as stack:
        broker = stack.enter_context(Mosquitto(folder, f"{OPEN_TO_ALL}max_queued_messages 20000"))
        pit = stack.enter_context(PitProcess(folder, floor_section(broker)))
        pit.wait(lambda floor: not floor["deaf"])
        replayer = multiprocessing.get_context("fork").Process(
            target=replay, args=(broker.url, scripts, start, stop)
        )
        replayer.start()
        stack.callback(replayer.kill)
        rigs = {}
        for name in (f"R{number + 1}" for number in range(given.real)):
            (folder / name).mkdir()
            rigs[name] = stack.enter_context(Rig(folder / name, "text", floor_section(broker), name))
            stack.enter_context(uplink(rigs[name].config))
        chromium = stack.enter_context(sync_playwright()).chromium
        page = chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.set_viewport_size({"width": 1920, "height": 1080})
        open_pit(page, pit.url)
        page.get_by_text(f"{given.tables} of {given.tables} tables online").wait_for(timeout=90_000)
        page.evaluate(WATCH)

        start.value = time.time() + HEARTBEAT_SECONDS  # by then every replayed table has woken and seen it
        time.sleep(HEARTBEAT_SECONDS)
        cpu = cpu_seconds(pit.process.pid)
        shoes = [SimulatedShoe(dealer(1000 + at, 0.5), rig.pty, PACE) for at, rig in enumerate(rigs.values())]
        with ThreadPoolExecutor(len(shoes) + 1) as threads:
            for shoe in shoes:
                threads.submit(shoe.play)
            time.sleep(given.seconds)
            for shoe in shoes:
                shoe.stop()
        cpu = (cpu_seconds(pit.process.pid) - cpu) / given.seconds
        time.sleep(1)

        real = {name: journal_records(rig.journal, name) for name, rig in rigs.items()}
        made = {name: len(records) for name, records in real.items()}
        made |= {steps[0][2].table: sum(len(step[1]) for step in steps) for steps, _ in scripts}
        stored = sum(len(pit.records(name)) for name in made)
        if given.screenshot:
            page.screenshot(path=given.screenshot)
        seen = page.evaluate("seen")
        memory = next(
            line
            for line in Path(f"/proc/{pit.process.pid}/status").read_text().splitlines()
            if "VmHWM" in line
        )

    replayed = {}
    for at, _, status in (step for steps, _ in scripts for step in steps):
        for each in status.misdeals:
            replayed.setdefault(f"{status.table} {each.shoe} {each.coup} {each.kind}", start.value + at)
    live = {
        "{table} {shoe} {coup} {kind}".format_map(record): datetime.fromisoformat(record["time"]).timestamp()
        for records in real.values()
        for record in records
        if record["type"] == "misdeal"
    }
    print(
        f"{given.tables} tables for {given.seconds} s at {PACE} times the pace; load average {os.getloadavg()[0]:.1f}"
    )
    print(f"A second after the last, the pit had {stored} of {sum(made.values())} records")
    print(f"The pit used {cpu:.0%} of a core and {int(memory.split()[1]) // 1024} MB")
    report("Replayed tables", replayed, seen)
    report("Real tables", live, seen)
    report("All", replayed | live, seen)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=500)
    parser.add_argument("--real", type=int, default=4, help="how many of them are a daemon and an uplink")
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--rate", type=float, default=0.03, help="the share of replayed coups with a mistake")
    parser.add_argument("--screenshot", type=Path)
    with TemporaryDirectory() as scratch:
        run(Path(scratch), parser.parse_args())
