"""Pineal in an Evennia game: rooms and exits are the level, `say` is the voice channel, and commands are actions."""

from pineal.contract.extras import require

require("evennia", "Evennia", "evennia")

from pineal.engines.evennia.mud import Mud  # noqa: E402
from pineal.engines.evennia.voices import Audible  # noqa: E402

__all__ = ["Audible", "Mud"]
