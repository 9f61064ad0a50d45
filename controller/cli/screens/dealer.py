"""`shoectl dealer`"""

from controller.cli.screens.roster import roster_commands
from controller.web.supervisors import Dealers

command = roster_commands("Add, remove or list the dealers, who sign in to the pad.", Dealers.beside)
