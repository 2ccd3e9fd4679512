"""How waits, goals and intentions end: by waking, failing, succeeding early or being dropped."""

from pathlib import Path
from typing import TYPE_CHECKING

from pineal.brains.agentspeak import mail
from pineal.brains.agentspeak.building import filled
from pineal.brains.agentspeak.intentions import GOALS, Event, Frame, Intention
from pineal.brains.agentspeak.language.ordering import annotated
from pineal.brains.agentspeak.language.terms import MISHAPS, Failure, Lit, Term, Var, annotation, is_op
from pineal.brains.agentspeak.language.unifying import renamed, undo, unify
from pineal.brains.agentspeak.language.writing import brief, text_of
from pineal.brains.agentspeak.queries import TOO_DEEP, query, solve
from pineal.contract.errors import ActionFailed
from pineal.contract.values import NOTHING
from pineal.protocol.faults import describe_crash

if TYPE_CHECKING:
    from pineal.brains.agentspeak.reasoner import Reasoner

DROPPED = "dropped"
_ERRORS = ("error", "error_msg", "code", "code_line", "code_src", "ending", "about")


def as_failure(error: Exception) -> Failure:
    if isinstance(error, Failure):
        return error
    if not isinstance(error, RecursionError):
        return Failure("unknown", f"an argument does not fit ({describe_crash(error)})")
    return Failure(
        TOO_DEEP, "a term holds itself, or terms or queries are nested too deeply; it may recurse without end"
    )


# Waits.


def arm(agent: "Reasoner", intention: Intention) -> None:
    """Set going whatever will end its wait."""
    wait = intention.wait
    assert wait
    if wait.kind in ("event", "condition"):
        agent.watch(intention)
    if wait.until is not None:
        wait.timer = agent.runtime.scheduler.at(wait.until, lambda: _time_out(agent, intention))


def _time_out(agent: "Reasoner", intention: Intention) -> None:
    wait = intention.wait
    assert wait
    if wait.kind == "answer":
        wake(agent, intention, Lit("timeout"))
    elif wait.kind == "time" or wait.into is not None:
        wake(agent, intention)
    else:
        fail(agent, intention, Failure("wait_timeout", f"it waited in vain for {wait.label}{brief(wait.term)}"))


def wake(agent: "Reasoner", intention: Intention, result: Term = None) -> None:
    """What the wait was to give must fit `result`, which is by default the milliseconds that it lasted."""
    wait = intention.wait
    assert wait
    detach(agent, intention)
    result = float(round(1000 * (agent.now - wait.since))) if result is None else result
    trail: list[Var] = []
    if wait.into is not None and not unify(wait.into, result, trail):
        undo(trail, 0)
        fail(agent, intention, Failure("ia_failed", f"it expected {brief(wait.into)}, and got {brief(result)}"))
        return
    if agent.library.has_meta and intention.frames[-1].op == "+!":
        agent.report(intention.frames[-1], "executing")
    agent.proceed(intention)


def detach(agent: "Reasoner", intention: Intention) -> None:
    """Take it from wherever it is, and call off what it waits for."""
    wait, event, intention.wait, intention.event = intention.wait, intention.event, None, None
    if agent.running is intention:
        agent.running = None
    elif event is not None:
        agent.events.remove(event)
    elif wait is None and intention in agent.ready:
        agent.ready.remove(intention)
    if wait is None:
        return
    if wait.timer:
        wait.timer.cancel()
    if wait.kind == "job" and wait.live:
        wait.live()
    for branch in branches(agent, intention) if wait.kind == "fork" else ():
        branch.parent = None
        drop(agent, branch)


def branches(agent: "Reasoner", intention: Intention) -> list[Intention]:
    return [each for each in agent.intentions.values() if each.parent is intention]


def check_conditions(agent: "Reasoner") -> None:
    agent.stirred = False
    for intention in list(agent.watchers):
        wait, guarded = intention.wait, [x for x in enumerate(intention.frames) if x[1].plan.has_until and x[1].op]
        if not (guarded or (wait and wait.kind in ("event", "condition"))):
            agent.unwatch(intention)
            continue
        try:
            if met := next((each for each in guarded if solve(agent, each[1].plan.until, each[1].env)), None):
                succeed(agent, intention, met[0])
            elif wait and wait.kind == "condition":
                wait.live = node, env = wait.live or query(wait.term)
                if solve(agent, node, env):
                    wake(agent, intention)
        except MISHAPS as error:
            undo(agent.trail, 0)
            fail(agent, intention, as_failure(error))
        agent.trail.clear()


def set_deadline(agent: "Reasoner", intention: Intention, frame: Frame) -> None:
    def expire() -> None:
        if frame in intention.frames:
            cause = Failure("deadline_reached", f"{brief(frame.goal, bare=True)} has missed its deadline")
            fail(agent, intention, cause, intention.frames.index(frame))

    assert frame.deadline is not None
    agent.runtime.scheduler.at(frame.deadline, expire)


# Goals.


def _cut(agent: "Reasoner", intention: Intention, depth: int, *states: str) -> None:
    """Leave it with so many plans."""
    for frame in reversed(intention.frames[depth:] if agent.library.has_meta else ()):
        agent.report(frame, *states)
    del intention.frames[depth:]


def succeed(agent: "Reasoner", intention: Intention, depth: int) -> None:
    detach(agent, intention)
    _cut(agent, intention, depth + 1, "finished")
    _cut(agent, intention, depth, "achieved", "finished")
    agent.proceed(intention)


