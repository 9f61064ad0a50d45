TITLE = "Try it"
COMMANDS = ("demo", "simulate", "replay", "odds")
