"""In a world: beliefs, claims, saves and workers."""

import math

import pytest
from brains.utility.flat import Boss, Person, Thing, declare, home
from support import happenings, run

import pineal
from pineal.brains import Layers, Tree, do, each, sequence, wait
from pineal.brains.utility import Utility, levels, linear


def furnish(world, mind, names=("ann", "bob"), **options):
    things = [Thing("bed", (6.5, 0.5), {"energy": 0.9}), Thing("sofa", (0.5, 6.5), {"energy": 0.3})]
    things = [world.add(thing) for thing in things]
    return [world.add(Person(name, (0.5, 0.5)), mind, **options) for name in names], things


def chosen(world, who):
    return next(each for each in world.why(who).choices if each.form == "scores").chosen


@pytest.mark.parametrize(("claims", "dt"), [(True, 0.1), (False, 0.1), (False, 3)])
def test_two_who_want_one_bed_at_once_do_not_both_head_for_it(claims, dt):
    contract = declare(claims)
    with pineal.World(contract, strict=True) as world:
        started = happenings(world, "started")
        furnish(world, home().mind(contract), ["ann", "bob", "cat"])
        run(world, 4 * dt, dt)
        holders = world.claims()
        assert set(holders) == {"bed", "sofa"}
        assert 'passed over "use bed", as another had reserved it' in str(world.why(holders["sofa"]))
        assert {each.who for each in started} == set(holders.values())


def test_asking_in_vain_for_a_bed_does_not_interrupt_what_it_is_doing():
    contract = declare(claims=False)
    with pineal.World(contract, strict=True) as world:
        ended = happenings(world, "ended")
        hog = pineal.Mind(contract)

        @hog.goal("hog", when=True)
        async def keep(me):
            async with me.claim("bed"):
                await me.sleep(100)

        world.add(Person("hog", (5.5, 0.5)), hog)
        (ann,), _ = furnish(world, home(rest=0.5).mind(contract), ["ann"])
        world.suspend("ann")
        run(world, 0.5)
        world.resume("ann")
        run(world, 6)
        assert ann.used == ["sofa"]
        assert [each.data["state"] for each in ended if each.data["action"] == "use"] == ["succeeded"]


@pytest.mark.parametrize("how", ["success", "failure", "goal", "option", "suspend", "remove"])
def test_the_claim_is_given_back_however_the_option_ends(how):
    contract, brain = declare(), home(rest=30)
    brain.option("hide", wait(100), when="me.tired > 0", weight=9)
    mind = brain.mind(contract)

    @mind.goal("panic", when="me.alarm", priority=1)
    async def panic(me):
        await me.sleep(100)

    with pineal.World(contract, strict=True) as world:
        (ann,), (bed, _) = furnish(world, mind, ["ann"])
        run(world, 1)
        assert world.claims() == {"bed": "ann"}
        bed.broken, ann.alarm, ann.tired = how == "failure", how == "goal", how == "option"
        if how in ("suspend", "remove"):
            getattr(world, how)(ann)
        run(world, 4.5 if how in ("success", "failure") else 0.3)
        assert world.claims() == ({"sofa": "ann"} if how == "failure" else {})
        assert ann.used == ["bed"] * (how == "success")


@pytest.mark.parametrize(("claims", "taken"), [(True, True), (False, True), (True, False)])
def test_after_a_preemption_it_reserves_again_and_its_needs_have_gone_on_decaying(claims, taken):
    contract = declare(claims)
    mind = home().mind(contract)

    @mind.goal("panic", when="me.alarm", done="not me.alarm", priority=1)
    async def panic(me):
        await me.sleep(100)

    with pineal.World(contract, strict=True) as world:
        (ann,), _ = furnish(world, mind, ["ann"])
        run(world, 1)
        ann.alarm = True
        run(world, 20)
        if taken:
            world.add(Person("bob", (0.5, 0.5)), mind)
        run(world, 0.5)
        ann.alarm = False
        run(world, 0.5)
        assert world.claims() == ({"bed": "bob", "sofa": "ann"} if taken else {"bed": "ann"})
        assert levels(world.why("ann"))["energy"] == pytest.approx(0.1 - 0.001 * 21.9)
        assert (world.why("ann").action, world.why("ann").args) == ("use", ("sofa" if taken else "bed",))


