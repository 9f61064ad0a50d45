"""A real daemon in a process of its own, on a pty and mock pins."""

import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from threading import current_thread, main_thread

from controller.daemon.client import Unreachable, ask
from controller.journal.store import Journal
from controller.settings.load import load
from drivers.simulated.cable import Pty
from tests.rigs.in_process import call

SHOECTL = [sys.executable, "-c", "from controller.cli.main import main; main()"]


def shoectl(*arguments, **options):
    options = {"capture_output": True, "text": True, "timeout": 150} | options
    return subprocess.run([*SHOECTL, *map(str, arguments)], **options)


def heed_ctrl_c():
    """For `preexec_fn`. A suite that is started in the background ignores SIGINT, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def until(condition, seconds=30):
    """Waits for `condition()` to be true, and returns what it gave."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return value


class Running:
    """Something with a `process`."""

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(30)

    def kill(self):
        self.stop(signal.SIGKILL)


class Process(Running):
    """`with Process(log, *command):`. Its output goes to `log`, afresh at each start."""

    def __init__(self, log, *command):
        self.log, self.command = log, list(map(str, command))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log)

    @property
    def output(self):
        return self.log.read_text()

    def wait_for(self, pattern):
        def look():
            assert self.process.poll() is None, self.output
            return re.search(pattern, self.output)

        return until(look)


class Rig(Running):
    """`with Rig(tmp_path) as rig:` gives a connected table. `more` is TOML for sections not set here.

    A `text` table closes on a bare END, unless it has `defaults` or `more` says otherwise.
    """

    def __init__(self, folder, protocol="text", more="", table="B07", defaults=False):
        if protocol == "text" and not defaults and "close =" not in more:
            more = more if "[coup]" in more else f"{more}\n[coup]\n"
            more = more.replace("[coup]\n", '[coup]\nclose = "reader"\n')
        self.folder = Path(folder)
        self.config = self.folder / "table.toml"
        self.journal = self.folder / "journal.db"
        self.socket = self.folder / "table.sock"
        self.pty = Pty(self.folder / "port")
        self.process = None
        self.config.write_text(
            f'[table]\nid = "{table}"\n[reader]\nprotocol = "{protocol}"\nport = "port"\n'
            f'[gpio]\nbackend = "mock"\n{more}\n'
        )

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            self.kill()
        self.pty.close()

    def start(self, wait=True, traced=True, **options):
        program = [sys.executable, Path(__file__).with_name("traced.py"), self.folder / "pins"]
        with (self.folder / "stderr").open("a") as stderr:
            command = [*(program if traced else SHOECTL), "run", "--config", self.config]
            self.process = subprocess.Popen(command, stderr=stderr, **options)
        if wait:
            self.wait(lambda status: status["health"]["reader"] == "connected")
        return self

    def start_between_coups(self):
        """The dealer gives Table clear, as the display asks after a restart."""
        self.start().press("clear")
        return self

    def press(self, button, **fields):
        return self.ask("press", button=button, **fields)

    @property
    def stderr(self):
        return (self.folder / "stderr").read_text()

    def send(self, data):
        """Bytes as they are, or a str as one line."""
        data = data.encode() + b"\n" if isinstance(data, str) else data
        while data:
            data = data[until(lambda data=data: self.pty.write(data)) :]

    def ask(self, command, **fields):
        return ask(self.socket, {"command": command, **fields})

    def rule(self, action, shoe, coup, **fields):
        return self.ask(
            "rule", action=action, shoe=shoe, coup=coup, **{"by": "S-104", "reason": "test"} | fields
        )

    def status(self):
        return self.ask("status")

    def wait(self, condition):
        """Waits for a status that `condition` likes, and returns it."""

        def look():
            assert self.process.poll() is None, self.stderr
            try:
                status = self.status()
            except Unreachable:
                return None
            return condition(status) and status

        return until(look)

    def wait_view(self, **wanted):
        return self.wait(lambda status: all(status["view"][key] == value for key, value in wanted.items()))

    def entries(self):
        with Journal.read(self.journal) as journal:
            return list(journal.entries())

    def cli(self, *arguments, **options):
        """In this process, unless it needs one of its own."""
        apart = arguments[0] == "run" or options.keys() - {"input"} or current_thread() is not main_thread()
        return (shoectl if apart else call)(*arguments, "--config", self.config, **options)

    def export(self, *types):
        done = self.cli("export", "--format", "jsonl")
        assert done.returncode == 0, done.stderr
        records = map(json.loads, done.stdout.splitlines())
        return [record for record in records if not types or record["type"] in types]

    def lamp_changes(self):
        """Every change so far, over all restarts, as (lamp, lit)."""
        names = {f"GPIO{gpio}": name for name, gpio in load(self.config).lamps.fitted().items()}
        changes = (line.split() for line in (self.folder / "pins").read_text().splitlines())
        return [(names[pin], state == "1") for pin, state in changes if pin in names]

    def winners_shown(self):
        return [name for name, lit in self.lamp_changes() if lit and name in ("player", "banker", "tie")]
