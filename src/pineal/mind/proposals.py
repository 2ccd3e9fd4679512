"""The proposer's side of a joint action.

An agent has one joint action in hand at a time. When proposals cross, the one from the lower id is served
first. A plan that has proposed is never pre-empted by another's proposal, since on re-entry it would propose
again and the two would take turns for ever. It lends the body instead, and its actions wait.
"""

import contextlib
from typing import TYPE_CHECKING, Any

from pineal.contract.actions import Action
from pineal.contract.values import EntityId
from pineal.mind import arguments
from pineal.mind.calls import Call
from pineal.mind.tasks import Future
from pineal.protocol import acl
from pineal.protocol.requests import Joint

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


class Proposal:
    def __init__(self, mate: EntityId, call: Call) -> None:
        self.mate = mate
        self.call = call
        self.performed = False
        self.over = Future()

    @property
    def unanswered(self) -> bool:
        return self.call.state == acl.OPEN


async def propose(
    runtime: "Runtime", action: Action, mate: EntityId, args: tuple[Any, ...], channel: str, timeout: float
) -> Any:
    talk = runtime.talk
    while earlier := talk.proposal or talk.agreements.serving:
        await runtime.scheduler.wait(earlier.over, "waiting for another joint action to end")
    told = (mate, *arguments.to_send(runtime.memory, action.parameters[1:], args))
    call = Call(runtime, "propose", mate, {"name": action.name, "args": told}, channel, timeout)
    args = runtime.to_world(told)
    proposal = talk.proposal = Proposal(mate, call)
    runtime.pursuit().root.proposed = True
    try:
        acceptance = await _acceptance(runtime, call)
        joint = Joint(runtime.id, runtime.memory.now + timeout)
        handle = runtime.act(action.name, args, conversation=call.id, joint=joint)
        try:
            result = await handle
        except BaseException:
            if not handle._asked:  # The world tells the mate only of a half that has reached it.
                call.abandon(though_accepted=True)
            raise
        proposal.performed = True
        if acceptance["next"]:
            await _serve_in_turn(runtime, mate, acceptance["next"], timeout)
        return result
    finally:
        talk.proposal = None
        proposal.over.settle()


async def _acceptance(runtime: "Runtime", call: Call) -> Any:
    """The mate's acceptance, once this agent is free to act on it."""
    acceptance = await call.wait(call.result)
    try:
        while serving := runtime.talk.agreements.serving:
            await runtime.scheduler.wait(serving.over, f"waiting its turn with {call.who}")
    except BaseException:
        call.abandon(though_accepted=True)
        raise
    return acceptance


async def _serve_in_turn(runtime: "Runtime", mate: EntityId, conversation: str, timeout: float) -> None:
    """Stay for the mate's own proposal, which the plan might otherwise walk out of earshot of."""
    words = f"waiting for {mate}'s own proposal"
    exchange = runtime.talk.responder.exchange(conversation, runtime.memory.now + timeout)
    with contextlib.suppress(TimeoutError):
        await runtime.scheduler.wait(exchange.over, words, timeout)
    if runtime.talk.agreements.serving is exchange:
        await runtime.scheduler.wait(exchange.over, words)
