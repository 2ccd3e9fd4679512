"""A worker's end of its socket. Its crashes, its log and what it prints all go to the game's process."""

import io
import logging
import socket
import threading
import traceback
from typing import Any

from msgspec import Struct

from pineal.hosts.process import wire
from pineal.hosts.process.parcels import Parcels
from pineal.protocol.faults import Faults, describe_crash, lines_of


class Uplink:
    def __init__(self, line: socket.socket, parcels: Parcels) -> None:
        self._line, self.parcels = line, parcels
        self._lock = threading.RLock()

    def send(self, message: Struct) -> None:
        data = self.parcels.dumps(message)
        with self._lock:
            self._line.sendall(wire.HEADER.pack(len(data)) + data)

    def receive(self) -> Any:
        """Raises EOFError when the game has gone."""
        return self.parcels.loads(self._read(*wire.HEADER.unpack(self._read(wire.HEADER.size))))

    def _read(self, size: int) -> bytearray:
        rest = memoryview(data := bytearray(size))
        while rest:
            if not (count := self._line.recv_into(rest)):
                raise EOFError
            rest = rest[count:]
        return data


class ForwardedFaults(Faults):
    def __init__(self, uplink: Uplink, *, strict: bool) -> None:
        super().__init__(strict)
        self._uplink = uplink

    def crashed(
        self, where: str, error: Exception, *, who: object = None, again: bool = False, lines: object = None
    ) -> None:
        if self._is_new((where, type(error), lines := lines_of(error))) or self._strict or again:
            try:
                parcel = self._uplink.parcels.dumps(error)
            except Exception:
                parcel = None
            text = "".join(traceback.format_exception(error))
            self._uplink.send(wire.Crash(where, who, parcel, describe_crash(error), text, lines))

    def warn(self, key: object, text: str) -> None:
        if self._is_new(key):
            self._uplink.send(wire.Warned(repr(key), text))


class ForwardedLog(logging.Handler):
    def __init__(self, uplink: Uplink) -> None:
        super().__init__()
        self._uplink = uplink

    def emit(self, record: logging.LogRecord) -> None:
        fields = {name: value for name, value in vars(record).items() if isinstance(value, str | int | float | None)}
        self._uplink.send(wire.Logged(fields | {"msg": self.format(record), "exc_text": None, "stack_info": None}))


class ForwardedStream(io.TextIOBase):
    """A line goes whole, so that two workers' do not mingle."""

    encoding = "utf-8"

    def __init__(self, uplink: Uplink, name: str) -> None:
        self._uplink, self._name, self._pending = uplink, name, ""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self._name == "stdout" else 2

    def write(self, text: str) -> int:
        self._pending += text
        if "\n" in text or len(self._pending) > io.DEFAULT_BUFFER_SIZE:
            self.flush()
        return len(text)

    def flush(self) -> None:
        text, self._pending = self._pending, ""
        if text:
            self._uplink.send(wire.Printed(self._name, text))
