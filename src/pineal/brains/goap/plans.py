"""What planning comes to."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from pineal.brains.core.standing import listed
from pineal.brains.goap.blame import Chain
from pineal.brains.goap.search import Path
from pineal.contract.values import show


class Step(NamedTuple):
    """One action of a plan."""

    action: str
    args: dict[str, Any]
    cost: float
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(slots=True, repr=False)
class Plan:
    """It is true if the `goal` can be had. It is then the `cheapest` that there is, unless the budget ran short."""

    goal: str | None
    _path: Path | None
    cheapest: bool = False
    _chains: tuple[Chain, ...] = ()
    _preface: str = ""
    _was_cut_short: bool = False  # By its budget.

    def __bool__(self) -> bool:
        return self._path is not None

    @property
    def steps(self) -> tuple[Step, ...]:
        """Each has its `action`'s name, its `args` and its `cost`, and its `str` is such as "chop door"."""
        return tuple(Step(op.schema.name, dict(op.given), cost, op.label) for op, cost in self._path or ())

    @property
    def cost(self) -> float:
        return float("inf") if self._path is None else sum((cost for _, cost in self._path), 0.0)

    @property
    def unreachable(self) -> tuple[str, ...]:
        """With no plan: the facts at the root of that."""
        return tuple(dict.fromkeys(chain[-1][0] for chain in self._chains))

    @property
    def _reason(self) -> str:
        told = [
            ", which needs ".join(f"{fact}{', which' * bool(n)} {why}" for n, (fact, why) in enumerate(chain))
            for chain in self._chains[:3]
        ]
        return ": ".join(filter(None, [self._preface, "; and ".join(told)]))

    def __str__(self) -> str:
        if self.goal is None:
            return "No goal applies."
        if self._path is None:
            return f'There is no plan for "{self.goal}": {self._reason}.'
        if not self._path:
            return f'"{self.goal}" already holds.'
        return f'For "{self.goal}": {listed([op.label for op, _ in self._path])}, at a cost of {show(self.cost)}.'

    def __repr__(self) -> str:
        return f"<Plan. {self}>"