@pytest.mark.parametrize("nested", [False, True])
def test_an_action_that_uses_up_its_advert_still_fills_the_need(nested):
    contract = declare()
    brain = home(Tree("rest", sequence(wait(0.2), do("use", "thing"))) if nested else None)
    with pineal.World(contract, strict=True) as world:
        (ann,), (bed, _) = furnish(world, brain.mind(contract), ["ann"])
        bed.spent = True
        run(world, 7)
        assert (ann.used, chosen(world, "ann")) == (["bed"], "idle")
        assert levels(world.why("ann"))["energy"] > 0.98


def test_it_goes_by_the_advert_that_it_believes_and_cites_it():
    contract = declare()
    with pineal.World(contract, strict=True) as world:
        (ann,), (bed, sofa) = furnish(world, home().mind(contract), ["ann"], params={"energy": 1.0})
        world.step(0.1)
        ann.pos = (60.5, 0.5)
        world.step(0.1)
        bed.offers, sofa.offers = {}, {"energy": 1}
        run(world, 600, dt=1, until=lambda: world.claims())
        assert world.claims() == {"bed": "ann"}
        why = world.why("ann")
        assert {(each.entity, each.name) for each in why.chain[0].evidence} >= {("bed", "offers")}
        assert "sofa" not in {each.entity for each in why.chain[0].evidence}


def story(save_at=None, brain=None, **options):
    contract = declare()
    mind, world = (brain or home(spread=0.3)).mind(contract), pineal.World(contract, strict=True, **options)
    people, things = furnish(world, mind)
    told = []
    for step in range(40):
        if step == save_at:
            saved = world.save()
            world.close()
            world = pineal.World(contract, strict=True, **options)
            for thing in things:
                world.add(thing)
            for person in people:
                world.add(person, mind)
            world.load(saved)
        world.step(0.25)
        energy = [round(levels(world.why(each))["energy"], 9) for each in people]
        told.append((world.claims(), [(each.pos, list(each.used), chosen(world, each)) for each in people], energy))
    world.close()
    return told


def test_a_load_at_any_moment_goes_on_as_if_there_had_been_none():
    expected = story()
    assert all(used for _, used, _ in expected[-1][1])
    for step in [*range(1, 7), *range(17, 26)]:
        assert story(step) == expected, step


def test_a_success_that_comes_just_in_time_counts_in_the_step_after_a_load_too():
    brain = home(decay=0.04, start=0.3)
    brain.option("faint", wait(100), when="energy < 0.115", weight=9)
    expected = story(brain=brain)
    assert [energy[0] for *_, energy in expected[18:20]] == pytest.approx([0.12, 1.0])
    assert story(19, brain) == expected


def test_it_does_the_same_in_a_worker_process():
    assert story(host="process", lockstep=True) == story()


def test_one_that_waits_scores_seldom_and_keeps_one_explanation_while_its_needs_drift():
    contract, brain, looks = declare(), Utility("b"), []
    brain.need("energy", decay=0.005, urgency=lambda lack: looks.append(lack) or lack)
    brain.option("use", do("use", "thing"), among={"thing": Thing}, satisfies="thing.offers", falloff=50)
    brain.option("idle", wait(1000), weight=0.3, inertia=0)
    with pineal.World(contract, strict=True) as world:
        furnish(world, brain.mind(contract), ["ann"])
        run(world, 50, dt=0.02)
        assert len(looks) <= 3 * 51  # Once a second, for how it is and how each of two things would leave it.
        assert world.why("ann", at=0.1).choices == world.why("ann").choices
        assert levels(world.why("ann", at=20))["energy"] == pytest.approx(0.9, abs=1e-3)
        run(world, 30, until=lambda: chosen(world, "ann") != "idle")
        assert world.time == pytest.approx(0.3 * (1 + 6 / 50) / 0.005, abs=1.1)


