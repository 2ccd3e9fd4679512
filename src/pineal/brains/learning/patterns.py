"""Predicts a player's next move from what has followed its latest moves before."""

from dataclasses import dataclass
from typing import Any

from pineal.brains.core.brain import check_count
from pineal.brains.core.tables import freshen
from pineal.brains.learning.memories import as_data, begun, keep_of, opened
from pineal.brains.naming import words_for
from pineal.protocol.codec import label

_KIND = "patterns"
_DOUBT = 1.0  # How many sightings a longer pattern needs to count for as much as a shorter one.
_MOST_MOVES = 32  # That are kept after any one pattern.


@dataclass(frozen=True)
class Prediction:
    """`chances` has each move with its chance, likeliest first. `pattern` is the longest that was known."""

    move: Any
    chance: float
    pattern: tuple[Any, ...]
    chances: tuple[tuple[Any, float], ...]

    def __str__(self) -> str:
        ground = f"after {', '.join(map(words_for, self.pattern))}" if self.pattern else "as the commonest"
        return f"{words_for(self.move)} ({self.chance:.0%}), {ground}"


class Patterns:
    """N-grams of every length up to `longest`. A sighting halves in weight with each `half_life` moves.

    It keeps at most `most` patterns, in `memory`, a dict of plain data.
    """

    def __init__(self, *, longest: int = 5, half_life: float = 50, most: int = 1000, memory: Any = None) -> None:
        check_count(longest, "longest")
        check_count(most, "most")
        self._longest, self._keep, self._most = longest, keep_of(half_life), most
        self.memory = opened({} if memory is None else memory, _KIND)

    def _endings(self) -> list[tuple[Any, ...]]:
        """Shortest first."""
        recent = tuple(self.memory.get("recent", ()))[-self._longest :]
        return [recent[start:] for start in range(len(recent), -1, -1)]

    def observe(self, move: Any) -> None:
        """Count the move that was just made."""
        move = as_data(move, "a move")
        memory, name = begun(self.memory, _KIND, moves=0, recent=[], patterns={}), label(move)
        now = memory["moves"] = memory["moves"] + 1
        for pattern in reversed(self._endings()):  # So that the shortest are the last to be dropped.
            entry = freshen(memory["patterns"], label(pattern), [now, {}], self._most)
            fade, followers, entry[0] = self._keep ** (now - entry[0]), entry[1], now
            for follower in followers.values():
                follower[1] *= fade
            freshen(followers, name, [move, 0.0], _MOST_MOVES)[1] += 1
        memory["recent"] = [*memory["recent"], move][-self._longest :]

    def predict(self) -> Prediction | None:
        """None until a move has been observed."""
        chances: dict[str, float] = {}
        moves: dict[str, Any] = {}
        known: tuple[Any, ...] = ()
        for pattern in self._endings() if self.memory else ():
            if entry := self.memory["patterns"].get(label(pattern)):
                (then, followers), known = entry, pattern
                fade = self._keep ** (self.memory["moves"] - then)
                doubt = _DOUBT if chances else 0.0
                total = fade * sum(weight for _, weight in followers.values()) + doubt
                chances = {name: doubt * chance / total for name, chance in chances.items()}
                for name, (move, weight) in followers.items():
                    moves[name], chances[name] = move, chances.get(name, 0.0) + fade * weight / total
        ranked = tuple((moves[name], chances[name]) for name in sorted(chances, key=lambda name: -chances[name]))
        return Prediction(*ranked[0], known, ranked) if ranked else None
