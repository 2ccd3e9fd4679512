"""The fragments of plans: goals, moves, slow choices and talk."""

import json
import math

import pytest
from docs.running import runs
from docs.setting import house, kind, perform
from support import happenings, run, script

import pineal


@runs("minds", "def break_in")
def test_a_locked_door_takes_the_second_plan(doc):
    h = house(doc)
    h.crew.agree(h.swap)

    @h.crew.goal(done="me.tool == tool")
    async def hold(me, tool: str):
        await me.propose(h.swap, await me.find(h.Firefighter, tool=tool))

    doc.run(hold=hold)
    h.door.locked, h.ann.tool, h.bob.tool = True, "hose", "axe"
    (world := doc.open(h.contract)).add(h.door)
    for each in (h.ann, h.bob):
        world.add(each, h.crew)
    run(world, 10, until=lambda: h.door.open)
    assert (h.door.open, h.ann.tool) == (True, "axe")


@runs("minds", "me.claim")
def test_two_colonists_do_each_job_once(doc):
    Colonist, Job, contract, done = kind("Colonist"), kind("Job"), pineal.Contract(), []
    contract.expose(Colonist, sight=9, speed=4)
    contract.expose(Job, claims=True)

    @contract.action(reach=1, takes=1)
    def work(me: Colonist, job: Job):
        done.append((me.id, job.id))
        world.remove(job)

    doc.run(colonist=pineal.Mind(contract), Job=Job, work=work)
    world = doc.open(contract)
    for at, name in enumerate("ab"):
        world.add(Job(f"job {name}", (3 + at, 0)))
        world.add(Colonist(name), doc.colonist)
    run(world, 5)
    assert [sorted(each) for each in zip(*done, strict=True)] == [["a", "b"], ["job a", "job b"]]


@runs("minds", "me.once")
def test_a_plan_that_is_re_entered_pays_once(doc):
    h, Shop, entries = house(doc), kind("Shop", till=0), []
    h.contract.expose(Shop)

    @h.contract.action
    def pay(me: h.Firefighter, shop: Shop, price: int):
        shop.till += price

    lines = doc.plan(pay=pay, shop=Shop("shop"))

    async def buy(me):
        entries.append(me.time)
        await lines(me)
        await me.sleep(60)

    (world := doc.open(h.contract)).add(doc.shop)
    world.add(h.ann, script(h.contract, buy))
    for _ in range(2):
        run(world, 1)
        world.interrupt("ann", 0.2)
    run(world, 1)
    assert (len(entries), doc.shop.till) == (3, 5)


@runs("moving")
def test_a_guard_loiters_until_it_sees_a_thief(doc):
    Guard, Thief, contract = kind("Guard"), kind("Thief"), pineal.Contract()
    contract.expose(Guard, sight=15, speed=3)
    contract.expose(Thief)
    doc.run(guard=pineal.Mind(contract), Thief=Thief)
    gus = doc.open(contract).add(Guard("gus"), doc.guard, params={"post": (0.5, 0.5)})
    run(doc.world, 3)
    assert 0 < math.dist(gus.pos, (0.5, 0.5)) <= 4
    tom = doc.world.add(Thief("tom", (9, 0)))
    run(doc.world, 5, until=lambda: math.dist(gus.pos, tom.pos) < 1.01)
    assert math.dist(gus.pos, tom.pos) < 1.01


@runs("thinking", "def improvise", '"name": "serve"')
def test_an_oracle_chooses_among_the_options_that_the_page_shows(doc):
    Host, Guest, contract, offered = kind("Host"), kind("Guest", served=False), pineal.Contract(), []
    contract.expose(Host, sight=9)
    contract.expose(Guest)

    @contract.action
    def serve(me: Host, guest: Guest):
        """Bring a guest a drink."""
        guest.served = True

    def consult(beliefs, options):
        offered.append(options)
        return {"name": options[0]["name"], "arguments": {"guest": beliefs["others"][-1]["id"]}}

    doc.run("def improvise", mind=pineal.Mind(contract), consult=consult)
    world = doc.open(contract, lockstep=True)
    ada, ben = world.add(Guest("ada", (1, 0))), world.add(Guest("ben", (4, 0)))
    world.add(Host("host"), doc.mind)
    run(world, 0.5)
    assert (ada.served, ben.served) == (False, True)
    assert json.loads(json.dumps(offered[0])) == [json.loads(doc.text('"name": "serve"'))]


@runs("tactics", "me.beliefs.all(Sniper)")
def test_a_plan_maps_the_danger_that_it_believes_in(doc):
    h, Sniper = house(doc), kind("Sniper")
    h.contract.expose(Sniper)
    doc.run("Tactics(level)")
    doc.open(h.contract, doc.level).add(Sniper("sniper", (9.5, 0.5)))
    perform(doc.world, h.contract, h.ann, doc.plan(Sniper=Sniper))
    assert doc.danger["foes"][0, [9, 4]] == pytest.approx([1, 0.5])


