"""A report's figures for a program. Money is in minor units. Fields may be added; none is ever renamed."""

from controller.reports.figures import Report, Tally
from controller.reports.happenings import What


def figures(report: Report) -> dict[str, object]:
    return {
        "tables": list(report.tables),
        "first": report.first or None,
        "last": report.last or None,
        **_tally(report.all),
        "outcomes": dict(report.outcomes),
        "misdeals_by_kind": dict(report.all.misdeals),
        "days": [{"day": str(day), **_tally(tally)} for day, tally in sorted(report.days.items())],
        "shoes": [
            count._asdict() | _tally(report.by_shoe[shoe]) for shoe, count in sorted(report.counts.items())
        ],
        "dealers": [{"dealer": name, **_tally(tally)} for name, tally in sorted(report.shifts.items())],
        "recoveries": [each.lines for each in report.interruptions if each.what is What.RECOVERY],
        "breaks": [each._asdict() for each in report.breaks],
    }


def _tally(tally: Tally) -> dict[str, object]:
    return {
        "coups": tally.records["coup"],
        "void": tally.records["void"],
        "held": tally.records["held"],
        "misdeals": tally.misdeals.total(),
        "rulings": tally.records["ruling"],
        "win": [{**currency._asdict(), "amount": amount} for currency, amount in tally.win.items()],
    }
