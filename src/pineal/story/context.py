"""What the parts of an organisation's file may refer to, and the readers that they share."""

import ast
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pineal.contract.conditions import Expression, parse
from pineal.contract.effects import settable
from pineal.contract.errors import suggest
from pineal.contract.files.nodes import Node, named, optional
from pineal.contract.types import ENTITY, NUMBER, ValueType
from pineal.protocol.parts import ELAPSED, REACHED
from pineal.story.plot import END, Count, Deadline, Party, Plot, Reading, Remedy

_SPAN = re.compile(r"(\d{1,9})?\s*(?:\.\.|-|\+|to|or more)\s*(\d{1,9})?", re.ASCII)


def read_count(node: Node, what: str) -> Count:
    """`2`, `1..3`, `1..` or `..3`; from Python, also a pair."""
    if node.is_list and len(ends := node.items()) == 2:
        count = Count(ends[0].whole(what), math.inf if ends[1].is_null else ends[1].whole(what))
    elif isinstance(node.value, str) and node.value[:1] != "-" and (span := _SPAN.fullmatch(node.value.strip())):
        count = Count(int(span[1] or 0), int(span[2]) if span[2] else math.inf)
    elif isinstance(node.data(), str) and not node.value.strip().isdecimal():
        raise node.error(f"{what} must be a head count such as 2, 1..3 or 1.., not {node.value!r}")
    else:
        count = Count(exact := node.whole(what), exact)
    if count.most < max(count.least, 1):
        raise node.error(f"{what} leaves room for nobody: {count}")
    return count


@dataclass(frozen=True)
class Context:
    plot: Plot
    landmarks: Mapping[str, str]  # The scene of each.
    scenes: tuple[str, ...]
    scene: str | None = None
    seats: Mapping[Party, Count] = field(default_factory=dict)

    def parties(self, node: Node | None) -> tuple[Party, ...]:
        return tuple(item.choice("role or group", self.plot.parties) for item in node.items()) if node else ()

    def party(self, name: str, node: Node) -> Party:
        return replace(node, value=name).choice("role or group", self.plot.parties)

    def marks(self, node: Node | None) -> tuple[str, ...]:
        return tuple(item.choice("landmark", self.landmarks) for item in node.items()) if node else ()

    def actions(self, node: Node | None) -> dict[str, Node]:
        found = {}
        for item in node.items() if node else ():
            with item.blamed():
                ref = item.value if callable(item.value) else item.text("an action")
                found[self.plot.model.action(ref).name] = item
        return found

    def known(self, node: Node | None) -> tuple[str, ...]:
        """What a briefing is about."""
        options = [*self.plot.things, *self.plot.parties, *self.plot.model.ontology.kinds]
        return tuple(item.choice("thing, role or class", options) for item in node.items()) if node else ()

    def names(self) -> dict[str, ValueType]:
        """Classes stand for all their members, and roles for their players."""
        plot = self.plot

        def many(kinds: tuple[str, ...]) -> ValueType:
            return ValueType("collection", container=tuple, items=ValueType("entity", kinds))

        names = {name: many((name,)) for name, kind in plot.model.ontology.kinds.items() if not kind.is_event}
        for party in plot.parties:
            kinds = plot.classes_of(party)
            names[party] = ValueType("entity", kinds) if plot.is_single(party, self.seats.get(party)) else many(kinds)
        names |= {name: ValueType("entity", (thing.kind,)) for name, thing in plot.things.items()}
        return names | {REACHED: ValueType("collection"), ELAPSED: NUMBER}

    def me(self, parties: tuple[Party, ...]) -> dict[str, ValueType]:
        roles = [role for party in parties or self.seats or self.plot.roles for role in self.plot.parties[party]]
        return {"me": replace(ENTITY, kinds=tuple({k: None for role in roles for k in self.plot.roles[role].kinds}))}

    def doing(self, action: str, parties: tuple[Party, ...]) -> dict[str, ValueType]:
        return self.me(parties) | {p.name: p.type for p in self.plot.model.action(action).parameters}

    def condition(self, node: Node, what: str, own: Mapping[str, ValueType], *, gives: bool = False) -> Expression:
        """A Python function gets the `own` names, or if there are none, any of the story's that it names."""
        source, story = node.source(what), self.names()
        if callable(source):
            wanted = getattr(source, "__code__", None)
            taken = wanted.co_varnames[: wanted.co_argcount] if wanted else ()
            story = {name: story[name] for name in taken if name in story}
        reads: set[Reading] = set()

        def vocabulary(kinds: tuple[str, ...], name: str) -> ValueType:
            reads.add((kinds, name))
            return self.plot.model.ontology.property_type(kinds, name, hidden=True)

        with node.blamed():
            names = {**own, **{name: found for name, found in story.items() if name not in own}}
            parsed = parse(source, names, vocabulary, what, allow_old=gives, derived=self.plot.model.ontology.steps)
        self.plot.reads.setdefault(parsed.text, set()).update(reads)
        if isinstance(parsed.source, str):
            self._check_text(node, parsed.text, has_me="me" in own)
        return parsed

    def _check_text(self, node: Node, text: str, *, has_me: bool) -> None:
        for part in ast.walk(ast.parse(text, mode="eval")):
            match part:
                case ast.Compare(left=ast.Constant(value=name), comparators=[ast.Name(id="reached")]):
                    if name not in self.landmarks:
                        raise node.error(f"there is no landmark {name!r}; {suggest(name, self.landmarks)}")
                case ast.Call(func=ast.Name(id="visible" | "age" | "ago" | "stale" as name)) if not has_me:
                    raise node.error(f"{name}() tells of what `me` perceives, and there is no `me` here")

    def remedy(self, node: Node, what: str, own: Mapping[str, ValueType]) -> Remedy:
        if not node.is_mapping:
            return Remedy(node, call=node.value if callable(node.value) else node.text(what))
        keys = ["gives", "brief", "call", "dismiss", "go"] + ["skip"] * (not own)
        found, gives = node.fields(what, keys), None
        if given := found.get("gives"):
            with given.blamed():
                parsed = self.condition(given, "gives", own, gives=True)
                gives = settable(parsed, self.names() | dict(own), self.plot.model.ontology)
        dismissible = [*self.plot.parties, *["me"] * bool(own)]
        return Remedy(
            node,
            gives,
            {self.party(name, each): self.known(each) for name, each in named(found.get("brief"), "brief")},
            self.remedy(found["call"], "call", own).call if "call" in found else None,
            tuple(item.choice("role", dismissible) for item in found["dismiss"].items()) if "dismiss" in found else (),
            optional(found, "skip", Node.flag, False),
            found["go"].choice("scene", [*self.scenes, END]) if "go" in found else None,
        )

    def deadline(self, found: Mapping[str, Node]) -> Deadline | None:
        if "within" not in found:
            if "overdue" in found:
                raise found["overdue"].error("`overdue` needs `within`, the seconds after which it is")
            return None
        overdue = self.remedy(found["overdue"], "overdue", {}) if "overdue" in found else None
        return Deadline(found["within"], found["within"].number("within", 0), overdue)
