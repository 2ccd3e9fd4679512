import pytest
from support import run
from world.stage import Person, Stage, cast, ending


def pair(**options):
    contract, leads = cast(), []

    @contract.action(joint=True, reach=1, takes=1, **options)
    def swap(me: Person, mate: Person, times: int = 1):
        leads.append(me.id)
        me.tool, mate.tool = mate.tool, me.tool
        return [me.id]

    world = Stage(contract)
    ann = world.actor(Person("ann"))
    bob = world.actor(Person("bob", (3.5, 0.5), tool="hose"), mind=lambda mind: mind.agree(swap))
    return world, leads, ann, bob


def test_two_halves_run_once_and_the_first_to_ask_leads():
    world, leads, ann, bob = pair()
    halves = bob.start("swap", "ann"), ann.start("swap", "bob")
    run(world, 5)
    assert (leads, ann.body.tool, bob.body.tool) == (["bob"], "hose", "axe")
    assert (ann.body.pos, bob.body.pos) == ((0.5, 0.5), pytest.approx((1.5, 0.5)))
    results = [actor.call(lambda me, half=half: half.wait()) for actor, half in zip((bob, ann), halves, strict=True)]
    assert results == [["bob"], ["bob"]] and results[0] is not results[1]


def test_the_proposer_is_the_handlers_me():
    _, leads, ann, _ = pair()
    assert ann.call(lambda me: me.propose("swap", "bob")) == leads == ["ann"]


def test_one_half_alone_expires_with_advice():
    _, leads, ann, _ = pair()
    failure = ann.do("swap", "bob")
    assert (failure.code, leads) == ("no_mate", [])
    assert "use me.propose" in failure.reason


def test_halves_must_agree_on_the_arguments():
    world, leads, ann, bob = pair()
    halves = ann.start("swap", "bob", 1), bob.start("swap", "ann", 2)
    run(world, 11)
    assert ([ending(half) for half in halves], leads) == ([("expired", "no_mate")] * 2, [])


@pytest.mark.parametrize("args", [(), ("ann",), ([1],)])
def test_the_mate_must_be_another_agent(args):
    assert pair()[2].do("swap", *args).code == "bad_arguments"


def test_a_refusal_is_for_both():
    world, leads, ann, bob = pair(needs="me.hp > 50")
    halves = ann.start("swap", "bob"), bob.start("swap", "ann")
    world.step(1)
    assert ([ending(half) for half in halves], leads) == ([("refused", "needs")] * 2, [])


@pytest.mark.parametrize(
    "leave", [lambda world, who: who.start("goto", (9, 9)), lambda world, who: world.remove(who.body)]
)
@pytest.mark.parametrize("leaver", [0, 1])
def test_when_one_withdraws_it_runs_for_neither(leave, leaver):
    world, leads, *actors = pair()
    halves = actors[0].start("swap", "bob"), actors[1].start("swap", "ann")
    run(world, 2.5)
    leave(world, actors[leaver])
    run(world, 3)
    assert (ending(halves[1 - leaver]), leads) == (("failed", "mate_withdrew"), [])


def test_a_waiting_half_fails_when_its_mate_leaves_the_world():
    world, _, ann, _ = pair()
    half = ann.start("swap", "bob")
    world.step(1)
    world.remove("bob")
    world.step(0)
    assert ending(half) == ("failed", "mate_withdrew")
