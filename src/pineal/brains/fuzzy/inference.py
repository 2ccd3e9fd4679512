"""Turns variables and rules into a program. Only what the wanted results depend on is worked out."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pineal.brains.fuzzy import defuzzifying, kernels
from pineal.brains.fuzzy.defuzzifying import BOUNDED_SUM, CENTROID, MAX, MIN, PROBABILISTIC_SUM, PRODUCT, SUM
from pineal.brains.fuzzy.language import Claim, Joined, Rule
from pineal.brains.fuzzy.outlines import strips
from pineal.brains.fuzzy.programs import Assembler, Program, Shape
from pineal.brains.fuzzy.sets import HEDGES
from pineal.brains.fuzzy.variables import MAMDANI, Input, Linear, Output

CONJUNCTIONS = {"min": MIN, "product": PRODUCT, "bounded difference": defuzzifying.BOUNDED_DIFFERENCE}
DISJUNCTIONS = {"max": MAX, "probabilistic sum": PROBABILISTIC_SUM, "bounded sum": BOUNDED_SUM}
IMPLICATIONS = {"min": MIN, "product": PRODUCT}
AGGREGATIONS = DISJUNCTIONS | {"sum": SUM}

_ERROR = 5e-4  # In the degree of an output's curved term.
_ERROR_AT_MAXIMA = 2e-5  # Near a curve's flat top, a small error in the degree is a large one in the place.
_STEPS = 1024  # Over an output's range, where the aggregation bends straight lines.


@dataclass
class Knowledge:
    """All that inference needs of a system."""

    conjunction: int
    disjunction: int
    implication: int
    aggregation: int
    inputs: dict[str, Input] = field(default_factory=dict)
    outputs: dict[str, Output] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)

    def conclusions(self) -> dict[str, list[tuple[Claim, Rule]]]:
        """By the output or the act that they are about."""
        found: dict[str, list[tuple[Claim, Rule]]] = {}
        for rule in self.rules:
            for claim in rule.conclusions:
                found.setdefault(claim.name, []).append((claim, rule))
        return found


def shape_of(variable: Input | Output, claim: Claim) -> Shape:
    shape: Shape = variable.terms[claim.term]._shape
    for hedge in reversed(claim.hedges):
        shape = HEDGES[hedge]._replace(parts=(shape,))
    return shape


class Compiler(Assembler):
    """`inputs` are those that its program reads, in order: the ones given, and then any others that it needs."""

    def __init__(self, knowledge: Knowledge, inputs: Iterable[str] = ()) -> None:
        super().__init__()
        self._knowledge, self.conclusions = knowledge, knowledge.conclusions()
        self._strengths: dict[str, int] = {}
        self._concluded: dict[tuple[str, str], int] = {}
        self.inputs: list[Input] = []
        for name in inputs:
            self.input(name)

    def program(self, results: Sequence[int]) -> Program:
        return Program(self, len(self.inputs), results)

    def input(self, name: str) -> int:
        variable = self._knowledge.inputs[name]
        if variable not in self.inputs:
            self.inputs.append(variable)
        return self.add(kernels.LOAD, 0, self.inputs.index(variable), (variable.low, variable.high))

    def degree(self, condition: Claim | Joined, *, negated: bool = False) -> int:
        """A claim about an unknown input counts against the whole, so it is 1 where it is `negated`."""
        knowledge = self._knowledge
        if isinstance(condition, Joined):
            negated ^= condition.word == "not"
            parts = [self.degree(part, negated=negated) for part in condition.parts]
            if condition.word == "not":
                return self.add(kernels.NOT, parts[0])
            return self.fold(knowledge.conjunction if condition.word == "and" else knowledge.disjunction, parts)
        if variable := knowledge.inputs.get(condition.name):
            x = self.input(condition.name)
            degree = self.membership(shape_of(variable, condition), x, tuple(variable.places))
            return self.add(kernels.IF_KNOWN, degree, x, (float(negated),))
        degree = self.concluded(condition.name, condition.term)
        for hedge in reversed(condition.hedges):
            degree = self.add(HEDGES[hedge].op, degree, numbers=HEDGES[hedge].numbers)
        return degree

    def strength(self, rule: Rule) -> int:
        if rule.text not in self._strengths:
            degree = self.degree(rule.condition)
            weighted = degree if rule.weight == 1 else self.add(PRODUCT, degree, self.constant(rule.weight))
            self._strengths[rule.text] = weighted
        return self._strengths[rule.text]

    def support(self, rules: Iterable[Rule]) -> int:
        """Their strengths together, as a degree."""
        aggregation = self._knowledge.aggregation
        return self.fold(BOUNDED_SUM if aggregation == SUM else aggregation, [self.strength(rule) for rule in rules])

    def concluded(self, name: str, term: str = "") -> int:
        """How far the rules conclude an act, or an output's term, with any hedge but `not`."""
        if (name, term) not in self._concluded:
            about = self.conclusions.get(name, ())
            rules = [rule for claim, rule in about if claim.term == term and "not" not in claim.hedges]
            self._concluded[name, term] = self.support(rules)
        return self._concluded[name, term]

    def level(self, term: Linear) -> int:
        level = self.constant(term.constant)
        for name, factor in term.factors:
            level = self.add(kernels.ADD_SCALED, level, self.input(name), (factor,))
        return level

    def value(self, name: str) -> int:
        """Of an output, or the degree of an act."""
        if (output := self._knowledge.outputs.get(name)) is None:
            return self.concluded(name)
        return self.add(kernels.HOLD, self.inferred(output), numbers=(output.low, output.high, output.default))

    def inferred(self, output: Output) -> int:
        """NaN where no rule fires."""
        about = [(claim, self.strength(rule)) for claim, rule in self.conclusions.get(output.name, ())]
        if not about:
            return self.constant(math.nan)
        if output.sugeno:
            pairs = [each for claim, strength in about for each in (strength, self.level(output.terms[claim.term]))]
            return self.add(kernels.WEIGH, numbers=(output.method == "weighted average", len(about), *pairs))
        strengths: dict[Shape, list[int]] = {}
        for claim, strength in about:
            strengths.setdefault(shape_of(output, claim), []).append(strength)
        implication, aggregation = self._knowledge.implication, self._knowledge.aggregation
        if aggregation == MAX or (implication == PRODUCT and aggregation != PROBABILISTIC_SUM):
            # The rules for one term then come to the same as a single rule.
            merge = MAX if aggregation == MAX else SUM
            strengths = {shape: [self.fold(merge, registers)] for shape, registers in strengths.items()}
        return self._mamdani(output, strengths)

    def _mamdani(self, output: Output, strengths: Mapping[Shape, list[int]]) -> int:
        """`defuzzifying` describes these numbers."""
        implication, aggregation = self._knowledge.implication, self._knowledge.aggregation
        error = _ERROR_AT_MAXIMA if output.method.endswith("maxima") else _ERROR
        edges, first, last = strips(list(strengths), output.low, output.high, error)
        per_unit = _STEPS / (output.high - output.low) if aggregation in (PROBABILISTIC_SUM, BOUNDED_SUM) else 0
        numbers, room = list[float](), 0
        for left, right, *ends in zip(edges[:-1], edges[1:], first.T.tolist(), last.T.tolist(), strict=True):
            present = [(each, a, b) for each, a, b in zip(strengths.values(), *ends, strict=True) if a or b]
            present.sort(key=lambda line: -line[1] - line[2])
            lines = [(register, a, b) for registers, a, b in present for register in registers]
            steps = 1 + int(per_unit * (right - left))
            numbers += (left, right, steps, len(lines), *(number for line in lines for number in line))
            room += steps + 1 + len(lines) ** (2 if aggregation == MAX else 1)
        how = MAMDANI[output.method], implication, aggregation
        op = kernels.CLIPPED_CENTROID if how == (CENTROID, MIN, MAX) else kernels.DEFUZZIFY
        return self.add(op, numbers=(*how, room, len(edges) - 1, *numbers))
