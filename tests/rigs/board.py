"""A real table in its own process, and a real board."""

import multiprocessing
import os
import re
import selectors
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from controller.board.app import board_app
from controller.settings.load import load
from controller.web.server import serving
from tests.rigs.processes import SHOECTL, Rig, until
from tests.rigs.visitor import Visitor, enrol, hashing_once

ANY_PORT = '[board]\nlisten = "127.0.0.1:0"\n'
BANKER_WINS = "2S 9H 3D KC END"  # a natural 9, to 5
PLAYER_WINS = "8S 2H KD 3C END"  # a natural 8, to 5


@contextmanager
def table(folder, more="", name="Baccarat 7", protocol="text", time_zone="UTC", board="", apart=False):
    """Gives the rig, with the board's `url`. If `apart`, the board runs in a process of its own, `rig.board`."""
    enrol(folder)
    rig = Rig(folder, protocol, f"{more}\n{ANY_PORT}{board}")
    own = f"[table]\nname = '{name}'\ntime_zone = '{time_zone}'\n"
    rig.config.write_text(rig.config.read_text().replace("[table]\n", own))
    with rig, (running_board if apart else _board_on_a_thread)(rig.config) as (rig.board, rig.url):
        until(lambda: Visitor(rig.url).get("/api/state").status == 200)
        yield rig


@contextmanager
def _board_on_a_thread(path):
    config = load(path)
    app = board_app(
        config.board, config.control.socket, config.journal.path, time_zone=config.table.time_zone
    )
    with hashing_once(), serving(app, config.board) as url:
        yield None, url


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
