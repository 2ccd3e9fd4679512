"""What a policy was trained on, as data that can be kept in a file, and checked against a contract."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import msgspec
import numpy as np

from pineal.brains.policy.menu import Menu
from pineal.brains.policy.observing import Observer, Row
from pineal.contract.actions import GOTO
from pineal.contract.errors import ContractError, SaveError, suggest
from pineal.contract.files import disk
from pineal.contract.model import Model
from pineal.contract.ontology import KindRef
from pineal.contract.types import ValueType
from pineal.contract.values import is_id, native, plain, to_json, to_point

_Positive = Annotated[float, msgspec.Meta(gt=0)]


class Terms(msgspec.Struct, frozen=True):
    """With a contract, they settle every column and every action."""

    kind: str
    every: _Positive
    stride: _Positive
    nearest: dict[str, Annotated[int, msgspec.Meta(ge=0)]]
    where: dict[str, str]
    choices: dict[str, list[Any]]


class _File(msgspec.Struct, frozen=True):
    encoding: Literal[1]  # The version of the format.
    terms: Terms
    columns: tuple[str, ...]
    actions: tuple[str, ...]
    left_out: dict[str, str]


class Layout:
    """Terms as they work out for one contract."""

    def __init__(self, model: Model, terms: Terms) -> None:
        self.terms, self.kind = terms, model.ontology.kind(terms.kind)
        kinds = {name: model.ontology.kind(name) for name in terms.nearest}
        rows = [Row(f"{name}[{n}]", kinds[name]) for name, count in terms.nearest.items() for n in range(count)]
        choices = {key: _accepted(model, key, values) for key, values in terms.choices.items()}
        self.menu = Menu(model, self.kind, rows, choices, terms.stride)
        me = ValueType("entity", (terms.kind,))
        where = {
            name: model.ontology.parse(text, {"me": me, "it": ValueType("entity", (name,))}, f"where[{name!r}]")
            for name, text in terms.where.items()
        }
        self.observer = Observer(model, self.kind, rows, terms.nearest, where, choices, list(self.menu.verbs))


class Encoding:
    """What each column of an observation, and each index of an action, means for one class of body.

    It comes from a learning environment's `encoding(agent)`, or from `Encoding.load`.
    """

    _file: _File

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("an Encoding comes from env.encoding(agent), or from Encoding.load(path)")

    @classmethod
    def _of(cls, file: _File) -> Self:
        encoding = cls.__new__(cls)
        encoding._file = file
        return encoding

    @classmethod
    def _describing(cls, layout: Layout) -> Self:
        observer, menu = layout.observer, layout.menu
        return cls._of(
            _File(1, layout.terms, tuple(observer.columns), tuple(menu.labels), observer.left_out | menu.left_out)
        )

    @property
    def columns(self) -> tuple[str, ...]:
        """A name for each number in `observation["observation"]`."""
        return self._file.columns

    @property
    def actions(self) -> tuple[str, ...]:
        """A name for each index of the action space, and of `observation["action_mask"]`."""
        return self._file.actions

    @property
    def left_out(self) -> dict[str, str]:
        """Each property, action or parameter that is not encoded in full, with the reason."""
        return dict(self._file.left_out)

    def save(self, path: disk.Location) -> None:
        """Write it as JSON, to be kept beside the policy's weights."""
        disk.write(path, msgspec.json.format(msgspec.json.encode(self._file)) + b"\n")

    @classmethod
    def load(cls, path: disk.Location) -> Self:
        """Read what `save` wrote. It needs neither PettingZoo nor Gymnasium."""
        try:
            return cls._of(msgspec.json.decode(Path(path).read_bytes(), type=_File))
        except (OSError, msgspec.DecodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise SaveError(f"{path} cannot be read as an encoding, in version 1 of the format: {cause}") from None

    def _layout(self, model: Model) -> Layout:
        """Raises ContractError unless every number would mean what it meant in training."""
        layout = Layout(model, self._file.terms)
        for what, then, now in (
            ("action", self.actions, layout.menu.labels),
            ("column", self.columns, layout.observer.columns),
        ):
            for index, (old, new) in enumerate(itertools.zip_longest(then, now)):
                if old != new:
                    raise ContractError(f"{what} {index} was {old!r} in training, and would now be {new!r}")
        return layout

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Encoding) and self._file == other._file

    def __hash__(self) -> int:
        return hash((self.columns, self.actions))

    def __repr__(self) -> str:
        return f"<Encoding for {self._file.terms.kind}: {len(self.columns)} columns, {len(self.actions)} actions>"


def read_nearest(model: Model, nearest: int | Mapping[KindRef, int]) -> dict[str, int]:
    """In the contract's order, so that the order of the caller's mapping means nothing."""
    ontology = model.ontology
    given = nearest.items() if isinstance(nearest, Mapping) else [(name, nearest) for name in ontology.kinds]
    counts = {ontology.kind(ref).name: native(count) for ref, count in given}
    for count in counts.values():
        if type(count) is not int or count < 0:
            raise ValueError(f"nearest is a number of rows, 0 or more, or that for each class; not {count!r}")
    return {name: counts[name] for name in ontology.kinds if name in counts}


def read_where(model: Model, where: Mapping[KindRef, str]) -> dict[str, str]:
    """A function could not be kept in a file."""
    if not (isinstance(where, Mapping) and all(isinstance(text, str) for text in where.values())):
        raise TypeError(f'where is a dict of conditions in text, such as {{Fire: "it.burning"}}, not {where!r}')
    return {model.ontology.kind(ref).name: text for ref, text in where.items()}


def read_choices(model: Model, choices: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
    """As JSON holds them."""
    if not isinstance(choices, Mapping):
        raise TypeError(f'choices is a dict, such as {{"Bot.team": ["red", "blue"]}}, not {choices!r}')
    found = {}
    for key, values in choices.items():
        if not isinstance(values, list | tuple | range | np.ndarray) or not len(values):
            raise ValueError(f"choices[{key!r}] must be a list of one value or more, not {values!r}")
        found[key] = to_json(plain(values))
        if any(found[key].count(value) > 1 for value in found[key]):
            raise ValueError(f"choices[{key!r}] lists a value twice")
        _accepted(model, key, found[key])
    return found


def _accepted(model: Model, key: str, values: Sequence[Any]) -> list[Any]:
    """The values, in the forms that the property or the parameter has."""
    kinds = model.ontology.kinds.values()
    properties = {f"{k.name}.{p.name}": p.type for k in kinds for p in k.properties.values() if p.access != "hidden"}
    parameters = {f"{a.name}.{p.name}": p.type for a in model.actions.values() for p in a.parameters}
    if (wanted := parameters.get(key) or properties.get(key)) is None:
        hint = suggest(key, [*parameters, *properties])
        raise ContractError(f"choices names {key!r}, which is no Class.property or action.parameter; {hint}")
    found = []
    for given in values:
        value = to_point(given) or given
        if not (value is None or isinstance(value, str | int | float | tuple)):
            raise ContractError(f"choices[{key!r}] may list text, numbers, ids and points, but not {given!r}")
        if key == f"{GOTO}.target" and not (is_id(value) or isinstance(value, tuple)):
            raise ContractError(f"each of choices[{key!r}] must be an id or a point, not {given!r}")
        try:
            found.append(value if key not in parameters and wanted.form == "collection" else wanted.accept(value))
        except ValueError as error:
            raise ContractError(f"each of choices[{key!r}] {error}") from None
    return found
