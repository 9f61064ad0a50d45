import json
import re
import shutil
import subprocess
from datetime import UTC, datetime, time
from fractions import Fraction

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.deals import deals
from controller.game.baccarat.odds import edges, ways_to_win
from controller.game.baccarat.wagers import Limits
from controller.game.misdeals.finding import Cause
from controller.game.misdeals.words import HAPPENED
from controller.game.rules import Rules
from controller.journal.entry import Stamp
from controller.journal.export import Extract
from controller.journal.period import Calendar
from controller.journal.recovery import Order, recover
from controller.journal.store import Journal
from controller.reports.figures import LISTED, Report
from controller.reports.grids import headlines, tables
from controller.reports.page import page as report_page
from tests.reports.longest import HIGHEST, TABLE, longest_report
from tests.rigs.browser import browser  # noqa: F401
from tests.rigs.in_process import call
from tests.rigs.journal import BANKER, MINUTE, PLAYER, TIE, Journalled, exported
from tests.rigs.legible import assert_legible_on_a4

HOSTILE = "<img src=x onerror=alert(1)> [/bold] [red]x :smile:"
EUROS = Rules(limits=Limits(currency="€"))


def report_of(path, calendar=None):
    with Journal.read(path) as journal:
        return Report(Extract(journal), calendar or Calendar())


def rows(report, title):
    return [row for table in tables(report) if table.title == title for row in table.rows]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.db"


@pytest.fixture
def evening(path):
    with Journalled(path, rules=EUROS) as table:
        for dealer, cards in (("D-1", PLAYER), ("D-1", PLAYER), ("D-2", "9S 2H KD 3C 5H END"), ("D-2", TIE)):
            table.put(inp.Duty(dealer))
            table.stake(1, "banker", 1000)
            table.deal(cards)
        table.deal("? 8H QD QC END", "SHOE")
        table.key_in(1, 1, BANKER)
        table.rule("void", 1, 2, reason=HOSTILE)
    return path


def test_every_figure_follows_the_rulings(evening):
    report = report_of(evening)
    assert headlines(report) == {
        "Coups settled": "3",
        "Coups an hour": "30.0",  # two settled in the four minutes after the first
        "Misdeals": "2",
        "Void": "1",
        "Still held": "1",
        "Rulings": "2",
        "Table's win": "0.50 €",
    }
    assert [row[:2] for row in rows(report, "Results")[:3]] == [
        ("Banker", "1"),
        ("Player", "1"),
        ("Tie", "1"),
    ]
    assert rows(report, "By dealer") == [
        ("D-1", "1", "1", "-9.50 €", "0", ""),
        ("D-2", "2", "0", "10.00 €", "2", "Card too many: 1; Card not read: 1"),
    ]
    assert rows(report, "The table's win")[-1] == ("All", "30.00 €", "0.50 €", "0.32 €", "0.50 €")
    assert [each["banker"] for each in report.win_per_unit()] == [Fraction(1, 20), 3 * edges(EUROS)["banker"]]
    assert list(report.running_win) == [0, -950, 50, 50]


def test_a_break_and_a_clock_being_set_do_not_change_the_pace(path):
    with Journalled(path) as table:
        table.deal(PLAYER, BANKER)
        table.wait(180 * MINUTE)
        table.deal(TIE)
        table.time -= 7 * MINUTE
        table.deal(PLAYER)
    assert report_of(path).coups_per_hour == 60


def test_many_days_have_a_row_each_and_one_day_has_a_row_for_each_shoe(tmp_path):
    path = tmp_path / "journal.db"
    with Journalled(path) as table:
        table.stake(1, "banker", 1000).deal(PLAYER, "SHOE", BANKER).rule("note", 2, 1, reason="first")
        table.wait(24 * 60 * MINUTE)
        table.deal(TIE).rule("note", 1, 1, reason="second")

    def words(*options):
        return " ".join(call("report", "--journal", path, *options).stdout.split())

    assert "2025-01-01 2 0 0 0 1 10.00 2025-01-02 1 0 0 0 1 -" in words()
    assert words().index("S-104 first") < words().index("S-104 second")
    assert re.search(r"By shoe .* 1 1 0 0 0 0 10.00 2 1 0 0 0 1 -", words("--day", "2025-01-01"))


