"""The dealer. He deals by the rules, makes the script's mistakes, and does what the display says.

When hasty he deals on through holds and faults. He is a generator: each `yield` is a wait, in milliseconds.
"""

import re
from random import Random

from drivers.simulated.punto_banco import BANKER, PLAYER, value
from tests.simulation.faults import DEALER, HABITS
from tests.simulation.script import Spot
from tests.simulation.wires import Hand

PATIENCE = 900  # looks at the display, a second apart
_TOLD = re.compile(r"(Keep (?:extra|that) card)|Burn extra card|Set that card aside|turn that card up")


class GivenUp(Exception):
    """The coup on the felt is not finished."""


class Dealer:
    def __init__(self, table):
        self._table, self._felt, self._screen = table, table.felt, table.screen
        self._line, self._setup = table.line, table.setup
        self.follow(by_hand=table.wire.protocol == "hand")
        self.waiting = False
        self._surplus, self._keeps, self._message = None, False, ""
        self._coup = None
        self._burned = False  # a card, since the last coup or the opening burn
        self._burned_at = None  # the screen's `seq` at his last unmarked burn, until the screen moves
        self._own_burn = None  # how many rulings there had been when he last burned by his own count

    def follow(self, by_hand):
        """By hand he marks every burn, types a close unless there is a button, and passes the reader by."""
        self._types, self.wire = by_hand, Hand() if by_hand else self._table.wire
        self._marked = by_hand or self._setup.burn in ("none", "marked")
        self._closes = "reader" if by_hand and self._setup.close == "timer" else self._setup.close
        self._own_burn = self._burned_at = None

    def play(self, this_round, patient=False):
        """Returns the coup. `patient`: he first waits until no coup at all is held."""
        self._random = Random(self._setup.seed * 1009 + this_round.number)
        self._faults = sorted((f for f in this_round.faults if f.kind not in HABITS), key=lambda f: f.spot)
        self._habits = {fault.kind: fault.size for fault in this_round.faults if fault.kind in HABITS}
        self._hasty, self._patient, self._slips, self._coup = "hasty" in self._habits, patient, {}, None
        self._lost = self._line.lost_in_outage
        self._restart_is_near = any(fault.kind in ("kill", "new-rules") for fault in self._faults)
        self._busy = False
        yield 5000
        if "stake" in self._habits:
            self._table.stakes.place(named=self._habits["stake"])
        yield 1000
        yield from self._reach(Spot.bets)
        yield self._between(6000, 12_000)
        self._busy = True
        yield from self._prepare()
        try:
            yield from self._deal()
        except GivenUp:
            self._table.tell(f"dealer: gives up {self._coup}")
        self._coup.over, self._burned = True, False
        yield 500
        yield from self._reach(Spot.paid)
        return self._coup

    @property
    def between_coups(self):
        return not (self._felt.in_play or self._felt.burning or self._surplus or self._busy)

    def _between(self, low, high):
        return low + int(self._random.random() * (high - low))

    def _pace(self):
        return self._between(900, 1400)

    def _slip(self, kind):
        return self._slips.pop(kind, None) is not None

    def _send(self, what, messages):
        self._table.tell(f"dealer: {what}")
        coup = self._coup if self._coup and not self._coup.over else None
        if self._types and messages:
            yield from self._table.pad.type(messages, coup)
        else:
            self._line.send(messages, coup)

    def _press(self, button):
        self._table.tell(f"dealer: presses {button}")
        self._table.machine.press(button)

    # Faults

    def _reach(self, spot):
        while self._faults and self._faults[0].spot <= spot:
            fault = self._faults.pop(0)
            self._table.totals["faults"] += 1
            if fault.kind not in DEALER:
                self._table.befall(fault)
                yield 50
            elif fault.kind == "pause":
                if self._may_pause():
                    self._table.tell(f"dealer: pauses for {fault.size / 1000:g} s")
                    yield fault.size
            elif fault.kind == "false-shoe":
                yield from self._false_shoe()
            elif fault.kind == "restart":
                yield from self._restart()
            elif fault.kind == "burn":
                yield from self._burn_one(marked=True)
            else:
                self._slips[fault.kind] = fault.size

    def _may_pause(self):
        """Around an outage, the burn and the first four cards keep their pace: see docs/simulation.md."""
        early = self._felt.burning or (self._coup and 0 < len(self._coup.cards) < 4)
        return not early or self._line.lost_in_outage == self._lost

    def _false_shoe(self):
        yield from self._announce_shoe()
        if not self._marked:  # the table now counts a burn, so he must follow its display
            self._hasty, self._own_burn, self._burned_at = (
                False,
                None,
                self._screen.seq - self._table.machine.awake,
            )

    def _restart(self):
        yield from self._send("the shoe restarts", self.wire.new_shoe())
        self._surplus = None
        if self._felt.in_play:
            raise GivenUp

    # Between coups

    def _prepare(self):
        yield from self._await_table()
        view = self._screen.view
        told = view and "Change the shoe" in view.prompt
        if "shoe" in self._habits or told or self._felt.nearly_out:
            yield from self._change_shoe()
            yield self._between(2000, 8000) + 10_000 * self._restart_is_near
            yield from self._await_table()
        if self._setup.each_coup and not self._burned and not (self._surplus and self._keeps):
            self._own_burn = self._screen.rulings
            yield from self._burn_one(self._marked)

    def _await_table(self):
        closes = burns = 0
        for _ in range(PATIENCE):
            view = self._screen.view
            prompt = view.prompt if view else ""
            if self._burned_at is not None and self._burned_at != self._screen.seq:
                self._burned_at = None
            owns = self._own_burn == self._screen.rulings and (self._hasty or self._marked)
            if self._burned_at is not None and not (self._hasty and owns):
                yield 1000
            elif "Burn a card" in prompt and not owns and burns < 24:
                burns += 1
                yield from self._burn_one(self._marked)
                yield 700
            elif self._hasty and not self._lamp_forbids(view):
                break
            elif view and view.phase == "dealing" and "Press result" in prompt and closes < 1:
                closes += 1
                yield from self._close_again()
                yield 12_000
            elif self._must_stop(view) or view.phase == "dealing" or (self._patient and self._screen.holds):
                yield from self._wait()
            else:
                break
        else:
            self._table.witness.gave_up(f"the dealer waits for ever at {prompt!r}")
        self.waiting = False

    def _lamp_forbids(self, view):
        """However hasty, he types into no open coup, and under a timer he heeds a lamp that wants a card."""
        if self._types:
            return not view or (
                view.phase in ("dealing", "hold") and self._screen.latest not in self._screen.horizons
            )
        return self._closes == "timer" and view and view.owed

    def _must_stop(self, view):
        return not view or view.fault or view.phase == "hold" or "Call supervisor" in view.prompt

    def _wait(self):
        self._waited = self._waited + 1 if self.waiting else 0
        self.waiting = True
        if self._waited % 60 == 59 and self._screen.view and self._screen.view.fault == "reader":
            self._table.tell("staff: take the reader's cable out, and put it back")
            self._table.machine.unplug(1000)
        self._table.call_supervisors()
        yield 1000

    def _close_again(self):
        if self._closes == "button":
            self._press("result")
        elif not self.wire.numbered:
            yield from self._send("END, again", self.wire.close(None))

    def _announce_shoe(self):
        if self.wire.has_words and not self.wire.numbered and self._closes == "reader":
            yield from self._send("SHOE", self.wire.new_shoe())
        else:
            self._press("new_shoe")

    def _change_shoe(self):
        felt, burn = self._felt, self._setup.burn
        yield from self._reach(Spot.shoe)
        felt.change_shoe(self._table.rules["rules"]["decks"])
        felt.burning, self._surplus = True, None
        if self.wire.numbered:
            yield from self._send("a new shoe", self.wire.new_shoe())
        else:
            self._lost -= not self._table.machine.daemon  # a press that nothing hears is lost too
            yield from self._announce_shoe()
        yield self._between(1600, 2500)
        self._own_burn, index, count = self._screen.rulings, 0, {"none": 0, "three": 3}.get(burn, 1)
        while index < count:
            yield from self._reach((Spot.burn1, Spot.burn2)[index > 0])
            card = felt.draw(self._random)
            if index == 0 and burn != "three":
                count += value(card.face)
            if self._marked and index and self._slip("miscount"):
                count += self._random.choice((-1, 1)) if count > index + 1 else 1
            yield from self._burn(card, self._marked, index, count)
            index += 1
        felt.burning = self._burned = False
        yield from self._reach(Spot.burned)

    def _burn_one(self, marked):
        self._burned = True
        yield from self._burn(self._felt.draw(self._random), marked)

    def _burn(self, card, marked, index=None, count=0):
        card.burned = True
        face = None if self._slip("unread") else card.face
        self._burned_at = None if marked else self._screen.seq
        said = f"burns {card.face}{'' if face else ', unread'}"
        yield from self._scan(said, self.wire.burn(face, marked, index, count))
        yield self._pace()

    def _scan(self, what, messages):
        yield from self._send(what, messages)
        if self._slip("double-scan") and not self._types:
            yield 80
            yield from self._send("that is scanned again", messages)

    # A coup

    def _deal(self):
        yield from self._reach(Spot.card1)
        view = self._screen.view
        if self._burned_at is not None or self._lamp_forbids(view) or (view and "Burn a card" in view.prompt):
            yield from self._await_table()
        kept = self._surplus if self._keeps else None
        self._surplus, self._keeps, self._own_burn, self._unread = None, False, None, []
        self._voids = (self._screen.voids, self._screen.ruled_voids)
        coup = self._coup = self._felt.begin(self._setup.reveal == "on-close")
        if kept:
            self._table.witness.check_kept(kept)
            kept.kept = True
            self._felt.lay(coup, kept)
            yield from self._send(f"opens the coup with the kept {kept.face}", self.wire.kept(kept.face))
        while coup.owed:
            if coup.cards:
                yield self._pace()
                yield from self._reach(Spot.card1 + len(coup.cards))
                yield from self._heed()
            yield from self._slips_in_mid_coup()
            yield from self._deal_card(coup)
        yield from self._finish(coup)

    def _heed(self):
        """He stops for a hold or a fault, unless hasty; and he gives up a coup that he is told is void."""
        screen = self._screen
        if not self._hasty and self._must_stop(screen.view) and self._may_pause():
            for _ in range(PATIENCE):
                if not self._must_stop(screen.view):
                    break
                yield from self._wait()
            else:
                self._table.witness.gave_up(
                    f"the dealer waits for ever at {screen.view and screen.view.prompt!r}"
                )
            self.waiting = False
        heeds_any = self._types or not self._hasty
        if screen.ruled_voids > self._voids[1] or (screen.voids > self._voids[0] and heeds_any):
            self._voids = (screen.voids, screen.ruled_voids)
            if not self.wire.numbered:
                raise GivenUp
            if self._random.random() < 0.5:  # or else he draws on until the shoe is content
                yield from self._send("makes the shoe quit", self.wire.quit())
                raise GivenUp

    def _slips_in_mid_coup(self):
        if not self._coup.cards or not self._slips:
            return
        if self._slip("give-up"):
            yield from self._give_up()
        if "close-early" in self._slips:
            for_good = self._slips.pop("close-early")
            yield from self._close()
            if for_good:
                raise GivenUp
            yield self._pace()
            yield from self._heed()

    def _give_up(self):
        """The shoe is changed in mid-coup."""
        self._coup.over = True
        if self.wire.numbered:
            yield from self._send("makes the shoe quit", self.wire.quit())
        else:
            yield from self._change_shoe()
        raise GivenUp

    def _deal_card(self, coup):
        side, card = coup.owed, self._felt.draw(self._random, twin=self._slip("twin"))
        self._felt.lay(coup, card)
        number, face = len(coup.hands[side == BANKER]), card.face
        if self._slips:
            if self._slip("unread"):
                face = None
                self._unread.append(card)
            elif "misread" in self._slips:
                face = card.read_as = self._face_already_out() or face
            if self._slip("wrong-side"):
                side = PLAYER if side == BANKER else BANKER
        read = "" if face == card.face else f", read as {face or 'nothing'}"
        yield from self._scan(f"{card.face} to {side}{read}", self.wire.card(face, side, number))

    def _face_already_out(self):
        """A misread that can be noticed: the pack's only copy is in a coup that the table settled in this shoe."""
        self._slips["misread"] -= 1
        if self._slips["misread"] <= 0:
            del self._slips["misread"]
        view, felt = self._screen.view, self._felt
        if not (view and self._table.machine.calm and self._line.calm and len(felt.coups) > 1):
            return None
        last = felt.coups[-2]
        if last.settled_as and last.settled_as[0] == view.shoe and last.cards[0].number >= felt.shoe_began:
            return last.cards[len(self._coup.cards) % len(last.cards)].face
        return None

    def _finish(self, coup):
        if self._closes == "timer" and not self.wire.numbered:
            coup.over = True  # its last card is all the close that it gets
        yield self._pace()
        if "overdraw" in self._slips or any(f.kind == "overdraw" for f in self._faults):
            yield from self._overdraw(coup)
        if self.wire.conceals:
            yield from self._show(coup)
        yield from self._reach(Spot.close)
        if not coup.over and self._random.random() < 0.5:
            yield from self._heed()
        if not self._slip("no-close"):
            yield from self._close()
        if self._slip("close-twice"):
            yield 700
            yield from self._close_again()
        if self.wire.numbered and self._random.random() < 0.6:
            yield 500
            yield from self._send("the shoe stands by", self.wire.standby())

    def _overdraw(self, coup):
        """At once, and only while the coup is open: later, it would be a card between coups."""
        self._faults = [fault for fault in self._faults if fault.kind != "overdraw"]
        if coup.settled_as or self._screen.voids > self._voids[0]:
            return
        self._surplus, self._message = (
            self._felt.draw(self._random),
            self._screen.view and self._screen.staff.message,
        )
        self._keeps = self.wire.numbered and self._setup.overdraw in ("next-coup", "free-hand")
        side = PLAYER if len(coup.hands[0]) == 2 else BANKER
        face = None if self._slip("unread") and not self.wire.numbered else self._surplus.face
        yield from self._scan(
            f"draws {self._surplus.face}, too many", self.wire.surplus(face, side, self._keeps)
        )
        yield self._pace()

    def glance(self):
        """With a surplus card in his hand, he does the last thing that he was told. A shoe tells him itself."""
        if self._screen.view.by_hand != self._types:
            self.follow(self._screen.view.by_hand)
        if self._surplus and not self.wire.numbered:
            message = self._screen.staff.message
            words = f"{message if message != self._message else ''} {self._screen.view.prompt}"
            self._message = message
            for told in _TOLD.finditer(words):
                self._keeps = bool(told[1])

    def _show(self, coup):
        dealt = {PLAYER: 0, BANKER: 0}
        for index, card in enumerate(coup.cards):
            side = PLAYER if index in (0, 2) or (index == 4 and len(coup.hands[0]) == 3) else BANKER
            dealt[side] += 1
            yield from self._reach(Spot.show3 if index > 1 else Spot.show1)
            if card not in self._unread:
                yield from self._send(
                    f"the shoe shows {card.face}", self.wire.show(card.face, side, dealt[side])
                )
            yield 50

    def _close(self):
        coup = self._coup
        if self.wire.numbered:
            yield from self._send(
                "the shoe gives its result", self.wire.close(coup, self._slip("wrong-result"))
            )
            coup.over = True
        if self._closes == "button":
            if self.wire.numbered:
                yield 800
                yield from self._reach(Spot.press)
            coup.over = not coup.owed
            self._press("result")
        elif self._closes == "reader" and not self.wire.numbered:
            coup.over = not coup.owed
            yield from self._send("END", self.wire.close(coup))
