"""Scores many characters and targets at once. It takes the steps of `scoring`, in the same order, on whole columns."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import free_names
from pineal.brains.core.run import Run
from pineal.brains.utility.columns import Columns, Table, Unfit, numbers, truth
from pineal.brains.utility.curves import respond_all
from pineal.brains.utility.declaring import SLACK, Need, Option
from pineal.brains.utility.scoring import TRIFLE, WORST, Advert, Condition, Input, Scorer, Urge
from pineal.contract.conditions.expression import tree_of
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import is_number

Array = NDArray[Any]


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """`scores["flee"]` has a score for each character, and for an option with targets a row of them.

    What is ruled out scores minus infinity. For each character, `best` is the name of the option that wins, or "" if
    none does; `target` is the index of its target, or -1; and `score` is what it scored.
    """

    best: NDArray[np.str_]
    target: NDArray[np.intp]
    score: NDArray[np.float64]
    _options: Mapping[str, Array]

    def __getitem__(self, option: str) -> NDArray[np.float64]:
        if option not in self._options:
            raise KeyError(f"there is no option {option!r}; {suggest(option, self._options)}")
        return self._options[option]

    def __iter__(self) -> Iterator[str]:
        return iter(self._options)

    def __repr__(self) -> str:
        return f"<Scores of {len(self.best)} for {', '.join(self._options)}>"


class Bulk:
    """It builds no leaves, so it serves for a brain whose actions and targets need a world."""

    def __init__(
        self, name: str, declared: Mapping[str, Any], needs: Sequence[Need], options: Sequence[Option], combine: str
    ) -> None:
        builder = Builder(name, None)
        self._targets = list(dict.fromkeys(option.target for option in options if option.target))
        self._kept = {need.name: need.start for need in needs if need.level is None}
        for key, default in {**declared, **self._kept}.items():
            builder.declare(key, default)
        for target in self._targets:
            builder.writer(target)
        urges = [Urge(builder, need) for need in needs]
        self._scorers = [Scorer(builder, option, urges, combine) for option in options]
        if remembering := next((scorer for scorer in self._scorers if scorer.remembers), None):
            raise ContractError(f"{remembering.where} uses held(), and scoring in bulk keeps nothing from call to call")
        self._program = builder.program
        self._program.tick = _never

    def score(self, me: Any, previous: Scores | None, values: Mapping[str, Any]) -> Scores:
        program = self._program
        program.blackboard(dict.fromkeys(values))
        board = {key: value for key, value in {**program.defaults, **values}.items() if key not in self._targets}
        board |= {key: np.array(board[key]) for key in self._kept if isinstance(board[key], list)}
        columns = {key: len(value) for key, value in board.items() if isinstance(value, np.ndarray)}
        crowd = Table(me, "me", 0)
        count = next(iter(columns.values())) if crowd.count == 1 and columns else crowd.count
        for key in (key for key, length in columns.items() if length != count):
            raise ContractError(f"there are {count} characters, but {key} has {columns[key]} values")
        for target in (target for target in self._targets if target not in values):
            raise ContractError(f'"{program.name}" has targets called {target}; give them, as in {target}=[...]')
        tables = {target: Table(values[target], target, 1) for target in self._targets}
        run, found = Run(program, None, {}), {}
        with np.errstate(all="ignore"):  # What is unknown, or ruled out, is worked out too, and then masked.
            for scorer in self._scorers:
                targets = tables.get(scorer.option.target or "")
                grid = _Sheet(scorer, run, crowd, count, board, targets).scores()
                found[scorer.option.name] = grid if targets else grid[:, 0]
            return self._rank(found, count, previous)

    def _rank(self, found: dict[str, Array], count: int, previous: Scores | None) -> Scores:
        """The first wins a tie, unless it is with what was best before."""
        if previous is not None and not (isinstance(previous, Scores) and len(previous.best) == count):
            raise ContractError(f"the previous scores must be what score() gave for these {count}, not {previous!r}")
        best, target, top = np.full(count, -1), np.full(count, -1), np.full(count, -np.inf)
        rows = np.arange(count)
        for place, grid in enumerate(found.values()):
            if grid.size:
                which = grid.argmax(axis=1) if grid.ndim == 2 else -1
                score = grid[rows, which] if grid.ndim == 2 else grid
                wins = score > top
                best, target, top = np.where(wins, place, best), np.where(wins, which, target), np.maximum(score, top)
        for place, (scorer, grid) in enumerate(zip(self._scorers, found.values(), strict=True) if previous else ()):
            assert previous
            still = previous.target < grid.shape[1] if grid.ndim == 2 else True
            (own,) = np.nonzero((previous.best == scorer.option.name) & still)
            score, inertia = grid[own, previous.target[own]] if grid.ndim == 2 else grid[own], scorer.option.inertia
            stays = (score > -np.inf) & ((inertia == np.inf) | (score + inertia * np.abs(score) >= top[own]))
            own = own[stays]
            best[own], target[own], top[own] = place, previous.target[own], score[stays]
        return Scores(np.array([*found, ""])[best], target, top, found)


def _never(run: Run) -> Any:
    raise AssertionError("a program that only scores is never ticked")


class _Sheet:
    """One option. `_open` is where it is not yet ruled out; only there can a value be at fault."""

    def __init__(
        self, scorer: Scorer, run: Run, crowd: Table, count: int, board: dict[str, Any], targets: Table | None
    ) -> None:
        self._scorer, self._run, self._crowd, self._board, self._targets = scorer, run, crowd, board, targets
        self._name = scorer.option.target or ""
        self._columns = Columns({**board, "me": crowd, self._name: targets})
        self._shape = count, targets.count if targets else 1
        self._open: Array = np.ones((1, 1), bool)

    def scores(self) -> Array:
        scorer, option = self._scorer, self._scorer.option
        if 0 in self._shape:
            return np.empty(self._shape)
        if scorer.when:
            self._keep(self._read(scorer.when)[0])
        factor = self._finite(scorer.weight)
        self._keep(factor > 0)
        if scorer.considerations:
            factor = factor * self._consider()
        worth = self._expect() if scorer.outcomes else np.ones((1, 1))
        if option.satisfies is not None:
            relief = self._relieve()
            if not scorer.outcomes:
                self._keep(relief > TRIFLE)
            worth = worth + relief if scorer.outcomes else relief
        if scorer.distance and option.falloff:
            factor = factor * (1 / (1 + self._known(scorer.distance) / option.falloff))
        self._keep(factor != 0)
        score = worth * factor
        if scorer.outcomes:
            score = np.where(worth >= 0, score, np.maximum(worth / factor, WORST))
        if self._fault(~np.isfinite(score)):
            raise scorer.overflow()
        return np.where(np.broadcast_to(self._open, self._shape), score, -np.inf)

    def _keep(self, fit: Array) -> None:
        if not fit.all():
            self._open = self._open & fit

    def _fault(self, bad: Array) -> tuple[int, int] | None:
        """The first row and target that are still open, and bad."""
        if not bad.any() or not (bad := np.broadcast_to(bad & self._open, self._shape)).any():
            return None
        return divmod(int(bad.argmax()), self._shape[1])

    def _check(self, given: Input, values: Array, bad: Array, wanted: str) -> None:
        if cell := self._fault(bad):
            error = given.unfit(wanted, float(np.broadcast_to(values, self._shape)[cell]))
            raise ContractError(f"{error}, in row {cell[0]}" + f", for {self._name} {cell[1]}" * bool(self._name))

    def _read(self, given: Input) -> tuple[Array, Array]:
        """Its values, and where they are unknown."""
        source, is_test = given.source, isinstance(given, Condition)
        values: Any
        unknown: Any
        try:
            if is_number(source):
                values, unknown = np.full((1, 1), float(source)), np.False_
            elif given.is_expression:
                values, unknown = self._columns.of(tree_of(source))
            else:
                raise Unfit
            values = truth(values) & ~unknown if is_test else numbers(values)
        except Unfit:
            found = self._one_by_one(given)
            unknown = np.equal(found, None)  # type: ignore[call-overload]
            return np.where(unknown, 0, found).astype(bool if is_test else float), unknown
        self._check(given, values, np.isnan(values) & ~unknown, "a number")
        return values, np.asarray(unknown)

    def _one_by_one(self, given: Input) -> Array:
        """Text is worked out only along the axes that it speaks of."""
        run, crowd, targets = self._run, self._crowd, self._targets
        wanted: Any = self._open
        own = {key: value.tolist() for key, value in self._board.items() if isinstance(value, np.ndarray)}
        rows, across = self._shape
        if given.is_expression:
            names = free_names(given.source)
            if not (_speaks_of_me(given.source) or own.keys() & names):
                rows, wanted = 1, wanted.any(axis=0, keepdims=True)
            if self._name not in names:
                across, wanted = 1, wanted.any(axis=1, keepdims=True)
        found = np.full((rows, across), None, object)
        run.blackboard = dict(self._board)
        for row, column in np.argwhere(np.broadcast_to(wanted, found.shape)).tolist():
            run.me = crowd.row(row if crowd.count > 1 else 0)
            run.blackboard.update({key: values[row] for key, values in own.items()})
            if targets:
                run.blackboard[self._name] = targets.row(column)
            value = given.read(run)
            found[row, column] = bool(value) if isinstance(given, Condition) else value
        return found

    def _known(self, given: Input) -> Array:
        values, unknown = self._read(given)
        self._keep(np.logical_not(unknown))
        return values

    def _finite(self, given: Input) -> Array:
        values = self._known(given)
        self._check(given, values, np.isinf(values), "finite")
        return values

    def _consider(self) -> Array:
        adds = self._scorer.combine == "mean"
        together: Array = np.full((1, 1), 0.0 if adds else 1.0)
        for each, given, share in self._scorer.considerations:
            reading = self._known(given)
            response = (respond_all(each.curve, reading, self._open, given.where) if each.curve else reading).clip(0, 1)
            if not adds:
                self._keep(response != 0)
            together = together + response * share if adds else together * response**share
        return together

    def _expect(self) -> Array:
        expected: Array = np.zeros((1, 1))
        total = expected
        for _, chance, utility in self._scorer.outcomes:
            probability = self._known(chance) if chance else np.maximum(1 - total, 0.0)
            if chance:
                self._check(chance, probability, (probability < -SLACK) | (probability > 1 + SLACK), "from 0 to 1")
            if cell := self._fault((total := total + probability) > 1 + SLACK):
                raise self._scorer.overfull(np.broadcast_to(total, self._shape)[cell])
            expected = expected + probability * self._finite(utility)
        return expected

    def _offers(self, advert: Input) -> dict[str, Array]:
        assert isinstance(advert, Advert)
        found = self._one_by_one(advert)
        self._keep(np.array([each is not None for each in found.flat]).reshape(found.shape))
        offers = [each or {} for each in found.flat]
        named = (name for name in self._scorer.urges if any(name in each for each in offers))
        return {name: np.array([each.get(name, 0.0) for each in offers], float).reshape(found.shape) for name in named}

    def _relieve(self) -> Array:
        scorer = self._scorer
        offer = self._offers(scorer.advert) if scorer.advert else {n: self._known(v) for n, v in scorer.amounts.items()}
        relief: Array = np.zeros((1, 1))
        for name, amount in offer.items():
            urge, need, before = scorer.urges[name], scorer.urges[name].need, self._open
            level, weight = self._known(urge.level), self._finite(urge.weight)
            counts, self._open = self._open, before  # A need that is unknown rules nothing out.
            lack = ((need.full - level) / (need.full - need.empty)).clip(0, 1)
            after = respond_all(need.urgency, (lack - amount / urge.span).clip(0, 1), counts, urge.where)
            removed = weight * (respond_all(need.urgency, lack, counts, urge.where) - after)
            relief = relief + (removed if counts is before else np.where(counts, removed, 0.0))
        return relief


def _speaks_of_me(text: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id in ("me", "body") for node in ast.walk(tree_of(text)))
