"""What a bot can perceive, do and say."""

import math
from collections.abc import Generator

import pineal
from pineal.games.arena.things import ARMOUR, HEALTH, HURT, MEDKIT, REACH, TURNING, Bot, Door, Flag, Item, Point

Lasting = Generator[None, float, None]

contract = pineal.Contract()
contract.expose(
    Bot,
    "facing",
    "room",
    "weapon",
    "carrying",
    static="team",
    hidden="radio",
    private=["health", "armour", "shots", "hit_from", "life", "began", "style", "result"],
    sight="me.sight",
    cone="me.cone",
    speed="me.pace",
)
# Others can see that a bot limps, or wears armour, but not by how much.
contract.derive(Bot, "hurt", f"me.health < {HURT}")
contract.derive(Bot, "armoured", "me.armour > 0")
contract.derive(Bot, "firing", "me.aim is not None")
contract.derive(Bot, "out", "me.dazed > 0")
contract.expose(Door, "ends", "nooks", static=True)
contract.expose(Item, "up", "due", static=["kind", "room"])
contract.expose(Flag, "away", static=["team", "home"])
contract.channel("radio", by=Bot, needs="me.radio", delay=0.2)
contract.channel("voice", says=())


def bearing(here: Point, there: Point) -> float:
    return math.degrees(math.atan2(there[1] - here[1], there[0] - here[0]))


@contract.action(needs="foe.team != me.team and visible(foe) and not foe.out")
def shoot(me: Bot, foe: Bot) -> Lasting:
    """The game fires all weapons at once, so that nobody gains by acting first in a step."""
    me.aim, me.hit_from = foe.id, None
    try:
        while me.aim == foe.id:
            yield
    finally:
        me.aim = None


@contract.action(takes=TURNING)
def face(me: Bot, place: Point) -> None:
    me.facing, me.hit_from = bearing(me.pos, place), None


@contract.action
def look_round(me: Bot) -> Lasting:
    turned = 0.0
    while turned < 360 - me.cone:
        turn = me.cone / TURNING * (yield)
        me.facing, turned = (me.facing + turn) % 360, turned + turn


@contract.action(needs="item.up", reach=REACH)
def take(me: Bot, item: Item) -> None:
    item.up = False
    if item.kind == "armour":
        me.armour = ARMOUR
    elif item.kind == "medkit":
        me.health = min(me.health + MEDKIT, HEALTH)
    else:
        me.pick_up(item.kind)
