"""Spells a contract's names, types and values in Python, for stubs."""

import builtins
import json
import math
import unicodedata
from collections.abc import Collection, Mapping, Set
from dataclasses import replace
from enum import Enum
from typing import Any

from pineal.contract.files.spelling import name_of, named_types
from pineal.contract.model import Model
from pineal.contract.names import class_name, function_name
from pineal.contract.trails import Trail
from pineal.contract.types import ValueType

IMPORTS = {
    "collections.abc": ("Collection", "Mapping"),
    "dataclasses": ("dataclass",),
    "enum": ("IntEnum", "StrEnum"),
    "typing": ("Any", "Literal"),
}
_MOST_ON_A_LINE = 50  # Characters of choices.
# Those that `site` adds are listed, since it may not have run. Linters object to I, l and O.
_TAKEN = {*vars(builtins), "exit", "quit", "help", "copyright", "credits", "license", "I", "l", "O"}
_OURS = {"pineal", "stubs", "builtins", "contract", "Id", "Point", *(n for names in IMPORTS.values() for n in names)}


def free_name(name: str, taken: set[str]) -> str:
    """It shadows nothing, and is added to those `taken`."""
    name = unicodedata.normalize("NFKC", name)  # As Python reads it.
    while name in taken or name in _TAKEN:
        name += "_"
    taken.add(name)
    return name


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() and '"' not in text else repr(text)


class Annotator:
    """`used` gathers the names that must be imported, and `shadowed` those that need an alias."""

    def __init__(self, model: Model) -> None:
        taken, kinds = set(_OURS), model.ontology.kinds
        self.named = named_types(model)
        if model.ontology.regions and "Region" not in self.named:
            choices = tuple(dict.fromkeys(region.name for region in model.ontology.regions))
            self.named["Region"] = ValueType("str", choices=choices)
        self.classes = {
            name: "pineal.Trail" if kind.cls is Trail else free_name(class_name(name), taken)
            for name, kind in kinds.items()
        }
        self.types = {name: free_name(class_name(name), taken) for name in self.named}
        self.actions = {name: free_name(function_name(name), taken) for name in model.actions if name != "goto"}
        self.used: set[str] = set()
        self.shadowed: set[str] = set()

    def use(self, name: str, beside: Collection[str] = ()) -> str:
        """In a class, a property hides whatever else has its name."""
        self.used.add(name)
        if name not in beside:
            return name
        if name in _TAKEN:
            return f"{self.use('builtins')}.{name}"
        self.shadowed.add(name)
        return f"_{name}"

    def believed(self, wanted: ValueType, beside: Collection[str] = ()) -> str:
        """A property as a mind has it: read-only, and with ids in place of entities."""
        if wanted.form == "entity":
            text = self.use("Id", beside)
        elif wanted.container:
            item = self.believed(wanted.items or ValueType(), beside)
            if wanted.container is dict:
                text = f"{self.use('Mapping', beside)}[{self.use('Any', beside)}, {item}]"
            elif wanted.container in (set, frozenset):
                text = f"{self.use('frozenset', beside)}[{item}]"
            else:
                text = f"{self.use('tuple', beside)}[{item}, ...]"
        else:
            text = self._simple(wanted, beside)
        return text + " | None" * wanted.optional

    def given(self, wanted: ValueType) -> str:
        """An argument, in any form that an action takes."""
        if wanted.form == "entity":
            text = (
                " | ".join([*(self.classes[kind] for kind in wanted.kinds), "Id"]) if wanted.kinds else self.use("Any")
            )
        elif wanted.container:
            item = self.given(wanted.items or ValueType())
            keyed = wanted.container is dict
            text = f"{self.use('Mapping')}[{self.use('Any')}, {item}]" if keyed else f"{self.use('Collection')}[{item}]"
        else:
            text = self._simple(wanted, ())
        return text + " | None" * wanted.optional

    def _simple(self, wanted: ValueType, beside: Collection[str]) -> str:
        if wanted.choices:
            name = name_of(wanted, self.named)
            return self.use(self.types[name], beside) if name else self.choices(replace(wanted, optional=False))
        if wanted.form == "collection":
            return f"{self.use('Collection', beside)}[{self.use('Any', beside)}]"
        return self.use({"any": "Any", "point": "Point"}.get(wanted.form, wanted.form), beside)

    def choices(self, wanted: ValueType) -> str:
        if any(isinstance(choice, float) for choice in wanted.choices):  # Literal cannot hold one.
            return self.use("Any")
        if len(listed := ", ".join(values := list(map(self.value, wanted.choices)))) > _MOST_ON_A_LINE:
            listed = "".join(f"\n    {value}," for value in values) + "\n"
        return f"{self.use('Literal')}[{listed}]" + " | None" * wanted.optional

    def value(self, value: Any) -> str:
        if isinstance(value, Enum):
            return f"{self.types[type(value).__name__]}.{value.name}"
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{self.value(key)}: {self.value(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list | tuple | Set):
            items = (sorted if isinstance(value, Set) else list)(map(self.value, value))
            return f"({', '.join(items)}{',' * (len(items) == 1)})"
        if isinstance(value, float) and not math.isfinite(value):
            return f'float("{value}")'
        return quoted(value) if isinstance(value, str) else repr(value)
