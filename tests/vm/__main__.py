"""`python -m tests.vm [install] [upgrade]`: the manual's steps, on Debian under QEMU.

The two parts run side by side, each on a machine of its own.
Run it as root, on Debian for amd64, with qemu-system-x86, qemu-utils and mmdebstrap. It cannot show an ARM
processor, a Pi's own kernel, the displays' buses, a real reader, or an SD card that loses what it was sent.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from threading import Thread

from tests.vm import disks, install, upgrade
from tests.vm.machine import Machine

PARTS = {"install": install, "upgrade": upgrade}
TOOLS = ("qemu-system-x86_64", "qemu-img", "mmdebstrap", "mke2fs")


def main(names):
    if not names <= set(PARTS) or os.geteuid() != 0 or not all(map(shutil.which, TOOLS)):
        sys.exit(__doc__)
    images = disks.images()
    folder = Path(tempfile.mkdtemp(prefix="shoectl-vm-"))
    supplies = disks.supplies(folder)
    passed = set()

    def play(name):
        PARTS[name].play(Machine(images, PARTS[name].IMAGE, supplies, folder))
        passed.add(name)

    threads = [Thread(target=play, args=[name], name=name, daemon=True) for name in names]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if failed := names - passed:
        sys.exit(f"Failed: {', '.join(sorted(failed))}. The consoles and disks are in {folder}.")
    shutil.rmtree(folder)
    print("Passed.")


if __name__ == "__main__":
    main(set(sys.argv[1:] or PARTS))
