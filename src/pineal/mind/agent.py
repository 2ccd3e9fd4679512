"""`me`: all that a plan can do."""

import inspect
import math
import random
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, overload

from pineal.contract.actions import bind
from pineal.contract.channels import VOICE
from pineal.contract.conditions import Source
from pineal.contract.errors import ActionFailed, ContractError, suggest
from pineal.contract.model import ActionRef
from pineal.contract.ontology import KindRef
from pineal.contract.values import EntityId, check_seconds, is_number
from pineal.mind import acting, arguments, conscience, proposals, thinking, waiting
from pineal.mind.beliefs import Beliefs
from pineal.mind.calls import Call, Order
from pineal.mind.goals import Goal
from pineal.mind.link import Handle, value_of
from pineal.mind.memory import Belief
from pineal.mind.options import Option, options
from pineal.mind.tasks import LAST_WORDS, Cancelled, Future, ready
from pineal.mind.trace import explain
from pineal.protocol.acl import Message
from pineal.protocol.codec import label
from pineal.protocol.deliveries import Route
from pineal.protocol.explanation import Explanation
from pineal.protocol.parts import Norm
from pineal.protocol.requests import FindRoute, Look, Request, Subscribe, Who
from pineal.protocol.streams import stream

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

T = TypeVar("T")

_PROPOSAL = 10.0  # Seconds that a mate has to accept, unless the plan says otherwise.


