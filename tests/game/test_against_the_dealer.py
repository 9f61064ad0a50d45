"""A short seeded slice of tests/trials/soak.py."""

import pytest

from tests.trials.soak import FAILURES, HOUSES, READERS, dealer_for, soak

# The others differ from one of these only in their bytes.
DISTINCT = ("angel-eye", "angel-eye-open", "text", "text with hands", "antennas", "bee-tek", "rfid-unique")


def failures(counts):
    return {name: counts[name] for name in FAILURES if counts[name]}


@pytest.mark.parametrize("reader", DISTINCT)
def test_every_fault_is_found_once_and_no_wrong_winner_is_lit(reader):
    counts = soak(reader, seed=2, coups=700, rate=0.5, rare=0.3)
    assert failures(counts) == {}
    assert [kind for kind in dealer_for(reader).can_make if not counts[kind]] == []


@pytest.mark.parametrize("reader", READERS)
def test_clean_coups_raise_no_alarm(reader):
    assert +soak(reader, seed=2, coups=80, rate=0) == {"coups": 80}


@pytest.mark.parametrize("house", [house for house in HOUSES if HOUSES[house]])
@pytest.mark.parametrize("reader", ["angel-eye", "angel-eye-open", "text with hands"])
def test_a_house_with_procedures_of_its_own(reader, house):
    assert failures(soak(reader, seed=3, coups=60, rate=0.3, house=house)) == {}
