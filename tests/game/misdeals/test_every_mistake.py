"""Every single mistake, at every two-card start and every Player third card, on every reader that can show it.

What is right comes from the simulated dealer's own drawing rule, and the frames from the simulated readers.
"""

from functools import cache
from itertools import permutations, product
from random import Random

import pytest

from drivers.simulated.deal import Mistake
from drivers.simulated.punto_banco import BANKER, PLAYER, hands, sides_of, winner
from drivers.simulated.wires import wire_for
from drivers.simulated.wires.wire import Dealing, Place
from tests.rigs.game import Felt
from tests.rigs.share import share
from tests.rigs.wired import Wired, config_for

RANK = "KA23456789"
SURPLUS = "7C"
OTHER = {PLAYER: BANKER, BANKER: PLAYER}


def every_coup():
    for player, banker, third in product(RANK, repeat=3):
        cards = [f"{player}S", f"{banker}H", "QD", "JC", f"{third}D", "4S"]
        sides = sides_of(cards)
        if third == "K" or sides[4:5] == [PLAYER]:
            yield cards[: len(sides)], sides


COUPS = share(every_coup(), one_in=6)
# Parity, line ends and codes do not depend on the cards, so each of those readers takes its share of the coups.
SCANNERS = ("scanner-7e1", "scanner-7o1", "scanner-no-line-end", "rfid", "rfid-unique", "bee-tek-burn-mode")
CASES = {
    "bee-tek": [("bee-tek", *coup) for coup in COUPS],
    "antennas": [("antennas", *coup) for coup in COUPS],
    "scanners": [(SCANNERS[n % len(SCANNERS)], *coup) for n, coup in enumerate(COUPS)],
}


def labelled(cards, sides):
    return " ".join(f"{side[0]}:{card}" for card, side in zip(cards, sides, strict=False))


def angel_eye(*coups):
    shoe, table = wire_for("angel-eye", Random(0)), Felt(protocol="angel-eye")
    messages = shoe.new_shoe() + [message for coup in coups for message in shoe.report(coup)]
    return table.feed(b"".join(message.data for message in messages))


@cache
def set_up_for(reader):
    config = config_for(wire_for(reader, Random(0)))
    return config.game_rules(), config.reader


def plugged(reader, cards):
    """A reader, and its line to a table. The cards choose among its habits."""
    rules, settings = set_up_for(reader)
    wire = wire_for(reader, Random("".join(cards)))
    return wire, Wired(Felt(rules, settings.protocol), settings)


def played(reader, *coups):
    wire, line = plugged(reader, coups[0].cards)
    return line.play(message for coup in coups for message in wire.report(coup))


def dealt(cards, mistake=None, surplus=None, kept=False, carried=False):
    return Dealing(cards, mistake, 0, None, True, carried, surplus, kept)


def test_there_are_all_the_starts():
    assert len(list(every_coup())) == 6 * 8 * 10 + (100 - 6 * 8)


@pytest.mark.parametrize("label", ["", "P:", "B:"])
def test_a_card_too_many_on_a_text_reader(label):
    for cards, sides in COUPS:
        table = Felt().deal(labelled(cards, sides) if label else " ".join(cards))
        assert table.misdeals == [], cards
        assert table.deal(label + SURPLUS).misdeals == ["overdraw"], cards
        assert table.deal("END").misdeals == ["overdraw"], cards
        assert table.lit == {winner(*hands(cards)), "misdeal", "buzzer"}, cards


@pytest.mark.parametrize("kept", [False, True])
def test_a_card_too_many_on_an_angel_eye(kept):
    following = [SURPLUS, "2H", "2D", "3C"]
    for cards, _ in COUPS:
        table = angel_eye(dealt(cards, Mistake.OVERDRAW, SURPLUS, kept), dealt(following, carried=kept))
        assert table.misdeals == ["overdraw"], cards
        assert table.winners == [winner(*hands(cards)), PLAYER], cards


@pytest.mark.parametrize("labels", [False, True])
def test_a_card_too_few_on_a_text_reader(labels):
    for cards, sides in COUPS:
        words = (labelled(cards, sides) if labels else " ".join(cards)).split()
        for short in range(1, len(cards)):
            table = Felt().deal(" ".join([*words[:short], "END"]))
            assert (table.misdeals, table.winners) == (["underdraw"], []), (cards, short)
            assert f"card_to_{sides[short]}" in table.lit
            table.deal(" ".join([*words[short:], "END"]))
            if len(cards) - short >= 4:  # those might have been a coup of their own
                assert table.winners == []
                table.rule("accept", 1, 1)
            assert (table.misdeals, table.winners) == (["underdraw"], [winner(*hands(cards))]), (cards, short)


def test_a_card_too_few_on_an_angel_eye():
    for cards, _ in COUPS:
        for short in range(4, len(cards)):
            table = angel_eye(dealt(cards[:short], Mistake.UNDERDRAW), dealt(["9S", "2H", "KD", "3C"]))
            assert table.misdeals == ["underdraw"], (cards, short)
            assert [(r["type"], r["coup"]) for r in table.records("coup", "held")] == [
                ("held", 1),
                ("coup", 2),
            ]


