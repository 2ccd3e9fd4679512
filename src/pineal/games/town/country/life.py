"""The settling of the hamlets, and the ringing of their bells."""

import random

from pineal.games.town import land
from pineal.games.town.country import layout
from pineal.games.town.country.crafts import CRAFTS, SEATS
from pineal.games.town.realm import Realm
from pineal.games.town.things import Hamlet, Villager

_SIGNPOSTS = 500  # Only the nearest hamlets have one.
_LAGS = 30  # The bells are spread over so many delays,
_LAG = 0.5  # this many seconds apart, so that no step has to rouse the whole country.


def settle(realm: Realm, villagers: int, seed: int) -> None:
    """They draw on a chance of their own, and so take nothing from the town's."""
    rng = random.Random(f"{seed}/country")
    for number, corner in enumerate(layout.corners(layout.hamlets_for(villagers))):
        if number < _SIGNPOSTS:
            realm.admit(Hamlet(f"hamlet {number + 1}", layout.middle(corner, "green")))
        for seat, (name, craft) in enumerate(SEATS[: villagers - number * layout.HOUSEHOLD]):
            goods = {"bread": 1} | ({"grain": grain} if (grain := CRAFTS[craft].grain) else {})
            id, bed = f"{name} {number + 1}", layout.spot(corner, "cottage", seat)
            gold, hunger = rng.randint(20, 40), rng.randint(1, 3)
            realm.admit(Villager(id, bed, gold, goods, craft=craft, home=corner, seat=seat, hunger=hunger))


class Bells:
    """Each hamlet's bell rings the phases of the day up to five hours after the town's. Needs grow as it does."""

    def __init__(self, realm: Realm) -> None:
        self._realm = realm
        self._hearers: list[list[Villager]] = [[] for _ in range(_LAGS)]
        for number, each in enumerate(realm.all(Villager)):
            self._hearers[number // layout.HOUSEHOLD % _LAGS].append(each)

    def ring(self) -> None:
        for lag, hearers in enumerate(self._hearers):
            phase = land.PHASES[int((self._realm.now - lag * _LAG) // land.HOUR) % len(land.PHASES)]
            if hearers and hearers[0].phase != phase:
                for each in hearers:
                    each.phase, each.hunger, each.fatigue = phase, min(each.hunger + 1, 8), min(each.fatigue + 1, 8)
                self._realm.world.mark(*hearers)
