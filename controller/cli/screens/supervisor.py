"""`shoectl supervisor`"""

from controller.cli.screens.roster import roster_commands
from controller.web.supervisors import Supervisors

command = roster_commands("Say who may sign in to the console.", Supervisors)
