"""Things inside things: who perceives them, and who can get at them."""

from dataclasses import dataclass, field
from typing import Any

import pytest
from support import run
from world.stage import Item, Stage

import pineal


@dataclass(eq=False)
class Thing:
    id: Any
    pos: Any = None
    holder: Any = None
    contents: Any = field(default_factory=list)
    open: bool = False
    worth: int = 1


class Coin(Thing):
    pass


class Chest(Thing):
    pass


class Thief(Thing):
    pass


class Home(Stage):
    """A chest at (4.5, 0.5). Either things say what they are in, or containers list what they hold."""

    def __init__(self, way="inside", more=lambda contract: None, **thief):
        contract = pineal.Contract()
        contract.expose(Thing, **{"inside": {"inside": "holder"}, "holds": {"holds": "contents"}}[way])
        contract.expose(Coin, "worth")
        contract.expose(Chest, "open", shows="me.open")
        contract.expose(Thief, **{"sight": 6, "speed": 2, "voice": 20, **thief})

        @contract.action(reach=1, needs="coin.worth > 0")
        def take(me: Thief, coin: Coin):
            put(coin, me)

        more(contract)
        super().__init__(contract)
        self.chest = self.add(Chest("chest", (4.5, 0.5)))

    def stow(self, thing, holder):
        return self.add(put(thing, holder))

    def thief(self, id="ann", pos=(0.5, 0.5), **options):
        return self.actor(Thief(id, pos), **options)


def put(thing, holder):
    if thing.holder:
        thing.holder.contents.remove(thing)
    thing.holder = holder
    if holder:
        holder.contents.append(thing)
    return thing


@pytest.fixture(params=["inside", "holds"])
def world(request):
    return Home(request.param)


def test_contents_are_perceived_only_while_shown(world):
    coin, ann = world.stow(Coin("coin"), world.chest), world.thief()
    assert (ann.beliefs.get("coin"), ann.call(lambda me: me.look(Coin))) == (None, [])
    assert ann.do("take", "coin").code == "unknown_target"
    world.chest.open = True
    world.step(0.1)
    assert (ann.believes("coin", "inside"), ann.believes("coin", "pos")) == ("chest", (4.5, 0.5))
    world.chest.open, coin.worth = False, 9
    world.step(0.1)
    assert (ann.sees(), ann.believes("coin", "worth"), ann.beliefs.missing("coin")) == ({"chest"}, 1, False)


def test_every_container_on_the_way_must_show(world):
    purse = world.stow(Chest("purse", open=True), world.chest)
    world.stow(Coin("coin"), purse)
    ann = world.thief()
    assert ann.sees() == {"chest"}
    world.chest.open = True
    world.step(0.1)
    assert ann.sees() == {"chest", "purse", "coin"}


def test_a_pocket_is_its_owners_alone_and_what_is_put_away_in_view_goes_missing(world):
    world.add(Coin("coin", (2.5, 0.5)))
    ann, bob = world.thief(), world.thief("bob")
    ann.do("take", "coin")
    ann.do("goto", (0.5, 3.5))
    assert (ann.believes("coin", "inside"), ann.believes("coin", "pos")) == ("ann", (0.5, 3.5))
    assert (bob.beliefs.missing("coin"), bob.believes("coin", "inside")) == (True, None)
    assert bob.do("take", "coin").code == "missing"


def test_a_theft_from_a_closed_chest_is_found_out_only_on_opening_it(world):
    coin = world.stow(Coin("coin"), world.chest)
    ann, bob = world.thief(knows=["coin"]), world.add(Thief("bob", (50, 50)))
    put(coin, bob)
    assert ann.do("goto", "coin") is None
    assert (ann.body.pos, ann.beliefs.missing("coin")) == ((4.5, 0.5), False)
    world.chest.open = True
    world.step(0.1)
    assert ann.beliefs.missing("coin")


