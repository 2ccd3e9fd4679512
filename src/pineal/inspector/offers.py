"""What a player's body can do and say just now, worked out from its own beliefs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pineal.contract.actions import GOTO
from pineal.contract.channels import VOICE
from pineal.contract.errors import ContractError
from pineal.contract.types import ENTITY, TEXT, Parameter
from pineal.contract.values import EntityId
from pineal.facade import World
from pineal.inspector.words import ref, worded
from pineal.mind.charter import Charter
from pineal.mind.mind import Mind
from pineal.mind.options import options
from pineal.mind.runtime import Runtime

_MOST_LISTENERS, _MOST_CHOICES = 30, 60  # The nearest. Only the page's lists of choices are cut short.

Met = dict[EntityId, tuple[Mind, list[str]]]  # Each agent that the player knows of: its mind, and what it owes.


class Blank(NamedTuple):
    """An argument to fill in: one of the `choices`, or if there are none, something typed."""

    parameter: Parameter
    choices: dict[str, Any] | None  # By their words.


class Offer(NamedTuple):
    kind: str  # "do", "propose", "request", "ask" or "tell".
    who: EntityId | None
    name: str
    words: str
    blanks: tuple[Blank, ...] = ()
    channels: tuple[str, ...] = ()
    goal: Charter | None = None  # That a request is for.

    @property
    def key(self) -> str:
        return f"{self.kind}/{'' if self.who is None else ref(self.who)}/{self.name}"

    @property
    def required(self) -> tuple[Blank, ...]:
        """The blanks that must be filled. They come first."""
        return tuple(blank for blank in self.blanks if blank.parameter.required)

    def as_json(self) -> dict[str, Any]:
        blanks = [[each.parameter.name, each.choices and list(each.choices)[:_MOST_CHOICES]] for each in self.required]
        who = None if self.who is None else ref(self.who)
        return {
            "key": self.key,
            "kind": self.kind,
            "who": who,
            "words": self.words,
            "blanks": blanks,
            "channels": self.channels,
        }


def _blanks(seat: Runtime, parameters: Sequence[Parameter], allowed: Any = None) -> tuple[Blank, ...] | None:
    """None if it knows of nothing that could fill a required one. `allowed` has an option's schema for each."""
    blanks: list[Blank] = []
    for parameter in parameters:
        wanted = parameter.type
        values: Any = wanted.choices or ((True, False) if wanted.form == "bool" else None)
        if wanted.form == "entity":
            possible = (allowed or {}).get(parameter.name, {}).get("enum")
            values = [id for id in seat.memory.others(wanted.kinds) if possible is None or id in possible]
            if not values:
                return None if parameter.required else tuple(blanks)
        blanks.append(Blank(parameter, values and {worded(value): value for value in values}))
    return tuple(blanks)


def _channels(seat: Runtime, who: EntityId | None, protocol: str) -> tuple[str, ...]:
    """Those that reach furthest come first."""
    kinds = [seat.memory.records[id].kind for id in (seat.id, who) if id is not None]
    usable = [
        channel
        for channel in seat.model.channels.values()
        if protocol in channel.says
        and all(kind.is_a(channel.by) for kind in kinds)
        and (channel.name != VOICE or channel.range or kinds[0].voice)
    ]
    return tuple(channel.name for channel in sorted(usable, key=lambda channel: channel.has_range))


def _own(seat: Runtime) -> Iterator[Offer]:
    for option in options(seat, None):
        action, allowed = seat.model.action(option.name), option.schema["properties"]
        if action.name == GOTO:
            target = allowed["target"]
            places: list[EntityId] = next(
                (each["enum"] for each in target.get("anyOf", [target]) if "enum" in each), []
            )
            if choices := {worded(id): id for id in places}:
                yield Offer("do", None, GOTO, "walk to", (Blank(action.parameters[0], choices),))
        elif (blanks := _blanks(seat, action.parameters, allowed)) is not None:
            channels = _channels(seat, None, "propose") if action.joint else ()
            yield Offer(
                "propose" if action.joint else "do", None, action.name, action.name.replace("_", " "), blanks, channels
            )


def _words(goal: Charter) -> str:
    return goal._text.replace("{", "[").replace("}", "]")


def _of_mind(seat: Runtime, who: EntityId, mind: Mind, owed: list[str]) -> Iterator[Offer]:
    channels = _channels(seat, who, "request")
    for name in dict.fromkeys([*owed, *mind._agreements]) if channels else ():
        try:
            agreement = next(iter(mind._agreements.get(name, ())), None) or mind._agreement(name, True, 0)
        except ContractError:  # Its role owes what its mind cannot do.
            continue
        joint = agreement.goal is None and seat.model.action(name).joint
        if not joint and (blanks := _blanks(seat, agreement.parameters)) is not None:
            words = _words(agreement.goal) if agreement.goal else name.replace("_", " ")
            yield Offer("request", who, name, words, blanks, channels, agreement.goal)
    channels = _channels(seat, who, "ask")
    for question, answer in mind._answers.items() if channels else ():
        if answer.listed and (blanks := _blanks(seat, answer.parameters)) is not None:
            yield Offer("ask", who, question, f"{question}?", blanks, channels)


def offers(world: World, seat: Runtime, met: Met) -> Iterator[Offer]:
    """`met` is kept up to date, so that one who leaves the world unseen is still there to be spoken to."""
    yield from _own(seat)
    agents, director = world._host.agents, world._assembly.director
    known = seat.memory.others(())
    for id in filter(agents.__contains__, known):
        services = director.handouts.of(id).part.services if director else ()
        met[id] = agents[id].mind, [each.name for each in services if seat.id in each.clients]
    for id in met.keys() - known:
        del met[id]
    topics = {worded(id): id for id in known}
    for who in [*[id for id in known if id in met][:_MOST_LISTENERS], None]:
        if who is not None:
            yield from _of_mind(seat, who, *met[who])
        if channels := _channels(seat, who, "tell"):
            if topics:
                yield Offer(
                    "tell", who, "about", "tell what I know of", (Blank(Parameter("what", ENTITY), topics),), channels
                )
            yield Offer("tell", who, "words", "say", (Blank(Parameter("words", TEXT), None),), channels)
