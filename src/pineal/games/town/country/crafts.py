"""Who lives in a hamlet, and what each makes. At the town's usual prices, each of four earns what it spends."""

from typing import NamedTuple


class Craft(NamedTuple):
    """A day's work makes a `batch` of its `ware`, from so much `grain`."""

    place: str
    ware: str
    batch: int
    grain: int


CRAFTS = {
    "farmer": Craft("field", "grain", 6, 0),
    "baker": Craft("bakehouse", "bread", 4, 10),
    "brewer": Craft("alehouse", "ale", 4, 2),
}
# By seat. The last hamlet may have only the first few.
SEATS = (("hob", "farmer"), ("maud", "baker"), ("joan", "farmer"), ("col", "brewer"))
