import pytest

from controller.problem import Problem
from controller.web.supervisors import Dealers, Supervisors, fresh_pin
from tests.rigs.processes import shoectl
from tests.rigs.visitor import NAME, PIN, hashing_once


@pytest.fixture
def supervisors(tmp_path):
    with hashing_once():
        yield Supervisors(tmp_path / "supervisors.json")


def test_a_pin_is_kept_salted_and_from_other_users(supervisors):
    supervisors.add(NAME, PIN)
    supervisors.add("Смена 2", PIN)
    first, second = supervisors.everyone()
    assert first.hashed != second.hashed
    assert PIN not in supervisors.path.read_text(encoding="utf-8")
    assert supervisors.path.stat().st_mode & 0o777 == 0o640
    assert supervisors.check("смена  2", "４９３８１７") == second


@pytest.mark.parametrize(("name", "pin"), [(" ", PIN), ("a\x1b[2J", PIN), ("x" * 41, PIN), (NAME, "12345 ")])
def test_a_bad_name_or_pin_is_refused(supervisors, name, pin):
    with pytest.raises(Problem, match="printable characters"):
        supervisors.add(name, pin)
    assert supervisors.everyone() == []


@pytest.mark.parametrize("text", ["", "[]", '{"S-104": "493817"}'])
def test_a_damaged_file_is_not_overwritten(supervisors, text):
    supervisors.path.write_text(text)
    with pytest.raises(Problem, match="damaged"):
        supervisors.add(NAME, PIN)
    assert supervisors.path.read_text() == text


def test_a_fresh_pin_is_fresh():
    pins = {fresh_pin() for _ in range(20)}
    assert len(pins) > 10
    assert all(len(pin) == 6 and pin.isdigit() for pin in pins)


def test_the_command_adds_lists_and_removes(supervisors, tmp_path):
    config = tmp_path / "table.toml"
    config.write_text("[table]")

    def supervisor(*words, typed=""):
        return shoectl("supervisor", *words, "--config", config, input=typed, encoding="utf-8")

    assert supervisor("add", NAME, typed=f"\ufeff{PIN}\r\n").returncode == 0
    assert supervisors.check(NAME, PIN)
    assert supervisor("list").stdout == f"{NAME}\n"
    assert supervisor("remove", "s-104").returncode == 0
    again = supervisor("remove", NAME)
    assert again.returncode == 2
    assert "has no supervisor 'S-104'" in again.stderr


def test_a_path_that_can_be_no_roster_is_refused_in_words(tmp_path):
    (loop := tmp_path / "loop").symlink_to("loop")
    with pytest.raises(Problem, match="symbolic links"):
        Supervisors(loop).remove(NAME)
    assert shoectl("dealer", "list", "--file", ".", cwd=tmp_path).stderr.startswith("Nobody can sign in")


RELEASED = (  # as the first release wrote it
    '{\n  "S-104": "scrypt$16384$8$5$7601f08cb5d729e557c92eb9ce3df1b9$'
    '0bcb561c8de56f4bf4cd20f7335673d22c625ded7424eebbc9a275385c7dda52"\n}\n'
)


def test_a_released_file_still_opens_and_a_dealer_is_never_in_it(supervisors):
    supervisors.path.write_text(RELEASED)
    assert shoectl("dealer", "add", "D-17", "--file", supervisors.path, input=PIN).returncode == 0
    assert supervisors.path.read_text() == RELEASED
    assert supervisors.check(NAME, PIN)
    dealers = Dealers.beside(supervisors.path)
    assert dealers.check("d-17", PIN)
    assert not dealers.check(NAME, PIN)
    with pytest.raises(Problem, match="not a file of supervisors"):
        Supervisors(dealers.path).check("D-17", PIN)
