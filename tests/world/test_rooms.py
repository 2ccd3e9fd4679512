"""Rooms in place of geometry."""

import pytest
from support import run, script
from world.house import Box, Crash, House, Npc, Room
from world.stage import Stage, ending

import pineal


def test_sight_takes_in_the_room_and_what_is_directly_in_it():
    world = House(sight=9)
    world.add(Box("ring", world.box("a")))
    world.box("b", "far")
    ann = world.npc("ann", "a")
    assert (ann.sees(), ann.believes("a", "exits"), ann.believes("ann", "pos")) == ({"a", "box"}, {"east": "b"}, None)


def test_hearing_passes_through_exits_as_far_as_its_range():
    world = House()
    agents = [world.npc(f"in {room}", room) for room in world.rooms]
    world.emit(Crash(world.rooms["b"]))
    world.step(0.1)
    assert [[crash.inside for crash in agent.beliefs.all(Crash)] for agent in agents] == [["b"]] * 3 + [[]] * 2
    assert agents[0].do("goto", agents[0].beliefs.all(Crash)[0]) is None
    assert agents[0].body.location.id == "b"


def test_a_noise_in_a_box_is_heard_in_the_room():
    world = House()
    agents = [world.npc(f"in {room}", room) for room in "abc"]
    world.emit(Crash(world.box("a")))
    world.step(0.1)
    assert [len(agent.beliefs.all(Crash)) for agent in agents] == [1, 1, 0]


@pytest.mark.parametrize(("channel", "heard"), [("voice", "a"), ("shout", "ab"), ("radio", "abc")])
def test_channels_carry_by_rooms_and_only_those_with_a_range_tell_the_speakers_room(channel, heard):
    world = House(sight=0)
    ann, others = world.npc("ann", "a"), [world.npc(f"in {room}", room) for room in "abc"]
    ann.tell(None, "hey", channel=channel)
    told = {other.body.location.id: other.believes("ann", "inside") for other in others if other.beliefs.get("ann")}
    assert told == dict.fromkeys(heard, None if channel == "radio" else "a")


