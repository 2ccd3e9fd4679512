import math

import pytest
from support import attempt, run, script
from world.arena import Arena, doing, idle
from world.stage import Door, Item, Person, ending

import pineal

FIELD = ("." * 9 + "\n") * 9


async def hunt(me):
    await me.do("strike", "hero")


async def snipe(me):
    await me.do("shoot", me.beliefs.get("hero").pos)


async def toil(me):
    await me.do("work")


async def snipe_on(me):
    while True:
        await snipe(me)


async def boast_and_snipe(me):
    await me.tell(None, "Got you!")
    await me.route("hero")
    await snipe(me)


@pytest.mark.parametrize("plan", [snipe, snipe_on, boast_and_snipe])
@pytest.mark.parametrize("steps", ["none", "before", "between"])
def test_a_monster_aims_at_where_the_hero_is_now(plan, steps):
    world = Arena()
    hero = world.add(Person("hero", (0.5, 3.5)))
    world.agent("orc", plan, standing=True)
    if steps == "before":
        world.step(0)
    for x in range(1, 6):
        hero.pos = (x + 0.5, 3.5)
        assert world.turn("orc").args == (hero.pos,)
        if steps == "between":
            world.step(0.1)
    assert len(world.log) == 5


def test_a_chaser_walks_or_strikes_and_never_hits_from_afar():
    world = Arena(FIELD)
    hero = world.add(Person("hero", (3.5, 3.5)))
    orc = world.agent("orc", hunt, standing=True)
    world.rounds(2, "orc")
    assert (orc.pos, hero.hp) == ((2.5, 2.5), 10)
    hero.pos = (4.5, 4.5)
    world.turn("orc")
    assert (orc.pos, hero.hp) == ((3.5, 3.5), 10)
    assert ending(world.turn("orc")) == ("succeeded", "ok")
    assert world.log == [("orc", "strike", math.sqrt(2))]


def test_a_round_lasts_dt_however_many_take_turns():
    world = Arena()
    for id in "abc":
        world.agent(id, toil, standing=True)
    assert world.rounds(4, *"abc") == ["work"] * 12
    assert (world.time, len(world.log)) == (3, 12)


def test_a_long_action_is_one_deed_over_several_turns():
    world = Arena()
    world.agent("orc", doing("work", 3))
    deeds = [(deed := world.turn("orc"), deed.done) for _ in range(3)]
    assert deeds == [(deed, False), (deed, False), (deed, True)]
    assert (deed.value, world.turn("orc")) == (3, None)


def test_sleeps_and_every_count_in_rounds():
    async def doze(me):
        await me.sleep(2)
        await toil(me)

    world = Arena()
    world.agent("sleeper", doze)
    mind = pineal.Mind(world.contract)
    mind.goal("work now and then", when=True, every=3)(toil)
    world.agent("slow", mind)
    turns = world.rounds(7, "sleeper", "slow")
    assert turns[::2] == [None, None, "work", None, None, None, None]
    assert turns[1::2] == ["work", None, None, "work", None, None, "work"]


def test_a_failing_goal_rests_for_ever_more_turns():
    def fumble():
        raise pineal.ActionFailed("butterfingers")

    world = Arena()
    world.hook = fumble
    world.agent("orc", doing("trigger"), standing=True)
    assert [turn for turn, action in enumerate(world.rounds(10, "orc")) if action] == [0, 1, 2, 4, 8]


def test_what_is_free_or_refused_does_not_use_up_the_turn():
    async def busy(me):
        await me.do("wink")
        assert (await attempt(me.do("open", "door"))).code == "needs"
        await me.look(Item)
        async with me.claim("gem"):
            await toil(me)

    world = Arena()
    world.add(Door("door", (1.5, 0.5), locked=True))
    world.add(Item("gem", (0.5, 1.5)))
    world.agent("orc", busy)
    assert world.rounds(1, "orc") == ["work"]
    assert world.claims() == {"gem": "orc"}
    assert (world.turn("orc"), world.claims()) == (None, {})


def test_a_mind_that_never_settles_on_an_action_passes():
    async def dither(me):
        while True:
            await me.do("wink")

    world = Arena()
    world.agent("orc", dither)
    assert (world.turn("orc"), len(world.log)) == (None, 32)


def test_steps_leave_a_turn_taker_alone_until_its_turns_are_ended():
    world = Arena(FIELD)
    orc = world.agent("orc", doing("goto", (5.5, 0.5)))
    deed = world.turn("orc")
    world.resume("orc")
    run(world, 9)
    assert (orc.pos, deed.done, world.why("orc").action) == ((1.5, 0.5), False, "goto")
    world.end_turns("orc")
    run(world, 4.1)
    assert (orc.pos, deed.state) == (pytest.approx((5.5, 0.5)), "succeeded")


