"""Serves an application with uvicorn, within limits that no client can stretch."""

import asyncio
import logging
import signal
import socket
import ssl
import sys
import threading
from asyncio.sslproto import SSLProtocol
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from controller.problem import Problem
from controller.settings.board import Site, split_address

MOST_CONNECTIONS = 400
MOST_FROM_ANOTHER_MACHINE = 32
PATIENCE_SECONDS = 10.0
SEND_BUFFER = 32_768  # left to itself, the kernel keeps megabytes for a client that does not read
TLS_BUFFER = 16_384  # one record; left to itself, asyncio takes 256 KB for each connection as it is accepted


class _Listener(socket.socket):
    """Counts connections as it accepts them. With TLS, uvicorn hears of one only after its handshake."""

    def __init__(self, bound: socket.socket) -> None:
        super().__init__(fileno=bound.detach())
        self._clients: dict[socket.socket, str] = {}

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        self._clients = {each: host for each, host in self._clients.items() if each.fileno() >= 0}
        hosts, host = list(self._clients.values()), address[0]
        greedy = hosts.count(host) >= MOST_FROM_ANOTHER_MACHINE and not ip_address(host).is_loopback
        if greedy or len(hosts) >= MOST_CONNECTIONS:
            connection.close()
            raise ConnectionAbortedError  # which asyncio takes for a client that has left
        self._clients[connection] = host
        return connection, address


class _Loop(asyncio.SelectorEventLoop):
    """uvicorn has no setting for how long a client may take to begin or end TLS."""

    async def create_server(self, *arguments: Any, **options: Any) -> asyncio.Server:
        if options.get("ssl"):
            SSLProtocol.max_size = TLS_BUFFER
            options |= {"ssl_handshake_timeout": PATIENCE_SECONDS, "ssl_shutdown_timeout": PATIENCE_SECONDS}
        return await super().create_server(*arguments, **options)


class _Connection(H11Protocol):
    """uvicorn alone waits for ever on a connection that goes quiet."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._patrol(stuck_before=False, cycle_before=None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_patrol.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        self.transport.abort()  # a stream would never finish by itself

    def _patrol(self, stuck_before: bool, cycle_before: object) -> None:
        """Drops a client that, twice running, has not finished its request or is not reading the answer."""
        cycle = self.cycle
        stuck = not cycle or cycle.more_body or cycle.response_complete or self.flow.write_paused
        if stuck and stuck_before and cycle is cycle_before:
            self.transport.abort()
        self._next_patrol: asyncio.TimerHandle = self.loop.call_later(
            PATIENCE_SECONDS, self._patrol, stuck, cycle
        )


def _listen(site: Site) -> socket.socket:
    host, port = split_address(site.listen)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise Problem(
            f"Cannot listen on {site.listen}: {cause}. Free that port, or change `listen` in the config."
        ) from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return _Listener(listener)


def _server(app: ASGIApp, site: Site) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=_Connection,
        ws="none",
        lifespan="on",
        log_config=None,
        log_level=logging.ERROR,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=MOST_CONNECTIONS,
        timeout_graceful_shutdown=2,
        ssl_certfile=site.tls_certificate,
        ssl_keyfile=site.tls_key,
        ssl_keyfile_password="none",  # or OpenSSL would ask for one on the terminal
    )
    try:
        config.load()
    except OSError as error:
        cause = "they are not a matching pair" if isinstance(error, ssl.SSLError) else error.strerror
        raise Problem(
            f"Cannot use {site.tls_certificate} and {site.tls_key} for TLS: {cause}. "
            "Give a PEM certificate and its key, with no passphrase, that this user can read."
        ) from None
    return uvicorn.Server(config)


def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    with asyncio.Runner(loop_factory=_Loop) as runner:
        runner.run(server.serve([listener]))


def _url(site: Site, listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"{'https' if site.tls_key else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"


def serve(app: ASGIApp, site: Site, what: str) -> None:
    """Says where `what` is, and serves it until SIGTERM or SIGINT."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    server = _server(app, site)
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, server.handle_exit)  # uvicorn raises the signal again once it has stopped
    with _listen(site) as listener:
        print(f"{what} is at {_url(site, listener)}", file=sys.stderr)
        if not site.tls_key and not ip_address(listener.getsockname()[0]).is_loopback:
            print(
                "PINs will cross the network in the clear. Set tls_certificate and tls_key.", file=sys.stderr
            )
        _run(server, listener)


@contextmanager
def serving(app: ASGIApp, site: Site, or_any_port: bool = False) -> Iterator[str]:
    """Serves on a thread of its own, and gives the URL. Port 0 takes any that is free."""
    server = _server(app, site)
    try:
        listener = _listen(site)
    except Problem:
        if not or_any_port:
            raise
        listener = _listen(site.model_copy(update={"listen": "127.0.0.1:0"}))
    with listener:
        url = _url(site, listener)
        thread = threading.Thread(target=_run, args=(server, listener), name="web", daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