@pytest.mark.parametrize("ids", [("a", "b", "c", "d", "vault"), (3, 2, 1, 0, 4)])
def test_goto_takes_one_exit_at_a_time_and_follows_a_route(ids):
    world = House(ids=ids, speed=0.5)
    ann = world.npc("ann", ids[0])
    route = ann.call(lambda me: me.route(ids[3]))
    assert (route.points, route.length) == (ids[1:4], 3)
    walk, been = ann.start("goto", route), []
    for _ in range(6):
        run(world, 1)
        been.append(ann.body.location.id)
    assert (been, walk.state) == ([ids[n // 2] for n in range(1, 7)], "succeeded")


def test_in_turns_each_exit_and_then_the_deed_takes_one():
    async def fetch(me):
        await me.do("lift", "box")

    world, been = House(), []
    box = world.box("c")
    ann = world.add(Npc("ann", world.rooms["a"]), script(world.contract, fetch), knows=[box])
    for _ in range(3):
        world.turn("ann")
        been.append((ann.location.id, box.location.id))
    assert been == [("b", "c"), ("c", "c"), ("c", "ann")]


def test_a_location_kept_as_an_id_stays_one():
    ann = House().actor(Npc("ann", "a"))
    ann.do("goto", "c")
    assert ann.body.location == "c"


def test_where_there_is_no_way():
    ann = House().npc("ann", "a")
    codes = [ann.do("goto", place).code for place in ("vault", (1.0, 2.0), "x")]
    assert codes == ["unreachable", "unreachable", "unknown_target"]
    assert ann.call(lambda me: me.route("vault")) is None
    assert ann.call(lambda me: me.route("d", avoid=["b"])) is None


def test_an_exit_that_closes_on_the_way_ends_the_walk():
    world = House()
    ann = world.npc("ann", "a")
    walk = ann.start("goto", "d")
    run(world, 1.5)
    del world.rooms["c"].exits["east"]
    run(world, 5)
    assert (ending(walk), ann.body.location.id) == (("failed", "unreachable"), "b")


def test_the_games_move_may_bar_a_room():
    def move(npc, room):
        if room.id != "c":
            npc.location = room

    ann = House(move=move).npc("ann", "a")
    assert (ann.do("goto", "d").code, ann.body.location.id) == ("blocked", "b")


def test_reach_goes_to_the_believed_room_and_finds_out_only_there():
    world = House()
    box, ann = world.box("c"), world.npc("ann", "a", knows=["box"])
    box.location = world.rooms["b"]
    assert (ann.do("lift", "box"), ann.body.location.id) == (None, "b")
    other = world.box("d", "other")
    bob = world.npc("bob", "a", knows=["other"])
    other.location = world.rooms["vault"]
    assert (bob.do("lift", "other").code, bob.body.location.id) == ("missing", "d")
    assert bob.believes("other", "inside") == "d"


def test_one_who_is_seen_to_take_an_exit_is_known_to_be_next_door_and_no_further():
    world = House()
    ann, bob = world.npc("ann", "a"), world.npc("bob", "a")
    bob.do("goto", "d")
    assert (ann.believes("bob", "inside"), ann.beliefs.missing("bob")) == ("b", False)
    assert ann.do("goto", "bob").code == "missing"
    assert ann.body.location.id == "b"


def test_one_who_vanishes_gives_away_no_room():
    world = House(lambda c: c.sense(Npc, "sight", range=1, when="not (known(it.mood) and it.mood == 'invisible')"))
    ann, bob, cy = (world.npc(id, "a") for id in ("ann", "bob", "cy"))
    bob.body.location = world.rooms["d"]
    cy.body.location, cy.body.mood = world.rooms["b"], "invisible"
    world.step(0.1)
    assert [ann.believes(id, "inside") for id in ("bob", "cy")] == ["a", "a"]


def test_one_in_a_box_sees_the_room_and_speaks_into_it_but_cannot_leave():
    world = House()
    ann, bob = world.actor(Npc("ann", world.box("a"))), world.npc("bob", "a")
    assert (ann.sees(), bob.sees(), ann.do("goto", "b").code) == ({"a", "box", "bob"}, {"a", "box"}, "unreachable")
    ann.tell("bob", "boo")
    assert bob.call(lambda me: me.receive()).content == "boo"


def test_a_removed_room_strands_those_in_it_and_cuts_the_way():
    world = House()
    ann, bob = world.npc("ann", "a"), world.npc("bob", "b")
    world.remove("b")
    assert (ann.do("goto", "c").code, bob.do("goto", "c").code, bob.sees()) == ("unreachable", "unreachable", set())


def test_the_games_own_goto_is_given_the_room():
    def declare(contract):
        @contract.action
        def goto(me: Npc, place: Room):
            me.location = place

    world = House(declare, speed=None)
    box, ann = world.box("vault"), world.npc("ann", "a", knows=["box"])
    assert (ann.do("lift", "box"), ann.body.location.id, box.location) == (None, "vault", ann.body)


def test_rooms_that_list_their_contents_are_walked_by_the_games_move():
    contract = pineal.Contract()
    contract.expose("room", exits="exits", holds="here")
    contract.expose("npc", sight=1, speed=1, move=lambda npc, room: room["here"].append(a["here"].pop()))
    world, ann = Stage(contract), {"id": "ann"}
    a, b = {"id": "a", "exits": ["b"], "here": [ann]}, {"id": "b", "exits": [], "here": []}
    world.add(a, kind="room"), world.add(b, kind="room")
    actor = world.actor(ann, kind="npc")
    assert (actor.do("goto", "b"), b["here"], actor.sees()) == (None, [ann], {"b"})


def test_a_misspelt_room_is_named_when_the_body_cannot_walk():
    contract = pineal.Contract()
    contract.expose("room", exits="exits")
    contract.expose("npc", inside="room", speed=1)
    world = Stage(contract)
    world.add({"id": "hall", "exits": []}, kind="room")
    deed = world.request(world.add({"id": "ann", "room": "hlal"}, kind="npc"), "goto", "hall")
    world.step(1)
    assert deed.reason == "ann is inside 'hlal', which is not in the world"
