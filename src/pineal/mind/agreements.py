"""Decides on others' requests and proposals, and takes on as goals those that the mind agrees to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pineal.contract.actions import show_call
from pineal.contract.conditions import Reading
from pineal.contract.errors import ActionFailed, near_miss
from pineal.contract.values import id_order
from pineal.mind import arguments
from pineal.mind.exchange import Exchange
from pineal.mind.goals import Errand, Goal
from pineal.mind.intentions import Intention
from pineal.mind.memory import Reads
from pineal.mind.mind import Agreement
from pineal.mind.rounds import terms_of
from pineal.protocol import acl, sl
from pineal.protocol.acl import Message
from pineal.protocol.requests import Joint

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


@dataclass(frozen=True)
class _Consent:
    agreement: Agreement
    bound: Mapping[str, Any]  # The arguments.
    names: Mapping[str, Any]  # Those, with `me` and `sender`.
    grounds: Reads
    reason: str = ""


class Agreements:
    """Each `hear_` method raises ActionFailed to refuse."""

    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.serving: Exchange | None = None  # The joint action that it has agreed to.

    def hear_request(self, exchange: Exchange, message: Message) -> None:
        """A request, or the award that follows a bid."""
        message = exchange.opener = self._in_order(message)
        consent, *others = [self._consent(replace(message, content=step)) for step in self._own_steps(message)]
        if "steps" in message.content and any(each.agreement.goal for each in (consent, *others)):
            raise ActionFailed("only actions can be put in order, and not goals", code="not_understood")
        # A goal that is asked for can wait its turn. An action, or what was bid for, is wanted now.
        if consent.agreement.goal is None or message.protocol == "bids":
            self._refuse_if_busy(consent, bidding=message.protocol == "bids")
        self._take_on_request(exchange, message, consent)
        exchange.say("agree")

    def hear_call_for_bids(self, exchange: Exchange, message: Message) -> None:
        runtime, consent = self._runtime, self._consent(self._in_order(message))
        self._refuse_if_busy(consent, bidding=True)
        formula = consent.agreement.cost
        cost = formula.number(runtime.memory, arguments.for_condition(formula, consent.names)) if formula else 0
        if formula and cost is None:
            raise ActionFailed(f"{runtime.id} cannot work out its cost, {formula.text}", code="refused")
        exchange.say("propose", cost)

    def _own_steps(self, message: Message) -> list[Mapping[str, Any]]:
        steps = message.content.get("steps")
        return [step for step in steps if step["actor"] == self._runtime.id] if steps else [message.content]

    def _in_order(self, message: Message) -> Message:
        """SL may give arguments by name."""

        def settle(call: Mapping[str, Any]) -> dict[str, Any]:
            declared = self._declared(replace(message, content=call)) if call.get("named") else None
            args = arguments.by_name(call["name"], declared[0].parameters, call["named"]) if declared else call["args"]
            return {key: value for key, value in call.items() if key != "named"} | {"args": args}

        content = settle(message.content)
        if steps := content.get("steps"):
            content |= sl.arranged(tuple(map(settle, steps)), self._runtime.id)
        return replace(message, content=content)

    def _take_on_request(self, exchange: Exchange, message: Message, consent: _Consent) -> Intention:
        exchange.until = max(exchange.until, until := message.content["until"])
        intention = self._take_on(exchange, message, consent, consent.agreement.goal or self._errand(message, None))
        expiry = self._runtime.scheduler.at(until, lambda: self._expire(intention))
        exchange.over.then(expiry.cancel)
        return intention

    def _take_on_proposal(self, exchange: Exchange, message: Message, consent: _Consent) -> Intention:
        joint = Joint(message.sender, exchange.until + self._runtime.talk.patience(message.channel))
        intention = self._take_on(exchange, message, consent, self._errand(message, joint))
        intention.joint, self.serving = True, exchange
        return intention

    def resume(self, exchange: Exchange) -> Intention | None:
        """Take on again what it had agreed to when it was saved. If the mind has changed too much, say so."""
        runtime, message = self._runtime, exchange.opener
        assert message
        name = message.content["name"]
        try:
            if not (declared := self._declared(message)):
                raise ActionFailed(f"{runtime.id} no longer agrees to {name}", code="refused")
            agreement = declared[min(exchange.agreement, len(declared) - 1)]
            bound = arguments.heard(runtime, name, agreement.parameters, message.content["args"])
        except ActionFailed as failure:
            exchange.decline(failure)
            return None
        consent = _Consent(agreement, bound, {"me": runtime.id, "sender": message.sender, **bound}, {})
        take_on = self._take_on_proposal if message.protocol == "propose" else self._take_on_request
        return take_on(exchange, message, consent)

    def hear_proposal(self, exchange: Exchange, message: Message) -> None:
        message = exchange.opener = self._in_order(message)
        runtime, consent = self._runtime, self._consent(message)
        own, patience = runtime.talk.proposal, runtime.talk.patience(message.channel)
        mutual = own is not None and own.mate == message.sender
        # Agents that all wait for an answer, and all refuse each other as busy, would do so at every retry.
        exchange.crossed |= own is not None and (mutual or own.unanswered)
        if not exchange.crossed:
            self._refuse_if_busy(consent)
        if self.serving or self._own_goes_first(message):
            # Stay silent: the sender will repeat it. Only its last try is refused.
            if runtime.memory.now + 2 * patience >= exchange.until:
                raise ActionFailed(f"{runtime.id} is busy with another joint action", code="busy")
            return
        intention, current = self._take_on_proposal(exchange, message, consent), runtime.intentions.current
        if current and (exchange.crossed or current.pursuit.proposed):
            intention.borrows_from = current
        if own:
            own.call.pause()
        exchange.say("accept-proposal", {"next": own.call.id if own and mutual and own.unanswered else None})

    def _own_goes_first(self, message: Message) -> bool:
        own = self._runtime.talk.proposal
        if own is None or own.performed:
            return False
        return not own.unanswered or id_order(self._runtime.id) < id_order(message.sender)

    def _refuse_if_busy(self, consent: _Consent, *, bidding: bool = False) -> None:
        """A job that it has already taken on would make a new one of the same priority wait."""
        runtime, formula = self._runtime, consent.agreement.priority
        priority = formula.number(runtime.memory, arguments.for_condition(formula, consent.names)) or 0.0
        current = runtime.intentions.current
        engaged = bidding and current and current.asked_by is not None and current.priority == priority
        if current and (current.priority > priority or engaged):
            raise ActionFailed(f'{runtime.id} is busy with "{current.pursuit.text}"', code="busy")

    def _declared(self, message: Message) -> list[Agreement]:
        runtime, name, player = self._runtime, message.content["name"], self._runtime.player
        considered = runtime.talk.responder.considers(name) and runtime.model.find_action(name)
        declared = [
            *([runtime.mind._agreement(name, True, 0)] if considered else ()),
            *(player.agreements(name, message.sender) if player else ()),
            *self._runtime.mind._agreements.get(name, ()),
        ]
        return [each for each in declared if not (each.goal and message.protocol == "propose")]

    def _consent(self, message: Message) -> _Consent:
        """The first of the mind's agreements that covers the message."""
        runtime, memory, name = self._runtime, self._runtime.memory, message.content["name"]
        if not (agreements := self._declared(message)):
            refusal = f"{runtime.id} does not agree to {name}"
            known = [*runtime.model.actions, *(goal.__name__ for goal in runtime.mind._goals)]
            if name not in known and (hint := near_miss(name, known)):
                raise ActionFailed(f"{refusal}; {hint}", code="unknown_action")
            raise ActionFailed(f"{refusal}; its mind has no agree({name})", code="refused")
        for agreement in agreements:
            bound = arguments.heard(runtime, name, agreement.parameters, message.content["args"])
            names = {"me": runtime.id, "sender": message.sender, **bound}
            if agreement.goal:
                arguments.check_entities(memory, name, agreement.parameters, bound)
            with memory.recording() as grounds:
                agreed = agreement.when.holds(memory, arguments.for_condition(agreement.when, names))
            if agreed:
                for id in arguments.entities(agreement.parameters, bound).values() if agreement.goal else ():
                    grounds[id, "pos"] = None
                verdict = agreement.judge(runtime.agent, message.sender, bound) if agreement.judge else True
                if not verdict:
                    raise ActionFailed(f"{runtime.id} will not: {verdict}", code="refused")
                return _Consent(agreement, bound, names, grounds, str(verdict) if agreement.judge else "")
        if agreement.reason is not None:
            raise ActionFailed(f"{runtime.id} refuses to {name}: {agreement.reason}", code="refused")
        when = agreement.when
        needs = when.quote(memory, arguments.for_condition(when, names), None, self._is_public)
        reason = f"{runtime.id} refuses to {name}" + ("" if when.source is False else f", since it needs {needs}")
        raise ActionFailed(reason, code="refused")

    def _is_public(self, reading: Reading) -> bool:
        record = self._runtime.memory.records.get(reading.id)
        prop = record.kind.properties.get(reading.name) if record else None
        return prop is None or prop.access == "public"

    def _errand(self, message: Message, joint: Joint | None) -> Errand:
        runtime, name = self._runtime, message.content["name"]
        args = runtime.to_world(message.content["args"])

        async def errand(me: object) -> Any:
            return await runtime.act(name, args, {"conversation": message.conversation, "joint": joint})

        if joint is None and "steps" in message.content:
            return self._steps_errand(message)
        words = f"{show_call(name, args[1:])} with" if joint else f"{show_call(name, args)} for"
        return Errand(runtime.mind._contract, errand, f"{words} {message.sender}")

    def _steps_errand(self, message: Message) -> Errand:
        runtime, key = self._runtime, acl.key_of(message.sender, message.conversation)
        steps, untagged = (
            runtime.to_world(message.content["steps"]),
            message.sender if acl.is_by_hand(message) else None,
        )
        own = {index: step for index, step in enumerate(steps) if step["actor"] == runtime.id}

        async def in_turn() -> list[Any]:
            return [
                await runtime.act(step["name"], step["args"], terms_of(key, steps, index, untagged=untagged))
                for index, step in own.items()
            ]

        async def errand(me: object) -> Any:
            return await runtime.pursuit().once("steps", in_turn)

        words = ", then ".join(show_call(step["name"], step["args"]) for step in own.values())
        return Errand(runtime.mind._contract, errand, f"{words}, in its turn, for {message.sender}")

    def _take_on(self, exchange: Exchange, message: Message, consent: _Consent, goal: Goal) -> Intention:
        runtime = self._runtime
        exchange.agreement = self._declared(message).index(consent.agreement)
        intention = exchange.intention = Intention(
            runtime,
            acl.key_of(message.sender, message.conversation),
            goal,
            consent.bound if consent.agreement.goal else {},
            lambda: consent.grounds,
            lambda result, failure: self._ended(exchange, result, failure),
            asked_by=message.sender,
            priority=(consent.agreement.priority, consent.names),
        )
        intention.origin = consent.agreement.origin
        intention.pursuit.evidence = runtime.memory.evidence(consent.grounds)
        intention.pursuit.motive = consent.reason
        runtime.intentions.adopt(intention)
        return intention

    def _expire(self, intention: Intention) -> None:
        runtime, pursuit = self._runtime, intention.pursuit
        reason = f'{runtime.id} ran out of time for "{pursuit.text}"'
        runtime.trace.failed(pursuit, "it ran out of time")
        reason += f": {pursuit.failure.reason}" if pursuit.failure else ""
        runtime.intentions.end(intention, failure=ActionFailed(reason, code="expired"))

    def _ended(self, exchange: Exchange, result: Any, failure: ActionFailed | None) -> None:
        exchange.intention = None
        joint = self.serving is exchange
        if joint:
            self.serving = None
            if own := self._runtime.talk.proposal:
                own.call.resume()
            if self._runtime.mind._receipt and not failure:
                self._runtime.mind._receipt(self._runtime.agent, exchange.opener)
        if failure:
            exchange.decline(failure)
        elif joint:  # The world tells both of the result.
            exchange.over.settle()
        else:
            try:
                exchange.say("inform", result)
            except Exception as error:
                self._runtime.crashed("reporting a goal's result", error)
                exchange.say("inform")
