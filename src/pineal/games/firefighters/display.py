"""How the game looks in the terminal, and what its debrief picks out."""

from collections.abc import Iterable, Iterator

import pineal
from pineal.games.firefighters.blaze import Blaze
from pineal.games.firefighters.things import Bystander, Engine, Firefighter, Point, Police, Victim

Mark = tuple[Point, str, str]


def building(blaze: Blaze) -> Iterator[Mark]:
    for room in blaze.rooms.values():
        if room.smoke > 0.12:
            shade = "░░" if room.smoke < 0.5 else "▒▒"
            style = "red" if room.heat > 150 else "grey50"
            yield from ((cell, shade, style) for cell in blaze.house.floors[room.id])
    for door in blaze.doors:
        if not door.angle:
            yield door.pos, "XX" if door.locked else "++", "bold white on orange4"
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
        yield member.pos, member.id[:2].title(), "bold black on white" if member.job == "commander" else style


class Debrief:
    """Listens for moments worth asking about, and afterwards asks whoever acted."""

    def __init__(self) -> None:
        self._moments: list[pineal.Happening] = []

    def __call__(self, happening: pineal.Happening) -> None:
        acted = happening.kind == "started" and happening.data["action"] in ("swap", "mask_up", "lift", "spray")
        if acted or (happening.kind == "event" and happening.data["class"] == "Backdraft"):
            self._moments.append(happening)

    def paragraphs(self, world: pineal.World, crew: list[str], success: bool) -> Iterator[str]:
        """The first moment of each kind in a sentence. Then in full, one rescue; or after a defeat, all the crew."""
        firsts: dict[str, pineal.Explanation] = {}
        rescues = []
        for moment in self._moments:
            for who in moment.data["witnesses"] if moment.kind == "event" else [moment.who]:
                why = world.why(who, at=moment.time)
                firsts.setdefault(moment.data.get("action", moment.kind), why)
                rescues += [why] * (why.action == "lift")
        over_an_order = [why for why in rescues if any(goal.asked_by == "chief" for goal in why.put_aside)]
        in_full = (over_an_order or rescues)[:1] if success else [world.why(who) for who in crew]
        for why in firsts.values():
            if why not in in_full:
                notes = [note for goal in why.chain for note in goal.notes]
                yield "\n  ".join([f"At {why.time:.1f} s, {why.summary}", *notes])
        yield from map(str, in_full)
