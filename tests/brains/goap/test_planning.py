"""Plans over the game's own objects, with no world."""

import enum
import functools
import heapq
import json
import pickle
import re
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pineal
from pineal.brains import FAILURE, RUNNING, SUCCESS, Planner, find


def nothing(me):
    pass


def steps(plan):
    return [str(step) for step in plan.steps]


@dataclass
class Miner:
    ore: int = 0
    tool: bool = False

    def mine(self):
        self.ore += 1

    def buy(self):
        self.ore, self.tool = self.ore - 1, True


def mining(goal="me.ore >= 1 and me.tool", **options):
    planner = Planner("mining", goal, **options)
    planner.action("mine", gives="me.ore == old(me.ore) + 1")
    planner.action("buy", needs="me.ore >= 1", gives="me.tool and me.ore == old(me.ore) - 1")
    return planner


def test_a_fact_that_a_later_action_uses_up_is_made_again():
    plan = mining().plan(Miner())
    assert (steps(plan), plan.cost, plan.cheapest) == (["mine", "buy", "mine"], 3, True)
    assert str(plan) == 'For "me.ore >= 1 and me.tool": mine, buy and mine, at a cost of 3.'


def test_a_run_does_one_step_a_tick_and_says_where_it_is():
    run = mining().start(miner := Miner())
    assert run.tick() is RUNNING
    assert 'by "mine", "buy" and "mine", at a cost of 3, and is at step 2' in str(run.why())
    assert [option.mark for option in run.why().choices[0].options] == ["passed", "chosen", ""]
    assert [run.tick(), run.tick(), run.tick()] == [RUNNING, SUCCESS, SUCCESS]
    assert miner == Miner(1, True)


def test_it_plans_again_when_things_change_between_steps():
    run = mining().start(miner := Miner())
    run.tick()
    miner.ore = 0
    run.tick()
    assert "planned again because things had changed" in str(run.why())
    assert [run.tick(), run.tick()] == [RUNNING, SUCCESS]


def test_a_dict_can_be_the_character():
    assert steps(mining().plan({"ore": 1, "tool": False})) == ["buy", "mine"]


def test_facts_on_the_blackboard_are_set_by_the_planner_and_start_false():
    planner = Planner("camp", "warm", blackboard={"logs": 0})
    planner.action(nothing, name="get axe", needs="not has_axe", gives="has_axe", cost=2)
    planner.action(nothing, name="chop", needs="has_axe", gives="logs == old(logs) + 3")
    planner.action(nothing, name="gather", gives="logs == old(logs) + 1", cost=2)
    planner.action(nothing, name="light", needs="logs >= 2", gives="warm and logs == old(logs) - 2")
    assert steps(planner.plan(None)) == ["get axe", "chop", "light"]
    assert steps(planner.plan(None, logs=1)) == ["gather", "light"]
    run = planner.start(None)
    assert [run.tick() for _ in range(3)] == [RUNNING, RUNNING, SUCCESS]
    assert run.blackboard == {"logs": 1, "has_axe": True, "warm": True}


class Mood(enum.Enum):
    CALM, CROSS, GLAD = range(3)


def test_characters_that_share_a_planner_get_their_own_plans():
    planner = Planner("cheer", "me.mood == 'GLAD'")
    planner.action(nothing, name="rest", needs="me.mood == 'CROSS'", gives="me.mood == 'CALM'")
    planner.action(nothing, name="feast", needs="me.mood != 'CROSS' and me.gold > 5", gives="me.mood == 'GLAD'")
    planner.action(nothing, name="sing", needs="me.mood == 'CALM'", gives="me.mood == 'GLAD'", cost=lambda me: me.shy)
    cases = [(Mood.CROSS, 9, 2), (Mood.CALM, 0, 2), ("CALM", 9, 0.5), (Mood.GLAD, 0, 1), ("CALM", 9, 2)]
    plans = [steps(planner.plan(SimpleNamespace(mood=m, gold=g, shy=s))) for m, g, s in cases]
    assert plans == [["rest", "feast"], ["sing"], ["sing"], [], ["feast"]]


