"""`python -m tests.vm [install] [upgrade] [pi3]`: the manual's steps, and the daemon's deaths, under QEMU.

The parts run side by side, each on a machine of its own: two PCs, and a Pi 3 with the kernel's real pin driver.
Run it as root, on Debian for amd64, with qemu-system-x86, qemu-system-arm, qemu-utils, mmdebstrap, cpio and
device-tree-compiler.
It cannot show Raspberry Pi's own kernel, the digits' bus, a real reader, or an SD card that loses what it was sent.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from threading import Thread

from tests.vm import disks, install, pi3, upgrade

PARTS = {"install": install, "upgrade": upgrade, "pi3": pi3}
TOOLS = ("qemu-system-x86_64", "qemu-system-aarch64", "qemu-img", "mmdebstrap", "mke2fs", "cpio", "fdtput")


def main(names):
    if not names <= set(PARTS) or os.geteuid() != 0 or not all(map(shutil.which, TOOLS)):
        sys.exit(__doc__)
    if names - {"pi3"}:
        disks.prepare_pcs()
    folder = Path(tempfile.mkdtemp(prefix="shoectl-vm-"))
    passed = set()

    def play(name):
        (folder / name).mkdir()
        PARTS[name].play(folder / name)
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
