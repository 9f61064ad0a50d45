"""Every kind of misdeal: its code, its remedies and its words.

The config's `[remedies]`, the displays, the dealer's prompts, the console and the manual's tables are made from this.
"""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """What went wrong."""

    OVERDRAW = "overdraw"
    UNDERDRAW = "underdraw"
    WRONG_SIDE = "wrong_side"
    UNREADABLE = "unreadable"
    RESULT_MISMATCH = "result_mismatch"
    IMPOSSIBLE_CARD = "impossible_card"
    LOST_FRAMES = "lost_frames"
    INTERRUPTED = "interrupted"
    SHORT_SHOE = "short_shoe"
    BURN_COUNT = "burn_count"
    PAST_CUT = "past_cut"
    STALLED = "stalled"
    UNSHUFFLED = "unshuffled"


class Remedy(StrEnum):
    """What the house does about it."""

    NOTICE = "notice"  # recorded and shown; no lamp, and play goes on
    HOLD = "hold"  # no winner until a supervisor rules
    VOID = "void"
    WAIT = "wait"  # for the owed card and a second close
    BY_ORDER = "by-order"  # the order out of the shoe decides
    ALARM = "alarm"  # later coups are held
    # The result stands, and the surplus card...
    BURN = "burn"
    BURN_VALUE = "burn-value"  # is followed by a burn of its value
    NEXT_COUP = "next-coup"  # opens the next coup
    FREE_HAND = "free-hand"  # opens a coup that settles no wager


KEEP_THE_CARD = (Remedy.NEXT_COUP, Remedy.FREE_HAND)


class Listing(NamedTuple):
    code: str  # printed on cards at the table, so it never changes
    name: str
    remedies: tuple[Remedy, ...]  # that a house may choose; the first is the default
    happened: str
    dealer: str  # what each does about it, under the default remedy
    supervisor: str
    choice: str = ""  # what a house should know as it chooses
    prompt: str = ""  # for a notice that the dealer's display must show: two lines of 16


