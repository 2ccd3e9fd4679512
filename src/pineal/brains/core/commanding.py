"""`each`: one brain steers many bodies, as a commander does."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Any, TypeVar
from uuid import UUID

from pineal.brains.core import saving
from pineal.brains.core.blackboards import TEAM
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked, several
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Behaviour, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import name_for
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.values import a_or_an, is_id, native, show
from pineal.mind.memory import EXISTS
from pineal.protocol.choices import Choice, Weighed

_MOST_LISTED = 50
MESSAGE = ("sender", "content")  # What a message puts on the blackboard, when it is an event.

T = TypeVar("T")
Member = tuple[Run, Status | None, tuple[Any, ...]]  # With its last status, and its slots as they then were.


class Each(Behaviour):
    def __init__(self, behaviour: Behaviour, among: Any) -> None:
        self.behaviour, self.among, self.name = behaviour, among, f"each {name_for(behaviour)}"

    def _build(self, builder: Builder) -> Node:
        return Commanding(builder, self)


class Commanding(Node):
    def __init__(self, builder: Builder, each: Each) -> None:
        self.label = each.name
        if each.among is None and builder.model is None:
            raise ContractError(f'{builder.where(each.name)} has no world to list its bodies; give it among="me.units"')
        self._among = None if each.among is None else builder.value(each.among, f"the bodies of {each.name}")
        self._slot = builder.slot(each.name, (), self)
        inner = builder.apart(self._slot)
        program = self._program = inner.program
        program.root = inner.node(each.behaviour)
        self.repeats = program.root.repeats
        names = sorted(name for name in (program.known - program.written) | {TEAM} if "/" not in name)
        self._inherited = [(name, builder.reader(name)) for name in names]
        keys = {name: key for name in names if (key := builder.key(name))}
        for name in keys.keys() & program.read.keys():
            builder.program.read.setdefault(keys[name], program.read[name])
        program.check(names)

        def finish() -> None:
            """Only now is it known which names the commander finds, whose change must start a leaf afresh."""
            found = builder.program.found
            program.found |= {name: found[key] for name, key in keys.items() if key in found}
            inner.finish()

        builder.afterwards.append(finish)
        builder.program.known |= program.known & set(MESSAGE)
        builder.program.events |= program.events
        builder.program.texts += program.texts
        builder.program.listeners.append(self)
        builder.program.lasting.append(self)

    def _listed(self, run: Run) -> list[Any]:
        assert self._among
        return list(several(self._among(run), f"the among= of {self.label} must give several bodies"))

    def _bodies(self, run: Run) -> list[Any]:
        if not run._host.in_mind:
            return self._listed(run)
        memory = run.me._runtime.memory
        with run._host.weighing():
            run._host.members(run, ())  # So that it hears of a new one.
            commanded = {id: None for id, record in memory.records.items() if record.commanded and record.present}
            ids = [getattr(body, "id", body) for body in (commanded if self._among is None else self._listed(run))]
            for id in ids:
                memory.note_read(id, EXISTS)
        return [id for id in ids if id in commanded]

    def _enlist(self, run: Run, body: Any) -> Run:
        host, board = run._host, self._program.blackboard({}, check=False)
        seed = 0 if host.in_mind else int(run.random() * 2**53)
        member = Run(self._program, run.me if host.in_mind else body, host.board(board), seed, host)
        member._body, member.time = body if host.in_mind else None, run.time
        return member

    def tick(self, run: Run) -> Status:
        in_mind = run._host.in_mind
        before = {_key(each[0]._body if in_mind else each[0].me): each for each in run._slots[self._slot]}
        bodies = {_key(body): body for body in self._bodies(run)}
        members: list[Member] = [before.get(key) or (self._enlist(run, body), None, ()) for key, body in bodies.items()]
        try:
            _dismiss([each for key, each in before.items() if key not in bodies])
            inherited = self._inheritance(run)
            for place, (member, was, _) in enumerate(members):
                if was in (None, RUNNING) or self._program.root.repeats:
                    _hand_down(member, inherited)
                    status = _have(run, member, member._tick)
                    members[place] = member, status, tuple(member._slots) if in_mind else ()
                    if was is RUNNING and status is not RUNNING:
                        run._host.again()
        finally:
            run._slots[self._slot] = tuple(members)
        if self.repeats or not members or any(status is RUNNING for _, status, _ in members):
            return RUNNING
        self.halt(run)
        failed = [member for member, status, _ in members if status is FAILURE]
        if failed:
            run._failure = failed[0]._failure
        return FAILURE if failed else SUCCESS

    def _inheritance(self, run: Run) -> dict[str, Any]:
        return {name: read(run) for name, read in self._inherited}

    def halt(self, run: Run) -> None:
        members, run._slots[self._slot] = run._slots[self._slot], ()
        _dismiss(members)

    def listens(self, run: Run) -> bool:
        return bool(run._slots[self._slot])

    def hear(self, run: Run, event: str, values: dict[str, Any]) -> bool:
        if event not in self._program.events:
            return False
        own = {name: value for name, value in values.items() if name in self._program.known}
        inherited = self._inheritance(run)
        for member, *_ in run._slots[self._slot]:
            _hand_down(member, inherited)
        heard = [_have(run, member, lambda each: each._hear(event, own)) for member, *_ in run._slots[self._slot]]
        return any(heard)

    def encode(self, run: Run, value: tuple[Member, ...]) -> Any:
        return [
            [
                each._body if run._host.in_mind else each.me,
                None if status is None else status.value,
                saving.state_of(each),
            ]
            for each, status, _ in value
        ]

    def decode(self, run: Run, data: Any, halted: bool) -> tuple[Member, ...]:
        members: list[Member] = []
        seed = run._seed
        for body, status, state in data:
            saving.restore(member := self._enlist(run, body), state, halted=halted)
            members.append((member, status and Status(status), ()))
        run._seed = seed
        return tuple(members)

    def choices(self, run: Run) -> Iterator[Choice]:
        members = [member for member, *_ in run._slots[self._slot]]
        options = tuple(
            Weighed(_name(member), "chosen" if (doing := self._program.root.doing(member)) else "", note=doing or "")
            for member in members[:_MOST_LISTED]
        )
        count = f"{len(members)} bod{'y' if len(members) == 1 else 'ies'}"
        first = members and self._foremost(members)
        words = f"steers {count}" + (f", among them {_name(first)}" if first else "")
        yield Choice("commander", self.label, _name(first) if first else None, words, "list", options)
        if first:
            yield from first._choices()

    def _foremost(self, members: list[Run]) -> Run:
        """In a mind, the one whose leaf started last, since `why` speaks of the newest action. Else the first busy."""
        serials = [max((getattr(value, "serial", 0) for value in each._slots), default=0) for each in members]
        if newest := max(serials):
            return members[serials.index(newest)]
        return next(filter(self._program.root.doing, members), members[0])

    def doing(self, run: Run) -> str | None:
        members = [member for member, *_ in run._slots[self._slot]]
        return self._program.root.doing(self._foremost(members)) if members else None


def _key(body: Any) -> Any:
    """An ECS's number or name is the same body though it is not the same object."""
    if isinstance(body, tuple | UUID):
        with suppress(TypeError):
            return frozenset([body])
    return (plain,) if is_id(plain := native(body)) else id(body)


