"""The behaviour tree as a brain."""

from collections.abc import Mapping
from typing import Any

from pineal.brains.core.brain import Brain
from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import Node
from pineal.brains.tree.nodes import Root, child_of
from pineal.contract.values import NOTHING


class Tree(Brain):
    """A behaviour tree. It comes to what its `root` does, and the tick after that starts it afresh."""

    def __init__(self, name: str, root: Any, *, blackboard: Mapping[str, Any] = NOTHING) -> None:
        super().__init__(name, blackboard=blackboard)
        self._root = child_of(root, f'"{name}"')

    def _node(self, builder: Builder) -> Node:
        return Root(builder, self._root, self.name)
