"""A squad plans its own attack from the contract's `needs` and `gives`, and calls out each plan.

Nobody is told how. Move the crates, or take the grenade away, and they do it differently.
"""

from dataclasses import dataclass

import pineal
from pineal.brains import Planner, find


@dataclass
class Soldier:
    id: str
    pos: tuple[float, float]
    rounds: int = 0
    grenades: int = 0


@dataclass
class Crate:
    id: str
    pos: tuple[float, float]
    rounds: int = 0
    grenades: int = 0


@dataclass
class Turret:
    id: str
    pos: tuple[float, float]
    armour: int = 4
    shielded: bool = True


contract = pineal.Contract()
contract.expose(Soldier, "rounds", "grenades", sight=30, voice=30, speed=3)
contract.expose(Crate, "rounds", "grenades")
contract.expose(Turret, "armour", "shielded")


# With handler=False, `gives` is all that there is to an action.
@contract.action(
    needs="crate.rounds + crate.grenades > 0",
    gives="""me.rounds == old(me.rounds + crate.rounds) and crate.rounds == 0
        and me.grenades == old(me.grenades + crate.grenades) and crate.grenades == 0""",
    reach=1,
    takes=1,
    handler=False,
)
def loot(me: Soldier, crate: Crate) -> None: ...


@contract.action(
    needs="me.grenades > 0 and turret.shielded",
    gives="not turret.shielded and me.grenades == old(me.grenades) - 1",
    reach=6,
    takes=1,
    handler=False,
)
def bomb(me: Soldier, turret: Turret) -> None: ...


@contract.action(needs="turret.shielded", gives="not turret.shielded", reach=1, takes=12, handler=False)
def unplug(me: Soldier, turret: Turret) -> None: ...


@contract.action(
    needs="me.rounds > 0 and not turret.shielded and turret.armour > 0",
    gives="turret.armour == old(turret.armour) - 1 and me.rounds == old(me.rounds) - 1",
    reach=10,
    takes=1,
    handler=False,
)
def shoot(me: Soldier, turret: Turret) -> None: ...


async def call_out(me: pineal.Agent, plan: list[str]) -> None:
    await me.tell(None, "I'll " + ", then ".join(dict.fromkeys(plan)) + "!")


tactics = Planner("assault", on_plan=call_out)
tactics.goal("turret.armour == 0", name="wreck the turret", when=find("turret", Turret, "turret.armour > 0"))
soldiers = tactics.mind(contract)


def assault(crates: list[Crate]) -> tuple[Turret, list[str]]:
    """What became of the turret, and what was said, with one `why` on the way."""
    lines: list[str] = []
    with pineal.World(contract) as world:
        turret, radio = world.add(Turret("turret", (20, 5))), world.add(Soldier("radio", (5, 5)))
        for crate in crates:
            world.add(crate)
        for soldier in (Soldier("point", (2, 3), rounds=4), Soldier("flank", (2, 7))):
            world.add(soldier, soldiers)
        while turret.armour and world.time < 60:
            world.step(0.1)
            lines += [f"{world.time:4.1f} s  {m.sender}: {m.content}" for m in world.view(radio).messages()]
        lines.append(str(world.why("flank", at=2)))
    return turret, lines


if __name__ == "__main__":
    wreck, story = assault([Crate("locker", (6, 9), grenades=1), Crate("depot", (12, 12), rounds=6)])
    print(*story, f"The turret is {'still standing' if wreck.armour else 'wrecked'}.", sep="\n")
