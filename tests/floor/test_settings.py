import subprocess
import sys

import pytest

from controller.problem import Problem
from controller.settings.floor import Floor
from tests.rigs.processes import shoectl


@pytest.mark.parametrize(
    ("url", "address", "tls"),
    [
        ("mqtt://10.0.0.5", ("10.0.0.5", 1883), False),
        (" MQTTS://Broker.example/ ", ("broker.example", 8883), True),
        ("mqtt://[::1]:99", ("::1", 99), False),
    ],
)
def test_a_brokers_address(url, address, tls):
    assert (Floor(broker=url).address, Floor(broker=url).tls) == (address, tls)


@pytest.mark.parametrize(
    "url", ["", "host:1883", "http://host:80", "mqtt://a:0", "mqtt://a..b", "mqtt://me:pw@host"]
)
def test_what_is_no_brokers_address(url):
    with pytest.raises(ValueError, match=r"Write it like|floor\.credentials"):
        Floor(broker=url)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_credentials_as_people_save_them(tmp_path, encoding):
    path = tmp_path / "credentials"
    path.write_bytes("# the broker\r\n\r\n B07 : pä:ss word \r\n".encode(encoding))
    assert Floor(credentials=path).read_credentials() == ("B07", "pä:ss word")


@pytest.mark.parametrize(
    "data", [b"", b"secret", b"a:secret\nb:secret", b"a:secret\xe4", b"a:" + b"secret" * 1000]
)
def test_bad_credentials_are_refused_without_being_shown(tmp_path, data):
    (tmp_path / "credentials").write_bytes(data)
    with pytest.raises(Problem, match=r"NAME:PASSWORD|as UTF-8|4 KB at most") as refusal:
        Floor(credentials=tmp_path / "credentials").read_credentials()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("command", ["uplink", "pit", "demo --tables 2", "uplink --help", "pit --help"])
def test_without_the_extra_the_commands_say_how_to_get_it(tmp_path, command):
    without = "import sys; sys.modules['paho'] = None; from controller.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", without, *command.split()], capture_output=True, text=True, cwd=tmp_path
    )
    helped = "--help" in command
    assert (done.returncode, "`floor` extra" in done.stderr) == (0 if helped else 2, not helped)


def test_without_mosquitto_the_demo_says_how_to_get_it(monkeypatch, tmp_path):
    from controller.floor.mosquitto import Mosquitto

    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    with pytest.raises(Problem, match="apt install mosquitto"):
        Mosquitto(tmp_path).start()


def test_the_demo_has_a_limit():
    done = shoectl("demo", "--tables", 500)
    assert (done.returncode, "up to 40 tables" in done.stderr) == (2, True)
