import pytest

from pineal import Level

MAP = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nTSW.\n"


@pytest.mark.parametrize("text", [MAP, MAP.replace("\n", "\r\n"), "\ufeff" + MAP, MAP.strip(), MAP + "\n\n"])
def test_moving_ai_letters_have_their_documented_meanings(tmp_path, text):
    (tmp_path / "a.map").write_bytes(text.encode())
    level = Level.load(tmp_path / "a.map")
    assert level.walkable.tolist() == [[1, 1, 0, 0], [0, 1, 0, 1]]
    assert level.opaque.tolist() == [[0, 0, 1, 1], [1, 0, 0, 0]]
    assert level.material.tolist() == [[""] * 4, ["tree", "swamp", "water", ""]]
