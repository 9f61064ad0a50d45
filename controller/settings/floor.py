"""The `[floor]` and `[pit]` sections: the broker that tables and the pit share, and the pit view."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from controller.problem import Problem
from controller.settings.board import Address, Site, is_loopback, split_address
from controller.settings.section import ConfigPath, Section
from controller.settings.text import KB, read_text

PORTS = {"mqtt": 1883, "mqtts": 8883}


def _broker(url: str) -> str:
    scheme, _, address = url.strip().lower().removesuffix("/").partition("://")
    if "@" in url:
        raise ValueError("holds a name or a password. Put those in a file, and name it in floor.credentials")
    try:
        address += "" if re.search(r":[0-9]+$", address) else f":{PORTS[scheme]}"
        host, port = split_address(address)
        if scheme in PORTS and port and host.encode("idna"):
            return f"{scheme}://{address}"
    except (KeyError, ValueError):
        pass
    raise ValueError(
        'is not a broker\'s address. Write it like "mqtt://10.0.0.5:1883", or "mqtts://" for TLS'
    )


class Floor(Section):
    broker: Annotated[str, AfterValidator(_broker)] = Field(
        "mqtt://127.0.0.1:1883",
        validate_default=False,
        description='`"mqtts://HOST"` uses TLS, on port 8883.',
    )
    credentials: ConfigPath | None = Field(
        None, description="A file with one line, `NAME:PASSWORD`. A broker on another machine then needs TLS."
    )
    ca_certificate: ConfigPath | None = Field(
        None, description="The broker's CA, in PEM. By default the system's."
    )

    @property
    def tls(self) -> bool:
        return self.broker.startswith("mqtts:")

    @property
    def address(self) -> tuple[str, int]:
        return split_address(self.broker.partition("://")[2])

    @model_validator(mode="after")
    def _certificate_needs_tls(self) -> Self:
        if self.ca_certificate and not self.tls:
            raise ValueError('has a ca_certificate, but its broker has no TLS. Begin broker with "mqtts://"')
        return self

    def refuse_plain_password(self) -> None:
        """This is not a validator, because a fault in `[floor]` must not keep the table from playing."""
        if self.credentials and not self.tls and not is_loopback(self.address[0]):
            raise Problem(
                f"floor.broker is {self.broker}, so anyone on the network could read the password. "
                'Give the broker TLS as docs/floor.md shows, and begin floor.broker with "mqtts://".'
            )

    def read_credentials(self) -> tuple[str, str] | None:
        """The name and the password, if they are safe to send."""
        self.refuse_plain_password()
        if not (path := self.credentials):
            return None
        try:
            text = read_text(path, 4 * KB)
        except OSError as error:
            raise Problem(
                f"floor.credentials: {path}: {error.strerror}. Name a file that this user can read."
            ) from None
        lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
        name, _, password = (part.strip() for part in "".join(lines).partition(":"))
        if len(lines) != 1 or not (name and password):
            raise Problem(f"floor.credentials: {path} must hold one line, NAME:PASSWORD. Write it again.")
        return name, password


class Pit(Site):
    listen: Address = Field("127.0.0.1:8090", description="Address and port. Other machines need TLS.")
    sign_in_minutes: int = Field(720, ge=1, le=1440, description="Acknowledging an alarm renews a sign-in.")
    store: ConfigPath = Field(Path("pit.db"), description="Every table's records.")
