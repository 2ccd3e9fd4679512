"""The verbs with which a player acts, walks and waits."""

from functools import partial

from pineal.cli.mud import bearings, blanks
from pineal.cli.mud.moves import PAUSE, Move, Situation, Verb, take
from pineal.cli.mud.words import UnclearError, Words
from pineal.contract.actions import GOTO
from pineal.inspector.words import worded

_WAIT = 5.0  # Seconds, of a plain `wait`.


def wait(_: Situation, words: Words) -> Move:
    seconds = blanks.number(words.word().lower().removesuffix("s")) if words else _WAIT
    words.find([("seconds", True)])
    if seconds is None or seconds <= 0 or words:
        raise UnclearError('"wait" takes a number of seconds, above 0.')
    return Move(["Time passes."], seconds=seconds)


def done(now: Situation, words: Words) -> Move:
    duties = [(text, text) for text, said in now.console.attend() if said]
    duty = words.choose(duties, "a duty that waits for your word")
    words.end()
    return Move([f"Done: {duty}."], {"do": "claim", "words": duty}, PAUSE)


def do(now: Situation, words: Words) -> Move:
    return words.choose(actions(now).items(), "an action")(now, words)


def actions(now: Situation) -> dict[str, Verb]:
    """Also those that are not possible now, so that a word does not change its meaning."""
    kind = now.memory.records[now.memory.me].kind if now.seat else None
    own = [name for name, each in now.world._model.actions.items() if kind and kind.is_a(each.by)]
    return {name.replace("_", " "): partial(_act, name) for name in own if name != GOTO}


def _act(name: str, now: Situation, words: Words) -> Move:
    if offer := now.offers.get(f"do//{name}") or now.offers.get(f"propose//{name}"):
        return now.fill(offer, words)
    action = now.world._model.action(name)
    for each in action.parameters:
        if each.required and each.type.form == "entity" and not now.memory.others(each.type.kinds):
            raise UnclearError(f"You know of no {each.name} to {name.replace('_', ' ')}.")
    needs = action.needs
    cause = f"; it needs {needs.text}" if needs and not needs.opaque else ""
    raise UnclearError(f"You cannot {name.replace('_', ' ')} just now{cause}.")


def directions(now: Situation) -> dict[str, Verb]:
    """Two names for one way share a verb, or the beginning of both would be taken for ambiguous."""
    exits = bearings.exits(now.memory) if now.seat else {}
    walks: dict[str, Verb] = {way: partial(_walk, way) for way in (*bearings.COMPASS, *exits)}
    return {short: walks[way] for short, way in bearings.SHORT.items()} | walks


def go(now: Situation, words: Words) -> Move:
    offer = now.offers.get(f"do//{GOTO}")
    places = [(name, name) for name in (offer.blanks[0].choices or () if offer else ())]
    ways = [*bearings.SHORT.items(), *((way, way) for way in (*bearings.COMPASS, *bearings.exits(now.memory)))]
    if not words:
        raise UnclearError('Go where? Name a direction, or something that "look" lists.')
    return _walk(words.choose([*places, *ways], "anywhere that you know of"), now, words)


def _walk(where: str, now: Situation, words: Words) -> Move:
    words.end()
    memory, offer = now.memory, now.offers.get(f"do//{GOTO}")
    ways = {bearings.SHORT.get(way, way): worded(to) for way, to in bearings.exits(memory).items()}
    if offer and (place := ways.get(bearings.SHORT.get(where, where), where)) in (offer.blanks[0].choices or ()):
        return take(offer, [place])
    here = memory.records[memory.me].value("pos")
    if here and where in bearings.COMPASS and (point := bearings.stride(here, where, now.level)):
        return Move(command={"do": "walk", "to": point})
    raise UnclearError(f"You cannot go {where} from here.")
