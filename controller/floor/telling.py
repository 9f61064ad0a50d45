"""Stored records in the words that surveillance reads. It is given only what a table has sent, sealed or not."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from controller.floor.messages import Json, OpenMisdeal
from controller.floor.reading import CLOSES, Hands, Received
from controller.game.baccarat.wagers import name_of
from controller.game.coup import Status
from controller.game.misdeals.catalogue import CATALOGUE, Listing
from controller.reports.lines import counted, winner_words

MOST_RUNS = 6  # of coups, in one alarm
_LISTINGS: dict[str, Listing] = {str(kind): listing for kind, listing in CATALOGUE.items()}
_RULINGS = {
    "accept": "Accepted",
    "void": "Voided",
    "enter": "Card entered",
    "correct": "Card corrected",
    "key-in": "Keyed in",
    "insert": "Missed coup added",
    "burn": "Card burned",
    "clear": "Shuffle alarm cleared",
    "by-hand": "Dealing by hand",
    "by-reader": "Back to the reader",
}
_UNCLOSED = {"": "not closed", "open": "not closed", "next": "not dealt"}
_SOURCES = {"hand": "Dealt by hand", "key-in": "Keyed in"}


@lru_cache(maxsize=64)
def zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        return UTC  # and each time says so


def house_time(moment: datetime, zone: tzinfo) -> str:
    try:
        return f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"
    except OverflowError:
        return moment.isoformat()


def _when(record: Received, zone: tzinfo) -> str:
    return house_time(record.time, zone) + ("" if record.clock_synced else " (clock not synchronised)")


def _words(name: str) -> str:
    return name_of(name.replace("-", " "))


def _kind_name(kind: str) -> str:
    return _LISTINGS[kind].name if kind in _LISTINGS else _words(kind)


def _outcome(hands: Hands) -> str:
    if hands.winner in ("player", "banker"):
        return winner_words(hands.winner)
    return _words(hands.winner or _UNCLOSED.get(hands.status, hands.status))


def _hands(hands: Hands) -> Json:
    return {
        "outcome": _outcome(hands),
        "winner": hands.winner,
        "player": hands.player,
        "banker": hands.banker,
    }


def standing(records: Sequence[Received]) -> Json:
    """How one coup stands after all of its records."""
    now, dealer, notes, mark = Hands(), "", [], ""
    for record in records:
        dealer = record.dealer or dealer
        match record.type:
            case "coup" | "held":
                status = Status.SETTLED if record.type == "coup" else Status.HELD
                now = Hands(status=status, player=record.player, banker=record.banker, winner=record.winner)
                notes = [_SOURCES.get(record.source), "Free hand" if record.free_hand else None]
            case "void":
                now = Hands(status=Status.VOID, player=now.player, banker=now.banker)
            case "ruling" if record.before != record.after:
                now = record.after
                if record.before.status not in (Status.SETTLED, Status.VOID):
                    mark = mark or "Decided by a ruling"
                elif (was := _outcome(record.before)) != _outcome(now):
                    mark = f"Changed by a ruling. It was: {was}"
                else:
                    mark = mark or "Its cards were changed by a ruling"
            case "ruling" if now.status in ("", Status.NEXT) and record.after.status != Status.OPEN:
                now = record.after  # it has no close, or the pit lacks that, or has it in another history
            case _ if now.status == Status.NEXT:
                now = Hands()  # it has been begun since
    closed = now.status in (Status.SETTLED, Status.VOID)
    return _hands(now) | {
        "dealer": dealer,
        "notes": list(filter(None, notes)),
        "ruled": mark if closed else "",
    }


def _explanation(record: Received) -> str:
    """A sealed message says only that it is sealed, so the catalogue says what kind of thing happened."""
    listing = _LISTINGS.get(record.kind)
    return f"{listing.happened} {record.message}" if listing and record.sealed else record.message


def incident(record: Received, zone: tzinfo) -> Json:
    """A misdeal, a ruling or a refused stake."""
    told = {"id": record.id, "type": record.type, "time": _when(record, zone)}
    if record.type == "misdeal":
        return told | {"title": _kind_name(record.kind), "text": _explanation(record)}
    if record.type != "ruling":
        return told | {"title": "Stake refused", "text": record.reason}
    action = _RULINGS.get(record.action) or _words(record.action)
    who = "the key switch" if record.key_switch else record.by
    change = [_hands(record.before), _hands(record.after)] if record.before != record.after else None
    text = "" if record.key_switch else record.reason
    return told | {"title": f"{action}, by {who}", "text": text, "change": change}


def _dating(records: Sequence[Received]) -> Received:
    """The record that gives a coup its time, as in an export: its first close since it was last reopened."""
    close = None
    for record in records:
        if record.type == "held" or (record.type in CLOSES and not close):
            close = record
        elif record.after.status == Status.OPEN:
            close = None
    return close or records[0]


def coup_story(records: Sequence[Received], zone: tzinfo) -> Json:
    closes = [record for record in records if record.type in CLOSES]
    first = _dating(records)
    return standing(records) | {
        "shoe": first.shoe,
        "coup": first.coup,
        "time": _when(first, zone),
        "incidents": [incident(record, zone) for record in records if record not in closes],
    }


def open_misdeal(misdeal: OpenMisdeal, records: Sequence[Received], zone: tzinfo) -> Json:
    """`records` are its coup's. The status that names it may have overtaken them."""
    own = [record for record in records if record.type == "misdeal" and record.kind == misdeal.kind]
    texts = list(map(_explanation, own))
    if misdeal.needs_ruling and all(record.remedy != misdeal.remedy for record in own):  # it has got worse
        texts += [record.message for record in records if misdeal.kind in record.kinds][-1:]
    if not texts and (listing := _LISTINGS.get(misdeal.kind)):
        texts = [listing.happened]
    return standing(records) | {
        "title": _kind_name(misdeal.kind),
        "text": " ".join(dict.fromkeys(texts)),
        "time": _when(own[0], zone) if own else house_time(misdeal.since, zone),
    }


def coups_gone(still_closed: Mapping[tuple[int, int], bool]) -> str:
    """Each coup that has lost a record, and whether the journal still has a close for it."""
    gone = [coup for coup, closed in still_closed.items() if not closed]
    told = (
        f"Gone: {counted(len(gone), 'coup')} ({_runs(gone)})."
        if gone
        else "No coup that the pit had is gone."
    )
    if cut := [coup for coup, closed in still_closed.items() if closed]:
        told += f" Still there, but without a later ruling or other record: {_runs(cut)}."
    return told


def _runs(coups: Iterable[tuple[int, int]]) -> str:
    runs: list[str] = []
    before, first = None, 0
    for shoe, coup in sorted(coups):
        if before == (shoe, coup - 1):
            runs[-1] = f"shoe {shoe}, coups {first} to {coup}"
        else:
            runs.append(f"shoe {shoe}, coup {coup}")
            first = coup
        before = shoe, coup
    if len(runs) > MOST_RUNS:
        runs[MOST_RUNS // 2 : -MOST_RUNS // 2] = ["…"]
    return "; ".join(runs)
