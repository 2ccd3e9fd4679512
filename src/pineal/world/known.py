"""What the world has told one agent of one entity."""

from typing import Any

from pineal.contract.kinds import INSIDE, Kind
from pineal.contract.values import EntityId, is_number
from pineal.protocol.deliveries import Source
from pineal.space.terrain import Point, distance
from pineal.world.entity import Entity
from pineal.world.subscriptions import Wanted

_SLACK = 1e-9  # A change of just the threshold counts, however it is rounded.


class Known:
    __slots__ = (
        "elsewhere",
        "kind",
        "live",
        "missing",
        "own",
        "seen_leaving",
        "source",
        "time",
        "told_at",
        "values",
        "version",
        "via",
    )

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.values: dict[str, Any] = {}
        self.time = 0.0
        self.version = 0  # The entity's, when last compared.
        self.live: frozenset[str] | None = None  # None while it is out of view.
        self.missing = False
        self.seen_leaving = False  # It was watched walking away, so its empty place is no surprise.
        self.elsewhere = False  # It was left behind on another level.
        self.own = False  # It is the agent's body, or one that it commands.
        # These three serve a recap alone, and are not saved: a mind that has the same values keeps its own account.
        self.source: Source = "perceived"  # Of the latest news.
        self.via: EntityId | None = "sight"
        self.told_at = 0.0  # When the latest hearsay was true.

    @property
    def pos(self) -> Point | None:
        return self.values.get("pos")

    @property
    def inside(self) -> EntityId | None:
        return self.values.get(INSIDE) if self.kind.contained else None

    @property
    def placed(self) -> bool:
        return self.pos is not None or self.inside is not None or bool(self.kind.is_room)

    def copy(self) -> "Known":
        other = Known(self.kind)
        other.values, other.time, other.live, other.missing = dict(self.values), self.time, self.live, self.missing
        return other

    def catch_up(self, entity: Entity, wanted: Wanted, seen: dict[str, Any] | None = None) -> dict[str, Any] | None:
        """Take on what is new about an entity in view, or as it was `seen`, and return that. None if nothing is."""
        self.version, seen = (0, seen) if seen else (entity.version, entity.values)
        values, properties = {}, entity.kind.properties
        for name, threshold in wanted.items():
            value = seen[name]
            if name not in self.values:
                values[name] = value
            elif self.live is None or name not in self.live:
                if not properties[name].static or value != self.values[name]:
                    values[name] = value
            elif _differs(self.values[name], value, threshold):
                values[name] = value
        before, self.live = self.live, wanted.names
        self.values.update(values)
        self.missing = self.seen_leaving = self.elsewhere = False
        return values if values or before != self.live else None


def least_change(threshold: float) -> float:
    return threshold - _SLACK


def _differs(old: Any, new: Any, threshold: float) -> bool:
    if old is new or old == new:
        return False
    if not threshold:
        return True
    least = least_change(threshold)
    if type(old) is tuple is type(new):
        return not (_is_point(old) and _is_point(new)) or distance(old, new) >= least
    return not (is_number(old) and is_number(new) and abs(new - old) < least)


def _is_point(value: tuple[Any, ...]) -> bool:
    if len(value) == 2 and type(value[0]) is float is type(value[1]):
        return True
    return len(value) in (2, 3) and all(map(is_number, value))
