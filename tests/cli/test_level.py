"""`pineal level`, and `pineal run --level`."""

import json
import re
from pathlib import Path

import pytest
from docs.running import runs
from PIL import Image
from support import command

KEEP = """<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
<layer name="Walls" width="4" height="3"><data encoding="csv">0,1,0,0, 0,1,0,0, 0,0,0,0</data></layer>
<layer name="Moat" width="4" height="3"><data encoding="csv">0,0,0,1, 0,0,0,0, 0,0,0,0</data></layer>
<objectgroup>
<object id="1" name="Zoé" type="Guard" x="8" y="8"><properties>
<property name="hp" type="int" value="3"/><property name="route" type="object" value="2"/></properties></object>
<object id="2" x="40" y="8"><polyline points="0,0 0,32"/></object>
<object id="3" name="yard" y="32" width="64" height="16"/>
</objectgroup></map>"""

GAME = """
import pineal

contract = pineal.Contract()
contract.expose("Guard", speed=8)
mind = pineal.Mind(contract)


@mind.goal("cross the keep", when=True, every=None)
async def cross(me):
    await me.do("goto", (20, 4))


class Watch(pineal.Game):
    contract = contract
    level = pineal.Level.from_text("...", scale=8)

    def setup(self, world):
        self.restore(world, self.level.objects("Guard")[0].pos)

    def state(self):
        return self.guard.pos

    def restore(self, world, state):
        (self.guard,) = self.level.objects("Guard")
        self.guard.pos = tuple(state)
        world.add(self.guard, mind, kind="Guard")

    def outcome(self, world):
        return "success" if self.guard.pos == (20, 4) else None

    def measures(self, world):
        return {"hp": self.guard.hp, "walls": int((~self.level.walkable).sum()), "cost": float(self.level.cost.max())}
"""


@pytest.fixture
def keep(tmp_path):
    path = tmp_path / "château fort" / "keep.tmx"
    path.parent.mkdir()
    path.write_text(KEEP, encoding="utf-8")
    return path


def test_json_has_the_size_the_walls_and_every_object(keep):
    done = command("level", keep, "--json")
    said = json.loads(done.stdout)
    assert (done.stderr, said["width"], said["height"], said["blocked"], len(said["objects"])) == ("", 4, 3, 2, 3)
    guard = {"id": 1, "name": "Zoé", "class": "Guard", "x": 0.5, "y": 0.5, "properties": {"hp": 3, "route": 2}}
    assert said["objects"][0] == guard


def test_it_says_what_it_understood_even_in_ascii_and_draws_it(keep):
    png = keep.with_suffix(".png")
    done = command(
        "level", keep, "--legend", "moat=fence", "--legend", "yard=3", "--png", png, PYTHONIOENCODING="ascii"
    )
    for line in ("2 from the layer 'Walls'", "1 from the legend's 'moat'", "from 1 to 3", "yard: 4 cells", "hp=3"):
        assert line in done.stdout
    with Image.open(png) as image:
        floor, wall, fence, other = (
            image.getpixel((74 + 48 * x, 38 + 48 * y)) for x, y in ((0, 1), (1, 1), (3, 0), (3, 1))
        )
    assert floor == other
    assert sum(wall) < sum(fence) < sum(floor)


def test_a_picture_does_not_replace_a_level(cli, keep):
    status, _, errors = cli("level", keep, "--png", keep)
    assert (status, keep.read_text(encoding="utf-8")) == (2, KEEP) and "must end in .png" in errors


@pytest.mark.slow
def test_no_walls_is_a_warning_that_says_what_to_try(keep):
    keep.write_text(KEEP.replace("Walls", "Mauern"), encoding="utf-8")
    done = command("level", keep, "--json")
    assert (done.returncode, json.loads(done.stdout)["blocked"]) == (0, 0)
    assert re.search("warning: no walls .* --walls, such as 'Mauern'", done.stderr)
    done = command("level", keep, "--json", "--walls", "mauern", "--walls", "Moat")
    assert (done.stderr, json.loads(done.stdout)["blocked"]) == ("", 3)


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["level", "keep.tmx", "--name", "attic"], "keep.tmx: it has no level 'attic'"),
        (["level", "keep.tmx", "--legend", "moat"], "--legend takes NAME=MEANING"),
        (["level", "keep.tmx", "--legend", "moat=wet"], "the legend calls 'moat' 'wet'"),
        (["level", "keep.tmx", "--png", "nowhere/a.png"], "nowhere/a.png cannot be written"),
        (["run", "firefighters", "--level", "keep.tmx"], "cannot play the level 'keep': it has no rooms"),
        (["run", "firefighters", "--level", "keep.tmx", "--load", "s"], "a save has its own level"),
        (["run", "firefighters", "--walls", "Moat"], "they need --level"),
        (["play", "firefighters", "--level", "keep.tmx", "--name", "attic"], "it has no level 'attic'"),
        (["serve", "firefighters", "--level", "keep.tmx", "--name", "attic", "--port", 0], "it has no level 'attic'"),
    ],
)
def test_a_mistake_is_one_line(refusal, keep, monkeypatch, args, expected):
    monkeypatch.chdir(keep.parent)
    assert expected in refusal(*args)


@pytest.mark.slow
def test_a_user_s_game_takes_a_level_at_its_own_scale_and_keeps_it_in_a_save(keep, tmp_path):
    game, save = tmp_path / "watch.py", tmp_path / "save"
    game.write_text(GAME)
    options = "--walls", "Walls", "--walls", "Moat", "--legend", "yard=2"
    first = command("run", game, "--level", keep, *options, "--seconds", 1, "--save", save, "--json")
    assert first.stderr == ""
    keep.unlink()
    result = json.loads(command("run", game, "--load", save, "--json").stdout)
    assert (result["outcome"], result["measures"]) == ("success", {"hp": 3, "walls": 3, "cost": 2})
    assert result["seconds"] > 4  # Round the wall. Straight through it would take 2.


@runs("levels")
def test_the_manual_s_example_runs(doc):
    Path("keep.tmx").write_text(KEEP, encoding="utf-8")
    doc.run()
    x, y = doc.guard.pos
    assert x == pytest.approx(40) and 8 <= y <= 40
