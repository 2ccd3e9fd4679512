"""Past a limit the sender is refused, and nobody else is affected."""

import pytest
from support import attempt, run
from world.stage import Person, Stage, cast

import pineal


@pytest.fixture
def world():
    contract = cast()

    @contract.action(free=True)
    def earn(me: Person, note=None):
        me.gold += 1

    return Stage(contract)


def test_requests_in_one_step(world):
    ann, bob = world.actor(Person("ann")), world.actor(Person("bob"))
    handles = ann.call(lambda me: [me.start("earn") for _ in range(1200)])
    assert bob.do("earn") is None
    assert (ann.body.gold, bob.body.gold) == (1000, 1)
    assert {(each.state, each.code) for each in handles[1000:]} == {("refused", "too_many")}
    assert "over 1,000 requests in one step" in handles[-1].reason
    assert ann.do("earn") is None


@pytest.mark.slow
def test_requests_that_have_not_ended(world):
    ann = world.actor(Person("ann"))
    for _ in range(10):
        handles = ann.call(lambda me: [me.start("earn", earliest=1e6) for _ in range(1000)])
    assert "10,000 requests that have not ended" in ann.do("earn").reason
    ann.call(lambda me: handles[0].cancel())
    world.step(0)
    assert ann.do("earn") is None


@pytest.mark.parametrize("content", ["x" * 1_000_001, [[0] * 1000] * 200, {"key": [b"x" * 2_000_000]}], ids=type)
def test_the_size_of_a_message_or_an_action(world, content):
    ann, bob = world.actor(Person("ann")), world.actor(Person("bob"))
    world.add(Person("you"))
    failures = [ann.tell("bob", content), ann.do("earn", content), world.say("you", content)]
    failures.append(ann.call(lambda me: me.ask("bob", "this?", content)))
    assert {(each.code, "1,000,000 bytes" in each.reason) for each in failures} == {("too_large", True)}
    ann.tell("bob", "x" * 900_000)
    assert len(bob.call(lambda me: me.receive()).content) == 900_000


def test_an_answer_that_is_too_large_is_a_refusal(world):
    world.actor(Person("bob"), mind=lambda mind: mind.answer("all")(lambda me, sender: "x" * 2_000_000))
    assert world.actor(Person("ann")).call(lambda me: me.ask("bob", "all")).code == "too_large"


async def flood(me, count):
    return [await attempt(me.tell("bob", number)) for number in range(count)]


def test_a_full_inbox_refuses_only_the_one_who_filled_it_and_loses_nothing(world):
    ann, bob, cy = (world.actor(Person(name)) for name in ("ann", "bob", "cy"))
    bob.call(lambda me: me.receive(timeout=0))
    results = ann.call(lambda me: flood(me, 1003), seconds=200)
    assert results[:1000] == [None] * 1000
    assert {(each.code, each.reason) for each in results[1000:]} == {
        ("inbox_full", "bob has 1,000 unread messages from ann")
    }
    assert cy.tell("bob", "hello") is None
    assert bob.call(lambda me: me.receive()).content == 0
    assert ann.tell("bob", "again") is None

    async def read_all(me):
        return [(await me.receive()).content for _ in range(1001)]

    assert bob.call(read_all) == [*range(1, 1000), "hello", "again"]


@pytest.mark.parametrize(("dt", "refused"), [(0.01, True), (0.1, False)])
def test_a_mind_that_never_listens_refuses_a_flood_but_not_long_talk(world, dt, refused):
    ann = world.actor(Person("ann"))
    world.add(Person("bob"), pineal.Mind(world.contract))
    assert any(ann.call(lambda me: flood(me, 1100), seconds=200, dt=dt)) == refused
    run(world, 61, dt=1)
    assert ann.tell("bob", "still there?") is None
