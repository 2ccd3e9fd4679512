"""The types of properties and parameters, read from Python's annotations."""

import contextlib
import dis
import functools
import inspect
import types
import typing
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Literal

from pineal.contract.errors import ContractError
from pineal.contract.values import a_or_an, is_id, is_number, show, to_point

Form = Literal["any", "bool", "int", "float", "str", "point", "entity", "collection"]


@dataclass(frozen=True)
class ValueType:
    form: Form = "any"
    kinds: tuple[str, ...] = ()  # For an entity: the classes allowed. Empty allows all.
    choices: tuple[Any, ...] = ()  # The only values allowed, if there is such a list.
    optional: bool = False
    container: type | None = None  # For a collection: list, tuple, set, frozenset or dict, if it says.
    items: "ValueType | None" = None  # Its items, or a dict's values.

    def __str__(self) -> str:
        if self.choices:
            return "one of " + ", ".join(map(show, self.choices))
        if self.form == "entity":
            return " or ".join(map(a_or_an, self.kinds)) or "an entity"
        return f"a {self.container.__name__}" if self.container else _WORDS[self.form]

    def accept(self, value: Any) -> Any:
        """The value in this type's form, or ValueError. An entity's class is left to the caller."""
        if value is None and self.optional:
            return None
        if self.choices:
            for choice in self.choices:
                if same(choice, value):
                    return choice
        elif self.form == "point":
            if (point := to_point(value)) is not None:
                return point
        elif self.container:
            if _TESTS["collection"](value) and isinstance(value, Mapping) == (self.container is dict):
                return self._accept_items(self.container, value)
        elif _TESTS[self.form](value):
            return int(value) if self.form == "int" else value
        raise ValueError(f"must be {self}, not {show(value)}")

    def _accept_items(self, container: type, value: Any) -> Any:
        try:
            return _remake(container, value, (self.items or ANY).accept)
        except ValueError as error:
            raise ValueError(f"has an item that {error}") from None
        except TypeError:
            raise ValueError(f"has an item that {self} cannot hold: {show(value)}") from None

    def entities(self, value: Any) -> "list[tuple[ValueType, Any]]":
        """The ids in an accepted value, each with the type that it should have."""
        if value is None or self.items is None:
            return [(self, value)] if self.form == "entity" and value is not None else []
        return [
            pair
            for item in (value.values() if isinstance(value, dict) else value)
            for pair in self.items.entities(item)
        ]

    def with_entities(self, value: Any, swap: Callable[[Any], Any]) -> Any:
        """An accepted value, with something else in place of each id."""
        if not self.entities(value):
            return value
        if not (self.container and (items := self.items)):
            return swap(value)
        return _remake(self.container, value, lambda item: items.with_entities(item, swap))


def _remake(container: type, value: Any, change: Callable[[Any], Any]) -> Any:
    return {key: change(item) for key, item in value.items()} if container is dict else container(map(change, value))


ANY = ValueType()
BOOL = ValueType("bool")
NUMBER = ValueType("float")
TEXT = ValueType("str")
POINT = ValueType("point")
ENTITY = ValueType("entity")

_WORDS = {
    "any": "anything",
    "bool": "True or False",
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "point": "a point",
    "collection": "a collection",
}
_TESTS: dict[str, Callable[[Any], bool]] = {
    "any": lambda _: True,
    "bool": lambda value: isinstance(value, bool),
    "int": lambda value: is_number(value) and value % 1 == 0,
    "float": lambda value: is_number(value) and value == value,
    "str": lambda value: isinstance(value, str),
    "entity": is_id,
    "collection": lambda value: isinstance(value, Collection) and not isinstance(value, str),
}
_SIMPLE = {bool: BOOL, int: ValueType("int"), float: NUMBER, str: TEXT}


def same(a: Any, b: Any) -> bool:
    """Equality as conditions see it: an enum equals its name and its value, and a list its tuple."""
    if isinstance(a, Enum) != isinstance(b, Enum):
        member, other = (a, b) if isinstance(a, Enum) else (b, a)
        return bool(other == member.name or other == member.value)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(same, a, b))
    return bool(a == b)


def with_enums(written: ValueType, annotated: ValueType | None) -> ValueType:
    """A file's type, with the game's own enum in place of the choices that stand for its members."""
    if annotated and written.items:
        return replace(written, items=with_enums(written.items, annotated.items))
    if annotated and written.choices and any(isinstance(choice, Enum) for choice in annotated.choices):
        with contextlib.suppress(ValueError):
            names = (choice.name if isinstance(choice, Enum) else choice for choice in written.choices)
            return replace(written, form="any", choices=tuple(map(annotated.accept, names)))
    return written


