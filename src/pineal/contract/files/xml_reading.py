"""Turns a contract's XML into the shape of its YAML, so that one reader serves both."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from pineal.contract.errors import FileError, suggest
from pineal.contract.files import elements, keys, reading
from pineal.contract.files.elements import ROOT, WRAP, Element
from pineal.contract.files.nodes import Node

Entry = tuple[str, Node]

EYES = "eyes"  # The paper's name for the sense that Pineal calls sight.
LISTS = ("base", "sensed_by", "by", "says", "who", "to", "properties")
PATHS = (*keys.PATHS, "from")
_FLAGS = ("static", "private", "hidden", "on_request", "placeless", "claims", "joint", "free", "overhear", "receipt")
_FLAGS_TOO = ("interruptible", "handler", "walls")
_SYNONYMS = {"pre": "needs", "post": "gives", "poss": "when"}
_CLASSES, _SENSES, _ACTIONS = ("class", "agent"), ("sensor", "sense"), ("capability", "action")
_GROUPS = ("general", "physical")
_SETTINGS = ("sight", "cone", *keys.AMOUNTS)
_TOP = (*_CLASSES, *_ACTIONS, "event", "type", "region", "subscription", "channel", "time_words")


def parse(data: bytes, file: str) -> Node:
    return _Reader(file, elements.parse(data, file)).contract()


def _without(known: Collection[str], *left_out: str) -> list[str]:
    return [key for key in known if key not in left_out]


def _walk(element: Element) -> Iterator[Element]:
    yield element
    for child in element.children:
        yield from _walk(child)


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


class _Reader:
    def __init__(self, file: str, root: Element) -> None:
        self._file, self._root = file, root
        self._sensed_by = {name for each in _walk(root) if each.tag == "sensed_by" for name in _split(each.text)}
        self._actions: list[Entry] = []
        self._owned: dict[str, tuple[object, Node]] = {}  # Of each capability inside a class: what it says, and `by`.

    def contract(self) -> Node:
        root = self._root
        if root.tag != ROOT:
            hint = WRAP if root.tag in _TOP else "this is some other kind of XML"
            raise self._error(root, f"a contract's outermost element is <{ROOT}>, not <{root.tag}>; {hint}")
        own, parts = self._read(root, ("version", "about"), _TOP)
        if not any(key == "version" and not node.is_null for key, node in own):
            raise self._error(root, f'a contract gives the version of its format, as <{ROOT} version="{keys.VERSION}">')
        readers: dict[str, tuple[str, Callable[[Element], Node]]] = {
            **dict.fromkeys(_CLASSES, ("classes", self._class)),
            "event": ("events", self._class),
            "type": ("types", self._type),
            "region": ("regions", self._region),
            "channel": ("channels", lambda part: self._entry(*self._named(part, keys.CHANNEL)[:2])),
            "subscription": ("subscriptions", lambda part: self._mapping(part, self._read(part, keys.SUBSCRIPTION)[0])),
        }
        sections: dict[str, list[Node]] = {}
        for part in parts:
            if part.tag in _ACTIONS:
                self._action(part, None)
            elif part.tag == "time_words":
                own.append((part.tag, self._mapping(part, self._read(part, keys.TIME_WORDS)[0])))
            else:
                sections.setdefault(readers[part.tag][0], []).append(readers[part.tag][1](part))
        sections["actions"] = [self._entry(*entry) for entry in self._actions]
        own += [(section, Node(self._file, root.line, nodes)) for section, nodes in sections.items()]
        return self._mapping(root, [(keys.KEY if key == "version" else key, node) for key, node in own])

    def _error(self, element: Element, cause: str) -> FileError:
        return FileError(self._file, element.line, cause)

    def _read(
        self, element: Element, known: Collection[str], nested: Collection[str] = (), text: str | None = None
    ) -> tuple[list[Entry], list[Element]]:
        """Its values, and its `nested` elements. Its own text is the value of the key `text`."""
        own, parts = [], []
        known = [*known, *(word for word, key in _SYNONYMS.items() if key in known)]
        if element.text:
            if text is None:
                raise self._error(element, f"<{element.tag}> holds the loose text {element.text!r:.60}")
            own.append((text, self._value(replace(element, tag=text, children=[]))))
        for child in element.children:
            if child.tag in nested:
                parts.append(child)
            elif child.tag in known:
                own.append((_SYNONYMS.get(child.tag, child.tag), self._value(child)))
            else:
                what = f"attribute {child.tag!r}" if child.is_attribute else f"element <{child.tag}>"
                raise self._error(child, f"<{element.tag}> has no {what}; {suggest(child.tag, [*known, *nested])}")
        return own, parts

    def _value(self, element: Element) -> Node:
        key, text = element.tag, element.text
        node = Node(self._file, element.line, text, quoted=bool(text) and key != "type")
        if element.children:
            raise self._error(element, f"<{key}> holds only text, and not {element.children[0].tag!r}")
        if key in LISTS or (key in PATHS and "," in text):
            return replace(node, value=[replace(node, value=name) for name in _split(text)])
        if not text and key in (*_FLAGS, *_FLAGS_TOO) and not element.is_attribute:
            return replace(node, value="true")
        if (key == "type" and text.startswith("[")) or key in ("default", "handler", "shape"):
            return self._data(element, f"[{text}]" if key == "shape" and not text.startswith("[") else text)
        return node

    def _data(self, element: Element, text: str) -> Node:
        """Lists, mappings and quoted text are written as in YAML."""
        if not text.startswith(tuple("[{'\"")):
            return Node(self._file, element.line, text)
        return reading.parse_inline(text, self._file, element.line)

    def _mapping(self, element: Element, entries: list[Entry]) -> Node:
        found: dict[str, Node] = {}
        for key, node in entries:
            if key in found and key in LISTS:
                found[key].value.extend(node.value)
            elif key in found:
                raise node.error(f"{key!r} is given twice; it is also on line {found[key].line}")
            else:
                found[key] = node
        return Node(self._file, element.line, found, key_lines={key: node.line for key, node in found.items()})

    def _entry(self, name: str, node: Node) -> Node:
        return Node(self._file, node.line, {name: node}, key_lines={name: node.line})

    def _named(
        self, element: Element, known: Collection[str], nested: Collection[str] = (), text: str | None = None
    ) -> tuple[str, Node, list[Element]]:
        own, parts = self._read(element, ("name", *known), nested, text)
        node = self._mapping(element, own)
        if (name := node.value.pop("name", None)) is None or name.is_null:
            raise self._error(element, f"<{element.tag}> needs a name")
        return name.text("a name"), node, parts

    def _with(self, element: Element, node: Node, more: list[Entry], lists: Mapping[str, list[Node]]) -> Node:
        listed = [(key, Node(self._file, nodes[0].line, nodes)) for key, nodes in lists.items() if nodes]
        return self._mapping(element, [*node.value.items(), *more, *listed])

    def _class(self, element: Element) -> Node:
        is_event = element.tag == "event"
        known = _without(keys.EVENT if is_event else keys.CLASS, "properties", "senses")
        nested = ("property",) if is_event else ("property", *_SENSES, *_ACTIONS)
        name, node, parts = self._named(element, known, (*nested, *_GROUPS))
        more: list[Entry] = []
        lists: dict[str, list[Node]] = {"properties": [], "senses": []}
        for part in parts:
            own, members = self._read(part, known, nested) if part.tag in _GROUPS else ([], [part])
            more += own
            for member in members:
                if member.tag in _ACTIONS:
                    self._action(member, name)
                elif member.tag in _SENSES:
                    lists["senses"].append(self._sense(member, lists["properties"]))
                else:
                    self._property(member, [key for key in _SETTINGS if key in known], more, lists["properties"])
        return self._entry(name, self._with(element, node, more, lists))

    def _property(
        self, element: Element, settable: Collection[str], settings: list[Entry], properties: list[Node]
    ) -> tuple[str, Node] | None:
        """One that has a `value`, such as a sensor's range, is a setting of what it is in."""
        name, node, _ = self._named(element, (*keys.PROPERTY, "value"))
        if "value" not in node.value:
            properties.append(self._entry(name, node))
            return name, node
        if name.lower() not in settable:
            cause = f"{name} is read from the game's object, and only a setting has a value"
            raise node.error(f"{cause}; {suggest(name, settable)}", "value")
        node.fields(f"the setting {name}", ("type", "value", "about"))
        settings.append((name.lower(), node.value["value"]))
        return None

    def _sense(self, element: Element, properties: list[Node]) -> Node:
        """Its properties are the agent's own private ones. A range or a cone among them is the sensor's."""
        name, node, parts = self._named(element, keys.SENSE, ("property",))
        more: list[Entry] = []
        for part in parts:
            if found := self._property(part, keys.SENSE, more, properties):
                prop, own = found
                if "hidden" not in own.value:
                    own.value.setdefault("private", replace(own, value="true"))
                if prop.lower() in ("range", "cone") and prop.lower() not in node.value:
                    more.append((prop.lower(), replace(own, value=f"me.{prop}")))
        sees = element.tag == "sensor" and name.lower() == EYES and name not in self._sensed_by
        return self._entry("sight" if sees else name, self._with(element, node, more, {}))

    def _action(self, element: Element, owner: str | None) -> None:
        known = _without(keys.ACTION, "parameters", "subscribes", *["by"] * (owner is not None))
        name, node, parts = self._named(element, known, ("property", "parameter", "subscribes"))
        lists: dict[str, list[Node]] = {"parameters": [], "subscribes": []}
        for part in parts:
            if part.tag == "subscribes":
                own = self._mapping(part, self._read(part, ("to", "seconds"), text="to")[0])
                found = own.fields("<subscribes>", ("to", "seconds"), ("to",))
                span = found.get("seconds", replace(own, value=None))
                lists["subscribes"] += [self._entry(kind.value, span) for kind in found["to"].items()]
            else:
                lists["parameters"].append(self._entry(*self._named(part, keys.PARAMETER)[:2]))
        node = self._with(element, node, [], lists)
        if owner is not None:
            actor, said = Node(self._file, element.line, owner, quoted=True), node.data()
            if name in self._owned and self._owned[name][0] == said:  # Several classes have this same capability.
                self._owned[name][1].value.append(actor)
                return
            node.value["by"] = Node(self._file, element.line, [actor])
            self._owned[name] = said, node.value["by"]
        self._actions.append((name, node))

    def _type(self, element: Element) -> Node:
        """Another type's text, or choices. Choices that have names are an enum."""
        name, node, parts = self._named(element, (), ("choice",), text="type")
        if ("type" in node.value) == bool(parts):
            raise self._error(element, f"the type {name} holds either <choice>s, or a type such as list[Door]")
        choices, members = [], []
        for part in parts:
            own = self._mapping(part, self._read(part, ("name", "value"), text="value")[0]).value
            value = self._data(part, own.get("value", own.get("name", replace(node, value=""))).value)
            choices.append(value)
            members += [(own["name"].text("a name"), value)] if "name" in own else []
        if 0 < len(members) < len(choices):
            raise self._error(element, f"either every choice of {name} has a name, which makes an enum, or none has")
        found = self._mapping(element, members) if members else replace(node, value=choices)
        return self._entry(name, node.value.get("type", found))

    def _region(self, element: Element) -> Node:
        name, node, _ = self._named(element, ("shape",), text="shape")
        return self._entry(name, node.value.get("shape", replace(node, value=None)))
