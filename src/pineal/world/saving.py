"""The game's side of a save, as plain data. The game's own objects are no part of it."""

from types import SimpleNamespace
from typing import Any

from pineal.contract.kinds import CLAIMED_BY
from pineal.world.atlas import Atlas
from pineal.world.entity import Entity
from pineal.world.known import Known
from pineal.world.simulation import Simulation
from pineal.world.tickets import Run
from pineal.world.view import View

State = dict[str, Any]

# The names of these attributes are part of the save format.
_KNOWN = ("values", "time", "live", "missing", "seen_leaving", "elsewhere", "own")
_VIEW = ("last_request", "last_given", "last_turn")
_TICKET = ("let_down", "pair_by")


def world_state(simulation: Simulation) -> State:
    mirror, control = simulation.mirror, simulation.control
    shared: dict[Known, int] = {}  # A belief that many views hold is stored once.
    views = {id: _view_state(view, shared, seat=view in simulation.seats) for id, view in mirror.views.items()}
    smell = simulation.perception.smell
    return {
        **({"trails": smell.tracks.state()} if smell else {}),
        "clock": simulation.clock.state(),
        "entities": {id: _entity_state(entity) for id, entity in mirror.entities.items()},
        "views": views,
        "walking": simulation.traffic.crowd.state(),
        "shared": [_known_state(known) for known in shared],
        "events": [[event.id, event.kind.name, event.values] for event in simulation.perception.events],
        "emitted": simulation.population.emitted,
        "level_changed": simulation.perception.level_changed,
        "actions": [
            {
                "request": ticket.request,
                "follows": ticket.follows,
                "run": _run_state(ticket.run) if ticket.run else ticket.saved,
                **{name: getattr(ticket, name) for name in _TICKET},
            }
            for ticket in simulation.actions.register.live.values()
        ],
        "outcomes": dict(simulation.actions.register.outcomes.endings),
        "speech": simulation.speech.state(),
        "claims": [
            [view.id, number, entity.id]
            for view, held in simulation.claims.held.items()
            for number, entity in held.items()
            if not entity.gone
        ],
        "asked": [request for requests in control.asked.values() for request in requests],
        "suspended": {body.id: until for body, until in control.suspended.items()},
        "interrupted": [body.id for body in control.interrupted],
    }


def _run_state(run: Run) -> State:
    performance = run.performance
    return {**performance.state(), "walking": performance.walking, "committed": performance.committed, "owed": run.owed}


def _entity_state(entity: Entity) -> State:
    since = {name: entity.since.get(name, entity.born) for name in entity.values}
    return {"class": entity.kind.name, "since": since, "memos": dict(entity.memos), "walked": entity.walked}


def _known_state(known: Known) -> State:
    return {"class": known.kind.name, **{name: getattr(known, name) for name in _KNOWN}}


def _view_state(view: View, shared: dict[Known, int], *, seat: bool) -> State:
    return {
        "seat": seat,
        "known": {id: _known_state(known) for id, known in view.known.items()},
        "shared": {id: shared.setdefault(known, len(shared)) for id, known in view.shared.items()},
        "sensed": {id: sense for id, (entity, sense) in view.sensed.items() if not entity.gone},
        "bodies": [id for id, body in view.bodies.items() if not body.gone],
        "subscriptions": view.subscriptions.state(),
        "obstacles": dict(view.obstacles),
        "memos": dict(view.memos),
        "news": view.peek(),
        **({"seen": view.atlas.state()} if view.atlas else {}),
        **{name: getattr(view, name) for name in _VIEW},
    }


