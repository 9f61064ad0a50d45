"""`python -m tests.trials.floor_kills [KILLS [SEED]]`: the floor loses nothing, whatever is killed.

Real daemons play on ptys while the broker, the uplinks and the pit get SIGKILL in a random order. The broker keeps
a store, which is wiped at every second kill. At the end the pit must hold exactly the journals' records.
"""

import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from controller.floor.mosquitto import OPEN_TO_ALL, Mosquitto
from drivers.simulated.dealer import Dealer
from drivers.simulated.shoe import SimulatedShoe
from tests.rigs.desk import journal_records
from tests.rigs.floor import PitProcess, bare, floor_section, uplink
from tests.rigs.processes import Rig, until

PACE = 300


def run(folder, kills=100, seed=1, tables=3, longest_wait=2.0):
    random, killed = Random(seed), Counter()
    settings = f"{OPEN_TO_ALL}persistence true\npersistence_location {folder}/\nautosave_interval 1"
    with ExitStack() as stack:
        broker = stack.enter_context(Mosquitto(folder, settings))
        pit = stack.enter_context(PitProcess(folder, floor_section(broker)))
        victims, rigs, shoes = {"broker": broker, "pit": pit}, {}, []
        threads = stack.enter_context(ThreadPoolExecutor(tables))
        for number in range(tables):
            name, protocol = f"B{number}", ("angel-eye", "text")[number % 2]
            (folder / name).mkdir()
            rig = rigs[name] = stack.enter_context(Rig(folder / name, protocol, floor_section(broker), name))
            victims[f"uplink {name}"] = stack.enter_context(uplink(rig.config))
            shoes.append(SimulatedShoe(Dealer(protocol, seed + number, rate=0.1), rig.pty, PACE))
            stack.callback(shoes[-1].stop)
            threads.submit(shoes[-1].play)

        until(lambda: all(map(pit.records, rigs)))
        for _ in range(0, kills, len(victims)):
            for name in random.sample(list(victims), len(victims)):
                victims[name].kill()
                killed[name] += 1
                if name == "broker" and killed[name] % 2:
                    (folder / "mosquitto.db").unlink(missing_ok=True)
                    killed["wipes"] += 1
                time.sleep(random.uniform(0, longest_wait / 2))
                victims[name].start()
                time.sleep(random.uniform(0, longest_wait))

        for shoe, rig in zip(shoes, rigs.values(), strict=True):
            shoe.stop()
            assert rig.stop() == 0
        held = {name: journal_records(rig.journal, name) for name, rig in rigs.items()}
        until(lambda: all(len(pit.records(name)) >= len(held[name]) for name in held), 90)
        sealed = 0
        for name, records in held.items():
            for stored, record in zip(pit.records(name), records, strict=True):
                if stored["sealed"]:  # play stopped before its coup closed
                    sealed += 1
                    assert stored["coup"] >= records[-1]["coup"] and stored["shoe"] == records[-1]["shoe"]
                    record = record | {key: stored[key] for key in record.keys() & {"message"}}
                assert bare(stored) == record
        assert pit.wait(lambda floor: True)["alarms"] == []
    return {"records": sum(map(len, held.values())), "still sealed": sealed, **killed}


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print("The pit has exactly the tables' records:", run(Path(scratch), *map(int, sys.argv[1:])))
