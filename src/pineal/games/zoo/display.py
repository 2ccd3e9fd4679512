"""How the zoo looks, and what is said of it."""

from collections.abc import Iterable, Iterator
from typing import Any

from pineal.games.zoo import missions
from pineal.games.zoo.grounds import Point
from pineal.games.zoo.things import Animal, Bench, Cart, Gate, Ghost, Guard, Item, Office, Person, Player

Mark = tuple[Point, str, str]

LEGEND = "Capitals players  gd guard  || shut gate  !! worn gate  others by their first letters"
_SEATS = {"red": "#f0604d", "blue": "#5b9dff", "green": "#5fd393", "gold": "#f5d03d"}
_ANIMALS = {"tiger": "#ff9a3c", "bear": "#b07a4a", "wolf": "#aab4c5", "monkey": "#d9a066"}
LOOKS: Any = {
    "Gate": [
        {"when": "me.open", "shape": "ring", "color": "#5fd393", "size": 0.7},
        {"when": "me.worn", "shape": "square", "color": "#e5484d"},
        {"when": "me.baited", "shape": "square", "color": "#f28cb1"},
        {"shape": "square", "color": "#a9784a"},
    ],
    "Item": [
        {"when": "me.taken", "shape": "none"},
        {"when": "me.kind == 'coin'", "color": "#f5d03d", "shape": "disc", "size": 0.3, "label": False},
        {"color": "#e58cf2", "shape": "diamond", "size": 0.7},
    ],
    "Bench": {"shape": "square", "color": "#6b5a48", "size": 0.5, "label": False},
    "Cart": [{"when": "me.moved", "shape": "none"}, {"shape": "square", "color": "#d9a066"}],
    "Animal": [
        {"when": "me.down or me.mauled", "shape": "cross", "color": "#aab4c5"},
        *({"when": f"me.species == '{name}'", "shape": "triangle", "color": color} for name, color in _ANIMALS.items()),
        {"shape": "triangle", "color": "#e4e9f1", "size": 0.6, "label": False},
    ],
    "Person": [{"when": "me.cold", "color": "#bff4ff", "shape": "ring"}, {"color": "#5cc8e8", "size": 0.8}],
    "Guard": [
        {"when": "me.state in ('alert', 'aggressive')", "color": "#ff7b72", "shape": "square"},
        {"color": "#b9a0ff", "shape": "square", "size": 0.8},
    ],
    "Player": [{"when": f"me == '{id}'", "color": color, "size": 1.1} for id, color in _SEATS.items()],
    "Ghost": {"shape": "flame", "color": "#ffffff", "size": 1.2},
}

_HAUNTING = """You are a ghost, and can touch nothing. To get out, have someone shove a cart away from an exit, \
have someone unlock that exit, and walk through it.

Give an order, and choose how to put it. What works depends on whom you ask, and on how you have treated them; \
"why" tells you. The scientist hunts you, and fears nothing, but cannot stand your chill. The hitchhiker is strong, \
curious and easily frightened."""
_HOW = """Opening a gate takes a pass, and guards then let you by; you can force one, if they do not hear. The \
horse is fast, and the gun drops anyone for a while.

You need not do it all yourself. Order a visitor or a keeper to see to a gate, and choose how to put it. By radio, \
ask another player for its tasks and offer to swap one, or ask the warden what it is up to."""


def _aim(player: Player, office: Office) -> str:
    return missions.TEXTS[player.mission].format(least=office.least)


def briefing(body: Any, office: Office, seed: int) -> str:
    if not isinstance(body, Player):
        return _HAUNTING if isinstance(body, Ghost) else ""
    until = f", until {missions.CLOSING:.0f} s" if body.mission in ("keep", "monkey") else ""
    tasks = "; ".join(missions.tasks(seed)[body.mission])
    return f"Your secret mission is to {_aim(body, office)}{until}. One way is this, in any order: {tasks}.\n\n{_HOW}"


def status(body: Any, office: Office) -> str:
    if not isinstance(body, Player):
        return ""
    has = f" You have: {', '.join(body.has)}." if body.has else ""
    down = " You are down." if body.asleep else ""
    return f"{_aim(body, office).capitalize()}. {office.caged} animals are caged.{has}{down}"


def marks(things: Iterable[Any]) -> Iterator[Mark]:
    styles = {Guard: "magenta", Person: "cyan", Animal: "yellow", Item: "green", Cart: "red", Ghost: "bold white"}
    for thing in things:
        if isinstance(thing, Gate) and thing.open:
            yield thing.pos, "  ", ""
        elif isinstance(thing, Gate):
            yield (thing.pos, "!!", "red") if thing.worn else (thing.pos, "||", "white")
        elif isinstance(thing, Player):
            yield thing.pos, thing.id[:2].upper(), f"bold black on {_SEATS[thing.id]}"
        elif not (isinstance(thing, Bench) or getattr(thing, "taken", False) or getattr(thing, "moved", False)):
            yield thing.pos, "gd" if isinstance(thing, Guard) else thing.id[:2], styles[type(thing)]


def debrief(players: Iterable[Player], office: Office, warden: Person) -> Iterator[str]:
    for each in players:
        ending = {"success": "It was done", "failure": "It failed"}.get(each.result)
        guess = missions.TEXTS.get(warden.guesses.get(each.id, ""))
        view = (
            f"took it to be out to {guess.format(least=office.least)}" if guess else "could not tell what it was up to"
        )
        yield (
            f"{each.id} was to {_aim(each, office)}.\n"
            + (f"{ending} at {each.ended:.0f} s" if ending else "It was not settled")
            + f", after {each.effort:.0f} s of walking and work. The warden {view}."
        )
