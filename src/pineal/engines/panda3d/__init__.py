"""Pineal in a Panda3D game: node paths as entities, stepped by the task manager, and seeing by collision rays."""

from pineal.contract.extras import require

require("panda3d.core", "Panda3D", "panda3d")

from pineal.engines.panda3d.nodes import Entity  # noqa: E402
from pineal.engines.panda3d.scene import Scene  # noqa: E402

__all__ = ["Entity", "Scene"]
