"""The engine's own lines of sight. It speaks of entities, and the world asks about points."""

from collections.abc import Callable, Iterable

from pineal.contract.values import EntityId
from pineal.engines.remote.puppets import Puppet
from pineal.space.terrain import Point


class Lines:
    def __init__(self, puppets: Callable[[], Iterable[Puppet]], by_walls: Callable[[Point, Point], bool]) -> None:
        self.clear: dict[EntityId, set[EntityId]] = {}
        self._puppets, self._by_walls = puppets, by_walls
        self._at: dict[Point, list[Puppet]] = {}

    def outdate(self) -> None:
        """The engine has moved, added or removed something."""
        self._at = {}
        for puppet in self._puppets():
            self.moved(puppet)

    def moved(self, puppet: Puppet) -> None:
        """It stays under its old place too, which is where the world has it until the objects are next mirrored."""
        if (pos := vars(puppet).get("pos")) is not None:
            self._at.setdefault(tuple(pos), []).append(puppet)

    def __call__(self, a: Point, b: Point) -> bool:
        here, there = self._at.get(a), self._at.get(b)
        if here and there and a != b:
            for eyes, targets in ((here, there), (there, here)):
                if lists := [self.clear[eye.id] for eye in eyes if eye.id in self.clear]:
                    return any(target.id in clear for clear in lists for target in targets)
        return self._by_walls(a, b)
