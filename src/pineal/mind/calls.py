"""Conversations that this agent opens. It repeats its last move until it is answered or gives up."""

from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from pineal.contract.actions import show_call
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON
from pineal.mind.link import Sent
from pineal.mind.steps import Step
from pineal.mind.tasks import Cancelled, Future, Timer
from pineal.protocol import acl
from pineal.protocol.acl import Message
from pineal.protocol.dialogues import AGREED, ANSWERED, CANCELLING, CLOSED, OPEN, OPENER, RESPONDER, START, Dialogue

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

AGREED_SLOWER = 4  # Once a request is agreed, asking after it needs to be only this many times less frequent.
_MOST_CANCELS = 8
_ROUNDS = ("bids", "vote")
_SAVED = ("outlives_plan", "_until", "_cancels", "_agreed")
_VERBS = {"ask": "answer", "subscribe": "give news of", "vote": "vote on"}


class Call(Step):
    """One that was opened by hand has no plan that waits for it, so all that comes of it goes to the inbox."""

    def __init__(self, runtime: "Runtime", opener: Message, timeout: float) -> None:
        assert opener.receivers
        self._runtime, self._opener = runtime, opener
        self.id, self.protocol, self.who = opener.conversation, opener.protocol, opener.receivers[0]
        self.content, self.channel = opener.content, opener.channel
        self.dialogue = Dialogue(self.protocol)
        self.offer = Future()  # A bid or a ballot.
        self.answered = Future()  # The agreement, or whatever comes in its place.
        self.result = Future()
        self.outlives_plan = False  # It has become an Order.
        self._last: tuple[str, Any] = opener.performative, opener.content
        self._timeout = timeout
        self._until = runtime.memory.now + timeout
        self._timer: Timer | None = None
        self._sending: Sent | None = None
        self._cancels = 0
        self._agreed = False

    def state(self) -> dict[str, Any]:
        return {
            "opener": self._opener,
            "timeout": self._timeout,
            "stage": self.stage,
            "moves": list(self.dialogue.history),
            "last": None if self._last[0] == self._opener.performative else self._last,
            "listening": self._listening,
            **{name: getattr(self, name).state() for name in ("offer", "answered", "result")},
            "timer": self._timer.time if self._timer else None,
            "sending": self._sending.state() if self._sending else None,
            **{name.strip("_"): getattr(self, name) for name in _SAVED},
        }

    @classmethod
    def restore(cls, runtime: "Runtime", state: dict[str, Any]) -> Self:
        call = cls(runtime, state["opener"], state["timeout"])
        for name in _SAVED:
            setattr(call, name, state[name.strip("_")])
        for name in ("offer", "answered", "result"):
            getattr(call, name).restore(state.get(name))
        call.dialogue = call._saved_dialogue(state)
        call._last = state.get("last") or call._last
        call._set_timer(state["timer"])
        if state["sending"]:
            call._sending = Sent(runtime.link, **state["sending"])
            if call._sending.under_way:
                call._follow(call._sending)
        if state.get("listening", state["stage"] != CLOSED):
            runtime.talk.calls[call.id, call.who] = call
        return call

    def _saved_dialogue(self, state: dict[str, Any]) -> Dialogue:
        """The first saves held no moves, and had an accepted proposal as closed."""
        if "moves" in state:
            return Dialogue(self.protocol, state["stage"], state["moves"])
        accepted = self.protocol == "propose" and state["stage"] == CLOSED and not self.failed
        history = [(START, OPENER, self._opener.performative), (OPEN, OPENER, "cancel")]
        return Dialogue(self.protocol, AGREED if accepted else state["stage"], history)

    @property
    def stage(self) -> str:
        return self.dialogue.state

    @property
    def by_hand(self) -> bool:
        return acl.is_by_hand(self._opener)

    @property
    def _listening(self) -> bool:
        return self._runtime.talk.calls.get((self.id, self.who)) is self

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
        if self.protocol == "tell" or not acl.is_call(self.content):
            return "confirm a message" if self.protocol == "tell" else "answer"
        args = () if self.protocol == "vote" else self.content["args"][self.protocol == "propose" :]
        verb = "bid for" if self._last[0] == "cfp" else "report on" if self._agreed else "agree to"
        return f'{_VERBS.get(self.protocol, verb)} "{show_call(self.content["name"], args)}"'

    @property
    def waiting(self) -> str:
        """For `why`."""
        return f"waiting for {self.who} to {self.awaited}"

    @property
    def late(self) -> str:
        """How the text of a time-out begins."""
        return f"{self.who} did not {self.awaited}"

    # Its own moves.

    def move(self, performative: str, content: Any = None) -> None:
        """Make a move, if it is legal, and repeat it until it is answered. `content` must have been encoded."""
        if self.dialogue.move(OPENER, performative) != "legal":
            return
        self._runtime.talk.calls[self.id, self.who] = self
        self._last, self._until = (performative, content), self._runtime.memory.now + self._timeout
        self._send(repeat=False)
        if self.stage == CLOSED:
            self._close()
        elif self.stage == CANCELLING:
            self._cancels = 1
            self._set_timer(self._runtime.memory.now + self._patience)
        else:
            self._wait_for_answer()

    def abandon(self, *, though_accepted: bool = False) -> None:
        """Call it off, and let the other side know."""
        if self.stage in (CANCELLING, CLOSED) or (self._accepted and not though_accepted):
            return
        self._conclude(error=ActionFailed(f"{self._runtime.id} called it off", code="cancelled"))
        binds_nobody = self.protocol in _ROUNDS and self.stage in (OPEN, ANSWERED)
        if (self.protocol, self.stage) == ("bids", ANSWERED):
            self.move("reject-proposal")
        elif self.protocol != "ask":
            self.move("cancel")
        if self.stage != CANCELLING or binds_nobody:
            self._close()

    @property
    def _accepted(self) -> bool:
        return (self.protocol, self.stage) == ("propose", AGREED)

    @property
    def _patience(self) -> float:
        return self._runtime.talk.patience(self.channel) * (AGREED_SLOWER if self.stage == AGREED else 1)

    def _deadline(self) -> float:
        return self._until

    def _send(self, *, repeat: bool) -> None:
        if repeat and self._sending and self._sending.under_way:
            return
        performative, content = self._last
        message = replace(
            self._opener, performative=performative, content=content, reply_by=self._deadline(), repeat=repeat
        )
        self._sending = self._runtime.talk.say(message)
        self._follow(self._sending)

    def _follow(self, sending: Sent) -> None:
        sending.ended.then(lambda: self._sent(sending))

    def _sent(self, sending: Sent) -> None:
        if sending.failed and not sending.void and self.stage != AGREED:
            self._fail(ActionFailed(sending.ended.value.reason, code=sending.ended.value.code))
            self._close()

    # Time.

    def _set_timer(self, time: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None if time is None else self._runtime.scheduler.at(time, self._tick)

    def _wait_for_answer(self) -> None:
        self._set_timer(min(self._runtime.memory.now + self._patience, self._until))

    def _rest(self) -> None:
        """Nothing is awaited. What is held by hand has no plan to end it, so in the end it lapses."""
        self._set_timer(self._runtime.memory.now + acl.WITHIN if self.by_hand else None)

    def _tick(self) -> None:
        now = self._runtime.memory.now
        if self.stage == CLOSED or self._accepted or (self.offer.done and self.stage in (OPEN, ANSWERED)):
            self._forget()
        elif self._runtime.intentions.suspended:  # It cannot speak, so its clock stands still.
            self._until += self._patience
            self._set_timer(now + self._patience)
        elif self.stage == CANCELLING and self._cancels < _MOST_CANCELS:
            self._cancels += 1
            self._set_timer(now + self._patience)
            self._send(repeat=True)
        elif self.stage == CANCELLING:
            self._close()
        elif now + EPSILON < self._until:
            self._wait_for_answer()
            self._send(repeat=True)
        else:
            span = "in time" if self._agreed else f"within {self._timeout:g} s"
            self._fail(TimeoutError(f"{self.late} {span}"))
            if (self.protocol, self.stage) == ("vote", OPEN):  # It is still to be told the outcome.
                self._rest()
            else:
                self.abandon()

    def pause(self) -> None:
        """Stop repeating, and stop the clock, while the agent serves someone else's proposal."""
        if self.stage == OPEN:
            self._set_timer(None)

    def resume(self) -> None:
        if self.stage == OPEN:
            self._until = self._runtime.memory.now + self._timeout
            # Not at once: what was just done together may make this proposal's plan needless.
            self._set_timer(self._runtime.memory.now)

    # The other's moves.

    def hear(self, message: Message) -> None:
        if self.stage == CLOSED:
            return
        verdict = self.dialogue.move(RESPONDER, message.performative)
        if verdict == "legal":
            self._take(message)
        elif verdict == "out of turn":
            objection = self.dialogue.objection(RESPONDER, message.performative)
            self._runtime.talk.answer(message, "not-understood", objection)
            self._fail(ActionFailed(f"{self.who}'s {objection['reason']}", code=objection["code"]))
            self._close()

    def _take(self, message: Message) -> None:
        now, failure = self._runtime.memory.now, acl.failure_in(message)
        if self.by_hand:
            self._runtime.talk.inbox.put(message)
        if self.stage == ANSWERED:
            self.offer.settle(message.content, failure)
            self._rest()
        elif self.stage == CLOSED or self._accepted:
            self._close()
            self._conclude(None if failure else message.content, failure)
        else:
            self._agreed, self._until = True, acl.expiry(self.content, now) + self._timeout
            self.answered.settle()
            self._wait_for_answer()

    # Its end.

    def _fail(self, error: ActionFailed | TimeoutError) -> None:
        """For a cause on this side, of which no message would otherwise tell."""
        if self.by_hand and not self.result.done:
            self._notify("failure", {"code": getattr(error, "code", "timeout"), "reason": str(error)})
        self._conclude(error=error)

    def _notify(self, performative: str, content: Any) -> None:
        notice = Message(performative, self.who, (self._runtime.id,), content, self.channel, self.protocol, self.id)
        self._runtime.talk.inbox.put(replace(notice, in_reply_to=self._opener.reply_with))

    def _conclude(self, value: Any = None, error: Exception | None = None) -> None:
        for future in (self.offer, self.answered, self.result):
            future.settle(value, error)

    def _close(self) -> None:
        """An accepted proposal can still be called off."""
        if not self._accepted:
            self.dialogue.break_off()
        self._rest()
        if not self.by_hand:  # Otherwise its name would not show that a late answer is for one of the agent's own.
            self._forget()

    def _forget(self) -> None:
        self._set_timer(None)
        if self._listening:
            del self._runtime.talk.calls[self.id, self.who]

    async def wait(self, future: Future) -> Any:
        """The conversation dies with the plan that waits here, unless a `once` keeps it for the plan's return."""
        try:
            return await self._runtime.scheduler.wait(future, self.waiting)
        except BaseException as error:
            if isinstance(error, ActionFailed) and self.protocol == "request" and not self._agreed:
                self._runtime.pursuit().note(error.reason)
            if not (self.kept and isinstance(error, Cancelled)):
                self.abandon()
            raise
