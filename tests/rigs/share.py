"""Keeps the exhaustive tests quick. With SHOECTL_EVERY_CASE=1 they leave nothing out."""

import os
from random import Random

EVERY_CASE = bool(os.environ.get("SHOECTL_EVERY_CASE"))


def share(cases, one_in, seed=0):
    cases = list(cases)
    return cases if EVERY_CASE else Random(seed).sample(cases, len(cases) // one_in)
