"""A game to freeze, with its mind in a worker. In this folder: pyinstaller game.py --add-data yard.txt:."""

from pathlib import Path

from minds import Bone, Dog, contract, dog

import pineal

yard = pineal.Level.from_text(Path(__file__).with_name("yard.txt").read_text(encoding="utf-8"))
with pineal.World(contract, yard, host="process", lockstep=True) as world:
    bone = world.add(Bone("bone", (4.5, 4.5)))
    world.add(Dog("rex", (0.5, 0.5)), dog, knows=[bone])
    while not bone.found and world.time < 30:
        world.step(1 / 60)
    print(f"rex has the bone after {world.time:.1f} s" if bone.found else "rex has no bone")
