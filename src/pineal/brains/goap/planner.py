"""How a planner is declared."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, cast

from pineal.brains.amounts import amount
from pineal.brains.core.awaiting import given_to
from pineal.brains.core.brain import Brain, check_count, check_name
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked, loosely, text_of
from pineal.brains.core.leaves import Do, behaviour_of
from pineal.brains.core.nodes import Node
from pineal.brains.core.run import Run
from pineal.brains.core.session import Session
from pineal.brains.core.standing import fingerprint, name_for
from pineal.brains.goap.following import Following
from pineal.brains.goap.planning import Kit, Limits
from pineal.brains.goap.plans import Plan
from pineal.brains.goap.schemas import ActionTerms, Aim, GoalTerms, Schema
from pineal.contract.actions import GOTO, Action
from pineal.contract.errors import ContractError
from pineal.contract.values import NOTHING, check_seconds, is_number
from pineal.mind.agent import Agent


class Planner(Brain):
    """Finds the cheapest actions that make a goal true, does them, and plans again if they fail.

    In a world it plans with each of the contract's actions that has a `gives`, or with just those in `actions`. A
    search looks at no more than `budget` states, `per_tick` at a time, and at the `nearest` few entities for each
    parameter. A second's walk costs `walking`. A goal with no plan is tried again after `rest` seconds. `on_plan` is
    done before each new plan, and finds the steps' texts under `plan` and the goal's under `goal`.
    """

    def __init__(
        self,
        name: str,
        goal: str | None = None,
        *,
        actions: Iterable[Any] | None = None,
        blackboard: Mapping[str, Any] = NOTHING,
        on_plan: Any = None,
        budget: int = 10_000,
        per_tick: int | None = None,
        nearest: int = 12,
        walking: float = 1.0,
        rest: float = 1.0,
    ) -> None:
        super().__init__(name, blackboard=blackboard)
        check_count(budget, f'the budget of "{name}"')
        check_count(per_tick, f'the per_tick of "{name}"', optional=True)
        check_count(nearest, f'the nearest of "{name}"')
        amount(walking, f'the walking of "{name}"', 0)
        if actions is not None and (isinstance(actions, str) or not isinstance(actions, Iterable)):
            raise ContractError(f'"{name}" takes a list of the contract\'s actions, as in actions=[{actions!r}]')
        check_seconds(rest, "rest")
        self._limits, self._rest = Limits(budget, per_tick, nearest, walking), rest
        self._allowed = None if actions is None else list(actions)
        self._on_plan = None if on_plan is None else behaviour_of(on_plan, f'the on_plan of "{name}"')
        self._goals: list[GoalTerms] = []
        self._actions: list[ActionTerms] = []
        if goal is not None:
            self.goal(goal)

    def goal(self, wanted: str, *, name: str | None = None, when: Any = True) -> None:
        """Add a condition to bring about. It plans for the first whose `when` holds, that is false, and has a plan."""
        self._changing()
        what = f'a goal of "{self.name}"'
        self._goals.append(GoalTerms(_text(wanted, what), name, checked(when, f"the when of {what}")))

    def action(
        self,
        then: Any,
        *,
        needs: str | None = None,
        gives: str | None = None,
        cost: Any = None,
        when: Any = True,
        among: Mapping[str, Any] = NOTHING,
        name: str | None = None,
    ) -> None:
        """Add an action by hand, or say more of one of the contract's.

        `then` does it. The planner itself sets what `gives` says of the blackboard. `among` has, for each parameter,
        the class or the formula that lists its values. `when` is asked of the present, so it may be a function.
        """
        self._changing()
        behaviour = behaviour_of(then, f'an action of "{self.name}"')
        name = name or name_for(behaviour)
        what = f'"{name}" in "{self.name}"'
        if any(name == other.name for other in self._actions):
            raise ContractError(f'"{self.name}" already has an action "{name}"; tell them apart with name=')
        if not isinstance(among, Mapping):
            raise ContractError(f"{what} takes among={{parameter: class or formula}}, not {among!r}")
        if is_number(cost):
            amount(cost, f"the cost of {what}", 0)
        for parameter, source in among.items():
            checked(source, f"the {check_name(parameter, f'a parameter of {what}')} of {what}")
        needs = None if needs is None else _text(needs, f"the needs of {what}")
        gives = None if gives is None else _text(gives, f"the gives of {what}", allow_old=True)
        cost, when = checked(cost, f"the cost of {what}"), checked(when, f"the when of {what}")
        self._actions.append(ActionTerms(name, behaviour, needs, gives, cost, when, dict(among)))

    def toward(self, goal: str, *, name: str | None = None) -> "Planner":
        """Another planner, with the actions and the settings that this has now, and just this goal."""
        other = copy.copy(self)  # As it is pickled, so without what has been built.
        other.name, other._in_use, other._started = name or f"{self.name}: {text_of(goal)}", False, 0
        other._goals, other._actions = [], self._actions.copy()
        other.goal(goal)
        return other

    def plan(self, me: Any, /, **values: Any) -> Plan:
        """What it would do, without doing it. `me` is one of the game's objects, or in a plan, the agent."""
        if isinstance(me, Agent):
            program = self._program(me._runtime.mind._contract)
            board = program.blackboard(given_to(me._runtime, program, values))
            run = Run(program, me, board, 0, Session(me._runtime))
            run.time = me.time
        else:
            program = self._program(None)
            run = Run(program, me, program.blackboard(values))
        kit, plans = cast(Following, program.root).kit, []
        for aim in kit.aims:
            if aim.applies(run):
                *_, plan = kit.plan(run, aim)
                assert plan is not None
                if plan._path:
                    return plan
                plans.append(plan)
        return min(plans, key=bool, default=Plan(None, None))

    def _node(self, builder: Builder) -> Node:
        if not self._goals:
            raise ContractError(f'"{self.name}" has no goal; add one with .goal(...), or use .toward(...)')
        declared = self._with_the_contracts(builder)
        if not declared:
            raise ContractError(f'"{self.name}" has no actions; add them with .action(...)')
        with builder.within(fingerprint([[terms.name for terms, _ in declared], len(self._goals)])):
            schemas = [Schema(builder, terms, action) for terms, action in declared]
            kit = Kit(builder, [Aim(builder, terms) for terms in self._goals], schemas, self._limits)
            return Following(builder, kit, self._on_plan, self._rest)

    def _with_the_contracts(self, builder: Builder) -> list[tuple[ActionTerms, Action | None]]:
        model, found = builder.model, []
        for terms in self._actions:
            bare = isinstance(terms.then, Do) and not (terms.then.args or terms.then.named)
            action = cast(Do, terms.then)._action(builder) if model and bare else None
            if terms.gives is None and not (action and (action.gives or action.name == GOTO)):
                raise ContractError(f"{builder.where(repr(terms.name))} must say what it gives, as in gives='me.armed'")
            found.append((terms, action))
        if model is None:
            if self._allowed:
                raise ContractError(f'"{self.name}" has no world, so no contract; add its actions with .action(...)')
            return found
        listed = [*model.actions.values()] if self._allowed is None else [*map(model.action, self._allowed)]
        for action in listed:
            if self._allowed is not None and not (action.gives or action.name == GOTO):
                raise ContractError(f'"{self.name}" cannot plan with {action.name}, which has no `gives`')
            taken = any(terms.name == action.name or known is action for terms, known in found)
            if (action.gives or action.name == GOTO) and not taken:
                found.append((ActionTerms(action.name.replace("_", " "), Do(action.name, (), {}, None)), action))
        return found


def _text(source: Any, what: str, *, allow_old: bool = False) -> str:
    if not isinstance(source, str):
        raise ContractError(f"{what} must be a condition in quotes, so that it can be planned with, not {source!r}")
    loosely(source, what, allow_old=allow_old)
    return source
