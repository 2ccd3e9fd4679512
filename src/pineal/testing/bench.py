"""One agent with a real mind, and no world: the test says what it perceives and how its requests end."""

import itertools
from functools import cached_property
from typing import Any, Self

from msgspec.structs import replace

from pineal.contract.actions import bind
from pineal.contract.channels import SPEECH_ACTS, VOICE
from pineal.contract.contract import model_of
from pineal.contract.errors import ActionFailed, ContractError, suggest
from pineal.contract.kinds import Kind
from pineal.contract.values import EPSILON, NOBODY, EntityId, check_seconds, is_id, plain
from pineal.hosts.inline import InlineHost
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.mind.why_not import why_not
from pineal.protocol import acl
from pineal.protocol.acl import Message, Report
from pineal.protocol.deliveries import Adopt, Batch, Delivery, Heard, Percept
from pineal.protocol.explanation import Explanation
from pineal.protocol.faults import Faults
from pineal.testing.desk import Desk
from pineal.testing.requests import Request
from pineal.world.clock import Clock
from pineal.world.simulation import Simulation
from pineal.world.tuning import Tuning

_DT = 0.1  # Seconds, while time passes.
_MOST_ROUNDS = 50  # Of bookkeeping at one moment, such as the ending of a cancelled action.
_PATIENCE = 120.0  # Seconds for which the test's own questions and requests stand.


