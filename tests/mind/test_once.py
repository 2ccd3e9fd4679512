"""What `once` remembers, and what it does not."""

import enum
import os
import subprocess
import sys

import pytest
from record.market import Market, Person, Stall, chain, make_contract
from support import ROOT, attempt

import pineal


class Ware(enum.Enum):
    FISH = 1


@pytest.fixture
def market():
    return Market(make_contract())


@pytest.fixture
def mind(market):
    return pineal.Mind(market.contract)


def open_up(market, mind):
    market.add(Stall("stall"))
    market.add(Person("ann"), mind)
    return market


def pay(me):
    return me.do("pay", "stall")


def test_outside_once_a_step_repeats(market, mind):
    @mind.goal(when=True, every=None)
    async def shop(me):
        await pay(me)
        await me.sleep(1000)

    assert open_up(market, mind).step(5).fork().step(5)["ann"].coins == 8


def test_it_is_once_for_each_key(market, mind):
    @mind.goal(when=True, every=None)
    async def shop(me):
        for key in ("a", "a", 1, ("a", 1), Ware.FISH, me.beliefs.get("stall"), {"x", "y"}):
            await me.once(key, lambda: pay(me))

    assert chain(open_up(market, mind), 15)["ann"].coins == 4


def test_a_key_does_not_depend_on_the_order_of_a_dict(market, mind):
    @mind.goal(when=True, every=None)
    async def shop(me):
        for key in ({"a": 1, "b": 2}, {"b": 2, "a": 1}):
            await me.once(key, lambda: pay(me))

    assert open_up(market, mind).step(5)["ann"].coins == 9


def test_it_is_once_for_each_instance_of_the_goal(market, mind):
    @mind.goal(when="me.coins > 4", every=0.2)
    async def shop(me, stall: Stall):
        await me.once("pay", lambda: me.do("pay", stall))

    open_up(market, mind).add(Stall("cart"))
    market = chain(market, 30)
    assert (market["stall"].till, market["cart"].till) == (3, 3)


def test_a_sub_goal_in_a_loop_is_a_new_instance_in_each_round(market, mind):
    @mind.goal
    async def buy(me):
        await me.once("pay", lambda: pay(me))
        await me.once("rest", lambda: me.sleep(0.2))

    @mind.goal(when=True, every=None)
    async def shop(me):
        while me.progress.setdefault("round", 0) < 3:
            await buy(me)
            me.progress["round"] += 1
        await me.sleep(1000)

    assert chain(open_up(market, mind), 25)["ann"].coins == 7


def test_a_sub_goal_is_known_again_by_its_arguments_however_they_are_spelt(market, mind):
    @mind.goal
    async def buy(me, where, wares, haggle):
        await me.once("pay", lambda: pay(me))
        await me.sleep(1000)

    spellings = [lambda me: ("stall", {"a": 1, "b": 2}), lambda me: (me.beliefs.get("stall"), {"b": 2, "a": 1})]
    kept = []  # So that no later function gets the same address.

    @mind.goal(when=True, every=None)
    async def shop(me):
        kept.append(lambda price: price / 2)
        await buy(me, *spellings[len(kept) % 2](me), kept[-1])

    assert chain(open_up(market, mind), 8)["ann"].coins == 9


SETS = """
import sys
import pineal
from record.market import Market, Person, Stall, make_contract

market = Market(make_contract())
mind = pineal.Mind(market.contract)

@mind.goal
async def buy(me, wares):
    await me.once("pay", lambda: me.do("pay", "stall"))

@mind.goal(when=True, every=None)
async def shop(me):
    await buy(me, me.progress.setdefault("wares", set("abcdefgh")))
    await me.sleep(1000)

market.add(Stall("stall")), market.add(Person("ann"), mind)
if sys.argv[1] == "load":
    market.world.load(sys.argv[2])
market.step(5).world.save(sys.argv[2])
print(market["stall"].till)
"""


@pytest.mark.slow
def test_a_set_is_known_again_in_a_process_that_orders_it_otherwise(tmp_path):
    def takings(verb, hash_seed):
        argv = [sys.executable, "-c", SETS, verb, tmp_path / "save"]
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(ROOT / "tests")}
        return subprocess.run(argv, env=env, capture_output=True, text=True, check=True).stdout.strip()

    assert [takings("begin", "1"), takings("load", "2")] == ["1", "0"]


def test_if_it_raises_its_successes_stand_and_its_failures_are_tried_again(market, mind):
    async def steps(me):
        await pay(me)
        await me.do("pay", "cart")

    @mind.goal(when=True, every=None)
    async def shop(me):
        await me.once("both", lambda: steps(me))

    market = chain(open_up(market, mind), 10)
    market.add(Stall("cart"))
    market = chain(market, 15)
    assert (market["stall"].till, market["cart"].till) == (1, 1)


def test_a_failure_that_it_has_caught_is_replayed_so_that_it_takes_the_same_branch(market, mind):
    async def steps(me):
        if isinstance(await attempt(me.do("pay", "cart")), pineal.ActionFailed):
            await pay(me)
        await me.sleep(1)

    @mind.goal(when=True, every=None)
    async def shop(me):
        await me.once("either", lambda: steps(me))

    open_up(market, mind).step(5).add(Stall("cart"))
    market = chain(market, 15)
    assert (market["stall"].till, market["cart"].till) == (1, 0)


def test_a_plain_function_is_called_once_and_its_result_kept(market, mind):
    calls = []

    @mind.goal(when=True, every=None)
    async def shop(me):
        price = await me.once("price", lambda: calls.append(me.time) or {"price": (Ware.FISH, 3)})
        await me.sleep(0.5)
        await me.once("note", lambda: me.do("jot", price))

    assert chain(open_up(market, mind), 10)["ann"].diary == [{"price": (Ware.FISH, 3)}]
    assert len(calls) == 1


def test_a_goal_that_is_dropped_calls_off_what_its_once_had_under_way(market, mind):
    @mind.goal(when=True, drop="me.alarm")
    async def shop(me):
        await me.once("pay", lambda: me.do("pay_slowly", "stall"))

    market = open_up(market, mind).step(3).fork()
    assert market.world.why("ann").action == "pay_slowly"
    market["ann"].alarm = True
    assert market.step(10)["ann"].coins == 10


def test_a_proposal_that_the_re_entered_plan_is_slow_to_reach_is_made_again_or_found_done(market, mind):
    @mind.goal(when=True, every=None)
    async def shop(me):
        await me.sleep(0.2)
        receipt = await me.once("hand", lambda: me.propose("hand", "bob"))
        await me.once("note", lambda: me.do("jot", receipt))

    mate = pineal.Mind(market.contract)
    mate.agree("hand")
    open_up(market, mind).add(Person("bob", (2, 0.5)), mate)
    ends = [market.step().fork().step(25)["ann"] for _ in range(14)]
    assert [(ann.coins, ann.diary) for ann in ends] == [(9, ["receipt"])] * 14


def test_it_takes_a_function_and_says_so(market, mind):
    @mind.goal(when=True)
    async def shop(me):
        await me.once("pay", pay(me))

    with pytest.raises(TypeError, match="once takes a function"):
        open_up(market, mind).step()
