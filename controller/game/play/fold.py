"""How each event changes the table. Nothing here decides anything."""

from collections.abc import Callable
from typing import Any, assert_never, get_args

from controller.game import events as ev
from controller.game.cards import UNSEEN, Card, Run, Side
from controller.game.coup import Draw, Status
from controller.game.doubt import Cause, Doubt
from controller.game.inputs import Action
from controller.game.misdeals.catalogue import Remedy
from controller.game.play.coup import Coup
from controller.game.play.life import moved
from controller.game.play.progress import advance, advance_current, with_doubt
from controller.game.play.state import RECENT_SHOES, Shoe, State


def apply(state: State, event: ev.Event) -> State:
    return _APPLY[type(event)](state, event)


def _apply_to_current(state: State, event: ev.CurrentCoupEvent) -> State:
    coup = advance_current(state.coup, event)
    if type(event) is ev.Overdrawn:
        return state._replace(coup=coup, buzzing=True)
    return state._replace(coup=coup)


def _apply_to_numbered(state: State, event: ev.NumberedCoupEvent) -> State:
    before = state.find(event.shoe, event.coup)
    assert before is not None
    after = advance(before, event)
    if before is state.coup:
        state = state._replace(coup=after)
    elif before is state.coups[-1]:
        state = _with_latest(state, after)
    else:
        state = _with_closed(state, tuple([after if coup is before else coup for coup in state.coups]))

    match event:
        case ev.Settled() | ev.Voided() if after is state.latest and after.revision == 1:
            return state._replace(current=True, doubts=_without(state, Cause.DEAF))
        case ev.Misdeal(remedy=Remedy.ALARM):
            return state._replace(shoe=state.shoe._replace(unshuffled=event.message), buzzing=True)
        case ev.Misdeal(remedy=Remedy.NOTICE):
            return state
        case ev.Misdeal() | ev.Escalated():
            return state._replace(buzzing=True)
        case ev.Edited() if before.closed and before.shoe == state.shoe.number:
            return _swap_out(state, Run.of(before.cards), Run.of(after.cards))
    return state


def _without(state: State, *causes: Cause) -> tuple[Doubt, ...]:
    return tuple([doubt for doubt in state.doubts if doubt.cause not in causes])


def _opened(state: State, event: ev.Opened) -> State:
    shoe, coup, doubts = state.shoe, state.coup, state.doubts
    if coup.number == 1:
        shoe = shoe._replace(partial=not (shoe.out or (shoe.announced and state.rules.burn == 0)))
    if doubts and event.by_reader:
        after_silence = state.doubted(Cause.UNHEARD) or state.doubted(Cause.TAIL)
        coup = coup._replace(doubts=coup.doubts + doubts, after_silence=after_silence)
        doubts = tuple(doubt for doubt in doubts if doubt.cause is Cause.STALL)  # that lasts for a time
    coup = coup._replace(
        status=moved(coup, event), concealed=event.concealed, dealer=state.dealer, pack=state.pack, remark=""
    )
    return state._replace(
        shoe=shoe._replace(burn_owed=0, restarted=False), coup=coup, doubts=doubts, pack_used=True
    )


def _closed(state: State, event: ev.Closed) -> State:
    """Its quiet doubts have been weighed by now: each is answered, or has become a hold."""
    coup = state.coup
    closed = coup._replace(status=moved(coup, event), doubts=tuple([d for d in coup.doubts if d.kind]))
    return state._replace(
        shoe=state.shoe._replace(out=state.all_out, burned=0),
        coup=Coup(coup.shoe, coup.number + 1, state.rules),
        coups=(*state.coups, closed),
        current=True,
    )


def _shoe_opened(state: State, event: ev.ShoeOpened) -> State:
    waiting = tuple(map(Coup.restored, event.waiting))
    return State(
        table=event.table,
        rules=event.rules,
        shoe=Shoe(event.shoe, event.rules.decks),
        coup=Coup(event.shoe, 1, event.rules, bets=event.bets),
        coups=waiting,
        waiting=waiting,
        recent=(*state.recent, event.previous)[-RECENT_SHOES:],
        dealer=event.dealer,
        pack=event.pack,
        connected=event.connected,
        buzzing=event.buzzing,
    )


def _with_closed(state: State, coups: tuple[Coup, ...]) -> State:
    return state._replace(coups=coups, waiting=tuple([coup for coup in coups if coup.doubts and coup.holds]))


def _swap_out(state: State, old: str, new: str) -> State:
    return state._replace(shoe=state.shoe._replace(out=state.shoe.out.with_last(old, new)))


def _with_latest(state: State, latest: Coup) -> State:
    return _with_closed(state, (*state.coups[:-1], latest))


