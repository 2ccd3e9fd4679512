"""Minds in another program, in a Python game in lock-step."""

import contextlib
import json
import random
from types import SimpleNamespace

import depot
import pytest
from peers import Host
from support import attempt, command, run, script
from wiring import TOKEN, assert_swapped, outside_swap, server_at

import pineal


class Depot:
    """ann and cy are the host's, and bob is Python's."""

    def __init__(self, stack, **options):
        self.world = world = stack.enter_context(pineal.World(depot.contract, lockstep=True, strict=True, **options))
        self.server = pineal.accept(world, "crew", port=0, token=TOKEN)
        self.ann = world.add(depot.Porter("ann", (0.5, 0.5), pin=7), self.server.mind("crew"), params={"shift": 2})
        self.cy = world.add(depot.Porter("cy", (2.5, 2.5)), self.server.mind("crew"))
        self.bob = world.add(depot.Porter("bob", (0.5, 3.5), pin=9), depot.idle)
        self.box = world.add(depot.Crate("box", (4.5, 0.5)))
        self._stack = stack
        self.join()

    def join(self):
        self.host = self._stack.enter_context(Host(self.server.url).following())
        self.server.wait(60)
        self.world.step(0.1)

    def ending(self, id):
        run(self.world, 30, until=lambda: id in self.host.endings)
        ending = self.host.endings[id]
        return ending["code"], ending["value"]

    def ask(self, *request, **fields):
        return self.ending(self.host.ask(*request, **fields))

    def heard(self, agent):
        run(self.world, 0.5)
        return [each for each in self.host.messages if each["agent"] == agent and not each["overheard"]]


@pytest.fixture
def stack():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def game(stack):
    return Depot(stack)


def test_a_host_is_told_what_its_agents_believe(game):
    beliefs = game.host.beliefs["ann"]
    assert game.host.news[0]["joined"][0] == {"agent": "ann", "mind": "crew", "class": "Porter", "params": {"shift": 2}}
    assert (beliefs["ann"]["pin"], "pin" in beliefs["bob"], beliefs["bob"]["mood"]) == (7, False, "CALM")
    game.box.weight = 5.0
    game.world.step(0.1)
    assert [each["values"] for each in game.host.news[-1]["beliefs"]] == [{"weight": 5.0}] * 2
    game.ann.pos, game.box.pos = (40.0, 0.5), (-40.0, 0.5)
    run(game.world, 0.2)
    assert (beliefs["box"]["status"], beliefs["box"]["pos"]) == ("remembered", [4.5, 0.5])
    assert game.host.beliefs["cy"]["box"]["status"] == "missing"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_a_host_has_after_each_step_what_a_python_mind_would_believe(stack, seed):
    contract = pineal.Contract()
    contract.expose("Guard", "facing", "mood", sight=6, cone=200 if seed % 2 else 360, speed=2)
    contract.expose("Crate", "mood")
    level = pineal.Level.from_text("............\n" * 3 + "....###.....\n" + "............\n" * 4)
    ours, twin = (stack.enter_context(pineal.World(contract, level, lockstep=True, strict=True)) for _ in range(2))
    server, python = pineal.accept(ours, "crew", port=0, token=TOKEN), pineal.Mind(contract)
    threshold = 1.5 if seed % 4 == 3 else 0

    @python.goal("listen", when=True, every=None)
    async def listen(me):
        if threshold:
            me.subscribe("Guard", "pos", threshold=threshold)

    rng, spots = random.Random(seed), [(x + 0.5, y + 0.5) for x in range(0, 12, 2) for y in (1, 2, 5)]
    things = {id: SimpleNamespace(id=id, pos=rng.choice(spots), facing=0.0, mood=0) for id in "abcdxy"}
    for world, mind in ((ours, server.mind("crew")), (twin, python)):
        for id, thing in things.items():
            world.add(thing, *[mind] * (id in "abcd"), kind="Guard" if id in "abcd" else "Crate")
    host = stack.enter_context(Host(server.url).following())
    server.wait(60)
    for id in "abcd" if threshold else "":
        host.ask(id, "subscribe", target="Guard", properties=["pos"], threshold=threshold)
    earlier = {id: thing.pos for id, thing in things.items()}
    for step in range(300):
        for id, thing in things.items() if step > 2 else ():
            if (dice := rng.random()) < 0.25:  # Often back to where it has just been.
                near = min(max(thing.pos[0] + rng.choice((-0.25, 0.25)), 0.5), 11.5), thing.pos[1]
                earlier[id], thing.pos = thing.pos, rng.choice([near, near, earlier[id], earlier[id]])
            elif dice < 0.26:
                thing.pos = rng.choice(spots)
            elif dice < 0.3:
                thing.facing = rng.choice((0.0, 30.0, 180.0))
            elif dice < 0.31:
                thing.mood += 1
        ours.step(0.1)
        twin.step(0.1)
        for id in "abcd":
            view = twin.view(id)
            expected = {each.id: (list(each.pos), each.mood) for each in (view.body, *view)}
            expected |= {each.id: (*expected[each.id], each.facing) for each in (view.body, *view) if each.id in "abcd"}
            told = {other: b for other, b in host.beliefs[id].items() if b["status"] == "visible"}
            assert {o: tuple(b[n] for n in ("pos", "mood", "facing") if n in b) for o, b in told.items()} == expected
            for other, belief in host.beliefs[id].items():
                assert belief["status"] != "remembered" or belief["pos"] == list(view.get(other).pos)
            if rng.random() < 0.05:
                list(ours.view(id))  # The game reads it, which fetches what was kept back.


