"""The model of a rival: what a bot can tell of another's mind from where that stands, and which way it faces."""

from typing import Any

from pineal.games.arena import charts
from pineal.games.arena.charts import Links, Stand
from pineal.games.arena.contract import bearing
from pineal.games.arena.things import PRIZES

_AHEAD = 60  # Degrees to either side.


def turns(links: Links, rival: Any) -> list[tuple[float, str]]:
    """How far it would turn to face each door of its room, least first, with the room beyond that door.

    One that is shooting faces its foe, which says nothing of where it is going.
    """
    doors = [] if rival.firing else [link for link in links if rival.room in link[2:]]
    return sorted(
        (abs((bearing(rival.pos, link[1]) - rival.facing + 180) % 360 - 180), charts.beyond(link, rival.room))
        for link in doors
    )


def likely_trail(me: Any, links: Links, sighted: Any) -> tuple[str, ...]:
    """It came in by the door that it has its back to."""
    return (*(room for turn, room in turns(links, sighted)[-1:] if turn > _AHEAD), sighted.room)


def left_behind(me: Any, links: Links, stands: tuple[Stand, ...], sighted: Any) -> tuple[str, ...]:
    """If it is making for a door, then for reasons of its own it is not after the items that lie another way."""
    ahead = [room for turn, room in turns(links, sighted)[:1] if turn < _AHEAD]
    firsts = ((id, door) for id, _, _, room in stands for door in charts.doors_to(links, sighted.room, room)[:1])
    return tuple(id for id, door in firsts if ahead and ahead[0] not in door[2:])


def likely_ready(me: Any, stands: tuple[Stand, ...], ready: tuple[str, ...], sighted: Any) -> tuple[str, ...]:
    """It counts on every item being there, except a prize that it can see is not."""
    return tuple(id for id, _, kind, room in stands if id in ready or kind not in PRIZES or room != sighted.room)


# It is taken to know the map and the stands as the bot does itself, and to have seen nobody.
MODEL: dict[str, Any] = {
    **{name: name for name in ("links", "stands")},
    **dict.fromkeys(("sighted", "foe", "hit_from", "life")),
    "ready": likely_ready,
    "ceded": left_behind,
    "trail": likely_trail,
    "at": lambda me, links, sighted: charts.middles(links).get(sighted.room),
}
