"""The rules in force, their history, and the rest of a shift's story, as `house`, `log` and `report` tell them."""

import csv
import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from msgspec.structs import fields, replace

from controller.cli.setup.check import warnings
from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.baccarat.tableau import Tableau
from controller.game.baccarat.wagers import Limits, Line, PayTable, SideWager, Variant
from controller.game.misdeals.catalogue import Remedies
from controller.game.rules import Close, Rules
from controller.journal import search
from controller.reports.house import differences
from controller.settings.load import load
from tests.rigs.in_process import call
from tests.rigs.journal import BANKER, MINUTE, PLAYER, TIE, Journalled

RIGGED = Rules(tableau=Tableau(player_draws=(0, 1, 2, 3, 4)), pays=PayTable(tie=20))
LUCKY = SideWager(
    "lucky_6",
    "Lucky Six",
    (Line.of(12, winner="banker", banker_total=6, banker_cards=2), Line.of(0, cards=6)),
)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "STRIDE", 7)
    return tmp_path / "journal.db"


def run(command, *options):
    done = call(command, *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def restart(table, rules, version=""):
    table.wait(MINUTE)
    return table.put(inp.Started("B07", rules, version), inp.Connected(False)).clear()


def log_of(path, *options):
    return [line[21:] for line in run("log", "--journal", path, *options).splitlines()]


@pytest.fixture
def rigged(path):
    """Coup 2 alone is dealt under other rules."""
    with Journalled(path) as table:
        restart(table.deal(PLAYER), RIGGED).deal(TIE)
        restart(table, Rules()).deal(BANKER)
    return path


@pytest.mark.parametrize("command", ["house", "log", "report", "report --format html"])
def test_rules_that_were_changed_for_one_coup_are_found(rigged, command):
    words = run(*command.split(), "--journal", rigged)
    for told in (
        f"Rules changed from shoe 1 coup 2: {Rules().fingerprint} to {RIGGED.fingerprint}.",
        "Tie: was 8 to 1; now 20 to 1 (payouts.tie).",
        "Player draws: was on 0 to 5; now on 0 to 4 (rules.tableau.player_draws).",
        f"Rules changed from shoe 1 coup 3: {RIGGED.fingerprint} to {Rules().fingerprint}.",
    ):
        assert told in words


def test_a_program_gets_each_change_with_its_values(rigged):
    told = json.loads(run("house", "--journal", rigged, "--json"))
    there, back = told["changes"]
    assert (told["fingerprint"], told["rules"]["payouts.tie"]) == (back["to"]["fingerprint"], 8)
    assert (there["time"], there["shoe"], there["coup"]) == ("2025-01-01T06:02:00.000Z", 1, 2)
    assert {each["key"]: (each["from"], each["to"]) for each in there["differences"]} == {
        "rules.tableau.player_draws": ([0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4]),
        "payouts.tie": (8, 20),
    }
    coups = map(json.loads, run("export", "--journal", rigged).splitlines())
    assert [coup["rules"] for coup in coups] == [there[end]["fingerprint"] for end in ("from", "to", "from")]


def test_explain_says_which_coup_was_not_under_the_standard_tableau(rigged):
    warned = ["NOT the standard" in run("explain", 1, coup, "--journal", rigged) for coup in (1, 2, 3)]
    assert warned == [False, True, False]


def test_a_change_dates_from_the_first_coup_that_opened_under_it(path):
    with Journalled(path) as table:
        table.deal("9S 2H").put(inp.Started("B07", RIGGED), inp.Connected(False))  # in a shoe's last coup
        table.deal("KD 3C END", "SHOE", "CLEAR", TIE)
        restart(restart(table, Rules(8)), Rules()).deal(PLAYER)  # one that no coup saw
    changes = json.loads(run("house", "--journal", path, "--json"))["changes"]
    assert [(c["shoe"], c["coup"], c["dealt"]) for c in changes] == [
        (2, 1, True),
        (2, 2, False),
        (2, 2, True),
    ]


def test_software_and_rules_each_date_from_the_first_coup_that_they_dealt(path):
    with Journalled(path) as table:
        restart(restart(table.deal(PLAYER), Rules(8), "1.4"), RIGGED, "1.4").deal(TIE)
        restart(restart(table, RIGGED, "1.5"), RIGGED, "1.4").deal(TIE)
    assert [line.partition(":")[0] for line in log_of(path) if " changed " in line] == [
        "Software changed from shoe 1 coup 2",
        "Rules changed from shoe 1 coup 2 (no coup dealt under this change)",
        "Rules changed from shoe 1 coup 2",
        "Software changed from shoe 1 coup 3 (no coup dealt under this change)",
        "Software changed from shoe 1 coup 3",
    ]


@pytest.mark.parametrize("command", ["log", "report"])
def test_a_change_between_two_shoes_is_told_with_the_shoe_that_it_was_made_for(path, command):
    with Journalled(path) as table:
        restart(table.deal(PLAYER), RIGGED).deal("SHOE", TIE, "SHOE", TIE)
    told = [run(command, "--journal", path, "--shoe", shoe) for shoe in (2, 3)]
    assert ["Tie: was 8 to 1; now 20 to 1" in words for words in told] == [True, False]


def test_wagers_of_one_name_are_told_apart(path):
    config = path.with_name("table.toml")
    config.write_text(
        """[wagers]
        bonus_p = { name = "Bonus", pays = [{ winner = "player", odds = 1 }] }
        bonus_b = { name = "Bonus", pays = [{ winner = "banker", odds = 1 }] }"""
    )
    with Journalled(path, load(config).game_rules()) as table:
        table.put(inp.Stake((Bet(1, "bonus_p", 100), Bet(1, "bonus_b", 300)))).deal(PLAYER)
    for command, told in {
        "report": "Bonus (bonus_b) 3.00 3.00",
        "explain 1 1": "1.00 on Bonus (bonus_p), net +1.00",
        "house": "Bonus (bonus_b) Banker wins",
        "odds": "Bonus (bonus_p) 1 to 1",
    }.items():
        assert told in " ".join(run(*command.split(), "--config", config).split())
    assert sum("shares its name" in warning for warning in warnings(load(config))) == 2


@pytest.mark.parametrize("close", Close)
def test_each_way_to_close_a_coup_has_words(path, close):
    with Journalled(path, Rules(close=close)):
        assert "Closed by" in run("house", "--journal", path)


def test_no_rule_can_change_unsaid():
    others = {
        Tableau: [(0,), (0,), ((),) * 8],
        PayTable: [Variant.EZ, Fraction(1, 25), 9, 11, 40, 25, 25, (LUCKY,)],
        Limits: [7, 1, 999, 1, 999, "€", 0],
    }
    parts = {
        kind: [kind(**{field.name: value}) for field, value in zip(fields(kind), values, strict=True)]
        for kind, values in others.items()
    }
    parts |= {Remedies: [Remedies(stalled="hold")], Close: [Close.TIMER], type(None): [0]}
    for field in fields(Rules):
        if field.name == "configured_limits":
            continue  # they are not in force
        kind = type(field.default)
        for other in parts.get(kind) or [not field.default if kind is bool else field.default + 1]:
            found = differences(Rules(), replace(Rules(), **{field.name: other}))
            assert found, field.name
            assert all(each.old.words != each.new.words for each in found)


def test_the_rules_in_force_are_the_journals_and_an_edited_config_waits(path):
    config = path.with_name("table.toml")
    config.write_text("payouts.tie = 9")
    assert "As the config gives them" in run("house", "--config", config)
    with Journalled(path) as table:
        restart(table, Rules(8, pays=PayTable(wagers=(LUCKY,))), "1.4")
    words = " ".join(run("house", "--config", config).split())
    for told in (
        "NOT YET IN FORCE",
        "Tie 8 to 1 9 to 1 payouts.tie",
        "Tie A tie 8 to 1 14.3596%",
        "Lucky Six Banker wins; Banker's total is 6; Banker has 2 cards 12 to 1",
        "If Player drew, Banker on 3 draws against a third card of any value but 8",
        "a version that was not recorded to 1.4",
    ):
        assert told in words


def test_the_history_outlives_an_archive_as_far_as_the_journal_holds_it(path):
    with Journalled(path) as table:
        restart(table.deal(PLAYER), RIGGED, "1.4").deal(TIE, "SHOE", PLAYER)
        restart(table, Rules(), "1.4").deal(TIE)
    run("backup", path.with_name("old.db"), "--journal", path, "--drop-before", 2)
    words = run("house", "--journal", path)
    assert f"The journal begins at shoe 2, under rules {RIGGED.fingerprint}." in words
    assert (words.count("Rules changed"), words.count("Software changed")) == (1, 0)


@pytest.fixture
def shift(path):
    with Journalled(path) as table:
        table.put(inp.Duty("D-7")).deal(PLAYER)
        table.put(inp.Disconnected("Unplugged."), inp.Disconnected("No such port."))
        table.rule("by-hand", 1, 2, reason="Shoe dead")
        for words in ("8S UNDO 2D 9H 3S KC END", "SHOE", "4S UNDO 8S 8H QD QC END"):
            table.wait(MINUTE)
            table.put(*map(inp.Typed, words.split()))
        table.put(inp.Connected(True)).rule("by-reader", 2, 2, reason="Mended")
        restart(table, Rules()).rule("note", 1, 1, reason="Guest disputed\nthe king")
    return path


def test_the_log_tells_a_shifts_whole_story(shift):
    assert log_of(shift)[:-1] == [
        "D-7 is on duty. Open holds: none.",
        "Shoe 1 coup 1: Player wins. Player 9S KD (9), Banker 2H 3C (5).",
        "Shoe 1 coup 1: Note by S-104: Guest disputed the king",
        "Reader lost. Unplugged.",
        "Cards now come by hand.",
        "A typed card was taken back by D-7, in shoe 1 coup 2.",
        'Shoe 1 coup 2: Ruling "by-hand" by S-104: Shoe dead',
        "Shoe 1 coup 2: Banker wins. Player 2D 3S (5), Banker 9H KC (9). By hand.",
        "A typed card was taken back by D-7, in shoe 2 coup 1.",
        "Shoe 2 coup 1: Tie. Player 8S QD (8), Banker 8H QC (8). By hand.",
        "Reader back after 3 min 0 s.",
        'Shoe 2 coup 2: Ruling "by-reader" by S-104: Mended',
        "Cards come from the reader again, after 3 min 0 s by hand.",
        "The controller restarted.",
    ]
    assert run("log", "--journal", shift).endswith("Typed cards taken back, by dealer: D-7 2.\n")


def test_a_part_of_the_log_has_what_happened_in_that_part(shift):
    assert "Reader back after 3 min 0 s." in log_of(shift, "--shoe", 2)
    for part in (("--shoe", 2), ("-n", 2), ("--from", "2025-01-01T06:03"), ("--misdeals",), ("-n", 0)):
        assert "Reader lost. Unplugged." not in log_of(shift, *part)


def test_the_report_tells_it_too(shift):
    words = " ".join(run("report", "--journal", shift).split())
    for told in (
        "Restarts: 1. Reader outages: 1. Spells by hand: 1.",
        "Reader back after 3 min 0 s.",
        "With cards typed by hand: 2.",
        "Rulings 3 ",
        "S-104 Guest disputed the king",
    ):
        assert told in words
    assert "Typed cards taken back, by dealer: D-7 2." in words


def test_a_wager_is_added_staked_won_corrected_and_removed(path):
    with Journalled(path) as table:
        restart(table.deal(PLAYER), Rules(pays=PayTable(wagers=(LUCKY,))))
        table.put(inp.Stake((Bet(1, "lucky_6", 500),))).deal("KS 6H 5D KC KH END")
        table.put(inp.Stake((Bet(1, "lucky_6", 300),))).deal("KS 6H 5D KC KH END")
        table.put(inp.Stake((Bet(1, "lucky_6", 200),)))
        restart(table, Rules()).deal(PLAYER).rule("accept", 1, 4)  # stakes from before a restart are held
        table.deal("SHOE").rule("correct", 1, 2, card="7H", place="B1")
    assert run("verify", "--journal", path).startswith("Intact")
    rows = csv.DictReader(run("export", "--journal", path, "--format", "csv").lstrip("\ufeff").splitlines())
    assert rows.fieldnames[-7:] == [
        "source",
        "rules",
        "settlement_lucky_6",
        "round",
        "called",
        "proof",
        "second",
    ]
    assert [(row["settlement_lucky_6"], row["table_win"]) for row in rows if row["type"] == "coup"] == [
        ("", ""),
        ("-1", "500"),
        ("12", "-3600"),
        ("", "0"),
    ]
    words = " ".join(run("report", "--journal", path).split())
    assert "Lucky Six 8.00 -31.00" in words
    assert "2.00 on wagers no longer offered" in words


def test_a_days_csv_has_columns_for_the_wagers_of_its_own_shoes(path):
    with Journalled(path) as table:
        restart(table.deal(PLAYER), Rules(pays=PayTable(wagers=(LUCKY,)))).deal(PLAYER)
        restart(table, Rules()).deal("SHOE")
        table.wait(24 * 60 * MINUTE)
        table.deal(PLAYER)
    days = [
        run("export", "--journal", path, "--format", "csv", "--day", f"2025-01-0{day}") for day in (1, 2, 3)
    ]
    assert [day.splitlines()[0].split(",")[-5] for day in days] == [
        "settlement_lucky_6",
        "rules",
        "rules",
    ]


def test_coups_of_format_1_are_exported_with_their_source_and_rules(path):
    shutil.copy(Path(__file__).parents[1] / "journal/format_1/journal.sqlite", path)
    records = list(map(json.loads, run("export", "--journal", path).splitlines()))
    coups = [record for record in records if record["type"] == "coup"]
    keyed = {(r["shoe"], r["coup"]) for r in records if r.get("action") == "key-in"}
    assert {(c["shoe"], c["coup"]) for c in coups if c["source"] != "reader"} == keyed != set()
    changes = json.loads(run("house", "--journal", path, "--json"))["changes"]
    assert {coup["rules"] for coup in coups} == {
        c[end]["fingerprint"] for c in changes for end in ("from", "to")
    }
