"""A coup's life cycle."""

from controller.game import events as ev
from controller.game.coup import Status
from controller.game.play.coup import Coup

# A coup is always in one of five states, and only the five events below move it. `fold` looks each move up here, so
# any other fails at once, in play and in `verify` alike.
#
# The first card opens a coup, and locks its stakes. The close always leads to HELD, which means no more than "closed,
# with no winner". If nothing holds it, the same commit settles it, so nobody sees that state. Otherwise it waits there
# for a ruling, while later coups are dealt.
#
# Holds are no states: they come and go in NEXT, OPEN and HELD, and each one blocks a result. A close that comes a
# card early moves nothing. After its first result a coup moves only by a ruling, and each move is a new revision.

LIFE: dict[Status, dict[type, Status]] = {
    Status.NEXT: {ev.Opened: Status.OPEN},
    Status.OPEN: {ev.Closed: Status.HELD},
    Status.HELD: {ev.Settled: Status.SETTLED, ev.Voided: Status.VOID, ev.Reopened: Status.OPEN},
    Status.SETTLED: {ev.Settled: Status.SETTLED, ev.Voided: Status.VOID},
    Status.VOID: {ev.Settled: Status.SETTLED},
}


def moved(coup: Coup, event: ev.Event) -> Status:
    return LIFE[coup.status][type(event)]
