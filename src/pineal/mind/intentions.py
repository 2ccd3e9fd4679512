"""The goals that an agent holds, and which of them has its body."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import Expression
from pineal.contract.errors import ActionFailed
from pineal.contract.kinds import MOTION
from pineal.contract.values import EPSILON, NOTHING, EntityId
from pineal.mind import arguments
from pineal.mind.goals import Errand, Goal
from pineal.mind.memory import EXISTS, MEMBERS, Changes, Reads
from pineal.mind.pursuit import DROPPED, Pursuit, unheard
from pineal.mind.tasks import Timer
from pineal.mind.watches import Triggers
from pineal.protocol.explanation import Evidence

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_FIRST_REST, _LONGEST_REST = 0.5, 8.0


class Intention:
    """A top-level goal. `grounds` and `ended` are given as functions, or overridden."""

    __slots__ = (
        "_ended",
        "_formula",
        "_grounds",
        "_names",
        "_own_priority",
        "_ranked_in",
        "_runtime",
        "asked_by",
        "background",
        "began",
        "borrows_from",
        "failed_in",
        "given",
        "joint",
        "key",
        "order",
        "origin",
        "priority",
        "pursuit",
        "rest",
        "retry",
        "running",
        "since",
        "started",
        "watch",
    )

    def __init__(
        self,
        runtime: "Runtime",
        key: Hashable,
        goal: Goal,
        bound: Mapping[str, Any],
        grounds: Callable[[], Reads | None] = dict,
        ended: Callable[[Any, ActionFailed | None], object] = unheard,
        *,
        asked_by: EntityId | None = None,
        priority: tuple[Expression, Mapping[str, Any]] | None = None,
    ) -> None:
        self.key = key
        self._grounds, self._ended = grounds, ended
        self.asked_by = asked_by
        self.origin = goal._objective.origin if goal._objective else None
        self.since = runtime.memory.now
        self.pursuit = Pursuit(runtime, goal, bound, self._tried)
        self.priority = 0.0
        self.background = goal._background
        self.joint = False  # A mate is waiting, so it has the body now or never.
        self.borrows_from: Intention | None = None  # The goal that waits for it instead of being pre-empted.
        self.running = False
        self.started = False
        self.began = 0.0  # Its latest try.
        self.order = 0
        self.given = 0  # If the game gave it, the number of its latest order, which is below 0.
        self.rest = _FIRST_REST
        self.retry: tuple[float, Timer] | None = None  # While it rests after a failure.
        self.failed_in = -1
        self._runtime = runtime
        self._formula = priority[0] if priority else goal._priority
        self._names = priority[1] if priority else self.pursuit.bound
        self._own_priority = 0.0
        self._ranked_in = -1
        triggers = Triggers([self._formula]) if priority else goal._ranking
        mentioned = arguments.mentioned(self._names, triggers.subjects)
        self.watch = None if triggers.constant else runtime.watches.add(triggers, mentioned, self._outdate)

    def grounds(self) -> Reads | None:
        """The beliefs that it rests on, or None if it is no longer wanted."""
        return self._grounds()

    def ended(self, result: Any, failure: ActionFailed | None) -> None:
        ended, self._ended = self._ended, unheard
        ended(result, failure)

    def _tried(self, result: Any, failure: ActionFailed | None) -> None:
        self._runtime.intentions.tried(self, result, failure)

    def _outdate(self) -> None:
        self._ranked_in = -1
        self._runtime.intentions.reconsider()

    @property
    def head_start(self) -> float:
        """In a turn, an agent hears how its last turn went. Any pause after that counts from then."""
        return self._runtime.since_last_turn if self.began < self._runtime.memory.now - EPSILON else 0.0

    def rerank(self) -> bool:
        """Bring `priority` up to date. True if it changed."""
        runtime, formula, before = self._runtime, self._formula, self.priority
        # Once a waking, or goals whose priorities are fickle callables could pre-empt each other without end.
        if formula and self._ranked_in != runtime.wakings:
            self._ranked_in = runtime.wakings
            self._own_priority = formula.number(runtime.memory, arguments.for_condition(formula, self._names)) or 0.0
        self.priority = max(self._own_priority, self.borrows_from.priority) if self.borrows_from else self._own_priority
        return self.priority != before


class Intentions:
    __slots__ = ("_count", "_lender", "_runtime", "_undecided", "changed", "current", "held", "resuming", "suspended")

    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.held: dict[Hashable, Intention] = NOTHING
        self.current: Intention | None = None
        self._lender: Intention | None = None
        self.suspended = False
        self.resuming: Sequence[Intention] = ()  # They were running when saved.
        self.changed = False  # Set whenever the answer to "why?" may have changed.
        self._undecided = False
        self._count = 0

    def reconsider(self) -> None:
        self._undecided = True

    def adopt(self, intention: Intention) -> None:
        intention.order, self._count = self._count, self._count + 1
        self.held = self.held or {}
        self.held[intention.key] = intention
        self._undecided = self.changed = True

    def end(self, intention: Intention, result: Any = None, failure: ActionFailed | None = None) -> None:
        if self.held.get(intention.key) is not intention:
            return
        del self.held[intention.key]
        self.held = self.held or NOTHING
        self._stop(intention)
        self._wake(intention)
        intention.pursuit.close()
        self._runtime.watches.remove(intention.watch)
        intention.ended(result, failure)
        intention.pursuit.detach()
        intention.watch = None

    def tried(self, intention: Intention, result: Any, failure: ActionFailed | None) -> None:
        closed = failure is None or (failure.code == DROPPED and failure is not intention.pursuit.failure)
        if closed or isinstance(intention.pursuit.goal, Errand):
            self.end(intention, result, failure)
            return
        self._stop(intention)
        if intention.rest > intention.head_start + EPSILON:
            self.rest_until(intention, self._runtime.memory.now + intention.rest - intention.head_start)
        intention.rest = min(2 * intention.rest, _LONGEST_REST)
        intention.failed_in = self._runtime.wakings
        self._runtime.adoption.choose_again(intention.pursuit.goal)

    def rest_until(self, intention: Intention, time: float) -> None:
        intention.retry = time, self._runtime.scheduler.at(time, lambda: self._wake(intention))

    def end_rests(self) -> None:
        for intention in self.held.values():
            intention.rest = _FIRST_REST
            self._wake(intention)

    def restart(self, root: Pursuit) -> bool:
        """Cancel a goal's plan as if it had been pre-empted. False for a joint action, which has but one try."""
        intention = next((each for each in self.held.values() if each.pursuit is root), None)
        if intention is None or intention.joint:
            return False
        self._stop(intention)
        root.halt()
        return True

    def interrupt(self, *, background: bool) -> None:
        for intention in list(self.held.values()):
            if intention.joint:
                self.end(intention, failure=ActionFailed(f"{self._runtime.id} was interrupted", code="busy"))
            elif intention.running and (background or not intention.background):
                self.restart(intention.pursuit)

    def suspend(self, on: bool) -> None:
        self.suspended = on
        self._undecided = self.changed = True
        if on:
            self.interrupt(background=True)

    def reenter(self) -> None:
        """Start again what was running when it was saved. A load does not cut a plan short, so `when` is not asked."""
        resuming, self.resuming = self.resuming, ()
        for intention in sorted(resuming, key=lambda each: each.borrows_from is not None):
            pursuit = intention.pursuit
            if self.held.get(intention.key) is intention and not pursuit.check():
                notes, proposed, began = pursuit.notes, pursuit.proposed, intention.began
                self._run(intention, pursuit.evidence)
                pursuit.notes, pursuit.proposed, intention.began = notes, proposed, began

    def _stop(self, intention: Intention) -> None:
        intention.running = False
        if self.current is intention:
            self.current = None
        if self._lender is intention:
            self._lender = None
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
        active = (intention for intention in self.held.values() if not intention.retry)
        return any(id in pursuit.entities for intention in active for pursuit in intention.pursuit.family())

    def forget(self, id: EntityId) -> None:
        """A plan that runs for ever must not keep a list of all that it has ever read."""
        for intention in self.held.values():
            if not intention.retry:
                intention.pursuit.reads = {read: None for read in intention.pursuit.reads if read[0] != id}

    def decide(self) -> bool:
        """Give the body to the goal of highest priority, and start background goals. False if nothing was new."""
        if not self._undecided or self.suspended:
            return False
        self._undecided = False
        for intention in list(self.held.values()):
            self.changed |= intention.rerank()
        ready = [intention for intention in self.held.values() if not intention.retry]
        for intention in sorted((i for i in ready if not i.background), key=self._rank):
            if intention is self._lender:
                self._give_body(intention)
                intention.pursuit.lend(False)
            if intention is self.current or self._start(intention):
                break
        for intention in ready:
            if intention.background and not intention.running:
                self._start(intention)
            elif intention.joint and self.current and intention is not self.current:
                reason = f'{self._runtime.id} had to turn to "{self.current.pursuit.text}"'
                self.end(intention, failure=ActionFailed(reason, code="busy"))
        return True

    def _rank(self, intention: Intention) -> tuple[Any, ...]:
        """Ties go to a joint action, the latest order, an agreement, the goal in hand, the first declared, nearest."""
        goals, pursuit = self._runtime.goals, intention.pursuit
        own = intention.asked_by is None
        return (
            -intention.priority,
            not intention.joint,
            intention.given,
            own,
            not intention.running,
            goals.index(pursuit.goal) if own else 0,
            self._runtime.memory.distance_to(pursuit.entities[0]) if own and pursuit.entities else 0,
            intention.order,
        )

    def _start(self, intention: Intention) -> bool:
        if self.held.get(intention.key) is not intention:
            return False
        if intention.pursuit.check():
            return False
        grounds = intention.grounds()
        if grounds is None:
            self.end(intention, failure=ActionFailed("it is no longer wanted", code=DROPPED))
            return False
        self._run(intention, self._runtime.memory.evidence(grounds))
        return True

    def _run(self, intention: Intention, evidence: tuple[Evidence, ...]) -> None:
        if not intention.background:
            self._give_body(intention)
        intention.running = intention.started = self.changed = True
        intention.began = self._runtime.memory.now
        intention.pursuit.start(evidence)

    def _give_body(self, intention: Intention) -> None:
        for earlier in (self.current, self._lender):
            if earlier is None or earlier is intention:
                continue
            if earlier is intention.borrows_from:
                earlier.pursuit.lend(True)
            else:
                self._stop(earlier)
                earlier.pursuit.halt()
        lender = intention.borrows_from
        self.current, self._lender = intention, lender if lender and lender.running else None
        self.changed = True

    def close(self) -> None:
        for intention in list(self.held.values()):
            self.end(intention, failure=ActionFailed(f"{self._runtime.id} has left the world", code="removed"))
