"""The game's objects. Each field is plain data, so that a save can hold it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from pineal.games.town.land import DAY, Point
from pineal.games.town.trades import CALLINGS

if TYPE_CHECKING:
    from pineal.games.town.realm import Realm

HEALTH = 100
GUARDS = 2  # At the bank, in quiet times.
PLENTY = 12  # Gold a day for each dragon in a cave, at which more come, and they breed.


@dataclass
class Place:
    id: str
    pos: Point


@dataclass
class Hamlet:
    """It is no Place, since all the town knows those."""

    id: str
    pos: Point


@dataclass
class Holder:
    """Whatever can have money or goods."""

    id: str
    pos: Point
    gold: int = 0
    goods: dict[str, int] = field(default_factory=dict)


@dataclass
class Bank(Place, Holder):
    guards: int = GUARDS
    alarmed: float = 0.0  # When the guard was last doubled.
    raided: float = -DAY  # When someone last tried to rob it.


@dataclass
class Cave(Place, Holder):
    vein: int = 0  # The gold that comes loose in a day.
    dwellers: int = 0


@dataclass
class Ruin(Place, Holder):
    pass


@dataclass
class Creature(Holder):
    born: float = 0.0
    if TYPE_CHECKING:
        realm: ClassVar[Realm]  # Each is given its own on being admitted. It is no field, and so is not saved.


@dataclass
class Person(Creature):
    pass


@dataclass
class Townsperson(Person):
    """A need grows by 1 in each phase of the day."""

    craft: str = ""
    hunger: int = 0
    fatigue: int = 0
    loneliness: int = 0
    ambition: str = ""
    resolved: float = 0.0  # When it took that up, or achieved the last.
    house: int = 0


@dataclass
class Villager(Person):
    """`phase` is what its hamlet's bell last rang, and `home` is that hamlet's corner."""

    craft: str = ""
    home: Point = (0.0, 0.0)
    seat: int = 0
    phase: str = "night"
    hunger: int = 0
    fatigue: int = 0


@dataclass
class Guard(Person):
    number: int = 0


@dataclass
class Party(Person):
    """Adventurers who go about as one."""

    size: int = 3
    health: int = HEALTH

    @property
    def calling(self) -> str:
        return next((CALLINGS[good] for good in reversed(self.goods) if good in CALLINGS), "rabble")


@dataclass
class Visitor(Party):
    """The player's."""


@dataclass
class Dragon(Creature):
    lair: str = ""
    health: int = HEALTH
    foe: str | None = None
    defeats: int = 0  # At this lair.
    scars: int = 0  # Defeats in all.
    beaten: bool = False  # It has lost a fight since it last found a charm.
    broody: float = 0.0  # When it may next breed.


@dataclass
class Rat(Creature):
    vigour: int = 60
    litters: int = 0
    rest: int = 36  # Hours until it may breed.
    smells_cat: bool = False


@dataclass
class Cat(Creature):
    hunger: int = 0
    meals: int = 0  # Since its last kitten.


# Boards.


@dataclass
class Almanac:
    id: str
    phase: str = "morning"
    mayor: str = "banker"


@dataclass
class Notices:
    """Each headline is a fact's parts, and then its words."""

    id: str
    headlines: list[Any] = field(default_factory=list)


@dataclass
class Warren:
    id: str
    rats: int = 0
    grain: int = 0


@dataclass
class Lore:
    """What a whole kind has learnt."""

    id: str
    kind: str
    memory: dict[str, Any] = field(default_factory=dict)
