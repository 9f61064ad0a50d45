"""A sheet that a person has saved as CSV: its rows, and the columns that its header names."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, tee
from typing import NamedTuple

from controller.problem import Problem

SEPARATORS = ",;\t|= "
TITLE_LINES = 100  # the header must be among so many lines
LONGEST_HEADER = 20_000

_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
_KEPT_AS_TEXT = re.compile(r"""^=?["'“‘]|["'”’]$""")  # `'007` and `="007"` keep their zeros in a spreadsheet


class Row(NamedTuple):
    file: str
    line: int
    separator: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def problem(self, words: str) -> Problem:
        return Problem(f"{self.file}, line {self.line}: {words}")

    def columns(self, patterns: Mapping[str, Sequence[str]]) -> dict[str, list[int]]:
        """The columns whose headings match each name's patterns. An earlier pattern wins over a later one."""
        headings = list(map(plain, self.cells))
        found: dict[str, list[int]] = {}
        for name, choices in patterns.items():
            for pattern in map(re.compile, choices):
                if matching := [at for at, heading in enumerate(headings) if pattern.fullmatch(heading)]:
                    found.setdefault(name, matching)
        return found


def plain(text: str) -> str:
    """Only its letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", text).lower()


def top_rows(file: str, lines: Iterable[str]) -> Iterator[Row]:
    """The rows that may be the header: each line near the top, split at each separator that it holds."""
    for number, line in enumerate(islice(lines, TITLE_LINES), 1):
        for separator in SEPARATORS:
            if separator in line and len(line) < LONGEST_HEADER:
                with suppress(Problem):  # a title may have a lone quotation mark
                    yield from _rows(Row(file, number, separator, []), [line])


def rows_from(first: Row, lines: Iterable[str]) -> Iterator[Row]:
    """One of the `top_rows` of these lines, and every row below it."""
    return _rows(first, islice(lines, first.line - 1, None))


def _rows(first: Row, lines: Iterable[str]) -> Iterator[Row]:
    """Empty rows and ruled lines are left out."""
    after_quote = re.compile(rf'(?<=") +(?={re.escape(first.separator)}|$)')
    unpadded, again = tee(after_quote.sub("", _INVISIBLE.sub("", line).strip(" ")) for line in lines)
    parse = partial(csv.reader, delimiter=first.separator, skipinitialspace=True)
    reader, row = parse(unpadded), first
    try:
        for cells in reader:
            # A cell such as `"Bee" deck` is harmless. A mark that is never closed would swallow rows.
            written = list(islice(again, first.line + reader.line_num - row.line))
            if len(written) > 1 or written[0].count('"') % 2:
                list(parse(written, strict=True))
            row = row._replace(cells=list(map(_tidy, cells)))
            if any(cell.strip("-:=") for cell in row.cells):
                yield row
            row = row._replace(line=first.line + reader.line_num)
    except csv.Error:
        raise row.problem("a quotation mark has no partner. Add one, or remove it.") from None


def _tidy(cell: str) -> str:
    return _KEPT_AS_TEXT.sub("", unicodedata.normalize("NFKC", cell).strip()).strip()
