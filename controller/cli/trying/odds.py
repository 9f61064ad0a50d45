"""`shoectl odds`: exact chances and house edges under the configured rules."""

import json

from controller.cli.shared.options import ConfigOption, JsonOption, config_from
from controller.cli.shared.terminal import print_table
from controller.game.baccarat.odds import chances, deals, ways_to_win
from controller.game.baccarat.settlement import offered
from controller.game.baccarat.tableau import Tableau
from controller.game.baccarat.wagers import PayTable, Variant, Wager
from controller.game.cards import Winner
from controller.reports.grids import Grid, label
from controller.reports.lines import counted


def command(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Count every possible deal from a full shoe, and give each wager's chances and house edge."""
    rules = config_from(config).game_rules()
    ways, total, wagers = ways_to_win(rules), deals(rules.decks), chances(rules)
    if as_json:
        exact = {
            wager: {name: str(value) for name, value in each._asdict().items()}
            | {"edge_percent": float(each.edge * 100)}
            for wager, each in wagers.items()
        }
        counts = {str(winner): count for winner, count in ways.items()}
        print(json.dumps(counts | {"total": total, "decks": rules.decks, "wagers": exact}))
        return

    tableau = (
        "the standard tableau" if rules.tableau == Tableau() else "a tableau that is not the standard one"
    )
    winners = (Winner.BANKER, Winner.PLAYER, Winner.TIE)
    results = [(label(winner), f"{ways[winner]:,}", f"{ways[winner] / total:.4%}") for winner in winners]
    title = f"{counted(rules.decks, 'deck')}, {tableau}"
    print_table(Grid(title, ("Result", "Deals", "Chance"), "<>>", [*results, ("All", f"{total:,}", "")]))
    rows = [
        (label(wager), _terms(rules.pays, wager), *(f"{float(share):.4%}" for share in each))
        for wager, each in wagers.items()
    ]
    note = "The edge is what the house keeps of each unit staked, counting pushes."
    if generous := [label(wager) for wager, each in wagers.items() if each.edge < 0]:
        note += f" In the player's favour: {', '.join(generous)}."
    print_table(Grid("Wagers", ("Wager", "Pays", "Win", "Push", "Lose", "Edge"), "<<>>>>", rows, note))


def _terms(pays: PayTable, wager: Wager) -> str:
    terms = f"{offered(pays)[wager]} to 1"
    if wager is not Wager.BANKER:
        return terms
    return {
        Variant.STANDARD: f"{terms}, less {float(pays.commission * 100):g}%",
        Variant.NO_COMMISSION: f"{terms}; half on a 6",
        Variant.EZ: f"{terms}; push on a three-card 7",
    }[pays.variant]
