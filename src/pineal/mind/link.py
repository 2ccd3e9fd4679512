"""An agent's line to the world: requests go out, and each ending finds whoever awaits it."""

from collections.abc import Callable, Generator, Mapping
from typing import Any, NoReturn, TypeVar

from pineal.contract.actions import show_call
from pineal.contract.errors import ActionFailed
from pineal.contract.values import NOTHING, EntityId, check_seconds
from pineal.mind.steps import Step
from pineal.mind.tasks import Future, Scheduler
from pineal.protocol import acl
from pineal.protocol.deliveries import Ending
from pineal.protocol.limits import MOST_PENDING, MOST_REQUESTS, TOO_LARGE, TOO_MANY, TOO_MUCH, is_too_large
from pineal.protocol.requests import Act, Cancel, Claim, FindRoute, Look, Release, Request, Say, Subscribe, Who

R = TypeVar("R", bound=Request)


class Link:
    """A request that is over a limit never leaves, and is refused at once."""

    __slots__ = ("_awaited", "_posted", "_refused", "_spent", "me", "number", "outbox")

    def __init__(self, me: EntityId, posted: Callable[[], object]) -> None:
        self.me = me
        self.number = 0
        self.outbox: list[Request] = []
        self._posted = posted
        self._awaited: dict[int, Future] = NOTHING
        self._spent: dict[EntityId | None, int] = NOTHING  # Requests in this step, for each body.
        self._refused: Ending | None = None  # The latest.

    def __reduce__(self) -> NoReturn:
        raise TypeError("the handle of an action cannot be pickled")

    def begin_step(self) -> None:
        self._spent = NOTHING

    def post(self, kind: Callable[..., R], *fields: Any, **named: Any) -> R:
        self.number += 1
        request = kind(self.me, self.number, *fields, **named)
        if excess := self._excess(request):
            self._refused = Ending(self.number, "refused", *excess)
        else:
            self.outbox.append(request)
            self._posted()
        return request

    def _excess(self, request: Request) -> tuple[str, str] | None:
        """What only answers another, or tidies up after an earlier request, is not counted."""
        content: Any
        match request:
            case Act(args=content, body=body):
                pass
            case Say(message=message) if acl.opens(message):
                content, body = message.content, None
            case Claim() | Look() | FindRoute() | Subscribe() | Who():
                content = body = None
            case _:
                return None
        spent = self._spent = self._spent or {}
        spent[body] = spent.get(body, 0) + 1
        if spent[body] > MOST_REQUESTS:
            return TOO_MANY, f"{self.me} has made over {MOST_REQUESTS:,} requests in one step; await some of them"
        if len(self._awaited) >= MOST_PENDING:
            return TOO_MANY, f"{self.me} has {MOST_PENDING:,} requests that have not ended; await or cancel some"
        return (TOO_LARGE, TOO_MUCH) if content and is_too_large(content) else None

    def refusal(self, number: int) -> Ending | None:
        return self._refused if self._refused and self._refused.number == number else None

    def ending(self, number: int) -> Future:
        """A future that gets a request's Ending."""
        future = Future()
        if refusal := self.refusal(number):
            future.settle(refusal)
        else:
            self._awaited = self._awaited or {}
            self._awaited[number] = future
        return future

    def deliver(self, ending: Ending) -> None:
        if ending.number in self._awaited:
            future, self._awaited = self._awaited.pop(ending.number), self._awaited or NOTHING
            future.settle(ending)


def value_of(ending: Ending) -> Any:
    if ending.state != "succeeded":
        raise ActionFailed(ending.reason, code=ending.code, about=ending.about)
    return ending.value


class Sent(Step):
    """A message, or a claim, that has been handed to the world."""

    def __init__(self, link: Link, number: int, ending: Ending | None = None) -> None:
        self.number = number
        self.ended = Future() if ending else link.ending(number)
        if ending:
            self.ended.settle(ending)

    @property
    def under_way(self) -> bool:
        return not self.ended.done

    @property
    def void(self) -> bool:
        return self.ended.done and self.ended.value.called_off

    @property
    def failed(self) -> bool:
        return self.ended.done and self.ended.value.state != "succeeded"

    def drop(self) -> None:
        """What is said cannot be taken back."""

    def state(self) -> dict[str, Any]:
        return {"number": self.number, "ending": self.ended.value}


class Hold(Sent):
    """A claim. It is under way until it is released."""

    def __init__(self, link: Link, number: int, ending: Ending | None = None) -> None:
        super().__init__(link, number, ending)
        self._link: Link | None = link

    @property
    def under_way(self) -> bool:
        return self._link is not None and not self.failed

    def drop(self) -> None:
        if self._link and not self.failed:
            self._link.post(Release, self.number)
        self._link = None


