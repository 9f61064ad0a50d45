import re
import socket
import ssl
import threading
import tomllib
from contextlib import ExitStack, suppress
from importlib.metadata import version
from pathlib import Path

import pytest
from starlette.responses import StreamingResponse
from starlette.routing import Route

from controller.problem import Problem
from controller.settings.board import Site
from controller.web import server
from controller.web.guards import guarded
from controller.web.server import serving
from controller.web.signin import SignIns
from controller.web.supervisors import Supervisors
from tests.rigs.processes import until
from tests.rigs.visitor import NAME, Visitor, enrol, hashing_once, self_signed

ANYWHERE = Site(listen="127.0.0.1:0")


@pytest.fixture
def app(tmp_path):
    return guarded(SignIns(Supervisors(tmp_path / "supervisors.json"), 60).routes, ())


def connect(url):
    return socket.create_connection(("127.0.0.1", Visitor(url).port), timeout=30)


def dropped(connection):
    with suppress(ConnectionResetError):
        return connection.recv(1) == b""
    return True


def test_it_listens_on_loopback_unless_told_otherwise():
    assert Site().listen == "127.0.0.1:8080"


@pytest.mark.parametrize("listen", ["8080", "localhost", "http://127.0.0.1:80", "127.0.0.1:65536", "::1:80"])
def test_a_bad_address_is_told_its_form(listen):
    with pytest.raises(ValueError, match="Write it like"):
        Site(listen=listen)


def test_a_port_in_use_is_a_clear_problem(app):
    with serving(app, ANYWHERE) as url, pytest.raises(Problem, match=r"already in use\. Free that port"):
        serving(app, Site(listen=url.removeprefix("http://"))).__enter__()


@pytest.fixture
def secure(tmp_path):
    return Site(listen="127.0.0.1:0", **self_signed(tmp_path))


def trusting(site):
    return ssl.create_default_context(cafile=site.tls_certificate)


@pytest.mark.parametrize("tls", [False, True])
@pytest.mark.parametrize("limit", ["MOST_CONNECTIONS", "MOST_FROM_ANOTHER_MACHINE"])
def test_connections_past_a_limit_are_dropped_before_they_say_a_word(app, secure, monkeypatch, limit, tls):
    monkeypatch.setattr(server, limit, 3)
    monkeypatch.setattr(server, "THIS_MACHINE", ())
    monkeypatch.setattr(server, "PATIENCE_SECONDS", 100)
    with serving(app, secure if tls else ANYWHERE) as url, ExitStack() as stack:
        *_, third, fourth = [stack.enter_context(connect(url)) for _ in range(4)]
        assert dropped(fourth)
        if tls:
            third = stack.enter_context(trusting(secure).wrap_socket(third, server_hostname="127.0.0.1"))
        third.sendall(b"GET /api/sign-in HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert third.recv(12) == b"HTTP/1.1 200"


def test_a_handshake_that_never_comes_gives_up_its_place(app, secure, monkeypatch):
    def answer():
        with suppress(OSError):
            return Visitor(url, tls=trusting(secure)).get("/api/sign-in")

    monkeypatch.setattr(server, "MOST_CONNECTIONS", 1)
    monkeypatch.setattr(server, "PATIENCE_SECONDS", 0.3)
    with serving(app, secure) as url, connect(url) as idle:
        assert dropped(idle)
        assert until(answer).status == 200


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"GET / HTTP/1.1\r\nHost: loc",
        b"POST /api/sign-in HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        b"Content-Length: 9\r\n\r\n{",
    ],
    ids=["nothing", "half a head", "half a body"],
)
def test_a_request_that_never_ends_is_dropped(app, monkeypatch, sent):
    monkeypatch.setattr(server, "PATIENCE_SECONDS", 0.2)
    with serving(app, ANYWHERE) as url, connect(url) as connection:
        connection.sendall(sent)
        assert dropped(connection)


def test_a_client_that_never_reads_is_dropped_after_little_is_written(monkeypatch):
    monkeypatch.setattr(server, "PATIENCE_SECONDS", 0.5)
    written, ended = [], threading.Event()

    async def endless(request):
        async def chunks():
            while not await request.is_disconnected():
                written.append(10_000)
                yield b"x" * 10_000

        return StreamingResponse(chunks())

    async def watched(scope, receive, send):
        await guarded([Route("/", endless)], ())(scope, receive, send)
        ended.set()

    with serving(watched, ANYWHERE) as url, connect(url) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert ended.wait(30)
    assert 0 < sum(written) < 500_000


def test_with_tls_the_cookie_is_secure(app, secure, tmp_path):
    enrol(tmp_path)
    with hashing_once(), serving(app, secure) as url:
        visitor = Visitor(url, tls=trusting(secure))
        assert url.startswith("https://")
        assert "Secure" in visitor.sign_in().headers["set-cookie"]
        assert visitor.get("/api/sign-in", origin=url).json == {"name": NAME}


@pytest.mark.parametrize(("text", "cause"), [(None, "No such file"), ("no PEM", "not a matching pair")])
def test_bad_tls_files_are_a_clear_problem(app, tmp_path, text, cause):
    pem = tmp_path / "board.pem"
    if text:
        pem.write_text(text)
    with pytest.raises(Problem, match=cause):
        serving(app, Site(listen="127.0.0.1:0", tls_certificate=pem, tls_key=pem)).__enter__()


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_every_ipv6_address_means_every_ipv4_address_too(app):
    with serving(app, Site(listen="[::]:0")) as url:
        assert Visitor(url).get("/api/sign-in").status == 200  # from 127.0.0.1, which is still loopback
        socket.create_connection(("::1", Visitor(url).port)).close()


def test_only_the_tested_uvicorn_is_allowed_and_no_inner_module_of_asyncio_is_used():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert f"uvicorn~={version('uvicorn').rpartition('.')[0]}.0" in project["dependencies"]
    assert not re.search(r"(from|import) asyncio\.", Path(server.__file__).read_text())
