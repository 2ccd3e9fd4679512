"""Runs the cycle in imagination: to settle a tie, and to project what another would do."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from pineal.brains.core.nodes import SUCCESS
from pineal.brains.operators.imagination import Imagination
from pineal.brains.operators.level import Built, Elaboration, Level, Pick
from pineal.contract.conditions import UNKNOWN

_MOST_CYCLES = 5000  # After these, no further tie is looked into.
_LONGEST_GOAL = 50  # Operators that are imagined for one abstract one.


class _Came(Enum):
    ON = auto()
    NOTHING = auto()  # The level's goal is reached, or it has no operator.
    UNFORESEEN = auto()  # An operator was selected that does not say what it gives.


class Foresight:
    """The elaborations of the `settled` levels have been worked out for the state that it starts from."""

    def __init__(self, imagination: Imagination, settled: Sequence[Level]) -> None:
        self._imagination, self._run, self._settled = imagination, imagination.run, settled
        self._steps: list[dict[str, Any]] | None = None
        self._shown: dict[str, str] = {}  # The key of each name that an operator has given.

    def elaborate(self, level: Level) -> None:
        imagination = self._imagination
        for each in level.elaborations:
            if each.key not in imagination.given and (level not in self._settled or self._is_stale(each)):
                imagination.names[each.key] = each.read(self._run)

    def _is_stale(self, elaboration: Elaboration) -> bool:
        """One that is not is left unread. A chunk then tests its value, and not all that lies behind it."""
        board, facts = self._imagination.names, self._imagination.facts
        if elaboration.keys is None:
            return bool(len(board) or facts)
        props = elaboration.props
        return any(map(board.is_set, elaboration.keys)) or any(props is None or name in props for _, name in facts)

    def project(self, level: Level, count: int) -> list[dict[str, Any]]:
        """Up to `count` primitive operators, each with the time at which it ends, and the names as they then are."""
        steps: list[dict[str, Any]] = []
        self._steps = steps
        for _ in range(count + _LONGEST_GOAL):  # Internal operators are no steps.
            if len(steps) == count or self._advance(level, None, ()) is not _Came.ON:
                break
        return steps

    def worth(self, level: Level, pick: Pick, depth: int) -> float:
        """The level's value after this operator, and those that it would then select, `depth` in all."""
        imagination, steps, shown = self._imagination, self._steps, self._shown.copy()
        before, self._steps = imagination.snapshot(), None
        chosen: Pick | None = pick
        for left in range(depth - 1, -1, -1):
            if chosen is None or self._carry_out(level, chosen) is not _Came.ON:
                break
            self._refresh(level)
            imagination.goals.clear()
            chosen = self._select(level, [], left) if left and not level.is_over(self._run) else None
        self._refresh(level)
        assert level.value and level.put_elapsed
        level.put_elapsed(self._run, imagination.elapsed)
        value = level.value(self._run)
        imagination.restore(before)
        self._steps, self._shown = steps, shown
        return -math.inf if value is None else value

    def _refresh(self, level: Level) -> None:
        for each in level.chain():
            self.elaborate(each)

    def _carry_out(self, level: Level, pick: Pick) -> _Came:
        """To its end, if it is abstract."""
        operator = level.operators[pick[0]]
        came = self._apply(operator, pick, ())
        for _ in range(_LONGEST_GOAL if came is _Came.ON and operator.inner and operator.gives is None else 0):
            self._refresh(level)
            operator.bind(self._run, pick[1])
            if not operator.test(self._run) or (came := self._apply(operator, pick, ())) is not _Came.ON:
                return _Came.UNFORESEEN if came is _Came.UNFORESEEN else _Came.ON
        return came

    def _advance(self, level: Level, depth: int | None, goals: tuple[Built, ...]) -> _Came:
        """One cycle at this level, and at each below it."""
        self.elaborate(level)
        barred: list[Pick] = []
        while not level.is_over(self._run) and (pick := self._select(level, barred, depth)):
            operator = level.operators[pick[0]]
            self._imagination.goals[level] = pick if operator.inner and operator.gives is None else None
            if (came := self._apply(operator, pick, goals)) is not _Came.NOTHING:
                return came
            barred.append(pick)
        return _Came.NOTHING

    def _select(self, level: Level, barred: list[Pick], depth: int | None) -> Pick | None:
        imagination = self._imagination
        imagination.cycles += 1
        tied = level.field(self._run, barred).tied
        if (held := imagination.goals.get(level)) in tied:
            return tied[tied.index(held)]
        if len(tied) > 1 and level.value and imagination.cycles < _MOST_CYCLES:
            return max(tied, key=lambda pick: self.worth(level, pick, depth or level.terms.depth))
        return tied[0] if tied else None

    def _apply(self, operator: Built, pick: Pick, goals: tuple[Built, ...]) -> _Came:
        imagination, run = self._imagination, self._run
        operator.bind(run, pick[1])
        goals = (*goals, operator)
        if operator.gives is None and operator.inner:
            return self._advance(operator.inner, None, goals)
        if operator.gives is None and operator.is_internal:
            before = dict(imagination.names.items())
            changed = operator.node.tick(run) is SUCCESS and before != dict(imagination.names.items())
            return _Came.ON if changed else _Came.NOTHING
        labels = [] if self._steps is None else [each.label(run) for each in goals]
        gifts = [(owner and owner(run), key, name, value(run)) for owner, key, name, value in operator.gives or ()]
        imagination.elapsed += max(operator.takes(run) or 0.0, 0.0)
        for (named, *_), (owner, key, name, value) in zip(operator.gives or (), gifts, strict=True):
            if named:
                imagination.set(owner, name, value)
            else:
                imagination.names[key], self._shown[name] = value, key
                imagination.given.add(key)
        if self._steps is not None:
            self._steps.append(self._step(goals, labels))
        return _Came.UNFORESEEN if operator.gives is None else _Came.ON

    def _step(self, goals: tuple[Built, ...], labels: list[str]) -> dict[str, Any]:
        imagination = self._imagination
        keys = self._shown | {n: c.key for each in goals for n, c in zip(each.names, each.among, strict=True)}
        own = {name: value for (owner, name), value in imagination.facts.items() if owner == imagination.subject}
        values = own | {name: imagination.names.get(key, UNKNOWN) for name, key in keys.items()}
        known = {name: value for name, value in values.items() if value is not UNKNOWN}
        return known | {"operator": labels[-1], "goals": labels[:-1], "time": imagination.elapsed}
