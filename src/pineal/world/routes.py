"""Places and the ways to them, as an agent believes them to be."""

import itertools
import math
from collections.abc import Generator, Iterable
from typing import Any

from pineal.contract.errors import ActionFailed
from pineal.contract.kinds import INSIDE
from pineal.contract.values import EntityId, is_id, show
from pineal.protocol.deliveries import Route
from pineal.protocol.requests import FindRoute
from pineal.space.terrain import Cell, Point, crossed_among, distance, toward
from pineal.world.arrays import Rider
from pineal.world.containment import Spot
from pineal.world.entity import Entity, to_position
from pineal.world.ground import Ground
from pineal.world.mirror import Mirror
from pineal.world.senses import Senses
from pineal.world.traffic import Traffic
from pineal.world.view import View
from pineal.world.ways import Query

Place = EntityId | Point
Planning = Generator[None, None, Route | None]  # Yields while a long search waits for the next step.

CLOSE = 1e-6  # Cells. Places this close are the same.
_ROOM = 0.49  # Cells. The least that a leg keeps from walls: a game's own collision may be as wide as a cell.


def to_place(value: Any) -> Place:
    place = value if is_id(value) else to_position(value)
    if place is None:
        reason = f"a place is an entity or a point of finite numbers, not {show(value)}"
        raise ActionFailed(reason, code="bad_arguments")
    return place


def to_places(value: Any, *, in_rooms: bool = False) -> list[Place]:
    """What `goto` accepts: a place, or a list of places to visit in turn. Among rooms, numbers are ids."""
    several = isinstance(value, list | tuple) and value and not isinstance(value[0], float if in_rooms else int | float)
    return [to_place(place) for place in value] if several else [to_place(value)]


def name_of(place: Place) -> str:
    return show(place) if isinstance(place, tuple) else str(place)


def missing(view: View, id: EntityId) -> ActionFailed:
    return ActionFailed(f"{id} is not where {view.id} believed it to be", code="missing", about=id)


def in_reach(ground: Ground, here: Spot, there: Spot, reach: float) -> bool:
    """Where there is no geometry, all that is in the same room is in reach."""
    if isinstance(here, Entity) or isinstance(there, Entity):
        return here is there
    apart = distance(here, there) - CLOSE * ground.scale
    return apart <= 0 or (apart <= reach and ground.clear(here, there))


def _watched(mirror: Mirror, view: View, entity: Entity, seen_at: Point | None) -> Point:
    """A chaser keeps its eye on a target that has moved since it was last mirrored, but not out of view."""
    # The mirror may be ahead of its look.
    last: Point = seen_at if seen_at and (view.period or isinstance(entity, Rider)) else entity.values["pos"]
    now = last if entity.gone else entity.pos or last
    return now if now == last or Senses(mirror, [view]).in_view(view, [(now, entity.kind.sensed_by)]) else last


def believed_spot(mirror: Mirror, view: View, place: Place, passed: tuple[EntityId, ...] = ()) -> Spot:
    """Rooms are known, as walls are. What is inside something is wherever that is believed to be."""
    if isinstance(place, tuple):
        return place
    if (sighting := view.sighting(place)) and not sighting[0].kind.is_room and (last := sighting[0].values["pos"]):
        return _watched(mirror, view, sighting[0], sighting[1][: len(last)])
    entity, known = mirror.entities.get(place), view.belief(place)
    if entity and (entity.kind.is_room or entity is view.body or place in view.bodies):
        return mirror.containment.spot(entity)
    if place in view.sensed:
        entity = view.sensed[place][0]
        if entity.values["pos"]:
            return _watched(mirror, view, entity, known.pos if known else None)
        inside = entity.values.get(INSIDE) if entity.kind.contained else None
    elif known and known.elsewhere:
        raise ActionFailed(f"{place} is on another level", code="unreachable", about=place)
    elif known and known.missing:
        raise missing(view, place)
    elif known and known.pos and view.lists(place):  # That is fresher than any news of what it is in.
        return known.pos
    else:
        inside = known.inside if known else None
    if inside is not None and inside not in passed:
        holder = mirror.entities.get(inside)
        if view.belief(inside) or (holder and holder.kind.is_room):
            try:
                return believed_spot(mirror, view, inside, (*passed, place))
            except ActionFailed as failure:
                if failure.code != "missing":
                    raise
            view.miss(place, mirror.now)  # Or else its goals would be tried for ever.
            raise missing(view, place)
    if known and known.pos:
        return known.pos
    if entity and view.perceives(place) and mirror.containment.spot(entity) is entity:
        return entity
    raise ActionFailed(f"{view.id} does not know where {place} is", code="unknown_target", about=place)


