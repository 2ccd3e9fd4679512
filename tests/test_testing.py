"""A mind can be tested with no game."""

import pytest
from docs.running import runs
from mind.cast import Lamp, Person, Shot, Stage
from support import attempt, example

import pineal
from pineal.testing import Bench


def bench_for(plan=None, **props):
    stage = Stage()
    return Bench(stage.mind(plan), Person, id="ann", pos=(0, 0), **props)


def outcome_of(step):
    """A bench whose agent takes one step, the request that it makes, and a list that gets how that ended."""
    outcomes = []

    async def plan(me):
        outcomes.append(await attempt(step(me)))

    bench = bench_for(plan)
    bench.believe(Person, id="bob", pos=(1, 0))
    bench.believe(Lamp, id="lamp", pos=(2, 0))
    return bench, bench.next(), outcomes


@runs("testing")
def test_the_example_in_the_manual_holds(doc):
    game = example("01_first_game")
    doc.run(crew=game.crew, Firefighter=game.Firefighter, Door=game.Door)
    assert (doc.second.action, doc.bench.time) == ("chop", pytest.approx(5.5))


def test_the_first_crew_swaps_tools_before_it_chops():
    game = example("01_first_game")
    with Bench(game.crew, game.Firefighter("ann", (0, 0), "opener", "hose")) as bench:
        bench.believe(game.Door("door", (3, 0)))
        assert bench.wait(3) == []
        assert "looking for a Firefighter with tool 'axe'" in str(bench.why())
        bench.believe(game.Firefighter("bob", (1, 0), "sprayer", "axe"))
        proposal = bench.next()
        assert (proposal.kind, proposal.to, proposal.action) == ("propose", "bob", "swap")
        proposal.succeed()
        bench.believe("ann", tool="axe")
        assert repr(bench.next()) == "<do chop door>"


@pytest.mark.parametrize(
    ("step", "shown"),
    [
        (lambda me: me.do("work", 2), "<do work 2>"),
        (lambda me: me.ask("bob", "mood"), "<ask to bob: mood>"),
        (lambda me: me.request("bob", "light", "lamp"), "<request to bob: light lamp>"),
        (lambda me: me.propose("give", "bob"), "<propose to bob: give bob>"),
    ],
)
@pytest.mark.parametrize("succeeds", [True, False])
def test_a_request_ends_as_the_test_says_and_its_repeats_are_not_shown(step, shown, succeeds):
    bench, request, outcomes = outcome_of(step)
    assert (repr(request), bench.wait(2), outcomes) == (shown, [], [])
    request.succeed("fine") if succeeds else request.fail("no luck", code="jinxed")
    assert bench.wait(1) == []
    (outcome,) = outcomes
    assert outcome == "fine" if succeeds else (outcome.code, outcome.reason) == ("jinxed", "no luck")
    with pytest.raises(AssertionError, match="has been answered"):
        request.succeed()


@pytest.mark.parametrize("confirm", [True, False])
def test_what_is_told_is_shown_with_ids(confirm):
    bench, request, outcomes = outcome_of(lambda me: me.tell("bob", ["see", me.beliefs.get("lamp")], confirm=confirm))
    assert (request.kind, request.to, request.content) == ("tell", "bob", ["see", "lamp"])
    request.succeed()
    bench.wait(0)
    assert outcomes == [("bob",) if confirm else None]


def test_looks_and_routes_are_answered():
    bench, request, outcomes = outcome_of(lambda me: me.look(Lamp))
    request.succeed(["lamp"])
    bench.wait(0)
    assert outcomes[0][0].pos == (2, 0)
    bench, request, outcomes = outcome_of(lambda me: me.route((3, 4)))
    request.succeed([(0, 0), (3, 0), (3, 4)])
    bench.wait(0)
    assert (request.args, outcomes[0].length, outcomes[0].points) == (((3, 4),), 7, ((3, 0), (3, 4)))


