"""Cuts a failing script down, for as long as it breaks the same rule."""

from tests.simulation.faults import KINDS, fitting
from tests.simulation.script import Script, Setup
from tests.simulation.table import play


def shrink(script, rule):
    while True:
        for smaller in _smaller(script):
            _, breach = play(smaller)
            if breach and breach.rule == rule:
                script = smaller
                break
        else:
            return script


def _smaller(script):
    setup, rounds = script
    for length in sorted({len(rounds) // 2, len(rounds) // 4, 1} - {0}, reverse=True):
        for start in range(len(rounds) - length, -1, -length):
            yield Script(setup, rounds[:start] + rounds[start + length :])
    for index, this in enumerate(rounds):
        for at in range(len(this.faults)):
            fewer = this._replace(faults=this.faults[:at] + this.faults[at + 1 :])
            yield Script(setup, (*rounds[:index], fewer, *rounds[index + 1 :]))
    made = {fault.kind for this in rounds for fault in this.faults if fault.kind in KINDS}
    plainer = [{name: usual} for name, usual in Setup._field_defaults.items() if name not in ("seed", "reader", "close")]
    for change in [*plainer, *({"staff": kind} for kind in setup.staff.split("+"))]:
        simpler = setup._replace(**change)
        if simpler != setup and made <= set(fitting(simpler)):
            yield Script(simpler, rounds)
