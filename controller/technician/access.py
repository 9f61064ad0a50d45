"""What the service needs to reach its reader, and no other device. `install` writes it, and `doctor` checks it."""

import re
from pathlib import Path
from typing import NamedTuple

from controller.settings.reader import names_keyboard
from controller.technician.service import DAEMON, UNITS, USER, shipped, text_of, within

SHOE, SCANNER = "/dev/shoe", "/dev/input/scanner"
RULE = Path("/etc/udev/rules.d/71-shoectl-reader.rules")
NETWORK = UNITS / f"{DAEMON}.d/network-reader.conf"
DEVICE = UNITS / f"{DAEMON}.d/reader-device.conf"
HEADING = "# `shoectl install` wrote this for the table's reader, and may replace it.\n"

IN_THE_UNIT = ("ttyUSB", "ttyACM", "ttyAMA", "ttyS", "serial")  # serial0 is a link to one of the others
MODULES = {"ttySC": "sc16is7xx", "rfcomm": "rfcomm"}


class Tie(NamedTuple):
    """A USB device, and the name that udev gives it each time it is plugged in."""

    name: str
    match: str  # in udev's words

    @property
    def rule(self) -> str:
        subsystem, owner = ("input", f', OWNER="{USER}"') if self.name == SCANNER else ("tty", "")
        link = f'SYMLINK+="{self.name.removeprefix("/dev/")}"'
        return f'{HEADING}ACTION!="remove", SUBSYSTEM=="{subsystem}", {self.match}, {link}{owner}\n'


def changes(root: Path, port: str) -> dict[Path, str]:
    """The files that do not suit this port, each with its right text. An empty text means that the file must go."""
    networked = port.lower().startswith(("socket://", "rfc2217://"))
    wanted = {
        NETWORK: (shipped("systemd") / NETWORK.name).read_text() if networked else "",
        DEVICE: _allowance(root, port),
    }
    if tie := tie_for(root, port):
        wanted[RULE] = tie.rule
    return {path: text for path, text in wanted.items() if text != text_of(within(root, path))}


def lasting_name(port: str) -> str:
    """The kernel numbers USB devices in the order that it finds them."""
    if re.fullmatch(r"/dev/tty(USB|ACM)\d+", port):
        return SHOE
    return SCANNER if re.fullmatch(r"/dev/input/event\d+", port) else port


def is_tied(root: Path, name: str) -> bool:
    return f'SYMLINK+="{name.removeprefix("/dev/")}"' in text_of(within(root, RULE))


def candidates(root: Path, name: str) -> list[Path]:
    patterns = ["input/by-path/*usb-*-event-kbd"] if name == SCANNER else ["ttyUSB*", "ttyACM*"]
    return sorted({path.resolve() for pattern in patterns for path in within(root, "/dev").glob(pattern)})


def tie_for(root: Path, port: str) -> Tie | None:
    """None means: leave the udev rule as it is. So a reader that is unplugged during an upgrade keeps its name."""
    name = SCANNER if names_keyboard(port) else SHOE
    if re.fullmatch(r"/dev/(serial|input)/by-(id|path)/.+", port):
        return Tie(name, _has_link(port))
    if port == name:
        found = [] if is_tied(root, name) else candidates(root, name)
    else:
        found = [within(root, port).resolve()] if port.startswith("/dev/") else []
    match = _identity(root, found[0]) if len(found) == 1 else ""
    return Tie(name, match) if match else None


def _identity(root: Path, device: Path) -> str:
    """A device is known by its make and serial number. If another could have the same, its USB socket counts too."""

    def link(kind: str) -> str:
        links = sorted(root.glob(f"dev/*/{kind}/*"))
        return next((f"/{each.relative_to(root)}" for each in links if each.resolve() == device), "")

    by_id = link("by-id")
    serials = [text_of(path).strip() for path in root.glob("sys/bus/usb/devices/*/serial")]
    unique = sum(f"_{serial}-" in by_id for serial in serials) == 1
    if links := list(filter(None, [by_id] if unique else [by_id, link("by-path")])):
        return ", ".join(map(_has_link, links))
    # A Bluetooth scanner has no link.
    called = text_of(root / "sys/class/input" / device.name / "device/name")
    return f'KERNEL=="event*", ATTRS{{name}}=="{_pattern(called.strip())}"' if called else ""


def _has_link(link: str) -> str:
    return f'SYMLINK=="{_pattern(link.removeprefix("/dev/"))}"'


def _pattern(text: str) -> str:
    """A device chooses its own name, so a character that means something to udev is matched by `?`."""
    return re.sub(r'["\\|*[\x00-\x1f]', "?", text)


def _allowance(root: Path, port: str) -> str:
    if names_keyboard(port):
        return f"{HEADING}[Service]\nDeviceAllow=char-input r\n"
    # The kernel names a serial device for its class, and adds a number.
    device = within(root, port).resolve().name if port.startswith("/dev/") else ""
    numbered = re.fullmatch(r"([A-Za-z]\w*?)\d+", device)
    if not numbered or (kind := numbered[1]) in IN_THE_UNIT:
        return ""
    # systemd looks the class up at start, so its driver must be loaded by then.
    loaded = f"modprobe@{MODULES[kind]}.service" if kind in MODULES else ""
    return f"{HEADING}[Unit]\nWants={loaded}\nAfter={loaded}\n\n[Service]\nDeviceAllow=char-{kind} rw\n"
