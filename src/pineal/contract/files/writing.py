"""Writes plain data as YAML or JSON, laid out as a person would."""

import io
import json
import math
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from pineal.contract.files.nodes import Node
from pineal.contract.files.reading import LARGEST
from pineal.space.formats.mishaps import CURLY

_SHORT = 64  # Characters. A longer list or mapping of plain values has a line for each.
_OLD_FLAGS = ("yes", "no", "on", "off")  # To a reader of YAML 1.1, as many engines have.


class _Representer(RoundTripRepresenter):
    """Spells out `null`, which ruamel would leave empty."""


_Representer.add_representer(type(None), lambda it, _: it.represent_scalar("tag:yaml.org,2002:null", "null"))


def is_ambiguous(text: str) -> bool:
    """Whether it would be taken for something other than text, if it had no quotes."""
    return Node("", 0, text).data() != text or text.lower() in _OLD_FLAGS


def to_yaml(data: dict[str, Any]) -> str:
    yaml = YAML()
    yaml.width = LARGEST  # A value stays on one line.
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.Representer = _Representer
    sections = []
    for key, value in data.items():
        yaml.dump({key: _styled(value, 1)}, text := io.StringIO())
        sections.append(text.getvalue())
    return "\n".join(sections)


def _styled(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        is_plain = value.isprintable() and not (is_ambiguous(value) or value.startswith(tuple(CURLY)))
        return value if is_plain else DoubleQuotedScalarString(value)
    if not isinstance(value, dict | list):
        return value
    found: Any
    if isinstance(value, dict):
        found = CommentedMap((_styled(key, depth), _styled(item, depth + 1)) for key, item in value.items())
        flow = depth > 2 and not any(isinstance(item, dict) or "'" in str(item) for item in value.values())
    else:
        found = CommentedSeq(_styled(item, depth + 1) for item in value)
        flow = not any(isinstance(item, dict) for item in value)
    if flow and len(str(value)) <= _SHORT:
        found.fa.set_flow_style()
    return found


def to_json(data: Any, indent: int | None = 2) -> str:
    """JSON has no infinity, so that is the text `.inf`."""

    def finite(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: finite(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(finite, value))
        return {math.inf: ".inf", -math.inf: "-.inf"}.get(value, value)

    text = json.dumps(finite(data), indent=indent, ensure_ascii=False) + "\n" * bool(indent)
    return "".join(each if each.isprintable() or each == "\n" else json.dumps(each)[1:-1] for each in text)
