TITLE = "Audit"
COMMANDS = ("export", "verify", "report", "backup")
