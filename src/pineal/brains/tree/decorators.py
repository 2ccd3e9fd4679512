"""Nodes that change how one child runs, or what it comes to. All time is game time."""

from pineal.brains.core.blackboards import Namespace
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import text_of
from pineal.brains.core.nodes import FAILURE, RUNNING, SKIPPED, SUCCESS, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import name_for
from pineal.brains.tree.nodes import Decorator, Shape, TreeNode
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import EPSILON

_RESULTS = {
    "invert": {SUCCESS: FAILURE, FAILURE: SUCCESS},
    "force success": {FAILURE: SUCCESS},
    "force failure": {SUCCESS: FAILURE},
}


class Recast(Decorator):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        results = _RESULTS[shape.kind]
        self._success, self._failure = results.get(SUCCESS, SUCCESS), results.get(FAILURE, FAILURE)

    def tick(self, run: Run) -> Status:
        status = run._slots[self._last] = self._child.tick(run)
        return self._success if status is SUCCESS else self._failure if status is FAILURE else status


class Loop(Decorator):
    """`repeat` and `retry`. A child that ends in the tick in which it began is begun again only in the next."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._slot = builder.slot(shape.kind, 0)
        self._again = SUCCESS if shape.kind == "repeat" else FAILURE
        self._counted = shape.settings["times"] is not None
        self._times = builder.number(shape.settings["times"], f"the times of {shape.kind}")

    def _words(self, shape: Shape) -> str:
        times = shape.settings["times"]
        return shape.kind if times is None else f"{shape.kind} {text_of(times)} times"

    def tick(self, run: Run) -> Status:
        slots, times = run._slots, self._times(run)
        if times is None and self._counted:
            self.halt(run)
            return FAILURE
        endless = times is None or times < 0  # As in BehaviorTree.CPP.
        while endless or slots[self._slot] < times:
            was_running = slots[self._last] is RUNNING
            status = slots[self._last] = self._child.tick(run)
            if status is RUNNING:
                return RUNNING
            if status is not self._again:
                slots[self._slot] = 0
                return status
            slots[self._slot] += not endless
            if not was_running and (endless or slots[self._slot] < times):
                (run._host.poll if endless else run._host.again)()
                return RUNNING
        self.halt(run)  # `times` may have shrunk while it ran.
        return self._again

    def halt(self, run: Run) -> None:
        run._slots[self._slot] = 0
        super().halt(run)


class _Timer(TreeNode):
    """Its slot is the time at which its span is over."""

    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._slot = builder.slot(shape.kind)
        self._seconds = builder.number(shape.settings["seconds"], f"the seconds of {shape.kind}")

    def _words(self, shape: Shape) -> str:
        return f"{shape.kind} {text_of(shape.settings['seconds'])} s"

    def _set(self, run: Run) -> bool:
        """False if the span is not known."""
        if (seconds := self._seconds(run)) is not None:
            run._slots[self._slot] = run.time + seconds
        return seconds is not None

    def _is_over(self, run: Run) -> bool:
        if not (over := bool(run.time + EPSILON >= run._slots[self._slot])):
            run._host.wake_at(run._slots[self._slot])
        return over

    def halt(self, run: Run) -> None:
        run._slots[self._slot] = None
        super().halt(run)


class Wait(_Timer):
    def tick(self, run: Run) -> Status:
        if run._slots[self._slot] is None and not self._set(run):
            return FAILURE
        if not self._is_over(run):
            return RUNNING
        run._slots[self._slot] = None
        return SUCCESS


class Timeout(_Timer, Decorator):
    """The child is always ticked once. When the time is up it is halted, and not ticked again."""

    excuse = "ran out"

    def tick(self, run: Run) -> Status:
        if not self._set(run) if run._slots[self._slot] is None else self._is_over(run):
            self.halt(run)
            run._slots[self._last] = None
            return FAILURE
        if (status := Decorator.tick(self, run)) is RUNNING:
            run._host.wake_at(run._slots[self._slot])
        else:
            run._slots[self._slot] = None
        return status


class Delay(_Timer, Decorator):
    def tick(self, run: Run) -> Status:
        if run._slots[self._slot] is None:
            run._slots[self._last] = None
            if not self._set(run):
                return FAILURE
        if not self._is_over(run):
            return RUNNING
        if (status := Decorator.tick(self, run)) is not RUNNING:
            run._slots[self._slot] = None
        return status


class Cooldown(_Timer, Decorator):
    excuse = "was not over"

    def tick(self, run: Run) -> Status:
        if run._slots[self._slot] is not None and not self._is_over(run):
            run._slots[self._last] = None
            return FAILURE
        if (status := Decorator.tick(self, run)) is SUCCESS and self._set(run):
            run._host.wake_at(run._slots[self._slot])
        return status

    def halt(self, run: Run) -> None:
        Decorator.halt(self, run)


class Once(Decorator):
    def __init__(self, builder: Builder, shape: Shape) -> None:
        super().__init__(builder, shape)
        self._then_skip = bool(shape.settings.get("then_skip"))

    def tick(self, run: Run) -> Status:
        last: Status | None = run._slots[self._last]
        if last is SUCCESS or last is FAILURE:
            return SKIPPED if self._then_skip else last
        return super().tick(run)


class Subtree(Decorator):
    """A brain with a blackboard of its own. `ports` are names outside, `values` formulas, and `own` its defaults."""

    def _grow(self, builder: Builder, shape: Shape) -> list[Node]:
        settings, name = shape.settings, name_for(shape.children[0])
        values = {port: builder.value(source, f"{name}'s {port}") for port, source in settings["values"].items()}
        own = settings.get("own", {})
        names = Namespace(
            builder.names, builder.private(name), settings["ports"], values, frozenset(own), settings["shares"]
        )
        with builder.within("subtree", names):
            for port, default in own.items():
                builder.declare(port, default)
            asked = names.asked
            asked.clear()
            children = super()._grow(builder, shape)
        if settings.get("checked"):
            for port in (port for port in (*settings["ports"], *values, *own) if port not in asked):
                raise ContractError(
                    f'"{name}" uses no {port!r}, which "{builder.brain}" passes it; {suggest(port, asked)}'
                )
        return children

    def _words(self, shape: Shape) -> str:
        given = {**shape.settings["ports"], **shape.settings["values"], **shape.settings.get("own", {})}
        return " ".join(["subtree", ", ".join(f"{port}={text_of(source)}" for port, source in given.items())]).strip()
