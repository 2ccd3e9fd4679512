"""Four keepers have one mind, and each must be won in another way: by a bribe, a favour, a common cause, or not at all.

A keeper remembers how each person has dealt with it, and weighs that against its loyalty to the baron.
"""

from dataclasses import dataclass

import pineal
from pineal.society import Society

Point = tuple[float, float]
FAVOUR = 20  # The coins that a favour is worth.


@dataclass
class Person:
    id: str
    pos: Point
    cause: str | None = None  # Worn as a badge.


@dataclass
class Gate:
    id: str
    pos: Point
    open: bool = False


@dataclass
class Gift:
    """Coins, or with none, a good turn."""

    pos: Point
    giver: str
    coins: int = 0


contract = pineal.Contract()
contract.expose(Person, "cause", sight=6, voice=6)
contract.expose(Gate, "open")
contract.event(Gift, "giver", "coins")


@contract.action(reach=2, takes=1)
def unbar(me: Person, gate: Gate) -> None:
    gate.open = True


keeper = pineal.Mind(contract)
society = Society(keeper)


@keeper.goal("remember a gift", when=True, background=True)
async def remember(me: pineal.Agent, gift: Gift) -> None:
    if gift.coins:
        society.outlook(me).note(gift.giver, "bribe", gift.coins / FAVOUR)
    else:
        society.outlook(me).note(gift.giver, "favour")


@keeper.goal("size up {other}", when="other.cause is not None", every=None, background=True)
async def size_up(me: pineal.Agent, other: Person) -> None:
    society.outlook(me).note_goal(other, other.cause)


@keeper.goal("keep the {gate}", when="not gate.open", every=0)
async def keep(me: pineal.Agent, gate: Gate) -> None:
    plea = await me.receive()
    verdict = society.outlook(me).would(plea.sender, cost=0.7, against="baron")
    await me.tell(plea.sender, f"{'Yes' if verdict else 'No'}, as {verdict}")
    if verdict:
        await me.do(unbar, gate)


KEEPERS = {
    "grasping": {"venality": 2},
    "honest": {"venality": 0},
    "rebel": {"venality": 0, "goals": {"oust the baron": 1}},
    "neutral": {"neutral": True},
}
WAYS = ["asking", "a bribe", "a favour", "a common cause"]


def visit(name: str, way: str, asker: str = "pat") -> tuple[bool, str]:
    """Pat tries one way on one keeper, and then somebody asks. Returns whether the gate opens, and the answer."""
    with pineal.World(contract, strict=True) as world:
        gate = world.add(Gate("gate", (0, 0)))
        world.add(Person(name, (1, 0)), keeper, params={"outlook": KEEPERS[name]})
        pat = world.add(Person("pat", (3, 0), "oust the baron" if way == "a common cause" else None))
        world.add(Person("sam", (3, 1)))
        if way in ("a bribe", "a favour"):
            world.emit(Gift(pat.pos, pat.id, 10 if way == "a bribe" else 0))
        world.step(0.1)
        world.say(asker, "Let me through", to=name)
        for _ in range(20):
            world.step(0.1)
        [answer] = world.view(asker).messages()
        return gate.open, answer.content


def main() -> None:
    for name in KEEPERS:
        print(f"The {name} keeper", *(f"  {way:<15} {visit(name, way)[1]}" for way in WAYS), sep="\n")


if __name__ == "__main__":
    main()
