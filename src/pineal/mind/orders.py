"""What a plan holds of something that another agent has agreed to do."""

from collections.abc import Generator
from typing import Any

from pineal.contract.values import EntityId, check_seconds
from pineal.mind.calls import Call
from pineal.mind.link import Handle


class Order:
    """A request that another agent has agreed to. Await it for the result, or pass it as `after=`."""

    def __init__(self, call: Call) -> None:
        self._call = call
        call.outlives_plan = True

    @property
    def who(self) -> EntityId:
        return self._call.who

    @property
    def done(self) -> bool:
        return self._call.result.done

    def cancel(self) -> None:
        self._call.abandon()

    async def wait(self, timeout: float | None = None) -> Any:
        """Its result, or ActionFailed. After `timeout` seconds it is called off, and TimeoutError raised."""
        check_seconds(timeout, "timeout", optional=True)
        call = self._call
        try:
            return await call._runtime.scheduler.wait(call.result, call.waiting, timeout, call.late)
        except TimeoutError:
            self.cancel()
            raise

    def __await__(self) -> Generator[Any, None, Any]:
        return self.wait().__await__()

    def _lead(self, follower: Handle) -> None:
        """The world cannot know of a conversation that fails before its action is requested."""
        result = self._call.result
        result.then(lambda: follower.cancel() if result.error else None)
