"""How the game looks in the terminal and the inspector, and what its debrief picks out."""

from collections.abc import Iterable, Iterator
from typing import Any

import pineal
from pineal.games.firefighters.blaze import Blaze
from pineal.games.firefighters.things import Bystander, Engine, Firefighter, Point, Police, Victim

Mark = tuple[Point, str, str]

LOOKS: Any = {
    "Room": [
        {"when": "me.burning", "shape": "area", "color": "#e8502a48"},
        {"when": "me.smoky", "shape": "area", "color": "#c8ccd430"},
        {"shape": "area", "color": "#ffffff08"},
    ],
    "Door": [
        {"when": "me.open", "size": 0.3, "color": "#a9784a", "label": False},
        {"when": "me.locked", "color": "#b8453c", "label": False},
        {"color": "#a9784a", "label": False},
    ],
    "Fire": [
        {"when": "me.burning", "shape": "flame", "size": 1.1, "color": "#ff7a2e", "label": False},
        {"shape": "flame", "size": 0.6, "color": "#5d6675", "label": False},
    ],
    "Victim": [
        {"when": "not me.alive", "shape": "cross", "size": 0.8, "color": "#8a93a3"},
        {"when": "me.outside", "shape": "cross", "size": 0.8, "color": "#5fd393"},
        {"shape": "cross", "size": 0.8, "color": "#f28cb1"},
    ],
    "Firefighter": [{"when": "me.job == 'commander'", "color": "#f4f6fa"}, {"color": "#f5b83d"}],
    "Bystander": {"color": "#5cc8e8", "size": 0.65},
    "Police": {"color": "#6f8dff"},
    "Engine": {"shape": "square", "size": 1.1, "color": "#e0443a"},
}

BRIEFING = """A house is on fire, with three people inside. You command a crew of four.

Sound the alarm at the engine, then size up the house. When the crew has checked in, they go in.

They think for themselves, but they do not know all that you do. Listen to the neighbours, and radio what you learn \
and what you want done. If someone does not obey, ask why. When all are out and have reported back, stand down."""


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
                if who not in crew:  # A player keeps their reasons to themselves.
                    continue
                why = world.why(who, at=moment.time)
                firsts.setdefault(moment.data.get("action", moment.kind), why)
                if why.action == "lift":
                    rescues.append(why)
        over_an_order = [why for why in rescues if any(goal.asked_by == "chief" for goal in why.put_aside)]
        in_full = (over_an_order or rescues)[:1] if success else [world.why(who) for who in crew]
        for why in firsts.values():
            if why not in in_full:
                notes = [note for goal in why.chain for note in goal.notes]
                yield "\n  ".join([f"At {why.time:.1f} s, {why.summary}", *notes])
        yield from map(str, in_full)
