"""The JSON records that other programs read. Fields may be added; none is ever renamed.

The lists of wagers, misdeal kinds, remedies and ruling actions are open, so those fields are plain strings.
"""

from typing import Literal, NotRequired

from msgspec.structs import astuple
from typing_extensions import TypedDict  # pydantic makes schemas only from this one before Python 3.12

from controller.game import events as ev
from controller.game.baccarat.settlement import Payout
from controller.game.cards import Winner
from controller.game.coup import Status, Summary, round_id
from controller.game.misdeals.words import messages
from controller.game.play.stakes import why_refused
from controller.journal.entry import Entry, iso_time


class PayoutRecord(TypedDict):
    """In minor units. `change` is `net` less what an earlier revision paid."""

    box: int
    wager: str
    stake: int
    net: int
    commission: int
    change: int


class BetRecord(TypedDict):
    box: int
    wager: str
    stake: int


class SummaryRecord(TypedDict):
    status: Status
    player: list[str]
    banker: list[str]
    winner: Winner | None


class _Record(TypedDict):
    shoe: int
    coup: int
    round: str  # no other coup of any table has it
    table: NotRequired[str]  # these four come from a journal, and so not from `replay`
    time: NotRequired[str]
    clock_synced: NotRequired[bool]
    seq: NotRequired[int]


class CoupRecord(_Record):
    """A settled coup."""

    type: Literal["coup"]
    player: list[str]
    banker: list[str]
    player_total: int
    banker_total: int
    winner: Winner
    natural: bool
    player_pair: bool
    banker_pair: bool
    settlement: dict[str, str]
    revision: int
    free_hand: bool
    source: NotRequired[str]
    rules: NotRequired[str]
    called: Winner | None  # the winner that the dealer or the shoe gave
    after: NotRequired[int]  # if it was inserted: the coup that it was dealt after
    dealer: str
    pack: str
    payouts: list[PayoutRecord]


class VoidRecord(_Record):
    type: Literal["void"]
    reason: str
    revision: int
    dealer: str
    pack: str
    payouts: list[PayoutRecord]


class HeldRecord(_Record):
    """A coup that is closed, and has no winner until a supervisor rules."""

    type: Literal["held"]
    kinds: list[str]
    message: str
    player: list[str]
    banker: list[str]
    dealer: str
    pack: str


class MisdealRecord(_Record):
    type: Literal["misdeal"]
    kind: str
    remedy: str
    message: str
    dealer: str


class RulingRecord(_Record):
    type: Literal["ruling"]
    action: str
    by: str
    reason: str
    key_switch: bool
    proof: str  # how `by` was proved: pin, key or unix:USER; empty if it was not recorded
    second: str  # the supervisor who agreed, if any
    before: SummaryRecord
    after: SummaryRecord


class LateStakeRecord(_Record):
    type: Literal["late_stake"]
    bets: list[BetRecord]
    reason: str


Record = CoupRecord | VoidRecord | HeldRecord | MisdealRecord | RulingRecord | LateStakeRecord

OUTCOME_TYPES = ("coup", "void", "held")  # a closed coup has a record of one of these
_RECORDED = {ev.Settled, ev.Voided, ev.Held, ev.Misdeal, ev.Ruled, ev.StakeRefused}


def record_of(event: ev.Event, public: bool = False) -> Record | None:
    """`public`: worded for anyone, and not only for the staff."""
    if type(event) not in _RECORDED:  # most events are one card
        return None
    match event:
        case ev.Settled():
            return _coup_record(event)
        case ev.Voided():
            return VoidRecord(
                type="void",
                shoe=event.shoe,
                coup=event.coup,
                reason=event.reason,
                revision=event.revision,
                dealer=event.dealer,
                pack=event.pack,
                payouts=_payouts(event.payouts),
                round=event.round,
            )
        case ev.Held():
            return HeldRecord(
                type="held",
                shoe=event.shoe,
                coup=event.coup,
                kinds=list({finding.kind: None for finding in event.findings}),
                player=list(event.player),
                banker=list(event.banker),
                dealer=event.dealer,
                pack=event.pack,
                message=messages(event.findings, public),
                round=event.round,
            )
        case ev.Misdeal():
            return MisdealRecord(
                type="misdeal",
                shoe=event.shoe,
                coup=event.coup,
                kind=event.finding.kind,
                remedy=event.finding.remedy,
                message=messages([event.finding], public),
                dealer=event.dealer,
                round=event.round,
            )
        case ev.Ruled():
            return RulingRecord(
                type="ruling",
                shoe=event.shoe,
                coup=event.coup,
                action=event.action,
                by=event.by,
                reason=event.reason,
                key_switch=event.key_switch,
                before=summary_record(event.before),
                after=summary_record(event.after),
                round=event.round,
                proof="key" if event.key_switch else event.proof,
                second=event.second,
            )
        case ev.StakeRefused():
            return LateStakeRecord(
                type="late_stake",
                shoe=event.shoe,
                coup=event.coup,
                bets=[BetRecord(box=bet.box, wager=bet.wager, stake=bet.stake) for bet in event.bets],
                reason=why_refused(event),
                round=event.round,
            )
    return None


def _coup_record(event: ev.Settled) -> CoupRecord:
    result = event.result
    record = CoupRecord(
        type="coup",
        shoe=event.shoe,
        coup=event.coup,
        player=list(result.player),
        banker=list(result.banker),
        player_total=result.player_total,
        banker_total=result.banker_total,
        winner=result.winner,
        natural=result.natural,
        player_pair=result.player_pair,
        banker_pair=result.banker_pair,
        settlement={wager: str(net) for wager, net in event.returns.items()},
        revision=event.revision,
        free_hand=event.free,
        dealer=event.dealer,
        pack=event.pack,
        payouts=_payouts(event.payouts),
        source=event.source,
        rules=event.rules,
        called=event.called,
        round=event.round,
    )
    if event.after is not None:
        record["after"] = event.after
    return record


def stamped(record: Record, table: str, entry: Entry) -> Record:
    record["round"] = record["round"] or round_id(table, record["shoe"], record["coup"])
    record["table"] = table
    record["time"] = iso_time(entry.time)
    record["clock_synced"] = bool(entry.synced)
    record["seq"] = entry.seq
    return record


def _payouts(payouts: tuple[Payout, ...]) -> list[PayoutRecord]:
    return [
        PayoutRecord(
            box=p.box, wager=p.wager, stake=p.stake, net=p.net, commission=p.commission, change=p.change
        )
        for p in payouts
    ]


def summary_record(summary: Summary) -> SummaryRecord:
    status, player, banker, winner = astuple(summary)
    return SummaryRecord(status=status, player=list(player), banker=list(banker), winner=winner)
