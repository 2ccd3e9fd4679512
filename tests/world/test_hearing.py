"""Senses and channels that go around walls."""

import math
import random
import subprocess
import sys

import numpy as np
import pytest
from support import happenings
from world.house import House, Npc
from world.stage import Door, Item, Person, Stage, cast

import pineal
from pineal.space import Sound

BEND = ".#.\n.#.\n..."  # From one top corner to the other is 2 as the crow flies, and 4.16 round the wall.


def ears(range=10, *, loudness=None, door=None, **options):
    contract = cast(**options)
    contract.sense(Person, "hearing", range=range, walls="around")
    contract.event("Bang", sensed_by="hearing", loudness=loudness)
    contract.expose(Door, **door or {})
    return contract


def witnesses(world, event="Bang", **props):
    events = happenings(world, "event")
    world.emit(event, **props)
    world.step(0.1)
    return events[0].data["witnesses"]


@pytest.mark.parametrize(
    ("level", "range", "loudness", "heard"),
    [
        (BEND, 4.2, None, True),
        (BEND, 4.1, None, False),
        (BEND, 10, 4.2, True),
        (BEND, 10, 4.1, False),
        (BEND, 4.1, 10, False),
        (".#.", 99, None, False),
        (".=.", 2, None, True),
    ],
)
def test_a_sound_is_heard_if_its_way_is_within_both_range_and_loudness(level, range, loudness, heard):
    world = Stage(ears(range, loudness=loudness), level)
    ann = world.actor(Person("ann"))
    assert witnesses(world, pos=(2.5, 0.5)) == ["ann"] * heard
    assert [ann.beliefs.source(bang) for bang in ann.beliefs.all("Bang")] == [("perceived", "hearing")] * heard


def test_each_event_has_its_own_loudness_which_does_not_limit_sight():
    contract = cast()
    contract.sense(Person, "hearing", range=20, walls=False)
    contract.event("Step", sensed_by=["sight", "hearing"], loudness="me.weight * 2")
    world = Stage(contract)
    world.actor(Person("ann", (0, 0)))
    heard = [witnesses(world, "Step", pos=(x, 0), weight=weight) for x, weight in [(8, 4), (8, 3), (4, 1)]]
    assert heard == [["ann"], [], ["ann"]]


@pytest.mark.parametrize(("door", "loss"), [({}, 5), ({"damps": 2}, 2), ({"damps": "7 if me.locked else 1"}, 7)])
def test_a_shut_door_damps_it(door, loss):
    world = Stage(ears(loudness="me.volume", range=99, door=door), ".....")
    gate = world.add(Door("gate", (2.5, 0.5), locked=True))
    world.actor(Person("ann"))
    assert witnesses(world, pos=(4.5, 0.5), volume=4 + loss) == ["ann"]
    assert witnesses(world, pos=(4.5, 0.5), volume=3.9 + loss) == []
    assert witnesses(world, pos=gate.pos, volume=2) == ["ann"]  # A knock.
    gate.open = True
    assert witnesses(world, pos=(4.5, 0.5), volume=4) == ["ann"]


def test_a_door_can_be_soundproof():
    world = Stage(ears(1e300, door={"damps": math.inf}), "...")
    world.add(Door("gate", (1.5, 0.5)))
    world.actor(Person("ann"))
    assert witnesses(world, pos=(2.5, 0.5)) == []


def test_on_the_plane_it_goes_round_blockers():
    world = Stage(ears(loudness="me.volume"))
    for y in (-1, 0, 1):
        world.add(Door(f"crate{y}", (1.5, y + 0.5)))
    world.actor(Person("ann"))
    assert [witnesses(world, pos=(2.5, 0.5), volume=volume) for volume in (4.1, 4.2)] == [[], ["ann"]]


@pytest.mark.parametrize("seed", range(3))
def test_the_witnesses_are_those_whom_sound_alone_says_it_reaches(seed):
    rng = random.Random(seed)
    level = pineal.Level(np.random.default_rng(seed).random((14, 14)) > 0.3, scale=2)
    world, spot = Stage(ears(12), level), lambda: (rng.uniform(0, 28), rng.uniform(0, 28))
    doors = [world.add(Door(f"door{n}", spot())) for n in range(15)]
    people = [world.add(Person(n, spot()), pineal.Mind(world.contract)) for n in range(30)]
    counts = set()
    for _ in range(25):
        rng.choice(doors).open ^= True
        rng.choice(people).pos = source = spot()
        shut = [door for door in doors if not door.open]
        left, _ = Sound(level).hear(source, 12, [person.pos for person in people], blocked=shut)
        assert sorted(witnesses(world, pos=source)) == np.flatnonzero(left).tolist()
        counts.add(np.count_nonzero(left))
    assert len(counts) > 3


