"""Takes up goals whose `when` has come true."""

import itertools
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pineal.contract.conditions import Memo
from pineal.contract.conditions.check import VISIBLE
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EntityId
from pineal.mind.goals import Goal
from pineal.mind.intentions import Intention
from pineal.mind.memory import EXISTS, Changes, Reads
from pineal.mind.pursuit import DROPPED

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

Key = tuple[Goal, tuple[EntityId, ...]]


class Adoption:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.achieved: dict[Key, float] = {}  # When, for each goal that may not come back yet.
        self.memos: dict[Key, Memo] = {}
        self.polled = False
        self._due: dict[Goal, None] = {}
        self._chosen_in: dict[Goal, int] = {}
        self._goals_met = 0

    def review(self, changes: Changes, poll: bool) -> None:
        goals, memory = self._runtime.mind._goals, self._runtime.memory
        for goal in goals[self._goals_met :]:
            self._due[goal] = None
            self.polled |= goal._when is not None and goal._adoption.polled
        self._goals_met = len(goals)
        if lost := {id for id, names in changes.items() if EXISTS in names and not memory.present(id)}:
            self.achieved = {key: time for key, time in self.achieved.items() if lost.isdisjoint(key[1])}
            self.memos = {key: memo for key, memo in self.memos.items() if lost.isdisjoint(key[1])}
        due, self._due = self._due, {}
        for goal in goals:
            if goal._when is None:
                continue
            triggers = goal._adoption
            touched = triggers.touched(changes)
            far_reaching = memory.me in touched or triggers.indirect or goal._best or len(goal._entities) > 1
            if goal in due or (poll and triggers.polled) or (touched and far_reaching):
                self._consider(goal, self.candidates(goal))
            elif goal._entities:
                kinds = goal._entities[0].type.kinds
                fits = (id for id in touched if memory.present(id) and memory.records[id].kind.is_a(kinds))
                self._consider(goal, [(id,) for id in fits])

    def candidates(self, goal: Goal) -> list[tuple[EntityId, ...]]:
        choices = [self._runtime.memory.others(parameter.type.kinds) for parameter in goal._entities]
        return [ids for ids in itertools.product(*choices) if len(set(ids)) == len(ids)]

    def bound(self, key: Key) -> dict[str, Any]:
        goal, ids = key
        chosen = {parameter.name: id for parameter, id in zip(goal._entities, ids, strict=True)}
        return {p.name: chosen.get(p.name, p.default) for p in goal._parameters}

    def _grounds(self, key: Key) -> Reads | None:
        """The beliefs that make `when` true, or None if it is false."""
        when, memory = key[0]._when, self._runtime.memory
        assert when
        memo = self.memos.setdefault(key, {}) if when.remembers else None
        with memory.recording() as reads:
            if not when.holds(memory, {"me": memory.me, **self.bound(key)}, memo):
                return None
        for id in key[1]:
            if not any(read == id and name != VISIBLE for read, name in reads):
                reads[id, "pos"] = None
        return reads

    def _consider(self, goal: Goal, candidates: Iterable[tuple[EntityId, ...]]) -> None:
        memory, intentions = self._runtime.memory, self._runtime.intentions
        wanted: list[tuple[Key, Reads]] = []
        for ids in candidates:
            key = goal, ids
            grounds, held = self._grounds(key), intentions.held.get(key)
            bound = {"me": memory.me, **self.bound(key)}
            if grounds is None:
                if goal._every is None and not goal._once:
                    self.achieved.pop(key, None)
                if held and not held.started:
                    self._release(held)
            elif (held and held.started) or key in self.achieved:
                continue
            elif goal._done and goal._done.holds(memory, bound):
                if goal._every is None:
                    self.achieved[key] = memory.now
            elif not (goal._drop and goal._drop.holds(memory, bound)):
                wanted.append((key, grounds))
        if goal._best:
            wanted = self._best(goal, wanted)
        for key, grounds in wanted:
            if key not in intentions.held:
                self._adopt(key, grounds)

    def _best(self, goal: Goal, wanted: list[tuple[Key, Reads]]) -> list[tuple[Key, Reads]]:
        """At most one instance at a time, though one that rests after failing makes way for the next best."""
        memory = self._runtime.memory
        mine = [i for i in self._runtime.intentions.held.values() if i.pursuit.goal is goal and i.asked_by is None]
        if any(intention.started and not intention.retry for intention in mine):
            return []

        def score(entry: tuple[Key, Reads]) -> float:
            assert goal._best
            value = goal._best.number(memory, {"me": memory.me, **self.bound(entry[0])})
            return -math.inf if value is None else value

        chosen = sorted(wanted, key=score, reverse=True)[:1]
        for intention in mine:
            if not intention.started and intention.key not in [key for key, _ in chosen]:
                self._release(intention)
        return chosen

    def _release(self, intention: Intention) -> None:
        self._runtime.intentions.end(intention, failure=ActionFailed("it is no longer wanted", code=DROPPED))

    def _adopt(self, key: Key, grounds: Reads) -> None:
        runtime = self._runtime
        intention = Intention(
            runtime,
            key,
            key[0],
            self.bound(key),
            lambda: self._grounds(key),
            lambda _, failure: self._ended(key, failure),
        )
        intention.pursuit.evidence = runtime.memory.evidence(grounds)
        runtime.intentions.adopt(intention)

    def _ended(self, key: Key, failure: ActionFailed | None) -> None:
        goal, runtime = key[0], self._runtime
        if failure is None:
            if goal._every is not None:
                self.achieved[key] = runtime.memory.now
                runtime.scheduler.after(goal._every, lambda: self._allow(key))
            elif all(map(runtime.memory.present, key[1])) and (goal._once or self._grounds(key) is not None):
                self.achieved[key] = runtime.memory.now
        self.choose_again(goal)

    def choose_again(self, goal: Goal) -> None:
        """At once, so that no lesser goal gets the body in between; but once a waking, so that it cannot spin."""
        if not goal._best:
            return
        if self._chosen_in.get(goal) == self._runtime.wakings:
            self._runtime.scheduler.after(0, lambda: self._due.setdefault(goal))
        else:
            self._chosen_in[goal], self._due[goal] = self._runtime.wakings, None

    def _allow(self, key: Key) -> None:
        self.achieved.pop(key, None)
        self._due[key[0]] = None
