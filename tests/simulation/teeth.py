"""Shows that the simulation can fail. Each tooth undoes one kind of fix, and the usual scripts must find that out."""

import re
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import NamedTuple
from unittest.mock import patch

from controller.game import events as ev
from controller.game.doubt import Cause
from controller.game.play.turn import Turn
from drivers.readers.repeats import Repeats
from tests.simulation import scripts
from tests.simulation.script import parse
from tests.simulation.table import play

PLAY, RULINGS, FACTS = "controller.game.play", "controller.game.rulings", "controller.daemon.facts"
OUTAGES = "outage break kill reboot new-rules"
UNMARKED = "burn=(unmarked|three)"
NO_PLACES = "^(?!.*(angel|hand|antennas))"
_emit, _judge = Turn.emit, Repeats._judge


class Tooth(NamedTuple):
    patches: dict  # what to put in the place of each name
    faults: str  # to save time, a script is played only if it has one of these, from each side of a +
    text: str = ""  # and if its text matches this
    aimed: str = ""  # a script written for it, where the usual ones come upon it too seldom

    def may_show_in(self, script):
        made = {fault.kind for this in script.rounds for fault in this.faults}
        if not all(made.intersection(kinds.split()) for kinds in self.faults.split("+")):
            return False
        return bool(re.search(self.text, str(script)))


def _without(kinds, *causes):
    """The game never gives those events; or with `causes`, never gives them for those causes."""

    def emit(turn, event):
        if not (isinstance(event, kinds) and (not causes or event.cause in causes)):
            _emit(turn, event)

    return {f"{PLAY}.turn.Turn.emit": emit}


def _no_doubt(*causes):
    return _without(ev.Doubted | ev.Suspected, *causes)


def _nothing(*_, **__):
    return None


def _any_card_cures(state, doubt, *_):
    return doubt.kind in ("impossible_card", "unreadable")


def _twins_are_repeats(repeats, heard):
    judged = _judge(repeats, heard)
    return None if judged and getattr(judged[0], "twin", False) else judged


TEETH = {
    "a new shoe ends a hold": Tooth({f"{PLAY}.shoe.hold": _nothing}, f"{OUTAGES} drop"),
    "stakes are never in doubt": Tooth(_without(ev.Misdeal | ev.Escalated, Cause.STAKES), f"{OUTAGES} drop"),
    "two doubts count as one": Tooth({f"{RULINGS}.amendments._cures": _any_card_cures}, "misread unread"),
    "a reconnect shows the place": Tooth(
        _no_doubt(Cause.MID_DEAL), OUTAGES, f"{NO_PLACES}.*hasty[^/]*=(400|1300|3000)@(burned|card1)"
    ),
    "no cards are another coup's last": Tooth(
        _no_doubt(Cause.TAIL, Cause.SHORT, Cause.ENDED),
        "close-early + delay",
        "close=button.*hasty[^/]*(delay[^/]*close-early|close-early[^/]*delay)",
    ),
    "an interrupted coup leaves no doubt": Tooth(
        _no_doubt(Cause.INTERRUPTED, Cause.ENDED),
        "false-shoe",
        f"{NO_PLACES}.*hasty.*false-shoe@card",
    ),
    "a kept card is never in doubt": Tooth(
        _no_doubt(Cause.KEPT), "overdraw + outage false-shoe stall", "^(?!.*angel).*overdraw=(next|free)"
    ),
    "an unmarked burn is always whole": Tooth(_no_doubt(Cause.BURN), OUTAGES, UNMARKED),
    "a ruling ends a burn": Tooth(_no_doubt(Cause.MID_BURN), "unread noise garble close-early", UNMARKED),
    "a late card is an overdraw": Tooth(_no_doubt(Cause.UNCLOSED), "no-close + close-early + hasty"),
    "a ruling's seq is not read": Tooth({f"{FACTS}._moves": _nothing}, "rule-void"),
    "a key-in may land on any coup": Tooth(
        {f"{RULINGS}.amendments._may_be_another_coup": _nothing}, "outage + hasty", "staff=.*(cli|key)"
    ),
    "the key rules unseen": Tooth(
        {f"{FACTS}._under_the_key": _nothing, "controller.daemon.recorder.KEY_TURNS": ()},
        "full-disk lying-disk stall slow-disk",
        aimed="seed=15 reader=labelled staff=key / 1: hasty wrong-side@card4 full-disk=45000@paid"
        " / 2: hasty wrong-side@card2 no-close@close",
    ),
    "time is trusted after a stall": Tooth(
        {f"{PLAY}.gaps.stalled": _nothing},
        "stall slow-disk full-disk + overdraw close-early no-close",
        f"{NO_PLACES}.*hasty[^/]*(stall|disk)=\\d{{5}}",
    ),
    "a stake is for whatever coup is next on waking": Tooth({f"{FACTS}.Facts.woke": _nothing}, "stall"),
    "two equal cards in one read are one": Tooth(
        {"drivers.readers.repeats.Repeats._judge": _twins_are_repeats},
        "twin + stall",
        aimed="seed=2 scans=1 / 1: hasty stall=3000@card1 twin@card2",
    ),
    "frames that come again are played": Tooth(
        {"drivers.readers.angel_eye._Echoes.hear": _nothing, f"{PLAY}.doubts._came_before": _nothing},
        "repeat",
    ),
    "a card that may be a burn is shown": Tooth(_without(ev.Veiled), f"{OUTAGES} unread", UNMARKED),
    "a winner stays lit through an outage": Tooth(_without(ev.Dimmed), OUTAGES),
}


@contextmanager
def undone(name):
    with ExitStack() as patched:
        for target, replacement in TEETH[name].patches.items():
            patched.enter_context(patch(target, replacement))
        yield


def _usual_scripts():
    for number in range(max(scripts.count_pairs())):
        if number % 10 == 0:
            yield f"combined {number // 10}", scripts.combined(number // 10)
        yield f"pairs {number}", scripts.pair(number)


def pull(name, most):
    """The first of `most` scripts to break a rule without that fix and none with it: its name, itself, its breach."""
    likely = (each for each in _usual_scripts() if TEETH[name].may_show_in(each[1]))
    aimed = TEETH[name].aimed
    for called, script in [("an aimed script", parse(aimed))] if aimed else islice(likely, most):
        with undone(name):
            _, breach = play(script)
        if breach and not breach.__cause__ and not play(script)[1]:
            return called, script, breach
    return None


def pull_each(names, most):
    found = 0
    for name in names:
        pulled = pull(name, most)
        found += pulled is not None
        print(f"{name}: " + (f"{pulled[0]}, {pulled[2]}" if pulled else "NOT FOUND"), flush=True)
    print(f"teeth: {found} of {len(names)} found")
    return found == len(names)