@dataclass
class Door:
    id: str
    open: bool = False
    key: str = "iron"


def burglary(goal="door.open", **options):
    def take(me, key):
        me.key = key

    def unlock(me, door):
        door.open = True

    planner = Planner("burglary", goal, **options)
    planner.action(take, among={"key": "me.ring"}, gives="me.key == key")
    planner.action(unlock, among={"door": "me.doors"}, needs="me.key == door.key", gives="door.open")
    return planner


def thief(*doors):
    return SimpleNamespace(id="thief", key=None, ring=["tin", "iron", "gold"], doors=list(doors))


def test_parameters_range_over_what_a_formula_gives():
    me = thief(Door("back"), front := Door("front", key="gold"))
    plan = burglary().plan(me, door=front)
    assert [(step.action, step.args) for step in plan.steps] == [("take", {"key": "gold"}), ("unlock", {"door": front})]
    assert len(burglary("all(d.open for d in me.doors)").plan(me).steps) == 4


def test_a_dict_is_spoken_of_by_its_id():
    me = thief({"id": "front", "open": False, "key": "tin"})
    assert steps(burglary("all(d.open for d in me.doors)").plan(me)) == ["take tin", "unlock front"]


def test_the_entity_that_the_goal_names_is_planned_with_however_far_down_the_list():
    me = thief(*[Door(f"d{n}") for n in range(40)])
    assert steps(burglary(nearest=3).plan(me, door=me.doors[-1])) == ["take iron", "unlock d39"]


def test_it_goes_on_from_a_save_and_a_planner_pickles():
    me = thief(door := Door("front"))
    run = (planner := burglary()).start(me, door=door)
    run.tick()
    loaded = planner.load(me, json.loads(json.dumps(run.save())), objects={"front": door})
    assert str(loaded.why()) == str(run.why())
    assert (loaded.tick(), door.open) == (SUCCESS, True)
    assert len(pickle.loads(pickle.dumps(mining())).plan(Miner()).steps) == 3


def test_the_unreachable_fact_is_named_with_the_way_to_it():
    me = thief(door := Door("vault", key="jade"))
    plan = burglary().plan(me, door=door)
    assert not plan
    assert (plan.unreachable, plan.cost, plan.steps) == (("me.key == vault.key",), float("inf"), ())
    assert str(plan) == (
        'There is no plan for "door.open": door.open takes "unlock vault", which needs me.key == vault.key, '
        "which is given by no action (vault.key is 'jade', me.key is None)."
    )


def test_one_failed_search_does_not_leave_it_stuck():
    me = thief(door := Door("vault", key="jade"))
    run = burglary().start(me, door=door)
    assert run.tick(0.5) is FAILURE
    assert "has no plan" in str(run.why())
    assert [(o.label, o.depth) for o in run.why().choices[0].options] == [("door.open", 0), ("me.key == vault.key", 1)]
    me.ring.append("jade")
    assert [run.tick(0.5) for _ in range(3)] == [FAILURE, RUNNING, SUCCESS]


def test_parts_of_a_goal_that_exclude_each_other_are_named():
    planner = Planner("cake", "has and eaten", blackboard={"has": True})
    planner.action(nothing, needs="has", gives="eaten and not has")
    assert "has and eaten never hold together" in str(planner.plan(None))


def test_a_search_that_could_go_on_for_ever_ends_with_its_budget():
    plan = mining("me.ore < 0", budget=200).plan(Miner())
    assert plan.unreachable == ("me.ore < 0",)
    assert "its budget of 200 states ran out" in str(plan)


