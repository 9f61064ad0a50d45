"""What the fuzzer needs to know of one reader."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

_FILE = os.memfd_create("input")
INPUT = Path(f"/proc/self/fd/{_FILE}")


class Target(NamedTuple):
    check: Callable[[bytes], object]  # true if the product read something, as it must of each seed
    longest: int
    seeds: Sequence[str | bytes]
    words: Sequence[str | bytes]  # for the fuzzer to put into inputs
    prepare: Callable[[], None] = lambda: None  # once, in the target's own process


def on_disk(data):
    os.ftruncate(_FILE, os.pwrite(_FILE, data, 0))
    return INPUT


def names_its_file(refusal, name):
    """A refusal says which file it means, and can be printed whatever that held."""
    assert str(refusal).encode().startswith(str(name).encode())
