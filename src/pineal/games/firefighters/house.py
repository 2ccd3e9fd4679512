"""The plan of the house and its street."""

import pineal
from pineal.games.firefighters.things import Point

LEVEL = pineal.Level.from_text("""
    ..........#########################
    ...=......#.......#.......#.......#
    ...=......#...............#.......#
    ...=......#.......#.......#.......#
    ...=......#.......#.......#.......#
    ..........####.#######.#######.####
    ..........#.......................#
    ..................................#
    ..........#.......................#
    ..........####.#######.#######.####
    ...=......#.......#.......#.......#
    ...=......#.......#.......#.......#
    ...=......#.......#...............#
    ...=......#.......#.......#.......#
    ..........#########################
""")

# Left, top, right, bottom. Each doorway belongs to one of the rooms that it joins.
ROOMS = {
    "hall": (10, 5, 34, 10),
    "kitchen": (11, 1, 19, 5),
    "lounge": (19, 1, 26, 5),
    "study": (27, 1, 34, 5),
    "workshop": (11, 10, 18, 14),
    "bedroom": (19, 10, 27, 14),
    "nursery": (27, 10, 34, 14),
}
OUTSIDE = {"street": (0, 0, 4, 15), "forecourt": (4, 0, 10, 15)}

DOORS: dict[str, tuple[Point, tuple[str, str | None]]] = {
    "front door": ((10.5, 7.5), ("hall", None)),
    "kitchen door": ((14.5, 5.5), ("kitchen", "hall")),
    "lounge door": ((22.5, 5.5), ("lounge", "hall")),
    "study door": ((30.5, 5.5), ("study", "hall")),
    "workshop door": ((14.5, 9.5), ("workshop", "hall")),
    "bedroom door": ((22.5, 9.5), ("bedroom", "hall")),
    "nursery door": ((30.5, 9.5), ("nursery", "hall")),
    "pantry door": ((18.5, 2.5), ("kitchen", "lounge")),
    "connecting door": ((26.5, 12.5), ("bedroom", "nursery")),
}

AID_POST: Point = (7.5, 9.5)
HALL_ENDS: tuple[Point, Point] = ((31.5, 7.5), (13.5, 7.5))


def room_at(pos: Point) -> str | None:
    x, y = pos
    return next((name for name, (x0, y0, x1, y1) in ROOMS.items() if x0 <= x < x1 and y0 <= y < y1), None)


def centre(room: str) -> Point:
    left, top, right, bottom = ROOMS[room]
    return (left + right - 1) // 2 + 0.5, (top + bottom) // 2 + 0.5


def floor_of(room: str) -> list[Point]:
    """The centres of a room's cells, without its doorways."""
    left, top, right, bottom = ROOMS[room]
    doorways = {pos for pos, _ in DOORS.values()}
    cells = [(x + 0.5, y + 0.5) for y in range(top, bottom) for x in range(left, right) if LEVEL.walkable[y, x]]
    return [cell for cell in cells if cell not in doorways]
