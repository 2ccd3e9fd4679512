"""The game's objects, and what actions do to them."""

from dataclasses import dataclass
from pathlib import Path

import pineal


@dataclass
class Person:
    id: str
    pos: tuple[float, float]
    job: str
    awake: bool = True
    has_letter: bool = False
    coins: int = 5
    hunger: float = 0


@dataclass
class Gate:
    id: str
    pos: tuple[float, float]
    open: bool = False


@dataclass
class Tree:
    id: str
    pos: tuple[float, float]
    apples: int = 3


def pick(me: Person, tree: Tree) -> None:
    tree.apples -= 1
    me.hunger = 0


contract = pineal.Contract.load(Path(__file__).with_name("contract.yaml"), Person, Gate, Tree, pick)
