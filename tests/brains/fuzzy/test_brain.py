import json
import math
from dataclasses import dataclass, field

import pytest
from brains.yard import Wolf, Worker, contract, fill
from support import run

import pineal
from pineal import ContractError, brains
from pineal.brains import FAILURE, RUNNING, SUCCESS, fuzzy, utility


@dataclass
class Orc:
    health: float | None = 100
    gap: float | None = 20
    log: list = field(default_factory=list)

    def lasting(self, name):
        self.log.append(f"+{name}")
        try:
            while True:
                yield
        finally:
            self.log.append(f"-{name}")

    def flee(self):
        return self.lasting("flee")

    def fight(self):
        return self.lasting("fight")

    def rest(self):
        return self.lasting("rest")


def senses(**options):
    system = fuzzy.System("nerve", **options)
    system.input("health", (0, 100), "low high")
    system.input("gap", (0, 10), "near far")
    system.output("fear", (0, 10), {"none": 0, "great": 10}, default=0)
    system.rules("if health is low then fear is great", "if health is high then fear is none")
    return system


def nerve(flee="flee", **options):
    system = senses(**options)
    system.act("rest", "rest")
    system.act("flee", flee)
    system.act("fight", "fight")
    system.rules("if gap is near and health is low then flee", "if gap is near and health is high then fight")
    return system


def test_outputs_go_to_the_blackboard():
    orc = senses().start(Orc(health=30))
    assert "has inferred nothing yet" in str(orc.why())
    assert orc.blackboard["fear"] == 0
    assert orc.tick() is SUCCESS
    assert orc.blackboard["fear"] == pytest.approx(7)
    assert 'set fear to 7, chiefly as "health is low" held to 0.7' in str(orc.why())


def test_the_strongest_act_has_the_body_and_the_fallback_has_it_otherwise():
    orc = nerve().start(Orc())
    for orc.me.gap, orc.me.health in ((20, 100), (1, 100), (1, 60), (1, 40), (20, 40)):
        assert orc.tick() is RUNNING
    orc.halt()
    assert " ".join(orc.me.log) == "+rest -rest +fight -fight +flee -flee +rest -rest"


@pytest.mark.parametrize(("inertia", "changes"), [(0, 5), (0.1, 0)])
def test_inertia_stops_dithering(inertia, changes):
    orc = nerve(inertia=inertia).start(Orc(gap=0))
    for orc.me.health in (52, 48) * 3:
        orc.tick()
    assert sum(entry.startswith("-") for entry in orc.me.log) == changes


def test_an_act_that_fails_gives_way_and_rests():
    def stumble(me):
        me.log.append("stumble")
        yield
        return False

    orc = nerve(stumble, rest=2).start(Orc(health=20, gap=0))
    for chosen in ("flee", "fight", "fight", "flee"):
        orc.tick()
        assert orc.why().choices[0].chosen == chosen
    assert orc.me.log == ["stumble", "+fight", "-fight", "stumble"]


def test_an_act_that_keeps_failing_does_not_keep_stopping_the_next():
    orc = nerve(lambda me: False).start(Orc(health=20, gap=0))
    for _ in range(4):
        orc.tick()
    assert orc.me.log == ["+fight"]


def test_acts_beside_each_other_are_weighted():
    system = senses()
    system.act("shout", lambda me, degree: me.log.append(("shout", round(degree, 2))), beside=True, degree=0.5)
    system.act("shake", lambda me, degree: me.log.append(("shake", round(degree, 2))), beside=True, degree="fear / 10")
    system.rules("if gap is near then shout")
    orc = system.start(Orc(health=30, gap=4))
    assert orc.tick() is RUNNING
    assert orc.me.log == [("shout", 0.3), ("shake", 0.7)]
    orc.me.health, orc.me.gap = 100, 10
    assert orc.tick() is FAILURE
    assert "found nothing to do" in str(orc.why())


@pytest.mark.parametrize(
    ("condition", "degree"),
    [
        ("gap is near", 0),
        ("gap is not near", 0),
        ("not gap is near", 0),
        ("gap is near and health is low", 0),
        ("gap is near or health is low", 0.7),
        ("not (gap is near or health is low)", 0),
        ("not (gap is near and health is low)", 0.3),
    ],
)
def test_what_is_unknown_never_counts_in_favour(condition, degree):
    orc = brains.Tree("t", brains.remember(found=senses().degree(condition))).start(Orc(health=30, gap=None))
    orc.tick()
    assert orc.blackboard["found"] == pytest.approx(degree)


