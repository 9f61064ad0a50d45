"""Who makes a ruling on the socket, and how that is known."""

import os
import pwd
import socket
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

from controller.game.inputs import Ruling
from controller.game.play.turn import Refused
from controller.game.values import replace
from controller.problem import Problem

WRONG_PIN_SECONDS = 1.0
SERVICE_USERS = range(
    61184, 65520
)  # systemd's DynamicUser=, as which the board runs. No person logs in as one
_one_guess_at_a_time = Lock()


class Enrolled(NamedTuple):
    """The house's supervisors. Each gives a name as it is enrolled, or None."""

    find: Callable[[str], str | None]  # where nobody is enrolled, any name will do
    check: Callable[[str, str], str | None]  # takes a PIN too


def supervisor(name: str, enrolled: Enrolled) -> str:
    """As it is enrolled."""
    with _refusing_if_unreadable():
        if found := enrolled.find(name):
            return found
    raise Refused(f"{name} is not a supervisor here, so nothing was ruled. See `shoectl supervisor list`.")


def signed(ruling: Ruling, second_pin: str, client: socket.socket, enrolled: Enrolled) -> Ruling:
    by = supervisor(ruling.by, enrolled)
    second = _agreed(ruling.second, second_pin, enrolled) if ruling.second else ""
    _, user, _ = struct.unpack("iII", client.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    from_the_board = ruling.proof == "pin" and (user in SERVICE_USERS or user == os.geteuid())
    return replace(ruling, by=by, second=second, proof="pin" if from_the_board else f"unix:{_name_of(user)}")


def _agreed(name: str, pin: str, enrolled: Enrolled) -> str:
    with _one_guess_at_a_time, _refusing_if_unreadable():
        if second := enrolled.check(name, pin):
            return second
        time.sleep(WRONG_PIN_SECONDS)
    raise Refused("The second supervisor's name or PIN is wrong, so nothing was ruled.")


@contextmanager
def _refusing_if_unreadable() -> Iterator[None]:
    try:
        yield
    except Problem as unreadable:
        raise Refused(f"{unreadable} Nothing was ruled.") from None


def _name_of(user: int) -> str:
    try:
        return pwd.getpwuid(user).pw_name
    except KeyError:
        return str(user)
