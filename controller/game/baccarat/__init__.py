"""The game on paper: the tableau, wagers, settlement, odds and roads."""