class Doing(Step):
    """One action as the ledger sees it. A plan has it as a Handle.

    It holds nothing of its own, so that the handle need not point back: a cycle would wait for the garbage collector.
    """

    def __init__(self, handle: "Handle") -> None:
        self.handle = handle

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Doing) and other.handle is self.handle

    def __hash__(self) -> int:
        return id(self.handle)

    @property
    def kept(self) -> bool:
        return self.handle._kept

    @kept.setter
    def kept(self, kept: bool) -> None:
        self.handle._kept = kept

    @property
    def body(self) -> EntityId | None:
        """The commanded body that does it, or None for the agent's own."""
        body: EntityId | None = self.handle._options.get("body")
        return body

    @property
    def under_way(self) -> bool:
        return not self.handle.done and not self.handle._cancelled

    @property
    def void(self) -> bool:
        return self.handle.done and self.handle._ended.value.called_off

    @property
    def failed(self) -> bool:
        return self.handle.done and self.handle.state != "succeeded"

    def drop(self) -> None:
        self.handle.cancel()

    def state(self) -> dict[str, Any]:
        handle = self.handle
        parts = {name: getattr(handle, f"_{name}") for name in ("action", "args", "options", *_FLAGS)}
        return {**parts, "request": handle._request, "ending": handle._ended.value}

    @classmethod
    def restore(cls, link: Link, scheduler: Scheduler, state: dict[str, Any]) -> "Doing":
        handle = Handle(link, scheduler, state["action"], state["args"], state["options"])
        for name in _FLAGS:
            setattr(handle, f"_{name}", state[name])
        if state["ending"]:
            handle._ended.settle(state["ending"])
        elif state["request"]:
            handle._expect(state["request"])
        handle._adrift = True
        return handle._step


_FLAGS = ("asked", "held", "recalled", "cancelled")


class Handle:
    """An action that has been asked for. Await it for its result, or look at it while thinking on.

    `state` is "pending" until it has ended, then "succeeded", "refused", "failed", "cancelled" or "expired".
    """

    __slots__ = (
        "_action",
        "_adrift",
        "_args",
        "_asked",
        "_awaited",
        "_cancelled",
        "_ended",
        "_held",
        "_kept",
        "_link",
        "_options",
        "_recalled",
        "_request",
        "_scheduler",
    )

    def __init__(
        self, link: Link, scheduler: Scheduler, action: str, args: tuple[Any, ...], options: Mapping[str, Any]
    ) -> None:
        self._link = link
        self._scheduler = scheduler
        self._action, self._args, self._options = action, args, options
        self._kept = False
        self._adrift = False  # It was loaded, and no plan has asked for it since.
        self._ended = Future()
        self._request: Act | None = None  # While the world has it.
        self._asked = False
        self._awaited = False
        self._held = True
        self._recalled = False  # The request was cancelled only to be made again.
        self._cancelled = False

    @property
    def _step(self) -> Doing:
        return Doing(self)

    def _release(self) -> None:
        """Ask the world for it, unless the world has it already."""
        self._held = False
        if self._request is None and not self.done:
            self._asked = True
            self._expect(self._link.post(Act, self._action, self._args, **self._options))

    def _expect(self, request: Act) -> None:
        self._request, ending = request, self._link.ending(request.number)
        ending.then(lambda: self._hear(ending.value))

    def _hold(self) -> None:
        """Take it back from the world until `_release`. Whoever awaits it is none the wiser."""
        self._held = True
        if self._request and not self._recalled and not self._cancelled:
            self._recalled = True
            self._link.post(Cancel, self._request.number)

    def _hear(self, ending: Ending) -> None:
        again = self._recalled and ending.called_off and not self._cancelled
        self._request, self._recalled = None, False
        if not again:
            self._ended.settle(ending)
        elif not self._held:
            self._release()

    @property
    def done(self) -> bool:
        return self._ended.done

    @property
    def state(self) -> str:
        return str(self._ended.value.state) if self.done else "pending"

    @property
    def code(self) -> str | None:
        return str(self._ended.value.code) if self.done else None

    @property
    def reason(self) -> str | None:
        return str(self._ended.value.reason) if self.done else None

    def cancel(self) -> None:
        """Ask the world to stop it. It may still succeed first."""
        if self.done or self._cancelled:
            return
        self._cancelled = True
        if self._request:
            self._link.post(Cancel, self._request.number)
        else:
            self._ended.settle(Ending(0, "cancelled", "cancelled", f"{self._link.me} gave it up"))

    async def wait(self, timeout: float | None = None) -> Any:
        """Its result, or ActionFailed. After `timeout` seconds it is cancelled, and TimeoutError raised."""
        check_seconds(timeout, "timeout", optional=True)
        self._awaited = True
        if timeout is None:  # Most plans wait here for most of the time, so it holds as little as may be.
            return value_of(await self._ended)
        try:
            return value_of(await self._scheduler.wait(self._ended, None, timeout, f"{self._name} did not end"))
        except TimeoutError:
            self.cancel()
            raise

    def __await__(self) -> Generator[Any, None, Any]:
        return self.wait().__await__()

    @property
    def _name(self) -> str:
        return show_call(self._action, self._args)

    def __repr__(self) -> str:
        return f"<{self._name}: {self.state}>"
