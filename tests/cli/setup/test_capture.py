import json
import signal
import subprocess
from contextlib import closing, contextmanager

import pytest

from drivers.simulated.cable import Pty
from drivers.simulated.dealer import Dealer
from tests.rigs.in_process import call
from tests.rigs.processes import SHOECTL, until


@contextmanager
def capturing(folder, protocol, *flags, more=""):
    with closing(Pty()) as pty:
        (folder / "table.toml").write_text(f'[reader]\nprotocol = "{protocol}"\nport = "{pty.path}"\n{more}')
        words = [*SHOECTL, "capture", folder / "shoe.bin", "--config", folder / "table.toml", *flags]
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process, pty
            finally:
                process.kill()


@pytest.mark.parametrize(
    ("protocol", "ending", "status"), [("angel-eye", "Ctrl-C", 0), ("text", "unplugged", 1)]
)
def test_replay_reads_what_was_captured(tmp_path, protocol, ending, status):
    dealer, file = Dealer(protocol, 1), tmp_path / "shoe.bin"
    deals = [dealer.deal() for _ in range(3)]
    sent = b"".join(deal.data for deal in deals)
    with capturing(tmp_path, protocol) as (process, pty):
        assert process.stderr.readline().startswith("Recording")
        pty.write(sent)
        until(lambda: file.read_bytes() == sent)
        process.send_signal(signal.SIGINT) if ending == "Ctrl-C" else pty.unplug()
        assert process.wait() == status
    replayed = call("replay", file, "--json").stdout.splitlines()
    assert [json.loads(line)["winner"] for line in replayed] == [deal.truth.winner for deal in deals]


def test_silence_is_no_success_and_leaves_no_file(tmp_path):
    with capturing(tmp_path, "text", "--seconds", "1") as (process, _):
        assert "Nothing was heard" in process.stderr.read()
        assert process.wait() == 1
    assert not (tmp_path / "shoe.bin").exists()


def test_an_earlier_capture_is_never_overwritten(tmp_path):
    (tmp_path / "shoe.bin").write_bytes(b"evidence")
    (tmp_path / "table.toml").write_text("[table]")
    done = call("capture", tmp_path / "shoe.bin", "--config", tmp_path / "table.toml")
    assert (done.returncode, "already exists" in done.stderr) == (2, True)
    assert (tmp_path / "shoe.bin").read_bytes() == b"evidence"


def test_a_message_that_silence_ended_has_a_line_end_in_the_file(tmp_path):
    with capturing(tmp_path, "text", more="idle_seconds = 0.05") as (process, pty):
        assert process.stderr.readline().startswith("Recording")
        for word, file in ((b"9S", b"9S\n"), (b"2H", b"9S\n2H\n")):
            pty.write(word)
            until(lambda file=file: (tmp_path / "shoe.bin").read_bytes() == file)
        process.send_signal(signal.SIGINT)
        assert "2 text messages" in process.stderr.read()
