"""Wagers and their pay tables in words, and what is wrong with one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from controller.game.baccarat.odds import Terms, dead_lines
from controller.game.baccarat.wagers import Condition, Line, PayTable, Variant, Wager, name_of
from controller.problem import Problem
from controller.reports.lines import counted

_COUNTS = {
    "margin": "a margin of {}",
    "cards": "{} cards in all",
    "player_total": "Player's total is {}",
    "banker_total": "Banker's total is {}",
    "player_cards": "Player has {} cards",
    "banker_cards": "Banker has {} cards",
}
_TRUTHS = {  # if it is false, and if it is true
    "natural": ("no natural", "a natural"),
    "player_pair": ("Player has no pair", "Player has a pair"),
    "banker_pair": ("Banker has no pair", "Banker has a pair"),
    "player_suited": ("Player's first two cards differ in suit", "Player's first two cards are of one suit"),
    "banker_suited": ("Banker's first two cards differ in suit", "Banker's first two cards are of one suit"),
}


def wager_names(*pay_tables: PayTable) -> dict[str, str]:
    """Of every wager on offer, by key; the latest, if it was renamed. No two are alike."""
    names: dict[str, str] = {key: name_of(key) for key in (Wager.PLAYER, Wager.BANKER)}
    return told_apart(names | {wager.key: wager.name for pays in pay_tables for wager in pays.side_wagers})


def told_apart(names: Mapping[str, str]) -> dict[str, str]:
    """A house's own wager that shares its name with another is given its key too."""
    uses = Counter(name.casefold() for name in names.values())
    return {
        key: name if uses[name.casefold()] == 1 or key in list(Wager) else f"{name} ({key})"
        for key, name in names.items()
    }


def odds_words(odds: Fraction) -> str:
    return f"{odds.numerator} to {odds.denominator}" if odds else "push"


def banker_words(pays: PayTable) -> str:
    """What a win on Banker pays."""
    return {
        Variant.STANDARD: f"1 to 1, less {float(pays.commission * 100):g}%",
        Variant.NO_COMMISSION: "1 to 1; half on a 6",
        Variant.EZ: "1 to 1; push on a three-card 7",
    }[pays.variant]


def line_words(line: Line) -> str:
    """When it holds."""
    words = "; ".join(map(_condition_words, line.when)) or "any other coup"
    return words[0].upper() + words[1:]


def _condition_words(condition: Condition) -> str:
    fact = condition.fact
    among: Sequence[Any] = condition.among
    if fact in _COUNTS:
        return _COUNTS[fact].format(any_of(among))
    if fact in _TRUTHS:
        return " or ".join(_TRUTHS[fact][truth] for truth in among)
    return " or ".join("a tie" if winner == "tie" else f"{winner.title()} wins" for winner in among)


def any_of(numbers: Sequence[int]) -> str:
    """In order: "6", "4 or 5", "2 to 7", "0, 1 or 9"."""
    *others, last = numbers
    if len(others) > 1 and last - others[0] == len(others):
        return f"{others[0]} to {last}"
    return f"{', '.join(map(str, others))} or {last}" if others else str(last)


def refuse_dead_lines(rules: Terms) -> None:
    """The scoreboard would promise odds that are never paid."""
    problems = []
    for wager, number, behind in dead_lines(rules):
        why = (
            f"line {any_of(behind)} always comes first. Put it before that line, or remove it"
            if behind
            else f"no coup from {counted(rules.decks, 'deck')} meets all of its conditions. Change or remove it"
        )
        words = line_words(wager.lines[number - 1])
        problems.append(f"wagers.{wager.key}: line {number} of pays ({words}) can never be reached: {why}.")
    if problems:
        raise Problem("\n".join(problems[:20]))
