"""Leaving states and entering others. Once begun it is always finished, so that every enter has one exit."""

from collections.abc import Callable
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Call
from pineal.brains.core.nodes import RUNNING, Node
from pineal.brains.core.run import Run
from pineal.brains.machine.chart import Chart, Move, State
from pineal.contract.errors import ActionFailed

_DEEPEST_STACK = 64  # Beyond this, the oldest is forgotten.

Hook = Callable[[Any], Any] | None


class Place:
    """An innermost state, and the transition that led there. If `paused`, it was left and must be entered again."""

    __slots__ = ("move", "paused", "quick", "state")

    def __init__(self, state: State, move: Move | None, *, paused: bool = False) -> None:
        self.state, self.move, self.paused = state, move, paused
        # For each event that needs no more than this: its guard, the exit, the enter, the new place, and its `since`.
        self.quick: dict[str, tuple[Hook, Hook, Hook, Place, int]] = {}


class Passage:
    chart: Chart  # Built after it, so that the machine's place is the first of its slots.

    def __init__(self, builder: Builder) -> None:
        self.slot = builder.slot("state", None, self)
        self.stack = builder.slot("stack", ())
        self._places: dict[tuple[State, Move | None], Place] = {}

    def place(self, state: State, move: Move | None) -> Place:
        if (state, move) not in self._places:
            self._places[state, move] = Place(state, move)
        return self._places[state, move]

    def find_shortcuts(self) -> None:
        """For a machine that is the whole brain, with no world and no other machine in it."""
        quick = {state: self._shortcuts(state) for state in self.chart.states.values() if not state.children}
        for state in quick:
            for move in (
                None,
                *(move for move in self.chart.moves if move.target is None or move.target in state.path),
            ):
                self.place(state, move).quick = quick[state]

    def _shortcuts(self, state: State) -> dict[str, tuple[Hook, Hook, Hook, Place, int]]:
        found = {}
        for event, (move, *others) in state.on.items():
            target = move.target
            if others or target is None or move.kind != "go" or target.parent is not state.parent or target.children:
                continue
            plain = not (
                move.timed or move.chance or move.degree or move.then or state.acts or state.final or target.final
            )
            hooks = all(node is None or _direct(node) for node in (state.exit, state.enter, state.do, target.enter))
            if plain and hooks and move.source is state and (move.test is None or move.direct):
                found[event] = (
                    move.direct,
                    _direct(state.exit),
                    _direct(target.enter),
                    self.place(target, move),
                    target.since,
                )
        return found

    def encode(self, run: Run, value: Place) -> Any:
        return [value.state.name, value.move and [value.move.name, value.move.words], value.paused]

    def decode(self, run: Run, data: Any, halted: bool) -> Place:
        name, came, paused = data
        state = self.chart.states[name]
        if state.children:
            raise LookupError(name)
        move = next((move for move in self.chart.moves if came and [move.name, move.words] == list(came)), None)
        return Place(state, move, paused=True) if halted or paused else self.place(state, move)

    def begin(self, run: Run) -> Place:
        """Enter the first state, or again those that it was paused in."""
        place: Place | None = run._slots[self.slot]
        errors: list[Exception] = []
        state = place.state if place else self._landing(run, self.chart.top)
        arrived = run._slots[self.slot] = self.place(state, place.move if place else None)
        for each in state.path:
            self._enter(run, each, errors, again=place is not None)
        _raise_first(errors)
        return arrived

    def end(self, run: Run) -> None:
        place: Place | None = run._slots[self.slot]
        if place:
            run._slots[self.slot], run._slots[self.stack] = None, ()
            errors: list[Exception] = []
            for each in reversed(place.state.path):
                self._leave(run, each, place.state, errors, entered=not place.paused)
            _raise_first(errors)

    def take(self, run: Run, move: Move) -> None:
        slots, errors = run._slots, list[Exception]()
        here: State = slots[self.slot].state
        if move.kind == "stay":
            if move.then:
                move.then.fire(run)
            return
        target = move.target
        if move.kind == "back":
            target, slots[self.stack] = (
                self.chart.states.get(slots[self.stack][-1], self.chart.top.children[0]),
                slots[self.stack][:-1],
            )
        elif move.kind == "push":
            slots[self.stack] = (*slots[self.stack], here.name)[-_DEEPEST_STACK:]
        assert target
        # The states that hold both ends are not left. A target that the machine is in is left, and entered again.
        source = move.source if move.source.parent and not move.inward else here
        kept = sum(a is b for a, b in zip(source.path, target.path[:-1], strict=False))
        for each in reversed(here.path[kept:]):
            self._leave(run, each, here, errors)
        if move.then:
            _attempt(move.then.fire, run, errors)
        there = self._landing(run, target)
        slots[self.slot] = self.place(there, move)
        for each in there.path[kept:]:
            self._enter(run, each, errors)
        _raise_first(errors)

    def _landing(self, run: Run, state: State) -> State:
        while state.children:
            last = self.chart.states.get(run._slots[state.last]) if state.history else None
            if last and state in last.path[:-1] and not last.final:
                state = last if state.history == "deep" else last.path[len(state.path)]
            else:
                state = state.children[0]
        return state

    def _enter(self, run: Run, state: State, errors: list[Exception], *, again: bool = False) -> None:
        if not again or run._slots[state.since] is None:
            run._slots[state.since] = run.time
        if state.enter:
            status = _attempt(state.enter.tick, run, errors)
            run._slots[state.entering] = status is RUNNING and not isinstance(state.enter, Call)

    def _leave(self, run: Run, state: State, inner: State, errors: list[Exception], *, entered: bool = True) -> None:
        slots = run._slots
        for node in filter(None, (*(act.node for act in state.acts), state.do, state.enter)):
            _attempt(node.halt, run, errors)
        for act in state.acts:
            slots[act.running] = False
        if state.enter:
            slots[state.entering] = False
        if state.do or state.final:
            slots[state.phase] = ""
        if state.history:
            slots[state.last] = inner.name
        if state.exit and entered:
            _attempt(state.exit.fire, run, errors)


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


def _raise_first(errors: list[Exception]) -> None:
    if errors:
        raise errors[0]
