"""Answers questions: by the mind's own function, with a public property, or by leaving them to a plan."""

from typing import TYPE_CHECKING

from pineal.contract.errors import ActionFailed, near_miss
from pineal.mind import arguments
from pineal.mind.exchange import Exchange
from pineal.mind.memory import Belief
from pineal.mind.mind import Answer
from pineal.protocol.acl import Message
from pineal.protocol.faults import describe_crash

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


def answer(runtime: "Runtime", exchange: Exchange, message: Message) -> None:
    """Raises ActionFailed to refuse."""
    question, body = message.content["name"], runtime.memory.records[runtime.id]
    if declared := runtime.mind._answers.get(question):
        _call(runtime, exchange, message, declared)
    elif question not in body.facts:
        runtime.talk.inbox.put(message)
    elif body.kind.properties[question].access == "public":
        exchange.conclude("inform", body.facts[question].value)
    else:
        raise ActionFailed(f"{runtime.id} keeps its {question} to itself", code="refused")


def _call(runtime: "Runtime", exchange: Exchange, message: Message, declared: Answer) -> None:
    question, memory = message.content["name"], runtime.memory
    given = arguments.heard(runtime, question, declared.parameters, message.content["args"])
    names = {"me": runtime.id, "sender": message.sender, **given}
    if not declared.when.holds(memory, arguments.for_condition(declared.when, names)):
        raise ActionFailed(f"{runtime.id} will not say, since it needs {declared.when.text}", code="refused")
    args = arguments.with_beliefs(memory, declared.parameters, given).values()
    try:
        exchange.conclude("inform", declared.function(runtime.agent, Belief(memory, message.sender), *args))
    except ActionFailed:
        raise
    except Exception as error:
        runtime.crashed(f'the answer to "{question}"', error)
        raise ActionFailed(f"{runtime.id}'s answer crashed with {describe_crash(error)}", code="crashed") from None


def give_up_if_unread(runtime: "Runtime", exchange: Exchange, message: Message) -> None:
    """Say that there is no answer, if no plan has picked the question up in half the time allowed."""
    halfway = (exchange.heard_at + exchange.until) / 2
    if runtime.memory.now >= halfway and runtime.talk.inbox.withdraw(message.conversation):
        question = message.content["name"]
        hint = near_miss(question, [*runtime.mind._answers, *runtime.memory.report(runtime.id).values])
        hint = hint or "its mind has no answer() for it, and no plan received it in time"
        exchange.decline(ActionFailed(f"{runtime.id} has no answer to {question!r}; {hint}", code="not_understood"))
