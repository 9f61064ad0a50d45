"""A reader behind a device server: Debian's ser2net, and a small server that is slow or dies."""

import ctypes
import os
import re
import shutil
import socket
import struct
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import pytest
import serial
from serial.rfc2217 import PortManager
from serial.urlhandler import protocol_socket
from typer.testing import CliRunner

from controller.cli.main import build
from controller.game.inputs import CardRead, Connected, Disconnected
from controller.problem import Problem
from controller.settings.reader import Reader
from drivers.readers import device_server, transport
from drivers.readers.ports import PORT_ERRORS, open_port
from drivers.simulated.cable import Pty
from tests.rigs.line import reading
from tests.rigs.processes import Process, until

STOCK = Path("/etc/ser2net.yaml")
BANNER = b"\r\nser2net port tcp,2000 device serialdev,/dev/ttyS0 [9600N81] (Linux)\r\n\r\n"
SO_ATTACH_FILTER = 26
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:serial.rfc2217")
either_url = pytest.mark.parametrize("scheme", ["socket", "rfc2217"])


@pytest.fixture(autouse=True)
def quick_to_close(monkeypatch):
    monkeypatch.setattr(protocol_socket, "time", SimpleNamespace(sleep=lambda _: None))  # 0.3 s at each close


@contextmanager
def ser2net(folder, rfc2217=False, kicks=True):
    """Debian's config, with our own devices and ports. Gives the first port, whose device is `folder / "reader"`.

    That config has no RFC 2217, and a second user takes the port from the first. The options change each of these.
    """
    if not (program := shutil.which("ser2net", path=f"{os.defpath}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "ser2net is not installed (apt install ser2net)"
        )
    with ExitStack() as held:
        free = [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(4)]
    ports, accepter = iter(free), "telnet(rfc2217),tcp" if rfc2217 else "tcp"
    config = re.sub(r"tcp,localhost,\d+", lambda _: f"{accepter},localhost,{next(ports)}", STOCK.read_text())
    config = config.replace("/dev/ttyS0", str(folder / "reader")).replace("/dev/ttyS1", str(folder / "spare"))
    (folder / "ser2net.yaml").write_text(config.replace("kickolduser: true", f"kickolduser: {kicks}".lower()))
    with Process(folder / "ser2net.log", program, "-n", "-u", "-c", folder / "ser2net.yaml"):
        until(lambda: f":{free[0]:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text())  # it listens
        yield free[0]


@contextmanager
def another_user(port):
    with socket.create_connection(("127.0.0.1", port), timeout=30) as user:
        until(lambda: b"ser2net" in user.recv(1024))
        yield


@contextmanager
def serving(answer):
    """A server that calls `answer` for each connection, and then hangs up. Gives its port."""

    def serve():
        with suppress(OSError):
            while True:
                with server.accept()[0] as line:
                    answer(line)

    with socket.create_server(("127.0.0.1", 0)) as server:
        Thread(target=serve, daemon=True).start()
        yield server.getsockname()[1]
        server.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize(("scheme", "rfc2217"), [("socket", False), ("socket", True), ("rfc2217", True)])
def test_the_banner_is_no_card_and_a_card_just_behind_it_is_kept(tmp_path, scheme, rfc2217):
    with (
        closing(Pty(tmp_path / "reader")) as pty,
        ser2net(tmp_path, rfc2217) as port,
        reading(f"{scheme}://127.0.0.1:{port}") as heard,
    ):
        until(pty.listening)
        pty.write(b"9S\r\n")
        assert isinstance(heard(), Connected)
        pty.write(b"2H\r\n")
        assert [heard(), heard()] == [CardRead("9S"), CardRead("2H")]


def url(scheme, port):
    return f"{scheme}://127.0.0.1:{port}" + ("?timeout=1" if scheme == "rfc2217" else "")


def faults_until(words, heard):
    """Over RFC 2217, ser2net now and then hangs up before it has sent its words. That is a fault too."""
    for _ in range(3):
        fault = heard()
        assert isinstance(fault, Disconnected)
        if words in fault.reason:
            return
    pytest.fail(fault.reason)


@either_url
def test_a_busy_port_is_a_fault_that_quotes_the_server_until_it_is_free(tmp_path, scheme, monkeypatch):
    dialled = []
    monkeypatch.setattr(transport, "open_port", lambda *given: dialled.append(given) or open_port(*given))
    with (
        closing(Pty(tmp_path / "reader")) as pty,
        ser2net(tmp_path, scheme == "rfc2217", kicks=False) as port,
        ExitStack() as busy,
    ):
        busy.enter_context(another_user(port))
        with reading(url(scheme, port)) as heard:
            faults_until("'Port already in use'", heard)
            until(lambda: len(dialled) > (3 if scheme == "socket" else 1))  # it is refused again and again
            busy.close()
            while isinstance(happened := heard(), Disconnected):
                assert scheme == "rfc2217", "the same refusal is one fault"
            pty.write(b"9S\r\n")
            assert (type(happened), heard()) == (Connected, CardRead("9S"))


@either_url
def test_a_server_whose_reader_is_unplugged_is_quoted_too(tmp_path, scheme):
    with ser2net(tmp_path, scheme == "rfc2217") as port, reading(url(scheme, port)) as heard:
        faults_until("'Device open failure", heard)


def test_rfc2217_to_a_stock_ser2net_says_to_use_socket(tmp_path):
    with (
        closing(Pty(tmp_path / "reader")),
        ser2net(tmp_path) as port,
        reading(url("rfc2217", port)) as heard,
    ):
        assert "use socket://" in heard().reason


def test_the_technicians_commands_quote_the_server_and_hear_no_banner(tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)  # or `capture` would keep the suite's Ctrl-C
    config = tmp_path / "table.toml"

    def said(*command):
        done = CliRunner().invoke(build(command[0]), list(map(str, [*command, "--config", config])))
        return done.output + (str(done.exception) if isinstance(done.exception, Problem) else "")

    with closing(Pty(tmp_path / "reader")), ser2net(tmp_path, kicks=False) as port:
        config.write_text(f'[reader]\nprotocol = "text"\nport = "socket://127.0.0.1:{port}"\n')
        capture = ("capture", tmp_path / "shoe.bin", "--seconds", "1")
        with another_user(port):
            for command in (("doctor", "--seconds", "1"), ("learn", tmp_path / "cards.csv"), capture):
                assert "'Port already in use'" in said(*command), command
        assert "Nothing was heard" in said(*capture)


@pytest.mark.parametrize(
    "parts",
    [
        [BANNER + b"9S\r\n"],
        [BANNER[:1], BANNER[1:9], BANNER[9:-2], BANNER[-2:], b"9S\r\n"],
        [b"\r\n", b"9S\r\n"],
        [b"P", b":9S\r\n"],
    ],
    ids=["joined", "in pieces", "a blank line", "a card that starts like a refusal"],
)
def test_however_the_first_bytes_are_cut_the_first_card_is_read(parts):
    def answer(line):
        for part in parts:
            line.sendall(part)
            time.sleep(0.01)

    with serving(answer) as port, reading(f"socket://127.0.0.1:{port}") as heard:
        assert (type(heard()), heard().card, type(heard())) == (Connected, "9S", Disconnected)


@pytest.mark.parametrize(
    ("delay", "words", "before"),
    [(0, b"", []), (0.3, b"Port already in use\r\n", [Connected])],
    ids=["mute", "slow"],
)
def test_a_refusal_does_not_pass_for_a_connection_again_and_again(delay, words, before, monkeypatch):
    if delay:
        monkeypatch.setattr(transport, "GREETING_SECONDS", 0.05)
    refusals = [words] * 3

    def answer(line):
        time.sleep(delay if refusals else 0)
        line.sendall(refusals.pop() if refusals else b"9S\r\n")

    with serving(answer) as port, reading(f"socket://127.0.0.1:{port}") as heard:
        expected = [*before, Disconnected, Connected, CardRead]
        assert [type(heard()) for _ in expected] == expected


def test_a_server_that_died_is_missed_even_after_a_byte_was_written_to_it(monkeypatch):
    monkeypatch.setattr(device_server, "DEAD_SECONDS", 1)
    lines = []

    def plain(line):
        lines.append(line)
        line.sendall(BANNER)
        line.recv(1)

    def rfc2217(line):
        lines.append(line)
        manager = PortManager(serial.serial_for_url("loop://"), SimpleNamespace(write=line.sendall))
        while data := line.recv(1024):
            list(manager.filter(data))

    def gone(port):
        try:
            port.wait(0.05)
            port.read()
        except PORT_ERRORS:
            return True

    with ExitStack() as stack:
        urls = [f"socket://127.0.0.1:{stack.enter_context(serving(plain))}"]
        urls += [f"rfc2217://127.0.0.1:{stack.enter_context(serving(rfc2217))}"]
        ports = [stack.enter_context(closing(open_port(Reader(port=url)))) for url in urls]
        drop_all = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))  # BPF for "return 0"
        for line in lines:  # like a pulled cable: the server hears nothing, so it acknowledges nothing
            line.setsockopt(
                socket.SOL_SOCKET, SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(drop_all))
            )
            stack.callback(line.shutdown, socket.SHUT_RDWR)
        for port in ports:
            port.write(b"?")
        for port in ports:
            until(lambda port=port: gone(port))
