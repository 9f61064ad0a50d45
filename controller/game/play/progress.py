"""How each event changes one coup. Nothing here decides anything."""

from typing import assert_never

from controller.game import events as ev
from controller.game.coup import Betting, Draw, Source, Status
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.finding import Cause, Finding
from controller.game.play.coup import Coup
from controller.game.play.life import moved
from controller.game.values import replace


def advance_current(coup: Coup, event: ev.CurrentCoupEvent) -> Coup:
    match event:
        case ev.Dealt():
            draws = (*coup.draws, Draw(event.card, event.side, event.number))
            if event.by_hand:
                return replace(coup, draws=draws, source=Source.HAND, typed=coup.typed + 1)
            if event.card and coup.concealed:
                return replace(coup, draws=draws, open_draws=True)
            return replace(coup, draws=draws)
        case ev.Revealed():
            at = event.index
            draw = Draw(event.card, coup.draws[at].side, coup.draws[at].number)
            return replace(coup, draws=(*coup.draws[:at], draw, *coup.draws[at + 1 :]))
        case ev.Told():
            return replace(coup, verdict=event.verdict)
        case ev.Staked():
            return replace(coup, bets=event.bets)
        case ev.Freed():
            return replace(coup, free=True)
        case ev.Forgotten():
            return replace(coup, draws=())
        case ev.Dropped():
            return replace(coup, draws=(), carried=False, dropped=True)
        case ev.Strayed():
            return replace(coup, strays=(*coup.strays, None))
        case ev.Overdrawn():
            reported = Finding(coup.number, Kind.OVERDRAW, Cause.SURPLUS_REPORTED, Remedy.WAIT)
            return replace(coup, overdrawn=True, alert=True, notice=reported)
        case ev.Called():
            return replace(coup, called=event.winner)
        case ev.BetsOpened():
            return replace(coup, betting=Betting.OPEN)
        case ev.BetsClosed():
            return replace(coup, betting=Betting.CLOSED)
        case ev.Veiled():
            return replace(coup, face_down=True) if event.until_close else replace(coup, veiled=True)
        case ev.Remarked():
            return replace(coup, remark=event.remark)
        case ev.ClosedEarly():
            return replace(coup, closed_at=len(coup.draws), verdict=None, typed=0)
        case _:
            assert_never(event)


def advance(coup: Coup, event: ev.NumberedCoupEvent) -> Coup:
    """The coup after an event that names it."""
    match event:
        case ev.Settled():
            done = coup.alert and Kind.OVERDRAW not in coup.flags  # a surplus card still needs the dealer
            return replace(
                coup, status=moved(coup, event), revision=event.revision, payouts=event.payouts,
                result=event.result, holding=(), veiled=False, notice=None if done else coup.notice,
            )  # fmt: skip
        case ev.Voided():
            return replace(
                coup,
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
                coup = replace(coup, surplus_remedy=None, notice=None)
            return replace(coup, draws=coup.draws[:-1], typed=coup.typed - 1)
        case ev.SetAside():
            return coup if coup.holding else replace(coup, alert=False, notice=None)
        case ev.Held():
            return coup
        case _:
            assert_never(event)


def _flagged(coup: Coup, finding: Finding) -> Coup:
    coup = replace(coup, flags=(*coup.flags, finding.kind))
    if finding.kind is Kind.OVERDRAW:
        coup = replace(coup, surplus_remedy=finding.remedy)
    if finding.remedy in (Remedy.HOLD, Remedy.VOID):
        return _held(coup, finding)
    mild = finding.remedy in (Remedy.NOTICE, Remedy.ALARM)
    if coup.holding or (mild and coup.alert):
        return coup  # the graver message stays
    return replace(coup, notice=finding, alert=not mild)


def _held(coup: Coup, finding: Finding) -> Coup:
    by_subject = {each.subject: each for each in (*coup.holding, finding)}
    return replace(coup, holding=tuple(by_subject.values()), alert=True)


def _edited(coup: Coup, event: ev.Edited) -> Coup:
    holding = [
        each for at, each in enumerate(coup.holding) if each.kind in event.holds and at not in event.cured
    ]
    if coup.status is Status.NEXT:  # before its first card there is nothing to hide
        coup = replace(coup, veiled=False)
    return replace(
        coup,
        draws=event.draws,
        source=Source.KEY_IN if event.keyed else coup.source,
        typed=0,
        holding=tuple(holding),
        alert=bool(holding),
        notice=None,
    )
