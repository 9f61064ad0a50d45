"""The files of who may sign in: each name, with a salted scrypt hash of its PIN or password."""

import fcntl
import hashlib
import hmac
import json
import os
import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, NamedTuple

from controller.problem import Problem
from controller.saving import owners_for, save
from controller.settings.text import KB, read_text

SHORTEST_PIN, LONGEST_PIN, LONGEST_NAME = 6, 128, 40
LARGEST_FILE = 4096 * KB  # over 30,000 people

_SCHEME = "scrypt$16384$8$5"  # N, r and p: 16 MB at a time, which a Pi can spare
_SALT_AND_HASH = r"\$[0-9a-f]{32}\$[0-9a-f]{64}"


class Person(NamedTuple):
    name: str
    hashed: str


def folded(name: str) -> str:
    """A tablet's keyboard adds capitals and spaces by itself, so names that differ only in those are one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def fresh_pin() -> str:
    return f"{secrets.randbelow(10**SHORTEST_PIN):0{SHORTEST_PIN}}"


def _hash(pin: str, salt: str) -> str:
    n, r, p = map(int, _SCHEME.split("$")[1:])
    typed = unicodedata.normalize("NFKC", pin).strip().encode()
    return (
        f"{_SCHEME}${salt}${hashlib.scrypt(typed, salt=bytes.fromhex(salt), n=n, r=r, p=p, dklen=32).hex()}"
    )


class Roster:
    """Everyone of one role. Read afresh at each use, so a change needs no restart."""

    role: ClassVar[str]
    mark: ClassVar[str]  # stands before each hash in the file, so that no role's file can pass for another's

    def __init__(self, path: Path) -> None:
        self.path = path

    def everyone(self) -> list[Person]:
        try:
            stored = json.loads(read_text(self.path, LARGEST_FILE))
        except FileNotFoundError:
            return []
        except OSError as error:
            raise Problem(f"{self.path}: {error.strerror}. Check its owner and permissions.") from None
        except (ValueError, RecursionError):
            stored = None
        if not isinstance(stored, dict) or not all(
            name.isprintable() and re.fullmatch(re.escape(self.mark + _SCHEME) + _SALT_AND_HASH, str(hashed))
            for name, hashed in stored.items()
        ):
            raise Problem(
                f"{self.path} is not a file of {self.role}s, or is damaged. "
                f"Restore it, or move it away and add each of them again with `shoectl {self.role} add`."
            )
        return [Person(name, hashed) for name, hashed in stored.items()]

    def find(self, name: str) -> Person | None:
        return next((one for one in self.everyone() if folded(one.name) == folded(name)), None)

    def check(self, name: str, pin: str) -> Person | None:
        """Slow on purpose, and no quicker for a name that is unknown."""
        person = self.find(name)
        hashed = self.mark + _hash(pin, person.hashed.split("$")[-2] if person else "00")
        return person if person and hmac.compare_digest(hashed, person.hashed) else None

    def add(self, name: str, pin: str) -> None:
        """Adds someone, or gives them a new PIN."""
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise Problem(f"A name is 1 to {LONGEST_NAME} printable characters, such as S-104.")
        if not SHORTEST_PIN <= len(pin.strip()) <= LONGEST_PIN or not pin.strip().isprintable():
            raise Problem(f"A PIN or password is {SHORTEST_PIN} to {LONGEST_PIN} printable characters.")
        hashed = self.mark + _hash(pin.strip(), secrets.token_hex(16))
        with self._editing() as everyone:
            known = self.find(name)
            everyone[known.name if known else name] = hashed

    def remove(self, name: str) -> None:
        with self._editing() as everyone:
            if not (known := self.find(name)):
                raise Problem(f"{self.path} has no {self.role} {name!r}. See `shoectl {self.role} list`.")
            del everyone[known.name]

    @contextmanager
    def _editing(self) -> Iterator[dict[str, str]]:
        path = Path(os.path.realpath(self.path))  # Path.resolve would raise on a loop of links
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            everyone = dict(self.everyone())
            yield everyone
            text = json.dumps(everyone, indent=2, ensure_ascii=False) + "\n"
            save(path, text.encode(), 0o640, owners=owners_for(path))
            os.fsync(folder)
        except PermissionError:
            raise Problem(f"{path.parent}: permission denied. Use sudo.") from None
        finally:
            os.close(folder)


class Supervisors(Roster):
    role, mark = "supervisor", ""


class Dealers(Roster):
    role, mark = "dealer", "dealer$"

    @classmethod
    def beside(cls, supervisors: Path) -> "Dealers":
        return cls(supervisors.parent / "dealers.json")
