"""`shoectl dealer`"""

from controller.cli.screens.roster import roster_commands
from controller.web.supervisors import Dealers

command = roster_commands(
    "Say who may sign in to the pad. They are kept beside the supervisors' file.", Dealers.beside
)
