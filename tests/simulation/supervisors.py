"""Supervisors: honest, but late. Each compares the screen with the felt, makes up his mind, and only then rules.

One at a console sends the `seq` that he saw. One at the command line or the key has no such guard, so he glances
at the screen again before a short ruling; a key-in takes too long to type for that.
"""

from random import Random
from typing import NamedTuple

EVERY_ACTION = ("accept", "enter", "correct", "key-in", "void")


class Case(NamedTuple):
    """A coup of the table's, as the screen gives it."""

    named: tuple
    status: str
    hands: tuple
    kinds: tuple = ()
    actions: tuple = EVERY_ACTION


class Ruling(NamedTuple):
    action: str
    settles: object = None  # the coup on the felt that it vouches for
    fields: dict = {}  # noqa: RUF012


class Supervisor:
    def __init__(self, table, name, kind):
        self._table, self._felt, self._screen = table, table.felt, table.screen
        self._name, self._kind = name, kind
        self._random = Random(f"{table.setup.seed} {name}")
        self._refused = set()
        self.busy = False
        self.minded = 0  # rulings that he has in mind, and has not yet made

    def call(self):
        if not self.busy:
            self.busy = True
            self._table.spawn(self._attend())

    def _attend(self):
        while True:
            yield self._random.choice((300, 2000, 2000, 9000))
            view = self._screen.view
            if not (self._table.machine.awake and view.fault != "journal" and not self._table.line.in_flight):
                continue
            cases = self._cases()
            if not cases and not view.fault:
                self.busy = False
                return
            for case in cases:
                if ruling := self._decide(case):
                    yield from self._rule(case, ruling, key=self._kind == "key" and case == cases[0])
                    break

    def _cases(self):
        view = self._screen.view
        cases = [
            Case((hold.shoe, hold.coup), hold.status, (hold.player, hold.banker), hold.kinds, hold.actions)
            for hold in self._screen.holds
        ]
        current = self._current()
        stuck = current.status == "open" and self._table.dealer.waiting and not self._felt.in_play
        if (stuck or view.fault == "reader") and all(case.named != current.named for case in cases):
            cases.append(current)
        return cases

    def _current(self):
        view = self._screen.view
        named = (view.shoe, self._screen.staff.current_coup)
        for hold in self._screen.holds:
            if (hold.shoe, hold.coup) == named and hold.status == "open":  # the view hides its cards
                return Case(named, "open", (hold.player, hold.banker), hold.kinds, hold.actions)
        if view.coup == named[1] and (view.player or view.banker):
            return Case(named, "open", (view.player, view.banker))
        return Case(named, "next", ((), ()))

    # Making up his mind

    def _decide(self, case):
        coup, felt = self._coup_behind(case), self._felt
        dealing = (felt.in_play or felt.burning) and not self._table.dealer.waiting
        true = coup is not None and self._may_settle(case, coup)
        if case.status == "next":
            if dealing:
                return None
            unheard = true and coup.over and not coup.owed and not felt.in_play
            if unheard and (ruling := self._first_of(case, self._key_in(coup))):
                return ruling
            if not case.kinds:
                return None
            clear = not felt.in_play and self._table.stakes.allow(case.named, len(felt.coups) + 1)
            return self._first_of(case, clear and Ruling("accept"), Ruling("void"))
        if not case.kinds and not (coup and coup.over):
            return None
        in_step = true and (not coup.owed or (case.status == "open" and not coup.over))
        if in_step and case.status != "void" and (ruling := self._first_of(case, self._mend(case, coup))):
            return ruling
        if dealing and (case.status == "open" or coup is felt.in_play) and self._random.random() < 0.9:
            return None
        finished = true and not coup.owed and (coup.over or (case.status == "open" and not coup.face_down))
        keyed = finished and self._random.random() < 0.8 and self._key_in(coup)
        return self._first_of(case, keyed, case.status == "void" and Ruling("accept"), Ruling("void"))

    def _first_of(self, case, *rulings):
        for ruling in filter(None, rulings):
            if ruling.action in case.actions and (case, ruling.action) not in self._refused:
                return ruling
        self._refused = set() if len(rulings) > 1 else self._refused
        return None

    def _coup_behind(self, case):
        """By its first card that he can see; or else, the last coup that was dealt."""
        felt, horizon = self._felt, self._screen.horizons.get(case.named)
        player, banker = case.hands
        for face in (*player[:1], *banker[:1], *player[1:], *banker[1:]):
            for card in felt.behind(face, horizon) if face != "??" else ():
                if card.coup:
                    return card.coup
        another_is_open = case.status not in ("open", "next") and self._current().status == "open"
        return felt.coups[-1] if felt.coups and not another_is_open else None

    def _may_settle(self, case, coup):
        free = coup.settled_as is None and coup.claimed_as in (None, case.named)
        # Two supervisors who stand at one table do not settle one hold as two coups.
        rival = any(other is not coup and other.claimed_as == case.named for other in self._felt.coups)
        return free and not rival and self._table.stakes.allow(case.named, coup.number)

    def _mend(self, case, coup):
        """Accepts cards that are the felt's, or puts one card right if the screen owns up to all else that is wrong."""
        if case.hands == coup.hands:
            return Ruling("accept", coup)
        if not coup.over and (coup.face_down or coup.cards[0].kept):
            return None
        same_places = list(map(len, case.hands)) == list(map(len, coup.hands))
        differences = [
            (f"{side}{number}", shown, true)
            for side, seen, hand in zip("PB", case.hands, coup.hands, strict=True)
            for number, (shown, true) in enumerate(zip(seen, hand, strict=False), 1)
            if shown != true
        ]
        if self._table.dealer.wire.conceals and not coup.over:
            undisclosed = same_places and all(shown == "??" for _, shown, _ in differences)
            return Ruling("accept", coup) if undisclosed else None
        misread = {card.read_as for card in coup.cards}
        mendable = [each for each in differences if each[1] == "??" or each[1] in misread]
        if mendable and ((same_places and mendable == differences) or "lost_frames" in case.kinds):
            place, shown, true = self._random.choice(mendable)
            return Ruling("enter" if shown == "??" else "correct", coup, {"place": place, "card": true})
        return None

    def _key_in(self, coup):
        return Ruling("key-in", coup, {"player": coup.hands[0], "banker": coup.hands[1]})

    # Ruling

    def meddle(self, action):
        """A ruling that no hold asked for: one before a coup, or a void of the one in play."""
        if self._table.machine.awake and self._screen.view.fault != "journal":
            case = self._current()
            action = "by-reader" if action == "by-hand" and self._screen.view.by_hand else action
            if (case.status == "open") == (action == "void"):
                self._table.spawn(self._rule(case, Ruling(action)))

    def _rule(self, case, ruling, key=False):
        table, screen, coup = self._table, self._screen, ruling.settles
        seq, key = screen.seq, key and bool(case.kinds) and ruling.action in ("accept", "void")
        self.minded += 1
        if coup:
            coup.claimed_as = case.named
        table.tell(
            f"{self._name}: looks at coup {case.named[1]}, {case.status} {case.hands}; will {ruling.action}"
        )
        yield self._random.choice((200, 1500, 4000, 15_000, 30_000))
        if screen.view and self._still_means_it(case, ruling, key):
            if key:
                table.tell(f"{self._name}: turns the key to {ruling.action}")
                table.witness.key_turned()
                table.machine.press(ruling.action)
                self._refused.add((case, ruling.action))
            else:
                self._send(case, ruling, seq if self._kind == "console" else None)
            while not table.machine.calm and (key or not table.machine.awake):
                yield 1000
        self.minded -= 1
        if coup:
            coup.claimed_as = None

    def _still_means_it(self, case, ruling, key):
        if ruling.settles and ruling.settles.settled_as not in (None, case.named):
            return False
        machine = self._table.machine
        at_a_good_moment = self._table.dealer.between_coups and machine.awake and not machine.disk.full
        at_a_good_moment = at_a_good_moment and not self._table.line.dropping  # a switch would hide the loss
        if ruling.action in ("by-hand", "by-reader") and not at_a_good_moment:
            return False
        if self._kind == "console":
            return True
        if ruling.action == "key-in":
            if case.named in self._table.keyed_in:  # he has seen his colleague do it
                return False
            stakes = self._table.stakes
            return stakes.allow(case.named, ruling.settles.number) and not stakes.unanswered
        cases = self._cases()[:1] if key else [*self._cases(), self._current()]
        if case not in cases:
            return False
        if ruling.action not in ("accept", "enter", "correct") or case.status == "void":
            return True
        again = self._decide(case)
        return again is not None and again[:2] == ruling[:2] and not self._table.line.in_flight

    def _send(self, case, ruling, seq):
        table, (shoe, coup) = self._table, case.named
        command = {"command": "rule", "action": ruling.action, "shoe": shoe, "coup": coup, **ruling.fields}
        command |= {"by": self._name, "reason": "as the felt shows"}
        if seq is not None:
            command |= {"seq": seq, "reason": f"saw {sum(map(len, case.hands))} cards at {seq}"}
        table.tell(f"{self._name}: rules {ruling.action} {shoe} {coup} {ruling.fields or ''} with seq {seq}")
        table.witness.allow(case.named, [card.face for card in ruling.settles.cards] if ruling.fields else ())

        def answered(answer):
            if isinstance(answer, str):
                table.tell(f"{self._name}: is refused: {answer}")
                self._refused.add((case, ruling.action))
            elif ruling.action == "key-in":
                table.keyed_in.add(case.named)

        table.machine.ask(command, answered)