class Agent:
    """One character's side of a mind. Wherever a method takes a class, action or entity, a name or id will do.

    All times are game time, in seconds. A time-out raises TimeoutError.
    """

    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime

    def __repr__(self) -> str:
        return f"<Agent {self.id}>"

    if not TYPE_CHECKING:  # Hidden from type checkers, so that they still catch a misspelt method.

        def __getattr__(self, name: str) -> Any:
            hint = suggest(name, [each for each in dir(Agent) if not each.startswith("_")])
            if not name.startswith("_") and name in self._runtime.memory.records[self.id].kind.properties:
                hint = f"in Python code, its body's properties are on me.body: write me.body.{name}"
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

    @cached_property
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

    async def _awake(self, timeout: float | None = None) -> None:
        """Every await in a cancelled plan raises, before it has any effect."""
        if await self._is_cancelled():
            await Future()
        check_seconds(timeout, "timeout", optional=True)

    async def _is_cancelled(self) -> bool:
        task = self._runtime.scheduler.current
        if task is None:
            await ready(self._runtime.no_plan())
        return task is None or task.cancelled

    async def _ending(self, request: Request, words: str) -> Any:
        return value_of(await self._runtime.scheduler.wait(self._runtime.link.ending(request.number), words))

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
            return await self.propose(name, *args, timeout=_PROPOSAL if timeout is None else timeout)
        return await acting.start(runtime, name, args, **terms).wait(timeout)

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

    # Waiting and perceiving.

    async def sleep(self, seconds: float) -> None:
        """`sleep(0)` waits for the next step, and `sleep(math.inf)` for as long as the goal lasts."""
        await self._awake()
        check_seconds(0 if seconds == math.inf else seconds, "the time to sleep")
        await waiting.sleep(self._runtime, seconds)

    async def until(self, condition: Source, timeout: float | None = None, **names: Any) -> None:
        """Wait until a condition on `me`, the goal's parameters and any further `names` holds."""
        await self._awake(timeout)
        await waiting.until(self._runtime, condition, timeout, names)

    @overload
    async def find(
        self, cls: type[T], /, where: Source | None = None, timeout: float | None = None, **props: Any
    ) -> T: ...

    @overload
    async def find(
        self, cls: str, /, where: Source | None = None, timeout: float | None = None, **props: Any
    ) -> Any: ...

    async def find(
        self, cls: KindRef, /, where: Source | None = None, timeout: float | None = None, **props: Any
    ) -> Any:
        """The nearest other entity that fits, waiting for one if need be. In `where`, the candidate is `it`."""
        await self._awake(timeout)
        return await waiting.find(self._runtime, cls, where, timeout, props)

    def _target(self, target: Any, props: tuple[str, ...]) -> tuple[str | None, EntityId | None]:
        ontology, records = self._runtime.model.ontology, self._runtime.memory.records
        if isinstance(target, type) or (isinstance(target, str) and target in ontology.kinds):
            kind, id, kinds = ontology.kind(target).name, None, ontology.kind_names(target)
        else:
            kind, id = None, self._runtime.id_of(target)
            kinds = (records[id].kind.name,) if id in records else ()
        for name in props:
            ontology.property_type(kinds, name)
        return kind, id

    async def look(self, target: Any, /, *props: str) -> list[Any]:
        """Perceive a class or an entity once, with what is sent only on request. Returns those in view."""
        await self._awake()
        ids = await self._ending(self._runtime.link.post(Look, *self._target(target, props), props), "looking")
        return [Belief(self._runtime.memory, id) for id in sorted(ids, key=self._runtime.memory.distance_to)]

    def subscribe(self, target: Any = None, /, *props: str, threshold: float = 0.0, channel: str | None = None) -> None:
        """From the next step, perceive a class or an entity (or just `props` of it), or listen to a channel.

        A number or a position is sent only once it has changed by `threshold`.
        """
        if not (is_number(threshold) and threshold >= 0):
            raise ValueError(f"threshold must be a number, 0 or more, not {threshold!r}")
        self._subscribe(True, target, props, threshold, channel)

    def unsubscribe(self, target: Any = None, /, *props: str, channel: str | None = None) -> None:
        """The reverse of `subscribe`. What the contract holds open stays open."""
        self._subscribe(False, target, props, 0.0, channel)

    def _subscribe(self, on: bool, target: Any, props: tuple[str, ...], threshold: float, channel: str | None) -> None:
        if (target is None) == (channel is None):
            raise TypeError("name either a class or an entity, or channel=")
        if channel is not None:
            request = self._runtime.link.post(Subscribe, on, channel=self._runtime.model.channel(channel).name)
        else:
            request = self._runtime.link.post(Subscribe, on, *self._target(target, props), None, props, threshold)
        if refusal := self._runtime.link.refusal(request.number):
            value_of(refusal)

    # Talking.

    def _partner(self, who: Any, channel: str, timeout: float) -> EntityId:
        check_seconds(timeout, "a conversation's timeout")
        self._runtime.model.channel(channel)
        if (id := self._runtime.id_of(who)) == self.id:
            raise ValueError(f"{id} cannot hold a conversation with itself")
        return id

    def _call(self, protocol: str, who: Any, content: Any, channel: str, timeout: float) -> Call:
        runtime, partner = self._runtime, self._partner(who, channel, timeout)
        about = content if protocol == "tell" else (content["name"], content["args"])
        kind = f"{protocol} {'confirmed' if protocol == 'tell' else content['name']}"
        slot = runtime.pursuit().slot(kind, (partner, runtime.talk.encode(about)))
        return slot.take(lambda: Call.open(runtime, protocol, partner, content, channel, timeout))

    async def tell(
        self, who: Any, content: Any, *, channel: str = VOICE, confirm: bool = False, timeout: float = 10.0
    ) -> tuple[EntityId, ...] | None:
        """Say something once to one agent, to a list of them, or with None to all in earshot.

        Listeners learn what this agent believes of any entity in `content`. Returns who heard, if the channel
        gives receipts. With `confirm`, it is repeated until the one listener confirms, and is received once.
        """
        runtime, cancelled = self._runtime, await self._is_cancelled()
        runtime.model.channel(channel)
        several = isinstance(who, list | tuple | set | frozenset)
        if confirm and not cancelled:
            if several or who is None:
                raise ValueError("confirm=True needs exactly one listener; tell each in turn")
            call = self._call("tell", who, content, channel, timeout)
            await call.wait(call.result)
            return (call.who,)
        ids = None if who is None else tuple(sorted(map(runtime.id_of, who if several else [who]), key=str))
        if cancelled:
            runtime.talk.tell(ids, content, channel)
            await LAST_WORDS
            return None
        sent = (
            runtime.pursuit()
            .slot("tell", (ids, runtime.talk.encode(content)))
            .take(lambda: runtime.talk.tell(ids, content, channel))
        )
        heard_by: tuple[EntityId, ...] | None = value_of(await runtime.scheduler.wait(sent.ended, "speaking"))
        return heard_by

    async def ask(self, who: Any, question: str, /, *args: Any, channel: str = VOICE, timeout: float = 10.0) -> Any:
        """Ask, repeating as needed, and return the answer. A refusal raises ActionFailed.

        The listener answers through `mind.answer`, or with the public property of that name, or with `me.reply`.
        """
        await self._awake()
        if not isinstance(question, str):
            raise TypeError(f"a question is text, with any data after it: me.ask(who, 'where is', x), not {question!r}")
        call = self._call("ask", who, {"name": question, "args": args}, channel, timeout)
        return await call.wait(call.result)

    async def request(
        self,
        who: Any,
        action: ActionRef | Goal,
        /,
        *args: Any,
        channel: str = VOICE,
        timeout: float = 10.0,
        within: float = 120.0,
        wait: bool = True,
    ) -> Any:
        """Ask another agent to do an action or pursue a goal `within` so many seconds, and return its result.

        `timeout` is for its agreement. With `wait=False`, returns an Order as soon as it has agreed; the order
        outlives this plan. A refusal or a failure raises ActionFailed with the other's reason.
        """
        await self._awake()
        check_seconds(within, "within")
        model = self._runtime.model
        if isinstance(action, Goal):
            name, parameters = action.__name__, action._parameters
        else:
            name = model.action_name(action)
            declared = model.actions.get(name)  # Any other name may be a goal of the listener's.
            if declared and declared.joint:
                raise ContractError(f"{name} is a joint action; use me.propose({name}, mate)")
            parameters = declared.parameters if declared else ()
        args = arguments.to_send(self._runtime.memory, parameters, args)
        call = self._call("request", who, {"name": name, "args": args, "until": self.time + within}, channel, timeout)
        await call.wait(call.answered)
        return await call.wait(call.result) if wait else Order(call)

    async def propose(
        self, action: ActionRef, mate: Any, /, *args: Any, channel: str = VOICE, timeout: float = _PROPOSAL
    ) -> Any:
        """Agree on a joint action with a mate, do it, and return its result. A refusal raises ActionFailed.

        From then on, agreeing to another's proposal does not pre-empt this plan: its actions wait, and start
        afresh when the joint action is over.
        """
        await self._awake()
        declared = self._runtime.model.action(action)
        if not declared.joint:
            raise ContractError(f"{declared.name} is not joint; declare it with joint=True, or use me.do or me.request")
        partner = self._partner(mate, channel, timeout)
        return await proposals.propose(self._runtime, declared, partner, args, channel, timeout)

    async def receive(self, timeout: float | None = None, *, overheard: bool = False) -> Message:
        """The next thing told or asked, oldest first. With `overheard`, also what was said to others."""
        await self._awake(timeout)
        return await self._runtime.talk.inbox.receive(timeout, overheard)

    def reply(self, message: Message, content: Any = None, *, refuse: str | None = None) -> None:
        """Answer a received question, or `refuse` it with a reason. To anything else, this tells the sender."""
        talk = self._runtime.talk
        if message.performative == "query-ref" and not message.overheard:
            talk.responder.reply(message, content, refuse)
        else:
            talk.tell((message.sender,), content if refuse is None else refuse, message.channel)
