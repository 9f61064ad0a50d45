import shlex

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.problem import Problem


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("void 3 14 7H", "void takes no '7H'"),
        ("key-in 3 14 9S KD 2H 3C", 'Give the hands as --player "9S KD"'),
        ("accept 3 14 --player '9S KD'", "are for key-in"),
        ("correct 3 14 P4 7H", "places are P1 to P3"),
        ("burn 3 14 P1 7H", "burn takes one card"),
        ("void 3 14", "No table is running"),
    ],
)
def test_a_slip_is_refused_with_the_fix(tmp_path, words, says):
    (tmp_path / "table.toml").write_text("[table]")
    arguments = ["rule", *shlex.split(words), "-b", "S-104", "-r", "test", "-c", str(tmp_path / "table.toml")]
    with pytest.raises(Problem, match=says):
        CliRunner().invoke(build("rule"), arguments, catch_exceptions=False)
