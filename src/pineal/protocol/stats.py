"""Where a world's time goes, as `world.stats` gives it. All times here are seconds on the wall clock."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from pineal.contract.values import EntityId

WINDOW = 600  # The latest steps, or reactions, that the figures cover.


class Spread(Struct, frozen=True):
    """A summary of recent samples."""

    mean: float = 0.0
    p99: float = 0.0
    worst: float = 0.0

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Spread":
        ranked = sorted(samples)
        return cls(sum(ranked) / len(ranked), ranked[len(ranked) * 99 // 100], ranked[-1]) if ranked else cls()


class Worker(Struct, frozen=True):
    """A process that runs minds."""

    pid: int | None  # None while it waits to be started again.
    agents: int
    behind: int  # Steps since the last that it has answered.
    queued: int  # Percepts, endings, commands and messages that have not been sent to it.
    restarts: int
    node: str | None = None  # The address of its machine, in a cluster.


class HostStats(Struct, frozen=True):
    reactions: Spread = Spread()  # In steps, from a mind's news to the taking of what it asked in answer.
    costliest: tuple[tuple[EntityId, float], ...] = ()  # The ten that have thought longest, and for how long in all.
    queued: int = 0  # Percepts, endings, commands and messages that no mind has taken yet.
    workers: tuple[Worker, ...] = ()


class Stats(Struct, frozen=True):
    """Its `str` is a table."""

    steps: int
    step: Spread
    parts: Mapping[str, Spread]
    queues: Mapping[str, int]
    reactions: Spread
    costliest: tuple[tuple[EntityId, float], ...]
    workers: tuple[Worker, ...]
    agents: int
    distant: int  # Agents at a low level of detail.

    def __str__(self) -> str:
        lines = [
            f"{self.agents} agents ({self.distant} distant), {self.steps} steps",
            f"{'ms':<12}{'mean':>9}{'p99':>9}{'worst':>9}",
        ]
        for name, spread in {"step": self.step, **{f"  {name}": each for name, each in self.parts.items()}}.items():
            lines.append(f"{name:<12}" + "".join(f"{1000 * t:9.3f}" for t in (spread.mean, spread.p99, spread.worst)))
        lines.append("queued: " + ", ".join(f"{count} {name}" for name, count in self.queues.items()))
        if self.reactions.worst:
            lines.append(f"reaction: {self.reactions.mean:.1f} steps on average, {self.reactions.worst:g} at worst")
        if self.costliest:
            lines.append("costliest: " + ", ".join(f"{id} {1000 * t:.1f} ms" for id, t in self.costliest[:5]))
        for w in self.workers:
            name = "a worker that is restarting" if w.pid is None else f"worker {w.pid}"
            name += f" on {w.node}" if w.node else ""
            lines.append(f"{name}: {w.agents} agents, {w.behind} steps behind, {w.restarts} restarts")
        return "\n".join(lines)
