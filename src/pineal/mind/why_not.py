"""Says what keeps an agent from a goal. It reads only data, so a recording can answer too, and runs no user's code."""

import re
import string
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from pineal.contract.conditions import Expression
from pineal.contract.values import EntityId
from pineal.mind import arguments, charter
from pineal.mind.accounts import standing_of
from pineal.mind.adoption import candidates
from pineal.mind.charter import Charter
from pineal.mind.goals import Goal
from pineal.mind.memory import Memory
from pineal.mind.trace import explain
from pineal.protocol.explanation import Explanation
from pineal.protocol.standing import Standing

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_MOST_LINES = 6


class Case(NamedTuple):
    """All that bears on the question."""

    why: Explanation
    memory: Memory
    standing: Standing
    goals: Sequence[Charter]  # Its mind's own, and its objectives.


def why_not(runtime: "Runtime", asked: Goal | str) -> Explanation:
    if (found := runtime.mind._find_goal(asked)) is None and not isinstance(asked, str):
        raise runtime.mind._no_goal(runtime.id, asked)
    goals = [*runtime.mind._goals, *(runtime.player.objectives.values() if runtime.player else ())]
    with runtime.memory.current().unnoted():
        case = Case(explain(runtime), runtime.memory, standing_of(runtime), goals)
        return answer(case, found._name if found else str(asked))


def answer(case: Case, asked: str) -> Explanation:
    """`asked` is a goal's name, its text, or its text for one entity."""
    own = [goal for goal in case.goals if goal._serves is None]
    goal, instance = charter.find(own, asked), None
    if goal is None and isinstance(asked, str):
        goal, instance = next((each for each in own if _fits(each, asked)), None), asked
    if goal is None:
        raise charter.no_goal(own, case.memory.me, asked)
    verdict, refusal = _verdict(case, goal, instance), case.why.refusal
    refused = refusal and refusal.name == goal.__name__ and not _held(case, goal)
    return replace(case.why, verdict=f"{verdict}\n{refusal}" if refused else verdict)


def _verdict(case: Case, goal: Charter, instance: str | None) -> str:
    found, memory = _held(case, goal), case.memory
    forms = [each for each in case.goals if each._serves == goal._name] or [goal]
    for goal in forms:
        for ids in candidates(memory, goal) if goal._when else ():
            text = goal._describe(arguments.with_beliefs(memory, goal._parameters, goal._bound(ids)))
            if text not in found:
                shown = instance == text or (instance is None and len(found) < _MOST_LINES)
                found[text] = f'{memory.me} is not trying to "{text}": {_unadopted(case, goal, ids)}.' if shown else ""
    lines = [line for text, line in found.items() if instance in (None, text)]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"There are {len(lines) - _MOST_LINES + 1} more like it."]
    if lines:
        return "\n".join(lines)
    cause = _no_candidate(case, goal, named=instance is not None)
    return f'{memory.me} is not trying to "{instance or goal._text}": {cause}.'


def _fits(goal: Charter, text: str) -> bool:
    parts = string.Formatter().parse(goal._text)
    return bool(re.fullmatch("".join(re.escape(words) + (".+" if field else "") for words, field, _, _ in parts), text))


def _held(case: Case, goal: Charter) -> dict[str, str]:
    """A line for each instance of the goal that is held."""
    return {text: status for name, text, status in case.standing.held if name == (goal._serves or goal._name)}


def _unadopted(case: Case, goal: Charter, ids: tuple[EntityId, ...]) -> str:
    memory, standing, key = case.memory, case.standing, (goal._name, ids)
    bound, memo = {"me": memory.me, **goal._bound(ids)}, dict(standing.memos.get(key, {}))
    assert goal._when
    if standing.waits and goal._needs_scene:
        return "it has no part in the present scene, and is to wait"
    if key in standing.settled:
        return "it shares that objective, and it has been achieved"
    if lost := [id for id in goal._named if not memory.present(id, goal._include_missing)]:
        return f"it has lost track of {lost[0]}"
    if goal._done and not goal._done.opaque and goal._done.holds(memory, bound):
        return f"it is already done, since {goal._done.text}"
    if not goal._when.opaque and not goal._when.holds(memory, bound, dict(memo)):
        with memory.recording() as reads:
            quoted = goal._when.quote(memory, bound, memo)
        dated = [each for each in memory.evidence(reads) if each.time < memory.now]
        return f"it needs {quoted}" + (f"; its latest news is that {'; '.join(map(str, dated))}" if dated else "")
    if key in standing.achieved:
        return f"it achieved that at {standing.achieved[key]:.1f} s, and {_return(goal)}"
    if goal._drop and not goal._drop.opaque and goal._drop.holds(memory, bound):
        return f"it is dropped while {goal._drop.text}"
    if goal._best and (rivals := _held(case, goal)):
        return f'it takes one at a time, the best by {goal._best.text}, and chose "{list(rivals)[-1]}"'
    # Callables are not run for the asking, so any of them may be the cause.
    suspects = ((goal._when, "when", "false"), (goal._done, "done", "true"), (goal._drop, "drop", "true"))
    causes = [f"{_named(each, role)} was {value}" for each, role, value in suspects if each and each.opaque]
    return " or ".join(causes) or "it has not looked again since that became possible"


def _return(goal: Charter) -> str:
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


def _no_candidate(case: Case, goal: Charter, *, named: bool) -> str:
    if goal._when is None:
        part, cause = case.standing, "it has no `when`, and no plan or other agent is asking for it"
        scene = f' in the scene "{part.scenes[0]}"' if part.scenes else " outside any scene"
        return f"{cause}; nor is it an objective of {' or '.join(part.roles)} just now,{scene}" if part.roles else cause
    kinds = [" or ".join(parameter.type.kinds) for parameter in goal._entities]
    lost = [
        str(id)
        for id, record in case.memory.records.items()
        if record.missing_since is not None and any(record.kind.is_a(p.type.kinds) for p in goal._entities)
    ]
    what = f"such {' and '.join(kinds)}" if named or len(kinds) != 1 else kinds[0]
    return f"it knows of no {what}" + (
        f" ({', '.join(lost)} went missing)" if lost and not goal._include_missing else ""
    )
