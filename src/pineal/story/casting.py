"""Gives roles to entities. A player keeps its role while it fits, unless another role cannot be filled without it."""

import math
from collections.abc import Iterator
from typing import Any

from pineal.contract.conditions.check import VISIBLE
from pineal.contract.values import EntityId
from pineal.story.plot import Role
from pineal.story.setting import Setting
from pineal.world.entity import Entity
from pineal.world.upkeep import reads_only_its_own


class Casting:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._plot, self._state = setting, setting.plot, setting.state
        self._fit: dict[str, dict[EntityId, None]] = {}  # For each role, who could play it.
        self._seen: tuple[int, int] | None = None  # The mirror's turnover and version, when last looked at.
        # For each role that goes by its player's own properties alone: their values, when last looked at.
        self._grounds: dict[str, list[Any]] = {}
        entities = setting.mirror.entities
        self._bodies: dict[EntityId, Entity | None] = {id: entities.get(id) for id in setting.cast()}
        self._roles: dict[EntityId, list[str]] = {}

    def dismiss(self, id: EntityId, role: str) -> None:
        self._state.dismissed.add((role, id))
        self._seen = None

    def review(self) -> bool:
        """True if the cast has changed."""
        mirror, seen, before = self._setting.mirror, self._seen, self._fit
        self._seen = mirror.turnover, mirror.version
        turnover = seen is None or seen[0] != mirror.turnover
        if turnover:
            self._grounds = {}  # The mirror may be behind the game's objects now.
        self._fit = {
            name: self._fitting(role) if turnover or self._may_differ(role, seen != self._seen) else before[name]
            for name, role in self._plot.roles.items()
        }
        if not turnover and all(fit is before[name] or fit == before[name] for name, fit in self._fit.items()):
            return False
        return self._recast()

    def _may_differ(self, role: Role, changed: bool) -> bool:
        when, setting = role.when, self._setting
        if when is None:
            return False
        if when.polled or not when.names <= {"me"} or VISIBLE in when.props:
            return True
        if not (changed and reads_only_its_own(when)):
            return changed
        entities, before = setting.mirror.entities, self._grounds.get(role.name)
        now = [entities[id].values.get(prop) for id in setting.members(role.kinds) for prop in when.props]
        self._grounds[role.name] = now
        return now != before

    def _fitting(self, role: Role) -> dict[EntityId, None]:
        setting, when = self._setting, role.when
        ids = (id for id in setting.members(role.kinds) if (role.name, id) not in self._state.dismissed)
        return {id: None for id in ids if when is None or setting.follows(when, None, {"me": id})}

    def _recast(self) -> bool:
        setting, players, entities = self._setting, self._state.players, self._setting.mirror.entities
        before = {role: dict.fromkeys(ids) for role, ids in players.items()}
        replaced = {id for id, body in self._bodies.items() if entities.get(id) is not body}  # Another may have its id.
        self._roles = {}
        for name, role in self._plot.roles.items():
            players[name] = []
            for id in before[name]:
                if (
                    id in self._fit[name]
                    and id not in replaced
                    and self._has_room(role)
                    and not self._clashes(id, name)
                ):
                    self._give(id, name)
        for role in self._plot.roles.values():
            while len(players[role.name]) < role.count.least and self._find(role, {role.name}):
                pass
        for role in self._plot.roles.values():
            for id in self._candidates(role) if self._has_room(role) else ():
                if self._has_room(role) and not self._clashes(id, role.name):
                    self._give(id, role.name)
        self._bodies = {id: entities[id] for id in setting.cast()}
        left = [
            (id, role)
            for role in before
            for id in before[role]
            if id in replaced or role not in self._roles.get(id, ())
        ]
        joined = [(id, role) for role in before for id in players[role] if id in replaced or id not in before[role]]
        for plays, changes in ((False, left), (True, joined)):
            for id, name in changes:
                setting.note("cast", id, role=name, plays=plays)
                setting.brief(id, self._plot.roles[name].knows if plays else ())
        setting.outdate(id for id, _ in (*left, *joined))
        if any(name in self._plot.named_roles for _, name in (*left, *joined)):
            setting.outdate()
        return bool(left or joined)

    def _has_room(self, role: Role) -> bool:
        return len(self._state.players[role.name]) < role.count.most

    def _clashes(self, id: EntityId, role: str) -> list[str]:
        return [other for other in self._roles.get(id, ()) if not self._plot.compatible(role, other)]

    def _give(self, id: EntityId, role: str) -> None:
        self._state.players[role].append(id)
        self._roles.setdefault(id, []).append(role)

    def _candidates(self, role: Role) -> Iterator[EntityId]:
        """Best first, and then in the order in which they were added."""

        def score(id: EntityId) -> float:
            assert role.best
            found = role.best.number(self._setting.mirror, self._setting.bind(role.best, None, {"me": id}))
            return -math.inf if found is None else found

        ids = [id for id in self._fit[role.name] if role.name not in self._roles.get(id, ())]
        yield from sorted(ids, key=score, reverse=True) if role.best else ids

    def _find(self, role: Role, visited: set[str]) -> bool:
        """Add one player: one who is free, or else one whose role can spare it or find another in turn."""
        for id in sorted(self._candidates(role), key=lambda id: len(self._clashes(id, role.name))):
            clashes = [self._plot.roles[name] for name in self._clashes(id, role.name)]
            needy = [other for other in clashes if len(self._state.players[other.name]) <= other.count.least]
            if needy and (needy[1:] or needy[0].name in visited):
                continue
            if needy:
                visited.add(needy[0].name)
                if not self._find(needy[0], visited):
                    continue
            if role.name not in self._roles.get(id, ()):
                for name in self._clashes(id, role.name):
                    self._state.players[name].remove(id)
                    self._roles[id].remove(name)
                self._give(id, role.name)
            return True
        return False
