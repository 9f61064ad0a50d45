import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from controller.board.app import board_app
from controller.board.event_feed import MOST_FOLLOWERS
from controller.journal.feed.bell import Bell
from controller.settings.board import Board
from controller.web.server import serving
from tests.rigs.feed import DIRECT, TOKEN, consumed, free_port, from_the_manual
from tests.rigs.journal import BANKER, PLAYER, Journalled
from tests.rigs.processes import SHOECTL, until
from tests.rigs.visitor import Visitor
from tests.trials import feed_kills

BEARER = {"authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def table(tmp_path):
    with Journalled(tmp_path / "journal.db") as table:
        yield table


@pytest.fixture
def visitor(table, tmp_path):
    (tmp_path / "tokens").write_text(f"# who may follow\r\n\r\nshort\r\n{TOKEN}  the studio\r\n", "utf-8-sig")
    settings = Board(
        listen="127.0.0.1:0", feed_tokens=tmp_path / "tokens", supervisors=tmp_path / "nobody.json"
    )
    with serving(board_app(settings, tmp_path / "no.sock", table.path), settings) as url:
        yield Visitor(url)


def heard(stream):
    return (json.loads(line[line.index(b"{") :]) for line in iter(stream.readline, b"") if b"{" in line)


def test_a_commit_rings_the_bell_and_another_file_does_not(table, tmp_path):
    with Bell(table.path) as bell:
        (tmp_path / "other").write_text("busy")
        assert not bell.rang()
        table.deal("9S")
        assert (bell.rang(), bell.rang()) == (True, False)


def test_the_command_follows_play_and_ends_when_its_reader_does(table):
    command = [*SHOECTL, "events", "--follow", "--journal", table.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as follower:
        events = heard(follower.stdout)
        assert next(events)["type"] == "shoe"
        table.deal(PLAYER)
        assert next(event for event in events if event["type"] == "coup")["winner"] == "player"
        follower.stdout.close()
        assert (follower.wait(30), follower.stderr.read()) == (0, b"")


def test_only_a_token_opens_the_feed_and_it_opens_nothing_else(visitor, tmp_path):
    for wrong in ("", "Bearer", "Bearer short", f"Basic {TOKEN}", f"Bearer {TOKEN}x", "Bearer é"):
        assert visitor.get("/api/feed", authorization=wrong).status == 401
    ruling = {"action": "void", "shoe": 1, "coup": 1, "reason": "test"}
    assert visitor.post("/api/rulings", ruling, **BEARER).status == 401
    assert visitor.get("/api/coups/1", **BEARER).status == 401
    with visitor.open("GET", "/api/feed", **BEARER) as stream:
        (tmp_path / "tokens").write_text("")
        assert "token" in list(heard(stream))[-1]["error"]


def test_the_stream_resumes_by_its_header_and_refuses_an_id_that_is_not_its_own(table, visitor):
    table.deal(PLAYER)
    with visitor.open("GET", "/api/feed?from_shoe=present", **BEARER) as stream:
        last = next(event for event in heard(stream) if event["type"] == "coup")["id"]
    with visitor.open("GET", "/api/feed?from_shoe=present", last_event_id=last, **BEARER) as stream:
        table.deal(BANKER)
        assert next(heard(stream))["card"] == "2D"
    assert visitor.get("/api/feed?after=last", **BEARER).status == 400
    assert visitor.get("/api/feed", last_event_id="3-" + "0" * 16, **BEARER).status == 410


def test_followers_are_limited_and_one_that_leaves_frees_its_place(visitor):
    streams = [visitor.open("GET", "/api/feed", **BEARER) for _ in range(MOST_FOLLOWERS + 1)]
    assert [stream.status for stream in streams] == [200] * MOST_FOLLOWERS + [503]
    for stream in streams:
        stream.close()
    until(lambda: visitor.open("GET", "/api/feed", **BEARER).status == 200)


def test_a_consumer_ends_with_every_event_once_though_all_three_are_killed(tmp_path):
    done = feed_kills.run(tmp_path, kills=7, every=6)
    assert done["daemon"] == done["board"] == 1 and done["results"]


def test_the_manuals_recipe_gives_its_consumer_what_was_dealt(tmp_path):
    (tmp_path / "consumer.py").write_text(from_the_manual("A consumer"))
    recipe = from_the_manual("Test your program").replace("8080", str(free_port()))
    programs = (
        f'shoectl() {{ {shlex.join(SHOECTL)} "$@"; }}; python3() {{ {shlex.quote(sys.executable)} "$@"; }}'
    )
    here = DIRECT | {"PYTHONPATH": str(Path(__file__).parents[2])}
    shell = subprocess.Popen(
        ["sh", "-ec", f"{programs}\n{recipe}"], cwd=tmp_path, env=here, start_new_session=True
    )
    try:
        assert shell.wait(120) == 0
        dealt = [json.loads(line) for line in (tmp_path / "dealt.jsonl").read_text().splitlines()]
        until(lambda: [event["type"] for event in consumed(tmp_path)].count("coup") == 5)
    finally:
        os.killpg(shell.pid, signal.SIGKILL)
    results = [event for event in consumed(tmp_path) if event["type"] == "coup"]
    assert [(each["player"], each["banker"]) for each in results] == [
        (d["player"], d["banker"]) for d in dealt
    ]
    assert [event["kind"] for event in consumed(tmp_path) if event["type"] == "misdeal"] == ["overdraw"]