def test_an_unanswered_question_times_out_in_game_time():
    bench, _, outcomes = outcome_of(lambda me: me.ask("bob", "mood", timeout=3))
    bench.wait(3.1)
    assert isinstance(outcomes[0], TimeoutError)


def test_a_higher_goal_cancels_the_action_and_releases_the_claim():
    mind = Stage().mind()

    @mind.goal(when="not lamp.lit")
    async def tend(me, lamp: Lamp):
        async with me.claim(lamp):
            await me.do("light", lamp)

    @mind.goal(when="shot.loud", priority=1)
    async def flee(me, shot: Shot):
        await me.do("goto", (9, 9))

    bench = Bench(mind, Person)
    bench.believe(Lamp, id="lamp", lit=False)
    (claim := bench.next()).succeed()
    lighting = bench.next()
    assert (claim.kind, claim.cancelled, lighting.action) == ("claim", False, "light")
    bench.believe(Shot((1, 1)))
    assert (bench.next().action, claim.cancelled, lighting.cancelled) == ("goto", True, True)
    assert "has put aside" in str(bench.why_not(tend))
    with pytest.raises(AssertionError, match="has given it up"):
        lighting.succeed()


def test_beliefs_age_out_of_view_and_goals_drop_when_they_go_missing():
    mind = Stage().mind()

    @mind.goal(when="age(lamp) > 2")
    async def check_on(me, lamp: Lamp):
        await me.do("goto", lamp)

    bench = Bench(mind, Person)
    lamp = bench.believe(Lamp)
    assert bench.wait(5) == []
    bench.lose(lamp)
    walk = bench.next()
    assert bench.time == pytest.approx(7.1, abs=0.11)
    bench.miss(lamp)
    assert (bench.wait(1), walk.cancelled) == ([], True)


def test_others_can_tell_ask_request_and_propose():
    mind = Stage().mind()
    mind.agree("light", when="sender.mood == 'merry'")
    mind.agree("give")

    @mind.goal(when=True, every=0, background=True)
    async def echo(me):
        await me.tell(None, (await me.receive()).content)

    bench = Bench(mind, Person, mood="glum")
    bench.believe(Person, id="bob", mood="calm")
    lamp = Lamp("lamp")
    bench.believe(lamp)
    bench.hear("bob", "hello")
    assert repr(bench.next()) == "<tell 'hello'>"
    bench.hear("bob", "mood", act="ask")
    assert repr(bench.next()) == "<reply to bob: inform 'glum'>"
    bench.hear("bob", "light", lamp, act="request")
    assert bench.next().action == "refuse"
    bench.believe("bob", mood="merry")
    bench.hear("bob", "light", lamp, act="request")
    agreement, lighting = bench.wait(0)
    lighting.succeed("bright")
    assert (agreement.action, lighting.args, bench.next().content) == ("agree", ("lamp",), "bright")
    bench.hear("bob", "give", act="propose")
    assert [(each.action, each.args) for each in bench.wait(0)] == [("accept-proposal", ()), ("give", ("bob",))]


def test_a_goal_can_be_given_and_thinking_is_waited_for():
    mind = Stage().mind()

    @mind.goal
    async def toil(me, seconds: float):
        await me.do("work", await me.think(abs, seconds) + me.params["extra"])

    with Bench(mind, Person, params={"extra": 1}) as bench:
        bench.adopt(toil, -2)
        assert (bench.next().args, bench.time) == ((3,), 0)


def test_a_commander_is_given_its_bodies():
    contract = Stage().contract
    contract.expose(Person, commands="it.mood == 'loyal'")
    mind = pineal.Mind(contract)

    @mind.goal(when=True)
    async def muster(me):
        for unit in me.bodies:
            me.start("work", len(unit.secret), body=unit)

    bench = Bench(mind, Person)
    bench.believe(Person, id="stranger")
    bench.command(Person("unit"))
    assert [(request.body, request.args) for request in bench.wait(0)] == [("unit", (4,))]


