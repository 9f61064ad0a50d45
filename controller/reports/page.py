"""A report as one HTML page. It has no script and fetches nothing, so it can be mailed, filed and printed."""

from html import escape
from importlib.resources import files

from controller.reports.charts import HEIGHT, WIDTH, charts
from controller.reports.figures import Report
from controller.reports.grids import Grid, footer, headlines, span, tables

ROOM_ON_A4 = 90  # digits across the sheet
ROOM_IN_HALF = 44
LEAST_FOR_WORDS = 16


def page(report: Report, title: str) -> str:
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    figures = "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(n)}</dd></div>" for name, n in headlines(report).items()
    )
    drawn = "".join(
        f'<figure><h2>{name}</h2><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{name}">'
        f"{''.join(marks)}</svg></figure>"
        for name, marks in charts(report)
    )
    days = " to ".join(map(str, sorted({min(report.days), max(report.days)}))) if report.days else ""
    heading = title if days in title else f"{title}, {days}"
    # Every character is escaped, so none can end the string or the style sheet.
    running = "".join(f"\\{ord(char):x} " for char in heading)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(heading)}</title>
<style>{style}@page {{ @top-left {{ content: "{running}"; }} }}</style>
<header><h1>{escape(title)}</h1><p>{escape(span(report))}</p></header>
<dl>{figures}</dl>
<main>{drawn}{"".join(map(_section, tables(report)))}</main>
<footer>{escape(footer(report))}</footer>
</html>
"""


def _section(table: Grid) -> str:
    kinds = [' class="n"' * (side == ">") for side in table.align]
    heads = "".join(f"<th{kind}>{escape(head)}</th>" for kind, head in zip(kinds, table.heads, strict=True))
    shape = _shape(table)
    labels = [f' data-head="{escape(head)}"' * (shape == "stacked") for head in table.heads]

    tags = [f"<td{kind}{label}>" for kind, label in zip(kinds, labels, strict=True)]
    rows = (
        "".join(f"{tag}{escape(text)}</td>" for tag, text in zip(tags, row, strict=True))
        for row in table.rows
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    note = f"<p>{escape(table.note)}</p>" if table.note else ""
    return (
        f'\n<section class="{shape}"><h2>{escape(table.title)}</h2>'
        f"<table><thead><tr>{heads}</tr></thead><tbody>{body}</tbody></table>{note}</section>"
    )


def _width(text: str) -> float:
    """In digits, and never too little."""
    return sum(0.6 if char in " ,." else 1.1 if char.isdigit() or char.islower() else 1.6 for char in text)


def _shape(table: Grid) -> str:
    """Words may wrap, and a figure may not. Figures too long to stand side by side go one under another."""
    needed = sum(
        1.5 + (max(map(_width, column)) if side == ">" else LEAST_FOR_WORDS)
        for side, *column in zip(table.align, table.heads, *table.rows, strict=True)
    )
    if needed > ROOM_ON_A4:
        return "stacked"
    return "wide" if needed > ROOM_IN_HALF or table.align.endswith("<") else "half"
