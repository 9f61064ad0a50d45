"""What was heard, as findings and as TOML to paste."""

import json
from collections.abc import Iterator
from pathlib import Path

from controller.settings.config import NO_RESULT_OF_THEIR_OWN, Config
from controller.settings.reader import Reader
from controller.technician.doctor.deduce import Deduced
from controller.technician.doctor.listening import Hearing, has_speed
from controller.technician.finding import Finding, fail, ok, warn
from drivers.readers.codec import codec_for
from drivers.readers.line import PARITIES

CODES_FILE = "cards.csv"
CLOSE = '# Change this key in the config.\n[coup]\nclose = "call"\n'
SECTION = "Put this in place of the config's [reader] section. Keep any [reader.codes]."


def advice(config: Config, folder: Path, reader: Reader, heard: Hearing) -> Iterator[Finding]:
    """`reader` is the config's, on the port that was heard. `folder` holds the config."""
    found = heard.found
    if not found or not found.has_card:
        yield fail("reader", _why_not_found(reader, heard))
        return
    wanted = _wanted(reader, folder, found, heard.baud)
    words = f"Heard {wanted.protocol}"
    if has_speed(reader):
        words += f" at {heard.baud} baud"
    if wanted.framing in PARITIES:
        words += f", {PARITIES[wanted.framing]} parity ({wanted.framing})"
    elif has_speed(reader):
        words += ", no parity"
    words += f", {found.line_end}." if found.line_end else "."
    if wanted.double_scan_seconds > reader.double_scan_seconds:
        words += " It repeats each tag."
    changes = {key: value for key, value in wanted if key != "codes" and value != getattr(config.reader, key)}
    if wanted.baud is None and config.reader.baud in (None, heard.baud):
        changes.pop("baud", None)
    if changes:
        fix = "Use the section below."
        if len(changes) < 3 and None not in changes.values():  # TOML has no way to set a key to nothing
            keys = (f"reader.{key} = {_toml(value, folder)}" for key, value in changes.items())
            fix = f"Set {' and '.join(keys)}."
        yield Finding("FAIL", "reader", f"{words} {fix}", f"# {SECTION}\n{_section(wanted, folder)}")
    else:
        yield ok("reader", words)
    if not found.sure:
        yield warn("reader", "That is from too few cards to be sure. Run this again, and draw five.")
    if found.unknown:
        then = "Once the section is in the config, run" if changes else "Run"
        yield fail("codes", f"{found.unknown[:40]!a} is not a known card. {then} `sudo shoectl learn`.")
    if wanted.burn_mode_deals and not reader.burn_mode_deals:
        yield warn(
            "mode",
            "Every card came in burn mode, where it is a burn and is not played. The section plays them. "
            "If the shoe has a game mode that you use, switch to that and run this again instead.",
        )
    yield from _house(config, wanted, found)


def _why_not_found(reader: Reader, heard: Hearing) -> str:
    if not heard.size and reader.is_keyboard:
        return "Nothing was heard. Check that a card was scanned, and that this keyboard is the scanner."
    if not heard.size:
        return (
            "Nothing was heard. Check that it is switched on and that a card was drawn; "
            "then try a null-modem cable, which swaps pins 2 and 3."
        )
    came = f"{heard.size} bytes came, but no message"
    if heard.found:
        return f"{came} that is a card. Check that it reads these cards, and draw more of them."
    if reader.is_keyboard:
        return f"{came}. Set the scanner to a US keyboard, and to send only the code and Enter."
    if not has_speed(reader):
        return f"{came}. Set the device server to the reader's baud rate, with 8 data bits and no parity."
    return (
        f"{came} at {', '.join(map(str, heard.tried))} baud. Draw more cards, with more --seconds. "
        "If every speed fails, check the ground wire, and that the adapter is RS-232, not TTL."
    )


def _wanted(reader: Reader, folder: Path, found: Deduced, baud: int) -> Reader:
    """Keys that only suited another protocol are dropped."""
    same = found.keys["protocol"] == reader.protocol or found.keys["protocol"] == "text"
    kept = reader if same else Reader.model_validate({}).model_copy(update={"port": reader.port})
    wanted = kept.model_copy(update=found.keys)
    more: dict[str, object] = {"lock_on_hold": wanted.lock_on_hold and wanted.protocol == reader.protocol}
    if has_speed(reader):
        more["baud"] = baud if baud != codec_for(wanted).baud or baud == reader.baud else None
    if found.unknown:
        more["codes_file"] = reader.codes_file or folder / CODES_FILE
    return wanted.model_copy(update=more)


def _house(config: Config, reader: Reader, found: Deduced) -> Iterator[Finding]:
    """What the table must do for itself, with such a reader."""
    if config.coup.close == "reader" and reader.protocol == "bee-tek":
        yield Finding("FAIL", "close", "This shoe never closes a coup, so the dealer must call it.", CLOSE)
    elif config.coup.close == "reader" and not found.closes:
        yield Finding("warn", "close", "No END was heard. Unless it sends one, the dealer must call.", CLOSE)
    elif config.coup.close is None and reader.protocol in NO_RESULT_OF_THEIR_OWN:
        yield ok(
            "close", "The dealer closes each coup by calling it: fit the Player, Banker and Tie buttons."
        )
    if (found.unknown or reader.burn_mode_deals) and not found.marks_burns and config.rules.burn_marked:
        yield warn(
            "burn",
            "It cannot say that a card is burned. If burned cards pass through it, add "
            "burn_marked = false under [rules].",
        )


def _section(reader: Reader, folder: Path) -> str:
    usual = Reader.model_validate({})
    keys = [key for key, value in reader if key in ("protocol", "port") or value != getattr(usual, key)]
    lines = (f"{key} = {_toml(getattr(reader, key), folder)}\n" for key in keys if key != "codes")
    return "[reader]\n" + "".join(lines)


def _toml(value: object, folder: Path) -> str:
    """JSON writes these as TOML does."""
    if isinstance(value, Path):
        value = str(value.relative_to(folder) if value.is_relative_to(folder) else value)
    return json.dumps(value, ensure_ascii=False)
