import pytest

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.baccarat.wagers import Wager
from controller.game.play.turn import Refused
from controller.game.rules import Close
from tests.rigs.game import drawn_and_shown, house

NATURAL = "9S 2H KD 3C END"
UNREAD = "9S ? KD 3C END"
STAKE = inp.Stake((Bet(1, Wager.PLAYER, 500),))


def last_ruling(table):
    ruling = table.records("ruling")[-1]
    return ruling["before"]["status"], ruling["after"]["status"]


@pytest.mark.parametrize(
    ("words", "ruling", "fields", "why"),
    [
        (NATURAL, "accept 1 1", {}, "is settled: there is nothing to accept"),
        (NATURAL, "accept 1 2", {}, "is not begun"),
        ("9S", "accept 1 1", {}, "is being dealt"),
        (NATURAL, "void 1 3", {}, "There is no shoe 1 coup 3. The table is at shoe 1 coup 2."),
        (NATURAL, "void 2 1", {}, "There is no shoe 2"),
        (NATURAL, "void 1 2", {}, "has not begun"),
        (NATURAL, "void 1 1", {"revision": 0}, "has been decided since you looked"),
        (UNREAD, "accept 1 1", {}, "has a card of unknown value"),
        ("B:9S END 2H", "accept 1 1", {}, "short of cards, and play has moved on"),
        ("B:9S END BURN:2H", "accept 1 1", {}, "short of cards"),
        ("B:9S END SHOE", "accept 1 1", {}, "short of cards"),
        (UNREAD, "enter 1 1", {}, "Give the card"),
        (UNREAD, "enter 1 1", {"card": "2H", "place": "P1"}, "P1 was read"),
        ("? ? KD 3C END", "enter 1 1", {"card": "2H"}, "Several cards are not known"),
        ("B:9S", "enter 1 1", {"card": "2H"}, "has no unread card"),
        (NATURAL, "correct 1 2", {"card": "2H", "place": "P1"}, "has no cards that stand"),
        (NATURAL, "correct 1 1", {"card": "2H", "place": "P3"}, "one of P1, B1, P2, B2"),
        (NATURAL, "correct 1 1", {"card": "9S", "place": "P1"}, "already 9S"),
        (NATURAL, "correct 1 1", {"card": "2S", "place": "P1"}, "the rules call for other draws"),
        (
            "2S 7H KD KC 5H END",
            "correct 1 1",
            {"card": "8S", "place": "P1"},
            "the rules call for other draws",
        ),
        (NATURAL, "key-in 1 1", {"player": "9S KD", "banker": "2H 3C"}, "already settled with those cards"),
        ("", "key-in 1 1", {"player": "9S", "banker": "2H 3C"}, "two or three cards"),
        ("", "key-in 1 1", {"player": "9S KD", "banker": "2H"}, "two or three cards"),
        ("", "key-in 1 1", {"player": "9S KD 2S", "banker": "2H 3C"}, "Player has a natural 9"),
        ("", "key-in 1 1", {"player": "2S KD", "banker": "2H 3C 4S"}, "Player draws on 2"),
        (
            "",
            "key-in 1 1",
            {"player": "6S KD 2S", "banker": "2H 3C"},
            "Player stands on 6, and Banker draws on 5",
        ),
        (
            "",
            "key-in 1 1",
            {"player": "2S KD 8S", "banker": "KH 3C 4S"},
            "Banker stands on 3 against Player's 8",
        ),
        (NATURAL, "burn 1 1", {}, "Name coup 2"),
        ("9S", "free-hand 1 1", {}, "Finish coup 1 first"),
        (f"{NATURAL} 9D", "new-shoe 1 1", {}, "Play has moved on to shoe 1 coup 2"),
        ("SHOE", "new-shoe 1 1", {}, "is new already"),
        (NATURAL, "clear 1 2", {}, "no unshuffled alarm"),
    ],
)
def test_a_ruling_that_makes_no_sense_is_refused_with_the_reason(words, ruling, fields, why):
    action, shoe, coup = ruling.split()
    with pytest.raises(Refused, match=why):
        house().deal(words).rule(action, int(shoe), int(coup), **fields)


