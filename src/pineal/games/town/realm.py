"""What the rules share: all things by id, chance, the books and the annals."""

import dataclasses
import random
from collections.abc import Callable
from typing import Any, TypeVar

import pineal
from pineal.games.town import speech, things
from pineal.games.town.things import Almanac, Holder
from pineal.society import Fact

Thing = TypeVar("Thing")

GOLD = "gold"
_KEPT = ("rng", "books", "prices", "tally", "spells", "hours")


def holding(holder: Holder) -> dict[str, int]:
    return {GOLD: holder.gold, **holder.goods}


def _add(holder: Holder, good: str, count: int) -> None:
    if (left := holding(holder).get(good, 0) + count) < 0:
        raise ValueError(f"{holder.id} has not {-count} {good}")
    if good == GOLD:
        holder.gold = left
        return
    if count > 0 or not left:  # What was got last is listed last.
        holder.goods.pop(good, None)
    if left:
        holder.goods[good] = left


class Realm:
    """Money and goods come to be, and cease to, only through `make` and `spend`, which keep the `books`.

    `enrol` puts a thing in the world, with whatever mind it has.
    """

    world: pineal.World

    def __init__(self, seed: int, enrol: Callable[[Any], None]) -> None:
        self._enrol, self.rng = enrol, random.Random(seed)
        self.things: dict[str, Any] = {}
        self._sorted: dict[type, dict[str, Any]] = {}  # The same, for each class that has been asked for.
        self.books: dict[str, dict[str, int]] = {}  # For each good: each source's total, and below 0, each sink's.
        self.prices: dict[str, float] = {}  # Of a unit, in the latest deal.
        self.tally: dict[str, float] = {}  # How often each thing has happened.
        self.spells: dict[str, int] = {}  # The days that are left of a blight or a flood.
        self.hours = 0
        self.annals = speech.annals()

    @property
    def now(self) -> float:
        return self.world.time

    @property
    def almanac(self) -> Almanac:
        return self.all(Almanac)[0]

    def all(self, kind: type[Thing]) -> list[Thing]:
        if kind not in self._sorted:
            self._sorted[kind] = {id: thing for id, thing in self.things.items() if isinstance(thing, kind)}
        return list(self._sorted[kind].values())

    def count(self, what: str, more: float = 1) -> int:
        self.tally[what] = self.tally.get(what, 0) + more
        return int(self.tally[what])

    def record(self, who: Any, act: str, target: Any = None, value: Any = None, size: float = 1.0) -> None:
        self.count(act)
        self.annals.record(Fact(who, act, target, value=value), self.now, size)

    # The books.

    def _enter(self, good: str, count: int, why: str) -> None:
        account = self.books.setdefault(good, {})
        account[why] = account.get(why, 0) + count

    def make(self, holder: Holder, good: str, count: int, why: str) -> None:
        _add(holder, good, count)
        self._enter(good, count, why)

    def spend(self, holder: Holder, good: str, count: int, why: str) -> None:
        self.make(holder, good, -count, why)

    def hand(self, giver: Holder, taker: Holder, good: str, count: int) -> None:
        _add(giver, good, -count)
        _add(taker, good, count)

    # Comings and goings.

    def admit(self, thing: Thing) -> Thing:
        own: Any = thing
        own.realm, self.things[own.id] = self, own
        for kind, sort in self._sorted.items():
            if isinstance(thing, kind):
                sort[own.id] = thing
        for good, count in holding(own).items() if isinstance(own, Holder) else ():
            self._enter(good, count, "brought")
        self._enrol(own)
        return thing

    def dismiss(self, holder: Holder) -> None:
        for good, count in holding(holder).items():
            self.spend(holder, good, count, "carried off")
        for sort in (self.things, *self._sorted.values()):
            sort.pop(holder.id, None)
        self.world.remove(holder)

    # Saves.

    def state(self) -> dict[str, Any]:
        listed = [[type(thing).__name__, dataclasses.asdict(thing)] for thing in self.things.values()]
        return {"things": listed, "annals": self.annals.memory, **{name: getattr(self, name) for name in _KEPT}}

    def restore(self, state: Any) -> None:
        for name in _KEPT:
            setattr(self, name, state[name])
        self.annals = speech.annals(state["annals"])
        kinds: dict[str, Any] = {name: kind for name, kind in vars(things).items() if dataclasses.is_dataclass(kind)}
        for kind, fields in state["things"]:
            thing = self.things[fields["id"]] = kinds[kind](**fields)
            thing.realm = self
        for thing in self.things.values():
            self._enrol(thing)
