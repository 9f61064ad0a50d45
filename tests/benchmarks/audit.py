"""`python -m tests.benchmarks.audit JOURNAL...`: time and peak memory of the commands that read a whole journal.

Make the journals with `big_journal`. The bare loop only parses and hashes the same entries.
"""

import argparse
import os
import subprocess
import sys
import time

from tests.rigs.processes import SHOECTL

BARE = """
import hashlib, json, sqlite3, sys
last = bytes(32)
for *numbers, raw, happened, events, _ in sqlite3.connect(sys.argv[-1]).execute("SELECT * FROM entries"):
    json.loads(happened), json.loads(events)
    last = hashlib.sha256(last + f"{numbers},{raw.hex()}\\n{happened}\\n{events}".encode()).digest()
"""
READERS = {
    "bare loop": [sys.executable, "-c", BARE],
    "verify": [*SHOECTL, "verify"],
    "export": [*SHOECTL, "export"],
    "report": [*SHOECTL, "report", "--format", "html"],
}


def measure(command):
    """Seconds of CPU, seconds on the clock, and peak MB."""
    began = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return used.ru_utime + used.ru_stime, time.monotonic() - began, used.ru_maxrss / 1024


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journals", nargs="+")
    parser.add_argument("--only", action="append", choices=READERS)
    given = parser.parse_args()
    for name in given.only or READERS:
        for journal in given.journals:
            cpu, clock, memory = measure([*READERS[name], "--journal", journal])
            print(f"{name:<10} {cpu:7.1f} s CPU {clock:7.1f} s {memory:5.0f} MB  {journal}", flush=True)
