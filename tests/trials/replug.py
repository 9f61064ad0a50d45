"""Unplugs and replugs the reader in play, against a real daemon: `python -m tests.trials.replug [TIMES]`."""

import random
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.game.inputs import Disconnected
from controller.journal.records import record_of
from drivers.simulated.dealer import Dealer
from tests.rigs.processes import Rig, until


def replug(folder, reader, times, seed=1):
    """Each time, up to three messages of one coup are lost with the adapter, and then a clean coup is dealt."""
    chance, dealer, counts = random.Random(seed), Dealer(reader, seed), Counter()
    with Rig(folder, dealer.wire.settings["protocol"]) as rig:
        before = held_open(rig)
        for _ in range(times):
            deal = dealer.deal()
            messages = [message.data for message in deal.messages if message.data]
            at = len(messages) - chance.randint(1, min(len(messages), len(deal.truth.cards) * 2))
            lost = min(chance.randint(0, 3), len(messages) - at)
            seq = rig.status()["health"]["seq"]

            send(rig, messages[:at])
            rig.pty.unplug()
            assert rig.wait_view(fault="reader")["view"]["lamps"]["misdeal"] == "blink"
            rig.pty.plug()
            rig.wait_view(fault=None)
            following = dealer.deal()
            send(
                rig,
                [*messages[at + lost :], *(message.data for message in following.messages if message.data)],
            )

            entries = [entry for entry in rig.entries() if entry.seq > seq]
            records = [record for entry in entries for record in map(record_of, entry.caused()) if record]
            truths = [(list(each.truth.player), list(each.truth.banker)) for each in (deal, following)]
            settled = [(each["player"], each["banker"]) for each in records if each["type"] == "coup"]
            counts["replugs journalled"] += any(
                isinstance(entry.happened(), Disconnected) for entry in entries
            )
            counts["gaps"] += lost > 0
            counts["gaps flagged"] += lost > 0 and any(each.get("kind") == "lost_frames" for each in records)
            counts["settled"] += len(settled)
            counts["settled wrongly"] += sum(hands not in truths for hands in settled)
            while holds := rig.status()["staff"]["holds"]:
                rig.rule("void", holds[0]["shoe"], holds[0]["coup"])
            if not rig.status()["view"]["following"]:
                rig.press("clear")
        # SQLite keeps the descriptor of the patrol's first round, to use it again.
        until(lambda: held_open(rig) in (before, (before[0] + 1, before[1])))
        assert rig.process.poll() is None
    return counts, before


def send(rig, messages):
    """Returns once the daemon has judged the last of them: a command waits for the reader."""
    rig.send(b"".join(messages))
    time.sleep(0.02)  # a pty hands bytes over on a thread of the kernel's
    rig.press("silence")


def held_open(rig):
    """Descriptors and threads, once no caller is on the control socket."""
    process = Path(f"/proc/{rig.process.pid}")
    return min(
        (len(list((process / "fd").iterdir())), len(list((process / "task").iterdir()))) for _ in range(2000)
    )


if __name__ == "__main__":
    for reader in ("angel-eye", "angel-eye-open", "text"):
        with TemporaryDirectory() as folder:
            counts, (descriptors, threads) = replug(folder, reader, int(sys.argv[1]) if sys.argv[1:] else 100)
        print(f"{reader}: {dict(counts)}; {descriptors} descriptors and {threads} threads, before and after")
