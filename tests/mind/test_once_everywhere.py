"""A payment inside `once` is made exactly once, whatever happens at whatever step."""

import pytest
from record.market import PATCHY, Market, Person, Stall, branches, chain, make_contract

import pineal

STEPS = 20  # By when each payment has been made, on a clear channel.
ACTIONS = ("pay", "pay_slowly", "pay_there", "pay_firmly", "count_out", "pay_later")
TALK = ("tell", "confirm", "ask", "request", "request goal", "order", "propose")
WAYS = (*ACTIONS, *TALK, "sub-goal", "in sub-goal", "nested", "sequence", "claimed")


def shopping(way, seed=0, **voice):
    """ann has one coin paid in one of many ways, notes the result, and waits."""
    contract = make_contract(**voice)
    buyer, helper = pineal.Mind(contract), pineal.Mind(contract)

    @helper.goal
    async def settle_up(me):
        return await me.once("pay", lambda: me.do("pay_slowly", "stall"))

    @helper.goal(when=True, background=True)
    async def listen(me):
        while True:
            if "message" not in me.progress:
                me.progress["message"] = await me.receive()
            count = me.progress.setdefault("count", 0)
            me.reply(me.progress["message"], await me.once(count, lambda: me.do("pay", "stall")))
            me.progress["count"] += 1
            del me.progress["message"]

    for each in ("pay_slowly", "hand", settle_up):
        helper.agree(each)

    @buyer.goal
    async def pay_plainly(me):
        await me.sleep(0.2)
        receipt = await me.do("pay_slowly", "stall")
        await me.sleep(0.2)
        return receipt

    @buyer.goal
    async def pay_carefully(me):
        receipt = await me.once("pay", lambda: me.do("pay_slowly", "stall"))
        await me.once("rest", lambda: me.sleep(0.2))
        return receipt

    async def steps(me):
        match way:
            case "tell" | "confirm":
                await me.tell("bob", "pay", confirm=way == "confirm")
                await me.sleep(0.3)
                return "receipt"
            case "ask":
                return await me.ask("bob", "will you pay")
            case "request":
                return await me.request("bob", "pay_slowly", "stall")
            case "request goal":
                return await me.request("bob", settle_up)
            case "order":
                return await me.request("bob", "pay_slowly", "stall", wait=False)
            case "propose":
                return await me.propose("hand", "bob")
            case "sub-goal":
                return await pay_plainly(me)
            case "nested":
                return await pay_carefully(me)
            case "sequence":
                await me.do("goto", (1.5, 0.5))
                receipt = await me.do("pay", "stall")
                await me.do("goto", (0.5, 0.5))
                return receipt
            case "claimed":
                async with me.claim("stall"):
                    return await me.do("pay_slowly", "stall")
        return await me.do(way, "stall")

    @buyer.goal(when=True, every=None)
    async def shop(me):
        result = await (pay_carefully(me) if way == "in sub-goal" else me.once("pay", lambda: steps(me)))
        receipt = await result if way == "order" else result
        await me.once("note", lambda: me.do("jot", receipt))
        await me.sleep(1000)

    @shop.plan
    async def complain(me):
        await me.do("jot", "the plan failed")

    @buyer.goal(when="me.alarm", done="not me.alarm", priority=5)
    async def flee(me):
        await me.do("work", 1000)

    market = Market(contract, seed=seed)
    market.add(Stall("stall"))
    market.add(Person("ann"), buyer)
    market.add(Person("bob", (2.5, 0.5)), helper)
    return market


def result(market):
    """The coins that have gone into the till or to bob, and what ann has noted."""
    return market["stall"].till + max(market["bob"].coins - 10, 0), market["ann"].diary


ONCE = 1, ["receipt"]


@pytest.mark.parametrize("way", WAYS)
def test_saved_at_every_step_and_each_save_played_out(way):
    market = shopping(way)
    assert [result(branch) for branch in branches(market, STEPS)] == [ONCE] * STEPS
    assert result(market) == ONCE


@pytest.mark.parametrize("way", WAYS)
def test_moved_to_a_new_world_after_every_step(way):
    assert result(chain(shopping(way), 2 * STEPS)) == ONCE


@pytest.mark.parametrize("way", TALK[1:])
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.slow
def test_moved_after_every_step_while_messages_are_lost(way, seed):
    assert result(chain(shopping(way, seed, **PATCHY), 80)) == ONCE


def preempt(market, who):
    market[who].alarm = True
    return lambda market: setattr(market[who], "alarm", False)


def interrupt(market, who):
    market.world.interrupt(who)
    return lambda market: None


def suspend(market, who):
    market.world.suspend(who)
    return lambda market: market.world.resume(who)


def upset(market, trouble, moment, steps, who="ann", *, saved=False):
    end = trouble(market.step(moment), who)
    market = (market.fork() if saved else market).step(steps)
    end(market)
    return market


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("trouble", "steps", "saved"),
    [(interrupt, 1, False), (suspend, 0, False), (suspend, 7, True), (preempt, 1, False), (preempt, 7, True)],
)
def test_cut_short_at_every_step(way, trouble, steps, saved):
    results = [result(upset(shopping(way), trouble, at, steps, saved=saved).step(STEPS)) for at in range(12)]
    assert results == [ONCE] * 12


@pytest.mark.parametrize("way", TALK[1:])
@pytest.mark.parametrize(("trouble", "steps"), [(preempt, 15), (suspend, 110)])
@pytest.mark.slow
def test_cut_short_at_every_step_while_messages_are_lost(way, trouble, steps):
    results = [result(upset(shopping(way, at, **PATCHY), trouble, at, steps).step(80)) for at in range(10)]
    assert results == [ONCE] * 10


@pytest.mark.parametrize("way", ["pay_firmly", "pay_later"])
def test_an_interrupt_straight_after_a_load_does_what_it_would_have_done_before(way):
    for moment in range(10):
        market = shopping(way).step(moment)
        ends = [result(upset(each, interrupt, 0, 3)) for each in (market.fork(), market)]
        assert ends[0] == ends[1], moment


@pytest.mark.parametrize("way", ["request", "request goal"])
@pytest.mark.parametrize("trouble", [interrupt, suspend])
def test_the_other_side_cut_short_at_every_step(way, trouble):
    results = [result(upset(shopping(way), trouble, at, 3, "bob").step(STEPS + 10)) for at in range(14)]
    assert results == [ONCE] * 14
