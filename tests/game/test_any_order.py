"""Cards, buttons, timers, rulings and restarts in any order, under any house rules, on a real journal."""

import json
import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from textwrap import wrap
from typing import get_args

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from controller.daemon.recorder import Recorder
from controller.daemon.status import plain
from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.baccarat.wagers import Wager
from controller.game.cards import POINTS
from controller.game.coup import Status
from controller.game.misdeals.catalogue import Remedies, Remedy
from controller.game.play.attention import attention
from controller.game.play.timers import waits
from controller.game.play.turn import Refused
from controller.game.rules import Close, Rules
from controller.journal import history
from controller.journal.export import shoe_records
from controller.journal.records import record_of
from controller.reports.story import story
from controller.reports.story.recall import recall
from controller.settings import house
from drivers.readers.angel_eye import CARDS
from drivers.simulated.punto_banco import hands, sides_of, winner
from tests.rigs.journal import Journalled

PLACES = ["P1", "B1", "P2", "B2", "P3", "B3"]
CHOICES = {
    kind: st.sampled_from([Remedy(name) for name in get_args(field.annotation)])
    for kind, field in house.RemediesSection.model_fields.items()
}
RULES = st.builds(
    Rules,
    decks=st.sampled_from([6, 1]),
    burn=st.sampled_from([None, 0, 2]),
    burn_marked=st.booleans(),
    close=st.sampled_from([Close.READER, Close.CALL, Close.BUTTON, Close.TIMER]),
    face_down=st.booleans(),
    hold_unnamed_surplus=st.booleans(),
    remedies=st.builds(Remedies, **CHOICES) | st.just(Remedies()),
)
ANGEL_EYE = [*PLACES, *(f"{place}=*" for place in PLACES), "P2=??", "G=tie", "G=banker", "G=player+pp"]
ANGEL_EYE += ["S", "P", "d", "i=*", "R", "E1", "E2", "e2", "E7", "C=*", "X=*", "-P", "E2 d"]
TEXT = ["*", "*", "* *", "P:*", "B:*", "?", "END", "END", "SHOE", "BURN:*", "BURN:?", "CUT", "CLEAR", "END:P"]


