"""Finds a file's classes and handlers in the game's code, by name."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pineal.contract.actions import GOTO, Action
from pineal.contract.declare import check_handler
from pineal.contract.effects import settable
from pineal.contract.errors import ContractError, blamed, suggest
from pineal.contract.fitting import clashes
from pineal.contract.model import Model
from pineal.contract.names import STUB, Names, class_name, function_name
from pineal.contract.types import ANY, Parameter, type_of, with_enums


class Code:
    """Modules, objects, dicts, classes and functions. The first that has a name gives it its meaning."""

    def __init__(self, sources: Iterable[Any]) -> None:
        self.sources = tuple(sources)
        for source in self.sources:
            if source is None or isinstance(source, str | bytes | int | float | list | tuple | set):
                raise TypeError(f"code is modules, objects, dicts, classes or functions, not {source!r:.80}")

    def _found(self, names: Iterable[str], opaque: Callable[[type], bool]) -> Iterator[Any]:
        """Nothing is looked up inside a class that is `opaque`."""
        for source in self.sources:
            for name in (name for name in dict.fromkeys(names) if not name.startswith("__")):
                if isinstance(source, Mapping):
                    yield source.get(name)
                elif (inspect.isclass(source) or _is_function(source)) and source.__name__ == name:
                    yield source
                elif not (_is_function(source) or (inspect.isclass(source) and opaque(source))):
                    yield getattr(source, name, None)

    def cls(self, name: str) -> type | None:
        """A stub is left out: it is recognised wherever it turns up, and says no more than the file."""
        found = self._found((name, class_name(name)), lambda _: False)
        return next((each for each in found if inspect.isclass(each) and STUB not in vars(each)), None)

    def handler(self, name: str, action: Action, kinds: Names) -> Callable[..., Any] | None:
        """The methods of one of the contract's classes serve only for what that class alone may do."""
        found = self._found((name, function_name(name)), lambda cls: cls in kinds and action.by != (kinds[cls],))
        return next(filter(_can_handle, found), None)


def _is_function(source: Any) -> bool:
    return callable(source) and hasattr(source, "__name__") and not inspect.isclass(source)


def _can_handle(found: Any) -> bool:
    """A goal, or a stub, often has the name of an action."""
    ours = type(found).__module__.startswith("pineal.")
    stub = STUB in getattr(found, "__globals__", ())
    return callable(found) and not (inspect.isclass(found) or ours or stub)


def bound(model: Model, code: Code, *, strict: bool = False) -> Model:
    """With `strict`, a function that is given by itself must be some action's handler."""
    names = model.ontology.names

    def bind(action: Action) -> Action:
        if action.origin is None or action.wants is False:
            return action
        handler = code.handler(action.wants or action.name, action, names)
        with blamed(action.origin):
            return action if handler is None else _with_handler(action, handler, names)

    actions = {name: bind(action) for name, action in model.actions.items()}
    model = replace(model, actions=actions, gotos=tuple(map(bind, model.gotos)))
    for source in filter(_is_function, code.sources if strict else ()):
        if not any(action.handler == source for action in model.own_actions):
            wanted = [function_name(a.wants or a.name) for a in model.own_actions if a.origin and a.wants is not False]
            raise ContractError(
                f"no action from a file takes a handler called {source.__name__!r}; {suggest(source.__name__, wanted)}"
            )
    return model


def _with_handler(action: Action, handler: Callable[..., Any], kinds: Names) -> Action:
    check_handler(handler, action.name)
    names = ["me", *(parameter.name for parameter in action.parameters)]
    try:
        signature = inspect.signature(handler)
    except ValueError:  # It is written in C, and does not say.
        return replace(action, handler=handler)
    try:
        taken = [signature.parameters[name] for name in signature.bind(*names).arguments]
        if any(each.name in names and each.name != name for each, name in zip(taken, names, strict=False)):
            raise TypeError
    except TypeError:
        own = ", ".join(signature.parameters)
        raise ContractError(
            f"{action.name} is called with ({', '.join(names)}), but its handler takes ({own})"
        ) from None
    scope = getattr(inspect.unwrap(handler), "__globals__", {})
    annotations = [each.annotation for each in taken[1:] if each.kind is not each.VAR_POSITIONAL] + [Any] * len(names)
    parameters = (_agreed(action, p, a, kinds, scope) for p, a in zip(action.parameters, annotations, strict=False))
    about = action.about or (inspect.getdoc(handler) if _is_function(handler) else None) or ""
    return replace(action, handler=handler, parameters=tuple(parameters), about=about)


def _agreed(action: Action, given: Parameter, annotation: Any, kinds: Names, scope: Mapping[str, Any]) -> Parameter:
    said, actual = given.type, type_of(annotation, kinds, scope) or ANY
    as_id = said.form == "entity" and actual.form in ("int", "str")  # As in an ECS.
    if not as_id and (clashes(said, actual) or (actual.form == "entity" and said.form != "entity")):
        raise ContractError(f"{action.name}'s {given.name} is {said} here, but its handler takes {actual}")
    if (wanted := with_enums(said, actual)) is said or given.required or given.default is None:
        return replace(given, type=wanted)
    return Parameter(given.name, wanted, wanted.accept(getattr(given.default, "name", given.default)))


def check_handlers(model: Model) -> None:
    """Raises unless every action can be carried out."""
    for action in (action for action in model.own_actions if action.handler is None):
        if cause := _lack(model, action):
            name = function_name(action.wants or action.name)
            arguments = ", ".join(action.names)
            mend = f"; pass a function {name}({arguments}) to Contract.load or contract.bind"
            with blamed(action.origin):
                raise ContractError(f"{action.name} has no handler{cause}{mend * (action.wants is not False)}")


def _lack(model: Model, action: Action) -> str | None:
    if action.wants or action.name == GOTO:
        return ", and must have one"
    if action.gives is None:
        return None if action.wants is False else ", and no `gives` to stand in for one"
    try:
        settable(action.gives, action.names, model.ontology)
    except ContractError as error:
        return f", and its gives cannot stand in for one: {error}"
    return None
