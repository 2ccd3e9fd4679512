"""The tree that a search grows: UCT, in which each player seeks its own gain, and what is settled is left alone.

A position's value is worked out afresh from those of its moves, rather than averaged over the playouts that passed
through it. So listed chances are weighed exactly, and a win or a loss that is proven shows at once in all above it.
"""

import math
import random
from collections.abc import Hashable, Iterable
from typing import Any

from pineal.brains.search.likeness import key_of
from pineal.brains.search.model import NO_GAINS, Gains, Model
from pineal.contract.errors import ContractError
from pineal.contract.values import show

_LONGEST = 10_000  # Moves in a playout with no depth limit.
_OTHER_ENDINGS = None  # The key of one position that stands for many. No state is None.


class Valued:
    __slots__ = ("cut", "length", "settled", "value", "visits")

    def __init__(self) -> None:
        self.value: Gains = NO_GAINS  # What is still to be gained from here.
        self.visits = 0
        self.settled = False  # More search would not change its value.
        self.cut = False  # The depth limit was met somewhere below it.
        self.length = 0  # If it is settled: moves to the end.


class Position(Valued):
    """A state, with the chance and the reward of coming to it by its move."""

    __slots__ = ("guess", "moves", "over", "player", "reward", "state", "untried", "weight")

    def __init__(self, state: Any, outcome: Gains | None, weight: float = 1.0, reward: Gains = NO_GAINS) -> None:
        super().__init__()
        self.state, self.weight, self.reward = state, weight, reward
        self.over = self.settled = outcome is not None
        self.value = self.guess = outcome or NO_GAINS
        self.player: Hashable = None
        self.moves: list[Move] = []
        self.untried: list[Any] | None = None  # None until they are listed.

    def worth(self, move: "Move") -> float:
        return move.value.get(self.player, 0.0)

    def merit(self, move: "Move") -> tuple[float, int]:
        """Of equal moves, the quickest; but a loss to another player is put off, since they may yet err."""
        worth = self.worth(move)
        return worth, move.length if worth < 0 and self.player is not None else -move.length


class Move(Valued):
    __slots__ = ("drawn", "move", "outcomes")

    def __init__(self, move: Any) -> None:
        super().__init__()
        self.move = move
        self.outcomes: list[Position] = []
        self.drawn: dict[Hashable, Position] | None = None  # Its outcomes by their states, if the model samples them.


def _mean(parts: Iterable[tuple[float, Gains]]) -> dict[Hashable, float]:
    sums: dict[Hashable, float] = {}
    total = 0.0
    for weight, gains in parts:
        total += weight
        for player, gain in gains.items():
            sums[player] = sums.get(player, 0.0) + weight * gain
    return {player: gain / total for player, gain in sums.items()}


def _plus(first: Gains, share: float, second: Gains) -> Gains:
    if not first and share == 1:
        return second
    sums = dict(first)
    for player, gain in second.items():
        sums[player] = sums.get(player, 0.0) + share * gain
    return sums


