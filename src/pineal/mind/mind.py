"""The public way to declare a mind."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar, overload
from weakref import WeakSet

from pineal.contract.actions import is_async
from pineal.contract.conditions import Expression, Source
from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ContractError
from pineal.contract.model import ActionRef
from pineal.contract.types import ENTITY, Parameter, ValueType, parameters_of
from pineal.contract.values import check_seconds, is_number
from pineal.mind import charter
from pineal.mind.goals import Goal, PlanFunction
from pineal.mind.unawaited import check_awaits
from pineal.protocol.parts import Objective, Origin

F = TypeVar("F", bound=Callable[..., Any])

MOST_DECISIONS = 1000


@dataclass(frozen=True)
class Agreement:
    goal: Goal | None  # None for an action.
    parameters: tuple[Parameter, ...]
    when: Expression
    priority: Expression
    origin: Origin | None = None  # If its role binds it.
    cost: Expression | None = None
    reason: str | None = None
    # Asked once `when` holds, with the agent, the sender's id and the arguments. Its answer's `str` is the reason.
    judge: Callable[[Any, Any, Mapping[str, Any]], Any] | None = None


@dataclass(frozen=True)
class Answer:
    function: Callable[..., Any]
    parameters: tuple[Parameter, ...]
    when: Expression
    listed: bool = True  # A player is offered it. A move in talks between minds is not.


class Mind:
    """A definition that any number of characters can share: goals, plans, and what they agree to.

    `think_rate` is how often a second it looks again at conditions on distance or time, and at callables.
    A belief keeps its last `history` changes to each property, and fades after `forget_after` seconds
    without news. An agent keeps at most so many `decisions`, for `why` to answer about the past.
    On the process host, its agents get an `own_worker`, where they hold up no others.
    One that is to `explore` knows only the cells of the level that it has seen.
    """

    _outside: str | None = None  # Its name, if another program runs it.
    _relay: Any = None  # Which then reaches that program.
    _tenant: Callable[[Any], Any] | None = None  # Makes one for an agent's runtime.

    def __init__(
        self,
        contract: Contract,
        *,
        think_rate: float = 10.0,
        history: int = 8,
        forget_after: float | None = None,
        decisions: int = MOST_DECISIONS,
        own_worker: bool = False,
        explore: bool = False,
    ) -> None:
        model_of(contract)
        if not (is_number(think_rate) and think_rate > 0):
            raise ValueError(f"think_rate is looks per second, and must be above 0, not {think_rate!r}")
        if not isinstance(history, int) or history < 0:
            raise ValueError(f"history is a number of changes to keep, 0 or more, not {history!r}")
        if not isinstance(decisions, int) or decisions < 1:
            raise ValueError(f"decisions is how many to keep for `why`, 1 or more, not {decisions!r}")
        check_seconds(forget_after, "forget_after", optional=True)
        self._contract, self._own_worker, self._explore = contract, bool(own_worker), bool(explore)
        self._think_rate, self._history, self._forget_after = think_rate, history, forget_after
        self._decisions = decisions
        self._goals: list[Goal] = []
        self._agreements: dict[str, list[Agreement]] = {}
        self._answers: dict[str, Answer] = {}
        self._weights: dict[str | None, Expression] = {}
        # It is shown each plain tell, and gives True for one that no plan need receive.
        self._ear: Callable[[Any, Any], bool] | None = None
        self._receipt: Callable[[Any, Any], None] | None = None  # It is shown each proposal that has been carried out.
        self._hosts: WeakSet[Any] = WeakSet()  # Those in this process that run it.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_hosts": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _hosts=WeakSet())

    def copy(self) -> "Mind":
        """One that starts as this is, and can be given more. A plan added to a goal that they share serves both."""
        other = copy.copy(self)
        other._goals, other._answers, other._weights = list(self._goals), dict(self._answers), dict(self._weights)
        other._agreements = {name: list(each) for name, each in self._agreements.items()}
        return other

    @overload
    def goal(self, text: PlanFunction, /) -> Goal: ...

    @overload
    def goal(
        self,
        text: str | None = None,
        *,
        when: Source | None = None,
        done: Source | None = None,
        drop: Source | None = None,
        best: Source | None = None,
        every: float | None = 1.0,
        priority: Source = 0,
        background: bool = False,
        include_missing: bool = False,
    ) -> Callable[[PlanFunction], Goal]: ...

    def goal(
        self,
        text: Any = None,
        *,
        when: Source | None = None,
        done: Source | None = None,
        drop: Source | None = None,
        best: Source | None = None,
        every: float | None = 1.0,
        priority: Source = 0,
        background: bool = False,
        include_missing: bool = False,
    ) -> Any:
        """Declare a goal, with the decorated `async def` as its first plan.

        `when` adopts it for each believed entity that fits its parameters, or for the one with the highest
        `best`. `done` ends it as achieved and `drop` as abandoned, at any moment. Once achieved it may come
        back after `every` seconds; with None, only after `when` has been false. The goal of highest `priority`
        has the body, and `background` goals run beside it. A goal drops when an entity of its goes missing, unless
        it is to `include_missing` ones, as a search is.
        """
        if callable(text):
            return self.goal()(text)

        def declare(function: PlanFunction) -> Goal:
            conditions = {"when": when, "done": done, "drop": drop, "best": best, "priority": priority}
            goal = Goal(self._contract, function, text, conditions, every, background, include_missing)
            check_awaits(function)
            if namesakes := sum(other.__name__ == goal.__name__ for other in self._goals):
                goal._name += f"#{namesakes + 1}"
            self._goals.append(goal)
            for host in self._hosts:
                host.rouse(self)
            return goal

        return declare

    def _goal(self, name: str) -> Goal | None:
        return next((goal for goal in self._goals if goal._name == name), None)

    def _find_goal(self, asked: Any) -> Goal | None:
        """By itself, by its function's name or by its text. One from before a reload stands for its successor."""
        if isinstance(asked, Goal):
            same_code = (goal for goal in self._goals if (goal._name, goal._module) == (asked._name, asked._module))
            return asked if asked in self._goals else next(same_code, None)
        return charter.find(self._goals, asked)

    def _no_goal(self, whose: object, asked: Any) -> ContractError:
        return charter.no_goal(self._goals, whose, asked)

    def agree(
        self,
        action: ActionRef | Goal,
        *,
        when: Source = True,
        priority: Source = 0,
        cost: Source = 0,
        reason: str | None = None,
    ) -> None:
        """Accept proposals of a joint action, or requests for any other action or for one of this mind's goals.

        `when` may read `me`, `sender` and the parameters. Agreeing adopts a goal of this priority, which wins
        ties and expires. `cost` is what it bids when bids are called for, and `reason` what it says when it refuses.
        """
        if not isinstance(reason, str | None):
            raise ContractError(f"reason is the text to refuse with when `when` is false, not {reason!r}")
        model, agreement = model_of(self._contract), self._agreement(action, when, priority)
        name = agreement.goal.__name__ if agreement.goal else model.action(action).name
        formula = model.ontology.parse(cost, _names(agreement.parameters), f"agree({name})'s cost")
        agreement = replace(agreement, cost=formula, reason=reason)
        if any((other.goal is None) != (agreement.goal is None) for other in self._agreements.get(name, [])):
            raise ContractError(f"this mind agrees to both a goal and an action called {name!r}; rename the goal")
        self._agreements.setdefault(name, []).append(agreement)

    def _agreement(
        self, action: ActionRef | Goal, when: Source, priority: Source, origin: Origin | None = None
    ) -> Agreement:
        model = model_of(self._contract)
        goal = action if isinstance(action, Goal) else None
        if isinstance(action, str) and action not in model.actions:
            goal = next((each for each in self._goals if each.__name__ == action), None)
        if goal:
            name, parameters = goal.__name__, goal._parameters
        else:
            declared = model.action(action)
            name, parameters = declared.name, declared.parameters
        names = _names(parameters)
        condition, rank = (
            model.ontology.parse(s, names, f"agree({name})'s {k}") for k, s in (("when", when), ("priority", priority))
        )
        return Agreement(goal, parameters, condition, rank, origin)

    def weigh(self, weight: Source, /, *norms: str) -> None:
        """Give these norms, or with none named all others, this weight in place of the organisation's.

        It may be a formula of `me`. A prohibition is broken only for a goal of higher priority, and the goal that
        keeps an obligation has the weight as its priority.
        """
        if not all(isinstance(norm, str) for norm in norms) or callable(weight):
            raise ContractError('give a number or a formula in quotes, then names: weigh("me.honesty", "no theft")')
        formula = model_of(self._contract).ontology.parse(weight, {"me": ENTITY}, "a norm's weight")
        self._weights |= dict.fromkeys(norms or [None], formula)

    def _weight(self, norm: str) -> Expression | None:
        return self._weights.get(norm) or self._weights.get(None)

    def _serving(self, whose: object, objective: Objective) -> Goal:
        """The goal that stands for an objective. Raises ContractError if there can be none."""
        if (goal := self._find_goal(objective.goal)) is None:
            raise self._no_goal(whose, objective.goal)
        return goal._serving(objective, self._weight(objective.origin.norm) if objective.origin.norm else None)

    def answer(self, question: str, *, when: Source = True) -> Callable[[F], F]:
        """Answer `me.ask(who, question, *args)` with what the decorated `def f(me, sender, *args)` returns.

        It refuses if `when` is false, or if the function raises ActionFailed. The same function serves a subscription
        to the question, and a vote on it, where its argument is the list of options.
        """
        if not isinstance(question, str):
            raise ContractError('name the question: @mind.answer("where is the fire")')

        def declare(function: F) -> F:
            ontology = model_of(self._contract).ontology
            parameters = parameters_of(function, ontology.names)
            if is_async(function) or len(parameters) < 2:
                raise ContractError(
                    f"an answer is given at once, by a plain `def {function.__name__}(me, sender, ...)`; "
                    "to think first, use me.receive and me.reply in a goal"
                )
            condition = ontology.parse(when, _names(parameters[2:]), f'the answer to "{question}"')
            self._answers[question] = Answer(function, parameters[2:], condition)
            return function

        return declare


def _names(parameters: tuple[Parameter, ...]) -> Mapping[str, ValueType]:
    return {"me": ENTITY, "sender": ENTITY, **{p.name: p.type for p in parameters}}
