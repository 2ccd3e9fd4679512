"""A small game for learners: two pickers, some apples, a shed that nobody can see into, and a crow with a mind."""

import random
import zlib
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

import pineal
from pineal.engines.pettingzoo import GameEnv


@dataclass
class Picker:
    id: str
    pos: tuple[float, float]
    team: str = "ours"
    tool: Literal["pole", "basket"] = "pole"
    apples: int = 0
    mood: int = 0
    curse: int = 0
    bag: dict[str, int] = field(default_factory=dict)


@dataclass
class Apple:
    id: str
    pos: tuple[float, float]
    ripe: bool = True
    worms: int = 0


@dataclass
class Crow:
    id: str
    pos: tuple[float, float]


def declare():
    contract = pineal.Contract()
    contract.expose(
        Picker, "tool", "apples", "bag", static="team", private="mood", hidden="curse", sight=6, voice=6, speed=2
    )
    contract.expose(Apple, "ripe", on_request="worms")
    contract.expose(Crow, sight=6, speed=1)

    @contract.action(needs="apple.ripe and me.curse == 0", reach=1, takes=1)
    def pick(me: Picker, apple: Apple):
        me.apples, apple.ripe = me.apples + 1, False

    @contract.action(joint=True, reach=3)
    def swap(me: Picker, mate: Picker):
        me.tool, mate.tool = mate.tool, me.tool

    @contract.action(needs="count <= me.apples")
    def eat(me: Picker, count: int):
        me.apples -= count

    @contract.action
    def sing(me: Picker, words: str): ...

    return contract


contract = declare()
crow = pineal.Mind(contract)
picker = pineal.Mind(contract)


@crow.goal(when=True)
async def flap(me):
    await me.do("wander")


@picker.goal(when="apple.ripe")
async def harvest(me, apple: Apple):
    await me.do("pick", apple)


class Orchard(pineal.Game):
    """`meddle` is called with the game and the world before each step."""

    contract = contract
    settings = {"meddle": None, "goal": 99}
    seconds = 8
    level = pineal.Level.from_text("""
        ........#...
        ........#...
        ........#...
        ........#...
        ........#...
    """)

    def setup(self, world):
        self.restore(world, None)

    def state(self):
        return [vars(each) for each in self.things]

    def restore(self, world, state):
        self.near, self.far = Apple("near", (3.5, 0.5)), Apple("far", (5.5, 0.5))
        self.shed = Apple("shed", (9.5, 1.5))
        self.ann, self.bob = Picker("ann", (1.5, 0.5)), Picker("bob", (1.5, 2.5), tool="basket")
        self.crow = Crow("crow", (random.Random(self.seed).uniform(1, 4), 4.5))
        self.things = [self.near, self.far, self.shed, self.ann, self.bob, self.crow]
        for thing, saved in zip(self.things, state or [{}] * 6, strict=True):
            vars(thing).update(saved)
            world.add(thing, {Picker: picker, Crow: crow}.get(type(thing)))

    def update(self, world, dt):
        if self.settings["meddle"]:
            self.settings["meddle"](self, world)

    def outcome(self, world):
        return "success" if self.ann.apples >= self.settings["goal"] else "failure" if self.ann.mood < 0 else None

    def measures(self, world):
        return {"ann": self.ann.apples, "bob": self.bob.apples, "tool": self.ann.tool}


def orchard(learners="ann", reward="ann", *, meddle=None, goal=99, **options):
    return GameEnv(lambda seed: Orchard(seed, meddle=meddle, goal=goal), learners, reward, **options)


def at(time, deed):
    """A meddler that acts once."""
    return lambda game, world: deed(game, world) if abs(world.time - time) < 1e-6 else None


def whim(seen):
    """A policy in which any change to the observation may change the action."""
    rng = np.random.default_rng(zlib.crc32(seen["observation"].tobytes()))
    return rng.choice(np.flatnonzero(seen["action_mask"])) if rng.random() < 0.5 else 0
