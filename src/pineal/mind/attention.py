"""Works out what an agent must be woken for: whatever its goals, its waits and its failures have read."""

import functools
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from pineal.contract.kinds import MOTION
from pineal.contract.values import NOTHING, EntityId
from pineal.mind.memory import MEMBERS
from pineal.mind.watches import Triggers
from pineal.protocol.attention import Attention

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

ANY = ""  # Among the classes, stands for all.


@functools.lru_cache(maxsize=1024)
def _interest(classes: frozenset[str], props: frozenset[str], opaque: bool) -> Attention:
    """Agents that wait for the same share one."""
    motion = not MOTION.isdisjoint(props)
    return Attention(math.inf, None if ANY in classes else classes, None if opaque else props, motion, NOTHING)


def attention(runtime: "Runtime") -> Attention:
    if runtime.mind._outside:  # There is no telling what it cares for. Its envoy passes motion on without waking.
        return Attention(motion=False, unread=runtime.unread())
    records, me = runtime.memory.records, runtime.id
    classes = set() if runtime.mind._forget_after is None else {ANY}  # A belief fades from when it leaves view.
    props: set[str] = set()
    opaque = False

    def heed(triggers: Triggers, kinds: Iterable[str]) -> None:
        nonlocal opaque
        classes.update([ANY] if triggers.indirect else kinds)
        props.update(triggers.props)
        opaque |= triggers.opaque

    def classes_of(ids: Iterable[EntityId]) -> list[str]:
        return [records[id].kind.name if id in records else ANY for id in ids if id != me]

    for goal in runtime.goals:
        if goal._when:
            heed(goal._adoption, (kind for p in goal._entities for kind in p.type.kinds or [ANY]))
            classes.update(classes_of(goal._named))
    for watch in runtime.watches:
        heed(watch.triggers, watch.kinds or [ANY] if watch.ids is None else classes_of(watch.ids))
    for intention in runtime.intentions.held.values():
        for id, name in intention.pursuit.reads if intention.retry else ():
            if name == MEMBERS:
                classes.add(str(id))
            elif not (id == me and name in MOTION):
                classes.update(classes_of([id]))
                props.add(name)
    interest = _interest(frozenset(classes), frozenset(props), opaque)
    until, unread = runtime.scheduler.next_time(), runtime.unread()
    if runtime.thoughts:  # A result may wake it in any step.
        return Attention(unread=unread)
    if until is None and not unread:
        return interest
    return Attention(math.inf if until is None else until, interest.classes, interest.props, interest.motion, unread)
