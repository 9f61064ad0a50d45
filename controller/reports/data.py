"""A report's figures for a program. Money is in minor units. Fields may be added; none is ever renamed."""

from controller.reports.figures import Report, Tally


def figures(report: Report) -> dict[str, object]:
    return {
        "tables": list(report.tables),
        "first": report.first or None,
        "last": report.last or None,
        **_tally(report.all),
        "outcomes": dict(report.outcomes),
        "misdeals_by_kind": dict(report.all.misdeals),
        "days": [{"day": str(day), **_tally(tally)} for day, tally in sorted(report.days.items())],
        "shoes": [count._asdict() | _tally(report.shoes.get(count.shoe, Tally())) for count in report.counts],
        "dealers": [{"dealer": name, **_tally(tally)} for name, tally in sorted(report.dealers.items())],
        "recoveries": report.recoveries,
        "breaks": [each._asdict() for each in report.breaks],
        "left_out": report.left_out,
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
