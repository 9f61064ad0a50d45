from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet, offered
from controller.game.baccarat.wagers import Limits, PayTable, Variant, Wager
from controller.game.cards import POINTS
from controller.game.play.turn import Refused
from controller.game.rules import Rules
from drivers.simulated.punto_banco import hands, sides_of
from tests.rigs.game import Felt

EZ = PayTable(Variant.EZ, dragon_7=40, panda_8=25)
NO_COMMISSION = PayTable(Variant.NO_COMMISSION)
PLAYER_9, BANKER_9, TIE_8 = "9S 2H KD 3C", "2H 9S 3C KD", "8S 8H KD KC"
BANKER_6, BANKER_3_CARD_6 = "KS 6H 5D KC KH", "KS 2H 5D KC KH 4S"
BANKER_7, DRAGON = "6S 7H KD KC", "6S 3H KD KC 4S"
PLAYER_8, PANDA, TIE_3_CARD_7 = "8S 7H KD KC", "3S 7H KD KC 5S", "7S 3H KD KC 4S"


@pytest.mark.parametrize(
    ("pays", "cards", "returns"),
    [
        (PayTable(), PLAYER_9, {"player": "1", "banker": "-1", "tie": "-1"}),
        (PayTable(), BANKER_9, {"player": "-1", "banker": "19/20", "tie": "-1"}),
        (PayTable(), TIE_8, {"player": "0", "banker": "0", "tie": "8"}),
        (PayTable(tie=9), TIE_8, {"tie": "9"}),
        (PayTable(commission=Fraction(1, 25)), BANKER_6, {"banker": "24/25"}),
        (PayTable(pairs=11), "4S KH 4D QC", {"player_pair": "11", "banker_pair": "-1"}),
        (PayTable(pairs=11), "9S KH TD KC", {"player_pair": "-1", "banker_pair": "11"}),
        (PayTable(pairs=11), "2S 7H 3D KC 2H", {"player_pair": "-1"}),  # a third card makes no pair
        (NO_COMMISSION, BANKER_9, {"banker": "1"}),
        (NO_COMMISSION, BANKER_6, {"banker": "1/2", "player": "-1"}),
        (NO_COMMISSION, BANKER_3_CARD_6, {"banker": "1/2"}),
        (NO_COMMISSION, "6S 6H KD KC", {"banker": "0"}),
        (EZ, BANKER_7, {"banker": "1", "dragon_7": "-1"}),
        (EZ, DRAGON, {"banker": "0", "player": "-1", "dragon_7": "40", "panda_8": "-1"}),
        (EZ, TIE_3_CARD_7, {"banker": "0", "dragon_7": "-1"}),
        (EZ, PLAYER_8, {"player": "1", "panda_8": "-1"}),
        (EZ, PANDA, {"player": "1", "panda_8": "25", "dragon_7": "-1"}),
    ],
)
def test_each_pay_table(pays, cards, returns):
    (coup,) = Felt(Rules(pays=pays)).deal(f"{cards} END").records("coup")
    assert returns.items() <= coup["settlement"].items()
    assert coup["payouts"] == []


@pytest.mark.parametrize(
    ("pays", "stake", "net", "commission"),
    [(PayTable(), 1000, 950, 50), (PayTable(), 1010, 959, 51), (NO_COMMISSION, 1001, 500, 0)],
)
def test_a_part_of_a_minor_unit_stays_with_the_house(pays, stake, net, commission):
    felt = Felt(Rules(pays=pays)).put(inp.Stake((Bet(1, Wager.BANKER, stake),))).deal(f"{BANKER_6} END")
    (payout,) = felt.records("coup")[0]["payouts"]
    assert (payout["net"], payout["commission"]) == (net, commission)


def test_new_rules_wait_for_the_next_coup_and_a_correction_keeps_the_old():
    felt = Felt().rule("by-hand", 1, 1).type("2H 9S").put(inp.Started("B07", Rules(pays=NO_COMMISSION)))
    felt.type(f"3C KD END {BANKER_9} END").rule("correct", 1, 1, card="8S", place="B1")
    assert [(coup["coup"], coup["settlement"]["banker"]) for coup in felt.records("coup")] == [
        (1, "19/20"),
        (2, "1"),
        (1, "19/20"),
    ]


