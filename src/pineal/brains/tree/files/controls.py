"""The nodes with several children that only files have."""

from collections.abc import Sequence
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Act
from pineal.brains.core.formulas import text_of
from pineal.brains.core.nodes import FAILURE, RUNNING, SKIPPED, SUCCESS, Status
from pineal.brains.core.run import Run
from pineal.brains.tree.files.literals import guess
from pineal.brains.tree.nodes import Shape, TreeNode
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.types import same


class Control(TreeNode):
    """Its slot has whether it runs, and what each child has come to since it began."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._slot = builder.slot(shape.kind)
        self._blank: tuple[str | None, ...] = (None,) * len(self.children)

    def _decide(self, run: Run) -> Status:
        raise NotImplementedError

    def _kept(self, came: Sequence[str | None]) -> tuple[str | None, ...]:
        """What it starts afresh with."""
        return self._blank

    def _runs(self, run: Run) -> bool:
        return bool((held := run._slots[self._slot]) and held[0])

    def _came(self, run: Run, place: int) -> Status | None:
        came = run._slots[self._slot][1][place]
        return None if came is None else Status(came)

    def _note(self, run: Run, place: int, came: str | None) -> None:
        runs, before = run._slots[self._slot]
        run._slots[self._slot] = runs, (*before[:place], came, *before[place + 1 :])

    def _tick(self, run: Run, place: int) -> Status:
        status = self.children[place].tick(run)
        self._note(run, place, status.value)
        return status

    def _finish(self, run: Run, place: int) -> Status:
        """Ticks a child, unless it has ended."""
        came = self._came(run, place)
        return self._tick(run, place) if came is None or came is RUNNING else came

    def _drop(self, run: Run, place: int) -> None:
        came = self._came(run, place)
        self._note(run, place, None)
        if came is RUNNING:
            self.children[place].halt(run)

    def _stop(self, run: Run) -> None:
        came = run._slots[self._slot][1]
        run._slots[self._slot] = False, came
        for place in range(len(came)):
            if came[place] == RUNNING.value:
                self._drop(run, place)

    def tick(self, run: Run) -> Status:
        if not self._runs(run):
            held = run._slots[self._slot]
            run._slots[self._slot] = True, self._kept(held[1]) if held else self._blank
        if (status := self._decide(run)) is not RUNNING:
            self._stop(run)
        return status

    def halt(self, run: Run) -> None:
        if self._runs(run):
            self._stop(run)

    def seen(self, run: Run, status: Status) -> Sequence[Status | None]:
        return [self._came(run, place) if run._slots[self._slot] else None for place in range(len(self.children))]

    def _in_turn(self, run: Run, count: int, go_on: Status, *, pauses: bool = False) -> Status:
        """With `pauses`, it gives way after a child that ends in the tick in which it began."""
        skipped = 0
        for place in range(count):
            fresh, status = self._came(run, place) is None, self._finish(run, place)
            if status is SKIPPED:
                skipped += 1
            elif status is not go_on:
                return status
            elif pauses and fresh and place + 1 < count:
                run._host.again()
                return RUNNING
        return SKIPPED if skipped == count else go_on


class Stepwise(Control):
    """A sequence or a selector that a reactive parent can interrupt between any two children."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._go_on: Status = shape.settings["go_on"]

    def _decide(self, run: Run) -> Status:
        return self._in_turn(run, len(self.children), self._go_on, pauses=True)


class WithMemory(Stepwise):
    """After a failure or a halt, it goes on from the child that it had reached."""

    def _kept(self, came: Sequence[str | None]) -> tuple[str | None, ...]:
        passed = tuple(SUCCESS.value if each in (SUCCESS.value, SKIPPED.value) else None for each in came)
        return passed if None in passed else self._blank


