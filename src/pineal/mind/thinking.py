"""Slow work, done beside the minds. The host does the running; this is the plan's side."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Protocol

from pineal.mind.beliefs import Recollection
from pineal.mind.memory import Belief
from pineal.mind.tasks import Future

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_DEEPEST = 32

Work = Callable[[], Any] | Coroutine[Any, Any, Any]

# Python cannot stop a thread, so long work asks this now and then: whether nobody waits for its result any more.
CALLED_OFF: ContextVar[Callable[[], bool]] = ContextVar("called off", default=lambda: False)


class Thinker(Protocol):
    def start(
        self, runtime: "Runtime", work: Work, name: str, timeout: float | None, outcome: Future
    ) -> Callable[[], object]:
        """Returns what calls it off. `outcome` is settled through `runtime.arrivals`."""


async def think(runtime: "Runtime", function: Any, args: tuple[Any, ...], timeout: float | None) -> Any:
    name, memory, outcome = getattr(function, "__name__", "the function"), runtime.memory, Future()
    copies: list[Belief] = []

    def freeze(part: Any) -> Any:
        if part is runtime.agent or isinstance(part, Recollection):
            raise TypeError(
                "`me` must stay with its plan; give think data, such as me.beliefs.export() and me.options()"
            )
        if not isinstance(part, Belief):
            return part
        copies.append(Belief(memory.snapshot([part.id]), part.id))
        return copies[-1]

    def thaw(part: Any) -> Any:
        return Belief(memory, part.id) if isinstance(part, Belief) else part

    frozen = _swapped(args, freeze, {})
    if inspect.iscoroutinefunction(function):
        work = function(*frozen)
    else:
        work = functools.partial(function, *frozen) if callable(function) else function
    stop = runtime.thinker.start(runtime, work, name, timeout, outcome)
    runtime.thoughts += 1
    try:
        result = await runtime.scheduler.wait(outcome, f"thinking with {name}")
    finally:
        runtime.thoughts -= 1
        stop()
    return _swapped(result, thaw, {}) if copies else result


def _swapped(value: Any, swap: Callable[[Any], Any], seen: dict[int, Any], depth: int = 0) -> Any:
    """A container is copied only if something in it changes, and visited once, even if it holds itself."""
    kind: Any = type(value)
    named = isinstance(value, tuple) and hasattr(kind, "_make")
    if not (named or kind in (list, tuple, set, frozenset, dict)) or depth > _DEEPEST:
        return swap(value)
    if id(value) not in seen:
        seen[id(value)] = value
        old = [*value, *value.values()] if kind is dict else list(value)
        new = [_swapped(part, swap, seen, depth + 1) for part in old]
        if any(a is not b for a, b in zip(old, new, strict=True)):
            parts = zip(new[: len(value)], new[len(value) :], strict=True) if kind is dict else new
            seen[id(value)] = (kind._make if named else kind)(parts)
    return seen[id(value)]
