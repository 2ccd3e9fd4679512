"""Internal actions on desires and intentions."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from pineal.brains.agentspeak import endings
from pineal.brains.agentspeak.actions.table import action, running, typed
from pineal.brains.agentspeak.building import filled
from pineal.brains.agentspeak.intentions import Event, Frame, Intention
from pineal.brains.agentspeak.language.terms import Body, Failure, Lit, Op, Term, Var, is_op, listed
from pineal.brains.agentspeak.language.unifying import each, fits, renamed
from pineal.brains.agentspeak.language.writing import brief
from pineal.brains.agentspeak.plans import trigger_in

if TYPE_CHECKING:
    from pineal.brains.agentspeak.reasoner import Reasoner


def _events(agent: "Reasoner", goal: Term) -> list[Event]:
    return [event for event in agent.events if event.op == "+!" and fits(goal, event.goal)]


def _pursuing(agent: "Reasoner", goal: Term) -> list[tuple[Intention, int]]:
    """Each intention that has the goal, with the depth of its innermost plan for that."""
    found = []
    for intention in agent.intentions.values():
        depths = (n for n, x in reversed([*enumerate(intention.frames)]) if x.op == "+!" and fits(goal, x.goal))
        found += [(intention, depth)] if (depth := next(depths, None)) is not None else []
    return found


def _goals(intentions: Iterable[Intention]) -> list[Term]:
    pairs = ((frame, own) for own in intentions for frame in reversed(own.frames) if frame.op == "+!")
    return [Op("", (renamed(frame.goal), float(own.number))) for frame, own in pairs]


@action(".intend")
def _intend(agent: "Reasoner", goal: Term, number: Term = None) -> Iterator[bool]:
    goals = _goals(own for own in agent.intentions.values() if not own.suspended)
    return each(Op("", (goal, Var() if number is None else number)), goals, agent.trail)


@action(".desire")
def _desire(agent: "Reasoner", goal: Term, number: Term = None) -> Iterator[bool]:
    waiting = [Op("", (renamed(event.goal), -1.0)) for event in _events(agent, goal)]
    goals = [*waiting, *_goals(agent.intentions.values())]
    return each(Op("", (goal, Var() if number is None else number)), goals, agent.trail)


def _drop_event(agent: "Reasoner", event: Event) -> None:
    if event.intention is not None:
        endings.drop(agent, event.intention)
    elif event in agent.events:
        agent.events.remove(event)


@action(".drop_event")
def _drop_events(agent: "Reasoner", goal: Term) -> None:
    for event in _events(agent, goal):
        _drop_event(agent, event)


@action(".drop_intention", waits=True)
def _drop_intention(agent: "Reasoner", goal: Term = None) -> None:
    for intention in [running(agent)] if goal is None else [own for own, _ in _pursuing(agent, goal)]:
        endings.drop(agent, intention)


@action(".drop_desire", waits=True)
def _drop_desire(agent: "Reasoner", goal: Term) -> None:
    _drop_events(agent, goal)
    _drop_intention(agent, goal)


def _steps_left(frame: Frame) -> Iterator[Term]:
    step, seen = frame.step, set()
    while step is not None and step not in seen:
        seen.add(step)
        yield filled(step.term, frame.env, frame.plan.slots)
        step = step.next


@action(".drop_future_intention", waits=True)
def _drop_future_intention(agent: "Reasoner", goal: Term) -> None:
    for intention in list(agent.intentions.values()):
        steps = (step for frame in intention.frames for step in _steps_left(frame))
        if any(is_op(step, "!", "!!") and fits(goal, step.args[0]) for step in steps):
            endings.drop(agent, intention)


@action(".drop_all_events")
def _drop_all_events(agent: "Reasoner") -> None:
    for event in list(agent.events):
        _drop_event(agent, event)


@action(".drop_all_intentions", waits=True)
def _drop_all_intentions(agent: "Reasoner") -> None:
    """As in Jason, the one that asks goes on."""
    for intention in list(agent.intentions.values()):
        if intention.root is not running(agent).root:
            endings.drop(agent, intention)


@action(".drop_all_desires", waits=True)
def _drop_all_desires(agent: "Reasoner") -> None:
    _drop_all_events(agent)
    _drop_all_intentions(agent)
    agent.alarms = ()


@action(".succeed_goal", waits=True)
def _succeed_goal(agent: "Reasoner", goal: Term) -> None:
    for intention, depth in _pursuing(agent, goal):
        if intention.frames:
            endings.succeed(agent, intention, depth)
    for event in _events(agent, goal):
        agent.events.remove(event)
        if (caller := event.intention) is not None:
            caller.event = None
            agent.proceed(caller)


@action(".fail_goal", waits=True)
def _fail_goal(agent: "Reasoner", goal: Term) -> None:
    failure = Failure("fail_goal", f"it gave up {brief(goal)}")
    for intention, depth in _pursuing(agent, goal):
        if intention.frames:
            endings.fail(agent, intention, failure, depth)
    for event in _events(agent, goal):
        agent.events.remove(event)
        if event.intention is not None:
            event.intention.event = None
        endings.fail_event(agent, event, failure)


@action(".done", waits=True)
def _done(agent: "Reasoner") -> None:
    """In a sub-plan, it ends the goal that holds that."""
    own = running(agent)
    frame = next((each for each in reversed(own.frames) if each.op), None) or own.frames[0]
    frame = frame.outer if frame.outer and not frame.plan.has_until else frame
    for intention in list(agent.intentions.values()):
        if frame in intention.frames:
            endings.succeed(agent, intention, intention.frames.index(frame))


@action(".fail")
def _fail(agent: "Reasoner", *annots: Term) -> bool:
    if annots:
        raise Failure("internal_action", "fail", annots)
    return False


@action(".suspend", waits=True)
def _suspend(agent: "Reasoner", goal: Term = None) -> None:
    for event in [] if goal is None else _events(agent, goal):
        event.intention = event.intention or agent.begin(event.cause)
        event.intention.event, event.intention.suspended = event, True
    for intention, depth in [(running(agent), -1)] if goal is None else _pursuing(agent, goal):
        intention.suspended = True
        agent.running = None if agent.running is intention else agent.running
        agent.atomic = None if agent.atomic is intention else agent.atomic
        if intention in agent.ready:
            agent.ready.remove(intention)
        agent.report(intention.frames[depth], "suspended")


@action(".resume", waits=True)
def _resume(agent: "Reasoner", goal: Term) -> None:
    for intention in (event.intention for event in _events(agent, goal) if event.intention):
        intention.suspended = False
    for intention, depth in _pursuing(agent, goal):
        if intention.suspended:
            intention.suspended = False
            agent.report(intention.frames[depth], "resumed")
            if not (intention.wait or intention.event):
                agent.proceed(intention)


def _reason(intention: Intention) -> Term:
    """Why it is not running, or None."""
    if intention.suspended or intention.held:
        return Lit("suspend_ia" if intention.suspended else "put_aside")
    wait = intention.wait
    return wait and (
        Lit("action", (renamed(wait.term),)) if wait.kind == "job" else Lit("wait", (float(intention.number),))
    )


@action(".suspended")
def _suspended(agent: "Reasoner", goal: Term, reason: Term = None) -> Iterator[bool]:
    reasons = filter(None, (_reason(intention) for intention, _ in _pursuing(agent, goal)))
    return each(Var() if reason is None else reason, list(reasons), agent.trail)


def _stack(agent: "Reasoner", intention: Intention) -> Term:
    def shown(frame: Frame) -> Lit:
        label = agent.library.label(frame.plan) if frame.plan in agent.library.plans else frame.plan.label
        bound = listed(listed([var.name, var]) for var in frame.env if var.ref is not None)
        return Lit("im", (label, Body((Op(frame.op, (frame.goal,)),)), Body((*_steps_left(frame),)), bound))

    return renamed(listed(shown(frame) for frame in reversed(intention.frames) if frame.op))


@action(".intention")
def _intention(agent: "Reasoner", number: Term, state: Term, stack: Term = None, which: Term = None) -> Any:
    def described(own: Intention) -> Term:
        reason = _reason(own)
        how = (
            Lit("running")
            if reason is None
            else Lit("suspended" if own.suspended else "waiting", (), (Lit("reason", (reason,)),))
        )
        return Op("", (float(own.number), how, Var() if stack is None else _stack(agent, own)))

    chosen = [own for own in agent.intentions.values() if which != Lit("current") or own is agent.running]
    return each(Op("", (number, state, stack or Var())), [*map(described, chosen)], agent.trail)


@action(".current_intention")
def _current_intention(agent: "Reasoner", result: Term) -> bool:
    own = agent.running
    return own is not None and agent.unify(result, Lit("intention", (float(own.number), _stack(agent, own))))


@action(".signal")
def _signal(agent: "Reasoner", trigger: Term) -> None:
    op, literal = trigger_in(trigger)
    agent.post(Event(op, renamed(typed(literal, Lit, "a literal"))))