class Bench:
    """`body` is the agent's own, given as to `believe`. A crash in a plan is raised, and `me.think` is waited for."""

    def __init__(self, mind: Mind, body: Any, /, *, params: Any = None, seed: int = 0, **props: Any) -> None:
        if not isinstance(mind, Mind):
            raise TypeError(f"the first argument must be a pineal.Mind, not {mind!r}")
        self._model, self._mind = model_of(mind._contract), mind
        self._clock, self._faults = Clock(), Faults(strict=True)
        self._host = InlineHost(self._model, seed, self._faults, None, lockstep=True)
        self._desk = Desk(self._model, self._speak)
        self._things: dict[EntityId, tuple[Kind, dict[str, Any]]] = {}
        self._commanded: set[EntityId] = set()
        self._count = itertools.count(1)
        self._me = self._perceive(body, props, own=True)
        self._host.add(self._me, mind, plain({} if params is None else params, self._reference))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancel its plans, so that their `finally` blocks run."""
        self._host.close()
        self._faults.raise_due()

    @property
    def time(self) -> float:
        return self._clock.time

    # What it perceives.

    def believe(self, entity: Any, /, **props: Any) -> EntityId:
        """Put an entity or an event in its view, and return the id. What is not given is unknown to it.

        `entity` is a class or its name, with `id=` and properties; the id of one given before, with what has
        changed; or one of the game's objects, which is read as a world would read it.
        """
        return self._perceive(entity, props, own=False)

    def command(self, entity: Any, /, **props: Any) -> EntityId:
        """As `believe`, for a body that the agent commands."""
        return self._perceive(entity, props, own=False, commanded=True)

    def _perceive(self, entity: Any, props: dict[str, Any], *, own: bool, commanded: bool = False) -> EntityId:
        id, kind, values = self._describe(entity, props, own=own)
        if commanded:
            self._commanded.add(id)
        own = own or id == self._me or id in self._commanded
        for name, value in props.items():
            prop = kind.properties.get(name)
            if prop is None or prop.access == "hidden":
                self._model.ontology.property_type((kind.name,), name)
            elif prop.access == "private" and not own:
                raise ContractError(f"{kind.name}.{name} is private, so only {id} itself can perceive it")
            else:
                values[name] = self._checked(kind, name, value)
        allowed = ("public", "private") if own else ("public",)
        values = {name: value for name, value in values.items() if kind.properties[name].access in allowed}
        self._things[id] = kind, values
        percept = Percept(
            id, kind.name, "in view", dict(values), "perceived", "sight", frozenset(("pos", *values)), self.time
        )
        if own:
            percept = replace(percept, source="self", via=self._me if id in self._commanded else None)
        self._desk.news.percepts.append(replace(percept, status="once") if kind.is_event else percept)
        return id

    def _describe(self, entity: Any, props: dict[str, Any], *, own: bool) -> tuple[EntityId, Kind, dict[str, Any]]:
        ontology, id = self._model.ontology, props.pop("id", None)
        if is_id(entity) and entity in self._things:
            return entity, self._things[entity][0], dict(self._things[entity][1])
        if isinstance(entity, type) or is_id(entity):
            if is_id(entity) and entity not in ontology.kinds:
                hint = suggest(entity, [*self._things, *ontology.kinds])
                raise ContractError(f"{entity!r} is neither a class nor an entity on the bench; {hint}")
            kind = ontology.kind(entity)
            id = id if id is not None else "me" if own else f"{kind.name.lower()} {next(self._count)}"
            return id, kind, {}
        kind = ontology.kind_of(entity) or ontology.kind(type(entity))
        if kind.is_event:
            self._reader.population.emit(entity, {})
            read = self._reader.perception.events.pop()
        else:
            self._reader.mirror.containment.outdate()
            read = self._reader.population.describe(entity, id, agent=own)
            if kind.holds and read.id not in self._reader.mirror.entities:  # What it lists is then read as inside it.
                self._reader.population.add(read, watched=False)
        return read.id, kind, dict(read.values)

    @cached_property
    def _reader(self) -> Simulation:
        """An empty world, which is never stepped, to read the game's objects."""
        return Simulation(self._model, None, 0, self._faults, self._host, Tuning())

    def _checked(self, kind: Kind, name: str, value: Any) -> Any:
        value = plain(value, self._reference, frozen=True)
        try:
            return None if value is None else plain(kind.properties[name].type.accept(value), frozen=True)
        except ValueError as error:
            raise ContractError(f"{kind.name}.{name} {error}") from None

    def _reference(self, value: Any) -> Any:
        ontology = self._model.ontology
        if ontology.kind_of(value) is None:
            return None
        return NOBODY if (id := ontology.own_id(value)) is None else id

    def _known(self, entity: Any) -> EntityId:
        id = entity if is_id(entity) else self._model.ontology.own_id(entity)
        if id is None or id not in self._things:
            raise ContractError(
                f"{entity!r} is not on the bench; give it to believe first ({suggest(id, self._things)})"
            )
        return id

    def lose(self, entity: Any) -> None:
        """It leaves view, and the belief stays and ages."""
        self._commanded.discard(id := self._known(entity))
        self._desk.news.percepts.append(Percept(id, self._things[id][0].name, "left", time=self.time))

    def miss(self, entity: Any) -> None:
        """It is not where it was believed to be."""
        self._commanded.discard(id := self._known(entity))
        self._desk.news.percepts.append(Percept(id, self._things[id][0].name, "missing", time=self.time))

    def hear(self, sender: Any, content: Any, /, *args: Any, act: str = "tell", channel: str = VOICE) -> None:
        """Another agent speaks to it. With any `act` but "tell", give a name and its arguments."""
        if act not in SPEECH_ACTS:
            raise ContractError(f"{act!r} is not a way to speak; {suggest(act, SPEECH_ACTS)}")
        if act == "tell" and args:
            raise TypeError("a tell has one content; put its parts in a list")
        until = self.time + _PATIENCE
        if act != "tell":
            name = content.__name__ if isinstance(content, Goal) else self._model.action_name(content)
            content = {"name": name, "args": (self._me, *args) if act == "propose" else args, "until": until}
        who, by, conversation = self._known(sender), None if act == "tell" else until, f"bench-{next(self._count)}"
        channel = self._model.channel(channel).name
        self._speak(Message(acl.OPENERS[act], who, (self._me,), content, channel, act, conversation, by))

    def _speak(self, message: Message) -> None:
        def report(id: EntityId) -> Report:
            return Report(id, self._things[id][0].name, {}, {})

        def swap(part: Any) -> Any:
            id = self._reference(part)
            return report(id) if id in self._things else id

        heard = replace(message, content=plain(message.content, swap))
        self._desk.news.heard.append(Heard(heard, report(self._known(message.sender))))

    def adopt(self, goal: Goal | str, /, *args: Any) -> None:
        """Give it one of its mind's goals, as `World.adopt` does."""
        if (found := self._mind._find_goal(goal)) is None:
            raise self._mind._no_goal(self._me, goal)
        sent = plain(args, self._reference)
        try:
            bind(found.__name__, found._parameters, sent)
        except ActionFailed as failure:
            raise ContractError(failure.reason) from None
        self._desk.news.commands.append(Adopt(-next(self._count), found._name, sent, None))

    # What it does.

    def _step(self, dt: float) -> None:
        for again in range(_MOST_ROUNDS):
            if again and not (self._desk.news or self._host.owes(self._me)):
                return
            self._clock.advance(0 if again else dt)
            news, self._desk.news = self._desk.news, Delivery()
            self._host.deliver(Batch(self._clock.step, self.time, {self._me: news}))
            for request in self._host.take():
                self._desk.take(request)
            self._faults.raise_due()

    def next(self, within: float = 10.0) -> Request:
        """Its next request, letting up to `within` seconds of game time pass. With none, the test fails, saying why."""
        check_seconds(within, "within")
        end = self.time + within
        self._step(0)
        while not self._desk.unread and self.time + EPSILON < end:
            self._step(min(_DT, end - self.time))
        if not self._desk.unread:
            raise AssertionError(f"{self._me} asked for nothing within {within:g} s. {self.why()}")
        return self._desk.unread.popleft()

    def wait(self, seconds: float) -> list[Request]:
        """Let game time pass, and return every request that has not yet been read."""
        check_seconds(seconds, "the time to wait")
        end = self.time + seconds
        self._step(0)
        while self.time + EPSILON < end:
            self._step(min(_DT, end - self.time))
        unread = list(self._desk.unread)
        self._desk.unread.clear()
        return unread

    def why(self) -> Explanation:
        """As `World.why`."""
        self._step(0)
        return self._host.why(self._me, None)

    def why_not(self, goal: Goal | str) -> Explanation:
        """As `World.why_not`."""
        self._step(0)
        return why_not(self._host.runtime(self._me), goal)
