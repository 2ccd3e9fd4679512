"""What an agent does with a message: from another AgentSpeak agent, a Python mind or a player."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pineal.brains.agentspeak import endings, mail, revision
from pineal.brains.agentspeak.intentions import Event
from pineal.brains.agentspeak.language.ordering import told_by
from pineal.brains.agentspeak.language.terms import (
    FALSE,
    MISHAPS,
    SELF,
    Failure,
    Lit,
    Term,
    Var,
    annotation,
    is_op,
    listed,
    split,
    spread,
    with_each_literal,
)
from pineal.brains.agentspeak.language.unifying import renamed
from pineal.brains.agentspeak.language.writing import brief, text_of
from pineal.brains.agentspeak.plans import plans_in
from pineal.brains.agentspeak.queries import holds
from pineal.brains.agentspeak.values import as_name, to_term, to_value
from pineal.protocol import acl
from pineal.protocol.acl import Message

if TYPE_CHECKING:
    from pineal.brains.agentspeak.reasoner import Reasoner

_RECEIVED = (mail.RECEIVED, 4, "")


# From other AgentSpeak agents.


def intercept(agent: "Reasoner", message: Message) -> bool:
    if not mail.is_for_us(agent, message):
        return False
    sender = to_term(message.sender)
    try:
        if mail.PARAMETER not in message.extras:
            _hear_python(agent, message, sender)
            return True
        force, term = message.extras[mail.PARAMETER], mail.term_of(message.content)
        if message.in_reply_to is not None and _answered(agent, message.conversation, term, sender):
            return True
        if agent.library.relevant("+!", _RECEIVED) or agent.runtime.intentions.suspended:
            annots = Lit("channel", (to_term(message.channel),)), *SELF
            goal = Lit(mail.RECEIVED, (sender, Lit(force), term, message.conversation), annots)
            agent.post(Event("+!", goal, cause=f"{message.sender} sent it a {force}"))
        else:
            _obey(agent, sender, force, term, message.conversation, message.channel)
    except MISHAPS as error:
        agent.warn(f"it cannot take a message from {message.sender}: {error}")  # Another program may send anything.
    agent.trail.clear()
    return True


def take_by_default(agent: "Reasoner", event: Event) -> bool:
    """For a message that no plan of the program's own has taken."""
    if event.goal.key != _RECEIVED or event.intention is not None or event.op != "+!":
        return False
    sender, named, term, conversation = event.goal.args
    try:
        force, label = text_of(named), text_of(conversation)
        if not (force in ("tell", "tellHow") and _answered(agent, label, term, sender)):
            _obey(agent, sender, force, term, label, text_of(annotation(event.goal, "channel") or agent.setup.channel))
    except MISHAPS as error:
        agent.warn(f"it cannot take a message from {brief(sender)}: {endings.as_failure(error).message}")
    agent.trail.clear()
    return True


def _answered(agent: "Reasoner", label: str, answer: Term, sender: Term) -> bool:
    """The wait's term is the answers so far, and after them how many are to come, or `one`."""
    waiting = (each for each in agent.intentions.values() if each.wait and each.wait.kind == "answer")
    if (intention := next((each for each in waiting if each.wait and each.wait.label == label), None)) is None:
        return False
    assert intention.wait
    *answers, wanted = split(intention.wait.term)[0]
    answers.append(with_each_literal(answer, lambda each: each if each == FALSE else told_by(each, sender)))
    intention.wait.term = listed([*answers, wanted])
    if type(wanted) is not float or len(answers) == wanted:
        endings.wake(agent, intention, listed(answers) if type(wanted) is float else answers[0])
    return True


