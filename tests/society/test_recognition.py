import json
import math

import pytest

from pineal.society import Recogniser

PLACES = {"north": (0, -20), "east": (20, 0), "south": (0, 20)}


def reader(places=PLACES, **options):
    return Recogniser(places, lambda goal, pos: math.dist(pos, places[goal]), **options)


def test_it_grows_surer_as_one_heads_for_a_goal_and_soon_sees_a_change_of_mind():
    watcher, chances = reader(), []
    watcher.see("pat", (0, 0))
    assert watcher.guess("pat") is watcher.guess("ann") is None
    for x in range(1, 15):
        watcher.see("pat", (x, 0))
        chances.append(watcher.guess("pat").chances["east"])
    assert chances[:5] == sorted(set(chances[:5])) and chances[-1] > 0.99
    again = reader(memory=json.loads(json.dumps(watcher.memory)))
    again.see("pat", (6, 11))
    assert str(again.guess("pat")).startswith("south (")


def test_an_act_outweighs_a_few_steps_and_counts_once():
    watcher = reader()
    for pos in ((0, 0), (2, 0)):
        watcher.see("pat", pos)
    watcher.see_act("pat", "buy skis", ["north"])
    guess = watcher.guess("pat")
    watcher.see_act("pat", "buy skis", ["north"])
    assert (guess.goal, guess.reason, watcher.guess("pat")) == ("north", "it was seen to buy skis", guess)
    with pytest.raises(ValueError, match="did you mean 'north'"):
        watcher.see_act("pat", "ski", ["nort"])


def test_a_goal_that_comes_nearer_by_no_doing_of_its_own_is_no_evidence():
    watcher = reader(places := dict(PLACES))
    watcher.see("pat", (0, 0))
    places["east"] = (1, 0)
    watcher.see("pat", (0, 0))
    assert watcher.guess("pat") is None


def test_it_keeps_track_of_only_so_many():
    watcher = reader(most=3)
    for who in range(50):
        watcher.see_act(who, "ski", "north")
    assert [who for who in range(50) if watcher.guess(who)] == [47, 48, 49]


@pytest.mark.parametrize("mistake", [lambda r: r.see_act("kim", "ski", "nort"), lambda r: r.see("kim", object())])
def test_a_mistake_about_a_newcomer_pushes_nobody_out(mistake):
    watcher = reader(most=1)
    watcher.see_act("pat", "ski", "north")
    with pytest.raises((ValueError, TypeError), match=r"no goal 'nort'|a state"):
        mistake(watcher)
    assert watcher.guess("pat").goal == "north"