CATALOGUE = {
    Kind.OVERDRAW: Listing(
        "E01",
        "Card too many",
        (Remedy.BURN, Remedy.BURN_VALUE, Remedy.NEXT_COUP, Remedy.FREE_HAND, Remedy.HOLD),
        happened="A card was drawn when none was owed.",
        dealer="Draw no more, and close the coup. Then do as the display says.",
        supervisor="If it is held, compare the screen with the felt. Accept, key in or void.",
        choice='`"burn"` sets that card aside. `"burn-value"` then burns as many more as it counts. '
        '`"next-coup"` keeps it to open the next coup, and `"free-hand"` makes that coup a free hand. '
        'If your reader names no hand, the default is `"hold"`.',
    ),
    Kind.UNDERDRAW: Listing(
        "E02",
        "Card too few",
        (Remedy.WAIT, Remedy.HOLD, Remedy.VOID),
        happened="The coup was closed a card short.",
        dealer="Deal the card that is owed, and close again.",
        supervisor="If it is held, key in the cards or void the coup.",
        choice='With `"wait"`, the dealer deals the missing card and closes again.',
    ),
    Kind.WRONG_SIDE: Listing(
        "E03",
        "Card on the wrong hand",
        (Remedy.HOLD, Remedy.BY_ORDER, Remedy.VOID),
        happened="A card went to one hand when the other was owed.",
        dealer="Call the supervisor.",
        supervisor="The order out of the shoe decides which hand a card belongs to. Move the cards, and accept.",
        choice='`"by-order"` settles by the order out of the shoe, with no hold.',
    ),
    Kind.UNREADABLE: Listing(
        "E04",
        "Card not read",
        (Remedy.HOLD, Remedy.VOID),
        happened="A card left the shoe unread.",
        dealer="Call the supervisor.",
        supervisor="Enter the card's value, or void the coup.",
    ),
    Kind.RESULT_MISMATCH: Listing(
        "E05",
        "Result disputed",
        (Remedy.HOLD, Remedy.VOID),
        happened="The dealer's call, or the shoe's result, differs from the cards.",
        dealer="Call the supervisor.",
        supervisor="Compare these cards with those on the table. Accept, correct or void.",
    ),
    Kind.IMPOSSIBLE_CARD: Listing(
        "E06",
        "One copy too many",
        (Remedy.HOLD, Remedy.VOID, Remedy.NOTICE),
        happened="One more copy of a card is out than the decks hold.",
        dealer="Call the supervisor.",
        supervisor="If it was misread, correct it. If not, void, and take the pack out of play.",
    ),
    Kind.LOST_FRAMES: Listing(
        "E07",
        "Place lost",
        (Remedy.NOTICE, Remedy.HOLD),
        happened="The table lost its place in the deal.",
        dealer="If the display says Hold, call the supervisor. If not, press Table clear when the felt is clear.",
        supervisor="Compare the screen with the felt. Accept, key in or void. Then give Table clear.",
        choice='The table always holds a coup that has cards or stakes. With `"hold"`, noise or a gap between coups '
        "also holds the next coup.",
    ),
    Kind.INTERRUPTED: Listing(
        "E08",
        "Coup interrupted",
        (Remedy.HOLD, Remedy.VOID),
        happened="A new shoe, a new coup or Table clear came in mid-coup.",
        dealer="Call the supervisor. Do not clear the cards.",
        supervisor="Key in the cards, or void the coup.",
        choice="A void keeps the lamp on until a supervisor confirms it.",
    ),
    Kind.SHORT_SHOE: Listing(
        "E09",
        "Shoe ran out",
        (Remedy.VOID, Remedy.HOLD),
        happened="Too few cards were left to finish the coup.",
        dealer="The coup is void. Return the stakes, and change the shoe.",
        supervisor="If it is held, void it.",
    ),
    Kind.BURN_COUNT: Listing(
        "E10",
        "Wrong number burned",
        (Remedy.NOTICE, Remedy.HOLD),
        happened="The burn was too long or too short.",
        dealer="Play on.",
        supervisor="Note it.",
    ),
    Kind.PAST_CUT: Listing(
        "E11",
        "Dealt past the cut",
        (Remedy.NOTICE, Remedy.HOLD),
        happened="A coup was dealt after the last one.",
        dealer="Finish it, then change the shoe.",
        supervisor="Note it.",
        prompt="Past the cut: change the shoe",
    ),
    Kind.STALLED: Listing(
        "E12",
        "Coup unfinished",
        (Remedy.NOTICE, Remedy.HOLD),
        happened="A coup was left unfinished too long.",
        dealer="Finish it.",
        supervisor="If it cannot be finished, void it.",
        prompt="Coup unfinished: go on",
    ),
    Kind.UNSHUFFLED: Listing(
        "E13",
        "Not shuffled",
        (Remedy.ALARM, Remedy.NOTICE),
        happened="The cards look unshuffled.",
        dealer="Finish the coup. Deal no more, and call the supervisor.",
        supervisor="Change the shoe, and rule on any held coups.",
        choice='`"alarm"` holds later coups until the shoe is changed or a supervisor clears it.',
    ),
}


class Remedies(Mapping[Kind, Remedy]):
    """A house's remedy for each kind: `Remedies(overdraw=Remedy.HOLD)`, and the default for any other."""

    def __init__(self, **chosen: str) -> None:
        defaults = {kind: listing.remedies[0] for kind, listing in CATALOGUE.items()}
        self._remedies = defaults | {Kind(kind): Remedy(remedy) for kind, remedy in chosen.items()}

    def __getitem__(self, kind: Kind) -> Remedy:
        return self._remedies[kind]

    def __iter__(self) -> Iterator[Kind]:
        return iter(self._remedies)

    def __len__(self) -> int:
        return len(self._remedies)

    def __hash__(self) -> int:
        return hash(tuple(self._remedies.values()))

    def __repr__(self) -> str:
        return f"Remedies({', '.join(f'{kind}={str(remedy)!r}' for kind, remedy in self.items())})"
