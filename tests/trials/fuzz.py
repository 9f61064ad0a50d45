"""Coverage-guided fuzzing of each codec and file reader: `python -m tests.trials.fuzz [TARGET...]`.

It needs `pip install atheris`. A target stops at a million inputs, or at `--seconds` of processor time. It fails on any
exception but the product's own refusal, on a buffer that outgrows its limit, and if chunking changes what is read.
"""

import argparse
import io
import json
import multiprocessing
import os
import sys
import tempfile
import time
from collections import deque
from contextlib import suppress
from itertools import count
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["controller", "drivers"]):
    from controller.daemon.commands import Look, parse
    from controller.game.play.turn import Refused
    from controller.journal.encoding import decode_events, encode_events
    from controller.problem import Problem
    from controller.settings.codes import meaning_of, read_codes
    from controller.settings.load import load
    from controller.settings.reader import Reader
    from drivers.readers import angel_eye, bee_tek, lines
    from drivers.readers.recording import Recording
    from drivers.readers.recording.dump import Dump
    from drivers.readers.recording.saved import Saved
    from drivers.readers.recording.sheet import MOST_IN_A_HAND, Sheet
    from drivers.readers.recording.terminal import Log, unescaped
    from drivers.readers.text import Text
    from tests.rigs.game import Felt, Wire, frame

# Short inputs could never reach the real limit on a line.
lines.LONGEST_LINE, lines.KEPT_NOISE = 24, 8
sys.modules[Text.__module__].LONGEST_LINE, sys.modules[Text.__module__].KEPT_NOISE = 24, 8

PLAIN = Reader(protocol="text")
SCANNERS = (
    PLAIN,
    Reader(
        protocol="text", codes={"04 A1B2C3": "AS", "ok": "END"}, prefix="\x02", suffix="\x03", unique=True
    ),
    Reader(protocol="text", framing="7E1", prefix="UID:", suffix="!!", ignore=("Tag*",)),
)
FILE = os.memfd_create("input")


def decodes(make, data, held, limit):
    """The same, whole and in three pieces. `held` gives the bytes that a codec keeps."""
    first, second = sorted((sum(data) % (len(data) + 1), sum(data[::2]) % (len(data) + 1)))
    whole, cut = make(), make()
    assert whole.feed(data) == cut.feed(data[:first]) + cut.feed(data[first:second]) + cut.feed(data[second:])
    assert len(held(whole)) <= limit and len(held(cut)) <= limit
    cut.doubt()
    return whole, cut


def on_disk(data):
    os.ftruncate(FILE, os.pwrite(FILE, data, 0))
    return Path(f"/proc/self/fd/{FILE}")


def framed(data):
    """Each three bytes as an Angel Eye's frame, or the checksum would keep the fuzzer out."""
    frames, seq = b"", 0
    for kind, a, b in zip(data[::3], data[1::3], data[2::3], strict=False):
        seq, letter = (seq + (kind > 239)) % 9 + 1, "DDDIICGPSEediRLD"[kind % 16]
        frames += frame(
            seq, letter, *[a | 128, b | 128][: 0 if letter in "PSC" else 1 if letter in "GEeL" else 2]
        )
    return frames


def fuzz_angel_eye(data):
    data = framed(data[1:13]) if data[:1] == b"F" else data
    whole, cut = decodes(angel_eye.AngelEye, data, lambda codec: codec._rest + codec._nonsense, 80)
    assert whole.lock_answers() == cut.lock_answers()


def fuzz_bee_tek(data):
    data = data.replace(b"*", b"x" * 60)  # to reach its limit
    decodes(lambda: bee_tek.BeeTek(PLAIN), data, lambda codec: codec._rest, bee_tek.LONGEST_MESSAGE)


def fuzz_text(data):
    reader, limit = SCANNERS[len(data) % len(SCANNERS)], lines.LONGEST_LINE + lines.KEPT_NOISE
    whole, cut = decodes(lambda: Text(reader), data, lambda codec: codec._lines.rest, limit)
    assert whole.silence() == cut.silence()


def fuzz_log(data):
    dump = Dump()
    for piece in Log().pieces(Saved("log", io.BytesIO(data)).lines()):
        assert len(dump.row(piece.text) or b"") <= len(piece.text)
        unescaped(piece.spaced)


def fuzz_recording(data):
    with suppress(Problem):
        recording = Recording(Saved("recording", io.BytesIO(data)), PLAIN, None, None)
        recording.survey()
        assert len(deque(recording.readings())) <= 2 * len(data)


def fuzz_sheet(data):
    with suppress(Problem):
        sheet = Sheet.of(Saved("sheet", io.BytesIO(data)))
        for row in sheet.rows() if sheet else ():
            assert 2 <= len(row.player) <= MOST_IN_A_HAND and 2 <= len(row.banker) <= MOST_IN_A_HAND


def fuzz_codes(data):
    path = on_disk(data)
    try:
        codes = read_codes(path)
    except ValueError as refusal:
        assert type(refusal) is ValueError and str(refusal).startswith(str(path))
    else:
        assert all(code and meaning_of(meaning) == meaning for code, meaning in codes.items())


def fuzz_config(data):
    with suppress(Problem):
        load(on_disk(data)).game_rules()


