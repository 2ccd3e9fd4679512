"""Each learner's running score. A reward is the change in it."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from pineal.contract.errors import suggest
from pineal.contract.values import EntityId, is_number
from pineal.experiments.figures import flat
from pineal.facade import World
from pineal.game import Ending, Game

OUTCOME = "outcome"
_WORTH = {"success": 1.0, "failure": -1.0}

Scorer: TypeAlias = Callable[[Any, World, EntityId], float]
Reward: TypeAlias = str | Mapping[str, float] | Scorer


class Scores:
    def __init__(self, reward: Reward | Mapping[Any, Reward], agents: Sequence[EntityId]) -> None:
        given: Mapping[Any, Any] = dict.fromkeys(agents, reward)
        if isinstance(reward, Mapping) and not any(map(is_number, reward.values())):
            for agent in reward.keys() - agents:
                raise ValueError(f"reward is given for {agent!r}, which is no learner; {suggest(agent, agents)}")
            if lacking := [agent for agent in agents if agent not in reward]:
                raise ValueError(f"reward is given for each learner, but not for {lacking[0]!r}")
            given = reward
        self._rules = {agent: _rule(rule) for agent, rule in given.items()}

    def of(
        self, agent: EntityId, game: Game, world: World, measures: Mapping[str, Any], ending: Ending | None
    ) -> float:
        rule = self._rules[agent]
        if callable(rule):
            return _number(rule(game, world, agent), f"the score that reward= gave for {agent!r}", world)
        known = {OUTCOME: _WORTH.get(ending or "", 0.0), **dict(flat(measures))}
        for name in rule.keys() - known.keys():
            raise ValueError(f"{type(game).__name__} has no measure {name!r} to reward; {suggest(name, known)}")
        return sum(weight * _number(known[name], f"the measure {name!r}", world) for name, weight in rule.items())


def _rule(rule: Any) -> Mapping[str, float] | Scorer:
    if isinstance(rule, str):
        return {rule: 1.0}
    if isinstance(rule, Mapping) and rule and all(is_number(each) and math.isfinite(each) for each in rule.values()):
        return dict(rule)
    if not callable(rule):
        raise TypeError(
            "reward is a measure's name, a dict of measures' weights, a function of (game, world, agent), "
            f"or a dict of one of those for each learner; not {rule!r}"
        )
    function: Scorer = rule
    return function


def _number(value: Any, what: str, world: World) -> float:
    if not ((is_number(value) or isinstance(value, bool)) and math.isfinite(value)):
        raise ValueError(f"{what} must be a finite number to give a reward, but at {world.time:g} s it is {value!r}")
    return float(value)
