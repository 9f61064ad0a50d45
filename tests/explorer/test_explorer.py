import pytest

from tests.explorer.guards import GUARDS
from tests.explorer.houses import HOUSES
from tests.explorer.search import explore, explore_weakened


@pytest.mark.parametrize("house", HOUSES, ids=str)
def test_no_state_breaks_a_promise(house):
    found = explore(house)
    assert not found.broken, found


@pytest.mark.parametrize("house", HOUSES, ids=str)
def test_faultless_play_is_never_stopped(house):
    found = explore(house, faultless=True)
    assert not found.broken, found


@pytest.mark.parametrize("guard", GUARDS, ids=lambda guard: guard.weakness)
def test_a_weakened_guard_has_a_counterexample(guard):
    found = explore_weakened(guard)
    print(found)
    assert found.broken
