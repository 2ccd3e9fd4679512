from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from mind.cast import Person, Stage
from support import attempt, run

IDS = ("ann", "bob", "cat")
MOVES = st.tuples(st.sampled_from(["tell", "ask", "request", "propose", "walk", "sleep"]), st.integers(1, 2))
PARTS = st.tuples(st.lists(MOVES, max_size=4), st.integers(0, 1))


@given(
    parts=st.tuples(PARTS, PARTS, PARTS),
    seed=st.integers(0, 1000),
    loss=st.sampled_from([0, 0.3, 0.6, 0.9]),
    delay=st.sampled_from([0, 0.2, 1.5]),
    dt=st.sampled_from([0.1, 0.25, 1]),
)
def test_conversations_always_end_and_never_act_twice(parts, seed, loss, delay, dt):
    with Stage(seed=seed) as stage:
        stage.contract.channel("voice", loss=loss, delay=delay)
        acted, succeeded, finished, said = Counter(), [], set(), []

        @stage.contract.action(takes=0.5)
        def fetch(me: Person, token: str):
            acted[token] += 1
            return token

        @stage.contract.action(joint=True, reach=1.5, takes=0.5)
        def hand(me: Person, mate: Person, token: str):
            acted[token] += 1
            return token

        async def listen(me):
            while True:
                acted[(await me.receive()).content] += 1

        async def converse(me):
            while me.params:
                move, offset = me.params.pop()
                mate, token = IDS[(IDS.index(me.id) + offset) % 3], f"{me.id}{len(me.params)}"
                match move:
                    case "tell":
                        result = await attempt(me.tell(mate, token, confirm=True))
                    case "ask":
                        result = await attempt(me.ask(mate, "echo", token))
                    case "request":
                        result = await attempt(me.request(mate, fetch, token, within=15))
                    case "propose":
                        result = await attempt(me.propose(hand, mate, token))
                    case "walk":
                        result = await attempt(me.do("goto", (offset * 2, offset)))
                    case _:
                        result = await me.sleep(offset)
                if result in (token, (mate,)):
                    succeeded.append(token)
            finished.add(me.id)

        for id, (moves, priority) in zip(IDS, parts, strict=True):
            mind = stage.mind(converse, priority=priority)
            mind.goal(when=True, background=True)(listen)
            mind.agree(fetch)
            mind.agree(hand)
            mind.answer("echo")(lambda me, sender, token: acted.update([token]) or token)
            stage.person(id, mind, params=moves)
        run(stage.world, 300, dt, until=lambda: len(finished) == 3)
        run(stage.world, 50, 1)
        stage.world.listen(said.append)
        run(stage.world, 10, 1)

        assert finished == set(IDS)
        assert set(acted.values()) <= {1}
        assert set(succeeded) <= set(acted)
        assert said == []
        assert [stage.world.why(id).goal for id in IDS] == [None] * 3
