"""One mind runs a whole side of a strategy game: a build order, an answer to raids, and each soldier's orders.

The general has no body, and its soldiers have no minds. It sees what its keep and its soldiers see, and pushes its
decisions out to them. With `host="process"` it does so from a worker of its own.
"""

from dataclasses import dataclass, field
from typing import Any

import pineal
from pineal.brains import Layers, Rules, do, each, find

Point = tuple[float, float]
MUSTER = (3.0, 0.0)


@dataclass
class General:
    id: str
    farms: int = 0
    barracks: int = 0
    soldiers: int = 0
    built: list[str] = field(default_factory=list)


@dataclass
class Unit:
    id: str
    pos: Point
    owner: str = "red"
    standing: bool = True


class Keep(Unit):
    pass


class Soldier(Unit):
    pass


class Raider(Unit):
    pass


contract = pineal.Contract()
contract.expose(Unit, "owner", "standing")
contract.expose(General, "farms", "barracks", "soldiers", placeless=True, commands="it.owner == me")
contract.expose(Keep, sight=20)
contract.expose(Soldier, sight=6, speed=3)
contract.expose(Raider, sight=6, speed=2)


@contract.action(needs="what != 'soldiers' or me.barracks > 0", takes="6 if what == 'farms' else 4 / (1 + me.farms)")
def build(me: General, what: str) -> None:
    setattr(me, what, getattr(me, what) + 1)
    me.built.append(what)


@contract.action(needs="me.standing and foe.standing", reach=1.5, takes=0.5)
def strike(me: Soldier, foe: Raider) -> None:
    foe.standing = False


@contract.action(needs="me.standing", reach=1.5, takes=5)
def burn(me: Raider, keep: Keep) -> None:
    keep.standing = False


threat = "wary and me.soldiers == 0 and any(raider.standing for raider in Raider)"
economy = Rules("build order")
economy.rule(f"{threat} and me.barracks == 0", do(build, "'barracks'"), name="rush a barracks")
economy.rule(threat, do(build, "'soldiers'"), name="rush a soldier")
economy.rule("me.farms < 3", do(build, "'farms'"), name="farms first")
economy.rule("me.barracks == 0", do(build, "'barracks'"), name="then a barracks")
economy.rule("me.soldiers < 2", do(build, "'soldiers'"), name="then soldiers")


def troops(me: pineal.Agent) -> list[Soldier]:
    return me.beliefs.all(Soldier, owner=me.id)


soldier = Rules("soldier")
soldier.rule(find("foe", Raider, "foe.standing"), do(strike, "foe"), name="meet a raid")
soldier.rule("distance(me, muster) > 1.5", do("goto", "muster"), name="muster")

general = Layers("general", blackboard={"wary": True, "muster": MUSTER})
general.layer("build", economy, uses="workshops")
general.layer("command", each(soldier, among=troops), uses="army")


def campaign(*, raid: bool = True, wary: bool = True, **options: Any) -> tuple[General, list[Unit], str]:
    """The general and all units after 30 s, and what it was thinking as the raider came into sight."""
    with pineal.World(contract, strict=True, **options) as world:
        red = world.add(General("red"), general.mind(contract, own_worker=True), params={"wary": wary})
        units = [keep := world.add(Keep("keep", (0.0, 0.0)))]
        if raid:
            units.append(world.add(Raider("raider", (22.0, 0.0), "blue"), knows=[keep]))
            world.request("raider", burn, keep)
        while world.time < 30:
            world.step(0.1)
            if (count := sum(isinstance(unit, Soldier) for unit in units)) < red.soldiers:
                units.append(world.add(Soldier(f"soldier {count + 1}", (0.0, 1.0))))
        return red, units, str(world.why(red, at=2))


def main() -> None:
    for title, settings in (("In peace", {"raid": False}), ("Unwary", {"wary": False}), ("Wary", {})):
        red, (keep, *_), why = campaign(**settings)
        print(f"{title}: it builds {', '.join(red.built)}. The keep {'stands' if keep.standing else 'burns'}.")
    print(why)


if __name__ == "__main__":
    main()
