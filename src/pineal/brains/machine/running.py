"""A machine as it runs: which transition is taken, and what its states do."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, cast

from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Call
from pineal.brains.core.nodes import RUNNING, SUCCESS, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.machine.chart import DONE, FAILED, Act, ActTerms, Chart, Move, MoveTerms, State, StateTerms, share
from pineal.brains.machine.passage import Passage, Place
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON
from pineal.protocol.choices import Arrow, Choice, Weighed


class Running(Node):
    repeats = False

    def __init__(
        self, builder: Builder, states: list[StateTerms], moves: list[MoveTerms], acts: list[ActTerms], every: float
    ) -> None:
        program = builder.program
        program.listeners.insert(0, self)  # An inner machine hears first.
        program.lasting.append(self)
        program.events.update(move.on for move in moves if move.on)
        self.slot = len(program.slots.initial)
        self._passage = Passage(builder)
        self._chart = self._passage.chart = Chart(builder, states, moves, acts)
        self._every, self._next_roll = every, builder.slot("next roll")
        self.ended = builder.slot("ended in")

        def finish() -> None:
            if builder.model is None and program.root is self and len(program.listeners) == 1:
                self._passage.find_shortcuts()

        builder.afterwards.append(finish)

    def begin(self, run: Run) -> Place:
        place: Place | None = run._slots[self.slot]
        if place is None or place.paused:
            run._slots[self.ended] = None
            place = self._passage.begin(run)
            self._rolls(run, place.state)
        return place

    def _rolls(self, run: Run, state: State) -> bool:
        """Whether it is time to take its chances."""
        due: float | None = run._slots[self._next_roll]
        if not state.takes_chances:
            run._slots[self._next_roll] = None
            return False
        if due is None:
            due = run.time - run._dt * (run._slots[state.since] < run.time) + self._every
        rolls = run.time + EPSILON >= due
        if rolls:
            due += self._every * (math.floor((run.time + EPSILON - due) / self._every) + 1)
        run._slots[self._next_roll] = due
        run._host.wake_at(due)
        return rolls

    def tick(self, run: Run) -> Status:
        state = self.begin(run).state
        rolls = (state.takes_chances or run._slots[self._next_roll] is not None) and self._rolls(run, state)
        if state.watched and (move := self._choose(run, state.watched, rolls)):
            self._passage.take(run, move)
            state = run._slots[self.slot].state
            run._host.wake_at(run.time)  # One such transition a tick, so that two guards cannot chase each other.
        for each in state.busy:
            if (event := self._work(run, each, rolls)) is None:
                continue
            if each.final and each.parent is self._chart.top:
                self.halt(run)
                run._slots[self.ended] = each.name
                return SUCCESS
            owner = each.parent if each.final else each
            moves = (move for move in state.on.get(event, ()) if move.source in (owner, self._chart.top))
            if self._answer(run, moves):
                break
        return RUNNING

    def _work(self, run: Run, state: State, rolls: bool) -> str | None:
        """Tick what a state does. It returns the event of its ending."""
        slots = run._slots
        for act in state.acts:
            self._act(run, act, rolls)
        status = None
        if state.enter and slots[state.entering]:
            if (status := state.enter.tick(run)) is RUNNING:
                return None
            slots[state.entering] = False
        if state.final and not slots[state.phase]:
            slots[state.phase] = "over"
            return DONE
        if state.do and slots[state.phase] != "over":
            was_running, status = slots[state.phase], state.do.tick(run)
            slots[state.phase] = "running" if status is RUNNING else "" if state.do.repeats else "over"
            if was_running and status is not RUNNING:
                run._host.again()
            if isinstance(state.do, Call):
                slots[state.phase] = ""
        return None if status is None or status is RUNNING else DONE if status is SUCCESS else FAILED

    def _act(self, run: Run, act: Act, rolls: bool) -> None:
        running = run._slots[act.running]
        if act.chance and not running and not rolls:
            return
        degree = share(act.degree, run) if act.test(run) else 0.0
        if running and not degree and not act.chance:
            act.node.halt(run)
        wanted = (running or run.random() < degree * share(act.chance, run)) if act.chance else degree > 0
        if wanted and act.tell:
            act.tell(run, degree)
        run._slots[act.running] = wanted and act.node.tick(run) is RUNNING
        if running and not run._slots[act.running]:
            run._host.again()

    def _choose(self, run: Run, moves: Iterable[Move], rolls: bool) -> Move | None:
        """The first that is certain, unless a fuzzy one came before it. Chances are shares of one draw."""
        strongest, strength, draw = None, 0.0, None
        for move in moves:
            if (move.chance and not rolls) or (move.kind == "back" and not run._slots[self._passage.stack]):
                continue
            if move.timed and not move.is_due(run, run._slots[move.source.since] or 0.0):
                continue
            if move.test and not move.test(run):
                continue
            if move.chance:
                draw = (run.random() if draw is None else draw) - share(move.chance, run) * share(move.degree, run)
                if draw < 0:
                    return strongest or move
            elif move.degree is None:
                return strongest or move
            elif (degree := share(move.degree, run)) >= move.threshold and degree > strength:
                strongest, strength = move, degree
        return strongest

    def _answer(self, run: Run, moves: Iterable[Move]) -> bool:
        if move := self._choose(run, moves, True):
            self._passage.take(run, move)
            run._host.again()
        return move is not None

    def listens(self, run: Run) -> bool:
        return run._slots[self.slot] is not None

    def hear(self, run: Run, event: str, values: dict[str, Any]) -> bool:
        return self._answer(run, self.begin(run).state.on.get(event, ()))

    def halt(self, run: Run) -> None:
        run._slots[self._next_roll] = run._slots[self.ended] = None
        self._passage.end(run)

    def _nodes(self, run: Run) -> list[Node]:
        """What its states are doing, outermost first."""
        slots = run._slots
        nodes: list[Node] = []
        for state in slots[self.slot].state.path if slots[self.slot] else ():
            nodes += [act.node for act in state.acts if slots[act.running]]
            if state.enter and slots[state.entering]:
                nodes.append(state.enter)
            elif state.do and slots[state.phase] != "over":
                nodes.append(state.do)
        return nodes

    def choices(self, run: Run) -> Iterator[Choice]:
        place: Place | None = run._slots[self.slot]
        path, came = (place.state.path, place.move) if place else ((), None)
        ended = run._slots[self.ended]
        states = {state: number for number, state in enumerate(self._chart.in_order())}
        options = tuple(
            Weighed(
                state.name,
                "chosen" if state in path else "passed" if state.name == ended else "",
                len(state.path) - 2,
                note=node.label if (node := state.do or state.enter) else "",
            )
            for state in states
        )
        arrows = tuple(
            Arrow(states.get(move.source, -1), states[move.target] if move.target else -1, move.words, move is came)
            for move in self._chart.moves
            if move.kind != "stay"
        )
        words = f"ended in {ended}" if ended else "is not running"
        if place:
            names, since = " > ".join(state.name for state in path[1:]), run._slots[place.state.since] or 0
            words = f"has been in {names} since {since:.1f} s{_how(came)}"
        chosen = place.state.name if place else ended
        yield Choice("state machine", self.label, chosen, words, "states", options, arrows)
        for node in self._nodes(run):
            yield from node.choices(run)

    def doing(self, run: Run) -> str | None:
        return next(filter(None, (node.doing(run) for node in reversed(self._nodes(run)))), None)


def _how(came: Move | None) -> str:
    if came is None:
        return ", where it began"
    source = f" from {came.source.name}" if came.source.name else ""
    return f": it came{' back' * (came.kind == 'back')}{source} {came.words}".rstrip()


class MachineRun(Run):
    """The run of a Machine. It also has `state` and `states`. One that has reached a final state stays there."""

    __slots__ = ()

    @property
    def _machine(self) -> Running:
        return cast(Running, self._program.root)

    @property
    def states(self) -> tuple[str, ...]:
        """The states that it is in, outermost first."""
        place, ended = self._slots[0], self._slots[self._machine.ended]
        return tuple(state.name for state in place.state.path[1:]) if place else (ended,) if ended else ()

    @property
    def state(self) -> str | None:
        """The innermost. None once it has been halted."""
        name: str | None = self._slots[0].state.name if self._slots[0] else self._slots[self._machine.ended]
        return name

    def _begin(self) -> None:
        self._soon(lambda: self._machine.begin(self))

    def tick(self, dt: float = 1.0) -> Status:
        if self._slots[0] is None and self._slots[self._machine.ended]:
            return SUCCESS
        return Run.tick(self, dt)

    def send(self, event: str, /, **values: Any) -> bool:
        slots = self._slots
        try:
            guard, leave, enter, place, since = slots[0].quick[event]
        except (AttributeError, KeyError, TypeError):
            place = None
        if place is None or values or self._busy:
            return Run.send(self, event, **values)
        me, self._busy = self.me, True
        try:
            if taken := guard is None or bool(guard(me)):
                try:
                    if leave is not None:
                        leave(me)
                finally:
                    slots[0], slots[since] = place, self.time
                    if enter is not None:
                        enter(me)
        except ActionFailed:
            taken = slots[0] is place
        finally:
            self._busy = False
        if self._later:
            self._catch_up()
        return taken
