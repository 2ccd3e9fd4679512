"""Makes a parcel of each mind, or says which part of it cannot be sent."""

import inspect
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from pineal.contract.errors import ContractError
from pineal.hosts.process.parcels import Parcels
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.protocol.faults import describe_crash


class Shipment(NamedTuple):
    key: int
    parcel: bytes
    size: int  # How much had been declared. A mind that has grown since is sent again.


def _functions(mind: Mind) -> list[Any]:
    conditions = [
        each for goal in mind._goals for each in (goal._when, goal._done, goal._drop, goal._best, goal._priority)
    ]
    conditions += [plan.when for goal in mind._goals for plan in goal._plans]
    conditions += [each for terms in mind._agreements.values() for term in terms for each in (term.when, term.priority)]
    plans = [plan.function for goal in mind._goals for plan in goal._plans]
    answers = [answer.function for answer in mind._answers.values()]
    return [*plans, *answers, *(condition.source for condition in conditions if condition)]


class Shipping:
    def __init__(self, parcels: Parcels) -> None:
        self._parcels = parcels
        self._made: WeakKeyDictionary[Mind, Shipment] = WeakKeyDictionary()
        self._keys = itertools.count(1)

    def of(self, mind: Mind) -> Shipment:
        """Raises ContractError."""
        size = len(_functions(mind))
        if mind not in self._made or self._made[mind].size != size:
            try:
                self._made[mind] = Shipment(next(self._keys), self._parcels.dumps(mind), size)
            except Exception as error:
                raise ContractError(
                    f"this mind cannot be sent to a worker: {next(self._obstacles(_functions(mind), set()), '')}"
                    f"{describe_crash(error)}; give the agent data through params=, or make that in a module of minds"
                ) from None
        return self._made[mind]

    def forget(self, mind: Mind) -> None:
        self._made.pop(mind, None)

    def _obstacles(self, functions: list[Any], seen: set[int]) -> Iterator[str]:
        for function in functions:
            if inspect.isfunction(function) and id(function) not in seen and not self._can_send(function):
                seen.add(id(function))
                named = inspect.getclosurevars(function)
                for name, value in {**named.globals, **named.nonlocals}.items():
                    if inspect.isfunction(value):
                        yield from self._obstacles([value], seen)
                    elif not isinstance(value, Goal | Mind) and not self._can_send(value):
                        yield f"{function.__name__} uses {name}, and pickling that raised "

    def _can_send(self, value: Any) -> bool:
        try:
            self._parcels.dumps(value)
        except Exception:
            return False
        return True
