"""Monte Carlo tree search over a model of your own: a `Search` by itself, or a `Lookahead` as a brain."""

from pineal.brains.search.lookahead import Lookahead
from pineal.brains.search.model import Chance
from pineal.brains.search.results import Option, Result
from pineal.brains.search.searching import Search

__all__ = ["Chance", "Lookahead", "Option", "Result", "Search"]
