"""What the parts of a director share: the plot, its state, and the meaning of its names in the world."""

from collections.abc import Iterable, Mapping
from typing import Any

from pineal.contract.conditions import Expression, Scope
from pineal.contract.values import NOTHING, EntityId
from pineal.protocol.faults import Faults
from pineal.protocol.happenings import Happening, StoryKind
from pineal.protocol.parts import ELAPSED, REACHED
from pineal.story.plot import Party, Plot, Remedy, Rule
from pineal.story.state import State
from pineal.world.entity import Entity
from pineal.world.simulation import Simulation


class Setting:
    def __init__(self, plot: Plot, state: State, simulation: Simulation, faults: Faults) -> None:
        self.plot, self.state, self.simulation, self.faults = plot, state, simulation, faults
        self.mirror, self.clock = simulation.mirror, simulation.clock
        self.outdated: dict[EntityId, None] = {}  # Their parts may have changed.
        self.remedies: list[tuple[Remedy, str | None, Mapping[str, Any], Happening]] = []  # Due, each with its scene.
        self._members: dict[tuple[str, ...], tuple[EntityId, ...]] = {}
        self._turnover = -1
        self._met: set[str] = set()  # The things that have been in the world.

    def note(self, kind: StoryKind, who: EntityId | None, **data: Any) -> Happening:
        """With no `who`, it is the story's own."""
        happening = Happening(self.clock.time, kind, self.plot.name if who is None else who, data)
        self.simulation.journal.note(kind, happening.who, **data)
        return happening

    def outdate(self, ids: Iterable[EntityId] | None = None) -> None:
        """With no ids, the whole cast."""
        self.outdated.update(dict.fromkeys(self.cast() if ids is None else ids))

    def violate(self, rule: Rule, role: str, names: Mapping[str, Any], **what: Any) -> None:
        data = {"norm": rule.name, "role": role, "scene": rule.scene, "action": None, "args": (), "reason": ""}
        self.state.violations.append(happening := self.note("violation", names["me"], **(data | what)))
        if rule.sanction:
            self.remedies.append((rule.sanction, rule.scene, names, happening))

    # Who is who.

    def members(self, kinds: tuple[str, ...]) -> tuple[EntityId, ...]:
        if self._turnover != self.mirror.turnover:
            self._turnover, self._members = self.mirror.turnover, {}
        if kinds not in self._members:
            self._members[kinds] = tuple(id for id, each in self.mirror.entities.items() if each.kind.is_a(kinds))
        return self._members[kinds]

    def cast(self) -> list[EntityId]:
        return list({id: None for ids in self.state.players.values() for id in ids})

    def players(self, party: Party, scene: str | None = None) -> list[EntityId]:
        """In a scene that has seats for the party, only those who fill them."""
        showing = self.state.showings.get(scene or "")
        if showing and party in showing.seats:
            return showing.seats[party]
        return list({id: None for role in self.plot.parties[party] for id in self.state.players[role]})

    def concerned(self, parties: tuple[Party, ...], scene: str | None) -> dict[EntityId, str]:
        """The players of these parties, each with its role. With none named, all in the scene, or in the story."""
        found: dict[EntityId, str] = {}
        for party in self.plot.parties_in(parties, scene):
            roles = {id: role for role in reversed(self.plot.parties[party]) for id in self.state.players[role]}
            found = {id: roles[id] for id in self.players(party, scene) if id in roles} | found
        return found

    def in_force(self, rule: Rule) -> bool:
        showing = self.state.showings.get(rule.scene or "")
        return rule.scene is None or (showing is not None and showing.began is not None)

    def since(self, scene: str | None) -> float:
        showing = self.state.showings.get(scene or "")
        return showing.began if showing and showing.began is not None else self.state.began or 0.0

    # Conditions.

    def meaning(self, name: str, scene: str | None) -> Any:
        plot = self.plot
        if name == REACHED:
            return tuple(self.state.reached)
        if name == ELAPSED:
            return self.clock.time - self.since(scene)
        if name in plot.things:
            return self._thing(name)
        if name not in plot.parties:
            return self.members((name,))
        seat = plot.scenes[scene].seats.get(name) if scene else None
        ids = self.players(name, scene)
        return next(iter(ids), None) if plot.is_single(name, seat.count if seat else None) else tuple(ids)

    def _thing(self, name: str) -> EntityId:
        thing = self.plot.things[name]
        if thing.id in self.mirror.entities:
            self._met.add(name)
        elif name not in self._met and self.clock.time == self.state.began:
            cause = thing.node.error(f"the story reads {thing.id!r}, which is not in the world as it begins")
            self.faults.warn(("thing", name), str(cause))
        return thing.id

    def bind(self, expression: Expression, scene: str | None, own: Mapping[str, Any] = NOTHING) -> dict[str, Any]:
        return {**own, **{name: self.meaning(name, scene) for name in expression.names if name not in own}}

    def holds(
        self, condition: Expression, scene: str | None, own: Mapping[str, Any] = NOTHING, scope: Scope | None = None
    ) -> bool:
        return condition.holds(scope or self.mirror, self.bind(condition, scene, own))

    def follows(self, condition: Expression, scene: str | None, own: Mapping[str, EntityId] = NOTHING) -> bool:
        """As `holds`, for one that is looked at in every step, so that `held` is exact."""
        key = scene, condition.text, tuple(own.values())
        memo = self.state.memos.setdefault(key, {}) if condition.remembers else None
        found = condition.holds(self.mirror, self.bind(condition, scene, own), memo)
        if memo == {}:
            del self.state.memos[key]
        return found

    def brief(self, id: EntityId, names: Iterable[str], scene: str | None = None) -> None:
        """Tell an agent, once, of things, the players of roles, and the members of classes."""
        for name in names:
            meant = self.meaning(name, scene)
            self.introduce(id, meant if isinstance(meant, tuple) else (meant,))

    def introduce(self, id: EntityId, others: Iterable[Any]) -> None:
        view, simulation = self.mirror.views.get(id), self.simulation
        for other in others:
            entity: Entity | None = self.mirror.entities.get(other)
            if view and entity and other != id and not view.perceives(other):
                simulation.perception.brief(view, entity)
