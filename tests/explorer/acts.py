"""All that the dealer, the line and the supervisor may do next.

The dealer never waits for the table. He is trusted in two things only: 10 s pass between coups, and he gives
Table clear when the felt is clear, with no card in his hand. Where there is a second witness, he may slip even in that.
"""

from msgspec.structs import replace

from tests.explorer.houses import BURN, DEALS, FOUR, PLACES, TEN

ROUTINE, MENDING, FAULT = range(3)  # faultless play; what puts a table right; anything else


class Acts:
    """Each method gives acts: a kind, its words, and what it does to a `Play`."""

    def __init__(self, house, world, look):
        self._house, self._world, self._look = house, world, look
        self._deal = DEALS[world.deal]
        self._whole = world.out == len(self._deal.cards)
        two_witnesses = house.numbered or house.close == "call"
        self._may_slip = (two_witnesses or look.by_hand) and not world.slipped

    def __iter__(self):
        phases = {"ready": self._ready, "dealing": self._dealing, "burning": self._burning}
        yield from phases.get(self._world.phase, self._ending)()
        yield from self._pauses()
        yield from self._line()
        yield from self._buttons()
        yield from self._supervisor()

    # The dealer

    def _ready(self):
        house, world = self._house, self._world
        if house.betting and world.bets != "closed":
            then = "closed" if world.bets else "open"
            yield ROUTINE, f"bets {then}", lambda play: play.tell(f"press bets_{then}").set(bets=then)
        elif world.keeping:
            yield ROUTINE, "the kept card opens a coup", self._open_with_the_kept_card
        else:
            for number in range(len(DEALS)):
                dealing = Acts(house, replace(world, deal=number, out=0), self._look)
                for kind, words, do in dealing._card():
                    yield kind, words, lambda play, number=number, do=do: do(play.begin("dealing", number))
        on_the_line = world.bets == "closed" and not self._look.by_hand
        if on_the_line:
            yield FAULT, "a whole coup is lost on the line", lambda play: play.begin("dealing").finish()
        if on_the_line and self._look.following:
            yield FAULT, "a whole coup is lost, and bets stay closed", self._lose_a_coup_and_its_bets
        if house.burns:
            yield ROUTINE, "a new shoe", self._change_shoe
        if (
            house.reader == "order"
            and house.burns != "unmarked"
            and not (world.keeping or self._look.by_hand)
        ):
            yield (
                FAULT,
                "a stray card, long before the coup",
                lambda play: play.send(f"card {FOUR}").tell("wait 10"),
            )

    def _lose_a_coup_and_its_bets(self, play):
        play.begin("dealing").finish().tell("wait 30").set(bets="closed")

    def _open_with_the_kept_card(self, play):
        play.begin("dealing")
        if self._house.numbered:
            play.send("kept")
        play.set(out=1, keeping=False)

    def _change_shoe(self, play):
        if not play.world.felt_is_clear:
            play.finish()
        play.begin("burning").set(keeping=False, slipped="")
        if self._look.by_hand:
            play.tell("type SHOE")
        else:
            play.send("shoe")

    def _burning(self):
        out, marked = self._world.out, self._house.burns == "marked"
        word = f"burn {BURN}{' first' * (self._house.numbered and not out)}" if marked else f"card {BURN}"
        after = {"out": out + 1} if out == 0 else {"out": 0, "phase": "ready"}
        yield ROUTINE, "a card is burned", lambda play: play.send(word).set(**after)
        if (
            marked
            and self._may_slip
            and not self._house.numbered
            and self._world.plugged
            and self._look.following
        ):
            yield (
                FAULT,
                "a burn loses its mark",
                lambda play: play.send(f"card {BURN}").set(slipped="card", **after),
            )

    def _word(self, index, card):
        reader, place = self._house.reader, PLACES[index]
        if reader == "concealed":
            return f"drawn {place}"
        return {"order": "card", "antennas": f"antenna {place}", "open": f"drawn {place}"}[
            reader
        ] + f" {card}"

    def _card(self):
        house, index = self._house, self._world.out
        card = self._deal.cards[index]
        word = self._word(index, card)
        misread = self._word(index, TEN if card == FOUR else FOUR)

        def drawn(*words, **more):
            return lambda play: (play.send(*words) if words else play.lose()).set(out=index + 1, **more)

        yield ROUTINE, f"{card} is drawn", drawn(word)
        yield (
            FAULT,
            f"{card} is drawn, and its message is spoiled",
            drawn() if house.numbered else drawn("noise"),
        )
        if self._may_slip and not self._look.by_hand:
            if misread != word:
                yield FAULT, f"{card} is misread", drawn(misread, slipped="card")
            if not house.numbered:
                yield FAULT, f"{card} is drawn, and never sent", drawn(slipped="card")
                yield FAULT, f"{card} is read twice", drawn(word, word, slipped="card")

    def _dealing(self):
        house, world, look = self._house, self._world, self._look
        if look.by_hand and not world.ended and len(look.cards) < world.out:
            yield from self._typing()
        elif not self._whole:
            yield from self._card()
            yield from self._closing_early()
        elif house.numbered and not look.by_hand:
            yield from self._shoe_ends()
        else:
            yield from self._closing()
        if self._whole and not (
            world.overdrawn or world.slipped or look.by_hand or house.reader in ("antennas", "open")
        ):
            word = "stray" if house.numbered else f"card {FOUR}"
            kept = {"keeping": True} if house.numbered else {}
            if house.keeps or not house.numbered:
                yield FAULT, "a card too many", lambda play: play.send(word).set(overdrawn=True, **kept)
        if house.reader == "antennas" and not (world.slipped or world.ended):
            lying = [self._word(index, card) for index, card in enumerate(self._deal.cards[: world.out])]
            yield FAULT, "the antennas tell of their cards again", lambda play: play.send(*lying)
        may_leave_no_trace = world.slipped or look.by_hand or (house.keeps and world.out == 1)
        if house.burns and (look.begun or not may_leave_no_trace):
            yield FAULT, "he gives the coup up, for a new shoe", self._change_shoe

    def _closing_early(self):
        house, world = self._house, self._world
        if house.numbered or house.close == "timer" or self._look.by_hand or world.slipped:
            return
        if house.keeps and world.out == 1:
            return

        def closes(play):
            return self._close(play).set(slipped="call" * (house.close == "call"))

        yield FAULT, "he closes too early, and deals on", closes
        yield FAULT, "he closes too early, and clears the felt", lambda play: closes(play).finish()

    def _typing(self):
        card = self._deal.cards[len(self._look.cards)]
        yield ROUTINE, f"he types {card}", lambda play: play.tell(f"type {card}")
        if self._may_slip:
            wrong = f"type {TEN if card == FOUR else FOUR}"
            yield FAULT, f"he mistypes {card}", lambda play: play.tell(wrong).set(slipped="card")

    def _shoe_ends(self):
        if self._house.reader == "open":
            yield from self._result()
            return
        first = f"shown P1 {self._deal.cards[0]}"
        yield ROUTINE, "the shoe begins to show", lambda play: play.send(first).set(phase="showing")

    def _ending(self):
        if self._world.phase == "told" and self._world.mixed and self._world.plugged:
            yield MENDING, "he sees that the table shows the last coup", lambda play: play.finish()
        elif self._world.phase == "told":
            yield from self._closing()
        elif self._world.phase == "showing":
            rest = [f"shown {place} {card}" for place, card in zip(PLACES, self._deal.cards, strict=False)][
                1:
            ]
            for kind, words, do in self._result():
                yield kind, words, lambda play, do=do: do(play.send(*rest))

    def _result(self):
        deal = self._deal

        def told(play):
            return play.finish() if self._house.close in ("reader", "timer") else play.set(phase="told")

        yield ROUTINE, "the shoe's result", lambda play: told(play.send(f"result {deal.winner} {deal.pairs}"))
        yield FAULT, "the shoe's result is lost", lambda play: told(play.lose())
        if self._may_slip:
            wrong = f"result {_other(deal.winner)} {deal.pairs}"
            yield FAULT, "the shoe's result is wrong", lambda play: told(play.set(slipped="call").send(wrong))

    def _close(self, play, called=None):
        called = called or self._deal.winner
        if self._look.by_hand:
            return play.tell(f"type END:{called[0].upper()}")
        if self._house.close == "reader":
            return play.send("end")
        return play.tell(
            *{"call": [f"press {called}"], "button": ["press result"], "timer": []}[self._house.close]
        )

    def _closing(self):
        yield ROUTINE, "he closes the coup", lambda play: self._close(play).finish()
        if not (self._look.by_hand or self._world.slipped) and self._house.close != "timer":
            yield FAULT, "he forgets to close", lambda play: play.finish()
        if self._may_slip and (self._house.close == "call" or self._look.by_hand):
            wrong = _other(self._deal.winner)
            yield (
                FAULT,
                f"he calls {wrong}",
                lambda play: self._close(play.set(slipped="call"), wrong).finish(),
            )

    def _pauses(self):
        house, world = self._house, self._world
        if world.phase == "paid":
            slipped = world.slipped if world.keeping else ""  # the kept card may be the slip's
            yield ROUTINE, "10 s pass", lambda play: play.tell("wait 10").set(phase="ready", slipped=slipped)
            return
        squeeze = world.phase in ("dealing", "told") and world.out >= 4 and house.close != "timer"
        if world.phase == "ready" and world.bets == "closed":
            yield FAULT, "30 s pass", lambda play: play.tell("wait 30")
        else:
            kind = ROUTINE if squeeze or world.phase in ("ready", "burning") else FAULT
            yield kind, "10 s pass", lambda play: play.tell("wait 10")

    def _buttons(self):
        world, look = self._world, self._look
        if world.felt_is_clear and not look.following and world.plugged:
            kind = ROUTINE if look.burning else MENDING
            yield (
                kind,
                "Table clear",
                lambda play: play.tell("press clear").set(
                    keeping=play.world.keeping and self._house.numbered
                ),
            )
        elif world.phase == "dealing" and look.following and look.begun and not look.by_hand:
            yield FAULT, "Table clear, by mistake", lambda play: play.tell("press clear")
        elif world.phase == "dealing" and self._may_slip and self._house.close == "call":
            yield FAULT, "Table clear, by mistake", lambda play: play.tell("press clear").set(slipped="card")
        if not look.by_hand:
            yield FAULT, "New shoe is pressed by mistake", lambda play: play.tell("press new_shoe")
        if world.phase == "paid" and not (self._house.numbered or self._house.close == "timer"):
            yield FAULT, "he closes again", self._close
        unheard = world.slipped or look.by_hand or (self._house.by_hand and world.gap)
        start_is_hidden = world.phase == "dealing" and not look.begun and unheard
        if not (world.stake or start_is_hidden):
            late = not (world.felt_is_clear or world.phase == "burning" or (look.kept and world.out == 1))
            kind = FAULT if late or self._house.burns or world.bets == "closed" else ROUTINE
            yield kind, "a stake", lambda play: play.stake(late)

    # The line

    def _line(self):
        if self._world.plugged:
            yield FAULT, "the reader is unplugged", lambda play: play.tell("unplug").set(plugged=False)
            yield FAULT, "the daemon restarts", lambda play: play.tell("restart").set(plugged=False)
            yield FAULT, "the daemon freezes", lambda play: play.tell("freeze")
        else:
            yield MENDING, "the reader is back", lambda play: play.tell("plug").set(plugged=True)
        if self._world.keeping and self._world.felt_is_clear:
            yield (
                FAULT,
                "he changes the shoe, and the daemon restarts and misses it",
                lambda play: play.tell("restart").lose().set(plugged=False, keeping=False),
            )
        if self._house.numbered and self._world.felt_is_clear:
            yield FAULT, "the shoe restarts", lambda play: play.send("shoe").set(keeping=False)

    # The supervisor, who rules from the felt

    def _supervisor(self):
        world, look = self._world, self._look
        if look.begun or look.held or look.staked:
            yield MENDING, "a supervisor voids the coup", lambda play: play.tell("rule void")
        if look.held and world.felt_is_clear and world.stake in ("", "this") and not look.begun:
            yield MENDING, "a supervisor lifts the hold", lambda play: play.tell("rule accept")
        if not self._house.by_hand:
            return
        if look.by_hand:
            yield FAULT, "the reader takes over", lambda play: play.tell("rule by-reader")
        elif self._screen_is_the_felt():
            yield FAULT, "the dealer takes over", lambda play: play.tell("rule by-hand")

    def _screen_is_the_felt(self):
        world, look = self._world, self._look
        if world.felt_is_clear:
            return not look.begun
        return world.phase == "dealing" and not (world.mixed or world.slipped or world.ended)


def _other(winner):
    return "banker" if winner == "player" else "player"
