import pytest
from support import attempt, happenings, run
from world.arena import Arena, doing, idle
from world.stage import Item, Person, Stage, cast, ending

import pineal


@pytest.fixture
def world():
    with Arena() as world:
        yield world


def worker(world, *request):
    """Add an agent with one action to do. The list returned gets the time at which each try begins."""
    tries = []

    async def plan(me):
        tries.append(round(me.time, 3))
        await me.do(*request)

    world.agent("orc", plan)
    return tries


@pytest.mark.parametrize("times", [1, 2])
@pytest.mark.parametrize(("steps", "tries"), [(0, [0.1]), (1, [0.1, 0.2]), (5, [0.1, 0.6])])
def test_an_interrupted_plan_starts_again_and_has_not_failed(world, times, steps, tries):
    begun = worker(world, "work")
    run(world, steps / 10)
    for _ in range(times):
        world.interrupt("orc")
    run(world, 3)
    assert (begun, world.log, world.why("orc").failure) == (tries, [("orc", "work")], None)


def test_an_instant_action_that_was_only_asked_for_is_stopped_too(world):
    worker(world, "shoot", (1, 1))
    world.step(0)
    world.interrupt("orc", 1)
    run(world, 0.9)
    assert world.log == []


def test_a_plan_may_catch_the_interruption_and_keeps_its_progress(world):
    async def plan(me):
        me.note(f"my last try was {me.progress.get('code')}")
        me.progress["code"] = (await attempt(me.do("work", 9))).code
        await idle(me)

    world.agent("orc", plan)
    run(world, 1)
    world.interrupt("orc")
    run(world, 1)
    assert world.why("orc").chain[0].notes == ("my last try was interrupted",)


def test_a_stun_ends_by_itself_and_a_shorter_one_does_not_cut_it(world):
    begun = worker(world, "work")
    run(world, 0.5)
    world.interrupt("orc", 2)
    world.interrupt("orc", 1)
    run(world, 5)
    assert begun == [0.1, 2.5]


def test_a_stun_does_not_end_a_suspension(world):
    begun = worker(world, "work")
    world.suspend("orc")
    world.interrupt("orc", 1)
    run(world, 5)
    assert begun == []
    world.resume("orc")
    world.resume("orc")
    run(world, 2)
    assert world.log == [("orc", "work")]


def test_a_suspended_agent_perceives_and_is_moved_by_the_game_but_does_not_answer(world):
    async def enquire(me):
        answers.append(await attempt(me.ask("orc", "tool", timeout=1)))

    answers = []
    worker(world, "work", 9)
    run(world, 1)
    walk = world.request("orc", "goto", (2.5, 0.5))
    world.suspend("orc")
    line = world.say("orc", "Follow me")
    world.agent("elf", enquire)
    run(world, 3)
    assert (walk.state, line.state, type(answers[0])) == ("succeeded", "succeeded", TimeoutError)
    assert list(world.view("orc")) == ["elf"]


def test_words_cut_off_by_a_suspension_are_no_failure(world):
    async def greet(me):
        await me.tell(None, "Hello")

    said = happenings(world, "said")
    world.agent("orc", greet)
    world.step(0)
    world.suspend("orc")
    world.step(0.1)
    assert (said, world.why("orc").failure) == ([], None)
    world.resume("orc")
    run(world, 0.2)
    assert len(said) == 1


def test_a_background_goal_outlasts_an_interruption_but_not_a_suspension(world):
    async def watch(me):
        begun.append(me.time)
        await idle(me)

    mind, begun = pineal.Mind(world.contract), []
    mind.goal("watch", when=True, background=True)(watch)
    world.agent("orc", mind)
    world.step(0)
    world.interrupt("orc")
    world.step(1)
    world.suspend("orc")
    world.resume("orc")
    world.step(1)
    assert begun == [0, 2]


@pytest.mark.parametrize("advance", [lambda world: world.step(0.5), lambda world: world.turn("orc")])
def test_why_tells_of_a_suspension_at_once(world, advance):
    worker(world, "work", 9)
    advance(world)
    advance(world)
    world.suspend("orc")
    for _ in range(2):
        why = world.why("orc")
        assert (why.action, why.goal, str(why)) == (None, None, "orc is suspended by the game.")
        advance(world)
    world.resume("orc")
    assert "suspended" not in str(world.why("orc"))
    advance(world)
    assert world.why("orc").action == "work"


