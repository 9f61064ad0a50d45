TITLE = "Audit"
COMMANDS = ("export", "verify", "report", "house", "events", "backup", "recover")