@runs("talk", 'contract.channel("radio"')
def test_the_radio_reaches_only_those_who_have_one(doc):
    Firefighter, contract = kind("Firefighter", has_radio=True), pineal.Contract()
    contract.expose(Firefighter, "has_radio", voice=5)
    doc.run(contract=contract, Firefighter=Firefighter)
    world = doc.open(contract)
    crew = Firefighter("ann"), Firefighter("bob", (99, 0)), Firefighter("cal", has_radio=False)
    _, bob, cal = (world.view(world.add(each)) for each in crew)
    world.say("ann", "fire", channel="radio")
    for _ in range(40):
        world.say("ann", "hello")
    run(world, 1)
    assert [each.content for each in bob.messages()] == ["fire"]
    heard = [each.content for each in cal.messages()]
    assert set(heard) == {"hello"} and 20 < len(heard) < 36


def converse(doc, h, plan):
    """ann follows the plan, and bob has the mind `crew`."""
    world = doc.open(h.contract, h.level)
    for each in (h.door, h.kitchen):
        world.add(each)
    world.add(h.bob, h.crew)
    doc.names["mate"] = h.bob.id
    perform(world, h.contract, h.ann, plan)


@runs("talk", '"found": victim')
def test_what_is_told_comes_back(doc):
    h = house(doc)

    @h.crew.goal(when=True)
    async def echo(me):
        message = await me.receive()
        await me.tell(message.sender, message.content)

    converse(doc, h, doc.plan(victim="vera"))
    assert (doc.message.sender, doc.message.content) == ("bob", {"found": "vera", "floor": 2})
    assert (doc.message.performative, doc.message.channel, doc.message.overheard) == ("inform", "voice", False)


@runs("talk", "def nearest_door")
def test_questions_are_answered(doc):
    h = house(doc)
    h.contract.region("kitchen", (5, 0, 12, 8))
    converse(doc, h, doc.plan())
    assert (list(doc.doors), doc.tool) == (["door"], "hose")


@runs("talk", "subscribe_to")
def test_a_subscriber_hears_of_a_change(doc):
    h = house(doc)
    world = doc.open(h.contract)
    world.add(h.bob, h.crew)
    world.add(h.ann, script(h.contract, doc.plan(mate="bob")))
    for h.bob.health in (10, 4):
        run(world, 1)
        assert doc.health == h.bob.health


@runs("talk", "wait=False")
def test_requests_are_carried_out_and_the_walk_waits_for_the_second(doc):
    h = house(doc)
    h.bob.role, h.bob.tool = "opener", "axe"

    @h.crew.goal
    async def rescue(me): ...

    plan = doc.plan(rescue=rescue)

    async def watched(me):
        doc.names["log"] = happenings(doc.world, "started", "ended")
        await plan(me)

    converse(doc, h, watched)
    chop = [("bob", "started", "chop"), ("bob", "ended", "chop")]
    walk = [("ann", "started", "goto"), ("ann", "ended", "goto")]
    assert [(each.who, each.kind, each.data["action"]) for each in doc.log] == chop + chop + walk


@runs("talk", "me.propose")
def test_a_proposal_swaps_the_tools(doc):
    converse(doc, h := house(doc), doc.plan())
    assert (h.ann.tool, h.bob.tool) == ("hose", "axe")


@runs("talk", "call_for_bids")
def test_the_nearest_porter_who_is_strong_enough_gets_the_job(doc):
    h, Porter, Crate = house(doc), kind("Porter", strength=5), kind("Crate", weight=3)
    h.contract.expose(Porter, "strength", sight=12, voice=20, speed=4)
    h.contract.expose(Crate, "weight")

    @h.contract.action(reach=1)
    def load(me: Porter, crate: Crate):
        return me.id

    plan = doc.plan(porter=pineal.Mind(h.contract), Porter=Porter, load=load, crate=Crate("crate", (5, 0)))
    (world := doc.open(h.contract)).add(doc.crate)
    for each in (Porter("weak", (5, 1), 1), Porter("near", (5, 3)), Porter("far", (5, 6))):
        world.add(each, doc.porter)
    perform(world, h.contract, h.ann, plan)
    assert doc.result == "near"


@runs("talk", "me.vote")
def test_a_vote_is_counted(doc):
    h = house(doc)
    h.bob.pos = (11.5, 0.5)
    converse(doc, h, doc.plan())
    assert (doc.winner, doc.votes) == ("left", {"ann": "left", "bob": "right"})


@runs("talk", "me.arrange")
def test_the_mate_sets_off_once_the_door_is_open(doc):
    h = house(doc)
    h.crew.agree("goto")
    converse(doc, h, doc.plan(open_door=h.push, hall=(3.5, 6.5)))
    assert (h.door.open, h.bob.pos) == (True, (3.5, 6.5))


@runs("talk", "view.consider")
def test_a_player_agrees_to_chop(doc):
    h = house(doc)
    world = doc.open(h.contract)
    world.add(h.door)
    world.add(h.ann, knows=[h.door])

    async def ask(me):
        await me.request("ann", h.chop, h.door)

    world.add(h.bob, script(h.contract, ask))
    for _ in range(40):
        doc.run(player=h.ann)
        world.step(0.1)
    assert h.door.open
