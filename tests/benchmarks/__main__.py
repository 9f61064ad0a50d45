"""`python -m tests.benchmarks`: every figure of the daemon's speed and size, beside its goal. It needs Mosquitto.

Run it on an idle machine, with --folder on the disk that the journal would be on.
"""

import argparse
import compileall
import tempfile
from pathlib import Path

from tests.benchmarks import footprint, throughput
from tests.benchmarks.readers import footprints
from tests.benchmarks.tables import quiet_race, race_under_load, table
from tests.trials import big_journal

ROOT = Path(__file__).parents[2]


def row(what, figure, goal, met):
    print(f"| {what} | {figure} | {goal} | {'met' if met else '**missed**'} |", flush=True)


def against(what, ours, theirs, most, unit="ms"):
    figure = f"{ours:.3g} {unit}, {ours / theirs:.2f}× the baseline's {theirs:.3g}"
    row(what, figure, f"{most}×", ours <= most * theirs)


def latency(folder, size):
    with quiet_race(folder) as race:
        times = race.run(size.samples)
    for way, name, most in (
        ("alone", "Closing frame to lamp", 1.4),
        ("burst", "The same, after a burst", 2),
    ):
        for at, statistic in enumerate(("median", "99th percentile")):
            against(f"{name}, {statistic}", times[way][at], times["baseline"][at], most)


def load(folder, size):
    with race_under_load(folder) as race:
        times = race.run(size.samples)
    against("Closing frame to lamp under load, 99th percentile", times["alone"][1], times["baseline"][1], 1.5)


def memory(folder, size):
    with table(folder) as rig:
        early, late, peak = footprint.memory(rig.start(traced=False), size.coups)
    figure = f"{early:.1f} MB at {size.coups // 100:,} coups, {late:.1f} at {size.coups:,}; peak {peak:.1f}"
    row("Daemon's memory", figure, "50 MB, flat", peak < 50 and late - early < 1)


def idle(folder, size):
    with table(folder) as rig:
        share, written = footprint.idle(rig.start(traced=False), 20)
    row(
        "Idle table",
        f"{share:.3f}% of a core, {written} bytes written",
        "0.2%, none",
        share < 0.2 and not written,
    )


def disk(folder, size):
    with table(folder) as rig:
        stored, written, pages = footprint.disk(rig.start(traced=False), size.samples)
    row("Journal, stored", f"{stored:.2f} KB a coup", "4 KB", stored < 4)
    row("Journal, written", f"{written:.1f} KB a coup ({pages:.0f} KB in whole pages)", "32 KB", written < 32)


def journal_of(folder, coups):
    """Made once, and kept in the folder."""
    path = folder / f"{coups}.db"
    if not path.exists():
        big_journal.build(path, min(coups, 60_000))
        if coups > 60_000:
            big_journal.lengthen(path, coups)
    return path


def start(folder, size):
    own = Path(tempfile.mkdtemp(dir=folder))
    journals = {own / "new.toml": own / "new.db", own / "old.toml": journal_of(folder, size.year)}
    for config, journal in journals.items():
        config.write_text(f'gpio.backend = "mock"\nreader.port = "none"\njournal.path = "{journal}"')
    least, new, old = footprint.start_times(own, journals, 21)
    against("Start to ready", new, least, 1.8)
    row(f"The same, on {size.year:,} coups", f"{old:.0f} ms", "the same", old < 1.1 * new)


def readers(folder, size):
    for name, (peak, written, share, start) in footprints(Path(tempfile.mkdtemp(dir=folder)), 25).items():
        figure = f"{peak:.1f} MB, {written:.1f} KB a coup, {share:.3f}% idle, start {start:.2f}×"
        met = peak < 50 and written < 32 and share < 0.2 and start < 1.8
        row(f"{name}, with ten side wagers", figure, "50 MB, 32 KB, 0.2%, 1.8×", met)


def reading(folder, size):
    coups = size.year // 10
    small, large = journal_of(folder, coups), journal_of(folder, size.year)
    bare, _ = throughput.bare(small)
    for name, most, (seconds, megabytes), (longer, more) in (
        ("verify", 2, throughput.verify(small), throughput.verify(large)),
        ("replay", 3, throughput.replay(folder, coups), throughput.replay(folder, size.year)),
    ):
        against(f"`{name}` of {coups:,} coups ({coups / seconds:,.0f} a second)", seconds, bare, most, "s")
        figure = f"{longer / seconds:.1f}× the time; {more:.0f} MB against {megabytes:.0f}"
        row(
            f"The same, on {size.year:,}",
            figure,
            "linear, constant",
            longer < 12 * seconds and more < megabytes + 5,
        )


def log(folder, size):
    journals = journal_of(folder, 5_000), journal_of(folder, size.year)
    for options in ((), ("--held",)):
        short, long = (min(throughput.log(journal, *options)[0] for _ in range(3)) for journal in journals)
        what = f"`{' '.join(('log', *options))}` on {size.year:,} coups"
        row(what, f"{long:.2f} s, against {short:.2f} on 5,000", "2×", long <= 2 * short)


PARTS = {part.__name__: part for part in (latency, load, memory, idle, disk, start, readers, reading, log)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--folder", type=Path, help="keeps the large journals for the next run (2 GB)")
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--coups", type=int, default=1_000_000, help="played for the memory figure")
    parser.add_argument("--year", type=int, default=600_000, help="coups in the large journal")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    for package in ("controller", "drivers"):  # as pip does when it installs
        compileall.compile_dir(ROOT / package, quiet=1)
    print("| What | Measured | Goal | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := (given.folder or Path(scratch)).absolute()).mkdir(exist_ok=True)
        for name in given.parts or PARTS:
            PARTS[name](folder, given)
