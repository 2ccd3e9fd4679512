"""Machines that the game ticks itself."""

import logging
import pickle
from collections import Counter
from dataclasses import dataclass, field

import pytest
from brains.reloading import reload

from pineal import ActionFailed, ContractError
from pineal.brains import RUNNING, SUCCESS, Machine, Rules, Tree, do, parallel, remember, sequence, wait


@dataclass
class Thing:
    log: list = field(default_factory=list)
    x: float = 0.0
    y: float = 0.0

    def creak(self):
        self.log.append("creak")


def say(word):
    return lambda me: me.log.append(word)


def machine(*names, **options):
    """A name such as "b in a" is nested. Each state logs its enter and its exit."""
    made = Machine("m", **options)
    for name, _, inside in (each.partition(" in ") for each in names):
        made.state(name, inside=inside or None, enter=say(f"+{name}"), exit=say(f"-{name}"))
    return made


def visits(run, ticks, dt=1):
    return [(run.tick(dt), run.state)[1] for _ in range(ticks)]


def lasting(me):
    try:
        while True:
            me.log.append((yield))
    finally:
        me.log.append("closed")


def test_it_leaves_from_the_inside_and_enters_from_the_outside():
    m = machine("a", "a1 in a", "b", "b1 in b", "b2 in b")
    m.go("a", "b2", on="jump", then=say("then"))
    m.go("b2", "b1", on="step")
    run = m.start(Thing())
    assert (run.send("step"), run.send("jump"), run.states) == (False, True, ("b", "b2"))
    run.send("step")
    run.halt()
    assert " ".join(run.me.log) == "+a +a1 -a1 -a then +b +b2 -b2 +b1 -b1 -b"
    assert (run.state, run.states, run.send("jump")) == (None, (), False)


def test_an_inner_state_answers_an_event_first_and_an_outer_one_a_condition():
    m = machine("a", "a1 in a", "outer", "inner")
    for terms in ({"on": "e"}, {"when": "me.x > 0"}):
        m.go("a1", "inner", **terms)
        m.go("a", "outer", **terms)
    by_event, by_condition = m.start(Thing()), m.start(Thing(x=1))
    by_event.send("e")
    by_condition.tick()
    assert (by_event.state, by_condition.state) == ("inner", "outer")


def test_an_event_sent_in_a_hook_waits_until_the_transition_is_over():
    def relay(me, run):
        me.log.append(run.send("on"))
        me.log.append(run.state)

    m = machine("a", "b", "c")
    m.go("a", "b", on="on", then=relay)
    m.go("b", "c", on="on")
    run = m.start(Thing())
    run.send("on")
    assert run.me.log == ["+a", "-a", False, "a", "+b", "-b", "+c"]


def test_events_that_set_each_other_off_for_ever_are_an_error():
    m = Machine("m")
    m.state("a", enter=lambda me, run: run.send("again"))
    m.go("a", "a", on="again")
    with pytest.raises(RuntimeError, match="without end"):
        m.start(Thing())


def test_an_event_brings_values_and_need_not_lead_anywhere():
    m = machine("up", "down", blackboard={"damage": 0, "health": 5})
    m.go("up", "down", on="hit", when="damage >= health")
    m.go("up", None, on="hit", then=remember(health="health - damage"))
    run = m.start(Thing())
    run.send("hit", damage=3)
    assert (run.state, run.blackboard["health"], run.me.log) == ("up", 2, ["+up"])
    run.send("hit", damage=3)
    assert run.state == "down"


def test_a_hook_may_name_a_method():
    m = Machine("m")
    m.state("a", enter="creak", exit="creak")
    m.go("a", "a", on="e", then="creak")
    run = m.start(Thing())
    run.send("e")
    assert run.me.log == ["creak"] * 4


@pytest.mark.parametrize("dt", [0.01, 0.1, 0.25])
def test_a_timer_goes_by_game_time_and_by_its_own_source(dt):
    m = machine("a", "a1 in a", "a2 in a", "b", blackboard={"patience": 1})
    m.go("a1", "a2", after=0.5)
    m.go("a", "b", after="patience")
    states = visits(m.start(Thing(), patience=2), round(2 / dt), dt)
    assert [(states.index(name) + 1) * dt for name in ("a2", "b")] == pytest.approx([0.5, 2])


def test_a_timer_from_any_state_counts_from_the_last_change():
    m = machine("rest", "a", "b")
    m.go("*", "rest", after=3)
    m.go("rest", "a", after=5)
    m.go("a", "b", after=2)
    assert visits(m.start(Thing()), 10)[4:] == ["a", "a", "b", "b", "b", "rest"]


