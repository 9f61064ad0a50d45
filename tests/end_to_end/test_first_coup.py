"""`python -m tests.trials.first_coup` does this with every reader."""

import pytest

from tests.trials.first_coup import first_coup


@pytest.mark.parametrize("reader", ["bee-tek-burn-mode", "keyboard"])
def test_doctor_paste_learn_and_a_dealt_coup(tmp_path, reader):
    view, _ = first_coup(reader, tmp_path)
    assert (view["winner"], view["misdeal"]) == ("player", None)
