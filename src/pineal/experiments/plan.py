"""Which runs a batch is to make."""

import itertools
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from pineal.contract.values import check_seconds, plain
from pineal.experiments.runs import key, typed
from pineal.game import Game
from pineal.record.runs import source_of
from pineal.space.level import Level

Job = tuple[int, dict[str, Any]]  # A seed, and settings.
MOST_RUNS = 1_000_000


@dataclass
class Plan:
    game: type[Game]
    seeds: list[int]
    variants: list[dict[str, Any]]  # Each combination of settings.
    seconds: float | None
    level: Level | None
    words: Sequence[str] | None  # What names the game and its level after `pineal run`, if anything can.

    @classmethod
    def of(
        cls,
        game: type[Game],
        seeds: int | Iterable[int],
        settings: Mapping[str, Any] | None,
        seconds: float | None,
        level: Level | None,
    ) -> "Plan":
        if not (isinstance(game, type) and issubclass(game, Game)):
            made = f"; give it {type(game).__name__} itself" if isinstance(game, Game) else f", not {game!r}"
            raise TypeError(f"a batch takes a subclass of pineal.Game{made}")
        if not isinstance(settings, Mapping | None):
            raise TypeError(f'settings is a dict of the values to try, such as {{"loss": [0, 0.3]}}, not {settings!r}')
        if not isinstance(level, Level | None):
            raise TypeError(f"level is a Level, not a {type(level).__name__}; try Level.load(...)")
        check_seconds(seconds, "seconds", optional=True)
        chosen, values = _seeds(seeds), {}
        for name, given in (settings or {}).items():
            values[name] = _values(name, given, game.settings.get(name))
        if len(chosen) * np.prod([len(each) for each in values.values()], dtype=float) > MOST_RUNS:
            raise ValueError(f"those seeds and settings make over {MOST_RUNS:,} runs; split them into several batches")
        variants = [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]
        for variant in variants:
            game._check_settings(variant)
        return cls(game, chosen, variants, seconds, level, None if level else _words(game))

    @property
    def jobs(self) -> list[Job]:
        """Seed by seed, so that a batch which is cut short has tried all its settings alike."""
        return list(itertools.product(self.seeds, self.variants))

    def command(self, job: Job) -> str:
        seed, settings = job
        if self.words and all(_can_be_typed(value, self.game.settings[name]) for name, value in settings.items()):
            words = ["pineal", "run", *self.words, "--seed", str(seed)]
            words += [word for name, value in settings.items() for word in ("--set", f"{name}={typed(value)}")]
            words += [] if self.seconds is None else ["--seconds", repr(float(self.seconds)).removesuffix(".0")]
            return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
        arguments = ", ".join([str(seed), *(f"{name}={value!r}" for name, value in settings.items())])
        limit = "" if self.seconds is None else f"seconds={self.seconds}"
        return f"{self.game.__name__}{'.on(level, ' if self.level else '('}{arguments}).run({limit})"


def made(game: type[Game], level: Level | None, job: Job) -> Game:
    seed, settings = job[0], plain(job[1])  # A copy, since a game may change a list that it is given.
    return game.on(level, seed, **settings) if level else game(seed, **settings)


def _seeds(seeds: Any) -> list[int]:
    def is_whole(value: Any) -> bool:
        return isinstance(value, Integral) and not isinstance(value, bool)

    given = range(1, seeds + 1) if is_whole(seeds) else seeds if isinstance(seeds, Iterable) else ()
    chosen = list(itertools.islice(given, MOST_RUNS + 1))
    if not (chosen and all(map(is_whole, chosen))):
        raise ValueError(f"seeds is how many to try, 1 or more, or the whole numbers themselves; not {seeds!r}")
    return list(dict.fromkeys(map(int, chosen)))


def _values(name: str, given: Any, default: Any) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    try:
        values = [plain(value) for value in (given if several else [given])]
        # As `--set` would read it.
        values = [float(each) if type(each) is int and type(default) is float else each for each in values]
        distinct = {key({name: value}): value for value in values}
        json.dumps(values, allow_nan=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"the setting {name} must be finite numbers, text, true or false, or lists and dicts of those: {error}"
        ) from None
    if not distinct:
        raise ValueError(f"the setting {name} has no values to try")
    return list(distinct.values())


def _words(game: type[Game]) -> list[str] | None:
    """A script is not named, since `pineal run` would start its batch again."""
    parts = game.__module__.split(".")
    named = sys.modules.get(".".join(parts[: 3 if parts[0] == "pineal" else 1]))  # The command imports only that.
    named = named if getattr(named, "__file__", None) else sys.modules.get(game.__module__)  # A mere folder.
    found = getattr(named, game.__qualname__, None) is game
    if game.__module__ == "__main__" or not found or not (source := source_of(game, None)):
        return None
    return [source if game.__module__.startswith("pineal.") else f"{source}:{game.__name__}"]


def _can_be_typed(value: Any, default: Any) -> bool:
    """Whether `--set` would read it back as it is."""
    text = typed(value)
    try:
        return bool(value == (text.strip() if isinstance(default, str) else json.loads(text)))
    except ValueError:
        return value is text and text == text.strip()
