"""What a run asks of its surroundings. This one is for a brain that the game ticks itself, with no world."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pineal.brains.core.nodes import Reader
from pineal.brains.core.objects import ObjectScope
from pineal.contract.conditions import UNKNOWN, Expression, Memo

if TYPE_CHECKING:
    from pineal.brains.core.run import Run

_MASK = 2**64 - 1


class Host:
    """It has no state, so all such runs share one. In a mind, each run has a Session instead."""

    in_mind = False

    def bind(self, run: "Run", readers: Mapping[str, Reader], loops: bool) -> dict[str, Any]:
        """The names of a formula that have values, for `evaluate`. One that `loops` makes a copy of them."""
        return {name: found for name, read in readers.items() if (found := read(run)) is not UNKNOWN}

    def evaluate(self, run: "Run", expression: Expression, bound: dict[str, Any], memo: Memo | None) -> Any:
        bound["me"] = run.me
        return expression.value(self.scope(run), bound, memo)

    def scope(self, run: "Run") -> Any:
        """What its conditions read from."""
        return ObjectScope(run.time)

    def board(self, values: dict[str, Any]) -> dict[str, Any]:
        return values

    def body(self, run: "Run") -> Any:
        return run.me

    def entity(self, value: Any) -> Any:
        """In a mind, the belief about it, if it is an id."""
        return value

    def believed(self, thing: Any) -> Any:
        """In a mind, the belief about it, if it is the id of something known."""
        return thing

    def learnt(self, run: "Run", name: str) -> dict[str, Any]:
        """Plain data that a brain keeps under this name for as long as the character lasts. It is saved."""
        found: dict[str, Any] = run.blackboard.setdefault(f"learnt/{name}", {})
        return found

    def members(self, run: "Run", kinds: tuple[str, ...]) -> Iterable[Any]:
        """The believed entities of some classes, nearest first."""
        raise NotImplementedError

    def random(self, run: "Run") -> float:
        """From 0 up to 1. SplitMix64, since its whole state is one number; `random.Random` takes 2.5 kB."""
        mixed = run._seed = (run._seed + 0x9E3779B97F4A7C15) & _MASK
        mixed = ((mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9) & _MASK
        mixed = ((mixed ^ mixed >> 27) * 0x94D049BB133111EB) & _MASK
        return ((mixed ^ mixed >> 31) >> 11) / 2**53

    @contextmanager
    def weighing(self) -> Iterator[None]:
        """What is read inside is watched for changes, but not cited as a ground for the choice."""
        yield

    @contextmanager
    def keeping(self) -> Iterator[None]:
        """Plans that are halted inside keep their `me.progress`, since they are to be resumed."""
        yield

    # A mind ticks its brain only when it has cause. A node must name, in each tick, every cause that is not a belief.

    def heed(self, expression: Expression) -> None:
        """It has been evaluated in `scope`, not by `evaluate`. Tick again when what it read changes."""

    def poll(self) -> None:
        """Tick again at the mind's think rate."""

    def ran_code(self) -> None:
        """The user's Python has run. It may read anything, so poll, and tick again at any change of belief."""

    def wake_at(self, time: float) -> None:
        """Tick again in the first later step whose time is at least this."""

    def again(self) -> None:
        """Tick again in this same step."""

    def call(self, run: "Run") -> None:
        """A run has work put by, such as an event."""


ALONE = Host()
