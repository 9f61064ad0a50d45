"""Coverage-guided fuzzing: `python -m tests.benchmarks.fuzz TARGET [SECONDS]`, after `pip install atheris`.

Each target runs on into the game and the journal's encoding, since a crash there would stop a table too.
"""

import io
import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["controller", "drivers"]):
    from controller.daemon.commands import Look, parse
    from controller.daemon.status import Snapshot, StatusBoard
    from controller.game.play.turn import Refused
    from controller.journal.encoding import decode_events, decode_input, encode_events, encode_input
    from controller.problem import Problem
    from controller.settings.reader import Reader
    from drivers.readers.angel_eye import AngelEye
    from drivers.readers.recording import Recording
    from drivers.readers.recording.saved import Saved
    from drivers.readers.text import Text
    from drivers.simulated.dealer import Dealer
    from tests.rigs.game import Felt, frame

READER = Reader(codes={"01": "AS", "ok": "END"}, prefix="\x02", suffix="\x03")


def holds_up(felt):
    """It can be stored and shown, and every result is the one that its cards give."""
    assert decode_events(encode_events(felt.events).encode().decode()) == felt.events
    assert [decode_input(encode_input(each)) for each in felt.inputs] == felt.inputs
    json.loads(StatusBoard("", ()).render(Snapshot(felt.state)))
    for coup in felt.records("coup"):
        p, b = (
            sum("_A23456789".find(c[0]) if c[0] not in "TJQK" else 0 for c in coup[h]) % 10
            for h in ("player", "banker")
        )
        assert coup["winner"] == ("player" if p > b else "banker" if b > p else "tie")


def through(make_codec, data):
    whole, codec, size = make_codec().feed(data), make_codec(), len(data) % 7 + 1
    assert whole == [each for at in range(0, len(data), size) for each in codec.feed(data[at : at + size])]
    return [reading for reading, _ in whole]


def angel_eye(data):
    """As bytes, and again with each three bytes made into a frame, or the checksum would keep the fuzzer out."""
    framed, seq = b"", 0
    for kind, a, b in zip(data[::3], data[1::3], data[2::3], strict=False):
        seq, letter = (seq + (kind > 239)) % 9 + 1, "DDDIIIGPSEediRLD"[kind % 16]
        framed += frame(
            seq, letter, *[a | 128, b | 128][: 0 if letter in "PS" else 1 if letter in "GEe" else 2]
        )
    for stream in (data, framed):
        holds_up(Felt(protocol="angel-eye").put(*through(AngelEye, stream)))


def text(data):
    holds_up(Felt().put(*through(lambda: Text(READER), data)))


def replay(data):
    with suppress(Problem):
        recording = Recording(Saved("file", io.BytesIO(data)), READER, None, None)
        recording.survey()
        holds_up(Felt(protocol="angel-eye" if recording.numbered else "text").put(*recording.readings()))


def control(data):
    felt = Felt().deal("9S 2H KD 3C END 2S ? 3D 4C END P:2S P:3H")
    for line in data.split(b"\n"):
        with suppress(Refused):
            if not isinstance(command := parse(line), Look):
                felt.put(command.as_input())
    holds_up(felt)


def seeds():
    for protocol in ("angel-eye", "text"):
        dealer = Dealer(protocol, 1, rate=0.7)
        for _ in range(12):
            yield (data := dealer.deal().data)
            yield data.hex(" ").encode()
    yield bytes([0, 1, 0, 0, 17, 0, 0, 2, 0, 0, 18, 0, 3, 1, 57, 3, 17, 66, 3, 2, 29, 3, 18, 35, 6, 16, 0])
    named = {"command": "rule", "shoe": 1, "by": "a", "reason": "b", "card": "7H", "place": "B1"}
    hands = {"player": ["9S", "KD"], "banker": ["2H", "3C"]}
    for action in ("accept", "void", "enter", "correct", "key-in", "burn", "free-hand", "new-shoe", "clear"):
        yield "\n".join(
            json.dumps(named | hands | {"action": action, "coup": n}) for n in (3, 2, 1, 4)
        ).encode()
    yield b'{"command":"stake","coup":4,"bets":[{"box":1,"wager":"tie","stake":100}]}\n{"command":"duty","pack":"x"}'


if __name__ == "__main__":
    target = {"angel-eye": angel_eye, "text": text, "replay": replay, "control": control}[sys.argv[1]]
    seconds = sys.argv[2] if len(sys.argv) > 2 else 600
    corpus = Path(tempfile.mkdtemp(prefix="shoectl-fuzz-"))
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)
    options = [
        f"-max_total_time={seconds}",
        "-max_len=1024",
        f"-artifact_prefix={corpus}/",
        "-print_final_stats=1",
    ]
    atheris.Setup([sys.argv[0], str(corpus), *options], target)
    atheris.Fuzz()