def test_a_belief_that_a_host_passes_on_is_as_new_as_the_one_it_was_told(game):
    game.bob.pos = (-7.5, 0.5)  # Too far to see the box, and near enough to hear.
    run(game.world, 1)
    for x in (4.6, 4.7, 4.8):
        game.box.pos = (x, 0.5)
        game.world.step(0.1)
    game.ask("ann", "say", to=["bob"], content={"$entity": "box"})
    run(game.world, 0.5)
    assert game.world.view("bob").get("box").pos == (4.8, 0.5)


@pytest.mark.slow
@pytest.mark.parametrize("host", ["inline", "process"])
def test_an_action_is_walked_to_done_and_explained_beside_python_minds(stack, host):
    game = Depot(stack, host=host)
    lift = game.host.ask(
        "ann", "do", action="lift", args={"crate": "box", "times": 3.0}, goal="tidy", because="it is late"
    )
    run(game.world, 0.5)
    why = game.world.why("ann")
    assert (why.goal, why.action, "it is late" in str(why)) == ("tidy", "lift", True)
    assert (game.ending(lift), game.ann.lifted, game.ann.pos[0] >= 3) == (("ok", 3), 3, True)
    assert game.ask("ann", "do", action="shake", args=["bob"]) == ("ok", None)
    assert game.ann.lifted == 103


def test_each_kind_of_request_ends_once(game):
    walk = game.host.ask("ann", "do", action="goto", args=[[90, 0]])
    assert (game.ask("ann", "cancel", target=walk)[0], game.ending(walk)[0]) == ("ok", "cancelled")
    assert game.ask("ann", "do", action="goto", args=[[90, 0]], deadline=game.world.time + 0.5)[0] == "expired"
    assert game.ask("ann", "look", target="Porter") == ("ok", ["cy", "bob"])
    assert game.ask("ann", "route", place="box")[1]["points"][-1] == [4.5, 0.5]
    assert (game.ask("ann", "claim", entity="box")[0], game.ask("cy", "claim", entity="box")[0]) == ("ok", "claimed")
    assert (game.ask("ann", "release", entity="box")[0], game.ask("cy", "claim", entity="box")[0]) == ("ok", "ok")
    assert game.ask("ann", "subscribe", target="Crate", properties=["weight"], on=False)[0] == "ok"
    game.box.weight = 5.0
    run(game.world, 0.3)
    assert [game.host.beliefs[agent]["box"]["weight"] for agent in ("ann", "cy")] == [1, 5]
    assert game.ask("ann", "do", action="fly")[0] == "unknown_action"
    assert game.ask("ann", "do", action="lift")[0] == "bad_arguments"