def test_a_player_does_what_was_asked_in_its_own_turn():
    world = Arena(FIELD)
    hero = world.add(Person("hero"))
    world.agent("orc", idle, (5.5, 0.5))
    assert world.turn(hero) is None
    deed = world.request(hero, "goto", (1.5, 1.5))
    world.turn("orc")
    assert hero.pos == (0.5, 0.5)
    assert world.turn(hero) is deed
    assert (hero.pos, deed.state, world.view(hero).body.pos) == ((1.5, 1.5), "succeeded", (1.5, 1.5))


def test_only_the_newest_request_gets_the_turn():
    world = Arena()
    hero = world.add(Person("hero"))
    first, second = world.request(hero, "shoot", (1, 1)), world.request(hero, "shoot", (2, 2))
    assert world.turn(hero) is second
    assert (first.code, world.log) == ("preempted", [("hero", "shoot", (2, 2))])


def test_the_games_request_takes_the_turn_from_the_mind():
    world = Arena()
    world.agent("orc", toil, standing=True)
    for _ in range(2):
        deed = world.request("orc", "shoot", (1, 1))
        assert world.turn("orc") is deed
        assert deed.state == "succeeded"
        assert world.rounds(2, "orc")[-1] == "work"


def test_a_stun_given_in_anothers_turn_costs_a_turn_for_each_second():
    world = Arena()
    hero = world.add(Person("hero"))
    world.agent("orc", toil, standing=True)
    world.rounds(1, hero, "orc")
    world.turn(hero)
    world.interrupt("orc", 2)
    assert world.rounds(3, "orc", hero)[::2] == [None, None, "work"]


def test_a_question_is_answered_in_the_others_turn():
    async def enquire(me):
        answers.append((await me.ask("elf", "tool"), me.time))

    world, answers = Arena(), []
    world.agent("orc", enquire)
    world.agent("elf", idle)
    world.rounds(2, "orc", "elf")
    assert answers == [("axe", 1)]


def dancers():
    async def invite(me):
        await me.propose("dance", "elf")

    world = Arena()
    world.agent("orc", invite)
    mind = pineal.Mind(world.contract)
    mind.agree("dance")
    world.agent("elf", mind)
    return world


@pytest.mark.parametrize("order", [("orc", "elf"), ("elf", "orc")])
def test_a_joint_action_is_done_once_in_turns(order):
    world = dancers()
    world.rounds(8, *order)
    assert [entry[:2] for entry in world.log] == [("orc", "dance")]
    assert world.why("orc").failure is world.why("elf").failure is None


def test_a_joint_action_with_one_who_lives_by_steps_goes_at_the_leads_pace():
    world = dancers()
    world.turn("orc")
    run(world, 0.5)
    deed = world.turn("orc")
    run(world, 5)
    assert (deed.action, deed.done) == ("dance", False)
    assert world.turn("orc").state == "succeeded"


def test_a_commanders_turn_moves_each_body_once():
    async def advance(me):
        for march in [me.start("goto", (8.5, unit.pos[1]), body=unit) for unit in me.bodies]:
            await march

    world = Arena(FIELD, person={"commands": "me.tool == 'baton' and it.tool == 'axe'"})
    units = [world.add(Person(y, (0.5, y + 0.5))) for y in (1, 2)]
    world.add(Person("king", tool="baton"), script(world.contract, advance))
    world.rounds(2, "king")
    world.suspend(1)
    world.rounds(2, "king")
    assert [unit.pos[0] for unit in units] == [2.5, 4.5]
    assert "1 is suspended" in str(world.why("king"))
    world.resume(1)
    world.rounds(12, "king")
    assert [unit.pos[0] for unit in units] == [8.5, 8.5]


def test_an_agent_may_be_removed_in_its_own_turn():
    world = Arena()
    world.agent("orc", doing("trigger"))
    world.hook = lambda: world.remove("orc")
    assert world.turn("orc").state == "succeeded"
    with pytest.raises(pineal.ContractError, match="'orc' is not in the world"):
        world.turn("orc")


def test_a_turn_cannot_be_taken_from_a_handler():
    world = Arena()
    world.agent("orc", doing("trigger"))
    world.hook = lambda: world.turn("orc")
    with pytest.raises(RuntimeError, match="turn was called from inside"):
        world.turn("orc")


@pytest.mark.parametrize("dt", [-1, math.nan, math.inf, "1", None])
def test_a_turn_of_a_bad_length_changes_nothing(dt):
    world = Arena()
    world.agent("orc", toil)
    with pytest.raises(ValueError, match="the length of a turn"):
        world.turn("orc", dt)
    run(world, 2)
    assert world.log == [("orc", "work")]


@pytest.mark.parametrize("seconds", [1, 2])
@pytest.mark.parametrize("turns_before", [0, 2])
@pytest.mark.parametrize("between", [None, 0, 1, 5])
def test_a_stun_costs_as_many_turns_as_it_has_seconds(seconds, turns_before, between):
    world = Arena()
    world.agent("orc", toil, standing=True)
    world.rounds(turns_before, "orc")
    world.interrupt("orc", seconds)
    actions = []
    for _ in range(4):
        if between is not None and (turns_before or actions):
            world.step(between)
        actions += world.rounds(1, "orc")
    assert actions == [None] * seconds + ["work"] * (4 - seconds)
