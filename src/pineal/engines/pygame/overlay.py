"""Draws what minds sense, believe, say and intend, over the game's own picture."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pygame
from pygame import Surface, Vector2

from pineal.contract.errors import suggest
from pineal.contract.values import EntityId, is_id, to_point
from pineal.engines.embedded import check_world, positive
from pineal.engines.pygame.outlines import outline
from pineal.facade import World
from pineal.protocol.happenings import Happening, speech
from pineal.world.entity import to_position
from pineal.world.senses import Senses
from pineal.world.view import View

_LAYERS = ("senses", "walls", "routes", "beliefs", "speech", "why")  # From the bottom up.
_WALL, _BLOCKER, _OTHERS = (130, 160, 200), (255, 110, 90), (190, 200, 215)
_SIGHT, _THROUGH = (255, 235, 150), (200, 150, 255)
_ROUTE, _PERCEIVED, _REMEMBERED = (80, 210, 255), (110, 235, 130), (255, 170, 60)
_INK, _PAPER = (18, 21, 28), (245, 245, 240)
_SPOKEN_FOR = 2.5  # Seconds of game time.
_MOST_AGENTS = 24  # With more in the picture, only the chosen one's senses and route are drawn.
_FAR = 20_000  # Pixels. SDL is slow, or overflows, on shapes that reach much further off the surface.


class Overlay:
    """A debug view of a world. `scale` is pixels to a unit. Drawing changes nothing in the world.

    `agent` is the one whose beliefs and reasons are shown: a sprite, an id, or None. `layers` is the set of what is
    drawn, out of "walls", "senses", "routes", "beliefs", "speech" and "why".
    """

    def __init__(
        self,
        world: World,
        scale: float = 1.0,
        *,
        agent: Any = None,
        layers: Iterable[str] = _LAYERS,
        font: pygame.font.Font | None = None,
    ) -> None:
        check_world(world, "Overlay")
        self._world, self._scale = world, positive(scale, "scale, the pixels to a unit,")
        self.agent, self.layers = agent, {layers} if isinstance(layers, str) else set(layers)
        self._check_layers()
        pygame.font.init()
        self._font = font or pygame.font.Font(size=19)
        self._said: dict[EntityId, Happening] = {}  # The latest of each speaker, oldest first.
        world.listen(self._hear)

    @property
    def agent(self) -> Any:
        return self._agent

    @agent.setter
    def agent(self, agent: Any) -> None:
        self._agent = None if agent is None else self._world._entity(agent).obj

    def draw(self, surface: Surface, offset: Sequence[float] = (0, 0), zoom: float = 1.0) -> None:
        """Draw on top of `surface`, on which a sprite at the pixel `p` appears at `(p - offset) * zoom`."""
        self._check_layers()
        self._world._check_open()
        if (corner := to_point(offset)) is None or len(corner) != 2:
            raise ValueError(f"offset is the pixel at the surface's top left, as two numbers, not {offset!r}")
        picture = _Picture(self._world, surface, self._font, corner, self._scale, positive(zoom, "zoom"))
        mirror = self._world._simulation.mirror
        body = None if self._agent is None else mirror.holding(self._agent)
        chosen = mirror.views.get(body.id) if body else None
        others = [view for view in mirror.views.values() if view is not chosen and picture.shows(view)]
        views = (others if len(others) <= _MOST_AGENTS else []) + ([chosen] if chosen else [])
        if "senses" in self.layers:
            picture.senses(views, chosen)
        if "walls" in self.layers:
            picture.walls()
        for view in views if "routes" in self.layers else ():
            picture.route(view, chosen=view is chosen)
        if "beliefs" in self.layers and chosen and chosen.has_looked:
            picture.beliefs(chosen)
        if "speech" in self.layers:
            picture.speech(said for said in self._said.values() if self._is_fresh(said))
        if "why" in self.layers and body:
            minded = self._world._assembly.has_mind(body)
            picture.panel(str(self._world.why(body.id)) if minded else f"{body.id} has no mind.")

    def _check_layers(self) -> None:
        for name in self.layers.difference(_LAYERS):
            raise ValueError(f"the overlay has no layer {name!r}; {suggest(name, _LAYERS)}")

    def _hear(self, happening: Happening) -> None:
        if happening.kind == "said":
            self._said.pop(happening.who, None)
            self._said[happening.who] = happening
            while not self._is_fresh(oldest := next(iter(self._said.values()))) and oldest is not happening:
                del self._said[oldest.who]

    def _is_fresh(self, said: Happening) -> bool:
        """A load can turn the clock back."""
        return 0 <= self._world.time - said.time < _SPOKEN_FOR


class _Picture:
    """One frame of an overlay."""

    def __init__(
        self, world: World, surface: Surface, font: pygame.font.Font, offset: Sequence[float], scale: float, zoom: float
    ) -> None:
        self._world, self._mirror, self._surface, self._font = world, world._simulation.mirror, surface, font
        self._unit, self._shift, self._frame = scale * zoom, Vector2(offset) * zoom, surface.get_rect()
        self._cell = self._mirror.ground.scale * self._unit
        self._ring = min(max(0.45 * self._cell, 12.0), 48.0)  # The radius of a mark round an entity, in pixels.

    def _at(self, point: Sequence[float]) -> Vector2:
        spot = Vector2(point[:2]) * self._unit - self._shift
        return spot.clamp_magnitude(_FAR) if spot else spot

    def shows(self, view: View) -> bool:
        places = (body.values["pos"] for body in (view.body, *view.bodies.values()))
        return any(place and self._frame.inflate(self._frame.size).collidepoint(self._at(place)) for place in places)

    def senses(self, views: list[View], chosen: View | None) -> None:
        ground, glass = self._mirror.ground, Surface(self._frame.size, pygame.SRCALPHA)
        for view, eyes in Senses(self._mirror, views).eyes.items():
            for eye in (eye for eye in eyes if eye.row):
                assert eye.row
                row = (*eye.row[:3], min(eye.reach, _FAR / self._unit), *eye.row[4:])
                corners = outline(row, ground.terrain if eye.sense.walls and not ground.sight else None)
                points = (corners * self._unit - tuple(self._shift)).clip(-_FAR, _FAR).tolist()
                colour = _SIGHT if eye.sense.walls else _THROUGH
                if view is chosen and eye.sense.walls:
                    pygame.draw.polygon(glass, (*colour, 34), points)
                pygame.draw.lines(glass, (*colour, 170 if view is chosen else 55), True, points)
        self._surface.blit(glass)

    def walls(self) -> None:
        """The edges of what cannot be walked, a dot in what hides and can be walked, and a box round each blocker."""
        level, cell = self._mirror.ground.level, self._cell
        if level:
            left, top = (max(math.floor(part / cell) - 1, 0) for part in self._shift)
            right, bottom = (max(math.ceil(part / cell) + 1, 0) for part in self._shift + self._frame.size)
            window, corner = np.s_[top:bottom, left:right], Vector2(left, top) * cell - self._shift
            free = np.pad(level.walkable[window], 1)
            for edges, along in ((np.diff(free, axis=0)[:, 1:-1], (cell, 0)), (np.diff(free, axis=1)[1:-1], (0, cell))):
                for y, x in np.argwhere(edges).tolist():
                    start = corner + Vector2(x, y) * cell
                    pygame.draw.line(self._surface, _WALL, start, start + along, 2)
            for y, x in np.argwhere(level.walkable[window] & level.opaque[window]).tolist():
                pygame.draw.circle(self._surface, _WALL, corner + Vector2(x + 0.5, y + 0.5) * cell, max(cell / 10, 1))
        for blocked in self._mirror.ground.terrain.blocked:
            box = pygame.FRect(Vector2(blocked) * cell - self._shift, (cell, cell))
            if box.colliderect(self._frame):
                pygame.draw.rect(self._surface, _BLOCKER, box, 2)

    def route(self, view: View, *, chosen: bool) -> None:
        """For each of its actions: the way that is left, and a thin line on to where it believes the target is."""
        colour = _ROUTE if chosen else _OTHERS
        for ticket in self._world._simulation.actions.register.concerning(view.body):
            if ticket.run is None or (here := ticket.body.values["pos"]) is None:
                continue
            way = [self._at(point) for point in (here, *ticket.run.performance.route)]
            if way[1:]:
                pygame.draw.lines(self._surface, colour, False, way, 3 if chosen else 1)
                pygame.draw.circle(self._surface, colour, way[-1], 5 if chosen else 3)
            if chosen and (target := self._target(view, ticket.request.own_args)):
                pygame.draw.aaline(self._surface, colour, way[-1], target)
                for arm in (Vector2(1, 0).rotate(45 + 90 * turn) for turn in range(4)):
                    pygame.draw.line(self._surface, colour, target + arm * 5, target + arm * 13, 3)

    def _target(self, view: View, args: Iterable[Any]) -> Vector2 | None:
        for each in args:
            known = view.belief(each) if is_id(each) else None
            if place := known.pos if known else to_position(each):
                return self._at(place)
        return None

    def beliefs(self, view: View) -> None:
        beliefs = self._world.view(view.id)
        if here := view.body.values["pos"]:
            pygame.draw.aacircle(self._surface, _PAPER, self._at(here), self._ring, 2)
        for belief in beliefs.all():
            place = getattr(belief, "pos", None)
            if not place or beliefs.elsewhere(belief) or not self._frame.collidepoint(spot := self._at(place)):
                continue
            if beliefs.visible(belief):
                colour, words = _PERCEIVED, str(belief.id)
                pygame.draw.aacircle(self._surface, colour, spot, self._ring, 2)
            else:
                source, teller = beliefs.source(belief)
                how = {"told": f"told by {teller} ", "briefed": "briefed "}.get(source, "")
                colour, words = _REMEMBERED, f"{belief.id}: {how}{beliefs.age(belief):.0f} s ago"
                box = pygame.FRect(spot, (0, 0)).inflate(2 * self._ring, 2 * self._ring)
                for dash in range(8):
                    pygame.draw.arc(self._surface, colour, box, dash * math.pi / 4, (dash + 0.6) * math.pi / 4, 2)
            self._place(self._card(words, colour, _INK), midtop=spot + Vector2(0, self._ring + 2))

    def speech(self, lines: Iterable[Happening]) -> None:
        taken: list[pygame.Rect] = []
        for said in lines:
            speaker = self._mirror.entities.get(said.who)
            if speaker and (place := speaker.values["pos"]) and self._frame.collidepoint(mouth := self._at(place)):
                card = self._card(speech(said.data, spoken=True)[:200], _INK, _PAPER, width=240)
                box = card.get_rect(midbottom=mouth - Vector2(0, self._ring + 8)).clamp(self._frame)
                while (index := box.collidelist(taken)) >= 0:
                    box.left = taken[index].right + 4
                taken.append(box)
                root, tip = Vector2(box.centerx, box.bottom - 3), mouth - Vector2(0, self._ring - 4)
                pygame.draw.polygon(self._surface, _PAPER, [root - Vector2(6, 0), root + Vector2(6, 0), tip])
                self._surface.blit(card, box)

    def panel(self, words: str) -> None:
        card = self._card(words, _PAPER, _INK, width=max(self._frame.width - 36, 40), margin=10)
        self._place(card, bottomleft=(8, self._frame.bottom - 8))

    def _place(self, card: Surface, **where: Any) -> None:
        self._surface.blit(card, card.get_rect(**where).clamp(self._frame))

    def _card(self, words: str, ink: Sequence[int], paper: Sequence[int], width: int = 0, margin: int = 4) -> Surface:
        text = self._font.render(words.replace("\0", " "), True, ink, wraplength=width)
        text = text.subsurface(0, 0, text.get_bounding_rect().right, text.get_height())  # Wrapping pads it.
        card = Surface((text.get_width() + 2 * margin + 2, text.get_height() + 2 * margin), pygame.SRCALPHA)
        pygame.draw.rect(card, (*paper, 255 if paper == _PAPER else 215), card.get_rect(), border_radius=6)
        card.blit(text, (margin + 1, margin))
        return card
