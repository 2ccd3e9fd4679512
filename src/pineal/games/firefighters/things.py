"""The game's own objects. They know nothing of Pineal."""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]
Job = Literal["commander", "opener", "sprayer", "hand"]
Tool = Literal["axe", "extinguisher"]
Post = Literal["inside", "outside"]

AMBIENT = 20.0  # Degrees Celsius.


@dataclass(eq=False)
class Room:
    id: str
    pos: Point
    heat: float = AMBIENT
    smoke: float = 0.0  # From clear, 0, to blinding, 1.
    oxygen: float = 1.0  # As a share of fresh air's.
    burning: bool = False


@dataclass(eq=False)
class Door:
    id: str
    pos: Point
    sides: tuple[str, str | None]  # The rooms that it joins. None is the open air.
    locked: bool = False
    hot: bool = False
    angle: float = 0.0  # Of its hinge, in degrees.


@dataclass(eq=False)
class Fire:
    id: str
    pos: Point
    strength: float = 0.2  # Up to 1.
    burning: bool = True


@dataclass(eq=False)
class Victim:
    id: str
    pos: Point
    health: float = 100.0
    carrier: "Firefighter | None" = None
    indoors: bool = True
    outside: bool = False  # Laid down out of doors.
    treated: bool = False


@dataclass(eq=False)
class Firefighter:
    id: str
    pos: Point
    job: Job  # What it is trained for. The story casts its role from that.
    tool: Tool | None = None
    post: Post | None = None  # Only those posted inside have breathing sets.
    load: Victim | None = None
    checked_in: bool = False
    watching: bool = False  # It keeps an eye on the whole house from outside.
    black_marks: int = 0
    burnt: bool = False
    view: float = 12.0
    pace: float = 3.0


@dataclass(eq=False)
class Engine:
    id: str
    pos: Point
    breathing_sets: int = 1
    siren: bool = False


@dataclass(eq=False)
class Bystander:
    id: str
    pos: Point


@dataclass(eq=False)
class Police:
    id: str
    pos: Point


@dataclass
class Cry:
    pos: Point


@dataclass
class Backdraft:
    """Air rushing into a starved room. The blast follows a moment later."""

    pos: Point
