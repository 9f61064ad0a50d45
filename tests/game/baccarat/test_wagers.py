"""A house's own wagers: their odds and their settlement."""

from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.odds import chances, dead_lines, edges
from controller.game.baccarat.settlement import Bet, SideWin, side_wins
from controller.game.baccarat.wagers import Limits, Line, PayTable, SideWager
from controller.game.play.turn import Refused
from controller.game.rules import Rules
from controller.settings.config import Config
from controller.settings.load import load
from tests.game.baccarat import plain_count
from tests.rigs.game import Felt

USUAL = load(Path(__file__).parents[3] / "config/side-wagers.toml").game_rules()
VALUES = {
    "winner": ["player", "banker", "tie"],
    "cards": [4, 5, 6],
    **dict.fromkeys(("margin", "player_total", "banker_total"), range(10)),
    **dict.fromkeys(("player_cards", "banker_cards"), (2, 3)),
    **dict.fromkeys(
        ("natural", "player_pair", "banker_pair", "player_suited", "banker_suited"), (True, False)
    ),
}


def test_the_examples_have_their_published_edges():
    edge = {wager: float(share) for wager, share in edges(USUAL).items()}
    assert f"{edge['dragon_bonus_player']:.4%} {edge['dragon_bonus_banker']:.4%}" == "2.6517% 9.3731%"
    assert f"{edge['small']:.2%} {edge['big']:.2%}" == "5.28% 4.35%"


def some_line(random):
    line = {"odds": f"{random.choice((0, 1, 3, 27, 200))}/{random.choice((1, 2, 3, 50))}"}
    for name in random.sample(sorted(VALUES), random.randint(1, 5)):
        line[name] = random.sample(VALUES[name], random.randint(1, (len(VALUES[name]) + 1) // 2))
    return line


@pytest.mark.parametrize("decks", [1, 8])
def test_any_wager_has_the_odds_of_a_plain_count(decks):
    """One deck has no suited pair, and is played under a tableau made at random."""
    random = Random(decks)
    tableau = Config().rules.tableau.model_dump()
    if decks == 1:
        tableau = {key: random.sample(range(8), 5) for key in ("player_draws", "banker_draws")}
        tableau["banker_draws_against"] = {str(total): random.sample(range(10), 6) for total in range(8)}
    written = {f"w{n}": {"pays": [some_line(random) for _ in range(random.randint(1, 5))]} for n in range(32)}
    rules = Config(rules={"decks": decks, "tableau": tableau}, wagers=written).game_rules()

    coups, found, dead = plain_count.coups(decks, tableau), chances(rules), set()
    total = sum(count for _, count in coups)
    for key, wager in written.items():
        lines, paid = wager["pays"], Counter()
        for coup, count in coups:
            paid[plain_count.line_paid(lines, coup)] += count
        shares = [Fraction(paid[number], total) for number in range(len(lines))]
        odds = [Fraction(line["odds"]) for line in lines]
        lose, push = Fraction(paid[None], total), sum(s for s, o in zip(shares, odds, strict=True) if not o)
        edge = lose - sum(s * o for s, o in zip(shares, odds, strict=True))
        assert found[key] == (1 - lose - push, push, lose, edge, tuple(shares)), wager
        dead |= {(key, number) for number, share in enumerate(shares, 1) if not share}
    assert {(each.wager.key, each.number) for each in dead_lines(rules)} == dead != set()


@pytest.mark.parametrize(
    ("cards", "returns"),
    [
        (
            "9S KH KD QC",
            {"dragon_bonus_player": "1", "dragon_bonus_banker": "-1", "small": "3/2", "big": "-1"},
        ),
        ("2S KH 3D QC 4H TC", {"dragon_bonus_player": "30", "small": "-1", "big": "27/50"}),
        ("7S 4H KD QC KH", {"dragon_bonus_player": "-1"}),  # by three points
        ("8S 8H KD QC", {"dragon_bonus_player": "0", "dragon_bonus_banker": "0", "tie": "8"}),
        ("7S 7H KD QC", {"dragon_bonus_player": "-1", "dragon_bonus_banker": "-1"}),
        ("KS 6H 5D KC KH", {"lucky_6": "12"}),
        ("KS 2H 5D KC KH 4D", {"lucky_6": "20"}),
        ("6S 6H KD KC", {"lucky_6": "-1"}),  # a tie on 6
        ("4S 4H 4S 4H", {"perfect_pair": "25", "either_pair": "5"}),  # two pairs are paid once
        ("4S 9H 4D KH", {"perfect_pair": "-1", "either_pair": "5"}),  # one hand paired, the other suited
        ("KS 9H QS KD", {"perfect_pair": "-1", "either_pair": "-1"}),
    ],
)
def test_each_example_is_settled_as_the_rule_sheets_have_it(cards, returns):
    (coup,) = Felt(USUAL).deal(f"{cards} END").records("coup")
    assert returns.items() <= coup["settlement"].items()


def test_a_push_and_a_free_hand_are_no_win_for_the_scoreboard():
    result = Felt(USUAL).deal("8S 8H KD QC END").state.latest.result
    assert side_wins(USUAL.pays, result) == (SideWin("tie", 0, 8), SideWin("small", 0, Fraction(3, 2)))
    assert side_wins(USUAL.pays, result, free=True) == ()


def test_a_stake_on_one_is_held_to_the_side_limits_and_its_win_rounded_down():
    felt = Felt(USUAL)
    with pytest.raises(Refused, match="a stake on big is 100 to 100000"):
        felt.put(inp.Stake((Bet(1, "big", 100_001),)))
    felt.put(inp.Stake((Bet(1, "big", 101),))).deal("KS 6H 5D KC KH END")
    assert [(p["net"], p["commission"]) for p in felt.records("coup")[0]["payouts"]] == [(54, 0)]


@pytest.mark.parametrize(
    ("percent", "stake", "commission"),
    [(5, 1000, 50), (5, 1001, 75), (5, 100, 25), (5, 10, 10), (0, 1001, 0)],
)
def test_commission_is_rounded_up_to_a_chip_but_never_past_the_win(percent, stake, commission):
    pays = PayTable(commission=Fraction(percent, 100), commission_step=25)
    felt = Felt(Rules(pays=pays, limits=Limits(minimum=1)))
    felt.put(inp.Stake((Bet(1, "banker", stake),))).deal("2D 9H 3S KC END")
    (payout,) = felt.records("coup")[0]["payouts"]
    assert (payout["net"], payout["commission"]) == (stake - commission, commission)


def test_a_dead_line_is_named_with_the_lines_that_take_its_coups():
    lines = (
        Line.of(8, winner="tie"),
        Line.of(40, winner="tie", banker_total=6),
        Line.of(2, natural=True),
        Line.of(9, natural=True, cards=5),
    )
    rules = Rules(pays=PayTable(wagers=(SideWager("own", "Own", lines),)))
    assert [tuple(dead)[1:] for dead in dead_lines(rules)] == [(2, (1,)), (4, ())]
