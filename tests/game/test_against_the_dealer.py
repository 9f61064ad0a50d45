"""A short seeded slice of tests/trials/soak.py."""

import pytest

from drivers.simulated.dealer import Dealer
from tests.trials.soak import FAILURES, READERS, soak


@pytest.mark.parametrize("reader", READERS)
def test_every_fault_is_found_once_and_no_wrong_winner_is_lit(reader):
    counts = soak(reader, seed=1, coups=1200, rate=0.5, rare=0.3)
    assert {name: counts[name] for name in FAILURES if counts[name]} == {}
    protocol, labels = READERS[reader]
    assert [kind for kind in Dealer(protocol, labels=labels).can_make if not counts[kind]] == []


@pytest.mark.parametrize("reader", READERS)
def test_clean_coups_raise_no_alarm(reader):
    assert +soak(reader, seed=2, coups=400, rate=0) == {"coups": 400}
