"""The files besides the journal that a table needs on a blank card. A backup holds each under its role."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from controller.journal.backup import files_in
from controller.journal.daily import Shelf, tables_in
from controller.problem import Problem
from controller.saving import owners_for, save
from controller.settings.config import Config
from controller.settings.load import load
from controller.technician import service
from controller.web.certificate import authority_beside
from controller.web.supervisors import Dealers

CONFIG = "config"


def _places(config: Config) -> dict[str, Path]:
    board = config.board
    places = {
        "codes": config.reader.codes_file,
        "supervisors": board.supervisors,
        "dealers": Dealers.beside(board.supervisors).path,
        "feed_tokens": board.feed_tokens,
        "stake_tokens": board.stake_tokens,
        "tls_certificate": board.tls_certificate,
        "tls_key": board.tls_key,
        "tls_authority": board.tls_certificate and authority_beside(board.tls_certificate),
        "floor_credentials": config.floor.credentials,
        "floor_ca_certificate": config.floor.ca_certificate,
    }
    return {role: path for role, path in places.items() if path}


def gather(config_file: Path | None, config: Config) -> dict[str, bytes]:
    places = _places(config) | ({CONFIG: config_file} if config_file else {})
    return {role: path.read_bytes() for role, path in places.items() if path.exists()}


def backups_at(source: Path, config_file: Path | None) -> list[Path]:
    """That file, or the newest of this table's daily backups in that folder."""
    if not source.is_dir():
        return [source]
    tables = tables_in(source)
    if len(tables) > 1 and config_file and config_file.exists():
        tables = tables & {load(config_file).table.id} or tables
    if len(tables) != 1:
        found = f"backups of {', '.join(sorted(tables))}" if tables else "no daily backup"
        raise Problem(f"{source} has {found}. Give --from one file.")
    return Shelf(source, tables.pop()).newest()


def put_back(backup: Path, config_file: Path, installed: bool) -> Iterator[str]:
    """It says what it did. A file that is there may be newer, so it stays, unless it is a fresh install's config."""
    try:
        files = files_in(backup)
    except Problem:
        yield f"The config and the sign-ins in {backup} cannot be read, and were not put back."
        return
    present, fresh = _content(config_file), _content(config_file.parent / "examples" / "standard.toml")
    differs = files.get(CONFIG, present) != present
    if replaced := differs and present in (b"", fresh):
        yield _put_back(config_file, files[CONFIG], 0o644)
    elif differs:
        yield f"{config_file} differs from the backup's, and was kept. To use the backup's, move it and run this again."
    for role, path in _places(load(config_file)).items() if files else ():
        if role in files and not path.exists():
            yield _put_back(path, files[role], 0o640)
    if replaced and installed and service.PROGRAM.exists():
        yield "Installing again, so that the service may open this table's reader."
        subprocess.run([service.PROGRAM, "install"], stdout=subprocess.DEVNULL, check=False)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _put_back(path: Path, content: bytes, mode: int) -> str:
    if not path.parent.exists():
        path.parent.mkdir(parents=True)
        path.parent.chmod(0o755)
    save(path, content, mode, owners=owners_for(path))
    return f"Put back {path}."
