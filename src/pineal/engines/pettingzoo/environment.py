"""`GameEnv`: PettingZoo's parallel interface."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv  # type: ignore[import-untyped, unused-ignore]

from pineal.brains.core.brain import check_count
from pineal.brains.policy.acting import Observation, read_index
from pineal.brains.policy.encoding import Encoding, Layout
from pineal.brains.policy.menu import CARRY_ON
from pineal.contract.contract import model_of
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import EntityId, check_seconds, native, show
from pineal.engines.pettingzoo.drawing import drawn
from pineal.engines.pettingzoo.episode import Episode
from pineal.engines.pettingzoo.learners import Learners, layouts
from pineal.engines.pettingzoo.rewards import OUTCOME, Reward, Scores
from pineal.facade import World
from pineal.game import Ending, Game

T = TypeVar("T")
Each = dict[EntityId, T]


class GameEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
    """A game in which `learners`, which are ids or classes, are steered from outside, and minds run the rest.

    `game` is a subclass of Game, or any function from a seed to a new game. A decision lasts `steps` of its steps, and
    an episode at most `seconds`. The reward is the change in a measure, in a dict of measures' weights, or in a
    function of `(game, world, agent)`; or it is a dict of one of those for each learner.

    A learner observes the `nearest` few of each class that it believes in, among those for which the class's condition
    in `where` holds. `choices` lists the values of a "Class.property" or an "action.parameter" that has no such list.
    """

    metadata: dict[str, Any] = {"name": "pineal_v0", "render_modes": ["ansi"]}

    def __init__(
        self,
        game: Callable[[int], Game],
        learners: Learners,
        reward: Reward | Mapping[Any, Reward] = OUTCOME,
        *,
        steps: int = 5,
        seconds: float | None = None,
        nearest: int | Mapping[Any, int] = 3,
        where: Mapping[Any, str] | None = None,
        choices: Mapping[str, Sequence[Any]] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._episode: Episode | None = None
        if not callable(game):
            raise TypeError(f"game is a subclass of Game, or a function from a seed to a new game; not {game!r}")
        check_count(steps, "steps")
        check_seconds(seconds, "seconds", optional=True)
        if render_mode not in (None, "ansi"):
            raise ValueError(f'render_mode is "ansi" or None, not {render_mode!r}')
        self._make, self._steps, self._seconds, self.render_mode = game, int(steps), seconds, render_mode
        trial = Episode(self._game(0), {}, seconds)
        with trial.world:
            every = float(steps * trial.game.dt)
            self._layouts = layouts(trial.world, learners, every, nearest, where or {}, choices or {})
            self.possible_agents = list(self._layouts)
            self._scores = Scores(reward, self.possible_agents)
            self._score(trial, self.possible_agents)  # So that a misspelt measure is named now.
        self._model = trial.world._model
        self.metadata = self.metadata | {"name": f"pineal_{type(trial.game).__name__.lower()}_v0"}
        self._encodings = {agent: Encoding._describing(layout) for agent, layout in self._layouts.items()}
        self.observation_spaces = {agent: _observation_space(layout) for agent, layout in self._layouts.items()}
        self.action_spaces = {agent: spaces.Discrete(len(each.actions)) for agent, each in self._encodings.items()}
        self.state_space = _box([flag for layout in self._layouts.values() for flag in layout.observer.bounded])
        self.agents: list[EntityId] = []
        self._seeds = random.Random()
        self._totals: Each[float] = {}
        self._vectors: Each[NDArray[np.float32]] = {}
        options = {"steps": steps, "seconds": seconds, "nearest": nearest, "where": where, "choices": choices}
        EzPickle.__init__(self, game, self.possible_agents, reward, **options, render_mode=render_mode)

    def observation_space(self, agent: EntityId) -> spaces.Dict:
        """A dict of `observation` and `action_mask`."""
        return self.observation_spaces[self._learner(agent)]

    def action_space(self, agent: EntityId) -> "spaces.Discrete[Any]":
        """One number for each of the encoding's actions."""
        return self.action_spaces[self._learner(agent)]

    def encoding(self, agent: EntityId) -> Encoding:
        """What its columns and its actions mean. A `pineal.brains.Policy` needs it."""
        return self._encodings[self._learner(agent)]

    @property
    def game(self) -> Any:
        """The game of this episode. It is for looking at, and no learner should."""
        return self._current().game

    @property
    def world(self) -> World:
        return self._current().world

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Each[Observation], Each[dict[str, Any]]]:
        """Begin the game with this seed. With none, the seed follows from the last one given. `options` are unused."""
        if seed is not None:
            if type(seed := native(seed)) is not int:
                raise TypeError(f"seed must be a whole number or None, not {seed!r}")
            self._seeds.seed(seed)
        self.close()
        game = self._game(self._seeds.getrandbits(31) if seed is None else seed)
        self._episode = episode = Episode(game, self._fitted(game), self._seconds)
        episode.advance(1)  # In which any mind first perceives.
        self.agents = [agent for agent in self.possible_agents if episode.has(agent)]
        if not self.agents:
            raise ValueError(f"no learner is in the world after the first step of the game with the seed {game.seed}")
        for agent in self.possible_agents:
            if agent not in self.agents:
                episode.release(agent)
        self._totals = self._score(episode, self.agents)
        return self._observe(episode)

    def step(
        self, actions: Mapping[EntityId, Any]
    ) -> tuple[Each[Observation], Each[float], Each[bool], Each[bool], Each[dict[str, Any]]]:
        """A learner that is given no action carries on, and so does one whose action is masked."""
        episode = self._current()
        if not self.agents:
            raise RuntimeError("this episode is over; call reset")
        for agent, index in self._read(actions).items():
            episode.seats[agent].choose(episode.world, index)
        episode.advance(self._steps)
        before, self._totals = self._totals, self._score(episode, self.agents, episode.ending)
        rewards = {agent: total - before[agent] for agent, total in self._totals.items()}
        over = episode.ending in ("success", "failure")
        terminations = {agent: over or not episode.has(agent) for agent in self.agents}
        truncations = {agent: episode.ending == "timeout" and not terminations[agent] for agent in self.agents}
        observations, infos = self._observe(episode)
        for agent in filter(terminations.get, self.agents):
            episode.release(agent)
        self.agents = [agent for agent in self.agents if not (terminations[agent] or truncations[agent])]
        return observations, rewards, terminations, truncations, infos

    def state(self) -> NDArray[np.float32]:
        """The latest observations of all the learners, end to end, with zeros for those that had left before."""
        self._current()
        blank = {agent: np.zeros(len(each.columns), np.float32) for agent, each in self._encodings.items()}
        return np.concatenate(list((blank | self._vectors).values()))

    def render(self) -> str | None:
        """The whole game as text, if `render_mode` is "ansi"."""
        return drawn(self._current(), self.agents) if self.render_mode else None

    def close(self) -> None:
        """Close the episode's world."""
        episode, self._episode, self.agents = self._episode, None, []
        if episode:
            episode.world.close()

    def _game(self, seed: int) -> Game:
        if not isinstance(game := self._make(seed), Game):
            raise TypeError(f"game must make a pineal.Game from a seed, but it made {game!r}")
        return game

    def _fitted(self, game: Game) -> Each[Layout]:
        """A game may make its contract anew for each run."""
        if (model := model_of(game.contract)) is not self._model:
            try:
                fitted = {encoding: encoding._layout(model) for encoding in set(self._encodings.values())}
            except ContractError as error:
                raise ContractError(f"the game has another contract with the seed {game.seed}: {error}") from None
            self._model, self._layouts = model, {agent: fitted[each] for agent, each in self._encodings.items()}
        return self._layouts

    def _current(self) -> Episode:
        if self._episode is None:
            raise RuntimeError("there is no episode; call reset first")
        return self._episode

    def _learner(self, agent: EntityId) -> EntityId:
        if agent not in self._layouts:
            raise ValueError(f"{agent!r} is no learner; {suggest(agent, self._layouts)}")
        return agent

    def _read(self, actions: Mapping[EntityId, Any]) -> Each[int]:
        """All are checked before any is taken. Those of learners that have left are passed over."""
        if not isinstance(actions, Mapping):
            raise TypeError(f"step takes a dict of an action for each learner, not {show(actions)}")
        for agent in actions:
            self._learner(agent)
        found = {}
        for agent in self.agents:
            count = len(self._encodings[agent].actions)
            if (index := read_index(actions.get(agent, CARRY_ON), count)) is None:
                raise ValueError(f"an action of {agent!r} is an index from 0 to {count - 1}, not {actions[agent]!r}")
            found[agent] = index
        return found

    def _score(self, episode: Episode, agents: Sequence[EntityId], ending: Ending | None = None) -> Each[float]:
        measures = episode.measures()
        return {agent: self._scores.of(agent, episode.game, episode.world, measures, ending) for agent in agents}

    def _observe(self, episode: Episode) -> tuple[Each[Observation], Each[dict[str, Any]]]:
        seats = {agent: episode.seats[agent] for agent in self.agents}
        observations = {agent: seat.observe(episode.world) for agent, seat in seats.items()}
        self._vectors = {agent: each["observation"].copy() for agent, each in observations.items()}
        measures, ending = episode.measures(), episode.ending
        infos = {
            agent: {"measures": dict(measures), "outcome": ending, "failure": seat.failure()}
            for agent, seat in seats.items()
        }
        return observations, infos


def _box(bounded: Sequence[bool]) -> spaces.Box:
    high = np.where(bounded, 1, np.inf).astype(np.float32)
    return spaces.Box(-high, high, dtype=np.float32)


def _observation_space(layout: Layout) -> spaces.Dict:
    mask = spaces.Box(0, 1, (len(layout.menu.labels),), np.int8)
    return spaces.Dict({"observation": _box(layout.observer.bounded), "action_mask": mask})
