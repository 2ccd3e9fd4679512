"""Makes a plan for one goal: grounds the actions, searches, and accounts for a failure."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import Reader
from pineal.brains.core.run import Run
from pineal.brains.goap import blame, search
from pineal.brains.goap.domain import Domain
from pineal.brains.goap.grounding import Grounding
from pineal.brains.goap.plans import Plan
from pineal.brains.goap.schemas import Aim, Schema, bearing_on
from pineal.brains.goap.situation import Situation
from pineal.brains.goap.supposing import supposing
from pineal.brains.goap.terms import terms_of
from pineal.contract.values import NOTHING

Planning = Iterator[Plan | None]  # None for each pause, and last the plan.
# The steps that have failed, with why; and the targets to which the way was blocked, with by what.
Lessons = tuple[Mapping[str, str], Mapping[Any, Any]]

_WIDER = 5


@dataclass(frozen=True)
class Limits:
    budget: int
    pace: int | None
    nearest: int
    walking: float


class Kit:
    """A planner's goals and actions, as built."""

    def __init__(self, builder: Builder, aims: list[Aim], schemas: list[Schema], limits: Limits) -> None:
        self.aims, self.limits, self._all, model = aims, limits, schemas, builder.model
        blocks = [t for kind in model.ontology.kinds.values() for t in terms_of(kind.blocks, model)] if model else []
        for aim in aims:
            aim.schemas = bearing_on(aim.terms, schemas)
            if any(schema.walks_to for schema in aim.schemas):  # It may have to clear the way.
                aim.schemas = bearing_on([*aim.terms, *blocks], schemas)
        self.schemas = {schema.name: schema for schema in schemas if any(schema in aim.schemas for aim in aims)}
        for schema in self.schemas.values():
            schema.build(builder)
        names = {name for aim in aims for term in aim.terms for name in term.names}
        for schema in self.schemas.values():
            given = {
                name
                for gift in schema.gifts
                for name in (gift.owner or gift.name, *(gift.item.names if gift.item else ()))
            }
            names |= {*given, *(name for term in schema.reads for name in term.names)} - {*schema.parameters, "me"}
        self.readers: dict[str, Reader] = {name: _reader(builder, name) for name in names}

    def situation(self, run: Run, aim: Aim, lessons: Lessons, keep: Iterable[Any] = (), wider: int = 1) -> Situation:
        scope, domain = supposing(run, self.readers), aim.shared
        if domain is None:
            shared = _is_the_same_for_all(aim)
            grounding = Grounding(aim, scope, self.limits.nearest * wider, lessons[1], keep)
            domain = Domain(grounding, scope, shared=shared, walking=self.limits.walking)
            aim.shared = domain if shared else None
        return Situation(domain, scope, lessons[0])

    def plan(self, run: Run, aim: Aim, lessons: Lessons = (NOTHING, NOTHING)) -> Planning:
        """Half of the budget goes on the cheapest plan, and the rest on any."""
        budget = self.limits.budget
        half, pace = (budget + 1) // 2, self.limits.pace or budget + 1
        situation = self.situation(run, aim, lessons)
        path, sure, _ = yield from search.cheapest(situation, half, pace, _is_hopeless)
        if path is not None:
            yield Plan(aim.label, path, not situation.domain.cut)
            return
        preface = ""
        if situation.domain.cut:  # It looks further afield.
            situation, sure = self.situation(run, aim, lessons, wider=_WIDER), False
            preface = f"it looked only at the nearest {self.limits.nearest * _WIDER}" * situation.domain.cut
        yield (yield from self._any(aim, situation, budget - half, pace, preface, sure=sure))

    def _any(
        self, aim: Aim, situation: Situation, budget: int, pace: int, preface: str, *, sure: bool
    ) -> Generator[None, None, Plan]:
        """It is `sure` if there is known to be none."""
        possible = blame.loosely_possible(situation)
        if not all(map(possible, situation.domain.goal)):
            return self._none(aim, situation, possible, preface, sure=True)
        # Even if there is surely no plan, this shows what can be reached, since it leaves no order out.
        path, whole, reached = yield from search.any_plan(situation, budget, pace)
        if path is not None:
            return Plan(aim.label, path, False)
        sure = sure or whole
        preface = preface if sure else f"its budget of {self.limits.budget:,} states ran out"
        return self._none(aim, situation, blame.ever_true(situation, reached), preface, sure=sure)

    def _none(self, aim: Aim, situation: Situation, possible: blame.Possible, preface: str, *, sure: bool) -> Plan:
        goal = situation.domain.goal
        chains = [blame.trace(situation, test, possible, self._all, sure=sure) for test in goal if not possible(test)]
        whole = (
            " and ".join(term.text for term in aim.terms),
            "never hold together" if sure else "were not reached together",
        )
        return Plan(aim.label, None, False, tuple(chains or [[whole]]), preface, not sure)


def _is_hopeless(situation: Situation) -> bool:
    return not all(map(blame.loosely_possible(situation), situation.domain.goal))


def _reader(builder: Builder, name: str) -> Reader:
    if builder.model and name in builder.model.ontology.kinds:
        return lambda run: run._host.members(run, (name,))
    return builder.names.reader(name)


def _is_the_same_for_all(aim: Aim) -> bool:
    """Whether its actions speak only of the character and its blackboard."""
    terms = [*aim.terms, *(term for schema in aim.schemas for term in schema.reads)]
    owners = {name for term in terms for name, _ in term.direct}
    gifts = [gift for schema in aim.schemas for gift in schema.gifts]
    owners |= {gift.owner for gift in gifts}
    if any(aim.members.values()) or any(gift.item and gift.item.names for gift in gifts):
        return False
    return owners <= {"me", ""} and not any(schema.parameters or schema.action for schema in aim.schemas)
