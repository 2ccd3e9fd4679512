"""A machine as it runs: which transition is taken, and what its states do."""

from collections.abc import Iterable, Iterator
from typing import Any

from pineal.brains.amounts import share
from pineal.brains.core.builder import Builder
from pineal.brains.core.commanding import MESSAGE
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.machine.chart import BUSY, DONE, FAILED, Act, ActTerms, Chart, Move, MoveTerms, State, StateTerms
from pineal.brains.machine.passage import Passage, Place
from pineal.contract.values import EPSILON
from pineal.protocol.choices import Arrow, Choice, Weighed

_MOST_ROLLS = 10_000  # That one tick makes up for.


class Running(Node):
    repeats = False

    def __init__(
        self, builder: Builder, states: list[StateTerms], moves: list[MoveTerms], acts: list[ActTerms], every: float
    ) -> None:
        program = builder.program
        program.lasting.append(self)
        program.events.update(move.on for move in moves if move.on)
        if builder.model and any(move.on for move in moves):
            program.written.update(MESSAGE)
        self.passage = Passage(builder, every)
        self._slot, self._next_roll = self.passage.slot, self.passage.next_roll
        self._chart = self.passage.chart = Chart(builder, states, moves, acts)
        self.ended = builder.slot("ended in")
        program.listeners.append(self)  # Only now, so that a machine inside it hears first.

        def finish() -> None:
            self.passage.alone = builder.model is None and program.root is self and len(program.listeners) == 1

        builder.afterwards.append(finish)

    def _here(self, run: Run) -> State:
        """The innermost state, once it has been entered."""
        place: Place | None = run._slots[self._slot]
        if place is None or place.paused:
            run._slots[self.ended] = None
            self.passage.begin(run)
            return self._here(run)
        return place.state

    def tick(self, run: Run) -> Status:
        slots, state, rolls = run._slots, self._here(run), False
        if state.takes_chances:
            rolls, state = self._roll(run), slots[self._slot].state
        if state.watched and (move := self._choose(run, state.watched, rolls)):
            self.passage.take(run, move)
            state = slots[self._slot].state
            run._host.wake_at(run.time)  # One such transition a tick, so that two guards cannot chase each other.
        if state.takes_chances:
            run._host.wake_at(slots[self._next_roll])
        entering = False
        for each in state.busy:
            for act in each.acts:
                self._act(run, act, rolls)
            if each.enter_lasts and slots[each.entering] is not None:
                entering |= self._enter(run, each)
            if entering or (event := self._work(run, each)) is None:
                continue
            if each.final and each.parent is self._chart.top:
                self.halt(run)
                slots[self.ended] = each.name
                return SUCCESS
            if event in state.on and self.answer(run, _answers(state.on[event], each, event)):
                break
        return RUNNING

    def _roll(self, run: Run) -> bool:
        """Whether it is time to take its chances. Others that a long tick spans are taken first, at their times."""
        slots, now, every = run._slots, run.time, self.passage.every
        due = slots[self._next_roll]
        slots[self._next_roll] = now + every if due is None else max(due, now - _MOST_ROLLS * every)
        try:
            while (due := slots[self._next_roll]) is not None and due <= now + EPSILON:
                slots[self._next_roll] = due + every
                if due + every > now + EPSILON:
                    return True
                run.time = due
                if move := self._choose(run, slots[self._slot].state.watched, True):
                    self.passage.take(run, move)
                for act in (act for state in slots[self._slot].state.path for act in state.acts):
                    if act.chance and not slots[act.running]:
                        self._act(run, act, True)
        finally:
            run.time = now
        return False

    def _enter(self, run: Run, state: State) -> bool:
        """Go on with an enter that lasts. True while it does."""
        assert state.enter
        if run._dt and run._slots[state.entering] == run.time:  # It has had this tick's time.
            return True
        began, run._slots[state.entering] = run._slots[state.entering], None
        if state.enter.tick(run) is RUNNING:
            run._slots[state.entering] = began
        return run._slots[state.entering] is not None

    def _work(self, run: Run, state: State) -> str | None:
        """Tick a state's `do`. It returns the event of its ending."""
        slots, node = run._slots, state.do
        if state.final and slots[state.phase] is None:
            slots[state.phase] = DONE
            return DONE
        phase, failure = slots[state.phase] if state.do_lasts else None, run._failure
        if node is None or phase not in (None, BUSY):
            return None
        status = node.tick(run)
        event = None if status is RUNNING else FAILED if status is FAILURE else DONE
        since = f", since {run._failure.reason}" if event == FAILED and run._failure not in (None, failure) else ""
        if not state.do_lasts:
            slots[state.setback] = (slots[state.since], FAILED + since) if event == FAILED else None
        else:
            slots[state.phase] = BUSY if event is None else None if node.repeats else event + since
            if phase and event and node.repeats:
                run._host.again()
        return event

    def _act(self, run: Run, act: Act, rolls: bool) -> None:
        running, run._slots[act.done] = run._slots[act.running], None
        if act.chance and not running and not rolls:
            return
        degree = share(act.degree, run) if act.test(run) else 0.0
        if running and not degree and not act.chance:
            run._slots[act.running] = None
            act.node.halt(run)
        elif (running or run.random() < degree * share(act.chance, run)) if act.chance else degree > 0:
            if act.key:  # Unannounced, or two acts with their own degrees would keep a mind awake.
                dict.__setitem__(run.blackboard, act.key, degree)
            status = act.node.tick(run)
            run._slots[act.running], run._slots[act.done] = status is RUNNING or None, status is SUCCESS or None
            if running and not run._slots[act.running]:
                run._host.again()

    def _choose(self, run: Run, moves: Iterable[Move], rolls: bool) -> Move | None:
        """The first that is certain, unless a fuzzy one came before it. Chances are shares of one draw."""
        strongest, strength, draw, held = None, 0.0, None, None
        for move in moves:
            if move.source is held or (move.chance and not rolls):
                continue
            if move.kind == "back" and not run._slots[self.passage.stack]:
                continue
            if move.timed and not move.is_due(run, run._slots[self._slot].state):
                continue
            if move.test and not move.test(run):
                continue
            if move.chance:
                draw = (run.random() if draw is None else draw) - share(move.chance, run) * share(move.degree, run)
                if draw < 0:
                    return strongest or move
            elif move.degree is None:
                if move.kind != "hold":
                    return strongest or move
                held = move.source
            elif (degree := share(move.degree, run)) >= move.threshold:
                if move.kind == "hold" and degree >= strength:
                    strongest, strength = None, degree
                elif degree > strength:
                    strongest, strength = move, degree
        return strongest

    def answer(self, run: Run, moves: Iterable[Move]) -> bool:
        if move := self._choose(run, moves, True):
            self.passage.take(run, move)
            run._host.again()
        return move is not None

    def listens(self, run: Run) -> bool:
        return run._slots[self._slot] is not None

    def hear(self, run: Run, event: str, values: dict[str, Any]) -> bool:
        return self.answer(run, self._here(run).on.get(event, ()))

    def halt(self, run: Run) -> None:
        run._slots[self.ended] = None
        self.passage.end(run)

    def _nodes(self, run: Run) -> list[Node]:
        """What its states are doing, outermost first."""
        slots, entering = run._slots, False
        nodes: list[Node] = []
        for state in slots[self._slot].state.path if slots[self._slot] else ():
            nodes += [act.node for act in state.acts if slots[act.running] or slots[act.done]]
            if state.enter and state.enter_lasts and slots[state.entering] is not None:
                nodes.append(state.enter)
                entering = True
            elif state.do and not entering and not _outcome(run, state):
                nodes.append(state.do)
        return nodes

    def choices(self, run: Run) -> Iterator[Choice]:
        place: Place | None = run._slots[self._slot]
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
            for state in path:
                if state.do and (outcome := _outcome(run, state) or _setback(run, state)).startswith(FAILED):
                    words += f'; "{state.do.label}" {outcome}'
        chosen = place.state.name if place else ended
        yield Choice("state machine", self.label, chosen, words, "states", options, arrows)
        for node in self._nodes(run):
            yield from node.choices(run)

    def doing(self, run: Run) -> str | None:
        return next(filter(None, (node.doing(run) for node in reversed(self._nodes(run)))), None)


def _answers(moves: list[Move], ended: State, event: str) -> list[Move]:
    """A failure is also that of the states round it. One that holds a final state is done only when it gets there."""
    if event == FAILED:
        return [move for move in moves if move.source in ended.path]
    if any(child.final for child in ended.children):
        return []
    return [move for move in moves if move.source in (ended.parent if ended.final else ended, ended.path[0])]


def _outcome(run: Run, state: State) -> str:
    """Of a `do` that runs once, and has."""
    phase: str | None = run._slots[state.phase] if state.do_lasts else None
    return "" if phase is None or phase == BUSY else phase


def _setback(run: Run, state: State) -> str:
    """Of a `do` that is a plain function."""
    held = None if state.do_lasts else run._slots[state.setback]
    return held[1] if held and held[0] == run._slots[state.since] else ""


def _how(came: Move | None) -> str:
    if came is None:
        return ", where it began"
    source = f" from {came.source.name}" if came.source.name else ""
    return f": it came{' back' * (came.kind == 'back')}{source} {came.words}".rstrip()
