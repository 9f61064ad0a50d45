"""Coverage-guided fuzzing of each codec and file reader: `python -m tests.trials.fuzz [TARGET...]`.

It needs the `trials` extra. A target stops at a million inputs, or at `--seconds` of processor time. It fails on any
exception but the product's own refusal, and on whatever its check asserts.
"""

import argparse
import gc
import io
import multiprocessing
import os
import sys
import tempfile
import time
from contextlib import redirect_stderr
from pathlib import Path

import atheris
from atheris.import_hook import HookManager

# `atheris.instrument_imports` would also trace each comparison. That is slow, and blind to the regular expressions
# that do most of the reading here, so each target names its words instead.
with (
    HookManager({"controller", "drivers"}, set(), True, trace_dataflow=False),
    redirect_stderr(io.StringIO()),
):
    from tests.trials.fuzz import codecs, files, play, saved

TARGETS = codecs.TARGETS | saved.TARGETS | files.TARGETS | play.TARGETS


def as_bytes(given):
    return given if isinstance(given, bytes) else given.encode()


def fuzz(name, folder, options):
    target = TARGETS[name]
    target.prepare()
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(map(as_bytes, target.seeds)):
        assert len(seed) <= target.longest and target.check(seed), (
            f"{name} makes nothing of its seed {seed!r}"
        )
        (corpus / str(number)).write_bytes(seed)
    words = ("".join(f"\\x{byte:02x}" for byte in word) for word in map(as_bytes, target.words))
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words))
    tried = read = 0

    @atheris.instrument_func  # so that it keeps inputs which are read, even where a library does the reading
    def one(data):
        nonlocal tried, read
        tried += 1
        try:
            if target.check(data):
                read += 1
        except Exception:
            print(f"{name}: input {tried:,} failed: {data!r}", flush=True)
            raise
        if tried == options.inputs or (tried % 100 == 0 and time.process_time() > options.seconds):
            inputs = f"{tried:,} inputs of up to {target.longest} bytes in {time.process_time():.0f} s"
            print(f"{name}: {inputs}, and no failure. It read something in {read:,}.", flush=True)
            os._exit(0)

    flags = {
        "max_len": target.longest,
        "seed": options.seed,
        "dict": folder / "words",
        "artifact_prefix": f"{folder}/",
        "entropic_scale_per_exec_time": 1,
        "keep_seed": 1,
        "mutate_depth": 2,  # more changes at once leave few files valid
        "timeout": 60,
        "verbosity": 0,
        "reload": 0,
    }
    gc.freeze()
    atheris.Setup([sys.argv[0], str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())], one)
    atheris.Fuzz()


def passes(name, options):
    """atheris never returns, so each target has a process."""
    with tempfile.TemporaryDirectory(prefix="shoectl-fuzz-") as folder:
        process = multiprocessing.get_context("fork").Process(target=fuzz, args=(name, Path(folder), options))
        process.start()
        process.join()
    return process.exitcode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--inputs", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {unknown.pop()}")
    failed = [name for name in options.targets or TARGETS if not passes(name, options)]
    sys.exit(f"Failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
