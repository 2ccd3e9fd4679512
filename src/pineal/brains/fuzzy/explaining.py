"""How a system accounts for one case: the degree of every term, and the strength of every rule."""

import math
from collections.abc import Sequence

from pineal.brains.core.standing import listed
from pineal.brains.fuzzy.inference import Compiler, Knowledge, shape_of
from pineal.brains.fuzzy.language import Claim
from pineal.brains.fuzzy.outlines import drawing
from pineal.brains.fuzzy.variables import Input, Output
from pineal.contract.values import show
from pineal.protocol.choices import Choice, Weighed

KIND = "fuzzy system"
BESIDE = "an act, beside the others"
_MOST_RULES = 50  # Of a system with more, only the strongest that fire are listed.


class Explainer:
    def __init__(self, name: str, knowledge: Knowledge) -> None:
        self._name, self._knowledge = name, knowledge
        compiler = Compiler(knowledge, knowledge.inputs)
        # For each term of each variable: its words, its curve, and the registers of its degree and of a Sugeno level.
        self._terms: dict[str, list[tuple[str, tuple[float, ...], int, int]]] = {}
        self._values = {name: compiler.input(name) for name in knowledge.inputs}
        for each in knowledge.inputs.values():
            claims = [Claim(each.name, (), term) for term in each.terms]
            self._terms[each.name] = [(claim.term, _curve(each, claim), compiler.degree(claim), 0) for claim in claims]
        for output in knowledge.outputs.values():
            self._values[output.name] = compiler.inferred(output)
            about = compiler.conclusions.get(output.name, [])
            self._terms[output.name] = [
                (
                    claim.words,
                    () if output.sugeno else _curve(output, claim),
                    compiler.support(rule for concluded, rule in about if concluded == claim),
                    compiler.level(output.terms[claim.term]) if output.sugeno else 0,
                )
                for claim in dict.fromkeys([*(Claim(output.name, (), t) for t in output.terms), *(c for c, _ in about)])
            ]
        self._strengths = [compiler.strength(rule) for rule in knowledge.rules]
        self._grounds = {
            name: [(compiler.strength(rule), rule) for _, rule in about] for name, about in compiler.conclusions.items()
        }
        self._acts = {name: compiler.concluded(name) for name in compiler.conclusions if name not in knowledge.outputs}
        self._program = compiler.program(range(len(compiler.code)))

    def choice(self, inputs: list[float], acts: Sequence[Weighed] | None = None) -> Choice:
        """An input that is not known is NaN. `acts` says how they fared, if this is in a brain."""
        knowledge, registers = self._knowledge, self._program.one(inputs)
        chosen = [act.label for act in acts or () if act.mark == "chosen"]
        clauses = [f'chose "{name}"{self._because(name, registers)}' for name in chosen]
        if acts is None:
            acts = [Weighed(name, "", 0, registers[at], "an act") for name, at in self._acts.items()]
            for act in acts:
                clauses.append(f'gave "{act.label}" a degree of {show(act.value)}{self._because(act.label, registers)}')
        elif acts and not chosen:
            failed = [f'"{act.label}" {act.note}' for act in acts if act.mark == "failed"]
            clauses.append("found nothing to do" + (f", as {listed(failed)}" if failed else ""))
        else:
            clauses += _passed_over(acts)
        options: list[Weighed] = []
        for each, given in zip(knowledge.inputs.values(), inputs, strict=True):
            options += self._variable(each, *_reading(each, given, registers[self._values[each.name]]), registers)
        options += self._rules(registers)
        for name, output in knowledge.outputs.items():
            if math.isnan(value := registers[self._values[name]]):
                value, note = output.default, "its default"
                clauses.append(f"left {name} at its default of {_figure(value, output)}, as no rule for it fired")
            else:
                value, note = min(max(value, output.low), output.high), f"by {output.method}"
                clauses.append(f"set {name} to {_figure(value, output)}{self._because(name, registers)}")
            options += self._variable(output, value, note, registers)
        if unknown := [name for name, given in zip(knowledge.inputs, inputs, strict=True) if math.isnan(given)]:
            clauses.append(f"did not know {listed(unknown)}")
        words = "; ".join(clauses) or "has no outputs"
        return Choice(KIND, self._name, chosen[0] if chosen else None, words, "sets", (*options, *acts))

    def _because(self, name: str, registers: list[float]) -> str:
        firing = [(registers[at], rule) for at, rule in self._grounds.get(name, ()) if registers[at] > 0]
        if not firing:
            return ""
        strength, rule = max(firing, key=lambda each: each[0])
        return f', {"chiefly " * (len(firing) > 1)}as "{rule.condition_text}" held to {strength / rule.weight:.2g}'

    def _variable(self, variable: Input | Output, value: float | None, note: str, found: list[float]) -> list[Weighed]:
        options = [Weighed(variable.name, "", 0, value, note, (variable.low, variable.high))]
        for words, curve, degree, level in self._terms[variable.name]:
            note = ""
            if not curve:  # A Sugeno term is a spike, where it now stands.
                x = variable.low if math.isnan(found[level]) else min(max(found[level], variable.low), variable.high)
                curve = (x, 0.0, x, 1.0, x, 0.0)
                note = "not known" if math.isnan(found[level]) else f"at {show(found[level])}"
            options.append(Weighed(words, "", 1, found[degree], note, curve))
        return options

    def _rules(self, registers: list[float]) -> list[Weighed]:
        rules, strengths = self._knowledge.rules, [registers[at] for at in self._strengths]
        shown: Sequence[int] = range(len(rules))
        if len(rules) > _MOST_RULES:
            shown = sorted(sorted((k for k in shown if strengths[k]), key=lambda k: -strengths[k])[:_MOST_RULES])
        return [Weighed(rules[k].text, "passed" if strengths[k] else "", 0, strengths[k]) for k in shown]


def _passed_over(acts: Sequence[Weighed]) -> list[str]:
    """The acts that were stronger than the one that has the body, and why they do not have it."""
    rivals = [act for act in acts if act.note != BESIDE]
    held = next((act.value or 0.0 for act in rivals if act.mark == "chosen"), 0.0)
    return [
        f'passed over "{act.label}" ({act.value:.2g}), ' + (f"which {act.note}" if act.mark else "by inertia")
        for act in rivals
        if act.value and act.value > held
    ]


def _figure(value: float, output: Output) -> str:
    """To two places, or to more if the range is narrow."""
    places = max(2, 2 - math.floor(math.log10(output.high - output.low)))
    return f"{round(value, places) + 0.0:.12g}"


def _reading(variable: Input, given: float, held: float) -> tuple[float | None, str]:
    if math.isnan(given):
        return None, "not known"
    if variable.places:
        return held, show(list(variable.places)[int(held)])
    return held, "" if given == held else f"held there, from {show(given)}"


def _curve(variable: Input | Output, claim: Claim) -> tuple[float, ...]:
    if variable.places:
        degrees = variable.terms[claim.term](list(variable.places)).tolist()
        return tuple(float(number) for point in enumerate(degrees) for number in point)
    return drawing(shape_of(variable, claim), variable.low, variable.high)