@pytest.mark.parametrize(
    ("words", "ruling", "fields"),
    [
        ("B:9S 2H KD 3C END", "accept 1", {}),
        (NATURAL, "void 1", {}),
        (UNREAD, "enter 1", {"card": "2H"}),
        (NATURAL, "correct 1", {"card": "8S", "place": "P1"}),
        ("", "key-in 1", {"player": "9S KD", "banker": "2H 3C"}),
        (NATURAL, "burn 2", {}),
        (NATURAL, "burn 2", {"card": "3C"}),
        (NATURAL, "free-hand 2", {}),
        (NATURAL, "new-shoe 1", {}),
        (NATURAL, "new-shoe 2", {}),
        ("", "new-shoe 1", {}),
    ],
)
def test_a_repeated_ruling_is_refused(words, ruling, fields):
    action, coup = ruling.split()
    table = house().deal(words).rule(action, 1, int(coup), **fields)
    with pytest.raises(Refused):
        table.rule(action, 1, int(coup), **fields)


def test_accepting_a_wrong_side_goes_by_the_order_out_of_the_shoe():
    table = house().deal("P:2S B:KH P:KD B:3C B:5H").rule("accept", 1, 1)
    assert table.lit == {"card_to_banker"}
    coup = table.deal("B:6S END").records("coup")[0]
    assert (coup["player"], coup["winner"], table.misdeals) == (["2S", "KD", "5H"], "banker", ["wrong_side"])


def test_accept_closes_a_whole_coup_whose_close_will_not_come():
    table = house(close=Close.BUTTON).deal("9S 2H KD 3C").rule("accept", 1, 1, table_clear=True)
    assert table.deal("8C 2D KS 3D").press("result").winners == ["player", "player"]
    table = house("angel-eye").deal(drawn_and_shown("9S 2H KD 3C")).rule("accept", 1, 1)
    assert [record["type"] for record in table.deal("B2=3C G=player").records()] == ["coup", "ruling"]


@pytest.mark.parametrize("before", ["", "P1"])
def test_an_unread_card_that_the_shoe_has_yet_to_show_may_be_accepted(before):
    table = house("angel-eye").deal(f"S {before} E1").rule("accept", 1, 1)
    assert table.deal(drawn_and_shown("9S 2H KD 3C")[len(before) :] + " G=player").winners == ["player"]


def test_confirming_a_void_does_not_void_it_again():
    assert len(house().deal("9S SHOE").rule("void", 1, 1).records("void")) == 1


@pytest.mark.parametrize(("fields", "through_reader"), [({}, "5S"), ({"card": "5S"}, "")])
def test_a_ruled_burn_takes_one_card(fields, through_reader):
    table = house().rule("burn", 1, 1, **fields).deal(f"{through_reader} {NATURAL}")
    assert (table.winners, table.misdeals, table.staff.cards_out) == (["player"], [], 5)


def test_a_free_hand_is_shown_and_returns_every_stake():
    table = house().put(STAKE).rule("free-hand", 1, 1).deal(NATURAL)
    assert (table.view.prompt, table.records("coup")[0]["payouts"][0]["net"]) == ("Player wins. Free hand", 0)
    assert table.deal(NATURAL).records("coup")[1]["free_hand"] is False


def test_stakes_on_the_next_coup_go_into_a_new_shoe():
    table = house().deal(NATURAL).put(STAKE).rule("new-shoe", 1, 2).deal(NATURAL)
    assert table.records("coup")[1]["payouts"][0]["net"] == 500


def test_the_key_switch_rules_on_the_coup_being_dealt_and_then_the_oldest():
    table = house().deal(f"B:{NATURAL} {UNREAD} ?").press("void").press("accept").press("void")
    rulings = [(r["coup"], r["action"], r["by"], r["key_switch"]) for r in table.records("ruling")]
    assert rulings == [
        (n, action, "key switch", True) for n, action in ((3, "void"), (1, "accept"), (2, "void"))
    ]
    assert table.lit == set()


@pytest.mark.parametrize("words", [NATURAL, "9S", "9S 2H KD 3C", ""])
@pytest.mark.parametrize("way", ["accept", "void"])
def test_the_key_switch_cannot_touch_a_sound_coup(words, way):
    table = house().deal(words).press(way)
    assert (table.records("ruling"), table.staff.message) == ([], "Key switch: No coup waits for a ruling.")


