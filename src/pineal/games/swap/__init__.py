"""Two firefighters each hold the tool that the other needs. Every engine's sample plays this."""

from pineal.games.swap.game import Swap

__all__ = ["Swap"]
