import json
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from controller.floor.outbox import REASON_SEALED, SEALED, Outbox, Replaced
from controller.game import inputs as inp
from controller.game.misdeals.catalogue import Remedies, Remedy
from controller.game.rules import Rules
from controller.journal.writer import Writer
from controller.problem import Problem
from drivers.simulated.dealer import Dealer
from tests.rigs.desk import CARD, NATURAL, Desk, journal_records, letters
from tests.rigs.floor import bare
from tests.trials.big_journal import build


@pytest.fixture
def desk(tmp_path):
    with Desk(tmp_path / "journal.db") as made:
        yield made


def open_misdeals(desk):
    desk.news()
    return [(each.coup, each.kind, each.needs_ruling) for each in desk.status().misdeals]


def test_an_upgrade_changes_no_records_id():
    """Or the pit would take it for another history. The digest is of what the first release's uplink sent."""
    sent = letters(Outbox.at(Path(__file__).parents[1] / "journal/format_1/journal.sqlite", "B07", 0))
    ids = "".join(letter.link.id for letter in sent)
    assert (len(sent), sha256(ids.encode()).hexdigest()[:16]) == (36, "7ade4abca4acadc9")


def test_each_record_has_its_hash_and_names_the_one_before(desk):
    first, second = desk.deal(f"{NATURAL} END {NATURAL} END").news()
    assert [bare(first), bare(second)] == journal_records(desk.path, "B07")
    assert (first["previous"], second["hash"]) == (None, desk.hash.hex())
    assert second["previous"] == {"seq": first["seq"], "part": 0, "id": first["id"]}


def test_a_misdeal_goes_at_once_but_its_cards_and_hash_wait_for_the_close(desk):
    (misdeal,) = desk.deal(f"{NATURAL} 5H").news()
    assert (misdeal["kind"], misdeal["message"], misdeal["hash"]) == ("overdraw", SEALED, None)
    (coup,) = desk.deal("END").news()
    (whole,) = coup["unsealed"]
    assert (whole["id"], whole["sealed"], len(whole["hash"])) == (misdeal["id"], False, 64)
    assert "9S" in whole["message"]


def test_a_reason_stays_on_the_table_until_its_shoe_has_ended(desk):
    desk.deal(f"{NATURAL} END").rule("void", 1, 1, reason="the seven of clubs fell on the floor")
    assert "seven" not in str(desk.deal("8S 2D KH 3D END").news())
    assert "the seven of clubs fell on the floor" in str(desk.deal(f"SHOE {NATURAL} END").news())


def test_a_ruling_on_an_open_coup_gives_no_card_away(desk):
    desk.deal("9S 2H KD").rule("correct", 1, 1, place="P1", card="8S", reason="It is the 8S")
    (ruling,) = desk.news()
    assert (ruling["action"], ruling["sealed"]) == ("correct", True)
    assert not CARD.search(json.dumps(ruling))


def test_a_face_down_coup_that_is_voided_unfinished_never_gives_its_cards_away(tmp_path):
    with Desk(tmp_path / "journal.db", Rules(face_down=True)) as desk:
        desk.deal("9S 2H KD").rule("correct", 1, 1, place="P1", card="8S", reason="It is the 8S, as I saw")
        sent = desk.rule("void", 1, 1, reason="The 2H fell").news()
    assert sent[1]["unsealed"][0]["reason"] == REASON_SEALED
    assert not CARD.search(json.dumps(sent))


def test_cards_that_may_have_been_a_burn_do_not_reach_the_floor(tmp_path):
    with Desk(tmp_path / "journal.db", Rules(burn_marked=False)) as desk:
        sent = desk.deal("SHOE ? 4D 9C 2H 7S END").rule("void", 1, 1, reason="4d was burned").news()
    assert {"misdeal", "void", "ruling"} <= {record["type"] for record in sent}
    assert not CARD.search(json.dumps(sent)) and sent[-1]["reason"] != "4d was burned"


def test_no_hash_covers_a_surplus_card_that_opens_the_next_coup(tmp_path):
    with Desk(tmp_path / "journal.db", Rules(remedies=Remedies(overdraw=Remedy.NEXT_COUP))) as desk:
        misdeal, coup = desk.deal(f"{NATURAL} 5H END").news()
        assert (misdeal["hash"], coup["hash"], coup["winner"]) == (None, None, "player")
        (following,) = desk.deal("2D 4C 3D END").news()
        assert [whole["id"] for whole in following["unsealed"]] == [misdeal["id"], coup["id"]]


