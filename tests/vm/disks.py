"""Builds the guest's disks, from this machine's own Debian release, apt sources and pip settings."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from tests.vm.manual import REPOSITORY, block

RELEASE = "356a2da"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "shoectl-vm")
GUEST = Path(__file__).with_name("guest")
RECIPE = (GUEST / "prepare.sh", GUEST / "pi5.c")
PACKAGES = (
    "systemd-sysv,udev,dbus,kmod,sudo,openssl,mosquitto,python3-venv,tzdata,tiny-initramfs,"
    "linux-image-amd64,linux-headers-amd64,linux-source,make,xz-utils"
)


def images():
    """A folder with `kernel`, `initrd`, `blank.img`, and `released.img`, on which the release is installed."""
    folder = CACHE / f"images-{_digest(PACKAGES, RELEASE, *(path.read_text() for path in RECIPE))}"
    if (folder / "released.img").exists():
        return folder
    print(f"Building Debian in {folder}, once.", flush=True)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    root = folder / "root"
    _bootstrap(root)
    for path in RECIPE:
        shutil.copy(path, root / "usr/src")
    _inside(root, "sh /usr/src/prepare.sh")
    for name in ("kernel", "initrd"):
        shutil.copy(root / "boot" / name, folder)
    _pack(root, folder / "blank.img", "3G")
    _install_release(root)
    _pack(root, folder / "draft.img", "3G")
    shutil.rmtree(root)
    (folder / "draft.img").rename(folder / "released.img")
    return folder


def supplies(scratch):
    """The second disk: this working tree, and the wheels that it needs."""
    folder = scratch / "supplies"
    listed = _output("git", "-C", REPOSITORY, "ls-files", "-z", "-co", "--exclude-standard")
    for name in listed.split("\0"):
        if (REPOSITORY / name).is_file():
            (folder / "shoectl" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / "shoectl" / name)
    shutil.copytree(_wheels(REPOSITORY), folder / "wheels")
    _pack(folder, scratch / "supplies.img", "200M")
    return scratch / "supplies.img"


def _bootstrap(root):
    suite = platform.freedesktop_os_release()["VERSION_CODENAME"]
    sources = _output(
        "apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) main", "Origin: Debian"
    )
    settings = _output("apt-config", "dump", "--no-empty", "Acquire::http", "Acquire::https")
    settings += _output("apt-config", "dump", "Acquire::Check-Valid-Until", "Acquire::Check-Date")
    _run(
        "mmdebstrap",
        "--variant=apt",
        "--dpkgopt=force-unsafe-io",
        *(f"--aptopt={line}" for line in settings.splitlines()),
        f"--include={PACKAGES}",
        suite,
        root,
        *sorted(set(sources.splitlines())),
    )


def _install_release(root):
    """By its own manual, but at this machine's speed: under emulation that takes minutes."""
    tree, wheels = root / "usr/src/release", root / "media/supplies/wheels"
    tree.mkdir()
    _run("git", "-C", REPOSITORY, "archive", "-o", tree.with_suffix(".tar"), RELEASE)
    _run("tar", "-xf", tree.with_suffix(".tar"), "-C", tree)
    shutil.copytree(_wheels(tree), wheels)
    _inside(root, "cd /usr/src/release\n" + block("install.md", "-m venv", tree))
    shutil.copy(tree / "config/barcode-reader.toml", root / "etc/shoectl/table.toml")
    shutil.rmtree(wheels)


def _wheels(tree):
    settings, lock = tomllib.loads((tree / "pyproject.toml").read_text()), tree / "requirements.lock"
    extras = settings["project"]["optional-dependencies"]
    wanted = settings["build-system"]["requires"] + settings["project"]["dependencies"]
    wanted += extras["pi"] + extras["floor"]
    folder = CACHE / f"wheels-{_digest(lock.read_text(), *wanted)}"
    if not folder.exists():
        pip = (sys.executable, "-m", "pip", "--python", "/usr/bin/python3")  # the guest has that version
        _run(*pip, "download", "-q", "--only-binary=:all:", "-c", lock, "-d", f"{folder}.new", *wanted)
        Path(f"{folder}.new").rename(folder)
    return folder


def _inside(root, script):
    alone = ("unshare", "--net", "--uts", "--pid", "--fork", "--mount-proc", f"--root={root}")
    clean = ("env", "-i", "PATH=/usr/sbin:/usr/bin", "HOME=/root")
    _run(*alone, *clean, "sh", "-ec", f"echo table > /proc/sys/kernel/hostname\n{script}")


def _pack(folder, image, size):
    _run("mke2fs", "-q", "-t", "ext4", "-E", "lazy_itable_init=0", "-d", folder, image, size)


def _digest(*texts):
    return hashlib.sha256(repr((platform.freedesktop_os_release(), texts)).encode()).hexdigest()[:12]


def _run(*words):
    subprocess.run(words, check=True)


def _output(*words):
    return subprocess.check_output(words, text=True)
