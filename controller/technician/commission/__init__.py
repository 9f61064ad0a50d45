"""Commissioning: the proof, with a record, that this table reads, lights and listens as it should."""
