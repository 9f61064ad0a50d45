TITLE = "Run a table"
COMMANDS = ("run", "status", "deal", "press", "rule", "duty", "stake", "log", "explain")
