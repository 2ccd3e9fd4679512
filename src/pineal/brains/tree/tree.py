"""The behaviour tree as a brain."""

import os
from collections.abc import Mapping
from typing import Any

from pineal.brains.core.brain import Brain
from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import Node
from pineal.brains.tree.nodes import Root, child_of
from pineal.contract.files import disk
from pineal.contract.values import NOTHING


class Tree(Brain):
    """A behaviour tree. It comes to what its `root` does, and the tick after that starts it afresh."""

    def __init__(self, name: str, root: Any, *, blackboard: Mapping[str, Any] = NOTHING) -> None:
        super().__init__(name, blackboard=blackboard)
        self._root = child_of(root, f'"{name}"')

    def _node(self, builder: Builder) -> Node:
        return Root(builder, self._root, self.name)

    @staticmethod
    def from_file(
        path: str | os.PathLike[str], /, *code: Any, main: str | None = None, blackboard: Mapping[str, Any] = NOTHING
    ) -> "Tree":
        """Read BehaviorTree.CPP's version 4 XML, or a Groot2 project. `main` picks one of its trees.

        Leaves are looked up by name in `code`: any modules, objects, dicts, classes, functions and brains, or none.
        One that is not there is an action of the contract, or with no world a method of the character.
        """
        from pineal.brains.tree.files import formats

        return formats.read(path, None, code, main, blackboard)

    @staticmethod
    def from_xml(text: str, /, *code: Any, main: str | None = None, blackboard: Mapping[str, Any] = NOTHING) -> "Tree":
        """As `from_file`. What it includes is found from the working directory."""
        from pineal.brains.tree.files import formats

        return formats.read_text(text, code, main, blackboard)

    def to_xml(self, *code: Any) -> str:
        """What `from_xml` reads as this tree, and Groot2 can open. Functions and other brains go by name.

        `code` gives those names. All else in it, and a contract's actions, are listed for a designer to pick from.
        """
        from pineal.brains.tree.files import formats

        return formats.write(self, code)

    def to_file(self, path: str | os.PathLike[str], /, *code: Any) -> None:
        """Write `to_xml`. The file is replaced whole, or left as it was."""
        disk.write(path, self.to_xml(*code).encode())
