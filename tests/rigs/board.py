"""A real table and a real board, each in its own process."""

from contextlib import contextmanager

from controller.web.supervisors import Supervisors
from tests.benchmarks.board_streams import ANY_PORT, running_board
from tests.rigs.processes import Rig, until
from tests.rigs.visitor import NAME, PIN, Visitor

BANKER_WINS = "2S 9H 3D KC END"  # a natural 9, to 5
PLAYER_WINS = "8S 2H KD 3C END"  # a natural 8, to 5


@contextmanager
def table(folder, more="", name="Baccarat 7"):
    """Gives the rig, with the `board`'s process and its `url`."""
    Supervisors(folder / "supervisors.json").add(NAME, PIN)
    rig = Rig(folder, more=f"{more}\n{ANY_PORT}")
    rig.config.write_text(rig.config.read_text().replace("[table]\n", f"[table]\nname = '{name}'\n"))
    with running_board(rig.config) as (rig.board, rig.url), rig:
        until(lambda: Visitor(rig.url).get("/healthz").status == 200)
        yield rig
