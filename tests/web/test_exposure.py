"""No PIN and no token crosses a network without TLS."""

import os
import re
import shutil
import ssl
from contextlib import contextmanager
from pathlib import Path

import pytest

from controller.board.app import board_app
from controller.settings.board import Board
from controller.web.server import serving
from tests.rigs.feed import TOKEN, free_port
from tests.rigs.processes import SHOECTL, Process, shoectl, until
from tests.rigs.visitor import DEALER, NAME, PIN, Visitor, enrol, hashing_once, next_event, self_signed

TABLET = {"x_forwarded_for": "10.0.0.9"}  # as a proxy on this machine tells of its client


def write(folder, text):
    (folder / "table.toml").write_text(text)
    return folder / "table.toml"


@contextmanager
def board(folder, **keys):
    settings = Board(listen="127.0.0.1:0", supervisors=enrol(folder), hosts=["b07.example"], **keys)
    app = board_app(settings, folder / "table.sock", folder / "journal.db")
    with hashing_once(), serving(app, settings) as url:
        yield url


@pytest.fixture
def pem(tmp_path):
    return self_signed(tmp_path)


def trusting(pem):
    return ssl.create_default_context(cafile=pem["tls_certificate"])


@pytest.mark.parametrize(
    ("command", "secret"),
    [("check", "supervisor"), ("check", "dealer"), ("check", "token"), ("board", "supervisor")],
)
def test_a_plain_board_on_the_network_is_refused_if_it_has_a_secret(tmp_path, command, secret):
    enrol(tmp_path)
    for role in {"supervisor", "dealer"} - {secret}:
        (tmp_path / f"{role}s.json").unlink()
    config = write(tmp_path, '[board]\nlisten = "0.0.0.0:0"\n' + 'feed_tokens = "t"' * (secret == "token"))
    done = shoectl(command, "--config", config, timeout=20)
    assert (done.returncode, "shoectl tls board" in done.stderr) == (2, True)


@pytest.mark.parametrize("command", ["check", "pit"])
def test_a_plain_pit_on_the_network_is_refused(tmp_path, command):
    config = write(tmp_path, f'pit.listen = "[::]:0"\nfloor.broker = "mqtt://127.0.0.1:{free_port()}"')
    done = shoectl(command, "--config", config, timeout=20)
    assert (done.returncode, "shoectl tls pit" in done.stderr) == (2, True)


def test_a_scoreboard_alone_may_be_plain_and_whoever_adds_a_pin_is_told(tmp_path):
    config = write(tmp_path, 'board.listen = "0.0.0.0:0"')
    assert shoectl("check", "--config", config).returncode == 0
    assert "shoectl tls board" in shoectl("dealer", "add", DEALER, "--config", config, input=PIN).stderr


def test_another_machine_gets_only_the_scoreboard_from_the_plain_address(tmp_path, pem):
    enrol(tmp_path)
    (tmp_path / "tokens").write_text(TOKEN)
    keys = 'listen = "127.0.0.1:0"\nscoreboard_listen = "127.0.0.1:0"\nfeed_tokens = "tokens"\n'
    config = write(tmp_path, f'[board]\n{keys}tls_certificate = "house.crt"\ntls_key = "house.key"')
    with Process(tmp_path / "log", *SHOECTL, "board", "--config", config) as running:
        secure, plain = running.wait_for(r"(https:\S+)\n.* (http:\S+)\n").groups()
        tablet, tv = Visitor(secure, tls=trusting(pem)), Visitor(plain)
        assert tablet.post("/api/sign-in", {"name": NAME, "pin": PIN}, **TABLET).status == 200
        assert tv.get("/", **TABLET).status == 200
        with tv.open("GET", "/api/events", **TABLET) as stream:
            assert next_event(stream)["live"] is False
        refused = [
            tv.post("/api/sign-in", {"name": NAME, "pin": PIN}, **TABLET),
            tv.post("/api/pad/sign-in", {"name": NAME, "pin": PIN}, **TABLET),
            tv.get("/api/staff/state", cookie=tablet.cookie, **TABLET),
            tv.get("/api/feed", authorization=f"Bearer {TOKEN}", **TABLET),
        ]
        assert {(answer.status, "no TLS" in answer.error) for answer in refused} == {(403, True)}
        assert running.stop() == 0


@pytest.mark.parametrize("tls", [False, True])
def test_a_proxy_on_another_machine_is_believed_only_over_tls(tmp_path, pem, caplog, tls):
    with board(tmp_path, proxies=["127.0.0.2"], **(pem if tls else {})) as url:
        for address in ("127.0.0.2", "127.0.0.3"):
            proxy = Visitor(url, tls=trusting(pem) if tls else None, address=address)
            assert proxy.post("/api/sign-in", {"name": NAME, "pin": "wrong"}, **TABLET).status == 401
    assert re.findall(r"PIN from (\S+)", caplog.text) == ["10.0.0.9" if tls else "127.0.0.2", "127.0.0.3"]


def test_the_manuals_nginx_signs_in_and_passes_events_at_once(tmp_path, pem):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    manual = (Path(__file__).parents[2] / "docs/board.md").read_text()
    location, port = re.search(r"```nginx\n(.*?)```", manual, re.S)[1], free_port()
    folders = "".join(
        f"{kind}_temp_path .; " for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    with board(tmp_path) as url:
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
            f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port} ssl;\n"
            "ssl_certificate house.crt; ssl_certificate_key house.key;\n"
            f"{location.replace('http://127.0.0.1:8080', url)} }} }}"
        )
        with Process(tmp_path / "log", nginx, "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"):
            until((tmp_path / "nginx.pid").exists)
            tablet = Visitor(f"https://127.0.0.1:{port}", tls=trusting(pem))
            page = {"host": f"b07.example:{port}", "origin": f"https://b07.example:{port}"}
            answer = tablet.post("/api/sign-in", {"name": NAME, "pin": PIN}, **page)
            assert (answer.status, "Secure" in answer.headers.get("set-cookie", "")) == (200, True)
            with tablet.open("GET", "/api/staff/events", **page) as stream:
                assert next_event(stream)["live"] is False
            assert tablet.post("/api/duty", {}, **page | {"origin": "https://other.example"}).status == 403