def _described(failure: Failure, frame: Frame | None, code: Term = None) -> list[Term]:
    annots = [*map(renamed, failure.annots), Lit("error", (Lit(failure.code),))]
    if not any(type(each) is Lit and each.name == "error_msg" for each in annots):
        annots.append(Lit("error_msg", (failure.message,)))
    if frame and frame.doing:
        step = frame.doing.term
        try:
            code = renamed(code or filled(step.args[0] if is_op(step, "?", "!") else step, frame.env, frame.plan.slots))
        except MISHAPS:
            code = renamed(step)
        annots += (
            Lit("code", (code,)),
            Lit("code_line", (float(frame.doing.line),)),
            Lit("code_src", (frame.plan.file,)),
        )
    return annots


def fail(agent: "Reasoner", intention: Intention, failure: Failure, depth: int | None = None) -> None:
    """Its latest step has failed; or from outside, the goal at this depth."""
    detach(agent, intention)
    frames = intention.frames
    last = frames[-1] if frames else None
    annots = _described(failure, last if depth is None else None)
    if depth is not None:
        _cut(agent, intention, depth + 1, "finished")
    elif next((frame.op for frame in reversed(frames) if frame.op), "") in ("+", "-"):
        end(agent, intention, failure, last)  # As in Jason, what called a plan for a belief gets no say in it.
        return
    _unwind(agent, intention, failure, annots, last)


def fail_event(agent: "Reasoner", event: Event, failure: Failure | None) -> None:
    """No plan has been found for it."""
    intention, name = event.intention or agent.begin(event.cause), f"{event.op}{brief(event.goal, bare=True)}"
    last = intention.frames[-1] if intention.frames else None
    if event.op not in GOALS:
        said = text_of(annotation(event.goal, "error_msg") or "")
        end(agent, intention, failure or Failure("no_applicable", f"{said}, and no plan for {name} applies"), last)
        return
    if failure is None and agent.has_plan(event.op, event.goal, event.scope):
        failure = Failure("no_applicable", f"no plan for {name} applies")
    failure = failure or Failure("no_relevant", f"it has no plan for {name}")
    annots = _described(failure, last, event.goal)
    if not _recover(agent, intention, event, annots, event.scope, last is not None and last.atomic):
        _unwind(agent, intention, failure, annots, last, event.goal)


def _recover(
    agent: "Reasoner", intention: Intention, about: Frame | Event, annots: list[Term], scope: Frame | None, atomic: bool
) -> bool:
    """Hand a failed goal to its failure plans, if it has any."""
    goal, op = about.goal, "-" + about.op[1]
    agent.report(about, "failed")
    if not agent.has_plan(op, goal, scope):
        agent.report(about, "finished")
        return False
    own = goal.having(tuple(each for each in goal.annots if not (type(each) is Lit and each.name in _ERRORS)))
    agent.post(Event(op, annotated(own, annots), intention, scope, atomic))
    return True


def _unwind(
    agent: "Reasoner",
    intention: Intention,
    failure: Failure,
    annots: list[Term],
    where: Frame | None,
    goal: Term = None,
) -> None:
    frames = intention.frames
    while frames:
        frame = frames.pop()
        for var in frame.free:
            var.ref = None
        goal = frame.goal or goal
        if frame.op in GOALS and _recover(agent, intention, frame, annots, frame.outer, frame.atomic):
            return
    end(agent, intention, failure, where, goal)


# Intentions.


def drop(agent: "Reasoner", intention: Intention) -> None:
    detach(agent, intention)
    _cut(agent, intention, 0, "dropped", "finished")
    end(agent, intention, Failure(DROPPED, "it was dropped"))


def end(
    agent: "Reasoner", intention: Intention, failure: Failure | None, where: Frame | None = None, goal: Term = None
) -> None:
    if intention.number not in agent.intentions:
        return
    del agent.intentions[intention.number]
    agent.intentions, agent.stirred = agent.intentions or NOTHING, True
    agent.unwatch(intention)
    agent.atomic = None if agent.atomic is intention else agent.atomic
    goal, intention.frames = intention.frames[0].goal if intention.frames else goal, []
    if intention.parent is not None:
        _join(agent, intention.parent, failure)
    elif intention.owner is not None:
        intention.owner[1].settle(error=failure and _as_action_failed(failure))
    elif intention.client is not None:
        mail.conclude(agent, *intention.client, failure)
    if failure and failure.code != DROPPED and intention.parent is None and not intention.owned:
        name = f'"{brief(goal, bare=True)}"' if goal else "an intention"
        place = f"{Path(where.plan.file).name}:{where.doing.line}: " if where and where.doing else ""
        agent.runtime.trace.failure = f"{name} failed at {agent.now:.1f} s, since {failure.message}"
        agent.runtime.intentions.changed = True
        agent.warn(f"{place}{name} has failed, since {failure.message}", (place, failure.code, goal and goal.name))


def _as_action_failed(failure: Failure) -> ActionFailed:
    endings = (each.args[0] for each in failure.annots if type(each) is Lit and each.key == ("ending", 1, ""))
    return ActionFailed(failure.message, code=getattr(next(endings, None), "name", "failed"))


def _join(agent: "Reasoner", parent: Intention, failure: Failure | None) -> None:
    """A branch has ended. For `|&|` all must succeed, and for `|||` one."""
    assert parent.wait
    if (failure is None) == (parent.wait.label == "|||") or not branches(agent, parent):
        if failure is None:
            wake(agent, parent)
        elif failure.code == DROPPED:
            drop(agent, parent)
        else:
            fail(agent, parent, failure)
