"""Entities that are `known_to` an audience, and agents with no place."""

from dataclasses import dataclass
from typing import Any

import pytest
from support import run
from world.stage import Stage

import pineal


@dataclass
class Worker:
    id: Any
    guild: Any = "masons"
    pos: Any = (0.5, 0.5)


@dataclass
class Job:
    id: Any
    guild: Any = "masons"
    pay: float = 1
    notes: str = "dull"
    cost: int = 5
    pos: Any = None


@dataclass
class Bank:
    id: Any
    rate: float = 0.1
    guild: Any = "masons"


RULES = ["me.guild == it.guild", lambda me, it: me.guild == it.guild]


def town(rule=RULES[0], more=lambda contract: None, **job):
    contract = pineal.Contract()
    contract.expose(Worker, private="guild", sight=5, speed=2)
    contract.expose(Bank, "rate", private="guild", placeless=True)
    contract.expose(Job, "pay", **{"on_request": "notes", "private": "cost", "known_to": rule, "claims": True, **job})
    contract.channel("post")

    @contract.action(needs="job.pay > 0")
    def work(me: Worker | Bank, job: Job):
        job.pay -= 1

    more(contract)
    return Stage(contract)


@pytest.fixture(params=RULES, ids=["text", "callable"])
def world(request):
    return town(request.param)


def test_the_audience_alone_knows_and_only_what_is_public(world):
    job = world.add(Job("job"))
    ann, bob, cy = (world.actor(Worker(*each)) for each in [("ann",), ("bob",), ("cy", "smiths")])
    ann.do("work", "job")
    assert [bob.believes("job", name) for name in ("pay", "pos", "notes", "cost", "guild")] == [0, *[None] * 4]
    assert (cy.beliefs.get("job"), cy.call(lambda me: me.look(Job))) == (None, [])
    assert (cy.do("work", "job").code, job.pay) == ("unknown_target", 0)


@pytest.mark.parametrize("who", ["worker", "job"])
def test_a_leaver_misses_the_change_that_came_with_its_leaving_and_all_after(world, who):
    job, ann = world.add(Job("job")), world.actor(Worker("ann"))
    (job if who == "job" else ann.body).guild, job.pay = "smiths", -5
    run(world, 1)
    assert (ann.believes("job", "pay"), ann.sees(), ann.beliefs.age("job")) == (1, set(), pytest.approx(1))
    assert ann.do("work", "job").reason == "needs job.pay > 0"
    world.remove(job)
    world.step(0.1)
    assert not ann.beliefs.missing("job")
    assert (ann.do("work", "job").code, ann.beliefs.missing("job")) == ("missing", True)


def test_a_joiner_learns_the_present_and_nothing_of_the_past(world):
    job, ann, bob = world.add(Job("job")), world.actor(Worker("ann")), world.actor(Worker("bob", "smiths"))
    for job.pay in (2, 3):
        world.step(0.1)
    bob.body.guild, job.pay = "masons", 4
    world.step(0.1)
    assert [[change.new for change in each.beliefs.history("job", "pay")] for each in (ann, bob)] == [[1, 2, 3, 4], [4]]


def test_a_joiner_with_a_threshold_starts_from_the_present(world):
    job, ann, bob = world.add(Job("job")), world.actor(Worker("ann")), world.actor(Worker("bob", "smiths"))
    for each in (ann, bob):
        each.call(lambda me: me.subscribe(Job, "pay", threshold=10))
    world.step(0.1)
    job.pay = 5
    world.step(0.1)
    assert ann.believes("job", "pay") == 1
    bob.body.guild = "masons"
    world.step(0.1)
    assert bob.believes("job", "pay") == 5


def test_removal_is_known_at_once_and_the_id_can_be_used_again(world):
    world.add(Job("job"))
    ann = world.actor(Worker("ann"))
    world.remove("job")
    world.step(0.1)
    assert ann.beliefs.missing("job")
    world.add(Job("job", pay=2))
    world.step(0.1)
    assert [job.pay for job in ann.beliefs.all(Job)] == [2]
    world.remove("job")
    world.add(Job("job", "smiths", pay=3))
    world.step(0.1)
    assert (ann.beliefs.missing("job"), ann.believes("job", "pay")) == (True, 2)


def test_what_one_member_looks_up_subscribes_to_or_forgets_is_its_own_affair(world):
    job = world.add(Job("job"))
    ann, bob, cy, dee = (world.actor(Worker(id)) for id in ("ann", "bob", "cy", "dee"))
    ann.call(lambda me: me.look("job", "notes"))
    bob.call(lambda me: me.subscribe(Job, "notes"))
    cy.call(lambda me: me.unsubscribe("job"))
    assert dee.call(lambda me: (me.beliefs.forget("job"), me.beliefs.get("job"))) == (None, None)
    job.pay, job.notes = 2, "fun"
    world.step(0.1)
    beliefs = [(each.believes("job", "pay"), each.believes("job", "notes")) for each in (ann, bob, cy, dee)]
    assert beliefs == [(2, "dull"), (2, "fun"), (1, None), (2, None)]


def test_a_class_that_is_sent_on_request_can_be_looked_up_by_its_audience():
    world = town(on_request=True)
    world.add(Job("job"))
    ann, bob = world.actor(Worker("ann")), world.actor(Worker("bob", "smiths"))
    assert ann.beliefs.get("job") is None
    assert [each.call(lambda me: me.look(Job)) for each in (ann, bob)] == [["job"], []]
    assert ann.do("work", "job") is None


