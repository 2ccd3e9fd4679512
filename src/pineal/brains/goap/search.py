"""Two searches through states. Each is a generator that pauses now and then, and counts the states that it reaches."""

from collections.abc import Callable, Collection, Generator
from heapq import heappop, heappush
from math import inf
from typing import Any

from pineal.brains.goap.grounding import Operator
from pineal.brains.goap.pruning import pruner
from pineal.brains.goap.situation import Situation

Path = list[tuple[Operator, float]]
# A way to a state: its rank, minus its cost, the state, and then the way and the operator that led there.
Way = tuple[Any, float, int, Any, Any]
# With no path: whether every state was tried, and those that were reached.
Search = Generator[None, None, tuple[Path | None, bool, Collection[int]]]

_FIRST_LOOK = 200  # States. Most plans take fewer, and are spared the check that the goal is within reach at all.


def _path(way: Way) -> Path:
    path = []
    while before := way[3]:
        path.append((way[4], before[1] - way[1]))
        way = before
    path.reverse()
    return path


def cheapest(situation: Situation, budget: int, pace: int, hopeless: Callable[[Situation], bool]) -> Search:
    """A*. Among equally promising states it takes the one that is furthest on."""
    estimate, goal_mask = situation.estimate, situation.goal_mask
    worth_trying = estimate.pruner = estimate.pruner or pruner(situation)
    reached = {situation.start: 0.0}  # With the least that each has cost.
    heap: list[Way] = [(0.0, -0.0, situation.start, None, None)]
    look, pause = _FIRST_LOOK, pace
    while heap:
        way = heappop(heap)
        spent, state = -way[1], way[2]
        if spent > reached[state]:
            continue
        if estimate[state & goal_mask] < 0.0:
            return _path(way), True, reached
        if (count := len(reached)) >= budget:
            return None, False, reached
        if count >= look:
            if hopeless(situation):
                return None, False, reached
            look = budget
        if count >= pause:
            pause = count + pace
            yield
        for move in worth_trying(state):  # This is `Situation.follow`, written out.
            after, cost = state & move.keep | move.sets, move.cost
            if move.rest:
                if (found := move.rest(state, after)) is None:
                    continue
                after, cost = found
            if (total := spent + cost) < reached.get(after, inf):
                reached[after] = total
                if (left := estimate[after & goal_mask]) < 0.0:
                    left = 0.0
                    if total <= way[0]:  # No way that is still waiting can come to less.
                        return _path((total, -total, after, way, move.operator)), True, reached
                heappush(heap, (total + left, -total, after, way, move.operator))
    return None, True, reached


def any_plan(situation: Situation, budget: int, pace: int) -> Search:
    """Best-first width search: first the states in which a fact has a value that it has not had before.

    "Before" counts only states that meet the same parts of the goal, and the same needs on numbers. So it heaps up
    wood, then stone, without trying every order. It needs no estimate, and so suits any condition.
    """
    domain = situation.domain
    parts = [passes for passes, _ in situation.estimate.parts]
    numeric = {str(t): t for row in domain.rows for t in row.tests if any(f.constants is None for f in t.facts)}
    marks = [situation.checker(test) for test in numeric.values()]
    fields = [fact.mask for fact in domain.facts if fact.constants is None]
    flags = sum(fact.mask for fact in domain.facts if fact.constants is not None and fact is not domain.place)
    seen: dict[tuple[bool, ...], tuple[list[int], set[tuple[int, int]]]] = {}

    def rank(state: int) -> tuple[int, int]:
        met = [bool(passes(state)) for passes in parts]
        bits, values = seen.setdefault((*met, *(bool(mark(state)) for mark in marks)), ([0], set()))
        own = {(mask, state & mask) for mask in fields}
        novel = state & flags & ~bits[0] or not own <= values
        bits[0] |= state
        values |= own
        return not novel, met.count(False)

    reached, pause = {situation.start}, pace
    heap: list[Way] = [((*rank(situation.start), 0.0), -0.0, situation.start, None, None)]
    while heap and len(reached) < budget:
        (_, unmet, spent), _, state, _, _ = way = heappop(heap)
        if len(reached) >= pause:
            pause = len(reached) + pace
            yield
        steps = [(*found, move.operator) for move in situation.moves if (found := situation.follow(state, move))]
        for after, cost, operator in sorted(steps, key=lambda step: step[1]):
            if after not in reached:
                reached.add(after)
                standing, total = rank(after), spent + cost
                onward = (*standing, total), -total, after, way, operator
                if not standing[1]:
                    return _pruned(situation, _path(onward)), False, reached
                heappush(heap, onward)
                if standing < (True, 0) and standing[1] < unmet:  # It is headway, so the dearer steps can wait.
                    heappush(heap, way)
                    break
    return None, not heap, reached


def replay(situation: Situation, operators: list[Operator]) -> Path | None:
    """None unless they can be done in turn, and then leave the goal true."""
    moves, state, path = {move.operator: move for move in situation.moves}, situation.start, []
    for operator in operators:
        if operator not in moves or (found := situation.follow(state, moves[operator])) is None:
            return None
        state = found[0]
        path.append((operator, found[1]))
    return path if situation.estimate[state & situation.goal_mask] < 0 else None


def _pruned(situation: Situation, path: Path) -> Path:
    """Without the steps that it can do without."""
    for place in reversed(range(len(path))):
        path = replay(situation, [operator for operator, _ in path[:place] + path[place + 1 :]]) or path
    return path
