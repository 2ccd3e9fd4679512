"""Conversations that this agent opens. It repeats its last move until it is answered or gives up."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

from pineal.contract.actions import show_call
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON, EntityId, check_seconds
from pineal.mind.link import Handle, Sent
from pineal.mind.steps import Step
from pineal.mind.tasks import Cancelled, Future, Timer
from pineal.protocol import acl
from pineal.protocol.acl import Message

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_AGREED_SLOWER = 4  # Once a request is agreed, asking after it needs to be only this many times less frequent.
_MOST_CANCELS = 8
_NEGATIVE = ("refuse", "reject-proposal", "not-understood", "failure")
_SAVED = ("stage", "outlives_plan", "_until", "_cancels", "_agreed")


class Call(Step):
    def __init__(
        self, runtime: "Runtime", id: str, protocol: str, who: EntityId, content: Any, channel: str, timeout: float
    ) -> None:
        self._runtime = runtime
        self.id, self.protocol, self.who, self.content, self.channel = id, protocol, who, content, channel
        self.stage = acl.OPEN
        self.answered = Future()  # The first answer, whatever it is.
        self.result = Future()
        self.outlives_plan = False  # It has become an Order.
        self._timeout = timeout
        self._until = runtime.memory.now + timeout
        self._timer: Timer | None = None
        self._sending: Sent | None = None
        self._cancels = 0
        self._agreed = False

    @classmethod
    def open(
        cls, runtime: "Runtime", protocol: str, who: EntityId, content: Any, channel: str, timeout: float
    ) -> "Call":
        talk = runtime.talk
        call = cls(runtime, talk.new_conversation(), protocol, who, talk.encode(content), channel, timeout)
        talk.calls[call.id] = call
        call._speak()
        return call

    def state(self) -> dict[str, Any]:
        return {
            "opener": self._message(acl.OPENERS[self.protocol], self.content, repeat=False),
            "timeout": self._timeout,
            "answered": self.answered.state(),
            "result": self.result.state(),
            "timer": self._timer.time if self._timer else None,
            "sending": self._sending.state() if self._sending else None,
            **{name.strip("_"): getattr(self, name) for name in _SAVED},
        }

    @classmethod
    def restore(cls, runtime: "Runtime", state: dict[str, Any]) -> "Call":
        opener = state["opener"]
        terms = opener.protocol, opener.receivers[0], opener.content, opener.channel, state["timeout"]
        call = cls(runtime, opener.conversation, *terms)
        for name in _SAVED:
            setattr(call, name, state[name.strip("_")])
        call.answered.restore(state["answered"])
        call.result.restore(state["result"])
        call._set_timer(state["timer"])
        if state["sending"]:
            call._sending = Sent(runtime.link, **state["sending"])
            if call._sending.under_way:
                call._follow(call._sending)
        if call.stage != acl.CLOSED:
            runtime.talk.calls[call.id] = call
        return call

    @property
    def under_way(self) -> bool:
        return not self.result.done

    @property
    def void(self) -> bool:
        return isinstance(self.result.error, ActionFailed) and self.result.error.code == "cancelled"

    @property
    def failed(self) -> bool:
        return self.result.error is not None

    def drop(self) -> None:
        if not self.outlives_plan:
            self.abandon()

    @property
    def awaited(self) -> str:
        """What the other is to do, in words that follow "waiting for bob to"."""
        if self.protocol == "tell":
            return "confirm a message"
        args = self.content["args"][1:] if self.protocol == "propose" else self.content["args"]
        verb = "answer" if self.protocol == "ask" else "report on" if self._agreed else "agree to"
        return f'{verb} "{show_call(self.content["name"], args)}"'

    def _speak(self) -> None:
        """Make the opening move, or repeat it."""
        if self._sending is None or not self._sending.under_way:
            self._send(acl.OPENERS[self.protocol], self.content, repeat=self._sending is not None)
        self._set_timer(min(self._runtime.memory.now + self._patience, self._until))

    def _call_off(self) -> None:
        if self._cancels == 0 or (self._sending and not self._sending.under_way):
            self._send("cancel", None, repeat=self._cancels > 0)
        self._cancels += 1
        self._set_timer(self._runtime.memory.now + self._patience)

    @property
    def _patience(self) -> float:
        return self._runtime.talk.patience(self.channel) * (_AGREED_SLOWER if self.stage == acl.AGREED else 1)

    def _message(self, performative: str, content: Any, *, repeat: bool) -> Message:
        me, to = self._runtime.id, (self.who,)
        return Message(performative, me, to, content, self.channel, self.protocol, self.id, self._until, repeat)

    def _send(self, performative: str, content: Any, *, repeat: bool) -> None:
        self._sending = self._runtime.talk.say(self._message(performative, content, repeat=repeat))
        self._follow(self._sending)

    def _follow(self, sending: Sent) -> None:
        sending.ended.then(lambda: self._sent(sending))

    def _set_timer(self, time: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None if time is None else self._runtime.scheduler.at(time, self._tick)

    def _sent(self, sending: Sent) -> None:
        if sending.failed and not sending.void and self.stage != acl.AGREED:
            self._conclude(error=ActionFailed(sending.ended.value.reason, code=sending.ended.value.code))
            self._close()

    def _tick(self) -> None:
        if self._runtime.intentions.suspended:  # It cannot speak, so its clock stands still.
            self._until += self._patience
            self._set_timer(self._runtime.memory.now + self._patience)
        elif self.stage == acl.CANCELLING and self._cancels < _MOST_CANCELS:
            self._call_off()
        elif self.stage == acl.CANCELLING:
            self._close()
        elif self._runtime.memory.now + EPSILON < self._until:
            self._speak()
        else:
            span = "in time" if self._agreed else f"within {self._timeout:g} s"
            self._conclude(error=TimeoutError(f"{self.who} did not {self.awaited} {span}"))
            self.abandon()

    def hear(self, message: Message) -> None:
        state = acl.advance(self.protocol, self.stage, message.performative)
        if state == acl.AGREED:
            self.stage, self._agreed, self._until = state, True, self.content["until"] + self._timeout
            self.answered.settle()
            self._set_timer(min(self._runtime.memory.now + self._patience, self._until))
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
        self.stage = acl.CLOSED
        self._set_timer(None)
        self._runtime.talk.calls.pop(self.id, None)

    def pause(self) -> None:
        """Stop repeating, and stop the clock, while the agent serves someone else's proposal."""
        if self.stage == acl.OPEN:
            self._set_timer(None)

    def resume(self) -> None:
        if self.stage == acl.OPEN:
            self._until = self._runtime.memory.now + self._timeout
            # Not at once: what was just done together may make this proposal's plan needless.
            self._set_timer(self._runtime.memory.now)

    def abandon(self, *, though_accepted: bool = False) -> None:
        """Call it off, and let the other side know."""
        if self.stage in (acl.OPEN, acl.AGREED) or though_accepted:
            self._conclude(error=ActionFailed(f"{self._runtime.id} called it off", code="cancelled"))
            self._close()
            if acl.can_cancel(self.protocol):
                self.stage = acl.CANCELLING
                self._runtime.talk.calls[self.id] = self
                self._call_off()

    async def wait(self, future: Future) -> Any:
        """The conversation dies with the plan that waits here, unless a `once` keeps it for the plan's return."""
        try:
            return await self._runtime.scheduler.wait(future, f"waiting for {self.who} to {self.awaited}")
        except BaseException as error:
            if not (self.kept and isinstance(error, Cancelled)):
                self.abandon()
            raise


class Order:
    """A request that another agent has agreed to. Await it for the result, or pass it as `after=`."""

    def __init__(self, call: Call) -> None:
        self._call = call
        call.outlives_plan = True

    @property
    def done(self) -> bool:
        return self._call.result.done

    def cancel(self) -> None:
        self._call.abandon()

    async def wait(self, timeout: float | None = None) -> Any:
        """Its result, or ActionFailed. After `timeout` seconds it is called off, and TimeoutError raised."""
        check_seconds(timeout, "timeout", optional=True)
        call = self._call
        words, late = f"waiting for {call.who} to {call.awaited}", f"{call.who} did not {call.awaited}"
        try:
            return await call._runtime.scheduler.wait(call.result, words, timeout, late)
        except TimeoutError:
            self.cancel()
            raise

    def __await__(self) -> Generator[Any, None, Any]:
        return self.wait().__await__()

    def _lead(self, follower: Handle) -> None:
        """The world cannot know of a conversation that fails before its action is requested."""
        result = self._call.result
        result.then(lambda: follower.cancel() if result.error else None)
