"""`shoectl board`"""

from controller.board.app import board_app
from controller.cli.shared.options import ConfigOption, config_from
from controller.web.server import serve


def command(config: ConfigOption = None) -> None:
    """Serve the scoreboard, the supervisor's console at /console, and the dealer's pad at /pad."""
    table = config_from(config)
    app = board_app(table.board, table.control.socket, table.journal.path, time_zone=table.table.time_zone)
    serve(app, table.board, "The scoreboard")
