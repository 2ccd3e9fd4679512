"""Follows every way that a story could go, with any condition able to come true, to find where it would stick."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from pineal.contract.conditions import Expression
from pineal.contract.errors import FileError
from pineal.story.plot import END, Landmark, Plot, Remedy, Scene, Transition

MOST_STATES = 20_000
_COUNTED = 2  # A transition that may be taken more often than this is followed only this often.


class Marking(NamedTuple):
    active: frozenset[str] = frozenset()
    over: frozenset[str] = frozenset()
    reached: frozenset[str] = frozenset()  # Only the landmarks that another scene waits for.
    spent: tuple[int, ...] = ()  # The indices of the limited transitions that have been taken, once for each time.
    ended: bool = False


_ENDED = Marking(ended=True)


def _is(condition: Expression | None, value: bool) -> bool:
    return condition is not None and isinstance(condition.source, bool) and condition.source == value


class Flow:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        marks = plot.landmarks.values()
        self._awaited = {name for mark in marks for name in mark.after if plot.landmarks[name].scene != mark.scene}
        self._next: dict[Marking, list[Marking]] = {}
        # A norm of the whole story may send it anywhere. That is a way into a scene, but none out that it can rely on.
        jumps = [remedy.go for _, remedy in plot.remedies_of(None) if remedy.go]
        queue = deque(self._entered(Marking(), scenes) for scenes in (plot.start, *([scene] for scene in jumps)))
        while queue and len(self._next) < MOST_STATES:
            if (marking := queue.popleft()) not in self._next:
                self._next[marking] = list(dict.fromkeys(self._moves(marking)))
                queue.extend(self._next[marking])
        self.is_complete = not queue
        self._beside: dict[str, set[str]] = {name: {name} for name in plot.scenes}
        for active in {marking.active for marking in self._next} if self.is_complete else [frozenset(plot.scenes)]:
            for name in active:
                self._beside[name] |= active

    def beside(self, scene: str | None) -> set[str]:
        """The scenes that can be in play while this one is, itself included. With none named, all."""
        return self._beside[scene] if scene else set(self._plot.scenes)

    # The moves.

    def _entered(self, marking: Marking, scenes: Iterable[str]) -> Marking:
        scenes = set(scenes)
        return _ENDED if END in scenes else marking._replace(active=marking.active | scenes, over=marking.over - scenes)

    def _moves(self, marking: Marking) -> Iterator[Marking]:
        claimed: set[str] = set()  # By a transition that is sure to be taken, and at once.
        for index, way in enumerate(self._plot.transitions):
            ready = marking.over.issuperset(way.sources) and claimed.isdisjoint(way.sources)
            limit = way.most if way.most == math.inf else min(way.most, _COUNTED)
            if ready and marking.spent.count(index) < limit and not _is(way.when, False):
                spent = marking.spent if limit == math.inf else tuple(sorted([*marking.spent, index]))
                yield self._entered(marking._replace(over=marking.over - {*way.sources}, spent=spent), way.targets)
                if way.when is None or _is(way.when, True):
                    claimed.update(way.sources)
        for name in () if claimed else sorted(marking.active):
            yield from self._scene_moves(marking, self._plot.scenes[name])

    def _scene_moves(self, marking: Marking, scene: Scene) -> Iterator[Marking]:
        begins = self._vacancy(scene) is None
        marks = self._attainable(marking, scene) if begins else []
        if (reached := marking.reached | (self._awaited & {mark.name for mark in marks})) != marking.reached:
            yield (marking := marking._replace(reached=reached))
        left = marking._replace(active=marking.active - {scene.name})
        finished = left._replace(over=marking.over | {scene.name})
        if not _is(scene.results, False) and self._hindrance(marking, scene) is None:
            yield finished
        remedies: list[Remedy | None] = [mark.deadline.overdue for mark in marks if mark.deadline]
        remedies += [rule.sanction for rule in self._plot.rules.values() if rule.scene == scene.name and begins]
        if scene.deadline and (last := scene.deadline.overdue):
            remedies.append(last)
            if last.skip and not last.go:
                yield finished
        yield from (self._entered(left, [remedy.go]) for remedy in remedies if remedy and remedy.go)

    def _attainable(self, marking: Marking, scene: Scene) -> list[Landmark]:
        found: dict[str, Landmark] = {}
        for mark in scene.landmarks.values():
            if all(name in (found if name in scene.landmarks else marking.reached) for name in mark.after):
                found[mark.name] = mark
        return list(found.values())

    def _vacancy(self, scene: Scene) -> str | None:
        for party, seat in scene.seats.items():
            if seat.count.least > (most := sum(self._plot.roles[r].count.most for r in self._plot.parties[party])):
                return f"it needs {seat.count.least} of {party}, and there can be only {most:g}"
        return None

    def _hindrance(self, marking: Marking, scene: Scene) -> str | None:
        attainable = {mark.name for mark in self._attainable(marking, scene)} | marking.reached
        for mark in scene.landmarks.values():
            if not (mark.optional or mark.name in attainable):
                earlier = next(name for name in mark.after if name not in attainable)
                return f"its landmark {mark.name!r} comes after {earlier!r}, which cannot have been reached by then"
        return self._vacancy(scene)

    # What is wrong.

    def problems(self) -> Iterator[FileError]:
        if not self.is_complete:
            return
        seen = {name for marking in self._next for name in marking.active}
        for name, scene in self._plot.scenes.items():
            if name not in seen:
                yield scene.node.error(f"the scene {name!r} cannot be reached: {self._no_way_in(name, seen)}")
        blamed: dict[str, str] = {}
        for trap in self._traps():
            blamed = self._blame(trap) | blamed
        for name, cause in blamed.items():
            yield self._plot.scenes[name].node.error(f"the scene {name!r} cannot be left: {cause}")

    def _no_way_in(self, name: str, seen: set[str]) -> str:
        ways = [way for way in self._plot.transitions if name in way.targets]
        if not ways:
            return "no transition leads to it"
        if unseen := [source for source in ways[0].sources if source not in seen]:
            return f"it follows {unseen[0]!r}, which cannot be reached either"
        return f"the transition on line {ways[0].node.line} is never taken, since {self._never(ways[0])}"

    def _never(self, way: Transition) -> str:
        if _is(way.when, False):
            return "its `when` is false"
        if any(marking.over.issuperset(way.sources) for marking in self._next):
            return "one before it in the file always is"
        if way.sources[1:]:
            return f"{' and '.join(map(repr, way.sources))} are never over together"
        return f"{way.sources[0]!r} never ends"

    def _traps(self) -> Iterator[list[Marking]]:
        """Each set of markings that lead only to each other, the end aside."""
        before: dict[Marking, list[Marking]] = {marking: [] for marking in self._next}
        for marking, following in self._next.items():
            for each in following:
                before[each].append(marking)
        settled = set(_closure([_ENDED] * (_ENDED in before), before))
        for marking in reversed(self._next):
            while marking not in settled:
                ahead, behind = _closure([marking], self._next), _closure([marking], before)
                if beyond := [each for each in ahead if each not in behind]:
                    marking = beyond[-1]
                else:
                    settled.update(behind)
                    yield list(ahead)

    def _blame(self, trap: list[Marking]) -> dict[str, str]:
        """A story may rest for good in a scene with `results: false`, and one that never names its end may go round."""
        plot, first = self._plot, trap[0]
        staying = [scene for name, scene in plot.scenes.items() if all(name in each.active for each in trap)]
        blamed = {scene.name: cause for scene in staying if (cause := self._hindrance(first, scene))}
        if blamed or any(_is(scene.results, False) for scene in staying):
            return blamed
        if trap[1:] and not any(END in way.targets for way in plot.transitions):
            return {}
        if over := [name for name in plot.scenes if all(name in each.over for each in trap)]:
            return {name: self._no_way_out(name, first) for name in over}
        ring = [name for name in plot.scenes if any(name in each.active for each in trap)]
        return dict.fromkeys(ring[:1], f"the story goes round {', '.join(map(repr, ring))} for ever, and never ends")

    def _no_way_out(self, name: str, marking: Marking) -> str:
        ways = [way for way in self._plot.transitions if name in way.sources]
        for way in ways:
            if awaited := [source for source in way.sources if source not in marking.over]:
                return f"the transition on line {way.node.line} also waits for {awaited[0]!r}, which may never end"
        if any(way.most < math.inf for way in ways):
            return "its transitions can be used up; add one with no `most`"
        return f"no transition leads on; add one, if need be `to: {END}`, or let it last with `results: false`"


def _closure(start: list[Marking], links: Mapping[Marking, list[Marking]]) -> dict[Marking, None]:
    found, queue = dict.fromkeys(start), deque(start)
    while queue:
        fresh = [each for each in links[queue.popleft()] if each not in found]
        found.update(dict.fromkeys(fresh))
        queue.extend(fresh)
    return found
