"""A search that can be run a little at a time, looked at and stopped from any thread, and kept from move to move."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pineal.brains.core.brain import check_count
from pineal.brains.search.likeness import key_of, likeness
from pineal.brains.search.model import Model
from pineal.brains.search.results import Result, result_of, spoken
from pineal.brains.search.tree import Position, Tree
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import check_seconds, is_number, native, show
from pineal.mind.thinking import CALLED_OFF

_NOT_GIVEN: Any = object()


def check_terms(depth: Any, discount: Any, exploration: Any) -> None:
    check_count(depth, "depth", optional=True)
    if not (is_number(discount) and 0 < discount <= 1):
        raise ContractError(f"discount must be above 0 and at most 1, not {discount!r}")
    if not (is_number(exploration) and 0 <= exploration < math.inf):
        raise ContractError(f"exploration must be a number, 0 or more, not {exploration!r}")


class Search:
    """Monte Carlo tree search from `state`. `model` is any object with these methods, which never change a state:

    - `moves(state)`: the moves that can be made.
    - `after(state, move)`: the next state, or a Chance of several. Or `after(state, move, rng)`, which draws one.
    - `outcome(state)`: None while it goes on. At the end, the gain: a number, or with several players a dict by player.

    It may also have `player(state)`, `reward(state, move, after)`, `evaluate(state)`, `rollout(state, moves, rng)`, and
    the number `highest`. `depth` limits how many moves ahead it looks, and `discount` multiplies a gain for each.
    """

    def __init__(
        self,
        model: Any,
        state: Any,
        *,
        seed: int | float | str = 0,
        depth: int | None = None,
        discount: float = 1.0,
        exploration: float = 0.7,
    ) -> None:
        check_terms(depth, discount, exploration)
        if not isinstance(seed := native(seed), int | float | str):
            raise ContractError(f"seed must be a number or text, not {seed!r}")
        self._tree = Tree(Model(model), state, seed, depth, discount, exploration)
        self._likeness = likeness(state)
        self._stops = 0
        self._lock, self._door = threading.Lock(), threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None, "_door": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock(), _door=threading.Lock())

    def __repr__(self) -> str:
        return f"<search of {self._tree.model.name} from {show(self.state)}>"

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Whoever waits holds the door, or a run would take the lock again each time, before they could."""
        with self._door:
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    @property
    def state(self) -> Any:
        """The one that it searches from."""
        return self._tree.root.state

    @property
    def best(self) -> Result | None:
        """What it has found so far, even during a run on another thread. None before any move has been tried."""
        with self._turn():
            return result_of(self._tree) if self._tree.root.moves else None

    def run(self, iterations: int | None = None, *, seconds: float | None = None) -> Result:
        """Search on, for 1,000 iterations if neither limit is given. `seconds` are on the wall clock, so do not repeat.

        It ends early when nothing is left to search, at `stop`, and in `me.think` when the plan no longer waits for it.
        Two runs come to the same as one that is as long as both.
        """
        check_count(iterations, "iterations", optional=True)
        check_seconds(seconds, "seconds", optional=True)
        stops, called_off, tree = self._stops, CALLED_OFF.get(), self._tree
        left = iterations or (1000 if seconds is None else math.inf)
        deadline = time.perf_counter() + (math.inf if seconds is None else seconds)
        with self._turn():
            self._check_state()
        while True:
            with self._turn():
                if tree.root.over:
                    raise ContractError(f"there is no move to search for, since {show(self.state)} has an outcome")
                if left and not tree.root.settled:
                    tree.iterate()
                    left -= 1
                if (
                    not left
                    or tree.root.settled
                    or stops != self._stops
                    or called_off()
                    or time.perf_counter() > deadline
                ):
                    tree.check_players()
                    self._likeness = likeness(self.state)  # The model may have filled a cache in it.
                    return result_of(tree)

    def _check_state(self) -> None:
        if likeness(self.state) != self._likeness:
            raise ContractError(
                f"the state that this search began from has since been changed, to {show(self.state)}; "
                "give it a copy, and tell it of each move with advance(move)"
            )

    def stop(self) -> None:
        """From any thread: a run that is under way returns after its present iteration. A later run goes on."""
        self._stops += 1

    def advance(self, move: Any, state: Any = _NOT_GIVEN) -> None:
        """Some player has made this move: keep what is known of its sequel. Where luck decides, give the new `state`.

        It stops a run that is under way.
        """
        self.stop()
        with self._turn():
            tree, key = self._tree, key_of(move)
            root, model = tree.root, tree.model
            if state is _NOT_GIVEN:
                self._check_state()
                state = self._sequel(move)
            known = [each for tried in root.moves if key_of(tried.move) == key for each in tried.outcomes]
            kept = next((each for each in known if key_of(each.state) == key_of(state)), None)
            tree.replant(kept or Position(state, model.outcome(state)))
            self._likeness = likeness(self.state)

    def _sequel(self, move: Any) -> Any:
        tree = self._tree
        moves = [] if tree.root.over else tree.model.moves(self.state)
        if key_of(move) not in map(key_of, moves):
            hint = suggest(spoken(move), map(spoken, moves))
            raise ContractError(f"{show(move)} is not a move in {show(self.state)}; {hint}")
        spread = [] if tree.model.samples else tree.model.spread(self.state, move, tree.rng)
        if len(spread) != 1:
            raise ContractError(f"luck decides what follows {show(move)}, so say what did: advance(move, state)")
        return spread[0][1]
