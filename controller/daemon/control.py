"""The control socket: JSON lines, commands in and status out. A slow or rude client holds up only itself."""

import json
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from controller.daemon.address import short_address
from controller.daemon.client import Unreachable, connect
from controller.daemon.commands import Look, parse
from controller.daemon.inbox import Inbox
from controller.daemon.status import StatusBoard
from controller.game.events import Event, StakeRefused
from controller.game.inputs import Input
from controller.game.play.turn import Refused
from controller.journal.records import record_of
from controller.problem import Problem

LONGEST_LINE = 16_384
MOST_CLIENTS = 32
HEARTBEAT_SECONDS = 0.9
SETTLE_SECONDS = 0.02  # lets a burst of frames reach the lamps before anything is rendered
ANSWER_SECONDS = 8


@contextmanager
def control_socket(path: Path, inbox: Inbox, status: StatusBoard) -> Iterator[None]:
    clients: set[socket.socket] = set()
    with _listen(path) as listener:
        acceptor = Thread(
            target=_accept, args=(listener, clients, inbox, status), name="control", daemon=True
        )
        acceptor.start()
        try:
            yield
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            acceptor.join()
            for client in clients.copy():
                with suppress(OSError):
                    client.shutdown(socket.SHUT_RDWR)
            with suppress(OSError):
                path.unlink()


def _listen(path: Path) -> socket.socket:
    if path.is_socket():
        try:
            connect(path).close()
        except Unreachable:
            path.unlink()  # left by a daemon that was killed
        else:
            raise Problem(f"Another table is using {path}. Give control.socket another path.")
    listener = socket.socket(socket.AF_UNIX)
    try:
        with short_address(path) as address:
            listener.bind(address)
        path.chmod(0o660)  # whoever can connect can rule
    except OSError as error:
        listener.close()
        raise Problem(
            f"Cannot make the control socket {path}: {error.strerror or error}. "
            "Give control.socket an unused name in a folder that this user may write."
        ) from None
    listener.listen(MOST_CLIENTS)
    return listener


def _accept(listener: socket.socket, clients: set[socket.socket], inbox: Inbox, status: StatusBoard) -> None:
    def serve(client: socket.socket) -> None:
        with suppress(OSError), client:
            try:
                _converse(client, inbox, status)
            finally:
                clients.discard(client)

    while True:
        try:
            client, _ = listener.accept()
        except OSError:
            return
        if len(clients) >= MOST_CLIENTS:
            with suppress(OSError), client:
                client.sendall(_refusal(f"The table already has {MOST_CLIENTS} connections. Close one."))
        else:
            clients.add(client)
            Thread(target=serve, args=(client,), name="client", daemon=True).start()


def _converse(client: socket.socket, inbox: Inbox, status: StatusBoard) -> None:
    with client.makefile("rb") as lines:
        while line := lines.readline(LONGEST_LINE + 1):
            if len(line) > LONGEST_LINE:
                client.sendall(_refusal(f"A command may have {LONGEST_LINE} bytes at most."))
                return
            if not line.strip():
                continue
            try:
                command = parse(line)
                if not isinstance(command, Look):
                    client.sendall(_carry_out(command.as_input(), inbox))
                elif command.command == "watch":
                    _stream(client, inbox, status)
                else:
                    client.sendall(status.render(status.snapshot))
            except Refused as refusal:
                client.sendall(_refusal(str(refusal)))


def _stream(client: socket.socket, inbox: Inbox, status: StatusBoard) -> None:
    client.settimeout(ANSWER_SECONDS)
    while True:
        snapshot = status.snapshot
        if not inbox.stuck:  # silence, so that no screen shows an old view as live
            client.sendall(status.render(snapshot))
        status.wait_past(snapshot, HEARTBEAT_SECONDS)
        time.sleep(SETTLE_SECONDS)


def _carry_out(happened: Input, inbox: Inbox) -> bytes:
    answers: SimpleQueue[Sequence[Event] | str] = SimpleQueue()
    inbox.put([(happened, b"")], answers.put)
    try:
        answer = answers.get(timeout=ANSWER_SECONDS)
    except Empty:
        raise Refused("The table did not answer. See `shoectl log` before you repeat the command.") from None
    if isinstance(answer, str):
        raise Refused(answer)
    for event in answer:
        if isinstance(event, StakeRefused):
            raise Refused(event.reason)
    return json.dumps({"ok": True, "records": list(filter(None, map(record_of, answer)))}).encode() + b"\n"


def _refusal(why: str) -> bytes:
    return json.dumps({"ok": False, "error": why}).encode() + b"\n"
