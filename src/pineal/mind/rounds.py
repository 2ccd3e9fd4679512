"""Conversations with several agents at once: a call for bids, a vote, and actions in order.

Each is a function of its calls' states, so a plan that is re-entered runs it again and finds where it stood.
"""

import contextlib
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pineal.contract.actions import show_call
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EntityId, is_number, plain, show
from pineal.mind import answers
from pineal.mind.calls import Call
from pineal.mind.link import Doing, Handle
from pineal.mind.memory import Belief
from pineal.mind.steps import Step
from pineal.mind.tasks import Cancelled, Future
from pineal.protocol import sl
from pineal.protocol.acl import Message, Report
from pineal.protocol.requests import After

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_UNSENT = ("not_allowed", "needs", "no_voice")  # The channel's refusals.
_LET_DOWN = "after_failed"
_MOST_NAMED = 6


class Round(Step):
    def __init__(self, runtime: "Runtime", id: str, content: Any, channel: str, timeout: float) -> None:
        self._runtime = runtime
        self.id, self.content, self.channel, self.timeout = id, content, channel, timeout
        self.calls: dict[EntityId, Call] = {}
        self.actions: list[Handle] = []  # The agent's own.
        self.result = Future()

    def state(self) -> dict[str, Any]:
        return {
            "terms": [self.id, self.content, self.channel, self.timeout],
            "calls": list(self.calls.values()),
            "actions": [handle._step.state() for handle in self.actions],
            "result": self.result.state(),
        }

    @classmethod
    def restore(cls, runtime: "Runtime", state: dict[str, Any]) -> "Round":
        parley = cls(runtime, *state["terms"])
        parley.calls = {call.who: call for call in state["calls"]}
        parley.actions = [Doing.restore(runtime.link, runtime.scheduler, each).handle for each in state["actions"]]
        parley.result.restore(state["result"])
        return parley

    @property
    def _order(self) -> Call | None:
        return next((call for call in self.calls.values() if call.outlives_plan), None)

    @property
    def under_way(self) -> bool:
        return not self.result.done or bool(self._order and self._order.under_way)

    @property
    def void(self) -> bool:
        return getattr((self._order or self).result.error, "code", None) == "cancelled"

    @property
    def failed(self) -> bool:
        return (self._order or self).result.error is not None

    def drop(self) -> None:
        self._give_up(ActionFailed(f"{self._runtime.id} called it off", code="cancelled"))

    def _give_up(self, error: Exception) -> None:
        if not self.result.done:
            self.result.settle(error=error)
            for call in self.calls.values():
                call.abandon()
            for handle in self.actions:
                handle.cancel()

    def call(self, protocol: str, who: EntityId, content: Any) -> Call:
        if who not in self.calls:
            self.calls[who] = self._runtime.talk.open(protocol, who, content, self.channel, self.timeout, self.id)
        return self.calls[who]

    async def run(self, body: Callable[[], Awaitable[Any]]) -> Any:
        """It dies with the plan, unless a `once` keeps it for the plan's return."""
        try:
            if not self.result.done:
                self.result.settle(await body())
        except (ActionFailed, TimeoutError) as error:
            cut_short = any(handle._step.void for handle in self.actions)  # As by a stun. It will be asked for again.
            if self.kept and cut_short and not any(call.failed for call in self.calls.values()):
                raise
            self._give_up(error)
        except BaseException as error:
            if not (self.kept and isinstance(error, Cancelled)):
                self.drop()
            raise
        return await self.result

    async def wait(self, call: Call, future: Future) -> Any:
        return await self._runtime.scheduler.wait(future, call.waiting)

    async def gather(self, protocol: str, group: Sequence[EntityId]) -> dict[EntityId, Any]:
        """The bids or ballots that are in when all have answered, or at the deadline."""
        calls = [self.call(protocol, who, self.content) for who in group]
        for call in calls:
            with contextlib.suppress(ActionFailed, TimeoutError):
                await self.wait(call, call.offer)
            if getattr(call.offer.error, "code", None) in _UNSENT:
                await call.offer
        return {call.who: call.offer.value for call in calls if not call.offer.error}

    def excuses(self) -> str:
        errors = [error for call in self.calls.values() if (error := call.offer.error or call.answered.error)]
        more = [f"and {len(errors) - _MOST_NAMED} more"] if len(errors) > _MOST_NAMED else []
        return "".join(f"; {each}" for each in (*errors[:_MOST_NAMED], *more))


def take(runtime: "Runtime", kind: str, detail: Any, content: Any, channel: str, timeout: float) -> Round:
    """The one that an earlier try left at this place in the plan, or else a new one."""
    talk = runtime.talk
    slot = runtime.pursuit().slot(kind, talk.encode(detail))
    return slot.take(lambda: Round(runtime, talk.new_conversation(), talk.encode(content), channel, timeout))


