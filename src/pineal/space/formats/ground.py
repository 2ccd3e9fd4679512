"""Decides what a tile, shape, value or letter means to a walker, from its names, its properties and the user's word."""

import difflib
import functools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

from pineal.space.formats.documents import number
from pineal.space.level import LevelError

# Name: (solid, opaque).
_MEANINGS = {"floor": (False, False), "wall": (True, True), "fence": (True, False), "cover": (False, True)}

_WALL = re.compile(r"colli[sd]\w*|(wall|solid|obstacle|blocker)s?(layer)?|blocked|blocking|impassable|unwalkable")
_DENIED = re.compile(r"no|non|not|without|deco\w*|shadows?|details?|bg|background|overlays?|lights?")
_SEE_THROUGH = re.compile(r"(water|sea|ocean|river|lake|lava|pit|hole|chasm|fence|railing|window|glass)s?|bars")

# Properties, without case or punctuation, and whether true means yes.
_SOLID = dict.fromkeys(("solid", "collides", "collide", "collision", "collidable", "blocked", "impassable"), True)
_SOLID |= {"walkable": False, "passable": False}
_OPAQUE = {"opaque": True, "blockssight": True, "transparent": False, "seethrough": False}


class Ground(NamedTuple):
    solid: bool = False
    opaque: bool = False
    cost: float = 0.0  # 0 leaves the cost of what lies beneath.
    material: str = ""
    bridge: bool = False  # It undoes any wall beneath.
    source: str = ""  # What made it solid.


class Guess(NamedTuple):
    """What a format's own habits say that something is, and how they say it."""

    meaning: str
    source: str


@functools.lru_cache(1024)
def words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


def has_word(name: str, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, words(name)))


def names_walls(name: str) -> bool:
    """True of "Collisions" and "outer_walls", but not of "Wallpaper", "no collision" or "Wall tops"."""
    return has_word(name, _WALL) and not has_word(name, _DENIED) and words(name)[-1] not in ("top", "tops")


def denies_walls(name: str) -> bool:
    return has_word(name, _WALL) and not names_walls(name)


def see_through(name: str) -> bool:
    """True of "iron_fence" and "Water collision", but not of "sea wall" or "Walls and windows"."""
    return has_word(name, _SEE_THROUGH) and ("glass" in words(name) or not {"wall", "walls", "and"} & {*words(name)})


def guess_by_class(kind: str) -> Guess | None:
    """Only a class that is called a wall and nothing else: a "SecretWall" or a "WallTorch" is the game's business."""
    return Guess("wall", f"the class {kind!r}") if len(words(kind)) == 1 and names_walls(kind) else None


def _key(name: str) -> str:
    parts = words(name)
    return "".join(parts[1:] if parts[:1] == ("is",) else parts)


def is_true(value: Any) -> bool:
    """Old maps have only text, and often mark a tile with a property that has no value at all."""
    return value.strip().lower() not in ("false", "0", "no", "none", "off") if isinstance(value, str) else bool(value)


def _said(properties: Sequence[Mapping[str, Any]], keys: Iterable[str]) -> tuple[str, Any] | None:
    found = ((name, value) for each in properties for name, value in each.items() if _key(name) in keys)
    return next((pair for pair in found if pair[1] is not None), None)


