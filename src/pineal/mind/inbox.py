"""Messages that wait for a plan to receive them."""

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from pineal.contract.values import EPSILON, NOTHING, EntityId
from pineal.mind.tasks import Future, ready
from pineal.protocol.acl import Message

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_MOST_OVERHEARD = 32
# The world refuses a sender who has too many unread. That must not silence those who talk to a mind that never
# listens, since it still learns from what they say; so beyond this many, such a mind drops those that are this old.
_MOST_IGNORED, _PATIENCE = 64, 60.0


class Inbox:
    """Its boxes are lists, since an empty deque takes thirteen times the room, and most are empty."""

    __slots__ = ("_addressed", "_arrival", "_count", "_lapsing", "_listens", "_overheard", "_runtime", "senders")

    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self._addressed: list[tuple[int, Message, float]] = []
        self._overheard: list[tuple[int, Message, float]] = []
        self._count = 0
        self.senders: dict[EntityId, int] = NOTHING  # How many each has addressed to it.
        self._lapsing = False
        self._arrival: Future | None = None
        self._listens = False  # A plan has called `receive`.

    def put(self, message: Message) -> None:
        if self._is_taken_in(message):
            return
        if self._runtime.tenant:
            self._runtime.tenant.take(message)
        else:
            self.put_back(message)

    def _is_taken_in(self, message: Message) -> bool:
        runtime = self._runtime
        if not (ear := runtime.mind._ear) or (message.protocol, message.performative) != ("tell", "inform"):
            return False
        try:
            return ear(runtime.agent, message)
        except Exception as error:
            runtime.faults.crashed("hearing a message", error, who=runtime.id)
            return False

    def put_back(self, message: Message) -> None:
        """One that it has heard already, as after a load."""
        box = self._overheard if message.overheard else self._addressed
        self._count += 1
        box.append((self._count, message, self._runtime.memory.now))
        if message.overheard:
            del box[:-_MOST_OVERHEARD]
        else:
            self.senders = self.senders or {}
            self.senders[message.sender] = self.senders.get(message.sender, 0) + 1
            if not self._lapsing:
                self._lapse()
        if self._arrival:
            arrival, self._arrival = self._arrival, Future()
            arrival.settle()

    def _lapse(self) -> None:
        box, self._lapsing = self._addressed, False
        while not self._listens and len(box) > _MOST_IGNORED and not self._lapsing:
            if (due := box[0][2] + _PATIENCE) <= self._runtime.memory.now + EPSILON:
                self._read(box.pop(0)[1])
            else:
                self._lapsing = True
                self._runtime.scheduler.at(due, self._lapse)

    def _read(self, message: Message) -> Message:
        if not message.overheard:
            self.senders[message.sender] -= 1
            if not self.senders[message.sender]:
                del self.senders[message.sender]
                self.senders = self.senders or NOTHING
        return message

    def withdraw(self, message: Message) -> bool:
        """Take back a message that no plan has received. False if one has."""
        unread = [entry for entry in self._addressed if _mark(entry[1]) == _mark(message)]
        for entry in unread:
            self._addressed.remove(entry)
            self._read(entry[1])
        return bool(unread)

    @property
    def has_unread(self) -> bool:
        return bool(self._addressed or self._overheard)

    @property
    def unread(self) -> list[Message]:
        return [message for _, message, _ in sorted((*self._addressed, *self._overheard), key=lambda entry: entry[0])]

    def drain(self, overheard: bool) -> list[Message]:
        unread = [message for message in self.unread if overheard or not message.overheard]
        self._addressed.clear()
        self.senders = NOTHING
        self._runtime.state_attention()
        if overheard:
            self._overheard.clear()
        return unread

    def take(self, wanted: Callable[[Message], bool]) -> list[Message]:
        """Those that were said to it and are wanted, oldest first. The rest stay for `receive`."""
        taken = [entry for entry in self._addressed if wanted(entry[1])]
        for entry in taken:
            self._addressed.remove(entry)
        return [self._read(entry[1]) for entry in taken]

    def next_arrival(self) -> Future:
        self._arrival = self._arrival or Future()
        return self._arrival

    async def receive(self, timeout: float | None, overheard: bool) -> Message:
        """A message is taken only by a running plan, so one that is cancelled while it waits loses none."""
        runtime = self._runtime
        self._listens = True
        give_up = None if timeout is None else runtime.memory.now + timeout
        await ready()
        left, waited = timeout, False
        while True:
            boxes = (self._addressed, self._overheard) if overheard else (self._addressed,)
            if oldest := min(filter(None, boxes), key=lambda box: box[0][0], default=None):
                return self._read(oldest.pop(0)[1])
            if give_up is not None:
                left = max(give_up - runtime.memory.now, 0.0)
                if waited and left <= EPSILON:
                    raise TimeoutError(f"no message came within {timeout:g} s")
            with contextlib.suppress(TimeoutError):
                await runtime.scheduler.wait(self.next_arrival(), "listening for a message", left)
            waited = True


def _mark(message: Message) -> tuple[EntityId, str, str]:
    return message.sender, message.conversation, message.performative
