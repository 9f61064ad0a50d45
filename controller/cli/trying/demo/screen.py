"""What the demo shows. Lamps are read back from the mock pins, and displays from the simulated chips."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from controller.cli.shared.assembly import Daemon
from controller.cli.shared.felt import Status, felt
from controller.daemon.inbox import Inbox
from controller.settings.config import Config


def painter(daemon: Daemon, config: Config) -> Callable[[Status], RenderableType]:
    logging.getLogger().addHandler(logging.NullHandler())
    pins = {name: daemon.panel.factory.pin(gpio) for name, gpio in config.lamps.fitted().items()}

    def picture(status: Status) -> RenderableType:
        lit = {name: bool(pin.state) for name, pin in pins.items()}
        digits, lcd = (Text("\n".join(daemon.panel.chips[name].lines)) for name in ("digits", "lcd"))
        digits.stylize("bold red1")
        displays = Group(Panel(digits, title="Digits", width=20), Panel(lcd, title="Dealer's LCD", width=20))
        return felt(status, "shoectl demo", lit, displays)

    return picture


def draw_table(daemon: Daemon, config: Config) -> Live:
    draw, now = painter(daemon, config), daemon.status
    return Live(get_renderable=lambda: draw(json.loads(now.render(now.snapshot))), refresh_per_second=8)


@contextmanager
def print_lines(inbox: Inbox) -> Iterator[None]:
    """The daemon's own account of play, on stdout."""

    class Lines(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            try:
                print(record.getMessage(), flush=True)
            except BrokenPipeError:
                inbox.close()

    logger, lines = logging.getLogger("controller.daemon"), Lines()
    logger.setLevel(logging.INFO)
    logger.addHandler(lines)
    try:
        yield
    finally:
        logger.removeHandler(lines)
