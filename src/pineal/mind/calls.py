"""Conversations that this agent opens. It repeats its last move until it is answered or gives up."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON, EntityId, check_seconds, show_call
from pineal.mind.link import Handle
from pineal.mind.tasks import Future, Timer
from pineal.protocol import acl
from pineal.protocol.acl import Message

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_AGREED_SLOWER = 4  # Once a request is agreed, asking after it needs to be only this many times less frequent.
_MOST_CANCELS = 8
_NEGATIVE = ("refuse", "reject-proposal", "not-understood", "failure")


class Call:
    def __init__(
        self, runtime: "Runtime", protocol: str, who: EntityId, content: Any, channel: str, timeout: float
    ) -> None:
        self._runtime = runtime
        self.id = runtime.talk.new_conversation()
        self.protocol, self.who, self.content, self.channel = protocol, who, content, channel
        self.state = acl.OPEN
        self.answered = Future()  # The first answer, whatever it is.
        self.result = Future()
        self._timeout = timeout
        self._until = runtime.memory.now + timeout
        self._timer: Timer | None = None
        self._sending: Future | None = None
        self._cancels = 0
        runtime.talk.calls[self.id] = self
        self._speak()

    @property
    def subject(self) -> str:
        if self.protocol == "tell":
            return "what it was told"
        return f'"{show_call(self.content["name"], self.content["args"][self.protocol == "propose" :])}"'

    def _speak(self) -> None:
        runtime, cancelling = self._runtime, self.state == acl.CANCELLING
        if self._sending is None or self._sending.done or (cancelling and not self._cancels):
            performative = "cancel" if cancelling else acl.OPENERS[self.protocol]
            repeat = self._cancels > 0 if cancelling else self._sending is not None
            content = None if cancelling else self.content
            message = Message(
                performative,
                runtime.id,
                (self.who,),
                content,
                self.channel,
                self.protocol,
                self.id,
                self._until,
                repeat,
            )
            sending = self._sending = runtime.talk.say(message)
            sending.then(lambda: self._sent(sending))
        self._cancels += cancelling
        wait = runtime.talk.patience(self.channel) * (_AGREED_SLOWER if self.state == acl.AGREED else 1)
        self._set_timer(runtime.memory.now + wait if cancelling else min(runtime.memory.now + wait, self._until))

    def _set_timer(self, time: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None if time is None else self._runtime.scheduler.at(time, self._tick)

    def _sent(self, sending: Future) -> None:
        if sending.value.state != "succeeded" and self.state != acl.AGREED:
            self._conclude(error=ActionFailed(sending.value.reason, code=sending.value.code))
            self._close()

    def _tick(self) -> None:
        if self.state == acl.CANCELLING:
            self._speak() if self._cancels < _MOST_CANCELS else self._close()
        elif self._runtime.memory.now + EPSILON < self._until:
            self._speak()
        else:
            late = "agreed, but did not report on" if self.state == acl.AGREED else "did not answer"
            span = "in time" if self.state == acl.AGREED else f"within {self._timeout:g} s"
            self._conclude(error=TimeoutError(f"{self.who} {late} {self.subject} {span}"))
            self.abandon()

    def hear(self, message: Message) -> None:
        state = acl.advance(self.protocol, self.state, message.performative)
        if state == acl.AGREED:
            self.state, self._until = state, self.content["until"] + self._timeout
            self.answered.settle()
            self._set_timer(self._runtime.memory.now + self._runtime.talk.patience(self.channel) * _AGREED_SLOWER)
        elif state == acl.CLOSED:
            self._close()
            if message.performative in _NEGATIVE:
                self._conclude(error=ActionFailed(message.content["reason"], code=message.content["code"]))
            else:
                self._conclude(message.content)

    def _conclude(self, value: Any = None, error: Exception | None = None) -> None:
        self.answered.settle(value, error)
        self.result.settle(value, error)

    def _close(self) -> None:
        self.state = acl.CLOSED
        self._set_timer(None)
        self._runtime.talk.calls.pop(self.id, None)

    def pause(self) -> None:
        """Stop repeating, and stop the clock, while the agent serves someone else's proposal."""
        if self.state == acl.OPEN:
            self._set_timer(None)

    def resume(self) -> None:
        if self.state == acl.OPEN:
            self._until = self._runtime.memory.now + self._timeout
            # Not at once: what was just done together may make this proposal's plan needless.
            self._set_timer(self._runtime.memory.now)

    def abandon(self, *, though_accepted: bool = False) -> None:
        """Call it off, and let the other side know."""
        if self.state in (acl.OPEN, acl.AGREED) or though_accepted:
            self._conclude(error=ActionFailed(f"{self._runtime.id} called it off", code="cancelled"))
            self._close()
            if acl.can_cancel(self.protocol):
                self.state = acl.CANCELLING
                self._runtime.talk.calls[self.id] = self
                self._speak()

    async def wait(self, future: Future) -> Any:
        """The conversation dies with the plan that waits here."""
        verb = "confirm" if self.protocol == "tell" else "see to" if self.protocol == "request" else "answer"
        try:
            return await self._runtime.scheduler.wait(future, f"waiting for {self.who} to {verb} {self.subject}")
        except BaseException:
            self.abandon()
            raise


class Order:
    """A request that another agent has agreed to. Await it for the result, or pass it as `after=`."""

    def __init__(self, call: Call) -> None:
        self._call = call

    @property
    def done(self) -> bool:
        return self._call.result.done

    def cancel(self) -> None:
        self._call.abandon()

    async def wait(self, timeout: float | None = None) -> Any:
        """Its result, or ActionFailed. After `timeout` seconds it is called off, and TimeoutError raised."""
        check_seconds(timeout, "timeout", optional=True)
        call = self._call
        words = f"waiting for {call.who} to see to {call.subject}"
        try:
            return await call._runtime.scheduler.wait(
                call.result, words, timeout, f"{call.who} did not finish {call.subject}"
            )
        except TimeoutError:
            self.cancel()
            raise

    def __await__(self) -> Generator[Any, None, Any]:
        return self.wait().__await__()

    def _lead(self, follower: Handle) -> None:
        """The world cannot know of a conversation that fails before its action is requested."""
        result = self._call.result
        result.then(lambda: follower.cancel() if result.error else None)
