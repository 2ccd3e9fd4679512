"""A game that is loaded at any step goes on exactly as the one that was never stopped."""

import copy

import pytest
from record.market import Market, Person, Stall, make_contract
from record.scenes import SCENES, lone
from support import example, happenings, run

import pineal

STEPS = 36
DOINGS = ("requested", "started", "ended", "said", "heard", "event")


def begin(name):
    market = Market(make_contract(loss=0.3 * ("lossy" in name), delay=0.3), seed=3)
    return market, SCENES[name](market) or (lambda market, step: None)


def play(market, act, moves, pause=lambda market: market):
    """Even moves are the game's and odd ones the world's. Returns what was done in each, and how it all ended."""
    done, world = [], None
    for move in moves:
        market = pause(market)
        if market.world is not world:
            world, noted = market.world, happenings(market.world, *DOINGS)
        noted.clear()
        market.step() if move % 2 else act(market, move // 2)
        done.append([(round(each.time, 6), str(each)) for each in noted])
    minds = [id for id, (_, mind, _) in market.cast.items() if mind]
    beliefs = [(market.world.view(id).export(), str(market.world.why(id))) for id in minds]
    return done, [obj for obj, _, _ in market.cast.values()], market.world.claims(), beliefs


@pytest.mark.parametrize("name", SCENES)
def test_each_save_played_out(name):
    moves = range(2 * STEPS)
    done, *end = play(*begin(name), moves)
    assert any(done)
    market, act = begin(name)
    for move in moves[:-1]:
        if move % 2 == 0 or move % 3 == 0:
            assert play(market.fork(), act, moves[move:]) == (done[move:], *end), f"saved before move {move}"
        market.step() if move % 2 else act(market, move // 2)


@pytest.mark.parametrize("name", SCENES)
def test_moved_to_a_new_world_before_every_move(name):
    assert play(*begin(name), range(2 * STEPS), Market.fork) == play(*begin(name), range(2 * STEPS))


@pytest.mark.parametrize("name", SCENES)
def test_saving_changes_nothing_and_a_loaded_world_saves_the_same_bytes(name):
    def save(market):
        assert market.fork().world.save() == market.world.save()
        return market

    assert play(*begin(name), range(2 * STEPS), save) == play(*begin(name), range(2 * STEPS))


@pytest.mark.parametrize("name", [name for name in SCENES if "level" not in name and "boards" not in name])
def test_a_running_world_goes_back_to_a_save(name):
    market, act = begin(name)
    play(market, act, range(14))
    data, objects = market.world.save(), {id: copy.deepcopy(vars(market[id])) for id in market.cast}
    first = copy.deepcopy(play(market, act, range(14, 2 * STEPS)))
    for id, fields in objects.items():
        vars(market[id]).update(fields)
    market.world.load(data)
    assert play(market, act, range(14, 2 * STEPS)) == first


def test_loading_into_a_running_world_unwinds_its_plans_and_keeps_its_listeners_and_views():
    market, unwound = Market(make_contract()), []

    async def toil(me):
        try:
            await me.do("work", 1)
        finally:
            unwound.append(round(me.time, 3))

    lone(market, toil, every=None)
    market.add(Person("you"))
    world, view, data = market.world, market.world.view("you"), market.step(3).world.save()
    deed, ended = world.request("you", "work", 50), happenings(world, "ended")
    market.step(4).world.load(data)
    assert (unwound, deed.code, world.time) == ([0.7], "closed", pytest.approx(0.3))
    ended.clear()
    market["ann"].coins = 3
    market.step(12)
    assert [(each.who, each.data["state"]) for each in ended] == [("ann", "succeeded")]
    assert view.get("ann").coins == 3


def test_params_are_as_saved_and_gain_only_what_the_game_has_added_since():
    market = Market(make_contract())

    async def spend(me):
        me.params.pop("gift", None)
        await me.once("wait", lambda: me.sleep(0.5))
        await me.once("note", lambda: me.do("jot", me.params))
        me.params["late"] = True

    mind, _ = lone(market, spend, params={"gift": 1, "home": "here"}, every=None)
    data = market.step(2).world.save()
    market.step(10).world.load(data)
    assert market.step(10)["ann"].diary == [{"home": "here"}] * 2

    later = Market(market.contract)
    later.add(Person("ann"), mind, params={"gift": 1, "home": "there", "pace": 2})
    later.world.load(data)
    assert later.step(10)["ann"].diary == [{"home": "here", "pace": 2}]


def test_what_the_save_does_not_know_starts_afresh_and_what_was_not_put_back_goes_missing():
    market = Market(make_contract())

    async def serve(me, stall: Stall):
        async with me.claim(stall):
            await me.do("pay_slowly", stall)

    market.add(Stall("old"))
    mind, _ = lone(market, serve, every=None)
    twin = market.step(4).twin()
    twin.remove("old")
    twin.add(Stall("new", (50, 0)))
    twin.add(Person("bob"), mind, knows=["new"])
    twin.world.load(market.world.save())
    twin.step(10)
    assert twin.world.view("ann").missing("old")
    assert (twin["ann"].coins, twin["bob"].coins, twin.world.claims()) == (10, 9, {})


def test_an_action_of_a_commanded_body_that_was_not_put_back_does_not_pass_to_its_commander():
    contract = pineal.Contract()
    contract.expose(Person, "coins", commands="it.coins < me.coins")
    contract.action(name="work", takes=1, by=Person)(lambda me: me.diary.append("worked"))

    async def oversee(me):
        await me.do("work", body="bob")

    market = Market(contract)
    market.add(Person("bob", coins=1))
    lone(market, oversee, every=None)
    twin = market.step(3).twin()
    twin.remove("bob")
    twin.world.load(market.world.save())
    assert (twin.step(15)["ann"].diary, market.step(15)["bob"].diary) == ([], ["worked"])


def test_a_change_of_level_straight_after_a_load_interrupts_a_walk():
    market = Market(make_contract())
    market.add(Person("you"))
    market.world.request("you", "goto", (9, 0.5))
    loaded = market.step(3).fork()
    loaded.world.set_level(None)
    assert loaded.step(3)["you"].pos == market["you"].pos


def test_why_answers_straight_after_a_load_but_not_for_earlier_times():
    market, _ = begin("the_second_plan")
    loaded = market.step(6).fork().world
    assert str(loaded.why("ann")) == str(market.world.why("ann"))
    with pytest.raises(ValueError, match="none from before a load"):
        loaded.why("ann", at=0)


@pytest.mark.parametrize(("loss", "seed"), [(0, 7), (0.3, 1), (0.3, 2), (0.6, 3)])
@pytest.mark.slow
def test_the_first_game_saved_at_every_step_swaps_once(loss, seed):
    game = example("01_first_game")
    game.contract.channel("voice", loss=loss)
    level = pineal.Level.from_text(game.HOUSE)

    def build(things, data=None):
        door, fire, ann, bob = things = copy.deepcopy(things)
        world = pineal.World(game.contract, level, seed=seed, strict=True)
        world.add(door), world.add(fire), world.add(ann, game.crew), world.add(bob, game.crew, knows=[fire])
        if data:
            world.load(data)
        return world, things, happenings(world, "ended")

    def swaps(ended):
        return sum((e.who, e.data["action"], e.data["state"]) == ("ann", "swap", "succeeded") for e in ended)

    crew = game.Firefighter("ann", (1.5, 0.5), "opener", "hose"), game.Firefighter("bob", (1.5, 4.5), "sprayer", "axe")
    world, things, ended = build([game.Door("door", (6.5, 2.5)), game.Fire("fire", (9.5, 1.5)), *crew])
    chained = 0
    while things[1].burning:
        assert world.time < 40
        branch, its, its_ended = build(things, world.save())
        run(branch, 40, 0.25, until=lambda fire=its[1]: not fire.burning)
        assert (its[1].burning, chained + swaps(its_ended)) == (False, 1), world.time
        world, things, ended = build(things, world.save())
        world.step(0.25)
        chained += swaps(ended)
    assert chained == 1
