"""How each event changes one coup. Nothing here decides anything."""

from typing import assert_never

from controller.game import events as ev
from controller.game.coup import Draw, Source, Status
from controller.game.doubt import Cause, Doubt
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.coup import Coup
from controller.game.play.life import moved


def advance_current(coup: Coup, event: ev.CurrentCoupEvent) -> Coup:
    match event:
        case ev.Dealt():
            draws = (*coup.draws, Draw(event.card, event.side, event.number))
            if event.by_hand:
                return coup._replace(draws=draws, source=Source.HAND, just_typed=True)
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
            message = coup.message if coup.holds else event.message
            return coup._replace(overdrawn=True, alert=True, message=message)
        case ev.Suspected():
            return coup._replace(doubts=with_doubt(coup.doubts, Doubt(event.cause)))
        case ev.Veiled():
            return coup._replace(veiled=True)
        case ev.Remarked():
            return coup._replace(remark=event.remark)
        case ev.ClosedEarly():
            return coup._replace(closed_at=len(coup.draws), verdict=None, just_typed=False)
        case _:
            assert_never(event)


def advance(coup: Coup, event: ev.NumberedCoupEvent) -> Coup:
    """The coup after an event that names it."""
    match event:
        case ev.Settled():
            done = coup.alert and Kind.OVERDRAW not in coup.flags  # a surplus card still needs the dealer
            return coup._replace(
                status=moved(coup, event), revision=event.revision, payouts=event.payouts, result=event.result,
                doubts=(), veiled=False, message="" if done else coup.message,
            )  # fmt: skip
        case ev.Voided():
            what = " ".join(doubt.what for doubt in coup.doubts)
            doubts = (Doubt(Cause.MISDEAL, event.confirm, None, coup.message, what),) if event.confirm else ()
            return coup._replace(
                status=moved(coup, event),
                revision=event.revision,
                payouts=event.payouts,
                result=None,
                doubts=doubts,
            )
        case ev.Misdeal():
            coup = coup._replace(flags=(*coup.flags, event.kind))
            if event.kind is Kind.OVERDRAW:
                coup = coup._replace(surplus_remedy=event.remedy)
            if event.remedy in (Remedy.HOLD, Remedy.VOID):
                return _held(coup, event)
            notice = event.remedy in (Remedy.NOTICE, Remedy.ALARM)
            if coup.holds or (notice and coup.alert):
                return coup  # the graver message stays
            return coup._replace(message=event.message, alert=not notice)
        case ev.Escalated():
            return _held(coup, event)
        case ev.Edited():
            return _edited(coup, event)
        case ev.TakenBack():
            if coup.surplus == 1 and not coup.holds:  # no card is left to burn or keep
                coup = coup._replace(surplus_remedy=None, message="")
            return coup._replace(draws=coup.draws[:-1], just_typed=False)
        case ev.Held():
            return coup
        case _:
            assert_never(event)


def with_doubt(doubts: tuple[Doubt, ...], new: Doubt) -> tuple[Doubt, ...]:
    """It takes the place of one with the same cause and subject, so that a flapping line cannot pile them up."""
    return tuple({(d.cause, d.kind, d.card): d for d in (*doubts, new)}.values())


def _held(coup: Coup, event: ev.Misdeal | ev.Escalated) -> Coup:
    return _with(
        coup, with_doubt(coup.doubts, Doubt(event.cause, event.kind, event.card, event.message, event.what))
    )


def _edited(coup: Coup, event: ev.Edited) -> Coup:
    left = (d for at, d in enumerate(coup.doubts) if d.kind in (None, *event.holds) and at not in event.cured)
    veiled = coup.veiled and coup.status is not Status.NEXT  # before its first card there is nothing to hide
    source = Source.KEY_IN if event.keyed else coup.source
    return _with(
        coup._replace(draws=event.draws, veiled=veiled, source=source, just_typed=False), tuple(left)
    )


def _with(coup: Coup, doubts: tuple[Doubt, ...]) -> Coup:
    message = " ".join(doubt.message for doubt in doubts if doubt.message)
    return coup._replace(doubts=doubts, alert=any(doubt.kind for doubt in doubts), message=message)
