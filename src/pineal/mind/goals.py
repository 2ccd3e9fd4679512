"""Goals and their plans, as declared. They hold no agent's state."""

import copy
import inspect
import string
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar, overload

from pineal.contract.actions import bind
from pineal.contract.conditions import Expression, Source
from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ActionFailed, ContractError, suggest
from pineal.contract.trails import Trail
from pineal.contract.types import ENTITY, Parameter, ValueType, parameters_of
from pineal.contract.values import check_seconds
from pineal.mind.charter import Charter
from pineal.mind.unawaited import check_awaits
from pineal.mind.watches import Triggers
from pineal.protocol.codec import label
from pineal.protocol.parts import Objective

if TYPE_CHECKING:
    from pineal.mind.agent import Agent

PlanFunction = Callable[..., Coroutine[Any, Any, Any]]
P = TypeVar("P", bound=PlanFunction)


@dataclass(frozen=True)
class Plan:
    name: str
    function: PlanFunction
    when: Expression | None = None


class Goal(Charter):
    """Something that an agent can pursue. In a plan, `await goal(me, ...)` pursues it as a sub-goal."""

    _objective: Objective | None = None  # These two are set on the copy that stands for an objective.
    _declared: "Goal | None" = None
    _unspoken = False  # It only carries out a brain's action, which `why` names anyway.

    def __init__(
        self,
        contract: Contract,
        function: PlanFunction,
        text: str | None = None,
        conditions: Mapping[str, Source | None] = {},
        every: float | None = 1.0,
        background: bool = False,
        include_missing: bool = False,
    ) -> None:
        _check_async(function)
        self.__name__ = getattr(function, "__name__", "goal")
        self._name = self.__name__
        self._module = getattr(function, "__module__", None)
        self.__doc__ = function.__doc__
        self._contract = contract
        self._signature = inspect.signature(function)
        self._parameters = parameters_of(function, model_of(contract).ontology.names)[1:]
        self._names: dict[str, ValueType] = {"me": ENTITY, **{p.name: p.type for p in self._parameters}}
        self._text = self.__name__.replace("_", " ") if text is None else text
        self._check_text()
        self._when, self._done, self._drop, self._best, self._priority = (
            self._parse(conditions.get(key), key) for key in ("when", "done", "drop", "best", "priority")
        )
        check_seconds(every, f"the goal {self.__name__}'s every", optional=True)
        self._background, self._needs_scene = background, not background
        self._include_missing = bool(include_missing)
        if include_missing and not any(p.type.form == "entity" for p in self._parameters):
            raise ContractError(
                f"the goal {self.__name__} has include_missing=, so it needs a parameter that is annotated with an "
                "exposed class"
            )
        self._plans = [Plan(self.__name__, function)]
        self._derive(every, {})

    @classmethod
    def _of_leaf(
        cls, contract: Contract, function: PlanFunction, name: str, text: str, parameters: tuple[Parameter, ...]
    ) -> "Goal":
        """The goal under which a brain's leaf runs. No mind declares it."""

        async def stand_in(me: "Agent") -> None: ...

        goal = cls(contract, stand_in)
        goal.__name__, goal._name, goal._text, goal._parameters = name, f">{name}", text, parameters
        goal._names = {"me": ENTITY, **{p.name: p.type for p in parameters}}
        goal._plans = [Plan(name, function)]
        return goal

    def _derive(self, every: float | None, given: Mapping[str, Any]) -> None:
        self._entities = tuple(p for p in self._parameters if p.type.form == "entity" and p.name not in given)
        self._named = tuple(id for p in self._parameters if p.name in given for _, id in p.type.entities(p.default))
        kinds = model_of(self._contract).ontology.kinds
        # An event happens once, so a goal that answers one does not come back. A trail goes on.
        self._once = any(
            kinds[kind].is_event and kinds[kind].cls is not Trail for p in self._entities for kind in p.type.kinds
        )
        self._every = None if self._once else every
        self._endings = Triggers([self._done, self._drop])
        self._ranking = Triggers([self._priority])
        self._adoption = Triggers([self._when, self._done, self._drop, self._best])
        self._check_adoptable()

    def _serving(self, objective: Objective, weight: Expression | None) -> "Goal":
        """A copy on an objective's terms. Raises ContractError if those do not fit."""
        goal, names = copy.copy(self), [p.name for p in self._parameters]
        goal._objective, goal._declared, goal._name = objective, self, f"@{objective.key}"
        goal._serves, goal._needs_scene = self._name, self._needs_scene and not objective.origin.norm
        for name in (name for name in objective.given if name not in names):
            raise ContractError(f"the goal {self.__name__} has no parameter {name!r}; {suggest(name, names)}")
        try:
            given = {
                p.name: bind(self.__name__, (p,), (objective.given[p.name],))[p.name]
                for p in self._parameters
                if p.name in objective.given
            }
        except ActionFailed as failure:
            raise ContractError(failure.reason) from None
        goal._parameters = tuple(replace(p, default=given.get(p.name, p.default)) for p in self._parameters)
        for p in (p for p in goal._parameters if p.required and p.type.form != "entity"):
            raise ContractError(f"the goal {self.__name__} needs a value for {p.name}; give it in `with`")
        terms = {term: self._parse(source, term) for term, source in objective.terms.items()}
        goal._when = terms.get("when") or self._when or self._parse(True, "when")
        goal._best, goal._priority = terms.get("best", self._best), weight or terms.get("priority", self._priority)
        # With nothing to say that it is needed again, an objective is achieved once.
        standing = self._done or self._when or "when" in terms
        goal._derive(self._every if standing and objective.every is None else objective.every, given)
        return goal

    def _parse(self, source: Source | None, what: str) -> Expression | None:
        if source is None:
            return None
        return model_of(self._contract).ontology.parse(source, self._names, f"the goal {self.__name__}'s {what}")

    def _check_text(self) -> None:
        names = [p.name for p in self._parameters]
        try:
            fields = [field for _, field, _, _ in string.Formatter().parse(self._text) if field is not None]
        except (TypeError, ValueError) as error:
            raise ContractError(f'a goal\'s text is a template such as "open {{door}}": {error}') from None
        for field in fields:
            if (name := field.split(".")[0].split("[")[0]) not in names:
                raise ContractError(
                    f'the text "{self._text}" names {{{name}}}, but {self.__name__} has no such parameter; '
                    + suggest(name, names)
                )

    def _check_adoptable(self) -> None:
        if self._best and not (self._when and self._entities):
            raise ContractError(f"the goal {self.__name__} has best=, so it needs when= and an entity to choose")
        for parameter in self._parameters if self._when else ():
            if parameter.required and parameter not in self._entities:
                raise ContractError(
                    f"the goal {self.__name__} has when=, which fills only parameters that are annotated with an "
                    f"exposed class; annotate {parameter.name!r} so, or give it a default"
                )

    @overload
    def plan(self, function: P, /) -> P: ...

    @overload
    def plan(self, /, *, when: Source | None = None) -> Callable[[P], P]: ...

    def plan(self, function: PlanFunction | None = None, /, *, when: Source | None = None) -> Any:
        """Add another way to the goal. It is tried when those before it have failed, if `when` holds."""

        def add(function: P) -> P:
            _check_async(function)
            check_awaits(function)
            name = getattr(function, "__name__", "plan")
            try:
                inspect.signature(function).bind(*self._names)
            except TypeError:
                raise ContractError(f"the plan {name} must take ({', '.join(self._names)}), as its goal does") from None
            self._plans.append(Plan(name, function, self._parse(when, f"plan {name}'s when")))
            return function

        return add if function is None else add(function)

    def __call__(self, me: "Agent", /, *args: Any, **kwargs: Any) -> Coroutine[Any, Any, Any]:
        if not hasattr(type(me), "_pursue"):
            raise TypeError(f"pass the agent first: await {self.__name__}(me, ...)")
        arguments = self._signature.bind(me, *args, **kwargs)
        arguments.apply_defaults()
        return me._pursue(self, arguments.args[1:])

    def _instance(self, bound: Mapping[str, Any]) -> str:
        """Names it with these arguments. Defaults at the end are left out, so that it can gain a parameter."""
        labels = [label(bound[parameter.name]) for parameter in self._parameters]
        for parameter in reversed(self._parameters):
            if parameter.required or labels[-1] != label(parameter.default):
                break
            labels.pop()
        return f"{self._name}({', '.join(labels)})"

    def __repr__(self) -> str:
        return f'<goal {self.__name__}: "{self._text}">'


class Errand(Goal):
    """The goal of doing one action for another agent. It is tried once, and any mistake in it is the asker's."""

    def __init__(self, contract: Contract, function: PlanFunction, text: str) -> None:
        super().__init__(contract, function, text.replace("{", "{{").replace("}", "}}"))


def _check_async(function: Any) -> None:
    if not inspect.iscoroutinefunction(function):
        name = getattr(function, "__name__", "plan")
        mend = (
            "use `await`, not `yield`" if inspect.isasyncgenfunction(function) else f"write `async def {name}(me, ...)`"
        )
        raise ContractError(f"the plan {name} must be an async function; {mend}")
