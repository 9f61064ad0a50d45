"""A Mosquitto of our own on loopback, for the demo."""

import os
import pwd
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Self

from controller.problem import Problem

START_SECONDS = 20


def program() -> str:
    found = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin:/usr/local/sbin")
    if not found:
        raise Problem(
            "A floor needs the Mosquitto broker, which is not installed. Try: sudo apt install mosquitto"
        )
    return found


class Mosquitto:
    """`settings` are lines of its config, in which `{port}` stands for a free port.

    Started by root, it stays root if `keep_root`: its own user could not read a private folder.
    """

    def __init__(
        self,
        folder: Path,
        settings: str = "listener {port} 127.0.0.1\nallow_anonymous true",
        keep_root: bool = True,
    ) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._config, self._log = folder / "mosquitto.conf", folder / "mosquitto.log"
        user = f"user {pwd.getpwuid(0).pw_name}\n" if keep_root and os.geteuid() == 0 else ""
        self._config.write_text(f"{user}set_tcp_nodelay true\n{settings.format(port=self.port)}\n")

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
