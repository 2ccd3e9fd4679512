"""The founding of the town, and the running of it."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import pineal
from pineal.games.town import display, land, seasons, trades
from pineal.games.town.actions import barn, hills
from pineal.games.town.contract import contract
from pineal.games.town.country import contract as country
from pineal.games.town.country import layout, life
from pineal.games.town.country.mind import VILLAGER
from pineal.games.town.minds import companies, dragons, offices
from pineal.games.town.minds.barn import CATS, RATS
from pineal.games.town.realm import Realm
from pineal.games.town.speech import PLAYER
from pineal.games.town.things import (
    Almanac,
    Bank,
    Cat,
    Cave,
    Dragon,
    Guard,
    Hamlet,
    Lore,
    Notices,
    Party,
    Place,
    Rat,
    Ruin,
    Townsperson,
    Villager,
    Visitor,
    Warren,
)

_VERSION = 1  # Of what `state` gives.
_MOST_PEOPLE = 1_000_000
_NEAREST = 5  # Hamlets that the visitor has heard of.
_NEAR, _BEAT = 40, 2.0  # Cells from the focus that have full detail; and seconds between the looks of the rest.


class Town(pineal.Game):
    """It has no end. A run stops after so many more `days`, unless someone is playing."""

    settings: Mapping[str, Any] = {"days": 5, "rats": "learning", "people": len(trades.FOLK)}
    contract = contract
    level = land.LEVEL
    dt = 0.25
    legend = display.LEGEND
    looks = display.LOOKS
    player = PLAYER

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed, **settings)
        if self.settings["rats"] not in RATS:
            raise ValueError(f"the setting rats is {' or '.join(RATS)}; not {self.settings['rats']!r}")
        if not self.settings["days"] > 0:
            raise ValueError(f"the setting days is above 0; not {self.settings['days']!r}")
        if self.level is not land.LEVEL:
            raise ValueError("the town can be played only on its own level")
        people, fewest = self.settings["people"], len(trades.FOLK)
        if people % 1 or not fewest <= people <= _MOST_PEOPLE:
            raise ValueError(f"the setting people is a whole number from {fewest} to {_MOST_PEOPLE:,}; not {people!r}")
        self._villagers = int(people) - fewest
        if self._villagers:
            self.contract, self.level = country.contract, layout.level(layout.hamlets_for(self._villagers))
            self.looks = display.LOOKS | display.COUNTRY_LOOKS
            self.legend = f"{display.LEGEND}  v villager"
        self.realm = Realm(seed, self._enrol)
        self._away: Visitor | None = None  # While nobody is playing.

    @property
    def briefing(self) -> str:  # type: ignore[override]
        words = display.BRIEFING + display.COUNTRY_BRIEFING * bool(self._villagers)
        return words if self.played in (None, PLAYER) else ""

    def setup(self, world: pineal.World) -> None:
        realm, rng = self.realm, self.realm.rng
        self._begin(world, 0.0)
        for board in (Almanac("almanac"), Notices("notices"), Warren("warren")):
            realm.admit(board)
        for kind in ("Rat", "Dragon"):
            realm.admit(Lore(f"{kind.lower()} lore", kind))
        special: dict[str, Place] = {
            "bank": Bank("bank", land.middle("bank"), 500),
            "ruin": Ruin("ruin", land.middle("ruin")),
        }
        for name, vein in zip(land.CAVES, rng.sample(seasons.VEINS, len(land.CAVES)), strict=True):
            special[name] = Cave(name, land.middle(name), vein=vein)
        for name in land.REGIONS:
            realm.admit(special.get(name) or Place(name, land.middle(name)))
        for number, (id, craft) in enumerate(trades.FOLK.items()):
            goods = {good: rng.randint(want // 2, want) or 1 for good, want in trades.wants_of(craft).items()}
            one = Townsperson(id, land.spot("cottages", number), rng.randint(30, 90), goods, craft=craft)
            realm.admit(one).resolved = -rng.uniform(2, 10) * land.DAY
        for number, post in enumerate(land.POSTS):
            realm.admit(Guard(f"guard {number + 1}", post, number=number))
        for cave in sorted(realm.all(Cave), key=lambda cave: -cave.vein)[:3]:
            dragon = hills.newcomer(realm, cave, 100)
            dragon.born = -rng.uniform(0, 30) * land.DAY  # Or they would all grow old at once.
            realm.record(dragon, "dwell", "hills", f"the {cave.id}")
        for _ in range(8):
            rat = barn.new_rat(realm)
            rat.born, rat.rest = -rng.uniform(0, 8) * land.DAY, rng.randrange(36)
        barn.new_cat(realm)
        life.settle(realm, self._villagers, self.seed)
        realm.admit(Visitor(PLAYER, land.middle("road"), 80, {"armour": 1}))
        self._watch_over(world)

    def _begin(self, world: pineal.World, time: float) -> None:
        self.realm.world = world
        self.seconds = time + (1e9 if self.played is not None else self.settings["days"] * land.DAY)
        world.use_marks(Lore, Notices, Place, *((Villager, Hamlet) if self._villagers else ()))

    def _watch_over(self, world: pineal.World) -> None:
        self._bells = life.Bells(self.realm)
        if self._villagers:
            world.focus(self.played if self.played in self.realm.things else "square", beyond=_NEAR, every=_BEAT)

    def _enrol(self, thing: Any) -> None:
        """All but rats, cats and villagers know the lie of the land."""
        number = zlib.crc32(thing.id.encode()) % 12
        mind, params = None, dict[str, Any](team="almanac", number=number)
        match thing:
            case Townsperson(craft=craft):
                mind = offices.TOWNSFOLK[craft]
                params |= {"wants": trades.wants_of(craft), "number": list(trades.FOLK).index(thing.id)}
            case Villager():
                self.realm.world.add(thing, VILLAGER, params=(*thing.home, thing.seat))
                return
            case Guard():
                mind = offices.GUARD
            case Party() if not isinstance(thing, Visitor):
                mind, params = companies.COMPANY, params | companies.plans(thing)
            case Dragon():
                mind, params["team"] = dragons.DRAGON, "dragon lore"
            case Rat():
                mind = RATS[self.settings["rats"]]
                params = {"team": "rat lore", "bin": land.spot("granary", number)}
            case Cat():
                mind = CATS
        knows: list[Any] = [Place] if isinstance(thing, Townsperson | Guard | Party | Dragon) else []
        if isinstance(thing, Visitor):
            knows += self.realm.all(Hamlet)[:_NEAREST]
        self.realm.world.add(thing, mind, knows=knows, params=params if mind else None)

    def update(self, world: pineal.World, dt: float) -> None:
        if self.played != PLAYER and self._away is None:
            self._away = self.realm.things[PLAYER]
            world.remove(PLAYER)
        seasons.each_step(self.realm)
        self._bells.ring()

    def measures(self, world: pineal.World) -> Mapping[str, Any]:
        return display.measures(self.realm)

    def status(self, world: pineal.World) -> str:
        return display.status(self.realm, self.realm.things.get(str(self.played)))

    def draw(self, world: pineal.World) -> Iterator[display.Mark]:
        return display.marks(each for each in self.realm.things.values() if each is not self._away)

    def debrief(self, world: pineal.World) -> Iterator[str]:
        return display.debrief(self.realm, learning=self.settings["rats"] == "learning" and self.played is None)

    def state(self) -> dict[str, Any]:
        return {"version": _VERSION, "time": self.realm.now, **self.realm.state()}

    def restore(self, world: pineal.World, state: Any) -> None:
        if state["version"] > _VERSION:
            raise pineal.SaveError(f"this town is in format {state['version']}, and only {_VERSION} is known here")
        self._begin(world, state["time"])
        self.realm.restore(state)
        self._watch_over(world)
        for dragon in self.realm.all(Dragon):
            dragon.foe = None  # An attack that goes on is started afresh, and sets this again.
