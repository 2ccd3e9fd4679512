"""What one top-level goal keeps from try to try: its progress, its `once` blocks, and what a load left running."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pineal.contract.values import EPSILON, NOTHING
from pineal.mind.link import Doing, Hold
from pineal.mind.steps import Nap, Step
from pineal.protocol.codec import label

S = TypeVar("S", bound=Step)

_MOST_SPENT = 256  # Ended sub-goals whose `once` blocks are remembered.
_FEW = 64


class Block:
    """One `once`, or one sub-goal that is awaited inside it. A step's name ends in how many of its kind came before."""

    def __init__(self) -> None:
        self.steps: dict[str, Step | Block] = {}
        self.finished = False
        self.result: Any = None
        self.counts: Counter[str] = Counter()

    def next_name(self, kind: str) -> str:
        self.counts[kind] += 1
        return f"{kind} #{self.counts[kind]}"

    def inner(self, name: str) -> "Block":
        if not isinstance(block := self.steps.get(name), Block):
            block = self.steps[name] = Block()
        return block

    def open_steps(self) -> Iterator[Step]:
        for step in () if self.finished else self.steps.values():
            yield from step.open_steps() if isinstance(step, Block) else [step]

    async def run(self, body: Callable[[], Any]) -> Any:
        """Until it has finished, its steps are replayed, failures too. If it raises, only its successes stand."""
        if self.finished:
            return self.result
        self.counts.clear()
        try:
            result = body()
            self.result = await result if inspect.isawaitable(result) else result
        except Exception:
            self._strike_failures()
            raise
        for step in self.open_steps():
            step.kept = False
        self.finished = True
        return self.result

    def _strike_failures(self) -> None:
        for name, step in list(self.steps.items()):
            if isinstance(step, Step) and step.failed:
                del self.steps[name]


@dataclass
class Slot:
    """The place of one step in a plan. `step` is what an earlier try put there, if that still counts."""

    step: Any
    fill: Callable[[Step], object]

    def take(self, make: Callable[[], S]) -> S:
        """The earlier step, or else a new one."""
        if self.step is None:
            self.step = make()
            self.fill(self.step)
        step: S = self.step
        return step


def _name(kind: str, detail: Any) -> str:
    """Saves hold these, so the kinds, and the shape of each one's detail, are part of the format."""
    return f"{kind} {label(detail)}"


def is_worth_sweeping(steps: int) -> bool:
    """Whether to clear the ended from a list this long. Not each time: a plan may start a thousand in one step."""
    return steps < _FEW or steps % _FEW == 0


