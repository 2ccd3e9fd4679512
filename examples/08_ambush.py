"""A patrol walks into a sniper's sights. Veterans pass the fence and the bushes for stone, and shoot from behind it.

Recruits think that what hides them will do. Play it with:

pineal run examples/08_ambush.py --set veterans=false
"""

import math
from dataclasses import dataclass

import pineal
from pineal.space import Tactics

# Stone walls (#), an iron fence (=) and bushes (%).
LEVEL = pineal.Level.from_text("""
    ..............................
    .............#................
    .............#................
    ..............................
    ...........%..................
    ............=.................
    ............=.................
    ............=.................
    ...........%..................
    ..............................
    .............#................
    .............#................
    ..............................
""")
tactics = Tactics(LEVEL)  # It holds nothing but the level, so the rules and the minds can share it.


@dataclass
class Fighter:
    id: str
    pos: tuple[float, float]
    health: int = 4


class Soldier(Fighter):
    pass


class Sniper(Fighter):
    pass


contract = pineal.Contract()
contract.expose(Fighter, "health", sight=18)
contract.expose(Soldier, speed=3)
contract.expose(Sniper)


@contract.action(needs="me.health > 0 and foe.health > 0", takes=0.5)
def shoot(me: Fighter, foe: Fighter, aim: tuple[float, float]) -> None:
    if math.dist(aim, foe.pos) < 2 and not tactics.query(foe, within=0).shelter(me, least=1):
        foe.health -= 1


squad = pineal.Mind(contract)


@squad.goal("cross the field", when="me.health > 0", drop="me.health == 0")
async def advance(me: pineal.Agent) -> None:
    await me.do("goto", (29.5, me.body.pos[1]))


@squad.goal("survive {sniper}", when="visible(sniper)", done="sniper.health == 0", drop="me.health == 0", priority=1)
async def fight(me: pineal.Agent, sniper: Sniper) -> None:
    near = tactics.query(me.body, within=8).walk(weight=-0.1)
    if me.params["veteran"]:
        reason, safe = "Stone stops bullets, and I can step out to shoot", near.cover(sniper, least=1).peek(sniper)
    else:
        reason, safe = "He cannot see me there", near.exposure(sniper, most=0).cover(sniper, weight=0)
    if not safe:
        raise pineal.ActionFailed(f"there is nowhere to go: {safe}")
    [place] = safe.best()
    me.note(f"{reason}. {place}")
    while True:
        await me.do("goto", place.pos)
        await me.sleep(me.rng.uniform(1, 2))
        if place.step_out:
            await me.do("goto", place.step_out)
            await me.do(shoot, sniper, sniper.pos)


marksman = pineal.Mind(contract)


@marksman.goal("pick off {soldier}", when="me.health > 0 and soldier.health > 0", best="-age(soldier)", every=0)
async def snipe(me: pineal.Agent, soldier: Soldier) -> None:
    await me.sleep(1)  # To reload.
    await me.do(shoot, soldier, soldier.pos)  # At where he was last seen.


class Ambush(pineal.Game):
    settings = {"veterans": True}
    contract = contract
    level = LEVEL
    seconds = 60

    def setup(self, world: pineal.World) -> None:
        self.sniper = world.add(Sniper("sniper", (27.5, 6.5)), marksman)
        self.soldiers = [
            world.add(Soldier(name, (1.5, y)), squad, params={"veteran": self.settings["veterans"]})
            for name, y in (("ada", 5.5), ("ben", 7.5))
        ]

    def outcome(self, world: pineal.World) -> str | None:
        if any(soldier.health == 0 for soldier in self.soldiers):
            return "failure"
        return "success" if self.sniper.health == 0 else None

    def measures(self, world: pineal.World) -> dict[str, float]:
        return {f"{fighter.id}_health": fighter.health for fighter in (*self.soldiers, self.sniper)}

    def debrief(self, world: pineal.World) -> list[str]:
        return [str(world.why(soldier, at=max(world.time - 0.2, 0))) for soldier in self.soldiers]
