"""A report with the longest names that a table takes, every kind of listing, and stakes of any size."""

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.baccarat.wagers import Limits, Line, PayTable, SideWager
from controller.game.rules import Rules
from tests.rigs.in_process import call
from tests.rigs.journal import BANKER, PLAYER, TIE, Journalled

TABLE = "WWWW-" * 6 + "WW"
NAME = "W" * 64
REASON = "Gast bestreitet die Kartenreihenfolge; " * 4 + "Überwachungsvideoaufzeichnungsprüfungsergebnis"
HIGHEST = 10**15


def longest_report(folder, stake=HIGHEST, currency="WWWWWWWW"):
    """As HTML."""
    jackpot = SideWager("jackpot", "W" * 32, (Line.of(100_000 if stake == HIGHEST else 30, winner="tie"),))
    limits = Limits(32, 1, HIGHEST, 1, HIGHEST, currency)
    bets = tuple(Bet(box, wager, stake) for box in (1, 32) for wager in ("banker", "player", "jackpot"))
    path = folder / f"longest-{stake}.db"
    with Journalled(path, Rules(pays=PayTable(wagers=(jackpot,)), limits=limits), table=TABLE) as table:
        table.put(inp.Duty(NAME, NAME))
        for cards in (
            BANKER,
            TIE,
            PLAYER,
            "9S 2H KD 3C 5H END",
            "B:9S P:2H P:KD B:3C END",
            "? 8H QD QC END",
        ):
            table.put(inp.Stake(bets)).deal(cards)
        table.rule("void", 1, 3, by=NAME, reason=REASON).key_in(1, 5, BANKER, by=NAME, reason=REASON)
        table.put(inp.Stake(bets, 1, 2), inp.Disconnected(REASON))
        table.put(inp.Started(TABLE, Rules(8, limits=limits), "10.20.30.dev40"), inp.Connected(True))
        table.rule("note", 1, 1, by=NAME, reason=REASON).rule("by-hand", 1, 7, by=NAME, reason=REASON)
        table.put(*map(inp.Typed, ("9S", "UNDO", *PLAYER.split()))).rule(
            "by-reader", 1, 8, by=NAME, reason=REASON
        )
        table.deal(*["SHOE", BANKER, PLAYER, TIE] * 3)
    done = call("report", "--journal", path, "--format", "html")
    assert done.returncode == 0, done.stderr
    return done.stdout
