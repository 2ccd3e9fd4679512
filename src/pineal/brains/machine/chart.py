"""A machine's states and transitions: as they were declared, and as they are built."""

from copy import copy
from dataclasses import dataclass
from typing import Any

from pineal.brains.amounts import optional_number
from pineal.brains.core.builder import Builder
from pineal.brains.core.calls import Call
from pineal.brains.core.finding import Remembering
from pineal.brains.core.formulas import text_of
from pineal.brains.core.nodes import Behaviour, Node
from pineal.brains.core.run import Run
from pineal.brains.core.standing import name_for
from pineal.contract.errors import ContractError
from pineal.contract.values import EPSILON, is_number

ANY = "*"
BUSY, DONE, FAILED = "running", "done", "failed"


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
        self.lasting: list[Node] = []  # What must be halted when it is left,
        self.marks: list[int] = []  # and the slots that then go back to None.
        self.enter = self._part(builder, "enter", terms.enter)
        self.do = self._part(builder, "do", terms.do)
        self.exit: Any = self._part(builder, "exit", terms.exit)
        self.enter_lasts, self.do_lasts = _lasts(self.enter), _lasts(self.do)
        with builder.within(terms.name):
            self.since = builder.slot("since")
            self.last = builder.slot("history") if terms.history else 0
            # The time at which its enter began, until that ends.
            self.entering = self.mark(builder, "entering", self.enter) if self.enter_lasts else 0
            # None, BUSY, DONE, or FAILED with any reason after it.
            self.phase = self.mark(builder, "phase", self.do) if self.do_lasts or self.final else 0
            # Of a `do` that is a plain function: the `since` of the stay, and its failure, if its last call was one.
            self.setback = builder.slot("setback") if self.do and not self.do_lasts else 0

    def _part(self, builder: Builder, key: str, behaviour: Behaviour | None) -> Node | None:
        with builder.within(f"{self.name}/{key}"):
            return builder.node(behaviour) if behaviour else None

    def innermost(self) -> list["State"]:
        return [each for child in self.children for each in child.innermost()] or [self]

    def mark(self, builder: Builder, name: str, node: Node | None) -> int:
        """A slot that says how one of its parts stands."""
        self.lasting[:0] = [node] if node else []
        self.marks.append(builder.slot(name))
        return self.marks[-1]


def _lasts(node: Node | None) -> bool:
    return node is not None and not isinstance(node, Call | Remembering)


class Move:
    def __init__(self, builder: Builder, terms: MoveTerms, source: State, target: State | None) -> None:
        self.source, self.target, self.kind = source, target, terms.kind
        self.on, self.threshold = terms.on, terms.threshold
        self.name = f"{terms.source} -> {terms.target or terms.kind}"
        what = f"the transition {self.name}"
        self.test = None if terms.when is True else builder.test(terms.when, what)
        self.direct = builder.direct(terms.when)
        self.chance = optional_number(builder, terms.chance, f"the chance of {what}")
        self.degree = optional_number(builder, terms.degree, f"the degree of {what}")
        self._after = optional_number(builder, terms.after, f"the after of {what}")
        self.timed = terms.after is not None
        with builder.within(self.name):
            self.then: Any = terms.then and builder.node(terms.then)
            self._deadline = builder.slot("deadline") if self.timed and not is_number(terms.after) else None
        if self._deadline is not None:  # Two stays may begin at the same time.
            for state in [source] if source.parent else source.innermost():
                state.marks.append(self._deadline)
        parts = [
            terms.on and f"on {terms.on}",
            self.timed and f"after {text_of(terms.after)} s",
            self.test and f"when {text_of(terms.when)}",
            self.degree and f"as far as {text_of(terms.degree)}",
            self.chance and f"by a chance of {text_of(terms.chance)}",
        ]
        self.words = ", ".join(part for part in parts if isinstance(part, str))

    def has_arrived(self, state: State) -> bool:
        """From "*", or from a state round its target, it is not taken to where the machine already is."""
        target = self.target
        return target is not None and target in state.path and self.source in target.path[:-1]

    def is_due(self, run: Run, here: State) -> bool:
        """A formula for its time is worked out once for each stay in the state."""
        assert self._after
        since = run._slots[(self.source if self.source.parent else here).since] or 0.0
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
    def __init__(self, builder: Builder, terms: ActTerms, state: State) -> None:
        what = f"the act {name_for(terms.then)} of {terms.state}"
        self.test = builder.test(terms.when, what)
        self.chance = optional_number(builder, terms.chance, f"the chance of {what}")
        self.degree = optional_number(builder, terms.degree, f"the degree of {what}")
        self.key = builder.key("degree") if self.degree else None
        if self.key:
            builder.writer("degree")
        with builder.within(f"{terms.state}/act {name_for(terms.then)}"):
            self.node = builder.node(terms.then)
            self.running = state.mark(builder, "running", self.node)
            self.done = state.mark(builder, "done", None)  # In the last tick.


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
            state = self.states.get(act.state, self.top)
            state.acts.append(Act(builder, act, state))
        for state in self.states.values():
            if state.history and not state.children:
                raise ContractError(
                    f"{builder.where(f'the state {state.name!r}')} has a history, but no states; "
                    f"add them with inside={state.name!r}"
                )
            state.busy = [each for each in state.path if each.do or each.marks]
            if not (state.final and state.parent is self.top):
                _gather(state)

    def in_order(self, state: State | None = None) -> list[State]:
        """Each before those that are in it."""
        return [each for child in (state or self.top).children for each in (child, *self.in_order(child))]


def _gather(state: State) -> None:
    """The transitions that are open to a state."""
    for move in (move for each in reversed(state.path) for move in each.moves):
        if move.on and not move.has_arrived(state):
            state.on.setdefault(move.on, []).append(move)
    moves = [move for each in state.path for move in each.moves if move.on is None]
    leaving = [move for move in moves if not move.has_arrived(state)]
    for place, move in enumerate(moves):
        if move in leaving:
            state.watched.append(move)
        elif not (move.timed or move.chance):
            # Its rivals would be undone in the next tick, so while it holds it keeps the machine from them.
            later = moves[place:]
            if any(
                rival.degree if move.degree else rival in later and rival.source is move.source for rival in leaving
            ):
                state.watched.append(holding := copy(move))
                holding.kind = "hold"
    acts = [act for each in state.path for act in each.acts]
    state.takes_chances = any(move.chance for move in leaving) or any(act.chance for act in acts)
