"""The condition language over whole columns. Characters run down the first axis, and targets along the second.

Each part gives its values, and where those are unknown. So a guard works as it does for one character: what is unknown
on the side that was not taken does not count. Whatever is not covered raises Unfit, and is then worked out row by row.
"""

import ast
import functools
import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import is_number, to_point

Column = tuple[Any, Any]  # Values, and where they are unknown. Each is an array that broadcasts, or a single one.

_KNOWN = np.False_
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
}
_ORDER: dict[type, Callable[..., Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Unfit(Exception):
    """It cannot be worked out in columns."""


class Table:
    """Characters, or targets: columns by property, a structured array, or a list of objects."""

    def __init__(self, given: Any, name: str, axis: int) -> None:
        self._name, self._axis = name, axis
        self._objects: Any = None  # Unless it was given as columns.
        self._given: Mapping[str, Any] = {}
        self._columns: dict[str, Any] = {}
        self._lists: dict[str, list[Any]] = {}
        if given is None or isinstance(given, str | Iterator) or is_number(given):
            raise ContractError(f"{name} must be columns by property, an array or a list of objects, not {given!r}")
        if isinstance(given, np.ndarray) and given.dtype.names:
            given = {field: given[field] for field in given.dtype.names}
        if isinstance(given, Mapping):
            self._given = given
            lengths = {field: len(column) for field, column in given.items() if is_column(column)}
            if len(set(lengths.values())) > 1:
                told = ", ".join(f"{field} has {length}" for field, length in lengths.items())
                raise ContractError(f"the columns of {name} must be equally long, but {told}")
            self.count = next(iter(lengths.values()), 1)
        else:
            self._objects = (
                given if isinstance(given, np.ndarray) else [*given] if isinstance(given, Collection) else [given]
            )
            self.count = len(self._objects)

    def _field(self, field: str) -> Any:
        if field not in self._given:
            raise ContractError(f"{self._name} has no column {field!r}; {suggest(field, self._given)}")
        return self._given[field]

    def column(self, field: str) -> NDArray[Any]:
        if field not in self._columns:
            if self._objects is None:
                found = self._field(field)
            else:
                try:
                    found = [each[field] if isinstance(each, dict) else getattr(each, field) for each in self._objects]
                except (AttributeError, KeyError):
                    raise Unfit from None
            self._columns[field] = along(found, self._axis) if is_column(found) else single(found)
        column: NDArray[Any] = self._columns[field]
        return column

    def places(self) -> NDArray[Any]:
        if isinstance(self._objects, np.ndarray) or (self._objects and to_point(self._objects[0])):
            return along(self._objects, self._axis)
        return self.column("pos")

    def row(self, index: int) -> Any:
        return _Row(self, index) if self._objects is None else self._objects[index]

    def cell(self, field: str, index: int) -> Any:
        if not is_column(found := self._field(field)):
            return found
        if field not in self._lists:
            self._lists[field] = found.tolist() if isinstance(found, np.ndarray) else found
        return self._lists[field][index]


class _Row:
    __slots__ = ("_index", "_table")

    def __init__(self, table: Table, index: int) -> None:
        self._table, self._index = table, index

    def __getattr__(self, field: str) -> Any:
        if field.startswith("_"):
            raise AttributeError(field)
        try:
            return self._table.cell(field, self._index)
        except ContractError as error:
            raise AttributeError(str(error)) from None

    def __dir__(self) -> list[str]:
        return list(self._table._given)


def is_column(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def along(values: Any, axis: int) -> NDArray[Any]:
    """A point's coordinates go on a third axis."""
    if not isinstance(values, np.ndarray) and len({issubclass(kind, str) for kind in set(map(type, values))}) > 1:
        raise Unfit  # numpy would make text of the numbers.
    try:
        array = np.asarray(values)
    except ValueError:
        raise Unfit from None
    if array.dtype.kind not in "biufU" or array.ndim > 2 or (array.dtype.kind == "U" and _has_enums(values)):
        raise Unfit
    return np.expand_dims(array.astype(float, copy=False) if array.dtype.kind == "f" else array, 1 - axis)


def _has_enums(values: Any) -> bool:
    return not isinstance(values, np.ndarray) and set(map(type, values)) != {str}


def single(value: Any) -> NDArray[Any]:
    if is_number(value) or type(value) in (bool, str, np.bool_):
        return along([value], 0)
    if point := to_point(value):
        return along([point], 0)
    raise Unfit


def numbers(values: Any) -> NDArray[Any]:
    if values.dtype.kind == "U" or values.ndim != 2:
        raise Unfit
    found: NDArray[Any] = values.astype(float, copy=False)
    return found


def truth(values: Any) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = values if values.dtype.kind == "b" and values.ndim == 2 else numbers(values) != 0
    return found


def _equal(left: Any, right: Any) -> Any:
    if left.ndim != 2 or right.ndim != 2 or (left.dtype.kind == "U") != (right.dtype.kind == "U"):
        raise Unfit
    return left == right


def _either(test: Any, yes: Column, no: Column) -> Column:
    if yes[0].ndim != 2 or no[0].ndim != 2 or (yes[0].dtype.kind == "U") != (no[0].dtype.kind == "U"):
        raise Unfit
    return np.where(test, yes[0], no[0]), np.where(test, yes[1], no[1]) if yes[1].any() or no[1].any() else _KNOWN


class Columns:
    """`names` has a Table for `me` and for the target, and the values on the blackboard."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        self._names = names

    def _owner(self, node: ast.expr) -> Table:
        if not (isinstance(node, ast.Name) and node.id in self._names):
            raise Unfit
        found = self._names[node.id]
        if isinstance(found, Table):
            return found
        if found is None or is_number(found) or isinstance(found, str | list | tuple | Mapping | Iterator):
            raise Unfit
        return Table(found, node.id, 0)

    def of(self, node: ast.expr) -> Column:
        match node:
            case ast.Constant(value=value):
                return single(value), _KNOWN
            case ast.Name(id=name) if name in self._names:
                found = self._names[name]
                return along(found, 0) if isinstance(found, np.ndarray) else single(found), _KNOWN
            case ast.Attribute(value=owner, attr=field):
                return self._owner(owner).column(field), _KNOWN
            case ast.Subscript(value=owner, slice=ast.Constant(value=int() as index)):
                values, unknown = self.of(owner)
                if values.ndim == 3 and index < values.shape[2]:
                    return values[:, :, index], unknown
            case ast.UnaryOp(op=op, operand=operand):
                values, unknown = self.of(operand)
                if isinstance(op, ast.Not):
                    return ~truth(values), unknown
                return -numbers(values) if isinstance(op, ast.USub) else numbers(values), unknown
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.BoolOp(op=op, values=parts):
                return functools.reduce(functools.partial(_join, isinstance(op, ast.Or)), map(self.of, parts))
            case ast.IfExp(test=test, body=body, orelse=orelse):
                tested, unknown = self.of(test)
                values, further = _either(truth(tested), self.of(body), self.of(orelse))
                return values, unknown | further
            case ast.Compare():
                return self._compare(node)
            case ast.Call(func=ast.Name(id=name), args=args):
                return self._call(name, args)
        raise Unfit

    def _arithmetic(self, node: ast.BinOp) -> Column:
        (left, unknown), (right, further) = self.of(node.left), self.of(node.right)
        left, right, unknown = numbers(left), numbers(right), unknown | further
        values = _ARITHMETIC[type(node.op)](left, right)
        if isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod):
            return values, unknown | (right == 0)
        if isinstance(node.op, ast.Pow):
            return values, unknown | (np.isfinite(left) & np.isfinite(right) & ~np.isfinite(values))
        return values, unknown

    def _compare(self, node: ast.Compare) -> Column:
        left, unknown = self.of(node.left)
        holds: Any = np.True_
        for op, other in zip(node.ops, node.comparators, strict=True):
            if isinstance(op, ast.In | ast.NotIn):
                if not (isinstance(other, ast.Tuple | ast.List | ast.Set) and other.elts and len(node.ops) == 1):
                    raise Unfit
                items = [self.of(item) for item in other.elts]
                among = functools.reduce(operator.or_, (_equal(left, item) for item, _ in items))
                unknown = functools.reduce(operator.or_, (further for _, further in items), unknown)
                return among if isinstance(op, ast.In) else ~among, unknown
            right, further = self.of(other)
            unknown = unknown | (holds & further) if further.any() else unknown
            if type(op) in _ORDER:
                holds = holds & _ORDER[type(op)](numbers(left), numbers(right))
            else:
                holds = holds & (_equal(left, right) if isinstance(op, ast.Eq | ast.Is) else ~_equal(left, right))
            left = right
        return holds, unknown

    def _place(self, node: ast.expr) -> list[Any]:
        """Its coordinates."""
        if isinstance(node, ast.Tuple | ast.List):
            parts = [self.of(item) for item in node.elts]
            axes = [numbers(values) for values, unknown in parts if not unknown.any()]
            if len(axes) == len(parts) and len(axes) in (2, 3) and all(np.isfinite(axis).all() for axis in axes):
                return axes
            raise Unfit
        is_owner = (
            isinstance(node, ast.Name) and not to_point(found := self._names.get(node.id)) and not is_column(found)
        )
        places = self._owner(node).places() if is_owner else self.of(node)[0]
        if places.ndim != 3 or places.shape[2] not in (2, 3):
            raise Unfit
        return [numbers(places[:, :, axis]) for axis in range(places.shape[2])]

    def _call(self, name: str, args: list[ast.expr]) -> Column:
        if name == "distance":
            here, there = map(self._place, args)
            gaps = [a - b for a, b in zip(here, there, strict=False)] + here[len(there) :] + there[len(here) :]
            return np.sqrt(sum(gap * gap for gap in gaps)), _KNOWN
        if name == "known":
            return np.atleast_2d(~self.of(args[0])[1]), _KNOWN
        if name not in ("abs", "round", "min", "max") or (name in ("min", "max") and len(args) == 1):
            raise Unfit
        parts = [self.of(arg) for arg in args]
        values, unknown = [numbers(each) for each, _ in parts], functools.reduce(operator.or_, (u for _, u in parts))
        if name == "abs":
            return np.abs(values[0]), unknown
        if name == "round":
            return np.rint(values[0]), unknown | ~np.isfinite(values[0])
        beats = operator.lt if name == "min" else operator.gt  # As Python's own, which keep the first beside a NaN.
        return functools.reduce(lambda best, other: np.where(beats(other, best), other, best), values), unknown


def _join(stops_at: bool, left: Column, right: Column) -> Column:
    values, unknown = _either(truth(left[0]) == stops_at, left, right)
    return values, left[1] | unknown
