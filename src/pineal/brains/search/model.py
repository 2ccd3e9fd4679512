"""The user's model, as the search calls it: each answer is checked, and a fault is named where it arises."""

import difflib
import inspect
import math
import random
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from pineal.brains.search.likeness import likeness
from pineal.contract.errors import ContractError
from pineal.contract.values import is_number, show

Gains = Mapping[Hashable, float]  # By player. One that is left out gains nothing. With one player, its name is None.
NO_GAINS: Gains = {}

_METHODS = {
    "moves": ("state",),
    "after": ("state", "move"),
    "outcome": ("state",),
    "player": ("state",),
    "reward": ("state", "move", "after"),
    "evaluate": ("state",),
    "rollout": ("state", "moves", "rng"),
}
_NEEDED = ("moves", "after", "outcome")
_WATCHED, _THEN_EVERY = 32, 1009  # Calls of `after` that are checked for a change to the state. A prime fits no cycle.
_SLACK = 1e-6


class Chance:
    """What a model's `after` returns where luck decides: `Chance((0.7, through), (0.3, robbed))`.

    Each pair is a probability and a state. The probabilities add up to 1.
    """

    __slots__ = ("_outcomes",)

    def __init__(self, *outcomes: tuple[float, Any]) -> None:
        total = 0.0
        for each in outcomes:
            if not (isinstance(each, tuple | list) and len(each) == 2 and is_number(each[0])):
                raise ContractError(f"Chance takes pairs of a probability and a state, one by one, not {show(each)}")
            if not 0 <= each[0] <= 1 + _SLACK:
                raise ContractError(f"the chance of {show(each[1])} is {each[0]}, which is not from 0 to 1")
            total += each[0]
        if abs(total - 1) > _SLACK:
            raise ContractError(f"the chances of {show([state for _, state in outcomes])} add up to {total:g}, not 1")
        self._outcomes = [(float(chance), state) for chance, state in outcomes if chance]

    def _draw(self, rng: random.Random) -> Any:
        left = rng.random()
        for chance, state in self._outcomes:
            if (left := left - chance) < 0:
                return state
        return self._outcomes[-1][1]

    def __repr__(self) -> str:
        return f"Chance({', '.join(map(repr, self._outcomes))})"


def _takes(method: Any, count: int) -> bool:
    try:
        inspect.signature(method).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Some that are built in have no signature.
        return count < 3
    return True


def _draws(after: Any) -> bool:
    """Whether it takes a third argument, the random numbers. One with a default must be called `rng`."""
    return _takes(after, 3) and (not _takes(after, 2) or "rng" in inspect.signature(after).parameters)