@pytest.mark.parametrize("deals_on", [False, True])
def test_a_card_to_the_wrong_hand(deals_on):
    for cards, sides in COUPS:
        for at, side in enumerate(sides):
            went = [*sides[:at], OTHER[side], *(sides[at + 1 :] if deals_on else [])]
            table = Felt().deal(f"{labelled(cards, went)} END")
            assert (table.misdeals, table.winners) == (["wrong_side"], []), (cards, at)
            assert f"card went to {OTHER[side].title()} but belongs to {side.title()}" in table.staff.message


def test_a_shoe_that_gives_a_third_card_to_the_wrong_hand_is_a_mismatch():
    for cards, sides in COUPS:
        if len(cards) > 4:
            places = ["P1", "B1", "P2", "B2", f"{OTHER[sides[4]][0].upper()}3"]
            shown = [f"{place}={card}" for place, card in zip(places, cards, strict=False)]
            table = Felt(protocol="angel-eye").deal(" ".join(["S", *places, *shown, "G=tie"]))
            assert (table.misdeals, table.winners) == (["result_mismatch"], []), cards


@pytest.mark.parametrize("readers", CASES)
def test_a_card_too_many_on_other_readers(readers):
    for reader, cards, _ in CASES[readers]:
        table = played(reader, dealt(cards, Mistake.OVERDRAW, SURPLUS))
        # A seventh card lies on the antenna of another, which it may have replaced.
        seen = (["wrong_side"], []) if (reader, len(cards)) == ("antennas", 6) else None
        stands = [winner(*hands(cards))] if reader == "antennas" else []  # the others name no hand
        assert (table.misdeals, table.winners) == (seen or (["overdraw"], stands)), (reader, cards)


@pytest.mark.parametrize("readers", CASES)
def test_a_third_card_too_few_on_other_readers(readers):
    for reader, cards, _ in CASES[readers]:
        for short in range(4, len(cards)):
            table = played(reader, Dealing(cards, Mistake.UNDERDRAW, short))
            assert (table.misdeals, table.winners) == (["underdraw"], [winner(*hands(cards))]), (
                reader,
                cards,
            )


@pytest.mark.parametrize("kept", [False, True])
def test_a_card_too_many_on_an_open_angel_eye(kept):
    following = dealt([SURPLUS, "2H", "2D", "3C"], carried=kept)
    for cards, _ in COUPS:
        table = played("angel-eye-open", dealt(cards, Mistake.OVERDRAW, SURPLUS, kept), following)
        assert (table.misdeals, table.winners) == (["overdraw"], [winner(*hands(cards)), PLAYER]), cards


def test_a_card_too_few_on_an_open_angel_eye():
    for cards, _ in COUPS:
        for short in range(4, len(cards)):
            early, following = dealt(cards[:short], Mistake.UNDERDRAW), dealt(["9S", "2H", "KD", "3C"])
            table = played("angel-eye-open", early, following)
            assert (table.misdeals, table.winners) == (["underdraw"], [PLAYER]), (cards, short)
            assert [record["coup"] for record in table.records("held")] == [1]


@pytest.mark.parametrize(
    ("reader", "mistake"),
    [
        ("angel-eye-open", Mistake.RESULT_MISMATCH),
        ("angel-eye-open", Mistake.UNREADABLE),
        ("angel-eye-open", Mistake.INTERRUPTED),
        ("bee-tek", Mistake.UNREADABLE),
        ("antennas", Mistake.UNREADABLE),
    ],
)
def test_a_coup_that_is_in_doubt_or_abandoned_gets_no_winner(reader, mistake):
    quits = mistake is Mistake.INTERRUPTED
    for n, (cards, _) in enumerate(COUPS):
        at = n % len(cards)
        drawn = cards[: at + 1] if quits else cards
        table = played(reader, Dealing(drawn, mistake, at, finished=not quits, quit=quits))
        assert (table.misdeals, table.winners) == ([mistake], []), (cards, at)


def test_a_third_card_on_the_wrong_antenna():
    for cards, _ in COUPS:
        if len(cards) > 4:
            table = played("antennas", Dealing(cards, Mistake.WRONG_SIDE, 4))
            assert (table.misdeals, table.winners) == (["wrong_side"], []), cards


def test_antennas_that_report_in_any_order_raise_no_alarm():
    cards = ["2S", "3H", "AD", "KC", "5D", "4S"]
    places = [Place(side, number) for number in (1, 2, 3) for side in (PLAYER, BANKER)]
    for order in permutations(range(4)):
        wire, line = plugged("antennas", cards)
        for index in (*order, 4, 5):
            line.play(wire.card(cards[index], places[index]))
        table = line.play(wire.close(*hands(cards)))
        (coup,) = table.records("coup")
        assert (table.misdeals, (tuple(coup["player"]), tuple(coup["banker"]))) == ([], hands(cards)), order
