"""Any Pineal game as a PettingZoo parallel environment, in which some bodies learn while minds run the rest."""

from pineal.contract.extras import require

require("gymnasium", "gymnasium", "pettingzoo")
require("pettingzoo", "pettingzoo", "pettingzoo")

from pineal.engines.pettingzoo.environment import GameEnv  # noqa: E402

__all__ = ["GameEnv"]
