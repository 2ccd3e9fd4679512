"""The registry of a contract's classes: inheritance, look-up, and the names that conditions may use."""

import dataclasses
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from pineal.contract.accessors import Accessor
from pineal.contract.conditions import Expression, Source, parse
from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import CLAIMED_BY, INSIDE, Kind, Property
from pineal.contract.names import Names
from pineal.contract.types import ANY, POINT, ValueType, attributes_of, type_of, with_enums
from pineal.contract.values import EntityId, is_id, native
from pineal.space.regions import Region

KindRef = type | str

REFERENCE = ValueType("entity", optional=True)


class Ontology:
    def __init__(self, declared: Mapping[str, Kind] | None = None, regions: Iterable[Region] = ()) -> None:
        self.declared = dict(declared or {})
        self.regions = list(regions)  # Smallest first, so that the first match is the innermost.
        self.kinds: dict[str, Kind] = {}
        self.names = Names(self.declared.values())
        self._resolve()

    @cached_property
    def steps(self) -> dict[str, int]:
        """The most work that reading a derived property of each name can take."""
        formulas = (
            (p.name, p.formula.steps) for k in self.declared.values() for p in k.properties.values() if p.formula
        )
        return dict(sorted(formulas))

    def with_kind(self, kind: Kind) -> "Ontology":
        return Ontology({**self.declared, kind.name: kind}, self.regions)

    def with_region(self, region: Region) -> "Ontology":
        return Ontology(self.declared, sorted([*self.regions, region], key=lambda each: each.area))

    def _resolve(self) -> None:
        ancestry: dict[str, tuple[str, ...]] = {}
        for name, own in self.declared.items():
            kind = replace(own, lineage=(name,))
            for ancestor in self._ancestors(own, ancestry):
                kind = kind.inherit(self.declared[ancestor])
            self.kinds[name] = self._complete(kind)

    def _ancestors(self, kind: Kind, known: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
        """Nearest first."""
        if kind.name not in known:
            known[kind.name] = ()
            found = [self.names[cls] for cls in kind.cls.__mro__[1:] if cls in self.names] if kind.cls else []
            for member in (kind, *[self.declared[name] for name in found]):
                found += member.bases
                found += (name for base in member.bases for name in self._ancestors(self.declared[base], known))
            known[kind.name] = tuple(name for name in dict.fromkeys(found) if name != kind.name)
        return known[kind.name]

    def annotated(self, kind: Kind, source: Accessor) -> ValueType | None:
        """The type that the game's own code gives to what an accessor reads."""
        namespace = getattr(sys.modules.get(kind.cls.__module__), "__dict__", {}) if kind.cls else {}
        return type_of(source.annotation(kind.cls), self.names, getattr(source.given, "__globals__", namespace))

    def _supplier(self, kind: Kind, source: Accessor) -> Kind:
        """The class whose annotations apply. For one that is only a name, its nearest base with that attribute."""
        heads = {path.partition(".")[0] for path in source.paths}
        bases = () if kind.cls else (self.declared[name] for name in kind.lineage[1:])
        return next((base for base in bases if base.cls and heads <= attributes_of(base.cls).keys()), kind)

    def _complete(self, kind: Kind) -> Kind:
        """Add the built-in properties, and give each of the others its source and its type."""
        properties = {"pos": Property("pos")}
        if self.regions:
            choices = tuple(dict.fromkeys(region.name for region in self.regions))
            properties["region"] = Property("region", ValueType("str", choices=choices, optional=True), built_in=True)
        properties.update(kind.properties)
        fixed = properties["pos"].static or kind.is_event or kind.is_room
        if INSIDE not in properties and not fixed and any(other.holds for other in self.declared.values()):
            properties[INSIDE] = Property(INSIDE, REFERENCE, built_in=True)
            kind = replace(kind, contained=True)
        sources = {"id": Accessor.of("id", "id"), **kind.sources}
        for name, prop in properties.items():
            if prop.formula is None and not prop.built_in:
                source = sources.setdefault(name, Accessor.of(name, name))
                if name == "pos":  # What is inside something moves with it.
                    properties[name] = replace(prop, type=POINT, static=prop.static and not kind.contained)
                elif not (name == INSIDE and kind.contained):
                    found = self.annotated(self._supplier(kind, source), source)
                    found = with_enums(prop.written, found) if prop.written else found or ANY
                    properties[name] = prop if found is prop.type else replace(prop, type=found)
        sensed_by = ("sight",) if kind.sensed_by is None else kind.sensed_by
        return replace(kind, properties=properties, sources=sources, sensed_by=sensed_by)

    def kind(self, ref: KindRef) -> Kind:
        if isinstance(ref, type | str) and ref in self.names:
            return self.kinds[self.names[ref]]
        name = getattr(ref, "__name__", ref)
        if isinstance(ref, type) and name in self.kinds and (namesake := self.kinds[ref.__name__].cls):
            ours, given = (f"{cls.__module__}.{cls.__qualname__}" for cls in (namesake, ref))
            cause = "it has been defined again since it was exposed" if ours == given else f"this is {given}"
            raise ContractError(f"the contract's {name} is the class {ours}, and {cause}")
        in_python = isinstance(ref, type) and not any(kind.origin for kind in self.kinds.values())
        hint = f"call contract.expose({name}, ...) first" if in_python else suggest(name, self.kinds)
        raise ContractError(f"the contract has no class {name!r}; {hint}")

    def kind_names(self, refs: KindRef | Iterable[KindRef]) -> tuple[str, ...]:
        return tuple(self.kind(ref).name for ref in ([refs] if isinstance(refs, type | str) else refs))

    def kind_of(self, obj: object) -> Kind | None:
        return None if (name := self.names.nearest(type(obj))) is None else self.kinds[name]

    def own_id(self, obj: object, kind: Kind | None = None) -> EntityId | None:
        """The id that one of the game's objects carries, if it does."""
        kind = kind or self.kind_of(obj)
        try:
            id = native(kind.sources["id"].get(obj)) if kind else None
        except AttributeError:
            return None
        return id if is_id(id) else None

    def region_at(self, point: tuple[float, ...]) -> str | None:
        for region in self.regions:
            top, bottom = region._span
            if top <= point[1] < bottom and region.contains(point):
                return region.name
        return None

    def property_type(self, kinds: tuple[str, ...], name: str, *, hidden: bool = False) -> ValueType:
        """The type of a property that at least one of the classes has. No classes stands for all."""
        if name == "id":
            return ANY
        owners = [self.kinds[kind] for kind in kinds or self.kinds]
        found = [kind.properties[name] for kind in owners if name in kind.properties]
        types = {prop.type for prop in found if hidden or prop.access != "hidden"}
        if types:
            return types.pop() if len(types) == 1 else ANY
        owner = " or ".join(kinds)
        for kind in owners:
            if kind.origin and name in kind.properties:
                raise ContractError(f"{kind.name}.{name} is hidden from minds, in {kind.origin[0]}")
            if kind.origin:
                continue
            if name in kind.properties or (kind.cls and name in attributes_of(kind.cls)):
                raise ContractError(
                    f"{kind.name}.{name} is not exposed to minds; add {name!r} to contract.expose({kind.name}, ...)"
                )
        if name == CLAIMED_BY:
            raise ContractError(
                f"minds are not told of claims; add claims=True to contract.expose({owner or 'Job'}, ...)"
            )
        if name == "body":
            raise ContractError("in a condition, `me` is the body itself; leave out `.body`")
        options = [p.name for kind in owners for p in kind.properties.values() if hidden or p.access != "hidden"]
        lacking = f"{owner} has no property" if kinds else "no class has a property"
        raise ContractError(f"{lacking} {name!r}; {suggest(name, options)}")

    def parse(
        self,
        source: Source,
        names: Mapping[str, ValueType],
        where: str,
        *,
        hidden: bool = False,
        allow_old: bool = False,
    ) -> Expression:
        """A condition for minds, or with `hidden` one that only the world evaluates."""

        def vocabulary(kinds: tuple[str, ...], name: str) -> ValueType:
            return self.property_type(kinds, name, hidden=hidden)

        return parse(source, names, vocabulary, where, allow_old=allow_old, derived=self.steps)


def check_attribute(cls: type | None, name: str) -> None:
    """Catch a misspelling now if the class lists its attributes. For other classes `World.add` does."""
    if not isinstance(name, str) or not name.isidentifier() or name.startswith("_"):
        raise ContractError(f"{name!r} cannot be a property; give each attribute's name, with no leading '_'")
    check_exists(cls, name)


def is_open(cls: type) -> bool:
    """Whether its objects may have any attribute at all."""
    return hasattr(cls, "__getattr__") or issubclass(cls, Mapping)


def check_exists(cls: type | None, name: str) -> None:
    if cls is None or is_open(cls):
        return
    listed = dataclasses.is_dataclass(cls) or not cls.__dictoffset__
    if listed and name not in (attributes := attributes_of(cls)) and not hasattr(cls, name):
        raise ContractError(f"{cls.__name__} has no attribute {name!r}; {suggest(name, attributes)}")
