TITLE = "Screens and the floor"
COMMANDS = ("board", "supervisor", "uplink", "pit")