class Ledger:
    __slots__ = ("_detoured", "_ended_this_try", "_live", "blocks", "brains", "leftovers", "plans", "progress", "spent")

    def __init__(self) -> None:
        self.progress: dict[str, dict[Any, Any]] = NOTHING  # These four by goal instance.
        self.brains: dict[str, dict[str, Callable[[], Any]]] = NOTHING  # By name: what gives each one's place as data.
        self.blocks: dict[str, Block] = NOTHING
        self.spent: dict[str, tuple[str, Block]] = NOTHING  # With its callers' progress when it ended.
        self.plans: dict[str, str] = NOTHING  # The plan that each was on when it was saved.
        self.leftovers: Sequence[tuple[str, Step]] = ()  # Under way when it was saved, and not yet asked for again.
        self._detoured = False  # The plan has started a new action since the load.
        self._live: list[tuple[str, Any, Step]] = []  # With its kind and its detail.
        self._ended_this_try: dict[str, None] = NOTHING

    def progress_of(self, key: str) -> dict[Any, Any]:
        self.progress = self.progress or {}
        return self.progress.setdefault(key, {})

    def block_of(self, key: str) -> Block:
        if key not in self.blocks:
            self.blocks = self.blocks or {}
            self.blocks[key] = Block()
        return self.blocks[key]

    def take_plan(self, key: str) -> str | None:
        return self.plans.pop(key, None) if self.plans else None

    def under_way(self, now: float) -> list[tuple[str, Step]]:
        live = [(_name(kind, detail), step) for kind, detail, step in self._live]
        left = [(name, step) for name, step in self.leftovers if not self.has_lapsed(step, now)]
        return [(name, step) for name, step in (*left, *live) if step.under_way]

    def has_lapsed(self, leftover: Step, now: float) -> bool:
        """Whether it is a sleep that ran out while the plan was doing something else."""
        return self._detoured and isinstance(leftover, Nap) and leftover.until <= now + EPSILON

    def slot(self, block: Block | None, kind: str, detail: Any) -> Slot:
        """Inside a `once`, steps are matched by kind and order. Outside, a leftover must be the very same request."""
        if block:
            place = block.next_name(kind)
            found = block.steps.get(place)
            return Slot(
                found if isinstance(found, Step) and not found.void else None, lambda s: self._keep(block, place, s)
            )
        name = _name(kind, detail) if self.leftovers else None
        for entry in self.leftovers:
            if entry[0] == name and not entry[1].void:
                self._take_leftover(entry)
                self._live.append((kind, detail, entry[1]))
                return Slot(entry[1], lambda step: self._note(kind, detail, step))
        return Slot(None, lambda step: self._note(kind, detail, step))

    def _keep(self, block: Block, place: str, step: Step) -> None:
        block.steps[place], step.kept = step, True
        self._diverge(step)

    def _note(self, kind: str, detail: Any, step: Step) -> None:
        if is_worth_sweeping(len(self._live)):
            self._live = [entry for entry in self._live if entry[2].under_way]
        self._live.append((kind, detail, step))
        self._diverge(step)

    def _diverge(self, fresh: Step) -> None:
        """A new action shows that its body has gone another way. Sleeps and conversations run on, to be found again."""
        if self.leftovers and isinstance(fresh, Doing):
            self._detoured = True
            self.drop_leftovers(lambda step: isinstance(step, Doing) and step.body == fresh.body)
            self.drop_leftovers(lambda step: isinstance(step, Hold) and fresh.body is None)

    def in_the_way(self, fresh: Doing) -> Doing | None:
        """An action of the same body that a load left running in a `once`, and that the plan has not yet reached."""
        running = (
            step
            for step in self._open_steps()
            if isinstance(step, Doing) and step.handle._adrift and step.handle._request
        )
        return next((step for step in running if step != fresh and step.body == fresh.body), None)

    def drop_leftovers(self, which: Callable[[Step], bool] = lambda _: True) -> None:
        for entry in [entry for entry in self.leftovers if which(entry[1])]:
            self._take_leftover(entry)
            entry[1].drop()

    def _take_leftover(self, entry: tuple[str, Step]) -> None:
        self.leftovers = [each for each in self.leftovers if each is not entry]

    def begin_try(self) -> None:
        self._ended_this_try = NOTHING

    def halt(self) -> None:
        self.drop_leftovers()
        self.plans = NOTHING
        self._live.clear()
        for step in self._open_steps():
            if isinstance(step, Doing):
                step.handle._adrift = False
                step.handle._hold()

    def close(self) -> None:
        for step in self._open_steps():
            step.drop()

    def _open_steps(self) -> list[Step]:
        return [step for block in self.blocks.values() for step in block.open_steps()]

    def enter(self, key: str, callers: Callable[[], str]) -> None:
        """A sub-goal begins. If its caller is only being re-entered, it is the same instance as the last."""
        if key in self.spent:
            progress, block = self.spent.pop(key)
            if key not in self._ended_this_try and progress == callers():
                self.blocks = self.blocks or {}
                self.blocks[key] = block

    def forget(self, key: str) -> Block | None:
        """Drop all that a goal instance has kept, and return its `once` blocks."""
        if self.progress:
            self.progress.pop(key, None)
        if self.brains:  # With what the leaves of its brains kept when it was pre-empted.
            self.brains.pop(key, None)
            for leaf in [
                each for each in {**self.progress, **self.blocks, **self.brains} if each.startswith(f"{key}>")
            ]:
                self.forget(leaf)
        if block := self.blocks.pop(key, None) if self.blocks else None:
            for step in block.open_steps():
                step.drop()
        return block

    def leave(self, key: str, callers: Callable[[], str]) -> None:
        if block := self.forget(key):
            self.spent, self._ended_this_try = self.spent or {}, self._ended_this_try or {}
            self.spent[key] = callers(), block
            self._ended_this_try[key] = None
            if len(self.spent) > _MOST_SPENT:
                del self.spent[oldest := next(iter(self.spent))]
                self._ended_this_try.pop(oldest, None)