class ParallelAll(Control):
    """It lets every child end, and only then counts the failures."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._fail = builder.number(shape.settings["fail"], "max_failures")
        self._where = builder.where("a ParallelAll")

    def _decide(self, run: Run) -> Status:
        count, fail = len(self.children), self._fail(run)
        if fail is None or fail > count:
            raise ContractError(f"{self._where} has {count} children, so it cannot wait for {fail} failures")
        came = [(self._tick if self._came(run, k) is SKIPPED else self._finish)(run, k) for k in range(count)]
        if RUNNING in came:
            return RUNNING
        if came.count(SKIPPED) == count:
            return SKIPPED
        return FAILURE if came.count(FAILURE) >= (fail if fail >= 0 else count + fail + 1) else SUCCESS


class Branches(Control):
    """IfThenElse, which asks its first child once, and WhileDoElse, which asks it in every tick."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._ask = self._tick if shape.settings["reactive"] else self._finish

    def _decide(self, run: Run) -> Status:
        if (answer := self._ask(run, 0)) is RUNNING or answer is SKIPPED:
            return answer
        taken, other = (1, 2) if answer is SUCCESS else (2, 1)
        if other < len(self.children):
            self._drop(run, other)
        return self._tick(run, taken) if taken < len(self.children) else FAILURE


class Switch(Control):
    """Its last child is for when no case fits, or the variable is unknown."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._variable = builder.value(shape.settings["variable"], "a switch's variable")
        self._cases = [builder.value(case, "a switch's case") for case in shape.settings["cases"]]

    def _words(self, shape: Shape) -> str:
        cases = ", ".join(map(text_of, shape.settings["cases"]))
        return f"switch on {text_of(shape.settings['variable'])}: {cases}, or else"

    def _decide(self, run: Run) -> Status:
        value = _plain(self._variable(run))
        fitting = (k for k, case in enumerate(self._cases) if value is not UNKNOWN and same(value, _plain(case(run))))
        taken = next(fitting, len(self._cases))
        for place in range(len(self.children)):
            if place != taken:
                self._drop(run, place)
        return self._tick(run, taken)


def _plain(value: Any) -> Any:
    value = getattr(value, "id", value)
    return guess(value) if type(value) is str else value


class Owed:
    """The codec of a slot that is True while a halt has yet to be answered.

    A pre-emption is one halt. What comes back from it, and is halted before its next tick, owes nothing more.
    """

    def encode(self, run: Run, value: bool) -> bool:
        return value

    def decode(self, run: Run, data: bool, halted: bool) -> bool | None:
        return None if halted else data


class _Cleaning(Control):
    """Its last child clears up after the others. When it is halted there is time for only one tick of that."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._owed = builder.slot(f"{shape.kind} owed", None, Owed())

    def tick(self, run: Run) -> Status:
        run._slots[self._owed] = True
        return super().tick(run)

    def _stop(self, run: Run) -> None:
        run._slots[self._owed] = None
        super()._stop(run)

    def _clear_up(self, run: Run) -> None:
        last = len(self.children) - 1
        try:
            for place in range(last):
                self._drop(run, place)
            if isinstance(child := self.children[last], Act) and self._came(run, last) is None:
                child.fire(run)  # It would be cancelled before the world saw it.
            else:
                self._tick(run, last)
        finally:
            self._stop(run)


class TryCatch(_Cleaning):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._on_halt: bool = shape.settings["on_halt"]

    def _decide(self, run: Run) -> Status:
        last = len(self.children) - 1
        if (status := self._in_turn(run, last, SUCCESS)) is not FAILURE:
            return status
        return RUNNING if self._tick(run, last) is RUNNING else FAILURE

    def halt(self, run: Run) -> None:
        if self._on_halt and run._slots[self._owed] and self._came(run, len(self.children) - 1) is None:
            self._clear_up(run)
        super().halt(run)


class Finally(_Cleaning):
    def _decide(self, run: Run) -> Status:
        if (status := self._finish(run, 0)) is RUNNING:
            return RUNNING
        return cleared if (cleared := self._tick(run, 1)) in (RUNNING, FAILURE) else status

    def halt(self, run: Run) -> None:
        if run._slots[self._owed]:
            self._clear_up(run)
        super().halt(run)
