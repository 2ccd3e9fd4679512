"""`pineal.batch`."""

import contextlib
import dataclasses
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pineal.contract.errors import suggest
from pineal.contract.files.disk import Location
from pineal.contract.values import check_seconds
from pineal.experiments import progress as bars
from pineal.experiments import report
from pineal.experiments.batch import Batch, check_target
from pineal.experiments.dispatch import Dispatcher
from pineal.experiments.edition import edition
from pineal.experiments.plan import Job, Plan
from pineal.experiments.reads import Files
from pineal.experiments.runs import FINISHED, Run, key
from pineal.experiments.store import Store
from pineal.experiments.worker import Orders, Played
from pineal.game import Game
from pineal.hosts.choice import site_of
from pineal.hosts.process.parcels import Parcels
from pineal.hosts.process.settings import Process, check_workers
from pineal.hosts.ray.settings import Ray
from pineal.protocol.faults import Faults, describe_crash
from pineal.space.level import Level
from pineal.space.terrain import prepare_kernels

_REFUSALS = 3  # Of a setting, with the first seeds, that stop a batch.


def batch(
    game: type[Game],
    seeds: int | Iterable[int],
    settings: Mapping[str, Any] | None = None,
    *,
    seconds: float | None = None,
    level: Level | None = None,
    out: Location | None = None,
    engine: str | Ray = "local",
    workers: int | None = None,
    patience: float | None = 60.0,
    progress: bool = True,
    watch: Callable[[Run], object] | None = None,
) -> Batch:
    """Play each seed, 1 to `seeds` or those given, with each combination of `settings`, on all cores.

    A setting has a list of values, or one. `out` is a .csv or .json file; the report and the store of finished runs go
    beside it, and the same call resumes from that. A run has hung when no step has ended for `patience` seconds on the
    wall clock. `watch` is called with each run as it ends.
    """
    plan = Plan.of(game, seeds, settings, seconds, level)
    return Experiment(plan, out, engine, workers, patience).run(progress=progress, watch=watch)


class Experiment:
    def __init__(
        self, plan: Plan, out: Location | None, engine: str | Ray, workers: int | None, patience: float | None
    ) -> None:
        if not isinstance(engine, Ray) and engine not in ("local", "ray"):
            raise ValueError(f"there is no engine {engine!r}; {suggest(engine, ('local', 'ray'))}")
        check_workers(workers)
        check_seconds(patience, "patience", optional=True)
        if patience == 0:
            raise ValueError("patience must be above 0 seconds")
        self._plan, self._patience = plan, patience
        self._where = engine if isinstance(engine, Ray) else Ray() if engine == "ray" else Process()
        self._workers = workers or self._where.workers
        self.files: list[Path] = []
        if out is not None:
            self.files = list(dict.fromkeys([check_target(out), check_target(Path(out).with_suffix(".html"))]))
            if len(self.files) > 1 and self.files[1].exists() and not report.is_report(self.files[1]):
                raise ValueError(f"the report would replace {self.files[1]}, which is not one; choose another name")
        self._done: dict[tuple[int, str], Run] = {}
        self._refusals: Counter[str] = Counter()
        self._read: Files = {}
        self._faults = Faults(strict=False)
        try:
            self._parcel = Parcels(defines=False).dumps(plan.game)
        except Exception as error:
            raise ValueError(
                f"{plan.game.__name__} cannot be sent to a worker ({describe_crash(error)}); "
                "define it in a module that can be imported"
            ) from None

    @property
    def so_far(self) -> Batch:
        plan = self._plan
        found = (self._done.get((seed, text)) for text in map(key, plan.variants) for seed in plan.seeds)
        return Batch(plan.game.__name__, filter(None, found))

    def run(self, *, progress: bool, watch: Callable[[Run], object] | None = None) -> Batch:
        jobs = self._plan.jobs
        with contextlib.ExitStack() as stack:
            store = stack.enter_context(contextlib.closing(self._open(progress))) if self.files else None
            left = [(seed, settings) for seed, settings in jobs if (seed, key(settings)) not in self._done]
            if progress and left and not isinstance(self._where, Ray):
                prepare_kernels()  # A first run says here that it is compiling, since nothing is heard from workers.
            tick = stack.enter_context(bars.bar(len(jobs), len(jobs) - len(left), shown=progress and bool(left)))
            for played in stack.enter_context(self._playing(left)):
                run = self._note(played.run, (played.run.seed, played.run.settings))
                self._vet(played)
                if store and run.outcome in FINISHED:  # The others are tried again.
                    store.add(run, played.files)
                tick(run)
                if watch:
                    watch(run)
        result = self.so_far
        for file in self.files:
            result.write(file)
        return result

    def _note(self, run: Run, job: Job) -> Run:
        run = self._done[job[0], key(job[1])] = dataclasses.replace(
            run, settings=job[1], command=self._plan.command(job)
        )
        return run

    def _vet(self, played: Played) -> None:
        """A game refuses a setting with ValueError. One that comes with only some seeds is those runs' crash."""
        seeds, variant = self._plan.seeds[:_REFUSALS], key(played.run.settings)
        if played.refusal is not None and played.run.settings and played.run.seed in seeds:
            self._refusals[variant] += 1
            if self._refusals[variant] == len(seeds):
                raise ValueError(played.refusal)
        for path, found in played.files.items():
            if self._read.setdefault(path, found) != found:
                self._faults.warn(path, f"{path} was not the same for all runs, so this batch mixes two versions of it")

    def _open(self, telling: bool) -> Store:
        path = self.files[0].with_suffix(".batch")
        store = Store(path, edition(self._plan, self._parcel, path.resolve().parent))
        try:
            stored = {(run.seed, key(run.settings)): run for run in store.runs()}
            for job in self._plan.jobs:
                if run := stored.get((job[0], key(job[1]))):
                    self._note(run, job)
            if telling and self._done:
                print(f"{len(self._done)} of {len(self._plan.jobs)} runs are already in {store.path}.", file=sys.stderr)
            elif telling and not stored and store.changed:
                print(f"Since the runs in {store.path}, {store.changed} has changed; starting afresh.", file=sys.stderr)
        except BaseException:
            store.close()
            raise
        return store

    @contextlib.contextmanager
    def _playing(self, jobs: list[Job]) -> Iterator[Iterable[Played]]:
        if not jobs:
            yield ()
            return
        plan = self._plan
        with contextlib.closing(site_of(self._where, 1)) as site:
            level, sent = plan.level and plan.level._as_data(), getattr(self._where, "send", None)
            orders = Orders(site.path(), self._parcel, level, plan.seconds, self._patience, sent and sent.as_posix())
            with contextlib.closing(Dispatcher(site, orders, jobs, self._workers)) as dispatcher:
                yield dispatcher
