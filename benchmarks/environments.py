"""Each shipped game as a PettingZoo environment, played at random, beside the same game with a mind in that seat."""

from benchmarks.harness import Row, check, timed
from pineal.engines.pettingzoo import GameEnv
from pineal.games.arena import Arena
from pineal.games.firefighters import Firefighters
from pineal.games.swap import Swap
from pineal.games.town import Town
from pineal.games.zoo import Zoo

LEARNERS = {Swap: "ann", Arena: "red", Firefighters: "ann", Town: "smith", Zoo: "red"}
STEPS = 5  # In a decision.


def episode(env, learner, seed):
    """How many decisions it had."""
    (seen, _), decisions = env.reset(seed=seed), 0
    env.action_space(learner).seed(seed)
    while env.agents:
        check(env.observation_space(learner).contains(seen[learner]), "an observation is outside its space")
        seen, *_ = env.step({learner: env.action_space(learner).sample(seen[learner]["action_mask"])})
        decisions += 1
    return decisions


def race(game, learner, seeds, seconds):
    env, ours, theirs = GameEnv(game, learner, steps=STEPS, seconds=seconds), [], []
    game(0).run(seconds=1)  # So that neither side loads the kernels.
    for seed in seeds:
        ours.append(timed(lambda seed=seed: episode(env, learner, seed)))
        theirs.append(timed(lambda seed=seed: game(seed).run(seconds=seconds).seconds / game.dt / STEPS))
    (columns,), actions = env.observation_space(learner)["observation"].shape, env.action_space(learner).n
    env.close()
    rates = (1000 * sum(count for _, count in side) / sum(took for took, _ in side) for side in (ours, theirs))
    return Row(f"{game.__name__}: {columns:,} columns, {actions} actions", *rates, "a second", "minds alone")


def run(quick):
    for game, learner in LEARNERS.items():
        yield race(game, learner, *(([1], 3) if quick else ([1, 2, 3], 30)))