def type_of(annotation: Any, kinds: Mapping[Any, str], namespace: Mapping[str, Any]) -> ValueType | None:
    """`kinds` maps exposed classes, and their names, to names. None means a class that is not known."""
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        if annotation in kinds:
            return ValueType("entity", (kinds[annotation],))
        holder = types.SimpleNamespace(__annotations__={"it": annotation})
        classes = {cls.__name__: cls for cls in kinds if isinstance(cls, type)}
        try:
            annotation = typing.get_type_hints(holder, dict(namespace), classes)["it"]
        except (NameError, AttributeError, SyntaxError, TypeError):
            return None
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation in (Any, object, inspect.Parameter.empty):
        return ANY
    if origin is Literal:
        return ValueType("str" if all(isinstance(arg, str) for arg in args) else "any", choices=args)
    if origin is typing.Annotated:  # Annotated[int, "monster"] names a kind whose objects are plain ids.
        named = tuple(kinds[note] for note in args[1:] if isinstance(note, type | str) and note in kinds)
        return ValueType("entity", named) if named else type_of(args[0], kinds, namespace)
    if origin in (typing.Union, types.UnionType):
        parts = [type_of(arg, kinds, namespace) for arg in args if arg is not type(None)]
        known = [part for part in parts if part is not None]
        if len(known) < len(parts):
            return None
        if all(part.form == "entity" for part in known):
            known = [ValueType("entity", tuple(kind for part in known for kind in part.kinds))]
        return replace(known[0] if len(known) == 1 else ANY, optional=type(None) in args)
    if origin is tuple and len(args) in (2, 3) and all(arg is float for arg in args):
        return POINT
    cls = origin or annotation
    if not isinstance(cls, type):
        return ANY
    if cls in kinds:
        return ValueType("entity", (kinds[cls],))
    if issubclass(cls, Enum):
        return ValueType(choices=tuple(cls))
    if cls in _SIMPLE:
        return _SIMPLE[cls]
    if not issubclass(cls, Collection):
        return None
    container = next((each for each in (list, tuple, set, frozenset, dict) if issubclass(each, cls)), None)
    if container is None or cls is Collection:
        return ValueType("collection")
    alike = args[-1:] if container is dict else args[:1] if len(set(args) - {...}) == 1 else ()
    return ValueType("collection", container=container, items=type_of(alike[0], kinds, namespace) if alike else None)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: ValueType
    default: Any = inspect.Parameter.empty

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty


def parameters_of(
    function: Callable[..., Any], kinds: Mapping[Any, str], *, check_me: bool = False
) -> tuple[Parameter, ...]:
    """The parameters of a handler or a plan, `me` among them. Its class may be unknown, unless `check_me`."""
    name = getattr(function, "__name__", "the function")
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    found: list[Parameter] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind not in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            raise ContractError(f"{name} takes {parameter}, but only plain positional parameters can be filled")
        value_type = type_of(parameter.annotation, kinds, namespace)
        if value_type is None and (found or check_me):
            shown = getattr(parameter.annotation, "__name__", parameter.annotation)
            raise ContractError(
                f"{name} takes {parameter.name}: {shown}, which is neither plain data nor in the contract; "
                f"call contract.expose({shown}, ...) first"
                + (", or if it is an enum, define it at the top of the module" if shown is parameter.annotation else "")
            )
        found.append(Parameter(parameter.name, value_type or ANY, parameter.default))
    if not found:
        raise ContractError(f"{name} needs a first parameter, `me`")
    return tuple(found)


@functools.lru_cache(maxsize=4096)  # Each declaration looks at every class again, and disassembly is slow.
def _assigned_in(code: types.CodeType) -> tuple[str, ...]:
    return tuple(step.argval for step in dis.get_instructions(code) if step.opname == "STORE_ATTR")


def attributes_of(cls: type) -> dict[str, Any]:
    """The attributes that a class declares, or that its methods assign, each with its annotation."""
    found: dict[str, Any] = {}
    for base in reversed(cls.__mro__[:-1]):
        for name, member in vars(base).items():
            if inspect.isfunction(member):
                for assigned in _assigned_in(member.__code__):
                    found.setdefault(assigned, Any)
            elif isinstance(member, property):
                found[name] = getattr(member.fget, "__annotations__", {}).get("return", Any)
            else:
                found.setdefault(name, Any)
        found.update(inspect.get_annotations(base))
    return {name: annotation for name, annotation in found.items() if not name.startswith("__")}
