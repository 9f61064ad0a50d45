"""A reader's line: on a virtual clock through the real listener, or live through the real transport."""

from contextlib import contextmanager
from queue import SimpleQueue

from controller.settings.reader import Reader
from drivers.readers.codec import codec_for
from drivers.readers.listener import Listener
from drivers.readers.transport import reader_for


class Line:
    """`heard` has every input since the port first opened, and `sent` all that went to the reader."""

    def __init__(self, protocol="text", **settings):
        reader = Reader(protocol=protocol, **settings)
        self.listener = Listener(reader, codec_for(reader))
        self.now, self.sent, self.heard = 100.0, b"", []
        self.reopen()
        self.heard.clear()

    def _take(self, heard):
        self.heard += [happened for happened, _ in heard]
        self.sent += self.listener.outgoing(self.now)
        return self

    def reopen(self):
        return self._take(self.listener.opened(self.now, b""))

    def send(self, *messages, gap=0.0):
        for message in messages:
            self._take(self.listener.read(message, self.now)).wait(gap)
        return self

    def wait(self, seconds):
        end = self.now + seconds
        while (due := self.listener.due) is not None and due <= end:
            self.now = max(self.now, due)
            self._take(self.listener.silent(self.now))
        self.now = end
        return self

    def stall(self, seconds, waiting):
        """Nobody looks at the port for so long, and then `waiting` is found there."""
        self.now += seconds
        return self._take(self.listener.read(waiting, self.now, late=seconds))

    def lock(self, locked):
        self.listener.lock(locked)
        return self._take([])


@contextmanager
def reading(port, protocol="text", **more):
    """Gives a function that waits for the next input."""
    settings, heard = Reader(protocol=protocol, port=str(port), **more), SimpleQueue()
    reader = reader_for(settings, lambda all: [heard.put(each) for each, _ in all])
    reader.start(b"")
    try:
        yield lambda: heard.get(timeout=30)
    finally:
        reader.stop()
