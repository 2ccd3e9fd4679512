"""The world's record of each action request, and of how recent ones ended."""

from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import Act
from pineal.world.deeds import Deed
from pineal.world.entity import Entity
from pineal.world.performance import Performance
from pineal.world.view import View

_REMEMBERED = 4096  # Endings of agreed actions, kept for a mate or a follower whose request comes later.


@dataclass(eq=False, slots=True)
class Ticket:
    view: View
    request: Act
    order: int  # Of arrival.
    body: Entity  # The agent's own, or one that it commands.
    follows: bool  # It still waits for the action named in `after`.
    let_down: str | None = None  # Why the action that it followed did not come off.
    pair_by: float | None = None  # While it is a half that waits for the other: until when.
    run: "Run | None" = None
    saved: dict[str, Any] | None = None  # How far it had come, if a save caught it running.
    ended: bool = False
    ending: Ending | None = None
    deed: Deed | None = None  # If the game asked for it.

    @property
    def committed(self) -> bool:
        if self.saved:  # A loaded action is not started again until the next step.
            return bool(self.saved["committed"] or self.saved["report"])
        return self.run is not None and self.run.performance.committed

    @property
    def walking(self) -> bool:
        return bool(self.saved["walking"] if self.saved else self.run and self.run.performance.walking)

    @property
    def mate(self) -> Any:
        """The other agent, if this is half of a joint action."""
        return next(iter(self.request.own_args), None)

    @property
    def scheduled(self) -> bool:
        return self.request.earliest is not None or self.request.after is not None

    def matches(self, other: "Ticket") -> bool:
        """Whether both ask for the same joint action with each other."""
        a, b = self.request, other.request
        same = (a.action, a.args[1:], a.conversation) == (b.action, b.args[1:], b.conversation)
        return same and self.mate == b.agent and other.mate == a.agent


@dataclass(eq=False, slots=True)
class Run:
    performance: Performance
    tickets: list[Ticket]  # Two for a joint action, the lead's first.
    cut_short: tuple[Ticket, str] | None = None  # Which is to end and why, if its own handler has interrupted it.
    owed: float = 0.0  # Seconds that a distant walker has yet to be given.
    left_at: object = None  # Where it stood when it was last put off.

    def owe(self, seconds: float) -> None:
        self.owed, self.left_at = seconds, self.tickets[0].body.footing

    def pay(self) -> float:
        """What it is owed. A body that the game has moved meanwhile is owed nothing."""
        owed, self.owed = self.owed, 0.0
        return owed if owed and self.left_at in (None, self.tickets[0].body.footing) else 0.0


class Outcomes:
    """How the actions that conversations led to have ended."""

    def __init__(self) -> None:
        self.endings: OrderedDict[tuple[EntityId, str], Ending] = OrderedDict()

    def record(self, request: Act, ending: Ending) -> None:
        if request.conversation:
            self.endings[request.agent, request.conversation] = ending
            if len(self.endings) > _REMEMBERED:
                self.endings.popitem(last=False)

    def get(self, agent: EntityId, conversation: str | None) -> Ending | None:
        return self.endings.get((agent, conversation or ""))
