"""Dealing by hand. The dealer waits for each word's answer, and types it again if the screen shows that it was lost."""

PATIENCE = 2000  # looks at the screen, a quarter of a second apart


class Pad:
    def __init__(self, table):
        self._table, self._screen = table, table.screen

    def type(self, messages, coup):
        table, screen = self._table, self._screen
        typed, voids, rulings, answers = screen.typed, screen.voids, screen.rulings, [None]
        for _ in range(PATIENCE):
            if answers and screen.view and screen.view.fault != "journal":
                ended = coup and coup.reached_port and (coup.settled_as or screen.voids > voids)
                if screen.typed > typed or ended:
                    break
                answers.clear()
                words = [message.decode().strip() for message in messages]
                if coup and screen.rulings > rulings and "Burn a card" in screen.view.prompt:
                    words.insert(0, "BURN:?")  # a ruling has overtaken his first card
                table.machine.ask({"command": "deal", "words": words, "seq": screen.seq}, answers.append)
                if answers == [True]:
                    break
            yield 250
        else:
            table.witness.gave_up(f"the pad answers {answers}")
        if coup and screen.typed > typed:
            if not coup.reached_port and screen.view and screen.view.phase == "dealing":
                table.dealer.voids = (screen.voids, screen.ruled_voids)  # any so far were another coup's
            coup.reached_port, table.felt.knowable = True, coup.number
