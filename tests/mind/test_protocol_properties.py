"""Every protocol comes to an end, and nothing is done twice, on a line that loses, repeats and reorders."""

import contextlib
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mind.cast import Person, Stage
from support import attempt, happenings

from pineal import Message
from pineal.protocol.acl import OPENERS, PERFORMATIVES
from pineal.protocol.dialogues import TABLES

IDS = ("ann", "bob", "cat")
PROTOCOLS = (*TABLES, "arrange")
DT = 0.25


class Line:
    """No channel duplicates or reorders, so this meddles with the messages that are in flight."""

    def __init__(self, world, seed, echo, lag):
        self.world, self.rng, self.echo, self.lag = world, random.Random(seed), echo, lag
        self.latest = -1

    def step(self, dt):
        self.world.step(dt)
        speech = self.world._simulation.speech
        fresh = sorted((each for each in speech._in_flight if each[1] > self.latest), key=lambda each: each[1])
        flight = [each for each in speech._in_flight if each[1] <= self.latest]
        for time, _, listener, heard in fresh:
            for _ in range(1 + (self.rng.random() < self.echo)):
                self.latest = next(speech._order)
                flight.append((time + self.lag * self.rng.random() ** 3, self.latest, listener, heard))
        speech._in_flight = sorted(flight)


class Meeting:
    """Three agents, each of whom opens a list of conversations with the others. Each has a token of its own."""

    def __init__(self, stage, scripts, seed, loss, echo, lag):
        self.acted, self.results, self.finished = Counter(), {}, set()
        self.done, self.told = [], []
        stage.contract.channel("voice", loss=loss, delay=0.1, overhear=False)

        @stage.contract.action(takes=0.5)
        def fetch(me: Person, token: str):
            self.done.append(token)
            return self.count(token)

        @stage.contract.action(joint=True, takes=0.5)
        def hand(me: Person, mate: Person, token: str):
            return self.count(token)

        async def listen(me):
            while True:
                message = await me.receive()
                if message.protocol == "vote":
                    self.told.append((message.content["winner"], self.count((me.id, message.conversation))))
                else:
                    self.count(message.content)

        async def converse(me):
            while me.params:
                protocol, token = me.params.pop(0), f"{me.id} {len(me.params)}"
                self.results[token] = protocol, "cut short"
                self.results[token] = protocol, await attempt(self.hold(me, protocol, token))
            self.finished.add(me.id)

        mind = stage.mind(converse)
        mind.goal(when=True, background=True)(listen)
        mind.agree(fetch, cost="len(me.mood)")
        mind.agree(hand)
        mind.answer("echo")(lambda me, sender, token: self.count(token))
        mind.answer("which")(lambda me, sender, options: self.count((me.id, options[0])) and options[0])
        self.people = [stage.person(id, mind, params=list(script)) for id, script in zip(IDS, scripts, strict=True)]
        self.said = happenings(stage.world, "said")
        self.line = Line(stage.world, seed, echo, lag)

    def count(self, token):
        self.acted[token] += 1
        return token

    async def hold(self, me, protocol, token):
        """The token, if all goes well."""
        mate, other = me.rng.sample([id for id in IDS if id != me.id], 2)
        match protocol:
            case "tell":
                return await me.tell(mate, token, confirm=True) and token
            case "ask":
                return await me.ask(mate, "echo", token)
            case "request":
                return await me.request(mate, "fetch", token, within=20)
            case "propose":
                return await me.propose("hand", mate, token)
            case "bids":
                return await me.call_for_bids([mate, other], "fetch", token, within=30)
            case "vote":
                return (await me.vote([mate, other], "which", [token, "nay"]))[0]
            case "arrange":
                steps = [(who, "fetch", f"{token} step {n}") for n, who in enumerate((mate, me.id, other))]
                assert await me.arrange(*steps, within=30) == [step[2] for step in steps]
            case "subscribe":
                async with me.subscribe_to(mate, "level") as news:
                    levels = [await news.next(20) for _ in range(4)]
                assert levels == sorted(set(levels))
        return self.count(token)

    def play(self, trouble=None, who="bob", at=0):
        """Until all have finished, and every deadline has passed. Returns those left alive."""
        world, alive = self.line.world, set(IDS)
        for step in range(4000):
            for person in self.people:
                person.level = step // 2
            if step == at and trouble == "death":
                world.remove(who)
                alive.remove(who)
            elif step == at and trouble:
                world.interrupt(who, trouble)
            if alive <= self.finished:
                break
            self.line.step(DT)
        assert alive <= self.finished
        for _ in range(60):
            self.line.step(1)
        return alive

    def check(self, alive):
        world, count = self.line.world, len(self.said)
        for person in self.people:
            person.level = -1
        for _ in range(15):
            self.line.step(1)
        assert self.said[count:] == []
        assert [world.why(id).goal for id in alive] == [None] * len(alive)
        assert [id for id in alive if world._host.runtime(id).talk.calls] == []
        assert [str(each) for each in self.said if each.data["performative"] == "not-understood"] == []
        # An award whose answers are all lost is called off and goes to another, and the first may have finished.
        twice = {token for token, times in self.acted.items() if times > 1}
        cancelled = {each.data["conversation"] for each in self.said if each.data["performative"] == "cancel"}
        awards = [each.data for each in self.said if each.data["performative"] == "accept-proposal"]
        assert twice <= {
            a["content"]["args"][0] for a in awards if a["protocol"] == "bids" and a["conversation"] in cancelled
        }
        for token, (protocol, result) in self.results.items():
            if not (isinstance(result, Exception) or result == "cut short"):
                assert result == token
                assert protocol in ("vote", "tell") or self.acted[token]
            steps = [each for each in self.done if each.startswith(f"{token} step")]
            assert steps == [f"{token} step {n}" for n in range(len(steps))]
        assert all(winner != "nay" for winner, _ in self.told)


