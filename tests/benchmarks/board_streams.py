"""The board's memory, and the time from a coup's close to its lamp, with and without 200 open streams.

python -m tests.benchmarks.board_streams [--seconds 25] [--rounds 3]
"""

import argparse
import multiprocessing
import os
import re
import select
import selectors
import socket
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from drivers.simulated.dealer import Dealer
from tests.rigs.processes import SHOECTL, Rig, until

ANY_PORT = '[board]\nlisten = "127.0.0.1:0"\n'


@contextmanager
def running_board(config, nice=0):
    """`shoectl board` in a process of its own. Gives the process and its URL."""
    log = Path(config).with_name("board.log")
    with log.open("w") as stderr:
        process = subprocess.Popen(
            ["nice", f"-n{nice}", *SHOECTL, "board", "--config", config], stderr=stderr
        )
    try:

        def address():
            assert process.poll() is None, log.read_text()
            return re.search(r"is at (\S+)\n", log.read_text())

        url = until(address)[1]
        yield process, url
    finally:
        process.kill()
        process.wait()


def _hold(port, count, deaf, ready, stop, tally):
    os.nice(19)  # these stand for other machines
    selector = selectors.DefaultSelector()

    def open_stream(reads):
        stream = socket.socket()
        stream.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536 if reads else 4096)
        stream.connect(("127.0.0.1", port))
        stream.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert stream.recv(12, socket.MSG_WAITALL) == b"HTTP/1.1 200"
        return stream

    for _ in range(count - deaf):
        selector.register(open_stream(True), selectors.EVENT_READ)
    unread = [open_stream(False) for _ in range(deaf)]
    ready.set()
    while not stop.is_set():
        for key, _ in selector.select(0.1):
            data = b""
            with suppress(ConnectionResetError):
                data = key.fileobj.recv(1 << 20)
            tally[0] += len(data)
            if not data:
                tally[1] += 1
                selector.unregister(key.fileobj)
        time.sleep(0.01)
    for stream in unread:
        stream.close()


@contextmanager
def open_streams(url, count=200, deaf=50):
    """Holds streams open from another process; `deaf` of them never read.

    Gives a live pair: the bytes that the others have read, and how many of those the board has closed.
    """
    spawn = multiprocessing.get_context("spawn")
    ready, stop, tally = spawn.Event(), spawn.Event(), spawn.Array("q", 2)
    holder = spawn.Process(target=_hold, args=(urlsplit(url).port, count, deaf, ready, stop, tally))
    holder.start()
    try:
        assert ready.wait(60), "the streams did not open"
        yield tally
    finally:
        stop.set()
        holder.join()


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
