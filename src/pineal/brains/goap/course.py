"""What one character keeps of a planner's work, and the account that is given of it."""

from collections.abc import Iterator
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Leaf
from pineal.brains.core.nodes import Node
from pineal.brains.core.run import Run
from pineal.brains.core.standing import listed
from pineal.brains.goap.planning import Kit
from pineal.contract.values import show
from pineal.protocol.choices import Choice, Mark, Weighed

# Its phases. These words, and the shapes in its slots, are part of the save format.
CALLING, BETWEEN, DOING, RESUMED, ACHIEVED = "calling", "between", "doing", "resumed", "achieved"
_MOST_NAMED = 6


class _Phases:
    def encode(self, run: Run, value: str) -> str:
        return value

    def decode(self, run: Run, data: str, halted: bool) -> str:
        return RESUMED if halted and data == DOING else data


class _Unsaved:
    """A search that was under way begins again."""

    def encode(self, run: Run, value: Any) -> None: ...

    def decode(self, run: Run, data: None, halted: bool) -> tuple[()]:
        return ()


class _InMinds:
    """Beliefs are data. With no world a value may be anything, and it does without."""

    def encode(self, run: Run, value: Any) -> Any:
        return value if run._host.in_mind else ()

    def decode(self, run: Run, data: Any, halted: bool) -> Any:
        return () if halted else data


class Course(Node):
    def __init__(self, builder: Builder, kit: Kit) -> None:
        self.kit = kit
        self._call: Node | None = None  # Its `on_plan`.
        self._goal = builder.slot("goal")  # Its place, and the entities that it is about.
        self._steps = builder.slot("steps", ())  # Each has its action, arguments, cost and text.
        self._at = builder.slot("at", 0)
        self._phase = builder.slot("phase", "", _Phases())
        self._owed = builder.slot("owed", ())  # What the running step will put on the blackboard.
        self._doubted = builder.slot("doubted")  # Since when the running step has seemed doomed.
        self._cause = builder.slot("cause", "")  # Of its planning again.
        self._failed = builder.slot("failed", ())  # Each step that is left out, with why.
        self._blocked = builder.slot("blocked", ())  # Each target, with what blocked the way to it.
        self._stuck = builder.slot("stuck", ())  # Each goal with no plan: place, about, next try, reason, facts, rest.
        self._searches = builder.slot("searches", (), _Unsaved())  # Each with its goal.
        self._before = builder.slot("before", (), _InMinds())  # The values that the running step is to change.

    def _running(self, run: Run) -> Node | None:
        slots = run._slots
        if slots[self._phase] in (DOING, RESUMED):
            return self.kit.schemas[slots[self._steps][slots[self._at]][0]].node
        return self._call if slots[self._phase] == CALLING else None

    def _drop(self, run: Run) -> None:
        slots, node = run._slots, self._running(run)
        slots[self._goal], slots[self._steps], slots[self._at], slots[self._phase] = None, (), 0, ""
        slots[self._owed], slots[self._doubted] = (), None
        if node:
            node.halt(run)

    def halt(self, run: Run) -> None:
        run._slots[self._cause], run._slots[self._failed], run._slots[self._blocked] = "", (), ()
        run._slots[self._searches] = ()
        self._drop(run)

    def idle(self, run: Run) -> bool:
        return not run._slots[self._stuck]

    def choices(self, run: Run) -> Iterator[Choice]:
        slots, node = run._slots, self._running(run)
        steps, at, phase = slots[self._steps], slots[self._at], slots[self._phase]
        marks: list[Mark] = [
            "passed" if n < at else "chosen" if n == at and phase != ACHIEVED else "" for n in range(len(steps))
        ]
        options = [Weighed(text, mark, value=cost) for (_, _, cost, text), mark in zip(steps, marks, strict=True)]
        texts = [f'"{text}"' for *_, text in steps]
        route = listed(
            [*texts[: _MOST_NAMED - 1], f"{len(texts) - _MOST_NAMED + 1} more steps"] if texts[_MOST_NAMED:] else texts
        )
        words = ["is still searching"] if slots[self._searches] else []
        if slots[self._goal]:
            goal, cost = self.kit.aims[slots[self._goal][0]].label, show(float(sum(step[2] for step in steps)))
            if phase == ACHIEVED:
                words.append(f'has achieved "{goal}"' + (f" by {route}" if route and at == len(steps) else ""))
            elif steps:
                words.append(
                    f'plans for "{goal}" by {route}, at a cost of {cost}, and is at step {min(at + 1, len(steps))}'
                )
            if slots[self._cause] and phase != ACHIEVED:
                words.append(f"{'planned' if steps else 'must plan'} again because {slots[self._cause]}")
        for place, _, _, reason, facts, _ in slots[self._stuck]:
            words.append(f'has no plan for "{self.kit.aims[place].label}": {reason}')
            options += [Weighed(fact, "failed", depth, note=why) for fact, depth, why in facts]
        chosen = next((option.label for option in options if option.mark == "chosen"), None)
        yield Choice(
            "planner", self.label, chosen, "; it ".join(words) or "has no goal to plan for", "steps", tuple(options)
        )
        if node:
            yield from node.choices(run)

    def doing(self, run: Run) -> str | None:
        slots = run._slots
        if (node := self._running(run)) and not isinstance(node, Leaf):
            return node.doing(run)
        place = slots[self._at] - (slots[self._phase] not in (DOING, RESUMED))
        under_way = slots[self._phase] != ACHIEVED and 0 <= place < len(slots[self._steps])
        return str(slots[self._steps][place][3]) if under_way else None
