"""Each protocol comes to the same thing across saves, pre-emptions and hosts, when it is held inside a `once`."""

import pytest
from hosts.yard import kill
from record.market import PATCHY, Market, Person, Stall, branches, chain, make_contract

import pineal
from pineal import Message

STEPS = 25
# What ann notes, and the coins that bob and cat are left with.
EXPECTED = {
    "bids": (["receipt"], 10, 9),
    "order": (["receipt"], 10, 9),
    "vote": ([["right", 3]], 9, 9),  # Each pays a coin on hearing the outcome.
    "subscribe": ([9], 9, 10),
    "arrange": ([["receipt"] * 3], 9, 9),
    "by hand": (["receipt"], 9, 10),
}


async def hold(me, way):
    match way:
        case "bids" | "order":
            return await me.call_for_bids(["bob", "cat"], "pay_slowly", "stall", wait=way == "bids")
        case "vote":
            winner, votes = await me.vote(["bob", "cat"], "which way", ["left", "right"], choice="left")
            return [winner, len(votes)]
        case "subscribe":
            async with me.subscribe_to("bob", "coins") as news:
                await me.request("bob", "pay_slowly", "stall", wait=False)
                while news.latest == 10:
                    await news.next()
                return news.latest
        case "arrange":
            return await me.arrange(*[(who, "pay_slowly", "stall") for who in ("bob", "ann", "cat")])
    await me.send(Message.from_acl("(request :receiver bob :content ((action bob (pay_slowly stall))))"))
    while (message := await me.receive()).performative == "agree":
        pass
    return message.content


def meeting(way, voice=None, **options):
    contract = make_contract(**voice or {})
    chair, member = pineal.Mind(contract), pineal.Mind(contract)
    member.agree("pay_slowly", cost="distance(me, stall)")
    member.answer("which way")(lambda me, sender, options: "right")

    @member.goal(when=True, background=True)
    async def listen(me):
        await me.receive()
        me.start("pay", "stall")

    @chair.goal(when=True, every=None)
    async def preside(me):
        result = await me.once("talk", lambda: hold(me, way))
        result = await result if way == "order" else result
        await me.once("note", lambda: me.do("jot", result))
        await me.sleep(1000)

    @preside.plan
    async def complain(me):
        await me.do("jot", "the plan failed")

    @chair.goal(when="me.alarm", done="not me.alarm", priority=5)
    async def flee(me):
        await me.do("work", 1000)

    market = Market(contract, **options)
    market.add(Stall("stall"))
    market.add(Person("ann"), chair)
    market.add(Person("bob", (1.5, 0.5)), member)
    market.add(Person("cat", (2.5, 0.5)), member)
    return market


def result(market):
    assert market["ann"].coins >= 9
    return market["ann"].diary, market["bob"].coins, market["cat"].coins


@pytest.mark.parametrize("way", EXPECTED)
def test_saved_at_every_step_and_each_save_played_out(way):
    assert [result(branch) for branch in branches(meeting(way), STEPS)] == [EXPECTED[way]] * STEPS


@pytest.mark.slow
@pytest.mark.parametrize("way", EXPECTED)
@pytest.mark.parametrize(("voice", "steps"), [(None, STEPS), (PATCHY, 200)])
def test_moved_to_a_new_world_after_every_step(way, voice, steps):
    assert result(chain(meeting(way, voice, seed=1), steps)) == EXPECTED[way]


@pytest.mark.parametrize("way", EXPECTED)
@pytest.mark.parametrize("trouble", ["pre-empted", "pre-empted and saved", "stunned"])
def test_cut_short_at_every_step(way, trouble):
    for moment in range(20):
        market = meeting(way).step(moment)
        if trouble == "stunned":
            market.world.interrupt("ann", 0.5)
        else:
            market["ann"].alarm = True
        market.step(3)
        market = (market.fork() if "saved" in trouble else market).step(3)
        market["ann"].alarm = False
        assert result(market.step(40)) == EXPECTED[way], moment


@pytest.mark.parametrize("way", ["bids", "subscribe", "arrange"])
@pytest.mark.parametrize("who", ["bob", "cat"])
@pytest.mark.parametrize("seconds", [0, 0.5])
def test_another_party_stunned_at_every_step(way, who, seconds):
    for moment in range(20):
        market = meeting(way).step(moment)
        market.world.interrupt(who, seconds)
        assert result(market.step(50)) == EXPECTED[way], moment


@pytest.mark.slow
@pytest.mark.parametrize("way", EXPECTED)
def test_in_worker_processes_it_goes_as_it_does_inline(way):
    def story(market):
        told = []
        with market.world:
            market.world.listen(lambda happening: told.append((happening.time, str(happening))))
            return result(market.step(100)), told

    inline = story(meeting(way, PATCHY))
    assert story(meeting(way, PATCHY, host=pineal.Process(2), lockstep=True)) == inline
    assert inline[0] == EXPECTED[way]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["bids", "vote", "subscribe", "arrange"])
def test_a_worker_that_dies_mid_way_changes_nothing(way):
    market = meeting(way, host=pineal.Process(1), lockstep=True)
    with market.world:
        for _ in range(2):
            kill(market.step(2).world)
        assert result(market.step(STEPS)) == EXPECTED[way]


def player_s_game(**options):
    contract = make_contract()
    mind = pineal.Mind(contract)
    mind.agree("hand")

    @mind.goal(when=True, every=None)
    async def hire(me):
        receipt = await me.once("hire", lambda: me.call_for_bids(["pat"], "pay_slowly", "stall"))
        await me.once("note", lambda: me.do("jot", receipt))

    market = Market(contract, **options)
    market.add(Stall("stall"))
    market.add(Person("ann"), mind)
    market.add(Person("pat", (1.0, 0.5)))
    market.world.view("pat").consider("pay_slowly")
    return market


@pytest.mark.parametrize("where", ["saves", "workers", "turns"])
def test_a_player_bids_and_proposes(where):
    market, heard = player_s_game(**{"host": pineal.Process(1), "lockstep": True} if where == "workers" else {}), []
    for step in range(30):
        market = market.fork() if where == "saves" else market
        for who in ("ann", "pat") if where == "turns" else ():
            market.world.turn(who, 0.1)
        view = (market if where == "turns" else market.step()).world.view("pat")
        for message in view.messages():
            heard.append(message.performative)
            if message.performative == "cfp":
                view.reply(message, 1)
        if step == 18:
            market.world.say("pat", Message("propose", content={"name": "hand", "args": ["ann"]}), to="ann")
    market.world.close()
    assert heard == ["cfp", "accept-proposal", "accept-proposal", "inform"]
    assert (market["ann"].diary, market["ann"].coins, market["pat"].coins) == (["receipt"], 11, 8)
