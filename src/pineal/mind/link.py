"""An agent's line to the world: requests go out, and each ending finds whoever awaits it."""

from collections.abc import Callable, Generator, Mapping
from typing import Any, TypeVar

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EntityId, check_seconds, show_call
from pineal.mind.tasks import Future, Scheduler
from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import Act, Cancel, Request

R = TypeVar("R", bound=Request)


class Link:
    def __init__(self, me: EntityId, send: Callable[[Request], object]) -> None:
        self.me = me
        self._send = send
        self._number = 0
        self._awaited: dict[int, Future] = {}

    def post(self, kind: Callable[..., R], *fields: Any, **named: Any) -> R:
        self._number += 1
        request = kind(self.me, self._number, *fields, **named)
        self._send(request)
        return request

    def ending(self, request: Request) -> Future:
        """A future that gets the request's Ending."""
        future = self._awaited[request.number] = Future()
        return future

    def deliver(self, ending: Ending) -> None:
        if future := self._awaited.pop(ending.number, None):
            future.settle(ending)


def value_of(ending: Ending) -> Any:
    if ending.state != "succeeded":
        raise ActionFailed(ending.reason, code=ending.code, about=ending.about)
    return ending.value


class Handle:
    """An action that has been asked for. Await it for its result, or look at it while thinking on.

    `state` is "pending" until it has ended, then "succeeded", "refused", "failed", "cancelled" or "expired".
    """

    def __init__(
        self, link: Link, scheduler: Scheduler, action: str, args: tuple[Any, ...], options: Mapping[str, Any]
    ) -> None:
        self._link = link
        self._scheduler = scheduler
        self._action, self._args, self._options = action, args, options
        self._ended = Future()
        self._request: Act | None = None  # While the world has it.
        self._asked = False
        self._awaited = False
        self._held = True
        self._recalled = False  # The request was cancelled only to be made again.
        self._cancelled = False

    def _release(self) -> None:
        """Ask the world for it, unless the world has it already."""
        self._held = False
        if self._request is None and not self.done:
            self._request, self._asked = self._link.post(Act, self._action, self._args, **self._options), True
            ending = self._link.ending(self._request)
            ending.then(lambda: self._hear(ending.value))

    def _hold(self) -> None:
        """Take it back from the world until `_release`. Whoever awaits it is none the wiser."""
        self._held = True
        if self._request and not self._recalled and not self._cancelled:
            self._recalled = True
            self._link.post(Cancel, self._request.number)

    def _hear(self, ending: Ending) -> None:
        again = self._recalled and ending.state == "cancelled" and not self._cancelled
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
