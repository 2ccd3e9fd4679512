"""Sprites as entities: a group that is in step with the world, and a position that follows a rect."""

from collections.abc import Iterable, Iterator
from typing import Any, Self, overload

import pygame
from pygame.sprite import Sprite

from pineal.contract.errors import ContractError, suggest
from pineal.contract.ontology import KindRef
from pineal.contract.values import EntityId, to_point
from pineal.engines.embedded import Unrounded, check_world, positive
from pineal.facade import World
from pineal.mind.mind import Mind
from pineal.protocol.happenings import Happening
from pineal.space.terrain import Point

_ANCHORS = ("center", "midtop", "midbottom", "midleft", "midright", "topleft", "topright", "bottomleft", "bottomright")


class Position:
    """`pos = Position(scale=32)`, in a sprite's class, is a point of its `rect` in the contract's units.

    `scale` is pixels to a unit. It can be read and set, and keeps the fraction that the rect cannot hold.
    """

    def __init__(self, scale: float = 1.0, *, anchor: str = "center") -> None:
        if anchor not in _ANCHORS:
            raise ValueError(f"a rect has no point {anchor!r}; {suggest(anchor, _ANCHORS)}")
        self._scale, self._anchor = positive(scale, "scale, the pixels to a unit,"), anchor

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = f"_unrounded_{name}"

    @overload
    def __get__(self, sprite: None, owner: type | None = None) -> Self: ...

    @overload
    def __get__(self, sprite: object, owner: type | None = None) -> Point: ...

    def __get__(self, sprite: object, owner: type | None = None) -> Self | Point:
        if sprite is None:
            return self
        stored, given = self._stored(sprite), vars(sprite).get(self._key)
        return given.of(stored) if given else stored

    def __set__(self, sprite: object, place: Any) -> None:
        if (point := to_point(place)) is None or len(point) != 2:
            raise ValueError(f"a sprite's position is two finite numbers, not {place!r}")
        rect, pixels = _rect_of(sprite), [part * self._scale for part in point]
        # A Rect cuts towards zero, which would make a sprite lag one way and lead the other.
        setattr(rect, self._anchor, pixels if isinstance(rect, pygame.FRect) else [round(part) for part in pixels])
        vars(sprite)[self._key] = Unrounded(point, self._stored(sprite))

    def _stored(self, sprite: object) -> Point:
        x, y = getattr(_rect_of(sprite), self._anchor)
        return x / self._scale, y / self._scale


def _rect_of(sprite: object) -> Any:
    if (rect := getattr(sprite, "rect", None)) is None:
        raise ValueError(f"this {type(sprite).__name__} has no rect yet; set its rect before its position is used")
    return rect


class Group(pygame.sprite.Group[Any]):
    """A sprite group whose members are in a world, with this `mind` and `kind` unless `add` says otherwise.

    A sprite that leaves it, or is killed, leaves the world. One that the world removes is killed.
    """

    def __init__(self, world: World, mind: Mind | None = None, *, kind: KindRef | None = None) -> None:
        check_world(world, "Group")
        if mind is not None:
            world._fitting(mind)
        if kind is not None:
            world._model.ontology.kind(kind)
        self._world, self._mind, self._kind = world, mind, kind
        self._waiting: dict[Sprite, None] = {}  # They have joined by themselves, perhaps half built.
        self._ids: dict[Sprite, EntityId] = {}
        self._by_id: dict[EntityId, Sprite] = {}
        super().__init__()
        world._adapters += (self._admit,)
        world.listen(self._hear)

    def add(
        self,
        *sprites: Any,
        mind: Mind | None = None,
        id: EntityId | None = None,
        kind: KindRef | None = None,
        knows: Iterable[Any] = (),
        params: Any = None,
    ) -> None:
        """Add sprites, or iterables of them, to the group and at once to the world. The rest is as in `world.add`."""
        knows = list(knows) if isinstance(knows, Iterator) else knows
        given = {"mind": mind, "id": id, "kind": kind, "params": params, "knows": knows or None}
        options = {name: value for name, value in given.items() if value is not None}
        for sprite in _each(sprites):
            if sprite not in self._ids:
                self._enter(sprite, options)
            elif options:
                raise ContractError(f"{self._ids[sprite]!r} is in the world already; remove it to add it another way")

    def add_internal(self, sprite: Sprite, layer: int | None = None) -> None:
        """`Sprite.__init__(*groups)` comes here before the sprite has a rect, so it cannot be read yet."""
        super().add_internal(sprite)
        self._waiting[sprite] = None

    def remove_internal(self, sprite: Sprite) -> None:
        super().remove_internal(sprite)
        self._waiting.pop(sprite, None)
        if self._forget(sprite) and not self._world._closed and self._is_in_world(sprite):
            self._world.remove(sprite)

    def copy(self) -> Any:
        """A plain group, since a sprite can be in the world only once."""
        return pygame.sprite.Group(self.sprites())

    def _enter(self, sprite: Sprite, options: dict[str, Any]) -> None:
        self._waiting.pop(sprite, None)
        try:
            if "knows" in options:  # It may name those that are still waiting.
                self._world._catch_up()
            self._world.add(sprite, **{"mind": self._mind, "kind": self._kind, **options})
        except BaseException:
            self.remove(sprite)
            raise
        if not self._is_in_world(sprite):  # A listener has removed it already.
            sprite.kill()
            return
        self._bury(id := self._world._id(sprite))
        self._ids[sprite], self._by_id[id] = id, sprite
        if not self.has_internal(sprite):
            super().add_internal(sprite)
            sprite.add_internal(self)

    def _admit(self) -> None:
        while self._waiting:
            self._enter(next(iter(self._waiting)), {})

    def _hear(self, happening: Happening) -> None:
        if happening.kind == "removed":
            self._bury(happening.who)

    def _bury(self, id: EntityId) -> None:
        """News of a removal can come after the id has been used again."""
        if (sprite := self._by_id.get(id)) is not None and not self._is_in_world(sprite):
            self._forget(sprite)
            sprite.kill()

    def _forget(self, sprite: Sprite) -> bool:
        return sprite in self._ids and self._by_id.pop(self._ids.pop(sprite)) is sprite

    def _is_in_world(self, sprite: Sprite) -> bool:
        return self._world._simulation.mirror.holding(sprite) is not None


def _each(sprites: Iterable[Any]) -> Iterator[Sprite]:
    for each in sprites:
        if isinstance(each, Sprite):
            yield each
        elif isinstance(each, Iterable) and not isinstance(each, str):
            yield from _each(each)
        else:
            raise TypeError(f"a Group takes sprites, not {each!r}; give other entities to world.add")
