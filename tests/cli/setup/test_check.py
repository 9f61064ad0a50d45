from pathlib import Path

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.game.inputs import CardRead
from controller.game.rules import Rules
from controller.game.values import replace
from controller.problem import Problem
from controller.settings.load import load
from controller.technician.service import outside_sandbox
from drivers.readers.codec import codec_for

EXAMPLES = Path(__file__).parents[3] / "config"


def check(path):
    return CliRunner().invoke(build("check"), ["check", "--config", str(path)], catch_exceptions=False)


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_each_example_is_valid_and_can_be_installed_as_it_is(example):
    result = check(example)
    assert (result.exit_code, result.stdout[:20]) == (0, "The config is valid:")
    assert result.stderr.count("Warning") == (example.stem == "italian-tableau")
    if example.stem != "pit":  # the pit's machine runs no table
        assert list(outside_sandbox(load(example))) == []


def test_the_standard_example_has_the_default_rules_and_the_italian_differs_in_two_rows():
    assert load(EXAMPLES / "standard.toml").game_rules() == Rules()
    standard = Rules().tableau
    rows = list(standard.banker_draws_against)
    rows[3], rows[6] = tuple(range(10)), ()
    italian = load(EXAMPLES / "italian-tableau.toml").game_rules().tableau
    assert italian == replace(standard, banker_draws_against=tuple(rows))


def test_the_barcode_example_reads_a_whole_deck():
    reader = load(EXAMPLES / "barcode-reader.toml").reader
    assert len(set(reader.codes.values()) - {"?"}) == 52
    heard = codec_for(reader).feed(b"\x02213\x03\x02NOREAD\x03")
    assert [reading for reading, _ in heard] == [CardRead("KH"), CardRead(None)]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("payouts.tie = 10", "the tie wager favours the player, by 4.58%"),
        ("payouts.commission_percent = 0", "the banker wager favours the player, by 1.24%"),
        ("rules.tableau.player_draws = [0, 1, 2, 3, 4]", "not the standard tableau"),
        ("coup.close = 'button'\nbuttons.result = 'none'", "no coup can close"),
    ],
)
def test_what_is_seldom_meant_gets_a_warning(tmp_path, text, warning):
    (tmp_path / "table.toml").write_text(text)
    result = check(tmp_path / "table.toml")
    assert (result.exit_code, warning in result.stderr) == (0, True)
    assert [path.name for path in tmp_path.iterdir()] == ["table.toml"]


def test_an_unknown_protocol_is_refused(tmp_path):
    (tmp_path / "table.toml").write_text("reader.protocol = 'angel'")
    with pytest.raises(Problem, match=r"reader\.protocol.*angel-eye, .*text"):
        check(tmp_path / "table.toml")


def test_with_no_config_it_says_that_it_checked_only_the_defaults(tmp_path, monkeypatch):
    for module in ("setup.check", "shared.options"):
        monkeypatch.setattr(f"controller.cli.{module}.INSTALLED_CONFIG", tmp_path / "table.toml")
    result = CliRunner().invoke(build("check"), ["check"], env={"SHOECTL_CONFIG": None})
    assert (result.exit_code, "only the defaults" in result.stderr) == (0, True)


@pytest.mark.parametrize("size", ["20×4", "20 X 4"])
def test_the_panel_may_be_typed_as_the_parts_list_and_the_label_have_it(tmp_path, size):
    text = f'lcd.size = "{size}"\nlcd.address = "0x3F"\nlamps.active_low = "True"'
    (tmp_path / "table.toml").write_text(text, encoding="utf-8")
    config = load(tmp_path / "table.toml")
    assert (config.lcd.size, config.lcd.address, len(config.lamps.active_low)) == ("20x4", 0x3F, 7)


def test_a_table_needs_no_reader_but_one_with_a_codes_file_needs_the_file(tmp_path):
    config = tmp_path / "table.toml"
    config.write_text('reader.protocol = "hand"')
    assert check(config).stdout.endswith("no reader: cards are entered by hand.\n")
    config.write_text('[reader]\nprotocol = "text"\ncodes_file = "cards.csv"')
    with pytest.raises(Problem, match="Make it with `shoectl learn`"):
        check(config)
