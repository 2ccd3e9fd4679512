"""The fragments of brains, and of society."""

import itertools
import math
import textwrap
from types import SimpleNamespace

import pytest
from docs.manual import fits
from docs.running import runs
from docs.setting import house, kind, perform, settle
from support import example, run

import pineal
from pineal import brains
from pineal.brains import fuzzy, learning
from pineal.brains.agentspeak import AgentSpeak
from pineal.society import Society, Topics, Trade

BRAINS = {name: getattr(brains, name) for name in brains.__all__}


@runs("brains", "work.mind(contract)")
def test_a_tree_is_a_whole_mind_and_a_goal_s_plan(doc):
    Worker, Log, contract = kind("Worker", hired=True), kind("Log", cut=False), pineal.Contract()
    contract.expose(Worker, "hired", sight=5, speed=4)
    contract.expose(Log, "cut")

    @contract.action(reach=1)
    def saw(me: Worker, log: Log):
        log.cut = True

    world = doc.open(contract)
    doc.run(**BRAINS, contract=contract, mind=pineal.Mind(contract), Log=Log, saw=saw, worker=Worker("whole"))
    world.add(Worker("hand", (50, 0)), doc.mind)
    logs = [world.add(Log(f"log {x}", (x, 0))) for x in (3, 53)]
    run(world, 2)
    assert [log.cut for log in logs] == [True, True]


@runs("trees", 'guard = Tree("guard"')
def test_a_guard_idles_fights_and_flees(doc):
    Guard, Orc, contract = kind("Guard", health=9, home=(-4.0, 0.0)), kind("Orc", blows=0), pineal.Contract()
    contract.expose(Guard, "health", "home", sight=20, speed=4)
    contract.expose(Orc)

    @contract.action(reach=1.5)
    def strike(me: Guard, orc: Orc):
        orc.blows += 1

    doc.run(Orc=Orc, strike=strike)
    world = doc.open(contract)
    gus = world.add(Guard("gus"), doc.guard.mind(contract))
    run(world, 0.5)
    assert world.why(gus).action == "wander"
    orc = world.add(Orc("orc", (4, 0)))
    run(world, 2)
    gus.health = 2
    run(world, 5)
    assert (orc.blows, gus.pos) == (1, gus.home)


@runs("trees", "errands")
def test_one_subtree_fetches_two_things(doc):
    done = []
    me = SimpleNamespace(favourite="cup", goto=lambda thing: done.append(f"to {thing}"))
    doc.run(**BRAINS, take=lambda me, thing: done.append(f"take {thing}"))
    assert brains.Tree("day", doc.errands, blackboard={"key": "the key"}).start(me).tick() is brains.SUCCESS
    assert done == ["to the key", "take the key", "to cup", "take cup"]


@runs("machines", "porter = Machine")
def test_a_porter_comes_only_for_the_boss(doc):
    h = house(doc)
    doc.run(Machine=brains.Machine)
    world = doc.open(h.contract)
    world.add(h.ann, doc.porter.mind(h.contract))
    for caller, place in [("bob", (0.5, 0.5)), ("boss", (4, 2))]:
        world.say(world.add(h.Firefighter(caller, (0, 5))), ["come", (4, 2)], to="ann")
        run(world, 2)
        assert h.ann.pos == place


@runs("planning", "def put_out", "no plan for")
def test_the_planner_finds_a_hose_for_the_fire(doc):
    h, Rack = house(doc), kind("Rack")
    h.contract.expose(Rack)

    @h.contract.action(gives="me.tool == 'hose'", reach=1.5, handler=False)
    def take(me: h.Firefighter, rack: Rack): ...

    doc.run("def put_out", Planner=brains.Planner)
    (world := doc.open(h.contract)).add(h.fire)
    world.add(h.ann, h.crew)
    run(world, 0.3)
    assert " ".join(doc.text("no plan for").removeprefix("has ").split()) in str(world.why("ann"))
    world.add(Rack("rack", (0, 4)))
    run(world, 12, until=lambda: not h.fire.burning)
    assert (h.fire.burning, h.ann.tool) == (False, "hose")


@runs("search", "def take_a_turn")
def test_a_plan_searches_for_the_winning_move(doc):
    Player, contract = kind("Player", sticks=7), pineal.Contract()
    contract.expose(Player, "sticks")

    @contract.action
    def take(me: Player, count: int):
        me.sticks -= count

    doc.run("class Nim", "def take_a_turn")
    perform(doc.open(contract, lockstep=True), contract, ann := Player("ann"), doc.take_a_turn)
    assert ann.sticks == 4


@runs("anticipation", "assume=")
def test_what_is_assumed_of_a_foe_changes_the_forecast(doc):
    doc.run("class Bot")
    doc.Bot.health, hunted = 100, []
    for limps in (False, True):
        bot = brains.Operators("bot", blackboard={"grudge": 3})
        bot.elaborate(room="me.pos[0] // 10", foe="me.sees")
        bot.operator("get the medkit", doc.walk, among={"goal": "[0]"}, when="me.health < 40", priority=1)
        bot.operator("get the rifle", doc.walk, among={"goal": "[4]"}, when="grudge == 0")
        doc.run(bot=bot)
        thinking = bot.start(doc.Bot("ann", (50, 0), sees=doc.Bot("bob", (20, 0), limps=limps)))
        thinking.tick(0)
        hunted.append(thinking.blackboard["forecast"]["hunt"]["room"])
    assert hunted == [4, 0]


