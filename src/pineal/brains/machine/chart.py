"""A machine's states and transitions: as they were declared, and as they are built."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import text_of
from pineal.brains.core.nodes import Behaviour, Node
from pineal.brains.core.run import Run
from pineal.brains.core.standing import name_for
from pineal.contract.values import EPSILON, is_number

ANY = "*"
DONE, FAILED = "done", "failed"


@dataclass(frozen=True)
class StateTerms:
    name: str
    inside: str | None
    enter: Behaviour | None
    do: Behaviour | None
    exit: Behaviour | None
    history: bool | str
    final: bool


@dataclass(frozen=True)
class MoveTerms:
    source: str
    kind: str  # "go", "push", "back" or "stay".
    target: str | None
    on: str | None
    when: Any
    after: Any
    chance: Any
    degree: Any
    threshold: float
    then: Behaviour | None


@dataclass(frozen=True)
class ActTerms:
    state: str
    then: Behaviour
    when: Any
    chance: Any
    degree: Any


Number = Callable[[Run], float | None]


def _optional(builder: Builder, source: Any, what: str) -> Number | None:
    return None if source is None else builder.number(source, what)


def share(number: Number | None, run: Run) -> float:
    """From 0 to 1. What is unknown is 0."""
    return 1.0 if number is None else min(max(number(run) or 0.0, 0.0), 1.0)


class State:
    """The machine as a whole is one too, with no name."""

    def __init__(self, builder: Builder, terms: StateTerms, parent: "State | None") -> None:
        self.name, self.parent, self.history, self.final = terms.name, parent, terms.history, terms.final
        self.path: tuple[State, ...] = (*parent.path, self) if parent else (self,)
        self.children: list[State] = []
        self.moves: list[Move] = []  # Its own, as are its acts.
        self.acts: list[Act] = []
        self.watched: list[Move] = []  # With those of the states that it is in: outermost first,
        self.on: dict[str, list[Move]] = {}  # and innermost first.
        self.takes_chances = False
        self.busy: list[State] = []  # Those on its path that may have something to tick.
        with builder.within(terms.name):
            parts = []
            for key, behaviour in (("enter", terms.enter), ("do", terms.do), ("exit", terms.exit)):
                with builder.within(key):
                    parts.append(builder.node(behaviour) if behaviour else None)
            self.enter: Node | None = parts[0]
            self.do: Node | None = parts[1]
            self.exit: Any = parts[2]
            self.since = builder.slot("since")
            self.entering = builder.slot("entering", False) if self.enter else 0
            self.phase = builder.slot("phase", "") if self.do or self.final else 0  # "running", or "over" for good.
            self.last = builder.slot("history") if terms.history else 0


class Move:
    def __init__(self, builder: Builder, terms: MoveTerms, source: State, target: State | None) -> None:
        self.source, self.target, self.kind, self.on, self.threshold = (
            source,
            target,
            terms.kind,
            terms.on,
            terms.threshold,
        )
        self.name = f"{terms.source} -> {terms.target or terms.kind}"
        what = f"the transition {self.name}"
        self.test = None if terms.when is True else builder.test(terms.when, what)
        self.direct = builder.direct(terms.when)
        self.chance = _optional(builder, terms.chance, f"the chance of {what}")
        self.degree = _optional(builder, terms.degree, f"the degree of {what}")
        self._after = _optional(builder, terms.after, f"the after of {what}")
        self.timed = terms.after is not None
        with builder.within(self.name):
            self.then: Any = terms.then and builder.node(terms.then)
            self._deadline = builder.slot("deadline") if self.timed and not is_number(terms.after) else None
        # From outside, it is not taken to where the machine already is, or it would be taken in every tick.
        self.inward = target is not None and source is not target and source in target.path
        parts = [
            terms.on and f"on {terms.on}",
            self.timed and f"after {text_of(terms.after)} s",
            self.test and f"when {text_of(terms.when)}",
            self.degree and f"as far as {text_of(terms.degree)}",
            self.chance and f"by a chance of {text_of(terms.chance)}",
        ]
        self.words = ", ".join(part for part in parts if isinstance(part, str))

    def is_due(self, run: Run, since: float) -> bool:
        """A formula for its time is worked out once for each stay in the state."""
        assert self._after
        if self._deadline is None:
            seconds = self._after(run)
        else:
            if (held := run._slots[self._deadline]) is None or held[0] != since or held[1] is None:
                held = run._slots[self._deadline] = since, self._after(run)
            seconds = held[1]
        if seconds is not None and run.time + EPSILON < since + seconds:
            run._host.wake_at(since + seconds)
            return False
        return seconds is not None


class Act:
    def __init__(self, builder: Builder, terms: ActTerms) -> None:
        what = f"the act {name_for(terms.then)} of {terms.state}"
        self.test = builder.test(terms.when, what)
        self.chance = _optional(builder, terms.chance, f"the chance of {what}")
        self.degree = _optional(builder, terms.degree, f"the degree of {what}")
        self.tell = builder.writer("degree") if self.degree else None
        with builder.within(f"{terms.state}/act {name_for(terms.then)}"):
            self.node = builder.node(terms.then)
            self.running = builder.slot("running", False)


class Chart:
    def __init__(self, builder: Builder, states: list[StateTerms], moves: list[MoveTerms], acts: list[ActTerms]):
        self.top = State(builder, StateTerms("", None, None, None, None, False, False), None)
        self.states: dict[str, State] = {}
        for terms in states:
            parent = self.states[terms.inside] if terms.inside else self.top
            self.states[terms.name] = State(builder, terms, parent)
            parent.children.append(self.states[terms.name])
        self.moves = [
            Move(builder, terms, self.states.get(terms.source, self.top), self.states.get(terms.target or ""))
            for terms in moves
        ]
        for move in self.moves:
            move.source.moves.append(move)
        for act in acts:
            self.states.get(act.state, self.top).acts.append(Act(builder, act))
        for state in self.states.values():
            self._gather(state)

    def _gather(self, state: State) -> None:
        def possible(move: Move) -> bool:
            return not (move.inward and move.target in state.path)

        state.watched = [move for each in state.path for move in each.moves if move.on is None and possible(move)]
        for move in (move for each in reversed(state.path) for move in each.moves if move.on and possible(move)):
            state.on.setdefault(move.on or "", []).append(move)
        acts = [act for each in state.path for act in each.acts]
        state.takes_chances = any(each.chance for each in state.watched) or any(act.chance for act in acts)
        state.busy = [each for each in state.path if each.enter or each.do or each.acts or each.final]

    def in_order(self, state: State | None = None) -> list[State]:
        """Each before those that are in it."""
        return [each for child in (state or self.top).children for each in (child, *self.in_order(child))]
