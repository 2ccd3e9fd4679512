"""How a fuzzy system is declared, and how it is called with plain numbers."""

import graphlib
from collections.abc import Coroutine, Mapping, Sequence
from typing import Any

import numpy as np

from pineal.brains.amounts import amount
from pineal.brains.core.brain import check_name
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import Formula, Node
from pineal.brains.core.standing import Standing
from pineal.brains.fuzzy.acting import Act
from pineal.brains.fuzzy.explaining import Explainer
from pineal.brains.fuzzy.inference import AGGREGATIONS, CONJUNCTIONS, DISJUNCTIONS, IMPLICATIONS, Compiler, Knowledge
from pineal.brains.fuzzy.language import Claim, Joined, Parser, Rule, claims, split
from pineal.brains.fuzzy.programs import Program
from pineal.brains.fuzzy.running import Inferred, Inferring
from pineal.brains.fuzzy.sets import Set
from pineal.brains.fuzzy.values import check_no_nan
from pineal.brains.fuzzy.variables import Input, Linear, Output, check_word, one_of
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import NOTHING, check_seconds, is_number, show
from pineal.protocol.choices import Choice


class System(Standing):
    """Fuzzy variables and rules. Call `infer` with numbers or arrays, or use it as a brain.

    As a brain it reads its inputs from their sources, puts its outputs on the blackboard, and does its acts. The act
    that has the body counts as stronger by `inertia`. One that fails after running is passed over for `rest` seconds.
    """

    def __init__(
        self,
        name: str,
        *,
        conjunction: str = "min",
        disjunction: str = "max",
        implication: str = "min",
        aggregation: str = "max",
        blackboard: Mapping[str, Any] = NOTHING,
        until: Any = None,
        inertia: float = 0.0,
        rest: float = 0.5,
    ) -> None:
        super().__init__(name, blackboard=blackboard, until=until)
        check_seconds(rest, "rest")
        self._inertia, self._rest = amount(inertia, "inertia", 0, 1), rest
        self._knowledge = Knowledge(
            CONJUNCTIONS[one_of(conjunction, CONJUNCTIONS, "the conjunction")],
            DISJUNCTIONS[one_of(disjunction, DISJUNCTIONS, "the disjunction")],
            IMPLICATIONS[one_of(implication, IMPLICATIONS, "the implication")],
            AGGREGATIONS[one_of(aggregation, AGGREGATIONS, "the aggregation")],
        )
        self._acts: dict[str, Act] = {}
        self._needs: dict[str, set[str]] = {}  # What the rules for each output or act read.
        self._inference: tuple[tuple[str, ...], Program] | None = None
        self._explaining: Explainer | None = None

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_inference": None, "_explaining": None}

    def _changing(self) -> None:
        super()._changing()
        self._inference = self._explaining = None

    # Declaring.

    def _new(self, name: Any, kind: str) -> str:
        """It returns the words that name it in errors."""
        self._changing()
        check_word(name, f'the name of an {kind} of "{self.name}"')
        if name in (*self._knowledge.inputs, *self._knowledge.outputs, *self._acts):
            raise ContractError(f'"{self.name}" already has a variable or an act {name!r}')
        return f'the {kind} {name} of "{self.name}"'

    def input(
        self, name: str, range: Sequence[Any], terms: Mapping[str, Set] | Sequence[str], *, source: Any = None
    ) -> None:
        """`range` is (low, high), within which it is held, or a list of members. Bare names are spread evenly over it.

        In a brain its value comes from the formula or function `source`, which is "me.<name>" by default.
        """
        what = self._new(name, "input")
        source = checked(f"me.{name}", what) if source is None else checked(source, f"the source of {what}")
        self._knowledge.inputs[name] = Input(name, what, range, terms, source)

    def output(
        self,
        name: str,
        range: tuple[float, float],
        terms: Mapping[str, Set | Linear | float] | Sequence[str],
        *,
        default: float | None = None,
        defuzzifier: str | None = None,
    ) -> None:
        """With sets for terms, inference is Mamdani's; with numbers or `linear`, Sugeno's.

        When no rule for it fires it is `default`, or else the middle of its range.
        """
        what = self._new(name, "output")
        check_name(name, f'the name of an output of "{self.name}"')
        self._knowledge.outputs[name] = Output(name, what, range, terms, default, defuzzifier, self._knowledge.inputs)

    def act(self, name: str, then: Any, *, degree: Any = None, beside: bool = False) -> None:
        """Something to do, which a rule concludes by its bare name. The strongest has the body.

        Its degree is that of its rules, times the formula `degree`, and it finds that under `degree` on the blackboard.
        With neither, it is the fallback. One that goes `beside` the others is done whenever its degree is above 0.
        """
        what = self._new(name, "act")
        factor = amount(degree, f"the degree of {what}", 0, 1) if is_number(degree) else checked(degree, what)
        self._acts[name] = Act(name, behaviour_of(then, what), factor, bool(beside))

    def rules(self, *texts: str) -> None:
        """Add rules such as "if foe is very near and not health is high then fear is great and flee with 0.8".

        A text may hold any number. If one is wrong, none is added.
        """
        self._changing()
        for text in (text for text in texts if not isinstance(text, str)):
            raise ContractError(f'the rules of "{self.name}" are text; for several, write *rules, not {show(text)}')
        rules = [self._parser(piece, "the rule").rule() for text in texts for piece in split(text)]
        self._check_no_cycle(rules)
        self._knowledge.rules += rules

    def _parser(self, text: str, kind: str) -> Parser:
        variables: dict[str, Input | Output] = {**self._knowledge.inputs, **self._knowledge.outputs}
        return Parser(text, f'in "{self.name}", {kind}', variables, self._acts)

    def _check_no_cycle(self, rules: list[Rule]) -> None:
        needs = {name: set(needed) for name, needed in self._needs.items()}
        for rule in rules:
            for conclusion in rule.conclusions:
                needs.setdefault(conclusion.name, set()).update(claim.name for claim in claims(rule.condition))
        try:
            graphlib.TopologicalSorter({name: sorted(needed) for name, needed in needs.items()}).prepare()
        except graphlib.CycleError as error:
            raise ContractError(f'the rules of "{self.name}" go in a circle: {" -> ".join(error.args[1])}') from None
        self._needs = needs

    # Plain calls.

    def _compiled(self) -> tuple[tuple[str, ...], Program]:
        """The names of its results, outputs first, and the program that gives them."""
        if self._inference is None:
            compiler = Compiler(self._knowledge, self._knowledge.inputs)
            names = (*self._knowledge.outputs, *(name for name in self._acts if name in compiler.conclusions))
            self._inference = names, compiler.program([compiler.value(name) for name in names])
        return self._inference

    def _explainer(self) -> Explainer:
        self._explaining = self._explaining or Explainer(self.name, self._knowledge)
        return self._explaining

    def _input(self, name: str) -> Input:
        if name not in (inputs := self._knowledge.inputs):
            raise ContractError(f'"{self.name}" has no input {name!r}; {suggest(name, inputs)}')
        return inputs[name]

    def _read(self, given: Mapping[str, Any]) -> list[Any]:
        values = {name: self._input(name).read(value) for name, value in given.items()}
        if missing := [name for name in self._knowledge.inputs if name not in values]:
            raise ContractError(f'"{self.name}" needs a value for {" and for ".join(missing)}')
        return [values[name] for name in self._knowledge.inputs]

    def infer(self, /, **inputs: Any) -> dict[str, Any]:
        """Each output, and the degree of each act that a rule names. Given arrays, which broadcast, it gives arrays."""
        names, program = self._inference or self._compiled()
        variables = self._knowledge.inputs
        values: list[Any] = []
        for name, variable in variables.items():  # Plain numbers need no more checking than this.
            value: Any = inputs.get(name)
            if (type(value) is float or type(value) is int) and -1e300 < value < 1e300 and not variable.places:
                values.append(value)
        if not len(values) == len(variables) == len(inputs):
            values = self._read(inputs)
            if any(isinstance(value, np.ndarray) for value in values):
                return dict(zip(names, self._many(program, values), strict=True))
        return dict(zip(names, program.one(values)))  # noqa: B905 - the keyword alone is a tenth of the time

    def _many(self, program: Program, values: list[Any]) -> Any:
        variables = list(self._knowledge.inputs.values())
        try:
            shape = np.broadcast_shapes(*map(np.shape, values))
        except ValueError:
            shapes = ", ".join(f"{each.name} {np.shape(value)}" for each, value in zip(variables, values, strict=True))
            raise ContractError(f'the inputs of "{self.name}" have shapes that do not fit: {shapes}') from None
        results, unknown = program.many(values, shape)
        for variable, value in zip(variables, values, strict=True) if unknown else ():
            check_no_nan(np.asarray(value), variable.what)
        return results

    def why(self, /, **inputs: Any) -> Choice:
        """How it comes to what `infer` gives for one case. `str` is a sentence, and `picture` shows every degree."""
        values = self._read(inputs)
        if any(isinstance(value, np.ndarray) for value in values):
            raise ContractError(f'"{self.name}" explains one case at a time, so give it no arrays')
        return self._explainer().choice(values)

    def fuzzify(self, name: str, value: Any) -> dict[str, Any]:
        """The degree to which a value, or each of an array, is each term of an input."""
        variable = self._input(name)
        read = variable.read(value)
        check_no_nan(np.asarray(read), variable.what)
        held = value if variable.places else np.clip(read, variable.low, variable.high)
        return {term: given(held) for term, given in variable.terms.items()}

    # In brains.

    def _condition(self, text: Any) -> tuple[str, Claim | Joined]:
        if not isinstance(text, str):
            raise ContractError(f'a condition of "{self.name}" is text, such as "health is low", not {show(text)}')
        text = " ".join(text.split())
        return text, self._parser(text, "the condition").condition()

    def degree(self, condition: str) -> Formula:
        """A formula for other brains: how far, from 0 to 1, a condition such as "health is very low" is true."""
        return Inferred(self, *self._condition(condition))

    def holds(self, condition: str, threshold: float = 0.5) -> Formula:
        """A condition for other brains: whether that degree is at least `threshold`."""
        return Inferred(self, *self._condition(condition), amount(threshold, "threshold", 0, 1))

    def value(self, output: str) -> Formula:
        """A formula for other brains: the crisp value of an output."""
        if not isinstance(output, str) or output not in self._knowledge.outputs:
            raise ContractError(f'"{self.name}" has no output {output!r}; {suggest(output, self._knowledge.outputs)}')
        return Inferred(self, output, output)

    def __call__(self, me: Any = None, /, **values: Any) -> Coroutine[Any, Any, None]:
        """As for any brain: in a plan, `await system(me)`."""
        if me is None:
            raise TypeError(f'to work out "{self.name}" for some values, call its .infer(...)')
        return super().__call__(me, **values)

    def _chooser(self, builder: Builder) -> Node:
        return Inferring(builder, self)
