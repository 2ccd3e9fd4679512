"""Keeps a target for one character: in a world by a claim, and with none in a table that its team shares."""

from collections.abc import Hashable
from typing import Any, cast

from pineal.brains.core.blackboards import TEAM
from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.session import Branch, Session
from pineal.brains.naming import own_name
from pineal.contract.conditions import UNKNOWN
from pineal.contract.conditions.check import VISIBLE
from pineal.contract.errors import ContractError
from pineal.contract.kinds import CLAIMED_BY
from pineal.contract.types import ANY, Parameter
from pineal.contract.values import EntityId, native, show, to_point
from pineal.mind.agent import Agent
from pineal.mind.goals import Goal
from pineal.mind.memory import Belief
from pineal.mind.tasks import Future

_TABLE = "@reserved"  # For each thing's key: its holder's key, then the hands that hold it. It is plain data.


def key_of(thing: Any) -> str:
    """What tells one target or character from another. It lasts through a save for all that can be saved."""
    if (found := own_name(thing, "id")) is not None:
        return repr(found)
    if point := to_point(thing):
        return repr(point)
    by_value = isinstance(thing, dict | list) or (
        isinstance(thing, Hashable) and type(thing).__eq__ is not object.__eq__
    )
    return f"={native(thing)!r}" if by_value else f"#{id(thing)}"


class Grip:
    """One reservation. In a world it has been asked for, and may not yet be `granted`."""

    __slots__ = ("body", "branch", "entity", "granted", "key")

    def __init__(self, key: str, granted: bool, entity: EntityId | None = None) -> None:
        self.key, self.granted, self.entity = key, granted, entity
        self.body: EntityId | None = None
        self.branch: Branch | None = None


class Hand(Node):
    """It holds one reservation at most."""

    def __init__(self, builder: Builder) -> None:
        self._slot = builder.slot("reservation", None, self)
        self._where = builder.where("a reservation")
        builder.program.lasting.append(self)

    def key(self, run: Run) -> str | None:
        grip: Grip | None = run._slots[self._slot]
        return grip.key if grip else None

    def is_taken(self, run: Run, key: str, thing: Any) -> bool:
        """Whether another is known to have it."""
        raise NotImplementedError

    def take(self, run: Run, key: str, thing: Any) -> Status:
        """Call it with an empty hand, or with the thing that it has. It is RUNNING until there is an answer."""
        raise NotImplementedError

    def encode(self, run: Run, value: Grip) -> Any:
        return [value.key, value.granted, value.entity]

    def decode(self, run: Run, data: Any, halted: bool) -> Grip | None:
        raise NotImplementedError


class TeamHand(Hand):
    def __init__(self, builder: Builder) -> None:
        super().__init__(builder)
        self._name = builder.program.slots.names[self._slot]
        self._read, self._write = builder.reader(_TABLE), builder.writer(_TABLE)

    def _table(self, run: Run) -> dict[str, list[str]]:
        """With no team it has no rivals."""
        if run.blackboard.get(TEAM) is None:
            return {}
        if (table := self._read(run)) is UNKNOWN or table is None:
            try:
                self._write(run, table := {})
            except AttributeError:
                table = None
        if not isinstance(table, dict):
            raise ContractError(f"{self._where} is kept by the team, which must be a dict, or have a dict `reserved`")
        return table

    def is_taken(self, run: Run, key: str, thing: Any) -> bool:
        entry = self._table(run).get(key)
        return entry is not None and entry[0] != _holder(run)

    def take(self, run: Run, key: str, thing: Any) -> Status:
        entry = self._table(run).setdefault(key, [_holder(run)])
        if entry[0] != _holder(run):
            return FAILURE
        if self._name not in entry:
            entry.append(self._name)
        run._slots[self._slot] = run._slots[self._slot] or Grip(key, True)
        return SUCCESS

    def halt(self, run: Run) -> None:
        grip, run._slots[self._slot] = run._slots[self._slot], None
        if grip:
            self._let_go(run, grip.key)

    def _let_go(self, run: Run, key: str) -> None:
        table = self._table(run)
        if (entry := table.get(key)) and entry[0] == _holder(run) and self._name in entry:
            entry.remove(self._name)
            if len(entry) == 1:
                del table[key]

    def forget(self, run: Run) -> None:
        """A team that has lived on since a save may show the character as holding what it took later."""
        for key in [key for key in self._table(run) if key != self.key(run)]:
            self._let_go(run, key)

    def decode(self, run: Run, data: Any, halted: bool) -> Grip | None:
        if halted:
            return None
        self._table(run)[data[0]] = [_holder(run), self._name]  # At once, since another may be ticked first.
        return Grip(*data)


