"""Learning which code is which card."""
