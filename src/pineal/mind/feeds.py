"""The subscriber's side of a subscription. Each repeat of `subscribe` renews it, and fetches the latest news."""

from collections import deque
from typing import TYPE_CHECKING, Any, NoReturn, Self

from pineal.contract.values import check_seconds
from pineal.mind.calls import AGREED_SLOWER, Call
from pineal.mind.tasks import Future, ready
from pineal.protocol.acl import Message
from pineal.protocol.dialogues import AGREED

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_MOST_UNREAD = 64
_USE = "write `async with me.subscribe_to(...) as news:`, and read the news inside that"


class Feed(Call):
    def __init__(self, runtime: "Runtime", opener: Message, timeout: float) -> None:
        super().__init__(runtime, opener, timeout)
        self.unread: deque[Any] = deque(maxlen=_MOST_UNREAD)
        self.latest: Any = None
        self.serial = 0
        self.arrival = Future()
        self.result.then(lambda: self.arrival.settle())

    def state(self) -> dict[str, Any]:
        return super().state() | {"unread": list(self.unread), "latest": self.latest, "serial": self.serial}

    @classmethod
    def restore(cls, runtime: "Runtime", state: dict[str, Any]) -> Self:
        feed = super().restore(runtime, state)
        feed.latest, feed.serial = state["latest"], state["serial"]
        # A plan that is re-entered starts from a value, as it did the first time.
        feed.unread.extend(state["unread"] or ([feed.latest] if feed.serial and not feed.by_hand else ()))
        return feed

    @property
    def _patience(self) -> float:
        """A renewal that goes unanswered is repeated as quickly as a question."""
        return self._runtime.talk.patience(self.channel)

    def _deadline(self) -> float:
        return self._runtime.memory.now + self._timeout if self.stage == AGREED else self._until

    def hear(self, message: Message) -> None:
        first = not self._agreed
        super().hear(message)
        if self.stage == AGREED:
            now = self._runtime.memory.now
            self._agreed, self._until = True, now + self._timeout
            if first or message.repeat:  # Fresh news does not show that a renewal got through.
                self._set_timer(now + min(AGREED_SLOWER * self._patience, self._timeout / AGREED_SLOWER))

    def _take(self, message: Message) -> None:
        if self.stage != AGREED:
            super()._take(message)
        elif message.performative == "inform" and message.serial <= self.serial:
            return
        elif self.by_hand:
            self.serial = message.serial
            self._runtime.talk.inbox.put(message)
        elif message.performative == "inform":
            self.serial, self.latest = message.serial, message.content
            self.unread.append(message.content)
            self.answered.settle()
            arrival, self.arrival = self.arrival, Future()
            arrival.settle()


class Subscription:
    """Another agent's answers to one question, each time that the answer changes. Use it with `async with`."""

    def __init__(self, runtime: "Runtime", who: Any, content: dict[str, Any], channel: str, timeout: float) -> None:
        self._runtime, self._terms = runtime, (who, content, channel, timeout)
        self._opened: Feed | None = None

    @property
    def _feed(self) -> Feed:
        if self._opened is None:
            raise TypeError(_USE)
        return self._opened

    async def __aenter__(self) -> Self:
        runtime, (who, content, channel, timeout) = self._runtime, self._terms
        await runtime.agent._awake()
        # No `once` keeps it: a plan that is pre-empted must stop being told.
        slot = runtime.pursuit().ledger.slot(None, "subscribe", (who, runtime.talk.encode(content), channel))
        feed = slot.take(lambda: runtime.talk.open("subscribe", who, content, channel, timeout))
        assert isinstance(feed, Feed)
        self._opened = feed
        await feed.wait(feed.answered)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._feed.abandon()

    @property
    def latest(self) -> Any:
        return self._feed.latest

    @property
    def done(self) -> bool:
        return self._feed.result.done

    async def next(self, timeout: float | None = None) -> Any:
        """The oldest answer not yet taken. Raises ActionFailed if the other ends it, and TimeoutError on silence."""
        check_seconds(timeout, "timeout", optional=True)
        feed = self._feed
        await ready()
        if not (feed.unread or self.done):
            await self._runtime.scheduler.wait(feed.arrival, feed.waiting, timeout, feed.late)
        return feed.unread.popleft() if feed.unread else await feed.result

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        return await self.next()

    def __await__(self) -> NoReturn:
        raise TypeError(_USE)
