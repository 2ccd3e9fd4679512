"""A bot's own map, which is the doors and the stands that it has seen, and the ways that it finds on that."""

import functools
import heapq
import math
from typing import Any

import pineal
from pineal.games.arena.things import SPEED, Door, Item, Point

Link = tuple[str, Point, str, str]  # A door, where it is, and its two rooms.
Links = tuple[Link, ...]
Stand = tuple[str, Point, str, str]  # An item, where it is, its kind and its room.


def link_of(door: Door) -> Link:
    one, other = sorted(door.ends)
    return door.id, door.pos, one, other


def stand_of(item: Item) -> Stand:
    return item.id, item.pos, item.kind, item.room


def keep_a_chart(mind: pineal.Mind) -> None:
    """In order, so that two who have seen the same have the same chart."""

    @mind.goal("chart {door}", when=True, every=None, background=True)
    async def chart_door(me: pineal.Agent, door: Door) -> None:
        me.params["links"] = tuple(sorted({*me.params["links"], link_of(door)}))

    @mind.goal("chart {item}", when=True, every=None, background=True)
    async def chart_item(me: pineal.Agent, item: Item) -> None:
        me.params["stands"] = tuple(sorted({*me.params["stands"], stand_of(item)}))


@functools.lru_cache(maxsize=256)
def middles(links: Links) -> dict[str, Point]:
    """Of each room, as far as its known doors tell."""
    doors: dict[str, list[Point]] = {}
    for _, pos, *rooms in links:
        for room in rooms:
            doors.setdefault(room, []).append(pos)
    return {room: (sum(x for x, _ in at) / len(at), sum(y for _, y in at) / len(at)) for room, at in doors.items()}


@functools.lru_cache(maxsize=1024)
def ways(links: Links, start: str) -> dict[str, tuple[float, tuple[Link, ...]]]:
    """For each room that can be reached: the seconds from middle to middle, and the doors on the way."""
    middle, found = middles(links), dict[str, Any]()
    frontier: list[tuple[float, str, tuple[Link, ...]]] = [(0.0, start, ())]
    while frontier:
        seconds, room, doors = heapq.heappop(frontier)
        if room not in found:
            found[room] = seconds, doors
            for link in (link for link in links if room in link[2:]):
                other = beyond(link, room)
                length = math.dist(middle[room], link[1]) + math.dist(link[1], middle[other])
                heapq.heappush(frontier, (seconds + length / SPEED, other, (*doors, link)))
    return found


def doors_to(links: Links, room: str, goal: str) -> tuple[Link, ...]:
    """On the way from one room to another. There are none if no way is known."""
    _, doors = ways(links, room).get(goal, (math.inf, ()))
    return doors


def beyond(link: Link, room: str) -> str:
    return link[3] if link[2] == room else link[2]


def walk(links: Links, room: str, pos: Point, goal: str, place: Point) -> float | None:
    """Seconds from a point in one room to a point in another, or None if no way is known."""
    if (way := ways(links, room).get(goal)) is None:
        return None
    points = [pos, *(link[1] for link in way[1]), place]
    return sum(map(math.dist, points, points[1:])) / SPEED
