"""The world's record of each action request, and of how recent ones ended."""

from collections import OrderedDict
from dataclasses import dataclass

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
    pair_by: float | None = None  # While it is a half that waits for the other: until when.
    run: "Run | None" = None
    ended: bool = False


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
