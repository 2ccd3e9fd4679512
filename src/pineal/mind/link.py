"""An agent's line to the world: requests go out, and each ending finds whoever awaits it."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EntityId, check_seconds, show_call
from pineal.mind.tasks import Future, Scheduler
from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import Act, Cancel, Request

R = TypeVar("R", bound=Request)


class Link:
    def __init__(self, me: EntityId, send: Callable[[Request], object]) -> None:
        self._me = me
        self._send = send
        self._number = 0
        self._awaited: dict[int, Future] = {}

    def post(self, kind: Callable[..., R], *fields: Any, **named: Any) -> R:
        self._number += 1
        request = kind(self._me, self._number, *fields, **named)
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

    def __init__(self, link: Link, scheduler: Scheduler, request: Act) -> None:
        self._link = link
        self._scheduler = scheduler
        self._request = request
        self._ended = link.ending(request)
        self._cancelled = False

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
        if not self.done and not self._cancelled:
            self._cancelled = True
            self._link.post(Cancel, self._request.number)

    async def wait(self, timeout: float | None = None) -> Any:
        """Its result, or ActionFailed. After `timeout` seconds it is cancelled, and TimeoutError raised."""
        check_seconds(timeout, "timeout", optional=True)
        try:
            return value_of(await self._scheduler.wait(self._ended, None, timeout, f"{self._name} did not end"))
        except TimeoutError:
            self.cancel()
            raise

    def __await__(self) -> Generator[Any, None, Any]:
        return self.wait().__await__()

    @property
    def _name(self) -> str:
        return show_call(self._request.action, self._request.args)

    def __repr__(self) -> str:
        return f"<{self._name}: {self.state}>"