@pytest.mark.parametrize("gap", [0, 0.1, 0.2, 1])
def test_two_agents_that_ask_for_one_joint_action_do_it_once(game, gap):
    first = game.host.ask("cy", "do", action="shake", args=["ann"])
    run(game.world, gap)
    second = game.host.ask("ann", "do", action="shake", args=["cy"])
    assert (game.ending(first)[0], game.ending(second)[0]) == ("ok", "ok")
    run(game.world, 10)
    assert game.ann.lifted + game.cy.lifted == 100


def test_a_python_mind_deals_with_an_outside_one(game):
    got = []

    async def deal(me):
        got.append(await me.ask("ann", "mood"))
        got.append(await me.ask("ann", "double", 4))
        got.append((await attempt(me.request("ann", depot.mark, "box"))).reason)
        await me.request("ann", depot.mark, "box")
        got.append((await me.receive()).content["found"].weight)

    game.world.add(depot.Porter("dee", (1.5, 0.5)), script(depot.contract, deal))
    for answer in ({"content": 8}, {"refuse": "not now"}, {}):
        run(game.world, 0.5)
        *_, message = game.heard("ann")
        assert message["wants_answer"]
        game.ask("ann", "answer", message=message["id"], **answer)
    game.ask("ann", "say", to=["dee"], content={"found": {"$entity": "box"}})
    run(game.world, 1)
    assert (got[:2], "not now" in got[2], got[3], game.box.marked) == ([depot.Mood.CALM, 8], True, 1.0, True)


def test_an_outside_mind_asks_a_python_one(game):
    _, conversation = game.ask("ann", "say", to=["bob"], performative="query-ref", content={"name": "mood", "args": []})
    (answer,) = game.heard("ann")
    assert (answer["performative"], answer["content"], answer["conversation"]) == ("inform", "CALM", conversation)


def test_when_its_host_leaves_an_agent_stops_until_another_comes(game):
    game.ask("ann", "claim", entity="box")
    game.host.ask("ann", "do", action="goto", args=[[90, 0]])
    run(game.world, 1)
    game.host.send({"type": "bye"})
    run(game.world, 0.5)
    stood = game.ann.pos
    run(game.world, 1)
    assert (game.ann.pos, "no host runs its mind 'crew'" in str(game.world.why("ann"))) == (stood, True)
    game.join()
    assert game.host.beliefs["ann"]["box"]["weight"] == 1
    assert game.ask("cy", "claim", entity="box")[0] == "ok"


def test_after_a_load_agents_join_again_with_the_beliefs_that_were_saved(game):
    game.ann.pos = (40.0, 0.5)
    run(game.world, 0.2)
    saved, walk = game.world.save(), game.host.ask("ann", "do", action="goto", args=[[90, 0]])
    run(game.world, 0.5)
    game.ann.pos = (40.0, 0.5)
    game.world.load(saved)
    assert game.ending(walk)[0] == "removed"
    assert game.host.beliefs["ann"]["box"]["status"] == "remembered"
    assert game.ask("cy", "do", action="lift", args=["box"]) == ("ok", 1)


def test_an_agent_that_is_removed_leaves_its_host(game):
    walk = game.host.ask("ann", "do", action="goto", args=[[90, 0]])
    run(game.world, 0.3)
    game.world.remove("ann")
    assert (game.ending(walk)[0], list(game.host.beliefs)) == ("removed", ["cy"])


def test_a_turn_waits_for_the_outside_mind(game):
    game.ann.pos = (3.5, 0.5)
    game.host.ask("ann", "do", action="lift", args=["box"])
    game.world.turn("bob")
    assert game.ann.lifted == 0
    game.world.turn("ann")
    assert (game.ann.lifted, game.host.news[-1]["turn"]) == (1, "ann")


