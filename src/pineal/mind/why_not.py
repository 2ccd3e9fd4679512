"""Says what keeps an agent from a goal. Asking changes nothing, and calls none of the user's code."""

import re
import string
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pineal.contract.conditions import Expression
from pineal.contract.values import show
from pineal.mind import arguments
from pineal.mind.adoption import Key
from pineal.mind.goals import Goal
from pineal.mind.intentions import Intention
from pineal.mind.pursuit import as_clause
from pineal.mind.trace import explain
from pineal.protocol.explanation import Explanation

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_MOST_LINES = 6


def why_not(runtime: "Runtime", asked: Goal | str) -> Explanation:
    """`asked` is a goal, its function's name, its text, or its text for one entity."""
    goals = runtime.mind._goals
    goal = runtime.mind._find_goal(asked)
    instance = None
    if goal is None and isinstance(asked, str):
        goal, instance = next((g for g in goals if _fits(g, asked)), None), asked
    if goal is None:
        raise runtime.mind._no_goal(runtime.id, asked)
    with runtime.memory.current().unnoted():
        verdict, refusal = _verdict(runtime, goal, instance), runtime.trace.refusal
        refused = refusal and refusal.name == goal.__name__ and not _held(runtime, goal)
        return replace(explain(runtime), verdict=f"{verdict}\n{refusal}" if refused else verdict)


def _verdict(runtime: "Runtime", goal: Goal, instance: str | None) -> str:
    found = _held(runtime, goal)
    objectives = runtime.player.objectives.values() if runtime.player else ()
    forms = [each for each in objectives if each._declared is goal] or [goal]
    for goal in forms:
        for ids in runtime.adoption.candidates(goal) if goal._when else ():
            bound = runtime.adoption.bound((goal, ids))
            text = goal._describe(arguments.with_beliefs(runtime.memory, goal._parameters, bound))
            if text not in found:
                found[text] = f'{runtime.id} is not trying to "{text}": {_unadopted(runtime, (goal, ids))}.'
    lines = [line for text, line in found.items() if instance in (None, text)]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"There are {len(lines) - _MOST_LINES + 1} more like it."]
    if lines:
        return "\n".join(lines)
    cause = _no_candidate(runtime, goal, named=instance is not None)
    return f'{runtime.id} is not trying to "{instance or goal._text}": {cause}.'


def _fits(goal: Goal, text: str) -> bool:
    parts = string.Formatter().parse(goal._text)
    return bool(re.fullmatch("".join(re.escape(words) + (".+" if field else "") for words, field, _, _ in parts), text))


def _held(runtime: "Runtime", goal: Goal) -> dict[str, str]:
    """A line for each instance of the goal that is held. Of two with one text, the running one counts."""
    return {
        pursuit.text: _status(runtime, intention, pursuit.text)
        for intention in sorted(runtime.intentions.held.values(), key=lambda each: each.running)
        for pursuit in intention.pursuit.chain()
        if (pursuit.goal._declared or pursuit.goal) is (goal._declared or goal)
    }


def _status(runtime: "Runtime", intention: Intention, text: str) -> str:
    me, current = runtime.id, runtime.intentions.current
    if intention.running and not intention.pursuit.lending:
        return f'{me} is trying to "{text}" now.'
    if intention.retry and (failure := intention.pursuit.failure):
        return f'{me} tried to "{text}", but {as_clause(failure)}. It will try again by {intention.retry[0]:.1f} s.'
    if runtime.intentions.suspended:
        return f'{me} is suspended, and will turn to "{text}" when the game resumes it.'
    if current is None:
        return f'{me} is about to "{text}".'
    loser = f'"{text}" (priority {show(intention.priority)})'
    winner = f'"{current.pursuit.text}" (priority {show(current.priority)})'
    tie = ", which won the tie" if current.priority == intention.priority else ""
    return f"{me} has put aside {loser} for {winner}{tie}."


def _unadopted(runtime: "Runtime", key: Key) -> str:
    goal, memory, adoption = key[0], runtime.memory, runtime.adoption
    bound, memo = {"me": runtime.id, **adoption.bound(key)}, adoption.memos.get(key)
    assert goal._when
    if runtime.player and runtime.player.sets_aside(goal):
        return "it has no part in the present scene, and is to wait"
    if runtime.player and key in runtime.player.settled:
        return "it shares that objective, and it has been achieved"
    if lost := [id for id in goal._named if not memory.present(id)]:
        return f"it has lost track of {lost[0]}"
    if goal._done and not goal._done.opaque and goal._done.holds(memory, bound):
        return f"it is already done, since {goal._done.text}"
    if not goal._when.opaque and not goal._when.holds(memory, bound, dict(memo or {})):
        with memory.recording() as reads:
            quoted = goal._when.quote(memory, bound, memo)
        dated = [each for each in memory.evidence(reads) if each.time < memory.now]
        return f"it needs {quoted}" + (f"; its latest news is that {'; '.join(map(str, dated))}" if dated else "")
    if key in adoption.achieved:
        return f"it achieved that at {adoption.achieved[key]:.1f} s, and {_return(goal)}"
    if goal._drop and not goal._drop.opaque and goal._drop.holds(memory, bound):
        return f"it is dropped while {goal._drop.text}"
    if goal._best and (rivals := _held(runtime, goal)):
        return f'it takes one at a time, the best by {goal._best.text}, and chose "{list(rivals)[-1]}"'
    # Callables are not run for the asking, so any of them may be the cause.
    suspects = ((goal._when, "when", "false"), (goal._done, "done", "true"), (goal._drop, "drop", "true"))
    causes = [f"{_named(each, role)} was {value}" for each, role, value in suspects if each and each.opaque]
    return " or ".join(causes) or "it has not looked again since that became possible"


def _return(goal: Goal) -> str:
    """When an achieved goal comes back."""
    assert goal._when
    if goal._every is not None:
        return f"the goal comes back after {goal._every:g} s"
    if goal._when.source is True:
        return "the goal does not come back"
    return f"the goal comes back only after {goal._when.text} has been false"


def _named(condition: Expression, role: str) -> str:
    anonymous = getattr(condition.source, "__name__", "<lambda>") == "<lambda>"
    return f"its `{role}`" if anonymous else f"its `{role}`, {condition.text},"


def _no_candidate(runtime: "Runtime", goal: Goal, *, named: bool) -> str:
    if goal._when is None:
        part, cause = runtime.part, "it has no `when`, and no plan or other agent is asking for it"
        scene = f' in the scene "{part.scenes[0]}"' if part.scenes else " outside any scene"
        return f"{cause}; nor is it an objective of {' or '.join(part.roles)} just now,{scene}" if part.roles else cause
    kinds = [" or ".join(parameter.type.kinds) for parameter in goal._entities]
    lost = [
        str(id)
        for id, record in runtime.memory.records.items()
        if record.missing_since is not None and any(record.kind.is_a(p.type.kinds) for p in goal._entities)
    ]
    what = f"such {' and '.join(kinds)}" if named or len(kinds) != 1 else kinds[0]
    return f"it knows of no {what}" + (f" ({', '.join(lost)} went missing)" if lost else "")
