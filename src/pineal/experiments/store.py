"""Keeps each run as it finishes, in SQLite, so that a batch loses none however it is stopped."""

import contextlib
import dataclasses
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from pineal.experiments.runs import Run, key

VERSION = 1
_APPLICATION = 0x506E4261  # "PnBa", in the file's header.
_TABLE = "CREATE TABLE runs (edition TEXT, seed TEXT, settings TEXT, run TEXT, PRIMARY KEY (edition, seed, settings))"


class Store:
    """Runs of other editions of the game stay in it, and count again if the edit is undone."""

    def __init__(self, path: Path, edition: str) -> None:
        self.path, self._edition = path, edition
        with self._explained():
            self._base = sqlite3.connect(path, isolation_level=None, timeout=60)
            try:
                self._prepare()
            except BaseException:
                self._base.close()
                raise

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise OSError(f"runs cannot be stored in {self.path}: {error}") from None
        except (sqlite3.DatabaseError, json.JSONDecodeError, TypeError) as error:
            raise ValueError(f"{self.path} is damaged, or holds no runs ({error}); move it away") from None

    def _prepare(self) -> None:
        base = self._base
        base.execute("BEGIN IMMEDIATE")
        application, version = (base.execute(f"PRAGMA {x}").fetchone()[0] for x in ("application_id", "user_version"))
        if not (application or base.execute("SELECT * FROM sqlite_master").fetchone()):
            for statement in (f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {VERSION}", _TABLE):
                base.execute(statement)
        elif application != _APPLICATION:
            raise sqlite3.DatabaseError("it is another program's database")
        elif version > VERSION:
            raise ValueError(f"{self.path} is in format {version}, and this Pineal knows only {VERSION}; upgrade it")
        base.execute("COMMIT")

    def runs(self) -> list[Run]:
        with self._explained():
            rows = self._base.execute("SELECT run FROM runs WHERE edition = ?", (self._edition,))
            return [Run(**json.loads(text)) for (text,) in rows]

    def outdated(self) -> int:
        with self._explained():
            return int(
                self._base.execute("SELECT count(*) FROM runs WHERE edition != ?", (self._edition,)).fetchone()[0]
            )

    def add(self, run: Run) -> None:
        row = self._edition, str(run.seed), key(run.settings), json.dumps(dataclasses.asdict(run))
        with self._explained():
            self._base.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)", row)

    def close(self) -> None:
        self._base.close()
