"""One row of a batch."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Outcome = Literal["success", "failure", "timeout", "crashed", "hung"]
FINISHED: tuple[Outcome, ...] = ("success", "failure", "timeout")
OUTCOMES: tuple[Outcome, ...] = (*FINISHED, "crashed", "hung")


@dataclass(frozen=True)
class Run:
    """What `Game.run` gives, and what became of the story. One that crashed or hung has no measures and no digest."""

    seed: int
    settings: dict[str, Any]  # Those that the batch gave it.
    outcome: Outcome
    seconds: float = 0.0
    measures: dict[str, Any] = field(default_factory=dict)
    digest: str | None = None
    storyline: list[str] = field(default_factory=list)  # Scenes as they began; "a + b" began together.
    missed: list[str] = field(default_factory=list)  # Landmarks of those scenes that were skipped or not reached.
    overdue: list[str] = field(default_factory=list)  # Landmarks and scenes.
    broken: dict[str, int] = field(default_factory=dict)  # How often each norm was.
    error: str | None = None  # Why it crashed or hung; or the first crash that its world logged and outlived.
    traceback: str | None = None
    command: str = ""  # Plays it again.


def key(settings: Mapping[str, Any]) -> str:
    return json.dumps(settings, sort_keys=True)


def typed(value: Any) -> str:
    """As it would follow `--set NAME=`."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
