"""A reader's end of a serial line whose two ends may disagree on the speed, or of a keyboard's events."""

import os
import struct
import termios
import tty

SPEEDS = {
    getattr(termios, f"B{baud}"): baud for baud in (1200, 2400, 4800, 9600, 19200, 38400, 57600, 115200)
}
KEY_CODES = {  # linux/input-event-codes.h
    key: first + at
    for first, row in ((2, "1234567890"), (16, "QWERTYUIOP"), (28, "\r"), (30, "ASDFGHJKL"), (44, "ZXCVBNM"))
    for at, key in enumerate(row)
}


def through_uart(data, sent_at, heard_at):
    """What an 8N1 receiver makes of a line that runs at another speed."""
    line = "".join(f"1{byte:08b}0"[::-1] for byte in data)
    bit, at, heard = sent_at / heard_at, 0, bytearray()
    while (start := line.find("0", at)) >= 0:
        levels = [line[int(start + (n + 0.5) * bit) :][:1] or "1" for n in range(1, 9)]
        heard.append(int("".join(reversed(levels)), 2))
        at = line.find("10", int(start + 9.5 * bit)) + 1 or len(line)
    return bytes(heard)


class Line:
    def __init__(self, baud):
        self._baud = baud
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self.path = os.ttyname(slave)
        os.close(slave)

    def send(self, data):
        if listener := SPEEDS.get(termios.tcgetattr(self._master)[4]):
            os.write(self._master, through_uart(data, self._baud, listener))

    def close(self):
        os.close(self._master)


class Keyboard:
    """A pipe stands in for the input device."""

    def __init__(self, folder):
        self.path = str(folder / "usb-Scanner-event-kbd")
        os.mkfifo(self.path)
        self._pipe = os.open(self.path, os.O_RDWR | os.O_NONBLOCK)

    def send(self, data):
        keys = (KEY_CODES[key] for key in data.decode().replace("\n", ""))
        os.write(
            self._pipe, b"".join(struct.pack("llHHi", 0, 0, 1, key, down) for key in keys for down in (1, 0))
        )

    def forget(self):
        """As the kernel does with keys that nobody is there to read."""
        os.write(self._pipe, b"\0")
        os.read(self._pipe, 1 << 20)

    def close(self):
        os.close(self._pipe)
