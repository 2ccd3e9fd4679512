"""Turns what a plan asks for into a request for an action, or for a claim."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pineal.contract.actions import bind
from pineal.contract.errors import ActionFailed
from pineal.contract.values import check_priority, check_seconds, is_id
from pineal.mind.arguments import check_entities
from pineal.mind.choices import check_tame, in_order, read_choice
from pineal.mind.goals import Goal
from pineal.mind.link import Handle, Hold, value_of
from pineal.mind.memory import Belief
from pineal.mind.orders import Order
from pineal.protocol.deliveries import Ending, Route
from pineal.protocol.requests import After, Claim

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_OPTIONS = ("priority", "earliest", "deadline", "after", "body", "timeout")
# The terms of most requests, whose handles all share this.
_USUAL = {"priority": 0, "earliest": None, "deadline": None, "after": None, "body": None}


def read_request(
    runtime: "Runtime", action: Any, args: tuple[Any, ...], keywords: Mapping[str, Any]
) -> tuple[str, tuple[Any, ...], dict[str, Any]]:
    """The action's name, its arguments in order, and the options. Raises ActionFailed for a bad choice.

    A keyword that names a parameter of the action is that argument, even where an option has the same name.
    """
    if isinstance(action, Goal):
        raise TypeError(f"{action.__name__} is a goal, not an action; write `await {action.__name__}(me, ...)`")
    check_tame((action, args, keywords), finite=False)
    name, named = read_choice(action) if isinstance(action, Mapping) else (runtime.model.action_name(action), {})
    declared = runtime.model.find_action(name)
    own = () if declared is None or isinstance(action, Mapping) else [p.name for p in declared.parameters[len(args) :]]
    options = {key: value for key, value in keywords.items() if key in _OPTIONS and key not in own}
    named = {**named, **{key: value for key, value in keywords.items() if key not in options}}
    if declared and (named or isinstance(action, Mapping)):
        args = in_order(declared, args, named)
    try:
        return name, runtime.to_world(tuple(arg.points if isinstance(arg, Route) else arg for arg in args)), options
    except TypeError as error:
        raise ActionFailed(f"{name} cannot take that: {error}", code="bad_arguments") from None


def check_mate(runtime: "Runtime", name: str, args: tuple[Any, ...]) -> None:
    """A chosen joint action is proposed, so its arguments are judged here. Raises ActionFailed."""
    parameters = runtime.model.actions[name].parameters
    check_entities(runtime.memory, name, parameters, bind(name, parameters, args))
    if not args or not is_id(args[0]) or args[0] == runtime.id:
        raise ActionFailed(f"{name} is joint, so it needs another agent as its mate", code="bad_arguments")


def refused(runtime: "Runtime", failure: ActionFailed) -> Handle:
    """The handle of a choice too garbled to send."""
    handle = Handle(runtime.link, runtime.scheduler, "its choice", (), {})
    handle._ended.settle(Ending(0, "refused", failure.code, failure.reason))
    runtime.warn_of(f'an action started for "{runtime.pursuit().goal._text}"', failure.code, failure.reason)
    return handle


def start(
    runtime: "Runtime",
    name: str,
    args: tuple[Any, ...],
    *,
    priority: float = 0,
    earliest: float | None = None,
    deadline: float | None = None,
    after: Any = None,
    body: Any = None,
) -> Handle:
    check_seconds(earliest, "earliest", optional=True)
    check_seconds(deadline, "deadline", optional=True)
    check_priority(priority)
    other = None if body is None else runtime.id_of(body)
    terms: dict[str, Any] = {"priority": priority, "earliest": earliest, "deadline": deadline}
    terms |= {"after": _follows(runtime, after), "body": None if other == runtime.id else other}
    handle = runtime.act(name, args, _USUAL if terms == _USUAL and type(priority) is int else terms)
    if isinstance(after, Order):
        after._lead(handle)
    return handle


def _follows(runtime: "Runtime", after: Any) -> After | None:
    if isinstance(after, Order):
        if runtime.model.find_action(name := after._call.content["name"]) is None:
            raise ValueError(f"after= follows an action, and {name} is a goal; await the request instead")
        return After(after._call.who, name, after._call.id)
    if isinstance(after, tuple) and len(after) == 2:
        return After(runtime.id_of(after[0]), runtime.model.action(after[1]).name)
    if after is not None:
        raise TypeError(f"after= takes (agent, action), or what me.request(..., wait=False) gave, not {after!r}")
    return None


class Claiming:
    """Not an async generator, since a game's asyncio loop would adopt one, and close it when the loop ends."""

    def __init__(self, runtime: "Runtime", entity: Any) -> None:
        self._runtime, self._entity = runtime, entity
        self._holds: list[Hold] = []

    async def __aenter__(self) -> Belief:
        runtime = self._runtime
        await runtime.agent._awake()
        id, pursuit = runtime.id_of(self._entity), runtime.pursuit()
        slot = pursuit.ledger.slot(None, "claim", id)  # No `once` keeps a claim: a pre-emption must give it back.
        hold = slot.take(lambda: Hold(runtime.link, runtime.link.post(Claim, id).number))
        try:
            value_of(await runtime.scheduler.wait(hold.ended, f"claiming {id}"))
        except BaseException:
            hold.drop()
            raise
        self._holds.append(hold)
        return Belief(runtime.memory, id)

    async def __aexit__(self, *_: object) -> None:
        self._holds.pop().drop()
