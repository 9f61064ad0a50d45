"""Joins the daemon to its reader and its panel."""

import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from controller import __version__
from controller.daemon import clock
from controller.daemon.control import control_socket
from controller.daemon.inbox import Inbox
from controller.daemon.loop import Loop
from controller.daemon.mint import fresh_mint
from controller.daemon.notify import Watchdog
from controller.daemon.patrol import Patrol
from controller.daemon.ports import Part
from controller.daemon.signature import Enrolled
from controller.daemon.status import StatusBoard
from controller.game.events import Configured, ShoeOpened
from controller.game.inputs import Started
from controller.game.rules import Rules
from controller.journal.search import having, last_of, span_of
from controller.journal.writer import Writer
from controller.problem import Problem
from controller.settings.config import Config
from controller.software import checksum
from controller.web.supervisors import Supervisors
from drivers.panel.fitted import Panel, open_panel
from drivers.readers.transport import reader_for

log = logging.getLogger(__name__)


class Daemon(NamedTuple):
    run: Callable[[], None]  # until the inbox is closed; call it on the thread that assembled the daemon
    panel: Panel
    status: StatusBoard


@contextmanager
def assemble(config: Config, inbox: Inbox) -> Iterator[Daemon]:
    """The journal is claimed first, so that a second daemon is refused before it touches a pin."""
    started = start_of(config)
    rules = started.rules
    reader = reader_for(config.reader, inbox.put)
    inbox.catch_up = reader.catch_up
    with (
        claim(config.journal.path, rules) as writer,
        open_panel(config, inbox.put_in_turn) as panel,
        closing(Watchdog(panel.show_stuck)) as watchdog,
    ):
        source = (
            "dealt by hand" if config.reader.by_hand else f"{config.reader.protocol} on {config.reader.port}"
        )
        log.info("Table %s: %s.", config.table.id, source)
        if not rules.tableau.standard:
            log.warning("This table does not run the standard tableau.")
        patrol = Patrol(config.journal.path)
        parts: list[Part] = [panel.lamps, *panel.displays]
        status = StatusBoard(config.table.name or config.table.id, parts, lambda: patrol.warnings)
        table = Loop(writer, panel.lamps, panel.displays, status, reader.lock)
        table.start(started, clock.now())
        with patrol, control_socket(config.control.socket, inbox, status, _enrolled(config)):
            try:
                yield Daemon(lambda: table.run(inbox, reader.start, watchdog.beat), panel, status)
            finally:
                inbox.close()
                reader.stop()


def _enrolled(config: Config) -> Enrolled:
    supervisors = Supervisors(config.board.supervisors)

    def find(name: str) -> str | None:
        person = supervisors.find(name)
        return person.name if person else None if supervisors.everyone() else name

    return Enrolled(find, lambda name, pin: person.name if (person := supervisors.check(name, pin)) else None)


def start_of(config: Config) -> Started:
    return Started(
        config.table.id, config.game_rules(), __version__, config.reader.by_hand, checksum(), fresh_mint()
    )


@contextmanager
def claim(journal: Path, rules: Rules) -> Iterator[Writer]:
    """A house's own wagers are checked only while they are new: that takes as long as all the rest of a start."""
    with Writer(journal) as writer:
        if rules.pays.wagers and not _played_by(writer, rules):
            from controller.reports.wagers import refuse_dead_lines

            refuse_dead_lines(rules)
        yield writer


def _played_by(writer: Writer, rules: Rules) -> bool:
    with suppress(Problem):  # the loop will meet it again, and knows what to do
        journal = writer.open()
        if entry := last_of(journal, having(ShoeOpened, Configured), span_of(journal)):
            return any(isinstance(e, ShoeOpened | Configured) and e.rules == rules for e in entry.caused())
    return False


def stop_on_signals(inbox: Inbox) -> None:
    """Call it before any thread starts. A handler would not do: it does not run while the loop sleeps, if the
    signal came just before that, or to another thread."""
    stops = {signal.SIGTERM, signal.SIGINT}
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as it is under nohup
        stops.add(signal.SIGHUP)
    signal.pthread_sigmask(signal.SIG_BLOCK, stops)

    def wait() -> None:
        signal.sigwait(stops)
        inbox.close()

    Thread(target=wait, name="signals", daemon=True).start()
