TITLE = "Run a table"
COMMANDS = ("run", "status", "rule", "duty", "stake", "log", "explain")
