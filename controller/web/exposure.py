"""No PIN, cookie or token crosses a network without TLS. A config is checked for that, and so is each request."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from controller.problem import Problem
from controller.settings.board import Board, is_loopback
from controller.settings.floor import Pit
from controller.web.supervisors import Dealers, Supervisors


def refuse_plain_board(board: Board) -> None:
    """A board that has no PIN and no token is only a scoreboard, so it may be plain."""
    if not board.plain_on_network:
        return
    rosters = (Supervisors(board.supervisors), Dealers.beside(board.supervisors))
    if board.feed_tokens or board.stake_tokens or any(roster.everyone() for roster in rosters):
        raise Problem(
            f"board.listen is {board.listen} with no TLS, so anyone on the network could read a PIN or a token. "
            "Run `sudo shoectl tls board`. If other machines need only the scoreboard, rename `listen` to "
            "`scoreboard_listen` instead."
        )


def refuse_plain_pit(pit: Pit) -> None:
    if pit.plain_on_network:
        raise Problem(
            f"pit.listen is {pit.listen} with no TLS, so anyone on the network could read a PIN. "
            "Run `sudo shoectl tls pit`, with the pit's --config."
        )


def require_private(request: Request) -> None:
    """Behind a proxy that we trust, the scheme and the client are those that the proxy saw."""
    if request.scope["scheme"] != "https" and not (request.client and is_loopback(request.client.host)):
        raise HTTPException(
            403,
            "This address has no TLS, so it serves only the scoreboard. Use the https:// address, which "
            "`shoectl tls` sets up. A TLS proxy must send X-Forwarded-Proto.",
        )
