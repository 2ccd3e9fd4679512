"""The decision cycle of a real character."""

import math
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Leaf
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import fingerprint, listed
from pineal.brains.operators.anticipation import Anticipator
from pineal.brains.operators.foresight import Foresight
from pineal.brains.operators.imagination import Imagination
from pineal.brains.operators.level import Field, Level, Pick, restoring
from pineal.brains.operators.terms import Terms
from pineal.contract.conditions import UNKNOWN
from pineal.contract.values import EPSILON, show
from pineal.protocol.choices import Choice, Weighed

_BRAIN = "operators"
_MOST_CYCLES = 100  # In one tick.
_MOST_LISTED = 20


class Cycle(Node):
    def __init__(self, builder: Builder, terms: Terms) -> None:
        self._rest = terms.rest
        with builder.within(fingerprint([(name, *each.among) for name, each in terms.operators.items()])):
            self.level = Level(builder, terms)
            self._anticipators = [Anticipator(builder, each, self.level) for each in terms.anticipations]
            self._running = builder.slot("running")  # A pick.
            self._latest = builder.slot("latest")  # The pick that it gives an account of, with that account.
            self._resting = builder.slot("resting", ())  # Picks that have failed, each with until when, and why.

    def tick(self, run: Run) -> Status:
        slots, host, level = run._slots, run._host, self.level
        barred, changed = self._rests(run), True
        for _ in range(_MOST_CYCLES):
            with host.weighing():
                if changed:
                    self._elaborate(run)
                    if any([each.consider(run) for each in self._anticipators]):  # noqa: C419 - all must be asked
                        self._elaborate(run)
                field = level.field(run, barred)
                pick, worths = self._select(run, field)
            if pick is None:
                break
            operator, running = level.operators[pick[0]], slots[self._running]
            sure = pick == running or self._would_act(run, pick)
            status = SUCCESS if sure is False else self._apply(run, pick, field, worths, bool(sure))
            if status is RUNNING:
                return RUNNING
            if status is SUCCESS and not (operator.is_internal or operator.inner):
                if running == pick:
                    host.again()
                return RUNNING
            barred.append(pick)
            changed = operator.is_internal or bool(operator.inner)
        else:
            host.poll()
        self._stop(run)
        slots[self._latest] = None, self._account(run, None, field, [])
        return FAILURE

    def _elaborate(self, run: Run, *, quietly: bool = False) -> None:
        board, host = run.blackboard, run._host
        for each in self.level.elaborations:
            value = each.read(run)
            if host.in_mind and not quietly and _differs(value, board.get(each.key, UNKNOWN)):
                host.poll()  # An outer brain may have read it earlier in this tick.
            if value is UNKNOWN:
                board.pop(each.key, None)
            else:
                dict.__setitem__(board, each.key, value)

    def _rests(self, run: Run) -> list[Pick]:
        if not (resting := run._slots[self._resting]):
            return []
        resting = run._slots[self._resting] = tuple(each for each in resting if run.time + EPSILON < each[1])
        for _, until, _ in resting:
            run._host.wake_at(until)
        return [pick for pick, _, _ in resting]

    def _select(self, run: Run, field: Field) -> tuple[Pick | None, list[float]]:
        """With what each of the tied was found to be worth, if it looked ahead."""
        level, tied = self.level, field.tied
        if (running := run._slots[self._running]) in tied:
            return tied[tied.index(running)], []
        if len(tied) < 2 or level.value is None:
            return tied[0] if tied else None, []
        imagination = Imagination(run)
        foresight = Foresight(imagination, level.chain())
        worths = [foresight.worth(level, imagination.wrap(pick), level.terms.depth) for pick in tied]
        return tied[worths.index(max(worths))], worths

    def _would_act(self, run: Run, pick: Pick) -> bool | None:
        """Whether it would take the body, found without disturbing what has that. None if only applying it can tell."""
        operator = self.level.operators[pick[0]]
        if not isinstance(inner := operator.chooser, Cycle):
            return isinstance(operator.node, Leaf) or None
        with operator.bound(run, pick[1]), restoring(run, [each.key for each in inner.level.elaborations]):
            with run._host.weighing():
                inner._elaborate(run, quietly=True)
                if inner.level.is_over(run):
                    return False
            barred = inner._rests(run)
            while True:
                with run._host.weighing():
                    tied = inner.level.field(run, barred).tied
                if not tied:
                    return None if inner._anticipators else False
                if (verdict := inner._would_act(run, tied[0])) is not False:
                    return verdict
                barred.append(tied[0])

    def _apply(self, run: Run, pick: Pick, field: Field, worths: list[float], sure: bool) -> Status:
        slots, operator = run._slots, self.level.operators[pick[0]]
        former = slots[self._running]
        # One that may well find nothing to do, or only takes a note, is tried before the running one is halted.
        if former != pick and former and (sure or former[0] == pick[0]):
            self._stop(run)
            former = None
        operator.bind(run, pick[1])
        account = None if former == pick else self._account(run, pick, field, worths)
        slots[self._running], earlier, status = pick, run._failure, RUNNING
        try:
            status = operator.node.tick(run)
        finally:  # If it crashes, it may have begun something that must be halted.
            acts = status is RUNNING or (status is SUCCESS and not (operator.is_internal or operator.inner))
            slots[self._running] = pick if status is RUNNING else None if acts or former == pick else former
            if acts and former and former != pick:
                self.level.operators[former[0]].node.halt(run)
        if acts and account:
            slots[self._latest] = pick, account
            self._cite(run, pick)
        if status is FAILURE and (operator.among or not operator.node.idle(run)):
            cause = f" ({run._failure.reason})" if run._failure and run._failure is not earlier else ""
            slots[self._resting] += ((pick, run.time + self._rest, f'"{operator.label(run)}" had just failed{cause}'),)
            if self._rest:
                run._host.wake_at(run.time + self._rest)
            else:
                run._host.poll()
        return status

    def _cite(self, run: Run, pick: Pick) -> None:
        """Read again what the choice rests on, where a mind takes that for its evidence."""
        if run._host.in_mind:
            operator = self.level.operators[pick[0]]
            for each in (each for level in self.level.chain() for each in level.elaborations):
                if each.name in operator.cited and each.props is not None:
                    each.read(run)
            if operator.cited or "me" in operator.condition:
                operator.test(run)

    def _stop(self, run: Run) -> None:
        running, run._slots[self._running] = run._slots[self._running], None
        if running:
            self.level.operators[running[0]].node.halt(run)

    def halt(self, run: Run) -> None:
        run._slots[self._latest] = None
        self._stop(run)

    def idle(self, run: Run) -> bool:
        return not run._slots[self._resting]

    # Why.

    def _account(self, run: Run, pick: Pick | None, field: Field, worths: list[float]) -> Choice:
        operators, options, chosen = self.level.operators, [], None
        ranked = sorted(field.proposed, key=lambda each: (each[0] != pick, -each[1]))[:_MOST_LISTED]
        for each, priority in ranked:
            with operators[each[0]].bound(run, each[1]), run._host.weighing():
                label = operators[each[0]].label(run)
            lost = next((words for loser, words in field.losers if loser == each), "")
            ahead = f"looking ahead, {show(worths[field.tied.index(each)])}" if worths and each in field.tied else ""
            chosen = label if each == pick else chosen
            value = priority if math.isfinite(priority) else None
            options.append(
                Weighed(label, "chosen" if each == pick else "failed" if lost else "", 0, value, lost or ahead)
            )
        proposed = {each[0] for each, _ in field.proposed} | {each[0][0] for each in run._slots[self._resting]}
        for operator in (operator for place, operator in enumerate(operators) if place not in proposed):
            name = operator.name.replace("{", "").replace("}", "")
            options.append(Weighed(name, "failed", note=f"when {operator.condition}" if operator.condition else ""))
        grounds = [f'"{operators[pick[0]].condition}" held'] if pick and operators[pick[0]].condition else []
        if worths:
            grounds.append(f"it came out best of {len(worths)} on looking ahead")
        elif pick and len(field.tied) == 1 < len(field.proposed):
            grounds.append(f"it ranked first of {len(field.proposed)}")
        grounds += [words for _, _, words in run._slots[self._resting][-2:]]
        words = f'selected "{chosen}"' if pick else "found nothing to do"
        return Choice(_BRAIN, "", chosen, words + f", as {listed(grounds)}" * bool(grounds), "list", tuple(options))

    def choices(self, run: Run) -> Iterator[Choice]:
        pick, account = run._slots[self._latest] or (None, Choice(_BRAIN, "", None, "selected nothing"))
        yield replace(account, name=self.label)
        for each in self._anticipators:
            yield from each.choices(run)
        if pick:
            yield from self.level.operators[pick[0]].node.choices(run)

    def doing(self, run: Run) -> str | None:
        pick = (run._slots[self._latest] or (None,))[0]
        return self.level.operators[pick[0]].node.doing(run) if pick else None


def _differs(one: Any, other: Any) -> bool:
    try:
        return one is not other and bool(one != other)
    except ValueError:  # Arrays.
        return True
