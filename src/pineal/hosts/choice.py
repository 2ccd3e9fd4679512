"""Turns the `host=` of a world into the means of making one, at first and after each load."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from pineal.contract.errors import near_miss
from pineal.contract.model import Model
from pineal.hosts.base import MindHost
from pineal.hosts.inline import Inline, InlineHost
from pineal.hosts.process.settings import Process
from pineal.hosts.ray.settings import Ray
from pineal.mind.mind import Mind
from pineal.protocol.faults import Faults

if TYPE_CHECKING:
    from pineal.hosts.process.lines import Site

_SHARE = 0.1  # Of a cluster's core, for a worker of minds. With a whole one, `own_worker` could wait for ever.
_BY_NAME: dict[object, type[Inline | Process]] = {"inline": Inline, "process": Process, "ray": Ray}


class Hosting(NamedTuple):
    make: Callable[[int], MindHost[Any]]  # From the seed.
    close: Callable[[], object] = lambda: None
    stale_after: float | None = None
    judge: Any = None  # A sink, which is to be shown each frame.


class Maker(ABC):
    """The settings of a host that belongs to a later room."""

    @abstractmethod
    def _hosting(self, model: Model, faults: Faults, no_mind: Mind) -> Hosting: ...


HostChoice = str | Inline | Process | Maker


def settings_of(host: HostChoice) -> Inline | Process | Maker:
    if isinstance(host, Inline | Process | Maker):
        return host
    if not isinstance(host, str) or host not in _BY_NAME:
        hint = (
            near_miss(host, _BY_NAME)
            or 'use "inline", "process" or "ray"; or with settings, pineal.Inline(...), Process(...) or Ray(...)'
        )
        raise ValueError(f"there is no host {host!r}; {hint}")
    return _BY_NAME[host]()


def site_of(settings: Process, share: float) -> "Site":
    """Where workers with these settings run. In a cluster, each reserves a `share` of a core."""
    if isinstance(settings, Ray):
        from pineal.hosts.ray.cluster import Cluster

        return Cluster(settings, share)
    from pineal.hosts.process.lines import ThisMachine

    return ThisMachine()


def hosting(
    settings: Inline | Process | Maker, model: Model, faults: Faults, no_mind: Mind, *, lockstep: bool, strict: bool
) -> Hosting:
    if isinstance(settings, Maker):
        return settings._hosting(model, faults, no_mind)
    if isinstance(settings, Inline):
        budget = None if lockstep else settings.budget
        return Hosting(lambda seed: InlineHost(model, seed, faults, budget, lockstep=lockstep))
    # Here, so that a game which keeps its minds inline does not pay for the imports.
    from pineal.hosts.process.crew import Crew
    from pineal.hosts.process.host import ProcessHost

    crew = Crew(model, settings, lambda: site_of(settings, _SHARE), faults, lockstep=lockstep, strict=strict)
    return Hosting(
        lambda seed: ProcessHost(crew, seed, no_mind), crew.close, None if lockstep else settings.stale_after
    )
