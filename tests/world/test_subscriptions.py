import pytest
from support import run
from world.stage import Item, Person, Stage, cast


def kitchen(contract):
    world = Stage(contract)
    pan = world.add(Item("pan", (1, 1)))
    world.add(Item("pot", (2, 2)))
    world.add(Item("far", (50, 0)))
    return world, pan, world.actor(Person("ann"))


def heard_of(world, pan, ann, *heats):
    found = []
    for pan.heat in heats:
        world.step(1)
        found.append(ann.believes("pan", "heat"))
    return found


def test_a_property_on_request_comes_only_while_subscribed():
    world, pan, ann = kitchen(cast(item={"on_request": "heat"}))
    assert (ann.believes("pan", "colour"), heard_of(world, pan, ann, 1)) == ("red", [None])
    ann.call(lambda me: me.subscribe(Item, "heat"))
    assert heard_of(world, pan, ann, 2, 3) == [2, 3]
    ann.call(lambda me: me.unsubscribe(Item, "heat"))
    assert heard_of(world, pan, ann, 4) == [3]


def test_a_rule_for_an_entity_beats_one_for_its_class():
    world, _, ann = kitchen(cast())
    ann.call(lambda me: (me.subscribe("pan"), me.unsubscribe(Item)))
    world.step(0)
    assert ann.sees() == {"pan"}
    assert not ann.beliefs.missing("pot")


def test_a_threshold_is_measured_from_the_value_last_sent():
    world, pan, ann = kitchen(cast())
    ann.call(lambda me: me.subscribe(Item, "heat", "pos", threshold=2))
    assert heard_of(world, pan, ann, 1, 2, 3, 4.5, 0) == [0, 2, 2, 4.5, 0]
    places = []
    for pan.pos in [(2, 1), (3, 1)]:
        world.step(1)
        places.append(ann.believes("pan", "pos"))
    assert places == [(1, 1), (3, 1)]


def test_a_move_of_just_the_threshold_counts_however_it_is_rounded():
    world, pan, ann = kitchen(cast())
    ann.call(lambda me: me.subscribe(Item, "pos", threshold=0.2))
    for pan.pos in [(1.1, 1), (1.2, 1)]:  # 1.2 - 1 is a hair under 0.2.
        world.step(1)
    assert ann.believes("pan", "pos") == (1.2, 1)


@pytest.mark.parametrize("subscription", [Item, "pan"])
@pytest.mark.parametrize(("way", "missing"), [([2, 3, 4, 5, 6], False), ([2, 12], True)])
def test_a_walk_out_of_view_is_told_from_a_jump_though_a_threshold_hid_it(subscription, way, missing):
    world, pan, ann = kitchen(cast())
    ann.call(lambda me: me.subscribe(subscription, "pos", threshold=6))
    for x in way:
        pan.pos = (x, 1)
        world.step(1)
    assert (ann.believes("pan", "pos"), "pan" in ann.sees(), ann.beliefs.missing("pan")) == ((1, 1), False, missing)


def test_the_contract_holds_a_subscription_open_while_its_condition_is_true():
    contract = cast(item={"on_request": "heat"})
    contract.subscribe(Person, Item, "heat", when="me.tool == 'probe' and it.colour == 'red'")
    world, pan, ann = kitchen(contract)
    assert heard_of(world, pan, ann, 1) == [None]
    ann.body.tool = "probe"
    ann.call(lambda me: me.unsubscribe(Item))
    assert heard_of(world, pan, ann, 2) == [2]
    pan.colour = "blue"
    assert heard_of(world, pan, ann, 3) == [2]


def test_a_held_subscription_may_wait_on_time_alone():
    contract = cast(item={"on_request": True})
    contract.subscribe(Person, Item, when="held(distance(me, it) < 1, 2)")
    world, _, ann = kitchen(contract)
    run(world, 1.9)
    assert ann.sees() == set()
    run(world, 0.1)
    assert ann.sees() == {"pan"}


def test_an_action_opens_a_subscription_for_its_doer_and_for_a_time():
    contract = cast(item={"on_request": "heat"})

    @contract.action(subscribes={Item: 2})
    def feel(me): ...

    world, pan, ann = kitchen(contract)
    bob = world.actor(Person("bob"))
    ann.do(feel)
    assert heard_of(world, pan, ann, 1, 2, 3) == [1, 2, 2]
    assert bob.believes("pan", "heat") is None


def test_nothing_widens_the_senses():
    contract = cast()
    contract.subscribe(Person, Item)
    _, _, ann = kitchen(contract)
    ann.call(lambda me: (me.subscribe("far"), me.subscribe(Item)))
    assert ann.call(lambda me: me.look("far")) == []
    assert ann.beliefs.get("far") is None


def test_a_look_answers_once_and_nearest_first():
    world, pan, ann = kitchen(cast(item={"on_request": True}))
    assert ann.beliefs.all(Item) == []
    assert ann.call(lambda me: me.look(Item, "heat")) == ["pan", "pot"]
    assert (ann.believes("pan", "pos"), ann.believes("pan", "colour")) == ((1, 1), None)
    assert heard_of(world, pan, ann, 5) == [0]
