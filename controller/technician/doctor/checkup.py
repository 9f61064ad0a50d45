"""What `doctor` looks at on this machine. It changes nothing, and takes no pin."""

import grp
import os
import pwd
import re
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


class Machine:
    """Permissions are judged for the service's user once it is installed, whoever is asking."""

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
            yield warn(
                "service", "Not installed, so the table will not start at boot. Run `sudo shoectl install`."
            )
            return
        wrong = list(service.outside_sandbox(self._config))
        reader = self._config.reader
        unreadable = (
            reader.is_keyboard
            and self._at(reader.port).exists()
            and not self._may_use(self._at(reader.port), os.R_OK)
        )
        if unreadable or access.changes(self._root, reader.port):
            named = access.lasting_name(reader.port) != reader.port
            option = f" --port {reader.port}" if named else ""
            wrong.append(
                f"It is not set up for {reader.port or 'a table with no reader'}. Once the reader is found and the "
                f"config is right, run `sudo shoectl install{option}` again, and restart the table."
            )
        with suppress(OSError):
            if OVERLAY in self._at("/proc/cmdline").read_text().split():
                wrong.append(
                    "It will not start on the overlay file system, which would lose the journal at each boot. "
                    "Run `sudo raspi-config nonint disable_overlayfs`, and reboot."
                )
        yield from [fail("service", words) for words in wrong] or [ok("service", "Installed.")]

    def pins(self) -> Iterator[Finding]:
        if self._config.gpio.backend == "mock":
            yield warn(
                "pins", 'They are mock pins, so no lamp will light. On a Pi, set gpio.backend = "auto".'
            )
            return
        try:
            with closing(pi_factory(self._config.gpio.chip)) as factory:
                chip, label, model = f"/dev/gpiochip{factory.chip}", factory.label, factory.board_info.model
        except Problem as problem:
            yield fail("pins", str(problem))
        else:
            yield self._denied("pins", chip) or ok("pins", f"lgpio opens {chip} ({label}), on a Pi {model}.")

    def buses(self) -> Iterator[Finding]:
        config = self._config
        for bus, display, node in (
            ("spi", config.digits, f"/dev/spidev0.{config.digits.chip_select}"),
            ("i2c", config.lcd, f"/dev/i2c-{BUS_NUMBER}"),
        ):
            if not display.enabled or config.gpio.backend == "mock":
                continue
            if not self._at(node).exists():
                yield fail(bus, f"{node} is missing. Run `sudo raspi-config nonint do_{bus} 0`, and reboot.")
            elif denied := self._denied(bus, node):
                yield denied
            elif bus == "i2c":
                yield self._lcd()
            else:
                yield ok(bus, f"{node} is there. A MAX7219 cannot answer, so watch it in `shoectl selftest`.")

    def _lcd(self) -> Finding:
        wanted, answered = self._config.lcd.address, []
        try:
            with closing(header_bus()) as bus:
                for address in (*range(0x20, 0x28), *range(0x38, 0x40)):
                    with suppress(OSError):
                        bus.read_byte(address)
                        answered.append(address)
        except OSError as error:
            return fail("i2c", str(error))
        if wanted in answered:
            return ok("i2c", f"The LCD answers at {wanted:#x}.")
        fix = (
            f"Set lcd.address = {answered[0]:#x}, which does" if answered else "Check its power, SDA and SCL"
        )
        return fail("i2c", f"No LCD answers at {wanted:#x}. {fix}.")

    def clock(self) -> Iterator[Finding]:
        if synchronised():
            yield ok("clock", "Synchronised.")
        else:
            yield warn(
                "clock",
                "Not synchronised, and each entry will say so. Name the house's time server as NTP= in "
                "/etc/systemd/timesyncd.conf, then `sudo systemctl restart systemd-timesyncd`.",
            )

    def disk(self) -> Iterator[Finding]:
        journal = self._config.journal.path
        nearest = next(path for path in (journal, *journal.parents) if os.path.exists(path))  # noqa: PTH110
        free = shutil.disk_usage(nearest).free
        room = f"{free // 10**6:,} MB free for {journal}."
        made_at_start = self.installed and journal.parent == service.STATE  # by systemd, for the service
        if os.statvfs(nearest).f_flag & os.ST_RDONLY:
            yield fail("disk", f"{nearest} is read-only. Look for disk errors in `dmesg`.")
        elif nearest == journal and journal.is_dir():
            yield fail("disk", f"{journal} is a folder. Set journal.path to a file in it.")
        elif not made_at_start and not journal.parent.is_dir():
            yield fail("disk", f"{journal.parent} does not exist. Make it, or correct journal.path.")
        elif (nearest == journal or not made_at_start) and not self._may_use(nearest):
            yield fail(
                "disk", f"{nearest} cannot be written by {self._user}. Hand it over with `sudo chown`."
            )
        elif free < LOW_FREE:
            yield (fail if free < LEAST_FREE else warn)("disk", f"Only {room} Free some space.")
        else:
            yield ok("disk", room)
        if nearest == journal and journal.is_file():
            for subject, words in upkeep.warnings(journal, time.time_ns() // 1_000_000).items():
                if subject != "disk" or free >= LOW_FREE:
                    yield warn(subject, words)

    def memory(self) -> Iterator[Finding]:
        limits = ", ".join(
            f"{unit.stem} to {limit}"
            for unit in sorted(service.shipped("systemd").glob("*.service"))
            for limit in re.findall(r"(?m)^MemoryMax=(.+)", unit.read_text())
        )
        with suppress(OSError):
            if "memory" in self._at("/sys/fs/cgroup/cgroup.controllers").read_text().split():
                yield ok("memory", f"The kernel limits {limits}.")
            else:
                yield warn(
                    "memory",
                    f"The units limit {limits}, but this kernel ignores that, as on a stock Pi. If you run them, "
                    "add cgroup_enable=memory to the line in /boot/firmware/cmdline.txt, and reboot.",
                )

    def codes_file(self) -> Iterator[Finding]:
        reader = self._config.reader
        if reader.codes_file is None or reader.by_hand:
            return
        try:
            reader.require_codes_file()
        except Problem as problem:
            yield fail("codes", str(problem))
            return
        missing = [card for card in POINTS if card not in reader.codes.values()]
        if not self._may_use(reader.codes_file, os.R_OK):
            yield fail(
                "codes", f"{reader.codes_file} cannot be read by {self._user}. Run `sudo chmod 644` on it."
            )
        elif missing:
            listed = " ".join(missing[:6]) + (f" and {len(missing) - 6} more" if missing[6:] else "")
            yield fail("codes", f"There is no code for {listed}. Run `sudo shoectl learn`.")
        else:
            yield ok("codes", f"{len(reader.codes)} codes, for all 52 cards.")

    def port(self, table_running: bool) -> Iterator[Finding]:
        name = self._config.reader.port
        if "://" in name or self._config.reader.by_hand:
            return
        keyboards = self._devices(KEYBOARDS)
        if self._config.reader.is_keyboard:
            yield from self._keyboard(name, keyboards or "none")
            return
        found = self._devices(*SERIAL_PORTS) or "none"
        if not self._at(name).exists():
            fix = "Plug the adapter in, or correct reader.port."
            if name == "/dev/serial0":
                fix = "Run `sudo raspi-config nonint do_serial_hw 0`, and reboot."
            elif name == access.SHOE and access.is_tied(self._root, name):
                fix = "Plug the adapter into its socket. For another adapter, run this again with its --port."
            if keyboards:
                fix += f" For a USB scanner that types, run this again with its --port, from: {keyboards}."
            yield fail("port", f"{name} is not there. Serial ports found: {found}. {fix}")
            return
        device = self._at(name).resolve()
        if device.name.startswith(("hidraw", "hiddev")) or device.is_dir():
            fix = f"Serial ports found: {found}. Keyboards found: {keyboards or 'none'}. Give one as --port."
            yield fail("port", f"{name} is neither a serial port nor a keyboard's events. {fix}")
            return
        yield self._denied("port", name) or ok(
            "port",
            f"{name} is {device.name if self._at(name).is_symlink() else 'there'}. Serial ports found: {found}.",
        )
        adapters = access.candidates(self._root, access.SHOE)
        if name == access.SHOE and len(adapters) > 1 and not access.is_tied(self._root, name):
            yield fail(
                "port", f"{name} may be any of {len(adapters)} adapters. Run this again with each as --port."
            )
        yield from self._numbered(name)
        if self._is_console(device.name):
            yield fail(
                "console",
                f"A login console is on {device.name}, and would take the reader's bytes. "
                "Run `sudo raspi-config nonint do_serial_cons 1`, and reboot.",
            )
        elif len(holders := self._holders(device)) > table_running:
            yield fail(
                "port", f"It is open in {', '.join(holders)}. Stop all but the table: they take its bytes."
            )

    def _keyboard(self, name: str, keyboards: str) -> Iterator[Finding]:
        found = f"Keyboards found: {keyboards}."
        if not self._at(name).exists():
            fix = "Plug the scanner in. If it is one of these, run this again with it as --port."
            yield fail("port", f"{name} is not there. {found} {fix}")
            return
        # Once the table is installed, `service` says whether it may read this.
        denied = None if self.installed else self._denied("port", name, os.R_OK)
        yield denied or ok(
            "port", f"{name} is a keyboard, not a serial port. The table takes all its keys. {found}"
        )
        yield from self._numbered(name)

    def _devices(self, *patterns: str) -> str:
        paths = (path for pattern in patterns for path in sorted(self._at("/dev").glob(pattern)))
        return ", ".join(f"/{path.relative_to(self._root)}" for path in paths)

    def _numbered(self, name: str) -> Iterator[Finding]:
        if (lasting := access.lasting_name(name)) != name:
            fix = f'Run `sudo shoectl install --port {name}`, and set reader.port = "{lasting}".'
            yield warn("port", f"{name} may come back under another name. {fix}")

    def _is_console(self, device: str) -> bool:
        if os.path.lexists(self._at(f"/run/systemd/units/invocation:serial-getty@{device}.service")):
            return True
        with suppress(OSError):
            return device in self._at("/sys/class/tty/console/active").read_text().split()
        return False

    def _holders(self, device: Path) -> list[str]:
        """The port's lock binds only programs that ask for it. Without root, only this user's are seen."""
        holders = []
        for process in self._at("/proc").glob("[0-9]*"):
            with suppress(OSError):  # it has ended, or is another user's
                if any(
                    link.is_symlink() and link.readlink() == device for link in (process / "fd").iterdir()
                ):
                    holders.append(f"{(process / 'comm').read_text().strip()!a} (pid {process.name})")
        return holders

    def _denied(self, subject: str, node: str, mode: int = os.R_OK | os.W_OK) -> Finding | None:
        if self._may_use(self._at(node), mode):
            return None
        status = self._at(node).stat()
        fix = "Give it a group, and mode 0660, with a udev rule."
        if status.st_gid and status.st_mode >> 3 & mode == mode:
            with suppress(KeyError):
                user = service.USER if self._user == service.USER else "$USER"
                fix = f"Run `sudo adduser {user} {grp.getgrgid(status.st_gid).gr_name}`, then start afresh."
        return fail(subject, f"{node} cannot be opened by {self._user}. {fix}")

    def _may_use(self, path: Path, mode: int = os.R_OK | os.W_OK) -> bool:
        status = path.stat()
        shift = 6 if status.st_uid == self._uid else 3 if status.st_gid in self._groups else 0
        return self._uid == 0 or status.st_mode >> shift & mode == mode

    def _at(self, path: Path | str) -> Path:
        return service.within(self._root, path)
