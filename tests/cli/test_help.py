import re

from typer.main import get_command
from typer.testing import CliRunner

from controller.cli.main import build
from tests.rigs.in_process import call


def every_command(command, words=()):
    yield words
    for name, each in getattr(command, "commands", {}).items():
        yield from every_command(each, (*words, name))


def test_no_help_names_a_type():
    app = build()
    for words in every_command(get_command(app)):
        shown = CliRunner().invoke(app, [*words, "--help"]).stdout
        assert "--help" in shown, words
        assert not re.findall(r"<[a-z].*>|\b(?:int|float|str|bool|INTEGER|FLOAT)\b|\{|\[\[", shown), words


def test_help_names_each_value_and_gives_its_choices():
    for command, words in (
        ("rule", "[OPTIONS] ACTION SHOE COUP [PLACE] [CARD]\n"),
        ("stake", "[OPTIONS] BOX:WAGER:STAKE...\n"),
        ("deal", "[OPTIONS] [WORD]...\n"),
        ("press", "BUTTON player|banker|tie|"),
        ("simulate", "--coups N "),
        ("simulate", "--pace NUMBER "),
        ("export", "--format jsonl|csv "),
    ):
        assert words in call(command, "--help").stdout
