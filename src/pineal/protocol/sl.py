"""What the terms of FIPA-SL mean in a message: actions, their order, questions, results and reasons.

A term is plain data, and a function or a predicate is a tuple that starts with its name.
"""

from collections.abc import Mapping
from typing import Any

from pineal.contract.values import is_id
from pineal.protocol.acl import NEGATIVE, Message, is_call, is_reason

REFERENCES = ("iota", "any", "all")
_ABOUT_ACTIONS = ("request", "propose", "cfp", "accept-proposal")
_QUESTIONS = ("query-ref", "subscribe")
_X = "?x"


def head(term: Any) -> str:
    """The name of a function or a predicate, in lower case. Empty for any other term."""
    return term[0].lower() if isinstance(term, tuple) and term and isinstance(term[0], str) else ""


def is_variable(term: Any) -> bool:
    return isinstance(term, str) and term.startswith("?")


def is_reference(term: Any) -> bool:
    """Whether it is such as `(iota ?x (tool bob ?x))`."""
    return head(term) in REFERENCES and len(term) == 3 and is_variable(term[1])


def _actor(message: Message) -> Any:
    """Whose action it is, unless the content says otherwise."""
    if message.performative == "propose" or not message.receivers:
        return message.sender
    return message.receivers[0]


def _steps(term: Any) -> list[dict[str, Any]]:
    """The actions of `(action ...)`, or of several joined by `;`. None at all for any other term."""
    if head(term) == ";" and all(parts := [_steps(part) for part in term[1:]]):
        return [step for part in parts for step in part]
    if not (head(term) == "action" and len(term) == 3 and is_id(term[1]) and (head(term[2]) or type(term[2]) is str)):
        return []
    name, *args = term[2] if head(term[2]) else (term[2],)
    if len(args) == 1 and isinstance(args[0], Mapping):
        return [{"actor": term[1], "name": name, "args": (), "named": args[0]}]
    return [{"actor": term[1], "name": name, "args": tuple(args)}]


def _action(step: Mapping[str, Any], actor: Any) -> tuple[Any, ...]:
    return "action", step.get("actor", actor), (step["name"], *([step["named"]] if "named" in step else step["args"]))


def subject(message: Message) -> Any:
    """The action or the question in a message, as a term."""
    content = message.content
    if not is_call(content):
        return content
    if message.performative in _QUESTIONS:
        return "iota", _X, (content["name"], *content["args"], _X)
    steps = content.get("steps")
    *earlier, term = [_action(step, _actor(message)) for step in (steps if are_steps(steps) else [content])]
    for action in reversed(earlier):
        term = ";", action, term
    return term


def about(message: Message) -> Any:
    """What the answers to a message are about, or None if SL has no form for that."""
    if message.performative == "query-if":
        return (message.content["name"], *message.content["args"]) if is_call(message.content) else None
    return subject(message) if is_call(message.content) and message.protocol != "vote" else None


def are_steps(steps: Any) -> bool:
    return isinstance(steps, tuple) and bool(steps) and all(is_call(step) and "actor" in step for step in steps)


def arranged(steps: tuple[Mapping[str, Any], ...], listener: Any) -> dict[str, Any]:
    """The content of a request for actions in order. It goes by the name of the listener's first."""
    first = next((step for step in steps if step["actor"] == listener), steps[0])
    return {"name": first["name"], "args": first["args"], "steps": steps}


def express(message: Message) -> list[Any]:
    """The content, as SL's list of expressions."""
    content, about, performative = message.content, message.about, message.performative
    if about is None and is_call(content) and performative in (*_ABOUT_ACTIONS, *_QUESTIONS):
        also = content.get("also")
        return [subject(message), *(also if isinstance(also, list) else ())]
    if about is None:
        several = isinstance(content, list) and len(content) > 1 and all(map(head, content))
        return content if several else [_statement(content, performative)]
    if performative != "inform":
        return [about, True if content is None else _statement(content, performative)]
    if is_reference(about):
        return [("=", about, content)]
    if _steps(about):
        return [("done", about) if content is None else ("result", about, content)]
    return [about if content else ("not", about)]


def _statement(content: Any, performative: str) -> Any:
    if is_reason(content) and performative in NEGATIVE:
        return "reason", content["code"], content["reason"]
    return content if head(content) not in ("", "value", "reason") else ("value", content)


def interpret(terms: list[Any], message: Message) -> tuple[Any, Any]:
    """The reverse of `express`: the content, and what it is about."""
    first, *rest = terms
    performative = message.performative
    if performative in _ABOUT_ACTIONS and (steps := _steps(first)) and not (rest and performative == "propose"):
        content = arranged(tuple(steps), _actor(message)) if len(steps) > 1 else steps[0]
        if content.get("actor") == _actor(message):
            del content["actor"]
        return content | ({"also": rest} if rest else {}), None
    if performative in _QUESTIONS and not rest and (question := _question(first)):
        return question, None
    if performative in ("agree", "propose", *NEGATIVE) and len(rest) == 1 and (_steps(first) or is_reference(first)):
        return None if rest[0] is True else _meaning(rest[0], performative), first
    if performative == "inform" and not rest and head(first):
        match head(first), first[1:]:
            case "=", (about, value) if is_reference(about):
                return value, about
            case "result", (about, value) if _steps(about):
                return value, about
            case "done", (about,) if _steps(about):
                return None, about
    return terms if rest else _meaning(first, performative), None


def _question(term: Any) -> dict[str, Any] | None:
    """`(iota ?x (name args... ?x))` is what `me.ask` asks."""
    if not (is_reference(term) and head(term) == "iota" and head(term[2]) not in ("", "and", "or", "not", "=")):
        return None
    name, *args = term[2]
    if not args or args.pop() != term[1] or any(map(is_variable, args)):
        return None
    return {"name": name, "args": tuple(args)}


def _meaning(term: Any, performative: str) -> Any:
    if head(term) == "value" and len(term) == 2:
        return term[1]
    if head(term) == "reason" and len(term) == 3 and performative in NEGATIVE:
        return {"code": term[1], "reason": term[2]}
    return term
