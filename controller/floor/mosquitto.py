"""A Mosquitto of our own on loopback, for the demo."""

import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Self

from controller.problem import Problem

START_SECONDS = 20
# Started by root, it must stay root, because its own user cannot enter a private folder.
OPEN_TO_ALL = "user root\nlistener {port} 127.0.0.1\nallow_anonymous true\n"


def program() -> str:
    if found := shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin:/usr/local/sbin"):
        return found
    raise Problem("A floor needs the Mosquitto broker. Install it: sudo apt install mosquitto")


class Mosquitto:
    """`settings` are lines of its config, in which `{port}` stands for a free port."""

    def __init__(self, folder: Path, settings: str = OPEN_TO_ALL) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._config, self._log = folder / "mosquitto.conf", folder / "mosquitto.log"
        self._config.write_text(f"set_tcp_nodelay true\n{settings.format(port=self.port)}\n")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        with self._log.open("w") as log:
            self.process = subprocess.Popen([program(), "-c", self._config], stdout=log, stderr=log)
        deadline = time.monotonic() + START_SECONDS
        while " running" not in self._log.read_text():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise Problem(f"Mosquitto did not start. It said: {self._log.read_text()[-400:].strip()}")
            time.sleep(0.01)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
