"""The table's controller: the game, its journal, the daemon and the commands."""

__version__ = "0.3.0"
