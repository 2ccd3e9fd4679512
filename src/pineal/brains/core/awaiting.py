"""`await brain(me)`: follows a brain inside a plan, and keeps its place through a pre-emption or a save."""

import contextlib
import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pineal.brains.core.blackboards import TEAM
from pineal.brains.core.builder import Program
from pineal.brains.core.nodes import FAILURE, RUNNING
from pineal.brains.core.run import Run
from pineal.brains.core.session import Session
from pineal.contract.errors import ActionFailed
from pineal.contract.values import NOTHING
from pineal.mind.agent import Agent
from pineal.mind.tasks import Cancelled, ready
from pineal.protocol.codec import label

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


def given_to(runtime: "Runtime", program: Program, values: Mapping[str, Any]) -> dict[str, Any]:
    """The character's `params`, then the goal's own arguments, then those of the call."""
    params = runtime.params if isinstance(runtime.params, Mapping) else NOTHING
    own = {name: value for name, value in params.items() if name in program.defaults or name == TEAM}
    return own | {name: v for name, v in runtime.pursuit().arguments.items() if name in program.known} | dict(values)


async def follow(me: Agent, program: Program, kind: type[Run], values: Mapping[str, Any], *, endless: bool) -> None:
    """With `endless`, a brain that repeats is started again whenever it ends."""
    await me._awake()
    runtime, name, given = me._runtime, program.name, label(values)
    session = Session(runtime)
    pursuit, ledger = session.pursuit, session.pursuit.ledger
    run = kind(program, me, session.board(program.blackboard(given_to(runtime, program, values))), 0, session)
    run.time = runtime.memory.now
    ledger.brains = ledger.brains or {}
    places = ledger.brains.setdefault(pursuit.key, {})
    earlier = places[name]() if name in places else None
    places[name] = lambda: session.place(run, given, halted=False)
    paused = False
    try:
        if earlier and earlier["given"] == given and session.resume(run, earlier):
            await session.wait(run)
        elif pursuit.branches:
            await ready()  # They find their actions again before a tick can halt them.
        was_running = bool(earlier)
        while (status := session.tick(run)) is RUNNING or (endless and program.root.repeats):
            if was_running and status is not RUNNING:
                session.again()
            was_running = status is RUNNING
            await session.wait(run)
    except Cancelled:
        paused = True
        places[name] = functools.partial(dict, session.place(run, given, halted=True))
        raise
    except GeneratorExit:  # The world was discarded unclosed.
        run._slots = program.slots.initial.copy()
        raise
    finally:
        choices, pursuit.choices = pursuit.choices, ()
        with session.keeping() if paused else contextlib.nullcontext():
            run._halt()
        if not paused:
            places.pop(name, None)
    if status is FAILURE:
        cause = run._failure
        reason = f'"{name}" failed, since {cause.reason}' if cause else f'"{name}" {choices[0].words}'
        code, about = (cause.code, cause.about) if cause else ("failed", None)
        await ready(ActionFailed(reason, code=code, about=about))