def test_an_unknown_input_is_spoken_of_and_nan_is_an_error():
    orc = nerve().start(Orc(gap=None))
    orc.tick()
    assert str(orc.why()).endswith("did not know gap.")
    assert 'chose "rest"' in str(orc.why())
    orc.me.gap = math.nan
    with pytest.raises(ContractError, match=r'the input gap in "nerve" must be a number, but me\.gap gave nan'):
        orc.tick()


def test_its_formulas_serve_machines_rules_and_trees():
    system = senses()
    machine = brains.Machine("mood")
    for state in ("calm", "wary", "panic"):
        machine.state(state)
    machine.go("calm", "wary", degree=system.degree("gap is near"))
    machine.go("calm", "panic", degree=system.degree("fear is very great"))
    machine.act("panic", lambda me, degree: me.log.append(degree), degree=system.degree("health is low"))
    orcs = [machine.start(Orc(health, gap)) for health, gap in ((40, 9), (20, 3), (10, 3))]
    for orc in orcs:
        orc.tick()
    assert [orc.state for orc in orcs] == ["calm", "wary", "panic"]
    assert orcs[2].me.log == [0.9]
    assert "as far as fear is very great" in str(orcs[2].why())

    rules = brains.Rules("reflex")
    rules.rule(system.holds("health is low", 0.75), "flee")
    assert [rules.start(Orc(health)).tick() for health in (20, 30)] == [RUNNING, FAILURE]
    note = brains.do(lambda me, fear: me.log.append(fear), system.value("fear"))
    orc = brains.Tree("t", brains.sequence(system.holds("gap is far"), note)).start(Orc(25))
    orc.tick()
    assert orc.me.log == [7.5]
    with pytest.raises(ContractError, match='"nerve" is in use'):
        system.rules("if gap is near then fear is great")


def test_a_degree_is_a_utility_score():
    system, wants = senses(), utility.Utility("wants")
    wants.option("flee", "flee", system.degree("health is low and gap is near"))
    wants.option("fight", "fight", system.degree("health is high"))
    for health, deed in ((20, "+flee"), (70, "+fight")):
        orc = wants.start(Orc(health, gap=1))
        orc.tick()
        assert orc.me.log == [deed]


def test_traits_come_from_the_blackboard_and_one_system_feeds_another():
    system = fuzzy.System("temper", blackboard={"courage": 0.5})
    system.input("fear", (0, 10), "small large", source=senses().value("fear"))
    system.input("courage", (0, 1), "low high", source="courage")
    tree = brains.Tree("t", system.holds("fear is large and courage is low"))
    assert [tree.start(Orc(10), **own).tick() for own in ({}, {"courage": 0.9})] == [SUCCESS, FAILURE]
    with pytest.raises(ContractError, match="has nothing to decide"):
        system.start(Orc())


def test_a_source_cannot_depend_on_itself():
    system = fuzzy.System("loop")
    system.output("y", (0, 1), "low high")
    system.input("x", (0, 1), "low high", source=system.value("y"))
    system.rules("if x is low then y is low")
    with pytest.raises(ContractError, match="is the source of an input that it depends on"):
        system.start(Orc())


def test_it_nests_both_ways_and_is_saved():
    def made():
        inner = nerve(brains.Tree("escape", brains.sequence(brains.wait(2), brains.do("flee"))), until="me.health > 90")
        return brains.Tree("orc", brains.sequence(inner, brains.do("rest")))

    orc = made().start(Orc(health=10, gap=1))
    orc.tick()
    orc.tick()
    loaded = made().load(Orc(health=10, gap=1), json.loads(json.dumps(orc.save())))
    assert loaded.why() == orc.why()
    assert [choice.name for choice in loaded.why().choices] == ["orc", "nerve", "escape"]
    loaded.tick()
    loaded.me.health = 95
    loaded.tick()
    assert loaded.me.log == ["+flee", "-flee", "+rest"]


def test_calling_it_without_an_agent_points_to_infer():
    with pytest.raises(TypeError, match=r"call its \.infer"):
        senses()(health=1, gap=1)


# In a world.