def test_each_coup_is_weighed_under_its_own_rules_and_currencies_are_never_added(path):
    yen = Rules(1, limits=Limits(currency="¥", decimals=0))
    with Journalled(path, rules=EUROS) as table:
        table.stake(1, "banker", 1000)
        table.deal(PLAYER)
        table.put(inp.Started("B07", yen), inp.Connected(False)).clear()
        table.stake(1, "banker", 1000)
        table.deal(TIE, BANKER)
    report = report_of(path)
    six, one = (Fraction(ways_to_win(rules)["tie"], deals(rules.decks)) for rules in (EUROS, yen))
    assert report.expected("tie")[0] == six + 2 * one
    assert headlines(report)["Table's win"] == "10.00 € and ¥0"


def test_a_long_list_is_cut_and_says_so(path):
    with Journalled(path) as table:
        for shoe in range(1, LISTED + 2):
            table.deal(PLAYER)
            table.rule("void", shoe, 1)
            table.deal("SHOE")
    (voids,) = (table for table in tables(report_of(path)) if table.title == "Voids")
    assert (len(voids.rows), voids.note[:21]) == (LISTED, "The first 100 of 101.")


@pytest.mark.parametrize(
    ("minutes", "unit", "bars"),
    [
        (20, "quarter hour", ["11:30: 1", "11:45: 1"]),
        (300, "hour", ["11:00: 1", "12:00: 0", "16:00: 1"]),
        (3000, "gaming day", ["01 Jan: 1", "02 Jan: 0", "03 Jan: 1"]),
        (200_000, "month", ["Jan 2025: 1", "May 2025: 1"]),
    ],
)
def test_the_pace_is_drawn_on_the_house_clock_in_a_unit_that_fits(path, minutes, unit, bars):
    with Journalled(path) as table:
        table.deal(PLAYER)
        table.wait(minutes * MINUTE)
        table.deal(TIE)
    drawn = report_page(report_of(path, Calendar.of("Asia/Kolkata", time(6))), "")
    assert f"in each {unit}<" in drawn
    assert all(f"<title>{bar}</title>" in drawn for bar in bars)


def test_a_time_in_the_hour_that_the_clocks_repeat_says_which(path):
    with Journalled(path) as table:
        table.time = int(datetime(2025, 10, 25, 23, 29, tzinfo=UTC).timestamp() * 1000)
        for coup in (1, 2, 3):
            table.deal(PLAYER)
            table.rule("void", 1, coup)
            table.wait(59 * MINUTE)
    voids = rows(report_of(path, Calendar.of("Europe/Rome", time(6))), "Voids")
    assert [row[0] for row in voids] == ["2025-10-26 01:30", "2025-10-26 02:30 CEST", "2025-10-26 02:30 CET"]


def test_the_terminal_shows_a_reason_as_typed(evening):
    done = call("report", "--journal", evening, "--shoe", "1")
    assert done.stdout.startswith("Table B07, shoe 1\n")
    assert HOSTILE in done.stdout


@pytest.mark.parametrize("form", ["text", "html"])
def test_a_day_with_no_play_says_so(evening, form):
    done = call("report", "--journal", evening, "--day", "2025-06-01", "--format", form)
    assert (done.returncode, "Nothing was recorded." in done.stdout) == (0, True)
    assert "Table B07, gaming day 2025-06-01" in done.stdout


