"""What a brain in a mind must be ticked again for: whatever its latest tick read, and its next timer."""

import math
from collections.abc import Collection, Iterator
from typing import Any

from pineal.contract.conditions import Expression
from pineal.contract.values import EntityId, id_order
from pineal.mind.memory import MEMBERS, Reads
from pineal.mind.watches import Triggers


class Wants:
    __slots__ = ("ids", "kinds", "opaque", "polled", "props", "until")

    def __init__(self) -> None:
        self.ids: set[EntityId] = set()
        self.kinds: set[str] = set()  # Whose members it has looked through. "" is all.
        self.props: set[str] = set()
        self.polled = False
        self.opaque = False  # It has run Python code, which may read anything.
        self.until = math.inf

    def heed(self, expression: Expression) -> None:
        self.props |= expression.props
        self.polled |= expression.polled

    def note(self, reads: Reads) -> None:
        self.ids.update(id for id, name in reads if name != MEMBERS)

    def watches(self) -> Iterator[tuple[Triggers, Collection[EntityId] | None, tuple[str, ...]]]:
        triggers = Triggers([], self.props)
        triggers.polled, triggers.opaque = self.polled, self.opaque
        if self.kinds or self.opaque:
            yield triggers, None, () if self.opaque or "" in self.kinds else tuple(self.kinds)
        if (self.ids or self.polled) and not self.opaque:
            yield triggers, self.ids, ()

    def state(self) -> list[Any]:
        """It is part of the save format."""
        sets = sorted(self.ids, key=id_order), sorted(self.kinds), sorted(self.props)
        return [*sets, self.polled, self.opaque, self.until]

    @classmethod
    def restore(cls, state: list[Any]) -> "Wants":
        wants = cls()
        wants.ids, wants.kinds, wants.props = map(set, state[:3])
        wants.polled, wants.opaque, wants.until = state[3:]
        return wants
