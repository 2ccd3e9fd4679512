"""A brain that keeps a guess at an opponent's next move on the blackboard, for the one that it holds."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from pineal.brains.core.brain import Brain, check_name
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked
from pineal.brains.core.leaves import behaviour_of
from pineal.brains.core.nodes import Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.tables import freshen
from pineal.brains.learning.memories import as_data
from pineal.brains.learning.patterns import Patterns
from pineal.brains.naming import words_for
from pineal.contract.conditions import UNKNOWN
from pineal.contract.values import NOTHING
from pineal.protocol.choices import Choice, Weighed
from pineal.protocol.codec import label

_BRAIN = "predictor"
_MOST_OPPONENTS = 64
_MOST_LISTED = 8


class Predictor(Brain):
    """It watches `move`, a formula, puts the likeliest next one under `into`, and does `then`.

    A move counts when it changes, or if there is a `turn`, when that does. With `against`, each opponent has patterns
    of its own. The guess is None until there is one, and its chance is under `into` with `_chance` added.
    """

    def __init__(
        self,
        name: str,
        move: Any,
        then: Any,
        *,
        turn: Any = None,
        against: Any = None,
        into: str = "guess",
        longest: int = 5,
        half_life: float = 50,
        most: int = 1000,
        blackboard: Mapping[str, Any] = NOTHING,
    ) -> None:
        super().__init__(name, blackboard=blackboard)
        self._terms: dict[str, Any] = {"longest": longest, "half_life": half_life, "most": most}
        Patterns(**self._terms)
        self._formulas = [checked(source, f'a formula of "{name}"') for source in (move, turn, against)]
        self._then, self._into = behaviour_of(then, f'what "{name}" does'), check_name(into, "into=")

    def _node(self, builder: Builder) -> Node:
        return _Predicting(builder, self)


class _Predicting(Node):
    def __init__(self, builder: Builder, brain: Predictor) -> None:
        self._terms, into = brain._terms, brain._into
        self._move, self._turn, self._against = (builder.value(each, "what it watches") for each in brain._formulas)
        self._by_turns, self._by_body = brain._formulas[1] is not None, brain._formulas[2] is None
        self._name = f"patterns/{brain.name}/{builder.names.prefix}"  # It is part of the save format.
        builder.declare(into, None)
        builder.declare(f"{into}_chance", 0.0)
        builder.program.found[builder.key(into) or into] = None  # A leaf that took the last guess starts afresh.
        self._put, self._put_chance = builder.writer(into), builder.writer(f"{into}_chance")
        self._then = builder.node(brain._then)
        self._about, self._account = builder.slot("about"), builder.slot("account")

    def tick(self, run: Run) -> Status:
        opponent, move = self._against(run), self._move(run)
        mark = self._turn(run) if self._by_turns else move
        if opponent is UNKNOWN:
            self._guess(run, None, None)
        else:
            who = label(as_data(run._body if self._by_body else opponent, "an opponent"))
            record = freshen(run._host.learnt(run, self._name), who, {"mark": None, "memory": {}}, _MOST_OPPONENTS)
            if (
                move is not UNKNOWN
                and mark is not UNKNOWN
                and record["mark"] != (now := label(as_data(mark, "a move")))
            ):
                record["mark"] = now
                if move is not None:
                    Patterns(**self._terms, memory=record["memory"]).observe(move)
            self._guess(run, (who, record["memory"].get("moves")), record["memory"])
        return self._then.tick(run)

    def _guess(self, run: Run, about: Any, memory: Any) -> None:
        if about == run._slots[self._about]:
            return
        prediction = Patterns(**self._terms, memory=memory).predict()
        self._put(run, prediction and prediction.move)
        self._put_chance(run, prediction.chance if prediction else 0.0)
        run._slots[self._about], run._slots[self._account] = about, None
        if prediction:
            ranked = enumerate(prediction.chances[:_MOST_LISTED])
            options = tuple(Weighed(words_for(move), "" if n else "chosen", value=share) for n, (move, share) in ranked)
            words = f"expects {prediction}"
            run._slots[self._account] = Choice(_BRAIN, "", words_for(prediction.move), words, "scores", options)

    def halt(self, run: Run) -> None:
        self._then.halt(run)

    def idle(self, run: Run) -> bool:
        return self._then.idle(run)

    def choices(self, run: Run) -> Iterator[Choice]:
        yield replace(run._slots[self._account] or Choice(_BRAIN, "", None, "has seen no move yet"), name=self.label)
        yield from self._then.choices(run)

    def doing(self, run: Run) -> str | None:
        return self._then.doing(run)
