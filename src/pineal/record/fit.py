"""Judges whether a contract still fits a save. What has been added never matters, nor does what the save never used."""

from collections.abc import Iterable
from typing import Any

from pineal.contract.actions import bind
from pineal.contract.errors import ActionFailed, SaveError, near_miss
from pineal.contract.kinds import Kind
from pineal.contract.model import Model
from pineal.contract.values import a_or_an
from pineal.protocol.acl import Message, Report
from pineal.protocol.deliveries import Percept
from pineal.protocol.requests import Act, Believe

_NUMBERS = {"int", "float"}


def outline(model: Model) -> dict[str, Any]:
    """What a save keeps of its contract."""
    return {
        "classes": {name: _exposed(kind) for name, kind in model.ontology.kinds.items()},
        "actions": {name: [p.type.form for p in action.parameters] for name, action in model.actions.items()},
    }


def _exposed(kind: Kind) -> dict[str, str]:
    return {name: prop.type.form for name, prop in kind.properties.items() if prop.access != "hidden"}


class Fit:
    def __init__(self, saved: dict[str, Any], model: Model) -> None:
        self._saved, self._model = saved, model
        self._checked: set[str] = set()

    def _misfit(self, cause: str, name: str = "", options: Iterable[str] = ()) -> SaveError:
        hint = near_miss(name, options)
        return SaveError(f"the contract no longer fits it: {cause}" + (f"; {hint}" if hint else ""))

    def check_class(self, name: str) -> None:
        if name in self._checked:
            return
        self._checked.add(name)
        kinds = self._model.ontology.kinds
        if name not in kinds:
            raise self._misfit(f"it holds {a_or_an(name)}, and the contract has no such class", name, kinds)
        exposed = _exposed(kinds[name])
        for prop, form in self._saved["classes"][name].items():
            if prop not in exposed:
                raise self._misfit(f"it holds {name}.{prop}, which the contract does not expose", prop, exposed)
            if len(forms := {form, exposed[prop]}) > 1 and "any" not in forms and forms != _NUMBERS:
                raise self._misfit(f"{name}.{prop} was of the type {form}, and is now of the type {exposed[prop]}")

    def check(self, message: object) -> None:
        """Call with each of the protocol's messages that the save holds."""
        if isinstance(message, Percept | Report | Believe):
            self.check_class(message.kind)
        elif isinstance(message, Message) and message.channel not in (channels := self._model.channels):
            cause = f"it holds a message on the channel {message.channel!r}, and the contract has no such channel"
            raise self._misfit(cause, message.channel, channels)
        elif isinstance(message, Act) and message.action in self._saved["actions"]:
            self._check_action(message)

    def _check_action(self, request: Act) -> None:
        name, actions = request.action, self._model.actions
        if name not in actions:
            raise self._misfit(f"{request.agent} is doing {name}, and the contract has no such action", name, actions)
        if [p.type.form for p in actions[name].parameters] != self._saved["actions"][name]:
            try:
                bind(name, actions[name].parameters, request.args)
            except ActionFailed as failure:
                raise self._misfit(f"{request.agent} is doing {name}, but now {failure.reason}") from None
