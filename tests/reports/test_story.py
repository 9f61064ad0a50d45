import json
import re

import pytest

from controller.game import inputs as inp
from controller.game.misdeals.catalogue import Remedies, Remedy
from controller.game.rules import Close, Rules
from controller.journal import history
from controller.reports.story import story
from controller.reports.story.recall import NoSuchCoup
from tests.rigs.game import drawn_and_shown
from tests.rigs.journal import Journalled

NEXT_COUP = Rules(remedies=Remedies(overdraw=Remedy.NEXT_COUP))


@pytest.fixture
def table(tmp_path):
    with Journalled(tmp_path / "journal.db") as table:
        yield table


def column(rows, name):
    return [row[name] for row in rows]


def test_each_card_has_its_place_time_and_rule(table):
    table.deal("9S 2H KD 3C END 2S 6H KH KC 5H END 9D")
    told = story(table.journal, 1, 2)
    assert column(told["cards"], "place") == ["P1", "B1", "P2", "B2", "P3"]
    assert column(told["cards"], "time") == column(told["frames"], "time")[:5]
    assert (told["cards"][4]["rule"], told["last_rule"]) == (
        "Player draws on 2.",
        "Banker stands on 6 against Player's 5.",
    )
    assert [bytes.fromhex(raw) for raw in column(told["frames"], "raw")] == b"2S 6H KH KC 5H END".split()
    assert (told["winner"], told["player_total"], told["clock_synced"]) == ("player", 7, True)


def test_a_time_from_an_unsynchronised_clock_is_marked(table):
    table.deal("9S 2H").synced = False
    told = story(table.deal("KD 3C END").journal, 1, 1)
    assert (told["clock_synced"], column(told["cards"], "clock_synced")) == (
        False,
        [True, True, False, False],
    )


def test_a_ruling_from_a_later_shoe_stands_beside_the_original(table):
    table.deal("9S 8H KD KC END SHOE 2S")
    table.rule("correct", 1, 1, card="7S", place="P1", past=history.coups_of(table.journal, 1)[1])
    told = story(table.journal, 1, 1)
    assert [record.get("winner") for record in told["records"]] == ["player", "banker", None]
    assert (told["cards"][0]["card"], told["cards"][0]["note"]) == ("7S", "Corrected from 9S by S-104.")
    assert story(table.journal, 2, 1)["records"] == []


def test_the_new_shoe_that_interrupted_a_coup_is_in_its_story(table):
    told = story(table.deal("9S 2H SHOE").journal, 1, 1)
    assert (told["status"], told["waits_for"], told["frames"][-1]["what"]) == (
        "held",
        ("interrupted",),
        "New shoe",
    )


@pytest.mark.parametrize(
    ("shoe", "coup", "says"), [(2, 1, "The last is shoe 1"), (1, 3, "Its last is coup 1")]
)
def test_a_coup_that_never_was(table, shoe, coup, says):
    with pytest.raises(NoSuchCoup, match=says):
        story(table.deal("9S 2H KD 3C END").journal, shoe, coup)


SHOWN = drawn_and_shown("9S 2H KD 3C")


@pytest.mark.parametrize(
    ("protocol", "rules", "secret", "then"),
    [
        ("text", Rules(face_down=True), "* 2H KD", "3C END"),
        ("text", Rules(), "9S 2H KD 3C *", "END"),
        ("text", NEXT_COUP, "9S 2H KD 3C * END", "SHOE 9D 2D KS 3H END"),
        ("text", NEXT_COUP, "9S 2H KD 3C * END 9D KS 3D", "END"),
        ("text", Rules(), "SHOE BURN:AS BURN:* 9S 2H KD 3C END BURN:* 9D 2D KS 3D END SHOE", None),
        ("text", Rules(burn_marked=False), "SHOE AS * 9S 2H KD 3C END", None),
        ("angel-eye", Rules(), f"C=AS X=* {SHOWN} G=player d i=*", None),
        ("angel-eye", Rules(), "P1 B1 P2 B2 E2 d i=*", "P1=9S B1=2H P2=KD B2=3C G=player"),
        ("angel-eye", Rules(face_down=True), drawn_and_shown("* 9H KD KC"), "G=banker"),
    ],
)
def test_a_story_does_not_depend_on_a_card_for_as_long_as_it_is_secret(
    tmp_path, protocol, rules, secret, then
):
    def stories(card, words):
        with Journalled(tmp_path / f"{card}{len(words)}.db", rules, protocol) as table:
            table.deal(words.replace("*", card))
            return json.dumps([story(table.journal, 1, n) for n in history.coups_of(table.journal, 1)])

    assert stories("8C", secret) == stories("2C", secret)
    if then is not None:
        assert "8C" in stories("8C", f"{secret} {then}")


def test_face_down_the_shoes_result_and_a_ruled_card_are_withheld_too(tmp_path):
    with Journalled(tmp_path / "journal.db", Rules(face_down=True, close=Close.BUTTON), "angel-eye") as table:
        table.deal(f"{SHOWN} G=player").rule("correct", 1, 1, card="8C", place="P1")
        told = story(table.journal, 1, 1)
        assert (told["frames"][-2]["what"], told["frames"][-2]["raw"]) == ("Shoe's result: (withheld)", "")
        assert "8C" not in json.dumps(told) and "9S" not in json.dumps(told)
        assert "Corrected from 9S" in json.dumps(
            story(table.put(inp.Pressed(inp.Button.RESULT)).journal, 1, 1)
        )


def test_the_frame_that_ends_a_coup_does_not_give_away_the_next_ones_card(tmp_path):
    with Journalled(tmp_path / "journal.db", Rules(face_down=True), "angel-eye") as table:
        table.deal("P1 B1 P2 B2 P1=AD -B1=2H P1=3S")
        last = story(table.journal, 1, 1)["frames"][-1]
    assert (last["raw"], "3S" in last["what"]) == ("", False)


def test_a_key_in_does_not_tell_the_burns_that_it_replaced(tmp_path):
    with Journalled(tmp_path / "journal.db", Rules(burn_marked=False)) as table:
        table.deal("SHOE ? 4D 9C 2H 9S 7H KD QC END").rule("key-in", 1, 1, "9S KD", "7H QC")
        assert [card for card in ("4D", "9C", "2H") if card in str(story(table.journal, 1, 1))] == []


@pytest.mark.parametrize(
    "then",
    [
        lambda table: table.rule("key-in", 1, 1, "9S KD", "2H 3C"),
        lambda table: table.rule("void", 1, 1),
        lambda table: table.put(inp.Frozen()).deal("END"),
        lambda table: table.deal("END SHOE"),
        lambda table: table.deal("END").rule("void", 1, 2),
    ],
)
def test_a_card_that_the_dealer_may_still_be_keeping_is_not_told(tmp_path, then):
    with Journalled(tmp_path / "journal.db", Rules(remedies=Remedies(overdraw="next-coup"))) as table:
        then(table.deal("9S 2H KD 3C 5D"))
        assert not re.search("5D|35 44", str(story(table.journal, 1, 1)))
