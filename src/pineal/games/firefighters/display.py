"""How the game looks in the terminal, and what its debrief picks out."""

from collections.abc import Iterable, Iterator

import pineal
from pineal.games.firefighters import house
from pineal.games.firefighters.blaze import Blaze
from pineal.games.firefighters.things import Bystander, Engine, Firefighter, Point, Police, Victim

Mark = tuple[Point, str, str]

_FLOORS = {name: house.floor_of(name) for name in house.ROOMS}


def building(blaze: Blaze) -> Iterator[Mark]:
    for room in blaze.rooms.values():
        if room.smoke > 0.12:
            shade = "░░" if room.smoke < 0.5 else "▒▒"
            yield from ((cell, shade, "red" if room.heat > 150 else "grey50") for cell in _FLOORS[room.id])
    for door in blaze.doors:
        if not door.angle:
            yield door.pos, "XX" if door.locked else "++", "bold black on dark_goldenrod"
    for fire in blaze.fires:
        yield (fire.pos, "^^", "bold yellow on red") if fire.burning else (fire.pos, ",,", "grey50")


def people(
    engine: Engine, victims: Iterable[Victim], public: Iterable[Bystander | Police], crew: Iterable[Firefighter]
) -> Iterator[Mark]:
    yield engine.pos, "[]", "bold white on red"
    for person in public:
        yield person.pos, person.id[:2], "bold white on blue" if isinstance(person, Police) else "bold cyan"
    for victim in victims:
        yield victim.pos, victim.id[:2], "bold black on green" if victim.outside else "bold white on magenta"
    for member in crew:
        style = "bold white on magenta" if member.load else "bold black on yellow"
        yield member.pos, member.id[:2].title(), "bold black on white" if member.role == "commander" else style


class Debrief:
    """Listens for moments worth asking about, and afterwards asks whoever acted."""

    def __init__(self) -> None:
        self._moments: list[pineal.Happening] = []

    def __call__(self, happening: pineal.Happening) -> None:
        acted = happening.kind == "started" and happening.data["action"] in ("swap", "mask_up", "lift", "spray")
        if acted or (happening.kind == "event" and happening.data["class"] == "Backdraft"):
            self._moments.append(happening)

    def paragraphs(self, world: pineal.World, crew: list[str], success: bool) -> Iterator[str]:
        covered = set()
        for moment in self._moments:
            for who in moment.data["witnesses"] if moment.kind == "event" else [moment.who]:
                why = world.why(who, at=moment.time)
                over_an_order = why.action == "lift" and any(goal.asked_by == "chief" for goal in why.put_aside)
                topic = (moment.data.get("action", moment.kind), over_an_order)
                if topic not in covered:
                    covered.add(topic)
                    yield str(why)
        if not success:
            yield from (str(world.why(who)) for who in crew)
