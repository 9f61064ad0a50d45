"""Scripts on which the game once broke a rule."""

import pytest

from tests.simulation.runs import story_of
from tests.simulation.script import parse

FOUND = {
    "a kept card is closed on, by hand": (
        "seed=31000150 reader=hand overdraw=next-coup / 9: overdraw@close / 10: close-early=1@card2 / 11: stake"
    ),
    "a kept card's coup is closed twice": (
        "seed=32012159 reader=hand close=button overdraw=free-hand / 3: / 6: give-up@card2 / 8: / 11: / 12: "
        "/ 13: close-twice@close overdraw@close / 14:"
    ),
    "a restart hides that the shoe was changed, by hand and with a kept card": (
        "seed=36015095 reader=hand close=button overdraw=next-coup / 7: overdraw@close / 8: shoe kill=1300@shoe"
    ),
    "New shoe is pressed by mistake, by hand and with a kept card": (
        "seed=50000890 reader=hand overdraw=next-coup / 5: overdraw@close / 6: false-shoe"
    ),
    "a slow disk hides that a card is to be kept": (
        "seed=31010533 reader=bee-tek close=button overdraw=free-hand / 8: / 9: "
        "/ 10: slow-disk=25000@card1 overdraw@close"
    ),
    "a burn is ruled by a commit that seemed to fail": (
        "seed=37008276 reader=bee-tek close=call staff=cli / 1: / 2: hasty rule-burn lying-disk=8000"
    ),
    "noise makes the reader faulty during an unmarked burn": (
        "seed=37019909 reader=labelled burn=three decks=1 / 2: rule-by-hand rule-void@card5 garble=180@paid "
        "/ 6: hasty garble=108@card2 garble=96@show1 / 8: garble=69@burn2 garble=36@card3 "
        "/ 9: stake=1 rule-by-hand rule-by-hand"
    ),
    "a late key-in meets a coup that the dealer is typing": (
        "seed=38012798 reader=bee-tek close=timer overdraw=next-coup staff=key / 1: rule-burn / 2: burn@card6 burn "
        "/ 3: / 4: / 5: shoe slow-disk=25000@burn1 / 6: / 7: break=63@burn1 burn@card2 / 8: hasty "
        "/ 9: hasty rule-burn / 10: shoe hasty new-rules=8000@burned / 11: hasty pause=7000@card3 "
        "/ 12: hasty rule-by-hand"
    ),
    "a late key-in meets the next coup": (
        "seed=31000258 reader=antennas close=button burn=unmarked staff=cli "
        "/ 1: shoe hasty outage=45000@show3 outage=25000@burn2 / 2: hasty"
    ),
    "Table clear lights a winner from before an outage": (
        "seed=31010180 reader=angel-eye-2 close=timer reveal=on-close staff=cli / 14: hasty lying-disk=14000@burn1 "
        "/ 15: restart@close outage=25000@show1 / 16: hasty"
    ),
    "a restart of the shoe hides the stakes' coup": (
        "seed=33014802 reader=angel-eye-2 / 15: outage=3000@card1 late-stake=1@burn2 restart@card3"
    ),
    "an antenna finds the place in what waited through a freeze": (
        "seed=34000114 reader=antennas close=button burn=three reveal=on-close "
        "/ 4: stall=14000@burned close-early@card2 give-up@card3"
    ),
    "the reader is lost during a freeze": (
        "seed=35015156 reader=angel-eye-2 close=timer / 10: stall=45000@shoe outage=3000@paid"
    ),
    "stakes are accepted after a coup was taken for a burn": (
        "seed=34000862 reader=bee-tek close=timer burn=unmarked / 2: shoe hasty late-stake=1@shoe "
        "/ 4: stall=1300@close"
    ),
}


@pytest.mark.parametrize("script", FOUND.values(), ids=FOUND)
def test_it_breaks_no_rule(script):
    story, breach = story_of(parse(script))
    assert not breach, story
