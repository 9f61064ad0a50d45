"""How each event changes one coup. Nothing here decides anything."""

from typing import assert_never

from controller.game import events as ev
from controller.game.coup import Betting, Draw, Source, Status
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.finding import Cause, Finding
from controller.game.play.coup import Coup
from controller.game.play.life import moved


def advance_current(coup: Coup, event: ev.CurrentCoupEvent) -> Coup:
    match event:
        case ev.Dealt():
            draws = (*coup.draws, Draw(event.card, event.side, event.number))
            if event.by_hand:
                return coup._replace(draws=draws, source=Source.HAND, typed=coup.typed + 1)
            if event.card and coup.concealed:
                return coup._replace(draws=draws, open_draws=True)
            return coup._replace(draws=draws)
        case ev.Revealed():
            at = event.index
            draw = Draw(event.card, coup.draws[at].side, coup.draws[at].number)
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
            reported = Finding(coup.number, Kind.OVERDRAW, Cause.SURPLUS_REPORTED, Remedy.WAIT)
            return coup._replace(overdrawn=True, alert=True, notice=reported)
        case ev.Called():
            return coup._replace(called=event.winner)
        case ev.BetsOpened():
            return coup._replace(betting=Betting.OPEN)
        case ev.BetsClosed():
            return coup._replace(betting=Betting.CLOSED)
        case ev.Veiled():
            return coup._replace(face_down=True) if event.until_close else coup._replace(veiled=True)
        case ev.Remarked():
            return coup._replace(remark=event.remark)
        case ev.ClosedEarly():
            return coup._replace(closed_at=len(coup.draws), verdict=None, typed=0)
        case _:
            assert_never(event)


def advance(coup: Coup, event: ev.NumberedCoupEvent) -> Coup:
    """The coup after an event that names it."""
    match event:
        case ev.Settled():
            done = coup.alert and Kind.OVERDRAW not in coup.flags  # a surplus card still needs the dealer
            return coup._replace(
                status=moved(coup, event), revision=event.revision, payouts=event.payouts, result=event.result,
                holding=(), veiled=False, notice=None if done else coup.notice,
            )  # fmt: skip
        case ev.Voided():
            return coup._replace(
                status=moved(coup, event),
                revision=event.revision,
                payouts=event.payouts,
                result=None,
                holding=tuple([each for each in coup.holding if each.kind is event.confirm]),
                notice=coup.holding[-1] if coup.holding else coup.notice,
            )
        case ev.Misdeal():
            return _flagged(coup, event.finding)
        case ev.Escalated():
            return _held(coup, event.finding)
        case ev.Edited():
            return _edited(coup, event)
        case ev.TakenBack():
            if coup.surplus == 1 and not coup.holds:  # no card is left to burn or keep
                coup = coup._replace(surplus_remedy=None, notice=None)
            return coup._replace(draws=coup.draws[:-1], typed=coup.typed - 1)
        case ev.SetAside():
            return coup if coup.holding else coup._replace(alert=False, notice=None)
        case ev.Held():
            return coup
        case _:
            assert_never(event)


def _flagged(coup: Coup, finding: Finding) -> Coup:
    coup = coup._replace(flags=(*coup.flags, finding.kind))
    if finding.kind is Kind.OVERDRAW:
        coup = coup._replace(surplus_remedy=finding.remedy)
    if finding.remedy in (Remedy.HOLD, Remedy.VOID):
        return _held(coup, finding)
    mild = finding.remedy in (Remedy.NOTICE, Remedy.ALARM)
    if coup.holding or (mild and coup.alert):
        return coup  # the graver message stays
    return coup._replace(notice=finding, alert=not mild)


def _held(coup: Coup, finding: Finding) -> Coup:
    by_subject = {each.subject: each for each in (*coup.holding, finding)}
    return coup._replace(holding=tuple(by_subject.values()), alert=True)


def _edited(coup: Coup, event: ev.Edited) -> Coup:
    holding = [
        each for at, each in enumerate(coup.holding) if each.kind in event.holds and at not in event.cured
    ]
    if coup.status is Status.NEXT:  # before its first card there is nothing to hide
        coup = coup._replace(veiled=False, carried=coup.carried and bool(event.draws))
    return coup._replace(
        draws=event.draws,
        source=Source.KEY_IN if event.keyed else coup.source,
        typed=0,
        holding=tuple(holding),
        alert=bool(holding),
        notice=None,
    )
