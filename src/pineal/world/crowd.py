"""The bodies that take up room, and how a walker gets past them."""

import math

import numpy as np

from pineal.contract.kinds import Kind
from pineal.contract.values import EntityId
from pineal.space import avoidance
from pineal.space.avoidance import AIM_X, AIM_Y, BODY, LOOK, RADIUS, SNAG_X, SNAG_Y, STRAIN, VX, VY, X, Y, Z
from pineal.space.sight import Floats, Ints
from pineal.space.sightings import KIND
from pineal.space.terrain import Point
from pineal.space.throng import Throng
from pineal.world.clock import Clock
from pineal.world.columns import grown
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror

_USUAL = 0.25  # Cells. The radius of a class that walks: two such can pass in a doorway.
# These are in units of two bodies' radii together.
_OVERLAPS, _COVERS, _TOUCHES, _CLINGS = 0.8, 0.9, 1.3, 1.4
_HALTED, _WEDGED = 0.25, 2.0  # Strain.
_LARGEST_HEAP = 500
_SAVED = [X, Y, Z, SNAG_X, SNAG_Y, VX, VY, AIM_X, AIM_Y, STRAIN]  # In this order in a save.


class Crowd:
    """Its rows are the columns' slots. They are filled once in a step, and only if anybody walks."""

    def __init__(self, mirror: Mirror, clock: Clock) -> None:
        self._mirror, self._clock = mirror, clock
        kinds = list(mirror.model.ontology.kinds.values())
        self._usual = np.array([_USUAL * self._has_usual_radius(kind) for kind in kinds])
        self._own = [number for number, kind in enumerate(kinds) if kind.radius]
        self._kinds = kinds
        self._rows: Floats = np.zeros((0, BODY))
        self._walked: Ints = np.zeros(0, np.int64)  # The step in which each last did.
        self._entities = mirror.columns.entities
        self._step = -2

    def _has_usual_radius(self, kind: Kind) -> bool:
        """One that blocks its cell keeps others off in that way."""
        return kind.radius is None and kind.blocks is None and self._mirror.model.walks(kind)

    def radius(self, entity: Entity) -> float:
        if (formula := entity.kind.radius) is None:
            return _USUAL * self._mirror.ground.scale * self._has_usual_radius(entity.kind)
        radius = formula.number(self._mirror, {"me": entity.id}) or 0.0
        return radius if 0 < radius < 1e9 else 0.0

    def state(self) -> dict[EntityId, list[float]]:
        """Of each that is walking: its place, its snag, its velocity, its aim and its strain."""
        walking = np.flatnonzero(self._walked[: len(self._entities)] >= max(self._clock.step, 1)).tolist()
        bodies = [(self._entities[slot], self._rows[slot, _SAVED].tolist()) for slot in walking]
        return {body.id: row for body, row in bodies if not body.gone}

    def restore(self, state: dict[EntityId, list[float]]) -> None:
        self._entities = self._mirror.columns.entities
        self._rows, self._walked = np.zeros((len(self._entities), BODY)), np.zeros(len(self._entities), np.int64)
        for id, row in state.items():
            if body := self._mirror.entities.get(id):
                self._rows[body.slot, _SAVED], self._walked[body.slot] = row, self._clock.step

    def _throng_with(self, body: Entity) -> Throng:
        if self._step != self._clock.step or body.slot >= len(self._throng.bodies):
            self._fill()
        return self._throng

    def _fill(self) -> None:
        columns, step = self._mirror.columns, self._clock.step
        if columns.entities is not self._entities:  # The slots have been numbered anew.
            kept = [slot for slot, entity in enumerate(self._entities[: len(self._rows)]) if not entity.gone]
            slots = [self._entities[slot].slot for slot in kept]
            rows, walked = self._rows[kept], self._walked[kept]
            self._rows[:], self._walked[:] = 0.0, 0
            self._rows[slots], self._walked[slots], self._entities = rows, walked, columns.entities
        count, numbers = len(columns.entities), columns.tags[:, KIND]
        self._rows, self._walked = grown(self._rows, count), grown(self._walked, count)
        rows = self._rows[:count]
        # One that has just walked keeps its exact place, which the game may have rounded.
        still = (self._walked[:count] < max(step - 1, 1)) | np.isnan(columns.places[:, 0])
        rows[still, VX:STRAIN] = 0.0  # Its strain stays, since a distant walker stands between its strides.
        rows[still, : Z + 1] = columns.places[still]
        rows[:, RADIUS] = self._usual[numbers] * self._mirror.ground.scale
        for number in self._own:
            formula, own = self._kinds[number].radius, np.flatnonzero((numbers == number) & ~np.isnan(rows[:, X]))
            same = formula and not (formula.names or formula.polled)
            rows[own, RADIUS] = [self.radius(columns.entities[slot]) for slot in (own[:1] if same else own)]
        self._throng, self._step, self._flat = Throng(rows), step, self._rows.data

    def meet(self, body: Entity, here: Point, radius: float, but: Entity | None) -> Ints:
        """Those near enough to a walker to matter to it."""
        throng = self._throng_with(body)
        return throng.around(body.slot, here[0], here[1], (LOOK + 1) * radius, but.slot if but else -1)

    def dodge(
        self, body: Entity, here: Point, aim: Point, others: Ints, speed: float, stride: float, way: float
    ) -> Point:
        """Where a stride toward `aim`, a unit vector, takes it among these others."""
        slot, flat = body.slot, self._flat
        self._throng.put(slot, here[0], here[1])
        flat[slot, AIM_X], flat[slot, AIM_Y] = aim  # type: ignore[call-overload]
        walls = self._mirror.ground.terrain.walls
        return avoidance.dodge(self._throng.bodies, others, *walls, slot, speed, stride, way)

    def note(self, body: Entity, there: Point, aim: Point, speed: float | None) -> None:
        """It has taken a stride: a dodge, or a plain one at this speed."""
        slot = body.slot
        self._throng_with(body).put(slot, there[0], there[1])
        self._walked[slot] = self._clock.step
        if speed is not None:
            self._rows[slot, VX:] = aim[0] * speed, aim[1] * speed, aim[0], aim[1], 0.0

    def halt(self, body: Entity) -> None:
        if self._entities is self._mirror.columns.entities and body.slot < len(self._rows):
            self._rows[body.slot, VX:] = 0.0

    def velocity(self, body: Entity) -> Point:
        """That of its latest stride, if it is walking."""
        row = self._throng_with(body).bodies[body.slot]
        return float(row[VX]), float(row[VY])

    def _near(self, me: int, x: float, y: float, radius: float, share: float) -> list[tuple[int, bool]]:
        """Each that lies within this share of touching a body at a point, and whether it stands still."""
        found = []
        for slot in self._throng.around(me, x, y, 3 * radius).tolist():
            row = self._rows[slot].tolist()
            if math.hypot(row[X] - x, row[Y] - y) < share * (radius + row[RADIUS]):
                found.append((slot, row[AIM_X] == row[AIM_Y] == 0))
        return found

    def has_right_of_way(self, body: Entity, here: Point, end: Point, radius: float, but: Entity | None) -> bool:
        """Whether it may walk straight onto the end of its route: nobody stands there, and nobody is nearer."""
        gap = math.dist(here[:2], end)
        return not any(
            stands or math.dist(self._rows[slot, :Z], end) < gap
            for slot, stands in self._near(body.slot, end[0], end[1], radius, _COVERS)
            if but is None or slot != but.slot
        )

    def is_beside_heap(self, body: Entity, here: Point, goal: Point, radius: float, but: Entity | None) -> bool:
        """Whether somebody stands on the goal, and the walker has come up against them or those gathered round them."""
        me = body.slot
        strain = self._throng_with(body).bodies[me, STRAIN]
        if strain < _HALTED and math.dist(here[:2], goal[:2]) > LOOK * radius:
            return False
        heap = [slot for slot, stands in self._near(me, goal[0], goal[1], radius, _COVERS) if stands]
        if but and strain < _HALTED:  # It can yet come up to the one that it walks to.
            return False
        if not heap or (strain < _WEDGED and self._near(me, here[0], here[1], radius, _OVERLAPS)):
            return False
        touched = {slot for slot, stands in self._near(me, here[0], here[1], radius, _TOUCHES) if stands}
        if not touched or strain < _HALTED:
            return not touched.isdisjoint(heap)
        met = set(heap)
        for slot in heap:
            x, y, _, own = self._rows[slot, : RADIUS + 1].tolist()
            more = [other for other, stands in self._near(slot, x, y, own, _CLINGS) if stands and other not in met]
            heap += more[: _LARGEST_HEAP - len(heap)]
            met.update(more)
        # Half a disc would hold them all. Further out it tries to get round them, so that no tail grows.
        compact = math.dist(here[:2], goal[:2]) <= radius * (2 + 1.7 * math.sqrt(len(heap)))
        return (compact or strain >= _WEDGED) and not met.isdisjoint(touched)
