"""A command run inside the test's own process. That saves a third of a second of imports each time."""

import signal
from subprocess import CompletedProcess

from typer.testing import CliRunner

from controller.cli.main import build
from controller.problem import Problem


def call(*arguments, input=None):
    """Gives what `processes.shoectl` gives. Not for a command that runs until a signal, nor from another thread."""
    words = list(map(str, arguments))
    on_sigterm = signal.getsignal(signal.SIGTERM)  # `backup` and `recover` change it
    result = CliRunner().invoke(build(words[0]), words, input=input)
    signal.signal(signal.SIGTERM, on_sigterm)
    if isinstance(problem := result.exception, Problem):
        return CompletedProcess(words, problem.status, result.stdout, f"{result.stderr}{problem}\n")
    if result.exception and not isinstance(result.exception, SystemExit):
        raise result.exception
    return CompletedProcess(words, result.exit_code, result.stdout, result.stderr)
