"""The check that every page must pass finds each kind of fault, and only those."""

from tests.rigs.legible import unreadable

NARROW = "width: 40px; white-space: nowrap"
FAULTS = {
    '<p style="font-size: 11px">Limits</p>': "is tiny: 11.0 px",
    '<svg width="50" viewBox="0 0 100 100"><text y="50" font-size="20">B</text></svg>': "is tiny: 10.0 px",
    f'<p style="{NARROW}; overflow: hidden; text-overflow: ellipsis">Baccarat 7</p>': "clipped by p",
    f'<p style="{NARROW}; overflow: auto">89,311.84</p>': "clipped by p",
    '<p style="height: 8px; overflow: hidden">Tie</p>': "clipped by p",
    f'<p style="{NARROW}; background: red">Banker wins</p>': "spills out of p",
    '<p style="margin-left: 99vw">Commission</p>': "runs off the page",
    '<body style="overflow: hidden"><p style="margin-top: 100vh">Limits</p>': "runs off the page",
    '<p>Player</p><p style="margin-top: -30px">Banker</p>': 'overlaps "Player"',
    '<p style="width: 40px; overflow-wrap: anywhere">89,311.84</p>': "splits the figure 89,311.84",
    "<p hidden>Not live</p>": "the page shows no text",
}
SOUND = [
    '<p style="line-height: 1">Player<br>Banker</p>',
    '<p style="margin-top: 200vh">Further down</p>',
    '<div style="height: 20px; overflow: auto">1<br>2<br>3</div><p>After the list</p>',
    '<p>Behind</p><p style="position: fixed; top: 0; background: white">Recorded</p>',
]


def test_each_fault_is_found_and_a_sound_page_passes(page):
    for markup, fault in FAULTS.items():
        page.set_content(f"<!doctype html>{markup}")
        assert fault in " ".join(unreadable(page)), markup
    for markup in SOUND:
        page.set_content(f"<!doctype html>{markup}")
        assert unreadable(page) == [], markup
