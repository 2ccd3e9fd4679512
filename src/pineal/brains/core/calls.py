"""Leaves as they run. One that has started and not ended is halted exactly once, and no other ever is."""

import inspect
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, cast

from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import Arguments, after_me
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.session import Branch, Session
from pineal.contract.actions import Action
from pineal.contract.conditions import Unknown
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.types import ANY, Parameter, type_of
from pineal.contract.values import is_id, show
from pineal.mind import acting
from pineal.mind import arguments as goal_arguments
from pineal.mind.agent import Agent
from pineal.mind.goals import Goal
from pineal.mind.memory import Belief
from pineal.mind.tasks import Cancelled

if TYPE_CHECKING:
    from pineal.brains.core.leaves import Do


class Leaf(Node):
    def __init__(self, builder: Builder, do: "Do", arguments: Arguments) -> None:
        self.label, self._name, self._arguments = do.label, do.name, arguments
        self._into = builder.writer(do.into) if do.into else None
        self.reason: int | None = None  # A tree gives it a slot, for the reason of its latest failure.

    def _ended(self, run: Run, result: Any) -> Status:
        """None is success, and any other value counts as true or false, unless it is wanted as a result."""
        self._note(run, None)
        if type(result) is Status:
            return result
        if self._into:
            self._into(run, result)
        return SUCCESS if result is None or self._into or result else FAILURE

    def _note(self, run: Run, reason: str | None) -> None:
        if self.reason is not None:
            run._slots[self.reason] = reason

    def _failed(self, run: Run, error: Exception) -> Status:
        if isinstance(error, ActionFailed):  # Copied, since its traceback would keep the leaf's frames alive.
            run._failure = ActionFailed(error.reason, code=error.code, about=error.about)
        else:
            run._failure = ActionFailed(f"{self._name} could not be done, as {error}", code="unknown_target")
        self._note(run, run._failure.reason)
        return FAILURE

    def fire(self, run: Run) -> None:
        """Do it as a state is left, where there is no time to wait for it."""
        raise NotImplementedError


class Call(Leaf):
    """A plain function. It is called in every tick, so there is nothing to halt."""

    def __init__(self, builder: Builder, do: "Do", arguments: Arguments, function: Callable[..., Any]) -> None:
        super().__init__(builder, do, arguments)
        self._function = function
        self.direct = None if arguments or do.into else builder.direct(function)

    def tick(self, run: Run) -> Status:
        try:
            if self.direct:
                result = self.direct(run.me)
                if result is None or result is True:
                    return SUCCESS
            else:
                run._host.ran_code()
                result = self._function(run.me, **self._arguments.data(run), **self._arguments.tools(run))
        except (ActionFailed, Unknown) as error:
            return self._failed(run, error)
        if result is SUCCESS or result is RUNNING:
            return result
        if inspect.iscoroutine(result) or inspect.isgenerator(result):
            result.close()
            cure = "async def" if inspect.iscoroutine(result) else "a generator"
            raise ContractError(
                f"the leaf {self._name} returned {result.__name__}(...) unfinished; make it {cure} itself"
            )
        return self._ended(run, result)

    def fire(self, run: Run) -> None:
        try:
            self.tick(run)
        except Cancelled:  # It asked for an action while its plan was being cancelled.
            return


class Live:
    """A leaf that has started. With no `work`, it has been loaded or pre-empted, and is yet to be re-entered."""

    __slots__ = ("about", "args", "serial", "work")

    def __init__(self, args: dict[str, Any] | None, about: tuple[Any, ...], serial: int = 0) -> None:
        self.args, self.about, self.serial = args, about, serial
        self.work: Any = None