def worker(low="low"):
    system = fuzzy.System("worker")
    system.input("courage", (0, 1), "low high")
    system.input("load", (0, 2), "light heavy", source="me.carried")
    system.output("zeal", (0, 1), "none much")
    system.act("work", brains.sequence(brains.find("log", "Log", "not log.cut"), brains.do("saw", "log")))
    system.act("signal", "wave")
    system.rules(f"if courage is not {low} and load is somewhat light then work and zeal is much")
    system.rules(f"if courage is {low} then signal with 0.5")
    return system


@pytest.mark.parametrize("host", ["inline", "process"])
def test_as_a_whole_mind(host):
    with pineal.World(contract, host=host, lockstep=True, strict=True) as world:
        ann, logs = fill(world, worker().mind(contract), logs=3)
        run(world, 1)
        why = str(world.why("ann"))
        assert 'Its fuzzy system "worker" chose "work", as "courage is not low and load is somewhat light"' in why
        assert "courage was 0.5 (its own state)" in why
        run(world, 8)
        assert [log.cut for log in logs] == [True, True, False]
        assert ann.waves > 0


def test_it_survives_pre_emption_and_a_save(tmp_path):
    def mind():
        made = worker().mind(contract)

        @made.goal("shelter", when="me.alarm", done="not me.alarm", priority=5)
        async def shelter(me):
            await me.sleep(99)

        return made

    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, mind())
        run(world, 0.5)
        ann.alarm = True
        run(world, 3)
        assert (ann.carried, world.why("ann").goal) == (0, "shelter")
        ann.alarm = False
        run(world, 1)
        world.save(tmp_path / "save")
        before, pos = world.why("ann").choices, ann.pos
    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, mind())
        ann.pos = pos
        world.load(tmp_path / "save")
        world.step(0)
        assert world.why("ann").choices == before
        run(world, 5)
        assert ann.carried == 2


def test_awaited_in_a_plan_it_reads_what_is_believed_of_another():
    system = fuzzy.System("watch", until="me.waves > 1")
    system.input("gap", (0, 8), "near far", source="distance(me, wolf)")
    system.act("signal", "wave")
    system.act("wait", brains.wait(99))
    system.rules("if gap is near then signal")
    mind, ended = pineal.Mind(contract), []

    @mind.goal("watch the {wolf}", when=True, every=None)
    async def watch(me, wolf: Wolf):
        await system(me)
        ended.append(me.time)

    with pineal.World(contract, strict=True) as world:
        ann, wolf = world.add(Worker("ann", (0.5, 0.5)), mind), world.add(Wolf("wolf", (9.5, 0.5)))
        run(world, 2)
        assert ann.waves == 0
        wolf.pos = (4.5, 0.5)
        run(world, 3)
        assert (ann.waves, len(ended)) == (2, 1)


def test_with_no_rest_a_mind_tries_a_failed_act_again():
    tries = []

    async def strain(me):
        tries.append(1)
        await me.sleep(0.2)
        await me.do("boast")

    system = fuzzy.System("pride", rest=0)
    system.input("courage", (0, 1), "timid bold")
    system.act("strain", strain)
    system.act("sulk", brains.wait(100))
    system.rules("if courage is bold then strain")
    with pineal.World(contract, strict=True) as world:
        fill(world, system.mind(contract))
        run(world, 3)
    assert len(tries) > 3


def test_why_tells_of_stronger_acts_that_were_passed_over():
    system = fuzzy.System("nerve", inertia=0.3)
    system.input("health", (0, 100), "low high")
    system.act("fight", brains.wait(9))
    system.act("flee", brains.wait(9))
    system.rules("if health is high then fight", "if health is low then flee")
    orc = system.start(Orc(health=90))
    orc.tick()
    assert "passed over" not in str(orc.why())
    orc.me.health = 40
    orc.tick()
    assert 'held to 0.4; passed over "flee" (0.6), by inertia' in str(orc.why())

    system = fuzzy.System("nerve")
    system.act("beg", lambda me: False, degree=0.8)
    system.act("sulk", brains.wait(9))
    orc = system.start(Orc())
    orc.tick()
    assert orc.why().choices[0].words == 'chose "sulk"; passed over "beg" (0.8), which failed'


def test_an_output_cannot_take_the_name_under_which_acts_find_their_degree():
    system = fuzzy.System("oven")
    system.output("degree", (0, 250), "cool hot")
    system.act("bake", brains.wait(9))
    with pytest.raises(ContractError, match="an output cannot have that name"):
        system.start(Orc())
