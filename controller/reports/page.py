"""A report as one HTML page. It has no script and fetches nothing, so it can be mailed, filed and printed."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files

from controller.reports.charts import HEIGHT, WIDTH, charts
from controller.reports.figures import Report
from controller.reports.grids import Grid, headlines, span, tables


def page(report: Report, title: str, footer: str) -> str:
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    figures = "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(n)}</dd></div>" for name, n in headlines(report).items()
    )
    drawn = "".join(
        f'<figure><h2>{name}</h2><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{name}">'
        f"{''.join(marks)}</svg></figure>"
        for name, marks in charts(report)
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{style}</style>
<header><h1>{escape(title)}</h1><p>{escape(span(report))}</p></header>
<dl>{figures}</dl>
<main>{drawn}{"".join(map(_section, tables(report)))}</main>
<footer>{escape(footer)}</footer>
</html>
"""


def _section(table: Grid) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        classes = [' class="n"' * (side == ">") for side in table.align]
        drawn = (f"<{tag}{kind}>{escape(text)}</{tag}>" for kind, text in zip(classes, cells, strict=True))
        return f"<tr>{''.join(drawn)}</tr>"

    body = "\n".join(row("td", cells) for cells in table.rows)
    note = f"<p>{escape(table.note)}</p>" if table.note else ""
    wide = ' class="wide"' * table.align.endswith("<")  # it ends in free text
    return (
        f"\n<section{wide}><h2>{escape(table.title)}</h2>"
        f"<table><thead>{row('th', table.heads)}</thead><tbody>{body}</tbody></table>{note}</section>"
    )
