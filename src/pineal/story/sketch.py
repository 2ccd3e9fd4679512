"""Works out the contract and the goals that an organisation takes for granted, for one that has neither yet."""

import ast
import contextlib
import re
from collections.abc import Iterable, Mapping
from typing import Any

from pineal.contract.actions import GOTO, MOVES
from pineal.contract.channels import VOICE
from pineal.contract.conditions.expression import tree_of
from pineal.contract.errors import ContractError
from pineal.contract.files.nodes import Node, named
from pineal.protocol.parts import ELAPSED, REACHED
from pineal.story.reading import top_fields

Names = dict[str, str]  # Each with its class or its type, as a contract's file spells that.

_BUILT_IN = ("id", "pos")
_CONSTANTS: dict[type, str] = {str: "str", bool: "bool", int: "float", float: "float"}
_BODY = {"sight": 10, "voice": 10, "speed": 2}


def _fields(node: Node | None) -> dict[str, Node]:
    return {key: each for key, each in node.value.items() if not each.is_null} if node and node.is_mapping else {}


def _texts(node: Node | None) -> list[str]:
    return [item.text("this") for item in node.items()] if node else []


class Sketch:
    """Mistakes in the file are passed over here, and left to its reader."""

    def __init__(self, root: Node) -> None:
        top = top_fields(root)
        self.classes: dict[str, Names] = {}  # With their properties.
        self.actions: dict[str, Names] = {}  # With their parameters.
        self.goals: dict[str, dict[str, Names]] = {}  # For each class that plays a role, with their parameters.
        self.channels: dict[str, None] = {}
        self._things: Names = {}
        self._parties: dict[str, list[str]] = {}  # The classes of each.
        self._services: list[tuple[str, str]] = []
        for name, node in named(top.get("things"), "things"):
            self._things[name] = self._class((_fields(node).get("class") or node).text(f"the class of {name}"))
        roles, groups = (named(top.get(key), key) for key in ("roles", "groups"))
        for name, node in roles:
            self._parties[name] = [self._class(each) for each in _texts(_fields(node).get("class"))]
            self.goals |= {each: {} for each in self._parties[name]}
        for name, node in groups:
            self._parties[name] = self._classes_of(_texts(node if node.is_list else _fields(node).get("roles")))
        for name, node in (*roles, *groups):
            self._party(_fields(node), self._parties[name])
        self._shared(top, list(self.goals))
        for _, node in named(top.get("scenes"), "scenes"):
            self._scene(_fields(node))
        for node in top["transitions"].items() if "transitions" in top else ():
            self._condition(_fields(node).get("when"), {})
        for server, name in self._services:
            if name not in (*self.actions, GOTO, *MOVES):
                self._goal(name, self._classes_of([server]), {})

    def contract(self) -> dict[str, Any]:
        """As its file would have it. What its actions do is left to handlers."""
        classes = {
            name: ({"properties": props} if props else {}) | (_BODY if name in self.goals else {})
            for name, props in self.classes.items()
        }
        actions = {name: ({"parameters": own} if own else {}) | {"handler": True} for name, own in self.actions.items()}
        sections = {"classes": classes, "actions": actions, "channels": {name: {} for name in self.channels}}
        return {"contract": 1} | {key: section for key, section in sections.items() if section}

    def _class(self, name: str) -> str:
        self.classes.setdefault(name, {})
        return name

    def _classes_of(self, parties: Iterable[str]) -> list[str]:
        return list({name: None for party in parties for name in self._parties.get(party, ())})

    def _mention(self, names: Iterable[str]) -> None:
        for name in (name for name in names if name not in self._things and name not in self._parties):
            self._class(name)

    def _act(self, node: Node | None) -> list[Names]:
        """The parameters of each action named."""
        return [self.actions.setdefault(name, {}) for name in _texts(node) if name != GOTO and name not in MOVES]

    # The parts of the file.

    def _party(self, found: Mapping[str, Node], me: list[str]) -> None:
        self._condition(found.get("when"), {"me": me})
        self._condition(found.get("best"), {"me": me}, "float")
        self._mention(_texts(found.get("knows")))
        for name, _, prop in (text.partition(".") for text in _texts(found.get("perceives"))):
            self._property([self._class(name)], prop or "pos", "any")
        for server, wanted in named(found.get("depends"), "depends"):
            self._services += [(server, name) for name, _ in named(wanted, "depends")]
        self._objectives(found.get("objectives"), me)
        self._act(found.get("rights"))
        self._shared(found, me)

    def _shared(self, found: Mapping[str, Node], me: list[str]) -> None:
        for _, node in named(found.get("norms"), "norms"):
            self._norm(_fields(node), me)
        for party, node in _fields(found.get("outside")).items():
            if node.value not in ("wait", "free"):
                self._objectives(node, self._classes_of([party]))

    def _objectives(self, node: Node | None, me: list[str]) -> None:
        for name, found in ((name, _fields(each)) for name, each in named(node, "objectives")):
            if "parts" in found:
                self._objectives(found["parts"], me)
                continue
            own: Names = {}
            for key, value in named(found.get("with"), "with"):
                word = value.value if isinstance(value.value, str) else ""
                own[key] = self._things.get(word) or next(iter(self._classes_of([word])), "any")
            for term, use in (("when", "bool"), ("best", "float"), ("priority", "float")):
                self._condition(found.get(term), {"me": me}, use, [own], story=False)
            self._goal(found["goal"].text("goal") if "goal" in found else name, me, own)

    def _goal(self, name: str, classes: list[str], parameters: Names) -> None:
        """A goal that is named by its text has a parameter for each field in that."""
        fields = {field: self._class_for(field) for field in re.findall(r"\{(\w+)", name) if field not in parameters}
        for each in classes:
            self.goals[each].setdefault(name, {}).update(fields | parameters)

    def _class_for(self, name: str) -> str:
        return self._things.get(name) or self._class(name.title().replace("_", ""))

    def _norm(self, found: Mapping[str, Node], me: list[str]) -> None:
        me = self._classes_of(_texts(found.get("for"))) or me
        each = {name: self._class(node.text("each")) for name, node in named(found.get("each"), "each")}
        names = {"me": me} | {name: [kind] for name, kind in each.items()}
        for parameters in self._act(found.get("oblige")):
            parameters.update(each)
        actions = [*self._act(found.get("forbid")), *self._act(found.get("permit"))]
        for key in ("when", "unless", "never", "ensure"):
            self._condition(found.get(key), names, "bool", actions)
        if "goal" in found:
            self._goal(found["goal"].text("goal"), me, each)
        self._remedy(found.get("sanction"), names)

    def _remedy(self, node: Node | None, names: Mapping[str, list[str]]) -> None:
        self._condition(_fields(node).get("gives"), names)
        for _, subjects in named(_fields(node).get("brief"), "brief"):
            self._mention(_texts(subjects))

    def _scene(self, found: Mapping[str, Node]) -> None:
        seats = named(found.get("roles"), "roles")
        everyone = self._classes_of(party for party, _ in seats) or list(self.goals)
        for party, node in seats:
            self._party(_fields(node), self._classes_of([party]))
        self._shared(found, everyone)
        self._condition(found.get("results"), {})
        self._remedy(found.get("overdue"), {})
        for pattern in (_fields(node) for _, node in named(found.get("patterns"), "patterns")):
            self.channels |= {name: None for name in _texts(pattern.get("channel")) if name != VOICE}
            for name in _texts(pattern.get("about")) if _texts(pattern.get("says")) in ([], ["tell"]) else ():
                self._class(name)
        for _, node in named(found.get("landmarks"), "landmarks"):
            mark = _fields(node) if node.is_mapping else {"when": node}
            me = self._classes_of(_texts(mark.get("by"))) or everyone
            self._condition(mark.get("when"), {"me": me}, "bool", self._act(mark.get("did")))
            self._remedy(mark.get("overdue"), {})

    # Conditions.

    def _property(self, classes: list[str], name: str, guess: str) -> None:
        """Any value can be tested for truth, so `bool` gives way to a better guess."""
        for props in (self.classes[each] for each in classes if name not in _BUILT_IN):
            if props.setdefault(name, guess) in ("any", "bool") and guess != "any":
                props[name] = guess

    def _condition(
        self,
        node: Node | None,
        own: Mapping[str, list[str]],
        use: str = "bool",
        signatures: Iterable[Names] = (),
        *,
        story: bool = True,
    ) -> None:
        """A name that means nothing else is a class if it has a capital, and otherwise a parameter."""
        if node is None or not isinstance(source := node.data(), str):
            return
        names = {name: [kind] for name, kind in self._things.items()} | self._parties if story else {}
        with contextlib.suppress(ContractError):
            self._read(tree_of(source), names | dict(own), use, list(signatures))

    def _read(self, tree: ast.expr, names: Mapping[str, list[str]], use: str, signatures: list[Names]) -> list[str]:
        """The classes that it stands for. `use` is the type that its place calls for."""

        def read(part: ast.expr, use: str) -> list[str]:
            return self._read(part, names, use, signatures)

        match tree:
            case ast.Name(id=name) if name in names or name in (REACHED, ELAPSED):
                return names.get(name, [])
            case ast.Name(id=name) if name[0].isupper():
                return [self._class(name)]
            case ast.Name(id=name) if signatures:
                known = next((each[name] for each in signatures if name in each), "any")
                guess = name.title().replace("_", "") if use == "entity" else use
                for each in signatures:
                    each[name] = known = known if known != "any" else self._things.get(name, guess)
                return [self._class(known)] if known[0].isupper() else []
            case ast.Attribute(value=owner, attr=name):
                self._property(read(owner, "entity"), name, "any" if use == "entity" else use)
            case ast.Call(func=ast.Name(id=function), args=[ast.GeneratorExp(elt=item, generators=[loop, *_])]):
                inner = {**names, ast.unparse(loop.target): read(loop.iter, "list")}
                for part in (item, *loop.ifs):
                    self._read(part, inner, "float" if part is item and function == "sum" else "bool", signatures)
            case ast.Call(func=ast.Name(id=function), args=args):
                uses = {"len": "list", "held": "bool", "old": use, "known": "any", "distance": "entity"}
                for arg in args:
                    read(arg, uses.get(function, "float" if function in ("abs", "min", "max", "round") else "entity"))
            case ast.Compare(left=left, comparators=others):
                for side in (left, *others):
                    read(side, _compared(tree, side))
            case _:
                inside = "float" if isinstance(tree, ast.BinOp) else use if isinstance(tree, ast.UnaryOp) else "any"
                for part in (part for part in ast.iter_child_nodes(tree) if isinstance(part, ast.expr)):
                    read(part, "bool" if isinstance(tree, ast.BoolOp) else inside)
        return []


def _compared(comparison: ast.Compare, side: ast.expr) -> str:
    if isinstance(comparison.ops[0], ast.In | ast.NotIn) and side is not comparison.left:
        return "list"
    values = [part.value for part in ast.walk(comparison) if isinstance(part, ast.Constant)]
    found = {_CONSTANTS.get(type(value), "any") for value in values}
    if not values and isinstance(comparison.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        return "float"
    return found.pop() if len(found) == 1 else "any"
