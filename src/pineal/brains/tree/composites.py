"""Nodes with several children."""

import math
from collections.abc import Sequence

from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import FAILURE, RUNNING, SKIPPED, SUCCESS, Status
from pineal.brains.core.run import Run
from pineal.brains.tree.nodes import Check, Shape, TreeNode
from pineal.contract.errors import ContractError

_LEAST = math.ulp(0.0)


class InOrder(TreeNode):
    """A sequence or a selector. Its slot is the place of the running child, or `~place` of the last that it reached."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._slot = builder.slot(shape.kind, -1)
        self._go_on = SUCCESS if shape.kind == "sequence" else FAILURE
        self._reactive = bool(shape.settings.get("reactive"))
        steps = [(k, c.direct if isinstance(c, Check) else None, c.tick) for k, c in enumerate(self.children)]
        self._all = tuple(steps)
        self._from = [self._all if self._reactive else self._all[place:] for place in range(len(steps))]

    def _words(self, shape: Shape) -> str:
        return f"reactive {shape.kind}" if shape.settings.get("reactive") else shape.kind

    def tick(self, run: Run) -> Status:
        was, go_on, skipped = run._slots[self._slot], self._go_on, 0
        for place, test, tick in self._from[was] if was > 0 else self._all:  # noqa: B007 - it is read afterwards
            status = tick(run) if test is None else SUCCESS if test(run.me) else FAILURE
            if status is not go_on:
                if status is not SKIPPED:
                    break
                skipped += 1
        else:
            status = SKIPPED if skipped and skipped == len(self._all) else go_on
        run._slots[self._slot] = place if status is RUNNING else ~place
        if was > place:
            self.children[was].halt(run)
        return status

    def halt(self, run: Run) -> None:
        was, run._slots[self._slot] = run._slots[self._slot], -1
        if was >= 0:
            self.children[was].halt(run)

    def seen(self, run: Run, status: Status) -> Sequence[Status | None]:
        place = max(run._slots[self._slot], ~run._slots[self._slot])
        return [*[self._go_on] * place, status, *[None] * (len(self.children) - place - 1)]


class Shuffled(TreeNode):
    """A sequence or a selector that draws its order at each start. Its slot has that, its place, and if it runs."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._slot = builder.slot(f"random {shape.kind}")
        self._go_on = SUCCESS if shape.kind == "sequence" else FAILURE
        self._where = builder.where(f"a weight of the random {shape.kind}")
        self._weights = [builder.number(each, "a weight") for each in shape.settings["weights"]]

    def _words(self, shape: Shape) -> str:
        return f"random {shape.kind}"

    def _draw(self, run: Run) -> tuple[int, ...]:
        """Each comes first in proportion to its weight. One whose weight is 0, or unknown, is left out."""
        weights = [weight(run) or 0.0 for weight in self._weights]
        if min(weights) < 0:
            raise ContractError(f"{self._where} is {min(weights):g}, and must not be below 0")
        # A race, with exponential times. As powers of the draws, those of light children would all round to 0.
        times = {place: -math.log(run.random() or _LEAST) / weight for place, weight in enumerate(weights) if weight}
        return tuple(sorted(times, key=times.__getitem__))

    def tick(self, run: Run) -> Status:
        held = run._slots[self._slot]
        order, first = held[:2] if held and held[2] else (self._draw(run), 0)
        for place in range(first, len(order)):
            status = self.children[order[place]].tick(run)
            if status is not self._go_on and status is not SKIPPED:
                run._slots[self._slot] = order, place, status is RUNNING
                return status
        run._slots[self._slot] = order, len(order), False
        return self._go_on

    def halt(self, run: Run) -> None:
        held = run._slots[self._slot]
        if held and held[2]:
            run._slots[self._slot] = None
            self.children[held[0][held[1]]].halt(run)

    def seen(self, run: Run, status: Status) -> Sequence[Status | None]:
        order, place, _ = run._slots[self._slot] or ((), 0, False)
        came = dict.fromkeys(order[:place], self._go_on) | dict.fromkeys(order[place : place + 1], status)
        return [came.get(child) for child in range(len(self.children))]


class Parallel(TreeNode):
    """Its slot has whether it runs, and what each child has come to. One that has ended is not ticked again."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._slot = builder.slot(shape.kind)
        self._where = builder.where("a parallel")
        self._succeed, self._fail = (
            builder.number(shape.settings[key], f"a parallel's {key}") for key in ("succeed", "fail")
        )

    def _count(self, wanted: float | None) -> int:
        """As in BehaviorTree.CPP, -1 is all of them, -2 all but one, and so on."""
        count = len(self.children)
        if wanted is None or not 0 < abs(wanted) <= count:
            raise ContractError(f"{self._where} has {count} children, so it cannot wait for {wanted} of them")
        return int(wanted if wanted > 0 else count + wanted + 1)

    def _verdict(self, run: Run, came: list[str | None]) -> Status:
        skipped, failed = came.count("skipped"), came.count("failure")
        if skipped == len(came):
            return SKIPPED
        succeed = min(self._count(self._succeed(run)), len(came) - skipped)
        if came.count("success") >= succeed:
            return SUCCESS
        return FAILURE if failed >= self._count(self._fail(run)) or len(came) - skipped - failed < succeed else RUNNING

    def tick(self, run: Run) -> Status:
        held = run._slots[self._slot]
        came: list[str | None] = list(held[1]) if held and held[0] else [None] * len(self.children)
        verdict = RUNNING
        for place, child in enumerate(self.children):
            if came[place] in (None, "running"):
                came[place] = child.tick(run).value
                run._slots[self._slot] = True, tuple(came)
                if came[place] != "running" and (verdict := self._verdict(run, came)) is not RUNNING:
                    self.halt(run)
                    break
        return verdict

    def halt(self, run: Run) -> None:
        held = run._slots[self._slot]
        if held and held[0]:
            run._slots[self._slot] = False, tuple(None if came == "running" else came for came in held[1])
            for child, came in zip(self.children, held[1], strict=True):
                if came == "running":
                    child.halt(run)

    def seen(self, run: Run, status: Status) -> Sequence[Status | None]:
        held = run._slots[self._slot]
        return [came and Status(came) for came in held[1]] if held else [None] * len(self.children)
