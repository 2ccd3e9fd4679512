"""Whatever befalls a household, in whatever order, its reservations stay right, and a load changes nothing."""

from brains.utility.flat import Person, Thing, declare, home
from hypothesis import given, settings
from hypothesis import strategies as st

import pineal
from pineal.brains import Layers, Tree, do, sequence, wait

UPSETS = st.tuples(
    st.sampled_from(["", "", "", "alarm", "tired", "break", "remove", "stun", "save"]), st.integers(0, 2)
)


def live(upsets, claims, nested, *, saving):
    contract = declare(claims)
    brain = home(Tree("rest", sequence(wait(0.5), do("use", "thing"))) if nested else None, 0.05, spread=0.2, rest=1)
    layers = Layers("layers")
    layers.layer("live", brain)
    layers.layer("hide", wait(100), when="me.tired > 0")
    mind = layers.mind(contract)

    @mind.goal("panic", when="me.alarm", done="not me.alarm", priority=1, every=0)
    async def panic(me):
        await me.sleep(100)

    things = [Thing(f"bed{n}", (2.5, n + 0.5), {"energy": 0.3 * (n + 1)}) for n in range(3)]
    people = [Person(f"p{n}", (0.5, n + 0.5)) for n in range(3)]

    def begin():
        world = pineal.World(contract, strict=True)
        for each in things + people:
            world.add(each, mind if each in people else None)
        return world

    world, told, astray = begin(), [], set()
    for upset, n in [*upsets, *[("", 0)] * 4]:
        if upset in ("alarm", "tired"):
            setattr(people[n], upset, not getattr(people[n], upset))
        elif upset == "break" and n < len(things):
            things[n].broken = not things[n].broken
        elif upset == "remove" and n < len(things) - 1:
            world.remove(things.pop(n))
        elif upset == "stun":
            world.interrupt(people[n])
        elif upset == "save" and saving and not any(thing.broken for thing in things):  # A load checks `needs` again.
            saved = world.save()
            world.close()
            (world := begin()).load(saved)
        world.step(0.5)
        held = world.claims()
        for why in map(world.why, people):
            assert why.action != "use" or why.args[0] not in held or held[why.args[0]] == why.agent
        # A release takes a step to reach the world.
        before, astray = astray, {person.id for person in people if person.alarm or person.tired} & set(held.values())
        assert not before & astray
        told.append((held, [(person.pos, list(person.used)) for person in people]))
    world.close()
    return told


@settings(max_examples=settings().max_examples // 5)
@given(st.lists(UPSETS, min_size=12, max_size=30), st.booleans(), st.booleans())
def test_nobody_uses_anothers_bed_or_keeps_one_that_it_has_left(upsets, claims, nested):
    assert live(upsets, claims, nested, saving=True) == live(upsets, claims, nested, saving=False)
