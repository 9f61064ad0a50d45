"""A round, and its coup: dealt by the rules, but for the script's mistakes."""

from drivers.simulated.punto_banco import BANKER, PLAYER
from tests.simulation.dealer import PATIENCE, GivenUp
from tests.simulation.preparing import await_table, change_shoe, prepare, shoe_is_due
from tests.simulation.script import Spot


def play(dealer, this_round, patient):
    """Returns the coup."""
    dealer.take_up(this_round, patient)
    yield 5000
    # An unmarked burn, or a shoe's restart, could hide a coup, so it holds a stake. `late-stake` tries that.
    could_hide_a_coup = shoe_is_due(dealer) and (dealer.wire.numbered or not dealer.marked)
    if "stake" in dealer.habits and not could_hide_a_coup:
        dealer.table.stakes.place(named=dealer.habits["stake"])
    yield 1000
    yield from dealer.reach(Spot.bets)
    yield dealer.some_time(6000, 12_000)
    dealer.busy = True
    yield from prepare(dealer)
    try:
        yield from _deal(dealer)
    except GivenUp:
        dealer.table.tell(f"dealer: gives up {dealer.coup}")
    dealer.coup.over, dealer.burned = True, False
    yield 500
    yield from dealer.reach(Spot.paid)
    return dealer.coup


def _deal(dealer):
    yield from dealer.reach(Spot.card1)
    view = dealer.screen.view
    if dealer.burned_at is not None or dealer.lamp_forbids(view) or (view and "Burn a card" in view.prompt):
        yield from await_table(dealer)
    kept = dealer.surplus if dealer.keeps else None
    dealer.surplus, dealer.keeps, dealer.own_burn, dealer.unread = None, False, None, []
    dealer.voids = (dealer.screen.voids, dealer.screen.ruled_voids)
    coup = dealer.coup = dealer.felt.begin(dealer.setup.reveal == "on-close")
    if kept:
        dealer.table.witness.check_kept(kept)
        kept.kept = True
        dealer.felt.lay(coup, kept)
        yield from dealer.send(f"opens the coup with the kept {kept.face}", dealer.wire.kept(kept.face))
    while coup.owed:
        if coup.cards:
            yield dealer.pace()
            yield from dealer.reach(Spot.card1 + len(coup.cards))
            yield from _heed(dealer)
        yield from _slips_in_mid_coup(dealer)
        yield from _deal_card(dealer, coup)
    yield from _finish(dealer, coup)


def _heed(dealer):
    """He stops for a hold or a fault, unless hasty; and he gives up a coup that he is told is void."""
    screen = dealer.screen
    if not dealer.hasty and dealer.must_stop(screen.view) and dealer.may_pause():
        for _ in range(PATIENCE):
            if not dealer.must_stop(screen.view):
                break
            yield from dealer.wait()
        else:
            dealer.table.witness.gave_up(
                f"the dealer waits for ever at {screen.view and screen.view.prompt!r}"
            )
        dealer.waiting = False
    heeds_any = dealer.types or not dealer.hasty
    if screen.ruled_voids > dealer.voids[1] or (screen.voids > dealer.voids[0] and heeds_any):
        dealer.voids = (screen.voids, screen.ruled_voids)
        if not dealer.wire.numbered:
            raise GivenUp
        if dealer.random.random() < 0.5:  # or else he draws on until the shoe is content
            yield from dealer.send("makes the shoe quit", dealer.wire.quit())
            raise GivenUp


def _slips_in_mid_coup(dealer):
    if not dealer.coup.cards or not dealer.slips:
        return
    if dealer.slip("give-up"):
        yield from _give_up(dealer)
    if "close-early" in dealer.slips:
        for_good = dealer.slips.pop("close-early")
        yield from _close(dealer)
        if for_good:
            raise GivenUp
        yield dealer.pace()
        yield from _heed(dealer)


def _give_up(dealer):
    """The shoe is changed in mid-coup."""
    dealer.coup.over = True
    if dealer.wire.numbered:
        yield from dealer.send("makes the shoe quit", dealer.wire.quit())
    else:
        yield from change_shoe(dealer)
    raise GivenUp


