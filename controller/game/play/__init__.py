"""The table in play: its state, the shoe, the draws, the close and the timers."""
