"""A report's charts, as inline SVG. Their colours are in report.css."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from html import escape
from itertools import groupby
from math import ceil, floor, log10
from typing import NamedTuple

from controller.game.baccarat.wagers import name_of
from controller.reports.figures import OUTCOMES, QUARTER_HOUR, Report
from controller.reports.lines import misdeal_name

WIDTH, HEIGHT = 340, 184  # two abreast on A4, at full size
TOP, BOTTOM, RIGHT = 10, 162, 334  # of a chart's plot
LETTER = 7.5  # the width to allow for each, at the largest type
POINTS = 500  # of a line, at most


class _Bar(NamedTuple):
    name: str
    size: int
    colour: str


def charts(report: Report) -> Iterator[tuple[str, Iterator[str]]]:
    """Each one's title and marks, both safe as HTML."""
    if report.all.records["coup"]:
        yield "Results, against the usual range", _results(report)
        unit, bars = _pace(report)
        yield f"Coups settled in each {unit}", _columns(bars)
    if len(report.takings) == 1:
        (currency,) = report.takings
        sign = f" ({escape(currency.sign)})" if currency.sign else ""
        stride = ceil(len(report.running_win) / POINTS)
        points = [amount / 10**currency.decimals for amount in report.running_win[::stride]]
        yield f"The table's win, coup by coup{sign}", _line(points, stride)
    if misdeals := report.all.misdeals:
        kinds = [_Bar(misdeal_name(kind), count, "misdeal") for kind, count in misdeals.most_common(10)]
        yield (
            "Misdeals" if len(kinds) == len(misdeals) else "The commonest misdeals",
            _rows(kinds, kinds[0].size),
        )


def _results(report: Report) -> Iterator[str]:
    bars = [_Bar(name_of(name), report.outcomes[name], name) for name in OUTCOMES]
    expected = list(map(report.expected, OUTCOMES))
    most = max(*(bar.size for bar in bars), *(high for _, _, high in expected))
    yield from _rows(bars, most)
    along = _scale(bars, most)
    for at, counts in enumerate(expected):
        y, (due, low, high) = _row_middle(at, len(bars)), (along(float(count)) for count in counts)
        yield f'<path class="range" d="M{low:.1f} {y - 3}v6m0 -3H{high:.1f}m0 -3v6"/>'
        yield f'<circle class="due" cx="{due:.1f}" cy="{y}" r="2.5"/>'


def _rows(bars: Sequence[_Bar], most: int) -> Iterator[str]:
    thick, along = min(18, HEIGHT // len(bars) - 4), _scale(bars, most)
    for at, (name, size, colour) in enumerate(bars):
        y, left, width = _row_middle(at, len(bars)), along(0), along(size) - along(0)
        yield _text(0, y + 4, name, "start") + _text(left - 6, y + 4, f"{size:,}", "end")
        yield f'<rect class="{colour}" x="{left}" y="{y - thick / 2}" width="{width:.1f}" height="{thick}"/>'


def _row_middle(at: int, rows: int) -> int:
    return round((at + 0.5) * min(36, HEIGHT / rows))


def _scale(bars: Sequence[_Bar], most: int) -> Callable[[float], float]:
    """How far along a count lies. The bars begin clear of their names and figures."""
    left = 8 + LETTER * max(len(f"{bar.name} {bar.size:,}") for bar in bars)
    return lambda count: left + (RIGHT - left) * count / most


def _pace(report: Report) -> tuple[str, list[tuple[str, int]]]:
    """Coups in the smallest unit of time that gives few enough bars. Those with no coup get a bar too."""
    quarters, zone = report.coups_by_quarter_hour, report.calendar.zone
    first, last = min(quarters), max(quarters)
    counts: list[tuple[date, int]]
    if last - first <= 48 * 4:
        unit, label = ("quarter hour", "%H:%M") if last - first <= 4 * 4 else ("hour", "%H:00")
        counts = [
            (datetime.fromtimestamp(at * QUARTER_HOUR, zone), quarters[at]) for at in range(first, last + 1)
        ]
    else:
        coups = {day: tally.records["coup"] for day, tally in report.days.items()}
        days = list(map(date.fromordinal, range(min(coups).toordinal(), max(coups).toordinal() + 1)))
        unit, label = ("gaming day", "%d %b") if len(days) <= 100 else ("month", "%b %Y")
        counts = [(day, coups.get(day, 0)) for day in days]
    bars = groupby(counts, lambda count: count[0].strftime(label))
    return unit, [(name, sum(count for _, count in run)) for name, run in bars]


def _columns(bars: Sequence[tuple[str, int]]) -> Iterator[str]:
    grid, left, height = _axis(0, max(count for _, count in bars))
    yield grid
    pitch, clear_from = min(50, (RIGHT - left) / len(bars)), 0.0
    for at, (name, count) in enumerate(bars):
        x, y = left + at * pitch, height(count)
        yield (
            f'<rect x="{x + pitch * 0.12:.1f}" y="{y:.1f}" width="{pitch * 0.76:.1f}" height="{BOTTOM - y:.1f}">'
            f"<title>{name}: {count:,}</title></rect>"
        )
        middle, half = x + pitch / 2, LETTER * len(name) / 2
        if clear_from <= middle - half and middle + half <= WIDTH:
            yield _text(middle, BOTTOM + 17, name)
            clear_from = middle + half + LETTER


def _line(points: Sequence[float], stride: int) -> Iterator[str]:
    grid, left, height = _axis(min(points), max(points))
    coups = max(1, (len(points) - 1) * stride)
    path = " ".join(
        f"{left + (RIGHT - left) * at * stride / coups:.1f},{height(n):.1f}" for at, n in enumerate(points)
    )
    yield f'{grid}<polyline points="{path}"/>'
    for coup in range(0, coups + 1, _round_step(coups)):
        x, words = left + (RIGHT - left) * coup / coups, _short(coup)
        yield _text(min(x, WIDTH - LETTER * len(words) / 2), BOTTOM + 17, words)


def _axis(low: float, high: float) -> tuple[str, int, Callable[[float], float]]:
    """Grid lines at round numbers, where the plot begins, and how high a value stands."""
    step = _round_step(high - low)
    ticks = range(floor(low / step) * step, max(1, ceil(high / step)) * step + 1, step)
    left = 8 + ceil(LETTER * max(len(_short(tick)) for tick in ticks))

    def height(value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (value - ticks[0]) / (ticks[-1] - ticks[0])

    lines = (
        f'<path class="{"grid" if tick else "zero"}" d="M{left} {height(tick):.1f}H{RIGHT}"/>'
        + _text(left - 6, height(tick) + 4, _short(tick), "end")
        for tick in ticks
    )
    return "".join(lines), left, height


def _short(number: int) -> str:
    """A round number."""
    for size, suffix in ((10**12, "tn"), (10**9, "bn"), (10**6, "m"), (10**3, "k")):
        if abs(number) >= max(size, 10_000):
            return f"{number / size:,.12g}{suffix}"
    return f"{number:,}"


def _round_step(extent: float) -> int:
    """1, 2 or 5 times a power of ten, giving five steps or fewer."""
    power: int = 10 ** floor(log10(max(1, extent / 5)))
    return next(power * times for times in (1, 2, 5, 10) if power * times * 5 >= extent)


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'
