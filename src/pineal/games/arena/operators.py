"""The operators that bots share: fighting, finding the way, lying in wait, collecting power-ups and exploring.

They decide by names such as `room` and `ready`, which change seldom. So they can be run on a model of an opponent, and
what comes of that can be remembered as a rule.
"""

import math
from typing import Any

from pineal.brains import Operators, do, remember, sequence
from pineal.games.arena import charts
from pineal.games.arena.charts import Links, Stand
from pineal.games.arena.contract import face, look_round, shoot, take
from pineal.games.arena.things import PRIZES, SPEED, WEAPONS, Bot, Point, better_weapon

REFLEX = 20  # The priority of fighting, above all else.
_SOON = 7.0  # Seconds. An item that is due within these is worth setting out for.
_SILENCE = 3.0  # After which a mate's word no longer counts.
_NEWS = 3.0  # For which a sighting is worth acting on.


def next_door(me: Any, links: Links, room: str, goal: str) -> list[str]:
    return [link[0] for link in charts.doors_to(links, room, goal)[:1]]


def next_room(me: Any, door: Any, room: str) -> list[str]:
    return [other for other in door.ends if other != room]


travel = Operators("go to the room", until="room == goal")
travel.operator(
    "go through {door}",
    do("goto", "door.ends[beyond]"),
    among={"door": next_door, "beyond": next_room},
    gives="room == beyond and at == door.pos",
    takes=f"distance(at, door) / {SPEED}",
)


async def lie_in_wait(me: Any, door: Any, room: str) -> None:
    await me.do("goto", door.nooks[room])
    await me.do(face, door.ends[room])
    await me.sleep(60)


lurk = Operators("ambush")
lurk.operator("go to {goal}", travel, when="room != goal")
lurk.operator("wait beside {gate}", do(lie_in_wait, "gate", "goal"), when="room == goal")


def ready_after(me: Any, stands: tuple[Stand, ...], ready: tuple[str, ...], item: Any) -> tuple[str, ...]:
    """By the time that it has fetched one prize, the others will be due again."""
    back = PRIZES if item.kind in PRIZES else ()
    return tuple(id for id, _, kind, _ in stands if id != item.id and (id in ready or kind in back))


def weapon_after(me: Any, item: Any, weapon: str) -> str:
    return better_weapon(weapon, item.kind) if item.kind in WEAPONS else weapon


async def fetch(me: Any, item: Any) -> None:
    await me.do("goto", item.pos)
    await me.until("item.up", item=item, timeout=_SOON + 1)
    await me.do(take, item)


get_item = Operators("get the item")
get_item.operator("go to {goal}", travel, among={"goal": "[item.room]"}, when="room != goal")
get_item.operator(
    "take {item}",
    do(fetch, "item"),
    when="room == item.room",
    gives={
        "ready": ready_after,
        "ceded": (),
        "weapon": weapon_after,
        "hurt": "hurt and item.kind != 'medkit'",
        "armoured": "armoured or item.kind == 'armour'",
        "at": "item.pos",
    },
    takes=f"distance(at, item) / {SPEED} + 0.3",
)


def worth(kind: str, weapon: str, hurt: bool, armoured: bool) -> float:
    """In seconds of walking. What it has no need of is still worth keeping from a rival."""
    if kind == "medkit":
        return 12 if hurt else 0
    if kind == "armour":
        return 7 if armoured else 11
    if kind == "rifle":
        return {"blaster": 11, "shotgun": 9, "rifle": 7}[weapon]
    return 9 if weapon == "blaster" else 0


def best_item(
    me: Any, links: Links, stands: tuple[Stand, ...], ready: tuple[str, ...], ceded: tuple[str, ...], room: str,
    weapon: str, hurt: bool, armoured: bool,
) -> str | None:  # fmt: skip
    ways = charts.ways(links, room)
    scores = {
        id: gain - ways[where][0]
        for id, _, kind, where in stands
        if id in ready and id not in ceded and where in ways and (gain := worth(kind, weapon, hurt, armoured))
    }
    return max(scores, key=scores.__getitem__, default=None)


collect = Operators("collect power-ups")
collect.operator("get {item}", get_item, among={"item": "[wanted]"})


def ready_items(me: Any, stands: tuple[Stand, ...]) -> tuple[str, ...]:
    items = (me.beliefs.get(stand[0]) for stand in stands)
    return tuple(item.id for item in items if item.up or (item.due or math.inf) < me.time + _SOON)


