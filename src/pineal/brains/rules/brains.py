"""Three ways to write a reflex agent."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from pineal.brains.core.blackboards import own_copy
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import Formula, Node, Reader, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import Standing
from pineal.brains.rules.arbiter import Arbiter, Rule
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.types import same
from pineal.contract.values import NOTHING, check_seconds, show
from pineal.protocol.choices import Choice


class _Reflexes(Standing):
    def __init__(self, name: str, *, blackboard: Mapping[str, Any] = NOTHING, until: Any = None, rest: float = 0.5):
        super().__init__(name, blackboard=blackboard, until=until)
        check_seconds(rest, "rest")
        self._rest = rest
        self._rules: list[Rule] = []

    def _add(
        self, when: Any, then: Any, name: str | None, hold: float = 0.0, uses: frozenset[str] | None = None
    ) -> None:
        self._changing()
        check_seconds(hold, "hold")
        if name is not None and not (isinstance(name, str) and name.strip()):
            raise ContractError(f'the name of a part of "{self.name}" is text, not {name!r}')
        what = f'{f"{name!r}" if name else f"rule {len(self._rules) + 1}"} of "{self.name}"'
        if when is None:
            raise ContractError(f"the condition of {what} is None; for one that always holds, write True")
        rule = Rule(
            checked(when, f"the condition of {what}"), behaviour_of(then, f"the action of {what}"), name, hold, uses
        )
        self._rules.append(rule)

    def _all(self, method: str) -> list[Rule]:
        if not self._rules:
            raise ContractError(f'"{self.name}" is empty; add to it with .{method}(...)')
        return self._rules


class Rules(_Reflexes):
    """Conditions and actions, in order. In each tick the first rule that holds has the body, and any other is halted.

    If its action fails the next is tried. One that fails after running is passed over for `rest` seconds.
    """

    def rule(self, when: Any, then: Any, *, name: str | None = None, hold: float = 0.0) -> None:
        """It still counts as holding for `hold` seconds after `when` has become false."""
        self._add(when, then, name, hold)

    def _chooser(self, builder: Builder) -> Node:
        return Arbiter(builder, "rules", self._all("rule"), self._rest)


class Layers(_Reflexes):
    """Subsumption. Layers are added from the bottom up, and each takes from those below it the parts that it uses.

    Layers that share no part run side by side. One that was subsumed goes on from where it stood.
    """

    def layer(
        self, name: str, then: Any, *, when: Any = True, uses: str | Sequence[str] | None = None, hold: float = 0.0
    ) -> None:
        """It is active while `when` holds, and `hold` seconds more, unless it fails. With no `uses`, it takes all."""
        parts = uses.replace(",", " ").split() if isinstance(uses, str) else uses
        if parts is not None and not (isinstance(parts, Collection) and parts and all(type(p) is str for p in parts)):
            raise ContractError(f'the layer "{name}" uses {uses!r}; name its parts, as in "legs arms", or leave it out')
        self._add(when, then, name, hold, None if parts is None else frozenset(parts))

    def _chooser(self, builder: Builder) -> Node:
        return Arbiter(builder, "layers", self._all("layer")[::-1], self._rest, resumes=True)


class Table(_Reflexes):
    """A table from the latest percepts to an action. The longest row that fits them is followed.

    `percept` is a formula. Its value joins the history in each tick, but while an action runs, only if it has changed.
    """

    def __init__(
        self, name: str, percept: Any, *, blackboard: Mapping[str, Any] = NOTHING, until: Any = None, rest: float = 0.5
    ) -> None:
        super().__init__(name, blackboard=blackboard, until=until, rest=rest)
        self._percept = checked(percept, f'the percept of "{name}"')

    def row(self, percepts: list[Any], then: Any) -> None:
        """`percepts` end with the newest, and `...` among them fits any. An empty list always fits."""
        if not isinstance(percepts, list):
            raise ContractError(f'a row of "{self.name}" begins with a list of percepts, as in [{percepts!r}]')
        if any(same(rule.when.percepts, percepts) for rule in self._rules):
            raise ContractError(f'"{self.name}" already has a row for {percepts!r}')
        self._add(_Row(percepts.copy()), then, None)

    def _chooser(self, builder: Builder) -> Node:
        slot = builder.slot("percepts", ())
        rows = sorted(self._all("row"), key=lambda rule: (-len(rule.when.percepts), rule.when.percepts.count(...)))
        rules = [replace(rule, when=_Row(rule.when.percepts, slot) if rule.when.percepts else True) for rule in rows]
        return _Looking(builder, rules, self._rest, builder.value(self._percept, "the percept"), slot)


class _Row(Formula):
    def __init__(self, percepts: list[Any], slot: int = 0) -> None:
        self.percepts, self._slot = percepts, slot
        self.text = ", then ".join("anything" if each is ... else show(each) for each in percepts)

    def _reader(self, builder: Builder) -> Reader:
        def fits(run: Run) -> bool:
            recent = run._slots[self._slot][-len(self.percepts) :]
            pairs = zip(self.percepts, recent, strict=False)
            return len(recent) == len(self.percepts) and all(
                wanted is ... or same(wanted, had) for wanted, had in pairs
            )

        return fits


class _Looking(Arbiter):
    def __init__(self, builder: Builder, rules: list[Rule], rest: float, percept: Reader, slot: int) -> None:
        super().__init__(builder, "table", rules, rest)
        self._percept, self._history, self._joined = percept, slot, builder.slot("perceived at")
        self._longest = max(1, *(len(getattr(rule.when, "percepts", ())) for rule in rules))

    def tick(self, run: Run) -> Status:
        history, percept = run._slots[self._history], self._percept(run)
        percept = None if percept is UNKNOWN else own_copy(percept)
        if not history or not same(history[-1], percept) or self._counts_again(run):
            run._slots[self._history], run._slots[self._joined] = (*history, percept)[-self._longest :], run.time
        return super().tick(run)

    def _counts_again(self, run: Run) -> bool:
        """A mind ticks for many causes, so there the same percept counts once after each action."""
        if run._host.in_mind:
            return self.has_acted(run) and run._slots[self._joined] != run.time
        return not self.is_running(run)

    def choices(self, run: Run) -> Iterator[Choice]:
        own, *inner = super().choices(run)
        recent = ", then ".join(map(show, run._slots[self._history]))
        chose = f'chose "{own.chosen}"' if own.chosen else "found nothing to do"
        yield structs.replace(own, words=f"{chose}, having perceived {recent}") if recent else own
        yield from inner
