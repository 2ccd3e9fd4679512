"""Conditions and values in a brain: text in the one condition language, or a function."""

import ast
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from pineal.brains.core.blackboards import Port, View
from pineal.brains.core.nodes import Behaviour, Formula, Reader
from pineal.brains.core.objects import quick
from pineal.contract.conditions import UNKNOWN, Expression, Unknown, parse
from pineal.contract.conditions.expression import tree_of
from pineal.contract.errors import ContractError
from pineal.contract.types import ANY, ENTITY, ValueType
from pineal.contract.values import EPSILON, native, show

if TYPE_CHECKING:
    from pineal.brains.core.builder import Builder
    from pineal.brains.core.run import Run

_NEED_SENSES = ("visible", "age", "ago", "stale")
_EMPTY = inspect.Parameter.empty


def text_of(source: Any) -> str:
    """As explanations quote it."""
    if isinstance(source, Formula):
        return source.text
    if isinstance(source, str):
        return " ".join(source.split())
    return name_of(source) or "its Python function" if callable(source) else show(native(source))


def name_of(function: Any) -> str:
    """In words. Empty for a lambda."""
    while isinstance(function, functools.partial):
        function = function.func
    name = getattr(function, "__name__", type(function).__name__)
    return "" if name == "<lambda>" else name.strip("_").replace("_", " ")


