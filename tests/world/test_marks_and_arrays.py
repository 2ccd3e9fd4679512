from dataclasses import dataclass, field

import numpy as np
import pytest
from support import attempt, happenings, run, script
from world.stage import Door, Item, Person, Stage, cast

import pineal


def test_a_marked_class_is_read_only_when_marked_and_the_rest_as_ever():
    world = Stage(cast())
    item, door, ann = world.add(Item("item", (1, 1))), world.add(Door("door", (2.5, 2.5))), world.actor(Person("ann"))
    world.use_marks(Item)
    world.step(0)
    item.heat, door.open = 5, True
    world.step(0)
    assert (ann.believes("item", "heat"), ann.believes("door", "open")) == (0, True)
    world.mark("item")
    world.step(0)
    assert ann.believes("item", "heat") == 5


@dataclass
class Porter:
    id: str
    pos: tuple = (0.5, 0.5)
    bag: list = field(default_factory=list)


def test_what_the_world_itself_changes_needs_no_mark():
    contract = pineal.Contract()
    contract.expose(Porter, sight=9, speed=5, holds="bag")
    contract.expose(Item, "heat", claims=True)
    contract.expose(Door, "open", blocks="not me.open")

    @contract.action(reach=1.5)
    def push(me: Porter, door: Door):
        door.open = True

    @contract.action(reach=1)
    def take(me: Porter, item: Item):
        me.bag.append(item)

    async def fetch(me):
        await me.do(push, "door")
        async with me.claim(item := await me.find(Item)):
            await me.do(take, item)
            await me.do("goto", (0.5, 0.5))

    def play(*, marks):
        world = Stage(contract, "......")
        if marks:
            world.use_marks()
        changes = happenings(world, "changed")
        world.add(Door("door", (3.5, 0.5)))
        world.add(Item("item", (5.5, 0.5)))
        world.add(Porter("ann"), script(contract, fetch))
        run(world, 4)
        return changes

    assert play(marks=True) == play(marks=False)
    assert [str(each) for each in play(marks=True)][-2:] == ["ann is at (0.5, 0.5)", "item is claimed by nobody"]


def test_a_formula_that_time_can_change_is_read_without_marks():
    contract = cast()
    contract.derive(Item, "cooked", "held(me.heat > 0, 1)")
    world = Stage(contract)
    world.use_marks()
    world.add(Item("egg", (1, 1), heat=1))
    ann = world.actor(Person("ann"))
    assert not ann.believes("egg", "cooked")
    run(world, 1.2)
    assert ann.believes("egg", "cooked")


@pytest.fixture
def herd():
    contract = pineal.Contract()
    contract.expose("Cow", "facing", "milk", sight=9, speed=2, voice=3)
    world = Stage(contract)
    world.pos, world.facing, world.milk = np.zeros((40, 2), np.float32), np.ones((40, 2)), np.zeros(40, int)
    world.use_arrays("Cow", pos=world.pos, facing=world.facing, milk=world.milk)
    return world


def test_a_walker_is_written_into_the_arrays_and_minds_get_plain_values(herd):
    herd.add(1, kind="Cow")

    async def stroll(me):
        await me.do("goto", (0, 4))

    herd.add(0, script(herd.contract, stroll), kind="Cow")
    herd.pos[1], herd.milk[1] = (2, 3), 7
    run(herd, 3)
    assert (herd.pos[0].tolist(), herd.facing[0].tolist()) == ([0, 4], [0, 1])
    other = herd.view(0).get(1)
    assert repr((other.pos, other.facing, other.milk)) == "((2.0, 3.0), (1.0, 1.0), 7)"


def test_a_heading_may_begin_at_zero_and_come_back_to_it(herd):
    herd.facing[1] = 0
    for row in (0, 1):
        herd.add(row, pineal.Mind(herd.contract), kind="Cow")
    for heading in [(0, 0), (1, 2), (3, 1), (0, 0), (0, 1)]:
        herd.facing[1] = heading
        run(herd, 0.3)
        assert herd.view(0).get(1).facing == herd.view(1).body.facing == heading


