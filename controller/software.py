"""Which software this is."""

import os
from hashlib import sha256
from pathlib import Path

PACKAGES = ("controller", "drivers")


def checksum() -> str:
    """Of every installed file. In an unpacked wheel, this command gives the same:

    find controller drivers -type f | LC_ALL=C sort | xargs sha256sum | sha256sum
    """
    root = Path(__file__).parents[1]
    files = {
        f"{folder.removeprefix(f'{root}/')}/{name}": Path(folder, name)
        for package in PACKAGES
        for folder, _, names in os.walk(root / package)
        if not folder.endswith("/__pycache__")
        for name in names
    }
    listing = "".join(f"{sha256(files[name].read_bytes()).hexdigest()}  {name}\n" for name in sorted(files))
    return sha256(os.fsencode(listing)).hexdigest()