def test_the_contract_can_hold_a_subscription_to_a_board_open():
    world = town(more=lambda contract: contract.subscribe(Worker, Job, "notes", when="it.pay > 5"))
    job, ann = world.add(Job("job")), world.actor(Worker("ann"))
    assert ann.believes("job", "notes") is None
    job.pay = 6
    world.step(0.1)
    assert ann.believes("job", "notes") == "dull"


def test_an_outsider_may_be_told_and_the_news_does_not_stay_fresh(world):
    job, ann, bob = world.add(Job("job")), world.actor(Worker("ann")), world.actor(Worker("bob", "smiths"))
    ann.call(lambda me: me.tell("bob", me.beliefs.get("job"), channel="post"))
    job.pay = 2
    world.step(0.1)
    assert (ann.believes("job", "pay"), bob.believes("job", "pay")) == (2, 1)


@pytest.mark.parametrize(("sensed_by", "seen"), [(None, True), ((), False)])
def test_an_outsider_senses_a_placed_entity_unless_no_sense_picks_it_up(sensed_by, seen):
    world = town(sensed_by=sensed_by)
    job = world.add(Job("job", pos=(20.5, 0.5)))
    ann = world.actor(Worker("ann"))
    assert ann.do("goto", "job") is None
    ann.body.guild, job.pay = "smiths", 2
    world.step(0.1)
    assert (ann.beliefs.visible("job"), ann.believes("job", "pay")) == (seen, 2 if seen else 1)


def test_a_claim_is_seen_by_the_audience(world):
    world.add(Job("job"))
    ann, bob = world.actor(Worker("ann")), world.actor(Worker("bob"))

    async def hold(me):
        async with me.claim("job"):
            await me.sleep(1)

    ann.queue(hold)
    run(world, 0.5)
    assert bob.believes("job", "claimed_by") == "ann"
    run(world, 1)
    assert bob.believes("job", "claimed_by") is None


def test_a_container_on_the_board_shows_its_contents_to_each_joiner():
    members = set()

    def declare(contract):
        contract.expose("tool", inside="job")

    world = town(lambda me, it: me.id in members, declare, shows=True)
    world.add({"id": "saw", "job": world.add(Job("job"))}, kind="tool")
    ann = world.actor(Worker("ann"))
    for audience, seen in [(set(), set()), ({"ann"}, {"job", "saw"}), (set(), set())]:
        members = audience
        world.step(0.1)
        assert ann.sees() == seen


def test_an_event_can_be_known_to_an_audience():
    world = town(more=lambda contract: contract.event("Strike", "guild", known_to="me.guild == it.guild"))
    agents = [world.actor(body) for body in (Worker("ann"), Worker("bob", "smiths"), Bank("bank"))]
    world.emit("Strike", guild="masons")
    world.step(0.1)
    assert [len(agent.beliefs.all("Strike")) for agent in agents] == [1, 0, 1]


def test_a_placeless_agent_reads_the_board_acts_and_writes_letters_but_has_no_body(world):
    world.add(Job("job"))
    bank, ann = world.actor(Bank("bank")), world.actor(Worker("ann"))
    assert (bank.sees(), ann.sees(), bank.do("work", "job")) == ({"job"}, {"job"}, None)
    assert (bank.do("goto", (1, 1)).code, bank.tell("ann", "hi").code) == ("no_speed", "no_voice")
    bank.tell("ann", "pay up", channel="post")
    assert (ann.call(lambda me: me.receive()).content, ann.believes("bank", "rate")) == ("pay up", 0.1)
    assert (ann.do("goto", "job").code, ann.do("goto", "bank").code) == ("unreachable", "unknown_target")


def test_an_audience_may_be_a_list_of_members_or_lie_behind_a_reference():
    contract = pineal.Contract()
    contract.expose("player", "team")
    contract.expose("team", "members", "colour", known_to="me in it.members")
    contract.expose("plan", "colour", known_to="me.team.colour == it.colour")
    world = Stage(contract)
    team = world.add({"id": "team", "members": [], "colour": "red"}, kind="team")
    world.add({"id": "plan", "colour": "blue"}, kind="plan")
    ann = world.actor({"id": "ann", "team": team}, kind="player")
    seen = [ann.sees()]
    for change in ({"members": [ann.body]}, {"colour": "blue"}, {"members": []}):
        team.update(change)
        world.step(0.1)
        seen.append(ann.sees())
    assert seen == [set(), {"team"}, {"team", "plan"}, {"plan"}]


def test_an_audience_that_nobody_could_fit_is_an_error():
    contract = pineal.Contract()
    contract.expose(Job, "guild", known_to="me.guild == it.guild")
    contract.expose(Worker, sight=3)
    with pytest.raises(pineal.ContractError, match=r"reads me\.guild, which Worker does not expose"):
        Stage(contract)


def test_a_placeless_class_cannot_have_a_body():
    with pytest.raises(pineal.ContractError, match="Bank is placeless, so it cannot have senses"):
        town(more=lambda contract: contract.expose(Bank, sight=3))


def test_a_goal_is_adopted_from_the_board_and_dropped_with_the_job(world):
    mind, log = pineal.Mind(world.contract), []

    @mind.goal("do {job}", when="job.pay > 0")
    async def labour(me, job: Job):
        try:
            await me.sleep(99)
        finally:
            log.append((me.id, job.id))

    world.add(Worker("ann"), mind), world.add(Worker("bob"), mind), world.add(Job("job"))
    run(world, 0.3)
    world.remove("job")
    world.step(0.1)
    assert sorted(log) == [("ann", "job"), ("bob", "job")]