def holds_up(felt):
    """It can be stored, and every result is the one that its cards give."""
    assert decode_events(encode_events(felt.events).encode().decode()) == felt.events
    for coup in felt.records("coup"):
        player, banker = (
            sum(max(0, "_A23456789".find(card[0])) for card in coup[hand]) % 10
            for hand in ("player", "banker")
        )
        assert coup["winner"] == ("player" if player > banker else "banker" if banker > player else "tie")


def fuzz_game(data):
    holds_up(Felt(protocol="angel-eye").feed(framed(data)))
    holds_up(Felt().feed(data))


def fuzz_control(data):
    felt = Felt().deal("9S 2H KD 3C END").deal("2S ? 3D 4C END")
    for line in data.split(b"\n"):
        with suppress(Refused):
            if not isinstance(command := parse(line), Look):
                felt.put(*command.inputs())
    holds_up(felt)


FRAMES = b"".join(Wire().frames("S P1 P1=9S"))
LOGS = [
    b"[2026-01-05 10:00:00.015] 39 53 0D",
    b"10:00:00.1 [RX] - 9S<CR>\nTX: AS",
    "[10:00:00.015]收←◆39 53 0A".encode("gbk"),
    b"00000000  39 53 0a  |9S.|\n00000003",
    b"0000000 5339 000a\n",
    b"=~=~= PuTTY log\n{39}{53}{0D}",
    b"[ 1.500] b'9S\\r^M'\nClosed",
    "9S 2H\r\n".encode("utf-16"),
]
SHEETS = [
    "player,banker,winner\n9S KD,2H 3C,p",
    'P1;P2;B1;B2;shoe\n"9♠";KD;H2;?;4',
    "coup\tp\tb\n1\t9SKD\t2H-3C",
]
CODES = [
    "UID,Rank,Suit\n04 A1,A,hearts",
    '01;10h\n="02";end',
    "code\tcard\n1.2E+11\t♠A",
    "AS=1\n# x\nJoker=2",
]
CONFIGS = [
    '[reader]\nprotocol="text"\ncodes={a="AS"}',
    '[reader]\nframing="7E1"\nignore=["a*"]\nbaud=300',
    '[wagers.a]\npays=[{margin=[1],odds="3/2"}]',
    "[rules]\ndecks=6\nburn=1\n[lamps]\ntie=14",
    '[payouts]\ntie=9\n[coup]\nclose="timer"',
    '[table]\nid="B1"\n[remedies]\noverdraw="hold"',
]
RULING = {"command": "rule", "shoe": 1, "coup": 2, "by": "a", "reason": "b", "card": "7H", "place": "B1"}
TARGETS = {  # each with its longest input, and its seeds
    "angel-eye": (fuzz_angel_eye, 32, [FRAMES, frame(1, "M", *b"120003") + b"\x06\x1521", b"F\0\1\x39\6\x10\0"]),
    "bee-tek": (
        fuzz_bee_tek,
        48,
        [b" [Game]<Card:10S> <W0x01>", b"[Manual Burn Cards]<Game>\r\n", b"[Game]<Game>[Game]<Alarm:E3>", b"***>"],
    ),
    "text": (fuzz_text, 40, [b"9S P1:10h ?\r\nEND\n", b"\0\x0204A1B2C3\x03ok\x03", b"BURN\nAS # x\n", b"9S\x8d!!"]),
    "log": (fuzz_log, 48, LOGS),
    "codes": (fuzz_codes, 32, CODES),
    "config": (fuzz_config, 48, CONFIGS),
    "sheet": (fuzz_sheet, 48, SHEETS),
    "recording": (fuzz_recording, 48, [*LOGS, FRAMES, FRAMES[:14].hex(" "), "[Game]<Card:4S>", "9S 2H END"]),
    "game": (fuzz_game, 96, [b"9S 2H KD 3C END\n", bytes([0, 1, 57, 0, 17, 66, 0, 2, 29, 0, 18, 35, 6, 16, 0])]),
    "control": (
        fuzz_control,
        256,
        [json.dumps(RULING | {"action": action}) for action in ("accept", "void", "enter", "correct", "burn")],
    ),
}  # fmt: skip


def fuzz(name, inputs, seconds):
    target, longest, seeds = TARGETS[name]
    corpus = Path(tempfile.mkdtemp(prefix=f"shoectl-fuzz-{name}-"))
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
    tried = count(1)

    def one(data):
        number = next(tried)
        try:
            target(data)
        except Exception:
            print(f"{name}: input {number:,} failed: {data!r}", flush=True)
            raise
        if number == inputs or (number % 100 == 0 and time.process_time() > seconds):
            print(f"{name}: {number:,} inputs in {time.process_time():.0f} s, and no failure.", flush=True)
            os._exit(0)

    options = [f"-max_len={longest}", "-seed=1", "-verbosity=0", "-reload=0"]
    atheris.Setup([sys.argv[0], str(corpus), *options], one)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--inputs", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="for each target")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {unknown.pop()}")
    failed = []
    for name in options.targets or TARGETS:  # atheris never returns, so each has a process
        process = multiprocessing.get_context("fork").Process(
            target=fuzz, args=(name, options.inputs, options.seconds)
        )
        process.start()
        process.join()
        failed += [name] if process.exitcode else []
    sys.exit(f"Failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
