"""The bot of a deathmatch. With `anticipates`, it runs its own operators on a model of its rival."""

import math
from typing import Any

from pineal.brains import Operators, do, remember
from pineal.games.arena import charts
from pineal.games.arena.charts import Links, Stand
from pineal.games.arena.contract import contract, face
from pineal.games.arena.operators import collector, get_item, travel
from pineal.games.arena.things import PRIZES, WEAPONS, Point

CHUNKS = 400


def strength(weapon: str, health: float, armour: float) -> float:
    return WEAPONS[weapon].damage * (health + min(armour, 1.5 * health))


def odds(me: Any, step: dict[str, Any] | None) -> float:
    """Of a fight with the rival as it will be by that step, as far as can be seen."""
    if step is None:
        return 0.0
    rival, own = me.beliefs.get(me.params["rival"]), me.body
    weapon, hurt, armoured = (step.get(name, getattr(rival, name)) for name in ("weapon", "hurt", "armoured"))
    return strength(own.weapon, own.health, own.armour) / strength(weapon, 30 if hurt else 85, 60 * armoured)


def a_weaker_rival_is_here(me: Any, sighted: Any, room: str) -> bool:
    return bool(sighted and sighted.room == room and odds(me, {}) >= 1.3)


def the_rival_will_be_weaker(me: Any, forecast: dict[str, Any]) -> bool:
    return odds(me, forecast["hunt"]) >= 1.4


def it_will_be_there_in_time(me: Any, item: Any, forecast: dict[str, Any]) -> bool:
    """Else it would be standing at an empty stand when the rival came."""
    return bool(item.up or (item.due or math.inf) + 1 < forecast["deny"]["time"])


def room_of(me: Any, step: dict[str, Any]) -> str:
    return str(step.get("room") or me.beliefs.get(step["item"]).room)


def spot_of(me: Any, step: dict[str, Any]) -> Point | None:
    """Where to wait for a step: beside the door that it comes in by, or at the item."""
    if "beyond" not in step:
        return tuple(step["at"])
    nook: Point | None = me.beliefs.get(step["door"]).nooks.get(step["room"])
    return nook


def head_start(me: Any, step: dict[str, Any], links: Links, room: str) -> float | None:
    """The seconds that it needs to be ready there, by a way that does not meet the rival's."""
    goal, spot = room_of(me, step), spot_of(me, step)
    doors = [link[0] for link in charts.ways(links, room).get(goal, (0, ()))[1]]
    if spot is None or (seconds := charts.walk(links, room, me.body.pos, goal, spot)) is None:
        return None
    return None if step.get("door") in doors else seconds + 0.5 * ("beyond" in step)


def is_prize(me: Any, step: dict[str, Any]) -> bool:
    return "beyond" not in step and me.beliefs.get(step["item"]).kind in PRIZES


def likely_ready(me: Any, stands: tuple[Stand, ...], ready: tuple[str, ...]) -> tuple[str, ...]:
    """As the rival would reckon. It is taken to keep track of the prizes, and to count on all else being there."""
    return tuple(id for id, _, kind, _ in stands if id in ready or kind not in PRIZES)


async def lie_in_wait(me: Any, door: Any, room: str) -> None:
    await me.do("goto", door.nooks[room])
    await me.do(face, door.ends[room])
    await me.sleep(60)


lurk = Operators("ambush")
lurk.operator("go to {goal}", travel, when="room != goal")
lurk.operator("wait beside {gate}", do(lie_in_wait, "gate", "goal"), when="room == goal")

bot = collector("deathmatch", anticipates=False)
bot.operator(
    "chase {sighted}",
    do("goto", "sighted"),
    when=a_weaker_rival_is_here,
    priority=4,
)
bot.anticipate(
    "sighted",
    when="anticipates",
    far=WEAPONS["rifle"].range,
    # It takes the rival to know the map and the stands as it does itself, and to have seen nobody.
    assume={
        **{name: name for name in ("links", "stands")},
        "ready": likely_ready,
        **dict.fromkeys(("trail", "sighted", "foe", "hit_from")),
        "ceded": (),
        "at": lambda me, links, sighted: charts.middles(links).get(sighted.room),
    },
    steps=10,
    patience=4,
    chunks=CHUNKS,
    travel=head_start,
    ambush=lambda me, step: "beyond" in step and odds(me, step) >= 0.35,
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
