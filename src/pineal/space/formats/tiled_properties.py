"""Tiled's custom properties as Python values, and the defaults that a project gives to its classes."""

import contextlib
import posixpath
import re
from pathlib import Path
from typing import Any

from pineal.space.formats import documents
from pineal.space.formats.documents import Node, at, check_depth, shown
from pineal.space.formats.limits import Allowance
from pineal.space.level import LevelError

Properties = dict[str, Any]
_FOLDERS_UP = 4  # How far above a map its project is looked for.
_MEMBER = 1024  # The work of one member of a class, in cells.


def colour(value: Any) -> tuple[int, ...] | None:
    """Red, green, blue and alpha, from `#RRGGBB` or `#AARRGGBB`."""
    if not (digits := documents.text(value, "a colour").removeprefix("#")):
        return None
    if not re.fullmatch(r"([0-9a-fA-F]{2}){3,4}", digits):
        raise LevelError(f"a colour must be #RRGGBB or #AARRGGBB, not {shown(value)}")
    alpha, *rgb = bytes.fromhex(digits.rjust(8, "f"))
    return *rgb, alpha


def merged(*layers: Properties) -> Properties:
    """Later ones override earlier, member by member."""
    result: Properties = {}
    for layer in layers:
        for name, value in layer.items():
            nested = isinstance(value, dict) and isinstance(result.get(name), dict)
            result[name] = merged(result[name], value) if nested else value
    return result


def _member(value: Any) -> Any:
    """JSON gives the members of a class no types. So that XML agrees, a colour is known in both by its spelling."""
    if isinstance(value, dict):
        return {name: _member(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_member(item.get("value") if isinstance(item, dict) and "type" in item else item) for item in value]
    return colour(value) if isinstance(value, str) and re.fullmatch(r"#[0-9a-fA-F]{8}", value) else value


def _project_of(path: Path) -> Path | None:
    with contextlib.suppress(OSError):
        for folder in path.resolve().parents[: _FOLDERS_UP + 1]:
            if projects := sorted(folder.glob("*.tiled-project")):
                return projects[0]
    return None


class Classes:
    """Reads properties. A map holds only those that differ from their class's defaults, which are in the project."""

    def __init__(self, path: Path) -> None:
        self._members: dict[str, list[Node]] = {}
        self._allowance = Allowance()
        if project := _project_of(path):
            with at(f"its project {project}"):
                for each in documents.from_json(documents.contents_of(project)).children("propertyTypes"):
                    self._members[each.text("name", "")] = each.children("members")

    def defaults(self, kind: str) -> Properties:
        with at(f"the project's class {kind!r}"):
            return self._defaults(kind, 0)

    def _defaults(self, kind: str, depth: int) -> Properties:
        members = self._members.get(kind, [])
        self._allowance.spend(_MEMBER * len(members) if depth > 1 else 0)
        return {member.text("name"): self._value(member, "", depth) for member in members}

    def own(self, owner: Node, folder: str = "") -> Properties:
        """`folder` leads from the map to the file that holds `owner`."""
        if isinstance(old := owner.get("properties", None), dict):  # JSON before Tiled 1.2.
            types = owner.child("propertytypes").data
            entries = [Node({"name": name, "type": types.get(name), "value": value}) for name, value in old.items()]
        else:
            entries = owner.children("properties")
        properties = {}
        for entry in entries:
            with at(entry.place("property", "name")):
                properties[entry.text("name")] = self._value(entry, folder, 0)
        return properties

    def of(self, owner: Node, kind: str, folder: str = "") -> Properties:
        return merged(self.defaults(kind), self.own(owner, folder))

    def _value(self, entry: Node, folder: str, depth: int) -> Any:
        """`depth` counts the classes that it is in."""
        check_depth(depth)
        kind, value = entry.text("type", "string"), entry.get("value", "")
        if kind == "class":
            if isinstance(value, list):
                value = {each.text("name"): self._value(each, folder, depth + 1) for each in entry.children("value")}
            else:
                value = _member(documents.untyped(Node(value or {}, "its value").data, depth))
            name = entry.text("propertytype", entry.text("propertyType", ""))
            return merged(self._defaults(name, depth + 1), value)
        if kind == "list":
            return [self._value(item, folder, depth) for item in entry.children("value")]
        if kind == "int" or (kind == "object" and depth):
            return documents.whole(value or 0, "its value")
        if kind == "float":
            return documents.number(value or 0, "its value")
        if kind == "bool":
            return documents.flag(value or False, "its value")
        if depth:
            return _member(documents.untyped(value, depth))
        if kind == "object":
            return documents.whole(value or 0, "its value") or None
        if kind == "color":
            return colour(value)
        if kind == "file":
            name = documents.text(value, "its value")
            return posixpath.normpath(posixpath.join(folder, name)) if name and folder and ":" not in name else name
        return documents.untyped(value)
