"""`shoectl uplink`"""

import os
import signal
from pathlib import Path
from threading import Event, Thread

from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.daemon.logs import log_to_stderr


def command(config: ConfigOption = None, journal: JournalOption = None) -> None:
    """Publish the table's records and status to the floor's MQTT broker."""
    from controller.floor.uplink import Uplink  # needs the `floor` extra, which --help must not

    settings = config_from(config)
    path = journal or settings.journal.path
    # Under systemd it has a folder of its own, and cannot write the journal's.
    folder = Path(os.environ.get("STATE_DIRECTORY") or path.parent)
    stop = Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        # On a new thread, because the signal may come while this one holds the event's lock.
        signal.signal(number, lambda *_: Thread(target=stop.set).start())
    with log_to_stderr():
        Uplink(settings, path, folder, stop).run()
