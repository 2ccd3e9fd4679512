"""The examples in docs/contract-files.md, as they are printed."""

import re
import subprocess
import sys

from support import ROOT, command

import pineal

PAGE = (ROOT / "docs/contract-files.md").read_text(encoding="utf-8")
PLAY = """
from minds import guard

world, door = pineal.World(contract, strict=True), Door("door", (5, 0))
world.add(door)
world.add(Guard("ann", (0, 0), "axe"), guard)
while world.time < 6:
    world.step(0.1)
print(door.angle)
"""


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_xml_says_what_the_yaml_does(tmp_path):
    for suffix in ("yaml", "xml"):
        (path := tmp_path / f"c.{suffix}").write_text(blocks(suffix)[0], encoding="utf-8")
        pineal.Contract.load(path).save(tmp_path / f"{suffix}.json")
    assert (tmp_path / "xml.json").read_text() == (tmp_path / "yaml.json").read_text()


def test_the_mind_on_stubs_opens_the_games_door(tmp_path):
    game, minds = blocks("python")
    game = f"from dataclasses import dataclass\nimport pineal\n{game}{PLAY}"
    for name, text in {"contract.yaml": blocks("yaml")[0], "game.py": game, "minds.py": minds}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert command("stubs", "contract.yaml", "stubs.py", cwd=tmp_path).returncode == 0
    done = subprocess.run([sys.executable, "game.py"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("90\n", "")
