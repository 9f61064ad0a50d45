"""`reader.codes_file`: a sheet of a reader's codes and their cards, as people save one."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from controller.game.cards import RANKS, SUITS, parse_card
from controller.problem import Problem
from controller.settings.sheets import columns
from controller.settings.text import KB, read_text

LARGEST = 1024 * KB
TITLE_LINES = 50  # in which the header is looked for
SEPARATORS = (",", ";", "\t", "|", "=", " ")
WORKBOOKS = ("PK\x03\x04", "\ufffd\ufffd\x11")  # how .xlsx and .xls begin, when read as text
WORDS = ("END", "END:P", "END:B", "END:T", "CLEAR", "SHOE", "CUT", "?")
SUIT_NAMES = dict(zip(SUITS, ("spades", "hearts", "diamonds", "clubs"), strict=True))

_RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = {
    **dict(zip(_RANK_NAMES.upper().split(), RANKS, strict=True)),
    **{str(number): rank for number, rank in enumerate(RANKS, 1)},
}
_SUITS = {form.upper(): suit for suit, name in SUIT_NAMES.items() for form in (name, name.removesuffix("s"))}
_HEADS = {
    "code": (
        r"(card|tag|rfid|nfc|chip)?(uid|epc|barcode|code)(hex|dec|no|number|id)?",
        r"(card)?(rfid|nfc|tag|chip|serial)(tag|id|no|number)?",
        r"(card)?id",
    ),
    "rank": (r"(card)?rank", r"(card)?(face)?value|face", r"(card)?number|card"),
    "suit": (r"(card)?suite?",),
    "card": (r"(playing)?card(name)?|meaning|means", r"(card)?(value|face)", r"name"),
}
_COURT = re.compile(r"(?i)(jack|queen|king)( of \w+)?|[JQK][SHDC♠♥♦♣]?")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d[.,]\d+E\d+")


class _Layout(NamedTuple):
    separator: str
    code: int
    card: tuple[int, ...]  # its one column, or its rank's and its suit's
    first_line: int


def meaning_of(text: str) -> str | None:
    """The card or word in "AS", "10 h", "Ace of Spades", "♠A" or "end"."""
    text = text.strip().upper()
    if text in WORDS:
        return text
    parts = [part for part in re.findall(r"[A-Z]+|\d+|[^\w\s.,:_\ufe0e\ufe0f-]", text) if part != "OF"]
    if not 1 <= len(parts) <= 2 or re.search(r"[^\W\x00-\x7f]", text):
        return None
    return parse_card(text) or _card(parts[0], parts[-1]) or _card(parts[-1], parts[0])


def _card(rank: str, suit: str) -> str | None:
    rank, suit = _RANKS.get(rank.lstrip("0"), rank), _SUITS.get(suit, suit)
    return parse_card(rank + suit) if len(rank) == len(suit) == 1 else None


def read_codes(path: Path) -> dict[str, str]:
    """Each code, in capitals, and what it means. Raises OSError, or a ValueError that names the line and the fix."""
    lines = _lines(path)
    if not any(map(str.strip, lines)):
        return {}
    try:
        return _codes(lines, _layout(lines))
    except ValueError as error:
        raise ValueError(f"{path}{error}") from None


def _lines(path: Path) -> list[str]:
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is not a file. Name a sheet that is saved as CSV")
    try:
        text = read_text(path, LARGEST, errors="replace")  # a column of notes may be in any encoding
    except Problem as problem:
        raise ValueError(str(problem)) from None
    if text.startswith(WORKBOOKS):
        raise ValueError(f"{path} is a workbook. Save it as CSV, and name that file")
    text = unicodedata.normalize("NFKC", text)
    return re.split(r"\r*\n|\r", re.sub("[\ufeff\u200b\x1a]", "", text))


def _rows(lines: list[str], separator: str, first: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with the number of its line."""
    reader = csv.reader(
        (line.strip(" ") for line in lines[first - 1 :]), delimiter=separator, skipinitialspace=True
    )
    number = first
    try:
        for row in reader:
            cells = [re.sub(r"""^=?["'“‘]|["'”’]$""", "", cell.strip()).strip() for cell in row]
            if any(cell.strip("-:=") for cell in cells):
                yield number, cells
            number = first + reader.line_num
    except csv.Error:
        raise ValueError(f", line {number}: a cell has no end. Look for a lone quotation mark") from None


