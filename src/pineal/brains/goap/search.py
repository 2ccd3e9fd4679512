"""Two searches through states. Each is a generator that pauses now and then, and counts the states that it reaches."""

from collections.abc import Callable, Generator
from heapq import heappop, heappush
from math import inf

from pineal.brains.goap.grounding import Operator
from pineal.brains.goap.pruning import pruner
from pineal.brains.goap.situation import Situation

# For each state that has been reached: its cost, and the state and the operator that led to it.
Reached = dict[int, tuple[float, int, Operator | None]]
Path = list[tuple[Operator, float]]
# With no path: whether every state was tried.
Search = Generator[None, None, tuple[Path | None, bool, Reached]]

_UNREACHED = (inf, 0, None)
_FIRST_LOOK = 200  # States. Most plans take fewer, and are spared the check that the goal is within reach at all.


def _path(reached: Reached, state: int) -> Path:
    path = []
    cost, state, operator = reached[state]
    while operator:
        earlier, before, next_operator = reached[state]
        path.append((operator, cost - earlier))
        cost, state, operator = earlier, before, next_operator
    return path[::-1]


def cheapest(situation: Situation, budget: int, pace: int, hopeless: Callable[[Situation], bool]) -> Search:
    """A*. Among equally promising states it takes the one that is furthest on."""
    estimate, goal_mask = situation.estimate, situation.goal_mask
    worth_trying = estimate.pruner = estimate.pruner or pruner(situation)
    reached: Reached = {situation.start: (0.0, 0, None)}
    heap, get = [(0.0, -0.0, situation.start)], reached.get
    stop = min(look := _FIRST_LOOK, pause := pace, budget)
    while heap:
        _, spent, state = heappop(heap)
        if (spent := -spent) > reached[state][0]:
            continue
        if estimate[state & goal_mask] < 0:
            return _path(reached, state), True, reached
        if len(reached) >= stop:
            if len(reached) >= budget or (len(reached) >= look and hopeless(situation)):
                return None, False, reached
            if len(reached) >= pause:
                pause = len(reached) + pace
                yield
            stop = min(look := look if len(reached) < look else budget, pause, budget)
        for barred, keep, sets, cost, rest, operator in worth_trying(state):
            if state & barred:
                continue
            after = state & keep | sets
            if rest:
                if (found := rest(state, after)) is None:
                    continue
                after, cost = found
            if after != state and (total := spent + cost) < get(after, _UNREACHED)[0]:
                reached[after] = total, state, operator
                left = estimate[after & goal_mask]
                heappush(heap, (total + left if left > 0 else total, -total, after))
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

    reached: Reached = {situation.start: (0.0, 0, None)}
    heap, pause = [(*rank(situation.start), 0.0, situation.start)], pace
    while heap and len(reached) < budget:
        _, unmet, spent, state = entry = heappop(heap)
        if len(reached) >= pause:
            pause = len(reached) + pace
            yield
        steps = [(*found, move[5]) for move in situation.moves if (found := situation.follow(state, move))]
        for after, cost, operator in sorted(steps, key=lambda step: step[1]):
            if after not in reached:
                reached[after] = spent + cost, state, operator
                if not (standing := rank(after))[1]:
                    return _pruned(situation, _path(reached, after)), False, reached
                heappush(heap, (*standing, spent + cost, after))
                if standing < (True, 0) and standing[1] < unmet:  # It is headway, so the dearer steps can wait.
                    heappush(heap, entry)
                    break
    return None, not heap, reached


def replay(situation: Situation, operators: list[Operator]) -> Path | None:
    """None unless they can be done in turn, and then leave the goal true."""
    moves, state, path = {move[5]: move for move in situation.moves}, situation.start, []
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
