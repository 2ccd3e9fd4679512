"""Tells at a glance which properties of an object may have changed, since most have not."""

import functools
import itertools
import operator
from collections.abc import Sequence

from pineal.contract.kinds import INSIDE, Kind, Property
from pineal.world.entity import Entity
from pineal.world.upkeep import reads_only_its_own


class Glance:
    """For one class. What equals its mirrored value needs no converting and no checking."""

    def __init__(self, kind: Kind) -> None:
        self._dynamic = [prop for prop in kind.properties.values() if not prop.static]
        sources = {name: source.given for name, source in kind.sources.items() if isinstance(source.given, str)}
        derived = ("pos", INSIDE) if kind.contained else ("pos",) if kind.placeless else ()
        names = [
            p.name
            for p in self._dynamic
            if p.name in sources and p.name not in derived and not (p.formula or p.built_in)
        ]
        self._names = names * 2 if len(names) == 1 else names  # So that the getters always give tuples.
        # What is derived from those alone is the same while they are.
        self._derived = {
            p.name: p.formula.props
            for p in self._dynamic
            if p.formula and reads_only_its_own(p.formula) and p.formula.props <= set(names)
        }
        if "pos" in names and (region := kind.properties.get("region")) and region.built_in:
            self._derived[region.name] = frozenset({"pos"})
        self._all_but = functools.lru_cache(maxsize=64)(self._work_out)
        self._others = self._work_out((True,) * len(self._names))
        if names:
            paths = [sources[name] for name in self._names]
            self._attributes, self._items = operator.attrgetter(*paths), operator.itemgetter(*paths)
            self._mirrored = operator.itemgetter(*self._names)

    def doubtful(self, entity: Entity) -> Sequence[Property]:
        if not self._names or type(entity) is not Entity:
            return self._dynamic
        try:
            now = self._items(entity.obj) if isinstance(entity.obj, dict) else self._attributes(entity.obj)
            before = self._mirrored(entity.values)
            if now == before:
                return self._others
        except Exception:  # An array has no one truth value; anything else, the full reading reports.
            return self._dynamic
        return self._all_but(tuple(map(operator.is_, now, before)))

    def _work_out(self, unchanged: tuple[bool, ...]) -> list[Property]:
        same = set(itertools.compress(self._names, unchanged))
        same.update([name for name, read in self._derived.items() if read <= same])
        return [prop for prop in self._dynamic if prop.name not in same]
