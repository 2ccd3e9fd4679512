"""Bots that are hierarchies of operators, and that anticipate, learn and talk, fight in rooms and halls."""

from pineal.games.arena.game import Arena

__all__ = ["Arena"]
