"""The old names of `ports` and `transport`, until their last users have moved."""

import socket
from typing import Any

import serial

from drivers.readers.ports import PORT_ERRORS, _Device, why_not
from drivers.readers.transport import Transport, reader_for

__all__ = ["PORT_ERRORS", "SerialReader", "open_port", "why_not"]


def open_port(port: str, baud: int, timeout: float | None = None) -> serial.SerialBase:
    """8N1, locked against every program that honours the lock."""
    opener = serial.serial_for_url if "://" in port else _Device
    opened = opener(port, baudrate=baud, exclusive=True, timeout=timeout)
    if connection := getattr(opened, "_socket", None):  # else a dead device server looks like a quiet table
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in ((socket.TCP_KEEPIDLE, 3), (socket.TCP_KEEPINTVL, 1), (socket.TCP_KEEPCNT, 3)):
            connection.setsockopt(socket.IPPROTO_TCP, option, value)
    return opened


def SerialReader(reader: Any, codec: Any, put: Any) -> Transport:
    return reader_for(reader, put)
