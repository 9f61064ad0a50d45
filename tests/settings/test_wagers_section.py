import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.problem import Problem
from controller.settings.load import load

CLEAN = """
[wagers.big]
pays = [{ cards = [5, 6], winner = "banker", odds = "3/2" }]
[wagers.small]
pays = [{ cards = 4, odds = 1 }]
"""


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table.toml").write_text(text)
        return tmp_path / "table.toml"

    return save


def check(path):
    return CliRunner().invoke(build("check"), ["check", "--config", str(path)], catch_exceptions=False)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.upper(),
        CLEAN.replace("[5, 6]", "[6, 5, 6]").replace('"banker"', '[" Banker"]'),
        *(CLEAN.replace('"3/2"', odds) for odds in ("1.5", '"3:2"', '"3 to 2"', '"6 / 4"')),
        "wagers.small.pays = { odds = 1, cards = 4 }\n"
        '[[wagers.big.pays]]\nodds = "3/2"\nwinner = "banker"\ncards = [5, 6]',
    ],
)
def test_the_same_wagers_written_another_way_are_the_same_rules(saved, text):
    clean, other = (load(saved(each)).game_rules() for each in (CLEAN, text))
    assert (other, other.fingerprint) == (clean, clean.fingerprint)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("wagers.tie.pays = [{ odds = 9 }]", "tie, which is built in"),
        ("wagers.Dragon_7.pays = [{ odds = 9 }]", "dragon_7, which is built in"),
        ("wagers.lucky-6.pays = [{ odds = 9 }]", "cannot have the key 'lucky-6'"),
        ("[wagers]\npays = [{ odds = 9 }]", "as in [wagers.lucky_6]"),
        ("[[wagers]]\nname = 'x'", "as in [wagers.lucky_6]"),
        ("wagers.w.name = 'W'", "wagers.w.pays is missing"),
        ("wagers.w.pays = 12", "is a list of lines"),
        ("wagers.w.pays = []", "is a list of lines"),
        ("wagers.w.pays = [{ odds = 1 }, { cards = 4 }]", "odds (line 2 of pays) is missing"),
        ("wagers.w.pays = [{ odds = 1, banker_totl = 6 }]", "Did you mean wagers.w.pays.banker_total?"),
        ("wagers.w.pays = [{ odds = 1, margin = 10 }]", "cannot be 10. Give a number from 0 to 9"),
        ("wagers.w.pays = [{ odds = 1, margin = true }]", "cannot be true"),
        ("wagers.w.pays = [{ odds = 1, natural = 1 }]", "Give true or false"),
        ("wagers.w.pays = [{ odds = 1, winner = [] }]", "cannot be []"),
        *(
            (f"wagers.w.pays = [{{ odds = {odds} }}]", "Give a whole number")
            for odds in ("-1", "'1/0'", "true", "nan", "'1e999999999'", "'1,5'", "100001", "[1, 2]")
        ),
        ('wagers.w = { name = "a\\u001b[2J", pays = [{ odds = 1 }] }', "printable"),
        (f"wagers.w.pays = [{'{ odds = 1 },' * 33}]", "may have 32"),
        ("\n".join(f"wagers.w{n}.pays = [{{ odds = 1 }}]" for n in range(33)), "may have 32"),
        ("[payouts]\nvariant = 'ez'\ncommission_step = 25", "takes none"),
    ],
    ids=lambda text: text[:50],
)
def test_a_mistake_is_named(saved, text, problem):
    with pytest.raises(Problem) as refused:
        load(saved(text))
    assert problem in str(refused.value)


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (
            "{ winner = 'tie', odds = 8 }, { margin = 0, natural = true, odds = 40 }",
            "line 2 .* line 1 always comes first",
        ),
        ("{ winner = 'tie', margin = 1, odds = 8 }", "line 1 .* no coup from 1 deck"),
        ("{ player_pair = true, player_cards = 2, player_total = 7, odds = 8 }", "no coup"),  # a pair is even
        ("{ player_pair = true, player_suited = true, odds = 25 }", "no coup from 1 deck"),
    ],
)
def test_check_refuses_a_line_that_can_never_be_reached(saved, lines, why):
    with pytest.raises(Problem, match=f"wagers.w: .*{why}"):
        check(saved(f"rules.decks = 1\nwagers.w.pays = [{lines}]"))


@pytest.mark.parametrize("command", ["doctor", "demo"])
def test_other_commands_refuse_it_too(saved, command):
    path = saved("wagers.w.pays = [{ winner = 'tie', margin = 1, odds = 8 }]")
    with pytest.raises(Problem, match="can never be reached"):
        CliRunner().invoke(build(command), [command, "--config", str(path)], catch_exceptions=False)


def test_check_warns_of_a_wager_that_favours_the_player(saved):
    done = check(saved("rules.decks = 8\nwagers.small.pays = [{ cards = 4, odds = 2 }]"))
    assert done.exit_code == 0
    assert "the small wager favours the player, by 13.66% of each stake. Check [wagers.small]." in done.stderr


def test_a_name_is_the_same_however_its_accents_are_stored_and_may_have_a_joiner(saved):
    def name(written):
        return load(saved(f'{CLEAN}name = "{written}"')).game_rules().pays.wagers[-1].name

    assert name(" Paire  e\u0301gale") == "Paire égale"
    assert name("خوش\u200cشانس") == "خوش\u200cشانس"