def _obey(agent: "Reasoner", sender: Term, force: str, content: Term, label: str, channel: str) -> None:
    if force in mail.ASKS:
        _answer(agent, Message("query-ref", to_value(sender), None, None, channel, force, label), content)
        return
    if force == "tellHow":
        agent.add_plans(plans_in(content), Lit("source", (sender,)))
        return
    for term in spread(content):
        if force == "tell" and is_op(term, ":-"):
            revision.change_clause(agent, term, adds=True, first=False)
        elif type(term) is not Lit or force not in mail.FORCES:
            raise Failure("wrong_arguments", f"it has no plan to {force} {brief(term)}")
        elif force == "achieve":
            agent.post(Event("+!", told_by(term, sender), cause=f"{text_of(sender)} asked"))
        elif force == "tell" and term != FALSE:
            revision.add(agent, told_by(term, sender))
        elif force == "untell":
            revision.remove(agent, told_by(term, sender))
        elif force == "signal":
            agent.post(Event("+", told_by(term, sender)))
        elif force == "unachieve":
            agent.call(".drop_desire", (term,))
        elif force == "untellHow":
            agent.call(".remove_plan", (term, sender))


def _answer(agent: "Reasoner", message: Message, question: Term) -> None:
    """Of one of Jason's asks, the message's `protocol` is the force."""
    if message.protocol == "askHow":
        mail.reply(agent, message, listed(agent.library.quoted_for(question)))
    elif message.protocol == "askAll":
        found: list[Term] = []
        holds(agent, question, lambda: found.append(mail.as_believed(agent, question)))
        mail.reply(agent, message, listed(found))
    elif holds(agent, question):
        mail.conclude(agent, message, question, None)
    elif type(question) is Lit and agent.has_plan("+?", question):
        intention = agent.begin(f"{message.sender} asked")
        intention.client = message, question
        agent.post(Event("+?", told_by(question, to_term(message.sender)), intention))
    else:
        mail.conclude(agent, message, question, Failure("test_goal_failed", f"it does not believe {brief(question)}"))


# From Python minds and players.


def _hear_python(agent: "Reasoner", message: Message, sender: Term) -> None:
    force, question = agent.asked.get(message.conversation, ("", None))
    refusal = acl.failure_in(message)
    if not force:
        if refusal:
            agent.warn(f"{message.sender} did not achieve what it was sent: {refusal.reason}")
        return
    many = force == "askAll"
    values: Sequence[Any] = (
        () if refusal else message.content if many and isinstance(message.content, list | tuple) else [message.content]
    )
    answers = []
    for value in values:
        copy = renamed(question)
        if type(copy) is Lit and copy.args and type(copy.args[-1]) is Var:
            answers.append(Lit(copy.name, (*copy.args[:-1], to_term(value))))
        elif value:
            answers.append(copy)
    answer = listed(answers) if many else [*answers, FALSE][0]
    if not _answered(agent, message.conversation, answer, sender):
        _obey(agent, sender, "tell", answer, message.conversation, message.channel)


def take(agent: "Reasoner", message: Message) -> None:
    """What the mind's own agreements and answers have left for its plans."""
    talk, sender, content = agent.runtime.talk, to_term(message.sender), message.content
    if mail.PARAMETER in message.extras and isinstance(content, Mapping):
        content = {key: value for key, value in content.items() if key != "term"}
    if message.overheard or acl.is_free(message):
        if acl.is_call(content) and not message.overheard and message.performative in ("inform", "disconfirm"):
            change = revision.add if message.performative == "inform" else revision.remove
            change(agent, told_by(to_term(content), sender))
        else:
            heard = Lit("overheard" if message.overheard else "heard", (to_term(content),))
            agent.post(Event("+", told_by(heard, sender)))
    elif not acl.opens(message):
        for intention in list(agent.intentions.values()):
            if intention.client and intention.client[0].conversation == message.conversation:
                endings.drop(agent, intention)
    elif message.protocol == "request":
        talk.reply(message, None, None)
        intention = agent.begin(f"{message.sender} asked")
        intention.client = message, (goal := told_by(to_term(content), sender))
        agent.post(Event("+!", goal, intention))
    elif message.protocol in ("ask", "vote", "subscribe"):
        args = [*map(to_term, content["args"]), *[Var("Answer")] * (message.performative != "query-if")]
        try:
            _answer(agent, message, Lit(as_name(content["name"]), tuple(args)))
        except MISHAPS as error:
            mail.conclude(agent, message, None, endings.as_failure(error))
    else:
        talk.reply(message, None, f"{agent.runtime.id} takes requests and questions, but makes no bids or bargains")
    agent.trail.clear()
