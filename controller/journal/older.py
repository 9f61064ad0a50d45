"""Formats 1 and 2, which will never change. Their entries are not rewritten: this reads them as format 3's JSON.

They stored a class's name and then its fields in order, sentences where there are now facts, and doubts where there
is now trust. This module names no class of the game, so that no change to the game can change what it reads.
"""

import json
from collections.abc import Iterator
from typing import Any

Row = list[Any]
Named = dict[str, Any]

# Each old name: the new one, and then the fields in their order. "-" is a field that is no longer needed.
_INPUTS = {
    "CardRead": "card_read card side number tag twin garbled",
    "End": "end",
    "Drawn": "drawn side number card",
    "Shown": "shown side number card",
    "ShoeResult": "shoe_result verdict",
    "Standby": "standby",
    "ShoeError": "shoe_error trouble raised",
    "StrayDrawn": "stray_drawn",
    "StrayShown": "stray_shown card",
    "StrayKept": "stray_kept card",
    "Quit": "quit",
    "NewShoe": "new_shoe restart",
    "Burn": "burn card indicator tag",
    "Cut": "cut",
    "Gap": "gap -",
    "Unknown": "unknown",
    "Remark": "remark text",
    "Started": "started table rules version no_reader",
    "Stalled": "frozen",
    "Connected": "connected numbered recent",
    "Disconnected": "disconnected reason",
    "Recovered": "recovered problem dropped",
    "Elapsed": "elapsed timer",
    "Pressed": "pressed button unseen",
    "Ruling": "ruling action shoe coup by reason card place player banker revision past seq again",
    "Typed": "typed word by seq",
    "Stake": "stake bets shoe coup",
    "Duty": "duty dealer pack",
}
_EVENTS = {
    "ShoeOpened": "shoe_opened shoe table rules connected dealer pack bets waiting previous buzzing",
    "ShoeAnnounced": "shoe_announced",
    "Configured": "configured table rules",
    "DutySet": "duty_set dealer pack next_pack",
    "Linked": "linked connected",
    "Dimmed": "dimmed",
    "Silenced": "silenced",
    "Burned": "burned card",
    "BurnOwed": "burn_owed cards",
    "Disclosed": "disclosed card",
    "CutShown": "cut_shown last_coup",
    "AlarmCleared": "alarm_cleared",
    "Handed": "handed on no_reader",
    "Restarted": "restarted",
    "Tagged": "tagged tag",
    "StakeRefused": "stake_refused shoe coup bets why",
    "Staked": "staked bets",
    "Freed": "freed",
    "Carried": "carried card",
    "Opened": "opened shoe coup concealed by_reader",
    "Dealt": "dealt card side number by_hand",
    "Revealed": "revealed index card",
    "Strayed": "strayed",
    "Overdrawn": "overdrawn -",
    "Told": "told verdict",
    "Veiled": "veiled",
    "Remarked": "remarked remark",
    "ClosedEarly": "closed_early",
    "Closed": "closed",
    "Reopened": "reopened",
    "Misdeal": "misdeal shoe coup kind remedy message - dealer cause card what",
    "Escalated": "escalated shoe coup kind message cause card what",
    "Held": "held shoe coup kinds player banker dealer pack message",
    "Settled": "settled shoe coup revision result returns payouts dealer pack free source rules",
    "Voided": "voided shoe coup revision reason confirm payouts dealer pack",
    "Recalled": "recalled past",
    "Edited": "edited shoe coup draws holds cured keyed",
    "TakenBack": "taken_back shoe coup dealer",
    "Ruled": "ruled shoe coup action by reason before after key_switch",
    # These have no event now
    "Doubted": "doubted cause -",
    "Answered": "answered causes",
    "Suspected": "suspected cause",
    "Torn": "nothing",
    "Wary": "nothing -",
    "Skipping": "nothing -",
}
_ROWS = {
    "verdict": "winner player_pair banker_pair on_six",
    "result": "player banker player_total banker_total winner natural player_pair banker_pair",
    "before": "status player banker winner",
    "after": "status player banker winner",
}
_LISTS_OF_ROWS = {
    "bets": "box wager stake",
    "payouts": "box wager stake net commission change",
    "draws": "card side number",
}
_FORMAT_1_COUP = (
    "shoe number rules status draws strays concealed - free bets dealer pack flags holds - message - overdrawn "
    "closed_at - - verdict - payouts revision -"
)
_TIMERS = {"quiet": "quiet", "buzzer": "buzzer", "stall": "unfinished"}  # the others were all pauses
_CAUSES = ("unread", "copy", "tag", "verdict", "stakes")  # that a ruling still needs to know
_FORMAT_1_CAUSES = {"unreadable": "unread", "impossible_card": "copy", "result_mismatch": "verdict"}
_BURN_UNREAD = "The card that sets the burn was not read"


def holds_events(text: str) -> bool:
    return text.startswith("[[")


def input_of(text: str) -> Named:
    named = _named(_INPUTS, json.loads(text))
    if "timer" in named:
        named["timer"] = _TIMERS.get(named["timer"], "pause")
    return named


def _named(kinds: dict[str, str], row: Row) -> Named:
    name, _, fields = kinds[row[0]].partition(" ")
    return {"is": name, **_nested(_zipped(fields, row[1:]))}


def _zipped(fields: str, values: Row) -> Named:
    if type(values) is not list or len(values) > len(fields.split()):
        raise ValueError("it is no row of these fields")
    return {name: value for name, value in zip(fields.split(), values, strict=False) if name != "-"}


