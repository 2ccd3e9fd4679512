"""Places and the ways to them, as an agent believes them to be."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EntityId, is_id, show
from pineal.protocol.deliveries import Route
from pineal.protocol.requests import FindRoute
from pineal.space.terrain import Cell, Point, Terrain, crossed_among, distance, toward
from pineal.world.entity import to_position
from pineal.world.ground import Ground
from pineal.world.mirror import Mirror
from pineal.world.senses import Senses
from pineal.world.view import View

Place = EntityId | Point


def to_place(value: Any) -> Place:
    place = value if is_id(value) else to_position(value)
    if place is None:
        reason = f"a place is an entity or a point of finite numbers, not {show(value)}"
        raise ActionFailed(reason, code="bad_arguments")
    return place


def to_places(value: Any) -> list[Place]:
    """What `goto` accepts: a place, or a list of places to visit in turn."""
    several = isinstance(value, list | tuple) and value and not isinstance(value[0], int | float)
    return [to_place(place) for place in value] if several else [to_place(value)]


def name_of(place: Place) -> str:
    return show(place) if isinstance(place, tuple) else str(place)


def missing(view: View, id: EntityId) -> ActionFailed:
    return ActionFailed(f"{id} is not where {view.id} believed it to be", code="missing", about=id)


def believed_position(mirror: Mirror, view: View, place: Place) -> Point:
    if isinstance(place, tuple):
        return place
    if place == view.id:
        return view.body.footing
    if place in view.sensed:
        # A chaser keeps its eye on a target that has moved since it was last mirrored, but not out of view.
        entity = view.sensed[place][0]
        last: Point = entity.values["pos"]
        now = last if entity.gone else entity.pos
        return now if now == last or Senses(mirror, [view]).in_view(view, [(now, entity.kind.sensed_by)]) else last
    known = view.known.get(place)
    if known is None or known.pos is None:
        raise ActionFailed(f"{view.id} does not know where {place} is", code="unknown_target", about=place)
    if known.missing:
        raise missing(view, place)
    return known.pos


def standing_distance(ground: Ground, view: View, place: Place, goal: Point) -> float:
    """How near `goto` must come: onto the place, or beside an entity whose cell cannot be entered."""
    if isinstance(place, tuple):
        return 0.0
    level, scale = ground.level, ground.scale
    x, y = cell = ground.cell(goal)
    solid = level and 0 <= x < level.width and 0 <= y < level.height and not level.walkable[y, x]
    if solid or cell in view.obstacles.values():
        return scale + math.dist(goal[:2], ((x + 0.5) * scale, (y + 0.5) * scale))
    return 0.0


def plan(
    ground: Ground, view: View, start: Point, goal: Point, reach: float, avoid: Iterable[Cell] = ()
) -> Route | None:
    """The best open way; failing that, the way past the fewest believed blockers."""
    shunned = frozenset(avoid)
    blocked = shunned.union(view.obstacles.values()) - {ground.cell(start)}
    try:
        terrain = ground.terrain if blocked == ground.terrain.blocked else Terrain(ground.level, blocked)
    except ValueError as error:
        raise ActionFailed(str(error), code="unreachable") from None
    points = terrain.route(start, goal, reach)
    if points is None and blocked:
        points = terrain.route(start, goal, reach, through=True)
    if points is None:
        return None
    if reach and ground.level is None and points[-1] == goal[:2]:  # The plane's last leg ends on the goal.
        points[-1] = toward(points[-1], [start, *points][-2], reach)
    legs = list(itertools.pairwise([start[:2], *points]))
    crossed = [cell for a, b in legs for cell in crossed_among(a, b, ground.scale, blocked)]
    if not shunned.isdisjoint(crossed):
        return None
    blockers = [id for cell in dict.fromkeys(crossed) for id, at in view.obstacles.items() if at == cell]
    return Route(tuple(points), sum(distance(a, b) for a, b in legs), tuple(blockers))


def find_route(mirror: Mirror, view: View, request: FindRoute) -> Route | None:
    """Raises ActionFailed for a place that the agent does not know."""
    ground, place = mirror.ground, to_place(request.target)
    goal = believed_position(mirror, view, place)
    shunned = [ground.cell(believed_position(mirror, view, to_place(each))) for each in request.avoid]
    reach = request.reach or standing_distance(ground, view, place, goal)
    return plan(ground, view, view.body.footing, goal, reach, shunned)