def free_names(text: str) -> list[str]:
    if is_shared(text):
        return [text]
    nodes = list(ast.walk(tree_of(text)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
    looped = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return list(dict.fromkeys(node.id for node in names if node.id not in looped and node.id != "me"))


def loosely(text: str, what: str, *, allow_old: bool = False) -> Expression:
    """With any name and any property allowed."""
    try:
        names = free_names(text)
    except ContractError:
        names = []  # Parsing says what is wrong, and where.
    return parse(text, dict.fromkeys(["me", *names], ANY), lambda *_: ANY, what, allow_old=allow_old)


def is_shared(text: str) -> bool:
    """`@foe` by itself is the team's `foe`."""
    return text.startswith("@") and text[1:].isidentifier()


def checked(source: Any, what: str) -> Any:
    """Itself, unless it is plainly no condition or formula. Its names are checked when the brain is first used."""
    if isinstance(source, str):
        loosely(source.removeprefix("@") if is_shared(source) else source, what)
    elif isinstance(source, Behaviour):
        raise ContractError(f"{what} must be a condition or a formula, but this is something to do")
    elif isinstance(source, float) and source != source:
        raise ContractError(f"{what} is NaN")
    elif inspect.iscoroutinefunction(source) or inspect.isgeneratorfunction(source):
        raise ContractError(f"{what} must answer at once, so write it with a plain `def` and `return`")
    return source


def several(found: Any, rule: str) -> Iterable[Any]:
    """The things that a formula gave: none if it is unknown, and a dict's values. `rule` begins the error."""
    if found is UNKNOWN or found is None:
        return ()
    if isinstance(found, str) or not isinstance(found, Iterable):
        raise ContractError(f"{rule}, not {show(found)}")
    return found.values() if isinstance(found, Mapping) else found


def from_text(builder: "Builder", text: str, what: str) -> Reader:
    if is_shared(text):
        return builder.reader(text)
    where, model = builder.where(what), builder.model
    expression = loosely(text, where)
    builder.program.texts.append(expression.text)
    names = sorted(expression.names - {"me"})
    classes = [name for name in names if model and name in model.ontology.kinds]
    readers = [(name, builder.reader(name, f'{what}, "{expression.text}",')) for name in names if name not in classes]
    readers += [(name, functools.partial(_members, (name,))) for name in classes]
    if model:
        keys, found = {name: builder.key(name) for name in names if name not in classes}, builder.program.found
        lists = {name: ValueType("collection", items=ValueType("entity", (name,))) for name in classes}

        def check() -> None:
            types = {name: found.get(key or "") or ANY for name, key in keys.items()}
            model.ontology.parse(text, {"me": ENTITY, **types, **lists}, where)

        builder.afterwards.append(check)
    else:
        calls = (node.func for node in ast.walk(tree_of(text)) if isinstance(node, ast.Call))
        for name in (call.id for call in calls if isinstance(call, ast.Name) and call.id in _NEED_SENSES):
            raise ContractError(f'{where}, in "{text}": {name}() needs a world; with none, write a function')
        if direct := quick(expression, dict(readers)):
            return direct
    if names == [expression.text] and not classes:  # The entry itself, so that a belief stays one.
        return readers[0][1]
    by_name, loops = dict(readers), any(isinstance(node, ast.GeneratorExp) for node in ast.walk(tree_of(text)))
    memo = builder.slot(f"held {expression.text}") if expression.remembers else None

    def value(run: "Run") -> Any:
        bound = run._host.bind(run, by_name, loops)
        if memo is None:
            return run._host.evaluate(run, expression, bound, None)
        # What has been held counts only if it was looked at in the tick before, too.
        looked, held = run._slots[memo] or (run.time, {})
        held = dict(held) if looked + EPSILON >= run.time - run._dt else {}
        result = run._host.evaluate(run, expression, bound, held)
        run._slots[memo] = (run.time, held) if held else None
        return result

    return value


def _members(kinds: tuple[str, ...], run: "Run") -> list[Any]:
    return [member.id for member in run._host.members(run, kinds)]


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):  # Some that are built in have none.
        return inspect.Signature([inspect.Parameter("me", inspect.Parameter.POSITIONAL_ONLY)])


def after_me(function: Callable[..., Any]) -> list[inspect.Parameter]:
    parameters = list(_signature(function).parameters.values())
    if not parameters or parameters[0].kind in (inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.VAR_KEYWORD):
        raise ContractError(
            f"{name_of(function) or 'a lambda'} is called with the character, so give it a first parameter, `me`"
        )
    return parameters[1:]


def takes_only_me(function: Callable[..., Any]) -> bool:
    return not after_me(function)


def is_port(parameter: inspect.Parameter) -> bool:
    annotation = parameter.annotation
    return annotation is Port or (isinstance(annotation, str) and annotation.rpartition(".")[2] == "Port")


class Arguments:
    """Fills a function's parameters: from the formulas that were given for them, or by name from the blackboard."""

    def __init__(self, builder: "Builder", parameters: list[inspect.Parameter], given: Mapping[str, Any], what: str):
        self._data: list[tuple[str, Reader, bool]] = []  # With whether it must have a value.
        self._tools: list[tuple[str, Reader]] = []  # What cannot be saved, and is made afresh.
        self.texts = {name: text_of(source) for name, source in given.items()}
        self.keys: set[str | None] = set()  # On the blackboard, that they come from.
        for name, source in given.items():
            if not any(parameter.name == name and is_port(parameter) for parameter in parameters):
                self._data.append((name, builder.value(source, f"{what}'s {name}"), True))
                self.keys.update(map(builder.key, free_names(source) if isinstance(source, str) else ()))
        names = builder.names

        def view(run: "Run") -> Any:
            return View(run, names) if names.outer else run.blackboard

        for parameter in parameters:
            name, required = parameter.name, parameter.default is _EMPTY
            if is_port(parameter):
                if not isinstance(key := given.get(name, name), str) or not key.removeprefix("@").isidentifier():
                    raise ContractError(f"{builder.where(what)} sets its {name}, so give that a name on the blackboard")
                builder.writer(key)
                self._tools.append((name, functools.partial(lambda key, run: Port(View(run, names), key), key)))
            elif name in given or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            elif name in ("blackboard", "run", "team", "dt") and (required or name != "team"):
                self._tools.append((name, view if name == "blackboard" else builder.reader(name)))
            else:
                self._data.append((name, builder.reader(name, what if required else None), required))
                self.keys.add(builder.key(name))

    def __bool__(self) -> bool:
        return bool(self._data or self._tools)

    def data(self, run: "Run") -> dict[str, Any]:
        """Raises Unknown, saying which, if one that it must have has no value."""
        found = {}
        for name, read, required in self._data:
            if (value := read(run)) is not UNKNOWN:
                found[name] = value
            elif required:
                raise Unknown(f"{self.texts.get(name, name)} is not known")
        return found

    def tools(self, run: "Run") -> dict[str, Any]:
        return {name: None if (tool := read(run)) is UNKNOWN else tool for name, read in self._tools}


def from_function(builder: "Builder", function: Callable[..., Any], what: str) -> Reader:
    arguments = Arguments(builder, after_me(function), {}, name_of(function) or what)

    def value(run: "Run") -> Any:
        run._host.ran_code()
        try:
            return function(run.me, **arguments.data(run), **arguments.tools(run)) if arguments else function(run.me)
        except Unknown:
            return UNKNOWN

    return value
