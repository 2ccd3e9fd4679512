"""Checks the numbers and the members that sets and variables are given."""

from collections.abc import Callable, Hashable, Mapping
from enum import Enum
from typing import Any

import numpy as np

from pineal.brains.fuzzy.defuzzifying import Floats
from pineal.brains.fuzzy.outlines import HUGE
from pineal.contract.errors import ContractError
from pineal.contract.values import is_number, show


def key_of(member: Any, places: Mapping[Any, int]) -> Any:
    """An enum is found by its name or its value too, and an entity by its id. None if it is not there."""
    others = (member.name, member.value) if isinstance(member, Enum) else (getattr(member, "id", None),)
    return next((key for key in (member, *others) if isinstance(key, Hashable) and key in places), None)


def each_member(value: Any, place: Callable[[Any], int]) -> Any:
    """The place of a member, or an array of those of several."""
    if not isinstance(value, list | np.ndarray):
        return float(place(value))
    members = value.ravel().tolist() if isinstance(value, np.ndarray) else value
    return np.array([place(each) for each in members], float).reshape(getattr(value, "shape", -1))


def numbers_of(value: Any, what: str) -> Any:
    """A float that is not NaN, or an array, which has yet to be checked for that."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "fiub":
        raise ContractError(f"{what} must be a number or an array of them, not {show(value)}")
    if array.ndim:
        return array
    check_no_nan(array, what)
    return float(array)


def check_no_nan(values: Floats, what: str) -> None:
    if (found := np.isnan(values)).any():
        raise ContractError(f"{what} is NaN" + (f" at {np.argwhere(found)[0].tolist()}" if values.ndim else ""))


def finite(value: Any, what: str) -> float:
    if not (is_number(value) and abs(value) < HUGE):
        raise ContractError(f"{what} must be a finite number, not {show(value)}")
    return float(value)
