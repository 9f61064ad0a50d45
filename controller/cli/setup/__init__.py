TITLE = "Set up"
COMMANDS = ("check", "install", "wiring", "doctor", "learn", "selftest", "commission", "capture")
