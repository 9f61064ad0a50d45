import json
import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import astuple
from pydantic import TypeAdapter

from controller.game import inputs as inp
from controller.game.misdeals.catalogue import Remedies, Remedy
from controller.game.play.turn import Refused
from controller.game.rules import Close, Rules
from controller.journal.feed.cursor import Cursor
from controller.journal.feed.kinds import Body, Envelope
from controller.journal.feed.telling import tell
from controller.journal.store import Journal
from controller.journal.walk import Walk
from drivers.simulated.dealer import Dealer
from tests.journal.feed.schema import PUBLISHED, schema
from tests.journal.test_any_play import CARDS, meddle
from tests.rigs.feed import Picture
from tests.rigs.game import drawn_and_shown
from tests.rigs.journal import BANKER, PLAYER, Journalled, exported, rebuild, tamper

TESTS = Path(__file__).parents[2]
BODY, ENVELOPE = TypeAdapter(Body), TypeAdapter(Envelope)
KEEP = Remedies(overdraw=Remedy.NEXT_COUP)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.db"


def told(path):
    walk = Walk()
    with Journal.read(path) as journal:
        return [event for entry in journal.entries() for event in tell(walk, entry)]


def brief(path):
    """Those after the table's start, in a word or three each."""
    words = ("type", "place", "card", "winner", "action")
    return ", ".join(" ".join(filter(None, map(event.get, words))) for event in told(path)[2:])


def test_a_coup_is_its_cards_and_then_its_record(path):
    with Journalled(path) as table:
        table.stake(1, "player", 500)
        table.deal(f"{PLAYER} CUT SHOE BURN:2C")
    assert brief(path) == "card P1 9S, card B1 2H, card P2 KD, card B2 3C, coup player, cut_card, shoe, burn"
    (record,) = exported(path)
    assert told(path)[6] == record | {"id": told(path)[6]["id"]}


def test_a_kept_card_has_one_card_event(path):
    with Journalled(path, Rules(remedies=KEEP)) as table:
        table.deal("9S 2H KD 3C 2D END 9H 3S KC END")
    assert brief(path).count("card ") == 8
    assert [(e["type"], e["coup"], e["place"], e["card"]) for e in told(path) if e.get("carried")] == [
        ("reveal", 2, "P1", "??"),
        ("reveal", 2, "P1", "2D"),
    ]


def test_a_shoe_that_shows_its_cards_last_gives_reveals(path):
    with Journalled(path, protocol="angel-eye") as table:
        table.deal(f"{drawn_and_shown('9S 2H KD 3C')} G=player")
    assert brief(path) == (
        "card P1 ??, card B1 ??, card P2 ??, card B2 ??, "
        "reveal P1 9S, reveal B1 2H, reveal P2 KD, reveal B2 3C, coup player"
    )


def test_face_down_not_even_a_third_cards_place_is_told_before_the_close(path):
    with Journalled(path, Rules(face_down=True)) as table:
        table.deal("KS 2H 7D 3C 4H END")
    assert brief(path) == (
        "card P1 ??, card B1 ??, card P2 ??, card B2 ??, card ??, "
        "reveal P1 KS, reveal B1 2H, reveal P2 7D, reveal B2 3C, reveal B3 4H, coup banker"
    )


def test_an_overturned_result_is_withdrawn_before_the_next_even_shoes_later(path):
    with Journalled(path) as table:
        table.deal(PLAYER, "SHOE", BANKER, "SHOE")
        table.rule("correct", 1, 1, card="7H", place="B1")
        table.rule("void", 1, 1)
    assert brief(path).endswith(
        "correction player, coup player, ruling correct, correction, void, ruling void"
    )
    assert told(path)[-6]["banker"] == ["7H", "3C"]


def test_a_hold_and_the_card_that_ends_it(path):
    with Journalled(path) as table:
        table.deal("9S ? KD 3C END").rule("enter", 1, 1, card="2H")
    assert brief(path) == (
        "card P1 9S, card B1 ??, misdeal, hold, card P2 KD, card B2 3C, hold, reveal B1 2H, coup player, ruling enter"
    )


def test_a_reader_that_goes_is_told_once(path):
    with Journalled(path) as table:
        table.put(inp.Disconnected("unplugged"), inp.Disconnected("no such port"), inp.Connected(False))
    assert brief(path) == "reader_lost, place_lost, reader_back"


def test_a_table_with_no_reader_is_not_said_to_have_one_back(path):
    with Journalled(path) as table:
        table.put(inp.Disconnected("unplugged"), inp.Started("B07", Rules(), no_reader=True))
    assert brief(path) == "reader_lost, place_lost, by_hand, place_found"


def typed(table, words):
    return table.put(*map(inp.Typed, words.split()))


def test_dealing_by_hand_with_a_card_taken_back_a_note_and_new_rules(path):
    with Journalled(path) as table:
        typed(table.rule("by-hand", 1, 1), "9S 7H UNDO 2H KD 3C END")
        table.rule("note", 1, 1).rule("by-reader", 1, 2).put(inp.Started("B07", rules := Rules(decks=8)))
    assert brief(path) == (
        "by_hand, ruling by-hand, card P1 9S, card B1 7H, taken_back B1, card B1 2H, card P2 KD, card B2 3C, "
        "coup player, ruling note, by_reader, ruling by-reader, reader_lost, place_lost, rules"
    )
    assert told(path)[-1]["rules"] == rules.fingerprint


