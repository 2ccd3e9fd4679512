"""Messages that wait for a plan to receive them."""

import contextlib
from collections import deque
from typing import TYPE_CHECKING

from pineal.contract.values import EPSILON
from pineal.mind.tasks import Future, ready
from pineal.protocol.acl import Message

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_MOST_ADDRESSED = 1000
_MOST_OVERHEARD = 32


class Inbox:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self._addressed: deque[tuple[int, Message]] = deque(maxlen=_MOST_ADDRESSED)
        self._overheard: deque[tuple[int, Message]] = deque(maxlen=_MOST_OVERHEARD)
        self._count = 0
        self._arrival: Future | None = None  # None until a plan first listens.

    def put(self, message: Message) -> None:
        box = self._overheard if message.overheard else self._addressed
        if len(box) == _MOST_ADDRESSED and self._arrival:
            self._runtime.faults.warn(
                "inbox",
                f"{self._runtime.id} has {len(box)} unread messages and is losing the oldest; receive them sooner",
            )
        self._count += 1
        box.append((self._count, message))
        if self._arrival:
            arrival, self._arrival = self._arrival, Future()
            arrival.settle()

    def withdraw(self, conversation: str) -> bool:
        """Take back a message that no plan has received. False if one has."""
        unread = [entry for entry in self._addressed if entry[1].conversation == conversation]
        for entry in unread:
            self._addressed.remove(entry)
        return bool(unread)

    @property
    def unread(self) -> list[Message]:
        return [message for _, message in sorted((*self._addressed, *self._overheard), key=lambda entry: entry[0])]

    def drain(self, overheard: bool) -> list[Message]:
        unread = [message for message in self.unread if overheard or not message.overheard]
        self._addressed.clear()
        if overheard:
            self._overheard.clear()
        return unread

    async def receive(self, timeout: float | None, overheard: bool) -> Message:
        """A message is taken only by a running plan, so one that is cancelled while it waits loses none."""
        runtime = self._runtime
        self._arrival = self._arrival or Future()
        give_up = None if timeout is None else runtime.memory.now + timeout
        await ready()
        left, waited = timeout, False
        while True:
            boxes = (self._addressed, self._overheard) if overheard else (self._addressed,)
            if oldest := min(filter(None, boxes), key=lambda box: box[0][0], default=None):
                return oldest.popleft()[1]
            if give_up is not None:
                left = max(give_up - runtime.memory.now, 0.0)
                if waited and left <= EPSILON:
                    raise TimeoutError(f"no message came within {timeout:g} s")
            with contextlib.suppress(TimeoutError):
                await runtime.scheduler.wait(self._arrival, "listening for a message", left)
            waited = True
