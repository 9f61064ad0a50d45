"""`shoectl board`"""

from controller.board.app import board_app
from controller.cli.shared.options import ConfigOption, config_from
from controller.web.server import serve


def command(config: ConfigOption = None) -> None:
    """Serve the scoreboard, and the supervisor's console at /console."""
    table = config_from(config)
    serve(board_app(table.board, table.control.socket, table.journal.path), table.board, "The scoreboard")