def _holder(run: Run) -> str:
    return f"#{id(run.me)}" if (found := own_name(run.me, "id")) is None else repr(found)


class WorldHand(Hand):
    """The claim is held by a plan of its own, beside the option's leaves, so the world releases it in any event."""

    def __init__(self, builder: Builder) -> None:
        super().__init__(builder)
        assert builder.contract

        async def keep(me: Agent, grip: Grip, session: Session) -> None:
            async with me.claim(grip.entity):
                if not grip.granted:  # One that a load has found again is no cause for a tick.
                    grip.granted = True
                    session.rouse()
                await me._runtime.scheduler.wait(Future(), "waiting")

        parameters = Parameter("grip", ANY), Parameter("session", ANY)
        self._goal = Goal._of_leaf(builder.contract, keep, "reserve", "reserve", parameters)
        self._goal._unspoken = True

    def is_taken(self, run: Run, key: str, thing: Any) -> bool:
        if not isinstance(thing, Belief):
            raise ContractError(f"{self._where} can be made only on an entity, and {show(thing)} is none")
        session = cast(Session, run._host)
        if run._body is not None:  # The world counts all of a commander's bodies as one claimant.
            grips = (branch.bound.get("grip") for branch in session.pursuit.branches)
            if any(isinstance(grip, Grip) and grip.key == key and grip.body != run._body for grip in grips):
                return True
        session.wants.props.update((CLAIMED_BY, VISIBLE))
        session.memory.note_read(thing.id, CLAIMED_BY)
        record = session.memory.records[thing.id]
        # What it believes of a thing out of view may be long out of date, and asking costs nothing.
        return CLAIMED_BY in record.live and record.value(CLAIMED_BY) not in (None, session.memory.me)

    def _begin(self, run: Run, grip: Grip) -> Grip:
        session = cast(Session, run._host)
        grip.body = run._body
        grip.branch = session.branch(session.key(run, self._slot), 1, self._goal, {"grip": grip, "session": session})
        return grip

    def take(self, run: Run, key: str, thing: Any) -> Status:
        session = cast(Session, run._host)
        if (grip := run._slots[self._slot]) is None:
            if session.may_begin(session.key(run, self._slot)):
                run._slots[self._slot] = self._begin(run, Grip(key, False, thing.id))
            return RUNNING
        return FAILURE if grip.branch.outcome else SUCCESS if grip.granted else RUNNING

    def halt(self, run: Run) -> None:
        grip, run._slots[self._slot] = run._slots[self._slot], None
        if grip:
            session = cast(Session, run._host)
            session.prune(session.key(run, self._slot), grip.branch)
            if run._body is not None:
                session.again()

    def decode(self, run: Run, data: Any, halted: bool) -> Grip | None:
        """After a load it finds its claim again. After a pre-emption that is gone, and must be asked for afresh."""
        return None if halted else self._begin(run, Grip(*data))


class Hands:
    """Two, so that a character need not let go of what it is doing before it knows that it can have something else."""

    def __init__(self, builder: Builder) -> None:
        kind = WorldHand if builder.model else TeamHand
        self._hands = kind(builder), kind(builder)
        self.is_taken = self._hands[0].is_taken

    def take(self, run: Run, key: str, thing: Any, keeping: str | None = None) -> Status:
        hand = next((hand for hand in self._hands if hand.key(run) == key), None)
        if hand is None:
            hand = min(self._hands, key=lambda each: (held := each.key(run)) is not None and 1 + (held == keeping))
            hand.halt(run)
        if (status := hand.take(run, key, thing)) is FAILURE:
            hand.halt(run)
        return status

    def keep_only(self, run: Run, *keys: str | None) -> None:
        for hand in self._hands:
            if hand.key(run) not in keys:
                hand.halt(run)

    def loaded(self, run: Run) -> None:
        for hand in self._hands:
            if isinstance(hand, TeamHand):
                hand.forget(run)
