from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import Literal

import pytest
from world.stage import Stage

import pineal


def test_local_classes_are_found_by_name():
    @dataclass
    class Cat:
        id: str
        pos: tuple[float, float]
        mood: Literal["calm", "wild"] = "calm"
        prey: Mouse | None = None

    @dataclass
    class Mouse:
        id: str
        pos: tuple[float, float]
        fat: bool = True

    contract = pineal.Contract()
    contract.expose(Cat, "mood", "prey", sight=5)
    contract.expose(Mouse, "fat")

    @contract.action(needs="mouse.fat")
    def hunt(me: Cat, mouse: Mouse | None, spot: tuple[float, float]):
        return type(mouse).__name__, spot

    for needs, message in [("me.prey.fta", "did you mean 'fat'"), ("me.mood == 'wilde'", "did you mean 'wild'")]:
        with pytest.raises(pineal.ContractError, match=message):
            contract.action(name="other", needs=needs)(hunt)
    world = Stage(contract)
    world.add(Mouse("jerry", (1, 1)))
    tom = world.actor(Cat("tom", (0, 0)))
    assert tom.do(hunt, "jerry", [1, 2]) == ("Mouse", (1.0, 2.0))
    assert tom.do(hunt, "tom", [1, 2]).code == "bad_arguments"


def test_a_local_enum_cannot_be_found_and_the_error_says_so():
    class Pace(enum.Enum):
        SLOW = 1

    def walk(me, pace: Pace): ...

    with pytest.raises(pineal.ContractError, match="top of the module"):
        pineal.Contract().action(walk)
