import pytest
from brains.reloading import reloaded
from brains.waking import wakings
from brains.yard import Log, Wolf, Worker, contract, fill, saw, wave
from support import happenings, run

import pineal
from pineal.brains import Machine, do, find, remember


@pytest.fixture
def world():
    with pineal.World(contract, strict=True) as world:
        yield world


def state(world, who="ann"):
    return world.why(who).choices[0].chosen


def logged(log, *names, **doing):
    m = Machine("m")
    for name in (*names, *doing):
        hooks = {
            key: (lambda word: lambda me: log.append(word))(sign + name)
            for key, sign in (("enter", "+"), ("exit", "-"))
        }
        m.state(name, do=doing.get(name), **hooks)
    return m


def woodcutter():
    """It has some of everything that must be saved."""
    m = Machine("woodcutter", every=0.4)
    m.state("work", history=True)
    m.state("look", inside="work")
    m.state("cut", inside="work", do=do(saw, "log"))
    m.state("stroll", inside="work", enter=wave, do=do("goto", "me.home"))
    m.state("rest", do=do("goto", (0.5, 2.5)))
    m.go("look", "cut", when=find("log", Log, "not log.cut"), chance=0.6)
    m.go("cut", "stroll", on="done")
    m.go("stroll", "look", on="done")
    m.go("work", "rest", after=lambda me, run: 3 + run.random())
    m.go("rest", "work", chance=0.5)
    return m


def history(every=0, **options):
    """What happens in 20 s, with a save and a load into a new world after `every` steps."""
    world, mind, seen = pineal.World(contract, seed=4, strict=True, **options), woodcutter().mind(contract), []
    ann, logs = fill(world, mind)
    for step in range(1, 201):
        world.step(0.1)
        seen.append((round(ann.pos[0], 6), round(ann.pos[1], 6), ann.carried, ann.waves))
        if every and step % every == 0:
            world = reloaded(world, contract, ann, mind, logs)
    seen.append(world.why("ann").choices)
    world.close()
    return seen


@pytest.fixture(scope="module")
def unbroken():
    seen = history()
    assert seen[-2][2] == 2
    return seen


@pytest.mark.parametrize("every", [3, 7])
def test_saving_and_loading_changes_nothing(unbroken, every):
    assert history(every) == unbroken


@pytest.mark.slow
def test_it_runs_the_same_in_a_worker(unbroken):
    assert history(host="process", lockstep=True) == unbroken


def test_preemption_runs_the_exits_and_it_goes_on_where_it_was(world):
    log = []
    m = logged(log, "a", b=wave, c=do("goto", (6.5, 0.5)))
    m.go("a", "b")
    m.go("b", "c", after=2)
    mind = m.mind(contract)

    @mind.goal(when="me.alarm", done="not me.alarm", every=0, priority=1)
    async def freeze(me):
        await me.sleep(99)

    ann, _ = fill(world, mind)
    for alarm, seconds in ((False, 1), (True, 0.5), (False, 1.5), (True, 1), (False, 3)):
        ann.alarm, before = alarm, ann.pos
        run(world, seconds)
        assert not alarm or ann.pos[0] - before[0] < 0.3
    assert " ".join(log) == "+a -a +b -b +b -b +c -c +c"
    assert (ann.waves, ann.pos) == (1, (6.5, 0.5))


@pytest.mark.parametrize("stop", ["remove", "suspend", "close"])
def test_stopping_a_mind_runs_the_exits(world, stop):
    log = []
    ann, _ = fill(world, logged(log, "a").mind(contract))
    run(world, 0.3)
    world.close() if stop == "close" else (getattr(world, stop)(ann), world.step(0.1))
    assert log == ["+a", "-a"]


def test_a_stun_is_no_failure(world):
    m = logged([], walk=do("goto", (4.5, 0.5)), lost=None)
    m.go("walk", "lost", on="failed")
    ann, _ = fill(world, m.mind(contract))
    for seconds in (0, 1):
        run(world, 0.5)
        world.interrupt(ann, seconds)
    run(world, 3)
    assert (state(world), ann.pos) == ("walk", (4.5, 0.5))


