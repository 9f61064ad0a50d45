"""Runs a command that needs no process of its own, such as `report`, in the test's process. That is much quicker."""

import signal
from subprocess import CompletedProcess

from typer.testing import CliRunner

from controller.cli.main import build
from controller.problem import Problem


def audit(command, *options):
    """Gives what `processes.shoectl` would."""
    on_sigterm = signal.getsignal(signal.SIGTERM)  # `backup` and `recover` change it
    done = CliRunner().invoke(build(command), [command, *map(str, options)])
    signal.signal(signal.SIGTERM, on_sigterm)
    if isinstance(problem := done.exception, Problem):
        return CompletedProcess(command, problem.status, done.stdout, f"{done.stderr}{problem}\n")
    if done.exception and not isinstance(done.exception, SystemExit):
        raise done.exception
    return CompletedProcess(command, done.exit_code, done.stdout, done.stderr)


def audit_at(rig, command, *options):
    return audit(command, *options, "--config", rig.config)
