"""A story goes the same way on any host, and through a save."""

import copy

import pytest
from story.keep import Chest, Gate, Keep, Person, contract

import pineal

TALE = """
    things: {gate: Gate, chest: Chest}
    roles:
      porter: {class: Person, count: 1, rights: unbar}
      thief:
        class: Person
        norms:
          no theft: {forbid: loot, weight: 1, sanction: {gives: me.gold == old(me.gold) - 1}}
          homage: {oblige: bow, when: me.gold > 0, within: 3, goal: greet}
          anthem: {oblige: sing, when: gate.open, within: 2}
    scenes:
      enter:
        roles: {porter: {objectives: open_up}}
        landmarks: {opened: "held(gate.open, 1)"}
      raid:
        roles: {thief: {objectives: {rob: {priority: 2, shared: true}}}}
        landmarks: {looted: {achieved: rob}, bowed: {did: bow, after: looted}}
      rest: {within: 2}
"""


def cast():
    return Person("ann"), Person("bob", (1, 1)), Person("cal", (-5, 0)), Gate(), Chest()


@pytest.fixture(scope="module")
def whole():
    keep = Keep(TALE, *cast()).run(9)
    assert keep.story.ended
    assert sorted(keep.broken) == [("bob", "anthem"), ("bob", "no theft"), ("cal", "anthem")]
    return keep


@pytest.mark.slow
def test_workers_in_lockstep_play_the_same_story(whole):
    keep = Keep(TALE, *cast(), host=pineal.Process(workers=2), lockstep=True)
    with keep.world:
        assert keep.run(9).log == whole.log
        assert keep.things == whole.things


@pytest.mark.parametrize("steps", range(0, 50, 3))
def test_a_story_goes_on_from_a_save(whole, steps):
    before = Keep(TALE, *cast()).run(steps / 10)
    after = Keep(TALE, *copy.deepcopy(list(before.things.values())))
    after.world.load(before.world.save())
    assert (after.story.cast, after.story.reached) == (before.story.cast, before.story.reached)
    after.run(9)
    assert after.story.ended
    assert sorted(map(str, before.log + after.log)) == sorted(map(str, whole.log))
    assert (after["bob"].gold, sorted(after.broken)) == (4, sorted(whole.broken))


def test_a_save_needs_its_story_and_the_scene_that_it_was_in():
    save = Keep(TALE, *cast()).run(0.5).world.save()
    other = Keep(pineal.Organisation("other"), *cast())
    with pytest.raises(pineal.SaveError, match="in the story 'story', and this world runs 'other'"):
        other.world.load(save)
    with pytest.raises(pineal.SaveError, match="did you mean 'entry'"):
        Keep(TALE.replace("enter:", "entry:"), *cast()).world.load(save)


def test_a_save_from_before_the_game_had_a_story_begins_it():
    before = Keep(TALE, *cast())
    plain = pineal.World(contract)
    for thing in cast():
        plain.add(thing, before.mind if isinstance(thing, Person) else None)
    plain.step(0.1)
    before.world.load(plain.save())
    assert before.run(9).story.ended


def test_another_organisation_takes_the_place_of_the_first():
    keep = Keep(TALE, *cast()).run(0.3)
    keep.world.direct(
        pineal.Organisation("peace", roles={"bard": {"class_": Person, "count": 1, "objectives": "perform"}})
    )
    keep.run(3)
    assert (keep["gate"].open, keep.done("sing"), keep.do("cal", "unbar", "gate").state) == (
        False,
        ["ann"],
        "succeeded",
    )


def test_a_listener_may_remove_the_offender():
    keep = Keep(TALE, *cast())
    keep.world.listen(lambda h: keep.world.remove(h.who) if h.kind == "violation" and h.data["action"] else None)
    assert keep.run(9).story.cast["thief"] == ("cal",)
