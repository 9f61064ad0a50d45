"""One coup: the cards between two closes, and what has been found and decided about them."""

from typing import Self

from controller.game.baccarat.judge import LONGEST_COUP, Layout, Result, hands, judge, result_of
from controller.game.cards import Card, Run, faces
from controller.game.coup import Betting, Place, Status, Summary
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.checks import Disagreement, disagreement
from controller.game.misdeals.finding import Cause, Finding, Lie
from controller.game.misdeals.words import messages
from controller.game.past import PastCoup
from controller.game.values import fields_of, replace

_LAYOUT_KINDS = frozenset({Kind.LOST_FRAMES, Kind.WRONG_SIDE, Kind.RESULT_MISMATCH})


class Coup(PastCoup):
    """It adds what only play needs to know."""

    open_draws: bool = False  # it is concealed, but its shoe gives each value as it is drawn
    carried: bool = False  # its first card was the last coup's surplus
    dropped: bool = False  # it was to begin so, but a break came
    betting: Betting | None = None  # where the house opens and closes bets
    notice: Finding | None = None  # what the staff are told, while nothing holds it
    face_down: bool = False  # secret until it is closed, whatever the rules say
    alert: bool = False  # something lit the misdeal lamp
    remark: str = ""  # the latest word that is no misdeal, such as a shoe's error
    typed: int = 0  # how many of its last cards were typed, with nothing else since
    to_type: int = 0  # the felt had this many cards when the dealer took over
    result: Result | None = None
    surplus_remedy: Remedy | None = None  # what the dealer was last told to do with a surplus card

    def __str__(self) -> str:
        return f"Shoe {self.shoe} coup {self.number}"

    def held_for(self, cause: Cause) -> bool:
        return any(finding.cause is cause for finding in self.holding)

    @property
    def holds(self) -> tuple[Kind, ...]:
        """The kinds of misdeal that wait for a supervisor."""
        return tuple({finding.kind: None for finding in self.holding}) if self.holding else ()

    @property
    def breaks(self) -> tuple[int, ...]:
        """Which of `holding` say that it was not followed."""
        return tuple(
            at
            for at, each in enumerate(self.holding)
            if each.kind is Kind.LOST_FRAMES and each.cause is not Cause.STAKES
        )

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What the staff are told of it now."""
        return self.holding or ((self.notice,) if self.notice else ())

    @property
    def message(self) -> str:
        return messages(self.findings)

    @property
    def layout_in_doubt(self) -> bool:
        """Its cards may not lie as their order says, so the drawing rules cannot be checked."""
        return any(each.kind in _LAYOUT_KINDS and each.cause is not Cause.STAKES for each in self.holding)

    @property
    def begun(self) -> bool:
        """It is not closed, and the dealer has drawn a card for it, which the table may not have recorded."""
        if self.status is Status.NEXT:
            return self.held_for(Cause.UNPLACED)
        return self.status is Status.OPEN and bool(self.draws or self.held_for(Cause.UNPLACED))

    @property
    def shows_last(self) -> bool:
        return self.concealed and not self.open_draws

    def index_of(self, place: Place) -> int | None:
        side, number = place
        for index, draw in enumerate(self.draws):
            if draw.number == number and draw.side == side:
                return index
        return None

    @property
    def cards(self) -> list[Card | None]:
        return [draw.card for draw in self.draws]

    @property
    def layout(self) -> Layout:
        return judge(self.rules.tableau, self.cards)

    @property
    def whole(self) -> bool:
        """The rules owe no more cards, and every card that counts is known."""
        layout = self.layout
        return layout.complete and None not in self.cards[: len(layout.sides)]

    @property
    def surplus(self) -> int:
        """How many of its draws count for neither hand."""
        layout = self.layout
        return len(self.draws) - len(layout.sides) if layout.complete else 0

    @property
    def unread(self) -> list[int]:
        """The cards of unknown value that count, or may."""
        layout = self.layout
        counting = len(layout.sides) if layout.complete else LONGEST_COUP
        return [index for index, card in enumerate(self.cards[:counting]) if card is None]

    @property
    def closed(self) -> bool:
        return self.status is not Status.OPEN and self.status is not Status.NEXT

    @property
    def disagreement(self) -> Disagreement | None:
        result = result_of(self.rules.tableau, self.cards) if self.verdict or self.called else None
        return disagreement(result, self.verdict, self.called) if result else None

    @property
    def awaits_verdict(self) -> bool:
        """Its shoe gives results, and has not given this one."""
        return self.concealed and self.verdict is None

    @property
    def secret(self) -> bool:
        """No output may give away a card or a total."""
        return self.veiled or ((self.rules.face_down or self.carried or self.face_down) and not self.closed)

    @property
    def run(self) -> Run:
        """Every card it took from the shoe, in order."""
        return Run.of([*self.cards, *self.strays])

    def hands(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Player's cards and Banker's, as far as they may be told. Never a surplus card."""
        if not self.draws:
            return (), ()
        cards, secret = self.cards, self.secret
        layout = judge(self.rules.tableau, cards)
        sides = layout.sides
        if secret or (self.concealed and not layout.complete and layout.owed is None):
            # Which hand a third card belongs to would itself give a total away: go by the reader's word.
            sides = (*sides[:4], *[draw.side for draw in self.draws[4:6] if draw.side])
        return hands(sides, faces([None] * len(cards) if secret else cards))

    def lie(self) -> Lie | None:
        """None if there is nothing to tell."""
        return Lie(*self.hands(), self.layout.owed) if any(self.cards) and not self.secret else None

    def as_past(self) -> PastCoup:
        return PastCoup(**fields_of(PastCoup, self))

    @classmethod
    def restored(cls, past: PastCoup) -> Self:
        coup = cls(**fields_of(PastCoup, past), alert=bool(past.holding))
        settled = coup.status is Status.SETTLED
        return replace(coup, result=result_of(coup.rules.tableau, coup.cards) if settled else None)

    def summary(self) -> Summary:
        return Summary(self.status, *self.hands(), self.result.winner if self.result else None)
