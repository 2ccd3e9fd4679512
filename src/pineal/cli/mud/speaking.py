"""The verbs with which a player speaks and answers."""

import json
from functools import partial

from pineal.cli.mud import blanks
from pineal.cli.mud.moves import PAUSE, Move, Situation, Verb, take
from pineal.cli.mud.words import UnclearError, Words
from pineal.contract.channels import VOICE
from pineal.contract.values import EntityId, to_json
from pineal.inspector.console import is_question
from pineal.inspector.offers import Offer
from pineal.inspector.words import worded


def channels(now: Situation) -> dict[str, Verb]:
    """Each channel's name says something to all on it."""
    offer = now.offers.get("tell//words")
    return {name: partial(say, channel=name) for name in (offer.channels if offer else ())}


def say(now: Situation, words: Words, channel: str | None = None) -> Move:
    if (offer := now.offers.get("tell//words")) is None:
        raise UnclearError("You have no way to speak.")
    return take(offer, [_something(words)], channel or (VOICE if VOICE in offer.channels else None))


def listener(now: Situation, words: Words) -> EntityId:
    reached = {each.who for each in now.offers.values()}
    return words.choose([each for each in now.known() if each[1] in reached], "anyone that you can speak to")


def _theirs(now: Situation, who: EntityId, kind: str) -> list[Offer]:
    return [each for each in now.offers.values() if (each.who, each.kind) == (who, kind)]


def tell(now: Situation, words: Words) -> Move:
    who = listener(now, words)
    offers = {each.name: each for each in _theirs(now, who, "tell")}
    if not offers:
        raise UnclearError(f"You have no way to tell {who} anything.")
    topic = Words(text := _something(words))
    if topic.accept("about") and (name := topic.find((name, name) for name, _ in now.known())) and not topic:
        return take(offers["about"], [name])
    return take(offers["words"], [text])


def ask(now: Situation, words: Words) -> Move:
    who = listener(now, words)
    return _put_to(now, who, "request" if words.accept("to") else "ask", words)


def order(now: Situation, words: Words) -> Move:
    return _put_to(now, listener(now, words), "request", words)


def _put_to(now: Situation, who: EntityId, kind: str, words: Words) -> Move:
    if not (offers := _theirs(now, who, kind)):
        lack = "has no questions that you can ask" if kind == "ask" else "takes no orders from you"
        raise UnclearError(f'{who} {lack}. To speak freely, use "tell".')
    what = f"a question for {who}" if kind == "ask" else f"an order that {who} takes"
    return now.fill(words.choose(blanks.names(offers), what), words)


def _reply(now: Situation, text: str, *, agree: bool) -> Move:
    """It goes to the latest, which is the one that the player has just read."""
    if not now.console.put:
        raise UnclearError('Nobody is waiting for your answer. To speak, use "say".')
    command = {"do": "answer", "number": max(now.console.put), "words": text, "agree": agree}
    return Move(command=command, seconds=PAUSE)


def yes(now: Situation, words: Words) -> Move:
    words.end()
    return _reply(now, "", agree=True)


def no(now: Situation, words: Words) -> Move:
    return _reply(now, words.rest(), agree=False)


def answer(now: Situation, words: Words) -> Move:
    message = now.console.put.get(max(now.console.put, default=-1))
    if message and not is_question(message):  # A counter-offer must not be taken for consent.
        said = {"yes": yes, "no": no}.get(words.word().lower())
        if said is None:
            raise UnclearError(f'{message.sender} wants a "yes" or a "no".')
        return said(now, words)
    if message and message.protocol == "vote":
        options = [(worded(each), json.dumps(each)) for each in to_json(message.content["args"][0])]
        return _reply(now, words.choose(options, "one of the options"), agree=True)
    return _reply(now, _something(words) if message else "", agree=True)


def _something(words: Words) -> str:
    if not (text := words.rest()):
        raise UnclearError("What do you want to say? Put the words on the same line.")
    return text
