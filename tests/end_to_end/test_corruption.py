"""Whatever happens to the bytes, no wrong result is settled.

It runs on a simulated recording, and on a real shoe's as well if SHOECTL_CAPTURES names a folder that has one.
"""

import json
import os
from functools import cache
from itertools import groupby
from pathlib import Path

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from drivers.readers.angel_eye import FRAME, AngelEye
from drivers.simulated.dealer import Dealer
from tests.end_to_end.test_readers import exported
from tests.end_to_end.test_table import as_replayed
from tests.rigs.game import Felt
from tests.rigs.processes import Rig, shoectl
from tests.rigs.share import share

CAPTURES = os.environ.get("SHOECTL_CAPTURES")
CAPTURE = Path(CAPTURES or "", "angel-eye-16-coups.hex")
needs_capture = pytest.mark.skipif(
    not CAPTURES, reason="SHOECTL_CAPTURES does not name a real shoe's capture"
)


@cache
def real():
    lines = CAPTURE.with_suffix(".expected.jsonl").read_text().splitlines()
    return bytes.fromhex(CAPTURE.read_text()), [json.loads(line) for line in lines]


@cache
def simulated():
    dealer = Dealer("angel-eye", 5, plan={2: "overdraw", 4: "overdraw", 6: "interrupted"})
    deals = [dealer.deal() for _ in range(9)]
    truths = [deal.truth for deal in deals if deal.truth.ending == "settled"]
    coups = [{"player": list(t.player), "banker": list(t.banker), "winner": t.winner} for t in truths]
    return b"".join(deal.data for deal in deals), coups


either = pytest.mark.parametrize("recording", [simulated, pytest.param(real, marks=needs_capture)])


def settled(data):
    return Felt(protocol="angel-eye").feed(data).records("coup")


def in_order_among(records, expected):
    remaining = iter(expected)
    return all(any(record | coup == record for coup in remaining) for record in records)


@either
def test_each_single_byte_corrupted_changes_nothing(recording):
    data, expected = recording()
    clean = AngelEye().feed(data)
    assert len(settled(data)) == len(expected)
    for at, byte in share(enumerate(data), one_in=6):
        for wrong in (byte ^ 1 << at % 8, 0x05 if byte != 0x05 else 0x03):
            corrupt = data[:at] + bytes([wrong]) + data[at + 1 :]
            if AngelEye().feed(corrupt) != clean:
                assert in_order_among(settled(corrupt), expected), at


@either
@pytest.mark.parametrize("run", range(1, 9))
def test_frames_dropped_with_all_their_repeats_settle_nothing_wrong(recording, run):
    data, expected = recording()
    frames = [frame for frame, _ in groupby(FRAME.findall(data))]
    for at in share(range(len(frames)), one_in=6, seed=run):
        records = settled(b"".join(frames[:at] + frames[at + run :]))
        assert in_order_among(records, expected), at
        assert len(records) >= len(expected) - 2, at


@needs_capture
def test_the_real_shoe_through_replay_and_through_the_daemon(tmp_path):
    data, expected = real()
    done = CliRunner().invoke(build("replay"), ["replay", str(CAPTURE), "--json"], catch_exceptions=False)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    coups = [record for record in records if record["type"] == "coup"]
    assert len(coups) == 16 and in_order_among(coups, expected)
    assert [len(list(shoe)) for _, shoe in groupby(coup["shoe"] for coup in coups)] == [7, 2, 1, 6]
    others = sorted(record.get("kind", record["type"]) for record in records if record not in coups)
    assert (done.exit_code, others) == (1, ["held", "interrupted", "overdraw", "overdraw", "overdraw"])
    assert shoectl("replay", "-", "--json", input=data, text=False).stdout.decode() == done.stdout

    for size in range(1, 40):
        felt = Felt(protocol="angel-eye")
        for at in range(0, len(data), size):
            felt.feed(data[at : at + size])
        assert as_replayed(felt.records()) == as_replayed(records)

    with Rig(tmp_path, "angel-eye") as rig:
        rig.send(data)
        rig.wait_view(shoe=4, coup=7)
        assert as_replayed(exported(rig)) == as_replayed(records)
        assert rig.winners_shown() == [coup["winner"] for coup in expected]
