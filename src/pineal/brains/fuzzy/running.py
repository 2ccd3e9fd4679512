"""A system in a character: as a brain, and as formulas in other brains."""

import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Formula, Node, Reader, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import fingerprint
from pineal.brains.fuzzy.acting import Acting
from pineal.brains.fuzzy.explaining import KIND
from pineal.brains.fuzzy.inference import Compiler
from pineal.brains.fuzzy.language import Claim, Joined
from pineal.brains.fuzzy.programs import Program
from pineal.brains.fuzzy.variables import Input
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.protocol.choices import Choice

if TYPE_CHECKING:
    from pineal.brains.fuzzy.system import System


def _source(builder: Builder, variable: Input) -> Callable[[Run], float | None]:
    what = f"the input {variable.name}"
    if not variable.places:
        return builder.number(variable.source, what)
    member = builder.value(variable.source, what)
    return lambda run: None if (found := member(run)) is UNKNOWN or found is None else variable.place(found)


def _sources(builder: Builder, inputs: Sequence[Input], program: Program) -> list[Callable[[Run], float | None]]:
    # So that a mind which is loaded with other rules or terms thinks again.
    builder.program.texts.append(str(zlib.crc32(program.code.tobytes() + program.numbers.tobytes())))
    return [_source(builder, variable) for variable in inputs]


def _numbers(values: Sequence[float | None]) -> list[float]:
    return [math.nan if value is None else value for value in values]


class Inferring(Node):
    """It keeps only its inputs, from which all the rest can be explained."""

    def __init__(self, builder: Builder, system: "System") -> None:
        knowledge = system._knowledge
        if not knowledge.outputs and not system._acts:
            raise ContractError(f'"{system.name}" has nothing to decide; add to it with .output(...) or .act(...)')
        if system._acts and "degree" in knowledge.outputs:
            raise ContractError(f'"{system.name}" gives its acts their `degree`, so an output cannot have that name')
        self._system, (self._names, self._program) = system, system._compiled()
        self._sources = _sources(builder, list(knowledge.inputs.values()), self._program)
        self._writers = [builder.writer(name) for name in knowledge.outputs]
        for name, output in knowledge.outputs.items():
            builder.declare(name, output.default)
        with builder.within(fingerprint([(name, *map(str, each.places)) for name, each in knowledge.inputs.items()])):
            self._slot = builder.slot("inputs")
        acts = list(system._acts.values())
        self._acting = Acting(builder, acts, self._names, system._inertia, system._rest) if acts else None
        self._plain = SUCCESS if system._until is None else RUNNING
        system._explainer()

    def tick(self, run: Run) -> Status:
        inputs = run._slots[self._slot] = tuple([read(run) for read in self._sources])
        results = self._program.one(_numbers(inputs))
        for write, value in zip(self._writers, results, strict=False):  # The degrees of acts come last.
            write(run, value)
        if self._acting is None:
            return self._plain
        return RUNNING if self._acting.tick(run, dict(zip(self._names, results, strict=True))) else FAILURE

    def halt(self, run: Run) -> None:
        if self._acting:
            self._acting.halt(run)

    def idle(self, run: Run) -> bool:
        return self._acting is not None and self._acting.idle(run)

    def _chosen(self, run: Run) -> list[Node]:
        return self._acting.chosen(run) if self._acting else []

    def choices(self, run: Run) -> Iterator[Choice]:
        if (inputs := run._slots[self._slot]) is None:
            yield Choice(KIND, self.label, None, "has inferred nothing yet", "sets")
            return
        yield self._system._explainer().choice(_numbers(inputs), self._acting.options(run) if self._acting else ())
        for node in self._chosen(run):
            yield from node.choices(run)

    def doing(self, run: Run) -> str | None:
        return next((node.doing(run) for node in self._chosen(run)), None) if self._acting else self.label


class Inferred(Formula):
    """`wanted` is an output's name or a condition. With a `threshold`, it is true or false."""

    def __init__(self, system: "System", text: str, wanted: str | Claim | Joined, threshold: float | None = None):
        self.text, self._system, self._wanted, self._threshold = text, system, wanted, threshold
        self._building = False

    def _reader(self, builder: Builder) -> Reader:
        system, wanted, threshold = self._system, self._wanted, self._threshold
        if self._building:
            raise ContractError(f'"{self.text}", of "{system.name}", is the source of an input that it depends on')
        compiler = Compiler(system._knowledge)
        program = compiler.program([compiler.value(wanted) if isinstance(wanted, str) else compiler.degree(wanted)])
        for name, default in system._declared.items():
            builder.declare(name, default)
        outer, builder.brain, self._building = builder.brain, system.name, True
        try:
            sources = _sources(builder, compiler.inputs, program)
        finally:
            builder.brain, self._building = outer, False
        builder.afterwards.append(lambda: setattr(system, "_in_use", True))

        def value(run: Run) -> Any:
            (result,) = program.one(_numbers([read(run) for read in sources]))
            return result if threshold is None else result >= threshold

        return value
