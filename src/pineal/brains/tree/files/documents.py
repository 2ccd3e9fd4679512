"""A file with all that it includes: the definitions of its trees, and the models of its nodes."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from pineal.brains.tree.files import markup
from pineal.brains.tree.files.markup import Element
from pineal.contract.errors import FileError, suggest
from pineal.contract.files.reading import is_file, read_text

KINDS = ("Action", "Condition", "Control", "Decorator", "SubTree")
INPUT, OUTPUT, INOUT = "input_port", "output_port", "inout_port"
TEXT = "<text>"  # Stands for the file's name where there is none.

_PARTS = ("BehaviorTree", "include", "TreeNodesModel")
_PORTS = {INPUT: INPUT, OUTPUT: OUTPUT, INOUT: INOUT, "bidirectional_port": INOUT}
_OLD_NAMES = ("SequenceStar", "FallbackStar", "SubTreePlus", "RetryUntilSuccesful", "BlackboardCheck")
_CONVERT = "convert it with BehaviorTree.CPP's convert_v3_to_v4.py"
_DEEPEST_INCLUDE = 40


@dataclass
class NodeModel:
    """What Groot2 is told of a node. Each port is its element, tagged INPUT, OUTPUT or INOUT."""

    kind: str
    ports: dict[str, Element] = field(default_factory=dict)

    def add(self, name: str, direction: str = INPUT, about: str = "", **more: str | None) -> None:
        attributes = {"name": name, **{key: text for key, text in more.items() if text is not None}}
        self.ports.setdefault(name, Element(direction, attributes=attributes, text=about))

    def says(self, port: str, what: str) -> str:
        """Its `type` or its `default`. Empty if it has none."""
        return self.ports[port].attributes.get(what, "") if port in self.ports else ""


def id_of(element: Element) -> str:
    """`<Action ID="Wave"/>` is `<Wave/>`."""
    return element.need("ID") if element.tag in KINDS else element.tag


class Document:
    def __init__(self, file: str | os.PathLike[str], text: str | None = None) -> None:
        self.file = os.fspath(file)
        self.trees: dict[str, Element] = {}
        self.models: dict[str, NodeModel] = {}
        self.subtree_models: dict[str, NodeModel] = {}
        self.roots: dict[Path, Element] = {}  # Of each file, this one first.
        self._take(self.file, read_text(file) if text is None else text, ())

    def _take(self, file: str, text: str, chain: tuple[str, ...]) -> None:
        root = self.roots[Path(file).resolve()] = markup.parse(text, file)
        _check_version(root)
        for part in root.children:
            if part.tag == "BehaviorTree":
                self._define(part)
            elif part.tag == "TreeNodesModel":
                for model in part.children:
                    self._model(model)
            elif part.tag != "include":
                raise part.error(f"<root> cannot hold <{part.tag}>; {suggest(part.tag, _PARTS)}")
        for part in root.children:
            if part.tag == "include":
                self._include(part, (*chain, file))

    def _include(self, element: Element, chain: tuple[str, ...]) -> None:
        if element.attributes.get("ros_pkg"):
            raise element.error("ros_pkg is not supported; give a path from this file", "ros_pkg")
        path = Path(element.file).parent / element.need("path").replace("\\", "/")
        if not is_file(path):
            beside = [each.name for each in path.parent.glob("*.xml")] if os.path.isdir(path.parent) else []  # noqa: PTH112
            raise element.error(f"there is no file {path} to include; {suggest(path.name, beside)}", "path")
        if path.resolve() in (Path(each).resolve() for each in chain):
            raise element.error(f"these files include each other: {' -> '.join([*chain, os.path.normpath(path)])}")
        if len(chain) > _DEEPEST_INCLUDE:
            raise element.error(f"includes go more than {_DEEPEST_INCLUDE} deep")
        if path.resolve() not in self.roots:
            self._take(str(path), read_text(path), chain)

    def _define(self, element: Element) -> None:
        unnamed = "tree" if element.file == TEXT else Path(element.file).stem
        id = element.attributes["ID"] = element.attributes.get("ID", "").strip() or unnamed
        if id in self.trees:
            raise element.error("the tree {!r} is already defined, at {}:{}".format(id, *self.trees[id].origin()))
        self.trees[id] = element

    def _model(self, element: Element) -> None:
        if element.tag not in KINDS:
            raise element.error(f"<TreeNodesModel> cannot hold <{element.tag}>; {suggest(element.tag, KINDS)}")
        model = NodeModel(element.tag)
        for port in element.children:
            if port.tag in _PORTS:
                port.tag = _PORTS[port.tag]
                model.ports[port.need("name")] = port
            elif "port" in port.tag.lower():
                raise port.error(f"<{port.tag}> is no kind of port; {suggest(port.tag, _PORTS)}")
        (self.subtree_models if element.tag == "SubTree" else self.models).setdefault(element.need("ID"), model)

    @property
    def named_main(self) -> str:
        return _main_of(next(iter(self.roots.values())))

    def main(self, wanted: str | None) -> str:
        """The one that is asked for, or that the file names, or else the only one that is no other's subtree."""
        first, *included = self.roots.values()
        if not self.trees:
            raise FileError(self.file, 0, "it has no <BehaviorTree>")
        if (id := self.named_main if wanted is None else wanted) or wanted is not None:
            if id not in self.trees:
                line = first.origin("main_tree_to_execute")[1] if wanted is None else 0
                raise FileError(self.file, line, f"it has no tree {id!r}; {suggest(id, self.trees)}")
            return id
        used = {each.attributes.get("ID") for top in self.trees.values() for each in top.walk() if each is not top}
        tops = [id for id in self.trees if id not in used] or list(self.trees)[:1]
        own = [id for id in tops if self.trees[id].file == self.file]
        for choice in (tops, own, [id for id in tops if id in map(_main_of, included)]):
            if len(choice) == 1:
                return choice[0]
        cure = 'name one with main_tree_to_execute="..." in the file, or with main= in Python'
        raise first.error(f"it has several trees ({', '.join(tops)}); {cure}")


def _main_of(root: Element) -> str:
    return root.attributes.get("main_tree_to_execute", "").strip()


def _check_version(root: Element) -> None:
    """A file that states no version is read, unless it has something that meant another thing in version 3."""
    if root.tag != "root":
        raise root.error(f"this is <{root.tag}>, not a file of trees; {markup.WRAP}")
    version = root.attributes.get("BTCPP_format", "").strip()
    if (major := version.partition(".")[0]) not in ("", "4"):
        cure = f"; {_CONVERT}" * (major == "3")
        raise root.error(f"this is version {version} of the format, and Pineal reads 4{cure}", "BTCPP_format")
    for element in (each for part in root.children if part.tag == "BehaviorTree" for each in part.walk()):
        if element.tag.startswith(_OLD_NAMES) or (
            element.tag == "Parallel" and "success_threshold" in element.attributes
        ):
            raise element.error(f"this <{element.tag}> is from version 3 of the format; {_CONVERT}")
        ports = [text for name, text in element.attributes.items() if name not in ("ID", "name") and name[0] != "_"]
        if not version and element.tag == "SubTree" and any("{" not in text for text in ports):
            raise element.error(
                "a subtree's port with no braces is a name in version 3 and a constant in 4, and the file does not say "
                f'which it is; add BTCPP_format="4" to <root>, or {_CONVERT}'
            )
