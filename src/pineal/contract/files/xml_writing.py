"""Writes the plain data of a contract as XML, in the vocabulary that `xml_reading` reads."""

import math
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from pineal.contract.files import keys
from pineal.contract.files.elements import ROOT
from pineal.contract.files.writing import is_ambiguous, to_json
from pineal.contract.files.xml_reading import EYES, PATHS

Data = dict[str, Any]
Lines = list[str]

# These are elements, since they may be long or hold quotes. All other values are attributes.
_LONG = ("about", "needs", "gives", "when", "content", "derive", *keys.RULES)
_PHYSICAL = ("voice", "speed", "radius")


def to_xml(data: Data) -> str:
    classes = data.get("classes", {})
    owned, actions = _capabilities(list(classes), list(_entries(data.get("actions", {}))))
    parts = [
        *(_type(name, value) for name, value in data.get("types", {}).items()),
        *(_class(name, own, owned.get(name, [])) for name, own in classes.items()),
        *(_class(name, own, [], "event") for name, own in data.get("events", {}).items()),
        *(_element("region", {"name": name}, text=_data(shape)) for name, shape in _entries(data.get("regions", {}))),
        *(_element("subscription", own) for own in data.get("subscriptions", ())),
        *(_capability(name, own) for name, own in actions),
        *(_element("channel", {"name": name, **own}) for name, own in data.get("channels", {}).items()),
        _element("time_words", data["time_words"]) if "time_words" in data else [],
    ]
    root = _element(ROOT, {"version": data[keys.KEY], "about": data.get("about")}, *parts)
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *root, ""])


def _entries(section: Data | list[Data]) -> Iterator[tuple[str, Any]]:
    for each in section if isinstance(section, list) else [section]:
        yield from each.items()


def _capabilities(
    classes: list[str], actions: list[tuple[str, Data]]
) -> tuple[dict[str, list[Lines]], list[tuple[str, Data]]]:
    """Those of one class go inside it, for as long as that keeps them in their order. The rest come after."""
    owned: dict[str, list[Lines]] = {}
    while actions and (by := actions[0][1].get("by")) in classes:
        (name, own), *actions = actions
        classes = classes[classes.index(by) :]
        owned.setdefault(by, []).append(_capability(name, own | {"by": None}))
    return owned, actions


def _word(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return value if isinstance(value, str) else _data(value)


def _data(value: Any) -> str:
    if isinstance(value, float) and math.isinf(value):
        return ".inf" if value > 0 else "-.inf"
    if isinstance(value, str) and value.replace(" ", "_").isidentifier() and value == value.strip():
        return to_json(value, None) if is_ambiguous(value) else value
    if isinstance(value, list):
        return f"[{', '.join(map(_data, value))}]"
    return to_json(value, None)


def _element(tag: str, values: Data, *children: Lines, text: str = "") -> Lines:
    words = {key: _word(value) for key, value in values.items() if value is not None}
    words |= {key: f"{words[key]}," for key in PATHS if values.get(key) == [words.get(key)]}  # A list of one path.
    inner = [f"<{key}>{_escaped(word)}</{key}>" for key, word in words.items() if key in _LONG]
    inner += [line for child in children for line in child]
    head = "".join([tag, *(f" {key}={quoteattr(word)}" for key, word in words.items() if key not in _LONG)])
    if inner:
        return [f"<{head}>", *(f"  {line}" for line in inner), f"</{tag}>"]
    return [f"<{head}>{_escaped(text)}</{tag}>" if text else f"<{head}/>"]


def _escaped(text: str) -> str:
    return escape(text, {"\r": "&#13;"}).replace("&gt;", ">").replace("]]>", "]]&gt;")


def _type(name: str, value: Data | list[Any]) -> Lines:
    pairs = value.items() if isinstance(value, dict) else [(None, choice) for choice in value]
    return _element("type", {"name": name}, *(_element("choice", {"name": n}, text=_data(v)) for n, v in pairs))


def _properties(section: Data) -> Iterator[Lines]:
    for name, given in section.items():
        own = {"name": name, **(given if isinstance(given, dict) else {"type": given})}
        if isinstance(own.get("type"), list):
            own["type"] = _data(own["type"])
        yield _element("property", own | ({"default": _data(own["default"])} if "default" in own else {}))


def _class(name: str, given: Data, capabilities: list[Lines], tag: str = "class") -> Lines:
    own = {"name": name, **given}
    properties = list(_properties(own.pop("properties", {})))
    senses = {"sight": {"range": own.pop("sight"), "cone": own.pop("cone", None)}} if "sight" in own else {}
    sensors = [
        _element(
            "sense" if sense.lower() == EYES else "sensor",
            {"name": sense, **(parts if isinstance(parts, dict) else {"range": parts})},
        )
        for sense, parts in (senses | own.pop("senses", {})).items()
    ]
    if not (sensors or capabilities):
        return _element(tag, own, *properties)
    physical = {key: own.pop(key) for key in _PHYSICAL if key in own}
    groups = [_element("general", {}, *properties) * bool(properties), _element("physical", physical) * bool(physical)]
    return _element("Agent", own, *groups, *sensors, *capabilities)


def _capability(name: str, given: Data) -> Lines:
    own = {"name": name, **given}
    own |= {"handler": _data(own["handler"])} if "handler" in own else {}
    terms = [_element(key, {}, text=_word(own.pop(key))) for key in ("needs", "gives") if key in own]
    parameters = list(_properties(own.pop("parameters", {})))
    opens = [_element("subscribes", {"to": kind, "seconds": span}) for kind, span in own.pop("subscribes", {}).items()]
    return _element("capability", own, *parameters, *terms, *opens)
