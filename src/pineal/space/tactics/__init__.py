"""Tactical maps: cover, influence, rooms and chokepoints, and a query that weighs places by them."""

from pineal.space.tactics.influence import Influence
from pineal.space.tactics.maps import Tactics

__all__ = ["Influence", "Tactics"]
