"""Levels, paths, steering, senses and tactical maps. Arrays in, arrays out: nothing here knows of worlds or minds.

The names in `__all__` are public. Each is imported when it is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pineal.space import steering
    from pineal.space.level import Level
    from pineal.space.routing import Graph, Pathfinder
    from pineal.space.scent import Scent
    from pineal.space.sound import Sound
    from pineal.space.tactics import Influence, Tactics

__all__ = ["Graph", "Influence", "Level", "Pathfinder", "Scent", "Sound", "Tactics", "steering"]

_HOMES = {
    "Graph": "routing",
    "Influence": "tactics",
    "Level": "level",
    "Pathfinder": "routing",
    "Scent": "scent",
    "Sound": "sound",
    "Tactics": "tactics",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = importlib.import_module(f"{__name__}.{_HOMES.get(name, name)}")
    return getattr(module, name) if name in _HOMES else module
