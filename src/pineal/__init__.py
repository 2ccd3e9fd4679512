"""Pineal gives game characters minds of their own. The names here are the public API."""

from pineal.contract.contract import Contract
from pineal.contract.errors import ActionFailed, ContractError, SaveError
from pineal.contract.later import Later
from pineal.contract.trails import Trail
from pineal.facade import World
from pineal.game import Game
from pineal.hosts.inline import Inline
from pineal.hosts.process.settings import Process
from pineal.mind.agent import Agent
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.protocol.acl import Message
from pineal.protocol.explanation import Explanation
from pineal.protocol.happenings import Happening
from pineal.space.formats.contents import LevelObject
from pineal.space.level import Level, LevelError
from pineal.story.organisation import Organisation

__all__ = [
    "ActionFailed",
    "Agent",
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
    "SaveError",
    "Trail",
    "World",
]