def test_a_need_of_the_bodys_that_changes_in_every_step_is_looked_at_only_at_the_think_rate():
    contract, brain, looks = declare(), Utility("b"), []
    brain.need("energy", level="me.tired", empty=100, full=0, urgency=lambda lack: looks.append(lack) or lack)
    brain.option("nap", wait(5), satisfies={"energy": 100})
    brain.option("idle", wait(1000), weight=0.5, inertia=0)
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Person("ann", (0.5, 0.5)), brain.mind(contract, think_rate=2))
        for _ in range(1000):
            ann.tired += 0.06
            world.step(0.01)
        assert len(looks) <= 2 * 21
        assert chosen(world, "ann") == "nap"


def test_a_rate_that_changes_counts_from_that_moment():
    contract, brain = declare(), Utility("b")
    brain.need("energy", decay="-0.001 if me.alarm else 0.002", start=0.5, urgency=linear())
    brain.option("idle", wait(1000))
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Person("ann", (0.5, 0.5)), brain.mind(contract))
        run(world, 12, dt=1)
        ann.alarm = True
        run(world, 8, dt=1)
        assert levels(world.why("ann"))["energy"] == pytest.approx(0.5 - 12 * 0.002 + 7 * 0.001)


def test_a_layer_that_comes_back_does_not_bring_back_an_old_rate():
    contract, brain, layers = declare(), Utility("b"), Layers("layers")
    brain.need("energy", decay="0 if me.alarm else 0.01")
    brain.option("idle", wait(1000))
    layers.layer("live", brain)
    layers.layer("hide", wait(1000), when="me.tired > 0")
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Person("ann", (0.5, 0.5)), layers.mind(contract))
        for ann.tired, ann.alarm in [(0, False), (1, False), (1, True), (0, True), (0, False)]:
            run(world, 10, dt=1)
        assert levels(world.why("ann"))["energy"] == pytest.approx(1 - 0.01 * (20 + 9))


def test_the_bodies_of_one_commander_do_not_share_a_bed():
    contract = declare()
    with pineal.World(contract, strict=True) as world:
        people, _ = furnish(world, None)
        world.add(Boss("boss"), Tree("boss", each(home())).mind(contract), knows=["bed", "sofa"])
        run(world, 5.5)
        assert sorted(person.used for person in people) == [["bed"], ["sofa"]]


def test_awaited_in_a_plan_it_ends_by_until_or_fails_saying_why():
    contract, ends = declare(), []
    hopeless = Utility("hopeless")
    hopeless.option("run", wait(1), when="me.alarm")
    mind = pineal.Mind(contract)

    @mind.goal("rest", when=True, every=None)
    async def rest(me):
        ends.append(await home(until="energy > 0.9")(me))
        try:
            await hopeless(me)
        except pineal.ActionFailed as error:
            ends.append(error.reason)

    with pineal.World(contract, strict=True) as world:
        furnish(world, mind, ["ann"])
        run(world, 6)
        assert ends == [None, '"hopeless" found nothing to do: "run" was ruled out, as "me.alarm" did not hold']
        assert world.claims() == {}


def test_mistakes_are_checked_against_the_contract_and_a_nan_is_named():
    contract, brain = declare(), Utility("b")
    brain.option("use", do("use", "thing"), "thing.ofers", among={"thing": Thing})
    with pytest.raises(pineal.ContractError, match="did you mean 'offers'"):
        brain.mind(contract)
    brain = Utility("b")
    brain.option("nap", wait(1), "me.tired")
    with pineal.World(contract, strict=True) as world:
        world.add(Person("ann", (0.5, 0.5), tired=math.nan), brain.mind(contract))
        with pytest.raises(pineal.ContractError, match=r'"me.tired".*"nap"'):
            world.step(0.1)
