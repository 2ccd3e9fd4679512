"""The public result of a batch."""

import csv
import dataclasses
import io
import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from pineal.contract.files import disk
from pineal.experiments import groups, oddities, report, table
from pineal.experiments.figures import flat
from pineal.experiments.groups import Group
from pineal.experiments.runs import Run, typed

VERSION = 1  # Of the JSON.
_FORMATS = (".csv", ".json", ".html")
_OWN = ("seed", "outcome", "seconds", "digest", "storyline", "missed", "overdue", "broken", "error", "command")


class Batch:
    """What `pineal.batch` returns. Its `str` is a table."""

    def __init__(self, game: str, runs: Iterable[Run]) -> None:
        self.game = game
        self.runs = list(runs)  # By settings, in the order given, and then by seed.

    @cached_property
    def groups(self) -> list[Group]:
        """One for each combination of settings."""
        return groups.grouped(self.runs)

    @cached_property
    def odd(self) -> list[tuple[Run, list[str]]]:
        """The runs that are worth watching, each with the reasons."""
        return oddities.odd(self.groups)

    def __str__(self) -> str:
        return table.text(self.groups, self.odd)

    def __repr__(self) -> str:
        return f"<Batch of {len(self.runs)} runs of {self.game}>"

    def write(self, path: disk.Location) -> None:
        """A .csv with a row for each run, a .json with the groups too, or an .html report."""
        suffix = check_target(path).suffix.lower()
        if suffix == ".html":
            text = report.page(self.game, self.groups, self.odd)
        else:
            text = self._csv() if suffix == ".csv" else self._json(indent=1) + "\n"
        disk.write(path, text.encode(errors="replace"))

    def _json(self, indent: int | None = None) -> str:
        def summed(group: Group) -> dict[str, Any]:
            return dataclasses.asdict(dataclasses.replace(group, runs=[])) | {"runs": len(group.runs)}

        whole = {
            "pineal batch": VERSION,
            "game": self.game,
            "runs": [vars(run) for run in self.runs],
            "groups": [summed(group) for group in self.groups],
            "odd": [{"seed": r.seed, "settings": r.settings, "why": why, "command": r.command} for r, why in self.odd],
        }
        return json.dumps(whole, indent=indent, allow_nan=False)

    def _csv(self) -> str:
        """A setting or a measure whose name is taken has its kind before it, as in `measures.seconds`."""
        settings = {name: f"settings.{name}" if name in _OWN else name for name in self.runs[0].settings}
        measures = {x: f"measures.{x}" if x in (*_OWN, *settings) else x for x in groups.columns(self.runs)}
        text = io.StringIO()
        writer = csv.DictWriter(text, [_OWN[0], *settings.values(), *_OWN[1:3], *measures.values(), *_OWN[3:]])
        writer.writeheader()
        for run in self.runs:
            row = {name: getattr(run, name) for name in _OWN} | {
                "storyline": " > ".join(run.storyline),
                "missed": "; ".join(run.missed),
                "overdue": "; ".join(run.overdue),
                "broken": "; ".join(f"{norm}: {count}" for norm, count in run.broken.items()),
            }
            row |= {settings[name]: value for name, value in run.settings.items()}
            row |= {measures[name]: value for name, value in flat(run.measures)}
            writer.writerow({name: "" if value is None else typed(value) for name, value in row.items()})
        return text.getvalue()


def check_target(path: disk.Location) -> Path:
    if (given := Path(path)).suffix.lower() not in _FORMATS:
        raise ValueError(f"a batch is written as .csv, .json or .html, and {given} is none of those")
    if not given.resolve().parent.is_dir():
        raise ValueError(f"{given} cannot be written, since there is no folder {given.parent}")
    if given.exists() and not given.is_file():
        raise ValueError(f"{given} cannot be written, since it is not an ordinary file")
    return given