def _nested(named: Named) -> Named:
    for name, value in named.items():
        if name in _ROWS and value:
            named[name] = _zipped(_ROWS[name], value)
        elif name in _LISTS_OF_ROWS:
            named[name] = [_zipped(_LISTS_OF_ROWS[name], each) for each in value]
        elif name == "rules" and type(value) is dict:
            for line in (line for wager in value["pays"].get("wagers", ()) for line in wager["lines"]):
                line["when"] = [_zipped("fact among", condition) for condition in line["when"]]
        elif name == "past" and value:
            named[name] = _past_coup(value)
        elif name == "waiting":
            table = named["table"]
            named[name] = [
                c | {"round": f"{table}-{c['shoe']}-{c['number']}"} for c in map(_past_coup, value)
            ]
    return named


def _past_coup(stored: Row | Named) -> Named:
    coup = _nested(_zipped(_FORMAT_1_COUP, stored) if isinstance(stored, list) else stored)
    holding = _worded(coup["number"], coup.pop("holds", []), coup.pop("message"))
    for doubt in coup.pop("doubts", []):
        if (held := _zipped("cause kind card message what -", doubt))["kind"]:
            holding.append(_finding(coup["number"], held))
    coup["after_break"] = coup.pop("after_silence", False)
    return coup | {"holding": holding}


def _worded(coup: int, kinds: list[str], message: str) -> list[Named]:
    """One message told of them all."""
    return [_finding(coup, {"kind": kind, "message": "" if at else message}) for at, kind in enumerate(kinds)]


def _finding(coup: int, old: Named) -> Named:
    """Takes its fields out of `old`. A sentence may name any card, so it is for the staff alone."""
    kind, cause, message = old.pop("kind"), old.pop("cause", ""), old.pop("message")
    if not cause and _BURN_UNREAD not in message:
        cause = _FORMAT_1_CAUSES.get(kind, "")
    return {
        "coup": coup,
        "kind": kind,
        "cause": cause if cause in _CAUSES else "worded",
        "remedy": old.pop("remedy", "hold"),
        "draw": old.pop("card", None),
        "facts": {"message": message, "what": old.pop("what", ""), "was": cause or "misdeal"},
        "private": True,
    }


Doubt = tuple[str, str | None, int | None]  # its cause; if it is a hold, its kind and its card


class Reading:
    """Reads a shoe's entries in order. Format 2 counted quiet doubts among a coup's holds, so this follows them."""

    def __init__(self) -> None:
        self._tables: dict[Doubt, None] = {}  # they pass to the next coup
        self._coups: dict[Doubt, None] = {}
        self._coup = (0, 0)
        self._concealed = False

    def events(self, text: str, secret: bool = False) -> Iterator[Named]:
        """`secret`: the coup's cards are face down. Format 1 showed them if it was broken off."""
        events = [_named(_EVENTS, row) for row in json.loads(text)]
        broken_off = any(e.get("kind") == "interrupted" or e.get("action") == "void" for e in events)
        for event in events:
            if event["is"] == "closed" and secret and broken_off and not self._concealed:
                yield {"is": "veiled"}
            self._follow(event)
            yield from self._as_now(event)

    def _follow(self, event: Named) -> None:
        current = (event.get("shoe"), event.get("coup")) == self._coup
        match event["is"]:
            case "shoe_opened":
                self._tables, self._coups, self._coup = {}, {}, (event["shoe"], 1)
            case "doubted":
                self._tables[event["cause"], None, None] = None
            case "answered":
                self._tables = {doubt: None for doubt in self._tables if doubt[0] not in event["causes"]}
            case "suspected":
                self._coups[event["cause"], None, None] = None
            case "opened":
                self._concealed = event.get("concealed", False)
                if event.pop("by_reader", True):
                    self._coups |= self._tables
                    self._tables = {doubt: None for doubt in self._tables if doubt[0] == "stall"}
            case "handed":
                self._concealed = False
            case "misdeal" | "escalated" if current and event.get("remedy", "hold") in ("hold", "void"):
                self._coups[event.get("cause", "misdeal"), event["kind"], event.get("card")] = None
            case "edited" if current:
                doubts = list(self._coups)
                cured = [doubts[at] for at in event.get("cured", ()) if at < len(doubts)]
                event["cured"] = [at for at, hold in enumerate(d for d in doubts if d[1]) if hold in cured]
                self._coups = {d: None for d in doubts if d[1] in (None, *event["holds"]) and d not in cured}
            case "closed":
                self._coups, self._coup, self._concealed = {}, (self._coup[0], self._coup[1] + 1), False
            case "reopened":  # only once nothing held it
                self._coups, self._coup = {}, (self._coup[0], self._coup[1] - 1)

    def _as_now(self, event: Named) -> Iterator[Named]:
        match event["is"]:
            case "misdeal" | "escalated":
                burn_unread = _BURN_UNREAD in event["message"]
                event["finding"] = _finding(event["coup"], event)
                yield from [event, {"is": "veiled"}] if burn_unread else [event]
            case "held":
                event["findings"] = _worded(event["coup"], event.pop("kinds"), event.pop("message", ""))
                yield event
            case "stake_refused":
                yield event | {"why": "shoe_ended" if "has ended" in event["why"] else "first_card"}
            case "handed":
                yield from [event, {"is": "trusted", "trust": "by_hand" if event["on"] else "between"}]
            case "opened" | "suspected" as name:
                if name == "opened":
                    yield event
                if self._concealed and ("kept", None, None) in self._coups:
                    yield {"is": "veiled", "until_close": True}
            case "doubted" | "answered" | "nothing":
                pass
            case _:
                yield event
