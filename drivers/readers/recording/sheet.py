"""A sheet of coups, one a row, under a header that names the hands or their places."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, Self

from controller.game.cards import Card, Side, Winner, parse_card
from drivers.readers.recording.saved import Saved, quoted

SEPARATORS = ",;\t| "
TITLE_LINES = 100  # in which the header is looked for
MOST_IN_A_HAND = 5  # three, and room for a misdeal
LONGEST_HEADER = 20_000

_SIDES = {
    Side.PLAYER: "player|players|punto|p|[闲閒]家?",
    Side.BANKER: "banker|bankers|bank|banco|b|[庄莊]家?",
}
_NUMBERS = ("1|1st|first|one", "2|2nd|second|two", "3|3rd|third|three")
_HEADS: dict[str, tuple[str, ...]] = {  # where two columns could be one thing, the earlier pattern wins
    **{
        f"{side}{number}": (
            rf"({names})(card|c)?({words})(card)?|({words})({names})(card)?|card({words})({names})",
        )
        for side, names in _SIDES.items()
        for number, words in enumerate(_NUMBERS, 1)
    },
    **{
        str(side): (rf"({names})(cards?|hand)|(cards?|hand)({names})", names)
        for side, names in _SIDES.items()
    },
    "winner": ("winner|winning(hand|side)|whowon", "result|outcome|win|wins|won|结果|結果"),
    "shoe": ("shoe(no|nr|number|id)?",),
    "coup": ("coup(no|nr|number)?", "(round|hand|game)(no|nr|number)?"),
    "table": ("table(no|nr|number|id)?",),
    "type": ("type",),
}
_WINNERS = {
    Winner.PLAYER: rf"({_SIDES[Side.PLAYER]})(wins?|won)?",
    Winner.BANKER: rf"({_SIDES[Side.BANKER]})(wins?|won)?",
    Winner.TIE: "tie|t|draw|egalite|égalité|和局?",
}
_NO_RESULT = ("void", "held", "misdeal", "ruling", "latestake")  # a winner, or the type of an exported row
_NOTHING = re.compile(r"[-–—/.x0]*|#?n/?a|none|null|nan|stands?", re.IGNORECASE)
_BETWEEN_CARDS = re.compile(r"""[\s,;|/+&'"“”‘’\[\](){}\ufeff\u200b-]+""")
_CARD = re.compile(r"\?\??|(?:10|[2-9ATJQK])[SHDC♠♥♦♣♤♡♢♧][\ufe0e\ufe0f]?", re.IGNORECASE)
_SUIT_FIRST = re.compile(r"([SHDC♠♥♦♣♤♡♢♧])[\ufe0e\ufe0f]?(10|[2-9ATJQK])", re.IGNORECASE)

Hand = tuple[Card | None, ...]


class Row(NamedTuple):
    line: int
    player: Hand
    banker: Hand
    winner: Winner | None  # as the sheet has it
    shoe: int
    coup: int
    opens_shoe: bool


class Sheet:
    def __init__(self, saved: Saved, line: int, separator: str, heads: list[str]) -> None:
        self._saved, self._header_line, self._separator, self._heads = saved, line, separator, heads
        self._columns = _columns(heads)
        self.left_out: Counter[str] = Counter()  # why rows of the last reading were no coup
        for name, found in self._columns.items():
            if len(found) > 1 and name not in ("coup", "table", "type"):
                both = " and ".join(f"{at + 1} ({quoted(heads[at])})" for at in found[:2])
                raise saved.problem(line, f"columns {both} name the same thing. Rename or remove one.")

    @classmethod
    def of(cls, saved: Saved) -> Self | None:
        """None if no line near its top is a sheet's header."""
        for number, line in list(islice(saved.lines(strict=False), TITLE_LINES)):
            for separator in SEPARATORS if len(line) < LONGEST_HEADER else ():
                with suppress(csv.Error):
                    heads = next(
                        csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), []
                    )
                    named = _columns(heads)
                    if all(side in named or f"{side}2" in named for side in Side) and _is_header(
                        heads, separator, named
                    ):
                        return cls(saved, number, separator, heads)
        return None

    @property
    def has_winners(self) -> bool:
        return "winner" in self._columns

    def rows(self) -> Iterator[Row]:
        self.left_out.clear()
        shoe, coup, last_label = 0, 0, None
        for line, cells in self._cells():
            if not (hands := self._hands(line, cells)):
                continue
            label = (self._cell(cells, "table"), self._cell(cells, "shoe"))
            if last_label:  # a merged cell is saved on its first row alone
                label = (label[0] or last_label[0], label[1] or last_label[1])
            numbered = _number(self._cell(cells, "coup"))
            opens = label != last_label or (numbered is not None and numbered < coup and not label[1])
            shoe = _number(label[1]) or shoe + opens
            coup = numbered if numbered is not None else 1 if opens else coup + 1
            last_label = label
            yield Row(line, *hands, self._winner(line, cells), shoe, coup, opens)

    def _cells(self) -> Iterator[tuple[int, list[str]]]:
        padding = re.compile(rf'(?<=") +(?={re.escape(self._separator)}|$)')
        lines = (
            padding.sub("", line.strip(" "))
            for _, line in islice(self._saved.lines(), self._header_line, None)
        )
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
        line, header = self._header_line + 1, list(map(_plain, self._heads))
        try:
            for cells in reader:
                if not (
                    cells and all(_plain(cell) == head for cell, head in zip(cells, header, strict=False))
                ):
                    yield line, cells
                line = self._header_line + reader.line_num + 1
        except csv.Error:
            raise self._saved.problem(
                line, "a quotation mark has no partner. Add one, or remove it."
            ) from None

    def _cell(self, cells: list[str], name: str) -> str:
        at = self._columns.get(name, [len(cells)])[0]
        return unicodedata.normalize("NFKC", cells[at]).strip(" \t\r\n\x1a'") if at < len(cells) else ""

    def _hands(self, line: int, cells: list[str]) -> tuple[Hand, Hand] | None:
        """None for a row that is no coup."""
        filled = [cell.strip() for cell in cells if cell.strip(" \t\x1a-:=")]
        if not filled:
            return None
        if why := {_plain(self._cell(cells, name)) for name in ("type", "winner")}.intersection(_NO_RESULT):
            self.left_out[f"marked {why.pop().replace('latestake', 'late_stake')}"] += 1
            return None
        texts = [self._hand_cells(cells, side) for side in Side]
        footer = len(filled) == 1 or re.match(r"(?i)(sub|grand )?total|sum\b|count\b|#\s*[a-z]{2}", filled[0])
        if not any(map(any, texts)) or (footer and not any(_cards(text) for hand in texts for text in hand)):
            if any(_cards(cell) and len(cell) > 2 for cell in filled) or (
                not footer and sum(map(_is_card, filled)) > 3
            ):
                raise self._saved.problem(
                    line, "its cards are not under their heads. Line the row up with the header."
                )
            self.left_out["with no cards"] += 1
            return None
        if any(map(_cards, cells[len(self._heads) :])):
            raise self._saved.problem(
                line, "it has more cells than the header. Put each hand in one cell, in quotes."
            )
        return self._hand(line, Side.PLAYER, texts[0]), self._hand(line, Side.BANKER, texts[1])

    def _hand_cells(self, cells: list[str], side: Side) -> list[str]:
        """Beside a column for each place, one that is named for the hand holds its total."""
        names = (f"{side}1", f"{side}2") if f"{side}2" in self._columns else (side,)
        texts = (self._cell(cells, name) for name in (*names, f"{side}3"))
        return ["" if _NOTHING.fullmatch(text) else text for text in texts]

    def _hand(self, line: int, side: Side, texts: list[str]) -> Hand:
        hand: Hand = ()
        for at, text in enumerate(texts):
            if (cards := _cards(text)) is None:
                fix = "Write each card with its rank and suit, as AS or 10h, and an unread one as ?."
                raise self._saved.problem(line, f"{quoted(text)} under {side.title()} is not a card. {fix}")
            hand += cards
            if len(hand) > MOST_IN_A_HAND:
                raise self._saved.problem(
                    line, f"{side.title()} has {len(hand)} cards. Give each coup a row."
                )
            if len(hand) < 2 and (not cards or at == len(texts) - 2):
                fix = "Write ? for one that is not known, or void as the winner."
                raise self._saved.problem(line, f"{side.title()} lacks one of its first two cards. {fix}")
        return hand

    def _winner(self, line: int, cells: list[str]) -> Winner | None:
        text = self._cell(cells, "winner")
        if _NOTHING.fullmatch(text) and text != "0":
            return None
        for winner, pattern in _WINNERS.items():
            if re.fullmatch(pattern, _plain(text)):
                return winner
        head = quoted(self._heads[self._columns["winner"][0]])
        fix = "Write player, banker, tie or void, or rename a column that is not the winner."
        raise self._saved.problem(line, f"{quoted(text)} under {head} is not a winner. {fix}")


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).lower()


