"""One agent's pursuit of one goal: its plans tried in turn, while `done` and `drop` are watched."""

from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import Expression, Memo
from pineal.contract.errors import ActionFailed
from pineal.contract.values import NOTHING, EntityId, is_id
from pineal.mind import arguments
from pineal.mind.goals import Errand, Goal, Plan
from pineal.mind.ledger import Block, Ledger, Slot, is_worth_sweeping
from pineal.mind.link import Handle
from pineal.mind.memory import Reads
from pineal.mind.tasks import Future, Task, ready
from pineal.protocol.choices import Choice
from pineal.protocol.codec import label
from pineal.protocol.deliveries import INTERRUPTED
from pineal.protocol.explanation import Evidence
from pineal.protocol.faults import describe_crash
from pineal.protocol.limits import STALE, TOO_LARGE, TOO_MANY

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

DROPPED = "dropped"
# Failures that may mean a mistake in the plan's code. Left uncaught, they are logged as warnings.
MISTAKES = ("unknown_action", "bad_arguments", "no_speed", "no_voice", TOO_MANY, TOO_LARGE)
_DEEPEST = 100
_MOST_EVIDENCE = 12
_MOST_NOTES = 4


class Pursuit:
    """`ended` is called with the result, or with a failure. After a failure it may be started again."""

    __slots__ = (
        "_done_memo",
        "_drop_memo",
        "_ended",
        "_root",
        "_runtime",
        "_untried",
        "_watch",
        "arguments",
        "block",
        "bound",
        "branches",
        "child",
        "choices",
        "depth",
        "entities",
        "evidence",
        "failed_at",
        "failure",
        "goal",
        "handles",
        "key",
        "ledger",
        "lending",
        "motive",
        "notes",
        "parent",
        "plan",
        "proposed",
        "reads",
        "serial",
        "task",
        "text",
    )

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
        self.bound = {"me": runtime.id, **bound}
        self.entities: tuple[EntityId, ...] = tuple(arguments.entities(goal._parameters, bound).values())
        self.arguments = arguments.with_beliefs(runtime.memory, goal._parameters, bound) if bound else NOTHING
        self.text = goal._describe(self.arguments)
        self.parent = parent
        self._root: Pursuit | None = parent.root if parent else None
        self.depth: int = parent.depth + 1 if parent else 0
        if self.depth > _DEEPEST:
            raise RecursionError(f'goals are nested over {_DEEPEST} deep at "{self.text}"; repeat with a loop instead')
        self.child: Pursuit | None = None
        self.branches: dict[Pursuit, None] = NOTHING  # The leaves that a brain has running. They run side by side.
        self.choices: tuple[Choice, ...] = ()  # Of the brain that its plan is awaiting.
        self.serial = 0  # Of a branch: it tells one start of a leaf from the next.
        self.task: Task | None = None
        self.plan: Plan | None = None
        self.handles: list[Handle] = []
        self.evidence: tuple[Evidence, ...] = ()
        self.notes: Sequence[str] = ()
        self.motive = ""  # Why it agreed to this. It is the first note of each plan.
        self.failure: ActionFailed | None = None
        self.failed_at = 0.0
        # These three are kept on the root.
        self.reads: Reads = {}  # All that this try has read, at any depth.
        self.proposed = False  # This try has proposed a joint action.
        self.lending = False  # Another goal has the body for a moment, and this one's actions wait.
        self.key = goal._instance(bound) if parent else ""  # Its name in the ledger.
        self.ledger: Ledger = parent.ledger if parent else Ledger()
        self.block: Block | None = parent.block if parent else None  # The innermost `once` that it is in.
        self._untried: Sequence[Plan] = ()
        self._done_memo: Memo | None = {} if goal._done and goal._done.remembers else None
        self._drop_memo: Memo | None = {} if goal._drop and goal._drop.remembers else None
        ends = goal._done or goal._drop or self.entities
        watched = [*arguments.mentioned(self.bound, goal._endings.subjects), *self.entities]
        self._watch = runtime.watches.add(goal._endings, watched, self.check) if ends else None

    @property
    def root(self) -> "Pursuit":
        return self._root or self

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes = (*self.notes, text)[-_MOST_NOTES:]

    def family(self) -> "list[Pursuit]":
        """Itself and all that runs for it, each before what runs for that."""
        family = [self]
        for pursuit in family:  # It grows.
            family += [pursuit.child] if pursuit.child else pursuit.branches
        return family

    def callers(self) -> "list[Pursuit]":
        """Outermost first."""
        return [*self.parent.callers(), self.parent] if self.parent else []

    def chain(self) -> "list[Pursuit]":
        """From its top goal down to the innermost that it awaits. Of several branches, it follows the newest."""
        chain = [*self.callers(), self]
        while inner := chain[-1].child or next(reversed(chain[-1].branches), None):
            chain.append(inner)
        return chain

    @property
    def progress(self) -> dict[Any, Any]:
        """Kept on the root, so that a sub-goal finds it again when its caller is re-entered."""
        return self.ledger.progress_of(self.key)

    def _callers(self) -> str:
        kept = [(caller.serial, self.ledger.progress.get(caller.key) or None) for caller in self.callers()]
        return label([(serial, progress) if serial else progress for serial, progress in kept])

    def slot(self, kind: str, detail: Any) -> Slot:
        return self.ledger.slot(self.block, kind, detail)

    async def once(self, key: str, body: Callable[[], Any]) -> Any:
        await ready()  # Even one that has finished takes a turn, so that a loop round it cannot hang the game.
        return await self._within((self.block or self.ledger.block_of(self.key)).inner(key), body)

    async def _within(self, block: Block, body: Callable[[], Any]) -> Any:
        outer, self.block = self.block, block
        try:
            return await block.run(body)
        finally:
            self.block = outer

    async def pursue(self, goal: Goal, bound: Mapping[str, Any]) -> Any:
        """Await a sub-goal."""
        if self.block:
            await ready()
            inner = self.block.inner(self.block.next_name(f"goal {goal._name}"))
            return await self._within(inner, lambda: self._await_child(goal, bound))
        return await self._await_child(goal, bound)

    async def _await_child(self, goal: Goal, bound: Mapping[str, Any]) -> Any:
        outcome = Future()
        child = self.child = Pursuit(self._runtime, goal, bound, outcome.settle, self)
        self.ledger.enter(child.key, child._callers)
        try:
            if not child.check():
                child.start()
            return await outcome
        finally:
            self.child = None
            child.close()

    def branch(
        self,
        goal: Goal,
        bound: Mapping[str, Any],
        ended: Callable[[Any, ActionFailed | None], object],
        key: str,
        serial: int,
    ) -> "Pursuit":
        """Start a sub-goal that nothing awaits. Whoever starts it must `prune` it, even if it has ended."""
        branch = Pursuit(self._runtime, goal, bound, ended, self)
        branch.key, branch.serial, branch.block = key, serial, None
        self.branches = self.branches or {}
        self.branches[branch] = None
        if not branch.check():
            branch.start()
        return branch

    def prune(self, branch: "Pursuit", *, keep: bool) -> None:
        """Unless told to `keep` them, its progress and its `once` blocks go with it."""
        family = branch.family()
        branch.close()
        if branch in self.branches:
            del self.branches[branch]
        for pursuit in () if keep else family:
            self.ledger.forget(pursuit.key)

    def start(self, evidence: tuple[Evidence, ...] = ()) -> None:
        """Begin a try, from the first plan. Call `check` first."""
        self.evidence = evidence
        self.notes = (self.motive,) if self.motive else ()
        self.reads, self.proposed, self.lending = {}, False, False
        self._untried = tuple(self.goal._plans)
        if self.parent is None:
            self.ledger.begin_try()
        # After a load, the plans that had already failed are not tried again. A `once` replays them instead.
        names, resumed = [plan.name for plan in self._untried], self.ledger.take_plan(self.key)
        if resumed in names and self.block is None:
            self._untried = self._untried[names.index(resumed) :]
            self._begin(self._untried[0])
        else:
            self._try_next()

    def check(self) -> bool:
        """End the pursuit if it is done, dropped, or about something that is missing."""
        goal, memory = self.goal, self._runtime.memory
        if goal._done and self._holds(goal._done, self._done_memo):
            self._achieve(None)
        elif goal._drop and self._holds(goal._drop, self._drop_memo):
            self._drop(as_fact(goal._drop))
        elif lost := [id for id in self.entities if not memory.present(id, goal._include_missing)]:
            record = memory.records.get(lost[0])
            fate = "forgotten" if record is None else "on another level" if record.elsewhere else "missing"
            self._drop(f"{lost[0]} is {fate}", lost[0])
        else:
            return False
        return True

    def _holds(self, condition: Expression, memo: Memo | None = None) -> bool:
        return condition.holds(self._runtime.memory, arguments.for_condition(condition, self.bound), memo)

    def halt(self) -> None:
        """Cancel the plan and its requests. The goal stays."""
        task, self.task = self.task, None
        if task and (error := self._runtime.scheduler.cancel(task)):
            self._runtime.crashed(f"the plan {self.plan and self.plan.name}, while being cancelled,", error)
        while self.handles:
            handle = self.handles.pop()
            (handle._hold if handle._kept else handle.cancel)()
        if self.parent is None:
            self.ledger.halt()

    def close(self) -> None:
        self._runtime.watches.remove(self._watch)
        self._watch = None
        self.halt()
        if self.parent is None:
            self.ledger.close()

    def detach(self) -> None:
        """It is closed, and nobody is left to tell."""
        self._ended = unheard

    def own(self, handle: Handle) -> None:
        """Take charge of an action, and ask for it unless the body is lent."""
        if is_worth_sweeping(len(self.handles)) or handle._asked:
            self.handles = [each for each in self.handles if not each.done and each is not handle]
        self.handles.append(handle)
        handle._adrift = False
        # The steps that lead up to a `once` are repeated after a load, and must not pre-empt what it has under way.
        if handle._request is None and (earlier := self.ledger.in_the_way(handle._step)):
            earlier.handle._ended.then(lambda: self._ask_for(handle))
        else:
            self._ask_for(handle)

    def _ask_for(self, handle: Handle) -> None:
        if handle in reversed(self.handles) and not (self.root.lending and self._runtime.takes_body(handle)):
            handle._release()

    def lend(self, lending: bool) -> None:
        """Take back all its actions that need the body, or ask for them again."""
        self.lending = lending
        for pursuit in self.family():
            for handle in pursuit.handles:
                if not lending:
                    handle._release()
                elif self._runtime.takes_body(handle):
                    handle._hold()

    def rests_on(self, reads: Reads) -> None:
        """Note beliefs that decided something, for `why`."""
        self.root.reads.update(reads)
        fresh = self._runtime.memory.evidence(reads)
        kept = (old for old in self.evidence if (old.entity, old.name) not in reads)
        self.evidence = (*kept, *fresh)[-_MOST_EVIDENCE:]

    def _achieve(self, result: Any) -> None:
        self._runtime.trace.achieved(self)
        self._finish(result, None)

    def _drop(self, cause: str, about: EntityId | None = None) -> None:
        if self.plan:
            self._runtime.trace.failed(self, cause, "was dropped")
        self._finish(None, ActionFailed(f'"{self.text}" was dropped, since {cause}', code=DROPPED, about=about))

    def _finish(self, result: Any, failure: ActionFailed | None) -> None:
        self.close()
        if self.serial:
            self.ledger.forget(self.key)
        else:
            self.ledger.leave(self.key, self._callers)
        self._ended(result, failure)

    def _try_next(self) -> None:
        plan = next(filter(self._applies, self._untried), None)
        if plan is None:
            self._ended(None, self.failure)
        else:
            self._begin(plan)

    def _begin(self, plan: Plan) -> None:
        place = self._untried.index(plan)
        self._untried = (*self._untried[:place], *self._untried[place + 1 :])
        self.plan, self.task = plan, self._runtime.scheduler.spawn(self)

    def open_task(self) -> Coroutine[Any, Any, Any]:
        assert self.plan
        return self.plan.function(self._runtime.agent, *self.arguments.values())

    def _applies(self, plan: Plan) -> bool:
        if plan.when is None:
            return True
        with self._runtime.memory.recording() as reads:
            applies = self._holds(plan.when)
        self.rests_on(reads)
        return applies

    def task_ended(self, result: Any, error: Exception | None) -> None:
        self.task = None
        error = error or self._shortfall()
        if error is None:
            self._hand_on()
            self._achieve(result)
            return
        if (
            isinstance(error, ActionFailed)
            and error.code in (INTERRUPTED, STALE)
            and self._runtime.intentions.restart(self.root)
        ):
            return
        self.failure, self.failed_at = self._as_failure(error), self._runtime.memory.now
        self._runtime.trace.failed(self, as_clause(self.failure))
        self.halt()
        if not self.check():
            self._try_next()

    def _shortfall(self) -> ActionFailed | None:
        """The failure of a plan that has returned with `done` false."""
        done, memory = self.goal._done, self._runtime.memory
        with memory.recording() as reads:
            if done is None or self._holds(done, self._done_memo):
                return None
        self.root.reads.update(reads)
        quoted = done.quote(memory, arguments.for_condition(done, self.bound), self._done_memo)
        return ActionFailed(f"the plan ended without meeting {quoted}", code="not_done")

    def _hand_on(self) -> None:
        """What a successful plan started and left running goes on, as its caller's."""
        if self.parent:
            self.parent.handles = [each for each in (*self.parent.handles, *self.handles) if not each.done]
        # With no caller, nobody would ask again for an action that is held back.
        self.handles = [handle for handle in self.handles if handle._held and not self.parent]

    def _as_failure(self, error: Exception) -> ActionFailed:
        assert self.plan
        if isinstance(error, ActionFailed):
            if not isinstance(self.goal, Errand):
                self._runtime.warn_of(f"the plan {self.plan.name}", error.code, error.reason)
            about = error.about if is_id(error.about) else self._runtime.reference(error.about)
            if about is not None:
                self.root.reads.update(dict.fromkeys(self._runtime.all_of(about)))
            return error.with_traceback(None)  # Which would keep every frame of this step, the game's own included.
        if isinstance(error, TimeoutError):
            return ActionFailed(str(error) or "it timed out", code="timeout")
        self._runtime.crashed(f"the plan {self.plan.name}", error)
        return ActionFailed(f"the plan {self.plan.name} crashed with {describe_crash(error)}", code="crashed")


def unheard(result: Any, failure: ActionFailed | None) -> None:
    """Takes the place of an `ended` that has served, and would hold a cycle for the garbage collector to find."""


def as_clause(failure: ActionFailed) -> str:
    """Its reason, to follow "since"."""
    return f"it {failure.reason}" if failure.reason.startswith("needs ") else failure.reason


def as_fact(condition: Expression) -> str:
    """A condition that is true, to follow "because"."""
    return f"{condition.text} held" if condition.opaque else condition.text
