"""Far from the player, agents do less work and live the same lives."""

import pytest
from support import happenings, run, script
from world.stage import Door, Item, Person, Stage, cast

import pineal

YARD = """
............
.####.#####.
.#........#.
.####.#####.
............
"""
ROUND = [(11.5, 0.5), (11.5, 4.5), (5.5, 2.5), (0.5, 4.5), (0.5, 0.5)]


def patrol(far, *, upset=lambda world: None):
    """Returns each arrival, and the number of moves that it took."""
    contract, arrivals = cast(speed=3), []

    async def go_round(me):
        while (stop := me.progress.get("stop", 0)) < len(ROUND):
            await me.do("goto", ROUND[stop])
            me.progress["stop"] = stop + 1
            arrivals.append((me.body.pos, me.time))
            await me.sleep(0.35)

    world = Stage(contract, YARD)
    world.add(Door("door", (5.5, 3.5)))
    world.add(Person("guard"), script(contract, go_round), knows=[Door])
    world.focus(world.add(Person("you", (500, 0) if far else (5, 0))), beyond=50, every=1)
    moves = happenings(world, "changed")
    run(world, 2.4, dt=1 / 60)
    upset(world)
    run(world, 25, dt=1 / 60)
    assert world.stats.distant == far
    return arrivals, len(moves)


@pytest.mark.parametrize(
    "upset",
    [lambda world: None, lambda world: world.interrupt("guard", 1), lambda world: world.load(world.save())],
    ids=["undisturbed", "stunned", "loaded"],
)
def test_a_distant_guard_goes_its_round_as_a_near_one_does_in_far_fewer_moves(upset):
    (near, fine), (far, coarse) = patrol(False, upset=upset), patrol(True, upset=upset)
    assert [place for place, _ in far] == [place for place, _ in near] == ROUND
    assert [time for _, time in far] == pytest.approx([time for _, time in near], abs=0.1)
    assert coarse * 20 < fine


def test_distant_agents_notice_and_poll_less_often_each_on_its_own_beat_and_at_once_when_the_player_comes():
    contract, noticed, polls = cast(sight=50), {}, []
    mind = pineal.Mind(contract)

    @mind.goal(when="item.heat > 0", every=0)
    async def notice(me, item: Item):
        heat = noticed[me.id] = item.heat
        await me.until("item.heat != heat", heat=heat)

    @mind.goal(when=lambda me: polls.append(me.id))
    async def never(me):
        pass

    world = Stage(contract)
    item, you = world.add(Item("item", (1.0, 1.0))), world.add(Person("you", (500, 0)))
    for number in range(50):
        world.add(Person(number), mind)
    world.focus(you, beyond=100, every=1)
    run(world, 2)
    polls.clear()
    run(world, 10)
    assert polls.count(7) == 10
    item.heat = 1
    run(world, 0.5)
    assert 10 < len(noticed) < 40
    run(world, 0.5)
    assert len(noticed) == 50
    you.pos, item.heat = (20, 0), 2
    run(world, 0.2)
    assert (set(noticed.values()), world.stats.distant) == ({2}, 0)
    polls.clear()
    run(world, 1)
    assert polls.count(7) == 10


def test_the_dead_stay_dead_and_what_was_done_far_away_stays_done():
    contract = cast(sight=30, speed=4)

    @contract.action(reach=1, takes=0.5)
    def slay(me: Person, rat: Item):
        world.remove(rat)
        me.gold += 1

    mind = pineal.Mind(contract)

    @mind.goal(when=True, best="-distance(me, rat)")
    async def hunt(me, rat: Item):
        await me.do(slay, rat)

    world = Stage(contract)
    for number in range(6):
        world.add(Item(number, (3.0 * number, 4.0 * (number % 2))))
    hunter, you = world.add(Person("hunter"), mind), world.add(Person("you", (500, 0)))
    world.focus(you, beyond=50)
    added = happenings(world, "added")
    for x in (500, 5, 500, 5):
        you.pos = (x, 9)
        run(world, 4)
    assert (hunter.gold, added, world.view("hunter").all(Item), world.view("you").all(Item)) == (6, [], [], [])


@pytest.mark.parametrize("upset", [lambda w: w.set_level(pineal.Level.from_text(YARD)), lambda w: w.interrupt("guard")])
def test_a_stride_that_is_owed_is_not_taken_from_where_the_game_has_put_the_body(upset):
    contract = cast()

    async def stroll(me):
        await me.do("goto", (11.5, 0.5))

    world = Stage(contract, YARD)
    guard = world.add(Person("guard"), script(contract, stroll))
    world.focus((500, 0), beyond=10, every=5)
    run(world, 2)
    guard.pos = (3.5, 4.5)
    upset(world)
    assert guard.pos == (3.5, 4.5)


def test_a_distant_agent_hears_events_and_answers_at_once():
    contract = cast()
    contract.event("Bang")
    world = Stage(contract)
    world.focus((500, 0), beyond=10, every=30)
    ann, bob = world.actor(Person("ann")), world.add(Person("bob"), pineal.Mind(contract))
    run(world, 1)
    bob.tool = "saw"
    world.emit("Bang", pos=(1, 1))
    assert ann.call(lambda me: me.ask("bob", "tool"), seconds=0.4) == "saw"
    assert len(world.view("bob").all("Bang")) == 1
    assert world.stats.distant == 2
    world.focus()
    world.step(0)
    assert world.stats.distant == 0


@pytest.mark.parametrize(
    ("places", "terms", "message"),
    [
        ([(0, 0)], {}, "beyond is the distance"),
        (["yuo"], {"beyond": 5}, "did you mean 'you'"),
        ([], {"every": -1}, "every"),
    ],
)
def test_bad_focus(places, terms, message):
    world = Stage(cast())
    world.add(Person("you"))
    with pytest.raises(ValueError, match=message):
        world.focus(*places, **terms)
