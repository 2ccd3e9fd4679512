"""The tanks of capture the flag. Over the radio they share out roles, call the power-ups, and say what they see."""

import contextlib
import functools
import math
from typing import Any

import pineal
from pineal.brains import do, wait
from pineal.games.arena import charts
from pineal.games.arena.contract import contract, face
from pineal.games.arena.operators import REFLEX, collector, fetch, heard, in_play
from pineal.games.arena.things import Door, Point
from pineal.space import Tactics

_REPORTS = 0.5  # Seconds between them.
_STALE = 6.0  # After which a sighting says nothing of where a foe is.
_NEAR = 12.0  # Cells.
_TOGETHER = 4.0


@functools.lru_cache(maxsize=4)
def terrain(rows: str) -> Tactics:
    return Tactics(pineal.Level.from_text(rows))


def cover_from(me: Any, threat: Point) -> Point | None:
    """The nearest place where the threat cannot see it."""
    places = terrain(me.params["rows"]).query(me.body.pos, within=3).exposure(threat, most=0).walk(weight=-1).best()
    return places[0].pos if places else None


async def take_cover(me: Any, sighted: Any) -> None:
    """Whoever follows comes round the corner into the fire of one that is braced."""
    threat = sighted.pos
    if (place := cover_from(me, threat)) is None:
        raise pineal.ActionFailed("there is no cover near")
    await me.do("goto", place)
    await me.do(face, threat)
    await me.sleep(3)


async def raid(me: Any, prize: Point) -> None:
    """It sets out afresh each second, since the flag may be on the move."""
    with contextlib.suppress(TimeoutError):
        await me.do("goto", prize, timeout=1)


async def stand_guard(me: Any, flag: Any) -> None:
    """Behind something if it can be, and in sight of the flag."""
    near = (
        terrain(me.params["rows"]).query(flag.home, within=4).exposure(flag.home, least=1).distance(flag.home, least=2)
    )
    doors = [door.pos for door in sorted(me.beliefs.all(Door), key=lambda door: math.dist(door.pos, flag.home))[:2]]
    places = (near.cover(doors, weight=3) if doors else near).walk(weight=-0.1).best()
    await me.do("goto", places[0].pos if places else flag.home)
    watched = None
    while True:  # It watches the door that a foe was last reported nearest to, and keeps still so as to be braced.
        foes = [bot for bot in in_play(me, _STALE) if bot.team != me.body.team]
        ways = [(math.dist(door, foe.pos), door) for door in doors for foe in foes]
        place = min(ways)[1] if ways else (doors or [flag.home])[int(me.time / 3) % max(len(doors), 1)]
        if place != watched:
            await me.do(face, watched := place)
        await me.sleep(0.3)


def outgunned(me: Any, sighted: Any) -> bool:
    near = [bot for bot in in_play(me, 2) if math.dist(bot.pos, me.body.pos) < _NEAR]
    foes, mates = (sum((bot.team == me.body.team) == own for bot in near) for own in (False, True))
    return bool(sighted and foes) and foes > mates + (not me.body.hurt)


def is_away(me: Any, flag: Any) -> bool:
    """By news that is still worth acting on."""
    return bool(flag.away and not me.beliefs.missing(flag) and me.beliefs.age(flag) < _STALE)


def straggler(me: Any, theirs: Any) -> bool:
    """Whether another raider is a little way behind, so that the two could go in together."""
    own = math.dist(me.body.pos, theirs.home)
    others = [math.dist(word["pos"], theirs.home) for word in heard(me).values() if word["role"] == "raider"]
    return own > _NEAR and any(other - own > _TOGETHER for other in others)


def bid(me: Any) -> float:
    """To be the guard. The lowest has it."""
    return math.dist(me.body.pos, me.beliefs.get(f"{me.body.team} flag").home)


async def speak(me: Any) -> None:
    own, beliefs = me.params, me.beliefs
    seen = [each for each in beliefs.all() if beliefs.visible(each) and each.id not in own["team"]]
    own["bid"] = bid(me)
    word = {name: own[name] for name in ("role", "bid", "after")} | {"pos": me.body.pos, "sees": seen}
    with contextlib.suppress(pineal.ActionFailed):  # The radio is dead.
        await me.tell(own["team"], word, channel="radio")


