"""Judging a sheet: each row is dealt as a coup, and its winner is checked."""

import re
from collections.abc import Iterator
from dataclasses import replace

from controller.game import inputs as inp
from controller.game.cards import Side, Winner
from controller.game.misdeals.catalogue import Kind, Remedies, Remedy
from controller.game.play.state import State
from controller.game.rules import Close, Rules
from controller.game.step import step
from controller.journal.records import CoupRecord, HeldRecord, MisdealRecord, Record, record_of
from drivers.readers.recording.sheet import Row, Sheet

WON = {Winner.PLAYER: "a Player win", Winner.BANKER: "a Banker win", Winner.TIE: "a tie"}


def longest_shoe(sheet: Sheet) -> int:
    """In cards. It reads every row, so a bad one is refused before any is judged."""
    longest = cards = 0
    for row in sheet.rows():
        cards = (0 if row.opens_shoe else cards) + len(row.player) + len(row.banker)
        longest = max(longest, cards)
    return longest


def judged(sheet: Sheet, rules: Rules, counted: bool) -> Iterator[Record]:
    """Unless cards are `counted`, each row is from a shoe of its own."""
    fresh, _ = step(State(), inp.Started("replay", _row_by_row(rules)))
    state = fresh = step(fresh, inp.Connected(numbered=False))[0]
    for row in sheet.rows():
        state = state if counted else fresh
        for happened in _dealt(row):
            state, events = step(state, happened)
            for record in filter(None, map(record_of, events)):
                checked = _checked(record, row.winner) if record["type"] == "coup" else [record]
                yield from (_numbered(each, row) for each in checked)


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


def _dealt(row: Row) -> Iterator[inp.Input]:
    if row.opens_shoe:
        yield inp.NewShoe()
    hands = ((Side.PLAYER, row.player), (Side.BANKER, row.banker))
    yield from (inp.CardRead(hand[at], side) for at in (0, 1) for side, hand in hands)
    yield from (inp.CardRead(card, side) for side, hand in hands for card in hand[2:])
    yield inp.End()


def _checked(coup: CoupRecord, written: Winner | None) -> list[Record]:
    """Against the winner that the sheet gives."""
    if written is None or written == coup["winner"]:
        return [coup]
    hands = ", ".join(
        f"{side} {' '.join(cards)} ({total})"
        for side, cards, total in (
            ("Player", coup["player"], coup["player_total"]),
            ("Banker", coup["banker"], coup["banker_total"]),
        )
    )
    message = (
        f"Misdeal, coup 0: The sheet gives {WON[written]}, but the cards give {WON[coup['winner']]}. {hands}."
    )
    kind = Kind.RESULT_MISMATCH
    return [
        MisdealRecord(type="misdeal", shoe=0, coup=0, kind=kind, remedy=Remedy.HOLD, message=message, dealer=""),
        HeldRecord(
            type="held", shoe=0, coup=0, kinds=[kind], player=coup["player"], banker=coup["banker"], dealer="",
            pack="", message=message,
        ),
    ]  # fmt: skip


def _numbered(record: Record, row: Row) -> Record:
    """By the sheet's own numbers, which may start anywhere and have gaps."""
    record["shoe"], record["coup"] = row.shoe, row.coup
    if record["type"] == "misdeal" or record["type"] == "held":
        record["message"] = re.sub(
            r", coup \d+:", f", coup {row.coup}, on line {row.line}:", record["message"]
        )
    return record
