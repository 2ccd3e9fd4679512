"""The bot of a duel. Of three tactics, it keeps to the one that its `style` names, or else learns which works."""

from typing import Any

from pineal.brains import Operators, do, remember
from pineal.brains.learning import Learner
from pineal.games.arena import charts
from pineal.games.arena.charts import Links, Stand
from pineal.games.arena.contract import contract
from pineal.games.arena.operators import fetch, fighter, lurk, travel
from pineal.games.arena.things import PRIZES

TACTICS = ("rush", "camp", "flank")
_CAMPING = 15.0  # Seconds into the match.


def nearest(links: Links, stands: tuple[Stand, ...], room: str, kinds: tuple[str, ...]) -> Stand:
    ways = charts.ways(links, room)
    known = [stand for stand in stands if stand[2] in kinds and stand[3] in ways]
    return min(known, key=lambda stand: ways[stand[3]][0])


def posts(me: Any, links: Links, stands: tuple[Stand, ...]) -> dict[str, str]:
    """A side's outpost is the room of the prize that is nearest its base."""
    bases = {name: me.params[name] for name in ("base", "their base")}
    outposts = {name.replace("base", "outpost"): nearest(links, stands, bases[name], PRIZES)[3] for name in bases}
    return bases | outposts


def own_shotgun(me: Any, links: Links, stands: tuple[Stand, ...], trail: tuple[str, ...]) -> list[str]:
    return [nearest(links, stands, me.params["base"], ("shotgun",))[0]] if len(trail) < 2 else []


def front_door(me: Any, links: Links, posts: dict[str, str]) -> list[str]:
    """Of its outpost."""
    doors = charts.doors_to(links, posts["outpost"], posts["their base"])
    return [link[0] for link in doors[:1] if posts["outpost"] in me.beliefs.get(link[0]).nooks]


def any_room(me: Any, links: Links, room: str) -> str:
    return str(me.rng.choice([other for other in charts.ways(links, room) if other != room]))


def tactic(name: str, *route: str) -> Operators:
    def next_stop(me: Any, posts: dict[str, str], trail: tuple[str, ...]) -> list[str]:
        return [posts[stop] for stop in route if posts[stop] not in trail][:1]

    bot = fighter(name, lot=None)
    bot.elaborate(posts=posts)
    bot.operator("search {goal}", travel, among={"goal": next_stop}, priority=1)
    bot.operator(
        "chase {sighted}", do("goto", "sighted"), when="sighted.room == room and visible(sighted)", priority=1.5
    )
    # Two who roamed by one rule could circle each other for ever.
    bot.operator("draw lots", remember(lot=any_room), when="lot in (None, room)", priority=0.6)
    bot.operator("prowl to {goal}", travel, among={"goal": "[lot]"}, priority=0.5)
    return bot


# Rush comes in by the front door, where camp is waiting. Flank comes round behind that, but has no time for a shotgun.
rush = tactic("rush", "their outpost", "their base")
camp = tactic("camp", "their outpost", "their base")
flank = tactic("flank", "outpost", "their base", "their outpost")
for bot in (rush, camp):
    bot.operator("take {item}", fetch, among={"item": own_shotgun}, when="weapon == 'blaster'", priority=3)
camp.operator(
    "lie in wait",
    lurk,
    among={"gate": front_door, "goal": "[posts['outpost']]"},
    when=lambda me: me.time < me.body.began + _CAMPING,
    priority=2,
)

duellist = Learner(
    "duellist",
    against=lambda me: me.params["rival"],
    outcome="me.result",
    target="difficulty",
    blackboard={"difficulty": None},
)
for bot in (rush, camp, flank):
    duellist.tactic(bot.name, bot, when=f"me.style in ('learns', '{bot.name}')")

mind = duellist.mind(contract, think_rate=3)