class Lasting(Leaf):
    """It is started afresh when a `find` puts another entity under a name that it took."""

    repeats = False

    def __init__(self, builder: Builder, do: "Do", arguments: Arguments) -> None:
        super().__init__(builder, do, arguments)
        self._slot = builder.slot(f"do {do.name}", None, self)
        self._found: list[str] = []
        found = builder.program.found
        builder.afterwards.append(lambda: self._found.extend(sorted(key for key in found if key in arguments.keys)))
        builder.program.lasting.append(self)

    def _about(self, run: Run) -> tuple[Any, ...]:
        return tuple(map(run.blackboard.get, self._found)) if self._found else ()

    def _live(self, run: Run) -> Live | None:
        live: Live | None = run._slots[self._slot]
        if live and self._found and live.about != self._about(run) and not getattr(live.work, "outcome", None):
            self.halt(run)
            return None
        return live

    def encode(self, run: Run, value: Live) -> Any:
        return [value.args, value.about, value.serial]

    def decode(self, run: Run, data: Any, halted: bool) -> Live:
        args, about, serial = data
        return Live(None if halted else args, tuple(about), serial)


class Process(Lasting):
    """A generator, or a method that may turn out to be one. `dt = yield` gives the time since the last tick."""

    def __init__(self, builder: Builder, do: "Do", arguments: Arguments, function: Callable[..., Any]) -> None:
        super().__init__(builder, do, arguments)
        self._function = function

    def tick(self, run: Run) -> Status:
        live = self._live(run)
        try:
            if live and live.work:
                # `yield from range(3)` cannot be sent anything.
                live.work.send(run._dt if _takes_values(live.work) else None)
            else:
                args = self._arguments.data(run) if live is None or live.args is None else live.args
                work = self._function(run.me, **args, **self._arguments.tools(run))
                if not isinstance(work, Generator):
                    status = self._ended(run, work)
                    run._slots[self._slot] = None
                    return status
                live = run._slots[self._slot] = Live(args, self._about(run))
                live.work = work
                next(work)
        except BaseException as error:
            run._slots[self._slot] = None
            if isinstance(error, StopIteration):
                if error.value is RUNNING:
                    raise ContractError(f"the generator {self._name} returned RUNNING; to go on, yield") from None
                return self._ended(run, error.value)
            if isinstance(error, ActionFailed | Unknown):
                return self._failed(run, error)
            raise
        run._host.ran_code()
        return RUNNING

    def halt(self, run: Run) -> None:
        live, run._slots[self._slot] = run._slots[self._slot], None
        if live and live.work:
            try:
                live.work.close()
            except Cancelled:
                return

    def fire(self, run: Run) -> None:
        if self.tick(run) is RUNNING:
            self.halt(run)


def _takes_values(work: Any) -> bool:
    while (inner := getattr(work, "gi_yieldfrom", None)) is not None:
        work = inner
    return hasattr(work, "send")


