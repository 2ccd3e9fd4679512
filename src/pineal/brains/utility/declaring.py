"""The parts of a utility brain as they are declared, each checked as far as it can be by itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pineal.brains.amounts import amount
from pineal.brains.core.formulas import checked, text_of
from pineal.brains.core.nodes import Behaviour, Formula
from pineal.brains.utility import curves
from pineal.contract.errors import ContractError
from pineal.contract.values import is_number

SLACK = 1e-6  # By which probabilities may miss their bounds, through rounding.


@dataclass(frozen=True)
class Consideration:
    name: str
    formula: Any
    curve: Callable[[float], float] | None
    weight: float


@dataclass(frozen=True)
class Outcome:
    name: str
    probability: Any  # None is what the others leave.
    utility: Any


@dataclass(frozen=True)
class Need:
    name: str
    level: Any  # None if the brain keeps it.
    decay: Any
    urgency: Callable[[float], float]
    weight: Any
    start: float
    empty: float
    full: float


@dataclass(frozen=True)
class Option:
    name: str
    then: Behaviour
    considerations: tuple[Consideration, ...]
    outcomes: tuple[Outcome, ...]
    when: Any
    weight: Any
    target: str | None  # Its name on the blackboard.
    among: Any
    satisfies: Any
    falloff: float | None
    reserve: bool
    inertia: float


def formula(source: Any, what: str) -> Any:
    """Itself, if it could give a number."""
    if isinstance(source, curves.Curve):
        raise ContractError(f'{what} is only a curve; say what it reads, as in consider("me.health", {source})')
    if is_number(source):
        amount(source, what)
    elif not (isinstance(source, str | bool | Formula) or callable(source)):
        raise ContractError(f"{what} must be a number, a formula or a function, not {source!r}")
    return checked(source, what)


def curve_of(curve: Any, what: str) -> Callable[[float], float]:
    if getattr(curve, "__module__", None) == curves.__name__ and not isinstance(curve, curves.Curve):
        raise ContractError(f"{what} is given {curve.__name__} itself; call it, as in {curve.__name__}(...)")
    if not callable(curve):
        raise ContractError(f"{what} must be a curve such as linear(0, 10), or a function of a number, not {curve!r}")
    found: Callable[[float], float] = curve
    return found


def label(name: Any, what: str) -> str:
    if not isinstance(name, str) or not name.strip():
        raise ContractError(f"{what} takes a name first, not {name!r}")
    return name


def consider(
    reading: Any, curve: Callable[[float], float] | None = None, *, weight: float = 1.0, name: str | None = None
) -> Consideration:
    """One reason for an option: a formula, put through a curve, and cut to the range from 0 to 1.

    A response of 0 vetoes the option, and so does a reading that is unknown. `weight` is its share among the option's
    other considerations.
    """
    name = text_of(reading) if name is None else str(name)
    what = f'the consideration "{name}"'
    if amount(weight, f"the weight of {what}", 0) == 0:
        raise ContractError(f"the weight of {what} must be above 0; to ignore it, leave it out")
    curve = None if curve is None else curve_of(curve, f"the curve of {what}")
    return Consideration(name, formula(reading, what), curve, float(weight))


def outcome(name: str, probability: Any, utility: Any) -> Outcome:
    """One way in which an option may turn out. Both are formulas. A `probability` of None is what the others leave."""
    what = f'the outcome "{label(name, "outcome()")}"'
    if is_number(probability):
        amount(probability, f"the probability of {what}", 0, 1)
    elif probability is not None:
        formula(probability, f"the probability of {what}")
    return Outcome(name, probability, formula(utility, f"the utility of {what}"))


def sorted_reasons(reasons: tuple[Any, ...], what: str) -> tuple[tuple[Consideration, ...], tuple[Outcome, ...]]:
    """A bare formula is a consideration. The outcome that takes what is left comes last."""
    outcomes = sorted((each for each in reasons if isinstance(each, Outcome)), key=lambda o: o.probability is None)
    if sum(each.probability is None for each in outcomes) > 1:
        raise ContractError(f"only one outcome of {what} can have None as its probability")
    if (total := sum(each.probability for each in outcomes if is_number(each.probability))) > 1 + SLACK:
        raise ContractError(f"the probabilities of {what} add up to {total:g}, which is over 1")
    considerations = tuple(
        each if isinstance(each, Consideration) else consider(formula(each, f"a consideration of {what}"))
        for each in reasons
        if not isinstance(each, Outcome)
    )
    return considerations, tuple(outcomes)


def checked_offer(satisfies: Any, what: str) -> Any:
    if isinstance(satisfies, Mapping):
        return {need: formula(each, f"what {what} does for {need}") for need, each in satisfies.items()}
    if not (satisfies is None or isinstance(satisfies, str) or callable(satisfies)):
        raise ContractError(f'{what} takes satisfies={{"food": 0.5}}, or a formula that gives that, not {satisfies!r}')
    return checked(satisfies, f"what {what} satisfies")
