"""The interface through which `pineal run`, and any other tool, plays a whole game."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import SaveError, suggest
from pineal.contract.files import disk
from pineal.contract.values import EPSILON, NOTHING, EntityId, check_seconds, is_id, is_number, plain
from pineal.facade import World
from pineal.hosts.choice import HostChoice, settings_of
from pineal.hosts.process.settings import Process
from pineal.mind.mind import Mind
from pineal.protocol.codec import Unpacker, pack
from pineal.record import looks, runs, saves
from pineal.record.digest import Digest
from pineal.record.looks import Looks
from pineal.space.level import Level
from pineal.story.organisation import Organisation

Outcome = Literal["success", "failure"]
Ending = Literal["success", "failure", "timeout"]


@dataclass(frozen=True)
class Result:
    """How a run ended."""

    outcome: Ending
    seconds: float
    measures: dict[str, Any]
    digest: str  # A hash of all that happened.


@dataclass(frozen=True)
class _Saved:
    source: saves.Source
    data: bytes
    tree: dict[str, Any]
    state: Any  # The game's own part.
    player: EntityId | None  # The body that a player had.


class Game:
    """Subclass it, set `contract` (on the class, or in `__init__`), and write `setup`. The rest is optional.

    One instance is one run. `self.settings` holds the class's `settings` with the caller's changes.
    """

    settings: Mapping[str, Any] = {}
    contract: Contract
    level: Level | None = None
    organisation: Organisation | None = None  # The functions that it calls are methods of the game.
    dt: ClassVar[float] = 0.1
    seconds: float = 300.0  # When it times out. `setup` and `restore` may set it.
    legend: str = ""  # A line under the map in the terminal view.
    looks: Looks = {}  # How the inspector draws each class.
    player: EntityId | None = None  # The body that `pineal play` gives to the player.
    briefing: str = ""  # What that player is told at the start.
    played: EntityId | None = None  # The body that a player has in this run. It is added without its mind.
    _given_level: Level | None = None
    _replacements: Mapping[EntityId, Mind] = NOTHING  # By an id, or the name of a class.
    _goes_on: Callable[[World], bool] | None = None  # Asked before each step. False ends the run as a time-out does.

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        self._check_settings(settings)
        self.seed = seed
        self.settings = {**type(self).settings, **settings}
        self._played = False
        self._saved: _Saved | None = None

    @classmethod
    def _check_settings(cls, settings: Mapping[str, Any]) -> None:
        defaults = cls.settings
        for name, value in settings.items():
            if name not in defaults:
                raise ValueError(f"{cls.__name__} has no setting {name!r}; {suggest(name, defaults)}")
            default = defaults[name]
            if isinstance(default, bool) and not isinstance(value, bool):
                raise ValueError(f"the setting {name} must be true or false, not {value!r}")
            if is_number(default) and not (is_number(value) and math.isfinite(value)):
                raise ValueError(f"the setting {name} must be a number, not {value!r}")

    @classmethod
    def on(cls, level: Level, /, seed: int = 0, **settings: Any) -> Self:
        """A game on another level than its own, at the scale of its own. `__init__` finds it in `self.level`."""
        if not isinstance(level, Level):
            raise TypeError(f"{cls.__name__}.on takes a Level, not a {type(level).__name__}; try Level.load(...)")
        game = cls.__new__(cls)
        game.level = level._at(cls.level.scale) if isinstance(cls.level, Level) else level
        cls.__init__(game, seed, **settings)
        # If `__init__` has laid a level of its own, this one takes its place.
        game.level = game._given_level = level._at((game.level or level).scale)
        return game

    def replace_mind(self, who: EntityId | type, mind: Mind) -> Self:
        """Have one body, or all of a class, run by this mind, whatever mind `setup` gives. Returns the game."""
        if not isinstance(mind, Mind):
            raise TypeError(f"replace_mind takes a pineal.Mind, such as brain.mind(contract) gives, not {mind!r}")
        if not (isinstance(who, type) or is_id(who)):
            raise TypeError(f"replace_mind takes an id or a class first, not {who!r}")
        name = model_of(self.contract).ontology.kind(who).name if isinstance(who, type) else who
        self._replacements = {**self._replacements, name: mind}
        return self

    def setup(self, world: World) -> None:
        """Add the game's objects and agents."""
        raise NotImplementedError(f"{type(self).__name__} needs a method setup(self, world) that adds its objects")

    def update(self, world: World, dt: float) -> None:
        """Apply the game's own rules. Called before each step of the world."""

    def outcome(self, world: World) -> Outcome | None:
        """None while the game goes on. By default, a game succeeds when its story has ended."""
        return "success" if self.organisation and world.story.ended else None

    def measures(self, world: World) -> Mapping[str, Any]:
        """Named numbers that say how it is going."""
        return {}

    def draw(self, world: World) -> Iterable[tuple[tuple[float, ...], str, str]] | None:
        """Marks for the terminal view, each `(pos, text, style)`; later ones cover earlier. None draws initials."""
        return None

    def debrief(self, world: World) -> Iterable[str] | None:
        """Paragraphs to show at the end. None quotes each agent's last `why`."""
        return None

    def status(self, world: World) -> str:
        """A line that a player always has in view, such as health and the score."""
        return ""

    def score(self, world: World) -> Mapping[str, float] | None:
        """Points at the end, each under its reason. A recording's debrief adds them up."""
        return None

    def state(self) -> Any:
        """The game's own objects as plain data, for a save."""
        raise SaveError(f"{type(self).__name__} cannot be saved; give it the methods state and restore")

    def restore(self, world: World, state: Any) -> None:
        """In place of `setup`, after a load: make the objects again from what `state` gave, and add them."""
        raise SaveError(f"{type(self).__name__} cannot be loaded; give it a method restore(self, world, state)")

    def save(self, world: World, path: saves.Location | None = None) -> bytes:
        """The game and its world, as one save. Call it between steps, as from `watch`."""
        own = {"name": type(self).__name__, "seed": self.seed, "settings": dict(self.settings), "state": self.state()}
        if self._given_level:  # The level itself, since its file may be moved or edited.
            own["level"] = self._given_level._as_data()
        if self.played is not None:
            own["player"] = self.played
        try:
            packed = pack(own)
        except TypeError as error:
            raise SaveError(f"{type(self).__name__}'s state cannot be saved: {error}") from None
        return world._save(path, {"game": packed})

    @classmethod
    def load(cls, source: saves.Source) -> Self:
        """A game whose `run` goes on from a save, with the seed, the settings and the level that it had."""
        try:
            data = saves.read(source)
            with saves.as_damage():
                tree = saves.unseal(data)
                own = Unpacker()(tree.get("game"))
                if own is None:
                    raise SaveError("it holds a world alone, and no game; give it to world.load")
                if own["name"] != cls.__name__:
                    raise SaveError(f"it is a save of {own['name']}, not of {cls.__name__}")
                seed, state = own["seed"], own["state"]
                settings = {name: value for name, value in own["settings"].items() if name in cls.settings}
                level = Level._from_data(own["level"]) if "level" in own else None
        except SaveError as error:
            raise saves.unloadable(source, error) from error.__cause__
        game = cls.on(level, seed, **settings) if level else cls(seed, **settings)
        game._saved = _Saved(source, data, tree, state, own.get("player"))
        return game

    def run(
        self,
        *,
        seconds: float | None = None,
        host: HostChoice = "inline",
        lockstep: bool = False,
        strict: bool = False,
        watch: Callable[[World], object] | None = None,
        save: saves.Location | None = None,
        record: saves.Location | None = None,
    ) -> Result:
        """Play to the end, as fast as it will go. `watch` is called before set-up, and after each step.

        `seconds` is the game time at which it times out. With `save`, it is saved there when it stops. With minds in
        other processes it keeps to real time, unless in `lockstep`. `record` is the path of a recording to make.
        """
        check_seconds(self.seconds if seconds is None else seconds, "seconds")
        self._check_playable()
        if save is not None:  # What would stop it is said now, not after the whole run.
            if type(self).state is Game.state:
                self.state()
            disk.check_target(save)
        apart = isinstance(settings_of(host), Process)
        with self._open(host=host, lockstep=lockstep, strict=strict, record=record) as world:
            digest = world.listen(Digest())
            if watch:
                watch(world)
            limit, due = self._set_up(world, seconds), time.monotonic()
            while (ending := self._ending(world, limit)) is None:
                if self._goes_on and not self._goes_on(world):
                    break
                self._advance(world)
                if watch:
                    watch(world)
                if (apart or world._servers) and not lockstep and not world._watching.paces:
                    # Time that has been lost is not made up, since the minds would be left behind.
                    due = max(due + self.dt, time.monotonic())
                    time.sleep(max(due - time.monotonic(), 0))
            if save is not None:
                self.save(world, save)
            result = Result(ending or "timeout", round(world.time, 6), plain(dict(self.measures(world))), str(digest))
            if world._watching.recorder:
                self._sum_up(world, result)
            return result

    # The parts of a run, in order. Whatever steps a game from outside calls the same.

    def _check_playable(self) -> None:
        name = type(self).__name__
        if not (is_number(self.dt) and self.dt > 0):
            raise ValueError(f"{name}.dt must be above 0, not {self.dt!r}")
        if not hasattr(self, "contract"):
            raise ValueError(f"{name} needs a contract; set it on the class, or in __init__")
        if not hasattr(self, "_played"):
            raise ValueError(f"{name}.__init__ must call super().__init__(seed, **settings)")
        if self._played:
            raise RuntimeError(f"this game has been played; make a new {name} for each run")

    def _open(self, *, record: saves.Location | None = None, **options: Any) -> World:
        """Its world, still empty. The caller closes it."""
        self._played = True
        drawn = looks.checked(self.looks, model_of(self.contract))
        world = World(self.contract, self.level, seed=self.seed, record=record, **options)
        try:
            world._player, world._replacements = self.played, dict(self._replacements)
            self._describe(world, drawn, record)
        except BaseException:
            world.close()
            raise
        return world

    def _set_up(self, world: World, seconds: float | None) -> float:
        """Returns the time limit."""
        if self.organisation is not None:
            world.direct(self.organisation, self)
        if self._saved:
            self.restore(world, self._saved.state)
            world._load(self._saved.source, self._saved.tree)
        else:
            self.setup(world)
            for who in self._replacements:
                world._bodies(who)  # Which raises for a misspelt name.
        limit = self.seconds if seconds is None else seconds
        check_seconds(limit, "seconds")
        return limit

    def _ending(self, world: World, limit: float) -> Ending | None:
        outcome = self.outcome(world)
        if outcome not in ("success", "failure", None):
            raise ValueError(f'{type(self).__name__}.outcome must return "success", "failure" or None, not {outcome!r}')
        return outcome or (None if world.time + EPSILON < limit else "timeout")

    def _advance(self, world: World) -> None:
        self.update(world, self.dt)
        world.step(self.dt)

    def _describe(self, world: World, drawn: dict[str, Any], record: saves.Location | None) -> None:
        game = {
            "name": type(self).__name__,
            "source": runs.source_of(type(self), record),
            "seed": self.seed,
            "settings": dict(self.settings),
            "level": self._given_level and self._given_level._as_data(),
            "save": self._saved and self._saved.data,
            "player": self.played,
            "replaced": list(self._replacements),  # A replay must give each a mind, even an empty one.
        }
        world._watching.describe("game", game)
        world._watching.describe("looks", drawn)
        world._status = lambda: runs.safely(lambda: str(self.status(world)), "the game's status", world._faults) or ""
        world._watching.describe("briefing", str(self.briefing))
        world._watching.gauge = runs.Gauge(lambda: plain(dict(self.measures(world))), lambda: world.time, world._faults)

    def _sum_up(self, world: World, result: Result) -> None:
        def score() -> dict[str, float]:
            return {str(reason): float(points) for reason, points in (self.score(world) or {}).items()}

        extras = {
            "score": runs.safely(score, "the game's score", world._faults),
            "debrief": runs.safely(lambda: [*map(str, self.debrief(world) or ())], "the game's debrief", world._faults),
        }
        world._watching.describe("result", vars(result) | extras)