def test_the_page_stands_alone_and_shows_a_reason_as_typed(evening, tmp_path, browser):  # noqa: F811
    saved = tmp_path / "report.html"
    saved.write_text(call("report", "--journal", evening, "--format", "html").stdout, "utf-8")
    tab, asked = browser.new_page(viewport={"width": 400, "height": 800}), []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(saved.as_uri())
    assert asked == [saved.as_uri()]
    assert (tab.locator("svg").count(), tab.locator("img, script").count()) == (4, 0)
    assert HOSTILE in tab.locator("td").all_inner_texts()
    assert "0.50 €" in tab.locator("dd").all_inner_texts()
    assert tab.evaluate("document.documentElement.scrollWidth") == 400


def test_stakes_handed_back_account_for_the_difference_from_the_export(path):
    with Journalled(path) as table:
        table.stake(1, "player", 15_000).deal(PLAYER)
        table.stake(1, "player", 70_000).rule("free-hand", 1, 2).deal(BANKER)
        table.stake(1, "tie", 500).deal(TIE).rule("void", 1, 3)
    (win,) = (table for table in tables(report_of(path)) if table.title == "The table's win")
    assert win.rows[-1][:2] == ("All", "150.00")
    assert "700.00 on free hands and 5.00 on void coups" in win.note
    assert win.note.endswith("adds up to 855.00.")
    assert sum(payout["stake"] for record in exported(path) for payout in record.get("payouts", ())) == 85_500


def test_a_break_and_a_stake_that_is_refused_in_it_each_say_why(path):
    with Journalled(path) as table:
        table.deal("9S 2H KD 3C END:B").stake(1, "tie", 500)
    report = report_of(path)
    assert rows(report, "Refused stakes")[0][3] == "Box 1: 5.00 on Tie"
    assert "late" not in rows(report, "Refused stakes")[0][4]
    assert rows(report, "Breaks in which a coup could have been missed")[0][3] == HAPPENED[Cause.CONTRADICTED]


def test_a_recovery_is_given_to_a_program_however_many_restarts_came_before_it(path):
    with Journalled(path) as table:
        table.deal(PLAYER).put(*[inp.Started("B07", Rules())] * LISTED)
    recover(path, Order("T-12", "B07", Rules(), Stamp(table.time, True, 2, 0), next_shoe=9))
    assert "T-12" in str(
        json.loads(call("report", "--journal", path, "--format", "json").stdout)["recoveries"]
    )


def test_a_void_has_the_supervisors_own_reason_even_one_given_the_next_day(path):
    with Journalled(path) as table:
        table.deal(PLAYER, "9S 2H SHOE")
        table.wait(24 * 60 * MINUTE)
        table.rule("void", 1, 1, reason="Card exposed").rule("void", 1, 2, by="S-9", reason="Shoe unplugged")
    words = call("report", "--journal", path, "--day", "2025-01-01").stdout
    assert "Voided by S-104: Card exposed" in words
    assert "Voided by S-9: Shoe unplugged" in words


@pytest.mark.parametrize(("stake", "currency"), [(89_311_840, "HKD"), (10**11, ""), (HIGHEST, "WWWWWWWW")])
def test_on_a4_no_figure_is_clipped(tmp_path, browser, stake, currency):  # noqa: F811
    tab = browser.new_page()
    tab.set_content(longest_report(tmp_path, stake, currency))
    assert_legible_on_a4(tab, margin_mm=12)
    if not shutil.which("pdftotext"):
        pytest.skip("the PDF's text was not read: pdftotext is not on PATH (apt install poppler-utils)")
    printed = subprocess.check_output(["pdftotext", "-", "-"], input=tab.pdf(prefer_css_page_size=True))
    sheets = printed.decode().split("\f")[:-1]
    assert len(sheets) > 1
    assert all(f"{TABLE}, 2025-01-01" in sheet for sheet in sheets)
    figures = re.findall(r"[\d,]+\.\d\d", " ".join(tab.locator("td.n, dd").all_inner_texts()))
    assert set(figures) - set(re.findall(r"[\d,]+\.\d\d", printed.decode())) == set()
