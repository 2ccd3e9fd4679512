"""The world's record of each action request, and of how recent ones ended."""

from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import Act
from pineal.world.performance import Performance
from pineal.world.view import View

_REMEMBERED = 4096  # Endings of agreed actions, kept for a mate or a follower whose request comes later.


@dataclass(eq=False)
class Ticket:
    view: View
    request: Act
    follows: bool  # It still waits for the action named in `after`.
    let_down: str | None = None  # Why the action that it followed did not come off.
    pair_by: float | None = None  # While it is a half that waits for the other: until when.
    run: "Run | None" = None
    ended: bool = False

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


@dataclass(eq=False)
class Run:
    performance: Performance
    tickets: list[Ticket]  # Two for a joint action, the lead's first.


class Outcomes:
    """How the actions that conversations led to have ended."""

    def __init__(self) -> None:
        self._endings: OrderedDict[tuple[EntityId, str], Ending] = OrderedDict()

    def record(self, request: Act, ending: Ending) -> None:
        if request.conversation:
            self._endings[request.agent, request.conversation] = ending
            if len(self._endings) > _REMEMBERED:
                self._endings.popitem(last=False)

    def get(self, agent: EntityId, conversation: str | None) -> Ending | None:
        return self._endings.get((agent, conversation or ""))
