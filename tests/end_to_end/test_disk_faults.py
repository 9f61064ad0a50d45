"""A disk that fills, fails to sync, or loses the journal never costs a result in silence."""

import os
import resource
import shutil
import subprocess
import sys

import pytest

from controller.journal.writer import Writer
from tests.rigs.journal import BANKER, PLAYER, exported
from tests.rigs.processes import Rig, until

# While the file FAILING exists every sync fails, and each call is noted in the file CALLS.
FAILING_SYNC = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static void note(const char *what, long offset) {
    int calls = open(CALLS, O_WRONLY | O_APPEND | O_CREAT, 0600);
    dprintf(calls, "%s %ld\n", what, offset);
    close(calls);
}
int fdatasync(int file) {
    int fails = !access(FAILING, F_OK);
    note(fails ? "failed" : "synced", 0);
    return fails ? (errno = EIO, -1) : syscall(SYS_fdatasync, file);
}
int fsync(int file) { return fdatasync(file); }
ssize_t pwrite64(int file, const void *data, size_t size, off64_t offset) {
    if (size == 1024) note("wrote", offset);
    return syscall(SYS_pwrite64, file, data, size, offset);
}
"""


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.__exit__()


def fill_the_disk(rig):
    """For one coup. Gives what makes room again."""
    rig.start(traced=False).send(PLAYER)
    rig.wait_view(winner="player")
    _, hard = limits = resource.prlimit(rig.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(rig.process.pid, resource.RLIMIT_FSIZE, (0, hard))
    rig.send(BANKER)
    rig.wait_view(fault="journal")
    return lambda: resource.prlimit(rig.process.pid, resource.RLIMIT_FSIZE, limits)


def test_a_stop_just_after_room_is_made_saves_the_coup_and_the_log_gives_both_ends_of_the_fault(rig):
    fill_the_disk(rig)()
    assert rig.stop() == 0
    assert [coup["winner"] for coup in rig.export("coup")] == ["player", "banker"]
    told = rig.cli("log").stdout
    assert (
        told.index("coup 1") < told.index("Journal fault") < told.index("coup 2") < told.index("again, after")
    )


def test_a_stop_on_a_disk_that_is_still_full_names_the_loss(rig, tmp_path):
    os.mkfifo(tmp_path / "stderr")  # which the limit on files does not bind
    pipe = os.open(tmp_path / "stderr", os.O_RDWR)
    fill_the_disk(rig)
    assert rig.stop() == 1
    assert "is lost. That touches shoe 1 coup 2." in os.read(pipe, 65536).decode()
    os.close(pipe)


@pytest.mark.skipif(not shutil.which("gcc") or sys.maxsize < 2**32, reason="needs gcc, and 64 bits")
def test_after_a_failed_sync_the_coup_is_written_and_synced_again_before_it_is_shown(rig, tmp_path):
    failing, calls, library = (tmp_path / name for name in ("failing", "calls", "sync.so"))
    names = [f'-DFAILING="{failing}"', f'-DCALLS="{calls}"']
    subprocess.run(
        ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", library, *names],
        input=FAILING_SYNC.encode(),
        check=True,
    )
    rig.start(env=os.environ | {"LD_PRELOAD": str(library)}).send(PLAYER.removesuffix(" END"))
    rig.wait_view(banker=["2H", "3C"])
    calls.write_text("")
    failing.touch()
    rig.send("END")
    until(lambda: calls.read_text().count("failed") > 1)
    assert (rig.status()["view"]["winner"], rig.winners_shown(), exported(rig.journal)) == (None, [], [])

    failing.unlink()
    rig.wait_view(winner="player")
    unsynced = {line for line in calls.read_text().partition("failed")[0].splitlines() if "wrote" in line}
    assert unsynced and unsynced <= set(calls.read_text().rpartition("failed")[2].splitlines())


@pytest.mark.parametrize("fate", ["emptied", "removed"])
def test_no_table_starts_on_a_journal_that_is_gone(rig, fate):
    rig.start().stop()
    rig.journal.write_bytes(b"") if fate == "emptied" else rig.journal.unlink()
    done = rig.cli("run")
    assert (done.returncode, f"it was {fate}" in done.stderr, "shoectl recover" in done.stderr) == (
        1,
        True,
        True,
    )
    assert rig.journal.exists() == (fate == "emptied")
    assert rig.cli("verify").returncode


@pytest.mark.parametrize("opened", [False, True])
def test_a_first_start_that_is_refused_leaves_nothing(tmp_path, opened):
    with Writer(tmp_path / "journal.db") as writer:
        if opened:
            writer.open()
    assert list(tmp_path.iterdir()) == []


def test_no_other_user_may_read_a_journal_or_its_copy_even_one_that_was_open_to_all(rig, tmp_path):
    rig.start(umask=0o022).stop()
    assert rig.journal.stat().st_mode & 0o777 == 0o640
    rig.journal.chmod(0o644)
    rig.start(umask=0o022)
    assert rig.cli("backup", tmp_path / "copy.db", umask=0o022).returncode == 0
    assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("*.db*")} == {0o640}
