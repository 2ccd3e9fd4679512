"""Follows one run, and makes its row."""

import json
import logging
import traceback
from collections import Counter
from collections.abc import Callable
from typing import Any

from pineal.contract.values import to_json
from pineal.experiments.plan import Job
from pineal.experiments.runs import Outcome, Run
from pineal.facade import World
from pineal.game import Result
from pineal.protocol.faults import describe_crash, is_users
from pineal.protocol.happenings import Happening

_MOST_SCENES = 200  # Of a story that goes round for ever.
_MOST_TEXT = 20_000
# Progress is told each time game time has grown by this factor. Told by the wall clock, the row of a process that dies
# would differ from one batch to the next.
_GROWTH = 1.1


class Witness(logging.Handler):
    """Give it to `Game.run` as `watch`, and to Pineal's logger."""

    def __init__(self, job: Job, tell: Callable[[float], object]) -> None:
        super().__init__(logging.ERROR)
        self._job, self._tell = job, tell
        self.steps = 0  # Making the world counts as the first.
        self._world: World | None = None
        self._seconds, self._told = 0.0, -1.0
        self._scenes: list[tuple[float, list[str]]] = []
        self._due: dict[str, None] = {}  # The landmarks that have been asked for.
        self._reached: set[str] = set()
        self._overdue: dict[str, None] = {}
        self._broken: Counter[str] = Counter()
        self._logged: tuple[str | None, str | None] = None, None

    def __call__(self, world: World) -> None:
        if self._world is None:
            self._world = world
            world.listen(self._follow)
        self.steps, self._seconds = self.steps + 1, round(world.time, 6)
        if self._seconds > self._told * _GROWTH:
            self._told = self._seconds
            self._tell(self._seconds)

    def _follow(self, happening: Happening) -> None:
        kind, data = happening.kind, happening.data
        if kind == "scene" and data["begins"]:
            self._begin(data["scene"], happening.time)
        elif kind == "landmark" and not data["skipped"]:
            self._reached.add(data["landmark"])
        elif kind == "overdue":
            self._overdue[data["landmark"] or data["scene"]] = None
        elif kind == "violation":
            self._broken[data["norm"]] += 1

    def _begin(self, scene: str, time: float) -> None:
        assert self._world and self._world._assembly.director
        landmarks = self._world._assembly.director.direction.plot.scenes[scene].landmarks
        self._due |= dict.fromkeys(name for name, landmark in landmarks.items() if not landmark.optional)
        # A scene that was over in the step in which it began comes before the next, and not with it.
        time_before, before = self._scenes[-1] if self._scenes else (None, [])
        if time == time_before and set(before) <= set(self._world.story.scenes) and scene not in before:
            before.append(scene)
        elif len(self._scenes) < _MOST_SCENES:
            self._scenes.append((time, [scene]))

    def emit(self, record: logging.LogRecord) -> None:
        if self._logged[0] is None:
            error = record.exc_info and record.exc_info[1]
            self._logged = record.getMessage(), "".join(traceback.format_exception(error)) if error else None

    def finished(self, result: Result) -> Run:
        return self._row(result.outcome, *self._logged, measures=_as_json(result.measures), digest=result.digest)

    def crashed(self, error: BaseException) -> Run:
        cause = _place(traceback.extract_tb(error.__traceback__)) + describe_crash(error)
        return self._row("crashed", cause, "".join(traceback.format_exception(error)))

    def hung(self, stack: traceback.StackSummary, seconds: float) -> Run:
        return self._row("hung", f"{_place(stack)}no step has ended for {seconds:g} s", "".join(stack.format()))

    def _row(self, outcome: Outcome, error: str | None, trace: str | None, **more: Any) -> Run:
        return Run(
            *self._job,
            outcome,
            self._seconds,
            storyline=[" + ".join(scenes) for _, scenes in self._scenes],
            missed=[name for name in self._due if name not in self._reached],
            overdue=list(self._overdue),
            broken=dict(self._broken),
            error=error and _as_json(error[:_MOST_TEXT]),
            traceback=trace and _as_json(trace[-_MOST_TEXT:]),
            **more,
        )


def _place(stack: traceback.StackSummary) -> str:
    return next((f"{frame.filename}:{frame.lineno}: " for frame in reversed(stack) if is_users(frame.filename)), "")


def _as_json(value: Any) -> Any:
    """As it comes back from a file, so that a stored run equals a fresh one."""
    return json.loads(json.dumps(to_json(value), ensure_ascii=False).encode(errors="replace"))
