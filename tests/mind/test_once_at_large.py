"""Three agents deal with each other inside `once`, through random loads, reloads, stuns and pre-emptions."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from record.market import Market, Person, make_contract
from support import attempt

import pineal

IDS = ("ann", "bob", "cat")
DEALS = st.lists(st.tuples(st.sampled_from(["do", "tell", "request", "propose"]), st.integers(1, 2)), max_size=3)
TROUBLES = st.lists(
    st.tuples(st.integers(0, 3), st.sampled_from(["load", "load", "reload", "stun", "alarm"]), st.sampled_from(IDS)),
    min_size=3,
    max_size=12,
)


def make_mind(contract, acted, outcomes):
    mind = pineal.Mind(contract)
    mind.agree("fetch")
    mind.agree("pass_on")

    @mind.goal(when=True, background=True)
    async def listen(me):
        while True:
            acted[(await me.receive()).content] += 1

    @mind.goal(when=True, every=None)
    async def deal(me):
        for index, (verb, offset) in enumerate(me.params):
            token, other = f"{me.id} {index} {verb}", IDS[(IDS.index(me.id) + offset) % 3]
            step = {
                "do": lambda token=token: me.do("fetch", token),
                "tell": lambda token=token, other=other: me.tell(other, token, confirm=True),
                "request": lambda token=token, other=other: me.request(other, "fetch", token),
                "propose": lambda token=token, other=other: me.propose("pass_on", other, token),
            }[verb]
            outcomes[token] = await me.once(index, lambda step=step: attempt(step()))

    @mind.goal(when="me.alarm", done="not me.alarm", priority=5)
    async def flee(me):
        await me.do("work", 1000)

    return mind


@settings(max_examples=settings().max_examples // 2)
@given(
    deals=st.tuples(DEALS, DEALS, DEALS),
    troubles=TROUBLES,
    seed=st.integers(0, 1000),
    loss=st.sampled_from([0, 0.3]),
    delay=st.sampled_from([0, 0.2]),
)
def test_every_deal_ends_and_none_is_done_twice(deals, troubles, seed, loss, delay):
    contract, acted, outcomes = make_contract(loss=loss, delay=delay), Counter(), {}

    @contract.action(takes=0.3)
    def fetch(me: Person, token: str):
        acted[token] += 1

    @contract.action(joint=True, reach=1.5, takes=0.3)
    def pass_on(me: Person, mate: Person, token: str):
        acted[token] += 1

    market, mind = Market(contract, seed=seed), make_mind(contract, acted, outcomes)
    for index, id in enumerate(IDS):
        market.add(Person(id, (index, 0)), mind, params=deals[index])
    for wait, trouble, id in troubles:
        market.step(wait)
        if trouble == "load":
            market = market.fork()
        elif trouble == "reload":
            market.world.reload(mind, make_mind(contract, acted, outcomes))
        elif trouble == "stun":
            market.world.interrupt(id, 0.1 * wait)
        else:
            market[id].alarm = not market[id].alarm
    for id in IDS:
        market[id].alarm = False
    while len(outcomes) < sum(map(len, deals)):
        assert market.step(5).world.time < 60
    market.step(10)
    assert set(acted.values()) <= {1}
    assert all(acted[token] for token, outcome in outcomes.items() if not isinstance(outcome, Exception))
