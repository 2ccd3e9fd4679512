"""Copies, in the game's process, of the beliefs of minds in workers, so that `world.view` never waits for one."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pineal.contract.values import EntityId
from pineal.hosts.process import checkpoints
from pineal.hosts.process.wards import Ward
from pineal.mind.runtime import Runtime
from pineal.protocol.deliveries import Batch, Delivery, Motions, Percept
from pineal.protocol.requests import Forget, Request

if TYPE_CHECKING:
    from pineal.hosts.process.host import ProcessHost


class Shadows:
    """An agent has one from the first time that the game asks. It gets all of that agent's news, and is never woken."""

    def __init__(self, host: "ProcessHost") -> None:
        self._host, self._local = host, host.local_host()
        self._local.connect(self)

    def of(self, ward: Ward) -> Runtime:
        host = self._host
        self._local.now.time = host.now.time
        if ward.id not in self._local.agents:
            shadow = self._local.blank(ward.id, ward.mind, ward.given)
            if ward.told:
                if host.crew.lockstep and ward.quarters:
                    host.ask(ward.quarters, "checkpoint", ward.id)
                self.pull(ward.id)
                checkpoints.recall(shadow, ward.beliefs, host.recap([ward.id])[0], host.crew.parcels)
            self._local.agents[ward.id] = shadow
        self._local.agents[ward.id].asleep = ward.told
        return self._local.agents[ward.id]

    def remove(self, id: EntityId) -> None:
        self._local.agents.pop(id, None)

    def begin_step(self, batch: Batch) -> None:
        self._local.deliver(Batch(batch.step, batch.time, {}))

    def tell(self, id: EntityId, delivery: Delivery) -> None:
        if shadow := self._local.agents.get(id):
            shadow.perceive([delivery])
            shadow.overhear(delivery.heard)

    def follow(self, id: EntityId, requests: Iterable[Request]) -> None:
        if shadow := self._local.agents.get(id):
            for request in requests:
                if isinstance(request, Forget):
                    shadow.forgetting.fade(request.entity)

    def pull(self, id: EntityId) -> list[Percept]:
        """What is fetched for a shadow must reach the worker as well, so it is posted to both."""
        if kept := self._host.pull(id):
            self._host.post(self._host.agents[id], Delivery(kept))
        return []

    def held_motion(self, ids: list[EntityId]) -> dict[EntityId, Motions]:
        return {}  # It is asked only for outside minds, which have no shadows.

    def recap(self, ids: list[EntityId]) -> list[list[Percept]]:
        return self._host.recap(ids)
