"""`rule`, `duty`, `log` and `explain`, as a supervisor types them at a running table."""

import signal
import subprocess

from tests.rigs.processes import SHOECTL, Rig, heed_ctrl_c

SIGNED = ("--by", "S-104", "--reason", "seen on [b]camera[/b]")


def test_a_held_coup_is_looked_into_ruled_on_and_corrected_after_its_shoe(tmp_path):
    with Rig(tmp_path) as rig:
        assert rig.cli("duty", "--dealer", "D-7", "--pack", "A1").stdout == "Dealer  D-7\nPack    A1\n"
        rig.ask("stake", bets=[{"box": 3, "wager": "banker", "stake": 2500}])
        rig.send("7S ? KD KC END")
        rig.wait_view(phase="hold", misdeal="unreadable")

        refused = rig.cli("rule", "accept", 1, 1, *SIGNED)
        assert (refused.returncode, refused.stdout) == (2, "")
        assert "Enter it, key in the coup, or void it." in refused.stderr
        assert (
            "Banker wins. Player 7S KD (7), Banker 8H KC (8)."
            in rig.cli("rule", "Enter", 1, 1, "8h", *SIGNED).stdout
        )

        rig.send("SHOE")
        rig.wait_view(shoe=2)
        assert "Player wins" in rig.cli("rule", "correct", 1, 1, "p1=9s", *SIGNED).stdout
        told = " ".join(rig.cli("explain", 1, 1).stdout.split())
    for words in (
        "Result Player wins, revision 2",
        "Dealer D-7",
        "P1 9S Corrected from 7S by S-104.",
        "Player has a natural 9, so nobody draws.",
        'Ruling "enter" by S-104: seen on [b]camera[/b] (before: held, Player 7S KD, Banker ?? KC;',
        "Box 3: 25.00 on Banker, net -25.00; the last ruling changed that by -48.75",
        "45 4E 44 Close",
    ):
        assert words in told


def test_log_follows_a_coup_that_is_keyed_in(tmp_path):
    with Rig(tmp_path) as rig:
        rig.send("9S 2H KD 3C END")
        rig.wait_view(winner="player")
        command = [*SHOECTL, "log", "--follow", "--config", rig.config]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as log:
            try:
                assert "coup 1: Player wins" in log.stdout.readline()
                rig.cli("rule", "key-in", 1, 2, "--player", "2♠, kh 5h", "--banker", "2d 3d 4d", *SIGNED)
                assert "coup 2: Banker wins" in log.stdout.readline()
                assert 'coup 2: Ruling "key-in"' in log.stdout.readline()
                log.send_signal(signal.SIGINT)
                assert log.wait(30) == 0
            finally:
                log.kill()