def test_chances_are_not_saved_up_while_it_is_suspended(world):
    rolls = []
    m = logged([], "a")
    m.act("a", lambda me: rolls.append(round(me.time, 1)), chance=1)
    ann, _ = fill(world, m.mind(contract))
    run(world, 1.5)
    world.interrupt(ann, 3)
    run(world, 5)
    assert rolls == [1.1, 5.1, 6.1]


def test_an_exit_may_be_an_action_which_outlives_the_state(world):
    m = Machine("m")
    m.state("a", exit=wave)
    m.state("b")
    m.go("a", "b", after=1)
    ann, _ = fill(world, m.mind(contract))
    run(world, 2)
    assert (state(world), ann.waves) == ("b", 1)


def test_a_refusal_is_the_event_failed_or_else_shows_in_why(world):
    m = logged([], first="boast", second="boast")
    m.go("first", "second", on="failed")
    fill(world, m.mind(contract))
    ended = happenings(world, "ended")
    run(world, 3)
    assert (state(world), len(ended)) == ("second", 2)
    assert '"boast" failed, since' in str(world.why("ann"))


def test_what_it_is_told_is_an_event_with_its_sender_and_content(world):
    m = logged([], "idle", come=do("goto", "sender"), fetch=do(saw, "wanted"))
    m.go("*", "come", on="here")
    m.go("*", "fetch", on="saw", when="sender.courage > 0.6", then=remember(wanted="content[1]"))
    ann, logs = fill(world, m.mind(contract))
    boss, boy = world.add(Worker("boss", (0.5, 4.5), courage=1)), world.add(Worker("boy", (0.5, -4.5)))
    world.say(boy, ["saw", logs[0]], to=ann)
    world.say(boy, "nonsense")
    world.say(boss, "here", to=boy)
    run(world, 1)
    assert state(world) == "idle"
    world.say(boy, "here")
    run(world, 3)
    assert ann.pos[1] < -3
    world.say(boss, ["saw", logs[1]], to=ann)
    run(world, 6)
    assert [log.cut for log in logs] == [False, True]


def test_events_of_one_step_are_taken_in_order(world):
    log = []
    m = logged(log, "a", "b", "c")
    m.go("a", "b", on="one")
    m.go("b", "c", on="two")
    boss = world.add(Worker("boss", (0.5, 4.5)))
    fill(world, m.mind(contract))
    world.say(boss, "one")
    world.say(boss, "two")
    run(world, 0.5)
    assert " ".join(log) == "+a -a +b -b +c"


def test_a_plan_awaits_it_until_its_final_state(world):
    m = logged([], first=wave)
    m.state("end", final=True)
    m.go("first", "end", on="done")
    mind = pineal.Mind(contract)

    @mind.goal(when=True, every=None)
    async def twice(me):
        await m(me)
        await m(me)
        await me.do("goto", (1.5, 0.5))

    ann, _ = fill(world, mind)
    run(world, 3)
    assert (ann.waves, ann.pos) == (2, (1.5, 0.5))


def test_in_turns_it_loses_none_between_states(world):
    m = logged([], out=do("goto", (4.5, 0.5)), greet=wave, home=do("goto", "me.home"))
    m.go("out", "greet", on="done")
    m.go("greet", "home", when="me.waves > 0")
    ann, _ = fill(world, m.mind(contract))
    assert [world.turn(ann).action for _ in range(5)] == ["goto", "goto", "wave", "goto", "goto"]
    assert (ann.pos, world.turn(ann)) == ((0.5, 0.5), None)


def test_one_that_waits_is_not_woken(world):
    m = logged([], "a", "b", "c")
    m.go("a", "b", after=10)
    m.go("*", "a", on="reset")
    m.go("b", "c", when=find("wolf", Wolf))
    m.go("*", "c", when="me.alarm")
    m.act("a", wave, degree="me.carried")
    fill(world, m.mind(contract))
    run(world, 0.5)
    woken = wakings(world, 19.5)
    assert (state(world), woken[0], len(woken) <= 3) == ("b", 10.1, True)
    world.add(Wolf("wolf", (2, 2)))
    run(world, 0.2)
    assert state(world) == "c"
