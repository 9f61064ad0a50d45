"""The board's memory, and the time from a coup's close to its lamp, with and without 200 open streams.

python -m tests.benchmarks.board_streams [--seconds 25] [--rounds 3]
"""

import argparse
import os
import re
import select
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from drivers.simulated.dealer import Dealer
from tests.rigs.board import ANY_PORT, open_streams, running_board
from tests.rigs.processes import Rig


def resident_megabytes(process):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def play(rig, dealer, pins, seconds):
    """Deals twenty messages a second. Gives the milliseconds from each close to its lamp."""
    delays, until_time = [], time.monotonic() + seconds
    while time.monotonic() < until_time:
        for data, *_ in dealer.deal().messages:
            time.sleep(0.05)
            with suppress(BlockingIOError):
                os.read(pins, 65_536)
            sent = time.perf_counter()
            rig.send(data)
            if data.strip() == b"END":
                assert select.select([pins], [], [], 10)[0], "no lamp"
                delays.append(1000 * (time.perf_counter() - sent))
    return delays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=25)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    dealer, delays = Dealer("text", 6), {0: [], 200: []}
    with tempfile.TemporaryDirectory() as folder:
        os.mkfifo(Path(folder) / "pins")  # the rig's trace of the pins, which can then be waited on
        pins = os.open(Path(folder) / "pins", os.O_RDONLY | os.O_NONBLOCK)
        with Rig(folder, more=ANY_PORT) as rig, running_board(rig.config, nice=10) as (board, url):
            for count in [0, 200] * options.rounds:
                with open_streams(url, count, deaf=count // 4) as tally:
                    cpu = cpu_seconds(board)
                    delays[count] += play(rig, dealer, pins, options.seconds)
                    print(
                        f"{count:3} streams: board {resident_megabytes(board):.1f} MB, "
                        f"{(cpu_seconds(board) - cpu) / options.seconds:.0%} of a core; "
                        f"{tally[0] / 1e6:.0f} MB read, {tally[1]} reading streams lost"
                    )
    for count, times in delays.items():
        median, ninety_fifth = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(
            f"{count:3} streams: lamp in {median:.2f} ms, 95% in {ninety_fifth:.2f} ms ({len(times)} coups)"
        )


if __name__ == "__main__":
    main()