@runs("learning", "def report")
def test_a_dragon_s_lessons_reach_the_shared_memory(doc):
    Dragon, Lore, contract = kind("Dragon", species="dragon", foe="knight"), kind("Lore", memory={}), pineal.Contract()
    contract.expose(Dragon, "species", "foe")
    added = []

    def Learner(*args, **options):  # The page leaves out the tactics, which it has shown already.
        (learner := learning.Learner(*args, **options)).tactic("swoop", brains.wait(0.5))
        return learner

    doc.names.update(contract=contract, Dragon=Dragon, Lore=Lore, Learner=Learner, do=brains.do, ember=Dragon("ember"))
    doc.run(world=SimpleNamespace(add=lambda *args, **options: added.append((args, options))))
    lore = doc.open(contract).add(Lore("lore"))
    doc.world.add(*added[0][0], **added[0][1])
    run(doc.world, 2)
    assert doc.dragon.experience(lore.memory).decisions[0] == ("knight", None, "swoop", 1)


@runs("learning", "armies = ")
def test_a_general_remembers_the_army_that_won(doc):
    doc.run(itertools=itertools, Experience=learning.Experience)
    assert list(doc.general.decisions) == [("pat", "hills", doc.army, 1)] and doc.army in doc.armies


@runs("learning", "boxer = ")
def test_a_boxer_comes_to_guard_against_the_next_blow(doc):
    doc.run(Predictor=learning.Predictor, do=brains.do)
    guards, foe = [], kind("Foe", move="", moves_made=0)("foe")
    bout = doc.boxer.start(SimpleNamespace(guard_against=guards.append), foe=foe)
    for foe.moves_made, foe.move in enumerate(["jab", "jab", "hook"] * 6):
        bout.tick()
    assert guards[-3:] == ["jab", "hook", "jab"]


@runs("agentspeak", "@rescue[")
def test_a_labelled_plan_is_a_goal_that_can_be_ordered(doc):
    h, Victim = house(doc), kind("Victim", outside=False)
    h.contract.expose(Victim, "outside")

    @h.contract.action(reach=1)
    def lift(me: h.Firefighter, victim: Victim): ...

    @h.contract.action
    def lay_down(me: h.Firefighter, victim: Victim):
        victim.pos, victim.outside = me.pos, True

    world = doc.open(h.contract)
    vera, post = world.add(Victim("vera", (4, 0))), world.add(h.Room("aid_post", (0, 6)))
    world.add(h.ann, AgentSpeak(doc.text()).mind(h.contract))
    assert settle(world, world.adopt("ann", "rescue", vera)) == "succeeded"
    assert vera.outside and math.dist(vera.pos, post.pos) < 1


@pytest.mark.slow
@runs("apollo", "welfare :=", "rule rats_learnt")
def test_rats_learn_the_rule_that_the_page_shows(doc):
    rats, lore = example("21_rats"), {}
    assert textwrap.indent(doc.text("welfare :="), "  ") in rats.RULES.read_text(encoding="utf-8")
    rats.lifespans(brain := rats.Apollo.from_file(rats.RULES, memory="team.lore"), 20, 1, lore)
    assert fits(doc.text("rule rats_learnt"), brain.learnt(lore)), brain.learnt(lore)


@runs("fuzzy", "flee with 0.8")
def test_the_long_rule_is_read(doc):
    system = fuzzy.System("nerve")
    for name, terms in {"gap": "near far", "health": "low high", "armour": "thin thick"}.items():
        system.input(name, (0, 1), terms)
    system.output("fear", (0, 1), "small great")
    system.act("flee", "flee")
    system.rules(doc.text())
    assert system.infer(gap=0, health=0, armour=0)["flee"] == pytest.approx(0.8)
    assert system.infer(gap=0, health=0, armour=1)["flee"] == 0


@runs("society", "def take_alarm")
def test_a_plot_reaches_the_banker_by_gossip(doc):
    Person, contract = kind("Person", guards=1), pineal.Contract()
    contract.expose(Person, sight=6, voice=6)

    @contract.action
    def double_the_guard(me: Person):
        me.guards *= 2

    doc.names.update(Society=Society, Person=Person, double_the_guard=double_the_guard)
    doc.run(townsfolk=pineal.Mind(contract), topics=Topics({"rob": ["let's rob the bank"]}, {"bank": []}))
    world = doc.open(contract)
    _, banker = (world.add(Person(id, (x, 0)), doc.townsfolk) for id, x in [("beggar", 5), ("banker", 10)])
    world.say(world.add(Person("pat")), "let's rob the bank tonight")
    run(world, 3)
    assert banker.guards == 2


@runs("trade")
def test_a_smith_buys_armour_for_its_steel_and_the_books_balance(doc):
    Trader, contract, added = kind("Trader", goods={}, gold=100), pineal.Contract(), []

    class Visitor(Trader): ...

    def trade(*args, **options):  # The page takes the visitor's class to be exposed.
        contract.expose(Visitor)
        return Trade(*args, **options)

    merchants = pineal.Mind(contract)
    doc.names.update(contract=contract, Trader=Trader, Visitor=Visitor, Trade=trade, merchants=merchants)
    doc.names["world"] = SimpleNamespace(add=lambda *args, **options: added.append((args, options)))
    doc.run(society=Society(merchants), smith=(smith := Trader("smith")))
    world = doc.open(contract)
    world.add(*added[0][0], **added[0][1])
    (view := world.view(pat := world.add(Visitor("pat", (3, 0), {"armour": 1})))).consider(doc.exchange)
    for _ in range(60):
        world.step(0.1)
        for offer in view.messages():
            view.reply(offer)
    assert (smith.goods, smith.gold + pat.gold) == ({"armour": 1}, 200) and pat.gold > 100
    with pytest.raises(pineal.ActionFailed, match="not enough"):
        doc.exchange(smith, pat, "armour", 1, 5)