def _hand_down(member: Run, inherited: dict[str, Any]) -> None:
    """What the commander has unset is gone for the member too."""
    member.blackboard.update(inherited)
    for name, value in inherited.items():
        if value is UNKNOWN:
            del member.blackboard[name]


def _have(commander: Run, member: Run, work: Callable[[Run], T]) -> T:
    """On the commander's clock. An event that a leaf sends to the member waits until the work is over."""
    member._dt, member.time, member._busy = commander._dt, commander.time, True
    try:
        result = work(member)
    finally:
        member._busy = False
    if member._later:
        member._catch_up()
    return result


def _dismiss(members: Iterable[Member]) -> None:
    """One that raises does not spare the rest."""
    with ExitStack() as leaving:
        for member, *_ in reversed(list(members)):
            member._busy = True  # Nothing that its exits send is heard any more.
            leaving.callback(member._halt)


def _name(member: Run) -> str:
    me = member.me
    names = (native(each) for each in (member._body, me, getattr(me, "id", None), getattr(me, "name", None)))
    if (name := next(filter(is_id, names), None)) is not None:
        return str(name)
    return a_or_an(type(me).__name__) if repr(me) == object.__repr__(me) else show(me)


def each(behaviour: Any, among: Any = None) -> Behaviour:
    """Have each of several bodies follow this, with a place and a blackboard of its own.

    In a world they are the bodies that the agent commands, or those of them that `among` gives. In its conditions
    `me` is that body, and its actions are that body's. What it does not declare, it reads from its commander.
    If it runs once, as an action or a machine does, this ends when it has for all, and fails if it failed for any.
    """
    return Each(behaviour_of(behaviour, "what each body does"), checked(among, "among="))
