"""The examples in docs/contract-files.md, as they are printed."""

import subprocess
import sys

import pytest
from docs.running import runs
from support import command

import pineal

PLAY = """
from minds import guard

world, door = pineal.World(contract, strict=True), Door("door", (5, 0))
world.add(door)
world.add(Guard("ann", (0, 0), "axe"), guard)
while world.time < 6:
    world.step(0.1)
print(door.angle)
"""


@runs("contract-files", "contract: 1", "<contract")
def test_the_xml_says_what_the_yaml_does(doc, tmp_path):
    for suffix, words in {"yaml": "contract: 1", "xml": "<contract"}.items():
        path = doc.write(f"c.{suffix}", words)
        pineal.Contract.load(path).save(tmp_path / f"{suffix}.json")
    assert (tmp_path / "xml.json").read_text() == (tmp_path / "yaml.json").read_text()


@pytest.mark.slow
@runs("contract-files", "contract: 1", "@contract.bind", "from stubs")
def test_the_mind_on_stubs_opens_the_games_door(doc, tmp_path):
    contract, game, minds = map(doc.text, ("contract: 1", "@contract.bind", "from stubs"))
    game = f"from dataclasses import dataclass\nimport pineal\n{game}{PLAY}"
    for name, text in {"contract.yaml": contract, "game.py": game, "minds.py": minds}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert command("stubs", "contract.yaml", "stubs.py", cwd=tmp_path).returncode == 0
    done = subprocess.run([sys.executable, "game.py"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("90\n", "")
