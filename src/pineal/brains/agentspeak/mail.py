"""Sends messages. Jason's forces travel as FIPA's performatives, so that a Python mind can take them, and answer.

The content is a call, for Python. Where that would lose anything, the whole term goes beside it, under "term".
"""

from typing import TYPE_CHECKING, Any

from pineal.brains.agentspeak.intentions import Event
from pineal.brains.agentspeak.language.packing import Packer, Unpacked
from pineal.brains.agentspeak.language.terms import FALSE, SELF, Failure, Lit, Term, Var
from pineal.brains.agentspeak.language.unifying import renamed, resolve
from pineal.brains.agentspeak.language.writing import brief
from pineal.brains.agentspeak.values import is_plain, to_term, to_value
from pineal.brains.core.tables import freshen
from pineal.contract.values import EntityId, show
from pineal.protocol import acl
from pineal.protocol.acl import Message
from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import Say

if TYPE_CHECKING:
    from pineal.brains.agentspeak.reasoner import Reasoner

# Each force's performative and protocol. One of a program's own is an inform.
FORCES = {
    "tell": ("inform", "tell"),
    "untell": ("disconfirm", "tell"),
    "signal": ("inform", "tell"),
    "achieve": ("request", "request"),
    "unachieve": ("cancel", "tell"),
    "askOne": ("query-ref", "ask"),
    "askAll": ("query-ref", "ask"),
    "askHow": ("query-ref", "tell"),
    "tellHow": ("inform", "tell"),
    "untellHow": ("disconfirm", "tell"),
}
ASKS = ("askOne", "askAll", "askHow")
PARAMETER = "kqml"  # The user-defined parameter that names a message's force.
_OURS = "-kqml"  # The end of the name of each conversation that `send` opens.
RECEIVED = "kqml_received"  # The goal by which a program may take its messages itself.
_MOST_ASKED = 256


def _content(agent: "Reasoner", force: str, term: Term) -> Any:
    """Python is asked a question without its last argument, if that is the variable for the answer."""
    entities = agent.setup.entities(agent)
    if type(term) is not Lit:
        content: dict[str, Any] = {"value": to_value(term, entities), "words": brief(term)}
    else:
        args = term.args[:-1] if force in ASKS and term.args and type(term.args[-1]) is Var else term.args
        content = {"name": term.name, "args": tuple([to_value(each, entities) for each in args])}
    if not is_plain(term):
        packer = Packer()
        content["term"] = [packer.add(term), packer.rows()]
    return agent.runtime.talk.encode(content) if agent.setup.perceives else content


def term_of(content: Any) -> Term:
    """The one that was sent."""
    if "term" in content:
        return Unpacked(content["term"][1]).get(content["term"][0])
    if "value" in content:
        return to_term(content["value"])
    if not (acl.is_call(content) and content["name"]):
        raise ValueError(f"{show(content)} stands for no term")
    return Lit(content["name"], (*map(to_term, content["args"]),))


def send(
    agent: "Reasoner", to: tuple[EntityId, ...] | None, force: str, term: Term, channel: str, answers: str | None = None
) -> str:
    """Returns the name of the conversation."""
    runtime, (performative, protocol) = agent.runtime, FORCES.get(force, FORCES["tell"])
    me, label = runtime.id, answers or runtime.talk.new_conversation() + _OURS
    others = to if to is None or me not in to else tuple(id for id in to if id != me)
    due, terms = None if protocol == "tell" else agent.now + acl.TIMEOUT, (channel, protocol, label)
    message = Message(
        performative,
        me,
        others,
        _content(agent, force, term),
        *terms,
        due,
        in_reply_to=answers,
        extras={PARAMETER: force},
    )
    if force in ASKS:
        agent.asked = agent.asked or {}
        freshen(agent.asked, label, (force, renamed(term)), _MOST_ASKED)
    if others != ():
        sent = runtime.link.ending(runtime.link.post(Say, message).number)
        sent.then(lambda: _warn_if_refused(agent, force, sent.value))
    if others is not to:  # It comes after this step, as any other would.
        later = Lit(RECEIVED, (Lit("self"), Lit(force), renamed(term), label))
        agent.post(Event("+!", later.having(SELF), cause=f"it told itself {brief(term)}"))
    return label


def is_for_us(agent: "Reasoner", message: Message) -> bool:
    """Whether it is one of Jason's forces, or a Python mind's answer to one."""
    is_answer = message.conversation.endswith(_OURS) and message.conversation.startswith(f"{agent.runtime.id}-")
    return not message.overheard and (PARAMETER in message.extras or is_answer)


def _warn_if_refused(agent: "Reasoner", force: str, ending: Ending) -> None:
    if ending.state != "succeeded":
        agent.warn(f"its {force} was not sent: {ending.reason}")


# Answers.


def as_believed(agent: "Reasoner", question: Term) -> Term:
    answer = renamed(question)
    fact = agent.beliefs.find(answer) if type(answer) is Lit else None
    return answer.having(tuple(each for each in fact.annots if each not in SELF)) if fact else answer


def reply(agent: "Reasoner", message: Message, answer: Term) -> None:
    """To one of Jason's asks, whose force is the message's `protocol`."""
    asker = agent.runtime.id if message.sender == "self" else message.sender
    force = "tellHow" if message.protocol == "askHow" else "tell"
    send(agent, (asker,), force, answer, message.channel, message.conversation)


def conclude(agent: "Reasoner", message: Message, term: Term, failure: Failure | None) -> None:
    """Tell whoever asked what has come of it."""
    if message.protocol in ASKS:
        reply(agent, message, FALSE if failure else as_believed(agent, term))
    elif failure:
        agent.runtime.talk.reply(message, None, f"{agent.runtime.id} failed, since {failure.message}")
    else:
        is_question = message.protocol != "request" and message.performative != "query-if"
        answer = to_value(resolve(term.args[-1]), agent.setup.entities(agent)) if is_question else True
        agent.runtime.talk.reply(message, None if message.protocol == "request" else answer, None)