def _carry(state: State, card: Card | None) -> State:
    """A face-down card (None) was a stray; one that was read was the last draw."""
    latest = state.latest
    if latest and card:
        state = _with_latest(_swap_out(state, card, ""), latest._replace(draws=latest.draws[:-1]))
    elif latest and _stray_lies_face_down(state, latest):
        state = _with_latest(_swap_out(state, UNSEEN, ""), latest._replace(strays=latest.strays[:-1]))
    elif _burn_lies_face_down(state):
        state = _swap_out(state, UNSEEN, "")
    draw = Draw(card) if card else Draw(None, Side.PLAYER, 1)
    return state._replace(coup=state.coup._replace(draws=(draw,), carried=True))


def _disclose(state: State, card: Card) -> State:
    coup, latest = state.coup, state.latest
    if coup.strays:
        return state._replace(coup=coup._replace(strays=(*coup.strays[:-1], card)))
    if latest and _stray_lies_face_down(state, latest):
        return _with_latest(
            _swap_out(state, UNSEEN, card), latest._replace(strays=(*latest.strays[:-1], card))
        )
    return _swap_out(state, UNSEEN if _burn_lies_face_down(state) else "", card)


def _stray_lies_face_down(state: State, latest: Coup) -> bool:
    return latest.strays[-1:] == (None,) and not state.drawn_since_close


def _burn_lies_face_down(state: State) -> bool:
    return state.drawn_since_close and state.shoe.out.endswith(UNSEEN)


def _apply_to_table(state: State, event: ev.TableEvent) -> State:
    shoe, coup = state.shoe, state.coup
    match event:
        case ev.Opened():
            return _opened(state, event)
        case ev.Closed():
            return _closed(state, event)
        case ev.Burned():
            out, owed = shoe.out.then(event.card or UNSEEN), max(0, shoe.burn_owed - 1)
            shoe = shoe._replace(out=out, burn_owed=owed, burned=shoe.burned + 1)
            return state._replace(shoe=shoe, coup=coup._replace(just_typed=False))
        case ev.ShoeOpened():
            return _shoe_opened(state, event)
        case ev.ShoeAnnounced():
            shoe = shoe._replace(announced=True, last_coup=None)
            return state._replace(shoe=shoe, doubts=_without(state, Cause.REST, Cause.BURN))
        case ev.Configured():
            coup = coup._replace(rules=event.rules) if coup.status is Status.NEXT else coup
            shoe = shoe._replace(decks=max(event.rules.decks, shoe.decks if state.cards_out else 0))
            return state._replace(table=event.table, rules=event.rules, shoe=shoe, coup=coup)
        case ev.DutySet():
            used = state.pack_used and event.pack == state.pack
            return state._replace(
                dealer=event.dealer, pack=event.pack, next_pack=event.next_pack, pack_used=used
            )
        case ev.Linked():
            doubts = _without(state, Cause.DEAF) + (() if event.connected else (Doubt(Cause.DEAF),))
            return state._replace(connected=event.connected, doubts=doubts)
        case ev.Doubted():
            return state._replace(doubts=with_doubt(state.doubts, Doubt(event.cause, heard=event.heard)))
        case ev.Answered():
            return state._replace(doubts=_without(state, *event.causes))
        case ev.Handed():
            coup = coup._replace(concealed=False, open_draws=False, verdict=None)
            return state._replace(by_hand=event.on, no_reader=event.no_reader, coup=coup)
        case ev.Restarted():
            return state._replace(shoe=shoe._replace(restarted=True), doubts=_without(state, Cause.REST))
        case ev.Tagged():
            return state._replace(shoe=shoe._replace(tags=shoe.tags | {event.tag}))
        case ev.Ruled(action=Action.NOTE):
            return state
        case ev.Dimmed():
            return state._replace(current=False)
        case ev.Ruled(action=Action.BURN):
            return state._replace(shoe=shoe._replace(burn_ruled=event.coup), buzzing=False)
        case ev.Silenced() | ev.Ruled():
            return state._replace(buzzing=False)
        case ev.BurnOwed():
            return state._replace(shoe=shoe._replace(burn_owed=event.cards))
        case ev.Disclosed():
            return _disclose(state, event.card)
        case ev.Carried():
            return _carry(state, event.card)
        case ev.CutShown():
            return state._replace(shoe=shoe._replace(last_coup=event.last_coup, cut_at=state.cards_out))
        case ev.AlarmCleared():
            return state._replace(shoe=shoe._replace(unshuffled="", cleared_at=state.cards_out))
        case ev.Reopened():
            last = state.coups[-1]
            state = _with_closed(_swap_out(state, last.run, ""), state.coups[:-1])
            return state._replace(coup=last._replace(status=moved(last, event)))
        case ev.Recalled():
            return _with_closed(state, (Coup.restored(event.past), *state.coups))
        case ev.StakeRefused() | ev.Commissioned():
            return state
        case _:
            assert_never(event)


_APPLY: dict[type, Callable[[State, Any], State]] = {
    **dict.fromkeys(get_args(ev.CurrentCoupEvent), _apply_to_current),
    **dict.fromkeys(get_args(ev.NumberedCoupEvent), _apply_to_numbered),
    **dict.fromkeys(get_args(ev.TableEvent), _apply_to_table),
}
