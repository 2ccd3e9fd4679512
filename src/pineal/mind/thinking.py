"""Slow work, done beside the minds. The host does the running; this is the plan's side."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from pineal.mind.beliefs import Recollection
from pineal.mind.memory import Belief
from pineal.mind.tasks import Future

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_DEEPEST = 8


class Thinker(Protocol):
    def start(
        self, runtime: "Runtime", work: Callable[[], Any], name: str, timeout: float | None, outcome: Future
    ) -> Callable[[], object]:
        """Returns what calls it off. `outcome` is settled through `runtime.arrivals`. May raise ActionFailed."""


async def think(runtime: "Runtime", function: Any, args: tuple[Any, ...], timeout: float | None) -> Any:
    if any(arg is runtime.agent or isinstance(arg, Recollection) for arg in args):
        raise TypeError("`me` must stay with its plan; give think data, such as me.beliefs.export() and me.options()")
    name, memory, outcome = getattr(function, "__name__", "the function"), runtime.memory, Future()
    frozen = _swap_beliefs(args, lambda belief: Belief(memory.snapshot([belief.id]), belief.id))
    stop = runtime.thinker.start(
        runtime, lambda: function(*frozen) if callable(function) else function, name, timeout, outcome
    )
    try:
        result = await runtime.scheduler.wait(outcome, f"thinking with {name}")
    finally:
        stop()
    return _swap_beliefs(result, lambda belief: Belief(memory, belief.id))


def _swap_beliefs(value: Any, swap: Callable[[Belief], Belief], depth: int = 0) -> Any:
    if isinstance(value, Belief):
        return swap(value)
    if type(value) in (list, tuple) and depth < _DEEPEST:
        parts = [_swap_beliefs(part, swap, depth + 1) for part in value]
        return value if all(a is b for a, b in zip(parts, value, strict=True)) else type(value)(parts)
    if type(value) is dict and depth < _DEEPEST:
        items = {key: _swap_beliefs(item, swap, depth + 1) for key, item in value.items()}
        return value if all(items[key] is item for key, item in value.items()) else items
    return value
