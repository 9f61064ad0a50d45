import json
import re
from random import Random

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.problem import Problem
from tests.rigs.processes import Rig

COUPS = [(["9S", "KD"], ["2H", "3C"], "player"), (["2S", "TH", "4D"], ["AC", "2D", "4H"], "banker")]


@pytest.fixture
def replay(tmp_path):
    def run(content, *options):
        (tmp_path / "sheet").write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments = ["replay", str(tmp_path / "sheet"), "--json", *options]
        done = CliRunner().invoke(build("replay"), arguments, catch_exceptions=False)
        run.status, run.said = done.exit_code, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


def coups(records):
    return [(each["player"], each["banker"], each["winner"]) for each in records if each["type"] == "coup"]


@pytest.mark.parametrize(
    "sheet",
    [
        "player,banker\n9S KD,2H 3C\n2S TH 4D,AC 2D 4H",
        "\ufeffsep=;\r\nPlayer and Banker, table 7;;\r\n;;\r\nBANKER;Player;Result\r\n2h 3c;9s kd;P\r\n;;\r\n"
        "ac 2d 4h;2s 10h 4d;Banker wins\r\nTotal;;2\r\n",
        "P1\tB1\tP2\tB2\tP3\tB3\n9♠\t2♥\tK♦\t3♣\n2♠\tA♣\t10♥\t2♦\t4♦\t4♥".encode("utf-16"),
        "#,Player 1,Player 2,Player 3,Player,Banker 1,Banker 2,Banker 3,Banker\n1,9S,KD,-,9,2H,3C,n/a,5\n"
        "#N/A,2S,TH,4D,6,AC,2D,4H,7",
        'Player,Player cards,Banker cards,Note\n9,"9S, KD" ,"2H,3C","café,\nlate"\n6,2STH4D,CA-D2-H4,'.encode(
            "cp1252"
        ),
        "| Player | Banker | Winner |\n|---|---|---|\n| 9S KD | 2H 3C | Punto |\n| 2S TH 4D | AC 2D 4H | |",
        "P1 P2 P3 B1 B2 B3\n9S KD -  2H 3C -\n2S TH 4D AC 2D 4H",
        "player,banker\n9S KD,2H 3C\nplayer,banker\n2S TH 4D,AC 2D 4H\n\x1a",
        "Player,,,,Banker,,,Won by\n9S,KD,,9,2H,3C,,Player 9-5\n2S,TH,4D,6,AC,2D,4H,Banker (7)",
        'player;banker\n9 of spades + K ♦;="2H 3C"\n2 S, 10 H and Four of Diamonds;AC 2D 4H',
        "局号,闲家牌,庄家牌,闲点数,结果\n1,9S KD,2H 3C,9,闲\n2,2S TH 4D,AC 2D 4H,6,庄",
        "player,banker,note\n=9S KD,2H 3C\nplayer,banker\n2S TH 4D,AC 2D 4H",
    ],
    ids=range(12),
)
def test_a_sheet_as_people_save_one(replay, sheet):
    assert (coups(records := replay(sheet)), len(records), replay.status) == (COUPS, 2, 0)


@pytest.mark.parametrize("head", ["Won by", "Winner (P/B/T)"])
def test_a_winner_is_checked_under_its_other_heads(replay, head):
    assert replay(f"player,banker,{head}\n9S KD,2H 3C,Banker (natural 9)")[0]["kind"] == "result_mismatch"


def test_a_wrong_winner_is_a_mismatch_on_its_own_line_and_the_rest_is_judged(replay):
    misdeal, held, coup = replay(
        "shoe,coup,player,banker,winner\n4,17,9S KD,2H 3C,tie\n,18,8S KD,2H 3C,player"
    )
    assert (misdeal["kind"], held["type"], replay.status) == ("result_mismatch", "held", 1)
    assert "coup 17, on line 2: The sheet gives a tie, but the cards give a Player win" in misdeal["message"]
    assert (coup["shoe"], coup["coup"], coup["winner"]) == (4, 18, "player")


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("2S TH,AC 2D", "underdraw"),
        ("9S KD 5H,2H 3C", "overdraw"),
        ("6S KD 5H,2H 3C", "wrong_side"),
        ("9S ??,2H 3C", "unreadable"),
    ],
)
def test_a_misdealt_row_never_spills_into_the_next(replay, tmp_path, row, kind):
    (tmp_path / "table.toml").write_text('remedies.overdraw = "next-coup"\nrules.burn_marked = false')
    records = replay(f"player,banker\n{row}\n2S TH 4D,AC 2D 4H", "--config", str(tmp_path / "table.toml"))
    assert [(each["kind"], each["coup"]) for each in records if each["type"] == "misdeal"] == [(kind, 1)]
    assert (coups(records)[-1], records[-1]["coup"]) == (COUPS[1], 2)


def test_copies_of_a_card_are_counted_within_a_shoe(replay):
    def kinds(numbers):
        rows = (f"{number},9S KD,2H 3C" for number in numbers)
        return {each.get("kind") for each in replay("\n".join(["hand,player,banker", *rows]))}

    assert "impossible_card" in kinds([1, 2, 3, 4, 5, 6, 7])
    assert "impossible_card" not in kinds([1, 2, 3, 4, 1, 2, 3])
    assert "impossible_card" in kinds([2, 1, 7, 6, 5, 4, 3, 2, 1])


