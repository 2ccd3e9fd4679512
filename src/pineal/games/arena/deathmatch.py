"""The bot of a deathmatch. With `anticipates`, it runs its own operators on a model of its rival."""

import math
from typing import Any

from pineal.brains import do, remember
from pineal.games.arena import charts, rival
from pineal.games.arena.charts import Links
from pineal.games.arena.contract import contract
from pineal.games.arena.operators import collector, get_item, lurk, travel
from pineal.games.arena.things import PRIZES, WEAPONS, Point

CHUNKS = 400
_HORIZON = 8.0  # Seconds. Further ahead, a forecast is too often wrong to be worth waiting on.


def strength(weapon: str, health: float, armour: float) -> float:
    return WEAPONS[weapon].damage * (health + min(armour, 1.5 * health))


def odds(me: Any, step: dict[str, Any] | None) -> float:
    """Of a fight with the rival as it will be by that step, as far as can be seen."""
    if step is None:
        return 0.0
    other, own = me.beliefs.get(me.params["rival"]), me.body
    weapon, hurt, armoured = (step.get(name, getattr(other, name)) for name in ("weapon", "hurt", "armoured"))
    return strength(own.weapon, own.health, own.armour) / strength(weapon, 30 if hurt else 85, 60 * armoured)


def a_weaker_rival_is_here(me: Any, sighted: Any, room: str) -> bool:
    return bool(sighted and sighted.room == room and odds(me, {}) >= 1.3)


def the_rival_will_be_weaker(me: Any, forecast: dict[str, Any]) -> bool:
    return odds(me, forecast["hunt"]) >= 1.4


def it_will_be_there_in_time(me: Any, item: Any, forecast: dict[str, Any]) -> bool:
    """Else it would be standing at an empty stand when the rival came. Even so they will meet."""
    step = forecast["deny"]
    return bool(item.up or (item.due or math.inf) + 1 < step["time"]) and odds(me, step) >= 1


def is_worth_waiting_for(me: Any, step: dict[str, Any]) -> bool:
    """Surprise makes up for long odds, but not for a blaster against armour."""
    return "beyond" in step and step["time"] < me.time + _HORIZON and odds(me, step) >= 0.6


def room_of(me: Any, step: dict[str, Any]) -> str:
    """A step has no `room` until the rival has left the one that it was seen in."""
    return str(step.get("room") or me.beliefs.get(me.params["rival"]).room)


def spot_of(me: Any, step: dict[str, Any]) -> Point | None:
    """Where to wait for a step: beside the door that it comes in by, or at the item."""
    if "beyond" not in step:
        return step.get("at")
    nook: Point | None = me.beliefs.get(step["door"]).nooks.get(step["room"])
    return nook


def head_start(me: Any, step: dict[str, Any], links: Links, room: str) -> float | None:
    """The seconds that it needs to be ready there, by a way that does not meet the rival's."""
    goal, spot = room_of(me, step), spot_of(me, step)
    doors = [link[0] for link in charts.doors_to(links, room, goal)]
    if spot is None or (seconds := charts.walk(links, room, me.body.pos, goal, spot)) is None:
        return None
    return None if step.get("door") in doors else seconds + 1.0 * ("beyond" in step)


def is_prize(me: Any, step: dict[str, Any]) -> bool:
    return "item" in step and "beyond" not in step and me.beliefs.get(step["item"]).kind in PRIZES


bot = collector("deathmatch", anticipates=False)
bot.operator("chase {sighted}", do("goto", "sighted"), when=a_weaker_rival_is_here, priority=4)
bot.anticipate(
    "sighted",
    when="anticipates",
    far=WEAPONS["rifle"].range,
    assume=rival.MODEL,
    fresh=2.5,  # Long enough for it to come back to life, and know where its killer was.
    steps=10,
    patience=4.5,  # A rival is often late, since it waits at a stand for what is nearly due.
    chunks=CHUNKS,
    travel=head_start,
    ambush=is_worth_waiting_for,
    deny=is_prize,
)
bot.operator(
    "ambush it in {goal}",
    lurk,
    among={"gate": "[forecast['ambush']['door']]", "goal": "[forecast['ambush']['room']]"},
    priority=7,
)
bot.operator(
    "deny it {item}",
    get_item,
    among={"item": "[forecast['deny']['item']]"},
    when=it_will_be_there_in_time,
    priority=6,
)
bot.operator(
    "hunt it in {goal}",
    travel,
    among={"goal": lambda me, forecast: [room_of(me, forecast["hunt"])] if forecast["hunt"] else []},
    when=the_rival_will_be_weaker,
    priority=5,
)
bot.operator(
    "give up the forecast",
    remember(forecast=None),
    when="foe is not None and forecast['hunt'] is not None",
    priority=30,
)

mind = bot.mind(contract, explore=True, think_rate=3)
charts.keep_a_chart(mind)
