"""A forager learns which mushrooms to pick, while a boar with a mind of its own eats the best.

It needs the extra: pip install "path/to/pineal[pettingzoo]"
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

import pineal
from pineal.brains import Policy
from pineal.engines.pettingzoo import GameEnv

WORTH = {"brown": 1, "red": -1}  # The forager is not told.


@dataclass
class Forager:
    id: str
    pos: tuple[float, float]
    basket: int = 0


@dataclass
class Boar(Forager):
    pass


@dataclass
class Mushroom:
    id: str
    pos: tuple[float, float]
    cap: Literal["brown", "red"]
    picked: bool = False


contract = pineal.Contract()
contract.expose(Forager, sight=7, speed=4)
contract.expose(Boar, speed=1)
contract.expose(Mushroom, "cap")


@contract.action(reach=1)
def pick(me: Forager, mushroom: Mushroom) -> None:
    me.basket, mushroom.picked = me.basket + WORTH[mushroom.cap], True


greedy = pineal.Mind(contract)


@greedy.goal("eat {mushroom}", when="mushroom.cap == 'brown'", best="-distance(me, mushroom)")
async def eat(me: pineal.Agent, mushroom: Mushroom) -> None:
    await me.do(pick, mushroom)


class Wood(pineal.Game):
    contract = contract
    dt, seconds = 0.25, 20

    def setup(self, world: pineal.World) -> None:
        self.rng, self.grown = random.Random(self.seed), 0
        self.mushrooms = [self.grow(world, cap) for cap in ["brown", "red"] * 4]
        self.forager = world.add(Forager("fay", (5, 5)))
        world.add(Boar("boar", (0, 0)), greedy)

    def grow(self, world: pineal.World, cap: str) -> Mushroom:
        self.grown += 1
        return world.add(Mushroom(f"{cap} cap {self.grown}", (self.rng.uniform(0, 10), self.rng.uniform(0, 10)), cap))

    def update(self, world: pineal.World, dt: float) -> None:
        for place, mushroom in enumerate(self.mushrooms):
            if mushroom.picked:
                world.remove(mushroom)
                self.mushrooms[place] = self.grow(world, mushroom.cap)

    def measures(self, world: pineal.World) -> dict[str, int]:
        return {"basket": self.forager.basket}


def play(env: GameEnv, seed: int, weights: np.ndarray, rng: np.random.Generator, chance: float) -> Iterator[tuple]:
    """One episode's transitions. It acts at random with this chance, and otherwise by the weights."""
    seen = env.reset(seed=seed)[0]["fay"]
    while env.agents:
        allowed = np.flatnonzero(seen["action_mask"])
        best = allowed[np.argmax((weights @ seen["observation"])[allowed])]
        action = rng.choice(allowed) if rng.random() < chance else best
        observations, rewards, *_ = env.step({"fay": action})
        before, seen = seen, observations["fay"]
        yield before["observation"], action, rewards["fay"], seen["observation"], seen["action_mask"]


def train(env: GameEnv, rng: np.random.Generator) -> np.ndarray:
    """Fitted Q-iteration, with a linear function for each action. Episodes are only ever truncated."""
    encoding, memory = env.encoding("fay"), []
    weights = np.zeros((len(encoding.actions), len(encoding.columns)))
    for chance in (1, 0.5, 0.3):
        memory += [step for seed in rng.integers(10_000, size=60) for step in play(env, seed, weights, rng, chance)]
        before, actions, rewards, after, masks = map(np.array, zip(*memory, strict=True))
        for _ in range(5):
            targets = rewards + 0.5 * np.where(masks, after @ weights.T, -np.inf).max(axis=1)
            for action in range(len(weights)):
                x, y = before[actions == action], targets[actions == action]
                weights[action] = np.linalg.solve(x.T @ x + 3 * np.eye(x.shape[1]), x.T @ y)
    return weights


def main(seed: int = 0) -> None:
    env, rng = GameEnv(Wood, "fay", reward="basket", steps=4, nearest={Mushroom: 4}), np.random.default_rng(seed)
    weights = train(env, rng)
    for name, chance in (("random", 1), ("trained", 0)):
        baskets = [sum(step[2] for step in play(env, seed, weights, rng, chance)) for seed in range(10_000, 10_030)]
        error = np.std(baskets, ddof=1) / len(baskets) ** 0.5
        print(f"{name:8}{np.mean(baskets):5.1f} a game, with a standard error of {error:.1f}")
    env.close()

    brain = Policy("forage", env.encoding("fay"), lambda seen: weights @ seen["observation"])
    whys = []
    game = Wood(10_000).replace_mind("fay", brain.mind(contract))
    result = game.run(watch=lambda world: world.time == 3.25 and whys.append(world.why("fay")))
    print(f"\nAs a brain, it fills a basket of {result.measures['basket']}.\n{whys[0]}\n{whys[0].choices[0].picture}")


if __name__ == "__main__":
    main()
