"""`reader.codes_file`: a sheet of a reader's codes and their cards, as people save one."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from controller.game.cards import CALLS, RANKS, SUITS, parse_card
from controller.game.inputs import Clear, Cut, End, NewShoe, Reading
from controller.problem import Problem
from controller.settings.sheets import Row, rows_from, top_rows
from controller.settings.text import KB, read_text

LARGEST = 1024 * KB
WORKBOOKS = ("PK\x03\x04", "\ufffd\ufffd\x11")  # how .xlsx and .xls begin, when read as text
SIGNALS: dict[str, Reading] = {
    "END": End(),
    **{f"END:{letter}": End(winner) for letter, winner in CALLS.items()},
    "SHOE": NewShoe(),
    "CUT": Cut(),
    "CLEAR": Clear(),
}
WORDS = (*SIGNALS, "?")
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
    """Each code, in capitals, and what it means. Raises OSError, or a Problem that names the line."""
    codes: dict[str, str] = {}
    first_line: dict[str, int] = {}
    for row, code, meaning in entries(path):
        first_line.setdefault(code, row.line)
        if codes.setdefault(code, meaning) != meaning:
            was = f"line {first_line[code]} gave it to {codes[code]}"
            raise row.problem(f"{code[:40]!r} is {meaning}, but {was}. Correct one of them.")
    return codes


def entries(path: Path) -> Iterator[tuple[Row, str, str]]:
    """Each row that has a code, with the code and its meaning."""
    if path.exists() and not path.is_file():
        raise Problem(f"{path} is not a file. Name a sheet that is saved as CSV.")
    text = read_text(path, LARGEST, errors="replace")  # a column of notes may be in any encoding
    if text.startswith(WORKBOOKS):
        raise Problem(f"{path} is a workbook. Save it as CSV, and name that file.")
    if not text.strip():
        return
    lines = re.split(r"\r*\n|\r", unicodedata.normalize("NFKC", text))
    first, (code_column, *card_columns) = _layout(path, lines)
    for row in rows_from(first, lines):
        code, card = row.cell(code_column).upper(), " ".join(map(row.cell, card_columns)).strip().upper()
        if meaning := meaning_of(card):
            yield row, _checked(row, code, card, meaning), meaning
        elif (code or card) and not _is_aside(row, card):
            what = f"{card[:40]!r} is not a card" if card else f"{code[:40]!r} has no card"
            fix = "Write a card as AS, 10h or Ace of Spades, or give END, SHOE, CUT or ?, or remove the row."
            raise row.problem(f"{what}. {fix}")


def _layout(path: Path, lines: list[str]) -> tuple[Row, list[int]]:
    """The first row, and its columns: the code's, and then the card's, or the rank's and the suit's."""
    for row in top_rows(str(path), lines):
        if columns := _named_columns(row):
            return row, columns
    for row in top_rows(str(path), lines):  # with no header, a row has one card and one other thing
        filled = [at for at, cell in enumerate(row.cells) if cell]
        for code, card in ((filled[0], filled[1:]), (filled[-1], filled[:-1])):
            if len(card) in (1, 2) and meaning_of(" ".join(map(row.cell, card))):
                return row, [code, *card]
    raise Problem(f"{path} has no known columns. Give it the header code,card or UID,Rank,Suit.")


def _named_columns(row: Row) -> list[int]:
    """Empty if the row is not a header."""
    without_notes = [re.sub(r"\(.*\)", "", cell) for cell in row.cells]  # as in "UID (hex)"
    found = row._replace(cells=without_notes).columns(_HEADS)
    names = ("code", "rank", "suit") if "rank" in found and "suit" in found else ("code", "card")
    is_sentence = row.separator == " " and len(row.cells) > len(names) + 1
    if is_sentence or not all(name in found for name in names):
        return []
    for name in names:
        if len(found[name]) > 1:
            both = " and ".join(repr(row.cells[at]) for at in found[name][:2])
            raise row.problem(f"both {both} could hold the {name}. Remove or rename one.")
    return [found[name][0] for name in names]


def _checked(row: Row, code: str, card: str, meaning: str) -> str:
    """The code, as the reader sends it."""
    if not code:
        raise row.problem(f"{meaning} has no code. Give it one, or remove the row.")
    courts = [cell for cell in row.cells if _COURT.fullmatch(cell) and cell.upper() != code]
    if meaning[0] == "T" and courts:
        fix = "Name the column of ranks Rank, and the column of points Points."
        raise row.problem(f"{card!r} is a ten, but the row also says {courts[0]!r}. {fix}")
    if _ROUNDED.fullmatch(code):
        fix = "Format that column as text, enter the codes again, and save it."
        raise row.problem(f"a spreadsheet has rounded the code to {code}. {fix}")
    if "\ufffd" in code:
        raise row.problem("the code has a character that is not UTF-8. Save the file as UTF-8.")
    return re.sub(r"^(\d+)[.,]0+$", r"\1", code)  # a spreadsheet may save 12 as 12.0


def _is_aside(row: Row, card: str) -> bool:
    """A header, a comment, a subheading, a total or a joker."""
    first, *more = filter(None, row.cells)
    return bool(
        re.match(r"(?i)#\s|//|((sub|grand )?total|sum|count)\b", first)
        or (not more and re.match(r"(?i)#|(deck|pack)\b|(spade|heart|diamond|club)s$", first))
        or "JOKER" in card
        or _named_columns(row)
    )
