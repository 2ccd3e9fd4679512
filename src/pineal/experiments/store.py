"""Keeps each run as it finishes, in SQLite, so that a batch loses none however it is stopped."""

import contextlib
import dataclasses
import functools
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from pineal.experiments.edition import relative
from pineal.experiments.reads import Files, hash_of
from pineal.experiments.runs import Run, key

VERSION = 1
_APPLICATION = 0x506E4261  # "PnBa", in the file's header.
_TABLES = (
    "CREATE TABLE sources (id INTEGER PRIMARY KEY, edition TEXT, files TEXT, UNIQUE (edition, files))",
    "CREATE TABLE runs (source INTEGER, seed TEXT, settings TEXT, run TEXT, PRIMARY KEY (source, seed, settings))",
)


class Store:
    """Runs of other editions, or of files that have changed, stay in it, and count again if the edit is undone."""

    def __init__(self, path: Path, edition: str) -> None:
        self.path, self._edition, self._folder = path, edition, path.resolve().parent
        self.changed: str | None = None  # What keeps some of its runs from counting.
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
            for statement in (f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {VERSION}", *_TABLES):
                base.execute(statement)
        elif application != _APPLICATION:
            raise sqlite3.DatabaseError("it is another program's database")
        elif version > VERSION:
            raise ValueError(f"{self.path} is in format {version}, and this Pineal knows only {VERSION}; upgrade it")
        base.execute("COMMIT")

    def runs(self) -> list[Run]:
        now, runs = functools.cache(lambda name: hash_of(self._folder / name)), []
        with self._explained():
            for id, edition, files in self._base.execute("SELECT * FROM sources").fetchall():
                if edition != self._edition:
                    self.changed = self.changed or "the game, its limits or Pineal"
                elif edited := [name for name, then in json.loads(files).items() if now(name) != then]:
                    self.changed = edited[0]
                else:
                    rows = self._base.execute("SELECT run FROM runs WHERE source = ?", (id,))
                    runs += [Run(**json.loads(text)) for (text,) in rows]
        return runs

    def add(self, run: Run, files: Files) -> None:
        named = {relative(Path(path).resolve(), self._folder): found for path, found in files.items()}
        source = self._edition, json.dumps(named, sort_keys=True)
        row = str(run.seed), key(run.settings), json.dumps(dataclasses.asdict(run))
        with self._explained():
            self._base.execute("INSERT OR IGNORE INTO sources (edition, files) VALUES (?, ?)", source)
            self._base.execute(
                "INSERT OR REPLACE INTO runs SELECT id, ?, ?, ? FROM sources WHERE edition = ? AND files = ?",
                row + source,
            )

    def close(self) -> None:
        self._base.close()
