"""What houses choose: a burn before every coup, the pack, notes, and the rules' fingerprint."""

from hashlib import sha256

from controller.game import inputs as inp
from controller.game.baccarat.tableau import Tableau
from controller.game.misdeals.catalogue import Remedies
from controller.game.rules import Rules
from controller.game.values import replace
from tests.rigs.game import house

PLAYER, BANKER = "9S 2H KD 3C END", "2D 9H 3S KC END"


def test_a_marked_burn_before_every_coup_is_asked_for_and_checked():
    table = house(burn=0, burn_each_coup=1).deal("SHOE")
    assert table.view.prompt == "Burn a card"
    table.deal(f"BURN:4D {PLAYER}")
    assert (table.view.prompt, table.view.burn_due) == ("Player wins. Burn a card", True)
    assert table.deal(f"BURN:5D {BANKER}").misdeals == []
    assert (table.deal(PLAYER).misdeals, table.winners) == (["burn_count"], ["player", "banker", "player"])


def test_an_unmarked_one_is_taken_by_the_count_and_never_shown():
    table = house(burn_marked=False, burn_each_coup=1).deal("SHOE AC 4D").clear().deal(f"5D {PLAYER} 6D")
    assert table.view.winner == "player"
    assert (table.deal(BANKER).winners, table.misdeals) == (["player", "banker"], [])


def test_no_card_is_burned_ahead_of_one_that_was_kept():
    table = house(burn=0, burn_marked=False, burn_each_coup=1, remedies={"overdraw": "next-coup"})
    assert table.deal("SHOE 4D 9S 2H KD 3C 2D END 9H 3S KC END").winners == ["player", "banker"]


def test_a_pack_that_is_recorded_after_the_cut_card_is_the_next_shoes():
    table = house().put(inp.Duty(pack="OLD")).deal(f"{PLAYER} CUT").put(inp.Duty(pack="NEW"), inp.Duty("D-8"))
    assert [record["pack"] for record in table.deal(f"{BANKER} SHOE {PLAYER}").records("coup")] == [
        "OLD",
        "OLD",
        "NEW",
    ]


def test_a_note_changes_nothing():
    table = house().deal(f"{PLAYER} ?")
    before = table.state
    assert table.rule("note", 1, 1, reason="Box 3 disputed it").state == before
    assert table.records("ruling")[0]["reason"] == "Box 3 disputed it"


def test_the_fingerprint_follows_the_rules_and_nothing_else():
    standard = Rules()
    assert replace(standard, quiet_seconds=3).fingerprint == standard.fingerprint
    others = [replace(standard, decks=8), replace(standard, remedies=Remedies(overdraw="hold")), standard]
    assert len({rules.fingerprint for rules in others}) == 3
    assert house().deal(PLAYER).records("coup")[0]["rules"] == standard.fingerprint
    assert Rules(remedies=Remedies(interrupted="void")).fingerprint == "r44136fa355b"  # in every release


def test_the_fingerprint_of_nested_rules_is_the_same_in_every_release():
    spelled = "{tableau:{player_draws:['0','1']}}"
    expected = "r" + sha256(spelled.encode()).hexdigest()[:11]
    assert (
        Rules(tableau=Tableau(player_draws=(0, 1)), remedies=Remedies(interrupted="void")).fingerprint
        == expected
    )


def test_a_void_names_the_dealer_as_a_result_does():
    table = house().put(inp.Duty("D-17")).deal(f"{PLAYER} 2D").rule("void", 1, 2)
    assert [record["dealer"] for record in table.records("coup", "void")] == ["D-17"] * 2
