"""The organisations and norms that the manual shows."""

from pathlib import Path

from docs.running import runs
from docs.setting import settle
from story import keep
from story.keep import Chest, Gate, Person
from support import happenings, run

import pineal


def story(text):
    Path("story.yaml").write_text(f"organisation: 1\nthings: {{gate: Gate, chest: Chest}}\n{text}", encoding="utf-8")
    return pineal.Organisation.load("story.yaml")


@runs("organisations", "organisation: 1", "world.direct")
def test_the_porter_opens_up_and_then_the_thief_robs(doc):
    doc.write("story.yaml", "organisation: 1")
    world, mind = doc.open(keep.contract), keep.people()
    _, chest = world.add(Gate()), world.add(Chest())
    world.add(Person("pete"), mind)
    tom = world.add(Person("tom", awake=False), mind)
    doc.run("world.direct")
    run(world, 10, until=lambda: world.story.ended)
    assert (list(world.story.reached), chest.full, tom.gold) == (["opened", "looted"], False, 5)


@runs("organisations", "transitions:")
def test_scenes_split_join_and_repeat_twice(doc):
    scenes = "".join(f"  {name}: {{within: 0.2}}\n" for name in ("plan", "front", "vault", "escape"))
    world = doc.open(keep.contract)
    world.add(Chest())
    log = happenings(world, "scene")
    world.direct(story(f"scenes:\n{scenes}{doc.text()}"))
    run(world, 10, until=lambda: world.story.ended)
    begun = [each.data["scene"] for each in log if each.data["begins"] and each.data["scene"]]
    assert world.story.ended and begun == ["plan", "front", "vault", "escape"] * 3


@runs("organisations", '"heist"')
def test_a_story_in_python_is_played(doc):
    mind = pineal.Mind(keep.contract)

    @mind.goal(done="gate.open")
    async def open_up(me, gate: Gate):
        await me.do(keep.unbar, gate)

    doc.run(Gate=Gate, Person=Person, unbar=keep.unbar, sing=keep.sing, open_up=open_up)
    (world := doc.open(keep.contract)).add(gate := Gate())
    world.add(Person("pete"), mind)
    world.direct(doc.story)
    run(world, 10, until=lambda: world.story.ended)
    assert gate.open and world.story.ended
    settle(world, world.request("pete", keep.sing))
    assert [each.data["norm"] for each in world.story.violations] == ["quiet"]


@runs("norms", "no theft: {", "rogue = ")
def test_norms_bind_and_are_weighed(doc):
    contract = keep.contract.copy()
    contract.expose(Person, get={"honesty": lambda me: 9, "hunger": "rank"})
    townsfolk = pineal.Mind(contract)

    @townsfolk.goal(done="not chest.full")
    async def rob(me, chest: Chest):
        await me.do(keep.loot, chest)

    @townsfolk.goal
    async def greet(me):
        await me.do(keep.bow)

    roles = "roles: {porter: {class: Person, when: me.trade == 'porter'}, guest: {class: Person}}\n"
    doc.run("rogue = ", townsfolk=townsfolk)
    world = doc.open(contract)
    gate, chest, pete = map(world.add, [Gate(), Chest(), Person("pete", trade="porter")])
    world.direct(story(roles + "scenes: {night: {results: false}}\n" + doc.text("no theft: {")))
    guests = [(Person("fed"), townsfolk), (Person("starving", rank=12), townsfolk), (Person("rogue"), doc.rogue)]
    for guest, mind in guests:
        chest.full = True
        world.add(guest, mind)
        world.step(0.1)
        order = world.adopt(guest, "rob", chest)
        run(world, 2)
        order.cancel()
    assert [guest.gold for guest, _ in guests] == [0, 5 - 7, 5 - 7]

    world.step(60)
    assert (settle(world, deed := world.request(pete, "unbar", gate)), deed.code) == ("refused", "forbidden")
    pete.awake = False
    world.step(0)
    assert settle(world, world.request(pete, "unbar", gate)) == "succeeded"
    ended = happenings(world, "ended")
    run(world, 1)
    assert {each.who for each in ended if each.data["action"] == "bow"} == {"fed", "starving", "rogue"}
