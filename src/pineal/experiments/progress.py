"""The progress bar. It is drawn on stderr, and only in a terminal or a notebook."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

from pineal.experiments.runs import OUTCOMES, Run


@contextlib.contextmanager
def bar(total: int, done: int, *, shown: bool) -> Iterator[Callable[[Run], None]]:
    console, outcomes = Console(stderr=True), Counter[str]()
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("left"),
        TimeRemainingColumn(),
        TextColumn("{task.description}"),
    )
    hidden = not (shown and (console.is_terminal or console.is_jupyter))
    progress = Progress(
        *columns,
        console=console,
        disable=hidden,
        transient=True,
        refresh_per_second=2,
        speed_estimate_period=300,
        redirect_stdout=False,
    )
    task = progress.add_task("", total=total, completed=done)

    def tick(run: Run) -> None:
        outcomes[run.outcome] += 1
        progress.update(task, advance=1, description=", ".join(f"{x} {outcomes[x]}" for x in OUTCOMES if outcomes[x]))

    with contextlib.nullcontext() if hidden else progress:
        yield tick
