"""The public World: it wires the game's side to a host."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ContractError
from pineal.contract.ontology import KindRef
from pineal.contract.values import EPSILON, EntityId, is_id, is_number, plain
from pineal.hosts.inline import Inline, InlineHost
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.protocol.explanation import Explanation
from pineal.protocol.faults import Faults
from pineal.protocol.happenings import Happening
from pineal.space.level import Level
from pineal.world.selection import Policy
from pineal.world.simulation import Simulation

T = TypeVar("T")
L = TypeVar("L", bound=Callable[[Happening], object])


class World:
    """Joins a game's objects to their minds. With no level, the ground is an open plane.

    A crash in a plan or a handler fails that plan or action, and is logged once; with `strict`, `step` raises
    it instead. `lockstep` makes every step wait for all minds, whatever the host's budget.
    """

    def __init__(
        self,
        contract: Contract,
        level: Level | None = None,
        *,
        seed: int = 0,
        host: str | Inline = "inline",
        lockstep: bool = False,
        strict: bool = False,
    ) -> None:
        if level is not None and not isinstance(level, Level):
            raise TypeError(f"level must be a Level or None, not a {type(level).__name__}; try Level.from_text(...)")
        if not is_number(seed) or seed % 1:
            raise TypeError(f"seed must be a whole number, not {seed!r}")
        if host != "inline" and not isinstance(host, Inline):
            raise ValueError(f'there is no host {host!r}; use "inline", or pineal.Inline(budget=...)')
        self._model = model_of(contract, freeze=True)
        self._faults = Faults(strict)
        budget = host.budget if isinstance(host, Inline) and not lockstep else None
        self._host = InlineHost(self._model, int(seed), self._faults, budget)
        self._simulation = Simulation(self._model, level, int(seed), self._faults, self._host)
        self._busy = self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancel all actions and plans, so that their `finally` blocks run. `why` still answers afterwards."""
        if not self._closed:
            self._check_idle("close")
            with self._working():
                self._simulation.actions.close()
                self._host.close()
                self._closed = True  # Not sooner: a `finally` may still add and remove.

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
        """Game time, in seconds: the sum of every `dt` so far."""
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
        knows = list(knows) if isinstance(knows, Iterable) and not isinstance(knows, str | type) else [knows]
        if mind is None:
            if knows or params is not None:
                raise ValueError("knows= and params= are for an agent; pass mind= as well")
        elif not isinstance(mind, Mind):
            raise TypeError(f"mind must be a pineal.Mind, not {mind!r}")
        elif model_of(mind._contract).family is not self._model.family:
            raise ContractError("this mind was written for another contract; give Mind and World the same one")
        params = plain({} if params is None else params, self._simulation.mirror.stand_in)
        entity = self._simulation.describe(obj, id, kind)
        with self._working():
            self._simulation.add(entity, agent=mind is not None, knows=knows)
            if mind and not entity.gone:
                self._host.add(entity.id, mind, params)
        return obj

    def remove(self, obj: Any) -> None:
        """Take an object, or the one with this id, out of the world. Safe at any moment, in a handler too."""
        self._check_open()
        entity = self._simulation.entity(obj)
        with self._working():
            self._host.remove(entity.id)
            self._simulation.remove(entity)

    def step(self, dt: float) -> None:
        """Advance by `dt` seconds of game time: act, speak, mirror the objects, perceive, think."""
        self._check_open()
        self._check_idle("step")
        with self._working():
            self._simulation.step(dt)

    def emit(self, event: Any, /, **props: Any) -> None:
        """Make an event happen: an object, or a class or its name with `pos=` and its other properties."""
        self._check_open()
        self._simulation.emit(event, props)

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
        self._simulation.journal.attach(listener)
        return listener

    def _id(self, ref: Any) -> EntityId:
        id: EntityId | None = ref if is_id(ref) else self._simulation.mirror.id_of(ref)
        return self._simulation.entity(ref).id if id is None else id

    def why(self, id: Any, at: float | None = None) -> Explanation:
        """What an agent is doing, or was at the time `at`, and why."""
        if at is not None and not (is_number(at) and at <= self.time + EPSILON):
            raise ValueError(f"at must be a game time no later than now ({self.time:.1f} s), not {at!r}")
        return self._host.why(self._id(id), at)

    def why_not(self, id: Any, goal: Goal | str) -> Explanation:
        """What keeps an agent from a goal now. Name the goal by itself, its function's name, or its text."""
        self._check_open()
        return self._host.why_not(self._id(id), goal)
