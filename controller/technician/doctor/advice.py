"""What was heard, as findings and as TOML to paste."""

from collections.abc import Iterator
from pathlib import Path

from controller.settings.config import NO_RESULT_OF_THEIR_OWN, Config
from controller.settings.editing import as_lines
from controller.settings.reader import Reader
from controller.technician.doctor.deduce import changed
from controller.technician.doctor.listening import Hearing
from controller.technician.finding import Finding, fail, ok, warn
from drivers.readers.codec import codec_for
from drivers.readers.line import PARITIES

CODES_FILE = "cards.csv"
LEARN = "Paste any section below into the config, then run `sudo shoectl learn`."
CLOSE = '# Change this key in the config.\n[coup]\nclose = "call"\n'
SECTION = "# Put this in place of the config's [reader] section. Keep any [reader.codes].\n[reader]\n"


def advice(config: Config, folder: Path, port: str, heard: Hearing) -> Iterator[Finding]:
    """`port` is the name that the config should give the port that was heard. `folder` holds the config."""
    found, before = heard.found, config.reader
    if not (found and found.reader):
        yield fail("reader", _why_not_found(changed(before, port=port), heard))
        return
    wanted = changed(found.reader, port=port)
    words = f"Heard {wanted.protocol}"
    if heard.baud:
        words += f" at {heard.baud} baud"
        needless = heard.baud == codec_for(wanted).baud and heard.baud != before.baud
        wanted = changed(wanted, baud=None if needless else heard.baud)
    words += f", {PARITIES.get(wanted.framing, 'no')} parity"
    words += f", {found.line_end}." if found.line_end else "."
    if found.unknown:
        wanted = changed(wanted, codes_file=wanted.codes_file or folder / CODES_FILE)
    if (section := _section(wanted, folder)) == _section(before, folder):
        yield ok("reader", words)
    else:
        yield fail("reader", f"{words} Paste the section below into the config.", section)
    if not found.sure:
        yield warn("reader", "Too few cards came to be sure of that. Run this again, and draw five.")
    if found.unknown:
        yield fail("codes", f"{found.unknown[:40]!a} is not a known card. {LEARN}")
    if wanted.burn_mode_deals and not before.burn_mode_deals:
        fix = "If the shoe has a game mode, switch to that and run this again instead."
        yield warn("mode", f"Every card came in burn mode. The section below plays such cards. {fix}")
    sends_bare_codes = found.unknown and not found.unknown.upper().startswith("BURN:")
    if (sends_bare_codes or wanted.burn_mode_deals) and config.rules.burn_marked:
        fix = "If burned cards pass through it, add burn_marked = false under [rules]."
        yield warn("burn", f"This reader cannot say that a card is burned. {fix}")
    if config.coup.close == "reader" and wanted.protocol == "bee-tek":
        yield fail("close", "This shoe never closes a coup, so the dealer must call the winner.", CLOSE)
    elif config.coup.close == "reader" and wanted.protocol == "text":
        yield ok("close", 'The reader must send END after each coup. If it cannot, set coup.close = "call".')
    elif config.coup.close is None and wanted.protocol in NO_RESULT_OF_THEIR_OWN:
        yield ok("close", "The dealer calls each winner. Fit the Player, Banker and Tie buttons.")


def _why_not_found(reader: Reader, heard: Hearing) -> str:
    if not heard.size and reader.is_keyboard:
        return "Nothing was heard. Check that a card was scanned, and that this keyboard is the scanner."
    if not heard.size:
        return (
            "Nothing was heard. Check that the reader is switched on and that a card was drawn. "
            "Then try a null-modem cable, which swaps pins 2 and 3."
        )
    came = f"{heard.size} bytes came, but no card."
    if heard.found:
        return f"{came} Check that the reader can read these cards, and draw more of them."
    if reader.is_keyboard:
        return f"{came} Set the scanner to a US keyboard, and to send only the code and Enter."
    if not heard.baud:
        return f"{came} Set the device server to the reader's baud rate, with 8 data bits and no parity."
    return (
        f"{came} Each card tests one of 8 speeds, so draw more cards, with more --seconds. "
        "If every speed fails, check the ground wire, and that the adapter is RS-232, not TTL."
    )


def _section(reader: Reader, folder: Path) -> str:
    keys = reader.model_dump(mode="json", exclude_defaults=True, exclude={"codes"}, warnings=False)
    if reader.codes_file and reader.codes_file.is_relative_to(folder):
        keys["codes_file"] = str(reader.codes_file.relative_to(folder))
    return SECTION + as_lines({"protocol": reader.protocol, "port": reader.port} | keys)