@pytest.mark.parametrize("deed", [("take", "coin"), ("goto", "coin")])
@pytest.mark.parametrize("in_purse", [False, True])
def test_what_was_hidden_on_the_very_spot_cannot_be_found_by_trying(deed, in_purse):
    world = Home(sight=0)
    purse, coin = world.add(Chest("purse", (4.5, 0.5))), world.add(Coin("coin", (4.5, 0.5)))
    put(coin, purse if in_purse else None)
    ann = world.thief(knows=["coin", "purse"])
    put(purse if in_purse else coin, world.chest)
    failure = ann.do(*deed)
    assert (failure.code, ann.beliefs.missing("coin")) == ("missing", True)
    assert "chest" not in failure.reason


def test_what_has_been_told_can_be_reached_and_its_values_are_not_quoted(world):
    coin = world.stow(Coin("coin"), world.chest)
    ann, bob = world.thief(), world.thief("bob", knows=["coin"])
    bob.call(lambda me: me.tell("ann", me.beliefs.get("coin")))
    coin.worth = -7
    assert ann.do("take", "coin").reason == "needs coin.worth > 0"
    coin.worth = 1
    assert (ann.do("take", "coin"), coin.holder) == (None, ann.body)


def test_a_hidden_thing_is_sought_wherever_its_container_is_seen_to_be(world):
    world.stow(Coin("coin"), world.chest)
    ann = world.thief(knows=["coin"])
    world.chest.pos = (0.5, 4.5)
    ann.do("goto", "coin")
    assert ann.body.pos == (0.5, 4.5)


def test_a_thing_on_the_board_is_sought_where_it_is_although_its_container_was_last_seen_elsewhere():
    world = Home(more=lambda contract: contract.expose(Coin, known_to=True))
    world.stow(Coin("coin"), world.chest)
    ann = world.thief()
    world.chest.pos = (20.5, 0.5)
    world.step(0.1)
    assert ann.do("take", "coin") is None


def test_the_search_for_a_thing_ends_when_its_container_has_gone(world):
    coin = world.stow(Coin("coin"), world.chest)
    ann = world.thief(knows=["coin"])
    world.remove(world.chest)
    world.remove(coin)
    world.step(0.1)
    failure = ann.do("take", "coin")
    assert (failure.code, failure.about, ann.beliefs.all(Coin)) == ("missing", "coin", [])


def test_a_stowaway_sees_in_and_out_is_unseen_and_cannot_walk(world):
    world.stow(Coin("coin"), world.chest)
    ann, bob = world.actor(put(Thief("ann"), world.chest), id="ann"), world.thief("bob")
    assert (ann.sees(), bob.sees()) == ({"chest", "coin", "bob"}, {"chest"})
    put(world.chest, world.add(Chest("wagon", (4.5, 0.5))))
    failure = ann.do("goto", "bob")
    assert (failure.code, failure.about) == ("unreachable", "chest")


def test_hearing_a_chest_shows_nothing_of_what_can_only_be_seen():
    def ears(contract):
        contract.sense(Thief, "hearing", range=20, walls=False)
        contract.expose(Chest, sensed_by=["sight", "hearing"])

    world = Home(more=ears, sight=1)
    coin, world.chest.open = world.stow(Coin("coin"), world.chest), True
    ann = world.thief(knows=["coin"])
    world.remove(coin)
    world.step(0.1)
    assert (ann.sees(), ann.beliefs.missing("coin")) == ({"chest"}, False)


def test_each_sense_that_reaches_a_container_looks_into_it():
    def nose(contract):
        contract.sense(Thief, "smell", range=20, walls=False)
        contract.expose(Chest, sensed_by=["sight", "smell"])
        contract.expose(Coin, sensed_by="smell")

    world = Home(more=nose)
    world.stow(Coin("coin"), world.chest)
    world.chest.open = True
    assert world.thief().sees() == {"chest", "coin"}