class AnyOrder(RuleBasedStateMachine):
    table = None

    @initialize(rules=RULES, protocol=st.sampled_from(["text", "angel-eye"]), seed=st.integers(0, 99))
    def start(self, rules, protocol, seed):
        self.folder = TemporaryDirectory()
        self.table = Journalled(Path(self.folder.name) / "journal.db", rules, protocol, pace=0)
        self.concealed, self.random = protocol == "angel-eye", Random(seed)
        self.deck, self.used = [], Counter()
        self.queue = []  # the rest of a properly dealt coup
        self.burned, self.revisions, self.checked = set(), Counter(), 0
        self.closed = set()  # cards that a close has turned up; a ruling may reopen their coup

    def card(self, *_):
        """No card comes twice in the first 52, so that a secret one can be searched for."""
        self.deck = self.deck or self.random.sample(sorted(POINTS), 52)
        self.used[self.deck[-1]] += 1
        return self.deck.pop()

    def fair_cards(self):
        cards = [self.card() for _ in range(4)]
        while len(cards) < len(sides_of(cards)):
            cards.append(self.card())
        return cards

    def words_for(self, cards):
        if not self.concealed:
            return [*cards, "END"]
        places = [*PLACES[:4], *(f"{side[0].upper()}3" for side in sides_of(cards)[4:])]
        player, banker = hands(cards)
        pairs = "+pp" * (player[0][0] == player[1][0]) + "+bp" * (banker[0][0] == banker[1][0])
        return [
            *places,
            *map("=".join, zip(places, cards, strict=True)),
            f"G={winner(player, banker)}{pairs}",
        ]

    @rule(count=st.sampled_from([13, 1, 2, 3, 4, 5, 8]), lost=st.sampled_from([False] * 4 + [True]))
    def deal_on(self, count, lost):
        self.queue = self.queue or self.words_for(self.fair_cards())
        words, self.queue = self.queue[:count], self.queue[count:]
        for word in words[lost:] if not self.concealed else ["-" * lost + words[0], *words[1:]]:
            self.table.deal(word)
            self.holds_good()

    @rule(data=st.data())
    def any_message(self, data):
        word = data.draw(st.sampled_from(ANGEL_EYE if self.concealed else TEXT))
        self.table.deal(re.sub(r"\*", self.card, word))

    @rule(button=st.sampled_from([*inp.Button, inp.Button.RESULT, inp.Button.CLEAR, inp.Button.CLEAR]))
    def press(self, button):
        with suppress(Refused):
            self.table.press(button)

    @rule(data=st.data())
    def wait(self, data):
        self.table.elapse(data.draw(st.sampled_from([*waits(self.table.state)] * 4 + [*inp.Timer])))

    @rule(ahead=st.booleans())
    def stake(self, ahead):
        with suppress(Refused):
            self.table.put(inp.Stake((Bet(1, Wager.BANKER, 100),), coup=None if ahead else 1))

    @rule(data=st.data(), action=st.sampled_from(inp.Action), place=st.sampled_from(["", *PLACES]))
    def ruling(self, data, action, place):
        state = self.table.state
        earlier = history.coups_of(self.table.journal, state.shoe.number - 1).values()
        coup = data.draw(st.sampled_from([*attention(state) * 3, state.coup, *state.coups[-2:], *earlier]))
        player, banker = hands(self.fair_cards()) if action in ("key-in", "insert") else ((), ())
        card = self.card() if action in ("enter", "correct") or (action == "burn" and place) else None
        with suppress(Refused):
            named = (action, coup.shoe, coup.number, "S-104", "test")
            self.table.put(inp.Ruling(*named, card, place, player, banker))

    @precondition(lambda self: self.table.state.connected)
    @rule()
    def unplug(self):
        self.table.put(inp.Disconnected("unplugged"))

    @rule(recent=st.booleans(), rules=st.none() | st.none() | RULES)
    def restart(self, recent, rules):
        self.journal_agrees()
        table = self.table
        table.recorder = Recorder(table.writer)
        table.put(inp.Started("B07", rules or table.state.rules), inp.Connected(self.concealed, recent))

    def journal_agrees(self):
        state, journal = self.table.state, self.table.journal
        assert history.resume(journal) == state
        for shoe in {state.shoe.number, *(coup.shoe for coup in state.coups)}:
            stored = history.coups_of(journal, shoe)
            live = [coup.as_past() for coup in (*state.coups, state.coup) if coup.shoe == shoe]
            assert [stored[coup.number].as_past() for coup in live] == live
            exported = {r["coup"]: r["winner"] for r in shoe_records(journal, shoe) if r["type"] == "coup"}
            assert exported == {n: coup.result.winner for n, coup in stored.items() if coup.result}
        for coup in (*state.coups[-2:], state.coup):
            told = story(journal, coup.shoe, coup.number)
            assert (told["status"], told["revision"]) == (coup.status, coup.revision)
            frames = [bytes.fromhex(frame.pop("raw")) for frame in told["frames"]]
            heard = [CARDS.get(raw[4]) if self.concealed and raw else raw.decode() for raw in frames]
            if not recall(journal, coup.shoe, coup.number).played_on:  # an ended shoe's burns are no secret
                self.tells_no_secret([told, heard])

    @invariant()
    def holds_good(self):
        table = self.table
        view, events = table.view, table.events[self.checked :]
        self.checked = len(table.events)
        for event in events:
            if isinstance(event, ev.Burned):
                self.burned.add(event.card)
            elif isinstance(event, ev.Held):
                self.closed.update(event.player, event.banker)
            elif isinstance(event, ev.Settled | ev.Voided):
                self.revisions[event.shoe, event.coup] += 1
                assert event.revision == self.revisions[event.shoe, event.coup]
                assert event.revision == 1 or any(isinstance(each, ev.Ruled) for each in events)
            if isinstance(event, ev.Settled):
                player, banker = event.result.player, event.result.banker
                cards = [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]]
                assert (len(sides_of(cards)), hands(cards)) == (len(cards), (player, banker))
                assert event.result.winner == winner(player, banker)

        lamps, staff = table.lit, table.staff
        lit = lamps & {"player", "banker", "tie"}
        assert lit == ({winner(view.player, view.banker)} if view.phase == "result" else set())
        assert len(lamps & {"card_to_player", "card_to_banker"}) + len(lit) <= 1
        assert view.lamps.misdeal != "off" or not staff.holds
        assert view.prompt.isascii()
        assert 1 <= len(wrap(view.prompt, 16)) <= 2
        assert all(coup.holds for coup in table.state.coups if coup.status is Status.HELD)
        self.tells_no_secret([plain(view), plain(staff), [*map(record_of, events)]])

    def tells_no_secret(self, output):
        coup = self.table.state.coup
        secret = {*self.burned, *coup.strays}
        if coup.rules.face_down or coup.carried:
            secret.update(set(coup.cards) - self.closed)
            assert (self.table.state.latest and self.table.view.coup != coup.number) or (
                self.table.view.player_total is self.table.view.banker_total is None
            )
        told = set(re.findall(r"\b\w[SHDC]\b", json.dumps(output)))
        assert not {card for card in secret & told if self.used[card] == 1}, output

    def teardown(self):
        if self.table:
            with self.folder, self.table:
                self.journal_agrees()
                self.comes_back_to_play()

    def comes_back_to_play(self):
        table = self.table
        if not table.state.connected:
            table.put(inp.Connected(self.concealed))
        for action in ("void", "by-reader", "new-shoe", "clear"):
            with suppress(Refused):
                table.rule(action, table.state.coup.shoe, table.state.coup.number)
        for hold in table.staff.holds:
            table.rule("void", hold.shoe, hold.coup)
        table.codec.resume(b"")  # a frame lost just now is no part of this
        table.clear()
        for hold in table.staff.holds:
            table.rule("accept", hold.shoe, hold.coup)
        table.deal(" ".join(self.words_for(["9S", "2H", "KD", "3C"]))).press("player")
        assert table.lit == {"player"} or table.misdeals[-1] == "burn_count", table.records()[-4:]


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(
    max_examples=int(os.environ.get("ANY_ORDER_RUNS", 40)),
    stateful_step_count=40,
    derandomize=True,
    deadline=None,
    database=None,
    phases=list(Phase) if "ANY_ORDER_RUNS" in os.environ else [Phase.generate],  # shrinking takes minutes
    suppress_health_check=list(HealthCheck),
)
