import itertools
import math

import pytest
from games.playing import logged

from pineal.games.firefighters import Firefighters


def done(log, *actions):
    return [h for h in log if h.kind == "ended" and h.data["state"] == "succeeded" and h.data["action"] in actions]


class SprayerFirst(Firefighters):
    """The only victim that anyone hears of lies in the hall, where the sprayer must pass, and the others are late."""

    def __init__(self):
        super().__init__(1, swapped=False)
        self.blaze.doors[0].locked = False
        self.victims[0].pos = (17.5, 7.5)

    def update(self, world, dt):
        super().update(world, dt)
        if "rescue" in world.story.scenes and not self.victims[0].outside:
            for member in self.crew:
                member.pace *= member.job == "sprayer"


@pytest.mark.slow
def test_a_rescue_overrides_an_order_and_the_sprayer_says_so():
    game = SprayerFirst()
    refusals = []
    _, world, log = logged(game, each_step=lambda world: refusals.append((world.time, world.why_not("bob", "put_out"))))
    lift, spray = done(log, "lift")[0], done(log, "spray")[0]
    lifts = [h for h in log if h.kind == "started" and (h.who, h.data["action"]) == ("bob", "lift")]
    assert (lift.who, lift.data["args"]) == ("bob", ("vera",))

    at_first = world.why("bob", at=world.story.reached["order given"] + 0.1)
    assert (at_first.goal, at_first.chain[0].asked_by) == ("put out the fire in the kitchen", "chief")
    why = world.why("bob", at=lift.time - 0.5)
    assert (why.goal, why.action) == ("rescue vera", "lift")
    assert (why.put_aside[0].goal, why.put_aside[0].asked_by) == ("put out the fire in the kitchen", "chief")
    assert "chief" in why.summary
    assert [goal.goal for goal in why.put_aside].count("put out the fire in the kitchen") == 1
    assert list(game.debrief(world))[-1].startswith(f"At {lifts[0].time:.1f} s, {why.summary}")
    assert "rescue vera" in str(next(answer for time, answer in refusals if time >= lift.time))

    assert done(log, "lay_down")[0].time < spray.time
    assert world.why("bob", at=spray.time - 0.5).chain[0].asked_by == "chief"


def test_the_commander_is_told_why_its_order_waits():
    game = SprayerFirst()
    game.crew[1].burnt = True  # Slow enough to be still carrying when the commander asks.
    for room in game.blaze.rooms.values():
        room.oxygen = 1.0  # So that no backdraft has it ducking then.
    _, _, log = logged(game, seconds=20)
    heard = [h.data for h in log if h.kind == "heard" and h.who == "chief" and not h.data["overheard"]]
    answers = [data["content"] for data in heard if data["protocol"] == "ask"]
    assert answers == ["I have to rescue vera first, and your order comes after that."]


@pytest.mark.slow
def test_only_the_opener_of_the_door_gets_the_backdraft_message():
    crowded = 0
    for seed in (1, 2, 3, 4):
        game = Firefighters(seed)
        places = {}
        _, world, log = logged(
            game, None, lambda w, g=game, p=places: p.update({w.time: {m.id: m.pos for m in g.crew}})
        )
        if not (blast := next((h for h in log if h.kind == "event" and h.data["class"] == "Backdraft"), None)):
            continue
        doorway = blast.data["values"]["pos"]
        door = next(door for door in game.blaze.doors if door.pos == doorway)
        (opening,) = [h for h in done(log, "push", "chop") if h.data["args"] == (door.id,) and h.time < blast.time]
        assert list(blast.data["witnesses"]) == [opening.who]
        assert world.why(opening.who, at=blast.time).goal == "get clear of the backdraft"
        crowded += sum(math.dist(pos, doorway) < 6 for pos in places[blast.time].values()) > 1
    assert crowded, "in some run a mate must have been within earshot, or this shows nothing"


@pytest.mark.parametrize(("heat", "oxygen", "expected"), [(400, 0.1, 1), (400, 1.0, 0), (60, 0.1, 0)])
def test_a_backdraft_needs_a_room_that_is_both_hot_and_starved(heat, oxygen, expected):
    game = Firefighters(1)
    study = game.blaze.rooms["study"]
    study.heat, study.oxygen = heat, oxygen
    next(door for door in game.blaze.doors if door.id == "study door").angle = 90
    assert game.run(seconds=0.2).measures["backdrafts"] == expected


@pytest.mark.slow
def test_whoever_knows_the_house_best_goes_in():
    chosen = set()
    for seed in range(1, 9):
        game = Firefighters(seed)
        _, _, log = logged(game, seconds=8)
        known = {
            h.who: h.data["content"]
            for h in log
            if h.kind == "said" and (h.data["protocol"], h.data["performative"]) == ("ask", "inform")
        }
        (inside,) = [member.id for member in game.crew if member.job == "hand" and member.post == "inside"]
        assert known.keys() == {"cal", "dee"}
        assert known[inside] == max(known.values())
        chosen.add(inside)
    assert chosen == {"cal", "dee"}


@pytest.mark.parametrize(("settings", "swaps"), [({}, 1), ({"swapped": False}, 0), ({"talk": False}, 0)])
def test_tools_are_swapped_once_and_only_by_talking(settings, swaps):
    _, _, log = logged(Firefighters(2, **settings), seconds=10)
    assert len(done(log, "swap")) == 2 * swaps  # Each partner gets an ending.
    assert any(h.kind == "heard" for h in log) == settings.get("talk", True)


def test_smoke_and_heat_spread_through_an_open_door_far_more_than_a_shut_one():
    halls = []
    for angle in (0, 90):
        blaze = Firefighters(1).blaze
        next(door for door in blaze.doors if door.id == "kitchen door").angle = angle
        for _ in range(200):
            blaze.update(0.1)
        halls.append(blaze.rooms["hall"])
    shut, opened = halls
    assert opened.smoke > 3 * shut.smoke > 0
    assert opened.heat > shut.heat + 30
    assert opened.oxygen < shut.oxygen - 0.1


def test_a_fire_spreads_while_it_has_air_and_not_once_it_is_starved():
    counts = []
    for aired in (False, True):
        blaze = Firefighters(1).blaze
        for _ in range(600):
            blaze.rooms["kitchen"].oxygen = 1.0 if aired else 0.1
            blaze.update(0.1)
        counts.append(len(blaze.burning))
    assert counts[0] == len(Firefighters(1).blaze.burning) < counts[1]


def test_a_victim_left_inside_dies_and_that_is_failure():
    game = Firefighters(1, talk=False)
    game.victims[0].health = 3
    result = game.run()
    assert (result.outcome, result.measures["victims_saved"]) == ("failure", 0)
    assert result.seconds < 5


def test_the_police_move_bystanders_back():
    game = Firefighters(1, talk=True)
    game.bystanders[1].pos = (8.5, 11.5)
    logged(game, seconds=10)
    assert game.bystanders[1].pos[0] < 3


def test_the_seed_varies_the_fire_the_victims_and_the_locks():
    games = [Firefighters(seed) for seed in (1, 2, 3, 4)]
    for a, b in itertools.combinations(games, 2):
        assert a.blaze.fires[0].pos != b.blaze.fires[0].pos
        assert [v.pos for v in a.victims] != [v.pos for v in b.victims]
        assert [d.locked for d in a.blaze.doors] != [d.locked for d in b.blaze.doors]
