"""The control socket: JSON lines, commands in and status out. A slow or rude client holds up only itself."""

import json
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Thread

from controller.daemon.address import short_address
from controller.daemon.client import Unreachable, connect
from controller.daemon.inbox import Inbox
from controller.daemon.signature import Enrolled, signed, supervisor
from controller.daemon.status import StatusBoard
from controller.game.events import Event, StakeRefused
from controller.game.inputs import Input
from controller.game.play.stakes import why_refused
from controller.game.play.turn import Refused
from controller.journal.entry import Stamp
from controller.journal.records import record_of
from controller.problem import Problem

LONGEST_LINE = 16_384
MOST_CLIENTS = 32
MOST_WATCHERS = 32  # beside those
HEARTBEAT_SECONDS = 0.9
SETTLE_SECONDS = 0.02  # lets a burst of frames reach the lamps before anything is rendered
ANSWER_SECONDS = 8


class _Clients:
    def __init__(self, enrolled: Enrolled) -> None:
        self.enrolled = enrolled
        self.talking: dict[socket.socket, float] = {}  # when each last spoke
        self.watching: set[socket.socket] = set()

    def admit(self, client: socket.socket) -> None:
        """The one that has been quiet longest makes room, so that idle clients cannot keep a ruling out."""
        talking = self.talking.copy()
        if len(talking) >= MOST_CLIENTS:
            quietest = min(talking, key=talking.__getitem__)
            self.talking.pop(quietest, None)
            with suppress(OSError):
                quietest.shutdown(socket.SHUT_RD)  # a command that it has sent is still answered
        self.talking[client] = time.monotonic()

    def forget(self, client: socket.socket) -> None:
        self.talking.pop(client, None)
        self.watching.discard(client)


@contextmanager
def control_socket(path: Path, inbox: Inbox, status: StatusBoard, enrolled: Enrolled) -> Iterator[None]:
    clients = _Clients(enrolled)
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
            for client in [*clients.talking, *clients.watching]:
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


def _accept(listener: socket.socket, clients: _Clients, inbox: Inbox, status: StatusBoard) -> None:
    def serve(client: socket.socket) -> None:
        with suppress(OSError), client:
            try:
                _converse(client, clients, inbox, status)
            finally:
                clients.forget(client)

    while True:
        try:
            client, _ = listener.accept()
        except OSError:
            return
        clients.admit(client)
        Thread(target=serve, args=(client,), name="client", daemon=True).start()


def _converse(client: socket.socket, clients: _Clients, inbox: Inbox, status: StatusBoard) -> None:
    from controller.daemon.commands import (  # slow, and a start needs none
        LimitsCommand,
        Look,
        RuleCommand,
        parse,
    )

    with client.makefile("rb") as lines:
        while line := lines.readline(LONGEST_LINE + 1):
            if len(line) > LONGEST_LINE:
                client.sendall(_refusal(f"A command may have {LONGEST_LINE} bytes at most."))
                return
            if not line.strip():
                continue
            stamp, clients.talking[client] = inbox.now(), time.monotonic()
            try:
                command = parse(line)
                if isinstance(command, LimitsCommand):
                    command.by = supervisor(command.by, clients.enrolled)
                if isinstance(command, RuleCommand):
                    ruling = signed(command.ruling(), command.second_pin, client, clients.enrolled)
                    client.sendall(_carry_out([ruling], stamp, inbox, status))
                elif not isinstance(command, Look):
                    client.sendall(_carry_out(command.inputs(), stamp, inbox, status))
                elif command.command == "watch":
                    if len(clients.watching) >= MOST_WATCHERS:
                        raise Refused(
                            f"{MOST_WATCHERS} connections are watching the table already. Close one."
                        )
                    clients.forget(client)
                    clients.watching.add(client)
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


def _carry_out(inputs: Sequence[Input], stamp: Stamp, inbox: Inbox, status: StatusBoard) -> bytes:
    if not inbox.catch_up():  # a card that reached the port first must be judged first
        raise Refused("The table is behind with its reader. Nothing was done: try again.")
    answers: Queue[tuple[Sequence[Event] | str, int]] = Queue()
    inbox.put(
        [(happened, b"") for happened in inputs],
        lambda answer: answers.put((answer, status.snapshot.seq)),
        stamp,
    )
    try:
        answer, seq = answers.get(timeout=ANSWER_SECONDS)
    except Empty:
        raise Refused("The table did not answer. See `shoectl log` before you repeat the command.") from None
    if isinstance(answer, str):
        raise Refused(answer)
    for event in answer:
        if isinstance(event, StakeRefused):
            raise Refused(why_refused(event))
    records = list(filter(None, map(record_of, answer)))
    return json.dumps({"ok": True, "records": records, "seq": seq}).encode() + b"\n"


def _refusal(why: str) -> bytes:
    return json.dumps({"ok": False, "error": why}).encode() + b"\n"
