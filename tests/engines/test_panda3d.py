"""Real Panda3D, drawing off-screen with its software renderer."""

import pytest
from support import example, run
from wiring import OFF_SCREEN, assert_swapped, lacking

import pineal
from pineal.games.swap import Swap, minds

try:
    from direct.showbase.ShowBase import ShowBase
    from panda3d import core

    from pineal.engines.panda3d import Scene
except ImportError:
    core = None


@pytest.fixture
def base():
    if core is None:
        lacking("Panda3D")
    page = core.load_prc_file_data("", OFF_SCREEN)
    clock = core.ClockObject.get_global_clock()
    clock.mode, clock.dt = core.ClockObject.M_non_real_time, 0.1
    yield (base := ShowBase())
    base.task_mgr.remove("show")
    base.task_mgr.remove("pineal")
    base.render.get_children().detach()
    base.destroy()
    core.unload_prc_file(page)


@pytest.fixture
def world():
    with pineal.World(Swap.contract, strict=True) as world:
        yield world


def node(parent, name, kind, point, **tags):
    made = parent.attach_new_node(name)
    made.set_pos(point)
    for key, text in (tags | {"kind": kind}).items():
        made.set_tag(key, text)
    return made


def firefighter(parent, name, point, tool="axe"):
    return node(parent, name, "Firefighter", point, role="opener", tool=tool)


def wall(parent, x, height):
    solid = parent.attach_new_node(core.CollisionNode("wall"))
    solid.node().add_solid(core.CollisionBox((x, 0, height / 2), 0.1, 5, height / 2))
    return solid


def flames(base):
    base.win.get_screenshot(image := core.PNMImage())
    pixels = (image.get_xel(x, y) for x in range(0, image.get_x_size(), 4) for y in range(0, image.get_y_size(), 4))
    return sum(r > 0.75 and 0.4 < g < 0.6 and b < 0.15 for r, g, b in pixels)


def test_panda3d_example_does_the_swap_and_draws_it(base, tmp_path):
    with pineal.World(Swap.contract, Swap.level, strict=True, record=tmp_path / "swap.rec") as world:
        house = example("19_panda3d_swap").House(base, world)
        for _ in range(3):
            base.task_mgr.step()
        assert flames(base) > 20
        while not house.door.open and world.time < 60:
            assert "fire" not in world.view("ann")
            base.task_mgr.step()
        while house.fire.burning and world.time < 60:
            base.task_mgr.step()
        base.task_mgr.step()
        assert flames(base) == 0
    assert_swapped(tmp_path / "swap.rec")
    assert house.bob.node_path.get_x() > 7


@pytest.mark.parametrize(("eyes", "seen"), [(0.5, False), (3.0, True)])
def test_panda3d_rays_see_over_a_low_wall_only_from_above(base, world, eyes, seen):
    (root := base.render.attach_new_node("ship")).set_pos_hpr((50, 20, 9), (70, 0, 0))
    scene = Scene(world, root)
    scene.use_sight()
    wall(root, 1, height=1)
    scene.add(firefighter(root, "ann", (0, 0, 0)), height=eyes)
    scene.add(node(root, "fire", "Fire", (4, 0, 0), burning="yes"))
    world.view("ann")
    world.step(0.1)
    assert ("fire" in world.view("ann")) == seen


def test_panda3d_solids_hide_what_is_behind_them_but_not_their_owner(base, world):
    scene = Scene(world, base.render)
    scene.use_sight(core.BitMask32.bit(3))
    scene.add(firefighter(base.render, "ann", (0, 0, 0)), height=1)
    door = scene.add(node(base.render, "door", "Door", (2, 0, 0), open="false"), height=1)
    scene.add(node(base.render, "fire", "Fire", (4, 0, 0), burning="true"), height=1)
    plank = wall(door.node_path, 0, height=2)
    wall(base.render, 1, height=2).set_collide_mask(core.BitMask32.bit(4))  # Glass.
    world.view("ann")
    world.step(0.1)
    assert [id in world.view("ann") for id in ("door", "fire")] == [True, False]
    assert scene[plank] is door
    plank.stash()
    world.step(0.1)
    assert "fire" in world.view("ann")


def test_panda3d_nodes_are_walked_and_turned_in_the_scenes_units_and_tags_are_written_back(base, world):
    scene = Scene(world, base.render, scale=10, origin=(100, 50, 0))
    ann = firefighter(base.render.attach_new_node("squad"), "ann", (110, 40, 2))
    door = node(base.render, "door", "Door", (110, -10, 2), open="false")
    assert scene.add(ann).pos == pytest.approx((1, 1, 0.2))
    scene.add(door)
    world.step(0)
    deed = world.request("ann", "chop", "door")
    run(world, 10, until=lambda: deed.done)
    assert (deed.state, door.get_tag("open")) == ("succeeded", "true")
    assert (*ann.get_pos(), abs(ann.get_h())) == pytest.approx((110, 5, 2, 180), abs=2)


def test_panda3d_nodes_and_entities_leave_together(base, world):
    scene = Scene(world, base.render)
    ann, bob = (firefighter(base.render, name, (0, 0, 0)) for name in ("ann", "bob"))
    scene.add(ann, minds.crew)
    scene.add(bob, minds.crew)
    ann.remove_node()
    world.remove("bob")
    world.step(0.1)
    assert (list(scene), bob.has_parent()) == ([], False)
    assert scene.add(firefighter(base.render, "ann", (0, 0, 0))).id == "ann"


def test_panda3d_task_steps_by_the_clock_until_it_is_paused_or_stopped(base, world):
    scene, times = Scene(world, base.render), []
    scene.start(max_dt=0.04)
    for change in (lambda: None, lambda: setattr(scene, "paused", True), scene.stop):
        change()
        base.task_mgr.step()
        base.task_mgr.step()
        scene.paused = False
        times.append(world.time)
    assert times == pytest.approx([0.08] * 3)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda root: core.NodePath(), "empty NodePath"),
        (lambda root: core.NodePath("stray"), "reparent it first"),
        (lambda root: root.attach_new_node("blank"), "does not say what it is"),
        (lambda root: node(root, "door", "Door", (0, 0, 0), open="ajar"), "its tag is 'ajar'"),
        (lambda root: node(root, "door", "Dor", (0, 0, 0)), "Door"),
    ],
)
def test_panda3d_node_that_does_not_fit_is_refused(base, world, make, words):
    scene = Scene(world, base.render)
    with pytest.raises((ValueError, pineal.ContractError), match=words):
        scene.add(make(base.render))
    assert list(scene) == []
