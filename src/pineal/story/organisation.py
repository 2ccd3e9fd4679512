"""The public way to declare an organisation."""

import functools
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Self

from pineal.contract.accessors import check_takes
from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import near_miss
from pineal.contract.files import reading
from pineal.contract.files.nodes import DEEPEST, Node
from pineal.contract.model import Model
from pineal.story.diagram import mermaid
from pineal.story.director import Direction
from pineal.story.plot import Plot, Remedy
from pineal.story.reading import KEY, VERSION, read_plot, top_fields


class Organisation:
    """Roles, scenes and norms, for `World.direct`. Each keyword is the key of that name in an organisation's file.

    A class, an action or a goal stands for its name, and a function may stand for a condition or a `call`. Write
    `class_`, `for_`, `from_` and `with_` for the keys that Python reserves. Mistakes are raised, with their lines,
    when a world takes it.
    """

    def __init__(self, name: str, /, **keys: Any) -> None:
        self._root = _node({KEY: VERSION, "name": name, **keys})
        top_fields(self._root)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """From YAML or JSON."""
        organisation = cls.__new__(cls)
        organisation._root = reading.read(path)
        top_fields(organisation._root)
        return organisation

    def role(self, name: str, cls: Any, /, **keys: Any) -> None:
        """Add a role for entities of a class, with the keys that it has in a file."""
        self._add("roles", _node({name: {"class": cls, **keys}}))

    def group(self, name: str, /, *roles: str, **keys: Any) -> None:
        """Add a group of roles, with the keys that it has in a file."""
        self._add("groups", _node({name: {"roles": roles, **keys}}))

    def norm(self, name: str, /, **keys: Any) -> None:
        """Add a norm, with the keys that it has in a file."""
        self._add("norms", _node({name: keys}))

    def scene(self, name: str, /, **keys: Any) -> None:
        """Add a scene, with the keys that it has in a file."""
        self._add("scenes", _node({name: keys}))

    def transition(self, source: Any, target: Any, /, **keys: Any) -> None:
        """A list of sources is a join, and a list of targets a split."""
        self._add("transitions", _node({"from": source, "to": target, **keys}))

    def _add(self, section: str, entry: Node) -> None:
        """A section may be a list of mappings, so each entry keeps its own file and line."""
        root = self._root
        earlier = root.value[section].items() if section in root.value else []
        self._root = replace(root, value={**root.value, section: replace(entry, value=[*earlier, entry])})

    def mermaid(self, contract: Contract, /, *, roles: bool = False) -> str:
        """A Mermaid flowchart of its scenes and landmarks; or of its `roles`, groups and dependencies."""
        return mermaid(self._plot(model_of(contract)), roles=roles)

    def _plot(self, model: Model) -> Plot:
        return read_plot(self._root, model)

    def _direction(self, model: Model, hooks: Any, world: object) -> Direction:
        plot = self._plot(model)
        calls = {each: functools.partial(hook_for(each, hooks), world) for each in plot.remedies() if each.call}
        return Direction(plot, calls)


def hook_for(remedy: Remedy, hooks: Any) -> Callable[..., Any]:
    """The function that a remedy calls."""
    name, found = remedy.call, remedy.call
    if isinstance(name, str):
        names = [each for each in (hooks if isinstance(hooks, Mapping) else dir(hooks)) if not each.startswith("_")]
        if name not in names:
            hint = near_miss(name, names) or "make it a method of the Game, or pass it in world.direct(..., hooks)"
            raise remedy.node.error(f"there is no function {name!r} to call; {hint}", "call")
        found = hooks[name] if isinstance(hooks, Mapping) else getattr(hooks, name)
    with remedy.node.blamed("call"):
        check_takes(found, ("world", "happening"), f"`{getattr(name, '__name__', name)}`")
    assert callable(found)
    return found


def _node(value: Mapping[str, Any]) -> Node:
    """At the line that called the public method."""
    caller = sys._getframe(2)
    return Node.of(_unreserved(value), caller.f_code.co_filename, caller.f_lineno)


def _unreserved(value: Any, depth: int = 0) -> Any:
    if isinstance(value, list | tuple) and depth <= DEEPEST:
        return [_unreserved(item, depth + 1) for item in value]
    if not isinstance(value, Mapping) or depth > DEEPEST:
        return value
    return {
        k[:-1] if k in ("class_", "for_", "from_", "with_") else k: _unreserved(v, depth + 1) for k, v in value.items()
    }
