import pytest
from support import example, run

import pineal

keep = example("11_guard")


@pytest.fixture
def world():
    with pineal.World(keep.contract, keep.LEVEL, strict=True) as world:
        yield world


def states(heist, name):
    return [state for _, who, state in heist.log if who == name]


def lone_guard(world, **traits):
    params = {"post": (15.5, 3.5), "beat": (15.5, 3.5), **traits}
    return world.add(keep.Guard("ann", (15.5, 3.5)), keep.guard.mind(keep.contract), params=params)


def test_the_guards_go_through_all_seven_states_and_save_the_safe(world):
    heist = keep.Heist(world)
    heist.play(45)
    assert states(heist, "ann")[:6] == ["aware", "intrigued", "alert", "aggressive", "fleeing", "alert"]
    assert states(heist, "bob") == ["aware", "alert", "aggressive", "dead", "alert", "aggressive", "idle"]
    assert (heist.thief.health, heist.safe.full) == (0, True)


def test_a_quiet_thief_gets_away_with_it(world):
    heist = keep.Heist(world)
    heist.play(45, noisy=False)
    assert (heist.log, heist.safe.full) == ([], False)


@pytest.mark.parametrize(("courage", "fate"), [(0.5, "fleeing"), (1, "dead")])
def test_courage_decides_whether_a_guard_runs_or_falls(world, courage, fate):
    heist = keep.Heist(world, courage=(courage, 0.5))
    heist.play(20)
    assert states(heist, "ann")[3:5] == ["aggressive", fate]


def test_with_no_medic_the_dead_stay_dead(world):
    heist = keep.Heist(world)
    world.remove(heist.medic)
    heist.play(45)
    assert states(heist, "bob")[-1] == "dead"


def test_a_guard_who_cannot_hear_the_alarm_is_not_alerted():
    contract = keep.contract.copy()
    contract.channel("voice", range=2)
    with pineal.World(contract, keep.LEVEL, strict=True) as world:
        heist = keep.Heist(world)
        heist.play(15)
    assert "alert" in states(heist, "ann")
    assert states(heist, "bob") == ["aware"]


@pytest.mark.parametrize("place", [(8.5, 3.5), (15.0, 1.5)], ids=["farther", "wider"])
def test_an_aware_guard_sees_what_an_idle_one_does_not(world, place):
    guard = lone_guard(world)
    world.add(keep.Thief("thief", place))
    run(world, 3)
    assert (guard.state, world.view(guard).get("thief")) == ("idle", None)
    world.emit(keep.Noise((10.5, 3.5)))
    run(world, 0.7)
    assert guard.state == "alert"


@pytest.mark.parametrize(("is_open", "state"), [(True, "intrigued"), (False, "aware")])
def test_an_aware_guard_notices_only_a_door_that_is_open(world, is_open, state):
    guard = lone_guard(world)
    world.add(keep.Door("hatch", (9.5, 3.5), is_open))
    world.emit(keep.Noise((10.5, 3.5)))
    run(world, 1.5)
    assert guard.state == state


def test_with_nothing_to_find_it_calms_down_in_its_own_time(world):
    guard = lone_guard(world, patience=3)
    world.emit(keep.Noise((10.5, 3.5)))
    run(world, 2.9)
    assert guard.state == "aware"
    run(world, 0.6)
    assert guard.state == "idle"


def test_it_prints_each_change_with_its_cause(capsys):
    keep.main()
    assert "bob is alert       it came from dead when me.health > 0" in capsys.readouterr().out
