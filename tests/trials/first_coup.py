"""A technician follows docs/install.md with each reader: doctor, paste, learn if it says so, and a dealt coup.

The only settings that reach the config are those that `doctor` prints.

    python -m tests.trials.first_coup [READER...]
"""

import os
import re
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from controller.daemon.client import Unreachable, ask
from controller.technician.service import shipped
from drivers.simulated.house import House
from drivers.simulated.punto_banco import NEW_DECK
from drivers.simulated.wires import READERS as SIMULATED
from drivers.simulated.wires import wire_for
from drivers.simulated.wires.wire import Dealing
from tests.rigs.in_process import call
from tests.rigs.processes import SHOECTL, Process, until
from tests.rigs.uart import Keyboard, Line

BARCODES = {f"40123{number:02}": card for number, card in enumerate(NEW_DECK)}
OWN_CODES = {"barcodes": "text", "keyboard": "text"}
READERS = (*SIMULATED, *OWN_CODES, "hand")
SPEEDS = {"angel-eye": 4800, "angel-eye-open": 4800, "barcodes": 19200, "scanner-7o1": 38400}
DECKS = 6  # as in the config that `install` writes
COUP = ("9S", "2H", "KD", "3C")
BETWEEN_CARDS = 0.4


def first_coup(name, folder):
    """The coup on the table's view, and the config that it took."""
    config = folder / "table.toml"
    with closing(Keyboard(folder) if name == "keyboard" else Line(SPEEDS.get(name, 9600))) as line:
        installed = (shipped("config") / "standard.toml").read_text()
        installed = re.sub("/var/lib/shoectl|/run/shoectl", str(folder), installed)
        config.write_text(installed.replace('backend = "auto"', 'backend = "mock"'))
        if name == "hand":
            paste(config, '[reader]\nprotocol = "hand"\n')
            assert call("doctor", "-c", config).returncode == 0
            return deal(config, lambda: call("deal", *COUP, "END", "-c", config)), config
        said = doctor(config, line, name)
        paste(config, said)
        if "shoectl learn" in said:
            learn(config, line, name)
        checked = call("doctor", "-c", config, "--seconds", 0)
        assert checked.returncode == 0, checked.stdout + checked.stderr
        if name == "keyboard":
            line.forget()
        return deal(config, lambda: draw(line, reader(name), COUP)), config


def reader(name):
    house = House(decks=DECKS, close="button" if name == "keyboard" else "call")  # a barcode is only a card
    return wire_for(
        OWN_CODES.get(name, name), Random(1), house, setup={"codes": BARCODES} if name in OWN_CODES else {}
    )


def draw(line, wire, cards, going_on=lambda: True):
    for message in wire.report(Dealing(cards)):
        if message.data and going_on():
            line.send(message.data)
            time.sleep(min(message.pause, BETWEEN_CARDS))


def doctor(config, line, name):
    command = [*SHOECTL, "doctor", "-c", config, "--port", line.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("Listening")
        wire = reader(name)
        while process.poll() is None:
            draw(line, wire, ("2S", "AC", "TH", "2D", "4D", "4H"), lambda: process.poll() is None)
        return process.stdout.read()


def paste(config, said):
    """Each section that was printed, in place of any of its name."""
    text = config.read_text()
    for section, head in re.findall(r"^((\[\w+\])\n(?:.+\n)+)", said, re.MULTILINE):
        text = re.sub(rf"^{re.escape(head)}.*\n(?:.+\n)+", "", text, flags=re.MULTILINE) + f"\n{section}"
    config.write_text(text)


def learn(config, line, name):
    """A deck with the codes of the first is refused, and the refusal says what to do."""
    wire, command = reader(name), [*SHOECTL, "learn", "-c", config]
    if name == "keyboard":
        line.forget()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        said = ""
        while data := os.read(process.stdout.fileno(), 4096):
            said = said[-300:] + data.decode()
            if "remove reader.unique" in said:
                process.terminate()
                config.write_text(config.read_text().replace("unique = true\n", ""))
                return
            if wanted := re.search(r"(Deck 2 of \d, card 1 )?[^\n]*\((\w\w)\)\. \Z", said):
                time.sleep(0.6 * bool(wanted[1]))
                line.send(b"".join(message.data for message in wire.card(wanted[2], None)))
    assert process.returncode == 0, said


def deal(config, cards):
    socket = config.with_name("table.sock")

    def status():
        try:
            return ask(socket, {"command": "status"})
        except Unreachable:
            return None

    with Process(config.with_name("log"), *SHOECTL, "run", "-c", config):
        until(lambda: (now := status()) and now["health"]["reader"] == "connected")
        cards()
        if until(status)["view"]["awaits_call"]:  # the reader has no word for it
            ask(socket, {"command": "press", "button": "player"})
        return until(lambda: (view := status()["view"])["winner"] and view, 10)


if __name__ == "__main__":
    for name in sys.argv[1:] or READERS:
        with TemporaryDirectory() as folder:
            began = time.monotonic()
            view, config = first_coup(name, Path(folder))
            section = config.read_text().partition("[reader]\n")[2]
            assert view["winner"] == "player" and not view["misdeal"], view
            print(
                f"{name}: Player wins, after {time.monotonic() - began:.0f} s.",
                " ".join(section.split()),
                flush=True,
            )
