"""The numbers that a brain is declared with: plain settings, and those that a formula may stand for."""

import math
from collections.abc import Callable
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked
from pineal.brains.core.nodes import Formula
from pineal.brains.core.run import Run
from pineal.contract.errors import ContractError
from pineal.contract.values import is_number

Number = Callable[[Run], float | None]  # None stands for unknown.


def amount(value: Any, what: str, least: float = -math.inf, most: float = math.inf, *, endless: bool = False) -> float:
    """A setting that must be a plain number, and finite unless it may be `endless`."""
    if not (is_number(value) and least <= value <= most and (endless or math.isfinite(value))):
        raise ContractError(f"{what} must be {_bounded(least, most)}, not {value!r}")
    return float(value)


def amount_or_formula(source: Any, what: str, most: float = math.inf) -> Any:
    """Itself, if it is a number from 0 to `most`, or could give one."""
    if not (isinstance(source, str | Formula) or callable(source) or (is_number(source) and 0 <= source <= most)):
        raise ContractError(f"{what} must be {_bounded(0, most)}, or a formula, not {source!r}")
    return checked(source, what)


def _bounded(least: float, most: float) -> str:
    if most < math.inf:
        return f"a number from {least:g} to {most:g}"
    return f"a number, {least:g} or more" if least > -math.inf else "a number"


def optional_number(builder: Builder, source: Any, what: str) -> Number | None:
    return None if source is None else builder.number(source, what)


def share(number: Number | None, run: Run) -> float:
    """From 0 to 1. What is unknown is 0, and what was not given is 1."""
    return 1.0 if number is None else min(max(number(run) or 0.0, 0.0), 1.0)
