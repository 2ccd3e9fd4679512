"""Postmen on one street. A task is a house's number, and a round costs the way to its furthest houses and back."""

import itertools
import random
from dataclasses import dataclass

import pytest
from support import run

import pineal
from pineal.society import Negotiation, Society


@dataclass
class Postman:
    id: str
    pos: tuple = (0.0, 0.0)


contract = pineal.Contract()
contract.expose(Postman, voice=9)
contract.channel("lossy", loss=0.3)


def round_of(home, tasks):
    houses = [home, *map(int, tasks)]
    return 2 * (max(houses) - min(houses)) + len(tasks)


def postmen(channel="voice"):
    mind = pineal.Mind(contract)
    society = Society(mind)
    post = Negotiation(society, lambda me, tasks: round_of(me.params["home"], tasks), within=10, channel=channel)

    @mind.goal(background=True)
    async def deal(me, other: str):
        try:
            return vars(await me.once("deal", lambda: post.negotiate(me, other)))
        except pineal.ActionFailed as failure:
            return failure.reason

    @mind.goal(background=True)
    async def report(me, other: str):
        return [sorted(post.tasks(me)), round(society.outlook(me).regard(other).trust, 2)]

    @mind.goal(background=True)
    async def settle(me, honest: bool = True, found_done: bool = False):
        for task in post.tasks(me):
            await post.finish(me, task, found_done=found_done) if honest else post.drop(me, task)

    @mind.goal(background=True)
    async def more(me, task: str):
        post.add(me, task)

    @mind.goal(background=True)
    async def move(me, home: int):
        me.params["home"] = home

    @mind.goal(background=True)
    async def less(me, task: str):
        post.drop(me, task)

    @mind.goal(background=True)
    async def end(me, task: str):
        await post.finish(me, task)

    return mind


def does(world, who, goal, *args):
    deed = world.adopt(who, goal, *args)
    run(world, 60, until=lambda: deed.done)
    assert deed.state == "succeeded", deed.reason
    return deed.value


def shares(world):
    return [list(does(world, who, "report", "x")[0]) for who in ("ann", "bob")]


def street(ann, bob, channel="voice", **options):
    world, mind = pineal.World(contract, strict=True, **options), postmen(channel)
    for id, home, tasks in (("ann", 0, ann), ("bob", 20, bob)):
        world.add(Postman(id), mind, params={"home": home, "tasks": list(map(str, tasks))})
    return world


@pytest.mark.parametrize("options", [{}, {"channel": "lossy"}, {"host": "process", "lockstep": True}])
def test_each_takes_the_houses_at_its_own_end(options):
    with street([2, 19], [1, 18], **options) as world:
        deal = does(world, "ann", "deal", "bob")
        assert (list(deal["takes"]), list(deal["gives"]), deal["gain"]) == (["1"], ["19"], 34)
        assert list(does(world, "bob", "report", "ann")[0]) == ["18", "19"]


@pytest.mark.parametrize("seed", range(25))
def test_a_deal_is_struck_if_one_pays_leaves_neither_worse_off_and_cannot_be_bettered_for_both(seed):
    rng = random.Random(seed)
    own = [{str(each) for each in rng.sample(range(21), rng.randint(1, 4))} for _ in range(2)]
    pool, before = own[0] | own[1], (round_of(0, own[0]), round_of(20, own[1]))
    splits = (set(each) for size in range(len(pool) + 1) for each in itertools.combinations(pool, size))
    costs = [(round_of(0, share), round_of(20, pool - share)) for share in splits]
    with street(*map(sorted, own)) as world:
        does(world, "ann", "deal", "bob")
        ann, bob = map(set, shares(world))
    after = round_of(0, ann), round_of(20, bob)
    assert ann | bob == pool and after[0] <= before[0] and after[1] <= before[1]
    assert not [each for each in costs if each != after and each[0] <= after[0] and each[1] <= after[1]]


@pytest.mark.parametrize(("conduct", "trust"), [("keeps", 0.8), ("keeps, and says nothing", 0.8), ("breaks", 0.28)])
def test_a_broken_promise_makes_the_next_deal_harder(conduct, trust):
    with street([19], [1]) as world:
        does(world, "ann", "deal", "bob")
        does(world, "ann", "settle")
        does(world, "bob", "settle", conduct == "keeps")
        world.load(world.save())
        run(world, 10)
        assert list(does(world, "ann", "report", "bob")[0]) == ([] if conduct == "keeps" else ["19"])
        does(world, "ann", "settle", True, conduct != "breaks")
        assert does(world, "ann", "report", "bob")[1] == trust
        does(world, "ann", "more", "13")
        does(world, "bob", "more", "8")
        deal = does(world, "ann", "deal", "bob")
        if conduct == "breaks":
            assert deal == "ann and bob have no deal that pays both"
        else:
            assert deal["gain"] == 10


def test_a_player_can_offer_one_swap():
    with street([19], [1]) as world:
        view = world.view(world.add(Postman("pat")))

        def offer(give, take):
            content = {"name": "swap tasks", "args": (give, take)}
            world.say("pat", pineal.Message("query-ref", "pat", ("ann",), content, protocol="ask"))
            run(world, 0.5)
            return str(view.messages()[-1].content)

        assert "did you mean '19'" in offer("3", "190")
        assert "knows of no task 'banana'" in offer("banana", "19")
        assert "no better off" in offer("20", "19")
        assert offer("3", "19") == "I will 3, if you 19."
        assert list(does(world, "ann", "report", "pat")[0]) == ["3"]


@pytest.mark.parametrize("steps", range(1, 14))
@pytest.mark.parametrize("upset", ["load", "cancel", "drop"])
def test_whenever_talks_are_upset_both_sides_hold_the_deal_or_neither(steps, upset):
    with street([2, 19], [1, 18]) as world:
        talks = world.adopt("ann", "deal", "bob")
        run(world, steps / 10)
        if upset == "load":
            world.load(world.save())
        else:
            talks.cancel() if upset == "cancel" else world.adopt("ann", "less", "2")
        run(world, 3)
        ann, bob = shares(world)
    ann += ["2"] * (upset == "drop")
    struck, as_before = (["1", "2"], ["18", "19"]), (["19", "2"], ["1", "18"])
    assert (ann, bob) in ([struck] if upset == "load" else [struck, as_before])


def test_two_who_call_on_each_other_strike_one_deal():
    with street([2, 19], [1, 18]) as world:
        calls = world.adopt("ann", "deal", "bob"), world.adopt("bob", "deal", "ann")
        run(world, 3)
        assert [list(each.value["takes"]) for each in calls] == [["1"], ["19"]]


def test_a_task_that_has_come_back_can_be_handed_on_and_late_word_of_it_does_no_harm():
    with street([19], [1]) as world:
        does(world, "ann", "deal", "bob")
        world.add(Postman("cy"), postmen(), params={"home": 19, "tasks": ["2"]})
        run(world, 10)
        assert list(does(world, "ann", "deal", "cy")["gives"]) == ["19"]
        does(world, "cy", "settle")
        does(world, "ann", "end", "19")
        assert "19" not in shares(world)[0]


@pytest.mark.parametrize(("who", "home"), [("ann", 19), ("bob", 1)])
def test_a_deal_that_has_ceased_to_pay_is_not_struck(who, home):
    with street([19], [1]) as world:
        talks = world.adopt("ann", "deal", "bob")
        run(world, 0.5)
        world.adopt(who, "move", home)
        run(world, 3)
        assert "no longer pays" in talks.value and shares(world) == [["19"], ["1"]]
