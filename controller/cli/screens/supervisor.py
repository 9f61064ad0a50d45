"""`shoectl supervisor`"""

from controller.cli.screens.roster import roster_commands
from controller.web.supervisors import Supervisors

command = roster_commands("Add, remove or list the supervisors, who sign in to the console.", Supervisors)
