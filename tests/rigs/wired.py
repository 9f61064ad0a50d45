"""A table that hears a simulated reader through the real listener and codec, on a pretend clock."""

from controller.game import inputs as inp
from controller.game.play.timers import waits
from controller.settings.config import Config
from drivers.readers.codec import codec_for
from drivers.readers.listener import Listener


def sections_for(wire, **sections):
    """`sections`, with what this reader needs of them."""
    needed = {
        "reader": wire.settings,
        "coup": {"close": wire.house.close},
        "rules": {"burn_marked": wire.house.burn_marked},
    }
    return sections | {name: sections.get(name, {}) | needed[name] for name in needed}


def config_for(wire, **sections):
    return Config.model_validate(sections_for(wire, **sections))


class Wired:
    """`table` is a `Felt`. `tick` is told of each millisecond count that passes."""

    def __init__(self, table, reader, tick=lambda milliseconds: None):
        self.table, self._tick = table, tick
        self.listener = Listener(reader, codec_for(reader))
        self.listener.opened(0, b"")
        self._now, self._timers = 0, {}

    def play(self, messages):
        for message in messages:
            if message.button:
                self._hear([(inp.Pressed(inp.Button(message.button)), b"")])
            if message.data:
                self._hear(self.listener.read(message.data, self._now / 1000))
            self.pause(message.pause)
        return self.table

    def pause(self, seconds):
        """The listener's silences and the game's timers come each at its own time."""
        end = self._now + round(seconds * 1000)
        while self._now < end:
            self._wind()
            wakes = [due for _, due in self._timers.values()]
            if self.listener.due is not None:
                wakes.append(int(self.listener.due * 1000) + 1)
            passed = min([end, *(at for at in wakes if at > self._now)]) - self._now
            self._now += passed
            self._tick(passed)
            self._hear(self.listener.silent(self._now / 1000))
            self._hear(
                [(inp.Elapsed(timer), b"") for timer, (_, due) in self._timers.items() if due == self._now]
            )

    def _hear(self, heard):
        for each in heard:
            self.table.hear([each])
            self._wind()

    def _wind(self):
        running = self._timers
        self._timers = {
            timer: running[timer]
            if timer in running and running[timer][0] == wait
            else (wait, self._now + round(wait.seconds * 1000))
            for timer, wait in waits(self.table.state).items()
        }
