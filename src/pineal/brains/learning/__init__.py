"""Learning from play: what a player will do next, and which tactic works."""

from pineal.brains.learning.experience import Advice, Experience
from pineal.brains.learning.learner import Learner
from pineal.brains.learning.patterns import Patterns, Prediction
from pineal.brains.learning.predictor import Predictor

__all__ = ["Advice", "Experience", "Learner", "Patterns", "Prediction", "Predictor"]
