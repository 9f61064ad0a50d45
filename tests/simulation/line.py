"""The cable between the reader and the port. It drops, repeats, delays, splits and garbles."""

from collections import deque

from tests.simulation.links import flipped

LONGEST_DELAY = 1500  # ms; with the dealer's pace, short of every wait that the table takes as evidence


class Line:
    def __init__(self, table):
        self._table, self._machine, self._numbered = table, table.machine, table.wire.numbered
        self._link = table.wire.link
        self.lost_in_outage = 0
        self.in_flight = []
        self._coming = []  # the faults that wait for the next message
        self._to_drop = 0
        self._losing = self.dropping = False  # the last frames were lost; and some with the port open
        self._sent = deque(maxlen=8)
        self._last_heard = b""
        self._stray_byte = False  # it will spoil the next message

    @property
    def calm(self):
        bypassed = self._table.dealer.wire.protocol == "hand"
        troubles = (self._coming, self._to_drop, self._losing, self.in_flight, self._stray_byte)
        return bypassed or not any(troubles)

    def befall(self, fault):
        if fault.kind == "drop":
            self._to_drop += fault.size
        elif fault.kind == "repeat":
            self._repeat(list(self._sent)[-fault.size :])
        elif fault.kind == "noise":
            self._table.tell("line: noise")
            self._carry(b"\xfe\x00\r\n" if fault.size else b"\xfe", None)
            self._stray_byte = not fault.size
        else:
            self._coming.append(fault)

    def send(self, messages, coup=None, again=False):
        """`again`: it is a second scan. Only a tag's may be held back, since any other would become a card."""
        spared = ("delay", "split") if again and not self._link.repeats else ()
        for message in messages:
            self._sent.append(message)
            self._stray_byte = False
            if self._coming and self._coming[0].kind not in spared:
                self._spoil(message, coup)
            else:
                self._pass(message, coup)

    def fall_silent(self):
        """Cards now come by hand. What the reader sent before that is too old to come again."""
        self._sent.clear()

    def _repeat(self, messages):
        hidden = len(messages) > 1 and messages[0] == messages[-1] and _in_sequence(*messages[:2])
        if messages and not (self._losing or hidden or _in_sequence(messages[-1], messages[0])):
            self._table.tell(f"line: the last {len(messages)} frames come again")
            self._carry(b"".join(messages), None)

    def _spoil(self, message, coup):
        fault = self._coming.pop(0)
        cut = 1 + fault.size % max(1, len(message) - 1)
        if fault.kind == "garble" and self._numbered:
            self._pass(flipped(message, fault.size), coup)  # one copy of three; all three is a drop
        elif fault.kind == "garble":
            garbled = self._link.garbled(message, fault.size)
            self._table.tell(f"line: {message!r} is garbled to {garbled!r}")
            self._carry(garbled, None)
            self._stray_byte = garbled[-1:] != message[-1:]  # with its end lost, it runs into the next
            self.lost_in_outage += not self._machine.port_open
        elif fault.kind == "delay":
            self._table.tell("line: that is held up until the next message")
            self._pass(message, coup, wait=LONGEST_DELAY)
        elif fault.kind == "split":
            self._table.tell(f"line: that is split after {message[:cut]!r}")
            self._pass(message, coup, wait=400, head=cut)
        elif fault.kind == "break":
            self._table.tell(f"line: the port goes and comes back, and {message[:cut]!r} is lost")
            self._machine.unplug(300)
            self.lost_in_outage += 1
            self._pass(message[cut:], None, wait=400)
            self._could_be_known(coup)

    def _pass(self, data, coup, wait=0, head=0):
        """`data` is the last message sent, or what is left of it."""
        if self._numbered and not self._number(self._sent[-1], whole=3 * len(data) >= len(self._sent[-1])):
            self._table.tell("line: that frame is lost")
        elif wait:
            self._carry(data[:head], None)
            self.in_flight.append((data[head:], coup))
            self._table.after(wait, self.flush)
        else:
            self._carry(data, coup)

    def _number(self, frame, whole):
        """Whether the frame goes on its way. A loss with the port open lasts until the numbering will show it."""
        last = self._last_heard
        self._to_drop *= bool(last)
        if self._to_drop or (self.dropping and (frame == last or _in_sequence(last, frame))):
            self._to_drop, self.dropping, self._losing = max(0, self._to_drop - 1), True, True
            return False
        self._losing = not (whole and self._machine.port_open)
        if not self._losing:
            self._last_heard, self.dropping = frame, False
        return True

    def flush(self):
        if self.in_flight:
            self._carry(b"", None)

    def _carry(self, data, coup):
        chunks, self.in_flight = [*self.in_flight, (data, coup)], []
        port_open = self._machine.port_open
        for chunk, about in chunks:
            self.lost_in_outage += bool(chunk) and not port_open
            self._could_be_known(about)
            if about and port_open:
                about.reached_port = True
        if port_open and (data := b"".join([chunk for chunk, _ in chunks])):
            self._machine.receive(self._link.at_port(data))

    def _could_be_known(self, coup):
        if coup:
            self._table.felt.knowable = coup.number


def _in_sequence(last, frame):
    """Frames are numbered from 1 to 9 and round again, and a restart's is 0."""
    return int(frame[1:2]) in (0, int(last[1:2]) % 9 + 1)
