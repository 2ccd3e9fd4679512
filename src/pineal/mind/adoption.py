"""Takes up goals whose `when` has come true."""

import itertools
import math
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import Memo
from pineal.contract.conditions.check import VISIBLE
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON, NOTHING, EntityId
from pineal.mind.charter import Charter
from pineal.mind.goals import Goal
from pineal.mind.intentions import Intention
from pineal.mind.memory import EXISTS, Changes, Memory, Reads
from pineal.mind.pursuit import DROPPED

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

Key = tuple[Goal, tuple[EntityId, ...]]


def candidates(memory: Memory, goal: Charter) -> list[tuple[EntityId, ...]]:
    choices = [memory.others(parameter.type.kinds, missing=goal._include_missing) for parameter in goal._entities]
    return [ids for ids in itertools.product(*choices) if len(set(ids)) == len(ids)]


class _Adopted(Intention):
    """One that its `when` has brought about."""

    __slots__ = ()
    key: Key

    def grounds(self) -> Reads | None:
        return self._runtime.adoption.grounds(self.key)

    def ended(self, result: Any, failure: ActionFailed | None) -> None:
        self._runtime.adoption.ended(self.key, failure, self.head_start)


class Adoption:
    __slots__ = ("_chosen_in", "_due", "_goals_met", "_runtime", "achieved", "memos", "polled")

    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.achieved: dict[Key, float] = {}  # When, for each goal that may not come back yet.
        self.memos: dict[Key, Memo] = NOTHING
        self.polled = False
        self._due: tuple[Goal, ...] = ()
        self._chosen_in: dict[Goal, int] = NOTHING
        self._goals_met = 0

    def review(self, changes: Changes, poll: bool) -> None:
        goals, memory = self._runtime.goals, self._runtime.memory
        for goal in goals[self._goals_met :]:
            self.recall(goal)
            self.polled |= goal._when is not None and goal._adoption.polled
        self._goals_met = len(goals)
        remembered = changes.items() if self.achieved or self.memos else ()
        if lost := {id for id, names in remembered if EXISTS in names and not memory.present(id)}:
            self._lose(lost)
        due, self._due = self._due, ()
        for goal in goals:
            if goal._when is None:
                continue
            triggers = goal._adoption
            if goal._best and not self._tracks_all(goal) and self._is_busy_with(goal):
                continue
            touched = triggers.touched(changes)
            far_reaching = (
                memory.me in touched or triggers.indirect or goal._best or len(goal._entities) > 1 or goal._named
            )
            if goal in due or (poll and self._needs_poll(goal)) or (touched and far_reaching):
                self._consider(goal, self._shortlist(goal))
            elif goal._entities:
                kinds, missing = goal._entities[0].type.kinds, goal._include_missing
                fits = (id for id in touched if memory.present(id, missing) and memory.records[id].kind.is_a(kinds))
                self._consider(goal, [(id,) for id in fits])

    def _lose(self, lost: set[EntityId]) -> None:
        """Drop what it remembers of goals about these, which have gone missing or worse."""

        def stands(key: Key) -> bool:
            return lost.isdisjoint(key[1]) or self._are_present(key[0], key[1])

        self.achieved = {key: time for key, time in self.achieved.items() if stands(key)}
        self.memos = {key: memo for key, memo in self.memos.items() if stands(key)}

    def _are_present(self, goal: Goal, ids: tuple[EntityId, ...]) -> bool:
        return all(self._runtime.memory.present(id, goal._include_missing) for id in ids)

    def start_over(self, gone: Collection[Goal]) -> None:
        """The list of its goals has changed, and these will not return to it."""
        self._goals_met, self.polled = 0, False
        self.achieved = {key: time for key, time in self.achieved.items() if key[0] not in gone}
        self.memos = {key: memo for key, memo in self.memos.items() if key[0] not in gone} or NOTHING
        self._chosen_in = NOTHING

    def candidates(self, goal: Goal) -> list[tuple[EntityId, ...]]:
        return candidates(self._runtime.memory, goal)

    def _needs_poll(self, goal: Goal) -> bool:
        """A change in `best` alone matters only to a choice that has been made, and not yet begun."""
        polled = any(each.polled for each in (goal._when, goal._done, goal._drop) if each)
        return polled or (goal._adoption.polled and any(not each.started for each in self._held(goal)))

    def _tracks_all(self, goal: Goal) -> bool:
        """Whether `when` must be looked at for every candidate, even though only the best can be adopted."""
        return bool(goal._when and goal._when.remembers) or goal._every is None

    def _held(self, goal: Goal) -> list[Intention]:
        return [i for i in self._runtime.intentions.held.values() if i.pursuit.goal is goal and i.asked_by is None]

    def _is_busy_with(self, goal: Goal) -> bool:
        return any(intention.started and not intention.retry for intention in self._held(goal))

    def _shortlist(self, goal: Goal) -> Iterable[tuple[EntityId, ...]]:
        """The candidates to consider. For `best=` among many, only the first in rank that is wanted."""
        memory, best = self._runtime.memory, goal._best
        if best is None or best.opaque or len(goal._entities) > 1 or self._tracks_all(goal):
            return self.candidates(goal)
        assert goal._when
        ids = memory.members(goal._entities[0].type.kinds, missing=goal._include_missing)
        bound, name = {"me": memory.me, **self.bound((goal, (memory.me,)))}, goal._entities[0].name
        with memory.unnoted():
            scores = best.numbers(memory, bound, name, ids, memory.column)
            ranked = sorted(range(len(ids)), key=scores.__getitem__, reverse=True)
            for _, group in itertools.groupby(ranked, key=scores.__getitem__):
                tied = [ids[index] for index in group]
                for id in sorted(tied, key=memory.nearness) if tied[1:] else tied:
                    if goal._when.holds(memory, bound | {name: id}) and self._wanted((goal, (id,))) is not None:
                        return [(id,)]
        return []

    def bound(self, key: Key) -> dict[str, Any]:
        return key[0]._bound(key[1])

    def grounds(self, key: Key) -> Reads | None:
        """The beliefs that make `when` true, or None if it is false."""
        when, memory = key[0]._when, self._runtime.memory
        assert when
        if key[0]._named and not self._are_present(key[0], key[0]._named):
            return None
        memo = None
        if when.remembers:
            self.memos = self.memos or {}
            memo = self.memos.setdefault(key, {})
        with memory.recording() as reads:
            if not when.holds(memory, {"me": memory.me, **self.bound(key)}, memo):
                return None
        for id in key[1]:
            if not any(read == id and name != VISIBLE for read, name in reads):
                reads[id, "pos"] = None
        return reads

    def _wanted(self, key: Key) -> Reads | None:
        """The grounds for adopting it now, if there are any."""
        goal, memory, player = key[0], self._runtime.memory, self._runtime.player
        grounds, held = self.grounds(key), self._runtime.intentions.held.get(key)
        bound = {"me": memory.me, **self.bound(key)}
        if grounds is None:
            if goal._every is None and not goal._once:
                self._forget_achieving(key)
            if held and not held.started:
                self._release(held)
        elif (held and held.started) or key in self.achieved or (player and key in player.settled):
            return None
        elif goal._done and goal._done.holds(memory, bound):
            if player:
                player.achieved(key)
            if goal._every is None:
                self.achieved[key] = memory.now
        elif not (goal._drop and goal._drop.holds(memory, bound)):
            return grounds
        return None

    def _consider(self, goal: Goal, candidates: Iterable[tuple[EntityId, ...]]) -> None:
        intentions = self._runtime.intentions
        wanted = [((goal, ids), grounds) for ids in candidates if (grounds := self._wanted((goal, ids))) is not None]
        if goal._best:
            wanted = self._best(goal, wanted)
        for key, grounds in wanted:
            if key not in intentions.held:
                self.adopt(key).pursuit.evidence = self._runtime.memory.evidence(grounds)

    def _best(self, goal: Goal, wanted: list[tuple[Key, Reads]]) -> list[tuple[Key, Reads]]:
        """At most one instance at a time, though one that rests after failing makes way for the next best."""
        memory = self._runtime.memory
        if self._is_busy_with(goal):
            return []

        def score(entry: tuple[Key, Reads]) -> float:
            assert goal._best
            value = goal._best.number(memory, {"me": memory.me, **self.bound(entry[0])})
            return -math.inf if value is None else value

        chosen = sorted(wanted, key=score, reverse=True)[:1]
        for intention in self._held(goal):
            if not intention.started and intention.key not in [key for key, _ in chosen]:
                self._release(intention)
        return chosen

    def _release(self, intention: Intention) -> None:
        self._runtime.intentions.end(intention, failure=ActionFailed("it is no longer wanted", code=DROPPED))

    def adopt(self, key: Key) -> Intention:
        intention = _Adopted(self._runtime, key, key[0], self.bound(key))
        self._runtime.intentions.adopt(intention)
        return intention

    def note_achieved(self, key: Key, time: float) -> None:
        self.achieved[key] = time
        if key[0]._every is not None:
            self._runtime.scheduler.at(time + key[0]._every, lambda: self._allow(key))

    def ended(self, key: Key, failure: ActionFailed | None, head_start: float) -> None:
        goal, runtime = key[0], self._runtime
        if failure is None:
            if runtime.player:
                runtime.player.achieved(key)
            if goal._every is not None and head_start and goal._every <= head_start + EPSILON:
                self._allow(key)
            elif goal._every is not None:
                self.note_achieved(key, runtime.memory.now - head_start)
            elif self._are_present(goal, key[1]) and (goal._once or self.grounds(key) is not None):
                self.achieved[key] = runtime.memory.now
        self.choose_again(goal)

    def choose_again(self, goal: Goal) -> None:
        """At once, so that no lesser goal gets the body in between; but once a waking, so that it cannot spin."""
        if not goal._best:
            return
        if self._chosen_in.get(goal) == self._runtime.wakings:
            self._runtime.scheduler.after(0, lambda: self.recall(goal))
        else:
            self._chosen_in = {**self._chosen_in, goal: self._runtime.wakings}
            self.recall(goal)

    def _allow(self, key: Key) -> None:
        self._forget_achieving(key)
        self.recall(key[0])

    def _forget_achieving(self, key: Key) -> None:
        if self.achieved.pop(key, None) is not None and not self.achieved:
            self.achieved.clear()  # Which gives back its room.

    def recall(self, goal: Goal) -> None:
        if goal not in self._due:
            self._due += (goal,)
