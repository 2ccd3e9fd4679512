"""Answers questions: by the mind's own function, with a public property, or by leaving them to a plan.

A subscription is a question that is answered again at each change, and a vote one whose answer is an option.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pineal.contract.errors import ActionFailed, near_miss, suggest
from pineal.contract.values import EPSILON, show
from pineal.mind import arguments
from pineal.mind.exchange import Exchange
from pineal.mind.memory import Belief
from pineal.mind.watches import Triggers
from pineal.protocol import acl
from pineal.protocol.acl import Message
from pineal.protocol.codec import label
from pineal.protocol.faults import describe_crash

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_GRACE = 10.0  # Seconds that a subscription outlasts its last renewal's deadline.


def answer(runtime: "Runtime", exchange: Exchange) -> None:
    """Raises ActionFailed to refuse."""
    message = exchange.opener
    assert message
    if _can_answer(runtime, message):
        _give(runtime, exchange, _value(runtime, message))
    else:
        runtime.talk.inbox.put(message)
    if message.protocol == "subscribe":
        publish(runtime, exchange)


def _can_answer(runtime: "Runtime", message: Message) -> bool:
    """A question about a property may name its subject, as `(tool bob ?x)` does."""
    question, args = message.content["name"], runtime.to_world(message.content["args"])
    own = question in runtime.memory.records[runtime.id].facts and (not args or args[0] == runtime.id)
    return own or question in runtime.mind._answers


def _value(runtime: "Runtime", message: Message) -> Any:
    question, args, body = message.content["name"], message.content["args"], runtime.memory.records[runtime.id]
    if question in runtime.mind._answers:
        return declared(runtime, message, question, args)
    if body.kind.properties[question].access != "public":
        raise ActionFailed(f"{runtime.id} keeps its {question} to itself", code="refused")
    value = body.facts[question].value
    return value == runtime.to_world(args[1]) if message.performative == "query-if" and len(args) > 1 else value


def declared(runtime: "Runtime", message: Message, question: str, args: Sequence[Any]) -> Any:
    """What the mind's own function says. Raises ActionFailed to refuse."""
    memory, declaration = runtime.memory, runtime.mind._answers[question]
    parameters = declaration.parameters
    given = arguments.heard(
        runtime, question, parameters, args[: len(parameters) if message.protocol == "vote" else None]
    )
    names = {"me": runtime.id, "sender": message.sender, **given}
    if not declaration.when.holds(memory, arguments.for_condition(declaration.when, names)):
        raise ActionFailed(f"{runtime.id} will not say, since it needs {declaration.when.text}", code="refused")
    values = arguments.with_beliefs(memory, parameters, given).values()
    try:
        return runtime.talk.encode(declaration.function(runtime.agent, Belief(memory, message.sender), *values))
    except ActionFailed:
        raise
    except Exception as error:
        runtime.crashed(f'the answer to "{question}"', error)
        raise ActionFailed(f"{runtime.id}'s answer crashed with {describe_crash(error)}", code="crashed") from None


def index_of(runtime: "Runtime", ballot: Any, options: Sequence[Any]) -> int | None:
    """An entity counts as its id."""
    wanted, labels = label(runtime.talk.encode(ballot)), [label(each) for each in runtime.talk.encode(list(options))]
    return labels.index(wanted) if wanted in labels else None


def _give(runtime: "Runtime", exchange: Exchange, value: Any) -> None:
    message = exchange.opener
    assert message
    if message.protocol == "vote" and index_of(runtime, value, message.content["args"][0]) is None:
        cause = "abstains" if value is None else f"chose {show(value)}, which is not an option"
        raise ActionFailed(f"{runtime.id} {cause}", code="refused")
    if not (exchange.serial and exchange.last and label(exchange.last[1]) == label(runtime.talk.encode(value))):
        exchange.say("inform", bool(value) if message.performative == "query-if" else value)


def reply(runtime: "Runtime", exchange: Exchange, value: Any) -> None:
    """A plan's or a player's answer."""
    assert exchange.opener
    try:
        _give(runtime, exchange, value)
    except ActionFailed as failure:
        if value is not None:
            hint = suggest(value, exchange.opener.content["args"][0])
            raise ValueError(f"{value!r} is not one of the vote's options; {hint}") from None
        exchange.decline(failure)


def publish(runtime: "Runtime", exchange: Exchange) -> None:
    """Send each change until the subscription ends, or is no longer renewed."""
    message = exchange.opener
    assert message

    def look() -> None:
        try:
            if _can_answer(runtime, message):
                _give(runtime, exchange, _value(runtime, message))
        except ActionFailed as failure:
            exchange.decline(failure)

    def lapse() -> None:
        if runtime.memory.now + EPSILON >= exchange.until + _GRACE:
            exchange.end(ActionFailed(f"{message.sender} did not renew its subscription", code="expired"))
        elif not exchange.over.done:
            runtime.scheduler.at(exchange.until + _GRACE, lapse)

    triggers = Triggers([], [message.content["name"]])
    triggers.polled = message.content["name"] in runtime.mind._answers
    watch = runtime.watches.add(triggers, [runtime.id], look)
    exchange.over.then(lambda: runtime.watches.remove(watch))
    runtime.scheduler.at(exchange.until + _GRACE, lapse)


def give_up_if_unread(runtime: "Runtime", exchange: Exchange) -> None:
    """Say that there is no answer, if no plan has picked the message up in half the time allowed."""
    message = exchange.opener
    assert message
    if runtime.memory.now < (exchange.heard_at + exchange.until) / 2 or not runtime.talk.inbox.withdraw(message):
        return
    if message.protocol in ("request", "propose", "bids") or not acl.is_call(message.content):
        raise ActionFailed(f"{runtime.id} did not read the message in time", code="refused")
    question = message.content["name"]
    known = [*runtime.mind._answers, *runtime.memory.report(runtime.id).values]
    hint = (
        near_miss(question, set(known) - {question})
        or "its mind has no answer() for it, and no plan received it in time"
    )
    raise ActionFailed(f"{runtime.id} has no answer to {question!r}; {hint}", code="not_understood")
