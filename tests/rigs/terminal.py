"""`shoectl` on a terminal of 80 by 24."""

import os
import re
import select
import subprocess
from contextlib import suppress

from tests.rigs.processes import SHOECTL, until


class Terminal:
    """`with Terminal("deal") as terminal:`. `screen` is all that was ever drawn, without colour or movement."""

    def __init__(self, *arguments, **environment):
        self.ours, self.theirs = os.openpty()
        usual = {"TERM": "xterm-256color", "COLUMNS": 80, "LINES": 24, "PYTHONUTF8": 1}
        self.process = subprocess.Popen(
            [*SHOECTL, *map(str, arguments)],
            stdin=self.theirs,
            stdout=self.theirs,
            stderr=self.theirs,
            env=os.environ | {name: str(value) for name, value in (usual | environment).items()},
        )
        self._drawn = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        with suppress(AssertionError):
            until(lambda: self.screen is None or self.process.poll() is not None)
        self.process.kill()
        self.process.wait()
        screen = self.screen
        os.close(self.ours)
        os.close(self.theirs)
        assert "Traceback" not in screen

    @property
    def screen(self):
        while select.select([self.ours], [], [], 0)[0]:
            self._drawn += os.read(self.ours, 65536)
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", self._drawn.decode(errors="replace"))

    def type(self, keys):
        os.write(self.ours, keys.encode())

    def wait_for(self, *texts):
        until(lambda: all(map(self.screen.__contains__, texts)))
