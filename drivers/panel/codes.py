"""The short codes on the displays. They are printed on cards at the table, so a code never changes."""

from controller.game.misdeals.catalogue import CATALOGUE
from controller.game.view.picture import Fault

MISDEAL_CODES = {kind: listing.code for kind, listing in CATALOGUE.items()}
FAULT_CODES = {Fault.READER: "F01", Fault.JOURNAL: "F02"}