def test_what_an_object_holds_is_read_as_inside_it():
    contract, lamp = Stage().contract, Lamp("lamp")
    contract.expose(Person, holds=lambda person: [lamp])
    mind = pineal.Mind(contract)

    @mind.goal(when="lamp.inside == me")
    async def use(me, lamp: Lamp):
        await me.do("light", lamp)

    bench = Bench(mind, Person("ann"))
    bench.believe(lamp)
    assert bench.next().args == ("lamp",)


def test_an_idle_agent_fails_the_test_with_its_reason():
    async def plan(me):
        await me.do("wrok")

    with pytest.raises(AssertionError, match=r"(?s)ann asked for nothing within 2 s.*did you mean 'work'"):
        bench_for(plan).next(within=2)


def test_a_crash_is_raised():
    async def plan(me):
        await me.sleep(1 / 0)

    with pytest.raises(ZeroDivisionError):
        bench_for(plan).next()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda bench: bench.believe(Lamp, litt=True), "did you mean 'lit'"),
        (lambda bench: bench.believe(Lamp, lit="yes"), "Lamp.lit must be True or False"),
        (lambda bench: bench.believe("Lmap"), "did you mean 'Lamp'"),
        (lambda bench: bench.believe(Person, id="bob", secret="x"), "private, so only bob"),
        (lambda bench: bench.lose("lamp"), "not on the bench"),
        (lambda bench: bench.hear("bob", "hi"), "not on the bench"),
        (lambda bench: bench.hear("ann", "hi", act="aks"), "did you mean 'ask'"),
        (lambda bench: bench.adopt("nothing"), "has no goal 'nothing'"),
    ],
)
def test_a_mistake_in_the_test_is_named(mistake, words):
    with pytest.raises(pineal.ContractError, match=words):
        mistake(bench_for())


def test_bids_are_called_for_on_the_bench():
    async def hire(me):
        return await me.call_for_bids(await me.who(), "light", "lamp")

    bench, who, outcomes = outcome_of(hire)
    bench.believe(Person, id="cat")
    who.succeed(["bob", "cat"])
    for call, bid in zip(bench.wait(0), (5, 2), strict=True):
        call.succeed(bid)
    award = bench.next()
    assert (award.kind, award.to, award.action) == ("request", "cat", "light")
    award.succeed("bright")
    assert [(each.to, each.action) for each in bench.wait(1)] == [("bob", "reject-proposal")]
    assert outcomes == ["bright"]


def test_a_vote_is_held_on_the_bench():
    bench, question, outcomes = outcome_of(lambda me: me.vote(["bob"], "which way", ["left", "right"]))
    question.succeed("right")
    assert [each.content["winner"] for each in bench.wait(20)] == ["right"]
    assert outcomes == [("right", {"bob": "right"})]


def test_a_subscription_is_fed_on_the_bench():
    levels = []

    async def follow(me):
        async with me.subscribe_to("bob", "level") as news:
            async for level in news:
                levels.append(level)

    bench, subscription, outcomes = outcome_of(follow)
    for level in (1, 2):
        subscription.succeed(level)
        assert bench.wait(30) == []
    subscription.fail("no more")
    bench.wait(1)
    assert (levels, outcomes[0].reason) == ([1, 2], "no more")


def test_a_mind_on_the_bench_bids_and_votes():
    mind = Stage().mind()
    mind.agree("work", cost="2 * seconds")
    mind.answer("which way")(lambda me, sender, options: options[0])
    bench = Bench(mind, Person, id="ann")
    bench.believe(Person, id="bob")
    bench.hear("bob", "work", 3, act="bids")
    bench.hear("bob", "which way", ["left", "right"], act="vote")
    assert [(each.action, each.content) for each in bench.wait(1)] == [("propose", 6), ("inform", "left")]
