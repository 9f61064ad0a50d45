"""A sheet of coups, one a row, under a header that names the hands or their places."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise, takewhile
from typing import NamedTuple, Self

from controller.game.cards import RANKS, Side, Winner, parse_card
from controller.problem import Problem
from controller.settings.codes import meaning_of
from controller.settings.sheets import columns
from controller.settings.text import SAVE_AS_UTF8
from drivers.readers.recording.saved import Saved, quoted

SEPARATORS = ",;\t| "
TITLE_LINES = 100  # in which the header is looked for
FEWEST_CARDS = 4
MOST_IN_A_HAND = 5  # three, and room for a misdeal
LONGEST_HEADER = 20_000

_SIDES = {
    Side.PLAYER: "player|players|punto|p|[闲閒]家?",
    Side.BANKER: "banker|bankers|bank|banco|b|[庄莊]家?",
}
_NUMBERS = ("1|1st|first|one", "2|2nd|second|two", "3|3rd|third|three")
_TOTAL = "total|score|points?|pts|value|sum|点数?|點數?"
_HEADS: dict[str, tuple[str, ...]] = {
    **{
        f"{side}{number}": (
            rf"({names})(card|c)?({words})(card)?|({words})({names})(card)?|card({words})({names})",
        )
        for side, names in _SIDES.items()
        for number, words in enumerate(_NUMBERS, 1)
    },
    **{
        str(side): (rf"({names})(cards?|hand|手?牌)|(cards?|hand)({names})", names)
        for side, names in _SIDES.items()
    },
    **{
        f"{side} total": (rf"({names})(hand|final)?({_TOTAL})|({_TOTAL})({names})",)
        for side, names in _SIDES.items()
    },
    **{f"{side} alone": (names,) for side, names in _SIDES.items()},
    "winner": ("winner[pbt]*|winning(hand|side)|whowon|wonby", "(result|outcome)[pbt]*|wins?|won|结果|結果"),
    "shoe": ("shoe(no|nr|number|id)?|靴[号號]?",),
    "coup": ("coup(no|nr|number)?", "(round|hand|game)(no|nr|number)?|局[号號数數]?"),
    "table": ("table(no|nr|number|id|name)?|[桌台][号號]?",),
    "type": ("type",),
}
_WINNERS = {
    Winner.PLAYER: rf"({_SIDES[Side.PLAYER]})(wins?|won)?",
    Winner.BANKER: rf"({_SIDES[Side.BANKER]})(wins?|won)?",
    Winner.TIE: "tie|t|draw|egalite|égalité|和局?",
}
_SCORE = r"(with|on)?(natural)?\d{0,2}"  # may follow a winner
_NO_RESULT = ("void", "held", "misdeal", "ruling", "latestake")  # a winner, or the type of an exported row
_NOTHING = re.compile(r"[-–—/.x0]*|#?n/?a|none|null|nan|stands?", re.IGNORECASE)
_BETWEEN_CARDS = re.compile(r"""[\s,;|/+&'"“”‘’\[\](){}\ufeff\u200b-]+""")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # as `Saved` keeps such a byte
_CARD = re.compile(r"\?\??|(?:10|[2-9ATJQK])[SHDC♠♥♦♣♤♡♢♧][\ufe0e\ufe0f]?", re.IGNORECASE)
_SUIT_FIRST = re.compile(r"([SHDC♠♥♦♣♤♡♢♧])[\ufe0e\ufe0f]?(10|[2-9ATJQK])", re.IGNORECASE)

NAME_THE_HANDS = "Its header must name both hands, as player and banker or as P1 to B3."

Hand = tuple[str | None, ...]
"""Each is a card, or only its rank, or None if it was not read."""


class Row(NamedTuple):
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
    def __init__(self, saved: Saved, line: int, separator: str, heads: list[str]) -> None:
        self._saved, self._header_line, self._separator, self._heads = saved, line, separator, heads
        self._columns = _columns(heads)
        self.left_out: Counter[str] = Counter()  # why rows were no coup
        for name, found in self._columns.items():
            if len(found) > 1 and name not in ("coup", "table", "type") and " " not in name:
                both = " and ".join(f"{at + 1} ({quoted(heads[at])})" for at in found[:2])
                raise saved.problem(line, f"columns {both} name the same thing. Rename or remove one.")

    @classmethod
    def of(cls, saved: Saved) -> Self | None:
        """None if no line near its top is a sheet's header."""
        for number, line in list(islice(saved.lines(strict=False), TITLE_LINES)):
            for separator in filter(line.__contains__, SEPARATORS) if len(line) < LONGEST_HEADER else ():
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
        table, shoes = "", dict[str, str]()
        for line, cells in self._cells():
            if hands := self._hands(line, cells):
                # A merged cell is saved on its first row alone.
                table = self._cell(cells, "table") or table
                shoe = shoes[table] = self._cell(cells, "shoe") or shoes.get(table, "")
                coup, winner = whole_number(self._cell(cells, "coup")), self._winner(line, cells)
                totals = self._total(cells, Side.PLAYER), self._total(cells, Side.BANKER)
                yield Row(line, table, shoe, coup, *hands, winner, *totals)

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
        return _tidy(cells[at]) if at < len(cells) else ""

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
                not footer and len(list(filter(parse_card, filled))) > 3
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

    def _total(self, cells: list[str], side: Side) -> int | None:
        """If the cards have other columns, a digit under the bare name of a hand is its total."""
        if f"{side} total" in self._columns:
            return whole_number(self._cell(cells, f"{side} total"))
        return int(alone) if re.fullmatch("[0-9]", alone := self._cell(cells, f"{side} alone")) else None

    def _hand_cells(self, cells: list[str], side: Side) -> list[str]:
        if f"{side}2" in self._columns:
            texts = [self._cell(cells, f"{side}{number}") for number in (1, 2, 3)]
        else:  # a head that is merged over its cards is saved on the first of them alone
            after = self._columns[side][0] + 1
            headless = takewhile(
                lambda pair: not pair[0].strip(), zip(self._heads[after:], cells[after:], strict=False)
            )
            more = [_tidy(cell) for _, cell in headless if _cards(_tidy(cell))]
            texts = [" ".join([self._cell(cells, side), *more]), self._cell(cells, f"{side}3")]
        return ["" if _NOTHING.fullmatch(text) else text for text in texts]

    def _hand(self, line: int, side: Side, texts: list[str]) -> Hand:
        hand: Hand = ()
        for at, text in enumerate(texts):
            if (cards := _cards(text, suits_needed=False)) is None and (cards := _in_words(text)) is None:
                fix = "Write each card as AS, 10h or K, and an unread one as ?."
                raise self._saved.problem(line, f"{quoted(text)} under {side.title()} is not a card. {fix}")
            hand += cards
            if len(hand) > MOST_IN_A_HAND:
                raise self._saved.problem(
                    line, f"{side.title()} has {len(hand)} cards. Give each coup a row."
                )
            if len(hand) < 2 and (not cards or at == len(texts) - 2):
                fix = "Write ? for one that is not known, or void as the winner."
                if hand and len(str(hand[0])) == 1:
                    fix += " If that is the hand's total, the sheet has no cards, and cannot be judged."
                raise self._saved.problem(line, f"{side.title()} lacks one of its first two cards. {fix}")
        return hand

    def _winner(self, line: int, cells: list[str]) -> Winner | None:
        text = self._cell(cells, "winner")
        if _NOTHING.fullmatch(text) and text != "0":
            return None
        for winner, pattern in _WINNERS.items():
            if re.fullmatch(f"({pattern}){_SCORE}", _plain(text)):
                return winner
        head = quoted(self._heads[self._columns["winner"][0]])
        fix = "Write player, banker, tie or void, or rename a column that is not the winner."
        if _NOT_UTF8.search(text):
            fix = SAVE_AS_UTF8
        raise self._saved.problem(line, f"{quoted(text)} under {head} is not a winner. {fix}")


def why_no_sheet(saved: Saved) -> Problem | None:
    """For a file that could not be read, but has a row of headings with a row of as many cells under it."""
    top = [(number, line) for number, line in islice(saved.lines(strict=False), TITLE_LINES) if line.strip()]
    for (number, first), (_, second) in pairwise(top):
        for separator in SEPARATORS.strip():
            with suppress(csv.Error, ValueError):
                heads, cells = csv.reader([first.strip(), second.strip()], delimiter=separator)
                if len(heads) == len(cells) > 1 and (why := _wrong_with(heads, cells)):
                    return saved.problem(number, why)
    return None


def _wrong_with(heads: list[str], cells: list[str]) -> str:
    words = "".join(heads)
    if any(map(_cards, heads)) or re.search(r"[\x00-\x1f]", words):
        return ""
    counts = [len(_cards(cell, suits_needed=False) or ()) for cell in cells]
    has_cards = sum(counts) >= FEWEST_CARDS or max(counts) > 1
    names_a_winner = any(re.fullmatch(each, _plain(cell)) for each in _WINNERS.values() for cell in cells)
    if _NOT_UTF8.search(words) and (has_cards or any(map(whole_number, cells))):
        return f"the headings are not UTF-8. {SAVE_AS_UTF8} In Excel, save it as CSV UTF-8."
    if has_cards:
        return f"the headings {quoted(', '.join(heads))} are not known. {NAME_THE_HANDS}"
    if names_a_winner or "winner" in _columns(heads):
        return "this sheet has no cards, so it cannot be judged. Add the cards, under player and banker."
    return ""


def _tidy(cell: str) -> str:
    """Less what keeps a spreadsheet from taking it for a number."""
    return unicodedata.normalize("NFKC", cell).strip(" \t\r\n\x1a'").removeprefix("=")


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).lower()


def _columns(heads: list[str]) -> dict[str, list[int]]:
    return columns(list(map(_plain, heads)), _HEADS)


def _is_header(heads: list[str], separator: str, named: dict[str, list[int]]) -> bool:
    """Not a title or a comment that speaks of both hands, and not a typed coup such as `P: 9S B: 2H`."""
    if separator == " ":
        return "player2" in named or len(set().union(*named.values())) == len(list(filter(None, heads)))
    comment = re.match(r"#\s*\w", heads[0])
    return not comment and not any(_cards(head) for head in heads if _plain(head) not in ("qc", "ts", "ad"))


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
