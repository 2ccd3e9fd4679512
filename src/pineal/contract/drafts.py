"""Checks the declaration of a class, and turns it into a part of the model."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from pineal.contract.accessors import Accessor, Getter, check_takes
from pineal.contract.conditions import Expression, Source, parse
from pineal.contract.declare import Names, Walls, check_amount, listed, numeric, wall_rule
from pineal.contract.errors import ContractError, near_miss, suggest
from pineal.contract.kinds import CLAIMED_BY, EXITS, INSIDE, Kind, Property, Sense
from pineal.contract.ontology import REFERENCE, KindRef, Ontology, check_attribute, check_exists, is_open
from pineal.contract.types import ANY, ENTITY, ValueType, attributes_of


class KindDraft:
    """One class while it is being declared or added to. Nothing is kept unless `done` is reached."""

    def __init__(self, ontology: Ontology, kind: Kind, *, closed: bool = False) -> None:
        """The formulas of a `closed` one may read only the properties that it lists."""
        self._ontology, self._closed = ontology, closed
        self.kind = kind

    @classmethod
    def new(cls, ontology: Ontology, ref: KindRef) -> "KindDraft":
        if not isinstance(ref, type | str):
            raise ContractError(f"give the class itself, {type(ref).__name__}, or a name, not one of its objects")
        kind = Kind(ref, None) if isinstance(ref, str) else Kind(ref.__name__, ref)
        if kind.name in ontology.kinds:
            raise ContractError(
                f"the contract already has a class {kind.name}; each class and event needs a name of its own"
            )
        return cls(ontology, kind)

    @classmethod
    def entity(cls, ontology: Ontology, ref: KindRef) -> "KindDraft":
        """A class of entity, which may have been exposed before."""
        again = isinstance(ref, type | str) and ref in ontology.names and not ontology.kind(ref).is_event
        return cls.existing(ontology, ref) if again else cls.new(ontology, ref)

    @classmethod
    def existing(cls, ontology: Ontology, ref: KindRef) -> "KindDraft":
        return cls(ontology, ontology.declared[ontology.kind(ref).name])

    def done(self, **changes: Any) -> Ontology:
        return self._ontology.with_kind(replace(self.kind, **changes))

    def change(self, **changes: Any) -> None:
        """A part given as None is left as it is."""
        self.kind = replace(self.kind, **{name: value for name, value in changes.items() if value is not None})

    def put(self, prop: Property) -> None:
        # Whether it needs a pos is judged when an object is added.
        exempt = not self.kind.cls or prop.formula or prop.built_in or prop.name in ("pos", *self._sources())
        check_attribute(None if exempt else self.kind.cls, prop.name)
        self.kind = replace(self.kind, properties={**self.kind.properties, prop.name: prop})

    def _sources(self) -> set[str]:
        """The names that it, or an ancestor, reads from somewhere of their own."""
        ontology = self.done()
        return {name for kind in ontology.kinds[self.kind.name].lineage for name in ontology.declared[kind].sources}

    def extend(self, base: KindRef) -> None:
        parent = self._ontology.kind(base)
        if parent.is_event or self.kind.name in parent.lineage:
            raise ContractError(f"{self.kind.name} cannot have the base {parent.name}; name another class of entity")
        self.change(bases=(parent.name,))

    def accessor(self, name: str, getter: Getter) -> Accessor:
        accessor = Accessor.of(getter, f"{self.kind.name}'s {name}")
        for path in accessor.paths:
            check_exists(self.kind.cls, path.partition(".")[0])
        return accessor

    def source(self, name: str, getter: Getter | None) -> None:
        if getter is not None:
            self.change(sources={**self.kind.sources, name: self.accessor(name, getter)})

    def _named(self, path: Any, beside: tuple[str, ...]) -> Any:
        """The property that a path stands for: its last name, which must not be among those listed `beside` it."""
        if not isinstance(path, str) or "." not in path:
            return path
        name = path.rpartition(".")[2]
        source = self.kind.sources.get(name)
        if name in beside or (source.given != path if source else name in ("id", "pos")):
            raise ContractError(
                f"{self.kind.name} already has a property {name!r}; name this one, as in get={{'other': {path!r}}}"
            )
        self.source(name, path)
        return name

    def placing(self, pos: Getter | None, inside: Getter | None, known_to: Source | None) -> None:
        self.source("pos", pos)
        if inside is not None:
            self._reserve(INSIDE)
            self.source(INSIDE, inside)
            self.put(Property(INSIDE, REFERENCE))
            self.change(contained=True)
        if known_to is not None:
            self.change(known_to=self.formula(known_to, "known_to", me=ENTITY, it=self._own_type))

    def holding(self, holds: Getter | None, shows: Source | None, exits: Getter | None) -> None:
        if holds is not None:
            self.change(holds=self.accessor("holds", holds))
        if exits is not None:
            self.source(EXITS, exits)
            self.put(self.kind.properties.get(EXITS, Property(EXITS)))
            self.change(is_room=True, placeless=True)
        if shows is not None:
            self.change(shows=self.formula(shows, "shows", it=ENTITY))

    def moving(self, move: Callable[[Any, Any], object] | None) -> None:
        if move is not None:
            check_takes(move, ("the object", "the place"), f"{self.kind.name}'s move")
            self.change(move=move)

    def show_claims(self) -> None:
        self._reserve(CLAIMED_BY)
        self.put(Property(CLAIMED_BY, REFERENCE, built_in=True))

    def _reserve(self, name: str) -> None:
        if (taken := self.kind.properties.get(name)) and taken.type != REFERENCE:
            raise ContractError(f"{self.kind.name} gets the property {name!r} from Pineal; do not list it as well")

    @property
    def _own_type(self) -> ValueType:
        return ValueType("entity", (self.kind.name,))

    def properties(
        self,
        names: Iterable[str],
        get: Mapping[str, Getter] | None,
        static: Names | bool,
        private: Names,
        hidden: Names,
        on_request: Names | bool,
    ) -> None:
        if not isinstance(get, Mapping | None):
            raise ContractError(f'get= maps names to paths or functions, as in get={{"hp": "stats.hp"}}, not {get!r}')
        for name, getter in (get or {}).items():
            self.source(name, getter)
        given = tuple(names)
        in_file = self.kind.properties if self.kind.origin else ()  # A getter only says where to read one of these.
        names = [*(self._named(name, given) for name in given), *(name for name in get or () if name not in in_file)]
        if isinstance(private, bool) or isinstance(hidden, bool):
            raise ContractError("private= and hidden= take the names of attributes, such as private=['gold']")
        fixed, own, unseen, asked = (
            () if isinstance(group, bool) else tuple(self._named(name, given) for name in listed(group))
            for group in (static, private, hidden, on_request)
        )
        if "pos" in (*own, *unseen, *asked):
            raise ContractError("pos comes with seeing an entity at all; hide the entity with a sense's `when`")
        earlier = [name for name, prop in self.kind.properties.items() if prop.access != "hidden"]
        for name in (*names, *fixed, *own, *unseen, *asked, *(["pos"] if static is True else [])):
            if name in earlier and name != "pos":
                raise ContractError(f"{self.kind.name} already exposes {name!r}; say all about it in one call")
            if name != "id":
                access: Any = "hidden" if name in unseen else "private" if name in own else "public"
                self.put(Property(name, ANY, access, static is True or name in fixed, name in asked))
        if on_request is True:
            self.kind = replace(self.kind, on_request=True)

    def formula(self, source: Source, what: str, **others: ValueType) -> Expression:
        """An expression of `me` that the world evaluates. Attributes that it reads become hidden properties."""
        attributes = attributes_of(self.kind.cls) if self.kind.cls else {}
        ontology = self.done()

        def vocabulary(kinds: tuple[str, ...], name: str) -> ValueType:
            nonlocal ontology
            if kinds == (self.kind.name,) and name not in ("id", *ontology.kinds[kinds[0]].properties):
                if self._closed:
                    hint = near_miss(name, ontology.kinds[kinds[0]].properties)
                    hint = hint or "list it under `properties`, with `hidden: true` if minds are not to perceive it"
                    raise ContractError(f"{kinds[0]} has no property {name!r}; {hint}")
                if self.kind.cls and not is_open(self.kind.cls) and name not in attributes:
                    options = [*attributes, *self.kind.properties]
                    raise ContractError(f"{kinds[0]} has no property {name!r}; {suggest(name, options)}")
                self.put(Property(name, access="hidden"))
                ontology = self.done()
            return ontology.property_type(kinds, name, hidden=True)

        names = {"me": self._own_type, **others}
        return parse(source, names, vocabulary, f"{self.kind.name}'s {what}", derived=ontology.steps)

    def amount(self, source: Source | None, what: str, most: float = math.inf) -> Expression | None:
        if source is None:
            return None
        where = f"{self.kind.name}'s {what}"
        check_amount(source, where, most)
        return numeric(self.formula(source, what), where)

    def sense(self, name: str, range: Source, cone: Source | None, walls: Walls, when: Source | None) -> None:
        reach = self.amount(range, name)
        if reach is None:
            raise ContractError(f"{self.kind.name}'s {name} needs a range")
        condition = None if when is None else self.formula(when, f"condition on {name}", it=ENTITY)
        stopped, around = wall_rule(walls, f"{self.kind.name}'s {name}")
        sense = Sense(name, reach, self.amount(cone, "cone", 360), stopped, condition, around)
        if cone is not None and "facing" not in self.done().kinds[self.kind.name].properties:
            try:
                self.put(Property("facing"))
            except ContractError:
                raise ContractError(
                    f"a cone needs a direction: give {self.kind.name} an attribute `facing`, in degrees or as a vector"
                ) from None
        self.kind = replace(self.kind, senses={**self.kind.senses, name: sense})