@pytest.mark.parametrize("lasting", [False, True])
def test_a_handler_may_stun_its_own_body(world, lasting):
    def trip():
        world.interrupt("hero", 1)

    def stumble():
        trip()
        yield

    world.hook = stumble if lasting else trip
    deed = world.request(world.add(Person("hero")), "trigger")
    world.step(0.1)
    assert ending(deed) == (("cancelled", "interrupted") if lasting else ("succeeded", "ok"))


def test_a_joint_handler_that_interrupts_the_mate_ends_both_halves():
    contract = cast()

    @contract.action(joint=True)
    def throw(me: Person, mate: Person):
        world.interrupt(mate)
        yield

    world = Stage(contract)
    ann, bob = world.add(Person("ann")), world.add(Person("bob"))
    deeds = [world.request(ann, throw, bob), world.request(bob, throw, ann)]
    world.step(0.1)
    assert [deed.code for deed in deeds] == ["mate_withdrew", "interrupted"]


@pytest.mark.parametrize("kind", ["requested", "started"])
def test_a_listener_may_interrupt_an_action_before_its_handler(world, kind):
    world.listen(lambda h: world.interrupt(h.who) if h.kind == kind else None)
    deed = world.request(world.add(Person("hero")), "shoot", (1, 1))
    world.step(0.1)
    assert (deed.code, world.log) == ("interrupted", [])


@pytest.mark.parametrize("stop", [Arena.suspend, lambda world, id: world.interrupt(id, 99)])
def test_a_listener_may_resume_a_body_as_it_is_stopped(world, stop):
    worker(world, "work")
    run(world, 0.5)
    world.listen(lambda h: world.resume("orc") if h.kind == "ended" else None)
    stop(world, "orc")
    run(world, 2)
    assert world.log == [("orc", "work")]


def test_a_plans_finally_may_stun_another(world):
    async def grudge(me):
        try:
            await idle(me)
        finally:
            world.interrupt("orc", 2)

    begun = worker(world, "work")
    world.agent("elf", grudge)
    run(world, 0.5)
    world.remove("elf")
    run(world, 3)
    assert begun == [0.1, 2.5]


def test_a_bad_length_of_stun_interrupts_nothing(world):
    deed = world.request(world.add(Person("hero")), "work")
    with pytest.raises(ValueError, match="seconds must be"):
        world.interrupt("hero", -1)
    run(world, 1)
    assert deed.state == "succeeded"


# Actions that cannot be interrupted.


@pytest.mark.parametrize(
    "upset", [lambda w, deed: deed.cancel(), lambda w, _: w.interrupt("hero", 5), lambda w, _: w.suspend("hero")]
)
def test_an_uninterruptible_action_runs_to_its_end(world, upset):
    deed = world.request(world.add(Person("hero")), "chant")
    run(world, 1)
    upset(world, deed)
    run(world, 1)
    assert deed.state == "succeeded"


def test_a_plan_that_waits_for_it_is_not_started_again(world):
    begun = worker(world, "chant")
    run(world, 1)
    world.interrupt("orc")
    run(world, 5)
    assert (begun, world.log) == ([0.1], [("orc", "fire")])


def test_the_walk_before_it_can_be_interrupted(world):
    deed = world.request(world.add(Person("hero")), "lift", world.add(Item("rock", (6.5, 0.5))))
    run(world, 1)
    world.interrupt("hero")
    assert deed.code == "interrupted"


def test_only_the_newest_request_waits_for_it_and_is_then_as_safe(world):
    hero, deeds = world.add(Person("hero")), []
    for spell, seconds in [("fire", 0.5), ("ice", 0.5), ("mud", 2), ("fog", 4)]:
        deeds.append(world.request(hero, "chant", spell))
        run(world, seconds)
    assert [deed.code for deed in deeds] == ["ok", "preempted", "ok", "ok"]
    assert [spell for _, spell in world.log] == ["fire", "mud", "fog"]


def test_why_names_an_action_that_the_mind_could_not_stop(world):
    mind = pineal.Mind(world.contract)
    mind.goal("chant", when=True)(doing("chant"))
    mind.goal("flee", when="me.hp < 5", priority=1)(doing("goto", (9, 9)))
    orc = world.agent("orc", mind)
    run(world, 0.5)
    assert world.why("orc").goal == "chant"
    orc.hp = 1
    run(world, 0.5)
    assert str(world.why("orc")) == 'orc is doing "chant", since that cannot be interrupted.'
    run(world, 2)
    assert (world.why("orc").goal, world.log) == ("flee", [("orc", "fire")])
