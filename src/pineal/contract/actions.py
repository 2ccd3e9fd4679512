"""The interaction model: what may be done, by whom, and with what result."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from pineal.contract.conditions import Expression
from pineal.contract.effects import Effects, effects_of
from pineal.contract.errors import ActionFailed, Origin
from pineal.contract.kinds import Kind
from pineal.contract.types import ANY, ENTITY, NUMBER, POINT, Parameter, ValueType
from pineal.contract.values import EntityId, a_or_an, show

GOTO = "goto"


@dataclass(frozen=True)
class Action:
    name: str
    handler: Callable[..., Any] | None  # None if it is built in, or if its `gives` must do the work.
    by: tuple[str, ...] = ()  # The classes that may do it. Empty allows all.
    parameters: tuple[Parameter, ...] = ()  # Those after `me`.
    needs: Expression | None = None
    gives: Expression | None = None
    reach: Expression | None = None
    takes: Expression | None = None
    joint: bool = False  # Its first parameter is the mate.
    free: bool = False  # It leaves the body free for another action.
    subscribes: Mapping[str, float] = field(default_factory=dict)  # Class: seconds.
    interruptible: bool = True
    built_in: bool = False  # It is one of Pineal's ways of walking.
    about: str = ""
    # The name of the handler that it must have. False if it is to have none; None if its `gives` may stand in.
    wants: str | Literal[False] | None = field(default=None, compare=False)
    declared_by: Callable[..., Any] | None = field(default=None, compare=False)  # In Python, with no handler.
    origin: Origin | None = field(default=None, compare=False)

    @cached_property
    def effects(self) -> Effects | None:
        return effects_of(self.gives) if self.gives else None

    @property
    def names(self) -> dict[str, ValueType]:
        """What its conditions may speak of."""
        return {"me": ValueType("entity", self.by), **{p.name: p.type for p in self.parameters}}

    @property
    def target(self) -> int | None:
        """The index of the parameter that `reach` is measured to."""
        return next((i for i, p in enumerate(self.parameters) if p.type.form in ("entity", "point")), None)


BUILT_IN_GOTO = Action(GOTO, None, parameters=(Parameter("target", ANY),), built_in=True)


def _move(name: str, subject: Parameter | None = None, **options: ValueType) -> Action:
    optional = [Parameter(key, replace(form, optional=True), None) for key, form in options.items()]
    return Action(name, None, parameters=(*filter(None, [subject]), *optional), built_in=True)


# The other built-in ways of walking. They are no part of a contract, so a game's own action or goal may take a name.
MOVES = {
    move.name: move
    for move in (
        _move("follow", Parameter("leader", ENTITY), distance=NUMBER, offset=POINT, seconds=NUMBER),
        _move("pursue", Parameter("target", ENTITY), distance=NUMBER, seconds=NUMBER),
        _move("flee", Parameter("threat", ANY), distance=NUMBER, seconds=NUMBER),
        _move("wander", seconds=NUMBER, around=ANY, distance=NUMBER),
        _move("flock", seconds=NUMBER, distance=NUMBER),
        _move("explore", seconds=NUMBER),
    )
}


def show_call(name: str, args: tuple[Any, ...]) -> str:
    """`chop door`, `goto (1.5, 2)`, or for a move with arguments left out, `wander distance=3`."""
    words = [arg if isinstance(arg, str) else show(arg) for arg in args]
    if name in MOVES and len(args) <= len(MOVES[name].parameters) and any(arg is None for arg in args):
        given = zip(MOVES[name].parameters, args, words, strict=False)
        words = [word if p.required else f"{p.name}={word}" for p, arg, word in given if arg is not None]
    return " ".join([name, ", ".join(words)]).strip()


def bind(name: str, parameters: tuple[Parameter, ...], args: tuple[Any, ...]) -> dict[str, Any]:
    """Arguments by name, with defaults filled in and types checked."""
    if not sum(p.required for p in parameters) <= len(args) <= len(parameters):
        wanted = ", ".join(p.name for p in parameters)
        given = f"{len(args)} argument{'s' * (len(args) != 1)}"
        raise ActionFailed(f"{name} takes ({wanted}), but was given {given}", code="bad_arguments")
    bound = {p.name: p.default for p in parameters}
    for parameter, value in zip(parameters, args, strict=False):
        try:
            bound[parameter.name] = None if value is None is parameter.default else parameter.type.accept(value)
        except ValueError as error:
            raise ActionFailed(f"{name}'s {parameter.name} {error}", code="bad_arguments") from None
    return bound


def check_kind(
    name: str, parameter: str, wanted: ValueType, id: EntityId, believed: Kind | None, who: EntityId
) -> None:
    """Raises ActionFailed unless an argument is an entity that `who` believes in, and of the right class."""
    if believed is None:
        raise ActionFailed(f"{who} knows of nothing called {id!r}", code="unknown_target", about=id)
    if not believed.is_a(wanted.kinds):
        reason = f"{name}'s {parameter} must be {wanted}, but {id} is {a_or_an(believed.name)}"
        raise ActionFailed(reason, code="bad_arguments")


def is_async(function: Callable[..., Any]) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
