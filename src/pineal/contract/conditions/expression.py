"""A condition or a formula, parsed once and then evaluated in any scope."""

import ast
import contextlib
import functools
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pineal.contract.conditions.build import UNDEFINED, Builder, Code, Context, Memo, Reading
from pineal.contract.conditions.bulk import Column, Reader, build_column, scores
from pineal.contract.conditions.check import Checker
from pineal.contract.conditions.cost import MOST_STEPS, steps
from pineal.contract.conditions.scope import UNKNOWN, Scope, Unknown, Vocabulary
from pineal.contract.errors import ContractError, pasted
from pineal.contract.types import ANY, ValueType
from pineal.contract.values import NOTHING, is_number, show

__all__ = ["Expression", "Memo", "Reading", "Source", "parse"]

Source = str | bool | float | Callable[..., Any]

_LONGEST = 2000
_DEEPEST = 50


@dataclass(frozen=True)
class Expression:
    text: str
    source: Source
    _code: Code = field(compare=False, repr=False)
    type: ValueType = ANY
    names: frozenset[str] = frozenset()
    props: frozenset[str] = frozenset()  # Names of the properties that it reads.
    polled: bool = False  # No list of properties tells when it may have changed.
    indirect: bool = False  # It may read entities other than those bound to its names.
    subjects: frozenset[str] = frozenset()  # Those of its names that it may read as entities.
    steps: int = field(default=1, compare=False)  # The most work that it can take.
    _parts: tuple["Expression", ...] = field(default=(), compare=False, repr=False)
    _held: tuple[Code, ...] = field(default=(), compare=False, repr=False)
    _old: Mapping[str, Code] = field(default_factory=dict, compare=False, repr=False)

    @property
    def parts(self) -> tuple["Expression", ...]:
        """Itself, split at `and`."""
        return self._parts or (self,)

    @property
    def opaque(self) -> bool:
        """It is Python code, so what it reads is not known beforehand."""
        return callable(self.source)

    @property
    def remembers(self) -> bool:
        """It uses `held`, and is exact only with a memo."""
        return bool(self._held)

    def value(
        self,
        scope: Scope,
        bound: Mapping[str, Any],
        memo: Memo | None = None,
        readings: list[Reading] | None = None,
        before: Mapping[str, Any] | None = None,
    ) -> Any:
        """The result, or UNKNOWN if it read anything unknown. What it read is added to `readings`."""
        if memo is not None:
            for held in self._held:
                with contextlib.suppress(*UNDEFINED):
                    held(Context(scope, bound, memo))
        try:
            return self._code(Context(scope, bound, memo, readings, before))
        except UNDEFINED:
            return UNKNOWN

    def holds(
        self,
        scope: Scope,
        bound: Mapping[str, Any],
        memo: Memo | None = None,
        readings: list[Reading] | None = None,
    ) -> bool:
        value = self.value(scope, bound, memo, readings)
        try:
            return value is not UNKNOWN and bool(value)
        except Exception as error:  # A callable may return what has no truth value, such as an array.
            scope.crashed(self.text, error)
            return False

    def number(self, scope: Scope, bound: Mapping[str, Any]) -> float | None:
        value = self.value(scope, bound)
        return float(value) if is_number(value) and not math.isnan(value) else None

    def numbers(
        self, scope: Scope, bound: Mapping[str, Any], name: str, values: Sequence[Any], read: Reader
    ) -> list[float]:
        """Its value with `name` bound to each of `values` in turn. What is not a number counts as the least."""
        names, code, found = dict(bound), self._code, []
        context = Context(scope, names)
        if isinstance(self.source, str) and (column := _column(self.text, name)):
            with contextlib.suppress(*UNDEFINED):  # Then each is worked out by itself.
                return scores(column, context, values, read)
        for names[name] in values:
            try:
                value = code(context)
            except UNDEFINED:
                value = None
            found.append(value if (type(value) is float or is_number(value)) and value == value else -math.inf)
        return found

    def snapshot(self, scope: Scope, bound: Mapping[str, Any]) -> dict[str, Any]:
        """The present value of each `old(...)`, to pass to `value` later as `before`."""
        before = {}
        for text, code in self._old.items():
            with contextlib.suppress(*UNDEFINED):
                before[text] = code(Context(scope, bound))
        return before

    def quote(
        self,
        scope: Scope,
        bound: Mapping[str, Any],
        memo: Memo | None = None,
        may_tell: Callable[[Reading], bool] = lambda _: True,
    ) -> str:
        """The part that is false, with its values: `me.tool == 'axe' (me.tool is 'hose')`.

        Changes nothing, and never calls Python code. Where a value may not be told, neither is the part.
        """
        if self.opaque:
            return self.text
        for part in self.parts:
            readings: list[Reading] = []
            if not part.holds(scope, bound, dict(memo or {}), readings):
                if not all(map(may_tell, readings)):
                    break
                values = dict.fromkeys(f"{reading.text} is {show(reading.value)}" for reading in readings)
                return f"{part.text} ({', '.join(values)})" if values else part.text
        return self.text


