"""Scores one option for one character. `bulk` does the same in columns, and must keep to the same order and answers."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import free_names, is_shared, loosely, text_of
from pineal.brains.core.run import Run
from pineal.brains.utility.curves import clip, respond
from pineal.brains.utility.declaring import SLACK, Need, Option
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.values import is_number, show

TRIFLE = 1e-12  # Less urgency than this is only rounding.
WORST = -1e300  # A loss that is divided by a tiny response stops here.
_GLANCE = 1.0  # Seconds. For `falloff`, a mind looks at distances this often, and not at its think rate.

# A line of an explanation: a label, a value, and a note with its terms, to be put together only if it is asked for.
Line = tuple[str, float | None, str, tuple[Any, ...]]


class RuledOut(Exception):
    """With the reason, to follow "as". It holds no figure that drifts, since a new reason is a new explanation."""


class Input:
    """One formula of the brain's, that gives a number."""

    def __init__(self, builder: Builder, source: Any, what: str, target: str | None = None) -> None:
        self.source, self.where, self.text = source, builder.where(what), text_of(source)
        self.read: Callable[[Run], Any] = self._build(builder, what)
        self.is_expression = isinstance(source, str) and not is_shared(source)
        self.remembers = self.is_expression and loosely(source, what).remembers
        if self.remembers and target in free_names(source):
            raise ContractError(f"{self.where} uses held(), which cannot keep count for each {target}")

    def _build(self, builder: Builder, what: str) -> Callable[[Run], Any]:
        return builder.number(self.source, what)

    def known(self, run: Run) -> float:
        found: float | None = self.read(run)
        if found is None:
            raise RuledOut(f"{self.text} was unknown")
        return found

    def finite(self, run: Run) -> float:
        if not math.isfinite(found := self.known(run)):
            raise self.unfit("finite", found)
        return found

    def unfit(self, wanted: str, found: Any) -> ContractError:
        return ContractError(f"{self.where} must be {wanted}, but {self.text} gave {show(found)}")


class Condition(Input):
    def _build(self, builder: Builder, what: str) -> Callable[[Run], Any]:
        return builder.test(self.source, what)


class Advert(Input):
    """It gives how much of each need something fills."""

    def _build(self, builder: Builder, what: str) -> Callable[[Run], Any]:
        value = builder.value(self.source, what)
        return lambda run: self.checked(value(run))

    def checked(self, found: Any) -> Mapping[str, float] | None:
        if found is UNKNOWN or found is None:
            return None
        if not isinstance(found, Mapping) or not all(is_number(each) and each == each for each in found.values()):
            raise self.unfit("a number for each need, as in {'food': 0.5}", found)
        return found


class Urge:
    """A need as it bears on scores."""

    def __init__(self, builder: Builder, need: Need) -> None:
        self.need, what = need, f"the need {need.name}"
        self.level = Input(builder, need.name if need.level is None else need.level, f"the level of {what}")
        self.weight = Input(builder, need.weight, f"the weight of {what}")
        self.where = builder.where(f"the urgency of {what}")
        self.span = abs(need.full - need.empty)

    def state(self, run: Run) -> tuple[float, float, float, float] | None:
        """Its level, how much it lacks, its urgency and its weight. One that is unknown presses for nothing."""
        need = self.need
        try:
            level, weight = self.level.known(run), self.weight.finite(run)
        except RuledOut:
            return None
        lack = clip((need.full - level) / (need.full - need.empty), 0.0, 1.0)
        return level, lack, respond(need.urgency, lack, self.where), weight