def test_shows_may_depend_on_the_thing():
    world = Home(more=lambda contract: contract.expose(Thief, shows="it.worth > 5"))
    bob = world.add(Thief("bob", (1.5, 0.5)))
    world.stow(Coin("penny"), bob)
    world.stow(Coin("crown", worth=9), bob)
    assert world.thief().sees() == {"chest", "bob", "crown"}


@pytest.mark.parametrize(
    ("sense", "opened", "witnesses"),
    [("sight", False, {"cy"}), ("sight", True, {"ann", "cy"}), ("hearing", False, {"ann", "cy"})],
)
def test_an_event_in_a_closed_container_escapes_only_through_walls(sense, opened, witnesses):
    def declare(contract):
        contract.sense(Thief, "hearing", range=10, walls=False)
        contract.event("Pop", inside="where", sensed_by=sense)

    world = Home(more=declare)
    world.chest.open = opened
    agents = [world.thief(), world.thief("bob", (50, 50)), world.actor(put(Thief("cy"), world.chest))]
    world.emit("Pop", where=world.chest)
    world.step(0.1)
    assert {agent.body.id for agent in agents if agent.beliefs.all("Pop")} == witnesses


def test_an_event_that_may_be_inside_something_may_also_be_in_the_open():
    world = Home(more=lambda contract: contract.event("Pop", inside="cause.holder"))
    ann = world.thief()
    world.emit("Pop", pos=(1, 1))
    world.step(0.1)
    assert [pop.inside for pop in ann.beliefs.all("Pop")] == [None]


def test_a_ring_of_containers_is_nowhere(world):
    a, b = world.add(Chest("a", (1, 1), open=True)), world.add(Chest("b", (1, 1), open=True))
    put(a, b), put(b, a)
    assert world.thief().sees() == {"chest"}


def test_a_carried_blocker_blocks_nothing():
    world = Home(more=lambda contract: contract.expose(Coin, blocks=True))
    world.stow(Coin("boulder"), world.chest)
    ann = world.thief(knows=["boulder"])
    bob = world.thief("bob")
    ann.call(lambda me: me.tell("bob", me.beliefs.get("boulder")))
    run(world, 0.2)
    assert [agent.call(lambda me: me.route((8.5, 0.5))).length for agent in (ann, bob)] == [8, 8]


@pytest.mark.parametrize("shape", [lambda c: {"hand": c}, lambda c: {c: 3}, lambda c: [[None, c]], lambda c: c.id])
def test_contents_may_be_kept_in_slots_counts_grids_or_by_id(shape):
    world = Home("holds")
    world.chest.contents = shape(world.add(Coin("coin", (1, 1))))
    world.add(Coin(3, (1, 1)))
    assert world.thief().sees() == {"chest", 3}


def test_a_body_with_no_pos_may_be_added_straight_into_a_container():
    world = Home("holds")
    world.step(0.1)
    assert world.actor(put(Thief("ann"), world.chest)).believes("ann", "pos") == (4.5, 0.5)


def test_holding_what_cannot_move_is_an_error():
    world = Home("holds", lambda contract: contract.expose(Item, static=True))
    world.chest.contents.append(world.add(Item("gem", (1, 1))))
    with pytest.raises(pineal.ContractError, match=r"Chest 'chest' holds Item 'gem'.*static"):
        world.step(0.1)


def test_being_inside_what_is_no_entity_is_an_error():
    with pytest.raises(pineal.ContractError, match="'coin' is inside a list, which is no entity"):
        Home().add(Coin("coin", holder=[]))


def test_being_told_only_what_a_missing_thing_is_in_finds_it_again():
    world = Home()
    coin, ann = world.add(Coin("coin", (2, 2))), world.thief()
    put(coin, world.chest)
    run(world, 0.2)
    bob = world.thief("bob", knows=["coin"])
    bob.call(lambda me: me.tell("ann", me.beliefs.report("coin", "inside")))
    assert (ann.beliefs.missing("coin"), ann.do("take", "coin")) == (False, None)
