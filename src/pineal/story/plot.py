"""An organisation as read and checked against a contract. Each part keeps its `node`, which knows its line."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pineal.contract.conditions import Expression
from pineal.contract.effects import Effects
from pineal.contract.files.nodes import Node
from pineal.contract.model import Model
from pineal.contract.values import EntityId

END = "end"  # Where a transition leads to finish the story.

Party = str  # A role, or a group of them.
Reading = tuple[tuple[str, ...], str]  # Classes, and a property of theirs.


class Count(NamedTuple):
    least: int = 0
    most: float = math.inf

    def __str__(self) -> str:
        if self.least == self.most:
            return str(self.least)
        return f"{self.least}..{'' if self.most == math.inf else int(self.most)}"


ANY_NUMBER = Count()


@dataclass(frozen=True, eq=False)
class Thing:
    node: Node
    id: EntityId
    kind: str


@dataclass(frozen=True, eq=False)
class Aim:
    """An objective that is one goal. One with parts has become an aim for each."""

    node: Node
    key: str
    name: str
    goal: str
    terms: Mapping[str, Any] = field(default_factory=dict)
    every: float | None = None
    given: Mapping[str, Any] = field(default_factory=dict)  # Values, or `Named`.
    after: tuple[str, ...] = ()  # Landmarks.
    until: tuple[str, ...] = ()
    shared: bool = False
    serves: tuple[str, ...] = ()


class Named(NamedTuple):
    """An argument that stands for a thing, or for whoever plays a role."""

    name: str


@dataclass(frozen=True, eq=False)
class Remedy:
    """A sanction or an intervention. Its parts are carried out in this order."""

    node: Node
    gives: Effects | None = None
    brief: Mapping[Party, tuple[str, ...]] = field(default_factory=dict)
    call: str | Callable[..., Any] | None = None
    dismiss: tuple[Party, ...] = ()  # "me" is the offender.
    skip: bool = False
    go: str | None = None


@dataclass(frozen=True, eq=False)
class Rule:
    """A norm as declared."""

    node: Node
    name: str
    kind: Literal["obligation", "prohibition", "permission"]
    parties: tuple[Party, ...]  # None named is everyone in its scene, or in the story.
    scene: str | None
    actions: tuple[str, ...] = ()
    when_doing: Mapping[str, Expression] = field(default_factory=dict)  # `when`, as read for each action.
    state: Expression | None = None
    when: Expression | None = None  # Of an obligation.
    unless: Expression | None = None
    each: tuple[str, str] | None = None  # A name and a class: it is owed once for each such entity.
    within: float | None = None
    before: str | None = None
    goal: str | None = None
    enforced: bool = False
    weight: float | None = None
    sanction: Remedy | None = None
    over: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Charge:
    """What one party is to do and may do: always, or in one scene."""

    node: Node
    party: Party
    count: Count = ANY_NUMBER
    aims: tuple[Aim, ...] = ()
    rights: Mapping[str, Node] = field(default_factory=dict)
    waits: bool = False


@dataclass(frozen=True, eq=False)
class Dependency:
    node: Node
    client: Party
    server: Party
    name: str  # Of a goal or an action.
    priority: float | None


@dataclass(frozen=True, eq=False)
class Role:
    node: Node
    name: str
    kinds: tuple[str, ...]
    count: Count = ANY_NUMBER
    when: Expression | None = None
    best: Expression | None = None
    also: tuple[str, ...] = ()
    perceives: tuple[tuple[Node, str, str | None], ...] = ()  # A class, and perhaps one of its properties.
    knows: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Pattern:
    node: Node
    name: str
    speaker: Party
    listener: Party
    says: str
    about: str | None = None
    channel: str | None = None


@dataclass(frozen=True, eq=False)
class Deadline:
    node: Node
    within: float
    overdue: Remedy | None


@dataclass(frozen=True, eq=False)
class Landmark:
    node: Node
    name: str
    scene: str
    after: tuple[str, ...] = ()
    when: Expression | None = None
    did: Mapping[str, Expression | None] = field(default_factory=dict)  # Actions, with `when` as read for each.
    said: str | None = None
    achieved: str | None = None
    by: tuple[Party, ...] = ()
    everyone: bool = False
    by_game: bool = False
    early: bool = False
    optional: bool = False
    deadline: Deadline | None = None


@dataclass(frozen=True, eq=False)
class Scene:
    node: Node
    name: str
    seats: Mapping[Party, Charge]
    landmarks: Mapping[str, Landmark]  # Each after those that it must follow.
    patterns: Mapping[str, Pattern]
    results: Expression | None
    deadline: Deadline | None
    outside: tuple[Charge, ...]

    @property
    def is_timed(self) -> bool:
        """With nothing else to wait for, it lasts for its `within`."""
        return bool(self.deadline) and self.results is None and all(each.optional for each in self.landmarks.values())


@dataclass(frozen=True, eq=False)
class Transition:
    node: Node
    sources: tuple[str, ...]
    targets: tuple[str, ...]
    when: Expression | None = None
    most: float = math.inf

    def __str__(self) -> str:
        """It is also its name in a save."""
        return f"{' and '.join(self.sources)} to {' and '.join(self.targets)}" + (
            f" when {self.when.text}" if self.when else ""
        )


@dataclass(eq=False)
class Plot:
    node: Node
    name: str
    model: Model
    things: dict[str, Thing] = field(default_factory=dict)
    roles: dict[str, Role] = field(default_factory=dict)
    parties: dict[Party, tuple[str, ...]] = field(default_factory=dict)  # The roles in each.
    charges: list[Charge] = field(default_factory=list)
    outside: tuple[Charge, ...] = ()
    dependencies: list[Dependency] = field(default_factory=list)
    rules: dict[str, Rule] = field(default_factory=dict)
    scenes: dict[str, Scene] = field(default_factory=dict)
    landmarks: dict[str, Landmark] = field(default_factory=dict)
    start: tuple[str, ...] = ()
    transitions: list[Transition] = field(default_factory=list)
    reads: dict[str, set[Reading]] = field(default_factory=dict)  # Of each condition, by its text.

    def all_charges(self) -> Iterator[tuple[Charge, Scene | None]]:
        yield from ((charge, None) for charge in (*self.charges, *self.outside))
        for scene in self.scenes.values():
            yield from ((charge, scene) for charge in (*scene.seats.values(), *scene.outside))

    @cached_property
    def named_roles(self) -> set[str]:
        """Those whose players are named in the parts of others."""
        names = [each.client for each in self.dependencies]
        names += [name for rule in self.rules.values() for when in rule.when_doing.values() for name in when.names]
        aims = (aim for charge, _ in self.all_charges() for aim in charge.aims)
        names += [value.name for aim in aims for value in aim.given.values() if isinstance(value, Named)]
        return {role for name in names for role in self.parties.get(name, ())}

    @cached_property
    def awaited_aims(self) -> dict[str, list[Aim]]:
        """For each landmark, the objectives that it names. If its own scene has one, those of others do not count."""
        held = [(aim, scene and scene.name) for charge, scene in self.all_charges() for aim in charge.aims]
        found = {}
        for mark in self.landmarks.values():
            named = {aim: scene for aim, scene in held if aim.name == mark.achieved}
            own = mark.scene in named.values()
            found[mark.name] = [aim for aim, scene in named.items() if not own or scene in (None, mark.scene)]
        return found

    @cached_property
    def watched_aims(self) -> dict[str, Aim]:
        """Those whose achievement the director must hear of, by key."""
        wanted = {aim for aims in self.awaited_aims.values() for aim in aims}
        aims = (aim for charge, _ in self.all_charges() for aim in charge.aims)
        return {aim.key: aim for aim in aims if aim.shared or aim in wanted}

    @cached_property
    def reserved(self) -> set[str]:
        """The actions that need a right: any that is given as one."""
        return {action for charge, _ in self.all_charges() for action in charge.rights}

    def remedies_of(self, scene: str | None) -> list[tuple[str, Remedy]]:
        """Those that belong to a scene, or to none, each with its occasion in words."""
        deadlines = {"overdue": self.scenes[scene].deadline} if scene else {}
        deadlines |= {f"{m.name} overdue": m.deadline for m in self.landmarks.values() if m.scene == scene}
        found = [(cause, each.overdue) for cause, each in deadlines.items() if each]
        found += [(f"{rule.name} broken", rule.sanction) for rule in self.rules.values() if rule.scene == scene]
        return [(cause, remedy) for cause, remedy in found if remedy]

    def remedies(self) -> list[Remedy]:
        return [remedy for scene in (None, *self.scenes) for _, remedy in self.remedies_of(scene)]

    def parties_in(self, parties: tuple[Party, ...], scene: str | None) -> tuple[Party, ...]:
        """With none named, all that take part in the scene. A scene that names no roles is for everyone."""
        return parties or tuple(self.scenes[scene].seats if scene else ()) or tuple(self.roles)

    def roles_of(self, parties: tuple[Party, ...], scene: str | None = None) -> list[str]:
        return list(dict.fromkeys(role for party in self.parties_in(parties, scene) for role in self.parties[party]))

    def classes_of(self, party: Party) -> tuple[str, ...]:
        return tuple(dict.fromkeys(kind for role in self.parties[party] for kind in self.roles[role].kinds))

    def compatible(self, role: str, other: str) -> bool:
        """Whether one player may have both."""
        return other in self.roles[role].also or role in self.roles[other].also

    def is_single(self, party: Party, seat: Count | None = None) -> bool:
        """Whether its name in a condition stands for one player, and not for a collection."""
        most = self.roles[party].count.most if party in self.roles else math.inf
        return min(most, seat.most if seat else most) <= 1
