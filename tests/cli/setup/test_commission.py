"""Commissioning, by a technician who draws a deck through a pty and looks at mock pins."""

import builtins
import os
import re
import subprocess
import time
from contextlib import closing
from pathlib import Path
from random import Random
from threading import Event, Thread
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.game.cards import POINTS
from controller.game.inputs import Started
from controller.problem import Problem
from controller.settings.load import load
from controller.settings.reader import Reader
from controller.software import checksum
from controller.technician import panel
from controller.technician.commission import deck, speed
from drivers.panel import fitted
from drivers.simulated.cable import Pty
from drivers.simulated.house import House
from drivers.simulated.pins import mock_factory
from drivers.simulated.punto_banco import BANKER, PLAYER
from drivers.simulated.wires.angel_eye import AngelEye, OpenAngelEye
from drivers.simulated.wires.wire import Place, Setup
from tests.rigs.in_process import call
from tests.rigs.processes import SHOECTL, Rig, until

DECK = Random(1).sample(list(POINTS), 52)


def lines(cards):
    return "".join(f"{card}\n" for card in cards).encode()


def frames(model, cards):
    """A burn of two, then coups of four. The last coup needs two cards from another deck."""
    shoe = model(Random(0), House(), Setup())
    cards = [*cards, *cards[:2]]
    messages = shoe.new_shoe() + shoe.burn(cards[:2])
    places = [Place(PLAYER, 1), Place(BANKER, 1), Place(PLAYER, 2), Place(BANKER, 2)]
    for at in range(2, len(cards), 4):
        coup = cards[at : at + 4]
        for card, place in zip(coup, places, strict=True):
            messages += shoe.card(card, place)
        messages += shoe.result(coup[::2], coup[1::2])
    return b"".join(message.data for message in messages)


@pytest.fixture
def table(tmp_path, monkeypatch):
    """`wires` and `buttons` give the lamp and the button that is really on a pin, where that is not the config's."""
    config, pins = tmp_path / "table.toml", mock_factory()
    monkeypatch.setattr(fitted, "pi_factory", lambda chip: pins)

    def commission(*options, sent=None, felt=DECK, protocol="text", more="", wires=None, buttons=None):
        config.write_text(f'[reader]\nprotocol = "{protocol}"\nport = "port"\n{more}')
        settings, wires, buttons = load(config), wires or {}, buttons or {}

        def answer(question):
            if drawn := re.match(r"Card (\d+): (\w\w),", question):
                return "y" if felt[int(drawn[1]) - 1] == drawn[2] else "N"
            lit = [name for name, gpio in settings.lamps.fitted().items() if pins.pin(gpio).state]
            return wires.get(lit[0], lit[0]) if question.startswith("Lamp") else "yes"

        def tell(words):
            if words.startswith("Draw one deck"):
                Thread(target=send, args=[lines(felt) if sent is None else sent]).start()
            elif words.startswith("Within") and (button := buttons.get(name := words.split()[-1], name)):
                Thread(target=press, args=[pins.pin(settings.buttons.fitted()[button])]).start()

        def send(data):
            while data:
                data = data[until(lambda data=data: pty.write(data)) :]

        def press(pin):
            pin.drive_low()
            time.sleep(0.05)
            pin.drive_high()

        monkeypatch.setattr(builtins, "input", answer)
        monkeypatch.setattr(deck, "tell", tell)
        monkeypatch.setattr(panel, "tell", tell)
        arguments = ["commission", "--by", "Ana <T-7>", "-c", config, "--seconds", "1", *options]
        result = CliRunner().invoke(build("commission"), list(map(str, arguments)), catch_exceptions=False)
        return SimpleNamespace(status=result.exit_code, page=" ".join(result.stdout.split()))

    with closing(Pty(tmp_path / "port")) as pty:
        yield commission


def test_a_sound_table_passes_and_the_page_says_who_and_what(table, tmp_path):
    done = table("--output", tmp_path / "page.html")
    assert done.status == 0, done.page
    for words in (
        ": PASS",
        "Ana <T-7>",
        os.uname().nodename,
        checksum(),
        "A person confirmed",
        "Card to lamp takes",
    ):
        assert words in done.page
    assert "By             Ana &lt;T-7&gt;" in (tmp_path / "page.html").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "journal.db",
        "journal.db-mark",
        "page.html",
        "port",
        "table.toml",
    ]


@pytest.mark.parametrize(
    ("protocol", "sent"),
    [
        ("text", lines(DECK)),
        ("bee-tek", "".join(f"[Game]<Card:{card}>" for card in DECK).encode()),
        ("angel-eye", frames(AngelEye, DECK)),
        ("angel-eye", frames(OpenAngelEye, DECK)),
    ],
    ids=["text", "bee-tek", "angel-eye", "angel-eye II-EX"],
)
def test_each_kind_of_reader_takes_a_deck(table, protocol, sent):
    done = table("--only", "cards", protocol=protocol, sent=sent)
    assert (done.status, "PASS (cards only)" in done.page) == (0, True), done.page


