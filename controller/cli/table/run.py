"""`shoectl run`: the daemon."""

import logging

from controller.cli.shared.assembly import assemble, stop_on_signals
from controller.cli.shared.options import ConfigOption, config_from
from controller.daemon.inbox import Inbox
from controller.daemon.logs import log_to_stderr

log = logging.getLogger(__name__)


def command(config: ConfigOption = None) -> None:
    """Run the table: read the shoe, drive the lamps and keep the journal, until SIGTERM or Ctrl-C."""
    settings, inbox = config_from(config), Inbox()
    stop_on_signals(inbox)
    with log_to_stderr(), assemble(settings, inbox) as daemon:
        daemon.run()
        log.info("Stopped.")
