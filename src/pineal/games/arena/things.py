"""What is in the arena, and the figures of its rules. Lengths are in cells, and times in seconds."""

from dataclasses import dataclass
from typing import NamedTuple

Point = tuple[float, float]

SIGHT, CONE, SPEED = 32, 150, 5.0
TANK_SIGHT, TANK_CONE = 20, 120  # Through a slit.
HEALTH, HURT, ARMOUR, MEDKIT = 100, 50, 75, 50
AIMING = 0.8  # From raising a weapon to the first shot, unless braced.
BRACING = 0.5  # For which a bot must have neither moved nor turned.
TURNING = 0.4
REACH = 0.8  # Of an item.
SURPRISE = 2  # Multiplies the damage to one that is not fighting back.
DAZED = 1.0  # After coming back to life.
RESPAWN = {"shotgun": 15.0, "rifle": 12.0, "armour": 12.0, "medkit": 15.0}
PRIZES = ("rifle", "armour")
FIRST_PRIZES = 9.0  # When those first appear in a match.


class Weapon(NamedTuple):
    range: float
    damage: int
    reload: float
    shots: int  # That come with it. The blaster never runs out.


WEAPONS = {"blaster": Weapon(8, 16, 0.5, 0), "shotgun": Weapon(8, 22, 0.5, 12), "rifle": Weapon(9, 28, 0.5, 12)}


def better_weapon(held: str, found: str) -> str:
    return found if WEAPONS[found].damage >= WEAPONS[held].damage else held


@dataclass
class Bot:
    id: str
    pos: Point
    team: str
    facing: float = 0.0
    room: str = ""
    weapon: str = "blaster"
    shots: int = 0
    health: int = HEALTH
    armour: int = 0
    hit_from: Point | None = None  # Until it has turned to look.
    aim: str | None = None  # Whom it is shooting at.
    loaded_in: float = AIMING
    still: float = 0.0  # For how long.
    braced: bool = False
    stance: tuple[float, ...] = ()  # Its place and its facing, a step ago.
    pace: float = SPEED
    sight: float = SIGHT
    cone: float = CONE
    carrying: bool = False
    radio: bool = True
    life: int = 0
    dazed: float = 0.0  # Seconds until it can act, or be harmed, again.
    began: float = 0.0  # When the match did.
    style: str = "learns"
    result: float | None = None  # Between matches: 1 for a win, 0 for a loss and 0.5 for a draw.

    def pick_up(self, weapon: str) -> None:
        """It comes loaded. One that is worse than its own is of no use."""
        if better_weapon(self.weapon, weapon) == weapon:
            self.weapon, self.shots = weapon, WEAPONS[weapon].shots


@dataclass
class Door:
    """For each of its two rooms, `ends` has a point just inside. `nooks` has one beside the door, if there is room."""

    id: str
    pos: Point
    ends: dict[str, Point]
    nooks: dict[str, Point]


@dataclass
class Item:
    """While it is not `up`, a dial on its stand shows when it is `due`."""

    id: str
    pos: Point
    kind: str
    room: str
    up: bool = True
    due: float | None = None


@dataclass
class Flag:
    id: str
    pos: Point
    team: str
    home: Point
    carrier: str | None = None
    away: bool = False
