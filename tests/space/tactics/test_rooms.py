import numpy as np
import pytest
from space import oracles

from pineal import Level
from pineal.games.firefighters import house
from pineal.space import Tactics

DUNGEON = """
    ###########################
    #aaaaa#########bbbbbbbb####
    #aaaaacccccccccbbbbbbbb####
    #aaaaa###c#####bbb#bbbb####
    #aaaaa###c#####bbbbbbbb####
    #########c#####bbbbbbbb####
    ###ddddd#c########ee#######
    ###dddddcc########ee#######
    ###ddddd##########eeeeeeee#
    ###ddddd##########eeeeeeee#
    ###########################
"""


def layout_of(text, **options):
    return Tactics(Level.from_text(text, legend=dict.fromkeys("abcde", "floor"))).layout(**options)


def test_the_house_has_the_rooms_and_doors_that_its_designer_drew():
    layout, drawn = Tactics(house.LEVEL).layout(), house.House(house.LEVEL)
    label = {None: layout.room_at((1, 1)).label}
    for name in drawn.rooms:
        [label[name]] = {layout.room_at(cell).label for cell in drawn.floors[name]}
        assert drawn.room_at(layout.rooms[label[name]].centre) == name
    assert sorted(label.values()) == list(range(len(layout.rooms)))
    doors = {(pos, 1, tuple(sorted(label[room] for room in rooms))) for pos, rooms in drawn.doors.values()}
    assert {(gap.pos, gap.width, gap.rooms) for gap in layout.chokepoints} == doors
    assert layout.room_at((10.5, 0.5)) is None


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("zoom", [1, 3])
def test_a_corridor_is_a_room_with_a_chokepoint_at_each_mouth(turns, zoom):
    drawn = np.rot90([list(row) for row in DUNGEON.split()], turns).repeat(zoom, 0).repeat(zoom, 1)
    layout = Tactics(drawn != "#").layout(clutter=zoom**2)
    assert len(set(zip(drawn.flat, layout.labels.flat, strict=True))) == len(layout.rooms) + 1 == 6
    assert sorted(gap.width / zoom for gap in layout.chokepoints) == [1, 1, 1, 2]


@pytest.mark.parametrize("seed", range(8))
def test_a_block_of_rooms_with_doors_anywhere_is_found_exactly(seed):
    rng, size = np.random.default_rng(seed), 8 + seed
    walkable, doors = np.ones((4 * size - 1, 4 * size - 1), bool), set()
    walkable[size - 1 :: size] = walkable[:, size - 1 :: size] = False
    for flip, grid in ((1, walkable), (-1, walkable.T)):
        for wall in range(size - 1, len(grid), size):
            for room in range(0, len(grid), size):
                width = rng.integers(1, 4)
                start = room + rng.integers(size - width)
                if rng.random() < 0.8:
                    grid[wall, start : start + width] = True
                    doors.add(((2 * start + width, 2 * wall + 1)[::flip], 2 * width))
    layout = Tactics(Level(walkable, scale=2)).layout(clutter=0)
    assert len(layout.rooms) == 16
    assert {(gap.pos, gap.width) for gap in layout.chokepoints} == doors


@pytest.mark.parametrize("seed", range(20))
def test_in_any_cave_the_chokepoints_are_all_that_joins_the_rooms(seed):
    rng = np.random.default_rng(seed)
    noise = rng.random((32, 32))
    for _ in range(seed % 4):
        noise = sum(np.roll(noise, shift, axis) for shift in (-1, 0, 1) for axis in (0, 1))
    walkable = noise > np.quantile(noise, 0.35)
    layout = Tactics(walkable).layout(clutter=4 * (seed % 2))
    assert ((layout.labels >= 0) == walkable).all()
    shut = walkable.copy()
    for index, gap in enumerate(layout.chokepoints):
        assert gap.rooms[0] < gap.rooms[1]
        assert [room.label for room in layout.rooms if index in room.chokepoints] == list(gap.rooms)
        assert layout.room_at(gap.pos).label in gap.rooms
        for x, y in gap.across:
            shut[int(y), int(x)] = False
    for room in layout.rooms:
        assert room.area == (layout.labels == room.label).sum()
        assert layout.room_at(room.centre) == room
        y, x = np.argwhere(shut & (layout.labels == room.label))[0].tolist()
        assert {layout.labels[v, u] for u, v in oracles.costs_from(shut * 1.0, (x, y), True)} == {room.label}
        if seed % 2 == 0:
            assert len(oracles.costs_from((layout.labels == room.label) * 1.0, (x, y), True)) == room.area


def test_a_table_divides_no_room_but_the_wall_between_two_doors_does():
    table = ".........\n....#....\n.........\n........."
    assert [len(layout_of(table, **options).rooms) for options in ({}, {"clutter": 0})] == [1, 2]
    layout = layout_of(".......\n" * 4 + "#.###.#\n" + ".......\n" * 4)
    assert [(gap.pos, gap.rooms) for gap in layout.chokepoints] == [((1.5, 4.5), (0, 1)), ((5.5, 4.5), (0, 1))]


def test_the_limits_leave_out_wide_gaps_and_small_rooms():
    assert [gap.width for gap in layout_of(DUNGEON, widest=1).chokepoints] == [1, 1, 1]
    assert min(room.area for room in layout_of(DUNGEON, smallest=25).rooms) >= 25
    with pytest.raises(ValueError, match="widest must be"):
        layout_of(DUNGEON, widest=-1)


@pytest.mark.parametrize(("walkable", "rooms"), [([[0]], 0), ([[1]], 1), ([[1, 0, 1]], 2), (np.ones((9, 30)), 1)])
def test_plain_levels_have_no_chokepoints(walkable, rooms):
    layout = Tactics(walkable).layout()
    assert (len(layout.rooms), layout.chokepoints) == (rooms, ())