class Tree:
    """A model that raises leaves it sound, and so the search can go on."""

    def __init__(self, model: Model, state: Any, seed: Any, depth: int | None, discount: float, exploration: float):
        self.model, self.root = model, Position(state, model.outcome(state))
        self.rng = random.Random(seed)
        self._depth, self._discount, self._exploration = depth, discount, exploration
        self._low, self._high = math.inf, -math.inf  # Of all moves' values, so that rewards may have any scale.
        self._movers: set[Hashable] = set()
        self._gainers: set[Hashable] = set()

    def __getstate__(self) -> dict[str, Any]:
        """Pickle recurses, and a tree may be deep. So its positions are written first, from the deepest up."""
        positions = [self.root]
        for position in positions:  # It grows.
            positions += [each for move in position.moves for each in move.outcomes]
        return {"positions": positions[::-1]} | vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        del vars(self)["positions"]

    def iterate(self) -> None:
        path: list[tuple[Position, Move]] = []
        position = self.root
        while True:
            move = self._choose(position)
            fresh = not move.visits
            path.append((position, move))
            position = self._follow(position, move)
            if fresh or position.settled or not position.visits:
                break
        if not position.settled:
            position.value = position.guess = self._guess(position.state, len(path))
            position.settled = position.cut = len(path) == self._depth
        position.visits += 1
        if fresh:
            parent = path[-1][0]
            assert parent.untried
            parent.untried.pop()
            parent.moves.append(move)
        for position, move in reversed(path):
            self._value_move(position, move)
            self._value_position(position)

    def _choose(self, position: Position) -> Move:
        if position.untried is None:
            position.player = self.model.player(position.state)
            self._movers.add(position.player)
            position.untried = self.model.moves(position.state).copy()
            self.rng.shuffle(position.untried)
        if position.untried:
            return Move(position.untried[-1])
        if self.model.samples:  # Luck that is drawn may hide a rare prize, so no move is given up as soon as UCT would.
            least = min(position.moves, key=lambda move: move.visits)
            if least.visits**2 * len(position.moves) < 2 * position.visits:
                return least
        bonus, player = self._doubt(position), position.player
        best, most = position.moves[0], -math.inf
        for move in position.moves:
            if not move.settled and (hope := move.value.get(player, 0.0) + bonus * move.visits**-0.5) > most:
                best, most = move, hope
        return best

    def _doubt(self, position: Position) -> float:
        """How far the value of one of its moves may be out, times the square root of that move's visits."""
        return self._exploration * (self._high - self._low or 1.0) * math.sqrt(math.log(position.visits))

    def ranked(self, position: Position) -> list[Move]:
        """Best first. An unsettled move is trusted for its visits, and a settled one for its value.

        A move stops being visited once it is settled. So a rival that has had fewer visits has been the worse for most
        of the search, and must now lead by more than it may be out.
        """
        moves, worth = position.moves, position.worth
        unsettled = sorted((move for move in moves if not move.settled), key=lambda move: (-move.visits, -worth(move)))
        settled = sorted((move for move in moves if move.settled), key=position.merit, reverse=True)
        ranked = []
        while unsettled and settled:
            sure, unsure = settled[0], unsettled[0]
            margin = self._doubt(position) * unsure.visits**-0.5 if unsure.visits < sure.visits else 0.0
            ranked.append((settled if worth(sure) >= worth(unsure) - margin else unsettled).pop(0))
        return [*ranked, *unsettled, *settled]

    def _position(self, before: Position, move: Move, state: Any, weight: float) -> Position:
        return Position(state, self.model.outcome(state), weight, self.model.reward(before.state, move.move, state))

    def _follow(self, position: Position, move: Move) -> Position:
        if self.model.samples:
            return self._sample(position, move)
        if not move.outcomes:
            spread = self.model.spread(position.state, move.move, self.rng)
            move.outcomes = [self._position(position, move, state, chance) for chance, state in spread]
        if len(move.outcomes) == 1:
            return move.outcomes[0]
        # Each in turn, as often as its chance calls for, which is steadier than drawing lots.
        return max(move.outcomes, key=lambda each: -1.0 if each.settled else each.weight / (each.visits + 0.5))

    def _sample(self, position: Position, move: Move) -> Position:
        """Outcomes may never repeat. New ones are then let in ever more rarely, so that the tree can grow deep."""
        drawn = move.drawn = move.drawn or {}
        state = self.model.draw(position.state, move.move, self.rng)
        if (found := drawn.get(key := key_of(state))) is None:
            found = self._position(position, move, state, 0.0)
            peers = [each for each in move.outcomes if each.over is found.over]
            if len(peers) <= 1 + math.sqrt(move.visits):
                move.outcomes.append(drawn.setdefault(key, found))
            elif not found.over:
                found = self.rng.choice(peers)
            elif (pool := drawn.setdefault(_OTHER_ENDINGS, found)) is found:
                move.outcomes.append(pool)
            else:
                pool.value = _mean([(pool.weight, pool.value), (1, found.value)])
                pool.reward = _mean([(pool.weight, pool.reward), (1, found.reward)])
                found = pool
        found.weight += 1
        if found.over:  # An average of a few such draws is as unsure as they are far apart.
            self._widen(_plus(found.reward, self._discount, found.value).get(position.player, 0.0))
        return found

    def _guess(self, state: Any, depth: int) -> Gains:
        model, rng, first = self.model, self.rng, state
        gains, share = NO_GAINS, 1.0
        for _ in range((_LONGEST if self._depth is None else self._depth - depth) if model.plays_out else 0):
            move = model.pick(state, rng)
            before, state = state, model.draw(state, move, rng)
            if reward := model.reward(before, move, state):
                gains = _plus(gains, share, reward)
            share *= self._discount
            if (outcome := model.outcome(state)) is not None:
                return _plus(gains, share, outcome)
        if self._depth is None and model.plays_out:
            raise ContractError(
                f"{model.name} did not end within {_LONGEST:,} moves of {show(first)}; "
                "limit the search with depth=, or give the model evaluate(state)"
            )
        return _plus(gains, share, model.evaluate(state))

    def _value_move(self, position: Position, move: Move, visits: int = 1) -> None:
        outcomes, discount = move.outcomes, self._discount
        move.visits += visits
        if len(outcomes) == 1:
            only = outcomes[0]
            move.value = _plus(only.reward, discount, only.value)
            move.settled, move.cut, move.length = only.settled and move.drawn is None, only.cut, only.length + 1
        else:
            # One that is yet to be looked at is taken to be like those that go on and have been.
            usual = _mean((each.weight, each.value) for each in outcomes if each.visits and not each.over)
            values = (each.value if each.visits or each.over else usual for each in outcomes)
            move.value = _mean((o.weight, _plus(o.reward, discount, v)) for o, v in zip(outcomes, values, strict=True))
            move.settled = move.drawn is None and all(each.settled for each in outcomes)
            move.cut, move.length = any(each.cut for each in outcomes), 1 + max(each.length for each in outcomes)
        self._widen(position.worth(move))
        self._gainers.update(move.value)

    def _widen(self, worth: float) -> None:
        self._low, self._high = min(self._low, worth), max(self._high, worth)

    def _value_position(self, position: Position, visits: int = 1) -> None:
        position.visits += visits
        parts: list[tuple[float, Gains]] = [(1, position.guess)] if position.untried else []
        best, cut = None, False
        for move in position.moves:
            cut = cut or move.cut
            if not move.settled:
                parts.append((move.visits, move.value))
            elif best is None or position.merit(move) > position.merit(best):
                best = move
        if best and position.worth(best) >= self.model.highest:
            parts, cut = [], best.cut
        position.value, position.settled, position.cut = _mean(parts), not parts, cut
        if best and (not parts or position.worth(best) >= position.value.get(position.player, 0.0)):
            position.value, position.length = best.value, best.length

    def check_players(self) -> None:
        """Were the gains given under other names than the players', all would play at random, or to lose."""
        if (count := self.model.numbered) and (strays := self._movers - set(range(count))):
            raise ContractError(
                f"{self.model.name}.player names {show(sorted(strays, key=repr))}, but gains in a tuple are for the "
                f"players 0 to {count - 1}; give them as a dict by player"
            )
        if self._gainers and len(self._movers) > 1 and not self._gainers & self._movers:
            movers, gainers = (show(sorted(each, key=repr)) for each in (self._movers, self._gainers))
            raise ContractError(f"{self.model.name}.player names {movers}, but the gains are given to {gainers}")

    def replant(self, root: Position) -> None:
        """The depth limit moves on with the root, so what it had cut short is opened again."""
        self.root, cut = root, [root] * root.cut
        for position in cut:  # It grows.
            cut += [each for move in position.moves for each in move.outcomes if each.cut]
        for position in reversed(cut):
            position.settled = position.cut = False
            for move in position.moves:
                self._value_move(position, move, 0)
            if position.moves:
                self._value_position(position, 0)
