"""The conditions and values in a file. A mistake in one names its line, though it shows only when the tree is built."""

import functools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pineal.brains.core.blackboards import Namespace, own_copy
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import free_names, loosely
from pineal.brains.core.nodes import Formula, Reader
from pineal.brains.core.run import Run
from pineal.brains.tree.files.literals import PortType
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import FileError, Origin, blamed
from pineal.contract.values import is_number, show


def _finish(origin: Origin, finish: Callable[[], object]) -> None:
    with blamed(origin):
        finish()


@contextmanager
def placed(builder: Builder, origin: Origin) -> Iterator[None]:
    """What is built inside has this place in its errors, those that are found afterwards included."""
    read, afterwards = builder.program.read, builder.afterwards
    reads, waiting, place = len(read), len(afterwards), str(FileError(*origin, ""))
    with blamed(origin):
        yield
    afterwards[waiting:] = [functools.partial(_finish, origin, finish) for finish in afterwards[waiting:]]
    for key in list(read)[reads:] if len(read) > reads else ():
        read[key] = read[key] if read[key].startswith(f"{origin[0]}:") else place + read[key]


class Written(Formula):
    names: tuple[str, ...] = ()  # The entries that it reads.


class Constant(Written):
    def __init__(self, value: Any) -> None:
        self.value, self.text = value, show(value)

    def _reader(self, builder: Builder) -> Reader:
        value = self.value
        return (lambda _: own_copy(value)) if type(value) in (list, dict, set, tuple) else lambda _: value


class Entry(Written):
    """`{name}`. `wanted` converts what it holds, for a leaf's parameter."""

    def __init__(self, name: str, what: str, origin: Origin, wanted: PortType | None = None) -> None:
        self.text, self.names, self.what, self.origin, self._type = name, (name,), what, origin, wanted

    def _reader(self, builder: Builder) -> Reader:
        with placed(builder, self.origin):
            if builder.model and self.text in builder.model.ontology.kinds:
                return builder.value(self.text, self.what)
            read = builder.reader(self.text, self.what)
        if (wanted := self._type) is None or wanted == PortType():
            return read
        return lambda run: fitted(wanted, read(run), self.what, self.origin)


def fitted(wanted: PortType, value: Any, what: str, origin: Origin) -> Any:
    try:
        return wanted.fit(value)
    except ValueError as error:
        raise FileError(*origin, f"{what} {error}") from None


class Translated(Written):
    """`source` is in the condition language, where each of `aliases` stands for an entry that it cannot spell."""

    def __init__(self, text: str, source: str, aliases: Mapping[str, str], what: str, origin: Origin) -> None:
        loosely(source, what)
        self._entries = {name: aliases.get(name, name) for name in free_names(source)}
        self.text, self.names = " ".join(text.split()), tuple(self._entries.values())
        self._source, self._aliased, self._what, self._origin = source, bool(aliases), what, origin

    def _reader(self, builder: Builder) -> Reader:
        names = Namespace(builder.names, ports=self._entries) if self._aliased else builder.names
        with placed(builder, self._origin), builder.within("script", names):
            return builder.value(self._source, self._what)


class Placed(Formula):
    def __init__(self, formula: Formula, origin: Origin) -> None:
        self._formula, self._origin, self.text = formula, origin, formula.text

    def _reader(self, builder: Builder) -> Reader:
        with placed(builder, self._origin):
            return self._formula._reader(builder)


class Seconds(Formula):
    """Of a formula in milliseconds."""

    def __init__(self, source: Any, text: str, zero: float) -> None:
        self._zero = zero
        self._source, self.text = source, f"{text} / 1000" if text.isidentifier() else f"({text}) / 1000"

    def _reader(self, builder: Builder) -> Reader:
        read = builder.value(self._source, "a time")
        return lambda run: (found / 1000 or self._zero) if is_number(found := read(run)) else found


class Script:
    """Assignments, in order. Only `:=` makes an entry; for the rest, something else must."""

    def __init__(self, text: str, steps: list[tuple[str, bool, Any]], what: str, origin: Origin) -> None:
        self.text, self._steps, self._what, self._origin = " ".join(text.split()), steps, what, origin

    def runner(self, builder: Builder) -> Callable[[Run], bool]:
        """What it returns stops, with False, at the first value that is unknown."""
        steps = []
        with placed(builder, self._origin):
            for name, makes, source in self._steps:
                if not makes:
                    builder.reader(name, f'{self._what}, "{self.text}",')
                write = builder.writer(name) if makes else builder.names.writer(name)
                steps.append((builder.value(source, self._what), write))

        def run_it(run: Run) -> bool:
            for read, write in steps:
                if (value := read(run)) is UNKNOWN:
                    return False
                write(run, value)
            return True

        return run_it
