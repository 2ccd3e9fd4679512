"""What the manual's fragments take for granted."""

import dataclasses
from typing import Any

from support import run, script

import pineal


def kind(name, /, *bases, **defaults):
    """A game's class, with an `id`, a `pos`, and these attributes."""
    fields = [(key, Any if value is None else type(value), _default(value)) for key, value in defaults.items()]
    place = "pos", tuple[float, float], (0.5, 0.5)
    return dataclasses.make_dataclass(name, [("id", str), place, *fields], bases=bases, eq=False)


def _default(value):
    return dataclasses.field(default_factory=value.copy) if isinstance(value, list | dict) else value


def perform(world, contract, body, plan, seconds=30, **options):
    """Add a body that follows the plan once, and step until it is through."""
    ended = []

    async def once(me):
        await plan(me)
        ended.append(me.time)

    world.add(body, script(contract, once), **options)
    run(world, seconds, until=lambda: ended)
    assert ended, world.why(body)


def settle(world, deed, seconds=30):
    run(world, seconds, until=lambda: deed.done)
    return deed.state


def seen(world, who, what):
    """What a body now believes of something, or None."""
    world.view(who)
    world.step(0)
    return world.view(who).get(what)


class House:
    """The fire crew that most pages speak of. Its attributes are names for `doc.run`."""

    def __init__(self):
        self.Firefighter = Firefighter = kind("Firefighter", role="opener", tool="axe", team="red", health=10)
        self.Door = Door = kind("Door", open=False, locked=False)
        self.Fire = Fire = kind("Fire", burning=True)
        self.Room = Room = kind("Room", smoky=False)
        self.contract = contract = pineal.Contract()
        contract.expose(Firefighter, "role", "tool", "team", "health", sight=12, voice=20, speed=4)
        contract.expose(Door, "open", "locked")
        contract.expose(Fire, "burning")
        contract.expose(Room, "smoky")

        @contract.action(needs="me.tool == 'axe'", gives="door.open", reach=1.5, takes=1)
        def chop(me: Firefighter, door: Door):
            door.open = True

        @contract.action(needs="not door.locked", gives="door.open", reach=1.5)
        def push(me: Firefighter, door: Door):
            door.open = True

        @contract.action(needs="me.tool == 'hose'", gives="not fire.burning", reach=1.5)
        def spray(me: Firefighter, fire: Fire):
            fire.burning = False

        @contract.action(joint=True, reach=1.5)
        def swap(me: Firefighter, mate: Firefighter):
            me.tool, mate.tool = mate.tool, me.tool

        self.chop, self.push, self.spray, self.swap = chop, push, spray, swap
        self.crew, self.level = pineal.Mind(contract), pineal.Level.from_text(("." * 12 + "\n") * 8)
        self.ann, self.bob = Firefighter("ann"), Firefighter("bob", (0.5, 3.5), "sprayer", "hose")
        self.door, self.fire = Door("door", (6.5, 0.5)), Fire("fire", (6.5, 3.5))
        self.kitchen = Room("kitchen", (9.5, 6.5))


def house(doc):
    """Give the blocks the names of a new House."""
    doc.names.update(vars(made := House()))
    return made
