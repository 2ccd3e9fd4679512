"""The game's say over which waiting requests go ahead in a step."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from pineal.protocol.faults import Faults
from pineal.protocol.requests import Request

R = TypeVar("R", bound=Request)
Policy = Callable[[list[Any]], Iterable[Any]]


class Selection(Generic[R]):
    def __init__(self, what: str, faults: Faults) -> None:
        self._what = what
        self._faults = faults
        self._policy: Policy | None = None
        self._cap: int | None = None

    def configure(self, policy: Policy | None, cap: int | None) -> None:
        if policy is not None and not callable(policy):
            raise TypeError(f"a policy is a function from the waiting requests to those to start, not {policy!r}")
        if cap is not None and (not isinstance(cap, int) or cap < 0):
            raise ValueError(f"cap is the most requests to start in one step, 0 or more, not {cap!r}")
        self._policy, self._cap = policy, cap

    def choose(self, waiting: list[R]) -> list[R]:
        """A policy that crashes, or returns anything but waiting requests, is passed over for that step."""
        if self._policy and waiting:
            try:
                chosen = {id(request): request for request in self._policy(list(waiting))}
                if not chosen.keys() <= set(map(id, waiting)):
                    raise ValueError("a policy must return some of the requests that it was given")
                waiting = list(chosen.values())
            except Exception as error:
                self._faults.crashed(f"the policy for {self._what}", error)
        return waiting[: self._cap]
