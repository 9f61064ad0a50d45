"""A certificate for one server, and the authority that a tablet installs in order to trust it."""

import subprocess
from collections.abc import Sequence
from ipaddress import ip_address
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from controller.problem import Problem
from controller.saving import owners_for, save

DAYS = 825  # the most that iOS accepts: support.apple.com/103769


def authority_beside(certificate: Path) -> Path:
    return certificate.with_name(f"{certificate.stem}-ca.crt")


def write_certificate(certificate: Path, key: Path, title: str, names: Sequence[str]) -> None:
    """The authority's key is thrown away, so a stolen Pi cannot pose to the tablets as any other site."""
    signs = ["basicConstraints=critical,CA:TRUE,pathlen:0", "keyUsage=critical,keyCertSign"]
    serves = ["extendedKeyUsage=serverAuth", f"subjectAltName={','.join(map(_alternative_name, names))}"]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "empty.cnf").touch()  # the system's own would add extensions
        _new(folder, "ca", f"{title} {token_hex(4)}", signs)  # two of one name would confuse a browser
        _new(folder, "server", title, serves, "-CA", "ca.crt", "-CAkey", "ca.key")
        save(key, (folder / "server.key").read_bytes(), 0o640, owners=owners_for(key))
        save(certificate, (folder / "server.crt").read_bytes(), 0o644)
        save(authority_beside(certificate), (folder / "ca.crt").read_bytes(), 0o644)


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
