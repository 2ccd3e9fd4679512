"""Ready arrays: the properties of a class, read from the game's own numpy columns."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pineal.contract.accessors import Accessor
from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import INSIDE, MOTION, Kind
from pineal.contract.values import native
from pineal.space.sight import Floats
from pineal.space.sightings import MOVED_AT, PACE
from pineal.world.columns import Columns, with_motion
from pineal.world.entity import Entity

Array = NDArray[Any]


def check(kind: Kind, given: Mapping[str, Any]) -> None:
    own = [name for name in kind.sources if name not in ("id", INSIDE)]
    if not given:
        raise TypeError(f"name at least one array, as in use_arrays({kind.name}, pos=positions)")
    for name, array in given.items():
        if name not in own:
            raise ContractError(f"{kind.name} has no property {name!r} that an array could hold; {suggest(name, own)}")
        if not isinstance(array, np.ndarray) or array.ndim == 0:
            raise TypeError(f"{name} must be a numpy array with a row for each entity, not a {type(array).__name__}")
        vectors = array.ndim == 2 and array.shape[1] in (2, 3)
        if name in MOTION and not (array.dtype.kind in "fiu" and (vectors or (name == "facing" and array.ndim == 1))):
            shapes = "(n, 2) or (n, 3)" + (", or (n,) for degrees" if name == "facing" else "")
            raise ValueError(f"{name} must be numbers in the shape {shapes}, not {array.dtype} in {array.shape}")
        if name in MOTION and kind.speed and not kind.move and not array.flags.writeable:
            raise ValueError(f"{name} is read-only, but {kind.name} has a speed, and its walks are written there")
        if array.dtype.kind == "O":
            raise ValueError(f"{name} holds Python objects, whose changes an array does not show; mark those instead")
    if "pos" in given and kind.placeless:
        raise ContractError(f"{kind.name} is placeless, so it has no pos")


class _Column(Accessor):
    """Reads and writes an entity's row of whichever array the game has last given."""

    put: Callable[[Any, Any], None]

    def set(self, obj: Any, value: Any) -> None:
        self.put(obj, value)


class Arrays:
    """Those of one class. `row` finds an object's row; without it, the object or its id is the row."""

    def __init__(self, kind: Kind, given: Mapping[str, Array], row: Accessor | None) -> None:
        self.kind, self.given, self._row = kind, dict(given), row
        self.sources = {**kind.sources, **{name: self._column(name) for name in given}}
        self._last: dict[str, Array] = {}

    def replace(self, given: Mapping[str, Array], row: Accessor | None) -> None:
        def forms(arrays: Mapping[str, Array]) -> dict[str, tuple[int, ...]]:
            return {name: array.shape[1:] for name, array in arrays.items()}

        if forms(given) != forms(self.given):
            had = ", ".join(f"{name} {array.shape}" for name, array in self.given.items())
            raise ContractError(f"{self.kind.name} has the arrays {had}; new ones may differ only in their length")
        self.given, self._row = dict(given), row or self._row

    def row_of(self, obj: Any) -> int:
        own = native(obj)
        finder = self._row or self.kind.sources["id"]
        try:
            row = own if type(own) is int and not self._row else finder.get(obj)
        except AttributeError as error:
            raise ContractError(f"the row of this {self.kind.name} cannot be read: {error}") from None
        if type(row := native(row)) is not int:
            raise ContractError(
                f"{row!r} is no row of {self.kind.name}'s arrays; give each entity its row as its id, "
                'or say where that is kept: use_arrays(..., row="index")'
            )
        return row

    def _column(self, name: str) -> Accessor:
        def index(obj: Any) -> int:
            row, rows = self.row_of(obj), len(self.given[name])
            if not 0 <= row < rows:
                mend = "call use_arrays again when an array has been replaced"
                raise ContractError(f"{self.kind.name}'s {name} has {rows} rows, and so no row {row}; {mend}")
            return row

        def get(obj: Any) -> Any:
            value = self.given[name][index(obj)]
            value = (value.astype(float) if name in MOTION else value).tolist()
            return tuple(value) if name in MOTION and isinstance(value, list) else value

        def put(obj: Any, value: Any) -> None:
            self.given[name][index(obj)] = value

        column = _Column(name, get)
        object.__setattr__(column, "put", put)
        return column

    def motion(self) -> tuple[Floats, Floats]:
        """The positions and the facings, as the kernel takes them."""
        rows = min(map(len, self.given.values()))
        pos, facing = (
            self.given[name] if name in self.given and not self.kind.properties[name].static else np.empty((rows, 0))
            for name in ("pos", "facing")
        )
        return _floats(pos), _floats(facing[:, None] if facing.ndim == 1 else facing)

    def changed_rows(self) -> set[int]:
        """Those in which any other property differs from the last call."""
        rows: set[int] = set()
        for name, array in self.given.items():
            if name in MOTION or self.kind.properties[name].static:
                continue
            last = self._last.get(name)
            if last is None or last.shape != array.shape:
                differs = np.ones(len(array), bool)
            else:
                differs = (array != last) & ((array == array) | (last == last))  # NaN stays NaN.
            if len(found := np.flatnonzero(differs.any(axis=tuple(range(1, differs.ndim))))):
                rows.update(found.tolist())
                self._last[name] = array.copy()
        return rows


def _floats(array: Array) -> Floats:
    return np.require(array, float, ("C_CONTIGUOUS", "ALIGNED", "WRITEABLE", "ENSUREARRAY"))


class Rider(Entity):
    """An entity whose motion goes from the game's arrays to the columns, and becomes Python only when it is read."""

    __slots__ = ("_values", "_version", "columns", "read_in", "row")
    _values: dict[str, Any]

    def __init__(self, *parts: Any) -> None:
        self.columns: Columns | None = None  # While it is in the world.
        self.read_in = self.row = 0
        super().__init__(*parts)

    def _catch_up(self) -> None:
        if (columns := self.columns) and self.read_in != columns.reads:
            self.read_in, slot = columns.reads, self.slot
            if columns.places[slot, 0] != columns.places[slot, 0]:
                return
            manners = columns.manners[slot].tolist()
            values = with_motion(self._values, columns.places[slot].tolist(), manners[:PACE])
            if changed := [name for name in MOTION if values.get(name) != self._values.get(name)]:
                self.changed(changed, manners[MOVED_AT])
                self._values, self._version = values, next(columns.versions)

    @property
    def values(self) -> dict[str, Any]:
        self._catch_up()
        return self._values

    @values.setter
    def values(self, values: dict[str, Any]) -> None:
        self._values = values

    @property
    def version(self) -> int:
        self._catch_up()
        return self._version

    @version.setter
    def version(self, version: int) -> None:
        self._version = version
