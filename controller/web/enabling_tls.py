"""Gives the board or the pit a certificate, and opens it to the network in its config."""

import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from controller.problem import Problem
from controller.settings.board import Board, Site, host_name, split_address
from controller.settings.editing import as_lines, set_keys
from controller.settings.load import load
from controller.web.certificate import authority_beside, write_certificate

PORTS = {"board": 8443, "pit": 8444}


class Enabled(NamedTuple):
    urls: list[str]
    authority: Path
    lines: str  # of the config's section
    written: bool  # False if a person must put them there


def enable_tls(config: Path, section: str, names: list[str], renew: bool) -> Enabled:
    settings = load(config)
    site: Site = getattr(settings, section)
    certificate, key = (config.absolute().with_name(f"{section}.{kind}") for kind in ("crt", "key"))
    if not renew and (present := site.tls_certificate or next(filter(Path.exists, (certificate, key)), None)):
        raise Problem(
            f"The {section} already has {present}. To replace it, add --renew. "
            "Each tablet must then install the new authority."
        )
    names = list(dict.fromkeys(map(_checked, [*names, *site.hosts, *_own_names()])))
    listen = _listen(site, PORTS[section])
    values = {"listen": listen, "hosts": names, "tls_certificate": certificate.name, "tls_key": key.name}
    port = split_address(listen)[1]
    if isinstance(site, Board) and port != split_address(site.listen)[1] and not site.scoreboard_listen:
        values["scoreboard_listen"] = site.listen  # the screens that show it go on working
    try:
        title = f"shoectl {settings.table.id} {section}"
        write_certificate(certificate, key, title, [*names, "localhost", "127.0.0.1"])
        written = set_keys(config, section, values)
    except PermissionError:
        raise Problem(f"{certificate.parent}: permission denied. Use sudo.") from None
    urls = [f"https://{name}:{port}" for name in names]
    return Enabled(urls, authority_beside(certificate), as_lines(values), written)


def _listen(site: Site, usual_port: int) -> str:
    if site.tls_key:
        return site.listen
    host = site.listen.rpartition(":")[0] if site.plain_on_network else "0.0.0.0"
    return f"{host}:{usual_port}"


def _checked(name: str) -> str:
    try:
        return host_name(name)
    except ValueError as error:
        raise Problem(f"{name!r} {error}.") from None


def _own_names() -> list[str]:
    """This machine's name, as mDNS gives it too, and its addresses."""
    own, addresses = socket.gethostname().lower(), []
    with suppress(FileNotFoundError):
        addresses = subprocess.run(["hostname", "-I"], capture_output=True, text=True).stdout.split()
    addresses = [f"[{each}]" if ":" in each else each for each in addresses]
    return [f"{own.partition('.')[0]}.local", own, *addresses]
