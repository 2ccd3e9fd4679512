"""`me`: all that a plan can do."""

import inspect
import math
import random
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pineal.contract.actions import MOVES, bind
from pineal.contract.errors import ActionFailed, suggest
from pineal.contract.model import ActionRef
from pineal.contract.ontology import KindRef
from pineal.contract.values import EntityId, check_seconds, is_number
from pineal.mind import acting, arguments, conscience, thinking
from pineal.mind.beliefs import Beliefs
from pineal.mind.goals import Goal
from pineal.mind.link import Handle
from pineal.mind.memory import Belief
from pineal.mind.observer import Observer
from pineal.mind.options import Option, options
from pineal.mind.speaker import Speaker
from pineal.mind.tasks import Cancelled, ready
from pineal.mind.trace import explain
from pineal.protocol.acl import TIMEOUT
from pineal.protocol.codec import label
from pineal.protocol.deliveries import Route
from pineal.protocol.explanation import Explanation
from pineal.protocol.parts import Norm
from pineal.protocol.requests import FindRoute, Who
from pineal.protocol.streams import stream


class Agent(Observer, Speaker):
    """One character's side of a mind. Wherever a method takes a class, action or entity, a name or id will do.

    All times are game time, in seconds. A time-out raises TimeoutError.
    """

    def __repr__(self) -> str:
        return f"<Agent {self.id}>"

    if not TYPE_CHECKING:  # Hidden from type checkers, so that they still catch a misspelt method.

        def __getattr__(self, name: str) -> Any:
            hint = suggest(name, [each for each in dir(Agent) if not each.startswith("_")])
            if not name.startswith("_") and name in self._runtime.memory.records[self.id].kind.properties:
                hint = f"in Python code, its body's properties are on me.body: write me.body.{name}"
            elif name == "goto" or name in MOVES:
                hint = f'a move is an action: write await me.do("{name}", ...)'
            raise AttributeError(f"an Agent has no attribute {name!r}; {hint}")

    @property
    def id(self) -> EntityId:
        return self._runtime.id

    @property
    def body(self) -> Any:
        """Its belief about itself, private properties included."""
        return Belief(self._runtime.memory, self.id)

    @property
    def bodies(self) -> list[Any]:
        """Its beliefs about the other bodies that it commands, private properties included."""
        memory = self._runtime.memory.current()
        return [Belief(memory, id) for id in memory.others(()) if memory.records[id].commanded]

    @property
    def beliefs(self) -> Beliefs:
        return Beliefs(lambda: self._runtime, self._runtime.id_of)

    @property
    def params(self) -> Any:
        """This character's own copy of the data given to `World.add`."""
        return self._runtime.params

    @property
    def time(self) -> float:
        return self._runtime.memory.now

    @cached_property
    def rng(self) -> random.Random:
        """Its own random stream, from the world's seed."""
        return stream(self._runtime.seed, "mind", self.id)

    @property
    def progress(self) -> dict[Any, Any]:
        """The running goal's own data. It is still there when a plan is re-entered."""
        return self._runtime.pursuit().progress

    def note(self, text: str) -> None:
        """Add a remark to what `why` says of the running goal."""
        self._runtime.pursuit().note(str(text))

    def why(self) -> Explanation:
        """Its own account of what it is doing, for a character that can be asked."""
        return explain(self._runtime)

    # Acting.

    def start(self, action: ActionRef | Mapping[str, Any], /, *args: Any, **keywords: Any) -> Handle:
        """Ask for an action, and go on thinking. It is cancelled if this plan is cancelled or fails.

        It starts no sooner than the time `earliest`, and expires if it has not ended by the time `deadline`.
        `after` is an agreed request, or `(agent, action)`: it waits for that to succeed. `priority` puts it
        ahead in the world's queue. `body` is one that the agent commands. Any other keyword is an argument.
        """
        runtime = self._runtime
        if runtime.scheduler.current and runtime.scheduler.current.cancelled:
            raise Cancelled
        try:
            name, args, terms = acting.read_request(runtime, action, args, keywords)
        except ActionFailed as failure:
            return acting.refused(runtime, failure)
        if "timeout" in terms:
            raise TypeError("me.start does not wait, so it has no timeout; use deadline=, or handle.wait(timeout)")
        return acting.start(runtime, name, args, **terms)

    async def do(self, action: ActionRef | Mapping[str, Any], /, *args: Any, **keywords: Any) -> Any:
        """Do an action and return its result, or raise ActionFailed. Takes `timeout`, and the options of `start`.

        `do("goto", place)` walks to an entity or a point, or through a list of them. A choice among `options`
        is given as `do({"name": ..., "arguments": {...}})`; for a joint action, it is proposed.
        """
        await self._awake()
        runtime = self._runtime
        try:
            name, args, terms = acting.read_request(runtime, action, args, keywords)
            declared = runtime.model.actions.get(name)
            own = terms.get("body") in (None, self.id)
            if joint := declared is not None and declared.joint and own and isinstance(action, Mapping):
                acting.check_mate(runtime, name, args)
        except ActionFailed as failure:
            await ready(failure)
        check_seconds(timeout := terms.pop("timeout", None), "timeout", optional=True)
        if joint:
            return await self.propose(name, *args, timeout=TIMEOUT if timeout is None else timeout)
        handle = acting.start(runtime, name, args, **terms)
        del keywords, terms  # This frame lasts as long as the action.
        return await handle.wait(timeout)

    def options(self, body: Any = None) -> list[Option]:
        """The actions that it believes possible now, for its own body or for one that it commands.

        Each has a `name`, a `description`, and a JSON `schema` of its arguments that lists the entities that fit.
        """
        return options(self._runtime, None if body is None else self._runtime.id_of(body))

    def claim(self, entity: Any) -> AbstractAsyncContextManager[Any]:
        """`async with me.claim(job):` keeps others from claiming it, or raises ActionFailed if one has."""
        return acting.Claiming(self._runtime, entity)

    async def once(self, key: Any, steps: Callable[[], Any]) -> Any:
        """Call `steps` and await what it returns, without repeating any request when the plan is re-entered.

        It is once for each key and instance of the running goal. Afterwards it returns the same result at once.
        """
        if not callable(steps):
            if inspect.iscoroutine(steps):
                steps.close()
            raise TypeError(f"once takes a function to call, as in me.once({key!r}, lambda: me.do(...))")
        await self._awake()
        return await self._runtime.pursuit().once(f"once {label(self._runtime.to_world(key))}", steps)

    async def think(self, function: Any, /, *args: Any, timeout: float | None = 60.0) -> Any:
        """Run a slow function, or an asyncio coroutine, beside the game, and return or raise what it does.

        `timeout` is in seconds on the wall clock. Beliefs among the arguments are frozen as they now are.
        """
        if not (callable(function) or (inspect.iscoroutine(function) and not args)):
            raise TypeError(f"think takes a function and its arguments, as in me.think(solve, maze), not {function!r}")
        try:
            await self._awake(timeout)
        except BaseException:
            if inspect.iscoroutine(function):
                function.close()
            raise
        return await thinking.think(self._runtime, function, args, timeout)

    async def route(self, place: Any, *, reach: float = 0.0, avoid: Any = ()) -> Route | None:
        """The way to a place as the agent believes it, keeping off the cells of the places in `avoid`.

        None if there is none. A route that is barred names its `blockers` and counts as false. `goto` takes one.
        """
        await self._awake()
        if not (is_number(reach) and 0 <= reach < math.inf):
            raise ValueError(f"reach must be a length, 0 or more, not {reach!r}")
        target, shunned = self._runtime.to_world((place, tuple(avoid)))
        route: Route | None = await self._ending(
            self._runtime.link.post(FindRoute, target, reach, shunned), "finding a route"
        )
        return route

    async def _pursue(self, goal: Goal, args: tuple[Any, ...]) -> Any:
        await self._awake()
        runtime = self._runtime
        bound = {
            p.name: runtime.id_of(arg) if p.type.form == "entity" and (arg is not None or p.required) else arg
            for p, arg in zip(goal._parameters, args, strict=True)
        }
        try:
            arguments.check_entities(runtime.memory, goal.__name__, goal._parameters, bound)
        except ActionFailed as failure:
            await ready(failure)
        return await runtime.pursuit().pursue(goal, bound)

    # Its part in a story.

    @property
    def roles(self) -> tuple[str, ...]:
        return self._runtime.part.roles

    @property
    def scenes(self) -> tuple[str, ...]:
        """Those that it takes part in now."""
        return self._runtime.part.scenes

    @property
    def norms(self) -> tuple[Norm, ...]:
        """Those that bind it now. An obligation is listed while it is owed."""
        return self._runtime.part.norms

    def breaks(self, action: ActionRef, /, *args: Any) -> list[Norm]:
        """The prohibitions that it believes an action would break."""
        runtime, declared = self._runtime, self._runtime.model.action(action)
        return conscience.broken_by(runtime, declared, bind(declared.name, declared.parameters, runtime.to_world(args)))

    async def who(self, role: str | None = None, *, kind: KindRef | None = None) -> list[EntityId]:
        """The ids of all other agents, or of those in a role or a group. It learns nothing else of them."""
        await self._awake()
        if not (role is None or isinstance(role, str)):
            raise TypeError(f"a role is named in text; for a class, write me.who(kind=...), not {role!r}")
        name = None if kind is None else self._runtime.model.ontology.kind(kind).name
        return list(await self._ending(self._runtime.link.post(Who, role, name), "asking who there is"))
