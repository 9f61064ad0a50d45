"""An HTTP client that keeps its cookie, and sends exactly the headers that it is given."""

import asyncio
import hashlib
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import urlsplit

from controller.web.supervisors import Dealers, Supervisors

NAME, PIN = "S-104", "493817"
DEALER, DEALER_PIN = "D-17", "205561"

_SCRYPT = cache(hashlib.scrypt)


def hashing_once():
    """Hashing a PIN is slow on purpose. Within this, the same PIN and salt are hashed only once."""
    return patch("hashlib.scrypt", _SCRYPT)


@cache
def _rosters():
    with TemporaryDirectory() as folder, hashing_once():
        Supervisors(path := Path(folder, "supervisors.json")).add(NAME, PIN)
        Dealers.beside(path).add(DEALER, DEALER_PIN)
        return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def enrol(folder):
    """Writes the files of one supervisor and one dealer, and gives the supervisor's."""
    for file, data in _rosters().items():
        (folder / file).write_bytes(data)
    return folder / "supervisors.json"


class Answer(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def error(self):
        return self.json["error"]


class Visitor:
    def __init__(self, url, tls=None, address="127.0.0.1"):
        self.url = url
        self.port = urlsplit(url).port
        self.cookie = ""
        self._options = {"timeout": 30, "source_address": (address, 0)} | ({"context": tls} if tls else {})
        self._kind = HTTPSConnection if tls else HTTPConnection

    def open(self, method, path, body=None, **headers):
        connection = self._kind("127.0.0.1", self.port, **self._options)
        headers = {
            "content_type": "application/json",
            "cookie": self.cookie,
            "connection": "close",
            **headers,
        }
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, data, {name.replace("_", "-"): v for name, v in headers.items()})
        return connection.getresponse()

    def send(self, method, path, body=None, **headers):
        with self.open(method, path, body, **headers) as response:
            self.cookie = response.headers.get("set-cookie", self.cookie).partition(";")[0]
            return Answer(response.status, response.headers, response.read())

    def get(self, path, **headers):
        return self.send("GET", path, **headers)

    def post(self, path, body, **headers):
        return self.send("POST", path, body, **headers)

    def sign_in(self, name=NAME, pin=PIN):
        return self.post("/api/sign-in", {"name": name, "pin": pin})


def next_event(stream):
    """The next state, "beat", or None once the stream has ended."""
    lines = []
    while line := stream.readline().strip():
        lines.append(line)
    if not lines:
        return None
    return "beat" if lines[0] == b"event: beat" else json.loads(lines[0].removeprefix(b"data: "))


def run_apart(coroutine):
    """On another thread, because Playwright keeps an event loop running on this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def self_signed(folder):
    """A house's own certificate for 127.0.0.1, as the keys of a config."""
    certificate, key = folder / "house.crt", folder / "house.key"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=B07"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*make.split(), *names, "-keyout", key, "-out", certificate], check=True)
    return {"tls_certificate": certificate, "tls_key": key}
