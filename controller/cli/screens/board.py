"""`shoectl board`"""

from controller.board.app import board_app
from controller.cli.shared.options import ConfigOption, config_from
from controller.settings.board import Site
from controller.web.exposure import refuse_plain_board
from controller.web.server import serve


def command(config: ConfigOption = None) -> None:
    """Serve the scoreboard, the supervisor's console at /console, and the dealer's pad at /pad."""
    table = config_from(config)
    refuse_plain_board(table.board)
    app = board_app(table.board, table.control.socket, table.journal.path, time_zone=table.table.time_zone)
    sites: dict[str, Site] = {"The scoreboard": table.board}
    if table.board.scoreboard_listen:
        sites["The scoreboard without TLS"] = Site.model_validate({"listen": table.board.scoreboard_listen})
    serve(app, sites)