def in_play(me: Any, seconds: float) -> list[Any]:
    """The other bots of which it has had news within that time, nearest first."""
    return [bot for bot in me.beliefs.all(Bot) if me.beliefs.age(bot) <= seconds and not bot.out]


def latest_foe(me: Any) -> Any:
    foes = [bot for bot in in_play(me, _NEWS) if bot.team != me.body.team]
    return min(foes, key=me.beliefs.age, default=None)


def target(me: Any, sighted: Any, weapon: str) -> Any:
    in_range = sighted and math.dist(me.body.pos, sighted.pos) <= WEAPONS[weapon].range
    return sighted if in_range and me.beliefs.visible(sighted) else None


def heard(me: Any) -> dict[str, dict[str, Any]]:
    """The latest word from each mate that has spoken of late."""
    return {id: word for id, word in me.params.get("mates", {}).items() if me.time - word["time"] < _SILENCE}


def called(me: Any) -> list[str]:
    """Of two that have called one item, the first by name has it."""
    words = heard(me).items()
    return [
        word["after"] for id, word in words if word["after"] and (word["after"] != me.params["after"] or id < me.id)
    ]


def ceded_items(
    me: Any, links: Links, stands: tuple[Stand, ...], ready: tuple[str, ...], sighted: Any
) -> tuple[str, ...]:
    """Those that a mate has called, and those that a rival who has a use for them would reach first."""

    def seconds(bot: Any, room: str, pos: Point) -> float:
        found = charts.walk(links, bot.room, bot.pos, room, pos)
        return math.inf if found is None else found

    lost = [
        id
        for id, pos, kind, room in (stands if sighted else ())
        if id in ready and worth(kind, sighted.weapon, sighted.hurt, sighted.armoured) > 5
        if seconds(sighted, room, pos) + 1 < seconds(me.body, room, pos)
    ]
    return (*lost, *called(me))


def stalest_room(me: Any, links: Links, room: str, trail: tuple[str, ...] | None) -> list[str]:
    """The nearest that it has not been in during this life, or else the one that it left longest ago."""
    if trail is None:
        return []
    ways = charts.ways(links, room)
    rooms = sorted((trail.index(r) if r in trail else -1, ways[r][0], r) for r in ways if r != room)
    return [name for _, _, name in rooms[:1]]


def trail_to(me: Any, trail: tuple[str, ...], room: str) -> tuple[str, ...]:
    return (*(each for each in trail if each != room), room)


def fighter(name: str, **more: Any) -> Operators:
    """It fights, keeps track of where it has been, and otherwise roams. A `trail` of None stands for someone else's."""
    bot = Operators(name, blackboard={"trail": (), "scanned": (), "life": 0, **more})
    bot.elaborate(links=lambda me: me.params["links"], stands=lambda me: me.params["stands"])
    bot.elaborate(room="me.room", at="me.pos", weapon="me.weapon", hurt="me.hurt", armoured="me.armoured")
    bot.elaborate(hit_from="me.hit_from", sighted=latest_foe, foe=target, ready=ready_items)
    bot.operator(
        "start a new life",
        remember(trail=lambda me, room: (room,), life="me.life"),
        when="trail is not None and life != me.life",
        priority=REFLEX + 2,
    )
    bot.operator(
        "note the room",
        remember(trail=trail_to),
        when="trail is not None and (not trail or trail[-1] != room)",
        priority=REFLEX + 1,
    )
    bot.operator("attack {foe}", do(shoot, "foe"), when="foe is not None", priority=REFLEX)
    bot.operator("turn round", do(face, "hit_from"), when="hit_from is not None", priority=REFLEX - 1)
    bot.operator("roam to {goal}", travel, among={"goal": stalest_room})
    return bot


def collector(name: str, **more: Any) -> Operators:
    """A fighter that also learns the map, and collects power-ups."""
    bot = fighter(name, **more)
    bot.elaborate(ceded=ceded_items, wanted=best_item)
    bot.operator(
        "look round {room}",
        sequence(do(look_round), remember(scanned=lambda me, scanned, room: (*scanned, room))),
        when="trail is not None and room not in scanned",
        priority=4.5,
    )
    bot.operator("collect power-ups", collect, when="wanted is not None", priority=3)
    return bot