def _layout(lines: list[str]) -> _Layout:
    """By the header, or else by the first row that holds one card and one other thing."""
    top = [
        (number, separator, cells)
        for number, line in enumerate(lines[:TITLE_LINES], 1)
        for separator in SEPARATORS
        if separator in line
        for _, cells in _rows([line[:4096]], separator)
    ]
    for number, separator, cells in top:
        if layout := _by_header(number, separator, cells):
            return layout
    for number, separator, cells in top:
        filled = [at for at, cell in enumerate(cells) if cell]
        for code, card in ((filled[0], filled[1:]), (filled[-1], filled[:-1])):
            if len(card) in (1, 2) and meaning_of(" ".join(cells[at] for at in card)):
                return _Layout(separator, code, tuple(card), number)
    raise ValueError(
        " has no columns that can be told apart. Give it the header code,card or UID,Rank,Suit, and a card a row"
    )


def _by_header(number: int, separator: str, cells: list[str]) -> _Layout | None:
    heads = [re.sub(r"\(.*\)|[\W_]", "", cell).lower() for cell in cells]
    found = columns(heads, _HEADS)
    names = ("code", "rank", "suit") if "rank" in found and "suit" in found else ("code", "card")
    if not all(name in found for name in names) or (separator == " " and len(cells) > len(names) + 1):
        return None
    for name in names:
        if len(found[name]) > 1:
            both = " and ".join(repr(cells[at]) for at in found[name][:2])
            raise ValueError(f", line {number}: both {both} could hold the {name}. Remove or rename one")
    code, *card = (found[name][0] for name in names)
    return _Layout(separator, code, tuple(card), number + 1)


def _codes(lines: list[str], layout: _Layout) -> dict[str, str]:
    codes: dict[str, str] = {}
    seen_on: dict[str, int] = {}
    for number, cells in _rows(lines, layout.separator, layout.first_line):
        code, *card = (cells[at].upper() if at < len(cells) else "" for at in (layout.code, *layout.card))
        meant = " ".join(card).strip()
        meaning = meaning_of(meant)
        if not meaning and _is_aside(cells, code, meant, layout):
            continue
        where = f", line {number}"
        if not meaning:
            fix = "Write a card as AS, 10h or Ace of Spades, or give END, SHOE, CUT or ?, or remove the row"
            what = f"{meant[:40]!r} is not a card" if meant else f"{code[:40]!r} has no card"
            raise ValueError(f"{where}: {what}. {fix}")
        if not code:
            raise ValueError(f"{where}: {meaning} has no code. Give it one, or remove the row")
        if meaning[0] == "T" and (court := next(filter(_COURT.fullmatch, cells), code)).upper() != code:
            fix = "Head the column of ranks Rank, and a column of points Points"
            raise ValueError(f"{where}: {meant!r} is a ten, but the row also says {court!r}. {fix}")
        if _ROUNDED.fullmatch(code):
            fix = "Format that column as text, enter the codes again, and save it"
            raise ValueError(f"{where}: a spreadsheet has rounded the code to {code}. {fix}")
        if "\ufffd" in code:
            raise ValueError(f"{where}: the code has a character that is not UTF-8. Save the file as UTF-8")
        code = re.sub(r"^(\d+)[.,]0+$", r"\1", code)  # as a column of numbers may be saved
        if codes.setdefault(code, meaning) != meaning:
            was = f"line {seen_on[code]} gave it to {codes[code]}"
            raise ValueError(f"{where}: {code[:40]!r} is {meaning}, but {was}. Correct one of them")
        seen_on.setdefault(code, number)
    return codes


def _is_aside(cells: list[str], code: str, meant: str, layout: _Layout) -> bool:
    """A comment, a subheading, a total, a joker, or the header again."""
    first, *more = filter(None, cells)
    return bool(
        not (code or meant)
        or re.match(r"(?i)#\s|//|((sub|grand )?total|sum|count)\b", first)
        or (not more and re.match(r"(?i)#|(deck|pack)\b|(spade|heart|diamond|club)s$", first))
        or "JOKER" in meant
        or _by_header(0, layout.separator, cells)
    )
