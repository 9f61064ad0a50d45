import json
from fractions import Fraction

import pytest

from controller.game.baccarat.deals import deals
from controller.game.baccarat.odds import chances, edges, pair_chance, ways_to_win
from controller.game.baccarat.tableau import ANY, Tableau
from controller.game.baccarat.wagers import PayTable, Variant
from controller.game.rules import Rules
from controller.game.values import replace
from tests.rigs.processes import shoectl

ROWS = Tableau().banker_draws_against
ITALIAN = Tableau(banker_draws_against=(*ROWS[:3], ANY, *ROWS[4:6], (), ()))
EZ = PayTable(Variant.EZ, dragon_7=40, panda_8=25)


@pytest.mark.parametrize(
    ("rules", "banker", "player", "tie", "total", "edge"),
    [
        (Rules(6), 403095751234560, 392220492728832, 83552962932288, 878869206895680, "1.0558%"),
        (Rules(8), 2292252566437888, 2230518282592256, 475627426473216, 4998398275503360, "1.0579%"),
        (Rules(6, ITALIAN), 403041669345792, 392326819179264, 83500718370624, 878869206895680, "1.0738%"),
    ],
)
def test_the_published_counts(rules, banker, player, tie, total, edge):
    assert ways_to_win(rules) == {"banker": banker, "player": player, "tie": tie}
    assert deals(rules.decks) == total
    assert f"{float(edges(rules)['banker']):.4%}" == edge


@pytest.mark.parametrize(
    ("pays", "wager", "edge"),
    [
        (PayTable(), "player", "1.24%"),
        (PayTable(), "tie", "14.36%"),
        (PayTable(tie=9), "tie", "4.84%"),
        (PayTable(tie=10), "tie", "-4.67%"),
        (PayTable(pairs=11), "player_pair", "10.36%"),
        (PayTable(pairs=11), "banker_pair", "10.36%"),
        (PayTable(Variant.NO_COMMISSION), "banker", "1.46%"),
        (EZ, "banker", "1.02%"),
        (EZ, "dragon_7", "7.61%"),
        (EZ, "panda_8", "10.19%"),
    ],
)
def test_the_edges_on_eight_decks(pays, wager, edge):
    assert f"{float(edges(Rules(8, pays=pays))[wager]):.2%}" == edge


def test_one_deck_runs_out_of_a_value_and_every_deal_is_still_counted_once():
    rules = Rules(1, pays=replace(EZ, pairs=11))
    assert sum(ways_to_win(rules).values()) == deals(1)
    assert pair_chance(1) == Fraction(3, 51)
    assert {each.win + each.push + each.lose for each in chances(rules).values()} == {1}
    assert f"{float(edges(Rules(1))['banker']):.4%}" == "1.0117%"


def test_the_command_follows_the_config(tmp_path):
    config = tmp_path / "table.toml"
    config.write_text('[rules]\ndecks = 8\n[payouts]\nvariant = "ez"\ntie = 10\n')
    told = json.loads(shoectl("odds", "--config", config, "--json").stdout)
    assert (told["banker"], told["total"]) == (2292252566437888, 4998398275503360)
    assert round(float(Fraction(told["wagers"]["dragon_7"]["edge"])), 4) == 0.0761
    words = shoectl("odds", "--config", config).stdout
    assert "1.0183%" in words
    assert "In the player's favour: Tie." in words
