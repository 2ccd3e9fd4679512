from collections import Counter

import pytest
from support import example, happenings

import pineal

pytestmark = pytest.mark.slow


def test_no_job_is_done_twice_or_left_claimed_and_nobody_sees_into_a_pocket():
    game = example("05_colony")
    with pineal.World(game.contract, strict=True) as world:
        colony, ended = game.Colony(world), happenings(world, "ended")
        assert (len(colony.living), len(colony.jobs)) == (300, 2000)
        doubtful = set()
        while colony.board and world.time < 120:
            colony.update()
            claims, living = world.claims(), {colonist.id for colonist in colony.living}
            assert set(claims.values()) <= living
            # A release reaches the world in the step after the mind has turned away.
            idle = {(job, who) for job, who in claims.items() if world.why(who).goal != f"do {job}"}
            assert not idle & doubtful
            doubtful = idle
        colony.update()
        assert Counter(len(job.done_by) for job in colony.jobs) == {1: 2000}
        assert world.claims() == {}
        cut_short = Counter(each.data["code"] for each in ended if each.data["action"] == "work")
        assert cut_short["removed"] > 5
        assert cut_short["cancelled"] > 100
        for colonist in colony.living:
            view = world.view(colonist)
            assert {coin.id for coin in view.all(game.Coin)} == {coin.id for coin in colonist.pocket}
        assert sum(len(world.view(colonist).all(game.Colonist)) for colonist in colony.living) > 1000
