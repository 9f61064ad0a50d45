"""The card reader."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from controller.problem import Problem
from controller.settings.codes import entries, meaning_of, read_codes
from controller.settings.section import AnyCase, ConfigPath, Section, beside_config

URL_SCHEMES = ("socket", "rfc2217", "hwgrep", "spy", "loop", "alt", "cp2110")


def names_keyboard(port: str) -> bool:
    names = (port, os.path.realpath(port)) if port.startswith("/") else ()
    return any(name.startswith("/dev/input/") or name.endswith("-event-kbd") for name in names)


def _framing(value: object) -> object:
    return value.upper().replace("-", "").replace(" ", "") if isinstance(value, str) else value


class Reader(Section):
    """A key that is marked with a protocol, such as `text`, is only for that [reader](protocols.md)."""

    protocol: Annotated[str, AnyCase] = Field(
        "angel-eye", description='`"angel-eye"`, `"bee-tek"`, `"text"`, a plug-in, or `"hand"` for no reader.'
    )
    port: str = Field(
        "/dev/ttyUSB0", description="A serial device, [keyboard scanner or URL](install.md#find-the-reader)."
    )
    baud: int | None = Field(
        None,
        ge=50,
        le=4_000_000,
        description="By default 4800 for `angel-eye`, and 9600 for any other reader.",
    )
    framing: Annotated[Literal["8N1", "7E1", "7O1"], BeforeValidator(_framing)] = Field(
        "8N1", description="`text`, `bee-tek`: the data bits, parity and stop bits."
    )
    codes_file: ConfigPath | None = Field(
        None,
        description="`text`: a [CSV file](protocols.md#the-codes-file) that gives the card for each code.",
    )
    codes: dict[str, str] = Field({}, description='`text`: more codes, such as `{ 101 = "AS", NR = "?" }`.')
    prefix: str = Field("", max_length=16, description='`text`: what comes before a code, as in `"\\u0002"`.')
    suffix: str = Field("", max_length=16, description='`text`: what comes after a code, as in `"\\u0003"`.')
    double_scan_seconds: float = Field(
        0.0,
        ge=0,
        le=5,
        description="`text`: [equal scans](protocols.md#repeated-scans) so close are one card.",
    )
    idle_seconds: float = Field(
        0.0, ge=0, le=2, description="`text`: if the reader sends no line end, this silence ends a message."
    )
    ignore: tuple[str, ...] = Field((), description='`text`: lines to ignore, such as `["Tag kind:*"]`.')
    unique: bool = Field(
        False, description="`text`: set `true` if no two cards in a shoe have the same code."
    )
    burn_mode_deals: bool = Field(False, description="`bee-tek`: set `true` if the shoe deals in burn mode.")
    lock_on_hold: bool = Field(
        False, description="`angel-eye`: [lock the shoe](protocols.md#locking-the-shoe) while a coup is held."
    )

    @property
    def by_hand(self) -> bool:
        return self.protocol == "hand"

    @property
    def is_keyboard(self) -> bool:
        return names_keyboard(self.port)

    def require_codes_file(self) -> None:
        """A config loads without it, so that `learn` can make it. A table cannot play without it."""
        if self.codes_file is None or self.by_hand:
            return
        try:
            wrong = "" if any(entries(self.codes_file)) else "holds no code"
        except OSError as error:
            wrong = f"cannot be read: {error.strerror}"
        if wrong:
            raise Problem(f"reader.codes_file {self.codes_file} {wrong}. Make it with `shoectl learn`.")

    @model_validator(mode="after")
    def _suits_the_protocol(self) -> Self:
        if self.protocol == "angel-eye" and self.framing != "8N1":
            raise ValueError("has framing with parity, but an Angel Eye sends 8 bits. Remove that line")
        if self.protocol in ("text", "bee-tek") and self.lock_on_hold:
            raise ValueError("has lock_on_hold, but this reader cannot be locked. Remove that line")
        return self

    @field_validator("port")
    @classmethod
    def _port(cls, port: str, info: ValidationInfo) -> str:
        if info.data.get("protocol") == "hand":
            return ""
        scheme, is_url, _ = port.partition("://")
        if not port:
            raise ValueError("is empty. Name the reader's device, such as /dev/ttyUSB0")
        if not port.isprintable():
            raise ValueError("holds a control character. Type the port again")
        if is_url and scheme.lower() not in URL_SCHEMES:
            raise ValueError(f"has a URL scheme that pyserial lacks, {scheme!r}. Use socket:// or rfc2217://")
        return port if is_url else str(beside_config(port, info))

    @field_validator("codes")
    @classmethod
    def _codes(cls, codes: dict[str, str], info: ValidationInfo) -> dict[str, str]:
        table: dict[str, str] = {}
        for code, meant in codes.items():
            if not (meaning := meaning_of(meant)):
                raise ValueError(f"maps {code!r} to {meant!r}. Give a card, or END, SHOE, CUT or ?")
            if not code.strip() or table.setdefault(code.strip().upper(), meaning) != meaning:
                raise ValueError(f"has {code!r}, which is empty or is given twice. Remove it")
        for code, filed in _codes_in(info.data.get("codes_file")).items():
            if table.setdefault(code, filed) != filed:
                raise ValueError(f"has {code!r} as {table[code]}, but codes_file has {filed}. Remove one")
        return table


def _codes_in(path: Path | None) -> dict[str, str]:
    try:
        return read_codes(path) if path else {}
    except OSError:  # for `require_codes_file` to report
        return {}
    except Problem as problem:
        raise Problem(f"reader.codes_file {problem}") from None
