"""What a mind adds to its beliefs to answer "why not?", and the account of itself that it gives to a recording."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from pineal.contract.values import EntityId
from pineal.protocol.explanation import Explanation

Instance = tuple[str, tuple[EntityId, ...]]  # A goal's name, and the entities that it is for.


class Standing(Struct, frozen=True, gc=False):
    # For each goal that is held: the name under which it was declared, its text, and a sentence on how it fares.
    held: tuple[tuple[str, str, str], ...] = ()
    achieved: Mapping[Instance, float] = {}  # Those that may not come back yet.
    memos: Mapping[Instance, Mapping[str, float]] = {}
    settled: frozenset[Instance] = frozenset()  # Shared objectives that need nobody any more.
    waits: bool = False
    roles: tuple[str, ...] = ()
    scenes: tuple[str, ...] = ()


# An agent, its latest decision, its standing, and the charters of its mind's goals and of its objectives. Each of the
# last three is None unless it has changed.
Account = tuple[EntityId, Explanation | None, Standing | None, tuple[dict[str, Any], ...] | None]