class Rules:
    """The user's `walls=` and `legend=`. Names are matched without case, unless they are single letters."""

    def __init__(self, walls: Any, legend: Mapping[Any, Any] | None) -> None:
        if walls is not None and (isinstance(walls, str) or not isinstance(walls, Iterable)):
            walls = [walls]
        self._walls = None if walls is None else {self._fold(name): name for name in walls}
        if not isinstance(legend or {}, Mapping):
            raise LevelError(f"legend must be a dict such as {{'T': 'wall'}}, not {legend!r}")
        self._legend = {self._fold(name): (name, meaning) for name, meaning in (legend or {}).items()}
        for name, meaning in self._legend.values():
            if not (0 < float(meaning) < math.inf if isinstance(meaning, Real) else meaning in tuple(_MEANINGS)):
                raise LevelError(
                    f"the legend calls {name!r} {meaning!r}; use one of {', '.join(_MEANINGS)}, or a cost above 0"
                )
        self._seen: dict[str, str] = {}

    @staticmethod
    def _fold(name: Any) -> str:
        return str(name).casefold() if len(str(name)) > 1 else str(name)

    @property
    def marks(self) -> list[str]:
        """The names that have been met, without tiles' numbers."""
        return [name for name in self._seen.values() if name.strip() and not name.isdigit()]

    @property
    def given(self) -> bool:
        return self._walls is not None or bool(self._legend)

    def explains(self, name: str) -> bool:
        return self._walls is not None or self._fold(name) in self._legend

    def notice(self, names: Iterable[str]) -> None:
        """Names that the file has, though this level may have nothing under them."""
        for name in names:
            self._seen.setdefault(self._fold(name), name)

    def check_walls(self) -> None:
        """A misspelt name would otherwise give a level with no walls. Numbers and letters may simply not occur."""
        for folded, name in (self._walls or {}).items():
            if folded not in self._seen and not folded.isdigit() and len(folded) != 1:
                near = difflib.get_close_matches(folded, self._seen, n=1)
                hint = f"did you mean {self._seen[near[0]]!r}?" if near else f"it has {listing(self.marks)}"
                raise LevelError(f"nothing in it is called {name!r}, so that cannot be its walls; {hint}")

    def judge(
        self,
        names: Sequence[str],
        properties: Sequence[Mapping[str, Any]],
        guess: Guess | None,
        labels: Sequence[str] = (),
        *,
        area: bool = True,
    ) -> Ground:
        """Both `names` and `properties` go from the thing's own to its layer's, and the first to speak decides.

        `labels` are those of the names that do not say what it is made of, such as a tileset called "grass, water".
        What is not an `area` counts only if it is solid: the cost and material of a sword are not the floor's.
        """
        said = _said(properties, ("material",))
        material = str(said[1]) if said and isinstance(said[1], str | int) else ""
        self.notice(name for each in properties for name in each)
        flags = {name: is_true(value) for each in reversed(properties) for name, value in each.items()}
        names = [name for name in (material, *names, *(name for name in flags if flags[name])) if name]
        self.notice(names)
        folded = list(map(self._fold, names))

        meaning, source = guess or ("floor", "")
        if said := _said(properties, _SOLID):
            solid = is_true(said[1]) == _SOLID[_key(said[0])]
            meaning, source = "wall" if solid else "floor", f"the property {said[0]!r}"
        if self._walls is not None:
            chosen = next((name for name in folded if name in self._walls), None)
            source = "" if chosen is None else repr(self._walls[chosen])
            meaning = "floor" if chosen is None else "fence" if meaning == "fence" else "wall"
        solid, opaque = _MEANINGS[meaning]
        opaque = opaque and not any(see_through(name) for name in names if name not in labels)
        if said := _said(properties, _OPAQUE):
            opaque = is_true(said[1]) == _OPAQUE[_key(said[0])]

        cost = 0.0
        if told := next((self._legend[name] for name in folded if name in self._legend), None):
            source = f"the legend's {told[0]!r}"
            solid, opaque = _MEANINGS.get(told[1], (False, False))
            cost = 0.0 if isinstance(told[1], str) else float(told[1])
        if not (solid or area or told):
            return Ground(opaque=opaque)
        if not solid and not cost and (said := _said(properties, ("cost",))):
            cost = number(said[1], f"the property {said[0]!r}")
            if cost < 0:
                raise LevelError(f"the property {said[0]!r} is {cost:g}, but a cost cannot be below 0")
        bridge = not solid and is_true((_said(properties, ("bridge",)) or ("", False))[1])
        return Ground(solid, opaque, cost, material, bridge, source if solid else "")


def listing(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(map(repr, names[:most])) + (", ..." if len(names) > most else "") if names else "no names at all"