def _columns(heads: list[str]) -> dict[str, list[int]]:
    plain = [_plain(head) for head in heads]
    columns = {}
    for name, patterns in _HEADS.items():
        matches = (
            [at for at, head in enumerate(plain) if re.fullmatch(pattern, head)] for pattern in patterns
        )
        if found := next(filter(None, matches), None):
            columns[name] = found
    return columns


def _is_header(heads: list[str], separator: str, named: dict[str, list[int]]) -> bool:
    """Not a title or a comment that speaks of both hands, and not a typed coup such as `P: 9S B: 2H`."""
    if separator == " ":
        return "player2" in named or sum(map(len, named.values())) == len(list(filter(None, heads)))
    comment = re.match(r"#\s*\w", heads[0])
    return not comment and not any(_cards(head) for head in heads if _plain(head) not in ("qc", "ts", "ad"))


def _is_card(text: str) -> bool:
    return bool(parse_card(text))


def _cards(text: str) -> Hand | None:
    """None if it holds anything else."""
    cards: list[Card | None] = []
    for word in filter(None, _BETWEEN_CARDS.split(text)):
        if turned := _SUIT_FIRST.fullmatch(word):
            word = turned[2] + turned[1]
        found = _CARD.findall(word)
        if "".join(found) != word:
            return None
        cards += map(parse_card, found)
    return tuple(cards)


def _number(text: str) -> int | None:
    found = re.fullmatch(r"#?([0-9]{1,9})(?:[.,]0+)?", text)
    return int(found[1]) if found else None
