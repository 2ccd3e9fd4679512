"""How a game wants its entities drawn in the inspector. It is data, so a recording keeps it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pineal.contract.errors import ContractError, suggest
from pineal.contract.model import Model
from pineal.contract.ontology import KindRef
from pineal.contract.types import ValueType
from pineal.contract.values import is_number

Look = Mapping[str, Any]
Looks = Mapping[KindRef, Look | Sequence[Look]]

_KEYS = ("when", "shape", "color", "size", "label")
_SHAPES = ("disc", "square", "diamond", "triangle", "ring", "cross", "flame", "area", "none")
_COLOR = re.compile(r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})|[a-zA-Z]{3,20}")


def checked(looks: Looks, model: Model) -> dict[str, list[dict[str, Any]]]:
    if not isinstance(looks, Mapping):
        raise TypeError(f'looks maps classes to looks, as in {{Door: {{"shape": "square"}}}}, not {looks!r}')
    found = {}
    for ref, given in looks.items():
        name = model.ontology.kind(ref).name
        found[name] = [_checked(each, name, model) for each in (given if isinstance(given, list | tuple) else [given])]
    return found


def _checked(look: Any, kind: str, model: Model) -> dict[str, Any]:
    where = f"a look of {kind}"
    if not isinstance(look, Mapping):
        raise ContractError(f"{where} must be a dict with any of {', '.join(_KEYS)}, not {look!r}")
    for key in (key for key in look if key not in _KEYS):
        raise ContractError(f"{where} has no key {key!r}; {suggest(key, _KEYS)}")
    shape, color, size = look.get("shape", "disc"), look.get("color", "red"), look.get("size", 1)
    if shape not in _SHAPES:
        raise ContractError(f"{where} cannot have the shape {shape!r}; {suggest(shape, _SHAPES)}")
    if not (isinstance(color, str) and _COLOR.fullmatch(color)):
        raise ContractError(f'the color of {where} must be like "#e0a030" or "orange", not {color!r}')
    if not (is_number(size) and 0 < size < 1e6):
        raise ContractError(f"the size of {where} is a width in cells, above 0, not {size!r}")
    if not isinstance(look.get("label", True), bool):
        raise ContractError(f"the label of {where} must be True or False, not {look['label']!r}")
    if callable(look.get("when")):
        raise ContractError(f"the when of {where} must be a condition in quotes, since a recording holds no code")
    if "when" in look:
        me = ValueType("entity", (kind,))
        model.ontology.parse(look["when"], {"me": me}, f"the when of {where}", hidden=True)
    return dict(look)
