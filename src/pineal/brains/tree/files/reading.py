"""Makes trees of a document's elements."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pineal.brains.core.blackboards import RESERVED
from pineal.brains.core.builder import Builder, Program
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import Behaviour, Formula, Node
from pineal.brains.core.run import Run
from pineal.brains.tree import declaring
from pineal.brains.tree.decorators import Subtree
from pineal.brains.tree.files import decorators, vocabulary
from pineal.brains.tree.files.documents import Document, NodeModel
from pineal.brains.tree.files.formulas import Constant, Entry
from pineal.brains.tree.files.leaves import Fitting, Leaf
from pineal.brains.tree.files.literals import PortType, pointer
from pineal.brains.tree.files.markup import DEEPEST, Element
from pineal.brains.tree.files.ports import Ports, Scope
from pineal.brains.tree.files.sockets import Plugs, Sockets, name_behind
from pineal.brains.tree.files.supply import Supply
from pineal.brains.tree.nodes import Shape, child_of
from pineal.brains.tree.tree import Tree
from pineal.contract.errors import blamed, near_miss, suggest
from pineal.contract.files.reading import MOST_VALUES

SHARES, SHARES_ALL = "_autoremap", "__shared_blackboard"

_CONDITIONS = (*decorators.BEFORE, decorators.WHILE)
_SPECIAL = (*_CONDITIONS, *decorators.AFTER, SHARES, SHARES_ALL)
_SUBTREE_DEPTH = 3  # In nodes: its blackboard, its tree and its root.


class FileTree(Tree):
    """A tree that was read. It keeps its element, so that it is written again as it was."""

    def __init__(self, element: Element, root: Behaviour, blackboard: Mapping[str, Any], reader: "Reader") -> None:
        id = element.attributes["ID"]
        super().__init__(element.attributes.get("name", "").strip() or id, root, blackboard=blackboard)
        self._element, self._taken = element, reader.scope.taken
        self._models, self._model = reader.document.models, reader.document.subtree_models.get(id)
        self._fitting: dict[type, Program | None] = {}  # As it was checked against the methods of each class.

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_fitting": {}}

    def __repr__(self) -> str:
        return f'<Tree "{self.name}">'

    def _node(self, builder: Builder) -> Node:
        builder.names.asked.update(self._model.ports if self._model else ())
        return super()._node(builder)

    def _leaves(self) -> Iterable[Leaf]:
        for meant in (element.meant for element in self._element.walk()):
            yield from meant._leaves() if isinstance(meant, FileTree) else [meant] if isinstance(meant, Leaf) else ()

    def start(self, me: Any, /, *, seed: int | str | None = None, **values: Any) -> Run:
        run = super().start(me, seed=seed, **values)
        if type(me) not in self._fitting:  # A misspelt leaf may be in a branch that is seldom reached.
            self._fitting = dict([*list(self._fitting.items())[-7:], (type(me), self._fitted(me))])
        if program := self._fitting[type(me)]:
            program.check(values)
        return run

    def _fitted(self, me: Any) -> Program | None:
        """None if no leaf is a method."""
        if all(leaf.what is not None for leaf in self._leaves()):
            return None
        builder = Fitting(self.name, None)
        builder.me = me
        program = builder.build(self)
        del builder.me
        return program


class _Remapped(Subtree):
    def _grow(self, builder: Builder, shape: Shape) -> list[Node]:
        with blamed(shape.settings["origin"]):
            return super()._grow(builder, shape)


class Reader:
    def __init__(self, document: Document, supply: Supply) -> None:
        self.document, self.scope = document, Scope(supply, {})
        self._trees: dict[str, tuple[FileTree, int, int]] = {}  # With how deep it is, and how many nodes it has.
        self._open: list[str] = []
        self._deepest = self._count = 0
        self._others = (*supply.leaves(), *vocabulary.STANDARD, *vocabulary.OWN, *document.trees)

    def tree(self, id: str, blackboard: Mapping[str, Any] | None = None, depth: int = 0) -> FileTree:
        """Each is made once, however many use it."""
        element = self.document.trees[id]
        if id in self._trees:
            tree, below, count = self._trees[id]
            self._reach(element, depth + below, count)
            return tree
        if len(element.children) != 1:
            hint = "; put them in a <Sequence>" * bool(element.children)
            raise element.error(f"the tree {id!r} must have one node at its top, and has {len(element.children)}{hint}")
        outer, before = self._deepest, self._count if self._open else 0
        self._deepest, self._count = depth, before
        self._open.append(id)
        try:
            root = self._node(element.children[0], depth + 1)
        finally:
            self._open.pop()
        tree = FileTree(element, root, {**self._defaults(id), **(blackboard or {})}, self)
        self._trees[id] = tree, self._deepest - depth, self._count - before
        self._deepest = max(outer, self._deepest)
        return tree

    def _reach(self, element: Element, depth: int, count: int) -> None:
        self._deepest, self._count = max(self._deepest, depth), self._count + count
        if depth > DEEPEST:
            raise element.error(f"with its subtrees, each of which counts {_SUBTREE_DEPTH}, it is over {DEEPEST} deep")
        if self._count > MOST_VALUES:
            raise element.error(f"with each use of a subtree counted in full, it has over {MOST_VALUES:,} nodes")

    def _defaults(self, id: str) -> dict[str, Any]:
        """Its model's ports that have a constant for their default."""
        model, found = self.document.subtree_models.get(id), {}
        for name, port in model.ports.items() if model else ():
            text = port.attributes.get("default", "")
            if text.strip() and pointer(text, name) is None:
                ports = Ports(replace(port, tag=id, lines={}), self.scope)
                found[_entry_for(ports, name)] = ports.literal(
                    name, text, PortType.modelled(port.attributes.get("type", ""))
                )
        return found

    def _node(self, element: Element, depth: int) -> Behaviour:
        ports = Ports(element, self.scope)
        conditions = [key for key in (*_CONDITIONS, *decorators.AFTER) if key in ports]
        self._reach(element, depth := depth + bool(conditions), 1)
        _check_form(element)
        with blamed(element.origin()):
            node = self._plain(ports, depth)
        if ports.name and isinstance(node, Shape):
            node = replace(node, name=ports.name)
        settings = {key: ports.expression(key) if key in _CONDITIONS else ports.script(key) for key in conditions}
        return Shape("conditions", decorators.Guarded, (node,), settings) if settings else node

    def _plain(self, ports: Ports, depth: int) -> Behaviour:
        element = ports.element
        word = None if element.tag == "SubTree" else vocabulary.word_for(ports)
        model = self.document.models.get(ports.id)
        if word:
            ports.only(word.ports)
            _check_children(ports, *word.children)
        elif element.tag == "SubTree":
            _check_children(ports, 0, 0)
            return self._subtree(ports, depth)
        children = tuple(self._node(child, depth + 1) for child in element.children)
        if word:
            return word.make(ports, children)
        if children or {element.tag, model and model.kind} & {"Control", "Decorator"}:
            return self._custom(ports, children, model)
        what = self.scope.supply.leaf(ports.id, self.document.trees)
        if what is None and model is None and ports.id in self.document.trees and ports.id not in self._open:
            raise element.error(f'{ports.id} is a tree, so write <SubTree ID="{ports.id}"/>')
        if isinstance(what, Behaviour | Formula | str):
            element.meant, node = what, child_of(what, f"<{ports.id}>")
            return self._remapped(ports, node, None, shares=True) if any(port in ports for port in ports.all) else node
        plugs = Plugs(ports, model)
        if what is None and model:
            plugs.check_against(model)
        is_condition = "Condition" in (element.tag, model and model.kind)
        leaf = element.meant = Leaf(ports, plugs, what, is_condition, self._others)
        return leaf

    def _custom(self, ports: Ports, children: tuple[Behaviour, ...], model: NodeModel | None) -> Behaviour:
        """The game's own control or decorator is a function that takes the children, and returns a node."""
        what = ports.element.meant = self.scope.supply.control(ports.id)
        if what is None:
            meant = ports.id.replace("Selector", "Fallback")  # Its name in most other libraries.
            hint = near_miss(meant, self._others) or "supply a function that takes its children and returns a node"
            raise ports.element.error(f"<{ports.id}> is no control or decorator that Pineal has; {hint}")
        _check_children(ports, 1, 1 if model and model.kind == "Decorator" else MOST_VALUES)
        if isinstance(what, Behaviour | Formula | str) or "me" in (sockets := Sockets.of(what, has_me=False)).named:
            raise ports.element.error(f"<{ports.id}> is a leaf, so it can have no children")
        named = {}
        for socket, plug in Plugs(ports, model).match(sockets)[0]:
            source = plug.source(socket)
            is_plain = isinstance(source, Constant) and not isinstance(source.value, str)  # Text would be a formula.
            named[socket.name] = (
                source.value
                if is_plain or (socket.type.cpp_name == "std::string" and isinstance(source, Constant))
                else source
            )
        try:
            made = what(*children, **named)
        except TypeError as error:
            raise ports.element.error(f"<{ports.id}> does not fit its function: {error}") from error
        return behaviour_of(made, f"what the function for <{ports.id}> returns")

    def _subtree(self, ports: Ports, depth: int) -> Behaviour:
        id, element = ports.id, ports.element
        if id in self._open:
            raise element.error(
                f"these trees hold each other: {' -> '.join([*self._open[self._open.index(id) :], id])}"
            )
        child = (
            self.tree(id, depth=depth + _SUBTREE_DEPTH - 1) if id in self.document.trees else self.scope.supply.leaf(id)
        )
        if not isinstance(child, Behaviour):
            brains = [name for name, each in self.scope.supply.items() if isinstance(each, Behaviour)]
            raise element.error(f"there is no tree {id!r}; {suggest(id, [*self.document.trees, *brains])}", "ID")
        element.meant = child
        if ports.flag(SHARES_ALL, "false") and not ports.all:
            return child
        shares = ports.flag(SHARES, "false") or ports.flag(SHARES_ALL, "false")
        return self._remapped(ports, child, self.document.subtree_models.get(id), shares=shares)

    def _remapped(self, ports: Ports, child: Behaviour, model: NodeModel | None, *, shares: bool) -> Behaviour:
        texts = {port: text for port, text in ports.all.items() if port in ports}
        for port in model.ports if model and not shares else ():
            if model and pointer(default := model.says(port, "default"), port) is not None:
                texts.setdefault(port, default)
        names, values, own = {}, {}, {}
        for port, text in texts.items():
            name, inner = _entry_for(ports, port), pointer(text, port)
            if inner is None:
                own[name] = ports.literal(port, text, PortType.modelled(model.says(port, "type") if model else ""))
            elif isinstance(source := ports.braced(port, inner), Entry):
                names[name] = source.text
            else:
                values[name] = source
        shape = declaring.subtree(child)
        assert isinstance(shape, Shape)
        settings = {"ports": names, "values": values, "own": own, "shares": shares, "origin": ports.element.origin()}
        return replace(shape, builds=_Remapped, settings={**shape.settings, **settings})


def _entry_for(ports: Ports, port: str) -> str:
    name = name_behind(port)
    if not name.isidentifier() or name in RESERVED:
        cause = "has a meaning of its own in Pineal" if name in RESERVED else "is not one word"
        raise ports.element.error(f"a port of <{ports.id}> cannot be called {name!r}, which {cause}", port)
    return name


def _check_form(element: Element) -> None:
    if element.text:
        raise element.error(f"<{element.tag}> holds the text {element.text[:40]!r}; values go in attributes")
    for key in element.attributes:
        hint = near_miss(key, _SPECIAL) if key[0] == "_" and key not in _SPECIAL else None
        if hint or (key in (SHARES, SHARES_ALL) and element.tag != "SubTree"):
            raise element.error(f"<{element.tag}> cannot have {key}; {hint or 'only a <SubTree> can'}", key)


def _check_children(ports: Ports, fewest: float, most: float) -> None:
    if not fewest <= (count := len(ports.element.children)) <= most:
        wanted = str(fewest or "no") if fewest == most else f"at least {fewest}" if most > 9 else f"{fewest} or {most}"
        raise ports.element.error(
            f"<{ports.id}> takes {wanted} child{'ren' * (wanted[-2:].strip() != '1')}, and has {count}"
        )
