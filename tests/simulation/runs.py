"""Plays many scripts, counts what happened, and reports the first breach of each rule as a story."""

import time
import traceback
from collections import Counter

from tests.simulation.shrink import shrink
from tests.simulation.table import play

COMMAND = "python -m tests.simulation play"


def story_of(script):
    story = []
    _, breach = play(script, story)
    if breach and breach.__cause__:
        story += "".join(traceback.format_exception(breach.__cause__)).splitlines()
    return "\n".join(
        [f"{COMMAND} '{script}'", *story, f"BREACH {breach}" if breach else "No breach."]
    ), breach


def run(name, script_of, numbers, stories=1, every_seconds=60):
    """Returns the totals. Each line of progress says how far it has come, so a run can be taken up from there."""
    totals, began, told = Counter(), time.process_time(), time.monotonic()

    def tell(last):
        figures = ", ".join(f"{count:,} {what}" for what, count in sorted(totals.items()))
        print(
            f"{name} {numbers[0]} to {last}: {figures}; {time.process_time() - began:.0f} s of CPU",
            flush=True,
        )

    for number in numbers:
        script = script_of(number)
        counted, breach = play(script)
        totals.update(counted, runs=1)
        if breach:
            totals.update(["breaches", f"× {breach.rule}"])
            print(f"{name} {number}: {breach}", flush=True)
            if totals[f"× {breach.rule}"] <= stories:
                print(story_of(shrink(script, breach.rule))[0], end="\n\n", flush=True)
        if time.monotonic() - told > every_seconds:
            told = time.monotonic()
            tell(number)
    tell(numbers[-1])
    return totals
