"""The game's own `goto`, and its own line of sight."""

import math

import pytest
from support import run
from world.stage import Door, Item, Person, Stage, cast, ending

import pineal

Point = tuple[float, float]


def nudge(me, place, length):
    share = min(length / (math.dist(me.pos, place) or 1), 1)
    me.pos = place if share == 1 else tuple(a + (b - a) * share for a, b in zip(me.pos, place, strict=True))


class Game(Stage):
    """Its people walk at 2 a second, in one of the three styles of handler."""

    def __init__(self, style, **options):
        contract, self.log, self.moving = cast(speed=None, sight=20), [], {}

        def jump(me: Person, place: Point):
            self.log.append(place)
            me.pos = place

        def steer(me: Person, place: Point):
            self.log.append(place)
            try:
                while me.pos != place:
                    nudge(me, place, 2 * (yield))
            finally:
                self.log.append("stopped")

        def hand_over(me: Person, place: Point):
            self.log.append(place)
            later = pineal.Later(on_cancel=lambda: (self.moving.pop(me.id), self.log.append("stopped")))
            self.moving[me.id] = me, place, later
            return later

        contract.action(name="goto", **options)({"jump": jump, "steer": steer, "later": hand_over}[style])
        contract.action(name="poke", reach=1)(poke)
        super().__init__(contract)

    def step(self, dt):
        super().step(dt)
        for me, place, later in list(self.moving.values()):
            nudge(me, place, 2 * dt)
            if me.pos == place:
                self.moving.pop(me.id)
                later.succeed()


def poke(me: Person, item: Item):
    return me.pos


@pytest.mark.parametrize(("style", "seconds"), [("jump", 0), ("steer", 3), ("later", 3)])
def test_each_style_walks_through_a_list_of_places(style, seconds):
    world = Game(style)
    world.add(Item("gem", (4.5, 2.5)))
    ann = world.actor(Person("ann"))
    assert ann.do("goto", [(4.5, 0.5), "gem"]) is None
    assert (ann.body.pos, world.time) == ((4.5, 2.5), pytest.approx(seconds, abs=0.35))


@pytest.mark.parametrize("style", ["steer", "later"])
def test_reach_stops_the_handler_as_soon_as_it_is_near_enough(style):
    world = Game(style)
    world.add(Item("gem", (6.5, 0.5)))
    x, _ = world.actor(Person("ann")).do("poke", "gem")
    assert (x, world.log, world.moving) == (pytest.approx(5.5, abs=0.21), [(6.5, 0.5), "stopped"], {})


@pytest.mark.parametrize("style", ["steer", "later"])
def test_a_chase_starts_afresh_at_most_four_times_a_second(style):
    world = Game(style)
    gem, ann = world.add(Item("gem", (4.5, 0.5))), world.actor(Person("ann"))
    chase = ann.start("poke", "gem")
    while not chase.done and world.time < 9:
        gem.pos = (gem.pos[0] + 0.02, 0.5)
        world.step(0.02)
    assert (chase.state, world.time) == ("succeeded", pytest.approx(3, abs=0.5))
    assert 8 <= world.log.count("stopped") <= 4 * world.time + 1


@pytest.mark.parametrize("style", ["steer", "later"])
@pytest.mark.parametrize("cut", ["cancel", "level", "remove"])
def test_the_handler_is_stopped_when_the_walk_is_cut_short(style, cut):
    world = Game(style)
    ann = world.actor(Person("ann"))
    walk = ann.start("goto", (9.5, 0.5))
    run(world, 1)
    {"cancel": walk.cancel, "level": lambda: world.set_level(None), "remove": lambda: world.remove("ann")}[cut]()
    run(world, 1)
    assert (world.log, ann.body.pos) == ([(9.5, 0.5), "stopped"], pytest.approx((2.5, 0.5)))


@pytest.mark.parametrize("style", ["jump", "steer", "later"])
def test_it_is_sent_to_the_believed_place_and_not_the_true_one(style):
    world = Game(style)
    gem = world.add(Item("gem", (30.5, 0.5)))
    ann = world.actor(Person("ann"), knows=[gem])
    gem.pos = (90.5, 0.5)
    assert (ann.do("poke", "gem").code, set(world.log) - {"stopped"}) == ("missing", {(30.5, 0.5)})


