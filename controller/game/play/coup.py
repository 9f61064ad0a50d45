"""One coup: the cards between two closes, and what has been found and decided about them."""

from dataclasses import fields
from typing import NamedTuple, Self

from controller.game.baccarat.judge import LONGEST_COUP, Layout, Result, hands, judge, result_of
from controller.game.baccarat.settlement import Bet, Payout
from controller.game.cards import Card, Run, faces
from controller.game.coup import Draw, Place, Source, Status, Summary, Verdict
from controller.game.doubt import Cause, Doubt
from controller.game.kept import Kept
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.checks import disagreement
from controller.game.play.wide import wide
from controller.game.rules import Rules

_LAYOUT_KINDS = frozenset({Kind.LOST_FRAMES, Kind.WRONG_SIDE, Kind.RESULT_MISMATCH})
_KEPT = [field.name for field in fields(Kept)]


@wide
class Coup(NamedTuple):
    shoe: int
    number: int
    rules: Rules
    status: Status = Status.NEXT
    draws: tuple[Draw, ...] = ()
    strays: tuple[Card | None, ...] = ()  # cards that a shoe says were drawn outside the coup
    concealed: bool = False  # from a shoe that names places and gives a result; most show the values last
    open_draws: bool = False  # ...but this one gives each value as it is drawn
    carried: bool = False  # its first card was the last coup's surplus
    free: bool = False
    bets: tuple[Bet, ...] = ()
    dealer: str = ""
    pack: str = ""
    flags: tuple[Kind, ...] = ()  # every misdeal recorded
    doubts: tuple[Doubt, ...] = ()
    veiled: bool = False
    source: Source = Source.READER
    alert: bool = False  # something lit the misdeal lamp
    message: str = ""
    remark: str = ""  # the latest word that is no misdeal, such as a shoe's error
    overdrawn: bool = False  # the shoe has reported an overdraw
    closed_at: int = 0  # how many cards it had when it was closed too early
    after_silence: bool = False  # a whole coup may have gone unheard just before it
    just_typed: bool = False  # its last card was typed, and nothing has happened since
    verdict: Verdict | None = None
    result: Result | None = None
    payouts: tuple[Payout, ...] = ()
    revision: int = 0
    surplus_remedy: Remedy | None = None  # what the dealer was last told to do with a surplus card

    def doubted(self, cause: Cause) -> bool:
        return bool(self.doubts) and cause in [doubt.cause for doubt in self.doubts]

    @property
    def holds(self) -> tuple[Kind, ...]:
        """The kinds of misdeal that wait for a supervisor."""
        return tuple({doubt.kind: None for doubt in self.doubts if doubt.kind}) if self.doubts else ()

    @property
    def layout_in_doubt(self) -> bool:
        """Its cards may not lie as their order says, so the drawing rules cannot be checked."""
        if not self.doubts:
            return False
        return any(doubt.kind in _LAYOUT_KINDS and doubt.cause is not Cause.STAKES for doubt in self.doubts)

    @property
    def may_be_a_tail(self) -> bool:
        """Until four have come at a dealer's pace, its cards may be the last of another coup."""
        return not self.concealed and (self.doubted(Cause.TAIL) or self.doubted(Cause.SHORT))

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
    def disagreement(self) -> str:
        return disagreement(self.verdict, result_of(self.rules.tableau, self.cards))

    @property
    def awaits_verdict(self) -> bool:
        """Its shoe gives results, and has not given this one."""
        return self.concealed and self.verdict is None

    @property
    def secret(self) -> bool:
        """No output may give away a card or a total."""
        kept = self.carried or (self.concealed and self.doubted(Cause.KEPT))
        return self.veiled or ((self.rules.face_down or kept) and not self.closed)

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

    def kept(self) -> Kept:
        return Kept(**{name: getattr(self, name) for name in _KEPT})

    @classmethod
    def restored(cls, kept: Kept) -> Self:
        coup = cls(**{name: getattr(kept, name) for name in _KEPT}, alert=bool(kept.doubts))
        settled = coup.status is Status.SETTLED
        return coup._replace(result=result_of(coup.rules.tableau, coup.cards) if settled else None)

    def summary(self) -> Summary:
        return Summary(self.status, *self.hands(), self.result.winner if self.result else None)
