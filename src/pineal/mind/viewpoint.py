"""`world.view(id)`: the world as one body knows it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pineal.contract.channels import VOICE
from pineal.contract.errors import ContractError
from pineal.contract.values import EntityId
from pineal.mind import by_hand
from pineal.mind.beliefs import Recollection
from pineal.mind.goals import Goal
from pineal.mind.memory import Belief
from pineal.mind.options import Option, options
from pineal.protocol.acl import Message
from pineal.protocol.deliveries import Ending, Percept

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


def preview(runtime: "Runtime", percepts: Iterable[Percept]) -> None:
    """Fill the beliefs of an agent that has not yet woken. Getting the same percepts again then does no harm."""
    if runtime.id not in runtime.memory.records:
        for percept in percepts:
            runtime.memory.perceive(percept)


class Viewpoint(Recollection):
    """As `me.beliefs`, at the latest step or turn. Iterating, `len` and `in` cover only what was perceived then."""

    def __init__(self, runtime: "Callable[[], Runtime]", id_of: Callable[[Any], EntityId], *, has_mind: bool) -> None:
        super().__init__(runtime, id_of)
        self._has_mind = has_mind

    @property
    def body(self) -> Any:
        return Belief(self._memory, self._memory.me)

    def __iter__(self) -> Iterator[Any]:
        return (belief for belief in self.all() if self.visible(belief))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True

    def __contains__(self, entity: Any) -> bool:
        return self.visible(entity)

    def options(self) -> list[Option]:
        """The actions that it believes possible now, as `me.options` gives them."""
        return options(self._current(), None)

    def messages(self, *, overheard: bool = False) -> list[Message]:
        """What it has been told or asked since the last call, oldest first. With `overheard`, also what others were."""
        return self._seat().talk.inbox.drain(overheard)

    def reply(self, message: Message, content: Any = None, *, refuse: str | None = None) -> None:
        """Answer one of `messages`, as `me.reply` does."""
        self._seat().agent.reply(message, content, refuse=refuse)

    def consider(self, *asked: Any) -> None:
        """From now on, requests, proposals and calls for bids for just these actions and goals come to `messages`."""
        runtime = self._seat()
        runtime.talk.responder.considered = [
            each.__name__ if isinstance(each, Goal) else runtime.model.action_name(each) for each in asked
        ]

    def _send(
        self, message: Message, to: list[EntityId] | None, channel: str, ended: Callable[[Ending], object]
    ) -> None:
        if self._has_mind:
            raise ContractError(f"{self._memory.me} has a mind, so only its plans can send a Message, with me.send")
        message = message if to is None else replace(message, receivers=tuple(to))
        message = message if channel == VOICE else replace(message, channel=channel)
        sent = by_hand.send(self._seat(), message)
        sent.ended.then(lambda: ended(sent.ended.value))

    def _seat(self) -> "Runtime":
        if self._has_mind:
            raise ContractError(
                f"{self._memory.me} has a mind, which gets its messages; to follow them, use world.listen"
            )
        (runtime := self._current()).memory.current()
        return runtime

    def __repr__(self) -> str:
        return f"<{self._memory.me} perceives {', '.join(map(str, self)) or 'nothing'}>"
