"""A command run inside the test's own process. That saves half a second of imports each time."""

from subprocess import CompletedProcess

from typer.testing import CliRunner

from controller.cli.main import build
from controller.problem import Problem
from tests.rigs.processes import Rig


def call(*arguments, input=None):
    """Gives what `processes.shoectl` gives. Not for a command that takes over the signals."""
    words = list(map(str, arguments))
    result = CliRunner().invoke(build(words[0]), words, input=input)
    if isinstance(problem := result.exception, Problem):
        return CompletedProcess(words, problem.status, result.stdout, f"{result.stderr}{problem}\n")
    if result.exception and not isinstance(result.exception, SystemExit):
        raise result.exception
    return CompletedProcess(words, result.exit_code, result.stdout, result.stderr)


class QuickRig(Rig):
    """Only the daemon has a process of its own."""

    def cli(self, *arguments, **options):
        return call(*arguments, "--config", self.config, **options)
