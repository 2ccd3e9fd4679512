import pytest
from support import run
from world.stage import Door, Item, Person, Stage, cast


def test_a_belief_follows_changes_in_view_and_ages_out_of_it():
    world = Stage(cast())
    pan = world.add(Item("pan", (2.5, 0.5)))
    ann = world.actor(Person("ann"))
    pan.heat = 1
    world.step(1)
    assert (ann.believes("pan", "heat"), ann.beliefs.age("pan")) == (1, 0)
    assert ann.beliefs.source("pan", "heat") == ("perceived", "sight")
    ann.body.pos, pan.heat = (20, 0), 2
    run(world, 3, 1)
    assert (ann.sees(), ann.believes("pan", "heat"), ann.beliefs.age("pan")) == (set(), 1, 3)
    ann.body.pos = (0, 0)
    world.step(1)
    assert (ann.sees(), ann.believes("pan", "heat")) == ({"pan"}, 2)


def test_a_static_property_is_read_once():
    world = Stage(cast(item={"static": "colour"}))
    pan = world.add(Item("pan", (2, 0)))
    ann = world.actor(Person("ann"))
    pan.colour = "blue"
    for ann.body.pos in [(20, 0), (0, 0)]:
        world.step(1)
    assert [change.new for change in ann.beliefs.history("pan", "colour")] == ["red"]


def test_private_is_for_the_owner_and_hidden_for_nobody():
    world = Stage(cast(hidden="facing"))
    world.add(Door("door", (2.5, 2.5), locked=True))
    world.add(Person("bob", gold=7))
    ann = world.actor(Person("ann", gold=3), knows=[Person, Door])
    ann.call(lambda me: me.subscribe(Person))
    ann.call(lambda me: me.look(Door))
    assert ann.me.body.gold == 3
    assert [ann.believes(*fact) for fact in [("bob", "gold"), ("door", "locked"), ("ann", "facing")]] == [None] * 3


@pytest.mark.parametrize(("ground", "seen"), [(".", True), ("=", True), ("#", False), ("%", False)])
def test_what_ground_hides(ground, seen):
    world = Stage(cast(), f".{ground}.")
    world.add(Item("pan", (2.5, 0.5)))
    assert world.actor(Person("ann")).beliefs.visible("pan") is seen


@pytest.mark.parametrize("level", ["...", None])
def test_a_blocker_hides_what_is_beyond_it_but_not_itself(level):
    world = Stage(cast(), level)
    door = world.add(Door("door", (1.5, 0.5)))
    world.add(Item("pan", (2.5, 0.5)))
    ann = world.actor(Person("ann"))
    assert ann.sees() == {"door"}
    door.open = True
    world.step(0)
    assert ann.sees() == {"door", "pan"}


def test_height_counts_for_range():
    world = Stage(cast())
    world.add(Item("low", (3, 0, 4)))
    world.add(Item("high", (3, 0, 4.1)))
    assert world.actor(Person("ann", (0, 0))).sees() == {"low"}


@pytest.mark.parametrize(("facing", "seen"), [(0, "east"), (90, "south"), ((0, 5), "south")])
def test_a_cone_lies_about_facing(facing, seen):
    world = Stage(cast(cone=90))
    world.add(Item("east", (3, 0)))
    world.add(Item("south", (0, 3)))
    assert world.actor(Person("ann", (0, 0), facing=facing)).sees() == {seen}


def test_a_range_may_be_an_expression():
    world = Stage(cast(sight="me.hp"))
    world.add(Item("pan", (8, 0)))
    ann = world.actor(Person("ann", hp=2))
    assert ann.sees() == set()
    ann.body.hp = 9
    world.step(0)
    assert ann.sees() == {"pan"}


def test_another_sense_with_its_own_condition():
    contract = cast(item={"sensed_by": "smell"})
    contract.sense(Person, "smell", range=9, walls=False, when="me.hp > 0 and it.heat > 5")
    world = Stage(contract, ".#.")
    world.add(Item("roast", (2.5, 0.5), heat=9))
    world.add(Item("ice", (0.6, 0.5)))
    world.add(Person("bob", (2.5, 0.5)))
    ann = world.actor(Person("ann"))
    assert (ann.sees(), ann.beliefs.source("roast")) == ({"roast"}, ("perceived", "smell"))
    ann.body.hp = 0
    world.step(0)
    assert ann.sees() == set()


def test_a_class_sensed_by_nothing_is_never_perceived():
    world = Stage(cast(item={"sensed_by": ()}))
    world.add(Item("trap", (1, 1)))
    assert world.actor(Person("ann")).beliefs.get("trap") is None


@pytest.mark.parametrize("removed", [True, False])
def test_an_entity_is_missing_only_once_its_place_is_in_view(removed):
    world = Stage(cast())
    pan = world.add(Item("pan", (20, 0)))
    ann = world.actor(Person("ann"), knows=pan)
    world.remove(pan) if removed else setattr(pan, "pos", (90, 0))
    world.step(1)
    assert ann.beliefs.all(Item) == ["pan"]
    ann.body.pos = (18, 0)
    world.step(1)
    assert ann.beliefs.missing("pan") and ann.beliefs.all(Item) == []
    pan.pos = (19, 0)
    if removed:
        world.add(pan)
    world.step(1)
    assert ann.beliefs.all(Item) == ["pan"]


def test_one_who_is_watched_walking_off_has_left_and_is_not_missing():
    world = Stage(cast())
    ann, bob = world.actor(Person("ann")), world.actor(Person("bob"))
    bob.do("goto", (9.5, 0.5))
    assert not ann.beliefs.visible("bob") and not ann.beliefs.missing("bob")
    assert ann.believes("bob", "pos") == pytest.approx((5.5, 0.5))


@pytest.mark.parametrize("knows", [lambda pan: pan, lambda _: ["pan"], lambda _: Item, lambda _: "Item"])
def test_a_briefing_is_given_once(knows):
    world = Stage(cast())
    pan = world.add(Item("pan", (50, 0)))
    pan.heat = 1
    ann = world.actor(Person("ann"), knows=knows(pan))
    pan.heat = 2
    world.step(1)
    assert (ann.believes("pan", "heat"), ann.beliefs.source("pan")) == (1, ("briefed", None))


def test_what_is_forgotten_in_view_is_perceived_afresh():
    world = Stage(cast(item={"static": True}))
    world.add(Item("pan", (1, 1)))
    ann = world.actor(Person("ann"))
    ann.call(lambda me: me.beliefs.forget("pan"))
    world.step(0)
    assert ann.believes("pan", "colour") == "red"
