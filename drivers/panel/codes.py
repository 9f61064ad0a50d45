"""The short codes on the displays. They are printed on cards at the table, so a code never changes."""

from controller.game.rules import Kind
from controller.game.view.picture import Fault

MISDEAL_CODES = {
    Kind.OVERDRAW: "E01",
    Kind.UNDERDRAW: "E02",
    Kind.WRONG_SIDE: "E03",
    Kind.UNREADABLE: "E04",
    Kind.RESULT_MISMATCH: "E05",
    Kind.IMPOSSIBLE_CARD: "E06",
    Kind.LOST_FRAMES: "E07",
    Kind.INTERRUPTED: "E08",
    Kind.SHORT_SHOE: "E09",
    Kind.BURN_COUNT: "E10",
    Kind.PAST_CUT: "E11",
    Kind.STALLED: "E12",
    Kind.UNSHUFFLED: "E13",
}

FAULT_CODES = {Fault.READER: "F01", Fault.JOURNAL: "F02"}
