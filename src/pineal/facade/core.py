"""What all parts of the public World share: its state, its guards, and the finding of entities."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ContractError, suggest
from pineal.contract.fitting import check_fit
from pineal.contract.model import Model
from pineal.contract.values import EntityId, Reference, is_id
from pineal.hosts.base import MindHost
from pineal.mind.mind import Mind
from pineal.protocol.faults import Faults
from pineal.record.assembly import Assembly
from pineal.record.watching import Watching
from pineal.world.entity import Entity
from pineal.world.simulation import Simulation
from pineal.world.view import View


class Core:
    _contract: Contract
    _model: Model
    _lockstep: bool
    _servers: list[Callable[[], object]]  # The means of closing each that accepts outside minds.
    _faults: Faults
    _assembly: Assembly
    _watching: Watching
    _successors: dict[Mind, Mind]  # Of each mind that has been reloaded.
    _adapters: tuple[Callable[[], object], ...] = ()  # Each adds and removes what has come and gone in an engine.
    _busy = _closed = False

    @property
    def _simulation(self) -> Simulation:
        return self._assembly.simulation

    @property
    def _host(self) -> MindHost[Any]:
        return self._assembly.host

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

    def _catch_up(self) -> None:
        for adapter in self._adapters:
            adapter()

    def _check_open(self) -> None:
        if self._closed:
            raise RuntimeError("this world is closed; use it inside its `with` block, or make another")

    def _check_idle(self, what: str) -> None:
        if self._busy:
            raise RuntimeError(
                f"world.{what} was called from inside a step or a listener; call it from the game's loop"
            )

    def _latest(self, mind: Mind) -> Mind:
        return self._successors.get(self._fitting(mind), mind)

    def _fitting(self, mind: Mind) -> Mind:
        if not isinstance(mind, Mind):
            raise TypeError(f"mind must be a pineal.Mind, not {mind!r}")
        check_fit(model_of(mind._contract), self._model)
        return mind

    def _entity(self, ref: Any) -> Entity:
        self._check_open()
        if self._adapters and not self._simulation.mirror.find(ref):
            self._catch_up()
        return self._simulation.population.entity(ref)

    def _bodies(self, who: EntityId | type) -> list[Entity]:
        """The entity with this id, or else all those of this class."""
        entities, ontology = self._simulation.mirror.entities, self._model.ontology
        if not isinstance(who, type) and who in entities:
            return [entities[who]]
        if not isinstance(who, type) and who not in ontology.kinds:
            hint = suggest(who, [*ontology.kinds, *entities])
            raise ContractError(f"{who!r} is neither in the world nor a class of the contract; {hint}")
        kinds = ontology.kind_names(who)
        return [entity for entity in entities.values() if entity.kind.is_a(kinds)]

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
