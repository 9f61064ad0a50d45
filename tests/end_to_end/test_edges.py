"""Who may rule, and what a line full of noise may cost."""

from getpass import getuser

from controller.web.supervisors import Supervisors
from tests.rigs.journal import PLAYER
from tests.rigs.processes import Rig

PIN = "a long pin"
BANKER_WON = ("key-in", 1, 1, "--player", "2S 3D", "--banker", "9H KC", "--reason", "video")


def enrol(rig, *names):
    for name in names:
        Supervisors(rig.folder / "supervisors.json").add(name, PIN)


def test_only_an_enrolled_supervisor_rules_and_the_ruling_says_how_the_name_was_proved(tmp_path):
    with Rig(tmp_path) as rig:
        enrol(rig, "S-104")
        rig.send(PLAYER)
        rig.wait_view(winner="player")
        refused = rig.cli("rule", *BANKER_WON, "--by", "nobody")
        assert (refused.returncode > 0, "not a supervisor" in refused.stderr) == (True, True)
        assert rig.export("ruling") == []
        assert rig.cli("rule", *BANKER_WON, "--by", "s-104").returncode == 0
        assert [(each["by"], each["proof"]) for each in rig.export("ruling")] == [
            ("S-104", f"unix:{getuser()}")
        ]


def test_a_second_supervisor_must_agree_to_a_change_of_result(tmp_path):
    with Rig(tmp_path, more="[rules]\nsecond_supervisor = true") as rig:
        enrol(rig, "S-104", "S-221")
        rig.send(PLAYER)
        rig.wait_view(winner="player")
        for second in ((), ("--second", "S-104")):
            assert rig.cli("rule", *BANKER_WON, "--by", "S-104", *second, input=PIN).returncode > 0
        assert rig.cli("rule", *BANKER_WON, "--by", "S-104", "--second", "S-221", input=PIN).returncode == 0
        assert [each["winner"] for each in rig.export("coup")] == ["banker"]


def test_noise_is_one_fault_of_bounded_size_and_opens_no_shoe(tmp_path):
    with Rig(tmp_path) as rig:
        rig.send(b"x\n" * 3000)
        rig.wait_view(fault="reader")
        rig.send("CLEAR")
        status = rig.wait_view(fault=None)
        assert (status["view"]["shoe"], status["view"]["coup"], status["staff"]["holds"]) == (1, 1, [])
        assert sum(len(entry.raw + (entry.input + entry.events).encode()) for entry in rig.entries()) < 10_000
        assert len(rig.export("misdeal")) == 1
