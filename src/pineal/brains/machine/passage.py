"""Leaving states and entering others. Once begun it is always finished, so that every enter has one exit."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, NamedTuple, NoReturn

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Call
from pineal.brains.core.nodes import RUNNING, Node
from pineal.brains.core.run import Run
from pineal.brains.machine.chart import Chart, Move, State
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON

_DEEPEST_STACK = 64  # Beyond this, the oldest is forgotten.

Hook = Callable[[Any], Any] | None
# For an event that needs no more than this: its guard, whether that takes `me` and not the run, the exit, the enter,
# the new place, and the slot of its `since`.
Shortcut = tuple[Hook, bool, Hook, Hook, "Place", int]


class Place:
    """An innermost state, and the transition that led there. If `paused`, it was left and must be entered again."""

    __slots__ = ("move", "paused", "quick", "state")

    def __init__(self, state: State, move: Move | None, quick: dict[str, Shortcut], *, paused: bool = False) -> None:
        self.state, self.move, self.quick, self.paused = state, move, quick, paused


class _Route(NamedTuple):
    left: tuple[State, ...]  # Innermost first.
    kept: int  # How many states hold both its ends, and so are not left.
    place: Place | None  # Where it leads, unless a history or the stack decides that.


class Passage:
    chart: Chart  # Built after it, so that the machine's place is the first of its slots.

    def __init__(self, builder: Builder, every: float) -> None:
        self.slot = builder.slot("state", None, self)
        self.stack = builder.slot("stack", ())
        self.next_roll = builder.slot("next roll")  # None while it is in a state that takes no chances.
        self.every = every
        self.alone = False  # It is the whole brain, with no world and no other machine in it.
        self._places: dict[tuple[State, Move | None], Place] = {}
        self._routes: dict[tuple[State, Move], _Route] = {}
        self._quick: dict[State, dict[str, Shortcut]] = {}

    def _place(self, state: State, move: Move | None) -> Place:
        if (state, move) not in self._places:
            self._places[state, move] = Place(state, move, self._quick.setdefault(state, {}))
        return self._places[state, move]

    def encode(self, run: Run, value: Place) -> Any:
        return [value.state.name, value.move and [value.move.name, value.move.words], value.paused]

    def decode(self, run: Run, data: Any, halted: bool) -> Place:
        name, came, paused = data
        state = self.chart.states[name]
        if state.children:
            raise LookupError(name)
        move = next((move for move in self.chart.moves if came and [move.name, move.words] == list(came)), None)
        return Place(state, move, {}, paused=True) if halted or paused else self._place(state, move)

    def begin(self, run: Run) -> None:
        """Enter the first state, or again those that it was paused in. Their timers have run on."""
        slots, errors = run._slots, list[Exception]()
        if place := slots[self.slot]:
            if (due := slots[self.next_roll]) is not None and due < run.time:  # The chances that it missed are gone.
                slots[self.next_roll] = due + self.every * math.ceil((run.time - due - EPSILON) / self.every)
            self._arrive(run, self._place(place.state, place.move), 0, errors, again=True)
        else:
            if slots[self.chart.top.since] is not None:  # It was saved in a state that it no longer has.
                self._leave(run, reversed([self.chart.top, *self.chart.in_order()]), None, errors)
                self._forget(run)
            self._arrive(run, self._place(self._landing(run, self.chart.top), None), 0, errors)
        if errors:
            _raise(errors)

    def end(self, run: Run) -> None:
        if place := run._slots[self.slot]:
            errors: list[Exception] = []
            try:
                self._leave(run, reversed(place.state.path), None if place.paused else place.state, errors)
            finally:
                self._forget(run)
            if errors:
                _raise(errors)

    def _forget(self, run: Run) -> None:
        slots = run._slots
        slots[self.stack] = ()
        slots[self.slot] = slots[self.next_roll] = slots[self.chart.top.since] = None
        for state in self.chart.states.values():
            slots[state.since] = None
            if state.history:
                slots[state.last] = None

    def take(self, run: Run, move: Move) -> None:
        slots = run._slots
        here: State = slots[self.slot].state
        target, known = move.target, self._routes.get((here, move))
        if move.kind == "stay":
            if move.then:
                move.then.fire(run)
            return
        if move.kind == "back":
            *earlier, latest = slots[self.stack]
            target, slots[self.stack] = self.chart.states.get(latest, self.chart.top.children[0]), tuple(earlier)
        elif move.kind == "push":
            slots[self.stack] = (*slots[self.stack], here.name)[-_DEEPEST_STACK:]
        assert target
        left, kept, place = route = known or self._route(here, move, target)
        errors: list[Exception] = []
        self._leave(run, left, here, errors)
        if move.then:
            _attempt(move.then.fire, run, errors)
        self._arrive(run, place or self._place(self._landing(run, target), move), kept, errors)
        if errors:
            _raise(errors)
        if not known and move.target:
            self._routes[here, move] = route
            # Not before now, so that a hook which is plainly wrong has been seen by the checks of a leaf.
            if self.alone and move.on and place and _is_plain(here, move):
                guard, hooks = move.direct or move.test, (_direct(here.exit), _direct(target.enter))
                self._quick[here][move.on] = guard, bool(move.direct), *hooks, place, target.since

    def _route(self, here: State, move: Move, target: State) -> _Route:
        """A target that the machine is in is left, and entered again."""
        kept = sum(a is b for a, b in zip(here.path, target.path[:-1], strict=False))
        while target.children and not target.history:
            target = target.children[0]
        return _Route(here.path[kept:][::-1], kept, None if target.children else self._place(target, move))

    def _landing(self, run: Run, state: State) -> State:
        """A history never leads back into a final state."""
        recalled: tuple[State, ...] = ()
        while state.children:
            if not recalled and state.history:
                last = self.chart.states.get(run._slots[state.last])
                if last and state in last.path:
                    recalled = last.path[len(state.path) :][: None if state.history == "deep" else 1]
            state, recalled = recalled[0] if recalled and not recalled[0].final else state.children[0], recalled[1:]
        return state

    def _arrive(self, run: Run, place: Place, kept: int, errors: list[Exception], *, again: bool = False) -> None:
        slots = run._slots
        slots[self.slot] = place
        if not place.state.takes_chances:
            slots[self.next_roll] = None
        elif slots[self.next_roll] is None:
            slots[self.next_roll] = run.time + self.every
        for state in place.state.path[kept:]:
            if not again or slots[state.since] is None:
                slots[state.since] = run.time
            if state.enter:
                status = _attempt(state.enter.tick, run, errors)
                if state.enter_lasts:
                    slots[state.entering] = run.time if status is RUNNING else None

    def _leave(self, run: Run, states: Iterable[State], inner: State | None, errors: list[Exception]) -> None:
        """With no `inner` state they have had their exits, and only what they were doing is stopped."""
        slots = run._slots
        for state in states:
            if state.marks:
                for node in state.lasting:
                    _attempt(node.halt, run, errors)
                for mark in state.marks:
                    slots[mark] = None
            if inner and state.history:
                slots[state.last] = inner.name
            if inner and state.exit:
                _attempt(state.exit.fire, run, errors)


def _is_plain(here: State, move: Move) -> bool:
    """Whether all that there is to it is a guard, and an exit and an enter that are functions of `me` alone."""
    target = move.target
    return (
        target is not None
        and target.parent is here.parent
        and not (target.children or here.marks or here.takes_chances != target.takes_chances)
        and move.kind == "go"
        and here.on[move.on or ""] == [move]
        and not (move.timed or move.chance or move.degree or move.then)
        and all(node is None or _direct(node) for node in (here.exit, target.enter))
    )


def _direct(node: Node | None) -> Hook:
    return node.direct if isinstance(node, Call) else None


def _attempt(step: Callable[[Run], Any], run: Run, errors: list[Exception]) -> Any:
    try:
        return step(run)
    except ActionFailed:
        return None
    except Exception as error:
        errors.append(error)
        return None


def _raise(errors: list[Exception]) -> NoReturn:
    """The last, with the others behind it, as `finally` would."""
    for earlier, later in pairwise(errors):
        if later is not earlier:
            later.__context__ = later.__context__ or earlier
    raise errors[-1]
