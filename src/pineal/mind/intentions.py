"""The goals that an agent holds, and which of them has its body."""

import itertools
from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import Expression
from pineal.contract.errors import ActionFailed
from pineal.contract.kinds import MOTION
from pineal.contract.values import EntityId
from pineal.mind.goals import Goal
from pineal.mind.memory import EXISTS, MEMBERS, Changes, Reads
from pineal.mind.pursuit import DROPPED, Pursuit
from pineal.mind.tasks import Timer
from pineal.mind.watches import Triggers

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_FIRST_REST, _LONGEST_REST = 0.5, 8.0


class Intention:
    """A top-level goal. `grounds` says whether it is still wanted, by returning the beliefs that it rests on."""

    def __init__(
        self,
        runtime: "Runtime",
        key: Hashable,
        goal: Goal,
        bound: Mapping[str, Any],
        grounds: Callable[[], Reads | None],
        ended: Callable[[Any, ActionFailed | None], object],
        *,
        asked_by: EntityId | None = None,
        priority: tuple[Expression, Mapping[str, Any]] | None = None,
    ) -> None:
        self.key = key
        self.grounds = grounds
        self.ended = ended
        self.asked_by = asked_by
        self.since = runtime.memory.now
        self.pursuit = Pursuit(runtime, goal, bound, lambda *outcome: runtime.intentions.tried(self, *outcome))
        self.formula: Expression | None = priority[0] if priority else goal._priority
        self.formula_bound: Mapping[str, Any] = priority[1] if priority else self.pursuit.bound
        self.priority = 0.0
        self.background = goal._background
        self.retries = True  # Otherwise its first failure ends it.
        self.resumes = True  # Otherwise being pre-empted ends it.
        self.running = False
        self.started = False
        self.order = 0
        self.rest = _FIRST_REST
        self.retry: tuple[float, Timer] | None = None  # While it rests after a failure.
        self.failed_in = -1
        ranking = Triggers([self.formula]) if priority else goal._ranking
        self.watch = runtime.watches.add(ranking, [runtime.id, *self.pursuit.entities], runtime.intentions.reconsider)


class Intentions:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.held: dict[Hashable, Intention] = {}
        self.current: Intention | None = None
        self.changed = False  # Set whenever the answer to "why?" may have changed.
        self._undecided = False
        self._count = itertools.count()

    def reconsider(self) -> None:
        self._undecided = True

    def adopt(self, intention: Intention) -> None:
        intention.order = next(self._count)
        self.held[intention.key] = intention
        self._undecided = self.changed = True

    def end(self, intention: Intention, result: Any = None, failure: ActionFailed | None = None) -> None:
        if self.held.get(intention.key) is not intention:
            return
        del self.held[intention.key]
        self._stop(intention)
        self._wake(intention)
        intention.pursuit.close()
        self._runtime.watches.remove(intention.watch)
        intention.ended(result, failure)

    def tried(self, intention: Intention, result: Any, failure: ActionFailed | None) -> None:
        closed = failure is None or (failure.code == DROPPED and failure is not intention.pursuit.failure)
        if closed or not intention.retries:
            self.end(intention, result, failure)
            return
        self._stop(intention)
        time = self._runtime.memory.now + intention.rest
        intention.retry = time, self._runtime.scheduler.at(time, lambda: self._wake(intention))
        intention.rest = min(2 * intention.rest, _LONGEST_REST)
        intention.failed_in = self._runtime.wakings
        self._runtime.adoption.choose_again(intention.pursuit.goal)

    def _stop(self, intention: Intention) -> None:
        intention.running = False
        if self.current is intention:
            self.current = None
        self._undecided = self.changed = True

    def _wake(self, intention: Intention) -> None:
        if intention.retry:
            intention.retry[1].cancel()
            intention.retry = None
            self._undecided = self.changed = True

    def notice(self, changes: Changes) -> None:
        """Cut short the rest of each failed goal that read something which has now changed."""
        resting = [i for i in self.held.values() if i.retry and i.failed_in != self._runtime.wakings]
        if not resting:
            return
        memory = self._runtime.memory
        news: set[tuple[EntityId, str]] = set()
        for id, names in changes.items():
            # Its own walking is left out, or a failed goal would keep snatching the body from a lesser one.
            news.update((id, name) for name in (names - MOTION if id == memory.me else names))
            if EXISTS in names and id in memory.records:
                news.update((kind, MEMBERS) for kind in ("", *memory.records[id].kind.lineage))
        for intention in resting:
            if not news.isdisjoint(intention.pursuit.reads):
                self._wake(intention)

    def concern(self, id: EntityId) -> bool:
        """Whether a goal that is not resting is about this entity."""
        for intention in self.held.values():
            pursuit: Pursuit | None = None if intention.retry else intention.pursuit
            while pursuit:
                if id in pursuit.entities:
                    return True
                pursuit = pursuit.child
        return False

    def decide(self) -> bool:
        """Give the body to the goal of highest priority, and start background goals. False if nothing was new."""
        if not self._undecided:
            return False
        self._undecided = False
        memory = self._runtime.memory
        for intention in self.held.values():
            priority = intention.formula.number(memory, intention.formula_bound) if intention.formula else None
            self.changed |= (priority or 0.0) != intention.priority
            intention.priority = priority or 0.0
        ready = [intention for intention in self.held.values() if not intention.retry]
        for intention in sorted((i for i in ready if not i.background), key=self._rank):
            if intention is self.current or self._start(intention):
                break
        for intention in ready:
            if intention.background and not intention.running:
                self._start(intention)
        return True

    def _rank(self, intention: Intention) -> tuple[Any, ...]:
        """Ties go to an agreement, then to the goal in hand, the one declared first, the nearest, the oldest."""
        goals, pursuit = self._runtime.mind._goals, intention.pursuit
        own = intention.asked_by is None
        return (
            -intention.priority,
            own,
            not intention.running,
            goals.index(pursuit.goal) if own else 0,
            self._runtime.memory.distance_to(pursuit.entities[0]) if own and pursuit.entities else 0,
            intention.order,
        )

    def _start(self, intention: Intention) -> bool:
        if self.held.get(intention.key) is not intention:
            return False
        grounds = intention.grounds()
        if grounds is None:
            self.end(intention, failure=ActionFailed("it is no longer wanted", code=DROPPED))
            return False
        if not intention.background:
            if earlier := self.current:
                self._stop(earlier)
                earlier.pursuit.halt()
                if not earlier.resumes:
                    reason = f'{self._runtime.id} had to turn to "{intention.pursuit.text}"'
                    self.end(earlier, failure=ActionFailed(reason, code="busy"))
            self.current = intention
        intention.running = intention.started = self.changed = True
        intention.pursuit.start(self._runtime.memory.evidence(grounds))
        return True

    def close(self) -> None:
        for intention in list(self.held.values()):
            self.end(intention, failure=ActionFailed(f"{self._runtime.id} has left the world", code="removed"))
