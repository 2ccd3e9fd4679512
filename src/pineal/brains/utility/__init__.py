"""Utility AI: every option is scored, and the best is followed. See docs/utility.md."""

from pineal.brains.utility.brain import Utility
from pineal.brains.utility.bulk import Scores
from pineal.brains.utility.curves import Curve, bell, exponential, linear, logistic, logit, points, power, step
from pineal.brains.utility.declaring import consider, outcome
from pineal.brains.utility.needs import levels

__all__ = [
    "Curve",
    "Scores",
    "Utility",
    "bell",
    "consider",
    "exponential",
    "levels",
    "linear",
    "logistic",
    "logit",
    "outcome",
    "points",
    "power",
    "step",
]
