"""Whatever happens at a table, its journal verifies, and its export says what the table itself holds."""

from contextlib import suppress
from random import Random

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.wagers import PayTable
from controller.game.cards import POINTS
from controller.game.misdeals.catalogue import Remedies, Remedy
from controller.game.play.turn import Refused
from controller.game.rules import Rules
from controller.journal.export import Extract, shoe_records
from controller.journal.history import coups_of
from controller.journal.period import Calendar
from controller.journal.store import Journal
from controller.journal.verify import verify
from controller.reports.figures import Report
from controller.reports.page import page
from drivers.simulated.dealer import Dealer
from tests.rigs.journal import Journalled

CARDS = sorted(POINTS)
SURPLUS = (Remedy.BURN, Remedy.NEXT_COUP, Remedy.FREE_HAND, Remedy.HOLD)
STATUS = {"coup": "settled", "void": "void", "held": "held"}


def meddle(table, random):
    now = table.state.coup
    shoe = max(1, now.shoe - (random.random() < 0.2))
    coup = max(1, now.number - random.choice((0, 1, 1, 2)))
    match random.randrange(12):
        case 0:
            remedies = Remedies(overdraw=random.choice(SURPLUS))
            table.put(inp.Started("B07", Rules(remedies=remedies, pays=PayTable(tie=random.choice((8, 9))))))
            table.put(inp.Connected(table.codec.numbered, random.random() < 0.8))
        case 1:
            table.put(inp.Duty(f"D-{random.randrange(3)}"))
        case 2:
            table.put(inp.Pressed(random.choice(list(inp.Button))))
        case 3:
            table.key_in(shoe, coup, f"9S {random.choice(CARDS)} KD 3C")
        case 4 | 5 | 6:
            table.stake(random.randint(1, 3), random.choice(("banker", "tie")), random.randint(100, 999))
        case _:
            place = random.choice(("", "P1", "B2", "P3"))
            table.rule(random.choice(list(inp.Action)), shoe, coup, card=random.choice(CARDS), place=place)


@pytest.mark.parametrize("protocol", ["angel-eye", "text"])
@pytest.mark.parametrize("seed", range(2))
def test_any_play(tmp_path, protocol, seed):
    random, dealer = Random(seed), Dealer(protocol, seed, rate=0.4)
    with Journalled(tmp_path / "journal.db", protocol=protocol) as table:
        for message in (message for _ in range(60) for message in dealer.deal().messages):
            table.wait(1000)
            table.feed(message.data)
            while random.random() < 0.25:
                with suppress(Refused):
                    meddle(table, random)

    with Journal.read(tmp_path / "journal.db") as journal:
        verify(journal)
        win = 0
        for shoe in journal.shoes():
            closed = [coup for coup in coups_of(journal, shoe).values() if coup.closed]
            told = [record for record in shoe_records(journal, shoe) if record["type"] in STATUS]
            assert [(r["coup"], STATUS[r["type"]], r.get("winner"), r.get("revision", 0)) for r in told] == [
                (coup.number, coup.status, coup.result and coup.result.winner, coup.revision)
                for coup in closed
            ]
            win -= sum(payout.net for coup in closed for payout in coup.payouts)
        report = Report(Extract(journal), Calendar())
        assert report.all.records["ruling"] == len(journal.select("WHERE rules_on IS NOT NULL")) > 0
        assert sum(each.win for wagers in report.takings.values() for each in wagers.values()) == win
        assert "Rulings" in page(report, "")
