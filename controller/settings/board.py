"""The `[board]` section: where the scoreboard and the console are served, and to whom."""

import re
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, IPvAnyAddress, model_validator

from controller.settings.section import AnyCase, ConfigPath, Section

Language = Literal["en", "zh", "ru", "it"]

_HOST = r"[a-z0-9_.-]+|\[[0-9a-f:.]+\]"


def split_address(listen: str) -> tuple[str, int]:
    """The host, without brackets, and the port."""
    match = re.fullmatch(rf"({_HOST}):([0-9]{{1,5}})", listen.strip().lower())
    if not match or int(match[2]) > 65535:
        raise ValueError('is not an address and a port. Write it like "127.0.0.1:8080" or "[::]:8443"')
    return match[1].strip("[]"), int(match[2])


def is_loopback(host: str) -> bool:
    """True if what is sent to `host` never leaves this machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _address(listen: str) -> str:
    split_address(listen)
    return listen.strip().lower()


def host_name(name: str) -> str:
    if not re.fullmatch(_HOST, name.strip().lower()):
        raise ValueError('is not a host name. Write it like "b07.casino.example", with no scheme or port')
    return name.strip().lower()


Address = Annotated[str, AfterValidator(_address)]


class Site(Section):
    """What every served page needs."""

    listen: Address = Field(
        "127.0.0.1:8080",
        description="Address and port. Other machines can sign in only with [TLS](board.md#from-a-tablet).",
    )
    hosts: tuple[Annotated[str, AfterValidator(host_name)], ...] = Field(
        (),
        description="Names that browsers may use for this machine. localhost and IP addresses always work.",
    )
    tls_certificate: ConfigPath | None = Field(None, description="A PEM chain and its key, for HTTPS.")
    tls_key: ConfigPath | None = Field(None, description="A PEM chain and its key, for HTTPS.")
    proxies: tuple[IPvAnyAddress, ...] = Field(
        (), description="The address of each [proxy](board.md#behind-a-proxy) on another machine."
    )
    supervisors: ConfigPath = Field(
        Path("supervisors.json"), description="[Who may sign in](board.md#who-may-sign-in)."
    )
    sign_in_minutes: int = Field(
        60, ge=1, le=1440, description="A sign-in ends after so long with no action."
    )

    @property
    def plain_on_network(self) -> bool:
        return not self.tls_key and not is_loopback(split_address(self.listen)[0])

    @model_validator(mode="after")
    def _both_tls_files(self) -> Self:
        if (self.tls_certificate is None) != (self.tls_key is None):
            raise ValueError("has only one of tls_certificate and tls_key. Set both, or neither")
        return self


class Board(Site):
    languages: tuple[Annotated[Language, AnyCase], ...] = Field(
        ("en", "zh"),
        min_length=1,
        max_length=2,
        description='The scoreboard\'s language, and a second to show beside it: "en", "zh", "ru" or "it".',
    )
    scoreboard_listen: Address | None = Field(
        None, description="A second address, with no TLS, where other machines get only the scoreboard."
    )
    feed_tokens: ConfigPath | None = Field(
        None, description="A file of tokens for the [event feed](events.md#over-http)."
    )
    stake_tokens: ConfigPath | None = Field(
        None,
        description="A file of tokens that may [place stakes](integration.md#stakes), and do nothing else.",
    )
