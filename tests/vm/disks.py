"""Builds the guests' disks, from this machine's own apt sources and pip settings."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from tests.vm.manual import REPOSITORY, block

RELEASE = "4454346"  # 0.2.0
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "shoectl-vm")
GUEST = Path(__file__).with_name("guest")
RECIPE = [GUEST / name for name in ("prepare.sh", "pi5.c", "sc16is7xx.c", "bench.service")]
PACKAGES = (
    "systemd-sysv,udev,dbus,kmod,sudo,openssl,mosquitto,python3-venv,tzdata,tiny-initramfs,"
    "linux-image-amd64,linux-headers-amd64,linux-source,make,xz-utils"
)
PI3_PACKAGES = (
    "base-files,base-passwd,bash,dash,coreutils,util-linux,mount,grep,sed,passwd,libc-bin,busybox-static,"
    "systemd,udev,dbus,kmod,e2fsprogs,python3-venv,tzdata,linux-image-arm64"
)
PI3_MODULES = (
    "ext4",
    "jbd2",
    "mbcache",
    "crc16",
    "crc32c_generic",
    "brd",
)  # the rest would only slow its boot
PI3_REVISION = "a02082"  # a real Pi's firmware puts it in the device tree
PI3_PYTHON = "3.13"


def prepare_pcs():
    """Fills the cache that the PCs share, so that they do not race to do it."""
    images()
    _wheels(REPOSITORY)


def images():
    """The PC's folder: `kernel`, `initrd`, `blank.img`, and `released.img`, on which the release is installed."""
    folder = CACHE / f"images-{_digest(PACKAGES, RELEASE, *(path.read_text() for path in RECIPE))}"
    if (folder / "released.img").exists():
        return folder
    print(f"Building Debian in {folder}, once.", flush=True)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    root = folder / "root"
    suite = platform.freedesktop_os_release()["VERSION_CODENAME"]
    _bootstrap(root, suite, "--variant=apt", "--dpkgopt=force-unsafe-io", f"--include={PACKAGES}")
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
    """The PC's second disk: this working tree, and the wheels that it needs."""
    folder = scratch / "supplies"
    _copy_tree(folder / "shoectl")
    shutil.copytree(_wheels(REPOSITORY), folder / "wheels")
    _pack(folder, scratch / "supplies.img", "200M")
    return scratch / "supplies.img"


def pi3(scratch):
    """A folder with `kernel` and `dtb`, and an initrd that holds Debian Trixie, this working tree and the wheels."""
    image = CACHE / f"pi3-{_digest(PI3_PACKAGES, PI3_REVISION, *PI3_MODULES)}"
    if not (image / "debian.cpio").exists():
        _unpack_trixie(image)
    folder = scratch / "pi3/media/supplies"
    _copy_tree(folder / "shoectl")
    shutil.copytree(_wheels(REPOSITORY, arm=True), folder / "wheels")
    _run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder / "wheels", folder / "shoectl")
    initrd = shutil.copy(image / "debian.cpio", scratch / "pi3.cpio")
    _archive(scratch / "pi3", initrd)
    return image, initrd


def _unpack_trixie(image):
    """No package is set up, since that would run ARM programs here. See guest/pi3-init.sh."""
    print(f"Unpacking Debian for arm64 in {image}, once.", flush=True)
    shutil.rmtree(image, ignore_errors=True)
    image.mkdir(parents=True)
    root = image / "root"
    _bootstrap(root, "trixie", "--variant=extract", "--architectures=arm64", f"--include={PI3_PACKAGES}")
    shutil.copy(next(root.glob("boot/vmlinuz-*")), image / "kernel")
    shutil.copy(next(root.glob("usr/lib/linux-image-*/broadcom/bcm2837-rpi-3-b.dtb")), image / "dtb")
    _run("fdtput", "-p", "-tx", image / "dtb", "/system", "linux,revision", PI3_REVISION)
    for unused in ("boot", "usr/lib/linux-image-*", "usr/share/doc", "usr/share/man", "usr/share/locale"):
        shutil.rmtree(next(root.glob(unused)))
    for module in list(root.glob("usr/lib/modules/**/*.ko*")):
        if module.name.partition(".")[0] not in PI3_MODULES:
            module.unlink()
    _archive(root, image / "draft.cpio")
    shutil.rmtree(root)
    (image / "draft.cpio").rename(image / "debian.cpio")


def _copy_tree(folder):
    listed = _output("git", "-C", REPOSITORY, "ls-files", "-z", "-co", "--exclude-standard")
    for name in listed.split("\0"):
        if (REPOSITORY / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / name)


def _bootstrap(root, suite, *options):
    here = platform.freedesktop_os_release()["VERSION_CODENAME"]
    sources = _output(
        "apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) main", "Origin: Debian"
    )
    settings = _output("apt-config", "dump", "--no-empty", "Acquire::http", "Acquire::https")
    settings += _output("apt-config", "dump", "Acquire::Check-Valid-Until", "Acquire::Check-Date")
    options += tuple(f"--aptopt={line}" for line in settings.splitlines())
    _run(
        "mmdebstrap",
        *options,
        suite,
        root,
        *sorted(set(sources.replace(f" {here}", f" {suite}").splitlines())),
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


def _wheels(tree, arm=False):
    settings, lock = tomllib.loads((tree / "pyproject.toml").read_text()), tree / "requirements.lock"
    extras = settings["project"]["optional-dependencies"]
    wanted = settings["build-system"]["requires"] + settings["project"]["dependencies"]
    wanted += extras["pi"] + extras["floor"]
    target = []
    if arm:  # pip would judge the markers by this machine's Python
        python = {"python_version": PI3_PYTHON}
        needs = map(Requirement, wanted)
        wanted = [
            f"{each.name}{each.specifier}"
            for each in needs
            if not each.marker or each.marker.evaluate(python)
        ]
        target = [
            f"--python-version={PI3_PYTHON}",
            *(f"--platform=manylinux_2_{n}_aarch64" for n in range(17, 42)),
        ]
        target.append("--platform=manylinux2014_aarch64")
    folder = CACHE / f"wheels-{_digest(lock.read_text(), *wanted, *target)}"
    if not folder.exists():
        pip = (sys.executable, "-m", "pip", "--python", "/usr/bin/python3")  # the guest has that version
        _run(
            *pip, "download", "-q", "--only-binary=:all:", "-c", lock, "-d", f"{folder}.new", *target, *wanted
        )
        Path(f"{folder}.new").rename(folder)
    return folder


def _inside(root, script):
    alone = ("unshare", "--net", "--uts", "--pid", "--fork", "--mount-proc", f"--root={root}")
    clean = ("env", "-i", "PATH=/usr/sbin:/usr/bin", "HOME=/root")
    _run(*alone, *clean, "sh", "-ec", f"echo table > /proc/sys/kernel/hostname\n{script}")


def _pack(folder, image, size):
    _run("mke2fs", "-q", "-t", "ext4", "-E", "lazy_itable_init=0", "-d", folder, image, size)


def _archive(folder, initrd):
    """Adds to the initrd's end: the kernel unpacks one archive after another."""
    with Path(initrd).open("ab") as file:
        subprocess.run("find . | cpio --quiet -o -H newc", shell=True, cwd=folder, stdout=file, check=True)


def _digest(*texts):
    return hashlib.sha256(repr((platform.freedesktop_os_release(), texts)).encode()).hexdigest()[:12]


def _run(*words):
    subprocess.run(words, check=True)


def _output(*words):
    return subprocess.check_output(words, text=True)
