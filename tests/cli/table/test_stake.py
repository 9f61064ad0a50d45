from tests.rigs.in_process import call
from tests.rigs.processes import Rig


def test_a_wager_may_be_named_without_its_underscore(tmp_path):
    with Rig(tmp_path, more='[payouts]\nvariant = "ez"\npairs = 11') as rig:
        done = call("stake", "1:dragon7:100", "2:PlayerPair:100", "-c", rig.config)
        assert done.returncode == 0, done.stderr
        assert [bet["wager"] for bet in rig.ask("status")["staff"]["bets"]] == ["dragon_7", "player_pair"]
