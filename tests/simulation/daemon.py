"""One life of the real daemon, less its threads: codec, listener, loop, recorder, game and SQLite journal.

This is the only file of the simulation that imports the product, but for disk.py.
"""

import json
import logging
import re
from functools import cache, lru_cache

from controller.daemon.commands import parse
from controller.daemon.inbox import Arrival
from controller.daemon.loop import TICK_MS, Loop
from controller.daemon.pulse import Pulse
from controller.daemon.status import StatusBoard
from controller.game import events as ev
from controller.game.inputs import Button, Connected, Disconnected, Frozen, Pressed, Started
from controller.game.view.show import staff
from controller.journal.entry import Stamp
from controller.journal.feed.telling import tell
from controller.journal.records import record_of
from controller.settings.config import Config
from controller.settings.reader import Reader
from drivers.readers.codec import codec_for
from drivers.readers.keyboard import Keys
from drivers.readers.listener import Listener
from tests.rigs.journal import START

NEWS = re.compile(r'"is":"(?:opened|staked|settled|voided|held|misdeal|ruled|stake_refused)"')
NEVER = float("inf")


class _Lamps:
    def show(self, lamps):
        self.lit = lamps


@cache
def _reader(text):
    return Reader.model_validate(json.loads(text))


@lru_cache(maxsize=2000)
def _config(text, reader):
    config = Config.model_validate(json.loads(text) | {"reader": _reader(reader)})
    return config.reader, Started("SIM", config.game_rules(), "simulated", config.reader.by_hand)


class Daemon:
    name, trouble = "simulated display", None

    def __init__(self, settings, disk, clock, keyboard):
        logging.getLogger("controller.daemon.loop").disabled = True
        reader, started = _config(json.dumps(settings | {"reader": None}), json.dumps(settings["reader"]))
        self._clock, self._arrivals, self._late = clock, [], 0.0
        self._listener = None if reader.by_hand else Listener(reader, codec_for(reader))
        self._keyboard, self._listener_due = keyboard, NEVER
        self._writer, self._lamps, self._status = disk.writer(), _Lamps(), StatusBoard("SIM", [])
        self._loop = Loop(self._writer, self._lamps, [self], self._status, lambda locked: None)
        self._loop.start(started, self._stamp())
        self._listened, self._disk, self._feed = False, disk, disk.feed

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
        written, self._disk.written = self._disk.written, []
        news = []
        for entry in written:
            if entry.input.startswith('{"is":"typed"'):
                news.append({"type": "typed"})
            if NEWS.search(entry.events):
                news += [record | {"seq": entry.seq} for record in map(_news_of, entry.caused()) if record]
            for event in tell(self._feed, entry) if self._feed else ():
                news.append(
                    {
                        "type": "feed",
                        "shoe": event.get("shoe"),
                        "coup": event.get("coup"),
                        "event": str(event),
                    }
                )
        return news

    # What it hears

    @property
    def listens(self):
        self._listened = self._listened or not self._status.snapshot.journal_problem
        return self._listened

    @property
    def mid_message(self):
        """It has bytes that only a silence will make into a message."""
        return self._listener and self._listener.mid_message

    def port_opened(self):
        stamp, frame = self._stamp(), self._status.snapshot.last_frame
        self._keys = Keys() if self._keyboard else None
        if self._listener:
            self._hear(stamp, self._listener.opened(stamp.uptime / 1000, frame.raw if frame else b""))
        else:
            self._arrivals.append(Arrival(stamp, Connected(numbered=True)))

    def port_closed(self):
        self._listener_due = NEVER
        self._arrivals.append(Arrival(self._stamp(), Disconnected("The port has gone.")))

    def was_stopped_for(self, milliseconds):
        self._late, stamp = milliseconds / 1000, self._stamp()
        if Pulse(stamp.uptime - milliseconds).missed(stamp.uptime):
            self._arrivals.append(Arrival(stamp, Frozen()))

    def read(self, data):
        data = self._keys.feed(data) if self._keys else data
        stamp, late = self._stamp(), self._late + (self._listener.glance_seconds or 0)
        self._hear(stamp, self._listener.read(data, stamp.uptime / 1000, late))

    def _hear(self, stamp, heard):
        self._arrivals += [Arrival(stamp, happened, raw) for happened, raw in heard]
        due = self._listener.due
        self._listener_due = NEVER if due is None else int(due * 1000) + 1

    def ask(self, command, reply):
        self._hear_the_silence(self._stamp())  # the reader's thread does not wait for a slow disk
        if "button" in command:
            self._arrivals.append(Arrival(self._stamp(), Pressed(Button(command["button"]))))
            return

        def answer(events):
            reply(events if type(events) is str else True)

        parsed = parse(json.dumps(command).encode())
        for happened in [parsed.ruling()] if command["command"] == "rule" else parsed.inputs():
            self._arrivals.append(Arrival(self._stamp(), happened, b"", answer))

    @property
    def due(self):
        return min(self._loop.due, self._listener_due)

    def turn(self):
        self._late = 0.0
        self._turn(self._stamp())

    def _hear_the_silence(self, stamp):
        if self._listener_due <= stamp.uptime:
            self._hear(stamp, self._listener.silent(stamp.uptime / 1000))

    def _turn(self, stamp):
        self._hear_the_silence(stamp)
        arrivals, self._arrivals = self._arrivals, []
        self._loop.turn(arrivals, stamp)

    def idle(self, until):
        """Takes each turn that is due before that uptime, until one shows something. Returns the last one's."""
        loop, status, snapshot = self._loop, self._status, self._status.snapshot
        time, _, boot, uptime = self._stamp()
        booted = time - uptime
        while loop.due < until and loop.due < self._listener_due and status.snapshot is snapshot:
            if not status.snapshot.journal_problem:  # a tick before the first timer would do nothing
                first = min(until - 1, self._listener_due - 1, loop.recorder.timers.due or NEVER)
                loop.due += max(0, first - loop.due) // TICK_MS * TICK_MS
            uptime = loop.due
            loop.turn((), Stamp(booted + uptime, True, boot, uptime))
        if self.due < until and status.snapshot is snapshot:
            uptime = max(uptime, self.due)
            self._turn(Stamp(booted + uptime, True, boot, uptime))
        return uptime


def _news_of(event):
    if type(event) is ev.Opened:
        return {"type": "opened", "shoe": event.shoe, "coup": event.coup}
    if type(event) is ev.Staked:
        return {"type": "staked", "amounts": [bet.stake for bet in event.bets]}
    return record_of(event)
