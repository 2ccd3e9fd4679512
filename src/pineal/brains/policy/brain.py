"""`Policy`: a function from an observation to an action, as a brain."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import RUNNING, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.standing import Standing, fingerprint
from pineal.brains.policy.acting import Acting, Moment, read_index
from pineal.brains.policy.encoding import Encoding, Layout
from pineal.brains.policy.menu import STOP
from pineal.brains.policy.minds import PolicyMind
from pineal.contract.actions import show_call
from pineal.contract.errors import ContractError
from pineal.contract.values import EPSILON, is_id, show
from pineal.protocol.choices import Choice, Weighed

_BRAIN = "policy"
_MOST_SHOWN = 8  # Of the actions that it was allowed.


class Policy(Standing):
    """It shows `function` what a learner is shown, as often as in training, and does what that returns.

    `function` returns an action's index, or a score for every action. It then takes the best that the mask allows, or
    with `sample`, draws one of those with the scores as logits. It is RUNNING until `until` holds.
    """

    _mind_type = PolicyMind

    def __init__(
        self, name: str, encoding: Encoding, function: Callable[[Any], Any], *, sample: bool = False, until: Any = None
    ) -> None:
        super().__init__(name, until=until)
        if not isinstance(encoding, Encoding):
            raise ContractError(
                f'"{name}" takes an Encoding, from env.encoding(agent) or Encoding.load(path), not {show(encoding)}'
            )
        if not callable(function):
            raise ContractError(f'"{name}" takes a function from an observation to an action, not {show(function)}')
        self._encoding, self._function, self._sample = encoding, function, bool(sample)

    def _chooser(self, builder: Builder) -> Node:
        if builder.model is None:
            raise ContractError(f'the policy "{self.name}" reads beliefs, so it needs a world; use .mind(contract)')
        try:
            layout = self._encoding._layout(builder.model)
        except ContractError as error:
            raise ContractError(f'the policy "{self.name}" was trained on another contract: {error}') from None
        with builder.within(fingerprint(self._encoding.actions)):
            return _Deciding(builder, layout, self)


class _Deciding(Acting):
    def __init__(self, builder: Builder, layout: Layout, brain: Policy) -> None:
        super().__init__(builder, layout)
        self._brain, self._every = brain, layout.terms.every
        self._due, self._choice = builder.slot("due"), builder.slot("choice")

    def tick(self, run: Run) -> Status:
        slots, every = run._slots, self._every
        if self.begin(run):
            # After a pre-emption it keeps its beat, as a learner must.
            due = run.time if slots[self._due] is None else slots[self._due]
            slots[self._due] = due + every * max(math.ceil((run.time - due - EPSILON) / every), 0)
            slots[self._choice] = None
        self.follow(run)
        if (late := run.time + EPSILON - slots[self._due]) >= 0:
            slots[self._due] += every * (late // every + 1)
            self._decide(run)
        run._host.wake_at(slots[self._due])
        return RUNNING

    def _decide(self, run: Run) -> None:
        moment, labels = self.moment(run), self.layout.menu.labels
        answer = self._brain._function(moment.shown())
        allowed: list[int] = np.flatnonzero(moment.mask).tolist()
        values: dict[int, float] = {}
        if self._brain._sample or (index := read_index(answer, len(labels))) is None:
            scores = self._scores(answer, allowed)
            if self._brain._sample:
                scores = np.exp(scores - scores.max())
                scores /= scores.sum()
                sums = scores.cumsum()
                index = allowed[int(np.searchsorted(sums, run.random() * sums[-1], side="right"))]
            else:
                index = allowed[int(scores.argmax())]
            values = dict(zip(allowed, scores.tolist(), strict=True))
        run._slots[self._choice] = self._account(run, moment, index, allowed, values)
        self.take(run, index, moment)

    def _scores(self, answer: Any, allowed: list[int]) -> NDArray[np.float64]:
        """Those of the allowed actions. Minus infinity rules one out."""
        count, where = len(self.layout.menu.labels), f'the policy "{self.label}"'
        try:
            scores = np.asarray(answer, dtype=np.float64)
        except (TypeError, ValueError):
            scores = np.empty(0)
        if scores.shape != (count,):
            index = "" if self._brain._sample else f"an index from 0 to {count - 1}, or "
            given = f"an array of the shape {scores.shape}" if scores.ndim and scores.size else repr(answer)[:80]
            raise ContractError(f"{where} must return {index}{count} scores, and it returned {given}")
        if not np.isfinite(best := scores[allowed].max()):
            raise ContractError(f"{where} gave {best} as its best score; it must be a finite number")
        return scores[allowed]

    def _account(self, run: Run, moment: Moment, index: int, allowed: list[int], values: dict[int, float]) -> Choice:
        menu, memory = self.layout.menu, run.me._runtime.memory

        def weighed(each: int) -> Weighed:
            label, call = menu.labels[each], menu.call(each, memory, moment.scene) if each > STOP else None
            named = show_call(*call) if call and any(map(is_id, call.args)) else label
            value = values[each] if math.isfinite(values.get(each, math.nan)) else None
            return Weighed(named, "chosen" if each == index else "", value=value, note=label * (named != label))

        if not moment.mask[index]:
            words = f'chose "{menu.labels[index]}", which it believes impossible, and so it carries on'
            return Choice(_BRAIN, self.label, None, words, options=(Weighed(menu.labels[index], "failed"),))
        ranked = sorted(allowed, key=lambda each: (each != index, -values.get(each, 0.0)))[:_MOST_SHOWN]
        chosen, *others = options = tuple(map(weighed, ranked))
        words = f'chose "{chosen.label}" out of {len(allowed)} actions that it believed possible'
        if chosen.value is not None and others[0].value is not None:
            measure = "a chance" if self._brain._sample else "a score"
            words += f', with {measure} of {show(chosen.value)} against {show(others[0].value)} for "{others[0].label}"'
        return Choice(_BRAIN, self.label, chosen.label, words, "scores" if values else "list", options)

    def halt(self, run: Run) -> None:
        super().halt(run)
        run._slots[self._due] = run._slots[self._choice] = None

    def choices(self, run: Run) -> Iterator[Choice]:
        choice: Choice = run._slots[self._choice] or Choice(_BRAIN, self.label, None, "is yet to choose")
        failure = self.failure(run)
        yield replace(choice, words=f"{choice.words}; that failed, as {failure}") if failure else choice
