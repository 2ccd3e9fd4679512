"""The public World itself: making it, filling it, stepping it, and asking why."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, Self, TypeVar

from pineal.contract.accessors import check_takes
from pineal.contract.contract import Contract, model_of
from pineal.contract.ontology import KindRef
from pineal.contract.values import EPSILON, EntityId, check_seconds, is_number, plain
from pineal.facade.charge import Charge
from pineal.facade.keeping import Keeping
from pineal.facade.scaling import Scaling
from pineal.hosts.choice import HostChoice, hosting, settings_of
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.protocol.explanation import Explanation, played
from pineal.protocol.faults import Faults
from pineal.protocol.happenings import Happening
from pineal.record import saves
from pineal.record.assembly import Assembly, Terms
from pineal.record.watching import Watching
from pineal.space.level import Level
from pineal.space.terrain import Point
from pineal.story.director import Director
from pineal.story.organisation import Organisation
from pineal.story.report import Story
from pineal.world.deeds import Deed
from pineal.world.selection import Policy
from pineal.world.tuning import Tuning

T = TypeVar("T")
L = TypeVar("L", bound=Callable[[Happening], object])


class World(Charge, Keeping, Scaling):
    """Joins a game's objects to their minds. With no level, the ground is an open plane.

    Minds run inside `step`, or with `host="process"`, in worker processes that `step` never waits for.

    A crash in a plan or a handler fails that plan or action, and is logged once; with `strict`, `step` raises
    it instead. `lockstep` makes every step wait for all minds, on any host. `record` is the path of a recording
    to make.
    """

    def __init__(
        self,
        contract: Contract,
        level: Level | None = None,
        *,
        seed: int = 0,
        host: HostChoice = "inline",
        lockstep: bool = False,
        strict: bool = False,
        record: saves.Location | None = None,
    ) -> None:
        _check_level(level)
        if not is_number(seed) or seed % 1:
            raise TypeError(f"seed must be a whole number, not {seed!r}")
        settings = settings_of(host)
        self._model = model_of(contract, freeze=True)
        self._contract, self._lockstep, self._servers = contract, bool(lockstep), []
        self._faults = Faults(strict)
        no_mind = Mind(contract)
        self._hosting = hosting(settings, self._model, self._faults, no_mind, lockstep=bool(lockstep), strict=strict)
        terms = Terms(self._model, self._faults, self._hosting.make, no_mind, Tuning(self._hosting.stale_after))
        self._assembly = Assembly(terms, level, int(seed))
        self._watching, self._successors = Watching(), {}
        self._player: EntityId | None = None  # It is added without its mind.
        self._status: Callable[[], str] = str  # A line for that player.
        self._displaced: Mind | None = None  # The mind that it would have had.
        self._replacements: dict[EntityId, Mind] = {}  # For the mind of an id, or of a class by its name.
        try:
            self._host.begin()
            if self._hosting.judge:
                self._watching.add(self._hosting.judge, self._assembly)
            if record is not None:
                self._watching.record(record, self._assembly)
        except BaseException:
            self._hosting.close()
            raise

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a World cannot be pickled: a mind reaches it through `me`, and a game keeps it with world.save"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancel all actions and plans, so that their `finally` blocks run. `why` still answers afterwards."""
        if not self._closed:
            self._check_idle("close")
            with self._working():
                try:
                    self._shut("the world was closed")
                finally:
                    self._closed = True  # Not sooner: a `finally` may still add and remove.
                    self._watching.close()
                    self._hosting.close()
                    for close in self._servers:
                        close()

    @property
    def time(self) -> float:
        """Game time, in seconds: the sum of every step's `dt`, and of the rounds of turns."""
        return self._simulation.clock.time

    def add(
        self,
        obj: T,
        mind: Mind | None = None,
        *,
        id: EntityId | None = None,
        kind: KindRef | None = None,
        knows: Iterable[Any] = (),
        params: Any = None,
    ) -> T:
        """Put an object in the world, and return it. With a mind it is an agent.

        `knows` briefs it once about entities, ids or whole classes. `params` is its own plain data.
        """
        self._check_open()
        one = isinstance(knows, str | type) or self._simulation.mirror.stand_in(knows) is not None
        knows = list(knows) if isinstance(knows, Iterable) and not one else [knows]
        if mind is not None:
            mind = self._latest(mind)
        elif params is not None:
            raise ValueError("params= is for an agent; pass mind= as well")
        params = plain({} if params is None else params, self._simulation.mirror.stand_in)
        entity = self._simulation.population.describe(obj, id, kind, agent=mind is not None)
        for name in (entity.id, *entity.kind.lineage) if self._replacements else ():
            if name in self._replacements:
                mind = self._latest(self._replacements[name])
                break
        watched = bool(mind or knows or entity.id == self._player)
        if entity.id == self._player:
            self._displaced, mind = mind, None
        if mind is not None:
            self._host.prepare(mind)
        with self._working(), self._simulation.journal.held():
            self._simulation.population.add(entity, watched=watched, knows=knows)
            if mind and not entity.gone:
                self._host.add(entity.id, mind, params)
                self._assembly.equip([entity.id])
            elif watched and not entity.gone:
                self._assembly.seat(entity)
        return obj

    def remove(self, obj: Any) -> None:
        """Take an object, or the one with this id, out of the world. Safe at any moment, in a handler too."""
        entity = self._entity(obj)
        with self._working():
            self._simulation.take_last_reports(entity.id)
            self._host.remove(entity.id)
            self._simulation.remove(entity)

    def set_level(self, level: Level | None) -> None:
        """Change the ground. Agents keep what they know, and every walk is interrupted.

        What is no longer in the world at the next step is remembered as left behind on another level.
        """
        self._check_open()
        _check_level(level)
        with self._working():
            self._simulation.set_level(level)

    def set_sight(self, clear: Callable[[Point, Point], object] | None) -> None:
        """Use the game's own line of sight, `clear(a, b)` between two points, in place of walls and blockers."""
        if clear is not None:
            check_takes(clear, ("a", "b"), "a line of sight")

        def test(a: Point, b: Point) -> bool:
            try:
                return bool(clear and clear(a, b))
            except Exception as error:
                self._faults.crashed("the game's line of sight", error)
                return False

        self._simulation.mirror.ground.sight = None if clear is None else test
        self._simulation.mirror.touch()

    def step(self, dt: float) -> None:
        """Advance by `dt` seconds of game time: act, speak, mirror the objects, perceive, think."""
        self._check_open()
        self._check_idle("step")
        self._catch_up()
        self._watching.before_step()
        with self._working():
            self._simulation.step(dt)
            self._watching.flush(stepped=True)

    def turn(self, id: Any, dt: float = 1.0) -> Deed | None:
        """Let one agent perceive the world as it now is, decide, and spend `dt` on one action. Returns that, if any.

        The clock moves on when an agent's turn comes round again. Until `end_turns`, `step` leaves it waiting.
        """
        self._check_idle("turn")
        check_seconds(dt, "dt, the length of a turn,")
        self._catch_up()
        self._watching.before_step()
        with self._working():
            deed = self._simulation.turn(self._view(id), dt)
            self._watching.flush(stepped=True)
        return deed

    def end_turns(self, *ids: Any) -> None:
        """Let these agents, or with none named, all that take turns, live by steps again."""
        self._check_open()
        views = self._simulation.mirror.views
        for id in [self._entity(ref).id for ref in ids] or views:
            if id in views:
                views[id].last_turn = None

    def emit(self, event: Any, /, **props: Any) -> None:
        """Make an event happen: an object, or a class or its name with `pos=` and its other properties."""
        self._check_open()
        self._simulation.population.emit(event, props)

    def select_actions(self, policy: Policy | None = None, *, cap: int | None = None) -> None:
        """Choose which waiting actions start in each step. The rest go on waiting.

        `policy` gets them highest priority first, then in order of arrival, each with `agent`, `action`, `args`
        and `priority`; it returns those to start, in order. At most `cap` start.
        """
        self._simulation.actions.selection.configure(policy, cap)

    def select_speech(self, policy: Policy | None = None, *, cap: int | None = None) -> None:
        """The same for messages. Each waiting one has `agent` and `message`."""
        self._simulation.speech.selection.configure(policy, cap)

    def listen(self, listener: L) -> L:
        """Call a function with each Happening from now on. One that raises is detached."""
        if not callable(listener):
            raise TypeError(f"a listener is a function that takes a Happening, not {listener!r}")
        self._simulation.journal.listeners.append(listener)
        return listener

    # The storyline.

    def direct(self, organisation: Organisation, hooks: Any = None) -> None:
        """Run an organisation from the next step or turn, in place of any other.

        `hooks` is an object, a module or a dict that has each function which it names in a `call`.
        """
        self._check_open()
        self._check_idle("direct")
        if not isinstance(organisation, Organisation):
            raise TypeError(f"direct takes an Organisation, not {organisation!r}; try pineal.Organisation.load(path)")
        self._assembly.direct(organisation._direction(self._model, hooks, self))

    @property
    def story(self) -> Story:
        """How far the organisation has come."""

        def director() -> Director:
            if self._assembly.director is None:
                raise RuntimeError("this world has no story; give it one with world.direct, or Game.organisation")
            return self._assembly.director

        return Story(director, self._id)

    # Asking why.

    def why(self, id: Any, at: float | None = None) -> Explanation:
        """What an agent is doing, or was at the time `at`, and why."""
        if at is not None and not (is_number(at) and at <= self.time + EPSILON):
            raise ValueError(f"at must be a game time no later than now ({self.time:.1f} s), not {at!r}")
        if (id := self._id(id)) == self._player:
            return played(id, self.time if at is None else at)
        why = self._host.why(self._minded(id), at)
        return self._simulation.control.amend(why) if at is None and not self._closed else why

    def why_not(self, id: Any, goal: Goal | str) -> Explanation:
        """What keeps an agent from a goal now. Name the goal by itself, its function's name, or its text."""
        self._check_open()
        if (id := self._id(id)) == self._player:
            return played(id, self.time)
        return self._host.why_not(self._minded(id), goal)


def _check_level(level: Any) -> None:
    if level is not None and not isinstance(level, Level):
        raise TypeError(f"level must be a Level or None, not a {type(level).__name__}; try Level.from_text(...)")
