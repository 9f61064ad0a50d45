"""What a dealer sees and touches: the lamps and buttons on their default pins, and three kinds of scanner."""

import json
import re

HEADER = 15  # as on a Pi 5 with a current kernel
LAMPS = {17: "player", 27: "banker", 22: "tie", 23: "card_to_player", 24: "card_to_banker", 25: "misdeal"}
BUTTONS = {"player": 12, "banker": 16, "tie": 26, "result": 5, "new_shoe": 6, "cut_card": 13, "silence": 19}
BUTTONS |= {"accept": 20, "void": 21}
COUPS = {"player": "9S 2H KD 3C", "banker": "4D 8C 2S QH", "tie": "7H 3S JC 4C"}  # none draws a third card
IDLE_GOAL = 0.002
PLAIN_CONFIG = """
reader = {{protocol = "text", port = "{port}"}}
coup.close = "reader"
rules.burn = 0
journal.path = "/var/lib/shoectl/journal.db"
control.socket = "/run/shoectl/table.sock"
"""


class Table:
    def __init__(self, machine, scanner, calls=True):
        self._machine, self.scanner, self._calls = machine, scanner, calls
        self.active_low = set()

    def configure(self, config):
        self._machine.run("sudo tee /etc/shoectl/table.toml", config)

    def start_afresh(self):
        """On a new journal, so that no earlier fault bears on the next coup."""
        self._machine.run("sudo systemctl stop shoectl; sudo sh -c 'rm -f /var/lib/shoectl/journal.db*'")
        self._machine.run("sudo systemctl start shoectl")
        self.reader_is("connected")

    def watch(self, seconds):
        """The lit lamps, at first and after each change."""
        seen = self._machine.bench("watch", list(LAMPS), seconds)
        return [
            " ".join(name for pin, name in LAMPS.items() if (pin in high) != (name in self.active_low))
            for high in seen
        ]

    def goes_dark(self, script, lamp, within=5):
        """The seconds from the script's end until this lit lamp goes dark."""
        self.shows(lamp)
        pins = [pin for pin, name in LAMPS.items() if name == lamp]
        seconds = self._machine.bench("time_change", script, pins, within)
        assert seconds is not None, f"{lamp} is still lit {within} s after `{script}`"
        return seconds

    def idle_share(self):
        self._machine.bench("sleep", 5)
        daemon = self._machine.run("systemctl show --value -p MainPID shoectl")
        share = self._machine.bench("share_of_core", daemon, 20)
        assert share < IDLE_GOAL, f"Idle, the daemon takes {share:.3%} of the core"
        return share

    def shows(self, lamps):
        self._machine.until("The lamps", lambda: self.watch(0)[0], lamps, seconds=5)

    def press(self, button):
        self._machine.bench("press", BUTTONS[button])

    def scan(self, cards):
        for card in cards.split():
            self.scanner.scan(card)
            self._machine.bench("sleep", 0.4)

    def reader_is(self, state):
        def reader():
            status = self._machine.bench("status")
            return status and status["health"]["reader"]

        self._machine.until("The reader", reader, state, seconds=60)

    def wait_for_reader(self):
        self.reader_is("connected")
        self.clear()

    def clear(self):
        """Table clear, by a long press."""
        self._machine.bench("press", BUTTONS["tie" if self._calls else "result"], 2.5)
        self._machine.until("Its place", lambda: self._machine.bench("status")["view"]["following"])

    def runs_on(self, header):
        """The daemon has the real lgpio loaded, and only that chip open."""
        process = "/proc/" + self._machine.run("systemctl show --value -p MainPID shoectl")
        held = self._machine.run(f"sudo cat {process}/maps; sudo ls -l {process}/fd")
        assert "/_lgpio." in held and set(re.findall(r"/dev/gpiochip(\d+)", held)) == {str(header)}, held

    def open_shoe(self):
        self.press("new_shoe")
        self.scan("AS 5D")

    def deal(self, winner):
        first, second, rest = COUPS[winner].split(maxsplit=2)
        for cards, lamps in ((first, "card_to_banker"), (second, "card_to_player"), (rest, "")):
            self.scan(cards)
            self.shows(lamps)
        if isinstance(self.scanner, LineScanner):
            self.scanner.scan("END")
        else:
            self.press(winner if self._calls else "result")
        self.shows(winner)

    def export(self):
        return [json.loads(line) for line in self._machine.run("sudo shoectl export").splitlines()]


def winners(records):
    return [record["winner"] for record in records if record["type"] == "coup"]


class LineScanner:
    """It sends a word a line on one of the guest's own ports, and closes each coup itself."""

    def __init__(self, machine, port):
        self._machine, self._port = machine, port

    def scan(self, word):
        self._machine.bench("send", self._port, f"{word}\n")


class SerialScanner:
    """Behind QEMU's FTDI adapter, with the codes of config/barcode-reader.toml."""

    def __init__(self, machine):
        self._machine = machine
        machine.qemu("device_add", driver="usb-serial", chardev="serial")

    def scan(self, card):
        self._machine.send_serial(
            f"\x02{'SHDC'.index(card[1]) + 1}{'A23456789TJQK'.index(card[0]) + 1:02}\x03"
        )


class UsbScanner:
    """QEMU's USB keyboard, through the kernel's own USB and HID drivers."""

    def __init__(self, machine):
        self._machine = machine
        machine.qemu("device_add", driver="usb-kbd", id="scanner", port="1")

    def scan(self, card):
        for keys in [*(["shift"] * key.isalpha() + [key.lower()] for key in card), ["ret"]]:
            chord = [{"type": "qcode", "data": key} for key in keys]
            self._machine.qemu("send-key", keys=chord, **{"hold-time": 10})

    def unplug(self):
        self._machine.qemu("device_del", id="scanner")
