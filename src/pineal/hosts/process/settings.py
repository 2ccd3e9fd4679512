"""The public settings of the process host."""

from pineal.contract.values import check_seconds


class Process:
    """Worker processes, as `World(host=...)` takes them when they need a setting.

    There are so many `workers`, besides those of minds that ask for their own; by default one for each core but the
    game's, and at most 4. A request expires if it is taken over `stale_after` seconds of game time after the news
    that it answers. A plan is failed when it has run for `patience` seconds on the wall clock without awaiting, and a
    worker is replaced when it has been silent for twice that. None turns either off.
    """

    def __init__(
        self, workers: int | None = None, *, stale_after: float | None = 2.0, patience: float | None = 5.0
    ) -> None:
        check_workers(workers)
        check_seconds(stale_after, "stale_after", optional=True)
        check_seconds(patience, "patience", optional=True)
        if patience == 0:
            raise ValueError("patience must be above 0 seconds; None lets a plan run for ever")
        self.workers, self.stale_after, self.patience = workers, stale_after, patience


def check_workers(workers: object) -> None:
    if workers is not None and (type(workers) is not int or workers < 1):
        raise ValueError(f"workers is the number of processes, 1 or more, not {workers!r}")
