"""The public settings of the process host."""

import os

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
        if workers is not None and (type(workers) is not int or workers < 1):
            raise ValueError(f"workers is the number of processes, 1 or more, not {workers!r}")
        check_seconds(stale_after, "stale_after", optional=True)
        check_seconds(patience, "patience", optional=True)
        if patience == 0:
            raise ValueError("patience must be above 0 seconds; None lets a plan run for ever")
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 2
        self.workers = workers or min(max(cores - 1, 1), 4)
        self.stale_after, self.patience = stale_after, patience
