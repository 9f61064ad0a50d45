"""The bet-sensing system. Each stake has an amount of its own, by which a payout names it."""

from dataclasses import dataclass

from tests.simulation.house import WAGERS


@dataclass(slots=True)
class Stake:
    meant_for: int  # the next coup on the felt
    or_else: int | None  # the coup then in play, if none of its cards had reached the port
    riding_on: tuple | None = None  # the table's coup that locked it

    def may_settle_on(self, number):
        return number in (self.meant_for, self.or_else)


class Stakes:
    def __init__(self, table):
        self._table = table
        self.placed = {}
        self.unanswered = []
        self._taken = []  # those that no coup has locked yet

    def place(self, named):
        table, amount = self._table, 100 + len(self.placed)
        in_play = table.felt.in_play
        unheard = in_play.number if in_play and not in_play.reached_port else None
        self.placed[amount] = Stake(len(table.felt.coups) + 1, unheard)
        wagers = WAGERS[table.setup.game]
        bet = {"box": amount % 14 + 1, "wager": wagers[amount % len(wagers)], "stake": amount}
        command = {"command": "stake", "bets": [bet]}
        if named and table.screen.view:
            command |= {"shoe": table.screen.view.shoe, "coup": table.screen.staff.current_coup}
        table.tell(f"bets: {amount} is staked" + (f" on coup {command['coup']}" if "coup" in command else ""))
        self.unanswered.append(amount)
        table.machine.ask(command, lambda _: self.unanswered.remove(amount))

    def note(self, record):
        if record["type"] == "staked":
            self._taken = [self.placed[amount] for amount in record["amounts"]]
        elif record["type"] == "opened":
            for stake in self._taken:
                stake.riding_on = (record["shoe"], record["coup"])
            self._taken = []

    def allow(self, named, number):
        """Whether the stakes on the table's coup were placed for that coup of the felt."""
        riding = [stake for stake in self.placed.values() if stake.riding_on == named]
        waiting = self._taken if named > self._table.screen.latest else []
        return all(stake.may_settle_on(number) for stake in (*riding, *waiting))
