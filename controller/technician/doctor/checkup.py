"""What `doctor` looks at on this machine. It changes nothing, and takes no pin."""

import grp
import os
import pwd
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from controller.daemon.clock import synchronised
from controller.game.cards import POINTS
from controller.journal import upkeep
from controller.problem import Problem
from controller.settings.config import Config
from controller.technician import access, service
from controller.technician.finding import Finding, fail, ok, warn
from drivers.panel.lcd import BUS_NUMBER, header_bus
from drivers.panel.pins import pi_factory

LEAST_FREE, LOW_FREE = 20 * 10**6, 500 * 10**6  # bytes
SERIAL_PORTS = ("shoe", "serial[0-9]", "ttyUSB*", "ttyACM*", "serial/by-id/*")
KEYBOARDS = "input/by-id/*-event-kbd"
OVERLAY = "overlayroot=tmpfs"  # as shoectl.service looks for it
READ_AND_WRITE = os.R_OK | os.W_OK


class Machine:
    """Once the table is installed, permissions are judged for the service's user, whoever is asking."""

    def __init__(self, config: Config, root: Path) -> None:
        self._config, self._root = config, root
        self.installed = self._at(service.UNITS / service.DAEMON).exists()
        self._user, self._uid, self._groups = "this user", os.geteuid(), [os.getegid(), *os.getgroups()]
        if self.installed:
            with suppress(KeyError):
                entry = pwd.getpwnam(service.USER)
                self._user, self._uid = service.USER, entry.pw_uid
                self._groups = os.getgrouplist(service.USER, entry.pw_gid)

    def service(self) -> Iterator[Finding]:
        if not self.installed:
            yield warn("service", "The table will not start at boot. Run `sudo shoectl install`.")
            return
        wrong = list(service.outside_sandbox(self._config))
        port, is_keyboard = self._config.reader.port, self._config.reader.is_keyboard
        unreadable = is_keyboard and self._at(port).exists() and not self._may_use(self._at(port), os.R_OK)
        if unreadable or access.changes(self._root, port):
            option = "" if access.lasting_name(port) == port else f" --port {port}"
            fix = f"When the config is right, run `sudo shoectl install{option}`, and restart the table."
            wrong.append(f"It is not set up for {port or 'a table with no reader'}. {fix}")
        if OVERLAY in self._words_in("/proc/cmdline"):
            fix = "Run `sudo raspi-config nonint disable_overlayfs`, and reboot."
            wrong.append(f"It will not start: the overlay file system loses the journal at each boot. {fix}")
        yield from [fail("service", words) for words in wrong] or [ok("service", "Installed.")]

    def pins(self) -> Finding:
        if self._config.gpio.backend == "mock":
            return warn("pins", 'Mock pins light no lamp. On a Pi, set gpio.backend = "auto".')
        try:
            with closing(pi_factory(self._config.gpio.chip)) as factory:
                chip, label, model = f"/dev/gpiochip{factory.chip}", factory.label, factory.board_info.model
        except Problem as problem:
            return fail("pins", str(problem))
        return self._denied("pins", chip) or ok("pins", f"lgpio opens {chip} ({label}), on a Pi {model}.")

    def buses(self) -> Iterator[Finding]:
        if self._config.gpio.backend == "mock":
            return
        if self._config.digits.enabled:
            node = f"/dev/spidev0.{self._config.digits.chip_select}"
            there = ok("spi", f"{node} is there. A MAX7219 cannot answer, so watch it in `shoectl selftest`.")
            yield self._bus_trouble("spi", node) or there
        if self._config.lcd.enabled:
            yield self._bus_trouble("i2c", f"/dev/i2c-{BUS_NUMBER}") or self._lcd()

    def _bus_trouble(self, bus: str, node: str) -> Finding | None:
        if not self._at(node).exists():
            return fail(bus, f"{node} is missing. Run `sudo raspi-config nonint do_{bus} 0`, and reboot.")
        return self._denied(bus, node)

    def _lcd(self) -> Finding:
        wanted, fix = self._config.lcd.address, "Check its power, SDA and SCL."
        try:
            with closing(header_bus()) as bus:
                for address in (*range(0x20, 0x28), *range(0x38, 0x40)):
                    with suppress(OSError):
                        bus.read_byte(address)
                        if address == wanted:
                            return ok("i2c", f"The LCD answers at {wanted:#x}.")
                        fix = f"Set lcd.address = {address:#x}, which does."
        except OSError as error:
            return fail("i2c", str(error))
        return fail("i2c", f"No LCD answers at {wanted:#x}. {fix}")

    def clock(self) -> Finding:
        if synchronised():
            return ok("clock", "Synchronised.")
        fix = "Set NTP= in /etc/systemd/timesyncd.conf to the house's time server, and reboot."
        return warn("clock", f"Not synchronised, and the journal will say so. {fix}")

    def memory(self) -> Finding:
        limits = "the memory limits of the board and the uplink"
        if "memory" in self._words_in("/sys/fs/cgroup/cgroup.controllers"):
            return ok("memory", f"The kernel enforces {limits}.")
        fix = "If you run them, add cgroup_enable=memory to /boot/firmware/cmdline.txt, and reboot."
        return warn("memory", f"The kernel ignores {limits}. {fix}")

    def disk(self) -> Finding:
        journal = self._config.journal.path
        nearest = next(path for path in (journal, *journal.parents) if os.path.exists(path))  # noqa: PTH110
        made_at_start = self.installed and journal.parent == service.STATE  # by systemd, for the service
        if os.statvfs(nearest).f_flag & os.ST_RDONLY:
            return fail("disk", f"{nearest} is read-only. Look for disk errors in `dmesg`.")
        if nearest == journal and journal.is_dir():
            return fail("disk", f"{journal} is a folder. Set journal.path to a file in it.")
        if not made_at_start and not journal.parent.is_dir():
            return fail("disk", f"{journal.parent} does not exist. Make it, or correct journal.path.")
        if (nearest == journal or not made_at_start) and not self._may_use(nearest):
            return fail("disk", f"{nearest} cannot be written by {self._user}. Mend that with `sudo chown`.")
        free = shutil.disk_usage(nearest).free
        room = f"{free // 10**6:,} MB free for {journal}."
        if free < LOW_FREE:
            return (fail if free < LEAST_FREE else warn)("disk", f"Only {room} Free some space.")
        return ok("disk", room)

    def journal(self) -> Iterator[Finding]:
        if os.path.isfile(journal := self._config.journal.path):  # noqa: PTH113
            for subject, words in upkeep.warnings(journal, time.time_ns() // 1_000_000).items():
                yield warn(subject, words)

    def codes_file(self, path: Path) -> Finding:
        reader = self._config.reader
        try:
            reader.require_codes_file()
        except Problem as problem:
            return fail("codes", str(problem))
        if not self._may_use(path, os.R_OK):
            return fail("codes", f"{path} cannot be read by {self._user}. Run `sudo chmod 644` on it.")
        if missing := [card for card in POINTS if card not in reader.codes.values()]:
            return fail("codes", f"There is no code for {' '.join(missing)}. Run `sudo shoectl learn`.")
        return ok("codes", f"{len(reader.codes)} codes, for all 52 cards.")

    def port(self, table_running: bool) -> Finding:
        name, is_keyboard = self._config.reader.port, self._config.reader.is_keyboard
        found = f"Serial ports found: {self._devices(*SERIAL_PORTS)}. Keyboards: {self._devices(KEYBOARDS)}."
        if not self._at(name).exists():
            fix = "Plug the reader into its socket. If it is one of these, give that one as --port."
            if name == "/dev/serial0":
                fix = "Run `sudo raspi-config nonint do_serial_hw 0`, and reboot."
            return fail("port", f"{name} is not there. {found} {fix}")
        device = self._at(name).resolve()
        if device.name.startswith(("hidraw", "hiddev")) or device.is_dir():
            return fail("port", f"{name} is not a serial port or a keyboard. {found} Give one as --port.")
        # Once the table is installed, `service` says whether it may read a keyboard.
        judged = not (is_keyboard and self.installed)
        if judged and (denied := self._denied("port", name, os.R_OK if is_keyboard else READ_AND_WRITE)):
            return denied
        adapters = len(access.candidates(self._root, access.SHOE))
        if name == access.SHOE and adapters > 1 and not access.is_tied(self._root, name):
            return fail("port", f"{name} may be any of {adapters} adapters. {found} Try each as --port.")
        if self._is_console(device.name):
            fix = "Run `sudo raspi-config nonint do_serial_cons 1`, and reboot."
            return fail("console", f"A login console on {device.name} would take the reader's bytes. {fix}")
        holders = [] if is_keyboard else self._holders(device)
        if len(holders) > (1 if table_running else 0):
            return fail("port", f"It is open in {', '.join(holders)}. Stop all but the table.")
        if (lasting := access.lasting_name(name)) != name:
            fix = f'Run `sudo shoectl install --port {name}`, and set reader.port = "{lasting}".'
            return warn("port", f"{name} may come back under another name. {fix}")
        kind = (
            "a keyboard, and the table takes all its keys" if is_keyboard else f"the device {device.name!r}"
        )
        return ok("port", f"{name} is {kind}. {found}")

    def _devices(self, *patterns: str) -> str:
        paths = (path for pattern in patterns for path in sorted(self._at("/dev").glob(pattern)))
        return ", ".join(f"/{path.relative_to(self._root)}" for path in paths) or "none"

    def _is_console(self, device: str) -> bool:
        getty = self._at(f"/run/systemd/units/invocation:serial-getty@{device}.service")
        return os.path.lexists(getty) or device in self._words_in("/sys/class/tty/console/active")

    def _holders(self, device: Path) -> list[str]:
        """A program that ignores the port's lock takes the reader's bytes. Only root sees every user's programs."""
        holders = []
        for process in self._at("/proc").glob("[0-9]*"):
            with suppress(OSError):  # it has ended, or is another user's
                if device in map(Path.readlink, (process / "fd").iterdir()):
                    holders.append(f"{(process / 'comm').read_text().strip()!a} (pid {process.name})")
        return holders

    def _denied(self, subject: str, node: str, mode: int = READ_AND_WRITE) -> Finding | None:
        if self._may_use(self._at(node), mode):
            return None
        status = self._at(node).stat()
        fix = "Give it a group, and mode 0660, with a udev rule."
        if status.st_gid and status.st_mode >> 3 & mode == mode:
            with suppress(KeyError):
                user = service.USER if self._user == service.USER else "$USER"
                fix = f"Run `sudo adduser {user} {grp.getgrgid(status.st_gid).gr_name}`, and reboot."
        return fail(subject, f"{node} cannot be opened by {self._user}. {fix}")

    def _may_use(self, path: Path, mode: int = READ_AND_WRITE) -> bool:
        status = path.stat()
        shift = 6 if status.st_uid == self._uid else 3 if status.st_gid in self._groups else 0
        return self._uid == 0 or status.st_mode >> shift & mode == mode

    def _words_in(self, path: str) -> list[str]:
        return service.text_of(self._at(path)).split()

    def _at(self, path: Path | str) -> Path:
        return service.within(self._root, path)
