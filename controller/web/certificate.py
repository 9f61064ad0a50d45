"""A certificate for one server, and the authority that a tablet installs in order to trust it."""

import subprocess
from collections.abc import Sequence
from ipaddress import ip_address
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import NamedTuple

from controller.problem import Problem

DAYS = 825  # the most that iOS accepts: support.apple.com/103769


class Certificate(NamedTuple):
    """Each in PEM."""

    certificate: bytes
    key: bytes
    authority: bytes


def authority_beside(certificate: Path) -> Path:
    return certificate.with_name(f"{certificate.stem}-ca.crt")


def make_certificate(title: str, names: Sequence[str]) -> Certificate:
    """The authority's key is thrown away, so a stolen Pi cannot pose to the tablets as any other site."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "empty.cnf").touch()  # the system's own would add extensions
        _new(
            folder,
            "ca",
            f"{title} {token_hex(4)}",  # two authorities of one name would confuse a browser
            ["basicConstraints=critical,CA:TRUE,pathlen:0", "keyUsage=critical,keyCertSign"],
        )
        _new(
            folder,
            "server",
            title,
            ["extendedKeyUsage=serverAuth", f"subjectAltName={','.join(map(_alternative_name, names))}"],
            *("-CA", "ca.crt", "-CAkey", "ca.key"),
        )
        return Certificate(*((folder / name).read_bytes() for name in ("server.crt", "server.key", "ca.crt")))


def _alternative_name(name: str) -> str:
    try:
        return f"IP:{ip_address(name.strip('[]'))}"
    except ValueError:
        return f"DNS:{name}"


def _new(folder: Path, stem: str, subject: str, extensions: Sequence[str], *signer: str) -> None:
    command = [
        *("openssl", "req", "-config", "empty.cnf", "-x509", "-days", str(DAYS), "-subj", f"/CN={subject}"),
        *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", *signer),
        *("-keyout", f"{stem}.key", "-out", f"{stem}.crt"),
        *(word for extension in extensions for word in ("-addext", extension)),
    ]
    try:
        subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise Problem("OpenSSL is not installed. Run `sudo apt install openssl`.") from None
    except subprocess.CalledProcessError as error:
        raise Problem(
            f"OpenSSL failed: {error.stderr.strip()[-300:]} It must be version 3 or later."
        ) from None