class Scorer:
    def __init__(self, builder: Builder, option: Option, urges: Sequence[Urge], combine: str) -> None:
        self.option, self.combine, self.urges = option, combine, {urge.need.name: urge for urge in urges}
        what, target = f'the option "{option.name}"', option.target
        self.where = builder.where(what)
        inputs = [each for urge in urges for each in (urge.level, urge.weight)]

        def given(source: Any, part: str, kind: type[Input] = Input) -> Input:
            inputs.append(kind(builder, source, f"{part} of {what}", target))
            return inputs[-1]

        self.when = None if option.when is True else given(option.when, "the condition", Condition)
        self.weight = given(option.weight, "the weight")
        total = 1.0 if combine == "product" else sum(each.weight for each in option.considerations)
        self.considerations = [
            (each, given(each.formula, f'the consideration "{each.name}"'), each.weight / total)
            for each in option.considerations
        ]
        self.outcomes = [
            (
                each.name,
                None if each.probability is None else given(each.probability, f'the probability of "{each.name}"'),
                given(each.utility, f'the utility of "{each.name}"'),
            )
            for each in option.outcomes
        ]
        offer = option.satisfies
        self.amounts = {n: given(v, f"the {n}") for n, v in offer.items()} if isinstance(offer, dict) else {}
        self.advert = None if offer is None or isinstance(offer, dict) else given(offer, "the advert", Advert)
        self.distance = given(f"distance(me, {target})", "the distance") if option.falloff else None
        self.remembers = any(each.remembers for each in inputs)

    def score(self, run: Run, states: dict[str, Any], lines: list[Line], fills: dict[str, float]) -> float:
        """Raises RuledOut. `states` keeps the needs for all options of one tick. It adds to `lines` and `fills`."""
        if self.when and not self.when.read(run):
            raise RuledOut(f'"{self.when.text}" did not hold')
        factor = self.weight.finite(run)
        if factor != 1:
            lines.append(("weight", factor, self.weight.text if self.weight.text != show(factor) else "", ()))
        if factor <= 0:
            raise RuledOut("it had no weight")
        if self.considerations:
            factor *= self._consider(run, lines)
        worth = self._expect(run, lines) if self.outcomes else 1.0
        if self.option.satisfies is not None:
            relief = self._relieve(run, states, lines, fills)
            if relief <= TRIFLE and not self.outcomes:
                raise RuledOut("it would meet no need")
            worth = worth + relief if self.outcomes else relief
        if self.distance:
            factor *= self._nearness(run, self.distance, lines)
        if factor == 0:
            raise RuledOut("its considerations came to 0")
        # A loss is divided, so that a poorer response never helps an option.
        if not math.isfinite(score := worth * factor if worth >= 0 else max(worth / factor, WORST)):
            raise self.overflow()
        return score

    def overflow(self) -> ContractError:
        return ContractError(f"the score of {self.where} is too large to be a number")

    def _consider(self, run: Run, lines: list[Line]) -> float:
        adds = self.combine == "mean"
        together = 0.0 if adds else 1.0
        for each, given, share in self.considerations:
            reading = given.known(run)
            response = clip(respond(each.curve, reading, given.where) if each.curve else reading, 0.0, 1.0)
            note = "from {}" if each.weight == 1 else "from {}, with weight {}"
            lines.append((each.name, response, note, (reading, each.weight)))
            if response == 0 and not adds:
                raise RuledOut(f'"{each.name}" vetoed it')
            together = together + response * share if adds else together * response**share
        return together

    def _expect(self, run: Run, lines: list[Line]) -> float:
        expected = total = 0.0
        for name, chance, utility in self.outcomes:
            probability = chance.known(run) if chance else max(1 - total, 0.0)
            if chance and not -SLACK <= probability <= 1 + SLACK:
                raise chance.unfit("from 0 to 1", probability)
            if (total := total + probability) > 1 + SLACK:
                raise self.overfull(total)
            worth = utility.finite(run)
            lines.append((name, probability * worth, "probability {} x utility {}", (probability, worth)))
            expected += probability * worth
        return expected

    def overfull(self, total: float) -> ContractError:
        return ContractError(f"the probabilities of {self.where} add up to {total:g}, which is over 1")

    def _relieve(self, run: Run, states: dict[str, Any], lines: list[Line], fills: dict[str, float]) -> float:
        """How much urgency it would remove."""
        offer = self.advert.read(run) if self.advert else {n: each.known(run) for n, each in self.amounts.items()}
        if offer is None:
            raise RuledOut(f"{text_of(self.option.satisfies)} was unknown")
        relief = 0.0
        for name, amount in offer.items():
            if (urge := self.urges.get(name)) is None:
                lines.append((str(name), None, "it has no such need", ()))
                continue
            fills[name] = float(amount)
            if name not in states:
                states[name] = urge.state(run)
            if states[name] is None:
                lines.append((name, None, "its level is unknown", ()))
                continue
            level, lack, urgency, weight = states[name]
            after = respond(urge.need.urgency, clip(lack - amount / urge.span, 0.0, 1.0), urge.where)
            terms = level, float(amount), weight * urgency, weight * after
            lines.append((name, weight * (urgency - after), "at {}, filled by {}: urgency {} to {}", terms))
            relief += weight * (urgency - after)
        return relief

    def _nearness(self, run: Run, distance: Input, lines: list[Line]) -> float:
        host: Any = run._host
        polled = host.in_mind and host.wants.polled
        try:
            away = distance.known(run)
        finally:
            if host.in_mind:
                host.wants.polled = polled
                host.wake_at(run.time + _GLANCE)
        assert self.option.falloff
        lines.append(("nearness", nearness := 1 / (1 + away / self.option.falloff), "{} away", (away,)))
        return nearness