def test_the_game_outlives_its_gateway(game, caplog):
    server_at(game.server.url).kill()
    done = game.world.adopt("bob", depot.tag, "box")
    run(game.world, 5)
    assert (done.state, "sockets has stopped" in caplog.text) == ("succeeded", True)


def test_waiting_for_a_host_that_never_comes_times_out():
    with pineal.World(depot.contract) as world:
        server = pineal.accept(world, ["crew", "boss"], port=0)
        with pytest.raises(TimeoutError, match="no host of crew, boss"):
            server.wait(0)
        with pytest.raises(pineal.ContractError, match="'crew'"):
            server.mind("crow")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_any_requests_that_are_well_formed_each_end_once_and_crash_nothing(game, seed):
    rng, asked = random.Random(seed), []
    names = ["ann", "bob", "cy", "box", "Porter", "Crate", "Bang", "", "x", 3]
    values = [*names, None, True, -1, 1e300, 0.5, [], [1, 1], [1e300, 0], [1, 2, 3, 4], {}, {"$entity": "box"}]
    values += [
        {"$entity": []},
        {"name": "shake", "args": ["ann"]},
        {"name": "lift", "args": 3},
        {"name": 1, "args": []},
    ]
    values += [{"name": "mood", "args": []}, {"name": "mark", "args": ["box"]}, "(", "((done))"]
    pick, some = rng.choice, lambda items: rng.sample(items, rng.randint(0, 2))
    acts = ["inform", "request", "propose", "query-ref", "cfp", "subscribe", "agree", "cancel", "accept-proposal", "x"]
    kinds = {
        "do": lambda: {
            "action": pick(["lift", "mark", "shake", "goto", "x"]),
            "args": some(values),
            "body": pick([None, *names]),
        },
        "say": lambda: {
            "content": pick(values),
            "to": pick([None, some(names)]),
            "performative": pick(acts),
            "protocol": pick(["tell", "request", "propose", "bids", "vote", "x"]),
            "conversation": pick(["", "c"]),
        },
        "answer": lambda: {"message": rng.randint(0, 9), "content": pick(values), "refuse": pick([None, "", "no"])},
        "look": lambda: {"target": pick(names), "properties": some(["pin", "weight", "x"])},
        "subscribe": lambda: {
            "target": pick([None, *names]),
            "channel": pick([None, "voice", "x"]),
            "on": pick([True, False]),
        },
        "route": lambda: {"place": pick(values), "reach": pick([0, 1e12])},
        "claim": lambda: {"entity": pick(names)},
        "release": lambda: {"entity": pick(names)},
        "cancel": lambda: {"target": rng.randint(0, len(asked))},
    }
    for _ in range(300):
        for kind in rng.choices([*kinds, "do", "say", "say"], k=3):
            asked.append(game.host.ask(pick(["ann", "cy"]), kind, **kinds[kind]()))
        game.world.step(0.1)
    game.world.remove("ann")
    game.world.remove("cy")
    run(game.world, 0.3)
    assert sorted(game.host.endings) == asked


@pytest.mark.slow
def test_a_recording_of_outside_minds_replays_without_them(tmp_path):
    def decide():
        ann, bob = (host.beliefs[id][id] for id in ("ann", "bob"))
        wanted = (
            [("ann", "swap", "bob"), ("bob", "swap", "ann")] if ann["tool"] == "hose" else [("ann", "chop", "door")]
        )
        wanted = [("bob", "spray", "fire")] if host.beliefs["ann"]["door"]["open"] and bob["tool"] == "hose" else wanted
        if not host.asked(wanted[0][1]):
            for agent, action, target in wanted:
                host.ask(agent, "do", action=action, args=[target])

    path = tmp_path / "swap.rec"
    with outside_swap("--lockstep", "--record", path) as game, (host := Host(game.url)).following(decide):
        result = json.loads(game.finish())
    assert_swapped(path)
    assert json.loads(command("replay", path, "--json").stdout)["digest"] == result["digest"]
