"""A report's charts, as inline SVG. Their colours are in report.css."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from html import escape
from math import ceil, floor, log10

from controller.reports.figures import OUTCOMES, Report
from controller.reports.grids import label, usual_range

WIDTH, HEIGHT = 520, 220
TOP, BOTTOM, RIGHT = 12, 194, 505  # of a chart's plot


def charts(report: Report) -> Iterator[tuple[str, Iterator[str]]]:
    """Each one's title and marks, both safe as HTML."""
    if report.records["coup"]:
        yield "Results, with the expected count and its usual range", _results(report)
        unit, bars = _pace(report)
        yield f"Coups settled in each {unit}", _columns(bars)
    if len(takings := report.takings()) == 1:
        (currency,) = takings
        sign = f" ({escape(currency.sign)})" if currency.sign else ""
        points = [amount / 10**currency.decimals for amount in report.running_win]
        yield f"The table's win, coup by coup{sign}", _line(points, report.stride)
    if report.misdeals:
        yield "Misdeals", _rows([(kind, count, "misdeal") for kind, count in report.misdeals.most_common()])


def _results(report: Report) -> Iterator[str]:
    most = max(max(report.outcomes[outcome], usual_range(report, outcome)[1]) for outcome in OUTCOMES)
    yield from _rows([(label(name), report.outcomes[name], name) for name in OUTCOMES], most)
    for at, outcome in enumerate(OUTCOMES):
        y = _row_middle(at, len(OUTCOMES))
        low, high = (_along(count, most) for count in usual_range(report, outcome))
        due = _along(float(report.expected(outcome).coups), most)
        yield f'<path class="range" d="M{low:.1f} {y - 4}v8m0 -4H{high:.1f}m0 -4v8"/>'
        yield f'<circle class="due" cx="{due:.1f}" cy="{y}" r="3.5"/>'


def _rows(bars: Sequence[tuple[str, int, str]], most: int = 0) -> Iterator[str]:
    most = most or max(count for _, count, _ in bars)
    thick = min(24, HEIGHT // len(bars) - 4)
    for at, (name, count, colour) in enumerate(bars):
        y, width = _row_middle(at, len(bars)), _along(count, most) - _along(0, most)
        yield _text(0, y + 4, name, "start") + _text(_along(0, most) - 8, y + 4, f"{count:,}", "end")
        yield f'<rect class="{colour}" x="{_along(0, most)}" y="{y - thick / 2}" width="{width:.1f}" height="{thick}"/>'


def _row_middle(at: int, rows: int) -> int:
    return round((at + 0.5) * min(44, HEIGHT / rows))


def _along(count: float, most: int) -> float:
    return 160 + (RIGHT - 160) * count / most


def _pace(report: Report) -> tuple[str, list[tuple[str, int]]]:
    """Coups in the smallest unit of time that gives few enough bars. Those with no coup get a bar too."""
    counts, calendar = report.coups_by_time(), report.calendar
    first, last = counts[0][0].astimezone(UTC), counts[-1][0].astimezone(UTC)
    if last - first <= timedelta(hours=48):
        unit, minutes = ("quarter hour", 15) if last - first <= timedelta(hours=4) else ("hour", 60)
        step, start = timedelta(minutes=minutes), first - timedelta(minutes=counts[0][0].minute % minutes)
        steps = _sums(counts, lambda moment: (moment - start) // step)
        return unit, [(f"{(start + at * step).astimezone(calendar.zone):%H:%M}", n) for at, n in steps]
    if last - first <= timedelta(days=100):
        days = _sums(counts, lambda moment: calendar.day_of(moment).toordinal())
        return "gaming day", [(f"{date.fromordinal(day):%d %b}", n) for day, n in days]
    months = _sums(counts, lambda moment: (day := calendar.day_of(moment)).year * 12 + day.month - 1)
    return "month", [(f"{date(month // 12, month % 12 + 1, 1):%b %Y}", n) for month, n in months]


def _sums(counts: Sequence[tuple[datetime, int]], bar: Callable[[datetime], int]) -> list[tuple[int, int]]:
    sums: Counter[int] = Counter()
    for moment, count in counts:
        sums[bar(moment)] += count
    return [(at, sums[at]) for at in range(min(sums), max(sums) + 1)]


def _columns(bars: Sequence[tuple[str, int]]) -> Iterator[str]:
    grid, left, height = _axis(0, max(count for _, count in bars))
    yield grid
    pitch = min(70, (RIGHT - left) / len(bars))
    for at, (name, count) in enumerate(bars):
        x, y = left + at * pitch, height(count)
        yield (
            f'<rect x="{x + pitch * 0.12:.1f}" y="{y:.1f}" width="{pitch * 0.76:.1f}" height="{BOTTOM - y:.1f}">'
            f"<title>{name}: {count:,}</title></rect>"
        )
        if at % ceil(len(bars) / 7) == 0:
            yield _text(x + pitch / 2, BOTTOM + 18, name)


def _line(points: Sequence[float], stride: int) -> Iterator[str]:
    grid, left, height = _axis(min(points), max(points))
    coups = (len(points) - 1) * stride
    path = " ".join(
        f"{left + (RIGHT - left) * at * stride / coups:.1f},{height(n):.1f}" for at, n in enumerate(points)
    )
    yield f'{grid}<polyline points="{path}"/>'
    for coup in range(0, coups + 1, _round_step(coups)):
        yield _text(min(left + (RIGHT - left) * coup / coups, RIGHT - 12), BOTTOM + 18, f"{coup:,}")


def _axis(low: float, high: float) -> tuple[str, int, Callable[[float], float]]:
    """Grid lines at round numbers, where the plot begins, and how high a value stands."""
    step = _round_step(high - low)
    ticks = range(floor(low / step) * step, max(1, ceil(high / step)) * step + 1, step)
    left = 14 + 7 * max(len(f"{tick:,}") for tick in ticks)

    def height(value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (value - ticks[0]) / (ticks[-1] - ticks[0])

    lines = (
        f'<path class="{"grid" if tick else "zero"}" d="M{left} {height(tick):.1f}H{RIGHT}"/>'
        + _text(left - 6, height(tick) + 4, f"{tick:,}", "end")
        for tick in ticks
    )
    return "".join(lines), left, height


def _round_step(extent: float) -> int:
    """1, 2 or 5 times a power of ten, giving five steps or fewer."""
    power: int = 10 ** floor(log10(max(1, extent / 5)))
    return next(power * times for times in (1, 2, 5, 10) if power * times * 5 >= extent)


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'
