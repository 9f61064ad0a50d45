"""Judging a sheet: each row is dealt as a coup, and its winner and totals are checked."""

import re
from collections import Counter
from collections.abc import Iterator

from controller.game import inputs as inp
from controller.game.cards import POINTS, SUITS, Card, Side, Winner
from controller.game.coup import round_id
from controller.game.misdeals.catalogue import Kind, Remedies, Remedy
from controller.game.play.state import State
from controller.game.rules import Close, Rules
from controller.game.step import step
from controller.game.values import replace
from controller.journal.records import CoupRecord, HeldRecord, MisdealRecord, Record
from controller.technician.replay.referee import Referee, begin
from drivers.readers.recording.sheet import Coup, Hand
from drivers.readers.recording.shoes import Shoe

WON = {Winner.PLAYER: "a Player win", Winner.BANKER: "a Banker win", Winner.TIE: "a tie"}
SUIT = re.compile(r"(?<=\b[2-9ATJQK])[SHDC]\b")


def fits(shoe: Shoe, rules: Rules) -> bool:
    return sum(len(row.player + row.banker) for row in shoe.rows) <= 52 * rules.decks


def judged(shoes: list[Shoe], rules: Rules) -> Iterator[Record]:
    """In a shoe that has too many cards to be one, each row is judged alone."""
    fresh = begin(_row_by_row(rules), numbered=False)
    tables = dict.fromkeys((shoe.table for shoe in shoes), fresh)
    for shoe in shoes:
        state, _ = step(tables[shoe.table], inp.NewShoe())
        whole = fits(shoe, rules)
        out = Counter(card for row in shoe.rows for card in row.player + row.banker)
        for row in shoe.rows:
            state, records = _played(state if whole else step(fresh, inp.NewShoe())[0], row, out)
            for record in records:
                _as_in_the_sheet(record, shoe, row, rules)
                if len(tables) > 1:
                    record["table"] = shoe.table
                yield record
        tables[shoe.table] = state


def _played(state: State, row: Coup, out: Counter[str | None]) -> tuple[State, list[Record]]:
    referee, records = Referee(state), list[Record]()
    for happened in _dealt(row, out):
        for record in referee.hear(happened):
            records += _checked(record, row) if record["type"] == "coup" else [record]
    return referee.state, records


def _row_by_row(rules: Rules) -> Rules:
    """A row is all there is of its coup: it shows no burn, and no card can be added, moved or carried over."""
    remedies = dict(rules.remedies)
    if remedies[Kind.OVERDRAW] is not Remedy.HOLD:
        remedies[Kind.OVERDRAW] = Remedy.BURN
    for kind in (Kind.UNDERDRAW, Kind.WRONG_SIDE):
        if remedies[kind] is not Remedy.VOID:
            remedies[kind] = Remedy.HOLD
    chosen = {str(kind): remedy for kind, remedy in remedies.items()}
    return replace(
        rules, burn=0, burn_each_coup=0, burn_marked=True, close=Close.READER, remedies=Remedies(**chosen)
    )


def _dealt(row: Coup, out: Counter[str | None]) -> Iterator[inp.Input]:
    hands = ((Side.PLAYER, _with_suits(row.player, out)), (Side.BANKER, _with_suits(row.banker, out)))
    yield from (inp.CardRead(hand[at], side) for at in (0, 1) for side, hand in hands)
    yield from (inp.CardRead(card, side) for side, hand in hands for card in hand[2:])
    yield inp.End()


def _with_suits(hand: Hand, out: Counter[str | None]) -> list[Card | None]:
    """A bare rank borrows the suit that this shoe has used least, so only too many of that rank are impossible."""
    cards = []
    for card in hand:
        if card and card not in POINTS:
            card = min([card + suit for suit in SUITS], key=out.__getitem__)
            out[card] += 1
        cards.append(Card(card) if card else None)
    return cards


def _contradiction(coup: CoupRecord, row: Coup) -> str:
    if row.winner not in (None, coup["winner"]):
        return f"The sheet gives {WON[row.winner]}, but the cards give {WON[coup['winner']]}."
    for side, cards, stated in (
        ("Player", coup["player"], row.player_total),
        ("Banker", coup["banker"], row.banker_total),
    ):
        points = sum(POINTS[Card(card)] for card in cards)
        if stated not in (None, points % 10, points):
            return f"The sheet gives {side} a total of {stated}, but the cards give {points % 10}."
    return ""


def _checked(coup: CoupRecord, row: Coup) -> list[Record]:
    if not (wrong := _contradiction(coup, row)):
        return [coup]
    hands = ", ".join(
        f"{side} {' '.join(cards)} ({total})"
        for side, cards, total in (
            ("Player", coup["player"], coup["player_total"]),
            ("Banker", coup["banker"], coup["banker_total"]),
        )
    )
    message = f"Misdeal, coup 0: {wrong} {hands}."
    kind = Kind.RESULT_MISMATCH
    return [
        MisdealRecord(
            type="misdeal",
            shoe=0,
            coup=0,
            kind=kind,
            remedy=Remedy.HOLD,
            message=message,
            dealer="",
            round="",
        ),
        HeldRecord(
            type="held",
            shoe=0,
            coup=0,
            kinds=[kind],
            player=coup["player"],
            banker=coup["banker"],
            dealer="",
            pack="",
            message=message,
            round="",
        ),
    ]


def _as_in_the_sheet(record: Record, shoe: Shoe, row: Coup, rules: Rules) -> None:
    """With the sheet's own numbers, and with nothing that rests on a borrowed suit."""
    record["shoe"], record["coup"] = shoe.number, row.coup or 0
    record["round"] = round_id(shoe.table or "replay", shoe.number, row.coup or 0)
    if record["type"] == "misdeal" or record["type"] == "held":
        record["message"] = re.sub(
            r", coup \d+:", f", coup {row.coup}, on line {row.line}:", record["message"]
        )
    if all(card is None or card in POINTS for card in row.player + row.banker):
        return
    if record["type"] == "misdeal" or record["type"] == "held":
        record["message"] = SUIT.sub("", record["message"])
    if record["type"] == "coup" or record["type"] == "held":
        record["player"] = [SUIT.sub("", card) for card in record["player"]]
        record["banker"] = [SUIT.sub("", card) for card in record["banker"]]
    if record["type"] == "coup":
        for wager in rules.pays.wagers:  # a house's own wager may ask for suits
            record["settlement"].pop(wager.key, None)
