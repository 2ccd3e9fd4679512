"""Reads a file's classes and events. Any of them may speak of any other, whatever their order."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pineal.contract.accessors import Getter
from pineal.contract.binding import Code
from pineal.contract.declare import Walls
from pineal.contract.drafts import KindDraft
from pineal.contract.errors import FileError
from pineal.contract.files import keys
from pineal.contract.files.nodes import DEEPEST, Node, named, optional
from pineal.contract.files.typenames import Types
from pineal.contract.fitting import clashes
from pineal.contract.kinds import Kind, Property
from pineal.contract.ontology import Ontology, check_attribute
from pineal.contract.trails import with_trails
from pineal.contract.types import ENTITY, ValueType

Fields = dict[str, Node]

LASTS = 10.0  # Seconds for which an event is remembered, unless it says.


def read_walls(node: Node, what: str) -> Walls:
    if not (node.is_list or node.is_mapping) and node.text(what).lower() == "around":
        return "around"
    try:
        return node.flag(what)
    except FileError as error:
        raise node.error(error.cause.replace("true or false", "true, false or around")) from None


def read_names(node: Node, what: str) -> tuple[str, ...]:
    return tuple(item.text(f"each of {what}") for item in node.items())


def read_about(found: Fields) -> str:
    return found["about"].text("about") if "about" in found and found["about"].value else ""


def _path(node: Node, what: str) -> Getter:
    return read_names(node, what) if node.is_list else node.text(what)


class Classes:
    def __init__(self, top: Fields, ontology: Ontology, code: Code) -> None:
        self.ontology = ontology
        self._fields: dict[str, Fields] = {}
        self._properties: dict[str, dict[str, tuple[Node, Fields]]] = {}
        self._name(top, code)
        self.types = Types(self.ontology.kinds, top.get("types"), code)
        for name in sorted(self._fields, key=lambda name: len(self.ontology.kinds[name].lineage)):
            self._store(name)
        self._derive()
        for name in self._fields:
            self._equip(name)
            self._check_types(name)

    @contextmanager
    def _draft(self, name: str, node: Node) -> Iterator[KindDraft]:
        with node.blamed():
            yield (draft := KindDraft(self.ontology, self.ontology.declared[name], closed=True))
            self.ontology = draft.done()

    def _name(self, top: Fields, code: Code) -> None:
        kinds: dict[str, Kind] = {}
        for section, what, known in (("classes", "class", keys.CLASS), ("events", "event", keys.EVENT)):
            for name, node in named(top.get(section), section):
                if name in kinds:
                    raise node.error(f"{name!r} is already a class; each class and event needs a name of its own")
                found = self._fields[name] = node.fields(f"the {what} {name}", known)
                lasts = optional(found, "lasts", Node.seconds, LASTS) if what == "event" else None
                kinds[name] = Kind(
                    name, code.cls(name), lasts=lasts, about=read_about(found), origin=(node.file, node.line)
                )
        for name, found in self._fields.items():
            parents = [each for each, kind in kinds.items() if kinds[name].is_event or not kind.is_event]
            bases = (item.choice("class", parents) for item in (found["base"].items() if "base" in found else ()))
            kinds[name] = replace(kinds[name], bases=tuple(bases))
        self._check_ancestry(kinds)
        self.ontology = Ontology(kinds, self.ontology.regions)
        for found in (found for found in self._fields.values() if "trail" in found):
            with found["trail"].blamed():
                self.ontology = with_trails(self.ontology)

    def _check_ancestry(self, kinds: Mapping[str, Kind]) -> None:
        for name, kind in kinds.items():
            generation = set(kind.bases)
            for _ in range(DEEPEST):
                if name in generation:
                    raise self._fields[name]["base"].error(f"{name} would be its own ancestor")
                generation = {base for each in generation for base in kinds[each].bases}
            if generation:
                raise self._fields[name]["base"].error(f"{name}'s bases go round in a ring, or over {DEEPEST} deep")

    def _store(self, name: str) -> None:
        """All that is read from the game's objects."""
        found = self._fields[name]
        fixed = optional(found, "static", Node.flag, False)
        listed = self._properties[name] = {}
        for prop, node in named(found.get("properties"), f"{name}'s properties"):
            short = {} if node.is_null else {"type": node}
            listed[prop] = node, node.fields(f"the property {prop}", keys.PROPERTY) if node.is_mapping else short
        with self._draft(name, Node(*self.ontology.declared[name].origin or ("", 0), None)) as draft:
            if fixed:
                draft.put(Property("pos", static=True))
            for prop, (node, own) in listed.items():
                with node.blamed():
                    described = self._property(prop, node, own, fixed)
                    if "derive" not in own:
                        draft.source(prop, optional(own, "from", _path, None))
                        if prop != "id":
                            draft.put(described)
            for key in (key for key in keys.PATHS if key in found):
                with found[key].blamed():
                    _place(draft, key, _path(found[key], key))
            if optional(found, "claims", Node.flag, False):
                draft.show_claims()
            flags = {key: True for key in ("placeless", "on_request") if key in found and found[key].flag(key)}
            draft.change(
                sensed_by=optional(found, "sensed_by", read_names, ("sight",) if draft.kind.is_event else None), **flags
            )

    def _property(self, name: str, node: Node, own: Fields, fixed: bool) -> Property:
        check_attribute(None, name)
        private, hidden, asked = (optional(own, key, Node.flag, False) for key in ("private", "hidden", "on_request"))
        static = optional(own, "static", Node.flag, fixed and "derive" not in own)
        if private and hidden:
            raise node.error(f"{name} cannot be both private and hidden", "hidden")
        if name in ("id", "pos") and (private or hidden or asked or "derive" in own):
            raise node.error(f"{name} comes with seeing an entity at all; hide the entity with a sense's `when`")
        if "derive" in own and (static or "from" in own):
            raise node.error(f"{name} is derived, so it cannot be static, nor come `from` a path", "derive")
        access: Any = "hidden" if hidden else "private" if private else "public"
        written = self.types.read(own["type"]) if "type" in own else None
        return Property(name, access=access, static=static, on_request=asked, written=written, about=read_about(own))

    def _derive(self) -> None:
        """One may read another, so each is tried until all that it reads is there."""
        waiting = [
            (name, prop)
            for name in self._fields
            for prop, (_, own) in self._properties[name].items()
            if "derive" in own
        ]
        while waiting:
            errors = {}
            for name, prop in waiting:
                node, own = self._properties[name][prop]
                try:
                    with self._draft(name, own["derive"]) as draft:
                        formula = draft.formula(own["derive"].source("derive"), prop)
                        described = self._property(prop, node, own, False)
                        draft.put(replace(described, type=described.written or formula.type, formula=formula))
                except FileError as error:
                    errors[name, prop] = error
            if len(errors) == len(waiting):
                causes = [e for e in errors.values() if not any(f"property {p!r}" in e.cause for _, p in waiting)]
                ring = " and ".join(f"{name}.{prop}" for name, prop in waiting)
                first = errors[waiting[0]]
                circular = FileError(first.file, first.line, f"what is derived cannot depend on itself, as with {ring}")
                raise causes[0] if causes else circular
            waiting = list(errors)
        declared = dict(self.ontology.declared)
        for name, listed in self._properties.items():
            all_of = declared[name].properties
            declared[name] = replace(declared[name], properties={p: all_of[p] for p in (*listed, *all_of) if p != "id"})
        self.ontology = Ontology(declared, self.ontology.regions)

    def _equip(self, name: str) -> None:
        found = self._fields[name]
        senses = {sense: _sense_fields(sense, node) for sense, node in named(found.get("senses"), "senses")}
        if "sight" in found:
            if "sight" in senses:
                raise found["sight"].error(f"{name} has `sight` here, and among its senses too; keep one")
            senses = {
                "sight": {"range": found["sight"]} | ({"cone": found["cone"]} if "cone" in found else {}),
                **senses,
            }
        elif "cone" in found:
            raise found["cone"].error(f"{name} has a cone but no `sight`; give that a range")
        for sense, own in senses.items():
            cone, when = (optional(own, key, Node.source, None) for key in ("cone", "when"))
            reach, walls = own["range"].source("range"), optional(own, "walls", read_walls, True)
            # A part at a time, so that a mistake is put on its own line.
            for key, parts in (
                ("range", (None, walls, None)),
                ("cone", (cone, walls, None)),
                ("when", (cone, walls, when)),
            ):
                if key in own:
                    with self._draft(name, own[key]) as draft:
                        draft.sense(sense, reach, *parts)
        for key in (key for key in (*keys.AMOUNTS, *keys.RULES) if key in found):
            with self._draft(name, found[key]) as draft:
                source = found[key].source(key)
                if key == "known_to":
                    draft.placing(None, None, source)
                elif key in keys.AMOUNTS:
                    draft.change(**{key: draft.amount(source, key)})
                else:
                    others = {"it": ENTITY} if key in ("shows", "commands") else {}
                    draft.change(**{key: draft.formula(source, key, **others)})

    def _check_types(self, name: str) -> None:
        """The file must not contradict the game's own annotations."""
        kind = self.ontology.kinds[name]
        for prop, (node, own) in self._properties[name].items():
            said = kind.properties[prop].written if prop not in ("id", "pos") and "derive" not in own else None
            actual = self.ontology.annotated(kind, kind.sources[prop]) if said and prop in kind.sources else None
            if said and actual and clashes(said, actual) and not _keeps_ids(said, actual):
                raise node.error(f"{name}.{prop} is {said} here, but {actual} in the game's class")


def _keeps_ids(said: ValueType, actual: ValueType) -> bool:
    return (said.items or said).form == "entity" and (actual.items or actual).form in ("int", "str")


def _sense_fields(name: str, node: Node) -> Fields:
    return (
        node.fields(f"the sense {name}", keys.SENSE, ("range",)) if node.is_mapping or node.is_null else {"range": node}
    )


def _place(draft: KindDraft, key: str, path: Getter) -> None:
    if key in ("id", "pos"):
        draft.source(key, path)
    elif key == "inside":
        draft.placing(None, path, None)
    else:
        draft.holding(path if key == "holds" else None, None, path if key == "exits" else None)
