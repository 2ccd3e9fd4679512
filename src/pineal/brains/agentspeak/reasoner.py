"""One agent's reasoning cycle: it takes an event and chooses its plan, and then runs one step of one intention."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from pineal.brains.agentspeak import endings, hearing, jobs, queries
from pineal.brains.agentspeak.beliefs import Base
from pineal.brains.agentspeak.intentions import GOALS, Event, Frame, Intention, Wait
from pineal.brains.agentspeak.language.arithmetic import RULE
from pineal.brains.agentspeak.language.terms import (
    MISHAPS,
    SELF,
    Expr,
    Failure,
    Lit,
    Marked,
    Term,
    Var,
    annotation,
)
from pineal.brains.agentspeak.language.unifying import renamed, resolve, undo, unify, variables
from pineal.brains.agentspeak.language.writing import brief
from pineal.brains.agentspeak.plans import INLINE, Library, Plan, as_plan, plan_of
from pineal.brains.agentspeak.queries import TOO_DEEP, solve
from pineal.contract.values import NOTHING

if TYPE_CHECKING:
    from pineal.brains.agentspeak.program import Setup
    from pineal.mind.runtime import Runtime

_DEEPEST = 250_000  # Plans within plans.


class Reasoner:
    """An intention is in one place at a time: `running`, `ready`, in an event, in a wait, or set aside."""

    __slots__ = (
        "alarms",
        "asked",
        "atomic",
        "beliefs",
        "count",
        "events",
        "intentions",
        "library",
        "ready",
        "running",
        "runtime",
        "setup",
        "stirred",
        "trail",
        "watchers",
    )

    def __init__(self, setup: "Setup", runtime: "Runtime") -> None:
        self.setup, self.runtime = setup, runtime
        self.beliefs, self.library = Base(setup.program._tables), setup.program._library
        self.trail: list[Var] = []
        self.events: list[Event] = []
        self.ready: list[Intention] = []
        self.intentions: dict[int, Intention] = NOTHING
        self.watchers: dict[Intention, None] = NOTHING  # Those that wait for an event, or on a condition.
        self.alarms: tuple[tuple[float, Event], ...] = ()  # Of `.at`.
        self.asked: dict[str, tuple[str, Term]] = NOTHING  # Its latest questions, by conversation.
        self.running: Intention | None = None
        self.atomic: Intention | None = None
        self.stirred = False  # A condition may have come true.
        self.count = 0

    @property
    def now(self) -> float:
        return self.runtime.memory.now

    def warn(self, text: str, key: object = None) -> None:
        self.runtime.faults.warn(("agentspeak", key or text), f"{self.runtime.id}: {text}")

    # The cycle.

    @property
    def is_busy(self) -> bool:
        if self.stirred and self.watchers:
            return True
        if self.atomic is None:
            return bool(self.events or self.ready)
        return any(each.event is not None or each in self.ready for each in self._exclusive())

    def _exclusive(self) -> list[Intention]:
        """The atomic intention, if there is one, and the branches that it waits for. No other may run."""
        found = [self.atomic] if self.atomic else []
        for each in found:  # It grows.
            found += endings.branches(self, each) if each.wait and each.wait.kind == "fork" else ()
        return found

    def _favour_atomic(self) -> bool:
        """Take the atomic intention's event, and put it first. False if it is waiting, and so all others must."""
        if event := next((each.event for each in self._exclusive() if each.event), None):
            self.events.remove(event)
            self._choose(event)
        if self.atomic is None:
            return True
        allowed = self._exclusive()
        if first := next((each for each in self.ready if each in allowed), None):
            self.ready.remove(first)
            self.ready.insert(0, first)
        return first is not None

    def cycle(self, most: int) -> int:
        """Returns how many of so many cycles are left."""
        events, ready, trail = self.events, self.ready, self.trail
        while most:
            if self.watchers and self.stirred:
                endings.check_conditions(self)
            if self.atomic is not None:
                if not self._favour_atomic():
                    break
            elif events:
                self._choose(events.pop(0))
                if ready and ready[-1] is self.atomic:
                    ready.insert(0, ready.pop())
            elif not ready:
                break
            most -= 1
            if not ready:
                continue
            self.running = intention = ready.pop(0)
            frame = intention.frames[-1]
            step: Any = frame.step
            frame.doing, frame.step = step, step.next
            try:
                step.run(self, intention, frame)
            except MISHAPS as error:
                undo(trail, 0)
                endings.fail(self, intention, endings.as_failure(error))
            trail.clear()
            if self.watchers and self.stirred:  # One that it has woken goes before it.
                endings.check_conditions(self)
            if self.running is intention:
                self.running = None
                if frame.step is None:
                    self.proceed(intention)
                else:
                    ready.append(intention)
        return most

    def begin(self, cause: str) -> Intention:
        self.count += 1
        self.intentions = self.intentions or {}
        intention = self.intentions[self.count] = Intention(self.count, self.now, [], cause)
        return intention

    def proceed(self, intention: Intention) -> None:
        """Close the plans that it has come to the end of, and queue it."""
        if self.running is intention:
            self.running = None
        if intention.suspended or intention.held:
            return
        frames = intention.frames
        while frames and frames[-1].step is None:
            if frames[-1].plan.has_until and frames[-1].op:
                self.block(intention, Wait("goal"))
                return
            if (frame := frames.pop()).op and self.library.has_meta:
                self.report(frame, "achieved", "finished")
        if not frames:
            endings.end(self, intention, None)
        elif self.atomic is intention and not frames[-1].atomic:
            self.atomic = None
            self.ready.insert(0, intention)
        else:
            self.ready.append(intention)

    # Events.

    def post(self, event: Event) -> None:
        if self.watchers:
            self.notice(event.op, event.goal)
        if event.op in GOALS and self.library.has_meta:
            self.report(event, "pending")
        self.events.append(event)
        if (intention := event.intention) is not None:
            intention.event = event
            if self.running is intention:
                self.running = None

    def notice(self, op: str, literal: Lit) -> None:
        for intention in list(self.watchers):
            if (wait := intention.wait) and wait.kind == "event" and wait.label == op:
                trail: list[Var] = []
                if unify(wait.term, renamed(literal), trail):
                    endings.wake(self, intention)
                else:
                    undo(trail, 0)

    def report(self, about: Frame | Event, *states: str, reason: Term = "") -> None:
        """Post what has become of a goal, if a plan is there to hear it."""
        if about.op[1:] and about.op[0] != "^" and self.library.relevant(op := "^" + about.op[1], about.goal.key):
            goal = renamed(about.goal)
            for state in states:
                annot = Lit("state", (Lit(state),), (Lit("reason", (reason,)),))
                self.events.append(Event(op, goal.having((*(x for x in goal.annots if x in SELF), annot))))

    def _offers(self, op: str, goal: Lit, scope: Frame | None) -> Iterator[tuple[Plan, Frame | None]]:
        """The innermost sub-plans come first."""
        while scope is not None:
            yield from ((plan, scope) for plan in (scope.plan.inner.relevant(op, goal.key) if scope.plan.inner else ()))
            scope = scope.outer
        yield from ((plan, None) for plan in self.library.relevant(op, goal.key))

    def has_plan(self, op: str, goal: Lit, scope: Frame | None = None) -> bool:
        return next(self._offers(op, goal, scope), None) is not None

    def _applicable(self, event: Event, scope: Frame | None) -> Frame | None:
        goal, trail = event.goal, self.trail
        free = () if goal.ground else variables(goal)
        for plan, outer in self._offers(event.op, goal, scope):
            env = [Var(name) for name in plan.names]
            for var in env if outer else ():
                var.ref = renamed(outer.shared.get(var.name)) if outer and outer.shared else None
            try:
                found = unify(plan.trigger(env, self), goal, trail) and (
                    not plan.context or solve(self, plan.context, env)
                )
            except MISHAPS as error:
                found, failure = False, endings.as_failure(error)
                if failure.code == TOO_DEEP:
                    undo(trail, 0)
                    raise failure from None
                self.warn("{}:{}: the context is taken as false, since {}".format(*plan.origin, failure.message), plan)
            if found:
                trail.clear()
                frame = Frame(plan, env, plan.first, event.op, goal, free, plan.atomic or event.atomic, outer)
                if plan.inner:
                    bound = {env[n].name: resolve(env[n]) for n in plan.shared if env[n].ref is not None}
                    frame.shared = {**((outer and outer.shared) or {}), **bound}
                return frame
            undo(trail, 0)
        return None

    def _choose(self, event: Event) -> None:
        if (intention := event.intention) is not None:
            intention.event = None
        try:
            frame = self._applicable(event, event.scope)
            if self.library.nests and intention is None and event.op in ("+", "-"):
                for scope in [x for each in self.intentions.values() for x in each.frames if x.shared is not None]:
                    if (inner := self._applicable(event, scope)) and inner.outer is scope:
                        self._push(self.begin(""), inner)
        except Failure as failure:
            endings.fail_event(self, event, failure)
            return
        if frame is not None:
            self._push(intention or self.begin(event.cause), frame)
        elif event.op in ("+", "-", "^!", "^?"):
            if intention is not None:
                self.proceed(intention)
        elif not hearing.take_by_default(self, event):
            endings.fail_event(self, event, None)

    def _push(self, intention: Intention, frame: Frame) -> None:
        frames, goal = intention.frames, frame.goal
        if frames:
            last = frames[-1]
            frame.atomic |= last.atomic
            # A goal that ends by calling itself needs no record of that.
            is_tail = last.step is None and last.op == frame.op == "+!" and last.goal.key == goal.key
            if is_tail and last.deadline is None and last.shared is None and not last.plan.has_until:
                frames.pop()
        frames.append(frame)
        if len(frames) > _DEEPEST:
            del frames[1:]
            cause = f"{brief(goal, bare=True)} goes over {_DEEPEST:,} goals deep; it may recurse without end"
            endings.fail(self, intention, Failure(TOO_DEEP, cause))
            return
        if frame.atomic and intention not in self._exclusive():
            self.atomic = intention
        if frame.plan.has_until:
            self.watch(intention)
        if goal.annots is not SELF and frame.op == "+!" and type(limit := annotation(goal, "hard_deadline")) is float:
            frame.deadline = self.now + limit / 1000
            endings.set_deadline(self, intention, frame)
        if self.library.has_meta:
            self.report(frame, "executing", reason=Lit("has_failure_plan") if frame.op[0] == "-" else "")
        self.proceed(intention)
        if frame.plan.has_until:
            endings.check_conditions(self)

    # What steps ask for.

    def watch(self, intention: Intention) -> None:
        self.watchers = self.watchers or {}
        self.watchers[intention] = None

    def unwatch(self, intention: Intention) -> None:
        if intention in self.watchers:
            del self.watchers[intention]
            self.watchers = self.watchers or NOTHING

    def block(self, intention: Intention, wait: Wait) -> None:
        intention.wait, wait.since = wait, self.now
        if self.running is intention:
            self.running = None
        endings.arm(self, intention)
        if self.library.has_meta and wait.kind != "goal" and intention.frames[-1].op == "+!":
            self.report(intention.frames[-1], "waiting", reason=Lit("action" if wait.kind == "job" else "wait"))

    def act(self, intention: Intention, action: Lit) -> None:
        self.block(intention, Wait("job", action))
        jobs.start(self, intention)

    def follow(self, intention: Intention, body: Term) -> None:
        """Run a body, or a single step, that a variable holds."""
        if type(body) in (Var, Marked):
            raise Failure("body_var_without_value", f"{brief(body)} has no value yet")
        if not isinstance(body, Lit) or type(body) is Expr:
            raise Failure("body_var_not_literal", f"{brief(body)} is not a body")
        last, fresh = intention.frames[-1], dict[Var, Var]()
        plan = Plan(renamed(plan_of(INLINE, body), fresh), last.plan.origin)
        own = {new: old for old, new in fresh.items()}
        env = [own[var] for var in plan.slots.variables]
        intention.frames.append(Frame(plan, env, plan.first, atomic=last.atomic, outer=last.scope))
        self.proceed(intention)

    def call(self, name: str, args: tuple[Term, ...], *, in_query: bool = False) -> Any:
        """An internal action: True, False, or an iterator of its solutions."""
        action = self.setup.program._action(name, len(args))
        if in_query and action.waits:
            raise Failure(
                "wrong_arguments", f"{name} takes time or changes intentions, so it must be a step of its own"
            )
        if in_query and action.writes:
            self.beliefs.share()
        return action.function(self, *args)

    def unify(self, a: Term, b: Term) -> bool:
        return unify(a, b, self.trail)

    def evaluate(self, function: Expr) -> Term:
        if function.name == RULE:
            rule, *args = function.args
            if not queries.holds(self, Lit(rule.name, (*args, result := Var()), (), rule.ns)):
                raise Failure(
                    "wrong_arguments", f"the rule {rule.name} gives no value for {brief(Lit('', tuple(args)))}"
                )
            return resolve(result)
        if function.name == ".count":
            found: list[None] = []
            queries.holds(self, function.args[0], lambda: found.append(None))
            return float(len(found))
        if function.name == "system.time":
            return float(round(self.now * 1000))
        scale = [*function.args, 1.0][0]
        return self.runtime.agent.rng.random() * scale if type(scale) is float else function

    def add_plans(self, terms: Iterable[Term], source: Term, *, first: bool = False) -> None:
        plans = [Plan(renamed(as_plan(term)), ("an added plan", 0), source) for term in terms]
        for plan in plans:
            if self.library.named(plan.label):
                raise Failure("internal_action", f"it has a plan labelled {plan.label.name} already")
        self.shelve([*plans, *self.library.plans] if first else [*self.library.plans, *plans])

    def shelve(self, plans: Sequence[Plan]) -> None:
        self.library = Library(plans)
