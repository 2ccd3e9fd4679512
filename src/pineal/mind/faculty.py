"""What the parts of `me` share."""

from typing import TYPE_CHECKING, Any

from pineal.contract.values import check_seconds
from pineal.mind.link import value_of
from pineal.mind.tasks import Future, ready
from pineal.protocol.requests import Request

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


class Faculty:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime

    async def _awake(self, timeout: float | None = None) -> None:
        """Every await in a cancelled plan raises, before it has any effect."""
        if await self._is_cancelled():
            await Future()
        check_seconds(timeout, "timeout", optional=True)

    async def _is_cancelled(self) -> bool:
        task = self._runtime.scheduler.current
        if task is None:
            await ready(self._runtime.no_plan())
        return task is None or task.cancelled

    async def _ending(self, request: Request, words: str) -> Any:
        return value_of(await self._runtime.scheduler.wait(self._runtime.link.ending(request.number), words))
