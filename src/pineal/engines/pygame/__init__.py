"""Pineal in a pygame-ce game: sprites as entities, and an overlay that shows what they think."""

from pineal.contract.extras import command_for, require

if not getattr(require("pygame", "pygame-ce", "pygame"), "IS_CE", False):
    raise ImportError(
        "pineal.engines.pygame needs pygame-ce, and pygame is installed in its place; "
        f"run: pip uninstall pygame, and then: {command_for('pygame')}"
    )

from pineal.engines.pygame.overlay import Overlay
from pineal.engines.pygame.sprites import Group, Position

__all__ = ["Group", "Overlay", "Position"]
