"""Short games, each of which leans on one thing that a save must hold."""

from record.market import Bell, Person, Stall
from record.realm import realm

import pineal

SCENES = {"boards_commanders_rooms_and_chests": realm}


def scene(make):
    """`make(market)` fills a market. It may return `act(market, step)`, for what the game does before each step."""
    SCENES[make.__name__] = make
    return make


async def jot(me, *entry):
    await me.once("jot", lambda: me.do("jot", (round(me.time, 3), *entry)))


def lone(market, plan, id="ann", pos=(0.5, 0.5), params=None, **goal):
    mind = pineal.Mind(market.contract)
    declared = mind.goal(**{"when": True, **goal})(plan)
    market.add(Person(id, pos), mind, params=params)
    return mind, declared


@scene
def sleeps_and_every(market):
    async def nap(me):
        await me.once("nap", lambda: me.sleep(0.4))
        await jot(me)

    lone(market, nap, every=0.5)


@scene
def a_place_kept_in_progress(market):
    async def patrol(me):
        while True:
            leg = me.progress.setdefault("leg", 0)
            await (me.sleep(0.3) if leg % 2 else me.do("goto", [(2, leg), (0, leg)]))
            me.progress["leg"] += 1

    lone(market, patrol)


@scene
def back_off(market):
    async def fail(me):
        await me.do("pay", "nothing")

    lone(market, fail)


@scene
def the_second_plan(market):
    async def first(me):
        me.params.append("first")
        raise pineal.ActionFailed("no luck")

    async def second(me):
        await me.once("work", lambda: me.do("work", 1))
        await jot(me, *me.params)

    lone(market, first, params=[], every=None)[1].plan(second)


@scene
def dice(market):
    async def roll(me):
        if "roll" not in me.progress:
            me.progress["roll"] = me.rng.gauss()
        await me.once("roll", lambda: me.do("jot", me.progress["roll"]))

    lone(market, roll, every=0.2)


@scene
def lossy_gossip_read_late(market):
    async def gossip(me):
        await me.once("say", lambda: me.tell("bob", [round(me.time, 1), me.beliefs.get("stall")]))

    async def read(me):
        await me.once("wait", lambda: me.sleep(0.7))
        message = await me.once("read", me.receive)
        await jot(me, message.content[0], message.content[1].till)

    market.add(Stall("stall", (-9, 0.5), till=7))
    lone(market, gossip, every=0.1)
    lone(market, read, "bob", (5, 0.5), every=0)


@scene
def events_that_fade(market):
    async def hark(me, bell: Bell):
        await jot(me, bell.id, bell.tone)

    lone(market, hark)
    return lambda market, step: market.world.emit(Bell((1, 1), f"tone {step}")) if step % 7 == 0 else None


@scene
def subscriptions(market):
    async def focus(me):
        me.subscribe(Stall, "till", threshold=5)
        me.unsubscribe("bob", "coins")
        me.unsubscribe(channel="voice")

    def act(market, step):
        market["stall"].till += 1
        market["bob"].coins += 1
        market.world.say("bob", "hello", "ann")

    async def hear(me):
        await jot(me, (await me.once("read", me.receive)).content)

    market.add(Stall("stall"))
    market.add(Person("bob"))
    lone(market, focus, every=None)[0].goal(when=True, background=True)(hear)
    return act


@scene
def rival_claims(market):
    async def serve(me, stall: Stall):
        async with me.claim(stall):
            await me.do("pay_slowly", stall)

    market.add(Stall("stall"))
    for id in ("ann", "bob"):
        lone(market, serve, id, when="stall.claimed_by is None", every=0.3)


@scene
def orders_and_stuns(market):
    mind = pineal.Mind(market.contract)

    @mind.goal
    async def toil(me, seconds: float):
        await me.do("work", seconds)

    def act(market, step):
        world = market.world
        {
            0: lambda: world.adopt("ann", toil, 0.6),
            3: lambda: world.adopt("ann", toil, 0.3, priority=2),
            10: lambda: world.interrupt("ann", 0.4),
            17: lambda: world.suspend("ann"),
            18: lambda: world.request("ann", "work", 0.2),
            22: lambda: world.resume("ann"),
        }.get(step, lambda: None)()

    market.add(Person("ann"), mind)
    return act


@scene
def actions_that_wait(market):
    async def late(me):
        await me.do("work", 0.3, earliest=1)

    async def follow(me):
        await me.do("work", 0.3, after=("ann", "work"))

    async def overdue(me):
        await me.do("work", 5, deadline=1.5)

    for id, plan in {"ann": late, "bob": follow, "cat": overdue}.items():
        lone(market, plan, id, every=None)


@scene
def a_player(market):
    async def quiz(me):
        await jot(me, await me.once("ask", lambda: me.ask("you", "name")))

    def act(market, step):
        view = market.world.view("you")
        if step == 1:
            market.world.request("you", "goto", (14, 0.5))
        for message in view.messages() if step == 25 else ():
            view.reply(message, f"at {view.body.pos[0]:.1f}")

    market.add(Person("you"))
    lone(market, quiz, every=None)
    return act


@scene
def turns(market):
    async def shop(me, stall: Stall):
        await me.do("pay_there", stall)

    async def toil(me):
        await me.do("work", 2.5)

    market.add(Stall("stall", (9.5, 0.5)))
    lone(market, shop)
    lone(market, toil, "bob")
    return lambda market, step: market.world.turn(("ann", "bob")[step % 2])


@scene
def a_condition_that_has_held(market):
    async def react(me):
        await jot(me)

    lone(market, react, when="held(me.coins > 10, 1)", every=None)
    return lambda market, step: setattr(market["ann"], "coins", 8 + step)


@scene
def a_change_of_level(market):
    async def roam(me):
        await me.once("wait", lambda: me.sleep(0.6))
        await me.once("walk", lambda: me.do("goto", (3.5, 0.5)))
        me.note(f"elsewhere: {me.beliefs.elsewhere('stall')}")
        await me.sleep(1000)

    def act(market, step):
        if step == 5:
            market.remove("stall")
            market.level = pineal.Level.from_text("....#...\n....#...\n........")
            market.world.set_level(market.level)

    market.add(Stall("stall"))
    lone(market, roam, every=None)
    return act
