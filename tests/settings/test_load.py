from fractions import Fraction

import pytest

from controller.game.rules import Rules
from controller.problem import Problem
from controller.settings.load import load

CLEAN = '# Table by the café\n[table]\nid = "B07"\n\n[rules]\ndecks = 8\n\n[reader]\nprotocol = "text"\n'


@pytest.fixture
def config(tmp_path):
    def saved(content):
        path = tmp_path / "table.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(path)

    return saved


def test_the_defaults_are_the_standard_game(config):
    assert config("[table]").game_rules() == Rules()


def test_paths_start_at_the_config_file_even_when_left_out(config, tmp_path):
    loaded = config('[reader]\nport = "port"\n[control]\nsocket = "run/t.sock"')
    assert loaded.journal.path == tmp_path / "journal.db"
    assert loaded.control.socket == tmp_path / "run/t.sock"
    assert loaded.reader.port == str(tmp_path / "port")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.upper().encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace(" = ", "\xa0= ").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(config, saved):
    assert config(saved) == config(CLEAN)


def test_commission_is_exact(config):
    assert config("payouts.commission_percent = 2.7").game_rules().pays.commission == Fraction(27, 1000)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("[rules]\ndeks = 6", "Did you mean rules.decks?"),
        ("decks = 6", "Did you mean rules.decks?"),
        ("[raeder]", "Did you mean reader?"),
        ("[rules]\ndecks = 9", "rules.decks cannot be 9. It should be less than or equal to 8."),
        ("[rules]\ndecks = true", "rules.decks is true. Give a number."),
        ("rules = 6", "rules is a section"),
        ("[rules]\nburn = 'some'", "rules.burn is not a way to burn"),
        ("[coup]\nclose = 'dealer'", "'reader', 'button' or 'timer'"),
        ("[coup]\nquiet_seconds = nan", "coup.quiet_seconds cannot be nan"),
        ("[rules.tableau.banker_draws_against]\n0 = []\n1 = []", "has no row for Banker's total 2"),
        ("[rules.tableau]\nplayer_draws = [8]", "rules.tableau.player_draws cannot be 8"),
        ("[lamps]\nplayer = 4\nbanker = 4", "lamps.banker uses GPIO4"),
        ("[lamps]\ntie = 40", "lamps.tie uses GPIO40, which the header lacks"),
        ("[table]\nid = 'a/#'", "table.id cannot be"),
        ("[table]\ntime_zone = '../x'", "table.time_zone names no known zone"),
        ("[table]\nid = “B07”", "curly quotes"),
        ("[table]\nid = B07", "line 2"),
        ("[table]\nid = 'A'\nID = 'B'", "table.id is given twice"),
        ("[table]\nname = 'café'".encode("cp1252"), "line 2 is not UTF-8. Save the file as UTF-8"),
        ("[reader]\nport = 'tcp://x'", "Use socket://"),
        ("[reader.codes]\n01 = 'ZZ'", "maps '01' to 'ZZ'"),
        ("[limits]\nminimum = 9\nmaximum = 8", "minimum above its maximum"),
        ("[payouts]\nvariant = 'ez'\ncommission_percent = 5", "takes none"),
        pytest.param("#" * 300_000, "256 KB at most", id="huge"),
        pytest.param("a = " + "[" * 100_000, "not valid TOML", id="deep"),
        pytest.param(
            "rules.decks = 0x" + "f" * 100_000, "'rules.decks' has a number that is too large", id="hex"
        ),
        pytest.param("[table" + ".a" * 5000 + "]", "line 1 has a key with too many dots", id="deep table"),
        pytest.param("\na" + ".a" * 100_000 + " = 1", "line 2 has a key with too many dots", id="dotted key"),
        pytest.param("a" + """ . "\\"".'b'""" * 2000 + " = 1", "too many dots", id="quoted parts"),
        pytest.param("a=" + ("{a" + ".a" * 50 + "=") * 99 + "1" + "}" * 99, "16 deep", id="inline tables"),
        ("", "has no settings"),
        ("# only a comment\n\n", "has no settings"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_fix(config, content, says):
    with pytest.raises(Problem) as problem:
        config(content)
    assert "table.toml: " in str(problem.value)
    assert says in str(problem.value)