class Branching(Lasting):
    """A leaf that runs on the mind's scheduler, as a goal of its own."""

    _goal: Goal
    _heeds_false = False  # Returning False is a failure.

    def _bound(self, run: Run, args: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def _begin(self, run: Run, live: Live) -> None:
        session = cast(Session, run._host)
        live.args = self._arguments.data(run) if live.args is None else live.args
        bound = self._bound(run, live.args)
        if not live.serial:
            live.serial = session.serial = session.serial + 1
        live.work = session.branch(session.key(run, self._slot), live.serial, self._goal, bound)

    def tick(self, run: Run) -> Status:
        live, session = self._live(run), cast(Session, run._host)
        if live is None or live.work is None:
            if not session.may_begin(session.key(run, self._slot)):
                return RUNNING
            args, serial = (live.args, live.serial) if live else (None, 0)
            live = run._slots[self._slot] = Live(args, self._about(run), serial)
            try:
                self._begin(run, live)
            except (ActionFailed, Unknown) as error:
                self.halt(run)
                return self._failed(run, error)
        branch: Branch = live.work
        if branch.outcome is None:
            return RUNNING
        self.halt(run)
        result, failure = branch.outcome
        if failure:
            return self._failed(run, failure)
        self._note(run, None)
        if self._into:
            self._into(run, result)
        return FAILURE if result is FAILURE or (result is False and self._heeds_false and not self._into) else SUCCESS

    def halt(self, run: Run) -> None:
        live, run._slots[self._slot] = run._slots[self._slot], None
        if live:
            session = cast(Session, run._host)
            session.prune(session.key(run, self._slot), live.work)

    def encode(self, run: Run, value: Live) -> Any:
        """A leaf may have ended just before a pre-emption. It must not then be done again."""
        return [*super().encode(run, value), value.work.outcome if value.work else None]

    def decode(self, run: Run, data: Any, halted: bool) -> Live:
        live = super().decode(run, data[:3], halted)
        if data[3]:
            live.work = Branch()
            live.work.outcome = data[3]
        elif live.args is not None:  # At once, so that it finds the action that it had under way.
            try:
                self._begin(run, live)
            except ActionFailed:
                live.args = None
        return live


class Plan(Branching):
    """An `async def`, or a goal with all its plans."""

    def __init__(self, builder: Builder, do: "Do", arguments: Arguments) -> None:
        super().__init__(builder, do, arguments)
        self._goal = do.what if isinstance(do.what, Goal) else _goal_for(builder, do, arguments)
        self._heeds_false = not isinstance(do.what, Goal)

    def _bound(self, run: Run, args: dict[str, Any]) -> dict[str, Any]:
        runtime, goal = cast(Session, run._host).runtime, self._goal
        given = args | self._arguments.tools(run)
        bound = {p.name: given.get(p.name, p.default) for p in goal._parameters}
        for p in goal._parameters:
            if p.type.form == "entity" and (bound[p.name] is not None or p.required):
                if not (is_id(bound[p.name]) or isinstance(bound[p.name], Belief)):
                    raise Unknown(f"its {p.name} is {show(bound[p.name])}")
                bound[p.name] = runtime.id_of(bound[p.name])
        goal_arguments.check_entities(runtime.memory, goal.__name__, goal._parameters, bound)
        return bound


def _goal_for(builder: Builder, do: "Do", arguments: Arguments) -> Goal:
    """Its parameters may be of any class, since the blackboard is one; a goal's must be data or entities."""
    assert builder.contract and builder.model
    function, kinds = do.what, builder.model.ontology.names
    own = [p for p in after_me(function) if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    parameters = [Parameter(p.name, type_of(p.annotation, kinds, namespace) or ANY, p.default) for p in own]
    parameters += [Parameter(name, ANY) for name in do.named if name not in [p.name for p in own]]

    async def plan(me: Agent, *values: Any) -> Any:
        return await function(me, **{p.name: value for p, value in zip(parameters, values, strict=True)})

    spoken = [p.name for p in parameters if p.type.form == "entity" or (p.name == "body" and p.required)]
    text = " ".join([do.name, ", ".join(f"{{{name}}}" for name in spoken)]).strip()
    return Goal._of_leaf(builder.contract, plan, do.name.replace(" ", "_"), text, tuple(parameters))


class Act(Branching):
    """One of the contract's actions. A joint one is proposed."""

    def __init__(self, builder: Builder, do: "Do", arguments: Arguments, action: Action) -> None:
        super().__init__(builder, do, arguments)
        assert builder.contract
        self._action = action

        async def plan(me: Agent, named: dict[str, Any]) -> Any:
            if not action.joint:
                return await me.do(action.name, **named)
            own = {p.name: named.pop(p.name) for p in action.parameters if p.name in named}
            return await me.do({"name": action.name, "arguments": me._runtime.to_world(own)}, **named)

        self._goal = Goal._of_leaf(builder.contract, plan, action.name, do.name, (Parameter("named", ANY),))
        self._goal._unspoken = True

    def _bound(self, run: Run, args: dict[str, Any]) -> dict[str, Any]:
        return {"named": dict(args) if run._body is None else {"body": run._body, **args}}

    def fire(self, run: Run) -> None:
        """It belongs to no plan, so nothing cancels it."""
        runtime = cast(Session, run._host).runtime
        try:
            named = self._bound(run, self._arguments.data(run))["named"]
        except Unknown:
            return
        name, args, terms = acting.read_request(runtime, self._action.name, (), named)
        body = terms.get("body")
        runtime.weighed(name, args, {"body": None if body is None else runtime.id_of(body)})._release()
