import socket
import ssl
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from controller.board.app import board_app
from controller.cli.main import build
from controller.problem import Problem
from controller.settings.load import load
from controller.web.server import serving
from tests.rigs.visitor import NAME, PIN, Visitor, enrol

EXAMPLES = Path(__file__).parents[3] / "config"


@pytest.fixture
def config(tmp_path):
    return tmp_path / "table.toml"


def run(command, config, *words):
    return CliRunner().invoke(build(command), [command, *words, "-c", str(config)], catch_exceptions=False)


def test_one_command_mends_a_plain_board_and_a_strict_client_trusts_it(config, tmp_path):
    config.write_text('# By the bar\n[board]\nlisten = "0.0.0.0:8080"\n\n[rules]\ndecks = 6  # not 8\n')
    enrol(tmp_path)
    assert "https://b07.example:8443" in run("tls", config, "board", "B07.example", "10.0.0.7").stderr
    assert run("check", config).exit_code == 0
    assert "# By the bar" in config.read_text() and "decks = 6  # not 8" in config.read_text()
    board = load(config).board
    assert (board.listen, board.scoreboard_listen) == ("0.0.0.0:8443", "0.0.0.0:8080")
    assert [(key.name, key.stat().st_mode & 0o777) for key in tmp_path.glob("*.key")] == [
        ("board.key", 0o640)
    ]

    strict = ssl.create_default_context(cafile=tmp_path / "board-ca.crt")
    strict.verify_flags |= ssl.VERIFY_X509_STRICT  # as it is from Python 3.13 on
    board = board.model_copy(update={"listen": "127.0.0.1:0"})
    with serving(board_app(board, tmp_path / "sock", tmp_path / "db"), board) as url:
        tablet = Visitor(url, tls=strict)
        assert tablet.post("/api/sign-in", {"name": NAME, "pin": PIN}, host="b07.example:8443").status == 200
        assert tablet.get("/ca.crt").body == (tmp_path / "board-ca.crt").read_bytes()
        for name in ("b07.example", "10.0.0.7"):
            with socket.create_connection(("127.0.0.1", tablet.port)) as connection:
                strict.wrap_socket(connection, server_hostname=name).close()


@pytest.mark.parametrize(
    ("server", "text"),
    [
        ("board", (EXAMPLES / "standard.toml").read_text()),
        ("pit", (EXAMPLES / "pit.toml").read_text()),
        ("board", '\ufeff[board]\r\nhosts = [\r\n  "a.example",\r\n]\r\nlanguages = ["it"]'),
        ("board", "[BOARD]\nLISTEN = 'localhost:80'"),
    ],
    ids=["standard", "pit", "from Notepad", "capitals"],
)
def test_it_changes_only_its_own_keys(config, server, text):
    config.write_text(text, encoding="utf-8")
    before = load(config)
    assert run("tls", config, server).exit_code == 0
    after = load(config)
    old, new = getattr(before, server), getattr(after, server)
    assert after.model_copy(update={server: old}) == before
    assert new.listen.startswith("0.0.0.0:844") and set(old.hosts) < set(new.hosts)
    own = {"listen", "scoreboard_listen", "hosts", "tls_certificate", "tls_key"}
    assert new.model_dump(exclude=own) == old.model_dump(exclude=own)


@pytest.mark.parametrize("text", ['board = { languages = ["it"] }', 'board.languages = ["it"]'])
def test_a_config_that_it_cannot_change_safely_is_left_and_the_keys_are_printed(config, text):
    config.write_text(text)
    done = run("tls", config, "board")
    assert (done.exit_code, config.read_text()) == (1, text)
    assert tomllib.loads(done.stderr.split("\n\n")[1])["tls_key"] == "board.key"


def test_a_certificate_is_replaced_only_when_asked(config, tmp_path):
    config.write_text("[table]")
    run("tls", config, "board", "b07.example")
    first, text = (tmp_path / "board.key").read_bytes(), config.read_text()
    with pytest.raises(Problem, match="--renew"):
        run("tls", config, "board")
    assert (tmp_path / "board.key").read_bytes() == first
    run("tls", config, "board", "--renew")
    assert ((tmp_path / "board.key").read_bytes() != first, config.read_text()) == (True, text)


@pytest.mark.parametrize("name", ["https://b07.example", "a,DNS:bank.example", "b07:8443", ""])
def test_what_is_no_name_is_refused_and_nothing_is_written(config, tmp_path, name):
    config.write_text("[table]")
    with pytest.raises(Problem, match="is not a host name"):
        run("tls", config, "board", name)
    assert list(tmp_path.iterdir()) == [config]
