"""The files besides the journal that a table needs on a blank card. A backup holds each under its role."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from controller.saving import owners_for, save
from controller.settings.config import Config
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


def put_back_config(files: Mapping[str, bytes], path: Path) -> Iterator[str]:
    """Where there is none, or only the one that `install` has just put there. Says what it did."""
    if CONFIG not in files:
        return
    first = path.parent / "examples" / "standard.toml"
    present = path.read_bytes() if path.exists() else None
    if present == files[CONFIG]:
        return
    if not present or (first.exists() and present == first.read_bytes()):
        yield _put_back(path, files[CONFIG], 0o644)
    else:
        yield f"{path} differs from the backup's, and was kept. To use the backup's, move it away and run this again."


def put_back_others(files: Mapping[str, bytes], config: Config) -> Iterator[str]:
    """A file that is there may be newer, and stays."""
    for role, path in _places(config).items():
        if role in files and not path.exists():
            yield _put_back(path, files[role], 0o640)


def _put_back(path: Path, content: bytes, mode: int) -> str:
    if not path.parent.exists():
        path.parent.mkdir(parents=True)
        path.parent.chmod(0o755)
    save(path, content, mode, owners=owners_for(path))
    return f"Put back {path}."
