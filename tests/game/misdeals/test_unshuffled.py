from fractions import Fraction
from itertools import permutations
from math import comb, perm
from random import Random

import pytest

from controller.game import inputs as inp
from controller.game.misdeals.unshuffled import SPAN, WINDOW, factory_orders, suspicion
from controller.game.play.state import RECENT_SHOES
from controller.game.play.turn import Refused
from drivers.simulated.punto_banco import NEW_DECK, RANKS, sides_of
from tests.rigs.game import drawn_and_shown, house

SHUFFLED = Random(7).sample(NEW_DECK, 52)


def false_alarm_bound(decks, recent_shoes):
    """At most this share of fairly shuffled shoes raise the alarm: a union bound over every run."""
    cards = 52 * decks
    one_run = Fraction(
        decks**WINDOW, perm(cards - WINDOW, WINDOW)
    )  # even after another run has left the shoe
    factory_runs = len(factory_orders()) * 52 * comb(SPAN - 1, WINDOW - 1)
    earlier_runs = (recent_shoes + 1) * 52 * 8
    any_run = Fraction(decks**WINDOW, perm(cards, WINDOW))
    return cards * (factory_runs * any_run + earlier_runs * one_run)


def deal(table, cards):
    """Whole coups, for as long as the cards last."""
    while len(cards) >= (taken := len(sides := sides_of(cards))):
        coup, cards = " ".join(cards[:taken]), cards[taken:]
        concealed = table.codec.numbered
        table.deal(
            drawn_and_shown(coup, f"{sides[-2 if taken == 6 else -1][0].upper()}3")
            if concealed
            else f"{coup} END"
        )
        if concealed:
            table.rule("accept", table.state.coup.shoe, table.state.coup.number)
    return table


def burn(table, cards):
    return table.put(*map(inp.Burn, cards))


def seen_at_alarm(table):
    seen = 0
    for event in table.events:
        seen += bool(getattr(event, "card", None))
        if hasattr(event, "finding") and event.finding.kind == "unshuffled":
            return seen
    return None


@pytest.mark.parametrize("protocol", ["text", "angel-eye"])
@pytest.mark.parametrize("direction", [1, -1])
def test_a_new_deck_raises_the_alarm_at_the_twelfth_card_wherever_it_starts(protocol, direction):
    for start in range(0, 52, 3):
        cards = (NEW_DECK[::direction] * 2)[start : start + 18]
        assert seen_at_alarm(deal(house(protocol), cards)) == 12, start


@pytest.mark.parametrize(
    "ranks", [[RANKS] * 4, [RANKS[1:] + "A"] * 4, [RANKS, RANKS, RANKS[::-1], RANKS[::-1]]]
)
def test_every_suit_order_is_known_up_and_down(ranks):
    for suits in permutations("SHDC"):
        deck = [rank + suit for suit, run in zip(suits, ranks, strict=True) for rank in run] * 2
        for start in (7, 20, 33, 46):
            run = deck[start : start + 12]
            assert suspicion("".join(run), ()) and suspicion("".join(run[::-1]), ()), run


def test_it_may_begin_in_mid_shoe():
    assert seen_at_alarm(burn(house(), SHUFFLED[:30] + NEW_DECK[20:40])) in (41, 42)


@pytest.mark.parametrize(("unseen", "alarm"), [(10, 12), (16, 12)])
@pytest.mark.parametrize("counted", [False, True])
def test_it_may_skip_cards_that_nobody_saw(unseen, alarm, counted):
    cards = [NEW_DECK[12], *[None] * unseen * counted, *NEW_DECK[13 + unseen :]]
    assert seen_at_alarm(burn(house(), cards)) == alarm


def test_cards_spread_over_more_than_28_places_of_a_new_deck_are_no_alarm():
    assert suspicion("".join([*NEW_DECK[0:22:2], NEW_DECK[27]]), ())
    assert not suspicion("".join([*NEW_DECK[0:22:2], NEW_DECK[32]]), ())


