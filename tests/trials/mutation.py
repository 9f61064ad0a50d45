"""Mutation testing of the game, with mutmut: `python -m tests.trials.mutation [NAME...]`.

It needs the `trials` extra, and works in a temporary copy. Each mutant meets those of the game's quick tests that call
its function, so a slower test may yet kill a survivor. mutmut changes only functions, not tables such as the tableau.
"""

import argparse
import ast
import os
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import chdir, contextmanager
from pathlib import Path
from random import Random

CHECKOUT = Path(__file__).parents[2]
GAME, PACKAGE = Path("controller/game"), "controller.game."
COUNTING = GAME / "baccarat/deals.py"  # too slow without its caches, behind which no mutant would be called
SLOW = "any_order against_the_dealer every_sequence every_mistake the_command money_is_conserved plain_count"
PYTEST_OPTIONS = "--assert=plain --tb=no -p no:cacheprovider -p pytest_timeout -p xdist.plugin"
CAUGHT = ("killed", "timeout")


def undecorated(source):
    """mutmut skips a decorated function. So a property is made by a call instead, and a cache is dropped."""
    lines = source.splitlines(keepends=True)
    for function in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)):
        for decorator in function.decorator_list:
            name = ast.unparse(decorator).partition("(")[0]
            if name in ("property", "cache", "lru_cache"):
                lines[decorator.lineno - 1] = ""
            if name == "property":
                indent = " " * function.col_offset
                lines[function.end_lineno - 1] += f"{indent}{function.name} = property({function.name})\n"
    return "".join(lines)


def module_of(path):
    return ".".join(path.with_suffix("").parts)


def within(name, wanted):
    return f"{name}.".startswith(f"{wanted}.")


def copy_checkout(wanted):
    for folder in ("controller", "drivers", "tests", "config"):
        shutil.copytree(CHECKOUT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    mutated = [
        path
        for path in sorted(set(GAME.rglob("*.py")) - {COUNTING})
        if any(within(module_of(path), each) or within(each, module_of(path)) for each in wanted)
    ]
    if not mutated:
        sys.exit("No such part of the game can be mutated. Name one as play or play.closing.")
    for path in mutated:
        path.write_text(undecorated(path.read_text()))
    quick = " and ".join(f"not {name}" for name in SLOW.split())
    settings = {
        "source_paths": ["controller"],
        "only_mutate": list(map(str, mutated)),
        "also_copy": ["drivers", "config"],
        "pytest_add_cli_args_test_selection": ["tests/game", "-k", quick],
        "pytest_add_cli_args": PYTEST_OPTIONS.split(),
        "disable_mutation_types": ["string.lower", "string.upper"],  # each string is still changed once
        "timeout_multiplier": 3.0,
        "timeout_constant": 20.0,  # it is wall time, and a timeout counts as caught
    }
    section = "".join(f"{key} = {value!r}\n" for key, value in settings.items())
    Path("pyproject.toml").write_text(
        f"{(CHECKOUT / 'pyproject.toml').read_text()}\n[tool.mutmut]\n{section}"
    )


@contextmanager
def progress_on_stderr():
    """By descriptor, for mutmut puts `sys.stdout` back as it found it at the start."""
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)


def run(wanted, options):
    """Gives each mutant that it tried: its name, its file, and how its tests ended."""
    from mutmut import __main__ as mutmut  # it reads its settings as it is imported
    from mutmut.stats import status_by_exit_code

    def mutants():
        found, _ = mutmut.collect_source_file_mutation_data(mutant_names=())
        return {name: (file.path, status_by_exit_code[code]) for file, name, code in found}

    with progress_on_stderr():
        mutmut.copy_src_dir()
        mutmut.create_mutants(options.processes)
    if not (names := sorted(name for name in mutants() if any(within(name, each) for each in wanted))):
        sys.exit("That part of the game has no mutant.")
    chosen = Random(options.seed).sample(names, min(options.sample or len(names), len(names)))
    print(f"{len(chosen):,} of {len(names):,} mutants, with seed {options.seed}.\n", flush=True)
    with progress_on_stderr():
        mutmut.run.main([f"--max-children={options.processes}", *chosen], standalone_mode=False)
    ended = mutants()
    return [(name, *ended[name]) for name in sorted(chosen)]


def report(tried):
    from mutmut.mutation.diff_apply import get_diff_for_mutant

    counts = defaultdict(Counter)
    for name, path, status in tried:
        counts[module_of(path).removeprefix(PACKAGE)][status] += 1
        if status not in CAUGHT:
            print(f"{name.removeprefix(PACKAGE)}: {status}")
            print(*get_diff_for_mutant(name, path=path).splitlines()[3:], "", sep="\n")
    counts["in all"] = sum(counts.values(), Counter())
    statuses = dict.fromkeys(["killed", "survived", *counts["in all"]])
    print(f"{'':24}", *(f"{status:>12}" for status in statuses))
    for module, count in counts.items():
        print(f"{module:24}", *(f"{count[status]:12}" for status in statuses))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as play, play.closing, or one mutant")
    parser.add_argument("--sample", type=int, help="try only so many mutants, drawn uniformly")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int, default=1)
    options = parser.parse_args()
    wanted = [PACKAGE + name for name in options.names] or [PACKAGE.rstrip(".")]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # pytest starts afresh for each mutant
    sys.path[:] = [each for each in sys.path if Path(each).resolve() != CHECKOUT]
    del sys.modules["tests"], sys.modules["tests.trials"]  # or they would lead back to the checkout
    with tempfile.TemporaryDirectory(prefix="shoectl-mutation-") as folder, chdir(folder):
        copy_checkout(wanted)
        report(run(wanted, options))


if __name__ == "__main__":
    main()
