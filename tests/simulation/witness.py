"""The invariants. They compare all that the table shows or writes with the felt, after every turn of its loop."""

import re
from collections import defaultdict

from tests.simulation.house import net

FACE = re.compile(r"\b[A2-9TJQK][SHDC]\b")
WINNERS = ("player", "banker", "tie")


class Breach(Exception):
    def __init__(self, rule, what):
        super().__init__(f"{rule}: {what}")
        self.rule = rule


class Witness:
    def __init__(self, table):
        self._table, self._felt, self._screen = table, table.felt, table.screen
        self.settled = {}  # the table's coup: the felt's
        self.held = set()  # every coup of the table's that has waited for a supervisor
        self.misdeals = 0
        self._flagged = set()
        self.key_turns = []  # for each turn of the key that is not yet answered, the coups named until then
        self._named = set()
        self._ruled_at = {}
        self._decided = defaultdict(list)  # the `seq` of each close and ruling of a coup
        self._holds = {}
        self._passed = {}  # for each of the table's coups, the faces that it has been found free to show
        self._hands = None

    def check(self, news):
        view = self._screen.view
        for record in news:
            self._table.stakes.note(record)
            self._check_record(record)
        if view.winner or "on" in view.lamps[:3]:
            self._check_lit(view)
        elif (hands := (view.player, view.banker, view.coup, view.phase)) != self._hands:
            self._hands = hands
            self._check_hands(view)
        if (view.misdeal or self._holds) and view.fault != "journal":
            self._check_holds(view, news)

    def _check_record(self, record):
        kind = record["type"]
        if kind in ("opened", "staked", "typed"):
            return
        named = (record["shoe"], record["coup"])
        if kind == "feed":
            self.check_secrets(named, FACE.findall(record["event"]), f"the feed's {record['event']}")
            return
        if kind in ("coup", "void", "held", "ruling"):
            self._decided[named].append(record["seq"])
        if kind == "coup":
            self._check_settled(named, record)
            return
        if kind == "void" and named in self.settled:
            self.settled.pop(named).settled_as = None
        elif kind == "misdeal":
            self.misdeals += 1
            self._flagged.add(named)
        elif kind == "ruling":
            self._check_ruling(named, record)
        self.check_secrets(named, FACE.findall(str(record)), f"a {kind} record")

    # 1. A winner that is lit or settled is the felt's, and no coup settles twice.

    def _check_settled(self, named, record):
        hands = (tuple(record["player"]), tuple(record["banker"]))
        coup = self._felt.by_hands.get(hands)
        if coup is None or coup.winner != record["winner"]:
            raise Breach("wrong winner", f"{_name(named)} settled as {hands}, which the felt never held")
        if coup.settled_as not in (None, named):
            raise Breach("settled twice", f"{coup} settled as {_name(coup.settled_as)} and {_name(named)}")
        if self.settled.setdefault(named, coup) is not coup:
            raise Breach("result lost", f"{_name(named)} was {self.settled[named]}, and is now {coup}")
        coup.settled_as = named
        self.allow(named, hands[0] + hands[1])
        self._check_stakes(coup, record)

    def _check_lit(self, view):
        coup = self.settled.get((view.shoe, view.coup))
        lit = [winner for winner, lamp in zip(WINNERS, view.lamps, strict=False) if lamp == "on"]
        if (
            coup is None
            or lit != [coup.winner]
            or (view.winner, view.player, view.banker) != (*lit, *coup.hands)
        ):
            raise Breach("wrong winner", f"{lit} is lit for {view.player} {view.banker}, not for {coup}")
        lit_at = self._ruled_at.get(
            (view.shoe, view.coup)
        )  # a ruling lights its coup until the next is heard
        unheard = (lit_at and view.fault) or self._table.machine.daemon.mid_message
        if max(coup.number, lit_at or 0) < self._felt.knowable and not unheard:
            raise Breach(
                "stale winner", f"{lit[0]} is lit for {coup}, with {self._felt.coups[-1]} dealt since"
            )

    # 2. A stake settles only on the coup that it was placed for, and only if it was in time.

    def _check_stakes(self, coup, record):
        for payout in () if record["free_hand"] else record["payouts"]:
            stake = self._table.stakes.placed[payout["stake"]]
            if not stake.may_settle_on(coup.number):
                what = f"{payout['stake']}, placed for felt coup {stake.meant_for}, settled on {coup}"
                raise Breach("late stake" if coup.number < stake.meant_for else "stray stake", what)
            if payout["net"] != net(self._table.setup.game, payout["wager"], payout["stake"], coup):
                raise Breach("wrong payout", f"{payout} was paid on {coup}")

    # 3. No burned, face-down or kept card is in any public output.

    def allow(self, named, faces):
        self._passed.setdefault(named, set()).update(faces)

    def _check_hands(self, view):
        self.check_secrets((view.shoe, view.coup), view.player + view.banker, "the view")
        for hand, total in ((view.player, view.player_total), (view.banker, view.banker_total)):
            if total is not None and "??" in hand:
                raise Breach("secret shown", f"the view gives a total for {hand}")

    def check_secrets(self, named, faces, where):
        passed, horizon = self._passed.setdefault(named, {"??"}), self._screen.horizons.get(named)
        for face in faces:
            if face in passed or face == "??":
                continue
            passed.add(face)
            cards = self._felt.behind(face, horizon)
            secrets = [_secret(card, closed=horizon is not None) for card in cards]
            if cards and all(secrets):
                raise Breach(f"{secrets[0]} card shown", f"{face} is in {where}, for {_name(named)}")
            if len(cards) == 1:
                cards[0].shown = True

    def check_kept(self, card):
        if card.shown:
            raise Breach("kept card shown", f"{card.face} was shown before it opened the next coup")

    # 4. A hold ends only by a ruling on it, or a void.

    def _check_holds(self, view, news):
        holds = {(hold.shoe, hold.coup): hold for hold in self._screen.holds}
        ruled = {(record["shoe"], record["coup"]) for record in news if record["type"] in ("ruling", "void")}
        for named, hold in self._holds.items():
            passed_on = hold.status == "next" and any(later > named for later in (*holds, *ruled))
            if named not in holds and named not in ruled and not passed_on:
                raise Breach("hold lost", f"the hold on {_name(named)} ended with no ruling")
        for named, hold in holds.items():
            if hold != self._holds.get(named):
                self.check_secrets(named, FACE.findall(f"{hold}"), "the staff view")
            if named in self.settled:
                raise Breach("wrong winner", f"{_name(named)} is both settled and held")
        self._holds = holds
        self.held.update(holds)
        self._named.update(named for named in holds if named[1] == view.misdeal_coup)

    def key_turned(self):
        self.key_turns = [*self.key_turns[-1:], set(self._named)]

    def _check_ruling(self, named, record):
        """It lands only on what its maker saw. A console's reason says what that was."""
        self._ruled_at[named] = self._felt.knowable
        if record["key_switch"] and not any(named in seen for seen in self.key_turns):
            raise Breach("unseen ruling", f"the key ruled on {_name(named)}, which no display had named")
        if seen := re.fullmatch(r"saw (\d+) cards at (\d+)", record["reason"]):
            cards = len(record["before"]["player"] + record["before"]["banker"])
            dealt_to = cards != int(seen[1]) and record["before"]["status"] != "next"
            if dealt_to or any(int(seen[2]) < at < record["seq"] for at in self._decided[named]):
                raise Breach(
                    "unseen ruling", f"{record['action']} landed on {_name(named)}, which had moved on"
                )

    # 5. Once the faults stop, the table comes back to play, and a clean coup is not held.

    def check_clean(self, coup, misdeals_before):
        named = coup.settled_as
        if (
            named is None
            or named in self.held
            or (self.misdeals > misdeals_before and max(self._flagged) >= named)
        ):
            raise Breach("false alarm", f"{coup} was clean, and did not simply settle")

    def gave_up(self, why):
        raise Breach("no way back", why)


def _secret(card, closed):
    """`closed`: the table has closed the coup that shows it, which turns face-down cards up."""
    if card.burned:
        return "" if card.unheard else "burned"
    if card.coup and not card.coup.over and not closed:
        return "kept" if card.kept else "face-down" if card.coup.face_down else ""
    return ""


def _name(named):
    return f"shoe {named[0]} coup {named[1]}"