@pytest.mark.parametrize(
    ("sent", "why"),
    [
        (lines(DECK[1:]), [f"Missing: {DECK[0]}."]),
        (lines([DECK[1], *DECK[1:]]), [f"more than once: {DECK[1]}.", f"Missing: {DECK[0]}."]),
        (lines(["?", *DECK]), ["could not read 1 card."]),
        (lines(["AS"] * 500), ["more than once: AS."]),
        (b"", ["No card came"]),
    ],
    ids=["missing", "misread", "unread", "endless", "silent"],
)
def test_a_deck_that_does_not_add_up_fails(table, sent, why):
    done = table("--only", "cards", sent=sent)
    assert done.status == 1
    assert all(words in done.page for words in why), done.page


def test_a_missing_port_fails_with_the_cause(table, tmp_path):
    (tmp_path / "port").unlink()
    done = table("--only", "cards")
    assert (done.status, f"{tmp_path}/port" in done.page.partition("FAIL cards")[2]) == (1, True)


def test_two_cards_swapped_in_the_codes_file_fail_the_full_run(table, tmp_path):
    swapped = [DECK[1], DECK[0], *DECK[2:]]
    (tmp_path / "cards.csv").write_text(
        "code,card\n" + "".join(f"X{n},{card}\n" for n, card in enumerate(swapped))
    )
    done = table(sent=lines(f"X{n}" for n in range(52)), more='codes_file = "cards.csv"')
    assert done.status == 1
    assert f"Misread: card 1 as {DECK[1]}, card 2 as {DECK[0]}. Run `shoectl learn`" in done.page


def test_swapped_lamps_and_dead_or_swapped_buttons_fail(table):
    lamps = {"player": "banker", "banker": "player", "tie": "none"}
    done = table(wires=lamps, buttons={"accept": "void", "void": "accept", "silence": None})
    assert (done.status, done.page.count("FAIL lamps"), done.page.count("FAIL buttons")) == (1, 3, 3)
    assert "lamps.player (GPIO17, pin 11) was switched on, and banker came on" in done.page
    assert "lamps.tie (GPIO22, pin 15) was switched on, and nothing came on" in done.page
    assert "buttons.silence (GPIO19, pin 35) was not pressed" in done.page
    assert "buttons.accept (GPIO20, pin 38) came as void" in done.page


def test_a_display_that_is_not_there_fails_whatever_the_person_says(table):
    done = table(more="[lcd]\nenabled = true")
    assert (done.status, done.page.count("FAIL lcd")) == (1, 1)


def test_a_slow_disk_fails(table, monkeypatch):
    monkeypatch.setattr(speed, "USUAL_MS", 0)
    done = table(more='[gpio]\nbackend = "mock"')
    assert (done.status, "FAIL disk" in done.page, "panel Not tested" in done.page) == (1, True, True)


def test_an_earlier_page_is_never_written_over(table, tmp_path):
    with pytest.raises(Problem, match="exists already"):
        table("--output", tmp_path / "table.toml")


def test_the_journal_notes_each_run_and_the_table_then_plays(tmp_path):
    rig = Rig(tmp_path)
    given_up = subprocess.Popen(
        [*SHOECTL, "commission", "--by", "Ana", "-c", rig.config],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
    )
    with given_up:
        assert given_up.stdout.readline().startswith(b"Draw one deck")
        rig.send("AS")
        assert b"stopped before the end" in given_up.stdout.read()
    assert (given_up.returncode, rig.export()) == (1, [])
    with rig:
        assert "The table is running" in rig.cli("commission", "--by", "Ana").stderr
        rig.send("CLEAR 9S 2H KD 3C END")
        rig.wait_view(winner="player", coup=1)
        assert "Commissioning, by Ana: FAIL." in rig.cli("log").stdout
        assert rig.cli("verify").returncode == 0
        starts = [entry.happened() for entry in rig.entries() if isinstance(entry.happened(), Started)]
        assert {start.checksum for start in starts} == {checksum()}


def test_an_inspector_can_work_the_checksum_out_again():
    recipe = (
        "find controller drivers -type f | grep -v __pycache__ | LC_ALL=C sort | xargs sha256sum | sha256sum"
    )
    root = Path(__file__).parents[3]
    by_hand = subprocess.run(recipe, shell=True, cwd=root, capture_output=True, text=True).stdout.split()[0]
    assert call("--version").stdout.splitlines()[1] == f"SHA-256 {by_hand}"


def test_a_reader_that_talks_but_sends_no_card_does_not_keep_the_test_going(tmp_path):
    def talk():
        for _ in range(40):
            if not done.wait(0.2):
                pty.write(b"END\n")

    with closing(Pty(tmp_path / "port")) as pty:
        done, talker = Event(), Thread(target=talk)
        talker.start()
        (finding,) = deck.check_deck(Reader(protocol="text", port=pty.path), 1, confirm=False)
        still_talking = talker.is_alive()
        done.set()
        talker.join()
    assert still_talking and "No card came in 1 s" in finding.words
