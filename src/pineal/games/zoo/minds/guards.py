"""The seven states of a stealth game's guard. One who has a pass is let by."""

import pineal
from pineal.brains import Machine, do, find, sequence, wait
from pineal.games.zoo.contract import arrest, become, contract
from pineal.games.zoo.things import Animal, Noise, Player

_MEDDLES = "visible(foe) and not foe.down and 'pass' not in foe.has and (foe.cage is not None or foe.forcing)"
_CALM = ["idle", "aware", "intrigued"]


async def shout(me: pineal.Agent, foe: Player) -> None:
    await me.tell(None, ["alarm", foe])


guard = Machine("guard", blackboard={"post": None, "beat": None})
guard.state("awake")
_STATES = {
    "idle": sequence(do("goto", "post"), wait(12)),
    "aware": sequence(do("goto", "beat"), wait(4)),
    "intrigued": sequence(do("goto", "noise.pos"), do("wander", 3, distance=4)),
    "alert": sequence(shout, do("pursue", "foe", seconds=12)),
    "aggressive": do(arrest, "foe"),
    "fleeing": do("flee", "beast", 9),
}
for _state, _doing in _STATES.items():
    guard.state(_state, inside="awake", enter=do(become, repr(_state)), do=_doing)
guard.state("down", enter=do(become, "'down'"))

guard.go("awake", "down", when="me.down")
guard.go("down", "aware", when="not me.down")
guard.go(_CALM, "fleeing", when=find("beast", Animal, "beast.dangerous and visible(beast) and distance(me, beast) < 4"))
guard.go(_CALM, "alert", when=find("foe", Player, _MEDDLES))
guard.go(_CALM, "alert", on="alarm", when=find("foe", Player, "not foe.down and 'pass' not in foe.has"))
guard.go(["idle", "aware"], "intrigued", when=find("noise", Noise))
guard.go("alert", "aware", when="foe.down or 'pass' in foe.has")
guard.go("alert", "aggressive", when="visible(foe) and distance(me, foe) < 1.5")
guard.go("idle", "aware", on="done")
guard.go("aware", "idle", on="done")
for _ending in ("done", "failed"):
    guard.go(["intrigued", "alert", "aggressive", "fleeing"], "aware", on=_ending)

GUARD = guard.mind(contract, think_rate=2, history=0)
