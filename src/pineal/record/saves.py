"""The envelope of a save: a signature, the format's version, a checksum, and compressed MessagePack.

The envelope is the same in every format, so that any Pineal can tell a newer save from a damaged one.
"""

import contextlib
import hashlib
import os
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from pineal.contract.errors import ContractError, SaveError
from pineal.contract.values import a_or_an
from pineal.protocol.faults import describe_crash

FORMAT = 1
Location = str | os.PathLike[str]
Source = Location | bytes | bytearray | memoryview

SIGNATURE = b"\x89Pineal save\r\n\x1a\n"  # As in PNG, its odd bytes show up a transfer that took it for text.
_HEADER = struct.Struct(f">{len(SIGNATURE)}sIQ16s")  # Then the format, the body's length, and the checksum.


def _checksum(version: int, body: bytes) -> bytes:
    return hashlib.blake2b(version.to_bytes(4) + body, digest_size=16).digest()


def seal(tree: dict[str, Any]) -> bytes:
    body = zlib.compress(msgspec.msgpack.encode(tree), 1)
    return _HEADER.pack(SIGNATURE, FORMAT, len(body), _checksum(FORMAT, body)) + body


def unseal(data: bytes) -> dict[str, Any]:
    if not data:
        raise SaveError("it is empty")
    if not SIGNATURE.startswith(data[: len(SIGNATURE)]):
        mangled = b"Pineal save" in data[: 2 * len(SIGNATURE)]
        raise SaveError("it is damaged, as if it had been copied as text" if mangled else "it is not a Pineal save")
    if len(data) < _HEADER.size:
        raise SaveError(f"it is damaged: it is cut short after {len(data)} bytes")
    (_, version, length, checksum), body = _HEADER.unpack_from(data), data[_HEADER.size :]
    if len(body) < length:
        raise SaveError(f"it is damaged: it is cut short after {len(data)} of {_HEADER.size + length} bytes")
    if len(body) > length or checksum != _checksum(version, body):
        raise SaveError("it is damaged: its checksum does not match")
    if version > FORMAT:
        raise SaveError(f"a newer Pineal wrote it in format {version}, and this one reads up to format {FORMAT}")
    try:
        return msgspec.msgpack.decode(zlib.decompress(body), type=dict[str, Any])
    except (zlib.error, msgspec.DecodeError, RecursionError) as error:
        raise SaveError(f"it is damaged: {error}") from None


@contextlib.contextmanager
def as_damage() -> Iterator[None]:
    """A save whose checksum holds may still be nonsense, if Pineal did not write it."""
    try:
        yield
    except (SaveError, ContractError):
        raise
    except Exception as error:
        raise SaveError(f"it is damaged: its contents make no sense ({describe_crash(error)})") from error


def unloadable(source: Source, cause: SaveError) -> SaveError:
    name = "the save" if isinstance(source, bytes | bytearray | memoryview) else os.fspath(source)
    return SaveError(f"{name} cannot be loaded: {cause}")


def read(source: Source) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"a save is loaded from a path or from bytes, not from {a_or_an(type(source).__name__)}")
    return Path(source).read_bytes()
