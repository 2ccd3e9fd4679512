"""A recording's tables. No query stays open, since that would lock out a writer who is still at work."""

import contextlib
import functools
import os
import shutil
import sqlite3
import struct
import tempfile
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any

from pineal.contract.errors import ContractError, RecordingError
from pineal.contract.values import a_or_an
from pineal.protocol.codec import Unpacker
from pineal.protocol.faults import describe_crash
from pineal.record import saves
from pineal.record.format import APPLICATION, FORMAT, Frame, Keyframe, expand

SIGNATURE = b"SQLite format 3\0"
_HEADER = struct.Struct(">60xI4xI28x")  # SQLite's, with the user's version and the application's id.


def _address(path: Path) -> str:
    """SQLite refuses an address that names a host, as that of a file on a Windows share does."""
    address = path.as_uri()
    return address if address.startswith("file:///") else address.replace("file://", "file:////", 1)


class Detached(Unpacker):
    """It needs none of the game's code: each member of an enum is stood in for by one with its name and value."""

    def __init__(self) -> None:
        super().__init__()
        self._members: dict[tuple[str, Any], Enum] = {}

    def _member(self, module: str, name: str, member: Any, *more: Any) -> Enum:
        if (name, member) not in self._members:
            make: Any = Enum
            stand_in = make(name, {"member": self(more[1])}).member
            stand_in._name_ = self(more[0])
            self._members[name, member] = stand_in
        return self._members[name, member]


