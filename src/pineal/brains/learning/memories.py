"""What is learnt is plain data in a dict, so that any save can hold it and any entity can share it."""

import math
from collections.abc import Mapping
from typing import Any

from pineal.contract.errors import ContractError, SaveError
from pineal.contract.values import FrozenDict, is_id, is_number, native, plain, show

VERSION = 1


def opened(memory: Any, kind: str) -> Any:
    """Itself, once it is known to be empty or of this kind."""
    if not isinstance(memory, Mapping):
        raise TypeError(f"a memory is a dict, empty at first; not {show(memory)}")
    if memory and memory.get("format") != f"pineal {kind}":
        raise SaveError(f"this dict is not a memory of {kind}; give each learner an empty one of its own")
    if memory and memory.get("version") != VERSION:
        raise SaveError(f"this memory is in version {memory.get('version')} of its format, and Pineal reads {VERSION}")
    return memory


def begun(memory: Any, kind: str, **parts: Any) -> Any:
    """Ready to be written to."""
    if isinstance(memory, FrozenDict):
        raise ContractError("this memory is a belief, so only an action can add to it; give the brain a report=")
    if not memory:
        memory.update(format=f"pineal {kind}", version=VERSION, **parts)
    return memory


def as_data(value: Any, what: str) -> Any:
    """With each entity in it as its id."""
    try:
        return plain(value, lambda each: id if is_id(id := native(getattr(each, "id", None))) else None)
    except TypeError as error:
        raise TypeError(f"{what} must be plain data: {error}") from None


def keep_of(half_life: Any) -> float:
    """The share of its weight that a memory keeps with each newer one."""
    if not (is_number(half_life) and 0 < half_life <= math.inf):
        raise ValueError(f"half_life is a count above 0, not {half_life!r}")
    return float(0.5 ** (1 / half_life))
