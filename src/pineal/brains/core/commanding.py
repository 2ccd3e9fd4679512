"""`each`: one brain steers many bodies, as a commander does."""

from collections.abc import Iterator
from typing import Any

from pineal.brains.core import saving
from pineal.brains.core.blackboards import TEAM
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import RUNNING, Behaviour, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import name_for
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.values import show
from pineal.mind.memory import EXISTS
from pineal.protocol.choices import Choice, Weighed

_MOST_LISTED = 50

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
        program = self._program = inner.build(each.behaviour)
        wanted = {key: program.read.get(key) for key in program.known - program.written if "/" not in key}
        self._inherited = [(key, builder.reader(key, where)) for key, where in sorted({**wanted, TEAM: None}.items())]
        builder.program.events |= program.events
        builder.program.texts += program.texts
        builder.program.listeners.append(self)
        builder.program.lasting.append(self)

    def _bodies(self, run: Run) -> list[Any]:
        if not run._host.in_mind:
            assert self._among
            found = self._among(run)
            return [] if found is UNKNOWN or found is None else list(found)
        memory = run.me._runtime.memory
        with run._host.weighing():
            run._host.members(run, ())  # So that it hears of a new one.
            commanded = {id: None for id, record in memory.records.items() if record.commanded and record.present}
            found = commanded if self._among is None else self._among(run)
            ids = [] if found is UNKNOWN or found is None else [getattr(body, "id", body) for body in found]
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
        before = {each[0]._body if in_mind else id(each[0].me): each for each in run._slots[self._slot]}
        bodies = {body if in_mind else id(body): body for body in self._bodies(run)}
        members: list[Member] = [before.get(key) or (self._enlist(run, body), None, ()) for key, body in bodies.items()]
        try:
            for key in [key for key in before if key not in bodies]:
                before[key][0]._halt()
            inherited = {key: value for key, read in self._inherited if (value := read(run)) is not UNKNOWN}
            for place, (member, was, _) in enumerate(members):
                if was in (None, RUNNING) or self._program.root.repeats:
                    member.blackboard.update(inherited)
                    status = self._tick_one(run, member)
                    members[place] = member, status, tuple(member._slots) if in_mind else ()
                    if was is RUNNING and status is not RUNNING:
                        run._host.again()
        finally:
            run._slots[self._slot] = tuple(members)
        return RUNNING

    def _tick_one(self, run: Run, member: Run) -> Status:
        member._dt, member.time, member._busy = run._dt, run.time, True
        try:
            status = member._tick(member)
        finally:
            member._busy = False
        member._catch_up()
        return status

    def halt(self, run: Run) -> None:
        members, run._slots[self._slot] = run._slots[self._slot], ()
        for member, *_ in members:
            member._halt()

    def listens(self, run: Run) -> bool:
        return bool(run._slots[self._slot])

    def hear(self, run: Run, event: str, values: dict[str, Any]) -> bool:
        own = {name: value for name, value in values.items() if name in self._program.known}
        heard = [member._hear(event, own) for member, *_ in run._slots[self._slot] if event in self._program.events]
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
        """In a mind, the one whose leaf started last, since `why` speaks of the newest action."""
        return max(members, key=lambda each: max((getattr(value, "serial", 0) for value in each._slots), default=0))

    def doing(self, run: Run) -> str | None:
        members = [member for member, *_ in run._slots[self._slot]]
        return self._program.root.doing(self._foremost(members)) if members else None


def _name(member: Run) -> str:
    return str(member._body if member._body is not None else getattr(member.me, "id", None) or show(member.me))


def each(behaviour: Any, among: Any = None) -> Behaviour:
    """Have each of several bodies follow this, with a place and a blackboard of its own. It never ends.

    In a world they are the bodies that the agent commands, or those of them that `among` gives. In its conditions
    `me` is that body, and its actions are that body's. What it does not declare, it reads from its commander.
    """
    return Each(behaviour_of(behaviour, "what each body does"), checked(among, "among="))