def owed(pays, wager, stake, player, banker):
    """What the box gains and the commission on it, from the pay card alone, in whole numbers."""
    p, b = (sum(POINTS[card] for card in hand) % 10 for hand in (player, banker))
    dragon = b == 7 > p and len(banker) == 3
    if wager in ("player", "banker") and p == b:
        return 0, 0
    if wager == "banker" and b > p:
        if pays.variant == "standard":
            commission = -(-stake * pays.commission.numerator // pays.commission.denominator)
            return stake - commission, commission
        if pays.variant == "ez":
            return 0 if dragon else stake, 0
        return stake // 2 if b == 6 else stake, 0
    odds = {
        "player": p > b,
        "banker": 0,
        "tie": (p == b) * pays.tie,
        "player_pair": (player[0][0] == player[1][0]) * pays.pairs,
        "banker_pair": (banker[0][0] == banker[1][0]) * pays.pairs,
        "dragon_7": dragon * pays.dragon_7,
        "panda_8": (p == 8 > b and len(player) == 3) * pays.panda_8,
    }[wager]
    return stake * odds or -stake, 0


side_odds = st.sampled_from((0, 11, 25, 40, 1000))
pay_tables = st.builds(
    PayTable,
    st.sampled_from(Variant),
    st.integers(0, 9999).map(lambda parts: Fraction(parts, 10_000)),
    st.integers(1, 1000),
    side_odds,
    side_odds,
    side_odds,
)
any_card = st.sampled_from(sorted(POINTS))
coups = st.one_of(
    st.lists(any_card, min_size=6, max_size=6).map(lambda cards: cards[: len(sides_of(cards))]),
    st.sampled_from((BANKER_6, DRAGON, PANDA, TIE_8)).map(str.split),
)
rulings = st.one_of(
    st.just(("void", {})),
    st.just(("accept", {})),
    st.just(("new shoe", {})),
    st.just(("new rules", {})),
    coups.map(hands).map(lambda both: ("key-in", {"player": " ".join(both[0]), "banker": " ".join(both[1])})),
    st.tuples(st.sampled_from(("correct", "enter")), any_card, st.sampled_from(("P1", "B2", "P3"))).map(
        lambda drawn: (drawn[0], {"card": drawn[1], "place": drawn[2]})
    ),
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    pay_tables,
    st.data(),
    coups,
    st.sampled_from(("clean", "unread", "free", "cut short")),
    st.lists(rulings, max_size=6),
)
def test_money_is_conserved_through_any_stakes_pay_table_and_rulings(pays, data, cards, play, ruled):
    places = st.tuples(st.integers(1, 4), st.sampled_from(list(offered(pays))))
    stakes = data.draw(st.dictionaries(places, st.integers(1, 10**15), min_size=1, max_size=8))
    felt = Felt(Rules(8, pays=pays, limits=Limits(4, 1, 10**15, 1, 10**15)))
    felt.put(inp.Stake(tuple(Bet(*place, stake) for place, stake in stakes.items())))
    if play == "free":
        felt.rule("free-hand", 1, 1)
    words = {"unread": ["??", *cards[1:], "END"], "cut short": [*cards[:3], "SHOE"]}.get(
        play, [*cards, "END"]
    )
    felt.deal(" ".join(words))
    past = None
    for action, fields in ruled:
        past = felt.state.find(1, 1) or past
        with suppress(Refused):
            if action == "new shoe":
                felt.deal("SHOE")
            elif action == "new rules":
                felt.put(inp.Started("B07", Rules(8, pays=PayTable(tie=1))), inp.Connected(False))
            else:
                felt.rule(action, 1, 1, past=past, **fields)

    purses = Counter()  # what each box holds, had it been handed every `change`
    for revision, record in enumerate(felt.records("coup", "void"), 1):
        assert record["revision"] == revision
        assert {(p["box"], p["wager"]): p["stake"] for p in record["payouts"]} == stakes
        for payout in record["payouts"]:
            place = payout["box"], payout["wager"]
            purses[place] += payout["change"]
            due = (0, 0)
            if record["type"] == "coup" and play != "free":
                due = owed(pays, payout["wager"], payout["stake"], record["player"], record["banker"])
            assert (payout["net"], payout["commission"]) == due
            assert purses[place] == payout["net"] >= -payout["stake"]
            assert {type(payout[name]) for name in ("net", "commission", "change")} == {int}
