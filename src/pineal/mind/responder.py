"""Conversations that others open. Each is acted on once, and a repeat gets the last answer again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pineal.contract.actions import bind
from pineal.contract.errors import ActionFailed, suggest
from pineal.contract.values import id_order, show_call
from pineal.mind.goals import Goal
from pineal.mind.intentions import Intention
from pineal.mind.memory import Belief, Reads
from pineal.mind.mind import Agreement
from pineal.mind.tasks import Future
from pineal.protocol.acl import Message
from pineal.protocol.faults import describe_crash
from pineal.protocol.requests import Joint

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_MARGIN = 60.0  # Seconds for which a conversation is remembered after its opener must have given up.


@dataclass(eq=False)
class Exchange:
    until: float
    opener: Message | None = None
    heard_at: float = 0.0
    last: tuple[str, Any] | None = None  # The performative and content of the last answer.
    intention: Intention | None = None
    over: Future = field(default_factory=Future)


class Responder:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self._exchanges: dict[str, Exchange] = {}
        self._next_pruning = 0.0
        self.serving: Exchange | None = None  # The joint action that it has agreed to.

    def exchange(self, conversation: str, until: float) -> Exchange:
        now = self._runtime.memory.now
        if now > self._next_pruning:
            self._next_pruning = now + _MARGIN
            self._exchanges = {key: e for key, e in self._exchanges.items() if e.intention or e.until + _MARGIN > now}
        exchange = self._exchanges.setdefault(conversation, Exchange(until))
        exchange.until = max(exchange.until, until)
        return exchange

    def hear(self, message: Message) -> None:
        assert message.reply_by is not None
        exchange, now = self.exchange(message.conversation, message.reply_by), self._runtime.memory.now
        if message.performative == "cancel":
            self._cancel(exchange, message)
        elif exchange.last:
            self._runtime.talk.answer(message, *exchange.last, repeat=True)
        elif exchange.opener and message.protocol == "ask":
            self._nobody_answers(exchange, message)
        elif now <= message.reply_by:
            exchange.opener, exchange.heard_at = message, now
            try:
                {"tell": self._told, "ask": self._asked}.get(message.protocol, self._requested)(exchange, message)
            except ActionFailed as failure:
                self._decline(exchange, failure)

    def reply(self, message: Message, content: Any, refusal: ActionFailed | None = None) -> None:
        exchange = self._exchanges.get(message.conversation)
        if exchange and not exchange.over.done:
            self._decline(exchange, refusal) if refusal else self._conclude(exchange, "inform", content)

    def _say(self, exchange: Exchange, performative: str, content: Any = None) -> None:
        assert exchange.opener
        exchange.last = performative, self._runtime.talk.encode(content)
        self._runtime.talk.answer(exchange.opener, *exchange.last)

    def _conclude(self, exchange: Exchange, performative: str, content: Any = None) -> None:
        self._say(exchange, performative, content)
        exchange.over.settle()

    def _decline(self, exchange: Exchange, failure: ActionFailed) -> None:
        assert exchange.opener
        performative = "reject-proposal" if exchange.opener.protocol == "propose" else "refuse"
        if failure.code in ("not_understood", "bad_arguments"):
            performative = "not-understood"
        self._conclude(exchange, "failure" if exchange.last else performative, _refusal(failure))

    def _cancel(self, exchange: Exchange, message: Message) -> None:
        failure = ActionFailed(f"{message.sender} called it off", code="cancelled")
        exchange.opener = exchange.opener or message
        if exchange.intention:
            self._runtime.intentions.end(exchange.intention, failure=failure)
        else:
            exchange.last = "failure", _refusal(failure)
            self._runtime.talk.answer(message, *exchange.last, repeat=message.repeat)
            exchange.over.settle()

    def _told(self, exchange: Exchange, message: Message) -> None:
        self._runtime.talk.inbox.put(message)
        self._conclude(exchange, "confirm")

    def _asked(self, exchange: Exchange, message: Message) -> None:
        runtime, question = self._runtime, message.content["name"]
        own = runtime.memory.records[runtime.id].kind.properties.get(question)
        if answer := runtime.mind._answers.get(question):
            bound = bind(question, answer.parameters, runtime.to_world(message.content["args"]))
            if not answer.when.holds(runtime.memory, {"me": runtime.id, "sender": message.sender, **bound}):
                raise ActionFailed(f"{runtime.id} will not say, since it needs {answer.when.text}", code="refused")
            entities = {p.name for p in answer.parameters if p.type.form == "entity" and bound[p.name] is not None}
            given = dict(zip(bound, message.content["args"], strict=False))
            args = [Belief(runtime.memory, v) if n in entities else given.get(n, v) for n, v in bound.items()]
            try:
                self._conclude(
                    exchange, "inform", answer.function(runtime.agent, Belief(runtime.memory, message.sender), *args)
                )
            except ActionFailed:
                raise
            except Exception as error:
                runtime.crashed(f'the answer to "{question}"', error)
                raise ActionFailed(
                    f"{runtime.id}'s answer crashed with {describe_crash(error)}", code="crashed"
                ) from None
        elif own and own.access == "private":
            raise ActionFailed(f"{runtime.id} keeps its {question} to itself", code="refused")
        elif own and question in runtime.memory.records[runtime.id].facts:
            self._conclude(exchange, "inform", runtime.memory.read(runtime.id, question))
        else:
            runtime.talk.inbox.put(message)

    def _nobody_answers(self, exchange: Exchange, message: Message) -> None:
        """Say so if no plan has picked a question up in half the time allowed."""
        runtime, question = self._runtime, message.content["name"]
        if 2 * runtime.memory.now >= exchange.heard_at + exchange.until and runtime.talk.inbox.withdraw(
            message.conversation
        ):
            hint = suggest(question, [*runtime.mind._answers, *runtime.memory.report(runtime.id).values])
            self._decline(
                exchange, ActionFailed(f"{runtime.id} has no answer to {question!r}; {hint}", code="not_understood")
            )

    def _requested(self, exchange: Exchange, message: Message) -> None:
        runtime, joint = self._runtime, message.protocol == "propose"
        name, args = message.content["name"], runtime.to_world(message.content["args"])
        agreement, bound, grounds = self._agreement(message, name, args)
        names = {"me": runtime.id, "sender": message.sender, **bound}
        own = runtime.talk.proposals[0] if joint and runtime.talk.proposals else None
        current, priority = runtime.intentions.current, agreement.priority.number(runtime.memory, names) or 0.0
        crossing = own is not None and own.call.who == message.sender
        # A goal that is asked for can wait its turn. An action is wanted now.
        if agreement.goal is None and current and current.priority > priority and not crossing:
            raise ActionFailed(f'{runtime.id} is busy with "{current.pursuit.text}"', code="busy")
        my_turn = (
            own is not None
            and not own.performed
            and not (own.unanswered and id_order(message.sender) < id_order(runtime.id))
        )
        if joint and (self.serving or my_turn):
            # Stay silent: the sender will repeat it. Only its last try is refused.
            if runtime.memory.now + 2 * runtime.talk.patience(message.channel) >= (message.reply_by or 0):
                raise ActionFailed(f"{runtime.id} is busy with another joint action", code="busy")
            return
        until = message.content.get("until") or exchange.until + runtime.talk.patience(message.channel)
        exchange.until = max(exchange.until, until)
        goal = agreement.goal or self._errand(message, name, args, until)
        intention = exchange.intention = Intention(
            runtime,
            message.conversation,
            goal,
            bound if agreement.goal else {},
            lambda: grounds,
            lambda result, failure: self._ended(exchange, result, failure),
            asked_by=message.sender,
            priority=(agreement.priority, names),
        )
        intention.pursuit.evidence = runtime.memory.evidence(grounds)
        intention.retries, intention.resumes = agreement.goal is not None, not joint
        intention.background |= own is not None
        runtime.intentions.adopt(intention)
        if joint:
            self.serving = exchange
            for proposal in runtime.talk.proposals:
                proposal.call.pause()
            self._say(
                exchange, "accept-proposal", {"next": own.call.id if own and crossing and own.unanswered else None}
            )
        else:
            self._say(exchange, "agree")
            expiry = runtime.scheduler.at(until, lambda: self._expire(intention))
            exchange.over.then(expiry.cancel)

    def _agreement(
        self, message: Message, name: str, args: tuple[Any, ...]
    ) -> tuple[Agreement, Mapping[str, Any], Reads]:
        runtime, memory = self._runtime, self._runtime.memory
        agreements = runtime.mind._agreements.get(name)
        if not agreements:
            hint = suggest(name, runtime.mind._agreements)
            hint = hint if hint.startswith("did") else f"its mind has no agree({name})"
            raise ActionFailed(f"{runtime.id} does not agree to {name}; {hint}", code="refused")
        for agreement in agreements:
            bound = bind(name, agreement.parameters, args)
            entities = runtime.check_entities(name, agreement.parameters, bound) if agreement.goal else []
            with memory.recording() as grounds:
                if agreement.when.holds(memory, {"me": runtime.id, "sender": message.sender, **bound}):
                    return agreement, bound, grounds | {(id, "pos"): None for id in entities}

        def public(reading: Any) -> bool:
            prop = (
                memory.records[reading.id].kind.properties.get(reading.name) if reading.id in memory.records else None
            )
            return prop is None or prop.access == "public"

        needs = agreement.when.quote(memory, {"me": runtime.id, "sender": message.sender, **bound}, None, public)
        raise ActionFailed(f"{runtime.id} refuses to {name}, since it needs {needs}", code="refused")

    def _errand(self, message: Message, name: str, args: tuple[Any, ...], until: float) -> Goal:
        """The goal of doing one action for someone."""
        runtime = self._runtime
        joint = Joint(message.sender, until) if message.protocol == "propose" else None

        async def errand(me: object) -> Any:
            return await runtime.act(name, args, conversation=message.conversation, joint=joint)

        text = (
            f"{show_call(name, args[1:])} with {message.sender}"
            if joint
            else f"{show_call(name, args)} for {message.sender}"
        )
        return Goal(runtime.mind._contract, errand, text.replace("{", "{{").replace("}", "}}"))

    def _expire(self, intention: Intention) -> None:
        last = f": {intention.pursuit.failure.reason}" if intention.pursuit.failure else ""
        reason = f'{self._runtime.id} ran out of time for "{intention.pursuit.text}"{last}'
        self._runtime.intentions.end(intention, failure=ActionFailed(reason, code="expired"))

    def _ended(self, exchange: Exchange, result: Any, failure: ActionFailed | None) -> None:
        exchange.intention = None
        joint = self.serving is exchange
        if joint:
            self.serving = None
            for proposal in self._runtime.talk.proposals:
                proposal.call.resume()
        if failure:
            self._decline(exchange, failure)
        elif joint:  # The world tells both of the result.
            exchange.over.settle()
        else:
            try:
                self._conclude(exchange, "inform", result)
            except (TypeError, AttributeError) as error:
                self._runtime.crashed("reporting a goal's result", error)
                self._conclude(exchange, "inform")


def _refusal(failure: ActionFailed) -> dict[str, str]:
    return {"code": failure.code, "reason": failure.reason}
