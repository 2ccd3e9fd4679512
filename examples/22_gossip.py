"""What a player says in the square goes from mouth to mouth, until the banker doubles the guard.

Give other words as the argument: python examples/22_gossip.py "I would never rob the bank"
"""

import sys
from dataclasses import dataclass, field

import pineal
from pineal.society import Chronicle, Rumour, Society, Topics


@dataclass
class Room:
    id: str
    exits: list[str] = field(default_factory=list)
    guards: int = 2
    warned_by: tuple[str, ...] = ()


@dataclass
class Person:
    id: str
    room: Room


contract = pineal.Contract()
contract.expose(Room, "guards", exits="exits")
contract.expose(Person, inside="room", sight=1, voice=1, speed=0.5)


@contract.action(takes=1)
def double_the_guard(me: Person, sources: list[str]) -> None:
    me.room.guards, me.room.warned_by = 4, tuple(sources)


topics = Topics({"rob": ["let's rob the bank"]}, {"bank": ["vault"]})
annals = Chronicle("The Annals", {"rob": "{who} is out to rob {target} {when}"}, names={"bank": "the bank"})

townsfolk = pineal.Mind(contract)
society = Society(townsfolk, topics, deeds={"rob": -1})


@townsfolk.goal("do the rounds", when=True)
async def do_rounds(me: pineal.Agent) -> None:
    for room in me.params["rounds"]:
        await me.do("goto", room)
        await me.sleep(3)


@townsfolk.goal("gossip with {other}", when="other.inside == me.inside and visible(other)", background=True)
async def chat(me: pineal.Agent, other: Person) -> None:
    if rumour := society.outlook(me).news_for(other):
        await society.tell(me, other, rumour.fact, annals.banter(rumour))


@society.on("rob", target="bank", intended=True, least=0.3)
async def take_alarm(me: pineal.Agent, rumour: Rumour) -> None:
    if me.id == "banker":
        await me.do(double_the_guard, list(rumour.chain))


def populate(world: pineal.World, where: str = "square") -> tuple[Room, Person]:
    ways = {"square": ["inn"], "inn": ["square", "bank"], "bank": ["inn"], "cellar": []}
    rooms = {id: world.add(Room(id, exits)) for id, exits in ways.items()}
    for id, rounds in {"beggar": ["square", "inn"], "porter": ["inn", "inn", "bank"], "banker": ["bank"]}.items():
        world.add(Person(id, rooms[rounds[0]]), townsfolk, knows=list(rooms.values()), params={"rounds": rounds})
    return rooms["bank"], world.add(Person("pat", rooms[where]))


def main() -> None:
    with pineal.World(contract) as world:
        bank, pat = populate(world)
        world.step(0.1)
        world.say(pat, " ".join(sys.argv[1:]) or "lets rob the vault tonite")
        while world.time < 30 and not bank.warned_by:
            world.step(0.1)
        print(f"After {world.time:.0f} s the bank has {bank.guards} guards. Its sources: {list(bank.warned_by)}.")


if __name__ == "__main__":
    main()
