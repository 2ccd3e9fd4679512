"""Pineal gives game characters minds of their own. The names here are the public API."""

import importlib
from typing import TYPE_CHECKING, Any

from pineal.contract.contract import Contract
from pineal.contract.errors import ActionFailed, ContractError, RecordingError, SaveError
from pineal.contract.later import Later
from pineal.contract.trails import Trail
from pineal.facade import World
from pineal.game import Game
from pineal.hosts.inline import Inline
from pineal.hosts.process.settings import Process
from pineal.hosts.ray.settings import Ray
from pineal.mind.agent import Agent
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.protocol.acl import Message
from pineal.protocol.explanation import Explanation
from pineal.protocol.happenings import Happening
from pineal.space.formats.contents import LevelObject
from pineal.space.level import Level, LevelError
from pineal.story.organisation import Organisation

if TYPE_CHECKING:
    from pineal.accepting import accept
    from pineal.experiments.batch import Batch
    from pineal.experiments.running import batch
    from pineal.inspector.live import inspect
    from pineal.record.reading.replay import Replay
    from pineal.recording import Recording

# A shipped game needs none of these, so each is imported when it is first asked for.
_LATER = {
    "Recording": "recording",
    "Replay": "record.reading.replay",
    "inspect": "inspector.live",
    "accept": "accepting",
    "batch": "experiments.running",
    "Batch": "experiments.batch",
}


def __getattr__(name: str) -> Any:
    if name not in _LATER:
        raise AttributeError(f"module 'pineal' has no attribute {name!r}")
    return getattr(importlib.import_module(f"pineal.{_LATER[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LATER})


__all__ = [
    "ActionFailed",
    "Agent",
    "Batch",
    "Contract",
    "ContractError",
    "Explanation",
    "Game",
    "Goal",
    "Happening",
    "Inline",
    "Later",
    "Level",
    "LevelError",
    "LevelObject",
    "Message",
    "Mind",
    "Organisation",
    "Process",
    "Ray",
    "Recording",
    "RecordingError",
    "Replay",
    "SaveError",
    "Trail",
    "World",
    "accept",
    "batch",
    "inspect",
]
