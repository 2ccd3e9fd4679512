import pytest
from support import example

ghosts = example("10_ghosts")


def walk(name, player=(1, 9), seed=0, steps=12, start=(4, 3), heading=(1, 0)):
    brain, traits = ghosts.GHOSTS[name]
    run = brain.start(ghosts.Runner(name, start, heading, [ghosts.Runner("@", player)]), seed=seed, **traits)
    return [(run.tick(), run.me.pos)[1] for _ in range(steps)]


@pytest.mark.parametrize(("name", "cell"), [("Left", (4, 2)), ("Right", (4, 4))])
def test_at_a_crossing_each_turns_to_its_own_side(name, cell):
    assert walk(name)[0] == cell


@pytest.mark.parametrize("name", ghosts.GHOSTS)
def test_only_the_chaser_heeds_the_player_and_only_one_heeds_chance(name):
    assert (walk(name, player=(17, 1)) != walk(name, player=(1, 9))) is (name == "Chaser")
    assert any(walk(name, seed=seed) != walk(name) for seed in range(1, 4)) is (name == "Any")
    assert all(ghosts.MAZE[y][x] == "." for x, y in walk(name, steps=100))


def test_the_random_one_takes_each_way_about_as_often():
    firsts = [walk("Any", seed=seed, steps=1)[0] for seed in range(300)]
    assert [firsts.count(cell) for cell in ((4, 2), (5, 3), (4, 4))] == pytest.approx([100] * 3, abs=25)


def test_the_chaser_reaches_a_player_who_stands_still():
    assert (17, 9) in walk("Chaser", player=(17, 9), steps=20)


def test_together_they_catch_the_player_sooner_than_any_alone(capsys):
    ghosts.main()
    *alone, together = [int(line.split()[3]) for line in capsys.readouterr().out.splitlines()[-5:]]
    assert together < min(alone)
