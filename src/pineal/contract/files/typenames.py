"""Types as a file spells them: `float`, `Door | None`, `list[Door]`, or a list of choices."""

import ast
from collections.abc import Collection
from dataclasses import replace
from enum import Enum
from typing import Any

from pineal.contract.binding import Code
from pineal.contract.errors import ContractError, pasted, suggest
from pineal.contract.files.nodes import DEEPEST, Node, named
from pineal.contract.names import StandIn, is_name
from pineal.contract.types import ANY, BOOL, ENTITY, NUMBER, POINT, TEXT, ValueType

CONTAINERS: dict[str, type] = {each.__name__: each for each in (list, tuple, set, frozenset, dict)}
WORDS = {
    "any": ANY,
    "bool": BOOL,
    "int": ValueType("int"),
    "float": NUMBER,
    "str": TEXT,
    "point": POINT,
    "entity": ENTITY,
    "collection": ValueType("collection"),
    **{name: ValueType("collection", container=each) for name, each in CONTAINERS.items()},
}
# Other spellings, in any case. A class or a named type may take any of these names.
_ALIASES = {
    **WORDS,
    **dict.fromkeys(("number", "meters", "metres", "seconds", "degrees"), NUMBER),
    "boolean": BOOL,
    "integer": WORDS["int"],
    "string": TEXT,
    "text": TEXT,
    "orientation": ANY,
}
_LONGEST = 2000


class Types:
    """Reads the types of one file."""

    def __init__(self, kinds: Collection[str], section: Node | None, code: Code) -> None:
        self._kinds, self.named = kinds, dict[str, ValueType]()
        for name, node in named(section, "types"):
            if name in kinds or name in WORDS or not is_name(name):
                raise node.error(f"{name!r} cannot name a type: it must be one word, and not yet mean anything")
            self.named[name] = _enum(name, node, code.cls(name)) if node.is_mapping else self.read(node)

    def read(self, node: Node) -> ValueType:
        if node.is_list:
            values = [item.data() for item in node.items()]
            with node.blamed():
                return replace(_choices([each for each in values if each is not None]), optional=None in values)
        text = node.text("a type")
        if text in self._kinds and text not in WORDS:
            return ValueType("entity", (text,))
        try:
            if len(text) > _LONGEST:
                raise ValueError
            with node.blamed():
                return self._type(ast.parse(text, mode="eval").body)
        except ContractError:
            raise
        except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError) as error:
            hint = pasted(error) or "write one such as float, Door | None, list[Door] or [red, green]"
            raise node.error(f"{text!r:.80} is not a type; {hint}") from None

    def _type(self, tree: ast.expr) -> ValueType:
        match tree:
            case ast.Name(id=name):
                return WORDS.get(name) or self._word(name)
            case ast.Constant(value=str() as name):
                return self._word(name)
            case ast.BinOp(op=ast.BitOr()) | ast.BoolOp(op=ast.Or()):
                return self._union(_members(tree))
            case ast.Subscript(value=ast.Name(id="Literal"), slice=inner):
                return _choices([self._literal(each) for each in _listed(inner)])
            case ast.Subscript(value=ast.Name(id=name), slice=inner) if name in CONTAINERS:
                items = [self._type(each) for each in _listed(inner) if getattr(each, "value", None) is not ...]
                if name == "tuple" and items in ([NUMBER] * 2, [NUMBER] * 3):
                    return POINT
                if items and (len(set(items)) == 1 or (name == "dict" and len(items) == 2)):
                    if _depth(items[-1]) >= DEEPEST:
                        raise ContractError(f"this type is nested more than {DEEPEST} deep")
                    return replace(WORDS[name], items=items[-1])
        raise ValueError

    def _word(self, name: str) -> ValueType:
        if name in self._kinds:
            return ValueType("entity", (name,))
        if found := self.named.get(name) or _ALIASES.get(name.lower()):
            return found
        raise ContractError(f"there is no type {name!r}; {suggest(name, [*self._kinds, *self.named, *WORDS])}")

    def _union(self, members: list[ast.expr]) -> ValueType:
        parts = [self._type(each) for each in members if ast.unparse(each).lower() not in ("none", "null")]
        optional = len(parts) < len(members) or any(part.optional for part in parts)
        if parts and all(part.form == "entity" for part in parts):
            kinds = [kind for part in parts for kind in part.kinds] if all(part.kinds for part in parts) else []
            parts = [ValueType("entity", tuple(kinds))]
        return replace(parts[0] if len(parts) == 1 else ANY, optional=optional)

    def _literal(self, tree: ast.expr) -> Any:
        if isinstance(tree, ast.Attribute):
            return self._type(tree.value).accept(tree.attr)
        return ast.literal_eval(tree)


def _depth(found: ValueType) -> int:
    return 1 + _depth(found.items) if found.items else 0


def _members(tree: ast.expr) -> list[ast.expr]:
    if isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.BitOr):
        return [*_members(tree.left), *_members(tree.right)]
    return tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.Or) else [tree]


def _listed(tree: ast.expr) -> list[ast.expr]:
    return tree.elts if isinstance(tree, ast.Tuple) else [tree]


def _choices(values: list[Any]) -> ValueType:
    if not values or not all(isinstance(value, str | int | float | Enum | None) for value in values):
        raise ContractError("a list of choices holds one or more names or numbers, as in [red, green]")
    return ValueType("str" if all(isinstance(value, str) for value in values) else "any", choices=tuple(values))


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def _enum(name: str, node: Node, own: type | None) -> ValueType:
    """The game's `own` enum is used if there is one."""
    members = {key: frozen(value.data()) for key, value in node.entries(name).items()}
    if not members:
        raise node.error(f"the enum {name} has no members")
    for key, value in members.items():
        if not is_name(key) or key.startswith("_") or key == "mro" or isinstance(value, dict | None):
            raise node.error(f"each member of the enum {name} is a name with a plain value, as in `CALM: 1`", key)
        if own and issubclass(own, Enum) and key not in own.__members__:
            raise node.error(f"the game's enum {name} has no member {key!r}; {suggest(key, own.__members__)}", key)
    make: Any = StandIn
    enum = own if own and issubclass(own, Enum) else make(name, members, module=__name__)
    return ValueType(choices=tuple(dict.fromkeys(enum[key] for key in members)))
