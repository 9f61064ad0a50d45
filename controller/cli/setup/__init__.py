TITLE = "Set up"
COMMANDS = ("check", "install", "wiring", "doctor", "selftest", "capture")