def test_the_game_can_fail_or_forbid_a_walk():
    world = Game("later", needs="me.hp > 0")
    ann = world.actor(Person("ann"))
    walk = ann.start("goto", (9, 9))
    world.step(0.1)
    world.moving.pop("ann")[2].fail("a moat", code="blocked")
    world.step(0.1)
    assert (ending(walk), walk.reason) == (("failed", "blocked"), "a moat")
    ann.body.hp = 0
    assert ann.do("goto", (9, 9)).code == "needs"


def test_a_handler_that_takes_one_stride_is_called_until_the_target_is_in_reach_and_one_that_takes_none_is_not():
    contract, reaches = cast(sight=9), []

    @contract.action
    def goto(me: Person, place: Point, within: float):
        reaches.append(within)
        nudge(me, place, me.hp)

    contract.action(reach=1)(poke)
    world = Stage(contract)
    world.add(Item("gem", (4.5, 0.5)))
    assert (world.actor(Person("ann", hp=1)).do("poke", "gem"), reaches) == ((3.5, 0.5), [1, 1, 1])
    assert world.actor(Person("bob", hp=0)).do("poke", "gem").code == "out_of_reach"


def test_other_classes_keep_the_built_in_walk():
    class Ghost(Person):
        pass

    contract = cast()
    contract.expose(Ghost)

    @contract.action
    def goto(me: Ghost, place: Point):
        me.pos = place

    world = Stage(contract, ".#.")
    ann, ghost = world.actor(Person("ann")), world.actor(Ghost("ghost"))
    assert (ann.do("goto", (2.5, 0.5)).code, ghost.do("goto", (2.5, 0.5))) == ("unreachable", None)


@pytest.mark.parametrize(("handler", "options"), [(lambda me: None, {}), (lambda me, place: None, {"takes": 1})])
def test_a_goto_of_another_shape_is_refused(handler, options):
    with pytest.raises(pineal.ContractError, match="the game's own goto"):
        cast().action(name="goto", **options)(handler)


def curtained(a, b):
    return (a[0] < 3) == (b[0] < 3)


def test_the_games_sight_replaces_walls_and_blockers_for_senses_and_channels():
    contract = cast()
    contract.channel("voice", walls=True)
    world = Stage(contract, ".#...\n.....")
    world.add(Door("door", (0.5, 1.5)))
    ann, bob, cy = (world.actor(Person(id, (x, 0.5))) for id, x in [("ann", 2.5), ("bob", 0.5), ("cy", 3.5)])
    world.set_sight(curtained)
    ann.tell(None, "hi")
    heard = [type(each.call(lambda me: me.receive(timeout=0.2))) is not TimeoutError for each in (bob, cy)]
    assert (ann.sees(), heard) == ({"bob", "door"}, [True, False])
    world.set_sight(None)
    world.step(0)
    assert ann.sees() & {"bob", "cy"} == {"cy"}


def test_the_games_sight_is_asked_again_although_nothing_has_moved_and_guards_what_is_missing():
    world, foggy = Stage(cast()), [False]
    world.set_sight(lambda a, b: not foggy[0])
    gem, ann = world.add(Item("gem", (2.5, 0.5))), world.actor(Person("ann"))
    foggy[0] = True
    world.remove(gem)
    world.step(0.1)
    assert not ann.beliefs.missing("gem")
    foggy[0] = False
    world.step(0.1)
    assert ann.beliefs.missing("gem")


def test_reach_walks_on_until_the_games_sight_is_clear():
    contract = cast()
    contract.action(reach=3)(poke)
    world = Stage(contract, "......")
    world.set_sight(curtained)
    x, _ = world.actor(Person("ann"), knows=[world.add(Item("gem", (4.5, 0.5)))]).do("poke", "gem")
    assert 3 <= x <= 3.5


def test_a_walk_arrives_in_the_dark():
    world = Stage(cast())
    world.set_sight(lambda a, b: False)
    assert world.actor(Person("ann")).do("goto", (2.5, 0.5)) is None


def test_a_sight_that_crashes_hides_things_and_is_named():
    world = Stage(cast())
    world.add(Item("gem", (1, 1)))
    ann = world.actor(Person("ann"))
    world.set_sight(lambda a, b: 1 / 0)
    with pytest.raises(ZeroDivisionError) as caught:
        world.step(0.1)
    assert ("line of sight" in caught.value.__notes__[0], ann.sees()) == (True, set())
