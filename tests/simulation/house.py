"""A setup, as the config that a technician would write for it, and what its wagers pay."""

from drivers.simulated.punto_banco import BANKER, STANDARD, TIE, total
from tests.simulation.links import LINKS
from tests.simulation.wires import WIRES

_ROWS = STANDARD.banker_draws_against
TABLEAUS = {  # as an Italian rule sheet has it, Banker draws on every 3 and on no 6
    "standard": STANDARD,
    "own": STANDARD._replace(banker_draws_against=(*_ROWS[:3], range(10), *_ROWS[4:6], (), ())),
}
WAGERS = {"standard": ("banker", "tie"), "own": ("banker", "lucky_6", "tie")}
_LUCKY_6 = [
    {"winner": "banker", "banker_total": 6, "banker_cards": cards, "odds": odds}
    for cards, odds in ((2, 12), (3, 20))
]

REMEDIES = {
    "usual": {},
    "holding": {"underdraw": "hold", "interrupted": "hold", "lost_frames": "hold", "stalled": "hold"},
    "voiding": {"underdraw": "void", "unreadable": "void", "wrong_side": "void", "result_mismatch": "void"},
    "easy": {"wrong_side": "by-order"},
}


def settings_for(setup):
    rules = {
        "decks": setup.decks,
        "burn": {"none": 0, "three": 3}.get(setup.burn, "by-card"),
        "burn_marked": setup.burn in ("none", "marked"),
        "burn_each_coup": setup.each_coup,
    }
    reader = {"protocol": WIRES[setup.reader].protocol, "double_scan_seconds": 0.3 * setup.scans}
    money = {}
    if setup.game == "own":
        rows = {str(on): list(row) for on, row in enumerate(TABLEAUS["own"].banker_draws_against)}
        rules |= {"tableau": {"banker_draws_against": rows}, "restart_opens_shoe": setup.burn != "marked"}
        money = {"payouts": {"commission_step": 25, "tie": 9}, "wagers": {"lucky_6": {"pays": _LUCKY_6}}}
    return money | {
        "rules": rules,
        "coup": {"close": setup.close, "reveal": setup.reveal},
        "remedies": {"overdraw": setup.overdraw, **REMEDIES[setup.house]},
        "reader": reader | LINKS[setup.link].settings,
    }


def net(game, wager, stake, coup):
    """What that stake gains on a coup of the felt."""
    banker, own = coup.hands[1], game == "own"
    if wager == "tie":
        return stake * (9 if own else 8) if coup.winner == TIE else -stake
    if wager == "lucky_6":
        return stake * {2: 12, 3: 20}[len(banker)] if (coup.winner, total(banker)) == (BANKER, 6) else -stake
    chip = 25 if own else 1
    commission = -(-stake // (20 * chip)) * chip
    return {BANKER: stake - commission, TIE: 0}.get(coup.winner, -stake)


def changed(settings):
    """Fewer decks, so that the cards out may be more than the shoe now holds, and another remedy."""
    decks, overdraw = settings["rules"]["decks"], settings["remedies"]["overdraw"]
    return settings | {
        "rules": settings["rules"] | {"decks": {8: 6, 6: 8, 2: 1}.get(decks, decks)},
        "remedies": settings["remedies"] | {"overdraw": "next-coup" if overdraw == "burn" else "burn"},
    }
