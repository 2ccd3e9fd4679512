"""Puts frames into the file. Each commit is whole, so the file opens whenever its writer is stopped."""

import contextlib
import os
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw

from pineal.contract.errors import RecordingError
from pineal.protocol.codec import pack
from pineal.record.format import APPLICATION, FORMAT, SCHEMA, Frame, Tree, raw, squeeze
from pineal.record.state import State
from pineal.record.writing import packing
from pineal.record.writing.tap import Shot

# A keyframe is due when the frames since the last weigh as much as it did. Seeking then costs two keyframes at the
# most, however long the recording is, and keyframes take no more room than frames.
_LIGHTEST = 64_000  # Bytes.
_FRAME_WEIGHT = 300  # For the time that even an empty frame takes to read.
_PATIENCE = 30.0  # Seconds for which a reader may hold up a commit.


def create(path: Path, about: Mapping[str, Tree]) -> None:
    """An empty file is taken over. Any other is left as it is."""
    try:
        with contextlib.suppress(FileExistsError):
            path.touch(exist_ok=False)
        if not path.is_file() or path.stat().st_size:
            raise RecordingError(
                f"{path} already exists, and a recording never replaces a file; move it, or name another"
            )
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as file:
            file.execute("BEGIN EXCLUSIVE")
            for statement in (*SCHEMA, f"PRAGMA application_id = {APPLICATION}", f"PRAGMA user_version = {FORMAT}"):
                file.execute(statement)
            file.executemany("INSERT INTO about VALUES (?, ?)", [(name, squeeze(tree)) for name, tree in about.items()])
            file.execute("COMMIT")
    except (OSError, sqlite3.Error) as error:
        raise RecordingError(f"cannot record to {path}: {getattr(error, 'strerror', None) or error}") from None


class Store:
    """With `most`, in bytes, it is scratch: the oldest frames make way, and nothing waits for the disk."""

    def __init__(self, path: str, outline: Mapping[str, Any], most: int | None) -> None:
        self._file, self._most = sqlite3.connect(os.fspath(path), timeout=_PATIENCE), most
        self._file.execute(f"PRAGMA synchronous = {'OFF' if most else 'NORMAL'}")
        self._packer, self._state = packing.Packer(), State(outline)
        self._chunk: list[Raw] = []
        self._began = 0.0  # The time of the chunk's first frame.
        self._era, self._weight, self._allowed = -1, 0, 0
        self._due: list[tuple[str, list[tuple[Any, ...]]]] = []  # Held back, so that readers are seldom locked out.

    def note(self, name: str, value: Any) -> None:
        self._due.append(("INSERT OR REPLACE INTO about VALUES (?, ?)", [(name, squeeze(pack(value)))]))

    def add(self, shot: Shot) -> None:
        frame = self._packer.frame(shot)
        if frame.cast is not None:
            self._end_chunk()
            self._era, self._allowed = self._era + 1, 0
        self._list_agents(frame)
        self._state.apply(frame)
        self._began = self._began if self._chunk else frame.time
        self._chunk.append(raw(frame))
        if lines := list(packing.lines(shot, frame.number)):
            self._due.append(("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", lines))
        self._weight += len(self._chunk[-1]) + _FRAME_WEIGHT
        if self._weight >= self._allowed:
            self._end_chunk()
            keyframe = Raw(msgspec.msgpack.encode(self._state.keyframe()))
            self._weight, self._allowed = 0, max(len(keyframe), _LIGHTEST)
            self._due.append(("INSERT INTO keyframes VALUES (?, ?)", [(frame.number, squeeze(keyframe))]))

    def _list_agents(self, frame: Frame) -> None:
        present = self._state.minded
        removed = (who for _, kind, who, _ in frame.happenings if kind == "removed" and who in present)
        if gone := [(frame.number, key) for key in (removed if frame.cast is None else present)]:
            self._due.append(("UPDATE agents SET gone = ? WHERE id = ? AND gone IS NULL", gone))
        if born := [(key, frame.number, minded) for key, minded in frame.born.items()]:
            self._due.append(("INSERT INTO agents VALUES (?, ?, NULL, ?)", born))

    def _end_chunk(self) -> None:
        if chunk := self._chunk:
            last, self._chunk = self._state.number, []
            row = last + 1 - len(chunk), last, self._era, self._began, self._state.time, squeeze(chunk)
            self._due.append(("INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?)", [row]))

    def commit(self) -> None:
        self._end_chunk()
        parts, self._packer.parts = [(name, squeeze(tree)) for name, tree in self._packer.parts.items()], {}
        due, self._due = self._due, []
        with self._file:
            for statement, rows in (("INSERT INTO parts VALUES (?, ?)", parts), *due):
                self._file.executemany(statement, rows)
            if self._most:
                self._make_way(self._most)

    def _make_way(self, most: int) -> None:
        file = self._file
        pages, free, size = (
            file.execute(f"PRAGMA {n}").fetchone()[0] for n in ("page_count", "freelist_count", "page_size")
        )
        if (pages - free) * size > most and (
            second := file.execute("SELECT frame FROM keyframes ORDER BY frame LIMIT 1 OFFSET 1").fetchone()
        ):
            file.execute("DELETE FROM keyframes WHERE frame < ?", second)
            file.execute("DELETE FROM chunks WHERE first < ?1 AND last < ?1", second)
            file.execute("DELETE FROM lines WHERE kind IN ('said', 'heard', 'overheard') AND frame < ?", second)

    def close(self) -> None:
        self._file.close()
