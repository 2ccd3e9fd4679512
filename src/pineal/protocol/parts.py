"""An agent's part in a story, as the director tells it. Conditions travel as text."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct

from pineal.contract.values import EntityId

FORBIDDEN, NO_RIGHT, TOO_EARLY, OVERDUE = "forbidden", "no_right", "too_early", "overdue"  # Codes of refusals.
REACHED, ELAPSED = "reached", "elapsed"  # Names in a story's conditions.


class Origin(Struct, frozen=True):
    """Where in an organisation a goal or a norm comes from."""

    role: str | None = None
    scene: str | None = None
    norm: str | None = None
    serves: tuple[str, ...] = ()  # The objectives that it is a part of, innermost first.

    def __str__(self) -> str:
        words = [f'to keep the norm "{self.norm}"'] if self.norm else []
        words += [f"as {self.role}"] if self.role else []
        words += [f'in the scene "{self.scene}"'] if self.scene else []
        words += [f'toward "{name}"' for name in self.serves]
        return ", ".join(words)


class Objective(Struct, frozen=True):
    """It has a mind take up one of its own goals, for whatever it believes to fit."""

    key: str
    goal: str
    origin: Origin
    place: str  # Its file and line, for errors.
    terms: Mapping[str, str | float | bool] = {}  # `when`, `best` and `priority`, in place of the goal's own.
    every: float | None = None
    given: Mapping[str, Any] = {}  # Values for some of the goal's parameters.
    watched: bool = False  # The director must be told when it is achieved.


class Norm(Struct, frozen=True):
    """A norm that binds an agent now. An obligation is listed while it is owed."""

    name: str
    kind: Literal["obligation", "prohibition", "permission"]
    role: str | None = None
    scene: str | None = None
    actions: tuple[str, ...] = ()
    state: str | None = None  # The condition that it must bring about, or must never be in.
    when: str | None = None
    enforced: bool = False
    weight: float | None = None
    sanctioned: bool = False
    over: tuple[str, ...] = ()  # The prohibitions that a permission lifts. None named is all.
    deadline: float | None = None
    about: tuple[EntityId, ...] = ()
    opaque: bool = False  # Its `when` is Python code, which only the director can run.
    names: Mapping[str, Any] = {}  # What the things and roles that `when` names stand for.
    since: float = 0.0  # When its scene began.

    def __str__(self) -> str:
        deed = " or ".join(self.actions) + "".join(f" {id}" for id in self.about)
        rule = {
            "obligation": f"must {deed}" if self.actions else f"must bring about {self.state}",
            "prohibition": f"must not {deed}" if self.actions else f"must never have {self.state}",
            "permission": f"may {deed}",
        }[self.kind]
        rule += f" when {self.when}" if self.when else ""
        rule += "" if self.deadline is None else f" by {self.deadline:.1f} s"
        origin = Origin(self.role, self.scene)
        return f'"{self.name}" ({f"{origin}, " if str(origin) else ""}it {rule})'


class Service(Struct, frozen=True):
    """A goal or an action that it does when one of the `clients` asks."""

    name: str
    clients: tuple[EntityId, ...]
    priority: float | None
    origin: Origin


class Part(Struct, frozen=True):
    """Each replaces the last."""

    roles: tuple[str, ...] = ()
    scenes: tuple[str, ...] = ()
    objectives: tuple[Objective, ...] = ()
    settled: Mapping[str, tuple[tuple[EntityId, ...], ...]] = {}  # For each shared objective: what others have done.
    norms: tuple[Norm, ...] = ()
    services: tuple[Service, ...] = ()
    lacks: tuple[str, ...] = ()  # The actions that need a right which it does not hold.
    reached: tuple[str, ...] = ()
    waits: bool = False  # It is to pursue none of its own goals.

    def describe(self) -> str | None:
        if not (self.roles or self.waits):
            return None
        scenes = " and ".join(f'"{name}"' for name in self.scenes)
        place = f"in the scene {scenes}" if scenes else "and waits for a scene" if self.waits else "and is in no scene"
        return f"It plays {' and '.join(self.roles) or 'no role'}, {place}."


def judge(norms: Iterable[Norm], action: str, applies: Callable[[Norm], bool]) -> tuple[list[Norm], bool]:
    """The prohibitions that an action breaks, and whether any permission allows it."""
    norms = [norm for norm in norms if norm.kind != "obligation" and action in norm.actions and applies(norm)]
    permits = [norm for norm in norms if norm.kind == "permission"]
    bans = [norm for norm in norms if norm.kind == "prohibition"]
    return [ban for ban in bans if all(each.over and ban.name not in each.over for each in permits)], bool(permits)
