"""Routes take doors and other blockers as the agent believes them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from space import oracles
from support import run
from world.stage import Door, Item, Person, Stage, cast, ending

import pineal

RING = """
.........
.#######.
.........
"""
START, GOAL, SHORT, LONG = (0.5, 0.5), (8.5, 0.5), 8, 12


def ring(*, is_open, level=RING, knows=True, **person):
    world = Stage(cast(**{"sight": 2, **person}), level)
    door = world.add(Door("door", (5.5, 0.5), open=is_open))
    return world, door, world.actor(Person("ann"), knows=[door] if knows else [])


def route(actor, place=GOAL, **options):
    return actor.call(lambda me: me.route(place, **options))


@pytest.mark.parametrize(("believed_open", "length"), [(True, SHORT), (False, LONG)])
def test_a_route_follows_belief_and_not_truth(believed_open, length):
    _, door, ann = ring(is_open=believed_open)
    door.open = not believed_open
    assert route(ann).length == length


def test_a_door_believed_shut_is_walked_round_although_it_is_open():
    world, door, ann = ring(is_open=False)
    door.open = True
    ann.do("goto", GOAL)
    assert world.time == pytest.approx(LONG)


@pytest.mark.parametrize("is_open", [True, False])
def test_being_told_of_a_door_changes_the_route(is_open):
    world, door, ann = ring(is_open=not is_open, voice=20)
    door.open = is_open
    world.step(1)
    bob = world.actor(Person("bob", (6.5, 0.5)))
    bob.tell("ann", bob.beliefs.get("door"))
    assert route(ann).length == (SHORT if is_open else LONG)


@pytest.mark.parametrize(("sight", "turns_at"), [(2, 3.5), (None, 4.5)])
def test_a_door_that_closes_on_the_path_is_seen_or_bumped_into(sight, turns_at):
    world, door, ann = ring(is_open=True, sight=sight)
    walk = ann.start("goto", GOAL)
    run(world, 1)
    door.open = False
    trail = []
    run(world, 30, until=lambda: trail.append(ann.body.pos) or walk.done)
    assert walk.state == "succeeded"
    assert max(x for x, y in trail if y == 0.5 and x < 8) == pytest.approx(turns_at, abs=0.11)


@pytest.mark.parametrize("dt", [0.1, 30])
@pytest.mark.parametrize("knows", [True, False])
def test_with_no_other_way_it_walks_to_the_blocker_and_names_it(dt, knows):
    _, _, ann = ring(is_open=False, level="." * 9, knows=knows, sight=9)
    failure = ann.do("goto", GOAL, dt=dt)
    assert (failure.code, failure.about) == ("blocked", "door")
    assert failure.reason == "door blocks the way to (8.5, 0.5)"
    assert 4 <= ann.body.pos[0] < 5


def test_a_blocker_that_was_never_perceived_is_not_named():
    _, _, ann = ring(is_open=False, level="." * 9, knows=False, sight=None)
    failure = ann.do("goto", GOAL)
    assert (failure.about, failure.reason) == (None, "something blocks the way to (8.5, 0.5)")


def test_the_only_door_may_prove_open_after_all():
    _, door, ann = ring(is_open=False, level="." * 9)
    door.open = True
    barred = route(ann)
    assert (bool(barred), barred.blockers) == (False, ("door",))
    assert ann.do("goto", GOAL) is None


def test_a_mind_may_choose_its_route():
    world, _, ann = ring(is_open=True)
    detour = route(ann, avoid=["door"])
    began = world.time
    ann.do("goto", detour)
    assert (detour.length, world.time - began) == (LONG, pytest.approx(LONG))
    assert route(ann, START, avoid=["door", (4.5, 2.5)]) is None
    assert route(ann, "ghost").code == "unknown_target"


def test_a_route_on_the_plane_stops_at_its_reach():
    found = route(Stage(cast()).actor(Person("ann")), reach=3)
    assert (found.points, found.length) == (((5.5, 0.5),), 5)


def test_places_too_far_apart_for_the_plane_fail_the_query_and_not_the_step():
    ann = Stage(cast()).actor(Person("ann"))
    assert "give the world a Level" in route(ann, avoid=[(3, 3), (1e6, 1e6)]).reason


def test_a_walk_to_a_very_far_goal_on_the_plane_goes_round_a_blocker():
    world, _, ann = ring(is_open=False, level=None)
    walk = ann.start("goto", (1e11, 0.5))
    run(world, 10)
    assert walk.state == "pending" and ann.body.pos[0] > 8


def test_a_blocker_that_is_seen_to_be_gone_is_no_longer_avoided():
    world = Stage(cast(item={"blocks": True, "on_request": True}), RING)
    crate = world.add(Item("crate", (3.5, 0.5)))
    ann = world.actor(Person("ann"))
    assert route(ann).length == LONG
    world.remove(crate)
    assert route(ann).length == SHORT


@pytest.mark.parametrize(("to", "end"), [((1.5, 5.5), ("succeeded", "ok")), ((2.5, 0.5), ("failed", "blocked"))])
def test_a_blocker_moved_between_steps_blocks_where_it_now_is(to, end):
    world = Stage(cast(sight=None), "....")
    door = world.add(Door("door", (1.5, 0.5)))
    walk = world.actor(Person("ann")).start("goto", (3.5, 0.5))
    door.pos = to
    world.step(9)
    assert ending(walk) == end


@given(oracles.grids([".", ".", ".", "#", "D"], most=6), st.data())
def test_a_walker_arrives_if_there_is_a_way_and_never_stands_in_a_wall(grid, data):
    grid[0, 0] = grid[-1, -1] = "."
    plane, dt = data.draw(st.booleans()), data.draw(st.sampled_from([0.13, 1, 50]))
    level = None if plane else pineal.Level(grid != "#")
    world = Stage(cast(sight=data.draw(st.sampled_from([None, 1.5, 9])), speed=3), level)
    cells = [(x, y) for y in range(grid.shape[0]) for x in range(grid.shape[1])]
    for x, y in cells:
        if grid[y, x] == "D":
            world.add(Door(f"{x},{y}", (x + 0.5, y + 0.5)))
    inset = st.sampled_from([0, 0.25, 0.5, 0.9])
    goal = tuple(part + data.draw(inset) for part in cells[-1])
    ann = world.actor(Person("ann", (data.draw(inset), data.draw(inset))))
    walk = ann.start("goto", goal)
    solid = {(x, y) for x, y in cells if grid[y, x] in ("D" if plane else "D#")}
    while not walk.done:
        world.step(dt)
        assert (ann.body.pos[0] // 1, ann.body.pos[1] // 1) not in solid and world.time < 200
    if plane or cells[-1] in oracles.costs_from((grid == ".") * 1.0, (0, 0), True):
        assert (walk.state, ann.body.pos) == ("succeeded", pytest.approx(goal, abs=1e-5))
    else:
        assert walk.code in ("blocked", "unreachable")


@given(
    st.lists(st.tuples(*[st.integers(0, 3)] * 4), min_size=2, max_size=5, unique_by=lambda trip: trip[:2]),
    st.sampled_from([0.2, 1, 9]),
)
def test_walkers_that_block_never_share_a_cell(trips, dt):
    world = Stage(cast(blocks=True), "....\n" * 4)
    actors = [world.actor(Person(i, (x + 0.5, y + 0.5))) for i, (x, y, _, _) in enumerate(trips)]
    for actor, (_, _, x, y) in zip(actors, trips, strict=True):
        actor.start("goto", (x + 0.5, y + 0.5))
    for _ in range(20):
        world.step(dt)
        assert len({(a.body.pos[0] // 1, a.body.pos[1] // 1) for a in actors}) == len(actors)


def test_a_door_that_a_listener_slams_and_the_game_opens_again_is_seen_through():
    world = Stage(cast(), ".....")
    door = world.add(Door("door", (1.5, 0.5)))
    world.add(Item("pan", (3.5, 0.5)))
    ann = world.actor(Person("ann"))
    world.listen(lambda happening: happening.kind == "changed" and setattr(door, "open", False))
    for _ in range(2):
        door.open = True
        world.step(0.1)
    assert (door.open, ann.sees()) == (True, {"door", "pan"})
