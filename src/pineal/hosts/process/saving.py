"""Saves from workers and loads into them, in the one format that every host has."""

from typing import TYPE_CHECKING, Any

from pineal.contract.values import EntityId
from pineal.hosts.base import Cast
from pineal.hosts.process import checkpoints
from pineal.hosts.process.wards import Quarters, Ward
from pineal.protocol.codec import Unpacker, pack
from pineal.protocol.deliveries import Delivery

if TYPE_CHECKING:
    from pineal.hosts.process.host import ProcessHost


def state(host: "ProcessHost") -> dict[str, Any]:
    """An agent whose worker does not answer is saved from its checkpoint, so a save never fails for a worker's sake."""
    shared: list[Any] = []
    trees: dict[EntityId, Any] = {}
    unpack = Unpacker()

    def gather(part: dict[str, Any]) -> None:
        shared.extend(part["shared"][1:])
        trees.update((unpack(id), tree) for id, tree in part["agents"])

    gather(host.seats.state())
    for quarters in host.quarters:
        if quarters.wards and (answer := host.ask(quarters, "state", len(shared))):
            gather(answer.value)
    fallen = [ward for id, ward in host.agents.items() if id not in trees or _is_elsewhere(ward)]
    gather(_from_checkpoints(host, fallen, len(shared)))
    revived = set(fallen)
    for id, ward in host.agents.items():
        trees[id]["news"] += (pack(news) for news in _unsent(host, ward, revived=ward in revived))
        trees[id]["outbox"][1:1] = map(pack, host.arrived.get(id, ()))
    agents = [[pack(id), trees[id]] for id in host.agents]
    return {"births": host.births, "time": host.now.time, "shared": ["list", *shared], "agents": agents}


def _is_elsewhere(ward: Ward) -> bool:
    """Whether what a worker has said of its id is of another agent, or out of date."""
    return ward.shipment is not None and (ward.quarters is None or ward in ward.quarters.arriving)


def _from_checkpoints(host: "ProcessHost", wards: list[Ward], first_shared: int) -> dict[str, Any]:
    local, told = host.local_host(), [ward for ward in wards if ward.told]
    local.now.time = host.now.time
    recaps = dict(zip(told, host.recap([ward.id for ward in told]), strict=True))
    for ward in wards:
        arrival = ward.arrival()
        arrival.recap = recaps.get(ward)
        local.install(*checkpoints.revive(local, arrival, ward.mind, host.crew.parcels))
    return local.state(None, first_shared)


def _unsent(host: "ProcessHost", ward: Ward, *, revived: bool) -> list[Delivery]:
    quarters: Quarters | None = ward.quarters
    if quarters is None:
        return [*ward.uncovered, host.held[ward]] if ward in host.held else []
    news = [batch[ward] for batch in (*(quarters.flights if revived else ()), quarters.news) if ward in batch]
    if revived:
        return [Delivery([], each.endings, each.commands, each.heard) for each in (*ward.uncovered, *news)]
    return [*news, Delivery(host.recap([ward.id])[0], recap=True)] if ward in quarters.behind else news


def restore(host: "ProcessHost", state: dict[str, Any], minds: Cast, unpack: Unpacker) -> None:
    """The save is tried in this process, where no plan runs, so that one that does not fit changes nothing."""
    local, parcels = host.local_host(), host.crew.parcels
    local.restore(state, minds, unpack)
    host.births, host.now.time, host.seats.now.time = local.births, local.now.time, local.now.time
    seats = [entry for entry in state["agents"] if host.is_seat(minds[unpack(entry[0])][0])]
    host.seats.restore(state | {"agents": seats}, minds, unpack)
    for id, runtime in local.agents.items():
        ward = Ward(id, runtime.mind, runtime.given, runtime.birth, runtime.trace)
        if id not in host.seats.agents:
            if requests := local.take(id):
                host.arrived[id] = requests
            ward.told = id in runtime.memory.records or local.has_news(runtime)
            ward.goals, ward.beliefs = (
                checkpoints.of_goals(local, runtime, parcels),
                checkpoints.of_beliefs(runtime, parcels),
            )
        host.enrol(ward)
