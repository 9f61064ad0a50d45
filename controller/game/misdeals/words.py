"""A finding in words: what happened, the cards, the rule, and the next step."""

from collections.abc import Iterable
from typing import cast

from controller.game.cards import POINTS, UNSEEN, Card, Side, total
from controller.game.misdeals.catalogue import CATALOGUE, Kind, Remedy
from controller.game.misdeals.finding import Cause, Finding, Lie
from controller.game.misdeals.unshuffled import WINDOW

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")

HAPPENED = {
    Cause.OUTAGE: "The reader was out of touch.",
    Cause.RESTART: "The controller restarted.",
    Cause.FREEZE: "The controller stopped for a moment.",
    Cause.GAP: "Messages from the shoe were lost.",
    Cause.NOISE: "The reader sent something that is no card.",
    Cause.TWIN: "Two equal cards came together. They may be one card, scanned twice.",
    Cause.PAUSE: "A long pause came where the next card was due at once.",
    Cause.LATE_CARD: "A card came long after the coup was over. It may be the next coup's first.",
    Cause.NO_FIRST_CARD: "Bets were closed, and no card came.",
    Cause.OUT_OF_TURN: "The shoe sent a message out of turn.",
    Cause.NO_CARDS: "A coup was closed, but the reader gave no card of it.",
    Cause.ONLY_BURNS: "A coup was closed, but its cards came as burns. Take the shoe out of burn mode. "
    "If a Bee-Tek deals in that mode, set reader.burn_mode_deals.",
    Cause.CONTRADICTED: "The close does not agree with the cards.",
    Cause.KEPT_CARD: "The dealer may be keeping or burning a card that the table does not expect.",
    Cause.BETS_AGAIN: "Bets were opened again, with no coup since they closed.",
    Cause.HANDED_BACK: "The reader took over, and may have missed a card.",
    Cause.OPENING_BURN: "A new shoe's burn began.",
    Cause.NEW_SHOE: "The shoe was changed.",
    Cause.SHOE_RESTART: "The shoe restarted.",
    Cause.NEW_COUP: "A new coup began before this one was closed.",
    Cause.QUIT: "The shoe was made to quit.",
    Cause.CLEARED: "Table clear was given before the coup was closed.",
    Cause.RULING: "A ruling ended the coup before its close.",
    Cause.RAN_OUT: "All {cards} cards are out, too few to finish the coup.",
    Cause.UNPLACED: "Cards came while the table had lost its place. It has not recorded them.",
    Cause.STAKES: "The stakes may belong to a coup that was never heard.",
    Cause.REPEAT: "Its cards are an earlier coup's. The reader's messages may have come twice.",
    Cause.UNREAD: "The {nth} card could not be read.",
    Cause.COPY: "One more {card} is out than a shoe of {cards} cards holds.",
    Cause.TAG: "That very card has been out of this shoe already.",
    Cause.VERDICT: "The shoe gives {said}, but the cards give {found}.",
    Cause.ON_SIX: "The shoe says that Banker wins on 6, but Banker has {total}.",
    Cause.CALL: "The dealer called {said}, but the cards give {found}.",
    Cause.TWO_VALUES: "The shoe has given two values for one card.",
    Cause.MISPLACED: "The {nth} card went to {said} but belongs to {found}.",
    Cause.PLACE_TAKEN: "A second card was put in place {place}.",
    Cause.SURPLUS: "A {nth} card was drawn when none was owed.",
    Cause.SURPLUS_CARDS: "More than one card too many was drawn.",
    Cause.SURPLUS_OUT_OF_ORDER: "A card too many was drawn, in a coup that was not in order.",
    Cause.SURPLUS_AGAIN: "A card too many was typed a second time.",
    Cause.SURPLUS_REPORTED: "The shoe reports a card too many.",
    Cause.DRAWN_AFTER_CLOSE: "A card was drawn after the close.",
    Cause.BURNED_BEFORE_CLOSE: "A card was burned before the close.",
    Cause.BURNED_IN_COUP: "A card was burned in mid-coup, so later cards are out of their order.",
    Cause.CLOSED_EARLY: "The coup was closed without {side}'s card.",
    Cause.COUP_SINCE_CLOSE: "The cards since the early close may be a coup of their own.",
    Cause.OWED_AFTER_ALL: "With that card, another was owed.",
    Cause.BURN_COUNT: "The wrong number of cards was burned: {burned}, not {due}.",
    Cause.PAST_CUT: "The cut card made coup {last} the last of this shoe.",
    Cause.UNFINISHED: "Nothing has happened for {seconds} s, and the coup is unfinished.",
    Cause.NEW_DECK_ORDER: f"The last {WINDOW} cards came in new-deck order.",
    Cause.RUN_IN_SHOE: f"The last {WINDOW} cards repeat a run from earlier in this shoe.",
    Cause.RUN_IN_RECENT_SHOE: f"The last {WINDOW} cards repeat a run from one of this table's recent shoes.",
    Cause.UNDER_ALARM: "It is dealt from a shoe that looks unshuffled.",
}
_NAMES: dict[int | str, str] = {
    "player": "Player",
    "banker": "Banker",
    "player_win": "a Player win",
    "banker_win": "a Banker win",
    "tie_win": "a tie",
    "no_win": "no known result",
    "player_pair": "a Player pair",
    "banker_pair": "a Banker pair",
    "both_pairs": "a Player pair and a Banker pair",
    "no_pair": "no pair",
}
_NEXT_STEP = {
    Remedy.NOTICE: "This alone does not hold the coup.",
    Remedy.HOLD: "Leave the cards as they lie and call the supervisor.",
    Remedy.VOID: "The coup is void. Call the supervisor.",
    Remedy.WAIT: "Deal the card that is owed, then close the coup again.",
    Remedy.BY_ORDER: "Move it there and go on.",
    Remedy.ALARM: "Later coups are held. Call the supervisor to change the shoe.",
    Remedy.BURN: "The result stands. Set that card aside.",
    Remedy.BURN_VALUE: "The result stands. Close the coup, turn that card up, and burn as many as it counts.",
    Remedy.NEXT_COUP: "The result stands. Keep that card face down: it opens the next coup.",
    Remedy.FREE_HAND: "The result stands. Keep that card face down: it opens a free hand.",
}
_OWN_NEXT_STEP = {
    (Kind.LOST_FRAMES, Remedy.NOTICE): "When the felt is clear, press Table clear.",
    (Kind.PAST_CUT, Remedy.NOTICE): "Finish it, then change the shoe.",
    (Kind.STALLED, Remedy.NOTICE): "Finish it, or call the supervisor.",
    (Kind.SHORT_SHOE, Remedy.VOID): "The coup is void. Change the shoe.",
    (
        Kind.INTERRUPTED,
        Remedy.VOID,
    ): "The coup is void. Call the supervisor to confirm that, or to key it in.",
    (Kind.OVERDRAW, Remedy.WAIT): "Draw no more.",
}
_ABOUT_THE_DRAWING_RULES = (Kind.OVERDRAW, Kind.UNDERDRAW, Kind.WRONG_SIDE, Kind.STALLED)


