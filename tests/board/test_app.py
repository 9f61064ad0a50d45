import re
import signal

import pytest

from controller.board.app import board_app
from controller.settings.board import Board
from controller.web.server import serving
from tests.rigs.board import BANKER_WINS, PLAYER_WINS, open_streams, table
from tests.rigs.processes import until
from tests.rigs.visitor import NAME, Visitor, enrol, next_event

VOID = {"action": "void", "shoe": 1, "coup": 1, "reason": "Card off the table"}
STAKES = {"bets": [{"box": 3, "wager": "banker", "stake": 10_000}]}
CHANGES = {"/api/rulings": VOID, "/api/stakes": STAKES, "/api/duty": {"dealer": "D-17"}}
STAFF_ONLY = ["/api/staff/state", "/api/staff/events", "/api/coups/1", "/api/coups/1/1"]


@pytest.fixture
def rig(tmp_path):
    with table(tmp_path) as rig:
        yield rig


def state_when(visitor, **wanted):
    def look():
        state = visitor.get("/api/state").json
        return all(state.get(key) == value for key, value in wanted.items()) and state

    return until(look)


def test_without_a_sign_in_nothing_changes_and_only_the_public_view_is_read(rig):
    visitor = Visitor(rig.url)
    rig.send(BANKER_WINS)
    state = state_when(visitor, winner="banker")
    before = rig.status()
    for cookie in ("", f"shoectl-{visitor.port}=guess"):
        assert {visitor.post(path, body, cookie=cookie).status for path, body in CHANGES.items()} == {401}
        assert {visitor.get(path, cookie=cookie).status for path in STAFF_ONLY} == {401}
    assert rig.status() == before
    assert state.keys() - before["view"].keys() == {"live", "name", "languages", "roads", "bets_close_in"}
    with visitor.open("GET", "/api/events") as stream:
        assert next_event(stream) == state


def test_a_supervisor_stakes_and_rules_under_their_own_name(rig):
    visitor = Visitor(rig.url)
    visitor.sign_in("s-104")
    assert visitor.post("/api/stakes", STAKES).status == 200
    rig.send(BANKER_WINS)
    state_when(visitor, winner="banker")
    assert visitor.get("/api/coups/1/1").json["payouts"][0]["net"] == 9_500

    assert visitor.post("/api/rulings", VOID, origin="http://other.example").status == 403
    assert visitor.post("/api/rulings", VOID | {"by": "S-999"}).status == 400
    assert visitor.post("/api/rulings", VOID | {"command": "watch"}).status == 400
    assert visitor.post("/api/rulings", VOID | {"proof": ""}).status == 400
    assert visitor.post("/api/rulings", b"[]").status == 400
    for field in ("key_switch", "self", "shoe"):
        assert visitor.post("/api/rulings", VOID | {field: True}).error.startswith(f"{field}: ")
    assert "decided since" in visitor.post("/api/rulings", VOID | {"revision": 0}).error
    records = visitor.post("/api/rulings", VOID).json["records"]
    assert [(record["type"], record.get("by")) for record in records] == [("void", None), ("ruling", NAME)]
    again = visitor.post("/api/rulings", VOID)
    assert (again.status, again.error) == (409, "Shoe 1 coup 1 is already void.")
    assert state_when(visitor, phase="void")["roads"]["big_road"] == []

    missing = ["2", "0", "1/9", "x", "-1", "9" * 30, "1/%C2%B2"]
    assert {visitor.get(f"/api/coups/{path}").status for path in missing} == {404}


def test_no_route_gives_a_burned_or_face_down_card(tmp_path):
    with table(tmp_path, '[coup]\nreveal = "on-close"') as rig:
        visitor = Visitor(rig.url)
        visitor.sign_in()

        def cards_told():
            paths = ["/api/state", "/healthz", "/api/staff/state", "/api/coups/1", "/api/coups/1/1"]
            told = [visitor.get(path).body for path in paths]
            told += [bytes.fromhex(frame["raw"]) for frame in visitor.get(paths[-1]).json["frames"]]
            for path in ("/api/events", "/api/staff/events"):
                with visitor.open("GET", path) as stream:
                    told.append(stream.readline())
            return set(
                re.findall(r"\b[2-9TJQKA][SHDC]\b", re.sub('"raw":"[^"]*"', "", b" ".join(told).decode()))
            )

        rig.send("SHOE BURN:2C BURN:JD BURN:QH 2S 9H 3D KC")
        state = state_when(visitor, banker=["??", "??"])
        assert cards_told() == set()
        assert state["banker_total"] is state["player_total"] is None
        rig.send("END")
        state_when(visitor, winner="banker")
        assert cards_told() == {"2S", "9H", "3D", "KC"}


def test_a_hung_table_is_not_live_and_a_woken_one_is(rig):
    visitor = Visitor(rig.url)
    rig.send(BANKER_WINS)
    state_when(visitor, winner="banker")
    rig.process.send_signal(signal.SIGSTOP)
    assert "winner" not in state_when(visitor, live=False)
    rig.process.send_signal(signal.SIGCONT)
    state_when(visitor, live=True, winner=None, following=False)
    rig.pty.unplug()
    until(lambda: visitor.get("/healthz").json == {"ok": False, "fault": "reader"})


def test_a_crowd_of_streams_keeps_out_neither_a_result_nor_a_supervisor(tmp_path):
    with (
        table(tmp_path, apart=True) as rig,
        open_streams(rig.url, 255, deaf=64),
        (visitor := Visitor(rig.url)).open("GET", "/api/events") as stream,
    ):
        assert visitor.get("/api/events").status == 503
        assert visitor.sign_in().status == 200
        rig.send(PLAYER_WINS)
        until(lambda: (event := next_event(stream)) != "beat" and event["winner"] == "player")
        assert visitor.post("/api/rulings", VOID).status == 200
        rig.board.terminate()
        assert rig.board.wait(30) == 0
    assert "Traceback" not in (rig.folder / "board.log").read_text()


def test_the_demos_mistakes_need_a_sign_in(tmp_path):
    made = []
    settings = Board(listen="127.0.0.1:0", supervisors=enrol(tmp_path))
    app = board_app(settings, tmp_path / "sock", tmp_path / "db", {"overdraw": lambda: made.append("it")})
    with serving(app, settings) as url:
        visitor = Visitor(url)
        assert visitor.post("/api/mistakes", {"mistake": "overdraw"}).status == 401
        visitor.sign_in()
        assert visitor.get("/api/mistakes").json == {"mistakes": ["overdraw"], "felt": ""}
        assert visitor.post("/api/mistakes", {"mistake": "juggle"}).status == 400
        assert visitor.post("/api/mistakes", {"mistake": "overdraw"}).status == 200
        assert visitor.post("/api/rulings", VOID).status == 503
    assert made == ["it"]
