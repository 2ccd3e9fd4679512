"""A contract's three models as one value that never changes. The world and the minds read this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pineal.contract.actions import BUILT_IN_GOTO, GOTO, Action
from pineal.contract.channels import VOICE, Channel
from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import HeldSubscription
from pineal.contract.ontology import Ontology
from pineal.contract.time_words import TimeWords

ActionRef = str | Callable[..., Any]


@dataclass(frozen=True)
class Model:
    ontology: Ontology = field(default_factory=Ontology)
    subscriptions: tuple[HeldSubscription, ...] = ()
    actions: Mapping[str, Action] = field(default_factory=lambda: {GOTO: BUILT_IN_GOTO})
    channels: Mapping[str, Channel] = field(default_factory=lambda: {VOICE: Channel(VOICE, overhear=True)})
    words: TimeWords = field(default_factory=TimeWords)
    family: object = field(default_factory=object)  # Shared by a contract and its copies.

    def action_name(self, ref: ActionRef) -> str:
        """The name that a handler was declared under. It may not be an action's name at all."""
        if isinstance(ref, str):
            return ref
        declared = (action.name for action in self.actions.values() if action.handler == ref)
        return next(declared, None) or str(getattr(ref, "__name__", ref))

    def action(self, ref: ActionRef) -> Action:
        name = self.action_name(ref)
        if name not in self.actions:
            raise ContractError(f"the contract has no action {name!r}; {suggest(name, self.actions)}")
        return self.actions[name]

    def channel(self, name: str) -> Channel:
        if name not in self.channels:
            raise ContractError(f"the contract has no channel {name!r}; {suggest(name, self.channels)}")
        return self.channels[name]

    def check(self) -> None:
        """What can be judged only once all is declared."""
        kinds = self.ontology.kinds.values()
        senses = {"sight", *(name for kind in kinds for name in kind.senses)}
        for kind in kinds:
            if kind.speed and kind.properties["pos"].static:
                raise ContractError(
                    f"{kind.name} has a speed but a static pos; list only what never changes in static="
                )
            for name in kind.sensed_by or ():
                if name not in senses:
                    raise ContractError(
                        f"{kind.name} is sensed by {name!r}, which no class has; declare it with "
                        f"contract.sense(...); {suggest(name, senses)}"
                    )
