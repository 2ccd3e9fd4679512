"""The public Recording."""

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pineal.contract.files import disk
from pineal.contract.values import EPSILON, EntityId, is_number
from pineal.mind.beliefs import exported
from pineal.mind.goals import Goal
from pineal.protocol.explanation import Explanation
from pineal.protocol.happenings import Happening
from pineal.record.format import id_of
from pineal.record.reading import events
from pineal.record.reading.file import File
from pineal.record.reading.moments import Cursor
from pineal.record.saves import Location


class Recording:
    """A run, read from its file alone. It may still be under way. Wherever `at` is left out, the end is meant.

    Raises RecordingError if the file is damaged, foreign or newer. The file is never changed.
    """

    def __init__(self, path: Location) -> None:
        self._file = File(path)
        self._cursor = Cursor(self._file)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file, as leaving a `with` does."""
        self._file.close()

    @property
    def seconds(self) -> float:
        """The game time at which it ends."""
        return self._file.seconds()

    @property
    def agents(self) -> list[EntityId]:
        """All that ever had a mind in it."""
        rows = self._file.rows("SELECT id FROM agents WHERE minded ORDER BY rowid")
        return list(dict.fromkeys(id_of(key) for (key,) in rows))

    def _frame(self, at: float | None) -> int:
        file, frame = self._file, self._file.last()
        if at is not None:
            ends = file.latest()
            if not (is_number(at) and 0 <= at <= ends + 1e-6):
                raise ValueError(f"{file.name} covers the game time from 0 to {ends:.6g} s, and not {at!r}")
            frame = file.frame_at(at + EPSILON)
        return frame

    def why(self, id: EntityId, at: float | None = None) -> Explanation:
        """What an agent was doing, and why, as `World.why` gave it."""
        return self._cursor.why(id, self._frame(at), at)

    def why_not(self, id: EntityId, goal: Goal | str, at: float | None = None) -> Explanation:
        """What kept an agent from a goal, as `World.why_not` would have said."""
        moment = self._cursor.of_agent(id, self._frame(at))
        with self._file.reading():
            return moment.why_not(id, goal._name if isinstance(goal, Goal) else goal)

    def state(self, at: float | None = None) -> dict[EntityId, dict[str, Any]]:
        """Each entity's properties, hidden ones too."""
        moment = self._cursor.seek(self._frame(at))
        with self._file.reading():
            return {id: values for id, (_, values) in moment.entities.items()}

    def beliefs(self, id: EntityId, at: float | None = None) -> dict[str, Any]:
        """What an agent or a player's body believed, in the form of `me.beliefs.export()`."""
        moment = self._cursor.of_agent(id, self._frame(at))
        with self._file.reading():
            return exported(moment.memory(id))

    def happenings(self) -> Iterator[Happening]:
        """All that a listener would have heard, apart from changes of motion alone."""
        for frame in self._file.frames(*self._file.span()):
            yield from events.of_frame(self._file, frame)

    def _check(self) -> bool:
        """Read all of it. True if it was closed."""
        file = self._file
        with file.reading():
            if (verdict := file.one("PRAGMA quick_check(1)")) != "ok":
                raise ValueError(" ".join(verdict.split()))
            for (name,) in file.rows("SELECT name FROM about"):
                file.about(name)
            for (name,) in file.rows("SELECT hash FROM parts"):
                file.part(name)
            for (frame,) in file.rows("SELECT frame FROM keyframes"):
                file.keyframe(frame)
            deque(self.happenings(), 0)
        return bool(file.about("closed"))

    def export(self, path: Location) -> None:
        """Write its happenings to a .jsonl or a .csv file, or its debrief to an .html file that needs no other."""
        from pineal.inspector.debrief import write_debrief

        writers = events.WRITERS | {".html": write_debrief}
        if (write := writers.get(Path(path).suffix.lower())) is None:
            raise ValueError(
                f"a recording is exported as .jsonl, .csv or .html, and {os.fspath(path)} is none of those"
            )
        if Path(path).exists() and Path(path).samefile(self._file.path):
            raise ValueError(f"{os.fspath(path)} is the recording itself; name another file")
        with disk.replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as out:
            write(self._file, out)
