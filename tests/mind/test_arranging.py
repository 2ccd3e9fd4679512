import math
from dataclasses import dataclass

import pytest
from mind.cast import Person, Stage
from support import attempt, run

import pineal


def arranger(stage, *steps, **terms):
    async def plan(me):
        stage.log.append(await attempt(me.arrange(*steps, **terms)))

    mind = stage.mind(plan)
    stage.lamp(pos=(6.5, 0.5))
    stage.person("ann", mind)


def willing(stage, *ids):
    mind = stage.mind()
    for action in ("light", "work", "sing"):
        mind.agree(action)
    for id in ids:
        stage.person(id, mind)


@pytest.mark.parametrize(
    "order", ["ann bob", "bob ann", "bob cat", "cat bob ann", "ann bob ann bob", "bob bob cat bob", "ann ann"]
)
def test_actions_come_in_the_agreed_order_though_the_later_are_quicker(stage, order):
    order = order.split()
    lengths = list(range(len(order), 0, -1))
    arranger(stage, *[(who, "work", seconds) for who, seconds in zip(order, lengths, strict=True)])
    willing(stage, "bob", "cat")
    stage.run(sum(lengths) - 0.1)
    assert stage.log == []
    stage.run(2)
    assert ([who for who, _ in stage.deeds], stage.log) == (order, [lengths])


@pytest.mark.parametrize("first", ["ann", "bob"])
def test_nothing_begins_unless_all_agree(stage, first):
    arranger(stage, (first, "work", 0), ("cat", "work", 0))
    willing(stage, "bob")
    stage.person("cat")
    stage.run(3)
    assert (stage.log[0].code, stage.deeds) == ("refused", [])


@pytest.mark.parametrize(("first", "second"), [("ann", "bob"), ("bob", "ann"), ("bob", "cat"), ("cat", "bob")])
def test_a_step_that_fails_calls_off_the_rest_and_gives_its_own_reason(stage, first, second):
    arranger(stage, (first, "sing"), (second, "work"))
    willing(stage, "bob", "cat")
    stage.run(3)
    assert "me.mood == 'merry'" in stage.log[0].reason
    assert stage.deeds == []
    assert [stage.world.why(id).goal for id in ("bob", "cat")] == [None, None]


@pytest.mark.parametrize(("dead", "deeds"), [("ann", [("bob", "work")]), ("bob", [])])
def test_nobody_is_left_waiting_for_the_dead(stage, dead, deeds):
    arranger(stage, ("bob", "work", 2), ("ann", "work"), ("cat", "work"))
    willing(stage, "bob", "cat")
    stage.run(1)
    stage.world.remove(dead)
    stage.run(3)
    assert (stage.deeds, stage.world.why("cat").goal) == (deeds, None)


@pytest.mark.parametrize(
    ("steps", "error", "words"),
    [
        ((), TypeError, "each step is"),
        (("bob", "work"), TypeError, "each step is"),
        ([("bob", "wrok")], pineal.ContractError, "did you mean 'work'"),
        ([("bob", "give", "ann")], pineal.ContractError, "me.propose"),
    ],
)
def test_mistakes_are_named(stage, steps, error, words):
    arranger(stage, *steps)
    with pytest.raises(error, match=words):
        stage.run(1)


@pytest.mark.parametrize("seed", range(5))
def test_one_opens_the_door_and_then_the_other_passes(seed):
    @dataclass
    class Door:
        id: str
        pos: tuple[float, float]
        open: bool = False

    with Stage(level=pineal.Level.from_text("....#....\n.........\n....#...."), seed=seed) as stage:
        stage.contract.expose(Door, "open", blocks="not me.open")
        stage.contract.channel("voice", loss=0.3)

        @stage.contract.action(reach=1.5, takes=3)
        def open_door(me: Person, door: Door):
            door.open = True

        async def plan(me):
            stage.log.append(await me.arrange((me, open_door, "door"), ("bob", "goto", (7.5, 1.5))))

        mind = stage.mind()
        mind.agree("goto")
        door = stage.world.add(Door("door", (4.5, 1.5)))
        stage.person("ann", plan, (3.5, 0.5))
        bob = stage.person("bob", mind, (2.5, 1.5))
        run(stage.world, 20, until=lambda: door.open)
        assert math.dist(bob.pos, (2.5, 1.5)) < 0.3
        run(stage.world, 20, until=lambda: stage.log)
        assert (bob.pos, len(stage.log)) == ((7.5, 1.5), 1)
