"""A real table whose config is edited between starts."""

import json

from tests.rigs.processes import Rig

LUCKY_6 = """
[rules.tableau]
player_draws = [0, 1, 2, 3, 4]
[payouts]
tie = 20
[wagers.lucky_6]
pays = [
  { winner = "banker", banker_total = 6, banker_cards = 2, odds = 12 },
  { winner = "banker", banker_total = 6, banker_cards = 3, odds = 20 },
]
"""


def test_a_wager_is_offered_won_and_withdrawn_and_its_coup_still_corrected(tmp_path):
    with Rig(tmp_path) as rig:
        standard = rig.config.read_text()

        def restart_with(text):
            rig.stop()
            rig.config.write_text(text)
            rig.start_between_coups()

        restart_with(standard + LUCKY_6)
        rig.send("SHOE")
        assert rig.cli("stake", "3:Lucky-6:500").returncode == 0
        rig.send("KS 2H 4D KC KH 4D END")
        assert rig.wait_view(winner="banker")["view"]["side_wins"] == [
            {"wager": "lucky_6", "line": 1, "odds": "20"}
        ]

        restart_with(standard)
        assert "does not offer lucky_6" in rig.cli("stake", "3:lucky_6:500").stderr
        rig.rule("correct", 1, 1, card="5D", place="B3")
        (coup,) = rig.export("coup")
        assert [(paid["net"], paid["change"]) for paid in coup["payouts"]] == [(-500, -10_500)]
        assert rig.cli("verify").stdout.startswith("Intact")
        there, back = json.loads(rig.cli("house", "--json").stdout)["changes"]
        assert there["to"] == back["from"] == there["from"] | {"fingerprint": coup["rules"]}
        assert there["to"]["version"]