def test_a_chaser_does_not_learn_from_the_arrays_where_its_quarry_has_gone():
    contract, pos, failures = cast(), np.array([(4.0, 0.0)]), []
    contract.expose("Rat")

    async def chase(me):
        failures.append(await attempt(me.do("goto", await me.find("Rat"))))

    world = Stage(contract)
    world.use_arrays("Rat", pos=pos)
    world.add(0, kind="Rat")
    world.add(Door("door", (50.5, 50.5)))
    ann = world.add(Person("ann", (0.0, 0.0)), script(contract, chase))
    run(world, 1)
    pos[0] = -9, 0
    run(world, 15)
    assert (failures[0].code, ann.pos) == ("missing", pytest.approx((1, 0)))


def test_a_listener_is_told_of_moves_in_arrays(herd):
    herd.add(3, kind="Cow")
    herd.step(0)
    changes = happenings(herd, "changed")
    herd.pos[3] = 1, 2
    herd.step(0)
    assert list(map(str, changes)) == ["3 is at (1, 2)"]


def test_a_crowd_hears_by_where_it_is_in_this_very_step(herd):
    herd.pos[:, 0] = np.arange(40) * 10
    for row in range(40):
        herd.add(row, pineal.Mind(herd.contract), kind="Cow")
    run(herd, 0.2)
    herd.pos[[7, 30]] = 1, 1
    herd.say(0, "moo")
    heard = happenings(herd, "heard")
    herd.step(0.1)
    assert [each.who for each in heard] == [7, 30]


def test_arrays_can_be_replaced_and_rows_found_through_the_objects(herd):
    herd.use_arrays("Cow", "index", pos=herd.pos, facing=herd.facing, milk=herd.milk)
    cow = herd.add({"id": "daisy", "index": 2}, kind="Cow")
    herd.use_arrays("Cow", pos=np.full((99, 2), 5), facing=np.ones((99, 2)), milk=np.arange(99))
    herd.step(0)
    assert (herd.view(cow).body.pos, herd.view(cow).body.milk) == ((5, 5), 2)


def test_a_row_that_goes_bad_is_raised_and_can_be_mended(herd):
    herd.add(0, pineal.Mind(herd.contract), kind="Cow")
    run(herd, 0.2)
    herd.pos[0, 1] = np.nan
    with pytest.raises(pineal.ContractError, match=r"Cow 0 has pos \(0.0, nan\)"):
        herd.step(0)
    herd.pos[0] = 1, 2
    herd.step(0)
    assert herd.view(0).body.pos == (1, 2)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda w: w.use_arrays("Cow", pso=w.pos), "did you mean 'pos'"),
        (lambda w: w.use_arrays("Cow", pos=[(0, 0)]), "must be a numpy array"),
        (lambda w: w.use_arrays("Cow", pos=np.zeros((2, 40))), r"shape \(n, 2\) or \(n, 3\)"),
        (lambda w: w.use_arrays("Cow", pos=w.pos), "may differ only in their length"),
        (lambda w: w.use_arrays("Cow"), "name at least one array"),
        (lambda w: w.add(40, kind="Cow"), "has 40 rows, and so no row 40"),
        (lambda w: w.add(-1, kind="Cow"), "no row -1"),
        (lambda w: w.add({"id": "daisy"}, kind="Cow"), "'daisy' is no row"),
        (lambda w: [w.add({"id": 1}, id=name, kind="Cow") for name in "ab"], "row 1 of the arrays is taken by Cow 'a'"),
        (lambda w: w.add({}, id="daisy", kind="Cow"), "the row of this Cow cannot be read"),
        (lambda w: w.use_arrays("Cow", pos=np.broadcast_to(0.0, (40, 2))), "pos is read-only"),
        (lambda w: w.mark("nobody"), "not in the world"),
        (lambda w: w.use_marks("Cwo"), "did you mean 'Cow'"),
    ],
)
def test_mistakes(herd, mistake, message):
    with pytest.raises((pineal.ContractError, TypeError, ValueError), match=message):
        mistake(herd)
    herd.step(0)


def test_arrays_come_before_the_first_of_their_class():
    world = Stage(cast())
    world.add(Item(0, (1, 1)))
    with pytest.raises(pineal.ContractError, match="call use_arrays before adding the first"):
        world.use_arrays(Item, pos=np.zeros((1, 2)))
