"""Words for spans of game time."""

from dataclasses import dataclass

from pineal.contract.values import EPSILON


@dataclass(frozen=True)
class TimeWords:
    """The seconds at which each word starts to apply."""

    a_while: float = 5.0
    long_ago: float = 60.0
    stale: float = 30.0

    def ago(self, seconds: float) -> str:
        if seconds + EPSILON >= self.long_ago:
            return "long ago"
        return "a while" if seconds + EPSILON >= self.a_while else "just now"

    def is_stale(self, seconds: float) -> bool:
        return seconds + EPSILON >= self.stale

    def seconds(self, word: str) -> float:
        return {"just now": 0.0, "a while": self.a_while, "long ago": self.long_ago}[word]


WORDS = ("just now", "a while", "long ago")
