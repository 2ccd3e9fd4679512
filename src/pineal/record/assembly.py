"""A simulation and the host of its minds: the two that are made, saved and loaded together."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from pineal.contract.errors import SaveError
from pineal.contract.model import Model
from pineal.contract.values import EntityId, a_or_an
from pineal.hosts.base import MindHost
from pineal.hosts.reloading import enums_beside
from pineal.mind.mind import Mind
from pineal.protocol.codec import Unpacker, pack
from pineal.protocol.faults import Faults
from pineal.record.fit import Fit, outline
from pineal.record.port import Feed, Port
from pineal.record.saves import as_damage
from pineal.space.level import Level
from pineal.story.director import Direction, Director
from pineal.story.state import State
from pineal.world.entity import Entity
from pineal.world.saving import restore_world, world_state
from pineal.world.simulation import Simulation
from pineal.world.tuning import Tuning
from pineal.world.view import View


@dataclass(frozen=True)
class Terms:
    """What a world keeps through a load."""

    model: Model
    faults: Faults
    make_host: Callable[[int], MindHost[Any]]  # From the seed.
    no_mind: Mind  # It has no goals. It keeps the beliefs and messages of a body that the game moves.
    tuning: Tuning
    feed: Feed = field(default_factory=Feed)


class Assembly:
    def __init__(self, terms: Terms, level: Level | None, seed: int) -> None:
        self._terms, self._seed = terms, seed
        self.host, self.feed = terms.make_host(seed), terms.feed
        self.simulation = Simulation(terms.model, level, seed, terms.faults, Port(self.host, terms.feed), terms.tuning)
        self.host.connect(self.simulation.dispatch)
        self.director: Director | None = None

    def terms_of_replay(self) -> dict[str, Any]:
        whole = not (self.feed.calls or self.simulation.mirror.entities)
        return {"seed": self._seed, "stale after": self._terms.tuning.stale_after, "from the start": whole}

    def direct(self, direction: Direction, saved: dict[str, Any] | None = None) -> None:
        """Begin a story in place of any other, or go on with a saved one."""
        told, state, views = self.director.handouts.told if self.director else {}, None, self.simulation.mirror.views
        if saved:
            state = State.from_data(saved["state"], direction.plot)
            told = {views[id]: part for id, part in saved["told"].items()}
        self.director = Director(direction, self.simulation, self._terms.faults, state, told)
        self.simulation.direct(self.director)

    def seat(self, entity: Entity) -> View:
        """Let a body with no mind perceive from now on."""
        view = self.simulation.mirror.watch(entity)
        self.simulation.seats[view] = None
        self.host.add(entity.id, self._terms.no_mind, {})
        return view

    def has_mind(self, entity: Entity) -> bool:
        return entity.id in self.host.agents and self.host.agents[entity.id].mind is not self._terms.no_mind

    def close(self, reason: str) -> None:
        self.simulation.close(reason)
        self.host.close()

    def state(self) -> dict[str, Any]:
        try:
            minds = self.host.state()  # First, since a host may call on the world meanwhile.
            story = {"story": self.director.as_data()} if self.director else {}
            world = pack(world_state(self.simulation) | story)
        except TypeError as error:
            raise SaveError(f"the world cannot be saved: {error}") from None
        return {"seed": pack(self._seed), "contract": pack(outline(self._terms.model)), "world": world, "minds": minds}

    def loaded(self, tree: dict[str, Any]) -> "Assembly":
        """A new assembly, of this one's objects and minds in the saved state. This one is not touched."""
        with as_damage():
            plainly, old = Unpacker(), self.simulation
            fit = Fit(plainly(tree["contract"]), self._terms.model)
            unpack = Unpacker(self._enums(), fit.check)
            state = unpack(tree["world"])
            self._check_cast(state, fit)
            new = Assembly(self._terms, old.mirror.ground.level, plainly(tree["seed"]))
            new.simulation.mirror.ground.sight = old.mirror.ground.sight
            restore_world(new.simulation, state, list(old.mirror.entities.values()))
            self._pass_story(new, state.get("story"))
            minds = {id: (runtime.mind, runtime.given) for id, runtime in self.host.agents.items()}
            new.host.restore(tree["minds"], dict.fromkeys(state["views"], (self._terms.no_mind, {})) | minds, unpack)
        for id, view in old.mirror.views.items():
            if id not in state["views"]:
                new._admit(view, *minds[id])
        views = new.simulation.mirror.views
        new.simulation.seats.update({view: None for view in views.values() if not new.has_mind(view.body)})
        new.equip(views)
        return new

    def _pass_story(self, new: "Assembly", saved: dict[str, Any] | None) -> None:
        name = self.director.direction.plot.name if self.director else None
        if saved and saved["name"] != name:
            has = f"runs {name!r}" if name else "has none"
            raise SaveError(
                f"it is in the story {saved['name']!r}, and this world {has}; call world.direct with that first"
            )
        if self.director:
            new.direct(self.director.direction, saved)

    def equip(self, ids: Iterable[EntityId]) -> None:
        """Tell the world which of these agents have minds that explore."""
        for id in ids:
            if (view := self.simulation.mirror.views.get(id)) and id in self.host.agents:
                self.simulation.traffic.set_exploring(view, self.host.agents[id].mind._explore)

    def _enums(self) -> set[type[Enum]]:
        values = (value for entity in self.simulation.mirror.entities.values() for value in entity.values.values())
        in_minds = enums_beside(runtime.mind for runtime in self.host.agents.values())
        return {*self._terms.model.enums} | in_minds | {type(value) for value in values if isinstance(value, Enum)}

    def _check_cast(self, state: dict[str, Any], fit: Fit) -> None:
        beliefs = [known for view in state["views"].values() for known in view["known"].values()]
        for each in (*state["entities"].values(), *beliefs, *state["shared"]):
            fit.check_class(each["class"])
        for _, name, _ in state["events"]:
            fit.check_class(name)
        entities = self.simulation.mirror.entities
        for id, saved in state["entities"].items():
            if id in entities and (name := entities[id].kind.name) != saved["class"]:
                raise SaveError(f"{id!r} is {a_or_an(saved['class'])} in it, but {a_or_an(name)} in this world")
        if absent := [repr(id) for id in state["views"] if id not in entities]:
            listed = ", ".join(absent[:5]) + (f" and {len(absent) - 5} more" if absent[5:] else "")
            raise SaveError(f"this world lacks its agents {listed}; restore the game's objects and add them first")
        for id, view in state["views"].items():
            if not view["seat"] and not self.has_mind(entities[id]):
                raise SaveError(f"{id!r} has a mind in it, but none in this world; add it with mind=")

    def _admit(self, old: View, mind: Mind, params: Any) -> None:
        """An agent that the save does not know starts afresh, with its briefing if it has not had that yet."""
        mirror = self.simulation.mirror
        view = mirror.watch(mirror.entities[old.id])
        for percept in old.kept or ():
            if percept.source == "briefed" and percept.id in mirror.entities:
                self.simulation.perception.brief(view, mirror.entities[percept.id])
        self.host.add(old.id, mind, params)

    def hand_over(self, new: "Assembly") -> None:
        """Pass on what the game has set up and no save holds."""
        old = self.simulation
        new.host.begin()
        new.simulation.journal.listeners = old.journal.listeners
        new.simulation.actions.selection, new.simulation.speech.selection = old.actions.selection, old.speech.selection