def test_with_too_many_orders_to_try_it_settles_for_a_plan_that_works():
    planner = Planner("hut", "me.hut")
    for stuff in ("wood", "stone"):
        gives = f"thing.open and me.{stuff} == old(me.{stuff}) + 1"
        planner.action(nothing, name=stuff, among={"thing": f"me.{stuff}s"}, needs="not thing.open", gives=gives)
    planner.action(nothing, name="build", needs="me.wood >= 8 and me.stone >= 7", gives="me.hut")
    woods, stones = ([Door(f"{kind}{n}") for n in range(12)] for kind in "ws")
    plan = planner.plan(SimpleNamespace(wood=0, stone=0, hut=False, woods=woods, stones=stones))
    assert (len(set(steps(plan))), plan.cost, plan.cheapest) == (16, 16, False)


def test_a_paced_search_is_spread_over_ticks():
    run = mining("me.ore >= 30", per_tick=10).start(miner := Miner())
    assert [run.tick(), run.tick(), miner.ore] == [RUNNING, RUNNING, 0]
    assert "still searching" in str(run.why())
    assert SUCCESS in [run.tick() for _ in range(35)]


@pytest.mark.parametrize("jam", [lambda me: False, nothing])
def test_a_step_that_fails_or_does_not_give_is_left_out_of_the_next_plan(jam):
    planner = Planner("enter", "me.inside")
    planner.action(jam, name="door", gives="me.inside")
    planner.action(lambda me: setattr(me, "inside", True), name="window", gives="me.inside", cost=5)
    run = planner.start(SimpleNamespace(inside=False))
    assert run.tick() is RUNNING
    assert '"door" failed' in str(run.why())
    assert run.tick() is SUCCESS


def test_a_higher_goal_halts_the_step_of_a_lower_once():
    log = []

    def dig(me):
        try:
            while True:
                yield
        finally:
            log.append("dropped the spade")

    planner = Planner("life")
    planner.goal("foe.open", name="fight", when=find("foe", "me.foes"))
    planner.goal("me.rich")
    planner.action(dig, gives="me.rich")
    planner.action(lambda me, foe: setattr(foe, "open", True), name="hit", gives="foe.open")
    run = planner.start(me := SimpleNamespace(rich=False, foes=[]))
    run.tick()
    me.foes.append(Door("orc"))
    assert (run.tick(), log, me.foes[0].open) == (RUNNING, ["dropped the spade"], True)
    run.tick()
    run.halt()
    assert log == ["dropped the spade"] * 2


def test_toward_shares_the_actions_and_on_plan_hears_of_each_plan():
    heard = []
    kit = mining(None, on_plan=lambda me, plan, goal: heard.append((goal, plan)))
    kit.toward("me.tool").start(Miner()).tick()
    kit.toward("me.ore > 1").start(Miner()).tick()
    assert heard == [("me.tool", ["mine", "buy"]), ("me.ore > 1", ["mine", "mine"])]


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"gives": "me.ore > old(me.ore)"}, "does not say what to set"),
        ({}, "must say what it gives"),
        ({"gives": "me.tool", "needs": nothing}, "must be a condition in quotes"),
        ({"gives": "me.tool", "needs": "has_ax"}, "has_ax"),
        ({"gives": "me.tool", "cost": -1}, "0 or more"),
        ({"gives": "me.tool", "cost": "me.ore - 1"}, "for steal it is -1"),
        ({"gives": "me.tool", "cost": lambda me: float("nan")}, "the cost of steal"),
        ({"gives": "me.tool", "among": ["door"]}, "among="),
    ],
)
def test_a_bad_action_is_an_error_that_names_the_cause(terms, words):
    planner = mining()
    with pytest.raises(pineal.ContractError, match=words):
        planner.action(nothing, name="steal", **terms)
        planner.plan(Miner())


