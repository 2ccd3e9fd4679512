"""A brain is declared as behaviours, and built once into nodes that all its characters share."""

from collections.abc import Callable, Iterator
from enum import Enum
from typing import TYPE_CHECKING, Any

from pineal.protocol.choices import Choice

if TYPE_CHECKING:
    from pineal.brains.core.builder import Builder
    from pineal.brains.core.run import Run


class Status(Enum):
    """How a tick ended. Only a tree's node whose precondition says so is SKIPPED."""

    SUCCESS = "success"
    FAILURE = "failure"
    RUNNING = "running"
    SKIPPED = "skipped"

    def __bool__(self) -> bool:
        raise TypeError("a status is neither true nor false; compare it, as in `status is RUNNING`")

    def __repr__(self) -> str:
        return self.name


SUCCESS, FAILURE, RUNNING, SKIPPED = Status.SUCCESS, Status.FAILURE, Status.RUNNING, Status.SKIPPED

Reader = Callable[["Run"], Any]


class Node:
    """What is one character's is in the run's slots, as values that are replaced and never changed."""

    label = ""
    repeats = True  # As a state's `do`, or as a whole mind, it is ticked again after it has ended.

    def tick(self, run: "Run") -> Status:
        """After it has ended, or been halted, the next tick starts it afresh."""
        raise NotImplementedError

    def halt(self, run: "Run") -> None:
        """It does nothing if it is not running."""

    def idle(self, run: "Run") -> bool:
        """Whether its last failure only meant that it had nothing to do, so that it is worth asking again at once."""
        return False

    def choices(self, run: "Run") -> Iterator[Choice]:
        """Of the brains in it, outermost first. It reads only slots, and evaluates nothing."""
        return iter(())

    def doing(self, run: "Run") -> str | None:
        """The leaf to speak of."""
        return self.label


class Behaviour:
    """Something that a brain can have a character do, as declared."""

    def _build(self, builder: "Builder") -> Node:
        raise NotImplementedError


class Formula:
    """A condition or a value that is more than text or a function. `text` stands for it in explanations."""

    text = ""

    def _reader(self, builder: "Builder") -> Reader:
        """What it returns gives the value, or UNKNOWN."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{self.text}>"