def test_a_random_timer_is_drawn_once_for_each_stay():
    m = machine("a", "b")
    m.go("a", "b", after=lambda me, run: 10 * run.random())
    waits = [visits(m.start(Thing(), seed=seed), 10).count("a") for seed in range(300)]
    assert sum(waits) / 300 == pytest.approx(4.5, abs=0.5)


@pytest.mark.parametrize(("history", "back"), [(False, "x"), (True, "y1"), ("deep", "y2")])
def test_history_is_shallow_or_deep_and_ends_with_a_halt(history, back):
    m = Machine("m")
    m.state("work", history=history)
    for name, inside in (("x", "work"), ("y", "work"), ("y1", "y"), ("y2", "y"), ("lunch", None)):
        m.state(name, inside=inside)
    m.go("x", "y2", on="next")
    m.go("work", "lunch", on="bell")
    m.go("lunch", "work", on="bell")
    run = m.start(Thing())
    run.send("next")
    run.send("bell")
    run = reload(m, run)
    run.send("bell")
    assert run.state == back
    run.halt()
    assert visits(run, 1) == ["x"]


def test_the_stack_unwinds_in_order():
    m = machine("walk", "talk", "sneeze")
    m.go("walk", "talk", on="greet", push=True)
    m.go("*", "sneeze", on="dust", push=True)
    m.back("*", on="over")
    run = m.start(Thing())
    seen = [(run.send(event), run.state)[1] for event in ("greet", "dust", "dust", "over", "over", "over")]
    assert seen == ["talk", "sneeze", "sneeze", "talk", "walk", "walk"]


def test_transitions_from_any_state_do_not_undo_each_other():
    m = machine("well", "dead", "fleeing")
    m.go("*", "dead", when="me.x <= 0")
    m.go("*", "fleeing", when="me.x < 3")
    run = m.start(Thing(x=0))
    assert visits(run, 3) == ["dead"] * 3
    run.me.x = 1
    assert visits(run, 3) == ["fleeing"] * 3


def test_a_final_state_ends_the_machine_and_cannot_be_left():
    m = machine("a")
    m.state("end", final=True, enter=say("+end"), exit=say("-end"))
    m.go("a", "end", on="stop")
    m.go("*", "a", on="stop")
    m.go("*", "a", when="me.x > 0")
    run = m.start(Thing(x=1))
    assert (run.send("stop"), run.send("stop"), run.tick(), run.tick()) == (True, False, SUCCESS, SUCCESS)
    assert (reload(m, run).state, run.time, run.me.log) == ("end", 2, ["+a", "-a", "+end", "-end"])


def test_a_state_that_holds_a_final_one_is_done_only_when_it_gets_there():
    m = Machine("m")
    m.state("job", do=say("hum"))
    m.state("step", inside="job")
    m.state("last", inside="job", final=True)
    m.state("home")
    m.go("step", "last", after=3)
    m.go("job", "home", on="done")
    assert visits(m.start(Thing()), 3) == ["step", "step", "home"]


def test_a_failure_reaches_the_states_round_it_and_else_shows_in_why():
    def trip(me):
        yield
        raise ActionFailed("the floor is wet")

    for handled in (True, False):
        m = machine("job", "home")
        m.state("step", inside="job", do=trip)
        m.go("job", "home", on="failed", when=handled)
        run = m.start(Thing())
        assert visits(run, 4)[-1] == ("home" if handled else "step")
        assert ('"trip" failed, since the floor is wet' in str(reload(m, run).why())) is not handled


def test_what_a_state_does_is_stopped_before_its_exit():
    m = Machine("m")
    m.state("a", do=lasting, exit=say("-a"))
    m.state("b")
    m.go("a", "b", after=3)
    run = m.start(Thing())
    visits(run, 4)
    assert run.me.log == [1, "closed", "-a"]


def test_an_enter_that_lasts_has_each_tick_once_and_the_states_in_it_wait():
    def draw(me):
        me.log.append((yield))
        me.log.append((yield))

    m = Machine("m")
    m.state("a")
    m.state("b", enter=draw)
    m.state("b1", inside="b", do=say("do"))
    m.go("a", "b")
    run = m.start(Thing())
    for dt in (1, 2, 3):
        run.tick(dt)
    assert run.me.log == [2, 3, "do"]


