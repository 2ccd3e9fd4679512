"""One agent's pursuit of one goal: its plans tried in turn, while `done` and `drop` are watched."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import Memo
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EntityId
from pineal.mind.goals import Goal, Plan
from pineal.mind.link import Handle
from pineal.mind.memory import Belief, Reads
from pineal.mind.tasks import Task
from pineal.protocol.explanation import Evidence
from pineal.protocol.faults import describe_crash

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

DROPPED = "dropped"
# Failures that mean a mistake in the plan's code. Left uncaught, they are reported as crashes.
_MISTAKES = ("unknown_action", "bad_arguments", "no_speed", "no_voice")
_DEEPEST = 100


class Pursuit:
    """`ended` is called with the result, or with a failure. After a failure it may be started again."""

    def __init__(
        self,
        runtime: "Runtime",
        goal: Goal,
        bound: Mapping[str, Any],
        ended: Callable[[Any, ActionFailed | None], object],
        parent: "Pursuit | None" = None,
    ) -> None:
        self._runtime = runtime
        self._ended = ended
        self.goal = goal
        self.bound = {"me": runtime.id, **bound}  # Entities appear as ids.
        self.entities: list[EntityId] = [bound[p.name] for p in goal._entities if bound[p.name] is not None]
        self.arguments = {**bound} | {
            p.name: Belief(runtime.memory, bound[p.name]) for p in goal._entities if bound[p.name] is not None
        }
        self.text = goal._describe(self.arguments)
        self.parent = parent
        self.root: Pursuit = parent.root if parent else self
        self.depth: int = parent.depth + 1 if parent else 0
        if self.depth > _DEEPEST:
            raise RecursionError(f'goals are nested over {_DEEPEST} deep at "{self.text}"; repeat with a loop instead')
        self.child: Pursuit | None = None
        self.task: Task | None = None
        self.plan: Plan | None = None
        self.handles: list[Handle] = []
        self.evidence: tuple[Evidence, ...] = ()
        self.notes: deque[str] = deque(maxlen=4)
        self.failure: ActionFailed | None = None
        self.reads: Reads = {}  # On the root: all that this try has read, at any depth.
        self._progress: dict[tuple[Goal, str], dict[Any, Any]] = self.root._progress if parent else {}
        self._untried: list[Plan] = []
        self._memos: tuple[Memo, Memo] = ({}, {})
        self._watch = runtime.watches.add(goal._endings, [runtime.id, *self.entities], self.check)

    @property
    def _key(self) -> tuple[Goal, str]:
        return self.goal, repr(self.bound)

    @property
    def progress(self) -> dict[Any, Any]:
        """Kept on the root, so that a sub-goal finds it again when its caller is re-entered."""
        return self._progress.setdefault(self._key, {})

    def start(self, evidence: tuple[Evidence, ...] = ()) -> None:
        self.evidence = evidence
        self.notes.clear()
        self.reads = {}
        self._untried = list(self.goal._plans)
        if not self.check():
            self._try_next()

    def check(self, result: Any = None) -> bool:
        """End the pursuit if it is done, dropped, or about something that is missing."""
        goal, memory = self.goal, self._runtime.memory
        if goal._done and goal._done.holds(memory, self.bound, self._memos[0]):
            self._finish(result, None)
        elif goal._drop and goal._drop.holds(memory, self.bound, self._memos[1]):
            self._finish(None, ActionFailed(f'"{self.text}" was dropped, since {goal._drop.text}', code=DROPPED))
        elif lost := [id for id in self.entities if not memory.present(id)]:
            reason = f'"{self.text}" was dropped, since {lost[0]} is missing'
            self._finish(None, ActionFailed(reason, code=DROPPED, about=lost[0]))
        else:
            return False
        return True

    def halt(self) -> None:
        """Cancel the plan and its requests. The goal stays."""
        task, self.task = self.task, None
        if task and (error := self._runtime.scheduler.cancel(task)):
            self._runtime.crashed(f"the plan {self.plan and self.plan.name}, while being cancelled,", error)
        while self.handles:
            self.handles.pop().cancel()

    def close(self) -> None:
        self._runtime.watches.remove(self._watch)
        self.halt()

    def own(self, handle: Handle) -> None:
        self.handles = [each for each in self.handles if not each.done]
        self.handles.append(handle)

    def rests_on(self, reads: Reads) -> None:
        """Note beliefs that decided something, for `why`."""
        self.root.reads.update(reads)
        fresh = self._runtime.memory.evidence(reads)
        self.evidence = (*(old for old in self.evidence if (old.entity, old.name) not in reads), *fresh)[-12:]

    def _finish(self, result: Any, failure: ActionFailed | None) -> None:
        self.close()
        self._progress.pop(self._key, None)
        self._ended(result, failure)

    def _try_next(self) -> None:
        runtime = self._runtime
        for plan in self._untried:
            with runtime.memory.recording() as reads:
                applies = plan.when is None or plan.when.holds(runtime.memory, self.bound)
            self.rests_on(reads)
            if applies:
                self._untried.remove(plan)
                self.plan = plan
                task = self.task = runtime.scheduler.spawn(plan.function(runtime.agent, *self.arguments.values()), self)
                task.result.then(lambda: self._plan_ended(task))  # noqa: B023 - the loop ends here
                return
        self._ended(None, self.failure)

    def _plan_ended(self, task: Task) -> None:
        self.task = None
        result, error = task.result.value, task.result.error
        done, memory = self.goal._done, self._runtime.memory
        if error is None:
            with memory.recording() as reads:
                achieved = done is None or done.holds(memory, self.bound, self._memos[0])
            if achieved:
                # What it started and left running goes on, as its caller's.
                handles, self.handles = self.handles, []
                for handle in handles if self.parent else ():
                    self.parent.own(handle)  # type: ignore[union-attr]
                self._finish(result, None)
                return
            assert done
            self.root.reads.update(reads)
            error = ActionFailed(
                f"the plan ended without {done.quote(memory, self.bound, self._memos[0])}", code="not_done"
            )
        self.failure = self._as_failure(error)
        self._runtime.trace.failed(self.text, self.failure)
        self.halt()
        if not self.check():
            self._try_next()

    def _as_failure(self, error: Exception) -> ActionFailed:
        if isinstance(error, ActionFailed) and error.code not in _MISTAKES:
            if error.about is not None:
                self.root.reads.update(dict.fromkeys(self._runtime.all_of(error.about)))
            return error
        if isinstance(error, TimeoutError):
            return ActionFailed(str(error) or "it timed out", code="timeout")
        assert self.plan
        self._runtime.crashed(f"the plan {self.plan.name}", error)
        return ActionFailed(f"the plan {self.plan.name} crashed with {describe_crash(error)}", code="crashed")
