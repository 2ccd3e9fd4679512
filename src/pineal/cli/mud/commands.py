"""Finds a typed line's verb. Those that take no time are here; the rest give what the Console obeys."""

from pineal import ContractError, World
from pineal.cli.mud import blanks, doing, manual, sights, speaking
from pineal.cli.mud.moves import Move, Situation, Verb
from pineal.cli.mud.words import UnclearError, Words
from pineal.contract.actions import GOTO
from pineal.contract.errors import near_miss
from pineal.inspector.console import Console
from pineal.inspector.words import worded


class Commands:
    """For one line: time stands still while it lasts."""

    def __init__(self, world: World, console: Console) -> None:
        self._now = Situation(world, console)

    def read(self, line: str) -> Move:
        """Raises UnclearError."""
        now, words, verbs = self._now, Words(line), _verbs(self._now)
        if blanks.number(line) is not None:
            return speaking.answer(now, words)
        if verb := words.find(verbs.items()):
            return verb(now, words)
        first = words.peek() or line.strip()
        hint = near_miss(first, (name for name in verbs if len(name) > 2))
        raise UnclearError(
            f'"{first}" is not a command{f"; {hint}" if hint else "."} To speak, use "say"; or try "help".'
        )


def _verbs(now: Situation) -> dict[str, Verb]:
    """A later one hides an earlier of the same name. `do` still reaches an action that is hidden."""
    return {
        **doing.directions(now),
        **speaking.channels(now),
        **doing.actions(now),
        **dict.fromkeys(("look", "l", "examine"), _look),
        **dict.fromkeys(("go", "walk", GOTO), doing.go),
        "say": speaking.say,
        "tell": speaking.tell,
        "ask": speaking.ask,
        "order": speaking.order,
        "done": doing.done,
        "yes": speaking.yes,
        "no": speaking.no,
        "answer": speaking.answer,
        "why": _why,
        "wait": doing.wait,
        "do": doing.do,
        "help": _help,
        "quit": _quit,
    }


def _look(now: Situation, words: Words) -> Move:
    memory = now.memory
    if not words or (words.accept("around") and not words):
        duties = [f"{text}{' (then: done)' * said}" for text, said in now.console.attend()]
        part = [f"Your part now: {'; '.join(duties)}."] * bool(duties)
        return Move([*filter(None, [now.world._status()]), *sights.surroundings(memory, now.level), *part])
    own = [(name, memory.me) for name in (worded(memory.me), "me", "myself")]
    id = words.choose([*now.known(), *own], "anything that you know of")
    words.end()
    return Move(sights.description(memory, id, now.level))


def _why(now: Situation, words: Words) -> Move:
    agents = [(name, id) for name, id in now.known() if id in now.console.met]
    id = words.choose(agents, "anyone that you know of")
    try:
        why = now.world.why_not(id, words.rest()) if words.accept("not") else now.world.why(id)
    except ContractError as error:
        raise UnclearError(str(error)) from None
    return Move(str(why).split("\n"))


def _help(now: Situation, words: Words) -> Move:
    offers = list(now.offers.values())
    return Move(manual.manual_of(speaking.listener(now, words), offers) if words else manual.manual(offers))


def _quit(_: Situation, words: Words) -> Move:
    words.end()
    return Move(quits=True)
