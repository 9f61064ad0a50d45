"""A sheet of coups, one a row, under a header that names the hands or their places."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

from controller.game.cards import RANKS, Side, Winner, parse_card
from controller.problem import Problem
from controller.settings.codes import meaning_of
from controller.settings.sheets import Row, plain, rows_from, top_rows
from controller.settings.text import SAVE_AS_UTF8
from drivers.readers.recording.saved import Saved, quoted

FEWEST_CARDS = 4
MOST_IN_A_HAND = 5  # three, and room for a misdeal

_SIDES = {
    Side.PLAYER: "(player|players|punto|p|[闲閒]家?)",
    Side.BANKER: "(banker|bankers|bank|banco|b|[庄莊]家?)",
}
_NUMBERS = ("(1|1st|first|one)", "(2|2nd|second|two)", "(3|3rd|third|three)")
_TOTAL = "(total|score|points?|pts|value|sum|点数?|點數?)"
_HEADS: dict[str, tuple[str, ...]] = {
    "winner": ("winner[pbt]*|winning(hand|side)|whowon|wonby", "(result|outcome)[pbt]*|wins?|won|结果|結果"),
    "shoe": ("shoe(no|nr|number|id)?|靴[号號]?",),
    "coup": ("coup(no|nr|number)?", "(round|hand|game)(no|nr|number)?|局[号號数數]?"),
    "table": ("table(no|nr|number|id|name)?|[桌台][号號]?",),
    "type": ("type",),
}
for _side, _name in _SIDES.items():
    _HEADS[_side] = (f"{_name}(cards?|hand|手?牌)|(cards?|hand){_name}", _name)
    _HEADS[f"{_side} total"] = (f"{_name}(hand|final)?{_TOTAL}|{_TOTAL}{_name}",)
    _HEADS[f"{_side} alone"] = (_name,)
    for _number, _nth in enumerate(_NUMBERS, 1):
        _HEADS[f"{_side}{_number}"] = (f"{_name}(card|c)?{_nth}(card)?|(card)?{_nth}{_name}(card)?",)
_WINNERS = {
    Winner.PLAYER: f"{_SIDES[Side.PLAYER]}(wins?|won)?",
    Winner.BANKER: f"{_SIDES[Side.BANKER]}(wins?|won)?",
    Winner.TIE: "tie|t|draw|egalite|égalité|和局?",
}
_SCORE = r"(with|on)?(natural)?\d{0,2}"  # may follow a winner
_NO_RESULT = ("void", "held", "misdeal", "ruling", "latestake")  # a winner, or the type of an exported row
_NOTHING = re.compile(r"[-–—/.x0]*|#?n/?a|none|null|nan|stands?", re.IGNORECASE)
_FOOTER = re.compile(r"(sub|grand )?total|sum\b|count\b|#\s*[a-z]{2}", re.IGNORECASE)
_BETWEEN_CARDS = re.compile(r"""[\s,;|/+&'"“”‘’\[\](){}-]+""")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # as `Saved` keeps such a byte
_CARD = re.compile(r"\?\??|(?:10|[2-9ATJQK])[SHDC♠♥♦♣♤♡♢♧][\ufe0e\ufe0f]?", re.IGNORECASE)
_SUIT_FIRST = re.compile(r"([SHDC♠♥♦♣♤♡♢♧])[\ufe0e\ufe0f]?(10|[2-9ATJQK])", re.IGNORECASE)

NAME_THE_HANDS = "Its header must name both hands, as player and banker or as P1 to B3."

Hand = tuple[str | None, ...]
"""Each is a card, or only its rank, or None if it was not read."""


class Coup(NamedTuple):
    """A coup, as the sheet has it."""

    line: int
    table: str
    shoe: str
    coup: int | None
    player: Hand
    banker: Hand
    winner: Winner | None
    player_total: int | None
    banker_total: int | None


class Sheet:
    def __init__(self, saved: Saved, header: Row) -> None:
        self._saved, self._header, self._columns = saved, header, header.columns(_HEADS)
        self.has_winners = "winner" in self._columns
        self.left_out: Counter[str] = Counter()  # why rows were no coup
        for name, found in self._columns.items():
            if len(found) > 1 and name not in ("coup", "table", "type") and " " not in name:
                both = " and ".join(f"{at + 1} ({quoted(header.cells[at])})" for at in found[:2])
                raise header.problem(f"columns {both} name the same thing. Rename or remove one.")

    @classmethod
    def of(cls, saved: Saved) -> Self | None:
        """None if no line near its top is a sheet's header."""
        header = next(filter(_is_header, top_rows(saved.name, saved.top)), None)
        return cls(saved, header) if header else None

    def rows(self) -> Iterator[Coup]:
        table, shoes = "", dict[str, str]()
        headings = list(map(plain, self._header.cells))  # each printed page may repeat them
        for row in rows_from(self._header, self._saved.lines()):
            is_header = all(plain(cell) == each for cell, each in zip(row.cells, headings, strict=False))
            if not is_header and self._is_coup(row):
                # A merged cell is saved on its first row alone.
                table = self._cell(row, "table") or table
                shoe = shoes[table] = self._cell(row, "shoe") or shoes.get(table, "")
                number = whole_number(self._cell(row, "coup"))
                hands = self._hand(row, Side.PLAYER), self._hand(row, Side.BANKER)
                totals = self._total(row, Side.PLAYER), self._total(row, Side.BANKER)
                yield Coup(row.line, table, shoe, number, *hands, self._winner(row), *totals)

    def _cell(self, row: Row, name: str) -> str:
        return row.cell(self._columns[name][0]).removeprefix("=") if name in self._columns else ""

    def _is_coup(self, row: Row) -> bool:
        for mark in (self._cell(row, "type"), self._cell(row, "winner")):
            if plain(mark) in _NO_RESULT:
                self.left_out[f"marked {mark.lower()}"] += 1
                return False
        filled = [cell for cell in row.cells if cell.strip("-:=")]
        hands = self._hand_cells(row, Side.PLAYER) + self._hand_cells(row, Side.BANKER)
        is_footer = len(filled) == 1 or _FOOTER.match(filled[0])
        if any(map(_cards, hands)) or (any(hands) and not is_footer):
            if any(map(_cards, row.cells[len(self._header.cells) :])):
                raise row.problem("it has more cells than the header. Put each hand in one cell, in quotes.")
            return True
        elsewhere = [cell for cell in filled if _cards(cell)]
        if any(len(cell) > 2 for cell in elsewhere) or (len(elsewhere) >= FEWEST_CARDS and not is_footer):
            raise row.problem("its cards are not under their headings. Line the row up with the header.")
        self.left_out["with no cards"] += 1
        return False

    def _total(self, row: Row, side: Side) -> int | None:
        """If the cards have other columns, a digit under the bare name of a hand is its total."""
        if f"{side} total" in self._columns:
            return whole_number(self._cell(row, f"{side} total"))
        return int(alone) if re.fullmatch("[0-9]", alone := self._cell(row, f"{side} alone")) else None

    def _hand_cells(self, row: Row, side: Side) -> list[str]:
        if f"{side}2" in self._columns:
            texts = [self._cell(row, f"{side}{number}") for number in (1, 2, 3)]
        else:
            texts = [self._cell(row, side), self._cell(row, f"{side}3")]
            # A heading that is merged over several cards is saved above the first of them alone.
            at = self._columns[side][0] + 1
            while at < len(self._header.cells) and not self._header.cells[at]:
                texts[0] += f" {row.cell(at)}" if _cards(row.cell(at)) else ""
                at += 1
        return ["" if _NOTHING.fullmatch(text) else text for text in texts]

    def _hand(self, row: Row, side: Side) -> Hand:
        hand: Hand = ()
        texts = self._hand_cells(row, side)
        for at, text in enumerate(texts):
            if (cards := _cards(text, suits_needed=False)) is None and (cards := _in_words(text)) is None:
                fix = "Write each card as AS, 10h or K, and an unread one as ?."
                raise row.problem(f"{quoted(text)} under {side.title()} is not a card. {fix}")
            hand += cards
            if len(hand) > MOST_IN_A_HAND:
                raise row.problem(f"{side.title()} has {len(hand)} cards. Give each coup a row.")
            if len(hand) < 2 and (not cards or at == len(texts) - 2):
                fix = "Write ? for one that is not known, or void as the winner."
                if hand and len(str(hand[0])) == 1:
                    fix += " If that is the hand's total, the sheet has no cards, and cannot be judged."
                raise row.problem(f"{side.title()} lacks one of its first two cards. {fix}")
        return hand

    def _winner(self, row: Row) -> Winner | None:
        text = self._cell(row, "winner")
        if _NOTHING.fullmatch(text) and text != "0":
            return None
        for winner, pattern in _WINNERS.items():
            if re.fullmatch(f"({pattern}){_SCORE}", plain(text)):
                return winner
        heading = quoted(self._cell(self._header, "winner"))
        fix = "Write player, banker, tie or void, or rename a column that is not the winner."
        if _NOT_UTF8.search(text):
            fix = SAVE_AS_UTF8
        raise row.problem(f"{quoted(text)} under {heading} is not a winner. {fix}")


def _is_header(row: Row) -> bool:
    """It names both hands, and is not a title, a comment or a typed coup such as `P: 9S B: 2H`."""
    named = row.columns(_HEADS)
    if not all(side in named or f"{side}2" in named for side in Side):
        return False
    if row.separator == " ":
        return "player2" in named or len(set().union(*named.values())) == len(list(filter(None, row.cells)))
    cards = [cell for cell in row.cells if _cards(cell) and plain(cell) not in ("qc", "ts", "ad")]
    return not (cards or re.match(r"#\s*\w", row.cells[0]))


def why_no_sheet(saved: Saved) -> Problem | None:
    """For a file that could not be read, but has a row of headings with a row of as many cells under it."""
    for separator in ",;\t|":
        top = (row for row in top_rows(saved.name, saved.top) if row.separator == separator)
        for header, row in pairwise(top):
            if len(header.cells) == len(row.cells) > 1 and (why := _wrong_with(header, row.cells)):
                return header.problem(why)
    return None


def _wrong_with(header: Row, cells: list[str]) -> str:
    headings = ", ".join(header.cells)
    if any(map(_cards, header.cells)) or re.search(r"[\x00-\x1f]", headings):
        return ""
    counts = [len(_cards(cell, suits_needed=False) or ()) for cell in cells]
    has_cards = sum(counts) >= FEWEST_CARDS or max(counts) > 1
    names_a_winner = any(re.fullmatch(each, plain(cell)) for each in _WINNERS.values() for cell in cells)
    if _NOT_UTF8.search(headings) and (has_cards or any(map(whole_number, cells))):
        return f"the headings are not UTF-8. {SAVE_AS_UTF8} In Excel, save it as CSV UTF-8."
    if has_cards:
        return f"the headings {quoted(headings)} are not known. {NAME_THE_HANDS}"
    if names_a_winner or "winner" in header.columns(_HEADS):
        return "this sheet has no cards, so it cannot be judged. Add the cards, under player and banker."
    return ""


def _cards(text: str, suits_needed: bool = True) -> Hand | None:
    """None if it holds anything else."""
    cards: list[str | None] = []
    for word in filter(None, _BETWEEN_CARDS.split(text)):
        if not suits_needed and (rank := word.upper().replace("10", "T")) in list(RANKS):
            cards.append(rank)
            continue
        if turned := _SUIT_FIRST.fullmatch(word):
            word = turned[2] + turned[1]
        found = _CARD.findall(word)
        if "".join(found) != word:
            return None
        cards += map(parse_card, found)
    return tuple(cards)


def _in_words(text: str) -> Hand | None:
    """Such as "9 of spades, K ♦". None if it holds anything else."""
    names = [name.strip() for name in re.split(r"[,;|/+&]|\band\b", text) if name.strip()]
    cards = tuple(parse_card(meaning_of(name) or "") if " " in name else None for name in names)
    return cards if all(cards) else None


def whole_number(text: str) -> int | None:
    found = re.fullmatch(r"#?([0-9]{1,9})(?:[.,]0+)?", text)
    return int(found[1]) if found else None