def test_one_card_read_again_and_again_is_not_new_deck_order():
    assert suspicion("AS" * 12, ()) is None


def test_a_run_repeated_from_this_shoe():
    assert burn(house(), SHUFFLED[:30] + SHUFFLED[5:16] + SHUFFLED[40:]).misdeals == []
    table = burn(house(), SHUFFLED[:12] * 2)
    assert seen_at_alarm(table) == 24
    assert "repeat a run from earlier in this shoe" in table.staff.message


@pytest.mark.parametrize(("between", "alarms"), [(0, 1), (RECENT_SHOES - 1, 1), (RECENT_SHOES, 0)])
def test_a_run_repeated_from_a_recent_shoe(between, alarms):
    table = burn(house(), [*SHUFFLED[:10], None, *SHUFFLED[10:20]]).deal("SHOE BURN:? " * between + "SHOE")
    assert burn(table, SHUFFLED[3:15]).misdeals == ["unshuffled"] * alarms


def test_later_coups_are_held_until_the_alarm_is_cleared_and_it_is_recorded_once():
    table = deal(house(), NEW_DECK[:30])
    endings = [record["type"] for record in table.records()]
    assert endings[endings.index("misdeal") :][:3] == ["misdeal", "coup", "held"]
    assert table.misdeals == ["unshuffled"]
    while table.staff.holds:
        table.press("accept")
    assert (table.view.misdeal, table.staff.unshuffled) == ("unshuffled", True)
    assert table.press("accept").records("ruling")[-1]["action"] == "clear"
    assert table.deal("9S 2H KD 3C END").lit == {"player"}


def test_after_it_is_cleared_it_takes_twelve_fresh_cards():
    table = burn(house(), NEW_DECK[:14]).rule("clear", 1, 1)
    assert burn(table, NEW_DECK[14:25]).misdeals == ["unshuffled"]
    assert burn(table, NEW_DECK[25:26]).misdeals == ["unshuffled"] * 2


def test_changing_the_shoe_ends_it():
    assert burn(house(), NEW_DECK[:14]).deal("SHOE 9S 2H KD 3C END").lit == {"player"}


def test_as_a_notice_it_comes_once_a_shoe_and_holds_nothing():
    table = deal(house(remedies={"unshuffled": "notice"}), NEW_DECK)
    assert (table.misdeals, table.records("held")) == (["unshuffled"], [])
    assert deal(table.deal("SHOE"), NEW_DECK).misdeals == ["unshuffled"] * 2


@pytest.mark.parametrize("decks", range(1, 9))
def test_false_alarms_are_under_one_in_a_million_shoes(decks):
    assert 0 < false_alarm_bound(decks, RECENT_SHOES) < Fraction(1, 10**6)


def test_the_bound_is_the_one_in_the_manual():
    assert f"{float(false_alarm_bound(6, RECENT_SHOES)):.3e}" == "3.218e-08"


def test_the_widest_run_may_touch_four_suits_and_cross_into_the_next_deck():
    decks = [rank + suit for suit in "SHDC" for rank in RANKS] * 2
    for start in (12, 38):
        run = [decks[start], *decks[start + 2 : start + 21 : 2], decks[start + 27]]
        assert suspicion("".join(run), ())
        assert not suspicion("".join([*run[:-1], decks[start + 28]]), ())


def test_the_alarm_sounds_and_only_accept_in_its_own_shoe_clears_it():
    table = burn(house().deal("? END SHOE"), NEW_DECK[:12])
    with pytest.raises(Refused, match="no unshuffled alarm"):
        table.rule("clear", 1, 1)
    assert table.press("void").press("void").staff.unshuffled
    table = burn(house(), NEW_DECK[:12])
    assert (table.lit, table.view.prompt) == ({"misdeal", "buzzer"}, "Not shuffled? Call supervisor")


def test_a_run_does_not_repeat_itself_by_overlapping():
    assert seen_at_alarm(burn(house(), SHUFFLED[:4] * 6)) == 24