def test_the_key_switch_frees_a_coup_that_is_stuck():
    assert house().deal("9S END").press("void").view.phase == "void"
    assert house().deal("9S").put(inp.Disconnected("gone")).press("void").records("void")
    table = house().deal(UNREAD).press("accept")
    assert "Key switch: Shoe 1 coup 1 has a card of unknown value" in table.staff.message
    assert table.press("void").staff.message == ""


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("P1 B1 P2 B2 G=tie", "a card of unknown value"),
        ("P1 B1 P2 B2 E1 B1=2H", "a card of unknown value"),
        ("E1 " + drawn_and_shown("2S 7H KD KC"), "short of cards"),
        ("E1 " + drawn_and_shown("2S 7H KD KC") + " G=tie", "short of cards"),
    ],
)
def test_a_concealed_coup_with_no_result_cannot_be_accepted(words, why):
    with pytest.raises(Refused, match=why):
        house("angel-eye").deal(f"S {words}").rule("accept", 1, 1)


def test_an_unread_first_card_cannot_be_accepted_away():
    with pytest.raises(Refused, match="a card of unknown value"):
        house().deal("?").rule("accept", 1, 1)


def test_a_reopened_coup_has_been_closed_early_and_leaves_earlier_coups_alone():
    table = house().deal(f"{NATURAL} 2S ? KD KC END").rule("enter", 1, 2, card="7H").deal("END 6S 7S END")
    assert (table.misdeals, table.view.phase, len(table.view.scores)) == (
        ["unreadable", "underdraw", "overdraw"],
        "hold",
        1,
    )


def test_any_coup_that_has_begun_or_is_held_can_be_voided():
    assert house("angel-eye").deal("S E1").rule("void", 1, 1).view.prompt == "Coup 1 void. Table clear?"
    table = house(remedies={"overdraw": "next-coup"}).deal("9S 2H KD 3C 8C END")
    assert table.rule("void", 1, 2).staff.cards_out == 5
    table = house().put(inp.Disconnected("gone")).rule("void", 1, 1).put(inp.Connected(False))
    with pytest.raises(Refused, match="already void"):
        table.rule("void", 1, 1)


def test_the_key_switch_does_not_void_coups_one_after_another_while_the_reader_is_gone():
    assert house().put(inp.Disconnected("gone")).press("void").records() == []


def test_a_free_hand_takes_no_stakes():
    with pytest.raises(Refused, match="free hand"):
        house().rule("free-hand", 1, 1).put(STAKE)


def test_commission_is_taken_only_from_a_winning_banker_stake():
    stakes = inp.Stake((Bet(1, Wager.PLAYER, 500), Bet(1, Wager.BANKER, 500), Bet(1, Wager.TIE, 500)))
    for cards in (NATURAL, "9S 9H KD KC END"):
        payouts = house().put(stakes).deal(cards).staff.payouts
        assert [payout.commission for payout in payouts] == [0, 0, 0]


def test_only_the_latest_coup_is_reopened():
    with pytest.raises(Refused, match="play has moved on"):
        house().deal("B:9S END B:2H END").rule("accept", 1, 1)


def test_a_burn_ruling_repeated_after_its_card_does_not_take_another():
    table = house().deal("9S 2H KD 3C END").rule("burn", 1, 2).deal("5H")
    with pytest.raises(Refused, match="ruled already"):
        table.rule("burn", 1, 2)
    assert table.deal("4S 8H 4D KC END").rule("burn", 1, 3).winners == ["player", "tie"]


def test_a_burn_ruling_does_not_tell_what_the_reader_burned():
    assert house().deal("SHOE BURN:AS BURN:7H").rule("burn", 1, 1, card="7H").state.cards_out == 3


def test_a_ruling_cannot_add_a_copy_that_the_decks_do_not_hold():
    table = house(decks=1).deal("9S 2H ? 3C END")
    with pytest.raises(Refused, match="one more 9S"):
        table.rule("enter", 1, 1, card="9S")
    with pytest.raises(Refused, match="one more 2H"):
        table.rule("key-in", 1, 1, player="2H 7C", banker="2H 3C")
    assert table.rule("key-in", 1, 1, player="9S KD", banker="2H 3C").winners == ["player"]
