"""An agent's checkpoint: its state as a save holds it, in two parts.

Its *goals* (all but its beliefs) are saved with every request that it makes. So the world never has a request that the
checkpoint does not cover, and none can be made twice. The game's process keeps each ending, command and message until
a checkpoint covers it. Its *beliefs* are saved only now and then, for their sources and their history: a recap from the
world brings them up to date, and supplies those from boards, which are left out.
"""

from collections.abc import Sequence

from pineal.hosts.inline import InlineHost
from pineal.hosts.process.parcels import Parcels
from pineal.hosts.process.wire import Arrival
from pineal.hosts.reloading import enums_beside
from pineal.mind.mind import Mind
from pineal.mind.runtime import Runtime
from pineal.mind.saving import Restorer
from pineal.protocol.deliveries import Delivery, Percept
from pineal.protocol.faults import describe_crash


def of_goals(host: InlineHost, runtime: Runtime, parcels: Parcels) -> bytes:
    tree = host.state_of(runtime, keep=True)
    try:
        return parcels.dumps(tree)
    except Exception as error:
        runtime.faults.warn(
            ("checkpoint", type(error)),
            f"{runtime.id} keeps something in me.progress or me.params that would not outlast its worker's death "
            f"({describe_crash(error)}); keep plain data there",
        )
        return parcels.dumps(tree, lenient=True)


def of_beliefs(runtime: Runtime, parcels: Parcels) -> bytes:
    records = runtime.memory.records
    return parcels.dumps({id: record.state() for id, record in records.items() if not record.shared})


def revive(host: InlineHost, arrival: Arrival, mind: Mind, parcels: Parcels) -> tuple[Runtime, list[Delivery]]:
    """Its runtime, and the news that it had yet to take."""
    if arrival.goals is None:
        runtime = host.blank(arrival.id, mind, arrival.params, arrival.birth)
        recall(runtime, arrival.beliefs, arrival.recap, parcels)
        return runtime, []
    goals, beliefs = arrival.goals, parcels.loads(arrival.beliefs) if arrival.beliefs else {}
    enums = enums_beside([mind])  # The checkpoint may be from before a reload.
    runtime, news = host.revive(
        arrival.id,
        mind,
        arrival.params,
        lambda belief: parcels.loads(goals, belief, enums) | {"beliefs": beliefs},
        [],
        arrival.recap,
    )
    for delivery in news if arrival.recap is not None else ():
        delivery.percepts, delivery.recap = [], False
    return runtime, news


def recall(runtime: Runtime, beliefs: bytes | None, recap: Sequence[Percept] | None, parcels: Parcels) -> None:
    """Fill in its beliefs alone."""
    Restorer(runtime, []).beliefs(parcels.loads(beliefs) if beliefs else {}, recap)
