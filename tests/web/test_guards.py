import pytest

from controller.board.app import board_app
from controller.settings.board import Board
from controller.web.guards import LARGEST_BODY
from controller.web.server import serving
from tests.rigs.visitor import Visitor


@pytest.fixture(scope="module")
def visitor(tmp_path_factory):
    """At a board whose table is not running."""
    folder = tmp_path_factory.mktemp("board")
    settings = Board(listen="127.0.0.1:0", hosts=["B07.casino.example"], supervisors=folder / "nobody.json")
    with serving(board_app(settings, folder / "table.sock", folder / "journal.db"), settings) as url:
        yield Visitor(url)


@pytest.mark.parametrize("host", ["localhost:8080", "127.0.0.1", "[::1]:8080", "b07.CASINO.example:8443"])
def test_its_own_names_are_served(visitor, host):
    assert visitor.get("/", host=host).status == 200


@pytest.mark.parametrize(
    "host", ["other.example", "127.0.0.1.other.example", "localhost.other.example:80", ""]
)
def test_any_other_name_is_refused(visitor, host):
    answer = visitor.get("/api/state", host=host)
    assert answer.status == 400
    assert "`hosts`" in answer.error


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_another_sites_page_is_refused(visitor, origin):
    assert visitor.post("/api/sign-in", {}, origin=origin).status == 403
    assert visitor.get("/api/events", origin=origin).status == 403
    assert visitor.get("/", origin=visitor.url).status == 200


@pytest.mark.parametrize(
    "path", ["/", "/console", "/static/live.js", "/api/state", "/api/rulings", "/nothing"]
)
def test_every_answer_has_the_security_policy(visitor, path):
    policy = visitor.get(path).headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/static/../app.py", "/static/%2e%2e/app.py", "/static/", "/api/mistakes"])
def test_nothing_else_is_served(visitor, path):
    assert visitor.get(path).status == 404


def test_a_form_is_not_taken_for_json(visitor):
    assert visitor.post("/api/sign-in", {"name": "a", "pin": "b"}, content_type="text/plain").status == 415


def test_a_large_body_is_refused_however_it_is_sent(visitor):
    assert visitor.post("/api/sign-in", b"", content_length=str(10**9)).status == 413
    assert (
        visitor.post("/api/sign-in", iter([b" " * LARGEST_BODY, b"{}"]), connection="keep-alive").status
        == 413
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "body: Invalid JSON"),
        (b"\xff\xfe", "body: Invalid JSON"),
        (b"[" * 10_000, "body: Invalid JSON"),
        (b'{"name": "\\ud800", "pin": "b"}', "body: Invalid JSON"),
        (b"[]", "body: Input should be an object"),
        (b'\xef\xbb\xbf{"name": "a"}', "pin: Field required"),
        (b'{"name": "a", "pin": 123456}', "pin: Input should be a valid string"),
    ],
    ids=range(7),
)
def test_a_bad_body_is_told_why(visitor, body, cause):
    answer = visitor.post("/api/sign-in", body)
    assert answer.status == 400
    assert answer.error.startswith(cause)


def test_there_is_no_default_credential(visitor):
    answer = visitor.sign_in("admin", "admin")
    assert answer.status == 401
    assert "shoectl supervisor add" in answer.error


def test_without_a_table_nothing_is_live(visitor):
    state, health = visitor.get("/api/state"), visitor.get("/healthz")
    assert (state.status, state.json["live"]) == (503, False)
    assert (health.status, health.json) == (503, {"ok": False, "fault": "daemon"})
