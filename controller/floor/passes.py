"""The pit's sign-ins, kept in a file so that a restart does not sign out the wall monitor."""

import logging
from collections import UserDict
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from controller.problem import Problem
from controller.saving import save
from controller.settings.text import read_text
from controller.web.signin import Pass

log = logging.getLogger(__name__)

_PASSES = TypeAdapter(dict[str, Pass])


class KeptPasses(UserDict[str, Pass]):
    """A file that is damaged, or cannot be written, costs only a sign-in after the next restart."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        with suppress(OSError, ValueError, Problem):
            self.data = _PASSES.validate_json(read_text(path))

    def __setitem__(self, key: str, value: Pass) -> None:
        self.data[key] = value
        self._keep()

    def __delitem__(self, key: str) -> None:
        del self.data[key]
        self._keep()

    def _keep(self) -> None:
        try:
            save(self._path, _PASSES.dump_json(self.data), 0o600)
        except OSError as error:
            log.warning("Cannot write %s: %s. A restart will sign everyone out.", self._path, error.strerror)
            with suppress(OSError):
                self._path.unlink()  # or a sign-in that has been ended would come back
