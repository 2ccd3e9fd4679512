"""`do`: the declaration of a leaf, which is a function, a generator, a plan, a goal or an action."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Act, Call, Plan, Process
from pineal.brains.core.formulas import Arguments, after_me, checked, name_of, text_of
from pineal.brains.core.nodes import Behaviour, Formula, Node
from pineal.contract.actions import Action
from pineal.contract.errors import ContractError, suggest
from pineal.mind.goals import Goal

_OPTIONS = ("timeout", "priority", "body")  # Of `me.do`.
_NAMED = inspect.Parameter.POSITIONAL_OR_KEYWORD


class Do(Behaviour):
    def __init__(self, what: Any, args: tuple[Any, ...], named: Mapping[str, Any], into: str | None) -> None:
        if isinstance(what, Behaviour | Formula) or not (callable(what) or isinstance(what, str)):
            raise ContractError(f"do() takes a function, a plan, a goal or an action, not {what!r}")
        if isinstance(what, str) and not what.isidentifier():
            raise ContractError(f"{what!r} is not an action's name; give arguments apart, as in do('goto', 'me.home')")
        self.what, self.args, self.named, self.into = what, args, dict(named), into
        self.name = what.replace("_", " ") if isinstance(what, str) else name_of(what) or "act"
        for source in (*args, *named.values()):
            checked(source, f"an argument of {self.name}")
        shown = [*map(text_of, args), *(f"{name}={text_of(source)}" for name, source in named.items())]
        self.label = f"{self.name} {', '.join(shown)}".strip()

    @property
    def lasts(self) -> bool:
        """Whether it is a plan or a generator."""
        return (
            isinstance(self.what, Goal)
            or inspect.iscoroutinefunction(self.what)
            or inspect.isgeneratorfunction(self.what)
        )

    def __repr__(self) -> str:
        return f"<do {self.label}>"

    def _build(self, builder: Builder) -> Node:
        what, model = self.what, builder.model
        if model and (action := self._action(builder)):
            own = [inspect.Parameter(p.name, _NAMED, default=p.default) for p in action.parameters]
            # An argument that is left out takes the action's own default, whatever the blackboard holds.
            arguments = self._arguments(builder, own, extra=_OPTIONS, fill=lambda p: p.default is p.empty)
            return Act(builder, self, arguments, action)
        if isinstance(what, str):
            given = {**{f"#{place}": source for place, source in enumerate(self.args)}, **self.named}
            return Process(builder, self, Arguments(builder, [], given, self.name), _method(what, len(self.args)))
        function = what._plans[0].function if isinstance(what, Goal) else what
        arguments = self._arguments(builder, after_me(function))
        if isinstance(what, Goal) or inspect.iscoroutinefunction(what):
            if model is None:
                raise ContractError(
                    f"{builder.where(self.name)} is a plan, which needs a world; with none, write a plain function, "
                    "or a generator that yields until it is done"
                )
            return Plan(builder, self, arguments)
        if inspect.isasyncgenfunction(what):
            raise ContractError(f"{builder.where(self.name)} has both `async` and `yield`; a leaf may have only one")
        return (Process if inspect.isgeneratorfunction(what) else Call)(builder, self, arguments, what)

    def _action(self, builder: Builder) -> Action | None:
        model = builder.model
        assert model
        handlers = (action.handler or action.declared_by for action in (*model.actions.values(), *model.gotos))
        if not isinstance(self.what, str) and not any(handler == self.what for handler in handlers):
            return None
        try:
            return model.action(self.what)
        except ContractError as error:
            raise ContractError(f'in "{builder.brain}", {error}') from None

    def _arguments(
        self,
        builder: Builder,
        parameters: list[inspect.Parameter],
        extra: tuple[str, ...] = (),
        fill: Callable[[inspect.Parameter], bool] = lambda _: True,
    ) -> Arguments:
        names = [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        where = builder.where(self.name)
        if len(self.args) > len(names):
            raise ContractError(f"{where} takes ({', '.join(names)}), but is given {len(self.args)} arguments")
        given = dict(zip(names, self.args, strict=False))
        for name in self.named:
            if name in given:
                raise ContractError(f"{where} is given its {name} twice")
            if name not in (*names, *extra) and not any(p.kind is p.VAR_KEYWORD for p in parameters):
                raise ContractError(f"{where} has no parameter {name!r}; {suggest(name, names)}")
        given |= self.named
        return Arguments(builder, [p for p in parameters if p.name in given or fill(p)], given, self.name)


def _method(name: str, count: int) -> Callable[..., Any]:
    """With no world, an action's name is that of a method of the character's."""

    def call(me: Any, /, **named: Any) -> Any:
        if not callable(method := getattr(me, name, None)):
            methods = [each for each in dir(me) if not each.startswith("_") and callable(getattr(me, each, None))]
            raise AttributeError(f"{type(me).__name__} has no method {name!r} to do; {suggest(name, methods)}")
        return method(*[named.pop(f"#{place}") for place in range(count)], **named)

    return call


def do(what: Any, /, *args: Any, into: str | None = None, **named: Any) -> Behaviour:
    """A leaf with arguments. Text among them is a formula, as in `do("goto", "me.home")`, and a function is called.

    `what` is a function, a generator, a plan, a goal or an action. With no world, an action's name is that of a method.
    Its result is put on the blackboard under the name `into`.
    """
    if into is not None and not (isinstance(into, str) and into.removeprefix("@").isidentifier()):
        raise ContractError(f"into= takes a name on the blackboard, not {into!r}")
    return Do(what, args, named, into)


def behaviour_of(given: Any, what: str) -> Behaviour:
    """Wherever a brain takes something to do, it takes a bare function or an action's name as well."""
    if isinstance(given, Behaviour):
        return given
    if isinstance(given, Formula) or not (callable(given) or isinstance(given, str)):
        raise ContractError(f"{what} must be a function, a plan, an action, a tree's node or a brain, not {given!r}")
    return Do(given, (), {}, None)
