"""How the town looks, and what is said of it."""

from collections.abc import Iterable, Iterator
from typing import Any

from pineal.games.town import land
from pineal.games.town.actions.barn import instinct
from pineal.games.town.land import Point
from pineal.games.town.realm import Realm
from pineal.games.town.things import Cat, Cave, Dragon, Guard, Hamlet, Party, Rat, Townsperson, Villager, Visitor

Mark = tuple[Point, str, str]

LEGEND = "Townspeople by initials  gd guard  @@ you  ++ company  DR dragon  $$ gold  ct cat  r rat"
_GROUNDS = {"fields": "#8fae4a40", "square": "#c8b48a26", "mine": "#8d97a833", "road": "#c8b48a26"}
LOOKS: Any = {
    "Place": [
        *({"when": f"me == '{name}'", "shape": "area", "color": color} for name, color in _GROUNDS.items()),
        {"shape": "area", "color": "#a9784a33"},
    ],
    "Cave": [
        {"when": "me.vein >= 30", "shape": "area", "color": "#f5b83d70"},
        {"when": "me.vein >= 12", "shape": "area", "color": "#f5b83d38"},
        {"shape": "area", "color": "#8d97a822"},
    ],
    "Townsperson": {"color": "#5cc8e8", "size": 0.9},
    "Guard": {"color": "#b9a0ff", "shape": "square", "size": 0.8, "label": False},
    "Party": {"color": "#5fd393", "shape": "diamond", "size": 1.3},
    "Visitor": {"color": "#ffffff", "shape": "diamond", "size": 1.3},
    "Dragon": [
        {"when": "me.foe is not None", "color": "#ff9a5c", "shape": "flame", "size": 2.4},
        {"color": "#f0604d", "shape": "triangle", "size": 1.8},
    ],
    "Rat": {"color": "#b8a898", "size": 0.4, "label": False},
    "Cat": {"color": "#f5b83d", "shape": "triangle", "size": 0.7, "label": False},
}
COUNTRY_LOOKS: Any = {
    "Villager": {"color": "#e8d9a0", "size": 0.7, "label": False},
    "Hamlet": {"color": "#8d97a8", "shape": "square", "size": 0.3},
}
COUNTRY_BRIEFING = (
    "\n\nThe lane by the fields leads south to the hamlets. Villagers do not haggle, and take no notice of words: "
    "buy grain, bread or ale from the one who makes it."
)
BRIEFING = (
    "You have come to a town that was getting on without you. Its people work in the morning, go to market in the "
    "square, drink at the inn in the evening, and sleep. There are dragons in the caves. Nothing ends the game.\n\n"
    'People act on what they hear. To trade, say "I want to buy a sword" (or a bow, a staff, bread or news), or '
    '"I want to sell my armour", near one who deals in it. Answer with a price, or with none to take theirs. Mind '
    "where you talk of robbing the bank.\n\n"
    "A weapon makes your party knights, archers or mages, and dragons learn to fight each. Bread and the inn heal you."
)

_MARKS = {
    Visitor: ("@@", "bold black on white"),
    Party: ("++", "bold black on green"),
    Guard: ("gd", "magenta"),
    Villager: ("v ", "wheat1"),
    Dragon: ("DR", "bold white on red"),
    Cat: ("ct", "yellow"),
    Rat: ("r ", "grey62"),
}


def marks(things: Iterable[Any]) -> Iterator[Mark]:
    for thing in things:
        if isinstance(thing, Townsperson):
            yield thing.pos, thing.id.split()[-1][:2], "bold black on cyan"
        elif isinstance(thing, Cave) and thing.vein:
            yield thing.pos, "$$" if thing.vein >= 30 else "$ ", "yellow"
        elif type(thing) in _MARKS:
            yield (thing.pos, *_MARKS[type(thing)])


def _day(realm: Realm) -> int:
    return max(realm.hours - 1, 0) // len(land.PHASES) + 1


def measures(realm: Realm) -> dict[str, Any]:
    tally, dead = realm.tally, realm.tally.get("rats dead", 0)
    return {
        "day": _day(realm),
        **{name: len(realm.all(kind)) for name, kind in (("dragons", Dragon), ("rats", Rat), ("cats", Cat))},
        "deals": int(tally.get("deals", 0)),
        "bread": round(realm.prices.get("bread", 0), 1),
        "vault": realm.things["bank"].gold,
        "guards": realm.things["bank"].guards,
        "rat_life": round(tally["rat days"] / dead, 1) if dead else 0.0,
        **(_of_the_country(realm) if realm.all(Hamlet) else {}),
    }


def _of_the_country(realm: Realm) -> dict[str, int]:
    return {"villagers": len(realm.all(Villager)), "village_deals": int(realm.tally.get("village deals", 0))}


def status(realm: Realm, body: Any) -> str:
    when = f"Day {_day(realm)}, {realm.almanac.phase}."
    if body is None:
        return when
    goods = "".join(f", {count} {good}" for good, count in body.goods.items())
    return f"{when} You have {body.gold} gold{goods}." + (f" Health {body.health}." if hasattr(body, "health") else "")


def debrief(realm: Realm, *, learning: bool) -> Iterator[str]:
    stories = sorted(realm.annals.headlines(realm.now, 8), key=lambda story: story.time)
    yield "\n".join(["From the chronicle", *(f"Day {int(each.time // land.DAY) + 1}: {each.text}" for each in stories)])
    lairs = (f"{each.id} is in the {each.lair}, with {each.gold} gold." for each in realm.all(Dragon))
    yield "\n".join(["The dragons", *lairs])
    if learning:
        yield "What the rats have learnt\n" + instinct("learning").learnt(realm.things["rat lore"].memory)
