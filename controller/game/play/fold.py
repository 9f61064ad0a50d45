"""How each event changes the table. Nothing here decides anything."""

from collections.abc import Callable
from typing import Any, assert_never, get_args

from controller.game import events as ev
from controller.game.cards import UNSEEN, Card, Run, Side
from controller.game.coup import Draw, Status
from controller.game.inputs import Action
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.finding import Finding
from controller.game.play.coup import Coup
from controller.game.play.life import moved
from controller.game.play.progress import advance, advance_current
from controller.game.play.state import RECENT_SHOES, Shoe, State
from controller.game.values import fields_of, replace


def apply(state: State, event: ev.Event) -> State:
    return _APPLY[type(event)](state, event)


def _apply_to_current(state: State, event: ev.CurrentCoupEvent) -> State:
    coup = advance_current(state.coup, event)
    if type(event) is ev.Overdrawn:
        return replace(state, coup=coup, buzzing=True)
    return replace(state, coup=coup)


def _apply_to_numbered(state: State, event: ev.NumberedCoupEvent) -> State:
    before = state.find(event.shoe, event.coup)
    assert before is not None
    after = advance(before, event)
    if before is state.coup:
        state = replace(state, coup=after)
    elif before is state.coups[-1]:
        state = _with_latest(state, after)
    else:
        state = _with_closed(state, tuple([after if coup is before else coup for coup in state.coups]))
    if type(event) is ev.Misdeal and event.dealer == state.dealer:
        state = replace(state, shift=ev.Shift(state.shift.coups, state.shift.misdeals + 1))

    match event:
        case ev.Settled() | ev.Voided() if after is state.latest and after.revision == 1:
            return replace(state, current=True)
        case ev.Misdeal(finding=Finding(remedy=Remedy.ALARM)):
            return replace(state, shoe=replace(state.shoe, unshuffled=event.finding), buzzing=True)
        case ev.Misdeal(finding=Finding(remedy=Remedy.NOTICE)):
            return state
        case ev.Misdeal() | ev.Escalated():
            return replace(state, buzzing=True)
        case ev.Edited() if before.closed and before.shoe == state.shoe.number:
            return _swap_out(state, Run.of(before.cards), Run.of(after.cards))
    return state


def _opened(state: State, event: ev.Opened) -> State:
    shoe, coup = state.shoe, state.coup
    if coup.number == 1:
        shoe = replace(shoe, partial=not (shoe.out or (shoe.announced and state.rules.burn == 0)))
    coup = replace(
        coup,
        status=moved(coup, event),
        concealed=event.concealed,
        dealer=state.dealer,
        pack=state.pack,
        remark="",
        after_break=state.lost_by is not None,
    )
    shift = ev.Shift(state.shift.coups + 1, state.shift.misdeals)
    shoe = replace(shoe, burn_owed=0, restarted=False)
    return replace(state, shoe=shoe, coup=coup, shift=shift, pack_used=True)


def _closed(state: State, event: ev.Closed) -> State:
    coup, following = state.coup, state.coup.number + 1
    return replace(
        state,
        shoe=replace(state.shoe, out=state.all_out, burned=0, burns_typed=0),
        coup=Coup(coup.shoe, following, state.rules, round=state.round_of(coup.shoe, following)),
        coups=(*state.coups, replace(coup, status=moved(coup, event))),
        current=True,
        lost_by=state.lost_by if coup.holding or not state.following else None,
    )


def _shoe_opened(state: State, event: ev.ShoeOpened) -> State:
    waiting = tuple(map(Coup.restored, event.waiting))
    state = State(
        shoe=Shoe(event.shoe, event.rules.decks, unshuffled=event.alarm),
        coups=waiting,
        waiting=waiting,
        recent=(*state.recent, event.previous)[-RECENT_SHOES:],
        pack=event.pack,
        **fields_of(ev.Lasting, event),
    )
    first_round = event.round or state.round_of(event.shoe, 1)
    return replace(state, coup=Coup(event.shoe, 1, event.rules, round=first_round, bets=event.bets))


def _trusted(state: State) -> State:
    """Once the place is found, nobody need be told to find it."""
    notice = state.coup.notice
    if state.following and notice and notice.kind is Kind.LOST_FRAMES:
        return replace(state, coup=replace(state.coup, notice=None))
    return state


def _minted(state: State, mint: str) -> State:
    """A coup that nothing has happened to gets a new id. If this is a backup, the old id may have been played."""
    state, coup = replace(state, mint=mint), state.coup
    if coup.status is Status.NEXT and not (coup.bets or coup.flags):
        return replace(state, coup=replace(coup, round=state.round_of(coup.shoe, coup.number)))
    return state


def _with_closed(state: State, coups: tuple[Coup, ...]) -> State:
    return replace(state, coups=coups, waiting=tuple([coup for coup in coups if coup.holding]))


def _swap_out(state: State, old: str, new: str) -> State:
    return replace(state, shoe=replace(state.shoe, out=state.shoe.out.with_last(old, new), burns_typed=0))


def _with_latest(state: State, latest: Coup) -> State:
    return _with_closed(state, (*state.coups[:-1], latest))