def test_inventories_are_planned_with_and_those_on_the_blackboard_are_kept():
    planner = Planner("craft", "'pick' in tools", blackboard={"tools": set(), "stock": {"log": 0, "plank": 0}})
    planner.action(nothing, name="fell", gives="stock['log'] == old(stock['log']) + 1")
    planner.action(
        nothing,
        name="saw",
        needs="stock['log'] > 0 and 'saw' in tools",
        gives="stock['log'] == old(stock['log']) - 1 and stock['plank'] == old(stock['plank']) + 2",
    )
    planner.action(nothing, name="borrow", among={"tool": ["awl", "saw"]}, gives="tool in tools")
    planner.action(nothing, name="carve", needs="stock['plank'] >= 3", gives="'pick' in tools and 'saw' not in tools")
    assert sorted(steps(planner.plan(None))) == ["borrow saw", "carve", "fell", "fell", "saw", "saw"]
    run = planner.start(None)
    assert [run.tick() for _ in range(6)][-2:] == [RUNNING, SUCCESS]
    assert run.blackboard == {"tools": {"pick"}, "stock": {"log": 0, "plank": 4}}


def test_a_fact_may_lie_in_an_object_of_the_characters():
    planner = Planner("p", "me.pack.tool")
    planner.action(nothing, name="mine", gives="me.pack.ore == old(me.pack.ore) + 1")
    planner.action(nothing, name="buy", needs="me.pack.ore == 2", gives="me.pack.tool")
    assert steps(planner.plan(SimpleNamespace(pack=Miner()))) == ["mine", "mine", "buy"]


def test_a_method_gets_its_parameters_and_a_list_or_an_enum_is_never_cut_short():
    class Actor:
        mood, line = Mood.CALM, 0

        def feel(self, mood):
            self.mood = mood

        def say(self, line):
            self.line = line

    planner = Planner("p", "me.mood == 'GLAD' and me.line > 0")
    planner.action("feel", among={"mood": Mood}, gives="me.mood == mood")
    planner.action("say", among={"line": list(range(30))}, gives="me.line == line", cost="abs(line - 25)")
    run = planner.start(actor := Actor())
    assert ([run.tick(), run.tick()], actor.mood, actor.line) == ([RUNNING, SUCCESS], Mood.GLAD, 25)


def test_a_goal_about_all_of_many_is_reached():
    me = thief(*[Door(f"d{n}", key=["tin", "iron"][n % 2]) for n in range(30)])
    assert len(burglary("not any(not d.open for d in me.doors)").plan(me).steps) == 32


def test_a_step_that_does_not_change_a_number_is_left_out():
    planner = mining("me.ore > 0")
    planner.action(nothing, name="pray", gives="me.ore == old(me.ore) + 1", cost=0.1)
    run = planner.start(Miner())
    assert run.tick() is RUNNING
    assert "it did not change me.ore" in str(run.why())
    assert run.tick() is SUCCESS


@pytest.mark.parametrize("per_tick", [None, 5])
def test_a_higher_goal_that_cannot_be_had_lets_a_lower_be_finished(per_tick):
    def sleep(me):
        yield from range(8)
        me.tool = True

    planner = Planner("p", "me.ore < 0", per_tick=per_tick, budget=30)
    planner.goal("me.tool")
    planner.action("mine", gives="me.ore == old(me.ore) + 1")
    planner.action(lambda me: False, name="wish", gives="me.ore == -1")
    planner.action(sleep, gives="me.tool")
    run = planner.start(miner := Miner())
    for _ in range(20):
        run.tick()
    assert (miner.tool, "has no plan" in str(run.why())) == (True, True)
    miner.ore = -1
    assert (run.tick(), "has no plan" in str(run.why())) == (SUCCESS, False)


@pytest.mark.parametrize("terms", [{"needs": "me.ore == 0"}, {"when": lambda me: me.ore == 0}])
def test_a_running_step_stops_when_what_it_rests_on_is_false(terms):
    def dig(me):
        yield from range(9)

    planner = Planner("p", "me.tool")
    planner.action(dig, gives="me.tool", **terms)
    run = planner.start(miner := Miner())
    assert run.tick() is RUNNING
    miner.ore = 1
    assert run.tick() is FAILURE


