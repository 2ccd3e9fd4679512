"""The text of a port as a value, and back. All raise ValueError with the end of a sentence about the port."""

import ast
import contextlib
import inspect
import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from pineal.contract.types import ANY, BOOL, NUMBER, TEXT, ValueType, type_of
from pineal.contract.values import to_point

JSON, PYTHON = "json:", "python:"

_WHOLE = re.compile(r"[-+]?(0|[1-9][0-9]{0,300})")
_FRACTION = re.compile(r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)")
_TRUTH = {"true": True, "false": False}
_CPP_NAMES = {"bool": "bool", "int": "int", "float": "double", "str": "std::string"}
_CLASSES = {"bool": bool, "int": int, "float": float, "str": str}


def pointer(text: str, port: str) -> str | None:
    """What stands between its braces, if it has them."""
    text = text.strip()
    inner = text[1:-1].strip() if text.startswith("{") and text.endswith("}") else None
    return port if "=" in (text, inner) else inner


def guess(text: str) -> Any:
    """Where nothing gives a type: a number, a truth value, numbers with `;` between them, or else text."""
    if ";" in text:
        parts = tuple(map(guess, text.split(";")))
        return parts if all(type(part) in (int, float) for part in parts) else text
    word = text.strip()
    if _WHOLE.fullmatch(word):
        return int(word)
    return float(word) if _FRACTION.fullmatch(word) else _TRUTH.get(word.lower(), text)


def spell(value: Any) -> str | None:
    """As BehaviorTree.CPP would write it, if it could."""
    if type(value) in (tuple, list):
        parts = [spell(part) for part in value if type(part) not in (tuple, list)]
        return ";".join(map(str, parts)) if len(parts) == len(value) and None not in parts else None
    if isinstance(value, Enum):
        return value.name
    if type(value) is float and math.isinf(value):
        return "1e999" if value > 0 else "-1e999"
    return str(value).lower() if type(value) is bool else str(value) if type(value) in (int, float, str) else None


def data(text: str) -> Any:
    """Of text that starts with JSON or PYTHON."""
    try:
        body = text.partition(":")[2].strip()
        return json.loads(body) if text.startswith(JSON) else ast.literal_eval(body)
    except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError):
        raise ValueError(
            f"is not plain data in {'JSON' if text.startswith(JSON) else 'Python'}: {text!r:.80}"
        ) from None


@dataclass(frozen=True)
class PortType:
    type: ValueType = ANY
    cls: Any = None  # A class of the game's own, such as a vector, that `1;2` gives the arguments of.

    @classmethod
    def annotated(cls, annotation: Any, namespace: Mapping[str, Any]) -> "PortType":
        named = namespace.get(annotation) if isinstance(annotation, str) else annotation
        found = type_of(annotation, {}, namespace)
        own = inspect.isclass(named) and (found is None or hasattr(named, "_fields"))
        return cls(cls=named) if own else cls(found or ANY)

    @classmethod
    def modelled(cls, name: str) -> "PortType":
        """From the name of a type in C++."""
        name = name.replace("std::", "").replace("__cxx11::", "").strip()
        if inner := re.fullmatch(r"(?:vector|deque)<\s*([^<>,]*).*", name):
            return cls(ValueType("collection", container=list, items=cls.modelled(inner[1]).type))
        if re.fullmatch(r"((unsigned|signed|long|short|int|u?int\d+_t|size_t) ?)+", name):
            return cls(ValueType("int"))
        known = {"bool": BOOL, "double": NUMBER, "float": NUMBER, "string": TEXT, "basic_string": TEXT, "str": TEXT}
        return cls(known.get(name.partition("<")[0], ANY))

    @property
    def cpp_name(self) -> str | None:
        return None if self.type.optional else _CPP_NAMES.get(self.type.form)

    def read(self, text: str) -> Any:
        if text.startswith((JSON, PYTHON)):
            return data(text)
        if self.cls and ";" in text:
            try:
                return self.cls(*map(guess, text.split(";")))
            except TypeError:
                raise ValueError(f"must be the arguments of {self.cls.__name__}, not {text!r}") from None
        try:
            return _read(self.type, text)
        except ValueError:
            joined = ", with ; between its parts" * (self.type.form in ("point", "collection"))
            raise ValueError(f"must be {self.type}{joined}, not {text!r}") from None

    def fit(self, value: Any) -> Any:
        """An entry may have been set from text before its type was known, or have been guessed wrongly."""
        wanted = self.type
        if type(value) is (wanted.container or _CLASSES.get(wanted.form)) and not wanted.choices:
            return value
        if wanted.form == "point" and (point := to_point(value)) and type(value) is tuple:
            return point
        text = spell(value) if type(value) in (bool, int, float, str, tuple) else None
        if self.cls:
            return self.read(text) if text and ";" in text else value
        if text is None or (wanted.form in ("any", "entity") and not wanted.choices):
            return value
        if type(value) is str:
            return self.read(value)
        with contextlib.suppress(ValueError):
            return _read(wanted, text)
        return value


def _read(wanted: ValueType, text: str) -> Any:
    if wanted.choices:
        with contextlib.suppress(ValueError):
            return wanted.accept(text.strip())
        return wanted.accept(guess(text))
    if wanted.form in ("point", "collection"):
        parts = text.removesuffix(";").split(";") if text.strip() else []
        items = tuple(_read(wanted.items or ANY, part.strip()) for part in parts)
        return wanted.accept(items)
    if wanted.form == "str":
        return text
    value = guess(text)
    if wanted.form == "bool":
        return wanted.accept(bool(value) if value in (0, 1) else value)
    if wanted.form == "int":
        return wanted.accept(int(text) if isinstance(value, str) else value)
    return wanted.accept(float(text)) if wanted.form == "float" else value
