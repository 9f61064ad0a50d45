"""`shoectl odds`: exact chances and house edges under the configured rules."""

import json
from collections.abc import Iterator
from fractions import Fraction

from controller.cli.shared.options import ConfigOption, JsonOption, config_from
from controller.cli.shared.terminal import print_table
from controller.game.baccarat.deals import deals
from controller.game.baccarat.odds import Chances, chances, ways_to_win
from controller.game.baccarat.wagers import PayTable, Wager
from controller.game.cards import Winner
from controller.reports.grids import Grid
from controller.reports.lines import counted
from controller.reports.wagers import banker_words, line_words, odds_words, wager_names


def command(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Count every possible deal from a full shoe, and give each wager's chances and house edge."""
    rules = config_from(config).game_rules()
    ways, total, wagers = ways_to_win(rules), deals(rules.decks), chances(rules)
    if as_json:
        counts = {str(winner): count for winner, count in ways.items()}
        print(
            json.dumps(counts | {"total": total, "decks": rules.decks, "wagers": _exact(rules.pays, wagers)})
        )
        return

    tableau = "the standard tableau" if rules.tableau.standard else "a tableau that is not the standard one"
    winners = (Winner.BANKER, Winner.PLAYER, Winner.TIE)
    results = [(winner.title(), f"{ways[winner]:,}", f"{ways[winner] / total:.4%}") for winner in winners]
    title = f"{counted(rules.decks, 'deck')}, {tableau}"
    print_table(Grid(title, ("Result", "Deals", "Chance"), "<>>", [*results, ("All", f"{total:,}", "")]))
    names, terms = wager_names(rules.pays), dict(_terms(rules.pays))
    rows = [
        (names[key], terms[key], *map(_percent, (each.win, each.push, each.lose, each.edge)))
        for key, each in wagers.items()
    ]
    note = "The edge is what the house keeps of each unit staked, counting pushes."
    if generous := [names[key] for key, each in wagers.items() if each.edge < 0]:
        note += f" In the player's favour: {', '.join(generous)}."
    print_table(Grid("Wagers", ("Wager", "Pays", "Win", "Push", "Lose", "Edge"), "<<>>>>", rows, note))
    for wager in rules.pays.wagers:
        lines = [
            (line_words(line), odds_words(line.odds), _percent(chance))
            for line, chance in zip(wager.lines, wagers[wager.key].lines, strict=True)
        ]
        print_table(Grid(names[wager.key], ("The first line that holds", "Pays", "Chance"), "<>>", lines))


def _exact(pays: PayTable, wagers: dict[str, Chances]) -> dict[str, dict[str, object]]:
    told: dict[str, dict[str, object]] = {
        key: {name: str(getattr(each, name)) for name in ("win", "push", "lose", "edge")}
        | {"edge_percent": float(each.edge * 100)}
        for key, each in wagers.items()
    }
    for wager in pays.side_wagers:
        told[wager.key]["lines"] = [
            {"when": line.conditions, "odds": str(line.odds), "chance": str(chance)}
            for line, chance in zip(wager.lines, wagers[wager.key].lines, strict=True)
        ]
    return told


def _terms(pays: PayTable) -> Iterator[tuple[str, str]]:
    yield Wager.PLAYER, "1 to 1"
    yield Wager.BANKER, banker_words(pays)
    for wager in pays.side_wagers:
        odds = {line.odds for line in wager.lines}
        yield wager.key, ("up to " if len(odds) > 1 else "") + odds_words(max(odds))


def _percent(share: Fraction) -> str:
    return f"{float(share):.4%}"