@pytest.mark.parametrize("heads", ["table,shoe,round", "table,note,round", "table,shoe,note"])
def test_the_order_of_rows_does_not_change_the_verdict(replay, heads):
    rows = [f"A,12,{n},AS 8{'SHDC'[n % 4]},{'QJK'[n % 3]}H {2 + n % 5}C" for n in range(1, 8)]
    rows += [f"B,40,{n},{'QJK'[n % 3]}D {2 + n % 5}H,AS 8{'SHDC'[n % 4]}" for n in range(1, 7)]
    for order in (rows, rows[::-1], *(Random(seed).sample(rows, len(rows)) for seed in range(5))):
        records = replay("\n".join([f"{heads},player,banker", *order]))
        misdeals = [(each["table"], each["coup"], each["kind"]) for each in records if "kind" in each]
        assert (misdeals, replay.status) == ([("A", 7, "impossible_card")], 1)


@pytest.mark.parametrize("heads", ["player_score,banker_score", "P total,B total", "Player,Banker"])
def test_a_total_that_the_cards_contradict_is_a_mismatch(replay, heads):
    misdeal, _, coup = replay(f"player cards,banker cards,{heads}\n9S KD,2H 3C,9,4\n9S KD,2H 3C,9,5")
    assert (misdeal["kind"], coup["coup"], replay.status) == ("result_mismatch", 2, 1)
    assert "gives Banker a total of 4, but the cards give 5" in misdeal["message"]


def test_cards_with_no_suit_are_judged_and_given_none(replay):
    records = replay("player,banker\n9 K,2 3\n2 3 10,7 k\n9 K 5,2 3")
    assert coups(records)[:2] == [(["9", "K"], ["2", "3"], "player"), (["2", "3", "T"], ["7", "K"], "banker")]
    (misdeal,) = [each for each in records if each["type"] == "misdeal"]
    assert (misdeal["kind"], re.findall(r"\b\w[SHDC]\b", json.dumps(records))) == ("overdraw", [])


def test_a_bare_rank_is_impossible_only_when_every_suit_has_run_out(replay, tmp_path):
    (tmp_path / "table.toml").write_text("rules.decks = 1")
    sheet, config = "player,banker\n9 K,2 3\n9 Q,2 4\n9 J,3 4\n9S T,5 A\n", str(tmp_path / "table.toml")
    assert {each["type"] for each in replay(sheet, "--config", config)} == {"coup"}
    assert replay(sheet + "9 T,5 A", "--config", config)[4]["kind"] == "impossible_card"


def test_more_coups_than_a_shoe_holds_are_judged_one_by_one(replay):
    assert coups(replay("player,banker\n" + "9S KD,2H 3C\n" * 100)) == COUPS[:1] * 100
    assert "were not counted" in replay.said


@pytest.mark.parametrize(
    ("sheet", "says"),
    [
        ("player,banker\n9S KD,2H 3C\n9,5", "line 3: Player lacks .* the sheet has no cards"),
        ("player,banker\n9S KD,2H 3X", "line 2: '2H 3X' under Banker is not a card"),
        ("Round,Result\n1,Banker\n2,Tie", "line 1: this sheet has no cards"),
        ("Runde;Sieger\n1;B\n2;P", "line 1: this sheet has no cards"),
        (
            "Tisch 7\nRunde;Spieler;Haus\n1;9S KD;2H 3C",
            "line 2: the headings 'Runde, Spieler, Haus' are not known",
        ),
        ("局号,闲家,庄家,结果\n1,9S KD,2H 3C,闲".encode("gbk"), "Save the file as UTF-8"),
        ("局號,閒家,莊家,結果\n1,9S KD,2H 3C,閒".encode("big5"), "Save the file as UTF-8"),
        ("player,banker,winner\n9S KD,2H 3C,闲".encode("gbk"), "line 2: .*Save the file as UTF-8"),
        ("player,banker\n9S,KD,2H,3C", "line 2: it has more cells than the header"),
        ("P1,P2,P3,B1,B2\n9S,,KD,2H,3C", "line 2: Player lacks one of its first two"),
        ("player,banker\n9S KD,", "line 2: Banker lacks"),
        ("player,banker,winner\n9S KD,2H 3C,1", "line 2: '1' under 'winner' is not a winner"),
        ('player,banker,note\n9S KD,2H 3C,"late\n8S KD,2H 3C,\n', "line 2: a quotation mark"),
        ("player,banker,Player\n9S KD,2H 3C,8S KD", "columns 1 .* and 3 .* name the same thing"),
        ("player,banker\n9S KD 2S 3S 4S 5S,2H 3C", "Player has 6 cards"),
        ("player,banker\n", "no row with a coup's cards"),
        ("player,dealer\n9S KD,2H 3C", "header must name both hands"),
    ],
)
def test_a_bad_sheet_names_its_line(replay, sheet, says):
    with pytest.raises(Problem, match=says):
        replay(sheet)


def test_our_own_export_gives_its_coups_back(replay, tmp_path):
    with Rig(tmp_path) as rig:
        rig.send("9S 2H KD 3C END  ? 2H KD 3C END  SHOE  2S AC TH 2D 4D 4H END")
        rig.wait_view(winner="banker")
    for options in ((), ("--decimal-comma",)):
        arguments = ["export", "--config", str(rig.config), "--format", "csv", *options]
        replayed = replay(CliRunner().invoke(build("export"), arguments, catch_exceptions=False).stdout)
        assert (replay.status, coups(replayed), [each["shoe"] for each in replayed]) == (0, COUPS, [1, 2])
        assert "Left out 1 row marked held." in replay.said
