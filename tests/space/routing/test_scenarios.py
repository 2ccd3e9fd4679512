import os
from pathlib import Path

import pytest

from pineal import Level
from pineal.space.routing import Pathfinder, Scenario, read_scenarios

TEXT = "version 1\n0\tmaps/old town.map\t4\t2\t3\t0\t0\t1\t3.41421356\n"


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\t", " "),
        TEXT.replace("\t", "  \t"),
        TEXT.replace("version 1", "version 1.0"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.rstrip(),
        "\ufeff" + TEXT + "\n \n",
    ],
    ids=repr,
)
def test_every_spelling_of_a_file_is_read_alike(tmp_path, text):
    (tmp_path / "a.scen").write_bytes(text.encode())
    assert read_scenarios(tmp_path / "a.scen") == [
        Scenario(0, "maps/old town.map", 4, 2, (3, 0), (0, 1), 3.41421356, 2)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: a scenario file begins with 'version 1'"),
        (TEXT.replace("version 1", "version 2"), "line 1: .* not 'version 2'"),
        (TEXT + "\n0 a.map 4 2 0 0 1 1", "line 4: a scenario has 9 fields with tabs or spaces between, not 8"),
        (TEXT + "0 a.map 4 2 0.5 0 1 1 1", "line 3: the start x must be a whole number, not '0.5'"),
        (TEXT + "0 a.map 4 2 0 0 1 1 1,41", "line 3: the length must be a number, not '1,41'"),
        (TEXT + "0 a.map 4 2 0 0 1 1 nan", "line 3: the length must be finite"),
        (TEXT + "0 a.map 4 2 0 0 1 3 1", r"line 3: the goal \(1, 3\) is outside the map, which is 4 by 2"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "a.scen").write_text(text)
    with pytest.raises(ValueError, match=f"a.scen, {message}"):
        read_scenarios(tmp_path / "a.scen")


@pytest.mark.skipif("PINEAL_DATA" not in os.environ, reason="set PINEAL_DATA to a folder that holds movingai/")
@pytest.mark.parametrize(("jumps", "every"), [(True, 1), (False, 25)])
def test_moving_ai_scenarios_get_their_published_lengths(jumps, every):
    files = sorted(Path(os.environ["PINEAL_DATA"], "movingai").glob("*.map.scen"))
    assert files
    for file in files:
        finder, scenarios = Pathfinder(Level.load(file.with_suffix("")), jumps=jumps), read_scenarios(file)[::every]
        lengths = [finder.find(each.start, each.goal).length for each in scenarios]
        assert lengths == pytest.approx([each.length for each in scenarios], abs=0.01), file.name
