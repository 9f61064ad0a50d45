"""Judging cards that were dealt in the past."""
