"""How each event changes one coup. Nothing here decides anything."""

from typing import assert_never

from controller.game import events as ev
from controller.game.coup import Draw, Status
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.coup import Coup


def advance_current(coup: Coup, event: ev.CurrentCoupEvent) -> Coup:
    match event:
        case ev.Dealt():
            draws = (*coup.draws, Draw(event.card, event.side, event.number))
            return coup._replace(draws=draws)
        case ev.Revealed():
            at = event.index
            draw = coup.draws[at]._replace(card=event.card)
            return coup._replace(draws=(*coup.draws[:at], draw, *coup.draws[at + 1 :]))
        case ev.Told():
            return coup._replace(verdict=event.verdict)
        case ev.Staked():
            return coup._replace(bets=event.bets)
        case ev.Freed():
            return coup._replace(free=True)
        case ev.Strayed():
            return coup._replace(strays=(*coup.strays, None))
        case ev.Overdrawn():
            message = coup.message if coup.holds else event.message
            return coup._replace(overdrawn=True, alert=True, message=message)
        case ev.Wary():
            return coup._replace(wary=event.wary)
        case ev.Torn():
            return coup._replace(torn=True)
        case ev.Remarked():
            return coup._replace(remark=event.remark)
        case ev.ClosedEarly():
            return coup._replace(closed_at=len(coup.draws), verdict=None)
        case _:
            assert_never(event)


def advance(coup: Coup, event: ev.NumberedCoupEvent) -> Coup:
    """The coup after an event that names it."""
    match event:
        case ev.Settled():
            return _decided(coup, Status.SETTLED, event, ())._replace(result=event.result)
        case ev.Voided():
            return _decided(coup, Status.VOID, event, (event.confirm,) if event.confirm else ())
        case ev.Misdeal():
            coup = coup._replace(flags=(*coup.flags, event.kind))
            if event.kind is Kind.OVERDRAW:
                coup = coup._replace(surplus_remedy=event.remedy)
            if event.remedy in (Remedy.HOLD, Remedy.VOID):
                return _hold(coup, event.kind, event.message)
            notice = event.remedy in (Remedy.NOTICE, Remedy.ALARM)
            if coup.holds or (notice and coup.alert):
                return coup  # the graver message stays
            return coup._replace(message=event.message, alert=not notice)
        case ev.Escalated():
            return _hold(coup, event.kind, event.message)
        case ev.Edited():
            message = coup.message if event.holds else ""
            return coup._replace(
                draws=event.draws, holds=event.holds, alert=bool(event.holds), message=message
            )
        case ev.Held():
            return coup
        case _:
            assert_never(event)


def _hold(coup: Coup, kind: Kind, message: str) -> Coup:
    if kind in coup.holds:
        return coup._replace(alert=True, message=message)
    both = f"{coup.message} {message}" if coup.holds else message
    return coup._replace(holds=(*coup.holds, kind), alert=True, message=both, surplus_remedy=None)


def _decided(coup: Coup, status: Status, event: ev.Settled | ev.Voided, holds: tuple[Kind, ...]) -> Coup:
    return coup._replace(
        status=status, revision=event.revision, payouts=event.payouts, holds=holds, result=None
    )
