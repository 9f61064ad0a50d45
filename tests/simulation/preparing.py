"""Between coups: the dealer waits until the table is ready, changes the shoe, and burns."""

from drivers.simulated.punto_banco import value
from tests.simulation.dealer import PATIENCE
from tests.simulation.script import Spot


def shoe_is_due(dealer):
    view = dealer.screen.view
    return dealer.changes_shoe or (view and "Change the shoe" in view.prompt)


def prepare(dealer):
    yield from await_table(dealer)
    if shoe_is_due(dealer):
        yield from change_shoe(dealer)
        yield dealer.some_time(2000, 8000) + 10_000 * dealer.restart_is_near
        yield from await_table(dealer)
    if dealer.setup.each_coup and not dealer.burned and not (dealer.surplus and dealer.keeps):
        dealer.own_burn = dealer.screen.rulings
        yield from dealer.burn_one(dealer.marked)


def await_table(dealer):
    closes = burns = 0
    for _ in range(PATIENCE):
        view = dealer.screen.view
        prompt = view.prompt if view else ""
        if dealer.burned_at is not None and dealer.burned_at != dealer.screen.seq:
            dealer.burned_at = None
        owns = dealer.own_burn == dealer.screen.rulings and (dealer.hasty or dealer.marked)
        if view and not view.following and not view.fault and _clears(dealer, view):
            dealer.table_clear()
            yield 1000
        elif dealer.burned_at is not None and not (dealer.hasty and owns):
            yield from dealer.wait() if view and view.fault == "reader" else [1000]
        elif "Burn a card" in prompt and not owns and burns < 24:
            burns += 1
            yield from dealer.burn_one(dealer.marked)
            yield 700
        elif dealer.hasty and not dealer.lamp_forbids(view):
            break
        elif (
            view
            and view.phase == "dealing"
            and ("Press result" in prompt or "Call the" in prompt)
            and closes < 1
        ):
            closes += 1
            yield from dealer.close_again()
            yield 12_000
        elif dealer.must_stop(view) or view.phase == "dealing" or (dealer.patient and dealer.screen.holds):
            yield from dealer.wait()
        else:
            break
    else:
        dealer.table.witness.gave_up(f"the dealer waits for ever at {prompt!r}")
    dealer.waiting = False


def _clears(dealer, view):
    """When hasty, he gives Table clear only where it is part of every shoe."""
    return not dealer.hasty or view.phase == "burn"


def change_shoe(dealer):
    felt, burn = dealer.felt, dealer.setup.burn
    yield from dealer.reach(Spot.shoe)
    felt.change_shoe(dealer.table.rules["rules"]["decks"])
    felt.burning, dealer.surplus = True, None
    if dealer.wire.numbered:
        yield from dealer.send("a new shoe", dealer.wire.new_shoe())
    else:
        dealer.lost -= not dealer.table.machine.daemon  # a press that nothing hears is lost too
        yield from dealer.announce_shoe()
    yield dealer.some_time(1600, 2500)
    dealer.own_burn, index, count = dealer.screen.rulings, 0, {"none": 0, "three": 3}.get(burn, 1)
    while index < count:
        yield from dealer.reach((Spot.burn1, Spot.burn2)[index > 0])
        card = felt.draw(dealer.random)
        if index == 0 and burn != "three":
            count += value(card.face)
        if dealer.marked and index and dealer.slip("miscount"):
            count += dealer.random.choice((-1, 1)) if count > index + 1 else 1
        yield from dealer.burn(card, dealer.marked, index, count)
        index += 1
    felt.burning = dealer.burned = False
    yield from dealer.reach(Spot.burned)
