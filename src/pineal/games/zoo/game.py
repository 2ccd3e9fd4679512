"""The set-up, the rules of time, and who has won."""

import dataclasses
import math
import random
from collections.abc import Iterator, Mapping
from typing import Any, Literal, TypeVar

import pineal
from pineal.games.zoo import cast, display, missions
from pineal.games.zoo.cast import SEATS
from pineal.games.zoo.contract import contract
from pineal.games.zoo.grounds import grounds
from pineal.games.zoo.minds import animals, ghost, guards, people, players, watching
from pineal.games.zoo.missions import ANIMALS, CLOSING
from pineal.games.zoo.things import Animal, Cart, Creature, Gate, Ghost, Guard, Item, Noise, Office, Person, Player

T = TypeVar("T")

_VERSION = 1  # Of what `state` gives.
_KINDS = {"warden": "Warden", "monkey": "Monkey"}  # These perceive, or are perceived, in ways of their own.
_GIVES_WAY = 65.0  # When a worn gate does.


class Zoo(pineal.Game):
    """It succeeds if the first seat's mission does, or if the ghost gets out."""

    settings: Mapping[str, Any] = {"seats": 4, "mission": "", "negotiate": True, "cheat": "nobody", "ghost": False}
    contract = contract
    dt = 0.2
    legend = display.LEGEND
    looks = display.LOOKS

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed, **settings)
        if self.level is not None:
            raise ValueError("the zoo is laid out by its seed, and takes no level")
        self.grounds, rng = grounds(seed), random.Random(seed)
        self.level, self.haunted = self.grounds.level, self.settings["ghost"]
        self.office = Office("office", ANIMALS, rng.choice([ANIMALS - 3] * 3 + [missions.STRICT]))
        drawn = _drawn(self.settings, rng)
        self.things: dict[str, Any] = {each.id: each for each in cast.populate(self.grounds, rng, drawn)}
        self.player = "ghost" if self.haunted else SEATS[0]
        self.seconds = 300.0 if self.haunted else 180.0
        self._places: dict[str, Any] = {}

    @property
    def briefing(self) -> str:  # type: ignore[override]
        return display.briefing(self.things.get(str(self.played or self.player)), self.office, self.seed)

    def all(self, kind: type[T]) -> list[T]:
        return [each for each in self.things.values() if isinstance(each, kind)]

    def setup(self, world: pineal.World) -> None:
        world.add(self.office)
        for thing in self.things.values():
            mind, params = self._mind(thing)
            world.add(thing, mind, kind=_KINDS.get(thing.id), knows=self._known_to(thing), params=params)

    def _known_to(self, thing: Any) -> list[Any]:
        match thing:
            case Player():
                return [Gate, Item, "warden", *(each for each in self.all(Player) if each is not thing)]
            case Person(id="warden"):
                return [Gate, Item]
            case Ghost():
                return [Gate, Cart]
            case Creature():
                return [Gate]
        return []

    def _mind(self, thing: Any) -> tuple[pineal.Mind | None, Any]:
        spots = random.Random(f"{self.seed} {thing.id}").sample(self.grounds.spots, 2)
        own = {"seed": self.seed, "suspicions": {}}
        match thing:
            case Animal(species=species):
                haunt = random.Random(f"{self.seed} {species}").choice(self.grounds.spots)
                return animals.ANIMALS[species], {"own": f"{species} gate", "monkey": "monkey gate", "haunt": haunt}
            case Guard():
                return guards.GUARD, {"post": spots[0], "beat": spots[1]}
            case Player(id=id, mission=mission):
                tasks = list(missions.tasks(self.seed)[mission])
                return players.PLAYER, own | {
                    "tasks": tasks,
                    "rivals": self._rivals(id),
                    "cheats": id == self.settings["cheat"],
                }
            case Person(id=id):
                return {"warden": watching.WARDEN, "scientist": people.SCIENTIST}.get(id, people.PERSON), own
            case Ghost():
                return ghost.GHOST, own
        return None, None

    def _rivals(self, id: str) -> list[str | None]:
        """For each of three turns, whom it is to call. Each pair meets once, and a human opens talks of its own."""
        seats = [each.id for each in self.all(Player) if each.id != self.played]
        if not self.settings["negotiate"] or len(seats) < 2:
            return []
        place = SEATS.index(id)
        return [
            SEATS[other] if (other := place ^ turn) > place and SEATS[other] in seats else None for turn in (1, 2, 3)
        ]

    def update(self, world: pineal.World, dt: float) -> None:
        for creature in self.all(Creature):
            self._tend(world, creature, dt)
        for gate in self.all(Gate):
            gate.open |= gate.worn and world.time >= _GIVES_WAY
        for animal in self.all(Animal):
            if self._is_out(animal):
                world.remove(self.things.pop(animal.id))
        if "bear" in self.things and math.dist(self.things["bear"].pos, self.things["spare gate"].beyond) < 1:
            self.things["spare gate"].open = False  # It swings to.
        self.office.caged = sum(each.cage is not None for each in self.all(Animal))
        for player in self.all(Player):
            if player.busy or self._places.get(player.id, player.pos) != player.pos:
                player.effort, player.worked = player.effort + dt, world.time
            self._places[player.id] = player.pos
            if not player.result and (result := self._result(player.mission, world.time)):
                player.result, player.ended = result, world.time

    def _tend(self, world: pineal.World, creature: Creature, dt: float) -> None:
        creature.cage = self.grounds.cage_at(creature.pos)
        if creature.asleep:
            creature.asleep = max(creature.asleep - dt, 0)
            if not isinstance(creature, Guard):  # A guard's machine has a state for it.
                world.interrupt(creature, dt * 1.5)
        if isinstance(creature, Person):
            creature.chilled = max(creature.chilled - dt, 0)
            if creature.busy.startswith("force") and world.time % 1 < dt:
                world.emit(Noise(creature.pos))

    def _is_out(self, thing: Any) -> bool:
        return any(
            self.things[name].open and math.dist(thing.pos, self.things[name].pos) < 0.6 for name in self.grounds.exits
        )

    def _result(self, mission: str, time: float) -> str:
        monkey, bear = self.things.get("monkey"), self.things.get("bear")
        won, lost = {
            "tiger": ("tiger" not in self.things, False),
            "bear": (bear and bear.cage == "spare" and not self.things["spare gate"].open, not bear),
            "keep": (time >= CLOSING, self.office.caged < self.office.least),
            "monkey": (time >= CLOSING, not monkey or monkey.mauled or (time >= CLOSING and not monkey.cage)),
        }[mission]
        return "failure" if lost else "success" if won else ""

    def outcome(self, world: pineal.World) -> Literal["success", "failure"] | None:
        if self.haunted:
            spirit = self.things["ghost"]
            return "failure" if spirit.caught else "success" if self._is_out(spirit) else None
        own = self.things[self.played if self.played in SEATS else SEATS[0]]
        waiting = [own] if self.played else self.all(Player)
        return own.result if all(each.result for each in waiting) else None

    def measures(self, world: pineal.World) -> Mapping[str, Any]:
        seats = self.all(Player)
        if self.haunted:
            return {"carts_moved": sum(each.moved for each in self.all(Cart))}
        done = sum(each.result == "success" for each in seats)
        return {
            "caged": self.office.caged,
            "missions_done": done,
            "effort": round(sum(each.effort for each in seats), 1),
        }

    def score(self, world: pineal.World) -> Mapping[str, float]:
        """A mission that lasts until closing time counts from when its owner could rest."""
        if self.outcome(world) != "success":
            return {"Not done": 0}
        own: Any = self.things.get(str(self.played or self.player))  # An animal that has got out is gone.
        seconds = own.worked if getattr(own, "mission", "") in ("keep", "monkey") else world.time
        right = sum(self.things[who].mission == guess for who, guess in getattr(own, "guesses", {}).items())
        return {"Done": 500, "Seconds taken": -round(seconds), **({"Missions guessed": 10 * right} if right else {})}

    def status(self, world: pineal.World) -> str:
        return display.status(self.things.get(str(self.played)), self.office)

    def draw(self, world: pineal.World) -> Iterator[display.Mark]:
        return display.marks(self.things.values())

    def debrief(self, world: pineal.World) -> Iterator[str]:
        if self.haunted:
            return (str(world.why(each)) for each in self.all(Person))
        return display.debrief(self.all(Player), self.office, self.things["warden"])

    def state(self) -> dict[str, Any]:
        fields = {id: dataclasses.asdict(thing) for id, thing in self.things.items()}
        return {"version": _VERSION, "things": fields, "office": dataclasses.asdict(self.office)}

    def restore(self, world: pineal.World, state: Any) -> None:
        if state["version"] > _VERSION:
            raise pineal.SaveError(f"this zoo is in format {state['version']}, and only {_VERSION} is known here")
        self.things = {id: type(self.things[id])(**fields) for id, fields in state["things"].items()}
        self.office = Office(**state["office"])
        for person in self.all(Person):
            person.busy = ""  # Work that goes on is started afresh.
        self.setup(world)


def _drawn(settings: Mapping[str, Any], rng: random.Random) -> list[str]:
    """Each seat's mission."""
    drawn, first = rng.sample(list(missions.TEXTS), len(missions.TEXTS)), settings["mission"]
    if first not in ("", *drawn):
        raise ValueError(f"the setting mission is one of {', '.join(missions.TEXTS)}; not {first!r}")
    if settings["seats"] not in (1, 2, 3, 4):
        raise ValueError(f"the setting seats is a whole number from 1 to 4; not {settings['seats']!r}")
    if settings["cheat"] not in ("nobody", *(seats := SEATS[: int(settings["seats"])])):
        raise ValueError(f"the setting cheat is nobody, or one of {', '.join(seats)}; not {settings['cheat']!r}")
    return [] if settings["ghost"] else sorted(drawn, key=lambda mission: mission != first)[: int(settings["seats"])]
