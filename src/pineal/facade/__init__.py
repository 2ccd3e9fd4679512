"""The public World: it wires the game's side to a host, and to a recording."""

from pineal.facade.world import World

__all__ = ["World"]
