"""The daemon's footprint on each simulated reader and by hand, with ten side wagers of the house's own."""

import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from controller.settings.editing import as_toml
from controller.technician.service import shipped
from drivers.simulated.dealer import Dealer
from drivers.simulated.wires import READERS
from tests.benchmarks import footprint
from tests.rigs.processes import Rig
from tests.rigs.wired import sections_for

WAGERS = tomllib.loads((shipped("config") / "side-wagers.toml").read_text())["wagers"] | {
    f"tie_on_{total}": {"pays": [{"winner": "tie", "banker_total": total, "odds": 40}]} for total in (6, 7, 8)
}
APART = 0.05  # seconds, so that each message has a commit of its own


def _table(folder, name):
    dealer = Dealer("text" if name == "hand" else name, seed=14)
    rig, rules = Rig(tempfile.mkdtemp(dir=folder)), {"decks": dealer.wire.house.decks}
    sections = sections_for(dealer.wire, rules=rules, gpio={"backend": "mock"}, wagers=WAGERS)
    sections["reader"] = {"protocol": "hand"} if name == "hand" else sections["reader"] | {"port": "port"}
    rig.config.write_text(as_toml(sections))
    return rig, dealer


def _play(name, rig, dealer, coups):
    """KB written for a coup."""
    before = footprint.proc(rig.process.pid, "io", "wchar")
    for _ in range(coups):
        for message in (deal := dealer.deal()).messages:
            if message.button:
                rig.ask("press", button=message.button.replace("_", "-"))
            if name == "hand" and message.data:
                rig.ask("deal", words=[message.data.decode().strip()])
            else:
                rig.send(message.data)
            time.sleep(max(message.least, APART))
        rig.wait_view(coup=deal.truth.coup, winner=deal.truth.winner)
    return (footprint.proc(rig.process.pid, "io", "wchar") - before) / coups / 1024


def footprints(folder, coups):
    """For each reader: peak MB, KB written a coup, per cent of a core when idle, and its start over the baseline's."""
    tables = {name: _table(folder, name) for name in (*READERS, "hand")}
    rigs = [rig for rig, _ in tables.values()]
    with ExitStack() as stack, ThreadPoolExecutor(len(rigs)) as pool:
        for rig in rigs:
            stack.push(rig)
        least, *starts = footprint.start_times(folder, [rig.config for rig in rigs], 7)
        for rig in rigs:
            rig.start(wait=False, traced=False).wait(lambda status: not status["view"]["fault"])
            rig.press("clear")  # a restart is a break
        written = list(pool.map(lambda name: _play(name, *tables[name], coups), tables))
        idle = list(pool.map(lambda rig: footprint.idle(rig, 20)[0], rigs))
        peaks = [footprint.proc(rig.process.pid, "status", "VmHWM") / 1024 for rig in rigs]
    return dict(
        zip(tables, zip(peaks, written, idle, [each / least for each in starts], strict=True), strict=True)
    )