def restore_world(simulation: Simulation, state: State, entities: list[Entity]) -> None:
    """Fill a new simulation. `entities` are the old one's records of the game's objects."""
    mirror, control, kinds = simulation.mirror, simulation.control, simulation.mirror.model.ontology.kinds
    simulation.clock.restore(state["clock"])
    order = {id: index for index, id in enumerate(state["entities"])}
    _put_back(simulation, state, sorted(entities, key=lambda entity: order.get(entity.id, len(order))))
    shared = [_known(simulation, each) for each in state["shared"]]
    for id, saved in state["views"].items():
        _restore_view(simulation, mirror.watch(mirror.entities[id]), saved, shared)
    for id, kind, values in state["events"]:
        event = Entity(id, SimpleNamespace(**values), kinds[kind])
        event.values = dict.fromkeys(kinds[kind].properties) | values
        event.born = simulation.clock.time
        simulation.perception.events.append(event)
    if smell := simulation.perception.smell:
        smell.restore(state.get("trails"))
    simulation.traffic.crowd.restore(state.get("walking", {}))
    simulation.fading.note_loss()
    simulation.population.emitted = state["emitted"]
    simulation.perception.level_changed = state["level_changed"]
    for saved in state["actions"]:
        request = saved["request"]
        ticket = simulation.actions.register.enter(mirror.views[request.agent], request, follows=saved["follows"])
        if request.body is None or request.body in mirror.entities:  # Else it must not go on in the agent's own body.
            ticket.saved = saved["run"]
        for name in _TICKET:
            setattr(ticket, name, saved[name])
        simulation.actions.seat(ticket)
    simulation.actions.register.outcomes.endings.update(state["outcomes"])
    simulation.speech.restore(state["speech"])
    for holder, number, id in state["claims"]:
        if entity := mirror.entities.get(id):
            simulation.claims.grant(mirror.views[holder], number, entity)
            if CLAIMED_BY in entity.values and entity.kind.properties[CLAIMED_BY].built_in:
                entity.values[CLAIMED_BY] = holder
    for request in state["asked"]:
        control.asked.setdefault(mirror.views[request.agent], []).append(request)
    present = mirror.entities
    control.suspended = {present[id]: until for id, until in state["suspended"].items() if id in present}
    control.interrupted = {present[id]: None for id in state["interrupted"] if id in present}


def _put_back(simulation: Simulation, state: State, entities: list[Entity]) -> None:
    """Raises ContractError for an object that has gone bad."""
    mirror = simulation.mirror
    for old in entities:  # All are there before any is read, since they may refer to each other.
        entity = mirror.record(old.obj, old.id, old.kind, needs_pos=old.needs_pos)
        entity.values = dict(old.values)
        if saved := state["entities"].get(old.id):
            entity.since = {name: time for name, time in saved["since"].items() if name in old.values}
            entity.memos, entity.walked = saved["memos"], saved["walked"]
        simulation.population.add(entity, watched=False)
    for entity in mirror.entities.values():
        mirror.update(entity, simulation.population.afresh(entity).values)
    mirror.blockers.settle(mirror.entities.values())


def _known(simulation: Simulation, saved: State) -> Known:
    known = Known(simulation.mirror.model.ontology.kinds[saved["class"]])
    for name in _KNOWN:
        setattr(known, name, saved[name])
    return known


def _restore_view(simulation: Simulation, view: View, saved: State, shared: list[Known]) -> None:
    entities = simulation.mirror.entities
    view.known.update({id: _known(simulation, each) for id, each in saved["known"].items()})
    view.shared = {id: shared[index] for id, index in saved["shared"].items()}
    view.sensed = {id: (entities[id], sense) for id, sense in saved["sensed"].items() if id in entities}
    view.bodies = {id: entities[id] for id in saved["bodies"] if id in entities}
    if any(saved["subscriptions"]):
        view.subscribe().restore(saved["subscriptions"])
        simulation.perception.opened[view] = None
    view.obstacles, view.memos, news = saved["obstacles"], saved["memos"], saved["news"]
    view.atlas = Atlas(saved["seen"]) if "seen" in saved else None
    if news:
        view.kept, view.news.endings, view.news.commands = news.percepts, news.endings, news.commands
        view.news.heard = news.heard
    for name in _VIEW:
        setattr(view, name, saved[name])
    simulation.mirror.commanders.update(dict.fromkeys(view.bodies, view))
