"""Writes a tree, with its subtrees and the models of its nodes."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from pineal.brains.core.finding import Find, Remember
from pineal.brains.core.leaves import Do
from pineal.brains.core.nodes import Behaviour, Formula
from pineal.brains.tree.files import vocabulary
from pineal.brains.tree.files.documents import INOUT, INPUT, KINDS, OUTPUT, NodeModel, id_of
from pineal.brains.tree.files.leaves import Leaf
from pineal.brains.tree.files.literals import PYTHON, PortType, pointer
from pineal.brains.tree.files.markup import Element
from pineal.brains.tree.files.palette import Palette, unique
from pineal.brains.tree.files.ports import IN_SECONDS, REFERENCE
from pineal.brains.tree.files.reading import SHARES, SHARES_ALL, FileTree
from pineal.brains.tree.files.sockets import INTO, TOOLS, Socket, Sockets, port_for
from pineal.brains.tree.files.supply import Supply
from pineal.brains.tree.nodes import Shape
from pineal.brains.tree.tree import Tree
from pineal.contract.errors import ContractError

_DECORATORS = {"invert": "Inverter", "force success": "ForceSuccess", "force failure": "ForceFailure"}
_LOOPS = {"repeat": ("Repeat", "num_cycles"), "retry": ("RetryUntilSuccessful", "num_attempts")}
_TIMERS = {
    "wait": ("Sleep", "msec"),
    "timeout": ("Timeout", "msec"),
    "delay": ("Delay", "delay_msec"),
    "cooldown": ("Cooldown", "msec"),
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _unsupplied(behaviour: Any) -> Iterator[str]:
    """The IDs of the leaves that are actions or methods."""
    if isinstance(behaviour, Tree):
        yield from _unsupplied(behaviour._root)
    elif isinstance(behaviour, Shape):
        yield from (id for child in behaviour.children for id in _unsupplied(child))
    elif isinstance(behaviour, Leaf) and behaviour.what is None:
        yield behaviour.name
    elif isinstance(behaviour, Do) and isinstance(behaviour.what, str):
        yield behaviour.what


class Writer:
    def __init__(self, tree: Tree, supply: Supply) -> None:
        self.palette = Palette(supply, _unsupplied(tree))
        self._trees: dict[str, tuple[Behaviour, Element, NodeModel]] = {}
        self._asked: list[tuple[Element, str]] = []  # Functions that stand as conditions, with their names.
        self._main = self._tree(tree)
        for element, name in self._asked:
            if self.palette.models[name].kind != "Condition":  # It is an action elsewhere, where None is success.
                element.tag, element.attributes["if"] = "Check", PYTHON + name

    def text(self) -> str:
        self.palette.offer_the_rest(behaviour for behaviour, _, _ in self._trees.values())
        models = {id: vocabulary.own_model(id) for id in vocabulary.OWN} | self.palette.models
        described = [
            *sorted(models.items()),
            *((id, model) for id, (_, _, model) in self._trees.items() if model.ports),
        ]
        parts = [
            Element(model.kind, attributes={"ID": id}, children=[*model.ports.values()]) for id, model in described
        ]
        trees = [element for _, element, _ in self._trees.values()]
        attributes = {"BTCPP_format": "4", "main_tree_to_execute": self._main}
        root = _xml(
            Element("root", attributes=attributes, children=[*trees, Element("TreeNodesModel", children=parts)])
        )
        ElementTree.indent(root)
        text = ElementTree.tostring(root, encoding="unicode").replace(" />", "/>")
        return _NOT_IN_XML.sub("\ufffd", f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n')

    def _tree(self, top: Behaviour) -> str:
        """Its ID. Each is written once, however many use it."""
        if known := next((id for id, (each, _, _) in self._trees.items() if each is top), None):
            return known
        name = top.name if isinstance(top, Tree) else getattr(top, "name", None) or "Subtree"
        id = unique(top._element.attributes["ID"] if isinstance(top, FileTree) else name, self._trees)
        element, model = Element("BehaviorTree", attributes={"ID": id}), NodeModel("SubTree")
        self._trees[id] = top, element, model
        if isinstance(top, FileTree):
            element.attributes |= top._element.attributes | {"ID": id}
            for word, each in top._taken.items():
                self.palette.name(each, word)
            element.children = [self._copy(top._element.children[0], top)]
            model.ports |= {
                port: self._copy(each, top) for port, each in (top._model.ports if top._model else {}).items()
            }
            for other, its in top._models.items():
                if other not in vocabulary.STANDARD and other not in vocabulary.OWN:
                    self.palette.models.setdefault(other, NodeModel(its.kind, dict(its.ports)))
        else:
            element.children = [self._node(top._root if isinstance(top, Tree) else top)]
        if isinstance(top, Tree):
            element.attributes |= {"name": name} if name != id else {}
            for key, value in top._declared.items():
                model.add(port := port_for(key), INOUT)
                if pointer(model.says(port, "default"), port) is None:
                    wanted = PortType.modelled(model.says(port, "type"))
                    model.ports[port].attributes["default"] = self.palette.literal(value, wanted)
        return id

    # What was read from a file goes out as it came in.

    def _copy(self, element: Element, tree: FileTree) -> Element:
        def renamed(found: re.Match[str]) -> str:
            if found[1] not in tree._taken:
                return found[0]
            return PYTHON + self.palette.name(tree._taken[found[1]], found[1]) + (found[2] or "")

        attributes = {key: REFERENCE.sub(renamed, text) for key, text in element.attributes.items()}
        children = [self._copy(child, tree) for child in element.children]
        copy, meant = Element(element.tag, attributes=attributes, children=children, text=element.text), element.meant
        if meant is None:
            return copy
        if element.tag == "SubTree":
            attributes["ID"] = self._tree(meant)
            return copy
        old, what = id_of(element), meant.what if isinstance(meant, Leaf) else meant
        id = old if what is None else self.palette.name(what, old)
        if element.tag in KINDS:
            attributes["ID"] = id
        else:
            copy.tag = id
        if old in tree._models:
            model = self.palette.models.setdefault(id, NodeModel(tree._models[old].kind, dict(tree._models[old].ports)))
        elif children:
            model = self.palette.model(id, "Control")
        else:
            is_condition = element.tag == "Condition" or isinstance(what, str | Formula)
            sockets = self.palette.sockets(old if what is None else what) if isinstance(meant, Leaf) else None
            written = [port for port in attributes if sockets and sockets.find(port) and port not in sockets.named]
            model = self.palette.model(id, "Condition" if is_condition else "Action", None if written else sockets)
        for port in (key for key in attributes if key not in ("ID", "name") and key[0] != "_"):
            model.add(port, INOUT)
        return copy

    # What was written in Python.

    def _node(self, behaviour: Any) -> Element:
        if isinstance(behaviour, Shape) and (element := self._shape(behaviour)):
            element.attributes = ({"name": behaviour.name} if behaviour.name else {}) | element.attributes
            return element
        if isinstance(behaviour, Do):
            return self._do(behaviour)
        if isinstance(behaviour, Tree):
            return self._shared(behaviour)
        if isinstance(behaviour, Remember):
            values = (f"{name} := {self.palette.formula(source)}" for name, source in behaviour.values.items())
            return _element("Remember", values="; ".join(values)) if behaviour.values else _element("AlwaysSuccess")
        self.palette.model(id := self.palette.name(behaviour), "Action")
        return _element(id)

    def _shared(self, tree: Tree) -> Element:
        """BehaviorTree.CPP keeps a subtree's names that start with `_` to itself, and Pineal's trees do not."""
        element = _element("SubTree", ID=(id := self._tree(tree)), **{SHARES: "true"})
        texts = (text for each in self._trees[id][1].walk() for text in (*each.attributes, *each.attributes.values()))
        if any(name[0] == "_" for name in tree._declared) or any(re.search(r"(?<=\W)_\w|^__", text) for text in texts):
            element.attributes[SHARES_ALL] = "true"
        return element

    def _shape(self, shape: Shape) -> Element | None:
        """None for a kind of node that is not known here, which then goes by name like a brain."""
        kind, settings, palette = shape.kind, shape.settings, self.palette
        if kind == "check":
            return self._check(settings["condition"])
        if kind == "subtree":
            return self._subtree(shape)
        ports: dict[str, str] = {}
        if kind in ("sequence", "selector"):
            tag = "Random" if "weights" in settings else "Reactive" if settings.get("reactive") else ""
            tag += "Sequence" if kind == "sequence" else "Fallback"
            if any(type(weight) is not int or weight != 1 for weight in settings.get("weights", ())):
                ports["weights"] = "; ".join(map(palette.formula, settings["weights"]))
        elif kind == "parallel":
            tag, ports = "Parallel", {"success_count": str(settings["succeed"]), "failure_count": str(settings["fail"])}
        elif kind in _DECORATORS:
            tag = _DECORATORS[kind]
        elif kind in _LOOPS:
            (tag, port), times = _LOOPS[kind], -1 if settings["times"] is None else settings["times"]
            ports[port] = str(times) if type(times) is int else f"{{{palette.formula(times)}}}"
        elif kind in _TIMERS:
            tag, port = _TIMERS[kind]
            ports[port] = self._milliseconds(settings["seconds"], least=int(kind == "timeout"))
        elif kind == "once":
            tag, ports = "RunOnce", {"then_skip": "false"}
        else:
            return None
        return Element(tag, attributes=ports, children=[self._node(child) for child in shape.children])

    def _milliseconds(self, seconds: Any, least: int) -> str:
        """BehaviorTree.CPP takes only whole ones, up to 32 bits, and a timeout of 0 for none."""
        fits = isinstance(seconds, int | float) and least <= seconds * 1000 < 2**32
        if fits and round(seconds * 1000) / 1000 == seconds:
            return str(round(seconds * 1000))
        text = self.palette.formula(seconds)
        text = text if re.fullmatch(rf"({PYTHON})?[\w.]+", text) else f"({text})"
        return f"{{{text}{IN_SECONDS}}}"

    def _check(self, condition: Any) -> Element:
        palette = self.palette
        if isinstance(condition, Find):
            among = condition.among
            ports = {
                "key": f"{{{condition.name}}}",
                "among": palette.name(among) if isinstance(among, type) else palette.formula(among),
            }
            ports |= {} if condition.where is True else {"where": palette.formula(condition.where)}
            return _element(
                "Find", **ports, **({} if condition.best is None else {"best": palette.formula(condition.best)})
            )
        if not (callable(condition) or isinstance(condition, Formula)):
            return _element("Check", **{"if": palette.formula(condition)})
        palette.model(id := palette.name(condition), "Condition", palette.sockets(condition))
        self._asked.append((element := _element(id), id))
        return element

    def _subtree(self, shape: Shape) -> Element:
        settings, palette = shape.settings, self.palette
        id = self._tree(shape.children[0])
        ports = {name: f"{{{outer}}}" for name, outer in settings["ports"].items()}
        ports |= {name: f"{{{palette.formula(source)}}}" for name, source in settings["values"].items()}
        ports |= {name: palette.literal(value) for name, value in settings["own"].items()}
        for name in ports:
            self._trees[id][2].add(port_for(name), INOUT if name in settings["ports"] else INPUT)
        return _element("SubTree", ID=id, **{port_for(name): text for name, text in ports.items()})

    def _do(self, do: Do) -> Element:
        palette, what = self.palette, do.what
        id, sockets = what if isinstance(what, str) else palette.name(what), palette.sockets(what)
        if id in vocabulary.STANDARD or id in KINDS:
            id = id.lower()
        model, named = palette.model(id, "Action", sockets), (sockets or Sockets({})).named
        places = [*named, *(f"arg{number + 1}" for number in range(len(named), len(do.args)))]
        given = {**dict(zip(places, do.args, strict=False)), **do.named}
        if len(given) < len(do.args) + len(do.named):
            raise ContractError(f"{do.label} is given one of its arguments twice")
        ports = {}
        for name, source in given.items():
            socket = named.get(name, Socket(name))
            ports[port_for(name)] = f"{{{source}}}" if socket.is_output else palette.argument(source, socket.type)
        for socket in named.values():  # These come from the blackboard by name, which a designer could not see.
            if (socket.required or socket.is_output) and socket.name not in (*given, *TOOLS, "body"):
                ports[port_for(socket.name)] = f"{{{socket.name}}}"
        for port in ports:
            model.add(port)
        if do.into:
            model.add(port := "result_" if INTO in named else INTO, OUTPUT)
            ports[port] = f"{{{do.into}}}"
        return Element(id, attributes=ports)


def _element(tag: str, /, **attributes: str) -> Element:
    return Element(tag, attributes=attributes)


def _xml(element: Element) -> ElementTree.Element:
    made = ElementTree.Element(element.tag, element.attributes)
    made.text = element.text or None
    made.extend(map(_xml, element.children))
    return made