def slipped_away(view: View, place: Place) -> bool:
    """Whether it was watched walking out of view. Being in reach of where that happened is then no use."""
    known = None if isinstance(place, tuple) or view.sighting(place) else view.belief(place)
    return known is not None and known.seen_leaving


def no_way(here: Spot, place: Place) -> ActionFailed:
    if isinstance(here, Entity) and here.kind.contained and (inside := here.values[INSIDE]) is not None:
        return ActionFailed(f"{here.id} is inside {inside!r}, which is not in the world", code="unreachable")
    start = here.id if isinstance(here, Entity) else show(here)
    return ActionFailed(f"there is no way from {start} to {name_of(place)}", code="unreachable")


def no_route(ground: Ground, here: Point, place: Place, goal: Point) -> ActionFailed:
    """As `no_way`, and says if either end is off the level: most often a level in cells, under a game in pixels."""
    failure, level = no_way(here, place), ground.level
    if level is None:
        return failure
    for point in (here, goal):
        x, y = ground.cell(point)
        if not (0 <= x < level.width and 0 <= y < level.height):
            size = f"{show(level.width * level.scale)} by {show(level.height * level.scale)}"
            outside = f"{show(point)} is outside the level, which is {size} at scale={show(level.scale)}"
            return ActionFailed(f"{failure.reason}: {outside}", code=failure.code)
    return failure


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


def room_for(traffic: Traffic, body: Entity) -> float:
    return max(traffic.crowd.radius(body), _ROOM * traffic.mirror.ground.scale)


def _is_plain(ground: Ground, goal: Point, reach: float, blocked: Iterable[Cell]) -> bool:
    """Whether the goal is on the floor, and can be walked straight to from all that is in reach and sight of it."""
    level, (x, y), span = ground.level, ground.cell(goal), math.ceil(min(reach / ground.scale, 1e9))
    if level is None or not (0 <= x < level.width and 0 <= y < level.height and level.walkable[y, x]):
        return False
    box = slice(max(y - span, 0), y + span + 1), slice(max(x - span, 0), x + span + 1)
    floor = level.walkable[box]
    odd = (floor == level.opaque[box]) | (floor & (level.cost[box] != level.cost[y, x]))
    return not (odd.any() or any(abs(column - x) <= span >= abs(row - y) for column, row in blocked))


def plan(
    traffic: Traffic,
    view: View,
    start: Point,
    goal: Point,
    reach: float,
    room: float | None,
    avoid: Iterable[Cell] = (),
) -> Planning:
    """The best open way; failing that, the way past the fewest believed blockers. It is smoothed if given `room`."""
    ground, shunned, obstacles = traffic.mirror.ground, frozenset(avoid), dict(view.obstacles)
    blocked = shunned.union(obstacles.values()) - {ground.cell(start)}
    # To make for the nearest cell in reach would be to zigzag after a target that moves, and to hug corners.
    direct = reach and room and room <= ground.scale / 2 and _is_plain(ground, goal, reach, blocked)
    points = yield from traffic.ways.find(view, Query(start, goal, 0.0 if direct else reach, blocked, room))
    if points is None:
        return None
    if reach and points[-1] == goal[:2] and (room or ground.level is None):
        points[-1] = toward(points[-1], [start, *points][-2], reach)
    legs = list(itertools.pairwise([start[:2], *points]))
    crossed = [cell for a, b in legs for cell in crossed_among(a, b, ground.scale, blocked)]
    if not shunned.isdisjoint(crossed):
        return None
    blockers = [id for cell in dict.fromkeys(crossed) for id, at in obstacles.items() if at == cell]
    return Route(tuple(points), sum(distance(a, b) for a, b in legs), tuple(blockers))


def find_route(traffic: Traffic, view: View, request: FindRoute) -> Planning:
    """Raises ActionFailed for a place that the agent does not know."""
    mirror = traffic.mirror
    ground, place = mirror.ground, to_place(request.target)
    here, goal = mirror.containment.spot(view.body), believed_spot(mirror, view, place)
    avoid = [believed_spot(mirror, view, to_place(each)) for each in request.avoid]
    if isinstance(here, Entity) and isinstance(goal, Entity):
        rooms = mirror.containment.path(here, goal, avoid)
        return None if rooms is None else Route(tuple(room.id for room in rooms or [here]), len(rooms))
    if isinstance(here, Entity) or isinstance(goal, Entity):
        return None
    reach = request.reach or standing_distance(ground, view, place, goal)
    shunned = [ground.cell(spot) for spot in avoid if isinstance(spot, tuple)]
    return (yield from plan(traffic, view, here, goal, reach, room_for(traffic, view.body), shunned))
