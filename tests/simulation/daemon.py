"""One life of the real daemon, less its threads: codec, listener, loop, recorder, game and SQLite journal.

This is the only file of the simulation that imports the product, but for teeth.py.
"""

import json
import logging
import re
from dataclasses import dataclass
from functools import cache

from controller.daemon.commands import parse
from controller.daemon.inbox import Arrival, Inbox
from controller.daemon.loop import Loop
from controller.daemon.status import StatusBoard
from controller.game import events as ev
from controller.game.inputs import Button, Disconnected, Pressed, Started
from controller.game.view.show import staff
from controller.journal.entry import Stamp
from controller.journal.records import record_of
from controller.journal.store import Unusable
from controller.settings.config import Config
from drivers.readers.codec import codec_for
from drivers.readers.listener import Listener
from tests.rigs.journal import START, UnsyncedWriter

NEWS = re.compile(r'\["(?:Opened|Staked|Settled|Voided|Held|Misdeal|Ruled|StakeRefused)"')


@dataclass
class Disk:
    full: bool = False
    takes_one_more: bool = False


class _Writer(UnsyncedWriter):
    def __init__(self, path, disk):
        super().__init__(path)
        self._disk, self.written = disk, []

    def append(self, entries):
        disk = self._disk
        if not disk.full or disk.takes_one_more:
            super().append(entries)
            self.written += entries
        if disk.full:
            disk.takes_one_more = False
            raise Unusable("The disk is full.")


class _Lamps:
    def show(self, lamps):
        self.lit = lamps


@cache
def _config(text):
    config = Config.model_validate(json.loads(text))
    return config.reader, Started("SIM", config.game_rules())


class Daemon:
    name, trouble = "simulated display", None

    def __init__(self, settings, path, disk, clock):
        logging.getLogger("controller.daemon.loop").disabled = True
        reader, started = _config(json.dumps(settings))
        self._clock, self._arrivals, self._late = clock, [], 0.0
        self._listener = Listener(reader, codec_for(reader))
        self._listener_due, self._open = None, False
        self._writer, self._lamps, self._status = _Writer(path, disk), _Lamps(), StatusBoard("SIM", [])
        self._loop = Loop(Inbox(), self._writer, self._lamps, [self], self._status)
        self._loop.start(started, self._stamp())
        self._listened = False

    def stop(self):
        self._writer.close()

    def _stamp(self):
        now, boot, uptime = self._clock()
        return Stamp(START + now, True, boot, uptime)

    # What it shows

    def show(self, view):
        assert view.lamps == self._lamps.lit, "the lamps and the view differ"
        self.view = view

    @property
    def seq(self):
        return self._status.snapshot.seq

    def staff(self):
        return staff(self._status.snapshot.state)

    def news(self):
        """The records that it has written since it was last asked, and which coups opened with which stakes."""
        written, self._writer.written = self._writer.written, []
        return [
            record | {"seq": entry.seq}
            for entry in written
            if NEWS.search(entry.events)
            for event in entry.caused()
            if (record := _news_of(event))
        ]

    # What it hears

    @property
    def listens(self):
        self._listened = self._listened or not self._status.snapshot.journal_problem
        return self._listened

    def port_opened(self):
        frame, self._open = self._status.snapshot.last_frame, True
        self._hear(self._listener.opened, frame.raw if frame else b"", waiting=False)

    def port_closed(self):
        self._open, self._listener_due = False, None
        self._arrivals.append(Arrival(self._stamp(), Disconnected("The port has gone.")))

    def was_stopped_for(self, milliseconds):
        self._late = milliseconds / 1000

    def read(self, data):
        self._hear(lambda now: self._listener.read(data, now, self._late))

    def _hear(self, listen, *more, **named):
        stamp = self._stamp()
        for happened, raw in listen(stamp.uptime / 1000, *more, **named):
            self._arrivals.append(Arrival(stamp, happened, raw))
        due = self._listener.due
        self._listener_due = None if due is None else int(due * 1000) + 1

    def ask(self, command, reply):
        if "button" in command:
            self._arrivals.append(Arrival(self._stamp(), Pressed(Button(command["button"]))))
            return
        happened = parse(json.dumps(command).encode()).as_input()
        self._arrivals.append(
            Arrival(self._stamp(), happened, b"", lambda answer: reply(answer if type(answer) is str else True))
        )

    @property
    def due(self):
        return min(self._loop.due, self._listener_due or self._loop.due)

    def turn(self):
        stamp, self._late = self._stamp(), 0.0
        if self._listener_due and self._listener_due <= stamp.uptime:
            self._hear(self._listener.silent)
        arrivals, self._arrivals = self._arrivals, []
        self._loop.turn(arrivals, stamp)


def _news_of(event):
    if type(event) is ev.Opened:
        return {"type": "opened", "shoe": event.shoe, "coup": event.coup}
    if type(event) is ev.Staked:
        return {"type": "staked", "amounts": [bet.stake for bet in event.bets]}
    return record_of(event)