SECRETS = {
    "after an unread first burn": (Rules(burn_marked=False), "text", "SHOE ? {} 9C 2H"),
    "face down and never turned up": (Rules(face_down=True), "text", "{} 2H KD SHOE"),
    "burned": (Rules(burn=1), "text", "SHOE BURN:{} 9S 2H KD 3C END SHOE"),
    "sets a burn that is short": (Rules(), "text", "SHOE BURN:{} BURN:2C 9S 2H KD 3C END"),
    "burned unmarked": (Rules(burn_marked=False, burn=2), "text", "SHOE {} 4D 9S 2H KD 3C END SHOE"),
    "surplus": (Rules(), "text", "9S 2H KD 3C {} END 2D 9H 3S KC END SHOE"),
    "surplus and held": (Rules(), "text", "9S 2H KD 3C {} 4D END SHOE"),
    "kept": (Rules(remedies=KEEP), "text", "9S 2H KD 3C {} END 2D 9H"),
    "face down": (Rules(face_down=True), "text", "{} 2H B:KD ?"),
    "disclosed": (Rules(), "angel-eye", f"{drawn_and_shown('9S 2H KD 3C')} G=player d i={{}}"),
}


@pytest.mark.parametrize("secret", SECRETS)
def test_the_feed_is_the_same_to_the_byte_whatever_a_secret_card_is(tmp_path, secret):
    rules, protocol, words = SECRETS[secret]
    feeds = []
    for card, name in (("7H", "seven of hearts"), ("QC", "queen of clubs")):
        with Journalled(tmp_path / f"{card}.db", rules, protocol) as table:
            table.deal(*words.format(card).split())
            with suppress(Refused):
                table.rule("burn", table.state.coup.shoe, table.state.coup.number, card=card, reason=card)
            table.rule("void", 1, 1, reason=f"A player saw the {name}")
        feeds.append(told(table.path))
    assert feeds[0] == feeds[1]
    assert len(feeds[0]) > 6


def test_a_misdeals_words_name_the_hands_and_no_secret_card(path):
    with Journalled(path) as table:
        table.deal("9S 2H KD 3C 5H END")
    assert "Player has 9S KD" in told(path)[7]["message"]
    assert "5H" not in str(told(path))


def test_no_message_tells_who_wins_a_coup_that_is_face_down(path):
    with Journalled(path, Rules(face_down=True, close=Close.BUTTON), "angel-eye") as table:
        table.deal(f"{drawn_and_shown('9S 2H KD 3C')} G=banker").rule("by-hand", 1, 1)
        assert table.state.coup.secret
    said = {event["message"] for event in told(path) if "message" in event}
    assert said == {"Coup 1: The dealer's call, or the shoe's result, differs from the cards."}


@pytest.mark.parametrize(
    "secret", ["after an unread first burn", "face down and never turned up", "face down"]
)
def test_what_the_first_release_failed_to_veil_is_not_told_either(path, secret):
    rules, protocol, words = SECRETS[secret]
    with Journalled(path, rules, protocol) as table:
        table.deal(*words.format("7H").split()).rule("void", 1, 1)
    veiled = told(path)
    tamper(
        path, """UPDATE entries SET events = replace(replace(events, ',["Veiled"]', ''), '["Veiled"],', '')"""
    )
    rebuild(path)
    with Journal.read(path) as journal:
        assert not any("Veiled" in entry.events for entry in journal.entries())
    assert told(path) == veiled
    for at, event in enumerate(veiled, 1):
        assert Cursor(path, event["id"]).read() == veiled[at:]


def follow(entries):
    """After each entry, the events alone give the table's own picture, and name no card that is not in it."""
    walk, picture, ids = Walk(), Picture(), []
    for entry in entries:
        before, events = walk.state, tell(walk, entry)
        for event in events:
            text = json.dumps(event)
            assert {**ENVELOPE.validate_json(text), **BODY.validate_json(text, strict=True)} == event
            picture.take(event)
            ids.append(event["id"])
        coups = (*walk.state.coups[-4:], walk.state.coup)
        for coup in coups:
            assert picture.of(coup.shoe, coup.number) == astuple(coup.summary())[1:], entry.seq
        for event in events if not entry.opens else ():
            its = [state.find(event["shoe"], event.get("coup")) for state in (before, walk.state)]
            on_show = {card for coup in filter(None, its) for hand in coup.hands() for card in hand}
            named = re.findall(r"\b[2-9TJQKA][SHDC]\b", json.dumps(event | {"before": 0, "id": 0}))
            assert set(named) <= on_show, event
    assert len(set(ids)) == len(ids) > 100


@pytest.mark.parametrize("protocol", ["angel-eye", "text"])
@pytest.mark.parametrize("face_down", [False, True])
def test_whatever_happens_the_events_give_what_the_table_shows(path, protocol, face_down, seed=1):
    random, dealer = Random(seed), Dealer(protocol, seed, rate=0.4)
    with Journalled(path, Rules(face_down=face_down, remedies=KEEP), protocol) as table:
        for message in (message for _ in range(40) for message in dealer.deal().messages):
            table.wait(1000)
            table.feed(message.data)
            while random.random() < 0.15:
                with suppress(Refused):
                    meddle(table, random)
            while table.state.by_hand and random.random() < 0.7:
                with suppress(Refused):
                    typed(table, random.choice(("UNDO", "UNDO", "END", "?", *random.sample(CARDS, 6))))
        follow(table.journal.entries())


@pytest.mark.parametrize("sample", sorted(TESTS.glob("journal/format_*")), ids=lambda folder: folder.name)
def test_a_journal_of_any_format_is_told(sample):
    with Journal.read(sample / "journal.sqlite") as journal:
        follow(journal.entries())


def test_the_published_schema_is_current():
    assert PUBLISHED.read_text() == schema(), "run: python -m tests.journal.feed.schema"