def test_a_machine_holds_other_brains_and_sits_in_them():
    inner = Machine("inner")
    inner.state("wind", exit=say("-wind"))
    inner.state("rung", final=True)
    inner.go("wind", "rung", on="ring")
    rules = Rules("rules")
    rules.rule(True, say("rule"))
    outer = Machine("outer")
    outer.state("a", do=sequence(inner, wait(1)))
    outer.state("b", do=rules)
    outer.go("a", "b", on="done")
    run = Tree("tree", outer).start(Thing())
    run.tick()
    assert [choice.name for choice in run.why().choices] == ["tree", "outer", "sequence", "inner"]
    assert run.send("ring")
    assert [run.tick() for _ in range(3)] == [RUNNING] * 3
    assert run.me.log == ["-wind", "rule"]


def test_machines_hear_an_event_from_the_inside_out_and_otherwise_in_order():
    def listener(name, doing=None):
        m = Machine(name)
        m.state("a", do=doing)
        m.go("a", None, on="e", then=say(name))
        return m

    run = listener("outer", parallel(listener("first"), listener("second"))).start(Thing())
    run.tick()
    run.send("e")
    assert run.me.log == ["first", "second", "outer"]


def weather():
    m = machine("sun", "rain", "snow", every=0.5)
    m.go("sun", "rain", chance=0.3)
    m.go("sun", "snow", chance=0.1)
    m.go(["rain", "snow"], "sun", chance=0.4)
    m.act("rain", say("drip"), chance=0.5)
    return m


@pytest.mark.parametrize("dt", [1 / 60, 0.3, 2, 30])
def test_the_same_seed_takes_the_same_chances_at_any_frame_rate(dt):
    m = weather()
    steady, other = m.start(Thing(), seed=3), m.start(Thing(), seed=3)
    visits(steady, 60, 0.5)
    visits(other, round(30 / dt), dt)
    assert other.me.log == steady.me.log
    assert {"+snow", "drip"} <= set(other.me.log)


def test_chances_are_shares_of_one_draw():
    m = weather()
    counts = Counter(visits(m.start(Thing(), seed=seed), 1, 0.5)[0] for seed in range(3000))
    assert [counts[name] / 3000 for name in ("sun", "rain", "snow")] == pytest.approx([0.6, 0.3, 0.1], abs=0.025)


def test_a_long_tick_takes_the_chances_that_came_before_a_timer():
    m = machine("a", "lucky", "late")
    m.go("a", "late", after=50)
    m.go("a", "lucky", chance=0.5)
    assert visits(m.start(Thing(), seed=1), 1, 100) == ["lucky"]


def test_the_first_chance_comes_a_period_after_an_event_leads_to_it():
    m = machine("a", "b", "c", every=2)
    m.go("a", "b", on="e")
    m.go("b", "c", chance=1)
    for _ in range(2):
        run = m.start(Thing())
        run.tick(1.5)
        run.send("e")
        assert visits(run, 4, 0.5) == ["b", "b", "b", "c"]


def test_a_chance_on_an_event_is_taken_for_each_event_and_scaled_by_its_degree():
    m = machine("a")
    m.go("a", None, on="hit", chance=0.5, degree="me.x")
    run = m.start(Thing(x=0.4), seed=1)
    assert sum(run.send("hit") for _ in range(3000)) / 3000 == pytest.approx(0.2, abs=0.025)


def test_a_loaded_run_takes_the_chances_that_it_would_have():
    m = weather()
    kept, saved = m.start(Thing(), seed=5), m.start(Thing(), seed=5)
    for _ in range(80):
        saved = reload(m, saved)
        assert visits(saved, 1, 0.3) == visits(kept, 1, 0.3)
    assert (saved.me.log, saved.why()) == (kept.me.log, kept.why())


@pytest.mark.parametrize(
    ("x", "y", "state"), [(0.4, 0.2, "calm"), (0.6, 0.9, "afraid"), (0.9, 0.6, "angry"), (0.7, 0.7, "angry")]
)
def test_the_strongest_degree_wins_and_is_not_left_for_a_weaker(x, y, state):
    m = machine("calm", "angry", "afraid")
    m.go("*", "angry", degree="me.x")
    m.go("*", "afraid", degree="me.y")
    assert visits(m.start(Thing(x=x, y=y)), 4) == [state] * 4


def test_acts_are_blended_by_their_degrees_and_stop_at_none():
    m = machine("a")
    m.act("a", lambda me, degree: me.log.append(degree), degree="me.x")
    m.act("a", lasting, degree="me.y")
    run = m.start(Thing(x=0.25, y=1))
    run.tick()
    run.me.x, run.me.y = 7, 0
    run.tick()
    assert run.me.log == ["+a", 0.25, 1, "closed"]


