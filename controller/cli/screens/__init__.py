TITLE = "Screens and the floor"
COMMANDS = ("board", "supervisor", "dealer", "tls", "uplink", "pit")
