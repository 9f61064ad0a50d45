"""`python traced.py TRACE ARGS...`: shoectl itself, with each change of a mock pin written to TRACE as it happens."""

import os
import sys

from controller.cli.main import main
from drivers.simulated.pins import BoundedPin

trace = os.open(sys.argv.pop(1), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
change = BoundedPin._change_state


def traced(pin, value):
    changed = change(pin, value)
    if changed:
        os.write(trace, f"{pin.info.name} {int(value)}\n".encode())
    return changed


BoundedPin._change_state = traced
main()