LINES = {
    "seed": st.integers(0, 10_000),
    "loss": st.sampled_from([0, 0.3, 0.6, 0.9]),
    "echo": st.sampled_from([0, 0.3, 1]),
    "lag": st.sampled_from([0, 1, 5, 15]),
}
TROUBLE = st.tuples(st.sampled_from([None, "death", 0.1, 12]), st.sampled_from(IDS), st.integers(1, 12))


@pytest.mark.slow
@pytest.mark.parametrize("protocol", PROTOCOLS)
@settings(max_examples=settings().max_examples // 2)
@given(trouble=TROUBLE, **LINES)
def test_each_protocol_ends(protocol, trouble, **line):
    with Stage(seed=line["seed"]) as stage:
        meeting = Meeting(stage, ([protocol] * 2, (), ()), **line)
        meeting.check(meeting.play(*trouble))


@pytest.mark.slow
@given(scripts=st.tuples(*[st.lists(st.sampled_from(PROTOCOLS), max_size=3)] * 3), trouble=TROUBLE, **LINES)
def test_all_protocols_at_once_end(scripts, trouble, **line):
    with Stage(seed=line["seed"]) as stage:
        meeting = Meeting(stage, scripts, **line)
        meeting.check(meeting.play(*trouble))


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("seed", range(3))
def test_each_protocol_succeeds_on_a_line_that_is_only_poor(protocol, seed):
    with Stage(seed=seed) as stage:
        meeting = Meeting(stage, ([protocol] * 3, (), ()), seed, loss=0.3, echo=0.5, lag=2)
        meeting.check(meeting.play())
        assert meeting.results == {f"ann {n}": (protocol, f"ann {n}") for n in range(3)}
        assert set(meeting.acted.values()) == {1}
        assert len(meeting.told) == (6 if protocol == "vote" else 0)


STEP = {"actor": "bob", "name": "work", "args": (0.2,)}
CONTENTS = [
    *(None, 3, "hello", [], ("mood", "bob"), {"name": 1}, {"code": "busy", "reason": "no"}, {"next": "c"}),
    *({"name": name, "args": args} for name in ("work", "give", "mood", "which") for args in ((), ("bob",), ([1, 2],))),
    *(STEP | more for more in ({}, {"until": "never"}, {"named": 3}, {"steps": 3}, {"steps": (STEP, STEP)})),
]
BLUNDERS = st.tuples(
    st.sampled_from([*PERFORMATIVES, *OPENERS.values(), *OPENERS.values()]),
    st.sampled_from(["tell", "tell", *TABLES]),
    st.sampled_from(CONTENTS),
    st.sampled_from(["mine", "theirs", "reply"]),
    st.integers(0, 3),
)


@given(blunders=st.lists(BLUNDERS, min_size=1, max_size=8), protocol=st.sampled_from(PROTOCOLS))
def test_a_player_who_says_anything_at_all_crashes_no_mind_and_starts_no_endless_talk(blunders, protocol):
    async def converse(me):
        async def follow():
            async with me.subscribe_to("pat", "news") as news:
                return await news.next(5)

        ways = {
            "tell": lambda: me.tell("pat", 1, confirm=True),
            "ask": lambda: me.ask("pat", "news"),
            "request": lambda: me.request("pat", "work", within=9),
            "propose": lambda: me.propose("give", "pat"),
            "subscribe": follow,
            "bids": lambda: me.call_for_bids(["pat"], "work", within=9),
            "vote": lambda: me.vote(["pat"], "which", [3, "hello"]),
            "arrange": lambda: me.arrange(("pat", "work"), (me, "work"), within=9),
        }
        stage.log.append(await attempt(ways[protocol]()))

    with Stage() as stage:
        mind, world = stage.mind(converse), stage.world
        mind.agree("work")
        mind.agree("give")
        mind.answer("which")(lambda me, sender, options: 1)
        view = world.view(world.add(Person("pat")))
        view.consider("work", "give")
        stage.person("bob", mind)
        stage.run(0.2)
        heard = view.messages()
        for performative, named, content, how, pause in blunders:
            if how == "reply" and heard:
                with contextlib.suppress(ValueError):  # It is no bid, or none of the options.
                    view.reply(heard[-1], content)
            else:
                conversation = heard[0].conversation if how == "theirs" and heard else "c"
                world.say(
                    "pat", Message(performative, content=content, protocol=named, conversation=conversation), "bob"
                )
            stage.run(pause / 10)
            heard += view.messages()
        world.save()
        world.say("pat", Message("cancel", conversation="c"), "bob")  # A subscription would stand for ever.
        stage.run(150, 2)
        said = happenings(world, "said")
        stage.run(20, 2)
        assert (len(stage.log), said, world.why("bob").goal) == (1, [], None)
