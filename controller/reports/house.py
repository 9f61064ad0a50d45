"""A table's rules in words that a pit boss can check against the approved sheet, and what differs between two sets."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import asdict

from controller.game.baccarat.tableau import ANY, Tableau
from controller.game.baccarat.wagers import Limits, PayTable, Wager
from controller.game.misdeals.catalogue import CATALOGUE, Kind, Remedy
from controller.game.rules import Close, Rules
from controller.reports.lines import counted
from controller.reports.money import Currency, money
from controller.reports.wagers import any_of, banker_words, line_words, odds_words, wager_names

_CLOSES = {
    Close.CALL: "the dealer's call",
    Close.READER: "the reader's result or END",
    Close.BUTTON: "the dealer's button",
    Close.TIMER: "a quiet spell",
    Close.RULES: "its last owed card",
}
_REMEDIES = {
    Remedy.NOTICE: "it is recorded, and play goes on",
    Remedy.HOLD: "the coup is held for a supervisor",
    Remedy.VOID: "the coup is void",
    Remedy.WAIT: "the coup waits for the owed card",
    Remedy.BY_ORDER: "the order out of the shoe decides",
    Remedy.ALARM: "later coups are held",
    Remedy.BURN: "the result stands, and the card is burned",
    Remedy.BURN_VALUE: "the result stands, and a burn of the card's value follows",
    Remedy.NEXT_COUP: "the result stands, and the card opens the next coup",
    Remedy.FREE_HAND: "the result stands, and the card opens a free hand",
}
NOT_OFFERED = "not offered"


class Clause(NamedTuple):
    key: str  # in the config
    value: object  # as the config would give it
    subject: str
    words: str


class Difference(NamedTuple):
    old: Clause
    new: Clause

    def __str__(self) -> str:
        return f"{self.new.subject}: was {self.old.words}; now {self.new.words} ({self.new.key})."


def sheet(rules: Rules) -> dict[str, list[Clause]]:
    """Everything in `Rules`, under headings."""
    standard = "the standard tableau" if rules.tableau.standard else "NOT the standard tableau"
    return {
        "The shoe": list(_shoe(rules)),
        f"Third cards, when neither hand is a natural: {standard}": list(_tableau(rules.tableau)),
        "The coup": list(_coup(rules)),
        "Payouts": list(_payouts(rules.pays, Currency.of(rules))),
        "Limits": list(_limits(rules.limits, Currency.of(rules))),
        "Misdeals": list(_misdeals(rules)),
    }


def clauses(rules: Rules) -> dict[str, Clause]:
    return {clause.key: clause for section in sheet(rules).values() for clause in section}


def differences(before: Rules, after: Rules) -> list[Difference]:
    old, new = clauses(before), clauses(after)
    absent = {key: clause._replace(value=None, words=NOT_OFFERED) for key, clause in (old | new).items()}
    pairs = [Difference(old.get(key, absent[key]), new.get(key, absent[key])) for key in absent]
    return [pair for pair in pairs if pair.old.value != pair.new.value]


def _shoe(rules: Rules) -> Iterator[Clause]:
    def cards(count: int) -> str:
        return counted(count, "card") if count else "none"

    yield Clause("rules.decks", rules.decks, "Decks", str(rules.decks))
    if rules.burn is None:
        yield Clause("rules.burn", "by-card", "Opening burn", "the first card, and as many more as it counts")
    else:
        yield Clause("rules.burn", rules.burn, "Opening burn", cards(rules.burn))
    marked = "marked by the reader" if rules.burn_marked else "sent as ordinary cards"
    yield Clause("rules.burn_marked", rules.burn_marked, "Burned cards", marked)
    each = rules.burn_each_coup
    yield Clause("rules.burn_each_coup", each, "Burn before every coup", cards(each))
    restart = "opens a new shoe"
    if not rules.restart_opens_shoe:
        restart += " only after the cut card, or with a burn"
    yield Clause("rules.restart_opens_shoe", rules.restart_opens_shoe, "A reader's restart", restart)


def _tableau(tableau: Tableau) -> Iterator[Clause]:
    def when(how: str, values: tuple[int, ...]) -> str:
        if len(others := set(ANY) - set(values)) == 1:
            return f"{how} any value but {others.pop()}"
        return "always" if values == ANY else f"{how} {any_of(values)}" if values else "never"

    key, player, banker = "rules.tableau", tableau.player_draws, tableau.banker_draws
    yield Clause(f"{key}.player_draws", player, "Player draws", when("on", player))
    yield Clause(f"{key}.banker_draws", banker, "If Player stood, Banker draws", when("on", banker))
    for total, against in enumerate(tableau.banker_draws_against):
        subject, words = f"If Player drew, Banker on {total} draws", when("against a third card of", against)
        yield Clause(f"{key}.banker_draws_against.{total}", against, subject, words)


def _coup(rules: Rules) -> Iterator[Clause]:
    yield Clause("coup.close", rules.close, "Closed by", _CLOSES[rules.close])
    reveal, shown = ("on-close", "at the close") if rules.face_down else ("immediate", "as they are dealt")
    yield Clause("coup.reveal", reveal, "Cards are shown", shown)
    for key, seconds, subject in (
        ("quiet_seconds", rules.quiet_seconds, "A quiet spell is"),
        ("stall_seconds", rules.stall_seconds, "A coup has stalled after"),
        ("buzz_seconds", rules.buzz_seconds, "The buzzer sounds for"),
    ):
        yield Clause(f"coup.{key}", seconds, subject, f"{seconds:g} s")
    betting = rules.betting_seconds
    countdown = f"{betting:g} s" if betting else "no set time"
    yield Clause("coup.betting_seconds", betting, "Bets close after", countdown)
    needed = "two supervisors" if rules.second_supervisor else "one supervisor"
    yield Clause("rules.second_supervisor", rules.second_supervisor, "A settled result is changed by", needed)


def _misdeals(rules: Rules) -> Iterator[Clause]:
    for kind, remedy in rules.remedies.items():
        words = _REMEDIES[remedy]
        if kind is Kind.OVERDRAW and rules.hold_unnamed_surplus:
            remedy, words = Remedy.HOLD, f"{_REMEDIES[Remedy.HOLD]}; if the hands are named, {words}"
        yield Clause(f"remedies.{kind}", remedy, CATALOGUE[kind].name, words)


def _payouts(pays: PayTable, currency: Currency) -> Iterator[Clause]:
    percent = float(pays.commission * 100)
    yield Clause("payouts.variant", pays.variant, "Banker pays", banker_words(pays))
    yield Clause("payouts.commission_percent", percent, "Commission", f"{percent:g}%" if percent else "none")
    step = pays.commission_step
    yield Clause("payouts.commission_step", step, "Commission is rounded up to", money(step, currency))
    for key, to_one, subject in (
        (Wager.TIE, pays.tie, "Tie"),
        ("pairs", pays.pairs, "Player pair and Banker pair"),
        (Wager.DRAGON_7, pays.dragon_7, "Dragon 7"),
        (Wager.PANDA_8, pays.panda_8, "Panda 8"),
    ):
        yield Clause(f"payouts.{key}", to_one, subject, f"{to_one} to 1" if to_one else NOT_OFFERED)
    names = wager_names(pays)
    for wager in pays.wagers:
        lines = [line.conditions | {"odds": str(line.odds)} for line in wager.lines]
        words = ", else ".join(f"{odds_words(line.odds)} [{line_words(line)}]" for line in wager.lines)
        value = {"name": wager.name, "pays": lines}
        yield Clause(f"wagers.{wager.key}", value, names[wager.key], f'"{wager.name}", {words}')


def _limits(limits: Limits, currency: Currency) -> Iterator[Clause]:
    stakes = {
        "minimum": "Least on Player or Banker",
        "maximum": "Most on Player or Banker",
        "side_minimum": "Least on Tie or a side wager",
        "side_maximum": "Most on Tie or a side wager",
    }
    others = {"boxes": "Boxes", "currency": "Currency", "decimals": "Digits of the minor unit"}
    for key, value in asdict(limits).items():
        words = money(value, currency) if key in stakes else str(value) or "none"
        yield Clause(f"limits.{key}", value, (stakes | others)[key], words)
