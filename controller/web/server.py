"""Serves an application with uvicorn, within limits that no client can stretch.

uvicorn has no setting for those limits, so this module accepts each connection itself and extends uvicorn's
protocol class. That class is not published, so pyproject.toml allows only the release that is tested.
"""

import asyncio
import logging
import signal
import socket
import ssl
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from controller.problem import Problem
from controller.settings.board import Site, split_address

MOST_CONNECTIONS = 400
MOST_FROM_ANOTHER_MACHINE = 32
THIS_MACHINE = ("127.0.0.1", "::1")
PATIENCE_SECONDS = 10.0
SEND_BUFFER = 32_768  # left to itself, the kernel keeps megabytes for a client that does not read


class _Connection(H11Protocol):
    """uvicorn alone waits for ever on a connection that goes quiet."""

    def __init__(self, host: str, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._host = host

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.client = (self._host, 0)
        self._patrol(stuck_before=False, cycle_before=None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_patrol.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        self.transport.abort()  # a stream would never finish by itself

    def _patrol(self, stuck_before: bool, cycle_before: object) -> None:
        """Drops a client that, at two looks in a row, has not finished its request or is not reading the answer."""
        cycle = self.cycle
        stuck = not cycle or cycle.more_body or cycle.response_complete or self.flow.write_paused
        if stuck and stuck_before and cycle is cycle_before:
            self.transport.abort()
        self._next_patrol: asyncio.TimerHandle = self.loop.call_later(
            PATIENCE_SECONDS, self._patrol, stuck, cycle
        )


class _Door:
    """One address that is served."""

    def __init__(self, config: uvicorn.Config, listener: socket.socket) -> None:
        self.config, self.listener = config, listener
        host, port = listener.getsockname()[:2]
        host = "127.0.0.1" if host in ("0.0.0.0", "::") else host
        self.url = f"{'https' if config.ssl else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"

    async def admit(self, server: uvicorn.Server) -> None:
        """Counts a connection from when it is accepted. With TLS, uvicorn hears of it only after its handshake."""
        clients: dict[socket.socket, str] = {}
        async with asyncio.TaskGroup() as handshakes:
            while True:
                try:
                    connection, address = await asyncio.get_running_loop().sock_accept(self.listener)
                except OSError:  # the client has left, or no descriptor is free
                    await asyncio.sleep(0.1)
                    continue
                clients = {each: host for each, host in clients.items() if each.fileno() >= 0}
                hosts, host = list(clients.values()), address[0].removeprefix("::ffff:")  # IPv4, on [::]
                may_have_many = host in self.config.forwarded_allow_ips  # this machine, or a proxy
                greedy = hosts.count(host) >= MOST_FROM_ANOTHER_MACHINE and not may_have_many
                if greedy or len(hosts) >= MOST_CONNECTIONS or server.should_exit:
                    connection.close()
                else:
                    clients[connection] = host
                    handshakes.create_task(self._hand_over(connection, host, server))
                await asyncio.sleep(0)  # a flood of new connections must not starve the open ones

    async def _hand_over(self, connection: socket.socket, host: str, server: uvicorn.Server) -> None:
        protocol = partial(
            _Connection, host, config=self.config, server_state=server.server_state, app_state={}
        )
        patience = PATIENCE_SECONDS if self.config.ssl else None
        with suppress(OSError):  # a handshake that failed, which has closed its connection
            await asyncio.get_running_loop().connect_accepted_socket(
                protocol,
                connection,
                ssl=self.config.ssl,
                ssl_handshake_timeout=patience,
                ssl_shutdown_timeout=patience,
            )


def _listen(address: str) -> socket.socket:
    host, port = split_address(address)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=MOST_CONNECTIONS, dualstack_ipv6=host == "::"
        )
    except (OSError, TypeError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise Problem(
            f"Cannot listen on {address}: {cause}. Free that port, or change that address in the config."
        ) from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setblocking(False)
    return listener


def _config(app: ASGIApp, site: Site) -> uvicorn.Config:
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="on",
        log_config=None,
        log_level=logging.ERROR,
        access_log=False,
        # A proxy says that its client used TLS. That counts only if its own line to us is safe too.
        forwarded_allow_ips=[*THIS_MACHINE, *(map(str, site.proxies) if site.tls_key else ())],
        server_header=False,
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
    return config


async def _run(server: uvicorn.Server, *doors: _Door) -> None:
    async with asyncio.TaskGroup() as tasks:
        admitting = [tasks.create_task(door.admit(server)) for door in doors]
        await server.serve(sockets=[])
        for each in admitting:
            each.cancel()


def serve(app: ASGIApp, sites: dict[str, Site]) -> None:
    """Says where each site is, under its name, and serves them until SIGTERM or SIGINT."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    doors = [_Door(_config(app, site), _listen(site.listen)) for site in sites.values()]
    server = uvicorn.Server(doors[0].config)
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, server.handle_exit)  # uvicorn raises the signal again once it has stopped
    for name, door in zip(sites, doors, strict=True):
        print(f"{name} is at {door.url}", file=sys.stderr)
    asyncio.run(_run(server, *doors))


@contextmanager
def serving(app: ASGIApp, site: Site, or_any_port: bool = False) -> Iterator[str]:
    """Serves on a thread of its own, and gives the URL. Port 0 takes any that is free."""
    config = _config(app, site)
    try:
        listener = _listen(site.listen)
    except Problem:
        if not or_any_port:
            raise
        listener = _listen("127.0.0.1:0")
    with listener:
        server, door = uvicorn.Server(config), _Door(config, listener)
        thread = threading.Thread(target=asyncio.run, args=[_run(server, door)], name="web", daemon=True)
        thread.start()
        try:
            yield door.url
        finally:
            server.should_exit = True
            thread.join()