def _deal_card(dealer, coup):
    side, card = coup.owed, dealer.felt.draw(dealer.random, twin=dealer.slip("twin"))
    dealer.felt.lay(coup, card)
    number, face = len(coup.hands[side == BANKER]), card.face
    if dealer.slips:
        if dealer.slip("unread"):
            face = None
            dealer.unread.append(card)
        elif "misread" in dealer.slips:
            face = card.read_as = _face_already_out(dealer) or face
        if dealer.slip("wrong-side"):
            side = PLAYER if side == BANKER else BANKER
    read = "" if face == card.face else f", read as {face or 'nothing'}"
    yield from dealer.scan(f"{card.face} to {side}{read}", dealer.wire.card(face, side, number))


def _face_already_out(dealer):
    """A misread that can be noticed: the pack's only copy is in a coup that the table settled in this shoe."""
    dealer.slips["misread"] -= 1
    if dealer.slips["misread"] <= 0:
        del dealer.slips["misread"]
    view, felt = dealer.screen.view, dealer.felt
    if not (view and dealer.table.machine.calm and dealer.line.calm and len(felt.coups) > 1):
        return None
    last = felt.coups[-2]
    if last.settled_as and last.settled_as[0] == view.shoe and last.cards[0].number >= felt.shoe_began:
        return last.cards[len(dealer.coup.cards) % len(last.cards)].face
    return None


def _finish(dealer, coup):
    if dealer.closes == "timer" and not dealer.wire.numbered:
        coup.over = True  # its last card is all the close that it gets
    yield dealer.pace()
    if "overdraw" in dealer.slips or any(f.kind == "overdraw" for f in dealer.faults):
        yield from _overdraw(dealer, coup)
    if dealer.wire.conceals:
        yield from _show(dealer, coup)
    yield from dealer.reach(Spot.close)
    if not coup.over and dealer.random.random() < 0.5:
        yield from _heed(dealer)
    if not dealer.slip("no-close"):
        yield from _close(dealer)
    if dealer.slip("close-twice"):
        yield 700
        yield from dealer.close_again()
    if dealer.wire.numbered and dealer.random.random() < 0.6:
        yield 500
        yield from dealer.send("the shoe stands by", dealer.wire.standby())


def _overdraw(dealer, coup):
    """At once, and only while the coup is open: later, it would be a card between coups."""
    dealer.faults = [fault for fault in dealer.faults if fault.kind != "overdraw"]
    if coup.settled_as or dealer.screen.voids > dealer.voids[0]:
        return
    dealer.surplus, dealer.message = (
        dealer.felt.draw(dealer.random),
        dealer.screen.view and dealer.screen.staff.message,
    )
    dealer.keeps = dealer.wire.numbered and dealer.setup.overdraw in ("next-coup", "free-hand")
    side = PLAYER if len(coup.hands[0]) == 2 else BANKER
    face = None if dealer.slip("unread") and not dealer.wire.numbered else dealer.surplus.face
    yield from dealer.scan(
        f"draws {dealer.surplus.face}, too many", dealer.wire.surplus(face, side, dealer.keeps)
    )
    yield dealer.pace()


def _show(dealer, coup):
    dealt = {PLAYER: 0, BANKER: 0}
    for index, card in enumerate(coup.cards):
        side = PLAYER if index in (0, 2) or (index == 4 and len(coup.hands[0]) == 3) else BANKER
        dealt[side] += 1
        yield from dealer.reach(Spot.show3 if index > 1 else Spot.show1)
        if card not in dealer.unread:
            yield from dealer.send(
                f"the shoe shows {card.face}", dealer.wire.show(card.face, side, dealt[side])
            )
        yield 50


def _close(dealer):
    coup = dealer.coup
    if dealer.wire.numbered:
        yield from dealer.send(
            "the shoe gives its result", dealer.wire.close(coup, dealer.slip("wrong-result"))
        )
        coup.over = True
    if dealer.closes == "call":
        coup.over = not coup.owed
        yield from dealer.call(wrongly=dealer.slip("wrong-result"))
    elif dealer.closes == "button":
        if dealer.wire.numbered:
            yield 800
            yield from dealer.reach(Spot.press)
        coup.over = not coup.owed
        dealer.press("result")
    elif dealer.closes == "reader" and not dealer.wire.numbered:
        coup.over = not coup.owed
        yield from dealer.send("END", dealer.wire.close(coup))
