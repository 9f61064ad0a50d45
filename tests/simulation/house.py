"""A setup, as the config that a technician would write for it."""

from tests.simulation.wires import WIRES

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
    }
    return {
        "rules": rules | ({"burn_each_coup": setup.each_coup} if setup.each_coup else {}),
        "coup": {"close": setup.close, "reveal": setup.reveal},
        "remedies": {"overdraw": setup.overdraw, **REMEDIES[setup.house]},
        "reader": {"protocol": WIRES[setup.reader].protocol, "double_scan_seconds": 0.3 * setup.scans},
    }


def changed(settings):
    """Fewer decks, so that the cards out may be more than the shoe now holds, and another remedy."""
    decks, overdraw = settings["rules"]["decks"], settings["remedies"]["overdraw"]
    return settings | {
        "rules": settings["rules"] | {"decks": {8: 6, 6: 8, 2: 1}.get(decks, decks)},
        "remedies": settings["remedies"] | {"overdraw": "next-coup" if overdraw == "burn" else "burn"},
    }
