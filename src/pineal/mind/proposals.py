"""The proposer's side of a joint action.

When two proposals cross, the one from the lower id is served first, and then the other. Each agent serves the
other's beside its own waiting plan instead of pre-empting it, since a re-entered plan would propose again.
"""

import contextlib
from typing import TYPE_CHECKING, Any

from pineal.contract.values import EntityId
from pineal.mind.calls import Call
from pineal.protocol import acl
from pineal.protocol.requests import Joint

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


class Proposal:
    def __init__(
        self, runtime: "Runtime", action: str, mate: EntityId, args: tuple[Any, ...], channel: str, timeout: float
    ) -> None:
        self._runtime = runtime
        self._action, self._args, self._timeout = action, (mate, *runtime.to_world(args)), timeout
        content = {"name": action, "args": (mate, *runtime.talk.encode(args))}
        self.call = Call(runtime, "propose", mate, content, channel, timeout)
        self.performed = False

    @property
    def unanswered(self) -> bool:
        return self.call.state == acl.OPEN

    async def run(self) -> Any:
        runtime, call, talk = self._runtime, self.call, self._runtime.talk
        talk.proposals.append(self)
        try:
            acceptance = await call.wait(call.result)
            try:
                while talk.responder.serving:
                    await runtime.scheduler.wait(talk.responder.serving.over, f"waiting its turn with {call.who}")
            except BaseException:
                call.abandon(though_accepted=True)
                raise
            joint = Joint(runtime.id, runtime.memory.now + self._timeout)
            result = await runtime.act(self._action, self._args, conversation=call.id, joint=joint)
            self.performed = True
            if acceptance["next"]:
                await self._serve_in_turn(acceptance["next"])
            return result
        finally:
            talk.proposals.remove(self)

    async def _serve_in_turn(self, conversation: str) -> None:
        responder, words = self._runtime.talk.responder, f"waiting for {self.call.who}'s own proposal"
        exchange = responder.exchange(conversation, self._runtime.memory.now + self._timeout)
        with contextlib.suppress(TimeoutError):
            await self._runtime.scheduler.wait(exchange.over, words, self._timeout)
        if responder.serving is exchange:
            await self._runtime.scheduler.wait(exchange.over, words)
