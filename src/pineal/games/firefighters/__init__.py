"""A crew must put out a house fire and bring three victims out alive."""

from pineal.games.firefighters.game import Firefighters

__all__ = ["Firefighters"]