def _carry(state: State, card: Card | None) -> State:
    """A face-down card (None) was a stray; one that was read was the last draw."""
    latest = state.latest
    if latest and card:
        state = _with_latest(_swap_out(state, card, ""), replace(latest, draws=latest.draws[:-1]))
    elif latest and _stray_lies_face_down(state, latest):
        state = _with_latest(_swap_out(state, UNSEEN, ""), replace(latest, strays=latest.strays[:-1]))
    elif _burn_lies_face_down(state):
        state = _swap_out(state, UNSEEN, "")
    draw = Draw(card) if card else Draw(None, Side.PLAYER, 1)
    return replace(state, coup=replace(state.coup, draws=(draw,), carried=True))


def _disclose(state: State, card: Card) -> State:
    coup, latest = state.coup, state.latest
    if coup.strays:
        return replace(state, coup=replace(coup, strays=(*coup.strays[:-1], card)))
    if latest and _stray_lies_face_down(state, latest):
        return _with_latest(
            _swap_out(state, UNSEEN, card), replace(latest, strays=(*latest.strays[:-1], card))
        )
    return _swap_out(state, UNSEEN if _burn_lies_face_down(state) else "", card)


def _stray_lies_face_down(state: State, latest: Coup) -> bool:
    return latest.strays[-1:] == (None,) and not state.drawn_since_close


def _burn_lies_face_down(state: State) -> bool:
    return state.drawn_since_close and state.shoe.out.endswith(UNSEEN)


def _apply_to_table(state: State, event: ev.TableEvent) -> State:
    shoe, coup = state.shoe, state.coup
    match event:
        case ev.Trusted():
            return _trusted(replace(state, trust=event.trust))
        case ev.Opened():
            return _opened(state, event)
        case ev.Closed():
            return _closed(state, event)
        case ev.Burned():
            out, owed = shoe.out.then(event.card or UNSEEN), max(0, shoe.burn_owed - 1)
            typed = shoe.burns_typed + 1 if event.by_hand and not shoe.burn_owed else 0
            shoe = replace(shoe, out=out, burn_owed=owed, burned=shoe.burned + 1, burns_typed=typed)
            return replace(state, shoe=shoe, coup=replace(coup, typed=0))
        case ev.Unburned():
            shoe = replace(
                shoe, out=Run(shoe.out[:-2]), burned=shoe.burned - 1, burns_typed=shoe.burns_typed - 1
            )
            return replace(state, shoe=shoe)
        case ev.ShoeOpened():
            return _shoe_opened(state, event)
        case ev.ShoeAnnounced():
            return replace(state, shoe=replace(shoe, announced=True, last_coup=None))
        case ev.Configured():
            coup = replace(coup, rules=event.rules) if coup.status is Status.NEXT else coup
            shoe = replace(shoe, decks=max(event.rules.decks, shoe.decks if state.cards_out else 0))
            return replace(state, table=event.table, rules=event.rules, shoe=shoe, coup=coup)
        case ev.DutySet():
            used = state.pack_used and event.pack == state.pack
            shift = state.shift if event.dealer == state.dealer else ev.Shift()
            return replace(
                state,
                dealer=event.dealer,
                shift=shift,
                pack=event.pack,
                next_pack=event.next_pack,
                pack_used=used,
            )
        case ev.Linked():
            return replace(state, connected=event.connected, numbered=event.numbered)
        case ev.PlaceLost():
            return replace(state, lost_by=event.cause)
        case ev.Minted():
            return _minted(state, event.mint)
        case ev.Handed():
            coup = replace(coup, concealed=False, open_draws=False, verdict=None, to_type=event.to_type)
            return replace(state, no_reader=event.no_reader, coup=coup)
        case ev.Restarted():
            return replace(state, shoe=replace(shoe, restarted=True))
        case ev.Tagged():
            return replace(state, shoe=replace(shoe, tags=shoe.tags | {event.tag}))
        case ev.Ruled(action=Action.NOTE):
            return state
        case ev.Dimmed():
            return replace(state, current=False)
        case ev.Ruled(action=Action.BURN):
            return replace(state, shoe=replace(shoe, burn_ruled=event.coup, burns_typed=0), buzzing=False)
        case ev.Silenced() | ev.Ruled():
            return replace(state, buzzing=False)
        case ev.BurnOwed():
            return replace(state, shoe=replace(shoe, burn_owed=event.cards))
        case ev.Disclosed():
            return _disclose(state, event.card)
        case ev.Carried():
            return _carry(state, event.card)
        case ev.CutShown():
            return replace(state, shoe=replace(shoe, last_coup=event.last_coup, cut_at=state.cards_out))
        case ev.AlarmCleared():
            return replace(state, shoe=replace(shoe, unshuffled=None, cleared_at=state.cards_out))
        case ev.Reopened():
            last = state.coups[-1]
            state = _with_closed(_swap_out(state, last.run, ""), state.coups[:-1])
            return replace(state, coup=replace(last, status=moved(last, event)))
        case ev.Recalled() | ev.Inserted():
            return _with_closed(state, (Coup.restored(event.past), *state.coups))
        case ev.StakeRefused() | ev.Commissioned() | ev.LimitsSet():
            return state
        case _:
            assert_never(event)


_APPLY: dict[type, Callable[[State, Any], State]] = {
    **dict.fromkeys(get_args(ev.CurrentCoupEvent), _apply_to_current),
    **dict.fromkeys(get_args(ev.NumberedCoupEvent), _apply_to_numbered),
    **dict.fromkeys(get_args(ev.TableEvent), _apply_to_table),
}
