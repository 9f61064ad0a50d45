"""One coup, told in full from its stored entries. Whatever is still secret is left out, in the frames too."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import asdict

from controller.game import inputs as inp
from controller.game.baccarat.judge import hands, judge, place_names
from controller.game.cards import UNSEEN, Card, faces
from controller.game.coup import Status
from controller.game.misdeals.finding import Lie
from controller.game.misdeals.words import reason
from controller.game.play.coup import Coup
from controller.journal.entry import Entry
from controller.journal.records import record_of, stamped
from controller.journal.store import Journal
from controller.reports.story.frames import frame
from controller.reports.story.recall import NoSuchCoup, Past, Story, first_secret, recall, when
from controller.reports.wagers import wager_names

SHOES_CARRIED = 5


def story(journal: Journal, shoe: int, coup: int) -> Story:
    """Ready for JSON. Raises `NoSuchCoup`."""
    past = recall(journal, shoe, coup)
    told, result = past.coup, past.coup.result
    secret_from = first_secret(past)
    records = [
        stamped(record, past.table, moment.entry)
        for moment in past.moments
        for record in map(record_of, moment.events)
        if record and (record["shoe"], record["coup"]) == (shoe, coup)
    ]
    return {
        "table": past.table,
        "shoe": shoe,
        "coup": coup,
        "round": told.round,
        "after": told.after,
        "called": told.called,
        **asdict(told.summary()),
        "player_total": result.player_total if result else None,
        "banker_total": result.banker_total if result else None,
        "revision": told.revision,
        "free_hand": told.free,
        "source": told.source,
        "rules": told.rules.fingerprint,
        "wager_names": wager_names(told.rules.pays),
        "standard_tableau": told.rules.tableau.standard,
        "face_down": told.secret,
        "dealer": told.dealer,
        "pack": told.pack,
        "waits_for": told.holds,
        "message": told.message if told.holds else "",
        "clock_synced": all(moment.entry.synced for moment in past.moments),
        "cards": list(_cards(past, secret_from)),
        "last_rule": "" if told.secret or not told.draws else _rule_after(told, len(told.draws)),
        "records": records,
        "bets": [asdict(bet) for bet in told.bets],
        "payouts": [asdict(payout) for payout in told.payouts],
        "decimals": told.rules.limits.decimals,
        "currency": told.rules.limits.currency,
        "frames": [frame(moment, past, secret_from) for moment in past.moments],
    }


def story_of_round(journal: Journal, round_id: str) -> Story:
    """An id ends with its shoe and coup. But stakes that stood through a change of shoe take theirs to a first coup."""
    if named := re.fullmatch(r".+-(\d{1,9})-(\d{1,9})", round_id := round_id.strip()):
        shoe, coup = map(int, named.groups())
        for place in ((shoe, coup), *((later, 1) for later in range(shoe + 1, shoe + 1 + SHOES_CARRIED))):
            with suppress(NoSuchCoup):
                told = story(journal, *place)
                if told["round"].casefold() == round_id.casefold() and told["status"] != Status.NEXT:
                    return told
    raise NoSuchCoup(f"{journal.path} has no round {round_id}. Give its whole id, or a shoe and a coup.")


def _cards(past: Past, secret_from: int | None) -> Iterator[Story]:
    coup = past.coup
    sides = coup.layout.sides[:4] if coup.secret else coup.layout.sides
    out = [*coup.cards, *coup.strays, *_passed_on(past)]
    for index, card in enumerate(out):
        counted = index < len(sides) and not coup.secret
        hidden = secret_from is not None and index >= secret_from and not counted
        side = sides[index] if index < len(sides) else None
        surplus = not side and not coup.secret and (coup.layout.complete or index >= len(coup.draws))
        said = coup.draws[index].side if index < len(coup.draws) else None
        notes = [_fate(past, index == len(out) - 1)] if surplus else list(_rulings_on(past, index, hidden))
        if index == 0 and coup.carried:
            notes.insert(0, "It was the last coup's surplus card.")
        if said and side and said is not side:
            notes.insert(0, f"It was put on {said.title()}.")
        why = not coup.secret or index < 4
        yield {
            "card": UNSEEN if hidden else card or UNSEEN,
            "withheld": hidden,
            "place": place_names(sides)[index] if side else None,
            "surplus": surplus,
            "rule": _rule_after(coup, index) if why else "",
            "note": " ".join(notes),
            **when(_drawn_at(past, index)),
        }


def _passed_on(past: Past) -> list[Card | None]:
    """The card that was kept for the next coup. If it was face down, only that coup knows its value."""
    if not (past.following and past.following.carried):
        return []
    before_the_close = [moment.before for moment in past.moments if not moment.before.closed][-1]
    return past.following.cards[:1] if past.coup.concealed else before_the_close.cards[-1:]


def _rule_after(coup: Coup, count: int) -> str:
    layout = judge(coup.rules.tableau, coup.cards[:count])
    return reason(Lie(*hands(layout.sides, faces(coup.cards[:count])), layout.owed))


def _drawn_at(past: Past, index: int) -> Entry | None:
    for moment in past.moments:
        if len(moment.after.draws) + len(moment.after.strays) > index:
            return moment.entry
    return None


def _rulings_on(past: Past, index: int, hidden: bool) -> Iterator[str]:
    for moment in past.moments:
        ruling, before, after = moment.happened, moment.before, moment.after
        old, new = (coup.cards[index] if index < len(coup.draws) else None for coup in (before, after))
        if isinstance(ruling, inp.Ruling) and old != new:
            yield (
                f"Corrected from {old} by {ruling.by}."
                if old and not (hidden or before.veiled)
                else f"Given by {ruling.by}."
            )


def _fate(past: Past, last: bool) -> str:
    if last and past.following and past.following.carried:
        return f"Surplus: kept to open coup {past.following.number}."
    return "Surplus: it counts for neither hand."
