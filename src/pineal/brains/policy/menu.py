"""A contract's actions as one numbered list, and which of them an agent believes possible."""

import functools
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pineal.brains.naming import words_for
from pineal.brains.policy.observing import Call, Row, Scene
from pineal.contract.actions import GOTO, Action
from pineal.contract.channels import VOICE
from pineal.contract.kinds import EXITS, Kind
from pineal.contract.model import Model
from pineal.contract.types import Parameter
from pineal.contract.values import a_or_an, is_id, to_json
from pineal.mind.memory import Memory
from pineal.mind.options import options
from pineal.mind.runtime import Runtime

CARRY_ON, STOP = 0, 1

_MOST_COMBINATIONS = 2_000  # Of one action's arguments.
_EXITS = 8
_COMPASS = {
    "east": (1, 0),
    "south-east": (1, 1),
    "south": (0, 1),
    "south-west": (-1, 1),
    "west": (-1, 0),
    "north-west": (-1, -1),
    "north": (0, -1),
    "north-east": (1, -1),
}
_NONE = object()  # There is no such argument at the moment, as when a row is empty.


class _Argument(NamedTuple):
    label: str
    value: Callable[[Memory, Scene], Any]


class _Verb(NamedTuple):
    action: Action
    arguments: dict[str, list[_Argument]]  # A parameter that is not here takes its default.
    start: int


class Menu:
    def __init__(
        self, model: Model, own: Kind, rows: Sequence[Row], choices: Mapping[str, Sequence[Any]], stride: float
    ) -> None:
        self._model, self._own, self._rows, self._stride = model, own, rows, stride
        self.labels = ["carry on", "stop"]
        self.left_out: dict[str, str] = {}
        self.verbs: dict[str, _Verb] = {}
        self._entries: list[tuple[str, tuple[_Argument, ...]]] = [("", ())] * len(self.labels)
        for action in model.actions.values():
            if own.is_a(action.by) and (action.name != GOTO or model.walks(own)):
                listed = {p.name: choices.get(f"{action.name}.{p.name}") for p in action.parameters}
                self._add(action, listed)
        self._actions = {name: verb.action for name, verb in self.verbs.items()}

    def _add(self, action: Action, listed: Mapping[str, Sequence[Any] | None]) -> None:
        arguments, name, voice = {}, action.name, self._model.channel(VOICE)
        if action.joint and not ((voice.range or self._own.voice) and "propose" in voice.says):
            self.left_out[name] = f"it is joint, and {a_or_an(self._own.name)} cannot propose by voice"
            return
        for p in action.parameters:
            given = listed[p.name]
            found = list(map(_constant, given)) if given else self._arguments(action, p)
            if found:
                arguments[p.name] = found
            elif p.required:
                cause = "that has no row" if p.type.form == "entity" else "whose values are not listed"
                self.left_out[name] = f"its {p.name} is {p.type}, {cause}"
                return
            else:
                self.left_out[f"{name}.{p.name}"] = "it keeps its default, as its values are not listed"
        if (count := math.prod(map(len, arguments.values()))) > _MOST_COMBINATIONS:
            self.left_out[name] = f"its arguments make {count:,} combinations, and the most is {_MOST_COMBINATIONS:,}"
            return
        parameters = tuple(_narrowed(p, listed[p.name]) for p in action.parameters)
        self.verbs[name] = _Verb(replace(action, parameters=parameters), arguments, len(self.labels))
        for combination in itertools.product(*arguments.values()):
            self.labels.append(f"{name} {', '.join(each.label for each in combination)}".strip())
            self._entries.append((name, combination))

    def _arguments(self, action: Action, parameter: Parameter) -> list[_Argument]:
        wanted, rows, kinds = parameter.type, list(enumerate(self._rows)), self._model.ontology.kinds
        placed = [(place, row) for place, row in rows if row.kind.contained or not row.kind.placeless]
        around = [_Argument(name, functools.partial(_beside, way, self._stride)) for name, way in _COMPASS.items()]
        if action.name == GOTO:
            exits = range(_EXITS if any(kind.is_room for kind in kinds.values()) else 0)
            found = around + [_Argument(f"exit[{n}]", functools.partial(_exit, n)) for n in exits]
            return found + [_Argument(row.name, functools.partial(_entity, place)) for place, row in placed]
        if wanted.choices or wanted.form == "bool":
            found = list(map(_constant, wanted.choices or (True, False)))
        elif wanted.form == "point":
            found = around + [_Argument(row.name, functools.partial(_position, place)) for place, row in placed]
        elif wanted.form == "entity":
            # A row of a base class may hold one that fits.
            fit = {
                name
                for kind in kinds.values()
                if kind.is_a(wanted.kinds) and not kind.is_event
                for name in kind.lineage
            }
            found = [_Argument(row.name, functools.partial(_entity, n)) for n, row in rows if row.kind.name in fit]
            index = action.parameters.index(parameter)
            another = (action.reach and index == action.target) or (action.joint and index == 0)
            found += [_Argument("me", lambda _, scene: scene.me.id)] * (self._own.is_a(wanted.kinds) and not another)
        else:
            return []
        return found + [_constant(None)] * wanted.optional

    def mask(self, runtime: Runtime, scene: Scene) -> NDArray[np.int8]:
        mask, memory = np.zeros(len(self.labels), np.int8), runtime.memory
        mask[CARRY_ON] = mask[STOP] = 1
        for option in options(runtime, None, self._actions):
            verb, schemas = self.verbs[option.name], option.schema["properties"]
            each_fits = [
                [_fits(argument.value(memory, scene), schemas[name], option.name) for argument in arguments]
                for name, arguments in verb.arguments.items()
            ]
            fits = list(map(all, itertools.product(*each_fits)))
            mask[verb.start : verb.start + len(fits)] = fits
        return mask

    def call(self, index: int, memory: Memory, scene: Scene) -> Call:
        """For an index after STOP that the scene's mask allows."""
        name, arguments = self._entries[index]
        return Call(name, tuple(each.value(memory, scene) for each in arguments))


def _narrowed(parameter: Parameter, listed: Sequence[Any] | None) -> Parameter:
    """With the listed values as its only ones, so that `needs` is tried on each."""
    if not listed or parameter.type.form == "entity":
        return parameter
    return replace(parameter, type=replace(parameter.type, choices=tuple(listed)))


def _fits(value: Any, schema: Mapping[str, Any], action: str) -> bool:
    if value is _NONE:
        return False
    if action == GOTO:
        forms = schema.get("anyOf", [schema])
        return any(value in form.get("enum", ()) if is_id(value) else "enum" not in form for form in forms)
    return "enum" not in schema or to_json(value) in schema["enum"]


def _constant(value: Any) -> _Argument:
    return _Argument(words_for(value), lambda *_: value)


def _entity(place: int, _: Memory, scene: Scene) -> Any:
    return _NONE if (id := scene.ids[place]) is None else id


def _position(place: int, memory: Memory, scene: Scene) -> Any:
    return _NONE if (id := scene.ids[place]) is None else memory.records[id].value("pos") or _NONE


def _beside(way: tuple[int, int], stride: float, _: Memory, scene: Scene) -> Any:
    here = scene.me.record.value("pos")
    return (here[0] + way[0] * stride, here[1] + way[1] * stride, *here[2:]) if here else _NONE


def _exit(place: int, memory: Memory, scene: Scene) -> Any:
    room = memory.records.get(scene.me.record.inside)
    exits = (room and room.value(EXITS)) or ()
    rooms = list(exits.values() if isinstance(exits, Mapping) else exits)
    return rooms[place] if place < len(rooms) else _NONE