@pytest.mark.parametrize("protocol", ["text", "angel-eye"])
def test_whatever_the_dealer_does_only_closed_coups_show_cards(tmp_path, protocol):
    dealer, sealed = Dealer(protocol, 7, labels=protocol == "text", rate=0.5), 0
    with Desk(tmp_path / "journal.db", protocol=protocol) as desk:
        for message in (message for _ in range(60) for message in dealer.deal().messages):
            desk.feed(message.data)
            unclosed = (desk.state.coup.shoe, desk.state.coup.number)
            for record in (each for sent in desk.news() for each in (sent, *sent.get("unsealed", ()))):
                if (record["shoe"], record["coup"]) == unclosed:
                    assert record["hash"] is None and not CARD.search(json.dumps(record))
                    sealed += 1
            assert not CARD.search(desk.status().model_dump_json())
    assert sealed > 5


def test_reading_from_any_entry_gives_the_same_messages(tmp_path):
    path = tmp_path / "journal.db"
    build(path, 170, rate=0.4)
    every = letters(Outbox.at(path, "B07", 0))
    assert json.loads(every[-1].payload)["shoe"] >= 3
    turns = [at for at, letter in enumerate(every) if json.loads(letter.payload)["coup"] == 1]
    for at in {*turns, *range(0, len(every), 40)}:
        seq = every[at].link.seq
        wanted = [letter for letter in every if letter.link.seq >= seq][:10]
        assert Outbox.at(path, "B07", seq).read(wanted[-1].link.seq)[:10] == wanted


def test_a_hold_is_open_until_its_ruling_and_keeps_its_age_across_shoes(desk):
    desk.deal("9S ? KD 3C END")
    assert open_misdeals(desk) == [(1, "unreadable", True)]
    (before,) = desk.status().misdeals
    desk.deal(f"SHOE {NATURAL} END SHOE {NATURAL} END {NATURAL} END").news()
    restarted = Outbox.at(desk.path, "B07", desk.seq, with_ages=True)
    assert restarted.play.summary(desk.time)["misdeals"] == (before,)
    desk.rule("void", 1, 1)
    assert open_misdeals(desk) == []


def test_a_misdeal_that_needs_no_ruling_is_open_until_play_goes_on(desk):
    assert open_misdeals(desk.deal(f"{NATURAL} 5H END")) == [(1, "overdraw", False)]
    assert open_misdeals(desk.deal("9S 2H")) == []
    desk.put(inp.Elapsed(inp.Timer.UNFINISHED))
    assert open_misdeals(desk) == [(2, "stalled", False)]
    assert open_misdeals(desk.deal("KD 3C END")) == []


def test_the_pace_is_coups_an_hour_and_falls_to_nothing_at_an_idle_table(desk):
    for _ in range(3):
        desk.deal(f"{NATURAL} END").wait(55_000)
    desk.news()
    assert (desk.status().pace, desk.status().results) == (60, ("player",) * 3)
    desk.wait(3_600_000)
    assert desk.status().pace == 0


def test_a_journal_that_was_cut_short_is_not_followed_and_an_edit_is_left_out(desk):
    desk.deal(f"{NATURAL} END {NATURAL} END").news()
    with closing(sqlite3.connect(desk.path)) as db, db:
        db.execute("UPDATE entries SET time = 0 WHERE seq = 9")
        db.execute("DELETE FROM entries WHERE seq = ?", (desk.seq,))
    with pytest.raises(Replaced):
        desk.news()
    outbox = Outbox.at(desk.path, "B07", 0)
    assert len(outbox.read()) == 1
    assert "entry 9 was changed" in outbox.left_out[0]


def test_a_journal_that_a_new_table_has_only_just_made_is_waited_for(tmp_path):
    with Writer(tmp_path / "journal.db") as writer:
        for step in (lambda: None, writer.open):
            step()
            with pytest.raises(Problem, match="no shoe in it yet"):
                Outbox.at(writer.path, "B07", 0)
