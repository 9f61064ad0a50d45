"""How fast `replay` and `verify` go, beside a bare loop over the same entries, and in how much memory."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from drivers.simulated.dealer import Dealer
from tests.rigs.processes import SHOECTL

BARE_LOOP = """
import hashlib, json, sqlite3, sys
previous = bytes(32)
for raw, happened, events in sqlite3.connect(sys.argv[1]).execute("SELECT raw, input, events FROM entries"):
    json.loads(happened), json.loads(events)
    previous = hashlib.sha256(previous + raw + happened.encode() + events.encode()).digest()
"""
# getrusage would count the memory of the process that started it.
PEAK = (
    "import atexit, sys; atexit.register(lambda: open({!r}, 'w').write(open('/proc/self/status').read()))\n"
)


def timed(program, *arguments):
    """Seconds, and peak resident MB."""
    with tempfile.NamedTemporaryFile() as status:
        start = time.perf_counter()
        command = [sys.executable, "-c", PEAK.format(status.name) + program, *map(str, arguments)]
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - start
        return seconds, int(Path(status.name).read_text().partition("VmHWM:")[2].split()[0]) / 1024


def bare(journal):
    return timed(BARE_LOOP, journal)


def verify(journal):
    return timed(SHOECTL[-1], "verify", "--journal", journal)


def log(journal, *options):
    return timed(SHOECTL[-1], "log", "--journal", journal, *options)


def replay(folder, coups):
    dealer, recording = Dealer("angel-eye", seed=1), folder / "recording"
    with recording.open("wb") as file:
        file.writelines(dealer.deal().data for _ in range(coups))
    return timed(SHOECTL[-1], "replay", recording, "--json")