async def call_and_get(me: Any, item: Any) -> None:
    me.params["after"] = item.id
    try:
        await speak(me)
        await fetch(me, item)
    finally:
        me.params["after"] = None


def is_handy(me: Any, wanted: str | None, room: str) -> bool:
    item = wanted and me.beliefs.get(wanted)
    return bool(item and item.room == room and (item.up or (item.due or math.inf) < me.time + 2))


tank = collector("tank")
tank.elaborate(
    role=lambda me: me.params["role"],
    ours=lambda me: me.beliefs.get(f"{me.body.team} flag"),
    theirs=lambda me: me.beliefs.get(me.params["their flag"]),
    stolen=lambda me, ours: is_away(me, ours),
    prize=lambda me, theirs: theirs.pos if is_away(me, theirs) else theirs.home,
    outgunned=outgunned,
    handy=is_handy,
    waits=straggler,
)
tank.operator("carry the flag home", do("goto", "ours.home"), when="me.carrying", priority=REFLEX + 0.5)
tank.operator("take cover", take_cover, when="outgunned and foe is None", priority=10)
tank.operator("recover the flag", do(raid, "ours.pos"), when="stolen and distance(me, ours) < 12", priority=9)
tank.operator(
    "head the thief off",
    do(stand_guard, "theirs"),
    when="ours.away and age(ours) < 12 and theirs.away and distance(me, theirs.home) < distance(ours, theirs.home)",
    priority=8,
)
tank.operator("call and get {item}", call_and_get, among={"item": "[wanted]"}, when="handy", priority=7)
tank.operator("guard the flag", do(stand_guard, "ours"), when="role == 'guard'", priority=5)
tank.operator("wait for a mate", wait(1), when="role == 'raider' and waits", priority=5.5)
tank.operator("fetch the flag", do(raid, "prize"), when="role == 'raider'", priority=5)

mind = tank.mind(contract, explore=True, think_rate=3)
charts.keep_a_chart(mind)


@mind.goal("keep the team informed", when=True, background=True)
async def report(me: pineal.Agent) -> None:
    own = me.params
    while True:
        if mates := heard(me):
            # Whoever is guard stays so. Of several, or of all if there is none, the lowest bid has it.
            words: dict[Any, Any] = {**mates, me.id: {"role": own["role"], "bid": own["bid"]}}
            guard = min(words, key=lambda id: (words[id]["role"] != "guard", words[id]["bid"], id))
            own["role"] = "guard" if guard == me.id else "raider"
        elif own["life"] != me.body.life:  # With no word from the others, it does its share of guarding by lot.
            own["role"] = "guard" if me.rng.random() < 1 / (len(own["team"]) + 1) else "raider"
        own["life"] = me.body.life
        await speak(me)
        await me.sleep(_REPORTS)


@mind.goal("listen to the team", when=True, background=True)
async def listen(me: pineal.Agent) -> None:
    while True:
        message = await me.receive()
        if isinstance(word := message.content, dict) and word.keys() >= {"role", "bid", "pos", "after"}:
            me.params["mates"][message.sender] = {**word, "sees": (), "time": me.time}


@mind.goal("keep the player informed", when=True, every=None, background=True)
async def brief(me: pineal.Agent) -> None:
    """In words, and only when there is news."""
    said: list[Any] = []
    while me.params["player"]:
        foes = [bot for bot in in_play(me, 0) if bot.team != me.body.team and me.beliefs.visible(bot)]
        role = "I am guarding our flag." if me.params["role"] == "guard" else "I am going for their flag."
        news = ["I see", *foes] if foes else ["I have their flag!" if me.body.carrying else role]
        if news != said or foes:
            with contextlib.suppress(pineal.ActionFailed):
                await me.tell(me.params["player"], news if foes else news[0], channel="radio")
        said = news
        await me.sleep(2)
