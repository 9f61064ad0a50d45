"""The dealer: what he knows, and his single acts. preparing.py and dealing.py make a round of them.

He makes the script's mistakes, and does what the display says; but when hasty he deals on through holds and faults.
His acts are generators: each `yield` is a wait, in milliseconds.
"""

import re
from random import Random

from drivers.simulated.punto_banco import winner
from tests.simulation.faults import DEALER, HABITS
from tests.simulation.links import Lines
from tests.simulation.wires import ANOTHER, Hand

PATIENCE = 900  # looks at the display, a second apart
_TOLD = re.compile(r"(Keep (?:extra|that) card)|Burn extra card|Set that card aside|turn that card up")


class GivenUp(Exception):
    """The coup on the felt is not finished."""


class Dealer:
    def __init__(self, table):
        self.table, self.felt, self.screen = table, table.felt, table.screen
        self.line, self.setup = table.line, table.setup
        self.follow(by_hand=table.wire.protocol == "hand")
        self.waiting = False
        self.surplus, self.keeps, self.message = None, False, ""
        self.coup = None
        self.burned = False  # a card, since the last coup or the opening burn
        self.burned_at = None  # the screen's `seq` at his last unmarked burn, until the screen moves
        self.own_burn = None  # how many rulings there had been when he last burned by his own count

    def take_up(self, this_round, patient):
        """`patient`: he will wait until no coup at all is held."""
        self.random = Random(self.setup.seed * 1009 + this_round.number)
        self.faults = sorted((f for f in this_round.faults if f.kind not in HABITS), key=lambda f: f.spot)
        self.habits = {fault.kind: fault.size for fault in this_round.faults if fault.kind in HABITS}
        self.hasty, self.patient, self.slips, self.coup = "hasty" in self.habits, patient, {}, None
        self.lost, self.busy, self.replugged = self.line.lost_in_outage, False, False
        self.changes_shoe = "shoe" in self.habits or self.felt.nearly_out
        self.restart_is_near = any(fault.kind in ("kill", "new-rules") for fault in self.faults)

    def follow(self, by_hand):
        """By hand he marks every burn, types a close unless there is a button, and passes the reader by."""
        self.types, self.wire = by_hand, Hand(Lines()) if by_hand else self.table.wire
        self.marked = by_hand or self.setup.burn in ("none", "marked")
        self.closes = "reader" if by_hand and self.setup.close == "timer" else self.setup.close
        self.own_burn = self.burned_at = None

    @property
    def between_coups(self):
        return not (self.felt.in_play or self.felt.burning or self.surplus or self.busy)

    def some_time(self, low, high):
        return low + int(self.random.random() * (high - low))

    def pace(self):
        return self.some_time(900, 1400)

    def slip(self, kind):
        return self.slips.pop(kind, None) is not None

    def send(self, what, messages, again=False):
        self.table.tell(f"dealer: {what}")
        coup = self.coup if self.coup and not self.coup.over else None
        if self.types and messages:
            yield from self.table.pad.type(messages, coup)
        else:
            self.line.send(messages, coup, again)

    def press(self, button):
        self.table.tell(f"dealer: presses {button}")
        self.table.machine.press(button)

    def reach(self, spot):
        while self.faults and self.faults[0].spot <= spot:
            fault = self.faults.pop(0)
            self.table.totals["faults"] += 1
            if fault.kind not in DEALER:
                self.table.befall(fault)
                yield 50
            elif fault.kind == "pause":
                if self.may_pause():
                    self.table.tell(f"dealer: pauses for {fault.size / 1000:g} s")
                    yield fault.size
            elif fault.kind == "false-shoe":
                yield from self.false_shoe()
            elif fault.kind == "restart":
                yield from self.restart()
            elif fault.kind == "burn":
                yield from self.burn_one(marked=True)
            else:
                self.slips[fault.kind] = fault.size

    def may_pause(self):
        """Around an outage, the burn and the first four cards keep their pace."""
        early = self.felt.burning or (self.coup and 0 < len(self.coup.cards) < 4)
        return not early or self.line.lost_in_outage == self.lost

    def false_shoe(self):
        yield from self.announce_shoe()
        if not self.marked:  # the table now counts a burn, so he must follow its display
            self.hasty, self.own_burn = False, None
            self.burned_at = None if self.table.machine.awake else self.screen.seq

    def restart(self):
        yield from self.send("the shoe restarts", self.wire.new_shoe())
        self.surplus = None
        if self.felt.in_play:
            raise GivenUp

    def lamp_forbids(self, view):
        """However hasty, he types into no open coup, and under a timer he heeds a lamp that wants a card."""
        if self.types:
            return (
                not view
                or view.fault == "journal"
                or (view.phase in ("dealing", "hold") and self.screen.latest not in self.screen.horizons)
            )
        return self.closes == "timer" and view and view.owed

    def must_stop(self, view):
        return not view or view.fault or view.phase == "hold" or "Call supervisor" in view.prompt

    def wait(self):
        self.waited = self.waited + 1 if self.waiting else 0
        self.waiting = True
        if self.waited % 60 == 59 and self.screen.view and self.screen.view.fault == "reader":
            self.table.tell("staff: take the reader's cable out, and put it back")
            self.table.machine.unplug(1000)
            self.replugged = True
        self.table.call_supervisors()
        yield 1000

    def table_clear(self):
        """A card that he was keeping is on the felt, so he puts it away. A shoe that names it decides that itself."""
        self.line.flush()
        if not self.wire.numbered:
            self.surplus = None
        self.own_burn = self.burned_at = None
        self.press("clear")

    def call(self, wrongly=False):
        """From the felt, as it lies."""
        called = winner(*self.coup_or_last.hands)
        called = ANOTHER[called] if wrongly else called
        if self.wire.has_words:
            yield from self.send(f"calls {called}", self.wire.call(called))
        else:
            self.line.flush()
            self.press(called)

    @property
    def coup_or_last(self):
        return self.coup or self.felt.coups[-1]

    def close_again(self):
        if self.closes == "call":
            yield from self.call()
        elif self.closes == "button":
            self.press("result")
        elif not self.wire.numbered:
            yield from self.send("END, again", self.wire.close(None))

    def announce_shoe(self):
        if self.wire.has_words and not self.wire.numbered and self.closes in ("reader", "call"):
            yield from self.send("SHOE", self.wire.new_shoe())
        else:
            self.line.flush()  # a card that this press overtook would be counted as a burn
            self.press("new_shoe")

    def burn_one(self, marked):
        self.burned = True
        yield from self.burn(self.felt.draw(self.random), marked)

    def burn(self, card, marked, index=None, count=0):
        card.burned, card.unheard = True, not (self.types or self.table.machine.port_open)
        face = None if self.slip("unread") else card.face
        self.burned_at = None if marked else self.screen.seq
        said = f"burns {card.face}{'' if face else ', unread'}"
        yield from self.scan(said, self.wire.burn(face, marked, index, count))
        yield self.pace()

    def scan(self, what, messages):
        yield from self.send(what, messages)
        for _ in range(self.wire.link.repeats + (self.slip("double-scan") and not self.types)):
            yield 80
            if self.types:
                break
            yield from self.send("that is scanned again", messages, again=True)

    def glance(self):
        """With a surplus card in his hand, he does the last thing that he was told. A shoe tells him itself."""
        if self.screen.view.by_hand != self.types:
            self.line.fall_silent()
            self.follow(self.screen.view.by_hand)
        if self.surplus and not self.wire.numbered:
            message = self.screen.staff.message
            words = f"{message if message != self.message else ''} {self.screen.view.prompt}"
            self.message = message
            for told in _TOLD.finditer(words):
                self.keeps = bool(told[1])