def parse(
    source: Source,
    names: Mapping[str, ValueType],
    vocabulary: Vocabulary,
    where: str,
    *,
    allow_old: bool = False,
    derived: Mapping[str, int] = NOTHING,
) -> Expression:
    """`where` says, in errors, which declaration this is. A callable gets the leading `names` that it takes.

    `derived` has the steps that it takes to read each derived property.
    """
    if callable(source):
        return _from_callable(source, names, where)
    if isinstance(source, bool) or (is_number(source) and source == source):
        return Expression(show(source), source, lambda _: source)
    if not isinstance(source, str):
        raise ContractError(f"{where} must be a condition in quotes, a number or a function, not {source!r}")
    try:
        parsed = _from_tree(tree := tree_of(source), names, vocabulary, allow_old)
        if (work := steps(tree, derived, {})) > MOST_STEPS:
            raise ContractError(f"with the derived properties that it reads, it could take over {MOST_STEPS:,} steps")
        return replace(parsed, steps=work)
    except ContractError as error:
        raise ContractError(f'{where}, in "{source[:200]}": {error}') from None


@functools.lru_cache(maxsize=256)
def _column(text: str, name: str) -> Column | None:
    return build_column(tree_of(text), name)


def tree_of(text: str) -> ast.expr:
    if len(text) > _LONGEST:
        raise ContractError(f"a condition may be at most {_LONGEST} characters long")
    try:
        tree = ast.parse(f"({text}\n)" if "\n" in text.strip() else text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        hint = pasted(error) or ("compare with ==, and join with and, or, not" if text.strip() else "it is empty")
        raise ContractError(f"this is not an expression ({getattr(error, 'msg', error)}); {hint}") from None
    if isinstance(tree, ast.Tuple) and not _is_bracketed(text):  # As a condition it would always be true.
        raise ContractError(
            "it has a comma outside brackets; join conditions with `and`, write a fraction as 1.5 and a point as (x, y)"
        )
    level: list[ast.AST] = [tree]
    for _ in range(_DEEPEST):
        if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
            return tree
    raise ContractError(f"a condition may be nested at most {_DEEPEST} deep")


def _is_bracketed(items: str) -> bool:
    """Of a tuple's text."""
    with contextlib.suppress(SyntaxError, RecursionError, MemoryError):
        match ast.parse(f"[{items}\n]", mode="eval").body:
            case ast.List(elts=[ast.Tuple()]):
                return True
    return False


def _text(tree: ast.expr) -> str:
    """As `ast.unparse` gives it, but without the needless brackets that it puts round the parts of `and` and `or`."""
    if not isinstance(tree, ast.BoolOp):
        return _without_doubled_brackets(tree)
    parts = (f"({_text(part)})" if isinstance(part, ast.BoolOp | ast.IfExp) else _text(part) for part in tree.values)
    return (" and " if isinstance(tree.op, ast.And) else " or ").join(parts)


def _without_doubled_brackets(tree: ast.expr) -> str:
    text = ast.unparse(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.GeneratorExp):
            text = text.replace(ast.unparse(node), ast.unparse(node.func) + ast.unparse(node.args[0]))
    return text


def _subjects(tree: ast.expr) -> frozenset[str]:
    owners = [node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    owners += [arg for node in ast.walk(tree) if isinstance(node, ast.Call) for arg in node.args]
    return frozenset(owner.id for owner in owners if isinstance(owner, ast.Name))


def _from_tree(tree: ast.expr, names: Mapping[str, ValueType], vocabulary: Vocabulary, allow_old: bool) -> Expression:
    checker, builder = Checker(names, vocabulary, allow_old=allow_old), Builder()
    result = checker.check(tree)
    code = builder.build(tree)
    conjuncts = tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else []
    text = _text(tree)
    return Expression(
        text,
        text,
        code,
        result,
        frozenset(checker.names),
        frozenset(checker.props),
        checker.polled,
        checker.indirect,
        _subjects(tree) & checker.names,
        _parts=tuple(_from_tree(conjunct, names, vocabulary, allow_old) for conjunct in conjuncts),
        _held=tuple(builder.held),
        _old=builder.old,
    )


def arity(function: Callable[..., Any], offered: list[str], where: str) -> int:
    """How many of the offered arguments to pass to a user's function."""
    if inspect.iscoroutinefunction(function):
        raise ContractError(f"{where} must answer at once, so write it with `def`, not `async def`")
    signature = inspect.signature(function)
    for count in range(len(offered), -1, -1):
        # A parameter with a default, such as `limit=limit`, is filled only if it has the offered name.
        with contextlib.suppress(TypeError):
            filled = signature.bind(*offered[:count]).arguments
            if all(signature.parameters[n].default is inspect.Parameter.empty or n == v for n, v in filled.items()):
                return count
    raise ContractError(f"{where} takes {signature}, but it is called with ({', '.join(offered)})")


def _from_callable(function: Callable[..., Any], names: Mapping[str, ValueType], where: str) -> Expression:
    taken = list(names)[: arity(function, list(names), where)]
    name = getattr(function, "__name__", "<lambda>")
    text = "its Python condition" if name == "<lambda>" else f"{name}({', '.join(taken)})"

    def call(c: Context) -> Any:
        args = [
            c.scope.argument(n, c.bound[n]) if names[n].form == "entity" and c.bound[n] is not None else c.bound[n]
            for n in taken
        ]
        try:
            return function(*args)
        except Unknown:
            raise
        except Exception as error:
            c.scope.crashed(where, error)
            raise Unknown(where) from error

    return Expression(
        text, function, call, names=frozenset(names), polled=True, indirect=True, subjects=frozenset(names)
    )
