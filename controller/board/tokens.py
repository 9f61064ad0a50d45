"""How a program proves itself to the board: with a token from a file that the config names."""

import logging
from hmac import compare_digest
from pathlib import Path
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request

from controller.problem import Problem
from controller.settings.text import read_text
from controller.web.exposure import require_private

log = logging.getLogger(__name__)

SHORTEST_TOKEN = 16


class Tokens(NamedTuple):
    """The file is read each time, so a token that is taken out of it stops working at once."""

    key: str  # of the config
    path: Path | None

    def require(self, request: Request) -> None:
        require_private(request)
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        sent = given.strip().encode("latin-1")
        if scheme.lower() != "bearer" or not any(compare_digest(sent, token) for token in self.read()):
            raise HTTPException(
                401,
                f"Send `Authorization: Bearer TOKEN`, with a token from the file that {self.key} names. "
                f"A token has at least {SHORTEST_TOKEN} characters.",
                {"www-authenticate": "Bearer"},
            )

    def read(self) -> list[bytes]:
        """The first word of each line; the rest may say whose it is."""
        try:
            text = read_text(self.path) if self.path else ""
        except (OSError, Problem) as error:
            log.warning("Cannot use %s: %s", self.key, error)  # a caller with no token is told no path
            raise Problem(
                f"The board cannot read the file that {self.key} names. Its log says why."
            ) from None
        words = [word for line in text.splitlines() for word in line.split()[:1]]
        return [word.encode() for word in words if len(word) >= SHORTEST_TOKEN and not word.startswith("#")]
