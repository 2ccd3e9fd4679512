"""Which views have anything to do, so that a step never has to go through them all."""

from typing import TYPE_CHECKING, Protocol

from pineal.world.subscriptions import Subscriptions
from pineal.world.tape import Tape

if TYPE_CHECKING:
    from pineal.contract.values import EntityId
    from pineal.space.terrain import Point
    from pineal.world.entity import Entity
    from pineal.world.view import View


class Follower(Protocol):
    """Keeps a view's sightings in arrays, until the view is read."""

    looks: int  # Changes whenever any may have something to flush.

    def flush(self, view: "View") -> None: ...

    def in_sight(self, view: "View") -> list["Entity"]: ...

    def sighting(self, view: "View", id: "EntityId") -> "tuple[Entity, Point] | None": ...

    def release(self, view: "View") -> None: ...

    def leave(self, view: "View") -> None: ...


class Roster:
    follower: Follower

    def __init__(self) -> None:
        self.unfollowed: dict[View, None] = {}  # Python works out what these perceive.
        self.stirred: dict[View, None] = {}  # These must look again, even in a world that is still.
        self.posted: dict[View, None] = {}  # These have news that their minds must be woken for.
        self.turn_takers: dict[View, None] = {}
        self.unlisted: dict[View, None] = {}  # The board must see whether these have come, gone or changed.
        self.no_subscriptions = Subscriptions()
        self.tape: Tape | None = None

    def leave(self, view: "View") -> None:
        self.follower.leave(view)
        self.unlisted[view] = None
        for group in (self.unfollowed, self.stirred, self.posted, self.turn_takers):
            group.pop(view, None)
