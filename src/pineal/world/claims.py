"""Who has claimed what. An entity has one claimant at a time, who may claim it more than once."""

from collections.abc import Collection

from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import Claim
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror
from pineal.world.view import View


class Claims:
    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self.held: dict[View, dict[int, Entity]] = {}  # By the number of the request.

    def take(self, view: View, request: Claim) -> None:
        id, entity = request.entity, self._mirror.entities.get(request.entity)
        if not (view.belief(id) or view.perceives(id)):
            code, reason = "unknown_target", f"{view.id} knows of nothing called {id!r}"
        elif entity is None:
            code, reason = "missing", f"{id} is no longer there"
        elif entity.claimed_by not in (None, view.id):
            code, reason = "claimed", f"another has claimed {id}"
        else:
            self.grant(view, request.number, entity)
            view.end(Ending(request.number, "succeeded"))
            return
        view.end(Ending(request.number, "refused", code, reason, about=id))

    def grant(self, view: View, number: int, entity: Entity) -> None:
        self.held.setdefault(view, {})[number] = entity
        entity.claimed_by = view.id
        self._mirror.mark(entity)

    def release(self, view: View, number: int) -> None:
        own = self.held.get(view, {})
        if (entity := own.pop(number, None)) and entity not in own.values():
            entity.claimed_by = None
            self._mirror.mark(entity)
        if not own:
            self.held.pop(view, None)

    def release_all(self, view: View, spared: Collection[int] = ()) -> None:
        for number in [number for number in self.held.get(view, ()) if number not in spared]:
            self.release(view, number)
