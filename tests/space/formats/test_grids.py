import numpy as np
import pytest

from pineal import Level, LevelError

MAP = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nTSW.\n"


@pytest.mark.parametrize("text", [MAP, MAP.replace("\n", "\r\n"), "\ufeff" + MAP, MAP.strip(), MAP + "\n\n"])
def test_moving_ai_letters_have_their_documented_meanings(tmp_path, text):
    (tmp_path / "a.map").write_bytes(text.encode())
    level = Level.load(tmp_path / "a.map")
    assert level.walkable.tolist() == [[1, 1, 0, 0], [0, 1, 0, 1]]
    assert level.opaque.tolist() == [[0, 0, 1, 1], [1, 0, 0, 0]]
    assert level.material.tolist() == [[""] * 4, ["tree", "swamp", "water", ""]]


def saved(path, save=np.save, *arrays, **named):
    save(path, *arrays, **named)
    return path


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (MAP[:-3], "line 6 has 2 cells, but the width is 4"),
        (MAP[:-5], "it ends at line 5 after 1 rows, but the height is 2"),
        (MAP.replace("TSW", "TS?"), "line 6, column 3 is '\\?'"),
        (MAP.replace("width 4", "width four"), "'width' must be a number"),
        (MAP.replace("height 2\n", ""), "'height' is missing"),
        (MAP.replace("height 2", "height 99999999"), "too large"),
        (MAP.replace("octile", "hex"), "hexagonal"),
        ("type octile\nheight 2", "begins with the lines"),
        (" \n", "it is empty"),
        ("..\n.x", "row 2, column 2 of the level is 'x'"),
    ],
)
def test_a_bad_file_of_letters_is_named_with_the_place(tmp_path, text, expected):
    (tmp_path / "a.map").write_text(text)
    with pytest.raises(LevelError, match=f"a.map: .*{expected}"):
        Level.load(tmp_path / "a.map")


@pytest.mark.parametrize("row", ["1,0,1", "1,0,1,", "-1; 0; 1", "1\t0\t1", "1.0 0.0 1.0"])
def test_a_table_of_numbers_is_not_taken_for_a_drawing(tmp_path, drawn, row):
    (tmp_path / "a.csv").write_text(f"{row}\n{row}\n")
    with pytest.raises(LevelError, match="a table of numbers"):
        Level.load(tmp_path / "a.csv", walls=1)
    (tmp_path / "a.txt").write_text("111\n1 1\n101\n")
    assert drawn(Level.load(tmp_path / "a.txt", walls=1)) == "### #.# #.#"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_drawing_loads_with_the_user_s_own_characters(tmp_path, drawn, encoding):
    (tmp_path / "cave.txt").write_text("#█~\r\n=t.\r\n", encoding=encoding, newline="")
    level = Level.load(str(tmp_path / "cave.txt"), scale=8, legend={"█": "wall", "~": 3, "t": "cover"})
    assert (drawn(level), level.cost[0, 2], level.scale, level.name) == ("##. =%.", 3, 8, "cave")
    assert drawn(Level.load(tmp_path / "cave.txt", walls=["█", "T"])) == ".#. ..."


def test_an_array_holds_costs_unless_its_walls_are_named(drawn):
    level = Level.load([[1, 0, 2.5], [np.inf, -1, 1]])
    assert (drawn(level), level.cost[0, 2]) == (".#. ##.", 2.5)
    assert drawn(Level.load(np.array([[True, False]]))) == ".#"
    level = Level.load(np.array([[0, 1, 2, 7]], dtype=np.uint8), walls=1, legend={2: "fence", 7: 4})
    assert (drawn(level), level.cost.tolist()) == (".#=.", [[1, 1, 1, 4]])


def test_numpy_files_hold_one_array_or_several_levels_or_the_layers_of_one(tmp_path, drawn):
    assert drawn(Level.load(saved(tmp_path / "a.npy", np.save, np.array([[1, 0], [1, 1]], ">i2").T))) == ".. #."
    level = Level.load(saved(tmp_path / "b.npz", np.savez, up=[[1, 0]], down=[[0, 1]]), name="down")
    assert (drawn(level), level.name, level.siblings) == ("#.", "down", ("up",))
    layers = {"walkable": [[1, 0]], "opaque": [[0, 0]], "cost": [[2, 1]], "material": [["mud", "iron"]]}
    level = Level.load(saved(tmp_path / "c.npz", np.savez_compressed, **layers))
    assert (drawn(level), level.cost[0, 0], level.material.tolist()) == (".=", 2, [["mud", "iron"]])


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize(("name", "save"), [("a.npy", np.save), ("a.npz", np.savez)])
def test_nothing_is_unpickled(tmp_path, name, save):
    path = saved(tmp_path / name, save, np.array([[Trap(tmp_path / "sprung")]]))
    with pytest.raises(LevelError, match="pickled"):
        Level.load(path)
    assert not (tmp_path / "sprung").exists()


def test_an_array_s_size_is_checked_before_it_is_read(tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)})
    with pytest.raises(LevelError, match="too large: 1,000,000 by 1,000,000"):
        Level.load(tmp_path / "a.npy")


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ([1, 0], {}, "rows and columns"),
        ([[1, 0], [1]], {}, "not all of one length"),
        ([[1, np.nan]], {}, r"NaN at \[0, 1\]"),
        ([["#"]], {}, "numbers or booleans"),
        ([[1]], {"scale": "pixels"}, "not drawn in pixels"),
        ([[1]], {"scale": "big"}, "scale is game units"),
        ([[1]], {"scale": 1e-320}, "must be from 1e-12"),
        ([[1]], {"name": "cellar"}, "no level 'cellar'"),
        ([[1]], {"legend": {1: 0}}, "a cost above 0"),
        ("#.\n.#", {}, "Level.from_text"),
        ("nowhere.tmx", {}, "nowhere.tmx: there is no such file"),
        (".", {}, "not an ordinary file"),
    ],
)
def test_a_bad_call_is_explained(source, options, expected):
    with pytest.raises(LevelError, match=expected):
        Level.load(source, **options)
