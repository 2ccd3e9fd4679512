"""How fire, heat, smoke and oxygen spread. Each room is one well-mixed zone, joined to others by its doors."""

import random

from pineal.games.firefighters.house import House
from pineal.games.firefighters.things import AMBIENT, Door, Fire, Point, Room

# All rates are per second. "Per flame" is for one fire at full strength in fresh air.
GROWTH = 0.03
SPREAD = 0.05  # The chance, per flame, of lighting a neighbouring cell.
HEATING = 14.0  # Degrees, per flame.
COOLING = 0.02  # Of the heat above ambient.
BREATHING = 0.025  # Oxygen used, per flame.
SMOKING = 0.012
DRAUGHT_OPEN, DRAUGHT_SHUT = 0.1, 0.002  # The share of a room's air that is changed through one door.

STARVED = 0.35  # Below this much oxygen a fire smoulders, and does not spread.
FLASH_POINT = 200.0  # A starved room this hot gives a backdraft when it is opened.
HOT_DOOR = 150.0  # A door blisters when the room on either side is this hot.


class Blaze:
    def __init__(self, house: House, rooms: dict[str, Room], doors: list[Door], rng: random.Random) -> None:
        self.house = house
        self.rooms = rooms
        self.doors = doors
        self.fires: list[Fire] = []
        self._rng = rng
        self._room_of: dict[Fire, Room] = {}

    @property
    def burning(self) -> list[Fire]:
        return [fire for fire in self.fires if fire.burning]

    def light(self, pos: Point) -> None:
        """Nothing catches outdoors, in a wall or a shut door, or where a fire has already been."""
        room = self.house.room_at(pos)
        shut = any(door.pos == pos and not door.angle for door in self.doors)
        spent = any(fire.pos == pos for fire in self.fires)
        if room and pos in self.house.ground and not shut and not spent:
            self.fires.append(Fire(f"fire {len(self.fires) + 1}", pos))
            self._room_of[self.fires[-1]] = self.rooms[room]

    def relight(self, fires: list[Fire]) -> None:
        self.fires = fires
        self._room_of = {fire: self.rooms[self.house.room_at(fire.pos) or ""] for fire in fires}

    def primed(self, door: Door) -> Room | None:
        """The room that would give a backdraft through this door."""
        rooms = [self.rooms[side] for side in door.sides if side]
        return next((room for room in rooms if room.heat > FLASH_POINT and room.oxygen < STARVED), None)

    def flash(self, room: Room) -> None:
        """The backdraft's blast: unburnt gases go up, and every fire in the room leaps."""
        room.heat += 150
        room.oxygen = max(room.oxygen, 2 * STARVED)
        for fire in self.burning:
            if self._room_of[fire] is room:
                fire.strength = 1.0
                self._spread(fire)

    def update(self, dt: float) -> None:
        for room in self.rooms.values():
            room.burning = False
            room.heat -= COOLING * (room.heat - AMBIENT) * dt
        for fire in self.burning:
            self._burn(fire, self._room_of[fire], dt)
        open_air = Room("open air", (0, 0))
        for door in self.doors:
            a, b = (self.rooms[side] if side else open_air for side in door.sides)
            door.hot = max(a.heat, b.heat) > HOT_DOOR
            share = (DRAUGHT_OPEN if door.angle else DRAUGHT_SHUT) * dt
            for what in ("heat", "smoke", "oxygen"):
                flow = (getattr(a, what) - getattr(b, what)) * share
                setattr(a, what, getattr(a, what) - flow)
                setattr(b, what, getattr(b, what) + flow)

    def _burn(self, fire: Fire, room: Room, dt: float) -> None:
        flame = fire.strength * room.oxygen
        room.burning = True
        room.heat += HEATING * flame * dt
        room.oxygen = max(room.oxygen - BREATHING * flame * dt, 0.0)
        room.smoke = min(room.smoke + SMOKING * fire.strength * dt, 1.0)
        if room.oxygen >= STARVED:
            fire.strength = min(fire.strength + GROWTH * dt, 1.0)
            if self._rng.random() < SPREAD * flame * dt:
                self._spread(fire)

    def _spread(self, fire: Fire) -> None:
        dx, dy = self._rng.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])
        self.light((fire.pos[0] + dx, fire.pos[1] + dy))
