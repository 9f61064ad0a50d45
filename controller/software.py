"""Which software this is."""

import os
from hashlib import sha256
from pathlib import Path

PACKAGES = ("controller", "drivers")


def checksum() -> str:
    """Of every installed file. In an unpacked wheel, this command gives the same:

    find controller drivers -type f | LC_ALL=C sort | xargs sha256sum | sha256sum
    """
    root, hashes = str(Path(__file__).parents[1]), {}
    for package in PACKAGES:
        for folder, _, names in os.walk(f"{root}/{package}"):
            for name in () if folder.endswith("/__pycache__") else names:
                with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 - `Path` doubles the time
                    hashes[f"{folder.removeprefix(f'{root}/')}/{name}"] = sha256(file.read()).hexdigest()
    listing = "".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes))
    return sha256(os.fsencode(listing)).hexdigest()