def test_a_crash_in_a_hook_still_finishes_the_transition():
    m = Machine("m")
    m.state("a", exit=lambda me: 1 / 0)
    m.state("b", enter=say("+b"))
    m.go("a", "b", on="e")
    run = m.start(Thing())
    with pytest.raises(ZeroDivisionError):
        run.send("e")
    assert (run.state, run.me.log) == ("b", ["+b"])


def test_a_hook_that_hides_a_generator_is_an_error_each_time():
    m = machine("shut")
    m.state("open", enter=lambda me: lasting(me))
    m.go("shut", "open", on="push")
    for run in (m.start(Thing()) for _ in range(2)):
        with pytest.raises(ValueError, match="unfinished"):
            run.send("push")


def test_a_save_in_a_state_that_has_changed_starts_afresh(caplog):
    def version(*inner):
        m = Machine("m")
        m.state("a", do=do("creak"))
        for name in inner:
            m.state(name, inside="a")
        return m

    run = version().start(Thing())
    run.tick()
    with caplog.at_level(logging.WARNING):
        run = reload(version("new"), run)
    assert (visits(run, 1), run.me.log) == (["new"], ["creak"] * 2)
    assert "has changed" in caplog.text


def test_one_that_is_in_use_can_be_pickled():
    m = Machine("m")
    m.state("a", exit=Thing.creak)
    m.go("a", "a", on="e")
    m.start(Thing()).send("e")
    run = pickle.loads(pickle.dumps(m)).start(Thing())
    assert (run.send("e"), run.me.log) == (True, ["creak"])


def test_it_says_how_it_came_to_be_where_it_is():
    m = Machine("m")
    for name, inside in (("a", None), ("b", None), ("b1", "b")):
        m.state(name, inside=inside)
    m.go("a", "b", after=2, when="me.x == 0")
    m.go("*", "a", on="reset", push=True)
    run = m.start(Thing())
    visits(run, 3)
    [choice] = run.why().choices
    assert choice.words == "has been in b > b1 since 2.0 s: it came from a after 2 s, when me.x == 0"
    assert choice.picture == "  a\n> b\n>   b1\n+ a -> b: after 2 s, when me.x == 0\n  any -> a: on reset"


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda m: m.go("idel", "idle"), "no state 'idel'.*'idle'"),
        (lambda m: m.go("idle", "ned"), "no state 'ned'"),
        (lambda m: m.go("idle", ""), "no state ''"),
        (lambda m: m.go([], "idle"), r"no state \[\]"),
        (lambda m: m.act("nap", print), "no state 'nap'"),
        (lambda m: m.state("b", inside="idel"), "no state 'idel'"),
        (lambda m: m.state("idle"), "already has"),
        (lambda m: m.state("b", inside="end"), "is final"),
        (lambda m: m.state("b", exit=lasting), "over at once"),
        (lambda m: m.state("b", history="shallow"), "history= takes"),
        (lambda m: (m.state("b", history=True), m.start(None)), "'b'.* has a history, but no states"),
        (lambda m: m.go("end", "idle"), "'end' is final"),
        (lambda m: m.go("idle", None), "give it on="),
        (lambda m: m.go("idle", "end", on=print), "use when="),
        (lambda m: m.go("idle", "end", after=-1), "0 or more"),
        (lambda m: m.go("idle", "end", after=(1, 2)), "0 or more"),
        (lambda m: m.go("idle", "end", chance=30), "chance of .* from 0 to 1"),
        (lambda m: m.go("idle", "end", degree=float("nan")), "degree of .* from 0 to 1"),
        (lambda m: (m.go("idle", "end", degree="me.x"), m.start(Thing(x=float("nan"))).tick()), "idle -> end.*nan"),
        (lambda m: (m.go("idle", "end", when="hp < 1"), m.start(None)), "reads 'hp'"),
        (lambda m: m.start(None).send("stpo"), "no event 'stpo'.*'stop'"),
        (lambda m: m.start(None).send("stop", force=1), "no 'force'"),
        (lambda m: (m.start(None), m.state("late")), "in use"),
        (lambda m: Machine("empty").start(None), "no states"),
        (lambda m: Machine("m", every=0), "above 0"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    m = Machine("m")
    m.state("idle")
    m.state("end", final=True)
    m.go("idle", "end", on="stop")
    with pytest.raises(ContractError, match=words):
        mistake(m)