def message(finding: Finding) -> str:
    """All of it, for the staff."""
    if "message" in finding.facts:
        return str(finding.facts["message"])
    title = {Remedy.NOTICE: "Notice", Remedy.ALARM: "Alarm"}.get(finding.remedy, "Misdeal")
    parts = [f"{title}, coup {finding.coup}:", what(finding)]
    if lie := finding.lie:
        player, banker = " ".join(lie.player) or "no card", " ".join(lie.banker) or "no card"
        parts.append(f"Player has {player}, Banker {banker}.")
        if finding.kind in _ABOUT_THE_DRAWING_RULES:
            parts.append(reason(lie))
    return " ".join([*parts, _next_step(finding)]).strip()


def messages(findings: Iterable[Finding], public: bool = False) -> str:
    """`public`: only what may leave the table while the shoe is in play."""
    told = [
        f"Coup {each.coup}: {CATALOGUE[each.kind].happened}" if public and each.private else message(each)
        for each in findings
    ]
    return " ".join(dict.fromkeys(filter(None, told)))


def what(finding: Finding) -> str:
    """Only what happened, for a screen that draws the cards itself."""
    if "message" in finding.facts:
        return str(finding.facts.get("what") or finding.facts["message"])
    named = {name: _NAMES.get(fact, fact) for name, fact in finding.facts.items()}
    if finding.draw is not None:
        named["nth"] = ORDINALS[finding.draw] if finding.draw < len(ORDINALS) else "last"
    try:
        return HAPPENED[finding.cause].format_map(named)
    except KeyError:  # a fact was secret, or not known
        return CATALOGUE[finding.kind].happened


def _next_step(finding: Finding) -> str:
    if finding.beside_hold and finding.remedy not in (Remedy.HOLD, Remedy.VOID, Remedy.ALARM):
        return "Set that card aside." if finding.kind is Kind.OVERDRAW else ""
    return _OWN_NEXT_STEP.get((finding.kind, finding.remedy), _NEXT_STEP[finding.remedy])


def reason(lie: Lie) -> str:
    """The rule that says what follows these cards."""
    if len(lie.player) + len(lie.banker) < 4:
        return "The first four cards go Player, Banker, Player, Banker."
    if UNSEEN in (*lie.player, *lie.banker[:2]):
        return "The next draw turns on a card whose value is not known."
    players_cards, bankers_cards = cast("tuple[tuple[Card, ...], ...]", (lie.player, lie.banker))
    player, banker = total(players_cards[:2]), total(bankers_cards[:2])
    if max(player, banker) >= 8:
        who = "Player" if player >= banker else "Banker"
        return f"{who} has a natural {max(player, banker)}, so nobody draws."
    if lie.owed is Side.PLAYER:
        return f"Player draws on {player}."
    if len(bankers_cards) == 3:
        return "Banker's third card ends the coup."
    does = "draws" if lie.owed else "stands"
    if len(players_cards) == 3:
        return f"Banker {does} on {banker} against Player's {POINTS[players_cards[2]]}."
    return f"Player stands on {player}, and Banker {does} on {banker}."
