TITLE = "Screens and the floor"
COMMANDS = ("board", "supervisor", "dealer", "uplink", "pit")
