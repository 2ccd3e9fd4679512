"""Fuzzy logic: sets, hedges, and systems of rules that are called with numbers or used as brains."""

from pineal.brains.fuzzy.sets import (
    Set,
    bell,
    discrete,
    extremely,
    gaussian,
    indeed,
    left_shoulder,
    points,
    right_shoulder,
    seldom,
    sigmoid,
    slightly,
    somewhat,
    trapezoid,
    triangle,
    very,
)
from pineal.brains.fuzzy.system import System
from pineal.brains.fuzzy.variables import linear

__all__ = [
    "Set",
    "System",
    "bell",
    "discrete",
    "extremely",
    "gaussian",
    "indeed",
    "left_shoulder",
    "linear",
    "points",
    "right_shoulder",
    "seldom",
    "sigmoid",
    "slightly",
    "somewhat",
    "trapezoid",
    "triangle",
    "very",
]
