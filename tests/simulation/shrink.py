"""Cuts a failing script down, for as long as it breaks the same rule."""

from tests.simulation.faults import KINDS, fitting
from tests.simulation.script import Script, Setup
from tests.simulation.table import play

FIXED = ("seed", "reader", "close")


def shrink(script, rule):
    def fails(smaller):
        _, breach = play(smaller)
        return breach is not None and breach.rule == rule

    played = script.rounds[: play(script)[0]["coups"] + 1]
    endings = (script._replace(rounds=played[-length:]) for length in (2, 3, 5, len(played)))
    script = next(filter(fails, endings), script)
    for cuts in (_rounds, _faults, _rounds, _settings):
        at = 0
        while at < len(smaller := list(cuts(script))):
            script, at = (smaller[at], at) if fails(smaller[at]) else (script, at + 1)
    return script


def _rounds(script):
    for index in range(len(script.rounds)):
        yield script._replace(rounds=_without(script.rounds, index))


def _faults(script):
    for index, this in enumerate(script.rounds):
        for at in range(len(this.faults)):
            fewer = this._replace(faults=_without(this.faults, at))
            yield script._replace(rounds=(*script.rounds[:index], fewer, *script.rounds[index + 1 :]))


def _settings(script):
    setup, rounds = script
    made = {fault.kind for this in rounds for fault in this.faults if fault.kind in KINDS}
    plainer = [{name: usual} for name, usual in Setup._field_defaults.items() if name not in FIXED]
    for change in [*plainer, *({"staff": kind} for kind in setup.staff.split("+"))]:
        simpler = setup._replace(**change)
        if simpler != setup and made <= set(fitting(simpler)):
            yield Script(simpler, rounds)


def _without(items, index):
    return items[:index] + items[index + 1 :]
