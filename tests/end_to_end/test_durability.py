import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from controller.journal.history import resume
from controller.journal.store import Journal
from controller.journal.verify import verify
from controller.journal.writer import Writer
from controller.settings.load import load
from tests.rigs.journal import BANKER, PLAYER, TIE, Journalled
from tests.rigs.processes import Rig, until
from tests.trials import kills


def test_every_result_that_a_lamp_showed_outlives_random_kills(tmp_path):
    assert kills.run(tmp_path, kills=8, shown=3)["shown"] >= 3


def test_a_result_is_synced_to_the_disk_before_its_lamp_lights(tmp_path):
    if not shutil.which("strace"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("strace is not on PATH (apt install strace)")
    rig, log = Rig(tmp_path), tmp_path / "calls"
    strace = ["strace", "-fy", "-s", "1100", "-e", "trace=write,pwrite64,fsync,fdatasync", "-o", log]
    traced = [sys.executable, Path(__file__).parents[1] / "rigs" / "traced.py", tmp_path / "pins"]
    (tmp_path / "stderr").touch()
    rig.process = subprocess.Popen([*strace, *traced, "run", "--config", rig.config], start_new_session=True)
    try:
        rig.wait(lambda status: status["health"]["reader"] == "connected")
        for count, cards in enumerate((PLAYER, BANKER, TIE), 1):
            rig.send(cards)
            until(lambda count=count: len(rig.winners_shown()) == count)
    finally:
        os.killpg(rig.process.pid, 15)  # strace and the daemon
        rig.process.wait(30)
        rig.pty.close()

    lamps = load(rig.config).lamps
    winners = "|".join(map(str, (lamps.player, lamps.banker, lamps.tie)))
    written, synced, lit = set(), set(), []
    for call in log.read_text().splitlines():
        if re.search(r"pwrite64\(\d+<.*-wal>", call):
            written |= set(re.findall(r'settled\\",\\"shoe\\":1,\\"coup\\":(\d)', call))
        elif re.search(r"sync\(\d+<.*-wal>\) += 0|sync resumed>.*= 0", call):
            synced = set(written)
        elif re.search(rf'"GPIO({winners}) 1', call):
            lit.append(str(len(lit) + 1) in synced)
    assert lit == [True, True, True]


def test_a_write_ahead_log_cut_anywhere_opens_to_an_earlier_commit(tmp_path):
    live, cut = tmp_path / "live.db", tmp_path / "cut.db"
    with Journalled(live) as table:
        states = {table.seq: table.state}
        for words in f"{PLAYER} SHOE {TIE}".split():
            table.deal(words)
            states[table.seq] = table.state
        log = Path(f"{live}-wal").read_bytes()
        subprocess.run(
            ["cp", live, tmp_path / "main"], check=True
        )  # closing it here would drop SQLite's locks
    frame = 24 + 1024
    edges = [32 + at * frame + off for at in range(len(log) // frame + 1) for off in (-1, 0, 1, 24, 500)]
    heads = []
    for length in (0, 1, *edges):
        for part in tmp_path.glob("cut.db*"):
            part.unlink()
        shutil.copy(tmp_path / "main", cut)
        Path(f"{cut}-wal").write_bytes(log[:length])
        with Journal.read(cut) as journal:
            heads.append(verify(journal).head.seq)
        with Writer(cut) as writer:
            assert not heads[-1] or resume(writer.open()) == states[heads[-1]]
    assert heads == sorted(heads)
    assert set(heads) - {0} == set(states)


@pytest.mark.parametrize("damage", ["cut short", "zeroed"])
def test_a_damaged_journal_is_explained_by_every_command_and_never_overwritten(tmp_path, damage):
    rig = Rig(tmp_path)
    rig.pty.close()
    with Journalled(rig.journal) as table:
        table.deal(*[PLAYER, BANKER, TIE] * 2)
    data = rig.journal.read_bytes()
    data = data[:-2048] + bytes(2048) * (damage == "zeroed")
    rig.journal.write_bytes(data)
    for command in (["run"], ["verify"], ["export"], ["report"], ["backup", tmp_path / "copy.db"]):
        done = rig.cli(*command)
        way_out = "shoectl recover" if command[0] in ("run", "verify") else "shoectl verify"
        assert (done.returncode, way_out in done.stderr) == (1, True), done.stderr
        assert rig.journal.read_bytes() == data