def test_an_entity_is_heard_while_it_is_loud_enough():
    world = Stage(ears(item={"sensed_by": ["sight", "hearing"], "loudness": "me.heat"}), "....")
    gate, kettle = world.add(Door("gate", (1.5, 0.5))), world.add(Item("kettle", (2.5, 0.5), heat=6))
    ann, heard = world.actor(Person("ann")), []
    for kettle.heat, kettle.pos in [(6, (2.5, 0.5)), (7, (2.5, 0.5)), (7, (3.5, 0.5)), (0, (3.5, 0.5))]:
        for _ in range(3):
            world.step(0.1)
        heard.append("kettle" in ann.sees())
    assert heard == [False, True, False, False]
    kettle.pos = (30.5, 0.5)
    world.step(0.1)
    assert not ann.beliefs.missing("kettle")  # It may only have gone quiet.
    gate.open = True
    ann.do("goto", "kettle")
    assert ann.beliefs.missing("kettle")


@pytest.mark.parametrize(("level", "missed"), [(BEND, True), (".#.\n.#.\n.#.", False)])
def test_what_always_sounds_is_missed_only_where_it_could_be_heard(level, missed):
    world = Stage(ears(item={"sensed_by": "hearing"}), level)
    clock = world.add(Item("clock", (2.5, 0.5)))
    ann = world.actor(Person("ann"), knows=[clock])
    world.remove(clock)
    world.step(0.1)
    assert ann.beliefs.missing("clock") == missed


@pytest.mark.parametrize("crowd", [0, 20])
def test_a_voice_goes_round_corners_and_through_doors(crowd):
    contract = cast()
    contract.channel("voice", walls="around", receipt=True)
    world = Stage(contract, ".#.#.\n.#.#.\n...#.")
    gate, ann = world.add(Door("gate", (1.5, 2.5), open=True)), world.actor(Person("ann"))
    for id, x in [("bob", 2.5), *((n, 4.5) for n in range(crowd + 1))]:
        world.add(Person(id, (x, 0.5)), pineal.Mind(contract))
    assert list(ann.tell(None, "psst")) == ["bob"]
    gate.open = False
    assert list(ann.tell(None, "psst")) == []


def test_among_rooms_range_and_loudness_count_exits():
    def more(contract):
        contract.sense(Npc, "hearing", range=3, walls="around")
        contract.event("Bang", inside="room", sensed_by="hearing", loudness="me.volume")

    world = House(more)
    for room in "abcd":
        world.actor(Npc(f"in {room}", room))
    assert [len(witnesses(world, room="a", volume=volume)) for volume in (0, 1, 2, 9)] == [0, 1, 2, 3]


def test_one_who_hears_only_events_is_still_followed_by_the_kernels():
    world = Stage(ears(), BEND)
    ann, bob = world.add(Person("ann"), pineal.Mind(world.contract)), world.add(Person("bob", (2.5, 0.5)))
    for step in range(20):
        bob.pos = (2.5, 0.5 + step / 100)
        assert witnesses(world, pos=bob.pos) == ["ann"]
        assert world._simulation.mirror.views["ann"].followed
    assert world.view(ann).get("bob") is None


SCRIPT = """
import pineal
from pineal.space import airways
contract = pineal.Contract()
contract.expose("Guard", sight=3)
for walls in (False, "around"):
    contract = contract.copy()
    contract.channel("voice", walls=walls)
    pineal.World(contract)
    print({len(kernel.signatures) for kernel in airways.KERNELS})
"""


@pytest.mark.slow
def test_its_kernels_are_compiled_when_a_world_that_needs_them_is_made():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["{0}", "{1}"]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda contract: contract.sense(Person, "hearing", range=1, walls="round"), '"around", not'),
        (lambda contract: contract.channel("voice", walls="round"), '"around", not'),
        (lambda contract: contract.channel("radio", walls="around"), "needs a range"),
        (lambda contract: contract.expose(Door, damps=-1), "0 or more"),
        (lambda contract: contract.expose(Item, damps=1), "only while it blocks"),
        (lambda contract: contract.event("Bang", loudness=3), "nothing hears it"),
    ],
)
def test_misuse_is_explained(misuse, message):
    def declare():
        misuse(contract := cast())
        Stage(contract)

    with pytest.raises(pineal.ContractError, match=message):
        declare()
