"""Tree search as a brain: it reads its state, searches, makes the move, and begins again."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from pineal.brains.core.blackboards import own_copy
from pineal.brains.core.brain import check_count, check_name
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked, text_of
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import FAILURE, RUNNING, SUCCESS, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import Standing
from pineal.brains.search.likeness import likeness
from pineal.brains.search.model import Model
from pineal.brains.search.results import BRAIN, choice_of
from pineal.brains.search.searching import Search, check_terms
from pineal.contract.conditions import UNKNOWN
from pineal.contract.values import EPSILON, NOTHING, check_seconds
from pineal.protocol.choices import Choice

# What came of the last tick. These words are part of the save format.
_SEARCHING, _MOVING, _MOVED, _FAILED = "searching", "moving", "moved", "failed"
_WAITING, _LOST, _OVER = "waiting", "lost", "over"


class Lookahead(Standing):
    """It searches from `state`, a formula, puts the best move on the blackboard as `into`, and does `then`; and so on.

    `model` is as for Search, or a function of `me` that makes one. `per_tick` spreads a search over ticks. It succeeds
    when its state has an outcome. It fails while `when` is false or the state is unknown, and for `rest` seconds after
    a move has failed.
    """

    def __init__(
        self,
        name: str,
        model: Any,
        state: Any,
        then: Any,
        *,
        when: Any = True,
        into: str = "move",
        iterations: int = 1000,
        per_tick: int | None = None,
        depth: int | None = None,
        discount: float = 1.0,
        exploration: float = 0.7,
        rest: float = 0.5,
        blackboard: Mapping[str, Any] = NOTHING,
        until: Any = None,
    ) -> None:
        super().__init__(name, blackboard=blackboard, until=until)
        check_count(iterations, "iterations")
        check_count(per_tick, "per_tick", optional=True)
        check_terms(depth, discount, exploration)
        check_seconds(rest, "rest")
        self._makes_model = callable(model) and not isinstance(model, type) and not hasattr(model, "moves")
        self._model, self._checked = model, None if self._makes_model else Model(model)
        self._state, self._when = checked(state, f'the state of "{name}"'), checked(when, f'the when of "{name}"')
        self._then, self._into = behaviour_of(then, f'the move of "{name}"'), check_name(into, "into=")
        self._iterations, self._per_tick, self._rest = iterations, per_tick or iterations, rest
        self._terms: dict[str, Any] = {"depth": depth, "discount": discount, "exploration": exploration}

    def _chooser(self, builder: Builder) -> Node:
        return _Looking(builder, self)


@dataclass(frozen=True)
class _Thought:
    """One decision. Its tree is not saved, since the seed and the count grow the same one again."""

    about: str  # The likeness of its state.
    seed: int
    done: int = 0  # Iterations.
    wasted: int = 0  # Those that went on states that changed before it could decide.
    search: Search | None = None
    doubtful: bool = False  # Its move was pre-empted, so the state may be another by now.


class _Looking(Node):
    def __init__(self, builder: Builder, brain: Lookahead) -> None:
        self._brain = brain
        self._model = builder.value(brain._model, "the model") if brain._makes_model else lambda _: brain._model
        self._state, self._when = builder.value(brain._state, "the state"), builder.test(brain._when, "when")
        self._put, self._then = builder.writer(brain._into), builder.node(brain._then)
        self._phase, self._rests = builder.slot("phase", ""), builder.slot("rests until")
        self._thought, self._found = builder.slot("thought", None, self), builder.slot("found")

    def encode(self, run: Run, value: _Thought) -> Any:
        return [value.about, value.seed, value.done, value.wasted, value.doubtful]

    def decode(self, run: Run, data: Any, halted: bool) -> _Thought:
        about, seed, done, wasted, doubtful = data
        return _Thought(about, seed, done, wasted, None, doubtful or halted)

    def tick(self, run: Run) -> Status:
        slots = run._slots
        if slots[self._phase] == _MOVING:
            thought = slots[self._thought]
            if not thought.doubtful:
                return self._move(run)
            if likeness(self._state(run)) == thought.about:
                slots[self._thought] = replace(thought, doubtful=False)
                return self._move(run)
            self.halt(run)
        if slots[self._rests] is not None and run.time + EPSILON < slots[self._rests]:
            run._host.wake_at(slots[self._rests])
            return FAILURE
        slots[self._rests] = None
        return self._decide(run)

    def _decide(self, run: Run) -> Status:
        slots, brain = run._slots, self._brain
        state = self._state(run)
        if state is UNKNOWN or state is None or (model := self._model(run)) is UNKNOWN:
            return self._end(run, _LOST, FAILURE)
        if (brain._checked or Model(model)).outcome(state) is not None:
            return self._end(run, _OVER, SUCCESS)
        if not self._when(run):
            return self._end(run, _WAITING, FAILURE)
        thought: _Thought | None = slots[self._thought]
        if thought is None or likeness(state) != thought.about:
            thought = _Thought("", int(run.random() * 2**53), 0, thought.wasted + thought.done if thought else 0)
        search = thought.search or Search(model, own_copy(state), seed=thought.seed, **brain._terms)
        done = min(thought.done + brain._per_tick, brain._iterations)
        slots[self._thought] = None  # If the model raises, the next tick starts afresh.
        result = search.run(done - thought.done if thought.search else done)
        slots[self._found] = choice_of(result, self.label)
        thought = _Thought(likeness(state), thought.seed, done, thought.wasted)
        # A state that changes in every tick must not keep it from ever moving.
        if done < brain._iterations and thought.wasted < brain._iterations and not search._tree.root.settled:
            slots[self._thought], slots[self._phase] = replace(thought, search=search), _SEARCHING
            run._host.wake_at(run.time)
            return RUNNING
        slots[self._thought] = thought
        self._put(run, result.move)
        return self._move(run)

    def _move(self, run: Run) -> Status:
        was_moving, run._slots[self._phase] = run._slots[self._phase] == _MOVING, _MOVING
        status = self._then.tick(run)
        if status is RUNNING:
            return RUNNING
        if status is FAILURE:
            run._slots[self._rests] = run.time + self._brain._rest
            run._host.wake_at(run._slots[self._rests])
            return self._end(run, _FAILED, FAILURE)
        if was_moving:
            run._host.again()
        else:
            run._host.wake_at(run.time)
        return self._end(run, _MOVED, RUNNING)

    def _end(self, run: Run, phase: str, status: Status) -> Status:
        run._slots[self._phase], run._slots[self._thought] = phase, None
        return status

    def halt(self, run: Run) -> None:
        slots = run._slots
        phase, slots[self._phase] = slots[self._phase], ""
        slots[self._thought] = slots[self._found] = slots[self._rests] = None
        if phase == _MOVING:
            self._then.halt(run)

    def idle(self, run: Run) -> bool:
        return bool(run._slots[self._phase] != _FAILED)

    def choices(self, run: Run) -> Iterator[Choice]:
        phase, brain = run._slots[self._phase], self._brain
        found: Choice = run._slots[self._found] or Choice(BRAIN, self.label, None, "", "scores")
        if phase in (_MOVING, _MOVED):
            yield found
            yield from self._then.choices(run)
            return
        words = {
            _SEARCHING: f'is still searching, and leans to "{found.chosen}"',
            _FAILED: f'chose "{found.chosen}", which failed',
            _WAITING: f'is waiting until "{text_of(brain._when)}" holds',
            _LOST: f'cannot search, as "{text_of(brain._state)}" is not known',
            _OVER: "has come to the end",
        }.get(phase, "is not running")
        if found.chosen and phase in (_WAITING, _LOST, _OVER):
            words += f'; its last move was "{found.chosen}"'
        mark = {_SEARCHING: "chosen", _FAILED: "failed"}.get(phase, "passed")
        options = tuple(structs.replace(each, mark=mark) if each.mark else each for each in found.options)
        yield structs.replace(found, chosen=None, words=words, options=options)

    def doing(self, run: Run) -> str | None:
        phase = run._slots[self._phase]
        return self._then.doing(run) if phase in (_MOVING, _MOVED) else "search" if phase == _SEARCHING else None
