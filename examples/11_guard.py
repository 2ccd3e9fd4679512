"""The seven states of a stealth game's guard: idle, aware, intrigued, alert, aggressive, fleeing and dead.

A thief forces a door, and leaves it open. What follows comes from what each guard perceives, and from its courage.
"""

from dataclasses import dataclass

import pineal
from pineal.brains import Machine, Rules, do, find, repeat, sequence

LEVEL = pineal.Level.from_text("""
    ##############################
    #..................#.........#
    #..................#.........#
    #............................#
    #..................#.........#
    #..................#.........#
    #####.########################
    #............................#
    ##############################
""")
Point = tuple[float, float]


@dataclass
class Person:
    id: str
    pos: Point
    health: int = 10


@dataclass
class Guard(Person):
    facing: float = 180.0
    state: str = "idle"


@dataclass
class Thief(Person):
    health: int = 21


@dataclass
class Medic(Person):
    pass


@dataclass
class Door:
    id: str
    pos: Point
    open: bool = False


@dataclass
class Safe:
    id: str
    pos: Point
    full: bool = True


@dataclass
class Noise:
    pos: Point


contract = pineal.Contract()
contract.expose(Person, "health", speed=2, voice=30)
contract.expose(Guard, "state", sight="3 if me.state == 'idle' else 9", cone="60 if me.state == 'idle' else 200")
contract.expose(Thief, sight=6)
contract.expose(Medic, sight=6)
contract.expose(Door, "open", blocks="not me.open")
contract.expose(Safe, "full")
contract.sense(Guard, "hearing", range=20, walls="around")
contract.event(Noise, sensed_by="hearing", lasts=1)


@contract.action(free=True)
def become(me: Guard, state: str) -> None:
    """The game holds the state that its senses and its animations go by."""
    me.state = state


@contract.action(needs="me.health > 0 and foe.health > 0", reach=1.5, takes=1)
def strike(me: Person, foe: Person) -> None:
    foe.health = max(0, foe.health - 3)


@contract.action(takes=3)
def bandage(me: Guard) -> None:
    me.health = 10


@contract.action(needs="patient.health == 0", reach=1, takes=2)
def revive(me: Medic, patient: Guard) -> None:
    patient.health = 5


@contract.action(reach=1.2, takes=1)
def force(me: Thief, door: Door) -> None:
    door.open = True


@contract.action(reach=1, takes=30)
def crack(me: Thief, safe: Safe) -> None:
    safe.full = False


async def raise_the_alarm(me: pineal.Agent, foe: Thief | None = None) -> None:
    if foe and me.beliefs.visible(foe):
        await me.tell(None, ["alarm", foe])  # It is the event "alarm" to all who hear, and tells them where the foe is.


async def cry_out(me: pineal.Agent) -> None:
    await me.tell(None, ["help", me.body])


guard = Machine("guard", blackboard={"post": None, "beat": None, "courage": 0.5, "patience": 20})
guard.state("alive")
for name, doing in {
    "idle": do("goto", "post"),
    "aware": sequence(do("goto", "beat"), do("goto", "post")),
    "intrigued": sequence(do("goto", "door"), do("wander", 6, distance=6)),
    "alert": sequence(raise_the_alarm, do("pursue", "foe")),
    "aggressive": repeat(do(strike, "foe")),
    "fleeing": sequence(do("flee", "foe", 8), bandage),
}.items():
    guard.state(name, inside="alive", enter=do(become, repr(name)), do=doing)
guard.state("dead", enter=do(become, "'dead'"), do=cry_out)

calm = ["idle", "aware", "intrigued"]
guard.go(calm, "alert", when=find("foe", Thief, "visible(foe) and foe.health > 0"))
guard.go(calm, "alert", on="alarm", when=find("foe", Thief))
guard.go("idle", "aware", when=find("noise", Noise))
guard.go("aware", "intrigued", when=find("door", Door, "door.open and visible(door)"))
guard.go("aware", "idle", after="patience")
guard.go("intrigued", "aware", on="done")
guard.go(["alert", "aggressive"], "idle", when="foe.health == 0")
guard.go(["alert", "aggressive"], "fleeing", when="me.health < 10 * (1 - courage)")
guard.go("alert", "aggressive", when="visible(foe) and distance(me, foe) < 1.5")
guard.go("aggressive", "alert", when="distance(me, foe) > 2.5")
guard.go("fleeing", "alert", on="done")
guard.go(["intrigued", "alert", "aggressive"], "aware", on="failed")
guard.go("alive", "dead", when="me.health == 0")
guard.go("dead", "alert", when="me.health > 0")

medic = Rules("medic")
medic.rule(find("patient", Guard, "patient.health == 0"), revive)

thief = Rules("thief", until="me.health == 0")
thief.rule(find("foe", Guard, "foe.health > 0 and distance(me, foe) < 1.5"), strike)
thief.rule(find("door", Door, "not door.open"), force)
thief.rule(find("safe", Safe, "safe.full"), crack)


class Heist:
    def __init__(self, world: pineal.World, courage: tuple[float, float] = (0.5, 1.0)) -> None:
        self.world, self.log = world, list[tuple[float, str, str]]()
        self.door, self.safe = world.add(Door("door", (19.5, 3.5))), world.add(Safe("safe", (27.5, 1.5)))
        self.thief = world.add(Thief("thief", (17.5, 3.5)), thief.mind(contract), knows=[self.door, self.safe])
        self.medic = world.add(Medic("doc", (1.5, 4.5)), medic.mind(contract))
        mind, posts = guard.mind(contract), {"ann": ((4.5, 2.5), (13.5, 3.5)), "bob": ((8.5, 7.5), (2.5, 7.5))}
        self.guards = [
            world.add(Guard(name, post), mind, params={"post": post, "beat": beat, "courage": nerve})
            for (name, (post, beat)), nerve in zip(posts.items(), courage, strict=True)
        ]

    def play(self, seconds: float, *, noisy: bool = True) -> None:
        for _ in range(round(seconds * 10)):
            was_open, states = self.door.open, [each.state for each in self.guards]
            self.world.step(0.1)
            if noisy and self.door.open and not was_open:
                self.world.emit(Noise(self.door.pos))
            self.log += [
                (self.world.time, each.id, each.state)
                for each, before in zip(self.guards, states, strict=True)
                if each.state != before
            ]


def main() -> None:
    with pineal.World(contract, LEVEL, strict=True) as world:
        heist = Heist(world)
        heist.play(45)
        for time, name, state in heist.log:
            reason = world.why(name, at=time - 0.05).choices[0].words.partition(": ")[2]  # The mind is a step ahead.
            print(f"{time:5.1f} s  {name} is {state:<10}  {reason}")
        print(f"\nThe safe is {'full' if heist.safe.full else 'empty'}.\n\n{world.why('ann')}")
        print(world.why("ann").choices[0].picture)


if __name__ == "__main__":
    main()