class Model:
    def __init__(self, given: Any) -> None:
        self.name = getattr(given, "__name__", type(given).__name__)
        self._given = given
        self._check_methods()
        self.samples = _draws(given.after)  # Its luck is drawn, not listed.
        self._player, self._reward, self._evaluate, self._rollout = (
            getattr(given, name, None) for name in ("player", "reward", "evaluate", "rollout")
        )
        self.plays_out = self._rollout is not None or self._evaluate is None
        self.highest = getattr(given, "highest", math.inf)
        if not is_number(self.highest) or self.highest != self.highest:
            raise ContractError(f"{self.name}.highest must be a number, not {show(self.highest)}")
        self._calls = 0
        self.numbered = 0  # The most players whose gains it has given by position.

    def _check_methods(self) -> None:
        given = self._given
        others = [
            n for n in dir(given) if n[0] != "_" and n not in _METHODS and callable(getattr(type(given), n, None))
        ]
        for name, parameters in _METHODS.items():
            method, wanted = getattr(given, name, None), f"{name}({', '.join(parameters)})"
            if method is None and name in _NEEDED:
                hint = f"; {hint}" if (hint := _rename(name, others, 0.6)) else ""
                raise ContractError(f"a model needs a method {wanted}, which {self.name} lacks{hint}")
            if method is None:
                if hint := _rename(name, others, 0.85):
                    raise ContractError(f"{self.name} has no {wanted}; {hint}, or if it is not that, begin it with _")
            elif not (callable(method) and (_takes(method, len(parameters)) or (name == "after" and _draws(method)))):
                cure = f"; give an object, as in {self.name}()" if isinstance(given, type) else ""
                raise ContractError(f"{self.name}.{name} must be a method that is called as {wanted}{cure}")

    def moves(self, state: Any) -> list[Any]:
        found = self._given.moves(state)
        if type(found) is list and found:
            return found
        if found is not None and (isinstance(found, str) or not isinstance(found, Iterable)):
            raise ContractError(
                f"{self.name}.moves must give a list of moves, but for {show(state)} gave {show(found)}"
            )
        if isinstance(found, set | frozenset):  # Its order differs from one process to the next.
            found = sorted(found, key=likeness)
        if found is not None and (moves := list(found)):
            return moves
        raise ContractError(
            f"{self.name}.moves gave no move for {show(state)}, but its outcome is None, so it is not over; "
            "give it an outcome, or a move that passes"
        )

    def after(self, state: Any, move: Any, rng: random.Random) -> Any:
        """A state or a Chance."""
        self._calls += 1
        before = likeness(state) if self._calls <= _WATCHED or self._calls % _THEN_EVERY == 0 else None
        found = self._given.after(state, move, rng) if self.samples else self._given.after(state, move)
        if before is not None and likeness(state) != before:
            raise ContractError(
                f"{self.name}.after changed the state that it was given, for the move {show(move)}; "
                "change a copy, and return that"
            )
        if found is None:
            raise ContractError(f"{self.name}.after returned no state for the move {show(move)} from {show(state)}")
        return found

    def draw(self, state: Any, move: Any, rng: random.Random) -> Any:
        found = self.after(state, move, rng)
        while type(found) is Chance:
            found = found._draw(rng)
        return found

    def spread(self, state: Any, move: Any, rng: random.Random) -> list[tuple[float, Any]]:
        """Each state that may follow, with its chance."""
        return _flattened(1.0, self.after(state, move, rng))

    def outcome(self, state: Any) -> Gains | None:
        found = self._given.outcome(state)
        return None if found is None else self._gains(found, "outcome", state)

    def player(self, state: Any) -> Hashable:
        if self._player is None:
            return None
        found: Hashable = self._player(state)
        if found is None or not isinstance(found, Hashable):
            raise ContractError(f"{self.name}.player must name who moves in {show(state)}, but gave {show(found)}")
        return found

    def reward(self, state: Any, move: Any, after: Any) -> Gains:
        return NO_GAINS if self._reward is None else self._gains(self._reward(state, move, after), "reward", state)

    def evaluate(self, state: Any) -> Gains:
        return NO_GAINS if self._evaluate is None else self._gains(self._evaluate(state), "evaluate", state)

    def pick(self, state: Any, rng: random.Random) -> Any:
        """The next move of a rollout."""
        moves = self.moves(state)
        if self._rollout is None:
            return moves[int(rng.random() * len(moves))]
        move = self._rollout(state, moves.copy(), rng)
        if not any(move is each for each in moves) and likeness(move) not in map(likeness, moves):
            raise ContractError(f"{self.name}.rollout chose {show(move)}, which is not a move in {show(state)}")
        return move

    def _gains(self, found: Any, method: str, state: Any) -> Gains:
        several = self._player is not None
        pairs: Iterable[tuple[Hashable, Any]]
        if several and isinstance(found, dict):
            pairs = found.items()
        elif several and (isinstance(found, tuple | list) or (isinstance(found, np.ndarray) and found.ndim == 1)):
            pairs, self.numbered = enumerate(found), max(self.numbered, len(found))
        elif is_number(found) and (not several or found == 0):
            pairs = () if several else ((None, found),)
        else:
            wanted = "what each player gains, as in {'x': 1, 'o': -1}" if several else "a number"
            cure = "; for several players, add player(state)" if isinstance(found, dict | tuple | list) else ""
            cure = "; it is None until the end" if isinstance(found, bool) and method == "outcome" else cure
            raise ContractError(f"{self.name}.{method} must give {wanted}, but for {show(state)} gave {found!r}{cure}")
        gains = {}
        for player, gain in pairs:
            if not (is_number(gain) and math.isfinite(gain)):
                raise ContractError(f"{self.name}.{method} gave {gain!r} for {show(state)}, which is no finite number")
            if gain > self.highest and method != "reward":
                raise ContractError(f"{self.name}.{method} gave {gain} for {show(state)}, above its highest")
            gains[player] = float(gain)
        return gains


def _rename(name: str, others: list[str], cutoff: float) -> str:
    return next((f"rename {near} to {name}" for near in difflib.get_close_matches(name, others, 1, cutoff)), "")


def _flattened(chance: float, found: Any) -> list[tuple[float, Any]]:
    if type(found) is not Chance:
        return [(chance, found)]
    return [each for share, inner in found._outcomes for each in _flattened(chance * share, inner)]
