"""The public World: it wires the game's side to a host."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NoReturn, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from pineal.contract.accessors import check_takes
from pineal.contract.channels import VOICE
from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ActionFailed, ContractError, SaveError
from pineal.contract.files import disk
from pineal.contract.fitting import check_fit
from pineal.contract.model import ActionRef
from pineal.contract.ontology import KindRef
from pineal.contract.values import EPSILON, EntityId, Reference, check_priority, check_seconds, is_id, is_number, plain
from pineal.hosts import reloading
from pineal.hosts.base import MindHost
from pineal.hosts.choice import HostChoice, hosting, settings_of
from pineal.mind.choices import in_order, read_choice
from pineal.mind.foreign import as_exception
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.mind.viewpoint import Viewpoint, preview
from pineal.protocol.acl import Message
from pineal.protocol.explanation import Explanation
from pineal.protocol.faults import Faults
from pineal.protocol.happenings import Happening
from pineal.protocol.stats import HostStats
from pineal.record import saves
from pineal.record.assembly import Assembly, Terms
from pineal.scaling import Scaling
from pineal.space.level import Level
from pineal.space.terrain import Point
from pineal.story.director import Director
from pineal.story.organisation import Organisation
from pineal.story.report import Story
from pineal.world.deeds import Deed
from pineal.world.entity import Entity
from pineal.world.selection import Policy
from pineal.world.simulation import Simulation
from pineal.world.tuning import Tuning
from pineal.world.view import View

T = TypeVar("T")
L = TypeVar("L", bound=Callable[[Happening], object])


class World(Scaling):
    """Joins a game's objects to their minds. With no level, the ground is an open plane.

    Minds run inside `step`, or with `host="process"`, in worker processes that `step` never waits for.

    A crash in a plan or a handler fails that plan or action, and is logged once; with `strict`, `step` raises
    it instead. `lockstep` makes every step wait for all minds, on any host.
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
    ) -> None:
        _check_level(level)
        if not is_number(seed) or seed % 1:
            raise TypeError(f"seed must be a whole number, not {seed!r}")
        settings = settings_of(host)
        self._model = model_of(contract, freeze=True)
        self._faults = Faults(strict)
        no_mind = Mind(contract)
        self._hosting = hosting(settings, self._model, self._faults, no_mind, lockstep=bool(lockstep), strict=strict)
        terms = Terms(self._model, self._faults, self._hosting.make, no_mind, Tuning(self._hosting.stale_after))
        self._assembly = Assembly(terms, level, int(seed))
        self._host.begin()
        self._successors: dict[Mind, Mind] = {}  # Of each mind that has been reloaded.
        self._busy = self._closed = False

    @property
    def _simulation(self) -> Simulation:
        return self._assembly.simulation

    @property
    def _host(self) -> MindHost[Any]:
        return self._assembly.host

    def _host_stats(self) -> HostStats:
        return self._host.stats()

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
                    self._hosting.close()

    def _shut(self, reason: str) -> None:
        self._assembly.close(reason)
        self._simulation.close(reason)  # Again, for what a plan's `finally` has asked of the world meanwhile.

    @contextmanager
    def _working(self) -> Iterator[None]:
        """The game's code may run inside, and call back. Errors wait until the outermost call has finished."""
        nested, self._busy = self._busy, True
        try:
            yield
        finally:
            self._busy = nested
        if not nested:
            self._faults.raise_due()

    def _check_open(self) -> None:
        if self._closed:
            raise RuntimeError("this world is closed; use it inside its `with` block, or make another")

    def _check_idle(self, what: str) -> None:
        if self._busy:
            raise RuntimeError(
                f"world.{what} was called from inside a step or a listener; call it from the game's loop"
            )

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
        if mind is not None:
            self._host.prepare(mind)
        with self._working(), self._simulation.journal.held():
            self._simulation.population.add(entity, watched=bool(mind or knows), knows=knows)
            if mind and not entity.gone:
                self._host.add(entity.id, mind, params)
                self._assembly.equip([entity.id])
            elif knows and not entity.gone:
                self._assembly.seat(entity)
        return obj

    def _latest(self, mind: Mind) -> Mind:
        return self._successors.get(self._fitting(mind), mind)

    def _fitting(self, mind: Mind) -> Mind:
        if not isinstance(mind, Mind):
            raise TypeError(f"mind must be a pineal.Mind, not {mind!r}")
        check_fit(model_of(mind._contract), self._model)
        return mind

    def _entity(self, ref: Any) -> Entity:
        self._check_open()
        return self._simulation.population.entity(ref)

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
        with self._working():
            self._simulation.step(dt)

    def turn(self, id: Any, dt: float = 1.0) -> Deed | None:
        """Let one agent perceive the world as it now is, decide, and spend `dt` on one action. Returns that, if any.

        The clock moves on when an agent's turn comes round again. Until `end_turns`, `step` leaves it waiting.
        """
        self._check_idle("turn")
        check_seconds(dt, "dt, the length of a turn,")
        with self._working():
            return self._simulation.turn(self._view(id), dt)

    def end_turns(self, *ids: Any) -> None:
        """Let these agents, or with none named, all that take turns, live by steps again."""
        self._check_open()
        views = self._simulation.mirror.views
        for id in [self._entity(ref).id for ref in ids] or views:
            if id in views:
                views[id].last_turn = None

    # The game in charge.

    def _view(self, ref: Any) -> View:
        """A body with no mind starts to perceive when it is first needed."""
        entity, simulation = self._entity(ref), self._simulation
        view = simulation.mirror.views.get(entity.id) or self._assembly.seat(entity)
        if not view.has_looked and not self._busy:
            with self._working():
                simulation.first_look(view)
            if entity.gone:  # A listener has removed it meanwhile.
                raise ContractError(f"{entity.id!r} has left the world")
        return view

    def request(self, id: Any, action: ActionRef | Mapping[str, Any], /, *args: Any) -> Deed:
        """Have a body do an action, by the rules that hold for any mind. It starts in the next step, or its turn."""
        view = self._view(id)
        if isinstance(action, Mapping):  # A choice among the view's options.
            try:
                action, named = read_choice(action)
                args = in_order(self._model.action(action), args, named)
            except ActionFailed as failure:
                raise ContractError(failure.reason) from None
        return self._simulation.control.request(view, action, args)

    def say(self, id: Any, content: Any, to: Any = None, *, channel: str = VOICE) -> Deed:
        """Have a body tell one agent, a list of them, or with None, all in earshot.

        A body with no mind can also send any Message, as `me.send` does.
        """
        view, several = self._view(id), isinstance(to, list | tuple | set | frozenset)
        listeners = None if to is None else [self._id(each) for each in (to if several else [to])]
        if isinstance(content, Message):
            deed = Deed("say", (content,), lambda: None)
            self.view(id)._send(content, listeners, channel, lambda ending: setattr(deed, "_ending", ending))
            return deed
        return self._simulation.control.say(view, content, listeners, channel)

    def view(self, id: Any) -> Viewpoint:
        """What a body perceives and remembers, as of the latest step or turn. It has the queries of `me.beliefs`."""
        view = self._view(id)
        preview(self._host.runtime(view.id), view.kept or ())
        return Viewpoint(lambda: self._host.runtime(view.id), self._id, has_mind=self._assembly.has_mind(view.body))

    def explored(self, id: Any) -> NDArray[np.bool_]:
        """Which cells of the level an agent knows, indexed `[y, x]`. Unless its mind explores, that is all of them."""
        view, level = self._view(id), self._simulation.mirror.ground.level
        if level is None:
            raise ValueError("this world has no level, and so no cells to explore")
        chart = self._simulation.traffic.ways.chart(view)
        return chart.seen.copy() if chart else np.ones_like(level.walkable)

    def adopt(self, id: Any, goal: Goal | str, /, *args: Any, priority: float | None = None) -> Deed:
        """Give an agent one of its mind's goals. It wins ties, and lasts until achieved, dropped or cancelled."""
        entity, simulation = self._entity(id), self._simulation
        mind = self._host.resident(self._minded(entity.id)).mind
        if (found := mind._find_goal(goal)) is None:
            raise mind._no_goal(entity.id, goal)
        if priority is not None:
            check_priority(priority)
        view = self._view(entity.id)

        def brief(stranger: Entity) -> None:
            simulation.perception.brief(view, simulation.population.afresh(stranger))

        rank = None if priority is None else float(priority)
        return simulation.control.adopt(view, found._name, found._parameters, args, rank, brief)

    def interrupt(self, id: Any, seconds: float = 0.0) -> None:
        """Cut a body's actions short, and have its plan start again. With `seconds`, suspend it for that long."""
        entity = self._entity(id)
        check_seconds(seconds, "seconds")
        with self._working():
            self._simulation.control.interrupt(entity, seconds)

    def suspend(self, id: Any) -> None:
        """Stop a mind's plans until `resume`. It still perceives, and `request` and `say` still work on its body."""
        entity = self._entity(id)
        with self._working():
            self._simulation.control.suspend(entity)

    def resume(self, id: Any) -> None:
        """End a suspension or a stun."""
        self._simulation.control.resume(self._entity(id))

    def claims(self) -> dict[EntityId, EntityId]:
        """The id of each entity that is claimed, with the id of the agent that holds it."""
        held = self._simulation.claims.held
        return {entity.id: view.id for view, own in held.items() for entity in own.values() if not entity.gone}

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

    # Saves.

    def save(self, path: saves.Location | None = None) -> bytes:
        """Pineal's state, as bytes; with a path, also written there, atomically. The game saves its own objects."""
        return self._save(path, {})

    def _save(self, path: saves.Location | None, extras: dict[str, Any]) -> bytes:
        self._check_open()
        self._check_idle("save")
        data = saves.seal(self._assembly.state() | extras)
        if path is not None:
            disk.write(path, data)
        return data

    def load(self, source: saves.Source) -> None:
        """Take on a saved state, from a path or from bytes. Restore the game's objects and add them first.

        Raises SaveError, and changes nothing, if the save is damaged, foreign or newer, or does not fit.
        """
        self._load(source, None)

    def _load(self, source: saves.Source, tree: dict[str, Any] | None) -> None:
        """`tree` is what the source holds, if that has been read already."""
        self._check_open()
        self._check_idle("load")
        old = self._assembly
        try:
            tree = saves.unseal(saves.read(source)) if tree is None else tree
            new = old.loaded(tree)
        except SaveError as error:
            raise saves.unloadable(source, error) from error.__cause__
        with self._working():
            cast = list(old.simulation.mirror.entities.values())
            self._shut("a save was loaded")
            if cast != list(old.simulation.mirror.entities.values()):  # A `finally` has added or removed one.
                new = old.loaded(tree)
            old.hand_over(new)
            self._assembly = new

    def reload(self, mind: Mind | ModuleType, new: Mind | None = None) -> bool:
        """Read the module of a mind again, or swap in `new`. Agents keep their beliefs and goals, as after a load.

        If the code fails to load, that is logged as a crash, the old goes on running, and this returns False.
        """
        self._check_open()
        self._check_idle("reload")
        if not isinstance(mind, Mind) and not (isinstance(mind, ModuleType) and new is None):
            raise TypeError(f"reload takes a mind, or the module that defines it, not {mind!r}")
        home = reloading.home_of(mind) if new is None else {}
        changed = {self._latest(mind): self._fitting(new)} if new is not None and isinstance(mind, Mind) else {}
        with self._working():
            try:
                fresh = reloading.run_again(home) if home else {}
            except (Exception, SystemExit) as error:
                self._faults.crashed(f"reloading {home['__file__']}", as_exception(error), again=True)
                return False
            changed |= {self._successors.get(old, old): successor for old, successor in fresh.items()}
            self._faults.forget()
            self._host.replace(changed)
            self._assembly.equip(self._host.agents)
            if home and reloading.has_strays(home, (runtime.mind for runtime in self._host.agents.values())):
                self._faults.warn(
                    "strays",
                    f"some agents keep their old code from {home['__file__']}, since their mind is not one of its "
                    "globals: a function made it, or importlib.reload replaced it; use world.reload(old, new)",
                )
            earlier = {first: changed.get(latest, latest) for first, latest in self._successors.items()}
            self._successors = earlier | changed
        return True

    # Asking why.

    def _id(self, ref: Any) -> EntityId:
        """Also of an entity that has left the world."""
        if entity := self._simulation.mirror.find(ref):
            return entity.id
        if isinstance(ref, Reference):
            return ref.id
        id: EntityId | None = ref if is_id(ref) else self._simulation.mirror.id_of(ref)
        return self._simulation.population.entity(ref).id if id is None else id

    def _minded(self, id: EntityId) -> EntityId:
        if self._simulation.mirror.views.get(id) in self._simulation.seats:
            raise ContractError(f"{id!r} is not an entity with a mind; the game moves it")
        return id

    def why(self, id: Any, at: float | None = None) -> Explanation:
        """What an agent is doing, or was at the time `at`, and why."""
        if at is not None and not (is_number(at) and at <= self.time + EPSILON):
            raise ValueError(f"at must be a game time no later than now ({self.time:.1f} s), not {at!r}")
        why = self._host.why(self._minded(self._id(id)), at)
        return self._simulation.control.amend(why) if at is None and not self._closed else why

    def why_not(self, id: Any, goal: Goal | str) -> Explanation:
        """What keeps an agent from a goal now. Name the goal by itself, its function's name, or its text."""
        self._check_open()
        return self._host.why_not(self._minded(self._id(id)), goal)


def _check_level(level: Any) -> None:
    if level is not None and not isinstance(level, Level):
        raise TypeError(f"level must be a Level or None, not a {type(level).__name__}; try Level.from_text(...)")
