"""A contract's three models as one value that never changes. The world and the minds read this."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any

from pineal.contract.actions import BUILT_IN_GOTO, GOTO, MOVES, Action
from pineal.contract.channels import VOICE, Channel
from pineal.contract.errors import ContractError, blamed, near_miss, suggest
from pineal.contract.kinds import HeldSubscription, Kind
from pineal.contract.ontology import Ontology
from pineal.contract.time_words import TimeWords
from pineal.contract.types import ValueType, attributes_of
from pineal.contract.values import show

ActionRef = str | Callable[..., Any]


@dataclass(frozen=True)
class Model:
    ontology: Ontology = field(default_factory=Ontology)
    subscriptions: tuple[HeldSubscription, ...] = ()
    actions: Mapping[str, Action] = field(default_factory=lambda: {GOTO: BUILT_IN_GOTO})
    gotos: tuple[Action, ...] = ()  # The game's own ways of walking.
    channels: Mapping[str, Channel] = field(default_factory=lambda: {VOICE: Channel(VOICE, overhear=True)})
    words: TimeWords = field(default_factory=TimeWords)
    family: object = field(default_factory=object)  # Shared by a contract and its copies.
    file: str | None = field(default=None, compare=False)  # That it was read from.
    about: str = field(default="", compare=False)
    types: Mapping[str, ValueType] = field(default_factory=dict, compare=False)  # Those that its file has named.

    @property
    def enums(self) -> list[type[Enum]]:
        properties = [prop.type for kind in self.ontology.kinds.values() for prop in kind.properties.values()]
        parameters = [parameter.type for action in self.own_actions for parameter in action.parameters]
        found = [*properties, *parameters, *self.types.values()]
        for each in found:  # It grows.
            found += [each.items] if each.items else []
        return list({type(choice): None for each in found for choice in each.choices if isinstance(choice, Enum)})

    @property
    def own_actions(self) -> list[Action]:
        """All that the game has declared."""
        return [action for action in (*self.actions.values(), *self.gotos) if not action.built_in]

    def with_action(self, action: Action) -> "Model":
        if action.name == GOTO:
            if any(other.by == action.by for other in self.gotos):
                raise ContractError(f"the contract already has a goto for {' and '.join(action.by) or 'all classes'}")
            return replace(self, gotos=(*self.gotos, action))
        if taken := self.actions.get(action.name):
            mend = "give the file's action its handler with contract.bind" if taken.origin else "pass another name="
            raise ContractError(f"the contract already has an action {action.name!r}; {mend}")
        return replace(self, actions={**self.actions, action.name: action})

    @cached_property
    def posts_contents(self) -> bool:
        """Whether a container that shows what it holds can be known from anywhere."""
        return any(kind.shows and kind.known_to for kind in self.ontology.kinds.values())

    @cached_property
    def has_acoustics(self) -> bool:
        """Whether anything has a loudness, or any sense goes around walls."""
        kinds = self.ontology.kinds.values()
        return any(kind.loudness or any(sense.around for sense in kind.senses.values()) for kind in kinds)

    def action_name(self, ref: ActionRef) -> str:
        """The name that a handler was declared under. It may not be an action's name at all."""
        if not callable(ref):
            return ref if isinstance(ref, str) else show(ref)
        actions = (*self.actions.values(), *self.gotos)
        declared = (action.name for action in actions if (action.handler or action.declared_by) == ref)
        return next(declared, None) or str(getattr(ref, "__name__", ref))

    def find_action(self, name: str) -> Action | None:
        return self.actions.get(name) or MOVES.get(name)

    def action(self, ref: ActionRef) -> Action:
        name = self.action_name(ref)
        if (action := self.find_action(name)) is None:
            hint = near_miss(name, MOVES) if not near_miss(name, self.actions) else None
            raise ContractError(f"the contract has no action {name!r}; {hint or suggest(name, self.actions)}")
        return action

    def goto_for(self, kind: Kind) -> Action | None:
        """The game's own `goto` for a class: the one declared for its nearest ancestor, or else for all."""
        nearest = (action for name in kind.lineage for action in self.gotos if name in action.by)
        return next(nearest, None) or next((action for action in self.gotos if not action.by), None)

    def walks(self, kind: Kind) -> bool:
        return bool(kind.speed or self.goto_for(kind))

    def channel(self, name: str) -> Channel:
        if name not in self.channels:
            raise ContractError(f"the contract has no channel {name!r}; {suggest(name, self.channels)}")
        return self.channels[name]

    def _check_audience(self, kind: Kind, rule: str) -> None:
        """A rule may parse because the class itself has a property, and yet fit nobody since no observer has."""
        others = [other for other in self.ontology.kinds.values() if not other.is_a((kind.name,))]
        for name in re.findall(r"\bme\.(\w+)", rule):
            if name != "id" and not any(name in other.properties for other in others):
                for other in others:
                    if other.cls and other.has_body and name in attributes_of(other.cls):
                        raise ContractError(
                            f"{kind.name}'s known_to reads me.{name}, which {other.name} does not expose; "
                            f"add it to contract.expose({other.name}, ...), if need be as hidden={name!r}"
                        )

    def _check_sound(self, kind: Kind) -> None:
        kinds = self.ontology.kinds.values()
        family = [other for other in kinds if other.is_a((kind.name,))] if kind.damps or kind.loudness else []
        if kind.damps and not any(other.blocks for other in family):
            raise ContractError(f"{kind.name} damps sound only while it blocks; give it blocks= as well")
        if kind.loudness:
            ears = {name for other in kinds for name, sense in other.senses.items() if not sense.walls}
            if not any(ears.intersection(other.sensed_by or ()) for other in family):
                raise ContractError(
                    f'{kind.name} has a loudness, but nothing hears it; declare a sense with walls="around" or '
                    "walls=False, and name that in its sensed_by="
                )

    def check(self) -> None:
        """What can be judged only once all is declared."""
        kinds = self.ontology.kinds.values()
        senses = {"sight", *(name for kind in kinds for name in kind.senses)}
        for channel in self.channels.values():
            if channel.around and not channel.has_range:
                with blamed(channel.origin):
                    raise ContractError(f"the channel {channel.name} goes around walls, so it needs a range=")
        for kind in kinds:
            with blamed(kind.origin):
                self._check_kind(kind, senses)

    def _check_kind(self, kind: Kind, senses: set[str]) -> None:
        if kind.speed and kind.properties["pos"].static:
            raise ContractError(f"{kind.name} has a speed but a static pos; list only what never changes in static=")
        if kind.placeless and kind.has_body and not kind.contained:
            raise ContractError(
                f"{kind.name} is placeless, so it cannot have senses, a voice, a speed or blocks; it perceives "
                "through known_to= and commands=, and talks on a channel with no range"
            )
        if kind.speed and not (kind.move or self.goto_for(kind) or kind.sources["pos"].paths):
            raise ContractError(
                f"{kind.name} has a speed, but its pos is read through a function; give expose a "
                "move=function(object, place) that puts it there"
            )
        self._check_sound(kind)
        if kind.known_to and not kind.has_body:
            self._check_audience(kind, kind.known_to.text)
        for name in kind.sensed_by or ():
            if name not in senses:
                raise ContractError(
                    f"{kind.name} is sensed by {name!r}, which no class has; declare it with "
                    f"contract.sense(...); {suggest(name, senses)}"
                )