async def award(runtime: "Runtime", parley: Round, group: Sequence[EntityId], *, wait: bool) -> Any:
    """The winner's result; or without `wait`, the winner. One that backs out, or is silent, yields to the next."""
    bids = {who: bid for who, bid in (await parley.gather("bids", group)).items() if is_number(bid) and bid == bid}
    job = show_call(parley.content["name"], parley.content["args"])
    for who in sorted(bids, key=bids.__getitem__):
        winner = parley.calls[who]
        if not winner.answered.done:
            winner.move("accept-proposal", winner.content)
        with contextlib.suppress(ActionFailed, TimeoutError):
            await parley.wait(winner, winner.answered)
            break
    else:
        raise ActionFailed(f'nobody took on "{job}"{parley.excuses()}', code="no_bids")
    for call in parley.calls.values():
        if call is not winner:
            call.abandon()
    listed = ", ".join(f"{id} {show(bids[id])}" for id in sorted(bids, key=bids.__getitem__)[:_MOST_NAMED])
    runtime.pursuit().note(f'it gave "{job}" to {who}; the bids were {listed}')
    return await parley.wait(winner, winner.result) if wait else who


async def poll(
    runtime: "Runtime", parley: Round, group: Sequence[EntityId], choice: Any
) -> tuple[Any, dict[EntityId, Any]]:
    """The winning option, and each voter's."""
    question, me = parley.content["name"], runtime.id
    options = plain(
        parley.content["args"][0], lambda it: Belief(runtime.memory, it.id) if isinstance(it, Report) else None
    )
    ballots = await parley.gather("vote", group)
    if choice is None and question in runtime.mind._answers:
        with contextlib.suppress(ActionFailed):
            choice = answers.declared(runtime, Message("query-ref", me, protocol="vote"), question, (options,))
    cast = {who: answers.index_of(runtime, ballot, options) for who, ballot in {me: choice, **ballots}.items()}
    votes = {who: index for who, index in cast.items() if index is not None}
    if not votes:
        raise ActionFailed(f'nobody voted on "{question}"{parley.excuses()}', code="no_votes")
    counts = Counter(votes.values())
    winner = min(counts, key=lambda index: (-counts[index], index != votes.get(me), index))
    outcome = {"name": question, "winner": options[winner], "votes": {who: options[i] for who, i in votes.items()}}
    for call in parley.calls.values():
        call.move("inform", runtime.talk.encode(outcome))
    shown = show(runtime.to_world(options[winner]))
    runtime.pursuit().note(f'the vote on "{question}" went to {shown}, with {counts[winner]} of {len(votes)}')
    return outcome["winner"], outcome["votes"]


def terms_of(conversation: str, steps: Sequence[Mapping[str, Any]], index: int, *, untagged: Any = None) -> Any:
    """The options of one step's action. The world holds it back until the step before has succeeded.

    The agent `untagged` asks for its steps in some other way, so they are known by their names alone.
    """
    terms: dict[str, Any] = {"conversation": f"{conversation}/{index}"}
    if index:
        actor, name = steps[index - 1]["actor"], steps[index - 1]["name"]
        terms["after"] = After(actor, name, None if actor == untagged else f"{conversation}/{index - 1}", patient=True)
    return terms


async def arrange(runtime: "Runtime", parley: Round) -> list[Any]:
    """A step that is let down may be heard of before the one that failed, whose reason is worth a short wait."""
    try:
        return await _in_order(runtime, parley)
    except ActionFailed as failure:
        if failure.code != _LET_DOWN:
            raise
        patience = runtime.talk.patience(parley.channel)
        with contextlib.suppress(TimeoutError):
            await runtime.scheduler.wait(_first_failure(parley, _LET_DOWN), "waiting to hear what went wrong", patience)
        raise


async def _in_order(runtime: "Runtime", parley: Round) -> list[Any]:
    """Whoever goes first is asked last, so nothing begins until all have agreed."""
    steps, me = parley.content["steps"], runtime.id
    first, *later = dict.fromkeys(step["actor"] for step in steps)
    for group in (later, [first]):
        calls = [parley.call("request", who, parley.content | sl.arranged(steps, who)) for who in group if who != me]
        for call in calls:
            await _unless_let_down(runtime, parley, call.answered, call.waiting)
    results: dict[EntityId, list[Any]] = {me: []}
    for place, index in enumerate(index for index, step in enumerate(steps) if step["actor"] == me):
        if place == len(parley.actions) or parley.actions[place]._step.void:
            args = runtime.to_world(steps[index]["args"])
            terms = terms_of(parley.id, steps, index) | {"deadline": parley.content["until"]}
            parley.actions[place:] = [runtime.weighed(steps[index]["name"], args, terms)]
        handle = parley.actions[place]
        handle._kept = handle._awaited = True  # The round gives it up, when the round is given up.
        await _unless_let_down(runtime, parley, runtime.attend(handle)._ended, None)
        results[me].append(await handle)
    for call in parley.calls.values():
        value = await _unless_let_down(runtime, parley, call.result, call.waiting)
        results[call.who] = list(value) if isinstance(value, list) else [value]
    return [own.pop(0) if (own := results[step["actor"]]) else None for step in steps]


def _first_failure(parley: Round, but: str | None = None) -> Future:
    """It fails as soon as any party refuses or fails, unless with the code `but`."""
    gate = Future()

    def check() -> None:
        for call in parley.calls.values():
            if (error := call.result.error) and getattr(error, "code", "") != but:
                gate.settle(error=error)

    for call in parley.calls.values():
        call.result.then(check)
    return gate


async def _unless_let_down(runtime: "Runtime", parley: Round, future: Future, words: str | None) -> Any:
    gate = _first_failure(parley)
    future.then(lambda: gate.settle(future.value, future.error))
    return await runtime.scheduler.wait(gate, words)
