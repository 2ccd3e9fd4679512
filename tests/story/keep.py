"""A small keep, with people, gates and chests, for stories to be played in."""

import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import happenings, run

import pineal


@dataclass
class Person:
    id: str
    pos: tuple = (0.0, 0.0)
    trade: str = "none"
    gold: int = 0
    rank: int = 0
    awake: bool = True
    secret: int = 0


@dataclass
class Gate:
    id: str = "gate"
    pos: tuple = (3.0, 0.0)
    open: bool = False


@dataclass
class Chest:
    id: str = "chest"
    pos: tuple = (0.0, 3.0)
    full: bool = True


contract = pineal.Contract()
contract.expose(Person, "trade", "gold", "rank", "awake", hidden="secret", sight=10, voice=20, speed=4, radius=0)
contract.expose(Gate, "open")
contract.expose(Chest, "full")


@contract.action(needs="not gate.open", gives="gate.open", reach=1, takes=0.5)
def unbar(me: Person, gate: Gate):
    gate.open = True


@contract.action(needs="gate.open", gives="not gate.open", reach=1)
def bar(me: Person, gate: Gate):
    gate.open = False


@contract.action(needs="chest.full", gives="not chest.full", reach=1)
def loot(me: Person, chest: Chest):
    chest.full = False
    me.gold += 5


@contract.action
def bow(me: Person):
    pass


@contract.action
def sing(me: Person):
    pass


@contract.action(joint=True, reach=2)
def dance(me: Person, mate: Person):
    pass


def people():
    """A mind that does nothing of its own accord."""
    mind = pineal.Mind(contract)

    @mind.goal("open {gate}", done="gate.open")
    async def open_up(me, gate: Gate):
        await me.do(unbar, gate)

    @mind.goal("empty {chest}", done="not chest.full")
    async def rob(me, chest: Chest):
        await me.do(loot, chest)

    @mind.goal("pay respects")
    async def greet(me):
        await me.do(bow)

    @mind.goal("make music")
    async def perform(me):
        await me.do(sing)

    @mind.goal("go to {place}")
    async def visit(me, place):
        await me.do("goto", place)

    return mind


def organisation(text):
    """Its first line is line 2 of story.yaml."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "story.yaml")
        path.write_text("organisation: 1\n" + textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return pineal.Organisation.load(path)


class Keep:
    def __init__(self, story, *objects, mind=None, hooks=None, rules=contract, **options):
        self.world = pineal.World(rules, **{"strict": True, **options})
        self.mind = mind or people()
        self.log = happenings(self.world, "cast", "scene", "landmark", "overdue", "violation")
        self._ended = happenings(self.world, "ended")
        self.things = {}
        for each in objects:
            self.add(each)
        self.world.direct(organisation(story) if isinstance(story, str) else story, hooks)
        self.story = self.world.story

    def __getitem__(self, id):
        return self.things[id]

    def add(self, thing, **options):
        thing = Person(thing) if isinstance(thing, str) else thing
        self.things[thing.id] = self.world.add(thing, self.mind if isinstance(thing, Person) else None, **options)

    def run(self, seconds=0.5):
        run(self.world, seconds)
        return self

    def do(self, id, action, *args):
        """Have a body try an action, and wait for its ending."""
        self.world.step(0)
        deed = self.world.request(id, action, *args)
        run(self.world, 5, until=lambda: deed.done)
        return deed

    def done(self, action):
        """Who has succeeded in it, once for each time."""
        return [h.who for h in self._ended if h.data["action"] == action and h.data["state"] == "succeeded"]

    @property
    def begun(self):
        return [h.data["scene"] for h in self.log if h.kind == "scene" and h.data["begins"]]

    @property
    def broken(self):
        return [(h.who, h.data["norm"]) for h in self.story.violations]


def mistake(text):
    with pytest.raises(pineal.ContractError) as caught:
        Keep(text)
    return str(caught.value).rpartition("story.yaml:")[2]
