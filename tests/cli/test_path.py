import json
import math

import numpy as np
import pytest
from support import command

MAP = "type octile\r\nheight 3\r\nwidth 6\r\nmap\r\n.@..@.\r\n.@..@.\r\n....T.\r\n"
RIGHT = ["0 0 3 0 6.41", "3 2 0 2 3", "5 0 5 0 0"]
WRONG = ["0 0 2 0 4.83", "0 0 5 1 7", "1 0 0 0 1", "0 0 4 2 6"]


def scenarios(rows):
    return "version 1\n" + "".join(f"0\tyard.map\t6\t3\t{row}\n" for row in rows)


@pytest.fixture
def path(tmp_path, cli):
    """Runs the command in a folder of samples, and gives its status, output and errors."""
    (tmp_path / "yard.map").write_bytes(MAP.encode())
    (tmp_path / "right.scen").write_text(scenarios(RIGHT))
    (tmp_path / "mixed.scen").write_text(scenarios(RIGHT + WRONG))
    (tmp_path / "empty.scen").write_text(scenarios([]))
    (tmp_path / "other.scen").write_text(scenarios(RIGHT) + "0 town.map 3 6 0 0 0 5 5")
    return lambda line: cli("path", *line.split())


@pytest.mark.slow
def test_json_gives_the_lengths_in_order_and_null_for_no_way(path, tmp_path):
    done = command("path", tmp_path / "yard.map", "--scen", tmp_path / "mixed.scen", "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == {"lengths": [5 + math.sqrt(2), 3, 0, 6, None, None, None]}
    assert path("yard.map --scen empty.scen --json") == (0, '{"lengths": []}\n', "")


def test_it_counts_the_matches_and_names_the_rest(path):
    assert path("yard.map --scen right.scen") == (0, "3 of 3 scenarios match their published length.\n", "")
    assert path("yard.map --scen mixed.scen")[1].splitlines() == [
        "Line 5, from (0, 0) to (2, 0): published 4.830, found 6.000",
        "Line 6, from (0, 0) to (5, 1): published 7.000, found no way",
        "Line 7, from (1, 0) to (0, 0): published 1.000, found no way, as the start is not walkable",
        "Line 8, from (0, 0) to (4, 2): published 6.000, found no way, as the goal is not walkable",
        "3 of 7 scenarios match their published length.",
    ]


def test_one_path_is_shown_by_its_turns(path):
    shown = "From (0, 0) to (2, 0): length 6.000\n(0, 0) (0, 2) (2, 2) (2, 0)\n"
    assert path("yard.map --from 0,0 --to 2,0") == path("yard.map --from 0.5,0.9 --to 2.5,0") == (0, shown, "")
    assert path("yard.map --from 0,0 --to 0,0")[1] == "From (0, 0) to (0, 0): length 0.000\n(0, 0)\n"
    assert path("yard.map --from 0,0 --to 5,0") == (0, "From (0, 0) to (5, 0): no way\n", "")


def test_one_path_in_json(path):
    found = json.loads(path("yard.map --from 0,1 --to 1,2 --json")[1])
    assert found == {"length": 2, "cost": 2, "cells": [[0, 1], [0, 2], [1, 2]]}
    assert json.loads(path("yard.map --from 0,0 --to 5,0 --json")[1]) == dict.fromkeys(found)


def test_any_level_will_do_and_its_costs_count(path, tmp_path):
    (tmp_path / "marsh.txt").write_text(".~.\n.#.\n...\n")
    across = "marsh.txt --from 0,0 --to 2,0 --legend ~="
    assert path(across + "2")[1] == "From (0, 0) to (2, 0): length 2.000, cost 3.000\n(0, 0) (2, 0)\n"
    assert json.loads(path(across + "9 --json")[1])["cost"] == 6
    np.save(tmp_path / "yard.npy", np.array([[True, False, True], [True, True, True]]))
    assert json.loads(path("yard.npy --from 0,0 --to 2,0 --json")[1])["length"] == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("yard.map", "give either --scen FILE, or both"),
        ("yard.map --from 0,0", "give either"),
        ("yard.map --scen right.scen --to 0,0", "give either"),
        ("yard.map --from 0,0 --to 6,0", "--to 6,0 is outside the level, which is 6 by 3"),
        ("yard.map --from=-0.5,0 --to 0,0", "--from -0.5,0 is outside"),
        ("yard.map --from 0 --to 0,0", "--from takes a cell as X,Y, such as 3,4, not '0'"),
        ("yard.map --from 0,0 --to inf,0", "--to takes a cell"),
        ("yard.map --scen other.scen", "line 5: the scenario is for town.map, of 3 by 6 cells, but yard.map is 6 by 3"),
        ("yard.map --scen yard.map", "yard.map, line 1: a scenario file begins with 'version 1'"),
        ("yard.map --scen lost.scen --json", "lost.scen cannot be read"),
        ("lost.map --scen right.scen", "lost.map"),
    ],
)
@pytest.mark.usefixtures("path")
def test_a_mistake_is_told_in_a_line(refusal, line, message):
    assert message in refusal("path", *line.split())
