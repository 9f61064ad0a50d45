"""A simulated table: its config, and the people who play at it."""