class File:
    def __init__(self, path: saves.Location) -> None:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"a recording is opened by its path, not by {a_or_an(type(path).__name__)}")
        self.name, self.path, self.unpack = os.fspath(path), Path(path).absolute(), Detached()
        self._closing = contextlib.ExitStack()
        self.part = functools.lru_cache(32)(self._part)
        self._chunk = functools.lru_cache(4)(self._read_chunk)
        self._check_header()
        try:
            with self.reading():
                self._connect()
                self.outline: dict[str, Any] = self.about("outline")
                if not self.outline:
                    raise ValueError("it has no contract")
        except BaseException:
            self.close()
            raise

    def error(self, cause: str) -> RecordingError:
        return RecordingError(f"{self.name} cannot be read: {cause}")

    @property
    def _journal(self) -> Path:
        return Path(f"{self.path.resolve()}-journal")

    def _check_header(self) -> None:
        try:
            if not self.path.is_file():
                raise self.error("it is not a file" if self.path.exists() else "there is no such file")
            with self.path.open("rb") as file:
                header = file.read(_HEADER.size)
        except OSError as error:
            raise self.error(error.strerror or str(error)) from None
        if not header.startswith(SIGNATURE):
            save = header.startswith(saves.SIGNATURE)
            other = "it is a save, not a recording" if save else "it is not a Pineal recording"
            raise self.error(other if header else "it is empty")
        if len(header) < _HEADER.size:
            raise self.error(f"it is damaged: it is cut short after {len(header)} bytes")
        version, application = _HEADER.unpack(header)
        if application != APPLICATION:
            raise self.error("it is an SQLite database, but not a Pineal recording")
        if version > FORMAT:
            raise self.error(f"a newer Pineal wrote it in format {version}, and this one reads up to format {FORMAT}")

    def _connect(self) -> None:
        try:
            self._open(f"{_address(self.path)}?mode=ro")
        except sqlite3.OperationalError:
            if not self._journal.exists():
                raise
            # Its writer died in a commit. Undoing that is a change, so it is done to a copy.
            copy = Path(self._closing.enter_context(tempfile.TemporaryDirectory(prefix="pineal-"))) / "copy"
            shutil.copyfile(self._journal, f"{copy}-journal")
            shutil.copyfile(self.path, copy)
            self._open(_address(copy))

    def _open(self, address: str) -> None:
        self._tables = sqlite3.connect(address, timeout=10.0, uri=True, check_same_thread=False)
        self._closing.callback(self._tables.close)
        self._tables.execute("PRAGMA trusted_schema = OFF")
        listed = self._tables.execute(
            "SELECT type FROM sqlite_master WHERE name IN ('about', 'parts', 'chunks', 'keyframes', 'agents', 'lines')"
        ).fetchall()
        if listed != [("table",)] * 6:
            raise ValueError("it lacks some of its tables")

    def close(self) -> None:
        self._closing.close()

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever goes wrong inside is put down to the file, unless it is a mistake in the question."""
        try:
            yield
        except (RecordingError, ContractError):
            raise
        except Exception as error:
            if isinstance(error, sqlite3.ProgrammingError) and "closed" in str(error):
                raise self.error("it has been closed") from None
            if isinstance(error, OSError) or getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                raise self.error(str(error)) from None
            cause = str(error) if isinstance(error, sqlite3.Error | ValueError) else describe_crash(error)
            raise self.error(f"it is damaged ({cause[:200]})") from error

    def rows(self, query: str, *arguments: Any) -> list[Any]:
        with self.reading():
            return self._tables.execute(query, arguments).fetchall()

    def one(self, query: str, *arguments: Any) -> Any:
        """The first column of the first row, if there is one."""
        return next((row[0] for row in self.rows(query, *arguments)), None)

    def about(self, name: str, unpack: Unpacker | None = None) -> Any:
        with self.reading():
            blob = self.one("SELECT data FROM about WHERE name = ?", name)
            return blob and (unpack or self.unpack)(expand(blob))

    def _part(self, name: str) -> Any:
        with self.reading():
            return self.unpack(expand(self.one("SELECT data FROM parts WHERE hash = ?", name)))

    # Frames.

    def span(self) -> tuple[int, int]:
        """The first and the last frame. The last is the lower while there are none."""
        (first, last), *_ = self.rows(
            "SELECT (SELECT min(frame) FROM keyframes), (SELECT last FROM chunks ORDER BY first DESC LIMIT 1)"
        )
        return (0, -1) if last is None else (first or 0, last)

    def last(self) -> int:
        """The last frame, for a question that needs one."""
        if (frame := self.span()[1]) < 0:
            raise RecordingError(f"{self.name} holds no step: its game stopped, or has yet to begin")
        return frame

    def seconds(self) -> float:
        """The game time at which it ends."""
        return float(self.one("SELECT ended FROM chunks ORDER BY first DESC LIMIT 1") or 0.0)

    def _ends(self, era: int) -> float:
        query = "SELECT ended FROM chunks WHERE era = ? ORDER BY began DESC, first DESC LIMIT 1"
        return float(self.one(query, era) or 0.0)

    def _eras(self) -> range:
        """The latest first."""
        with self.reading():
            return range(min(self.one("SELECT max(era) FROM chunks") or 0, self.span()[1]), -1, -1)

    def latest(self) -> float:
        """The furthest that game time has come, which is later than the end if a load has set it back."""
        return max(map(self._ends, self._eras()), default=0.0)

    def _read_chunk(self, first: int) -> list[Frame]:
        frames: list[Frame] = expand(self.one("SELECT data FROM chunks WHERE first = ?", first), list[Frame])
        if [frame.number for frame in frames] != list(range(first, first + max(len(frames), 1))):
            raise ValueError("its frames are out of order")
        return frames

    def frames(self, first: int, last: int) -> Iterator[Frame]:
        while first <= last:
            with self.reading():
                start = self.one("SELECT max(first) FROM chunks WHERE first <= ?", first)
                found = [] if start is None else self._chunk(start)[first - start : last + 1 - start]
                if not found:
                    raise ValueError(f"frame {first} is missing")
            yield from found
            first += len(found)

    def keyframe_before(self, frame: int) -> int:
        """The latest that is not after it."""
        return int(self.one("SELECT max(frame) FROM keyframes WHERE frame <= ?", frame))

    def keyframe(self, frame: int) -> Keyframe:
        keyframe: Keyframe = expand(self.one("SELECT data FROM keyframes WHERE frame = ?", frame), Keyframe)
        return keyframe

    def frame_at(self, time: float) -> int:
        """The latest that is not after a time. If loads have brought that round more than once, it is the last pass."""
        query = "SELECT first, last FROM chunks WHERE era = ? AND began <= ? ORDER BY began DESC, first DESC LIMIT 1"
        fallback = None
        for era in self._eras():
            for first, last in self.rows(query, era, time):
                found = max((frame.number for frame in self.frames(first, last) if frame.time <= time), default=first)
                if time - 1e-6 <= self._ends(era):
                    return max(found, self.span()[0])
                fallback = found if fallback is None else fallback
        return max(fallback or 0, self.span()[0])
