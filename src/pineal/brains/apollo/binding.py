"""Builds a rule's expressions and messages, for a mind or for the game's own objects. A mistake is given its line."""

import contextlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from typing import Any

from pineal.brains.apollo.expressions import Translator, Tree, inputs_of
from pineal.brains.apollo.terms import Source, Step
from pineal.brains.core.blackboards import Namespace
from pineal.brains.core.builder import Builder
from pineal.brains.core.leaves import Do, behaviour_of
from pineal.brains.core.nodes import Node, Reader
from pineal.brains.core.run import Run
from pineal.brains.tree.declaring import wait
from pineal.brains.tree.files.supply import spellings
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError, FileError, Origin, blamed, suggest
from pineal.contract.kinds import INSIDE
from pineal.contract.types import ENTITY
from pineal.contract.values import a_or_an, is_number, native, show
from pineal.mind.memory import Belief


class Binder:
    def __init__(self, builder: Builder, code: Mapping[str, Any]) -> None:
        self._builder, self._code = builder, code
        self._derived: dict[str, Reader] = {}  # With no world, each `contains` is a name that is worked out.
        self._names = Namespace(builder.names, formulas=self._derived, shares=True)
        self._inputs: dict[Tree, Reader] = {}
        kinds = builder.model.ontology.kinds.values() if builder.model else ()
        self._room = INSIDE if kinds and not any("room" in kind.properties for kind in kinds) else "room"

    @contextlib.contextmanager
    def _at(self, origin: Origin) -> Iterator[None]:
        """Some checks wait until the whole brain is built."""
        later, read = self._builder.afterwards, self._builder.program.read
        start, before = len(later), len(read)
        with blamed(origin), self._builder.within("", self._names):
            yield
        later[start:] = [blamed(origin)(check) for check in later[start:]]
        for key in list(read)[before:]:
            if not read[key].startswith(f"{origin[0]}:"):
                read[key] = f"{origin[0]}:{origin[1]}: {read[key]}"

    def _text(self, source: Source, tree: Tree | None = None) -> str:
        contains = self._believed_in if self._builder.model else self._found_in
        return Translator(source, contains, self._room).text(tree or source.tree)

    def _believed_in(self, holder: str, sought: str, is_kind: bool) -> str:
        assert self._builder.model
        ontology = self._builder.model.ontology
        lists = False
        with contextlib.suppress(ContractError):  # If it has other names in it, its type is not known.
            lists = ontology.parse(holder, {"me": ENTITY}, "").type.form == "collection"
        if not is_kind:
            return f"({sought} in {holder})" if lists else f"({sought}.{INSIDE} == {holder})"
        if not (kinds := spellings(sought, ontology.kinds)):
            raise ContractError(f"the contract has no class {sought!r}; {suggest(sought, ontology.kinds)}")
        own = ontology.kinds[kinds[0]].properties
        place = next((name for name in (holder.rpartition(".")[2], INSIDE) if name in own and not lists), None)
        test = f"known(it.{place}) and it.{place} == {holder}" if place else f"it in {holder}"
        return f"any({test} for it in {kinds[0]})"

    def _found_in(self, holder: str, sought: str, is_kind: bool) -> str:
        read_holder = self._builder.value(holder, "the expression")
        read_sought = (lambda _: sought) if is_kind else self._builder.value(sought, "the expression")

        def contains(run: Run) -> Any:
            place, thing = read_holder(run), read_sought(run)
            if place is UNKNOWN or place is None or thing is UNKNOWN:
                return UNKNOWN
            return any(_is_a(each, thing) if is_kind else each == thing for each in _contents(place))

        self._derived[name := f"contains{len(self._derived)}_"] = contains
        return name

    def value(self, source: Source, tree: Tree | None = None) -> Reader:
        """What it returns may give UNKNOWN."""
        with self._at(source.origin):
            read = self._builder.value(self._text(source, tree), "the expression")

        def value(run: Run) -> Any:
            try:
                return read(run)
            except (AttributeError, ContractError) as error:
                raise source.error(str(error)) from error

        return value

    def number(self, source: Source, what: str) -> Callable[[Run], float | None]:
        read = self.value(source)

        def number(run: Run) -> float | None:
            if (found := native(read(run))) is UNKNOWN or found is None:
                return None
            if not (is_number(found) or isinstance(found, bool)) or found - found != 0:
                raise source.error(f"{what} must be a finite number, but {source.text} gave {show(found)}")
            return float(found)

        return number

    def inputs(self, sources: Iterable[Source]) -> Callable[[Run], tuple[Any, ...]]:
        """What it returns gives data, which is the same for as long as all that they read is."""
        trees = {tree: source for source in sources for tree in inputs_of(source.tree)}
        self._inputs |= {tree: self.value(source, tree) for tree, source in trees.items() if tree not in self._inputs}
        readers = [self._inputs[tree] for tree in trees]

        def read(reader: Reader, run: Run) -> Any:
            try:
                return _stamp(reader(run))
            except FileError:  # It may be guarded. If it is not, it is raised when it is evaluated.
                return "?"

        return lambda run: tuple(read(reader, run) for reader in readers)

    def leaf(self, step: Step) -> Node:
        with self._at(step.origin):
            arguments = tuple(map(self._text, step.arguments))
            target = step.value and self._text(step.value)
            if step.kind == "wait":
                return self._builder.node(wait(target))
            if target is None:
                what = self._code[step.name]
                bare = not (arguments or step.into)
                return self._builder.node(behaviour_of(what, step.name) if bare else Do(what, arguments, {}, step.into))
            if self._builder.model:
                leaf = Do(step.name, arguments if target == "me" else (target, *arguments), {}, step.into)
            else:
                leaf = Do(_sender(step), (target, f"({''.join(f'{each}, ' for each in arguments)})"), {}, step.into)
                leaf.label = " ".join([leaf.name, *[target] * (target != "me"), ", ".join(arguments)]).strip()
            return self._builder.node(leaf)


def _sender(step: Step) -> Callable[..., Generator[Any, Any, Any]]:
    def send(me: Any, target: Any, arguments: tuple[Any, ...]) -> Generator[Any, Any, Any]:
        if target is None:
            return False
        if not callable(method := getattr(target, step.name, None)):
            hint = suggest(step.name, [name for name in dir(target) if name[0] != "_"])
            raise FileError(*step.origin, f"{a_or_an(type(target).__name__)} has no method {step.name!r}; {hint}")
        result = method(*arguments)
        return (yield from result) if isinstance(result, Generator) else result

    send.__name__ = step.name
    return send


def _contents(place: Any) -> Iterable[Any]:
    found = getattr(place, "contents", place)
    if isinstance(found, str) or not isinstance(found, Iterable):
        raise ContractError(f"contains needs a collection, or an object with `contents`; not {show(place)}")
    return found.values() if isinstance(found, Mapping) else found


def _is_a(thing: Any, kind: str) -> bool:
    names = [cls.__name__ for cls in type(thing).__mro__] + [str(getattr(thing, "objtype", ""))]
    return bool(spellings(kind, names))


def _stamp(value: Any) -> Any:
    if value is None or type(value) in (bool, int, float):
        return value
    if value is UNKNOWN:
        return "?"
    if isinstance(value, str):
        return f"={value}"
    if isinstance(value, Mapping):
        return tuple(map(_stamp, value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        return tuple(map(_stamp, value))
    if isinstance(value, Belief):
        return f"={value.id}"
    if (plain := native(value)) is not value:
        return _stamp(plain)
    return f"at {id(value)}" if hasattr(value, "id") else repr(value)