FLAGS = st.dictionaries(st.sampled_from("abcde"), st.booleans(), max_size=3)
PARTS = ["'k' in me.bag", "'j' not in me.bag", "len(me.bag) == 1", "me.inv['p'] >= 1", "me.inv.p < me.inv.q"]
NUMBERS = st.sampled_from(
    [None, None, "me.n >= 2", "me.n == 0", "me.n < 2 or me.a", "me.a != me.b", "me.s != 'x'", *PARTS]
)
SETS = {  # Each with what it does to a state.
    "me.n == min(old(me.n) + 1, 3)": lambda s: {"n": min(s["n"] + 1, 3)},
    "me.n == 0": lambda s: {"n": 0},
    "me.s == 'x'": lambda s: {"s": "x"},
    "me.s == 'y'": lambda s: {"s": "y"},
    "'k' in me.bag": lambda s: {"bag": tuple(sorted({*s["bag"], "k"}))},
    "'j' in me.bag and 'k' not in me.bag": lambda s: {"bag": tuple(sorted({*s["bag"], "j"} - {"k"}))},
    "me.bag == ()": lambda s: {"bag": ()},
    "me.inv['p'] == min(old(me.inv['p']) + 1, 2)": lambda s: {"inv": (min(s["inv"][0] + 1, 2), s["inv"][1])},
    "me.inv.q == old(me.inv.p) and me.inv.p == 0": lambda s: {"inv": (0, s["inv"][0])},
}
COSTS = st.sampled_from([0, 0.5, 1, 1, 2, 5, "1 + me.n", "3 if me.c else 1"])


@functools.cache
def code(text):
    return compile(re.sub(r"inv\.(\w)", r"inv['\1']", text), "condition", "eval")


def character(state):
    return SimpleNamespace(**state | {"bag": set(state["bag"]), "inv": dict(zip("pq", state["inv"], strict=True))})


def condition(flags, other):
    parts = [f"{'' if value else 'not '}me.{name}" for name, value in flags.items()]
    return " and ".join(parts + [f"({other})"] * bool(other)) or "True"


@pytest.mark.slow
@given(
    st.lists(
        st.tuples(FLAGS, NUMBERS, FLAGS.filter(bool), st.sampled_from([None, *SETS]), COSTS), min_size=4, max_size=12
    ),
    st.data(),
)
def test_plans_are_valid_and_as_cheap_as_exhaustive_search_finds(actions, data):
    def value(text, state):
        return eval(code(str(text)), {"me": character(state)})

    def after(action, state):
        needs, other, gives, sets, cost = action
        if value(condition(needs, other), state):
            return state | gives | (SETS[sets](state) if sets else {}), value(cost, state)
        return None

    def exhaustive(start, goal):
        heap, seen = [(0, tuple(start.items()))], set()
        while heap:
            cost, items = heapq.heappop(heap)
            if value(goal, dict(items)):
                return cost
            if items not in seen:
                seen.add(items)
                for state, more in filter(None, (after(action, dict(items)) for action in actions)):
                    heapq.heappush(heap, (cost + more, tuple(state.items())))
        return float("inf")

    kit = Planner("random")
    for number, (needs, other, gives, sets, cost) in enumerate(actions):
        gives = " and ".join(filter(None, [condition(gives, None), sets]))
        kit.action(nothing, name=str(number), needs=condition(needs, other), gives=gives, cost=cost)
    for _ in range(3):
        planner = kit.toward(goal := condition(data.draw(FLAGS.filter(bool)), data.draw(NUMBERS)))
        for _ in range(3):
            state = dict.fromkeys("abcde", False) | data.draw(FLAGS)
            state |= {"n": data.draw(st.integers(0, 3)), "s": data.draw(st.sampled_from("xyz"))}
            state |= {
                "bag": data.draw(st.sampled_from([(), ("j",), ("k", "z")])),
                "inv": (0, data.draw(st.integers(0, 1))),
            }
            plan = planner.plan(character(state))
            assert plan.cost == pytest.approx(exhaustive(state, goal))
            for step in plan.steps:
                state, cost = after(actions[int(step.action)], state)
                assert step.cost == pytest.approx(cost)
            assert value(goal, state) if plan else plan.unreachable
